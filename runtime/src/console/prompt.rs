//! Direct mode's input and output: the screen editor on a terminal, and plain lines elsewhere.

use qbide_display::sys::terminal::Size;
use qbide_host::console_protocol::{CommandInput, InitialText, MAX_LINE_LENGTH, ScreenSize};
use qbide_machine::keyboard::Keystroke;

use super::break_request::take_break;
use super::host::HostKind;
use super::key_codes::{CTRL_C, CTRL_D};
use super::screen_editor::{self, ScreenEditor};
use super::{Console, OpenFiles};

/// Programs assume 80 columns, and BASIC stores a row or a column in a byte.
const MIN_COLUMNS: usize = 80;
const MIN_ROWS: usize = 4;
const MAX_DIMENSION: usize = 255;

impl<F: OpenFiles> Console<F> {
    pub(super) fn open_prompt(&mut self, size: ScreenSize) {
        self.host.set_kind(HostKind::Prompt(size));
        if let Some(input) = &mut self.redirected {
            input.read_by_line();
        } else if self.has_display {
            self.use_screen();
            self.machine.show_key_line(self.machine.dialect.config().has_command_keys);
            self.fit_to_terminal();
        }
    }

    /// Whether commands are typed on the screen.
    fn edits_on_screen(&self) -> bool {
        self.is_full_screen() && self.redirected.is_none()
    }

    pub(super) fn print_lines(&mut self, lines: &[String]) {
        self.start_row();
        for line in lines {
            if self.edits_on_screen() {
                screen_editor::prefill_line(line, 0, &mut self.machine);
                screen_editor::leave_line(&mut self.machine);
            } else {
                // A write error cannot be reported anywhere.
                let _ = self.print(line.as_bytes()).and_then(|()| self.newline());
            }
        }
    }

    /// Moves to the start of a row. A program may have left the cursor anywhere, and a visible page
    /// other than the active one.
    fn start_row(&mut self) {
        let text = &mut self.machine.text;
        let (active, _) = text.selected_pages();
        text.select_pages(active, active);
        if text.column > 0 || !text.scrolling_rows().contains(&text.row) {
            let _ = self.newline();
        }
    }

    /// Event traps are disabled meanwhile, because they would consume the function keys.
    pub(super) fn read_command(&mut self, offer: &InitialText) -> CommandInput {
        self.start_row();
        let traps = std::mem::take(&mut self.machine.events);
        let typed = if self.edits_on_screen() {
            self.edit_screen(offer)
        } else {
            self.read_plain_command(offer)
        };
        self.machine.events = traps;
        match typed {
            CommandInput::Line(line) if line.len() > MAX_LINE_LENGTH => CommandInput::TooLong,
            typed => typed,
        }
    }

    fn read_plain_command(&mut self, offer: &InitialText) -> CommandInput {
        let start = if let InitialText::LineNumber(start) = offer { start.as_str() } else { "" };
        if let InitialText::Line(line, _) = offer {
            self.print_lines(std::slice::from_ref(line));
        }
        let _ = self.print(start.as_bytes());
        let typed = self.read_line(start.is_empty());
        let charset = self.machine.charset;
        match typed {
            _ if take_break() => CommandInput::Break,
            // A pipe has no Ctrl+C to end AUTO with.
            Ok(line) if !start.is_empty() && matches!(*line, [] | [CTRL_C]) => CommandInput::Break,
            Ok(line) => CommandInput::Line(format!(
                "{start}{}",
                charset.decode_glyphs(charset.glyphs(&line))
            )),
            Err(_) => CommandInput::EndOfInput,
        }
    }

    fn edit_screen(&mut self, offer: &InitialText) -> CommandInput {
        self.fit_to_terminal();
        match offer {
            InitialText::Empty => {}
            InitialText::LineNumber(text) => {
                screen_editor::prefill_line(text, usize::MAX, &mut self.machine)
            }
            InitialText::Line(text, cursor_index) => {
                screen_editor::prefill_line(text, *cursor_index, &mut self.machine)
            }
        }
        self.with_cursor(|console| {
            let mut editor = ScreenEditor::default();
            loop {
                let Some(key) = console.read_key_or_break() else {
                    screen_editor::leave_line(&mut console.machine);
                    return CommandInput::Break;
                };
                if key.text == [CTRL_D] && screen_editor::is_line_empty(&mut console.machine) {
                    return CommandInput::Quit;
                }
                if let Some(line) = editor.handle_key(&key.text, &mut console.machine) {
                    return CommandInput::Line(line);
                }
            }
        })
    }

    fn read_key_or_break(&mut self) -> Option<Keystroke> {
        self.require_keyboard();
        loop {
            self.wait_for(None, |console| {
                !console.machine.keyboard.buffer.is_empty()
                    || console.get_pending_resize().is_some()
            });
            if take_break() {
                return None;
            }
            match self.machine.keyboard.buffer.pop_front() {
                None => self.fit_to_terminal(),
                key => return key,
            }
        }
    }

    /// The size that would fill the terminal, if it differs from the screen's and no program has
    /// set its own layout.
    fn get_pending_resize(&self) -> Option<(usize, usize)> {
        let is_resizable = self.machine.graphics.mode().is_none()
            && self.machine.text.view.is_none()
            && self.width() >= MIN_COLUMNS;
        let fills = self.host.fills_terminal();
        let Size { columns, rows } = (is_resizable && fills).then(Size::query_terminal)?;
        Some((columns.clamp(MIN_COLUMNS, MAX_DIMENSION), rows.clamp(MIN_ROWS, MAX_DIMENSION)))
            .filter(|&size| size != self.machine.text.size())
    }

    fn fit_to_terminal(&mut self) {
        let Some((columns, rows)) = self.get_pending_resize() else { return };
        screen_editor::resize(columns, rows, &mut self.machine);
    }
}
