//! Emulates the speed of a period CPU, without slowing a program that only computes.
//!
//! The compiler classifies each loop that polls, and makes waits and frames report each iteration.
//! Under `auto`, only those and empty loops are delayed; for a named machine, all cost is paid before
//! the next visible effect. This module only computes the delays, and [`super::pacing`] applies them.

mod delay;
mod pending_delay;
mod profile;
#[cfg(test)]
mod tests;

use std::mem::{replace, take};
use std::time::Duration;

use qbide_abi::dialect::DialectConfig;
use qbide_abi::settings::Speed;
use qbide_machine::TIMER_TICK;

use self::delay::DelayLoops;
pub use self::pending_delay::PendingDelay;
use self::profile::{
    CHARACTER_COST, EMPTY_ITERATION_COST, OUTPUT_STATEMENT_COST, PIXEL_COST, Profile, UNIT_COST,
};
use crate::value;

/// The duration of one iteration of a wait. GORILLA.BAS counts them for half a second, and scales
/// every delay by the count divided by 500.
const WAIT_ITERATION_TIME: Duration = Duration::from_millis(1);
/// A counted wait that has lasted this long was not written as a delay, and finishes at full speed.
const MAX_COUNTED_WAIT_TIME: Duration = Duration::from_secs(3);
/// How much lateness the following iterations make up for.
const MAX_LATENESS: Duration = Duration::from_millis(4);
/// A loop is watching TIMER for this long after both an iteration and a read. It exceeds the
/// longest tick of the kernel's clock, within which reads are not recorded.
const TIMER_WATCH_TIMEOUT: Duration = Duration::from_millis(12);

/// How the current frame has been timed by the program itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OwnTiming {
    #[default]
    None,
    /// It has waited, so it has no minimum time.
    Waited,
    /// It has waited for the retrace. Any further delay would make it miss the next one.
    Synchronized,
}

pub struct Throttle {
    /// `None` stands for the dialect's default.
    requested_speed: Option<Speed>,
    dialect: &'static DialectConfig,
    speed: Speed,
    /// The machine that `speed` names, if it names one.
    named_profile: Option<&'static Profile>,
    /// Whether [`Self::take_delay`] may return a delay.
    has_pending_cost: bool,
    /// Whether the cost of printing can matter.
    charges_printing: bool,
    loops: DelayLoops,
    /// These two are in nanoseconds of a 486, and have yet to be paid.
    output_cost: u64,
    statement_cost: u64,
    own_timing: OwnTiming,
    frame_deadline: Duration,
    wait_deadline: Duration,
    /// The value of `output_cost` at the last iteration of a wait for input, unless a key has been
    /// read or another loop has reported since.
    output_cost_at_wait: Option<u64>,
    /// The time of the consecutive iterations of counted waits.
    counted_wait_time: Duration,
    has_read_key: bool,
    /// The time that TIMER last returned, while it is to be repeated.
    latched_time: Option<Duration>,
    last_timer_read: Duration,
    /// A reading of the coarse clock, and the value of TIMER during it.
    cached_timer: Option<(i64, f32)>,
}

impl Throttle {
    pub fn new(requested_speed: Option<Speed>, dialect: &'static DialectConfig) -> Self {
        let speed = requested_speed.unwrap_or(dialect.default_speed);
        let named_profile = Profile::find(speed);
        Self {
            requested_speed,
            dialect,
            speed,
            named_profile,
            has_pending_cost: named_profile.is_some(),
            charges_printing: named_profile.is_some(),
            loops: DelayLoops::default(),
            output_cost: 0,
            statement_cost: 0,
            own_timing: OwnTiming::None,
            frame_deadline: Duration::ZERO,
            wait_deadline: Duration::ZERO,
            output_cost_at_wait: None,
            counted_wait_time: Duration::ZERO,
            has_read_key: false,
            latched_time: None,
            last_timer_read: Duration::ZERO,
            cached_timer: None,
        }
    }

    pub fn set_speed(&mut self, speed: Speed) {
        *self = Self::new(Some(speed), self.dialect);
    }

    pub fn set_dialect(&mut self, dialect: &'static DialectConfig) {
        *self = Self::new(self.requested_speed, dialect);
    }

    /// The machine whose time the program takes when it is delayed.
    pub fn get_machine(&self) -> Speed {
        self.get_profile().speed
    }

    fn get_profile(&self) -> &'static Profile {
        let period_profile = || Profile::find(self.dialect.period_speed);
        self.named_profile.or_else(period_profile).expect("`period_speed` names a machine")
    }

    #[inline(always)]
    pub fn has_pending_cost(&self) -> bool {
        self.has_pending_cost
    }

    #[inline(always)]
    pub fn charges_printing(&self) -> bool {
        self.charges_printing
    }

    #[inline]
    pub fn add_empty_loop_cost(&mut self, iteration_count: u64) {
        self.loops.add(iteration_count);
        (self.has_pending_cost, self.charges_printing, self.cached_timer) = (true, true, None);
        value::set_has_no_key(false);
    }

    /// `unit_count` is what compiled code has added to `VmContext::statement_cost`.
    pub fn add_statement_cost(&mut self, unit_count: u64) {
        self.statement_cost =
            self.statement_cost.saturating_add(unit_count.saturating_mul(UNIT_COST));
    }

    #[inline(always)]
    fn add_output_cost(&mut self, cost: u64) {
        self.output_cost = self.output_cost.wrapping_add(cost);
    }

    #[inline(always)]
    pub fn add_draw_cost(&mut self, pixel_count: usize) {
        self.add_output_cost(OUTPUT_STATEMENT_COST + PIXEL_COST * pixel_count as u64);
    }

    /// Accounts for a byte written directly to video memory or to the palette.
    #[inline(always)]
    pub fn add_poke_cost(&mut self) {
        self.add_output_cost(CHARACTER_COST);
    }

    #[inline(always)]
    pub fn add_print_cost(&mut self, character_count: usize) {
        self.add_output_cost(CHARACTER_COST * character_count as u64);
    }

    /// Accounts for LOCATE, or for a new line.
    pub fn add_cursor_cost(&mut self) {
        self.add_output_cost(OUTPUT_STATEMENT_COST);
    }

    /// Returns the delay to apply before the next visible effect.
    pub fn take_delay(&mut self) -> Duration {
        self.has_pending_cost = self.named_profile.is_some();
        self.charges_printing = self.has_pending_cost || !self.frame_deadline.is_zero();
        let iteration_count = self.loops.get_iteration_count();
        let delay = self.loops.take_delay(self.speed);
        if let Some(profile) = self.named_profile {
            return delay + profile.scale(self.take_cost());
        }
        if iteration_count > 0 {
            self.unlatch_timer();
            if self.loops.is_calibrated() {
                self.own_timing = self.own_timing.max(OwnTiming::Waited);
            } else {
                let cost = iteration_count.saturating_mul(EMPTY_ITERATION_COST);
                self.statement_cost = self.statement_cost.saturating_add(cost);
            }
        }
        delay
    }

    fn take_cost(&mut self) -> u64 {
        take(&mut self.output_cost).saturating_add(take(&mut self.statement_cost))
    }

    /// Records that the program waits, by a statement or in a loop.
    pub fn record_wait(&mut self, timing: OwnTiming) {
        self.loops.cancel_timing();
        (self.own_timing, self.cached_timer) = (self.own_timing.max(timing), None);
    }

    pub fn record_key_read(&mut self) {
        (self.has_read_key, self.output_cost_at_wait) = (true, None);
    }

    /// Whether the frame that has just ended is to be given to [`Self::end_frame`]. If not, its cost
    /// is dropped: a loop that is no game only computes in an iteration that draws nothing.
    #[inline]
    pub fn paces_frame(&mut self, is_game: bool) -> bool {
        let is_paced = self.speed != Speed::Full && (is_game || self.output_cost != 0);
        if !is_paced {
            self.statement_cost = 0;
            self.charges_printing |= self.speed != Speed::Full;
        }
        is_paced
    }

    /// Returns the time at which the next frame may start.
    pub fn end_frame(&mut self, now: Duration, is_game: bool, is_counted: bool) -> Duration {
        let (profile, has_output) = (self.get_profile(), self.output_cost != 0);
        let time = profile.scale(self.take_cost()).min(profile.max_frame_time);
        let time = match self.own_timing {
            OwnTiming::Synchronized => Duration::ZERO,
            OwnTiming::None if is_game && has_output && is_counted => {
                time.max(profile.min_counted_frame_time)
            }
            OwnTiming::None if is_game && has_output => time.max(profile.min_frame_time),
            OwnTiming::None | OwnTiming::Waited => time,
        };
        self.record_wait(OwnTiming::None);
        (self.own_timing, self.output_cost_at_wait) = (OwnTiming::None, None);
        (self.counted_wait_time, self.charges_printing) = (Duration::ZERO, true);
        self.frame_deadline = (self.frame_deadline + time).max(now.saturating_sub(MAX_LATENESS));
        self.frame_deadline
    }

    /// Whether a loop that was compiled as a wait for input has drawn with no key to prompt it. It
    /// is then a frame, as when it replays the last key.
    pub fn has_drawn_while_waiting(&self) -> bool {
        self.speed == Speed::Auto
            && self.output_cost_at_wait.is_some_and(|it| it != self.output_cost)
    }

    /// Returns the time at which the next iteration of a wait may start. One that has read a key
    /// takes no time, since more may be queued.
    pub fn end_wait_iteration(&mut self, now: Duration, is_for_input: bool) -> Duration {
        self.record_wait(if is_for_input { OwnTiming::None } else { OwnTiming::Waited });
        self.output_cost_at_wait = is_for_input.then_some(self.output_cost);
        self.counted_wait_time = Duration::ZERO;
        self.wait_deadline = match take(&mut self.has_read_key) {
            true => now,
            false => self.wait_deadline.max(now.saturating_sub(MAX_LATENESS)) + WAIT_ITERATION_TIME,
        };
        self.wait_deadline
    }

    /// Returns the time at which the next iteration of a counted wait may start. It takes the
    /// machine's time, which counts towards an enclosing frame.
    pub fn end_counted_wait_iteration(&mut self, now: Duration, unit_count: u64) -> Duration {
        self.record_wait(OwnTiming::None);
        self.add_statement_cost(unit_count);
        if self.output_cost_at_wait.replace(self.output_cost) != Some(self.output_cost) {
            self.counted_wait_time = Duration::ZERO;
        }
        let profile = self.get_profile();
        let time = profile.scale(unit_count.saturating_mul(UNIT_COST)).min(profile.max_frame_time);
        self.counted_wait_time += time;
        if self.speed != Speed::Auto || self.counted_wait_time > MAX_COUNTED_WAIT_TIME {
            return now;
        }
        self.wait_deadline = self.wait_deadline.max(now.saturating_sub(MAX_LATENESS)) + time;
        self.wait_deadline
    }

    pub fn record_clock_read(&mut self) {
        self.loops.record_clock_read();
    }

    /// The time that TIMER returns. Games wait for it to change and assume that this takes one 18.2
    /// Hz tick, so it advances in ticks while a wait or a frame watches it. Elsewhere it is exact.
    pub fn quantize_timer(&mut self, now: Duration) -> Duration {
        let tick = |time: Duration| time.as_nanos() / TIMER_TICK.as_nanos();
        let last_deadline = self.frame_deadline.max(self.wait_deadline);
        let last_read = replace(&mut self.last_timer_read, now);
        let is_watched =
            !last_deadline.is_zero() && now < last_deadline.min(last_read) + TIMER_WATCH_TIMEOUT;
        let latched = self.latched_time.filter(|&latched| {
            is_watched && self.speed != Speed::Full && tick(latched) == tick(now)
        });
        *self.latched_time.insert(latched.unwrap_or(now))
    }

    /// Makes the next value of TIMER exact.
    pub fn unlatch_timer(&mut self) {
        (self.latched_time, self.cached_timer) = (None, None);
    }

    /// The value of TIMER, if nothing has happened to the clock since it was read at `coarse_time`.
    #[inline(always)]
    pub fn get_cached_timer(&self, coarse_time: i64) -> Option<f32> {
        self.cached_timer.filter(|cached| cached.0 == coarse_time).map(|cached| cached.1)
    }

    pub fn cache_timer(&mut self, coarse_time: i64, seconds: f32) {
        self.cached_timer = (!self.has_pending_cost).then_some((coarse_time, seconds));
    }
}
