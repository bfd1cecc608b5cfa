//! Enters full-screen mode and refreshes the display at a bounded frame rate.
//!
//! Painting takes at most a third of the time, and a frame is dropped while the terminal or the IDE
//! has not read the previous one.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use qbide_display::frame::Frame;
use qbide_display::screen::{ScreenPainter, measure_used_size, set_title};
use qbide_display::sys::signals::get_termination_signal;
use qbide_display::sys::terminal::{Mode, Size};
use qbide_display::sys::tty;
use qbide_display::window::WindowOptions;
use qbide_host::channel::FromProgram;
use qbide_machine::text::{DEFAULT_ATTRIBUTE, Row};

use super::terminal_graphics::TerminalGraphics;
use super::{Console, OpenFiles, OutputView};
use crate::sys::{poll, tick_timer};

/// A little under 1/70 s, so that a program that synchronises with the vertical retrace loses no
/// frame.
pub(super) const FRAME_PERIOD: Duration = Duration::from_millis(12);
/// The frame period of graphics in a terminal.
const TERMINAL_GRAPHICS_FRAME_PERIOD: Duration = Duration::from_millis(26);

#[derive(Default)]
pub(super) struct Screen {
    painter: ScreenPainter,
    pub graphics: Option<TerminalGraphics>,
    /// The last frame sent to the IDE, while in a graphics mode.
    sent_frame: Option<Arc<Frame>>,
    /// The options that the IDE has been sent, or whose title the terminal has.
    sent_options: WindowOptions,
    next_frame_time: Duration,
    /// The rows that the main screen already shows.
    pub printed_rows: Vec<Row>,
    /// The IDE's output panel is insufficient, however little of the screen is in use.
    needs_full_screen: bool,
    /// The screen size last requested from the IDE.
    pub requested_size: Option<(usize, usize)>,
}

impl Screen {
    /// Maps a terminal cell to screen coordinates from 0 to 1.
    pub fn normalize_position(&self, column: usize, row: usize) -> Option<(f32, f32)> {
        self.painter
            .normalize_position(column, row)
            .or_else(|| self.graphics.as_ref()?.normalize_position(column, row))
    }

    /// Prepares for other output on the terminal. The next frame is painted in full.
    pub fn erase(&mut self, out: &mut Vec<u8>) {
        (self.painter, self.sent_options) = Default::default();
        self.graphics.iter_mut().for_each(|graphics| graphics.erase(out));
    }
}

/// When the next frame is due, if painting one took from `start` to `end`. Painting takes no more
/// than a third of the time.
pub(super) fn get_next_frame_time(start: Duration, end: Duration, period: Duration) -> Duration {
    start + period.max(3 * (end - start)).min(period.max(10 * FRAME_PERIOD))
}

impl<F: OpenFiles> Console<F> {
    /// Called before a statement that needs a screen, and not just lines of text.
    pub fn use_screen(&mut self) {
        self.service_pending();
        // The next PRINT reports a write error.
        let _ = self.flush_partial_character();
        if self.desktop.options.is_hidden && !self.desktop.is_console_only {
            return;
        }
        self.open_window_beside_console();
        self.enter_full_screen();
        self.open_window_for_screen();
    }

    pub(super) fn enter_full_screen(&mut self) {
        let text = &mut self.machine.text;
        let is_screen = self.has_terminal_display && !self.desktop.is_console_separate;
        let (OutputView::Lines(lines), true) = (&mut self.view, is_screen) else {
            return;
        };
        lines.set_attribute(DEFAULT_ATTRIBUTE, &mut self.output);
        if text.column > 0 {
            self.output.buffer.extend(b"\r\x1B[K");
        }
        self.terminal.enable(Mode::Screen, &mut self.output.buffer);
        self.view = OutputView::Screen(Box::new(Screen {
            printed_rows: text.visible_rows()[..text.row].to_vec(),
            ..Screen::default()
        }));
        text.history = Some(VecDeque::new());
        poll::open_wake_fd();
        tick_timer::start();
        self.take_keyboard();
    }

    /// Called before the program asks about the mouse.
    pub fn use_mouse(&mut self) {
        self.use_screen();
        if let OutputView::Screen(screen) = &mut self.view {
            screen.needs_full_screen = true;
            if !self.host.is_ide() && self.terminal.has_keyboard() {
                self.terminal.enable(Mode::Mouse, &mut self.output.buffer);
            }
        }
    }

    /// Called before the program asks which keys are down.
    pub fn use_key_releases(&mut self) {
        self.take_keyboard();
        if self.has_terminal_display && !self.host.is_ide() && self.terminal.has_keyboard() {
            self.terminal.enable(Mode::KeyReleases, &mut self.output.buffer);
        }
    }

    /// As [`Self::use_key_releases`], for a program that is not playable without them.
    pub fn require_key_releases(&mut self) {
        self.desktop.options.needs_key_releases = true;
        self.use_key_releases();
    }

    /// Paints a frame, unless it is not yet overdue by `refresh_delay` or the reader is congested.
    /// In those cases, and while a notification shows, returns when to retry.
    pub(super) fn refresh_display(
        &mut self,
        now: Duration,
        refresh_delay: Duration,
    ) -> Option<Duration> {
        let expiry = self.expire_notification(now);
        self.paint_if_due(now, refresh_delay).or(expiry)
    }

    fn paint_if_due(&mut self, now: Duration, refresh_delay: Duration) -> Option<Duration> {
        if tty::is_suspended()
            && self.terminal.has_modes()
            && !tty::wait_for_foreground(|| get_termination_signal().is_some())
        {
            return Some(now + FRAME_PERIOD);
        }
        if tty::take_repaint_request() {
            self.invalidate_screen();
        }
        let OutputView::Screen(screen) = &self.view else {
            self.output.flush_deferring_error();
            return self.refresh_window(now, refresh_delay).or_else(|| self.refresh_notebook(now));
        };
        if now < screen.next_frame_time + refresh_delay {
            return Some(screen.next_frame_time + refresh_delay);
        }
        if self.output.is_congested() || self.host.is_congested() {
            return Some(now + FRAME_PERIOD);
        }
        let period = self.paint().max(self.desktop.min_frame_period);
        let next_frame_time = get_next_frame_time(now, self.now(), period);
        if let OutputView::Screen(screen) = &mut self.view {
            screen.next_frame_time = next_frame_time;
        }
        self.output.flush_frame();
        None
    }

    /// Paints a frame. Returns the frame period of the back end that it used.
    pub(super) fn paint(&mut self) -> Duration {
        let mut period = FRAME_PERIOD;
        self.send_options();
        let is_used = self.is_full_screen() || self.window.is_open();
        let frame = (is_used && self.shows_graphics()).then(|| self.capture_frame());
        match &frame {
            None => self.paint_text(),
            Some(frame) if self.host.is_ide() => self.send_frame(frame),
            Some(frame) => period = self.paint_graphics(frame),
        }
        self.paint_window(frame);
        period
    }

    /// Sends the window's options to the IDE, or their title to the terminal, if they have changed.
    fn send_options(&mut self) {
        let OutputView::Screen(screen) = &mut self.view else { return };
        let (options, out) = (&self.desktop.options, &mut self.output.buffer);
        if screen.sent_options == *options {
            return;
        }
        let sent = std::mem::replace(&mut screen.sent_options, options.clone());
        if self.host.is_ide() {
            self.host.send(&FromProgram::WindowOptions(options.clone().into()));
        } else if let Some(title) = options.title.as_ref().filter(|_| sent.title != options.title) {
            self.terminal.enable(Mode::Title, out);
            set_title(title, out);
        }
    }

    fn paint_text(&mut self) {
        let is_in_ide = self.host.is_ide();
        let OutputView::Screen(screen) = &mut self.view else { return };
        let text = &*self.desktop.get_shown_text(&self.machine.text);
        let (size, out) = (Size::query_terminal(), &mut self.output.buffer);
        if let Some(graphics) = &mut screen.graphics {
            graphics.erase(out);
        }
        screen.painter.paint(&self.machine, text, size, out);

        screen.sent_frame = None;
        if is_in_ide && screen.requested_size != Some(text.size()) {
            let used = measure_used_size(text);
            if screen.needs_full_screen || used.rows > size.rows || used.columns > size.columns {
                let (columns, rows) = *screen.requested_size.insert(text.size());
                let (columns, rows) = (columns as u16, rows as u16);
                self.host.send(&FromProgram::ScreenRequired { columns, rows });
            }
        }
    }

    fn send_frame(&mut self, frame: &Arc<Frame>) {
        let OutputView::Screen(screen) = &mut self.view else { return };
        (screen.needs_full_screen, screen.requested_size) = (true, None);
        if screen.sent_frame.replace(frame.clone()).as_ref() != Some(frame) {
            self.send_to_host(&FromProgram::from_frame(frame.clone()));
        }
    }

    fn paint_graphics(&mut self, frame: &Frame) -> Duration {
        self.select_graphics_display();
        let OutputView::Screen(screen) = &mut self.view else { return FRAME_PERIOD };
        let Some(graphics) = &mut screen.graphics else { return FRAME_PERIOD };
        screen.painter = ScreenPainter::default();
        graphics.paint(frame, &mut self.output.buffer);
        if graphics.is_in_window { FRAME_PERIOD } else { TERMINAL_GRAPHICS_FRAME_PERIOD }
    }
}
