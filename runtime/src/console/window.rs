//! Decides when a program gets an X window, and refreshes that window.
//!
//! A window shows the machine's screen, text or graphics, and never replaces standard output: a
//! pipe or a file receives the printed text as it does with no window.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{io, process};

use qbide_abi::settings::Display;
use qbide_display::frame::{Frame, has_x_display};
use qbide_display::sys::tty::is_in_background;
use qbide_display::window::Window;
use qbide_machine::input::{Input, KeyCode, Stroke};

use super::refresh::{FRAME_PERIOD, get_next_frame_time};
use super::{Console, OpenFiles, OutputView, input_queue};
use crate::sys::stdio::{has_redirected_data, is_terminal, stderr, stdin, stdout};
use crate::sys::{poll, tick_timer};

const ENDED_MESSAGE: &[u8] =
    b"\x1B[H\x1B[KThe program has ended. Press any key to close its window.";
const ENDED_TITLE_SUFFIX: &str = " (ended: press any key)";

/// The program has ended, and only its window is left.
static IS_WAITING_TO_CLOSE: AtomicBool = AtomicBool::new(false);

/// What may open a window.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WindowPolicy {
    /// The run is unattended, the program has no screen, or the one attempt has been made.
    Never,
    /// A graphics mode, if the terminal cannot show pixels.
    TerminalFallback,
    /// There is no terminal, as under a desktop launcher: a graphics mode.
    OnGraphics,
    /// There is no terminal and the program uses the screen: also a request for a key, if standard
    /// input can supply none.
    OnGraphicsOrInput,
}

struct OpenWindow {
    window: Window,
    /// How many keys had been pressed when the window opened.
    initial_press_count: u64,
    next_frame_time: Duration,
}

pub(super) struct ProgramWindow {
    open: Option<OpenWindow>,
    policy: WindowPolicy,
}

impl ProgramWindow {
    pub fn new() -> Self {
        Self { open: None, policy: WindowPolicy::TerminalFallback }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn may_open(&self) -> bool {
        self.policy != WindowPolicy::Never
    }

    /// Whether the window is the only keyboard that the program can read.
    pub fn is_only_keyboard(&self) -> bool {
        self.is_open() && (!is_terminal(stdin()) || is_in_background())
    }

    fn open(&mut self, initial_press_count: u64) -> io::Result<()> {
        self.policy = WindowPolicy::Never;
        poll::open_wake_fd();
        let window = Window::open(queue_window_input)?;
        self.open =
            Some(OpenWindow { window, initial_press_count, next_frame_time: Duration::ZERO });
        Ok(())
    }
}

impl<F: OpenFiles> Console<F> {
    /// Sets the window policy, and opens the window that `settings.display` asks for.
    pub(super) fn apply_display_setting(&mut self) {
        let has_terminal = || [stdout(), stdin(), stderr()].into_iter().any(is_terminal);
        match self.settings.display {
            _ if self.settings.is_unattended() || self.desktop.is_console_only => {
                self.window.policy = WindowPolicy::Never
            }
            // The host decides where the program is shown.
            _ if self.host.is_connected() => {}
            Display::Window => match self.open_window(0) {
                Ok(()) => {}
                Err(error) if self.has_terminal_display => print_problem("warning", &error),
                Err(error) => {
                    print_problem("error", &error);
                    process::exit(1)
                }
            },
            Display::Auto if !self.has_terminal_display && has_x_display() && !has_terminal() => {
                self.window.policy = WindowPolicy::OnGraphics;
            }
            _ => {}
        }
    }

    pub(super) fn open_window(&mut self, initial_press_count: u64) -> io::Result<()> {
        self.window.open(initial_press_count)?;
        self.has_display = true;
        if self.redirected.is_some() && !has_redirected_data() {
            self.redirected = None;
        }
        tick_timer::start();
        Ok(())
    }

    /// Whether keys can arrive, from the terminal or from the window.
    pub(super) fn has_keyboard(&self) -> bool {
        self.terminal.has_keyboard() || self.window.is_open()
    }

    /// Called when a statement needs a screen.
    pub(super) fn open_window_for_screen(&mut self) {
        match self.window.policy {
            WindowPolicy::Never | WindowPolicy::TerminalFallback => {}
            _ if self.machine.is_graphics() => self.open_window_without_terminal(),
            WindowPolicy::OnGraphics if !has_redirected_data() => {
                self.window.policy = WindowPolicy::OnGraphicsOrInput;
                self.machine.text.is_observable = true;
            }
            WindowPolicy::OnGraphics | WindowPolicy::OnGraphicsOrInput => {}
        }
    }

    /// Leaves the terminal to the console of a program that has one, if a window can show its
    /// graphics.
    pub(super) fn open_window_beside_console(&mut self) {
        let is_in_terminal = matches!(self.view, OutputView::Lines(_)) && !self.host.is_connected();
        if !(self.desktop.has_console && is_in_terminal && self.machine.is_graphics()) {
            return;
        }
        if self.settings.display == Display::Auto && self.window.may_open() && has_x_display() {
            // If the window does not open, the terminal shows the screen.
            _ = self.open_window(self.machine.keyboard.press_count);
        }
        self.desktop.is_console_separate = self.window.is_open();
    }

    /// Called before the program asks for a key or a line.
    #[inline]
    pub(super) fn open_window_for_input(&mut self) {
        if self.window.policy == WindowPolicy::OnGraphicsOrInput {
            self.open_window_without_terminal();
        }
    }

    #[cold]
    fn open_window_without_terminal(&mut self) {
        match self.open_window(self.machine.keyboard.press_count) {
            Ok(()) => self.machine.text.is_observable = true,
            Err(error) => print_problem("warning", &error),
        }
    }

    /// As [`Self::refresh_display`], for the window alone.
    pub(super) fn refresh_window(
        &mut self,
        now: Duration,
        refresh_delay: Duration,
    ) -> Option<Duration> {
        let due = self.window.open.as_ref()?.next_frame_time + refresh_delay;
        if now < due {
            return Some(due);
        }
        self.paint_window(None);
        let period = FRAME_PERIOD.max(self.desktop.min_frame_period);
        self.window.open.as_mut()?.next_frame_time = get_next_frame_time(now, self.now(), period);
        None
    }

    /// Submits the screen that is shown, if the window is open. `frame` is that screen, if it has
    /// been captured.
    pub(super) fn paint_window(&self, frame: Option<Arc<Frame>>) {
        if let Some(open) = &self.window.open {
            let frame = frame.unwrap_or_else(|| self.capture_frame());
            open.window.show(frame, self.desktop.options.clone());
        }
    }

    /// Waits for a key, unless one has been pressed since the window opened. Otherwise the window
    /// of a program that only draws would close before the user saw it. In some dialects it always
    /// waits.
    pub(super) fn wait_before_closing_window(&mut self) {
        let (is_graphics, is_open) = (self.shows_graphics(), self.window.is_open());
        let always_waits = self.machine.dialect.config().window.waits_after_end;
        let shows_text = is_open && (always_waits || self.settings.display == Display::Window);
        if !(is_graphics || shows_text) || !self.has_display || self.desktop.options.is_hidden {
            return;
        }
        if !(always_waits && is_open) && self.capture_frame().is_blank() {
            return;
        }
        // A program may draw and end before its first frame, which opens the window.
        self.paint();
        let press_count = self.machine.keyboard.press_count;
        if let Some(open) = &self.window.open
            && (always_waits || open.initial_press_count == press_count)
            && self.redirected.is_none()
            && !IS_WAITING_TO_CLOSE.swap(true, Relaxed)
        {
            open.window.set_title_suffix(ENDED_TITLE_SUFFIX);
            if is_graphics && matches!(self.view, OutputView::Screen(_)) {
                self.output.buffer.extend(ENDED_MESSAGE);
            }
            self.take_keyboard();
            self.wait_for(None, |console| console.machine.keyboard.press_count != press_count);
        }
    }
}

fn print_problem(severity: &str, error: &io::Error) {
    _ = writeln!(io::stderr(), "{severity}: {error}");
}

/// Closing the window of a program that has ended counts as the awaited key, not as an interrupt.
fn queue_window_input(input: Input) {
    let is_awaited = input == Input::Closed && IS_WAITING_TO_CLOSE.load(Relaxed);
    input_queue::push(if is_awaited {
        Input::Key { key: KeyCode::Esc.into(), stroke: Stroke::Tap }
    } else {
        input
    });
}
