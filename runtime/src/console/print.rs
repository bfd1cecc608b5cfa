//! Prints on the machine's screen, and on standard output unless that is in full-screen mode.
//!
//! Plain text bound for a pipe takes an inlined fast path, which only updates the text screen and
//! appends to the output buffer.

use qbide_abi::Result;
use qbide_machine::Machine;
use qbide_machine::text::DEFAULT_ATTRIBUTE;

use super::{Console, OpenFiles, OutputView};
use crate::sys::tick_timer;

impl<F: OpenFiles> Console<F> {
    /// Prints one PRINT item. On the screen, it starts a new row if it does not fit on this one.
    #[inline(always)]
    pub fn print(&mut self, text: &[u8]) -> Result<()> {
        if self.can_use_fast_path() && self.machine.write_plain(text) {
            return self.output.write(text);
        }
        self.print_slow_path(text)
    }

    #[inline(always)]
    pub fn newline(&mut self) -> Result<()> {
        if !self.can_use_fast_path() {
            return self.newline_slow_path();
        }
        self.machine.newline();
        self.output.write(b"\n")
    }

    /// The cursor's column, from 0. Where lines do not wrap, it may be past the screen's width.
    #[inline]
    pub fn column(&self) -> usize {
        let text = self.machine.get_destination_text();
        if self.is_full_screen() || text.is_proportional {
            text.position().1
        } else {
            text.line_column()
        }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.machine.get_destination_text().size().0
    }

    /// Whether the terminal shows the machine's screen, whose lines wrap, and not a stream of text.
    #[inline]
    pub fn is_full_screen(&self) -> bool {
        matches!(self.view, OutputView::Screen(_))
    }

    /// Flushes standard output, before a call to C code that may print too.
    #[inline]
    pub fn flush_output(&mut self) {
        if !self.output.buffer.is_empty() {
            self.output.flush_deferring_error();
        }
    }

    #[inline(always)]
    fn can_use_fast_path(&self) -> bool {
        matches!(self.view, OutputView::Pipe)
            && self.partial_character.is_empty()
            && !self.machine.images.is_redirected()
            && !self.throttle.charges_printing()
    }

    #[inline(never)]
    fn print_slow_path(&mut self, text: &[u8]) -> Result<()> {
        self.service_pending();
        self.acknowledged_press_count = self.machine.keyboard.press_count;
        self.throttle.add_print_cost(text.len());
        if self.has_terminal_display && text.iter().any(|&byte| Machine::moves_cursor(byte)) {
            self.enter_full_screen();
        }
        let joined;
        let text = if self.partial_character.is_empty() {
            text
        } else {
            joined = [&self.partial_character, text].concat();
            &joined
        };
        let (complete, rest) =
            text.split_at(text.len() - self.machine.charset.count_incomplete_bytes(text));
        self.partial_character = rest.iter().copied().collect();
        self.machine.with_destination_text(|machine| machine.wrap_before_item(complete));
        self.print_complete_characters(complete)
    }

    #[inline(never)]
    fn newline_slow_path(&mut self) -> Result<()> {
        self.service_pending();
        self.flush_partial_character()?;
        self.throttle.add_cursor_cost();
        self.machine.with_destination_text(Machine::newline);
        let writes_to_output = self.writes_to_output();
        match &mut self.view {
            _ if !writes_to_output => Ok(()),
            OutputView::Pipe => self.output.write(b"\n"),
            OutputView::Lines(lines) => {
                tick_timer::start();
                lines.newline(&mut self.output)
            }
            OutputView::Screen(_) => Ok(()),
        }
    }

    /// Prints the bytes of an incomplete UTF-8 character as invalid bytes, since the rest will not
    /// follow.
    #[inline]
    pub(super) fn flush_partial_character(&mut self) -> Result<()> {
        if self.partial_character.is_empty() {
            return Ok(());
        }
        let invalid_bytes = self.partial_character.take();
        self.print_complete_characters(&invalid_bytes)
    }

    fn print_complete_characters(&mut self, text: &[u8]) -> Result<()> {
        if self.machine.with_destination_text(|machine| machine.write(text)) {
            self.ring_bell();
        }
        let (charset, writes_to_output) = (self.machine.charset, self.writes_to_output());
        let out = &mut self.output;
        match &mut self.view {
            _ if !writes_to_output => Ok(()),
            OutputView::Pipe if charset.translates_pipes() => {
                text.iter().try_for_each(|&byte| out.write_character(charset.decode(byte)))
            }
            OutputView::Pipe => out.write(text),
            OutputView::Lines(lines) => {
                tick_timer::start();
                let attribute = self.machine.get_destination_text().attribute;
                lines.set_attribute(
                    if self.has_terminal_display { attribute } else { DEFAULT_ATTRIBUTE },
                    out,
                );
                let passes_escape =
                    self.desktop.is_console_only || self.machine.dialect.config().passes_escape;
                lines.print(text, charset, passes_escape, out)
            }
            OutputView::Screen(_) => Ok(()),
        }
    }

    /// Whether printed text belongs on standard output. A separate console gets only its own.
    fn writes_to_output(&self) -> bool {
        let images = &self.machine.images;
        images.writes_to_output() && (images.is_redirected() || !self.desktop.is_console_separate)
    }

    /// Output to a pipe is data, and makes no sound unless sound is being recorded.
    fn ring_bell(&mut self) {
        if self.has_display || self.settings.record_sound.is_some() {
            let now = self.now();
            self.machine.speaker.beep(now);
            self.audio.consume_changes(&mut self.machine.speaker, now);
        }
    }
}
