//! Applies the throttle's delays: to empty loops and named machines before a visible effect, and to
//! waits and frames at each iteration. With no display, only a wait sleeps; the others advance the
//! program's clock.

use std::time::Duration;

use qbide_host::channel::FromProgram;

use super::throttle::OwnTiming;
use super::{Console, OpenFiles};
use crate::sys::tick_timer;
use crate::value;

/// Iterations run ahead of their deadlines until there is this much to sleep.
const MIN_SLEEP: Duration = Duration::from_millis(1);
/// The same for a wait that only input can end. A key ends the sleep at once.
const MIN_INPUT_SLEEP: Duration = Duration::from_millis(16);
/// The IDE is told that a program is no longer throttled after this long with no delay.
const THROTTLED_STATE_TIMEOUT: Duration = Duration::from_secs(1);

impl<F: OpenFiles> Console<F> {
    /// Accounts for a statement that is about to draw approximately `pixel_count` pixels.
    #[inline(always)]
    pub fn add_cost(&mut self, pixel_count: usize) {
        self.service_pending();
        self.throttle.add_draw_cost(pixel_count);
    }

    /// Applies the throttle's pending delay and handles an overdue tick. Called before any visible
    /// or audible effect, which is when delay loops take their time.
    #[inline(always)]
    pub fn service_pending(&mut self) {
        if self.throttle.has_pending_cost() | tick_timer::is_overdue() {
            self.apply_pending_work();
        }
    }

    #[cold]
    fn apply_pending_work(&mut self) {
        if self.throttle.has_pending_cost() {
            self.throttle.add_statement_cost(value::take_statement_cost());
            let delay = self.throttle.take_delay();
            self.apply_delay(delay);
        }
        if tick_timer::is_overdue() {
            self.handle_tick();
        }
    }

    fn apply_delay(&mut self, delay: Duration) {
        if !self.has_display {
            self.skip_time(delay);
        } else if let Some(sleep) = self.pending_delay.add(delay) {
            let end = self.now() + sleep;
            self.sleep_throttled(end);
            self.pending_delay.finish_sleep(self.now().saturating_sub(end));
        }
    }

    fn skip_time(&mut self, time: Duration) {
        self.clock.skip(time);
        if self.settings.stop_after.is_some() || self.machine.events.has_armed_trap(|_| true) {
            self.process_events();
        }
    }

    fn sleep_throttled(&mut self, deadline: Duration) {
        if self.throttled_until.replace(deadline + THROTTLED_STATE_TIMEOUT).is_none()
            && self.host.is_ide()
        {
            self.host.send(&FromProgram::Throttled(Some(self.throttle.get_machine())));
        }
        self.run_event_loop(Some(deadline), None, |_| false);
    }

    /// Tells the IDE, if it has been told otherwise, that the program is not being throttled.
    pub(super) fn end_throttled_state(&mut self) {
        if self.throttled_until.take().is_some() && self.host.is_ide() {
            self.host.send(&FromProgram::Throttled(None));
        }
    }

    fn throttle_until(&mut self, now: Duration, deadline: Duration) {
        if !self.has_display {
            self.skip_time(deadline.saturating_sub(now));
        } else if deadline >= now + MIN_SLEEP {
            self.sleep_throttled(deadline);
        }
    }

    /// Waits for a retrace, which comes at `deadline`.
    pub fn delay_until(&mut self, deadline: Duration) {
        self.throttle.record_wait(OwnTiming::Synchronized);
        if self.has_display {
            self.wait_until(deadline);
        } else {
            self.skip_time(deadline.saturating_sub(self.now()));
        }
    }

    /// Ends an iteration of a loop that draws.
    pub fn pace_frame(&mut self, is_game: bool, is_counted: bool) {
        self.service_pending();
        self.throttle.add_statement_cost(value::take_statement_cost());
        if self.throttle.paces_frame(is_game) {
            let now = self.now();
            let deadline = self.throttle.end_frame(now, is_game, is_counted);
            self.throttle_until(now, deadline);
        }
    }

    /// Ends an iteration of a loop that only polls.
    pub fn pace_wait(&mut self, is_for_input: bool) {
        if is_for_input && self.throttle.has_drawn_while_waiting() {
            self.pace_frame(true, false);
        }
        self.service_pending();
        let (now, press_count) = (self.now(), self.machine.keyboard.press_count);
        let deadline = self.throttle.end_wait_iteration(now, is_for_input);
        if deadline >= now + if is_for_input { MIN_INPUT_SLEEP } else { MIN_SLEEP } {
            self.run_event_loop(Some(deadline), None, |console| {
                console.machine.keyboard.press_count != press_count
            });
        }
    }

    /// Ends an iteration of a loop that polls a limited number of times.
    pub fn pace_counted_wait(&mut self) {
        self.service_pending();
        let now = self.now();
        let deadline = self.throttle.end_counted_wait_iteration(now, value::take_statement_cost());
        self.throttle_until(now, deadline);
    }

    /// Returns the current time, for a program that reads its clock.
    pub fn poll_clock(&mut self) -> Duration {
        self.service_pending();
        self.throttle.record_clock_read();
        self.now()
    }
}
