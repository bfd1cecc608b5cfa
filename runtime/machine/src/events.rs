//! Event traps: ON TIMER, ON KEY, ON PLAY and the others.
//!
//! An event is latched while its trap is stopped or its handler is running, and discarded while the
//! trap is off. Several events from one source coalesce.

use std::time::Duration;

use qbide_abi::layout::Label;

/// How many timers a program may allocate.
const MAX_TIMERS: u16 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventSource {
    /// QuickBASIC has only timer 0.
    Timer(u16),
    Key(u8),
    Play,
    Pen,
    Strig(u8),
    Com(u8),
    User,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrapState {
    Off,
    On,
    Stopped,
}

struct Trap {
    source: EventSource,
    handler: Option<Label>,
    state: TrapState,
    is_pending: bool,
    /// Its handler is running, and has not turned it on again.
    is_handler_running: bool,
    /// What a handler that is a SUB is passed.
    argument: i64,
    /// This and the next are for a timer.
    interval: Duration,
    deadline: Duration,
}

impl Trap {
    fn is_armed(&self) -> bool {
        self.state != TrapState::Off && self.handler.is_some()
    }

    fn is_armed_timer(&self) -> bool {
        matches!(self.source, EventSource::Timer(_)) && self.is_armed()
    }

    fn is_due(&self) -> bool {
        self.is_pending
            && !self.is_handler_running
            && self.state == TrapState::On
            && self.handler.is_some()
    }
}

#[derive(Default)]
pub struct Events {
    traps: Vec<Trap>,
    /// The traps whose handlers are running, innermost last.
    running: Vec<EventSource>,
    /// The trap that was last given a handler.
    latest: Option<EventSource>,
    /// ON PLAY's event occurs when the count of queued notes falls below this.
    pub note_threshold: usize,
    queued_note_count: usize,
}

impl Events {
    fn get_or_insert_trap(&mut self, source: EventSource) -> &mut Trap {
        let found = self.traps.iter().position(|trap| trap.source == source);
        let index = found.unwrap_or_else(|| {
            let switch = TrapState::Off;
            self.traps.push(Trap {
                source,
                handler: None,
                state: switch,
                is_pending: false,
                is_handler_running: false,
                argument: 0,
                interval: Duration::ZERO,
                deadline: Duration::ZERO,
            });
            self.traps.len() - 1
        });
        &mut self.traps[index]
    }

    pub fn set_handler(&mut self, source: EventSource, handler: Option<Label>) {
        self.get_or_insert_trap(source).handler = handler;
        self.latest = Some(source);
    }

    /// Sets the argument of the trap that was last given a handler.
    pub fn set_argument(&mut self, argument: i64) {
        if let Some(source) = self.latest {
            self.get_or_insert_trap(source).argument = argument;
        }
    }

    /// The argument of the innermost trap whose handler is running.
    pub fn get_running_argument(&self) -> i64 {
        let trap = self.traps.iter().find(|trap| Some(&trap.source) == self.running.last());
        trap.map_or(0, |trap| trap.argument)
    }

    pub fn has_trap(&self, source: EventSource) -> bool {
        self.traps.iter().any(|trap| trap.source == source)
    }

    pub fn remove_trap(&mut self, source: EventSource) {
        self.traps.retain(|trap| trap.source != source);
    }

    /// Adds the timer with the lowest free number from 1, unless there are [`MAX_TIMERS`].
    pub fn allocate_timer(&mut self) -> Option<u16> {
        let number = (1..=MAX_TIMERS).find(|&number| !self.has_trap(EventSource::Timer(number)))?;
        self.get_or_insert_trap(EventSource::Timer(number));
        Some(number)
    }

    pub fn set_interval(&mut self, timer: EventSource, interval: Duration, now: Duration) {
        let trap = self.get_or_insert_trap(timer);
        (trap.interval, trap.deadline) = (interval, now + interval);
    }

    /// Keeps a handler from being entered again while it runs, though it has turned its trap on.
    pub fn mask_if_running(&mut self, source: EventSource) {
        self.get_or_insert_trap(source).is_handler_running = self.running.contains(&source);
    }

    pub fn set_state(
        &mut self,
        source: EventSource,
        switch: TrapState,
        now: impl Fn() -> Duration,
    ) {
        let trap = self.get_or_insert_trap(source);
        if matches!(source, EventSource::Timer(_)) && trap.state == TrapState::Off {
            trap.deadline = now() + trap.interval;
        }
        trap.state = switch;
        trap.is_pending &= switch != TrapState::Off;
        trap.is_handler_running &= switch != TrapState::On;
    }

    /// Whether a trap that has a handler and is not off has a source that satisfies `predicate`.
    pub fn has_armed_trap(&self, predicate: impl Fn(EventSource) -> bool) -> bool {
        self.traps.iter().any(|trap| trap.is_armed() && predicate(trap.source))
    }

    /// Raises an edge-triggered event. Returns whether a trap latched it.
    pub fn signal(&mut self, source: EventSource) -> bool {
        let trap = self.traps.iter_mut().find(|trap| trap.source == source && trap.is_armed());
        trap.map(|trap| trap.is_pending = true).is_some()
    }

    /// Sets a level-triggered event, which ends once the program has handled its cause.
    pub fn set_level(&mut self, source: EventSource, is_active: bool) {
        let trap = self.get_or_insert_trap(source);
        trap.is_pending = is_active && trap.is_armed();
    }

    /// When a timer's event comes next.
    pub fn timer_deadline(&self) -> Option<Duration> {
        self.traps.iter().filter(|trap| trap.is_armed_timer()).map(|trap| trap.deadline).min()
    }

    /// Signals the timer and music events that are due at `now`.
    pub fn advance(&mut self, now: Duration, notes: usize) {
        for timer in self.traps.iter_mut().filter(|it| it.is_armed_timer() && it.deadline <= now) {
            let next_period = timer.deadline + timer.interval;
            timer.deadline = if next_period > now { next_period } else { now + timer.interval };
            timer.is_pending = true;
        }
        if std::mem::replace(&mut self.queued_note_count, notes) >= self.note_threshold
            && notes < self.note_threshold
        {
            self.signal(EventSource::Play);
        }
    }

    pub fn any_due(&self) -> bool {
        self.traps.iter().any(Trap::is_due)
    }

    /// The handler to run now. Its trap is masked until [`Self::finish_handler`].
    pub fn take_due_handler(&mut self) -> Option<Label> {
        let trap = self.traps.iter_mut().find(|trap| trap.is_due())?;
        (trap.is_pending, trap.is_handler_running) = (false, true);
        self.running.push(trap.source);
        trap.handler
    }

    pub fn finish_handler(&mut self) {
        let source = self.running.pop();
        if let Some(trap) = self.traps.iter_mut().find(|trap| Some(trap.source) == source) {
            trap.is_handler_running = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ptr::NonNull;

    use super::*;

    const KEY: EventSource = EventSource::Key(1);
    const NOW: Duration = Duration::ZERO;

    fn make_events(source: EventSource, switch: TrapState) -> Events {
        let mut events = Events::default();
        events.set_handler(source, Some(Label(NonNull::dangling())));
        events.set_state(source, switch, || NOW);
        events
    }

    #[test]
    fn a_stopped_trap_latches_and_one_that_is_off_does_not() {
        for (switch, is_latched) in [(TrapState::Stopped, true), (TrapState::Off, false)] {
            let mut events = make_events(KEY, switch);
            assert_eq!(events.signal(KEY), is_latched);
            assert!(!events.any_due());
            events.set_state(KEY, TrapState::On, || NOW);
            assert_eq!(events.any_due(), is_latched);
        }
    }

    #[test]
    fn a_handler_is_not_entered_while_it_runs() {
        let mut events = make_events(KEY, TrapState::On);
        events.signal(KEY);
        assert!(events.take_due_handler().is_some());
        events.signal(KEY);
        assert!(events.take_due_handler().is_none());
        events.finish_handler();
        assert!(events.take_due_handler().is_some());
    }

    #[test]
    fn the_timer_keeps_its_phase_when_it_is_polled_late() {
        let mut events = make_events(EventSource::Timer(0), TrapState::On);
        events.set_interval(EventSource::Timer(0), Duration::from_secs(2), NOW);
        events.advance(Duration::from_millis(1999), 0);
        assert!(!events.any_due());
        events.advance(Duration::from_millis(2300), 0);
        assert!(events.any_due());
        assert_eq!(events.timer_deadline(), Some(Duration::from_secs(4)));
    }
}
