//! The program's clocks. The computer's own clock is never changed.
//!
//! [`Clock::now`] is monotonic, and includes the waits that were skipped. The calendar is the host's
//! local time, through changes of UTC offset and suspends, until the program sets it; it is virtual
//! from then on, and under `--stop-after`, and moves with `now`.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant, SystemTime};

use crate::sys::calendar;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// How often the origin is compared with the host's clock.
const SYNC_INTERVAL: Duration = Duration::from_millis(10);
/// In seconds. A smaller difference is the delay between reading two clocks, and following it would
/// make TIMER run backwards.
const MIN_CLOCK_STEP: f64 = 0.5;

pub struct Clock {
    started: Instant,
    skipped: Duration,
    is_virtual: bool,
    /// The local time at `started`, in seconds from 1970, and the reading of `now` at which that was
    /// checked. It is computed on first use, since that reads the time zone's file.
    origin: Cell<Option<(f64, Duration)>>,
    /// What had been skipped when the program first read its timer.
    skipped_before_timing: OnceCell<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: i32,
    /// This and the day count from 1.
    pub month: i32,
    pub day: i32,
}

impl Clock {
    pub fn start(is_virtual: bool) -> Self {
        Self {
            started: Instant::now(),
            skipped: Duration::ZERO,
            is_virtual,
            origin: Cell::new(None),
            skipped_before_timing: OnceCell::new(),
        }
    }

    /// The time since the program started.
    pub fn now(&self) -> Duration {
        self.started.elapsed().saturating_add(self.skipped)
    }

    /// Advances the clock by `time` without sleeping.
    pub fn skip(&mut self, time: Duration) {
        self.skipped = self.skipped.saturating_add(time);
    }

    fn get_origin(&self, now: Duration) -> f64 {
        let previous = match self.origin.get() {
            Some((origin, checked)) if self.is_virtual || now.abs_diff(checked) < SYNC_INTERVAL => {
                return origin;
            }
            previous => previous.map(|(origin, _)| origin),
        };
        let current = read_host_local_time() - self.started.elapsed().as_secs_f64();
        let origin = previous.filter(|it| (it - current).abs() < MIN_CLOCK_STEP).unwrap_or(current);
        self.origin.set(Some((origin, now)));
        origin
    }

    /// The calendar's time at a reading of [`Self::now`], in seconds from 1970.
    fn get_local_time(&self, now: Duration) -> f64 {
        let excluded = if self.is_virtual { Duration::ZERO } else { self.skipped };
        self.get_origin(now) + now.as_secs_f64() - excluded.as_secs_f64()
    }

    fn shift_calendar(&mut self, seconds: f64) {
        let now = self.now();
        self.origin.set(Some((self.get_local_time(now) + seconds - now.as_secs_f64(), now)));
        self.is_virtual = true;
    }

    /// The calendar's seconds from midnight at a reading of [`Self::now`].
    pub fn time_of_day(&self, now: Duration) -> f64 {
        self.get_local_time(now).rem_euclid(SECONDS_PER_DAY)
    }

    /// As [`Self::time_of_day`], plus what has been skipped since the first call, so that a program
    /// which times a delay loop measures the time that the throttle assigned to the loop.
    pub fn read_timer(&self, now: Duration) -> f64 {
        let baseline = *self.skipped_before_timing.get_or_init(|| self.skipped);
        let lead = if self.is_virtual { Duration::ZERO } else { self.skipped - baseline };
        (self.get_local_time(now) + lead.as_secs_f64()).rem_euclid(SECONDS_PER_DAY)
    }

    pub fn set_time_of_day(&mut self, seconds: f64) {
        self.shift_calendar(seconds - self.time_of_day(self.now()));
    }

    /// Today, in days from 1970.
    fn get_day_number(&self) -> i64 {
        self.get_local_time(self.now()).div_euclid(SECONDS_PER_DAY) as i64
    }

    pub fn date(&self) -> Date {
        Date::from_day_number(self.get_day_number())
    }

    /// 0 is Sunday.
    pub fn weekday(&self) -> u8 {
        (self.get_day_number() + 4).rem_euclid(7) as u8
    }

    /// Keeps the time of day. Returns `None` if `date` is invalid.
    pub fn set_date(&mut self, date: Date) -> Option<()> {
        let day = Some(date.to_day_number()).filter(|&day| Date::from_day_number(day) == date)?;
        self.shift_calendar((day - self.get_day_number()) as f64 * SECONDS_PER_DAY);
        Some(())
    }
}

impl Date {
    fn from_day_number(day: i64) -> Self {
        let (year, month, day) = calendar::timestamp_to_date(day * SECONDS_PER_DAY as i64);
        Self { year, month, day }
    }

    fn to_day_number(self) -> i64 {
        calendar::date_to_timestamp(self.year, self.month, self.day)
            .div_euclid(SECONDS_PER_DAY as i64)
    }
}

fn to_local(utc_seconds: f64) -> f64 {
    utc_seconds + calendar::get_utc_offset(utc_seconds as i64) as f64
}

fn read_host_local_time() -> f64 {
    to_local(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64())
}

/// The local date of a file's `timestamp`, and its seconds from midnight.
pub fn to_local_date_and_time(timestamp: i64) -> (Date, f64) {
    let local = to_local(timestamp.clamp(0, u32::MAX.into()) as f64);
    (
        Date::from_day_number(local.div_euclid(SECONDS_PER_DAY) as i64),
        local.rem_euclid(SECONDS_PER_DAY),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_date_changes_at_midnight() {
        let mut clock = Clock::start(false);
        clock.set_time_of_day(20.0 * 3600.0);
        clock.set_date(Date { year: 1992, month: 2, day: 28 }).unwrap();
        clock.skip(Duration::from_secs(5 * 3600));
        assert_eq!(clock.date(), Date { year: 1992, month: 2, day: 29 });
        assert_eq!(clock.weekday(), 6);
        assert_eq!(clock.time_of_day(clock.now()) as u32 / 3600, 1);
    }

    #[test]
    fn the_calendar_follows_a_step_of_the_host_clock() {
        let mut clock = Clock::start(false);
        // The origin that a suspend of an hour leaves behind.
        clock.origin.set(Some((read_host_local_time() - 3600.0, clock.now())));
        clock.skip(Duration::from_hours(2));
        assert!((clock.get_local_time(clock.now()) - read_host_local_time()).abs() < 600.0);
    }

    #[test]
    fn an_invalid_date_is_rejected() {
        assert_eq!(Clock::start(false).set_date(Date { year: 1993, month: 2, day: 29 }), None);
    }
}
