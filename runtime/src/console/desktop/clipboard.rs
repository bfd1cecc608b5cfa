//! `_CLIPBOARD$`: the X server's selection if there is one. Otherwise text is copied through the IDE
//! or the terminal, and only the program's own can be read back.

use std::cell::OnceCell;

use qbide_display::screen::copy_to_clipboard;
use qbide_display::window::{Clipboard, MAX_CLIPBOARD_BYTES};
use qbide_host::channel::FromProgram;

use crate::console::{Console, OpenFiles};

#[derive(Default)]
pub(super) struct ProgramClipboard {
    /// What the program copied last.
    text: Vec<u8>,
    selection: OnceCell<Option<Clipboard>>,
}

impl<F: OpenFiles> Console<F> {
    fn get_selection(&self) -> Option<&Clipboard> {
        let open = || self.may_use_desktop().then(Clipboard::open).flatten();
        self.desktop.clipboard.selection.get_or_init(open).as_ref()
    }

    pub fn write_clipboard(&mut self, bytes: &[u8]) {
        bytes.clone_into(&mut self.desktop.clipboard.text);
        let charset = self.machine.charset;
        let text = charset.decode_glyphs(charset.glyphs(bytes));
        match self.get_selection() {
            Some(selection) => selection.set_text(text),
            None => self.copy_through_terminal(text),
        }
    }

    pub fn read_clipboard(&self) -> Vec<u8> {
        match self.get_selection().filter(|selection| selection.get_own_text().is_none()) {
            Some(selection) => self.machine.charset.encode_text(selection.get_text()),
            None => self.desktop.clipboard.text.clone(),
        }
    }

    /// A selection ends with its owner, so the terminal takes over the text of a program that exits.
    pub(in crate::console) fn hand_over_clipboard(&mut self) {
        let selection = self.desktop.clipboard.selection.get().and_then(Option::as_ref);
        if let Some(text) = selection.and_then(Clipboard::get_own_text) {
            self.copy_through_terminal(text);
        }
    }

    fn copy_through_terminal(&mut self, text: String) {
        if text.len() > MAX_CLIPBOARD_BYTES {
            return;
        }
        if self.host.is_ide() {
            self.send_to_host(&FromProgram::Copy(text));
        } else if self.has_terminal_display {
            copy_to_clipboard(&text, &mut self.output.buffer);
            self.output.flush_deferring_error();
        }
    }
}
