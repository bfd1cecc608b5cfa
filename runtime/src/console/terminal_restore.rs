//! Restores the terminal when the program ends, and writes the screenshot and the sound recording.
//!
//! The contents of the alternate screen are printed on the main screen, with the rows that scrolled
//! off, so that the program's results stay visible as they did under DOS.

use qbide_abi::{BasicError, Result};
use qbide_display::lines::LinePrinter;
use qbide_display::query;
use qbide_display::screen::{measure_used_size, move_to};
use qbide_display::style::RESET;
use qbide_display::sys::tty;
use qbide_host::channel::FromProgram;
use qbide_machine::text::{DEFAULT_ATTRIBUTE, Row};

use super::{Console, ExitReason, OpenFiles, OutputView};

impl<F: OpenFiles> Console<F> {
    /// Flushes the display, restores the terminal and writes the run's output files.
    pub fn close_console(&mut self, reason: &ExitReason) -> Result<()> {
        if matches!(reason, ExitReason::Normal(_) | ExitReason::Stopped { .. }) {
            self.wait_before_closing_window();
        }
        self.hand_over_clipboard();
        let printed = self.flush_partial_character().and_then(|()| self.leave_screen());
        if let OutputView::Lines(lines) = &mut self.view {
            lines.set_attribute(DEFAULT_ATTRIBUTE, &mut self.output);
            if !matches!(reason, ExitReason::Normal(_)) && self.machine.text.column > 0 {
                self.output.buffer.push(b'\n');
            }
        }
        self.terminal.disable_all(&mut self.output.buffer);
        let flushed = self.output.flush();
        if matches!(self.view, OutputView::Screen(_)) {
            self.terminal.discard_input();
        }
        self.terminal.release_keyboard();
        if let ExitReason::Failed(report) = reason {
            self.send_to_host(&FromProgram::Failed(report.clone()));
        }
        printed.and(flushed).and(self.save_screenshot()).and(self.finish_audio(reason))
    }

    fn save_screenshot(&self) -> Result<()> {
        let Some(path) = &self.settings.screenshot else { return Ok(()) };
        std::fs::write(path, self.capture_frame().to_png()).map_err(|error| {
            BasicError::PATH_FILE_ACCESS_ERROR.because(format_args!("{}: {error}", path.display()))
        })
    }

    fn finish_audio(&mut self, reason: &ExitReason) -> Result<()> {
        let now = self.now();
        if matches!(reason, ExitReason::Interrupted(_)) {
            self.machine.speaker.stop(now);
        }
        let finished = self.audio.finish(&mut self.machine.speaker, now);
        finished.map_err(|message| BasicError::PATH_FILE_ACCESS_ERROR.because(message))
    }

    fn leave_screen(&mut self) -> Result<()> {
        if self.host.is_prompt() {
            self.machine.show_key_line(false);
        }
        let is_in_ide = self.host.is_ide();
        let is_text = !self.shows_graphics();
        let history = self.machine.text.history.take().unwrap_or_default();
        self.machine.text.cursor_visible = false;
        // A program may draw and end between two frames.
        if (is_in_ide || !is_text) && !tty::is_suspended() {
            self.paint();
        }
        self.wait_for_reply(query::DRAIN_TIMEOUT);
        let frame = (!is_text && self.is_full_screen()).then(|| self.capture_frame());
        let text = &self.machine.text;
        let OutputView::Screen(screen) = &mut self.view else { return Ok(()) };
        let (out, used_row_count) = (&mut self.output, measure_used_size(text).rows);

        // The IDE keeps showing the screen as the program left it.
        if is_in_ide && (!is_text || screen.requested_size.is_some() && history.is_empty()) {
            self.terminal.disable_all(&mut Vec::new());
            out.buffer.extend(RESET);
            move_to(if is_text { used_row_count } else { 0 }, 0, &mut out.buffer);
            return Ok(());
        }
        screen.erase(&mut out.buffer);
        self.terminal.disable_all(&mut out.buffer);
        if let Some((graphics, frame)) = screen.graphics.as_mut().zip(frame) {
            if !frame.is_blank() {
                graphics.print(&frame, &mut out.buffer);
            }
            return Ok(());
        }
        let rows = || history.iter().chain(&text.visible_rows()[..used_row_count]);
        let printed_row_count =
            rows().zip(&screen.printed_rows).take_while(|(row, printed)| row == printed).count();
        let mut lines = LinePrinter::default();
        rows()
            .skip(printed_row_count)
            .try_for_each(|row: &Row| lines.print_row(row, self.machine.charset, out))
    }
}
