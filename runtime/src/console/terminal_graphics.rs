//! Displays a graphics mode in the terminal.

use qbide_abi::settings::Display;
use qbide_display::frame::{Area, Frame, Painter, TerminalCapabilities};
use qbide_display::screen::{HIDE_CURSOR, move_to};
use qbide_display::style::RESET;
use qbide_display::sys::terminal::{Mode, Size, has_true_color};

use super::{Console, OpenFiles, OutputView};

/// Clears to grey on black, like the frame's margins.
const CLEAR: &[u8] = b"\x1B[37;40m\x1B[2J";
const WINDOW_MESSAGE: &[u8] = b"\x1B[HThe program is in a window. Ctrl+C stops it.";

pub(super) struct TerminalGraphics {
    /// The window shows the frames, and the terminal only a message.
    pub is_in_window: bool,
    painter: Painter,
    capabilities: TerminalCapabilities,
    /// The terminal's whole area, while it shows graphics.
    area: Option<Area>,
}

impl TerminalGraphics {
    fn get_terminal_area(&self) -> Area {
        let Size { columns, rows } = Size::query_terminal();
        self.capabilities.make_area((0, 0), (columns, rows))
    }

    pub fn paint(&mut self, frame: &Frame, out: &mut Vec<u8>) {
        let area = self.get_terminal_area().with_shape_of(frame);
        if self.area.replace(area) != Some(area) {
            self.painter.erase(out);
            out.extend([HIDE_CURSOR, RESET, CLEAR].concat());
            out.extend(if self.is_in_window { WINDOW_MESSAGE } else { b"" });
        }
        if !self.is_in_window {
            self.painter.paint(frame, area, out);
        }
    }

    /// Removes the frame, before the terminal shows something else.
    pub fn erase(&mut self, out: &mut Vec<u8>) {
        self.area = None;
        self.painter.erase(out);
    }

    pub fn normalize_position(&self, column: usize, row: usize) -> Option<(f32, f32)> {
        let area = self.area.filter(|_| !self.is_in_window)?;
        Some(self.painter.get_image_area(area).normalize_position(column, row))
    }

    /// Prints `frame` on the main screen, below the existing text.
    pub fn print(&mut self, frame: &Frame, out: &mut Vec<u8>) {
        let terminal = self.get_terminal_area();
        let area = Area { rows: terminal.rows.saturating_sub(1), ..terminal };
        out.extend(b"\n".repeat(area.rows));
        self.painter.paint(frame, area, out);
        out.extend(RESET);
        move_to(area.rows, 0, out);
    }
}

impl<F: OpenFiles> Console<F> {
    /// Selects the display back end when graphics are first shown, which may query the terminal.
    /// Moves them to a window if the program has since come to need one.
    pub(super) fn select_graphics_display(&mut self) {
        let OutputView::Screen(screen) = &mut self.view else { return };
        let mut graphics = screen.graphics.take().unwrap_or_else(|| self.open_terminal_graphics());
        let (capabilities, options) = (graphics.capabilities, &self.desktop.options);
        let needs_key_releases = options.needs_key_releases;
        if self.window.may_open()
            && !options.is_hidden
            && capabilities.resolve_display(self.settings.display, needs_key_releases)
                == Display::Window
        {
            // If the window does not open, the terminal shows the frames.
            _ = self.open_window(self.machine.keyboard.press_count);
        }
        if self.window.is_open() && !graphics.is_in_window {
            graphics.erase(&mut self.output.buffer);
            graphics.is_in_window = true;
        }
        if capabilities.reports_key_releases && self.terminal.has_mode(Mode::KeyReleases) {
            self.decoder.expect_releases();
        }
        if let OutputView::Screen(screen) = &mut self.view {
            screen.graphics = Some(graphics);
        }
    }

    fn open_terminal_graphics(&mut self) -> TerminalGraphics {
        let capabilities = self.query_terminal();
        let display = capabilities.resolve_display(self.settings.display, false);
        let painter = Painter::new(display, has_true_color());
        TerminalGraphics { is_in_window: false, painter, capabilities, area: None }
    }
}
