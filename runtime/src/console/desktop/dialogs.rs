//! Runs message boxes and input boxes. They are drawn over what a display shows, and never on the
//! program's screen. With no display their text goes to standard error.

use std::time::Duration;

use qbide_abi::{BasicError, Result};
use qbide_display::dialog::Dialog;
use qbide_machine::charset::Glyph;
use qbide_machine::devices::MouseEvent;
use qbide_machine::input::{KeyCode, Stroke};

use crate::console::key_codes::{ESCAPE, LEFT, RIGHT};
use crate::console::line_editor::Line;
use crate::console::process_exit::print_error;
use crate::console::{Console, OpenFiles};

const NOTIFICATION_DURATION: Duration = Duration::from_secs(4);
/// In characters. No screen shows more of a text.
const MAX_TEXT_LENGTH: usize = 16 << 10;
/// The extended code of Shift+Tab.
const BACK_TAB: u8 = 15;

#[derive(Clone, Copy, Default)]
pub struct DialogRequest<'a> {
    pub title: &'a [u8],
    pub message: &'a [u8],
    pub field: Option<DialogField<'a>>,
    pub buttons: &'static [&'static str],
    pub selected_button: usize,
}

#[derive(Clone, Copy)]
pub struct DialogField<'a> {
    /// The first character that is typed replaces it.
    pub initial_text: &'a [u8],
    /// It shows an asterisk for each character.
    pub is_secret: bool,
}

impl<F: OpenFiles> Console<F> {
    /// Returns the index of the selected button and the text of the field. `None` means that Esc was
    /// pressed, or that nobody can answer.
    pub fn run_dialog(&mut self, request: DialogRequest) -> Result<Option<(usize, Vec<u8>)>> {
        let was_hidden = self.desktop.options.is_hidden;
        if !self.desktop.is_console_only {
            self.desktop.options.is_hidden = false;
            self.use_mouse();
            self.open_window_for_input();
        }
        // Keys that the program has yet to read are no answer.
        let typeahead = std::mem::take(&mut self.machine.keyboard.buffer);
        self.desktop.devices.release_all_keys();
        let answer = self.read_answer(request);
        (self.desktop.dialog, self.desktop.options.is_hidden) = (None, was_hidden);
        self.machine.keyboard.buffer = typeahead;
        match answer {
            Err(error) if error.number == BasicError::INPUT_PAST_END.number => Ok(None),
            answer => answer,
        }
    }

    fn read_answer(&mut self, request: DialogRequest) -> Result<Option<(usize, Vec<u8>)>> {
        let mut dialog = self.make_dialog(request);
        let is_visible = self.has_display && !self.desktop.is_console_only;
        if !is_visible && self.key_script.is_empty() {
            self.print_dialog(&dialog);
        }
        let has_keys = !self.key_script.is_empty() || self.settings.stop_after.is_some();
        let is_piped = self.redirected.is_some() && !has_keys;
        if (is_piped || !is_visible && !has_keys)
            && request.field.is_none()
            && request.buttons.len() == 1
        {
            return Ok(Some((0, Vec::new())));
        }
        if request.field.is_some_and(|field| !field.is_secret) && !is_visible && !has_keys {
            let line = self.read_line(true)?;
            let initial_text = request.field.filter(|_| line.is_empty()).map(|it| it.initial_text);
            return Ok(Some((0, initial_text.map_or(line, <[u8]>::to_vec))));
        }
        let mut line =
            Line::from_text(request.field.map_or(&[], |it| it.initial_text), self.machine.charset);
        let (button_count, mut is_first_key) = (request.buttons.len(), true);
        loop {
            dialog.field = request.field.map(|field| self.render_field(&line, field));
            self.desktop.dialog = Some((dialog, None));
            let key = self.read_key()?.text;
            // A click has selected its button.
            dialog = self.desktop.dialog.take().map(|(dialog, _)| dialog).unwrap_or_default();
            let selected = &mut dialog.selected_button;
            let find_button = |letter: u8| {
                request.buttons.iter().position(|it| it.as_bytes()[0].eq_ignore_ascii_case(&letter))
            };
            match (&key[..], request.field) {
                ([ESCAPE], _) => return Ok(None),
                (b"\r", _) | (b" ", None) => return Ok(Some((*selected, line.to_text()))),
                (b"\t", _) | ([0, RIGHT], None) => *selected = (*selected + 1) % button_count,
                ([0, BACK_TAB], _) | ([0, LEFT], None) => {
                    *selected = (*selected + button_count - 1) % button_count;
                }
                // Piped input has a line for each answer, so there a letter only selects.
                (&[letter], None) if let Some(index) = find_button(letter) => match is_piped {
                    true => *selected = index,
                    false => return Ok(Some((index, Vec::new()))),
                },
                ([b' '..=u8::MAX, ..], Some(_)) if is_first_key => {
                    line = Line::from_text(&key, self.machine.charset)
                }
                (_, Some(_)) => line.edit(&key),
                (_, None) => {}
            }
            is_first_key = false;
        }
    }

    fn render_field(&self, line: &Line, field: DialogField) -> (Vec<Glyph>, usize) {
        let mut glyphs: Vec<_> = line.list_glyphs(0, self.machine.charset).collect();
        if field.is_secret {
            glyphs.fill(Glyph::Byte(b'*'));
        }
        (glyphs, line.get_cursor())
    }

    fn make_dialog(&self, request: DialogRequest) -> Dialog {
        let [title, message] = [request.title, request.message]
            .map(|text| self.machine.charset.glyphs(text).take(MAX_TEXT_LENGTH).collect());
        let DialogRequest { buttons, selected_button, .. } = request;
        Dialog { title, message, field: None, buttons, selected_button }
    }

    fn print_dialog(&mut self, dialog: &Dialog) {
        let [title, message] = [&dialog.title, &dialog.message].map(|glyphs| {
            self.machine.charset.decode_glyphs(glyphs.iter().copied()).replace('\r', "")
        });
        let separator = if title.is_empty() || message.is_empty() { "" } else { ": " };
        let choices = match dialog.buttons {
            buttons @ [_, _, ..] => format!(" [{}]", buttons.join("/")),
            _ => String::new(),
        };
        self.flush_output();
        print_error(&format!("{title}{separator}{message}{choices}"));
    }

    /// `_NOTIFYPOPUP`: shows a message for some seconds, while the program continues.
    pub fn notify(&mut self, title: &[u8], message: &[u8]) {
        let dialog = self.make_dialog(DialogRequest { title, message, ..DialogRequest::default() });
        let is_visible = self.is_full_screen() || self.window.is_open();
        if !is_visible || self.desktop.options.is_hidden {
            self.print_dialog(&dialog);
        }
        self.desktop.dialog = Some((dialog, Some(self.now() + NOTIFICATION_DURATION)));
    }

    /// Removes a notification that has expired at `now`. Otherwise returns when it will.
    pub(in crate::console) fn expire_notification(&mut self, now: Duration) -> Option<Duration> {
        self.desktop.dialog.take_if(|(_, expiry)| expiry.is_some_and(|expiry| expiry <= now));
        self.desktop.dialog.as_ref()?.1
    }

    pub(super) fn has_modal_dialog(&self) -> bool {
        matches!(self.desktop.dialog, Some((_, None)))
    }

    /// Chooses the button under the pointer, if the left mouse button is down.
    pub(super) fn click_dialog(&mut self, position: (f32, f32), buttons: u8) {
        if buttons & 1 == 0 {
            // The program must not see a button as held that was released meanwhile.
            let position = self.desktop.devices.get_latest_mouse().position;
            return self.desktop.devices.handle_mouse(position, 0, self.machine.get_screen_size());
        }
        let event = MouseEvent { position, ..MouseEvent::default() };
        let (grid, (column, row)) = if self.shows_graphics() || self.window.is_open() {
            let frame = self.capture_background();
            (frame.get_dialog_grid(), frame.locate_dialog_cell(position))
        } else {
            let (column, row) = event.locate(self.machine.text.size());
            (self.machine.text.size(), (column as usize, row as usize))
        };
        let Some((dialog, _)) = &mut self.desktop.dialog else { return };
        if let Some(index) = dialog.lay_out(grid).find_button(row, column) {
            dialog.selected_button = index;
            for stroke in [Stroke::Down, Stroke::Up] {
                self.machine.handle_key(KeyCode::Enter.into(), stroke, self.clock.now());
            }
        }
    }
}
