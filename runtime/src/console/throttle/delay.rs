//! Estimates the duration of empty FOR loops.
//!
//! Iterations accumulate until the next visible effect, so a loop nest counts as one loop. A
//! program that times a loop sees a constant rate from then on. Until it does, the CPU that the
//! loops were written for is unknown, and long loops are shortened.

use std::time::Duration;

use qbide_abi::settings::Speed;

use super::profile::Profile;

/// The rate on a 486. NIBBLES.BAS overflows above 329,000.
const ITERATIONS_PER_SECOND: f64 = 60_000.0;
/// A timed loop of this many iterations is a benchmark, or was written for a faster machine.
const BENCHMARK_ITERATIONS: f64 = 100_000.0;
/// The duration of such a loop: twice TIMER's resolution late in the day.
const BENCHMARK_SECONDS: f64 = 1.0 / 64.0;
/// An untimed loop takes its full duration up to this limit, and grows as the square root beyond
/// it.
const LINEAR_LIMIT_SECONDS: f64 = 0.1;
const MAX_UNTIMED_SECONDS: f64 = 2.0;
/// A loop of this many iterations, or seconds, was not meant as a delay.
const MAX_DELAY_ITERATIONS: f64 = 20e6;
const MAX_DELAY_SECONDS: f64 = 20.0;

#[derive(Default)]
pub struct DelayLoops {
    iteration_count: u64,
    /// The rate that the program has measured.
    calibrated_rate: Option<f64>,
    /// The clock was read, and nothing has waited since: the next loop is being timed.
    is_timing: bool,
    /// The rate of that loop, which is known once the clock is read again.
    candidate_rate: Option<f64>,
}

impl DelayLoops {
    #[inline]
    pub fn add(&mut self, iteration_count: u64) {
        self.iteration_count = self.iteration_count.saturating_add(iteration_count);
    }

    pub fn get_iteration_count(&self) -> u64 {
        self.iteration_count
    }

    /// Whether the program has timed a loop, and so knows how long its loops take.
    pub fn is_calibrated(&self) -> bool {
        self.calibrated_rate.is_some()
    }

    pub fn record_clock_read(&mut self) {
        self.calibrated_rate = self.candidate_rate.take().or(self.calibrated_rate);
        self.is_timing = true;
    }

    pub fn cancel_timing(&mut self) {
        (self.is_timing, self.candidate_rate) = (false, None);
    }

    pub fn take_delay(&mut self, speed: Speed) -> Duration {
        let iteration_count = std::mem::take(&mut self.iteration_count) as f64;
        if iteration_count == 0.0 {
            return Duration::ZERO;
        }
        let is_timed = std::mem::take(&mut self.is_timing);
        let seconds = match Profile::find(speed) {
            Some(profile) => {
                iteration_count * profile.slowdown_factor as f64 / ITERATIONS_PER_SECOND
            }
            None if speed == Speed::Full => 0.0,
            None => self.estimate_seconds(iteration_count, is_timed),
        };
        self.candidate_rate = (is_timed && seconds > 0.0).then_some(iteration_count / seconds);
        Duration::from_secs_f64(seconds)
    }

    fn estimate_seconds(&self, iteration_count: f64, is_timed: bool) -> f64 {
        let seconds = iteration_count / self.calibrated_rate.unwrap_or(ITERATIONS_PER_SECOND);
        match self.calibrated_rate {
            Some(_) if seconds < MAX_DELAY_SECONDS => seconds,
            _ if is_timed && iteration_count < BENCHMARK_ITERATIONS => seconds,
            _ if is_timed => BENCHMARK_SECONDS,
            _ if iteration_count >= MAX_DELAY_ITERATIONS => 0.0,
            _ => seconds.min((seconds * LINEAR_LIMIT_SECONDS).sqrt()).min(MAX_UNTIMED_SECONDS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_loop(loops: &mut DelayLoops, iteration_count: u64) -> f64 {
        loops.add(iteration_count);
        loops.take_delay(Speed::Auto).as_secs_f64()
    }

    fn time_loop(loops: &mut DelayLoops, iteration_count: u64) -> f64 {
        loops.record_clock_read();
        let seconds = run_loop(loops, iteration_count);
        loops.record_clock_read();
        loops.cancel_timing();
        seconds
    }

    #[test]
    fn a_program_that_times_a_loop_can_wait_by_it() {
        for iteration_count in [1000, 50_000, 1_000_000, 2_000_000_000] {
            let mut loops = DelayLoops::default();
            let rate = iteration_count as f64 / time_loop(&mut loops, iteration_count);
            assert!(
                (run_loop(&mut loops, (3.0 * rate) as u64) - 3.0).abs() < 0.001,
                "{iteration_count}"
            );
        }
    }

    #[test]
    fn a_benchmark_is_not_slowed() {
        let mut loops = DelayLoops::default();
        time_loop(&mut loops, 1000);
        assert_eq!(time_loop(&mut loops, 100_000_000), BENCHMARK_SECONDS);
        assert_eq!(run_loop(&mut DelayLoops::default(), 100_000_000), 0.0);
    }

    #[test]
    fn a_long_delay_is_shortened() {
        let seconds = [600, 60_000, 10_000_000]
            .map(|iteration_count| run_loop(&mut DelayLoops::default(), iteration_count));
        assert_eq!(seconds.map(|seconds| (seconds * 1000.0).round()), [10.0, 316.0, 2000.0]);
    }

    #[test]
    fn a_clock_that_was_read_for_another_reason_sets_no_rate() {
        let mut loops = DelayLoops::default();
        loops.record_clock_read();
        run_loop(&mut loops, 500_000);
        run_loop(&mut loops, 600);
        loops.record_clock_read();
        assert_eq!(run_loop(&mut loops, 600), 0.01);
    }
}
