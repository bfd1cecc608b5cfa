//! One-shot timers on an injected clock. Each [`Timer`] has at most one deadline, so a sorted
//! vector serves as the queue. With no timer set, the event loop sleeps until an event arrives.

use std::rc::Rc;
use std::time::{Duration, Instant};

pub trait Clock {
    fn now(&self) -> Instant;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timer {
    Analysis,
    Build,
    Diagnostics,
    Recovery,
    Disk,
    /// A running program's output may be drawn again.
    Frame,
    /// A step or an Immediate line has run long enough for its output to get the focus.
    OutputFocus,
    /// A traced program may take its next step.
    Trace,
    /// The program has not responded to a pause request.
    PauseTimeout,
    /// No text has followed the plain key that a notice holds back.
    NoticeKey,
}

pub struct Timers {
    clock: Rc<dyn Clock>,
    deadlines: Vec<(Instant, Timer)>,
}

impl Timers {
    pub fn new(clock: Rc<dyn Clock>) -> Self {
        Self { clock, deadlines: Vec::new() }
    }

    pub fn now(&self) -> Instant {
        self.clock.now()
    }

    pub fn is_set(&self, timer: Timer) -> bool {
        self.deadlines.iter().any(|(_, other)| *other == timer)
    }

    /// Does nothing if `timer` is already set.
    pub fn set(&mut self, timer: Timer, delay: Duration) {
        if !self.is_set(timer) {
            self.deadlines.push((self.now() + delay, timer));
            self.deadlines.sort_by_key(|(deadline, _)| *deadline);
        }
    }

    pub fn restart(&mut self, timer: Timer, delay: Duration) {
        self.cancel(timer);
        self.set(timer, delay);
    }

    /// Restarts `timer` with `delay`, if it is set and would expire later than that.
    pub fn shorten(&mut self, timer: Timer, delay: Duration) {
        let limit = self.now() + delay;
        if self.deadlines.iter().any(|&(deadline, other)| other == timer && deadline > limit) {
            self.restart(timer, delay);
        }
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.deadlines.retain(|(_, other)| *other != timer);
    }

    pub fn get_time_until_next(&self) -> Option<Duration> {
        self.deadlines.first().map(|(deadline, _)| deadline.saturating_duration_since(self.now()))
    }

    /// Removes the first timer, if it expired at least `lateness` ago.
    pub fn take_expired(&mut self, lateness: Duration) -> Option<Timer> {
        (self.deadlines.first()?.0 + lateness <= self.now()).then(|| self.deadlines.remove(0).1)
    }
}
