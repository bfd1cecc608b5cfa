//! The console's event loop. Whether the program waits, polls or computes, this refreshes the
//! display, reads input and raises event traps.
//!
//! A statement with visible effects first calls [`Console::service_pending`], which costs two loads
//! and a branch when no work is pending. Under `--stop-after`, waits advance the program's clock
//! instead of sleeping.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use qbide_display::sys::signals::get_termination_signal;
use qbide_machine::events::EventSource;

use super::throttle::OwnTiming;
use super::{Console, ExitReason, OpenFiles, OutputView, break_request, input_queue};
use crate::sys::poll::{get_wake_fd, poll_readable};
use crate::sys::stdio::stdin;
use crate::sys::tick_timer;
use crate::value;

/// A program that waits between frames is displayed during those waits, when each frame is
/// complete. It is displayed mid-frame only when the refresh is overdue by this much.
const MID_FRAME_REFRESH_DELAY: Duration = Duration::from_millis(40);

/// A descriptor that can end a blocking poll.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InputSource {
    Keyboard,
    Channel,
    InputQueue,
    AwaitedFile,
}

impl<F: OpenFiles> Console<F> {
    /// The time on the program's clock since it started.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    /// The tick timer's periodic work while the program computes.
    pub fn handle_tick(&mut self) {
        self.read_pending_input();
        if self.machine.events.has_armed_trap(|source| matches!(source, EventSource::Key(_)))
            && !self.machine.events.any_due()
        {
            self.play_due_steps();
            if self.key_script.is_key_next() {
                self.type_scripted_key();
            }
        }
        let now = self.process_events();
        if !matches!(self.view, OutputView::Pipe)
            || self.window.is_open()
            || self.host.is_notebook()
        {
            let has_waited_recently = now < self.last_wait + 2 * MID_FRAME_REFRESH_DELAY;
            self.refresh_display(
                now,
                if has_waited_recently { MID_FRAME_REFRESH_DELAY } else { Duration::ZERO },
            );
        }
        tick_timer::finish_tick();
    }

    /// Handles termination signals, the time limit and timed event traps. Returns the current time.
    pub(super) fn process_events(&mut self) -> Duration {
        if let Some(signal) = get_termination_signal() {
            self.exit(ExitReason::Interrupted(signal));
        }
        let now = self.now();
        if let Some(limit) = self.settings.stop_after.filter(|&limit| now >= limit) {
            self.exit_at_time_limit(limit);
        }
        value::set_has_no_key(false);
        if self.throttled_until.is_some_and(|time| time < now) {
            self.end_throttled_state();
        }
        self.machine.advance(now);
        self.files.poll_serial_ports(&mut self.machine.events);
        if self.machine.events.any_due() {
            value::request_poll();
        }
        now
    }

    /// Waits until the program's clock reaches `deadline`.
    pub fn wait_until(&mut self, deadline: Duration) {
        self.wait_for(Some(deadline), |_| false);
    }

    /// Waits until `predicate` holds. Returns false if `deadline` or a break comes first.
    pub fn wait_for(
        &mut self,
        deadline: Option<Duration>,
        predicate: impl Fn(&Self) -> bool,
    ) -> bool {
        self.service_pending();
        self.throttle.record_wait(OwnTiming::Waited);
        if deadline.is_none() {
            self.end_throttled_state();
        }
        self.run_event_loop(deadline, None, predicate)
    }

    /// Returns whether `file` became readable, or reached its end, before `deadline`.
    pub fn wait_until_readable(&mut self, file: BorrowedFd, deadline: Option<Duration>) -> bool {
        self.run_event_loop(deadline, Some(file), |_| false)
    }

    pub(super) fn run_event_loop(
        &mut self,
        deadline: Option<Duration>,
        awaited: Option<BorrowedFd>,
        predicate: impl Fn(&Self) -> bool,
    ) -> bool {
        self.files.prepare_for_wait();
        loop {
            let now = self.process_events();
            self.last_wait = now;
            if predicate(self) {
                return true;
            }
            if deadline.is_some_and(|deadline| deadline <= now) || break_request::is_breaking() {
                return false;
            }
            let next_frame_time = self.refresh_display(now, Duration::ZERO);
            let stop = self.settings.stop_after;
            let deadlines = [deadline, next_frame_time, stop, self.machine.next_event_time(now)];
            let remaining =
                deadlines.into_iter().flatten().min().map(|end| end.saturating_sub(self.now()));
            match remaining {
                Some(remaining) if stop.is_some() && awaited.is_none() => {
                    self.clock.skip(remaining)
                }
                _ if self.poll_inputs(remaining, awaited) => return true,
                _ => {}
            }
        }
    }

    /// Blocks for at most `timeout` until a source is readable, and handles its input. Returns
    /// whether `awaited` is readable.
    fn poll_inputs(&mut self, timeout: Option<Duration>, awaited: Option<BorrowedFd>) -> bool {
        let sources = [
            (InputSource::Keyboard, self.accepts_keys().then(stdin)),
            (InputSource::Channel, self.host.get_fd()),
            (InputSource::InputQueue, get_wake_fd()),
            (InputSource::AwaitedFile, awaited),
        ];
        // A signal ends the poll early, and the caller checks its conditions again.
        let ready = tick_timer::run_paused(|| poll_readable(sources, timeout));
        value::set_has_no_key(false);
        for source in &ready {
            match source {
                InputSource::Keyboard => self.read_terminal(),
                InputSource::Channel => self.read_channel(),
                InputSource::InputQueue => {
                    input_queue::take_all().into_iter().for_each(|input| self.handle_input(input))
                }
                InputSource::AwaitedFile => {}
            }
        }
        ready.contains(&InputSource::AwaitedFile)
    }

    /// Handles the input that has arrived, without blocking.
    pub fn read_pending_input(&mut self) {
        self.poll_inputs(Some(Duration::ZERO), None);
    }
}
