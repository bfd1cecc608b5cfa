//! The line editor of INPUT and LINE INPUT. Each key redraws the line from the first changed
//! character.

use qbide_abi::{BasicError, Result};
use qbide_display::lines;
use qbide_display::sys::terminal::Size;
use qbide_machine::Machine;
use qbide_machine::charset::{Charset, Glyph};

use super::key_codes::*;
use super::{Console, OpenFiles, OutputView};

/// Each item is the bytes of one character.
#[derive(Default)]
pub(super) struct Line {
    characters: Vec<Vec<u8>>,
    cursor: usize,
    overwrites: bool,
}

impl Line {
    /// With the cursor at the end.
    pub fn from_text(mut text: &[u8], charset: Charset) -> Self {
        let take_character = || {
            let (_, length) = charset.first_glyph(text)?;
            text.split_off(..length).map(<[u8]>::to_vec)
        };
        let characters: Vec<_> = std::iter::from_fn(take_character).collect();
        Self { cursor: characters.len(), characters, overwrites: false }
    }

    pub fn to_text(&self) -> Vec<u8> {
        self.characters.concat()
    }

    pub fn get_cursor(&self) -> usize {
        self.cursor
    }

    /// The glyph of each character from index `start`.
    pub fn list_glyphs(&self, start: usize, charset: Charset) -> impl Iterator<Item = Glyph> {
        self.characters[start..].iter().map(move |bytes| match charset.first_glyph(bytes) {
            Some((Glyph::Byte(b'\t'), _)) | None => Glyph::Byte(b' '),
            Some((glyph, _)) => glyph,
        })
    }

    /// Applies `key`. Nothing changes before the lesser of the old and the new cursor index.
    pub fn edit(&mut self, key: &[u8]) {
        let (cursor, end) = (self.cursor, self.characters.len());
        let (before, after) = (cursor.saturating_sub(1), end.min(cursor + 1));
        match *key {
            [BACKSPACE] => self.delete(before, cursor),
            [CTRL_W] => self.delete(self.find_previous_word(), cursor),
            [ESCAPE | CTRL_U] => self.delete(0, end),
            [0, DELETE] => self.delete(cursor, after),
            [0, CTRL_END] => self.delete(cursor, end),
            [0, LEFT] => self.cursor = before,
            [0, RIGHT] => self.cursor = after,
            [0, HOME] => self.cursor = 0,
            [0, END] => self.cursor = end,
            [0, CTRL_LEFT] => self.cursor = self.find_previous_word(),
            [0, CTRL_RIGHT] => {
                self.cursor = (after..end).find(|&index| self.starts_word(index)).unwrap_or(end);
            }
            [0, INSERT] => self.overwrites ^= true,
            [b'\t' | b' '.., ..] => {
                let replaced = cursor..if self.overwrites { after } else { cursor };
                self.characters.splice(replaced, [key.to_vec()]);
                self.cursor += 1;
            }
            _ => {}
        }
    }

    fn delete(&mut self, from: usize, to: usize) {
        self.characters.drain(from..to);
        self.cursor = from;
    }

    fn starts_word(&self, index: usize) -> bool {
        self.characters[index] != b" " && (index == 0 || self.characters[index - 1] == b" ")
    }

    fn find_previous_word(&self) -> usize {
        (0..self.cursor).rfind(|&index| self.starts_word(index)).unwrap_or(0)
    }
}

impl<F: OpenFiles> Console<F> {
    pub(super) fn edit_line(&mut self, newline: bool) -> Result<Vec<u8>> {
        let line = self.with_auto_display(|console| console.with_cursor(Self::edit_until_enter))?;
        if newline && self.is_echoing() {
            self.newline()?;
        } else if newline {
            self.machine.with_destination_text(Machine::newline);
        }
        // Further input may be meant for the shell.
        if !self.reads_single_keys && self.machine.keyboard.buffer.is_empty() {
            self.terminal.release_keyboard();
        }
        Ok(line)
    }

    /// Runs `body` with the cursor visible, and then restores the cursor's visibility and shape.
    pub(super) fn with_cursor<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let text = &mut self.machine.text;
        let cursor = (std::mem::replace(&mut text.cursor_visible, true), text.cursor_is_block);
        let typed = body(self);
        (self.machine.text.cursor_visible, self.machine.text.cursor_is_block) = cursor;
        typed
    }

    fn edit_until_enter(&mut self) -> Result<Vec<u8>> {
        let (mut line, mut shown) = (Line::default(), Vec::new());
        loop {
            let key = self.read_key()?.text;
            if key == [CTRL_D] && line.characters.is_empty() && !self.is_full_screen() {
                return Err(BasicError::INPUT_PAST_END.because("Ctrl+D ended the input"));
            }
            let (cursor, is_enter) = (line.cursor, key == b"\r");
            line.edit(if is_enter { &[0, END] } else { &key });
            self.redraw(&line, cursor, &mut shown)?;
            self.machine.text.cursor_is_block = line.overwrites;
            if is_enter {
                return Ok(line.to_text());
            }
        }
    }

    /// Updates `shown`, whose cursor is at index `cursor`, to display `line`.
    fn redraw(&mut self, line: &Line, cursor: usize, shown: &mut Vec<Glyph>) -> Result<()> {
        let columns = |glyphs: &[Glyph]| glyphs.iter().map(|glyph| glyph.columns()).sum::<usize>();
        let (from, charset) = (cursor.min(line.cursor), self.machine.charset);
        let covered = columns(&shown[from..]);
        self.move_cursor_back(columns(&shown[from..cursor]));

        shown.truncate(from);
        shown.extend(line.list_glyphs(from, charset));
        let uncovered = covered.saturating_sub(columns(&shown[from..]));
        let blanks = std::iter::repeat_n(Glyph::Byte(b' '), uncovered);
        shown[from..].iter().copied().chain(blanks).try_for_each(|glyph| self.echo(glyph))?;
        self.move_cursor_back(uncovered + columns(&shown[line.cursor..]));
        Ok(())
    }

    /// Whether typed text is written to standard output, as well as to the machine's screen.
    fn is_echoing(&self) -> bool {
        matches!(self.view, OutputView::Lines(_)) && self.terminal.has_keyboard()
    }

    fn echo(&mut self, glyph: Glyph) -> Result<()> {
        self.machine.overwrite_glyph(glyph);
        if self.is_echoing() {
            let out = &mut self.output;
            out.write_character(self.machine.charset.to_display_character(glyph))?;
            let column = self.machine.get_destination_text().line_column();
            lines::finish_row(column, Size::query_terminal().columns, out);
        }
        Ok(())
    }

    fn move_cursor_back(&mut self, count: usize) {
        let width = (count > 0 && self.is_echoing()).then(|| Size::query_terminal().columns);
        for _ in 0..count {
            if let Some(width) = width {
                let column = self.machine.get_destination_text().line_column();
                lines::move_cursor_back(column, width, &mut self.output);
            }
            self.machine.with_destination_text(Machine::move_cursor_back);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply_keys(text: &str, keys: &[&[u8]]) -> String {
        let mut line = Line::default();
        text.as_bytes().chunks(1).chain(keys.iter().copied()).for_each(|key| line.edit(key));
        String::from_utf8(line.characters.concat()).unwrap()
    }

    #[test]
    fn keys_edit_whole_characters() {
        assert_eq!(apply_keys("ab", &["é".as_bytes(), &[0, LEFT], b"c", &[0, DELETE]]), "abc");
        assert_eq!(apply_keys("ab", &[&[0, HOME], &[BACKSPACE], &[0, INSERT], b"x"]), "xb");
        assert_eq!(apply_keys("gone", &[&[ESCAPE], &[0, RIGHT], &[1], b"k"]), "k");
    }

    #[test]
    fn words_are_found_both_ways() {
        assert_eq!(apply_keys("one two  ", &[&[CTRL_W]]), "one ");
        assert_eq!(apply_keys("a bc d", &[&[0, HOME], &[0, CTRL_RIGHT], &[0, CTRL_END]]), "a ");
    }
}
