//! Acquires the keyboard, and passes input from the terminal, the IDE, the window or the key script
//! to the machine.

use std::time::{Duration, Instant};

use qbide_display::decode::{TerminalEvent, to_wheel_input};
use qbide_display::frame::TerminalCapabilities;
use qbide_display::query;
use qbide_display::sys::input::wait_for_input;
use qbide_display::sys::signals::{SIGHUP, SIGINT, get_termination_signal};
use qbide_display::sys::tty::is_in_background;
use qbide_machine::input::{Input, Key, KeyCode, KeyModifiers, Stroke};

use super::key_script::Step;
use super::{Console, ExitReason, OpenFiles, OutputView, break_request, input_queue};
use crate::sys::tick_timer;

const MAX_TYPEAHEAD: usize = 32 << 10;
/// The bits of `Desktop::exit_request`.
const EXIT_BY_CLOSE: i32 = 1;
const EXIT_BY_BREAK: i32 = 2;

impl<F: OpenFiles> Console<F> {
    /// Puts the terminal, if there is one, in raw mode, so that the program receives each key as it
    /// is typed. A background job continues without it.
    pub fn take_keyboard(&mut self) {
        self.open_window_for_input();
        self.reads_single_keys = true;
        let is_free = self.redirected.is_none() && !self.terminal.has_keyboard();
        if is_free && !is_in_background() {
            self.require_keyboard();
        }
    }

    /// Puts the terminal in raw mode. This stops a background job, as any read of the terminal
    /// does.
    pub(super) fn require_keyboard(&mut self) {
        self.open_window_for_input();
        if self.redirected.is_some()
            || self.terminal.has_keyboard()
            || self.window.is_only_keyboard()
        {
            return;
        }
        self.terminal.take_keyboard();
        if !self.terminal.has_keyboard() {
            self.exit(ExitReason::Interrupted(get_termination_signal().unwrap_or(SIGHUP)));
        }
        tick_timer::start();
        self.read_pending_input();
    }

    /// Whether to read the terminal. A long paste at the prompt stays in the terminal's buffer,
    /// since the keyboard buffer would drop it.
    pub(super) fn accepts_keys(&self) -> bool {
        let is_full = self.host.is_prompt() && self.machine.keyboard.buffer.len() > MAX_TYPEAHEAD;
        self.terminal.has_keyboard() && !is_full
    }

    pub(super) fn read_terminal(&mut self) {
        // The process may have been stopped, and continued in the background, since it polled.
        if !self.terminal.has_keyboard() {
            return;
        }
        let Ok(reports) = self.decoder.read() else { self.exit(ExitReason::Interrupted(SIGHUP)) };
        for report in reports {
            match (report, &self.view) {
                (TerminalEvent::Key(key, Stroke::Tap | Stroke::Down), _)
                    if is_control_key(key, 'z') && !self.host.is_ide() =>
                {
                    self.suspend();
                }
                (TerminalEvent::Key(key, stroke), _) => self.handle_typed_key(key, stroke),
                (TerminalEvent::Mouse { event, .. }, _)
                    if let Some(input) = to_wheel_input(event.kind) =>
                {
                    self.handle_input(input);
                }
                (TerminalEvent::Mouse { event, buttons }, OutputView::Screen(screen)) => {
                    if let Some((x, y)) =
                        screen.normalize_position(event.column.into(), event.row.into())
                    {
                        self.handle_input(Input::Mouse { x, y, buttons });
                    }
                }
                (
                    TerminalEvent::Mouse { .. }
                    | TerminalEvent::Paste(_)
                    | TerminalEvent::Capabilities(_),
                    _,
                ) => {}
            }
        }
    }

    /// Queries the terminal's graphics capabilities. If the reply times out, it has none.
    pub(super) fn query_terminal(&mut self) -> TerminalCapabilities {
        self.output.flush_deferring_error();
        let is_sent = self.terminal.has_keyboard() && query::send();
        is_sent.then(|| self.wait_for_reply(query::REPLY_TIMEOUT)).flatten().unwrap_or_default()
    }

    /// Reads until an outstanding reply has arrived, or `timeout` has passed since the query. Keys
    /// that are typed meanwhile are queued.
    pub(super) fn wait_for_reply(&mut self, timeout: Duration) -> Option<TerminalCapabilities> {
        let mut capabilities = None;
        while let Some(deadline) = query::get_deadline(timeout)
            && Instant::now() < deadline
            && self.terminal.has_keyboard()
            && wait_for_input(deadline)
        {
            for report in self.decoder.read().ok()? {
                match report {
                    TerminalEvent::Capabilities(reply) => capabilities = Some(reply),
                    report => report.into_input().into_iter().for_each(input_queue::push),
                }
            }
        }
        capabilities
    }

    /// Handles a key from the terminal or the script, where Ctrl+C interrupts in every dialect.
    fn handle_typed_key(&mut self, key: Key, stroke: Stroke) {
        match stroke != Stroke::Up && is_control_key(key, 'c') {
            true => self.interrupt(),
            false => self.handle_input(Input::Key { key, stroke }),
        }
    }

    pub(super) fn handle_input(&mut self, input: Input) {
        let passes_control_c = self.machine.dialect.config().window.passes_control_c;
        match input {
            Input::Key { key, stroke } => {
                let is_break = key.code == KeyCode::Pause && key.modifiers == KeyModifiers::CTRL;
                if stroke != Stroke::Up {
                    if is_break || !passes_control_c && is_control_key(key, 'c') {
                        return self.request_exit(EXIT_BY_BREAK);
                    } else if self.toggle_full_screen(key) {
                        return;
                    }
                }
                self.machine.handle_key(key, stroke, self.clock.now());
                self.queue_key_event(key, stroke);
            }
            Input::Closed => self.request_exit(EXIT_BY_CLOSE),
            Input::Mouse { x, y, buttons } => {
                let screen = self.machine.mouse_screen_size();
                self.machine.mouse.update([x, y], buttons, screen);
                self.queue_mouse_event((x, y), buttons);
            }
            Input::Wheel { right, down } => self.desktop.devices.handle_wheel(right, down),
            Input::Window(status) => self.record_window_status(status),
        }
    }

    /// Interrupts the program, unless it reads such requests.
    fn request_exit(&mut self, cause: i32) {
        match self.desktop.options.traps_close {
            true => self.desktop.exit_request |= cause,
            false => self.interrupt(),
        }
    }

    /// Pauses a debuggee, and ends any other program.
    fn interrupt(&mut self) {
        if !break_request::request_break() {
            self.exit(ExitReason::Interrupted(SIGINT));
        }
    }

    /// Plays the script up to its next key press, with its waits. Returns false if it has none left.
    pub fn type_scripted_key(&mut self) -> bool {
        let press_count = self.machine.keyboard.press_count;
        self.play_due_steps();
        while let Some(end) = self.key_script.get_wait_end()
            && self.machine.keyboard.press_count == press_count
            && !break_request::is_breaking()
        {
            self.wait_until(end);
            self.play_due_steps();
        }
        if self.machine.keyboard.press_count == press_count {
            let Some(key) = self.key_script.pop_key() else { return false };
            self.handle_typed_key(key, Stroke::Tap);
        }
        if self.machine.events.any_due() {
            crate::value::request_poll();
        }
        true
    }

    /// Plays the script up to its next key to type, or a wait that has not ended.
    #[inline]
    pub fn play_due_steps(&mut self) {
        while !self.key_script.is_empty()
            && let Some(step) = self.key_script.pop_due_step(self.clock.now())
        {
            self.play_step(step);
        }
    }

    #[cold]
    fn play_step(&mut self, step: Step) {
        let mut mouse = self.key_script.mouse;
        match step {
            Step::Type(_) | Step::Wait(_) => return,
            Step::Input(input) => return self.handle_input(input),
            Step::MoveMouse(x, y) => {
                mouse.position = self.normalize_mouse_position(x.into(), y.into())
            }
            Step::Button(bit, true) => mouse.buttons |= bit,
            Step::Button(bit, false) => mouse.buttons &= !bit,
        }
        self.key_script.mouse = mouse;
        let [x, y] = [mouse.position.0, mouse.position.1].map(|fraction| fraction.clamp(0.0, 1.0));
        self.handle_input(Input::Mouse { x, y, buttons: mouse.buttons });
    }
}

fn is_control_key(key: Key, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CTRL
}
