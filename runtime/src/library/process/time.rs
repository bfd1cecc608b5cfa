//! TIMER, DATE$, TIME$, SLEEP and DELAY.

use std::time::Duration;

use qbide_abi::{BasicError, Result};

use crate::console::clock::Date;
use crate::library::Runtime;
use crate::sys::tick_timer;

/// In seconds: longer than any program runs, and short enough to add to the clock.
const MAX_SLEEP_SECONDS: f64 = u32::MAX as f64;

/// How late the host may end a sleep.
const SLEEP_LATENCY: Duration = Duration::from_micros(200);

impl Runtime {
    /// The seconds since midnight. It is computed once in each tick of the kernel's clock, which for
    /// most of the day is finer than a SINGLE, so that a computation can poll it cheaply.
    #[inline]
    pub fn read_timer(&mut self) -> f32 {
        let coarse_time = tick_timer::read_coarse_clock();
        let cached = self.console.throttle.get_cached_timer(coarse_time);
        cached.unwrap_or_else(|| self.compute_timer(coarse_time))
    }

    #[inline(never)]
    fn compute_timer(&mut self, coarse_time: i64) -> f32 {
        let now = self.console.poll_clock();
        let seconds =
            self.console.clock.read_timer(self.console.throttle.quantize_timer(now)) as f32;
        self.console.throttle.cache_timer(coarse_time, seconds);
        seconds
    }

    /// The seconds since midnight, for a program that may be polling for a change.
    pub fn read_precise_timer(&mut self) -> f64 {
        let now = self.console.poll_clock();
        self.console.clock.read_timer(now)
    }

    /// The seconds since midnight for TIME$ and the real-time clock, which delay loops do not
    /// advance.
    pub fn read_wall_clock(&mut self) -> f64 {
        let now = self.console.poll_clock();
        self.console.clock.time_of_day(now)
    }

    pub fn set_time_of_day(&mut self, seconds: f64) {
        self.console.service_pending();
        self.console.clock.set_time_of_day(seconds);
        self.console.throttle.unlatch_timer();
    }
}

/// Hours, minutes and seconds.
pub fn split_time(seconds: f64) -> [u8; 3] {
    let seconds = seconds as u32;
    [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8)
}

pub fn format_time(runtime: &mut Runtime) -> String {
    let [hours, minutes, seconds] = split_time(runtime.read_wall_clock());
    format!("{hours:02}:{minutes:02}:{seconds:02}")
}

pub fn format_date(runtime: &mut Runtime) -> String {
    let Date { year, month, day } = runtime.console.clock.date();
    format!("{month:02}-{day:02}-{year}")
}

fn parse_numbers(text: &[u8], separators: [char; 2]) -> Option<Vec<u16>> {
    str::from_utf8(text).ok()?.split(separators).map(|number| number.trim().parse().ok()).collect()
}

fn parse_time(text: &[u8]) -> Option<f64> {
    let mut parts = parse_numbers(text, [':', '.'])?;
    parts.resize(parts.len().max(3), 0);
    let [hours @ ..24, minutes @ ..60, seconds @ ..60] = parts[..] else { return None };
    Some(f64::from(hours * 60 + minutes) * 60.0 + f64::from(seconds))
}

/// DOS has the years from 1980 to 2099.
fn parse_date(text: &[u8]) -> Option<Date> {
    let [month, day, year] = parse_numbers(text, ['-', '/'])?[..] else { return None };
    let year = match year {
        ..80 => year + 2000,
        80..100 => year + 1900,
        1980..2100 => year,
        _ => return None,
    };
    Some(Date { year: year.into(), month: month.into(), day: day.into() })
}

pub fn set_time(runtime: &mut Runtime, text: &[u8]) -> Result<()> {
    let get_error =
        || BasicError::ILLEGAL_FUNCTION_CALL.because("TIME$ takes hh:mm:ss, to 23:59:59");
    runtime.set_time_of_day(parse_time(text).ok_or_else(get_error)?);
    Ok(())
}

pub fn set_date(runtime: &mut Runtime, text: &[u8]) -> Result<()> {
    parse_date(text).and_then(|date| runtime.console.clock.set_date(date)).ok_or_else(|| {
        BasicError::ILLEGAL_FUNCTION_CALL.because("DATE$ takes mm-dd-yyyy, from 1980 to 2099")
    })
}

/// A negative value or NaN gives a zero duration.
pub(super) fn to_duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.clamp(0.0, MAX_SLEEP_SECONDS)).unwrap_or_default()
}

pub fn sleep(runtime: &mut Runtime, seconds: Option<f64>) {
    runtime.console.sleep(seconds.filter(|&seconds| seconds > 0.0).map(to_duration));
}

/// DELAY, which no key interrupts. It busy-waits for the last [`SLEEP_LATENCY`], to end within
/// microseconds.
pub fn delay(runtime: &mut Runtime, seconds: f64) {
    let end = runtime.console.now() + to_duration(seconds);
    let spin_time =
        if runtime.console.settings.stop_after.is_some() { Duration::ZERO } else { SLEEP_LATENCY };
    runtime.console.wait_until(end.saturating_sub(spin_time));
    while runtime.console.now() < end {
        std::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minutes_and_seconds_are_optional() {
        let times =
            ["8", "8:05", "23.59.59", "24", "1:2:3:4", ""].map(|text| parse_time(text.as_bytes()));
        assert_eq!(times, [Some(28_800.0), Some(29_100.0), Some(86_399.0), None, None, None]);
    }

    #[test]
    fn a_year_has_two_digits_or_four() {
        let year = |text: &str| parse_date(text.as_bytes()).map(|date| date.year);
        assert_eq!(["1/2/85", "01-02-03", "1-2-1979"].map(year), [Some(1985), Some(2003), None]);
    }
}
