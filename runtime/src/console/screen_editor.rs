//! GW-BASIC's screen editor: the screen is the text, and Enter takes the line under the cursor.
//!
//! It keeps no copy of what was typed. A line is a run of rows, each marked as wrapping into the
//! next, so whatever LIST or a program has printed can be changed and entered again.

use std::ops::Range;

use qbide_display::fit::count_used_rows;
use qbide_machine::Machine;
use qbide_machine::charset::Glyph;
use qbide_machine::text::Cell;

use super::key_codes::*;

const TAB_STOP: usize = 8;
const SPACE: Glyph = Glyph::Byte(b' ');

/// The keyword that Alt and a letter types, by the letter's scan code.
#[rustfmt::skip]
const ALT_KEYWORDS: [(u8, &str); 22] = [
    (30, "AUTO"), (48, "BSAVE"), (46, "COLOR"), (32, "DELETE"), (18, "ELSE"), (33, "FOR"),
    (34, "GOTO"), (35, "HEX$"), (23, "INPUT"), (37, "KEY"), (38, "LOCATE"), (50, "MID$"),
    (49, "NEXT"), (24, "OPEN"), (25, "PRINT"), (19, "RUN"), (31, "SCREEN"), (20, "THEN"),
    (22, "USING"), (47, "VAL"), (17, "WIDTH"), (45, "XOR"),
];

#[derive(Default)]
pub struct ScreenEditor {
    /// Typing overwrites, unless Insert has been pressed since the cursor last moved.
    inserts: bool,
}

impl ScreenEditor {
    /// Applies `key`, encoded as INKEY$ returns it. Returns the line if the key is Enter.
    pub fn handle_key(&mut self, key: &[u8], machine: &mut Machine) -> Option<String> {
        let mut line = Line::at_cursor(machine);
        if key == b"\r" {
            let text = line.text(machine);
            line.leave(machine);
            return Some(text);
        }
        if self.edit(key, &mut line, machine) {
            line.write_to_screen(machine);
        } else if let [0, INSERT] | [CTRL_R] = *key {
            self.inserts ^= true;
        } else {
            self.inserts = false;
            navigate(key, machine);
        }
        machine.text.cursor_is_block = self.inserts;
        None
    }

    /// Applies `key` to `line`. Returns false if it is not a key that acts within a line.
    fn edit(&self, key: &[u8], line: &mut Line, machine: &Machine) -> bool {
        let (cursor, end) = (line.cursor, line.cells.len());
        match *key {
            [BACKSPACE] => line.delete(line.character_at(cursor.saturating_sub(1)).start..cursor),
            [0, DELETE] | [CTRL_BACKSPACE] => line.delete(line.character_at(cursor)),
            [CTRL_W] => line.delete(line.find_previous_word()..cursor),
            [ESCAPE | CTRL_U] => line.delete(0..end),
            [0, CTRL_END] | [CTRL_E] => line.delete(cursor..end),
            [0, END] | [CTRL_N] => line.cursor = line.length(),
            [0, CTRL_LEFT] | [CTRL_B] => line.cursor = line.find_previous_word(),
            [0, CTRL_RIGHT] | [CTRL_F] => line.cursor = line.find_next_word(),
            [b'\t'] if self.inserts => {
                (cursor % TAB_STOP..TAB_STOP).for_each(|_| line.put(SPACE, true));
            }
            [b'\t'] => line.cursor = (cursor + 1).next_multiple_of(TAB_STOP),
            [b' '..=u8::MAX, ..] => {
                machine.charset.glyphs(key).for_each(|it| line.put(it, self.inserts))
            }
            [0, scan] => {
                let Some((_, word)) = ALT_KEYWORDS.iter().find(|row| row.0 == scan) else {
                    return false;
                };
                word.bytes().chain(*b" ").for_each(|it| line.put(Glyph::Byte(it), self.inserts));
            }
            _ => return false,
        }
        true
    }
}

fn navigate(key: &[u8], machine: &mut Machine) {
    let (rows, width) = (machine.text.scrolling_rows(), machine.text.size().0);
    let index = machine.text.row * width + machine.text.column;
    let target = match *key {
        [0, LEFT] => index.wrapping_sub(1),
        [0, RIGHT] => index + 1,
        [0, UP] => index.wrapping_sub(width),
        [0, DOWN] => index + width,
        [0, HOME] | [CTRL_K] => rows.start * width,
        [0, CTRL_HOME] | [CTRL_L] => return machine.clear_view(),
        [CTRL_T] => return machine.show_key_line(!machine.text.key_line),
        _ => return,
    };
    if rows.contains(&(target / width)) {
        machine.text.move_to(target / width, target % width);
    }
}

/// Replaces the cursor's row with `text`, and puts the cursor before character `cursor_index`. The
/// line reads back unchanged, control characters included.
pub fn prefill_line(text: &str, cursor_index: usize, machine: &mut Machine) {
    let mut line = Line::from_rows(machine.text.row..machine.text.row + 1, machine);
    line.delete(0..line.cells.len());
    let mut cursor = None;
    for (index, glyph) in machine.charset.glyphs(text.as_bytes()).enumerate() {
        cursor = cursor.or((index == cursor_index).then_some(line.cursor));
        match glyph {
            Glyph::Byte(b'\t') => line.cursor = (line.cursor + 1).next_multiple_of(TAB_STOP),
            _ => line.put(glyph, false),
        }
    }
    line.cursor = cursor.unwrap_or(line.cursor);
    if !line.write_to_screen(machine) {
        // It is longer than the screen, so it can be read but not edited.
        machine.charset.glyphs(text.as_bytes()).for_each(|glyph| machine.put_glyph(glyph));
    }
}

/// Moves the cursor to the row after its line.
pub fn leave_line(machine: &mut Machine) {
    Line::at_cursor(machine).leave(machine);
}

pub fn is_line_empty(machine: &mut Machine) -> bool {
    Line::at_cursor(machine).length() == 0
}

/// Changes the screen's size. Its lines are laid out again, so that none is cut.
pub fn resize(columns: usize, rows: usize, machine: &mut Machine) {
    let cursor_line = Line::at_cursor(machine);
    let used = count_used_rows(&machine.text.visible_rows()[machine.text.scrolling_rows()]);
    let mut lines = Vec::new();
    machine.move_cursor_home();
    while machine.text.row < used.max(cursor_line.rows.end) {
        let line = Line::at_cursor(machine);
        machine.text.row = line.rows.end;
        lines.push(line);
    }
    let history = machine.text.history.take();
    machine.resize(None, columns, rows);
    machine.text.history = history;

    let below = lines.iter().filter(|line| line.rows.start > cursor_line.rows.start).count();
    for (index, Line { cells, .. }) in lines.into_iter().enumerate() {
        if index > 0 {
            leave_line(machine);
        }
        Line { cells, ..Line::at_cursor(machine) }.write_to_screen(machine);
    }
    for _ in 0..below {
        machine.text.row = Line::at_cursor(machine).rows.start.saturating_sub(1);
    }
    Line { cursor: cursor_line.cursor, ..Line::at_cursor(machine) }.write_to_screen(machine);
}

/// A copy of one line of the screen.
struct Line {
    rows: Range<usize>,
    cells: Vec<Cell>,
    cursor: usize,
    /// The attribute of typed characters.
    attribute: u8,
}

impl Line {
    fn at_cursor(machine: &mut Machine) -> Self {
        let (row, view) = (machine.text.row, machine.text.scrolling_rows());
        let screen = machine.text.active_rows();
        let ends = |&row: &usize| !screen[row].last().is_some_and(|cell| cell.wraps());
        let first = (view.start..row).rfind(ends).map_or(view.start, |above| above + 1);
        let last = (row..view.end - 1).find(ends).unwrap_or(view.end - 1);
        Self::from_rows(first..last + 1, machine)
    }

    fn from_rows(rows: Range<usize>, machine: &mut Machine) -> Self {
        let text = &mut machine.text;
        let cursor = (text.row - rows.start) * text.size().0 + text.column;
        let cells = text.active_rows()[rows.clone()].iter().flatten();
        let cells = cells.map(|cell| Cell::new(cell.glyph(), cell.attribute())).collect();
        Self { rows, cells, cursor, attribute: text.attribute }
    }

    fn glyph(&self, index: usize) -> Glyph {
        self.cells.get(index).map_or(SPACE, |cell| cell.glyph())
    }

    fn is_blank(&self, index: usize) -> bool {
        matches!(self.glyph(index), Glyph::Byte(0 | b' '))
    }

    /// The length in cells, without trailing blanks.
    fn length(&self) -> usize {
        (0..self.cells.len()).rfind(|&index| !self.is_blank(index)).map_or(0, |last| last + 1)
    }

    fn text(&self, machine: &Machine) -> String {
        machine.charset.decode_glyphs(self.cells[..self.length()].iter().map(|cell| cell.glyph()))
    }

    /// The cells of a character, which are two if it is wide.
    fn character_at(&self, index: usize) -> Range<usize> {
        let is_tail = |index| usize::from(self.glyph(index) == Glyph::Tail);
        index.saturating_sub(is_tail(index))..index + 1 + is_tail(index + 1)
    }

    fn starts_word(&self, index: usize) -> bool {
        let is_word = |index| {
            self.cells.get(index).is_some_and(|it: &Cell| it.byte().is_ascii_alphanumeric())
        };
        is_word(index) && !is_word(index.wrapping_sub(1))
    }

    fn find_previous_word(&self) -> usize {
        (0..self.cursor).rfind(|&index| self.starts_word(index)).unwrap_or(0)
    }

    fn find_next_word(&self) -> usize {
        let end = self.length().max(self.cursor);
        (self.cursor + 1..end).find(|&index| self.starts_word(index)).unwrap_or(end)
    }

    fn delete(&mut self, range: Range<usize>) {
        self.replace(range, &[]);
    }

    fn put(&mut self, glyph: Glyph, inserts: bool) {
        let cells = [glyph, Glyph::Tail].map(|part| Cell::new(part, self.attribute));
        let covered = self.character_at(self.cursor);
        let end = if inserts { covered.start } else { covered.end };
        if glyph.columns() > 0 {
            self.replace(covered.start..end, &cells[..glyph.columns().min(2)]);
        }
    }

    fn replace(&mut self, range: Range<usize>, cells: &[Cell]) {
        self.cells.resize(self.cells.len().max(range.end), Cell::blank(self.attribute));
        self.cursor = range.start + cells.len();
        self.cells.splice(range, cells.iter().copied());
    }

    /// Writes the line to the screen. Returns false, and writes nothing, if it does not fit.
    fn write_to_screen(mut self, machine: &mut Machine) -> bool {
        let width = machine.text.size().0;
        let height = self.length().max(self.cursor + 1).div_ceil(width);
        if height > machine.text.scrolling_rows().len() {
            return false;
        }
        while self.rows.len() < height {
            self.add_row(machine);
        }
        self.cells.resize(self.rows.len() * width, Cell::blank(self.attribute));
        for row in 1..height {
            self.cells[row * width - 1] = self.cells[row * width - 1].with_wrap_flag();
        }
        for (row, cells) in self.rows.clone().zip(self.cells.chunks(width)) {
            set_row(row, cells, machine);
        }
        machine.text.move_to(self.rows.start + self.cursor / width, self.cursor % width);
        true
    }

    /// Inserts a row after the line, moving later rows down. At the bottom, the screen scrolls.
    fn add_row(&mut self, machine: &mut Machine) {
        let (next, bottom) = (self.rows.end, machine.text.scrolling_rows().end);
        if next == bottom {
            machine.text.move_to(bottom - 1, 0);
            machine.newline();
            self.rows.start -= 1;
            return;
        }
        if Self::is_in_use(next, machine) {
            for row in (next + 1..bottom).rev() {
                let above = machine.text.active_rows()[row - 1].clone();
                set_row(row, &above, machine);
            }
        }
        self.rows.end += 1;
    }

    fn is_in_use(row: usize, machine: &mut Machine) -> bool {
        machine.text.active_rows()[row].iter().any(|cell| cell.glyph() != SPACE)
    }

    /// A last row that only the cursor needed is not part of the line.
    fn leave(mut self, machine: &mut Machine) {
        let (first, width) = (self.rows.start, machine.text.size().0);
        let height = self.length().div_ceil(width).max(1);
        self.cursor = 0;
        self.write_to_screen(machine);
        machine.text.move_to(first + height - 1, 0);
        machine.newline();
    }
}

/// Draws only the cells that differ, since in a graphics mode a blank would erase pixels.
fn set_row(row: usize, cells: &[Cell], machine: &mut Machine) {
    let is_graphics = machine.graphics.mode().is_some();
    for (column, &cell) in cells.iter().enumerate() {
        let shown = &mut machine.text.active_rows()[row][column];
        if is_graphics && shown.glyph() == cell.glyph() {
            *shown = cell;
        } else {
            machine.set_cell(row, column, cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use qbide_abi::manifest::Manifest;

    use super::*;

    /// The lines that are entered. `<`, `>`, `^` and `$` stand for Left, Right, Up and End, `+`
    /// for Insert and `~` for Delete.
    fn enter_lines(printed: &str, keys: &str) -> Vec<String> {
        let (mut machine, mut editor) =
            (Machine::new(&Manifest::default()), ScreenEditor::default());
        machine.write(printed.as_bytes());
        let codes = [LEFT, RIGHT, UP, END, INSERT, DELETE];
        let key = |key: char| match "<>^$+~".find(key) {
            Some(index) => vec![0, codes[index]],
            None => key.to_string().into_bytes(),
        };
        keys.chars().filter_map(|it| editor.handle_key(&key(it), &mut machine)).collect()
    }

    #[test]
    fn enter_takes_whatever_line_the_cursor_is_on() {
        assert_eq!(enter_lines("10 CLS\n20 END\n", "^^3\r\r\r"), ["30 CLS", "20 END", ""]);
    }

    #[test]
    fn typing_overwrites_unless_insert_is_on() {
        assert_eq!(enter_lines("", "abcd<<<X+YZ>W\r"), ["aXYZcW"]);
        assert_eq!(enter_lines("", "abcd<<\x08~\r"), ["ad"]);
        assert_eq!(enter_lines("", "gone\x1Bone two\x17three\r"), ["one three"]);
    }

    #[test]
    fn a_wrapped_line_is_entered_whole_from_any_of_its_rows() {
        let long = format!("{} {}", "a".repeat(79), "b".repeat(90));
        assert_eq!(enter_lines(&format!("{long}\nnext\n"), "^^^\r\r"), [&long, "next"]);
    }

    #[test]
    fn a_line_that_grows_pushes_the_next_one_down() {
        let (full, longer) = ("a".repeat(79), format!("{}bcd", "a".repeat(79)));
        assert_eq!(enter_lines(&format!("{full}\nnext\n"), "^^$bcd\r\r"), [&longer, "next"]);
    }

    #[test]
    fn a_line_that_fills_its_row_stays_apart_from_the_next() {
        let full = "a".repeat(80);
        assert_eq!(enter_lines("", &format!("{full}\rnext\r^^\r")), [&full, "next", &full]);
    }

    #[test]
    fn a_line_grows_at_the_bottom_until_it_fills_the_screen() {
        let lines = enter_lines(&"\n".repeat(30), &format!("{}\r", "x".repeat(2000)));
        assert_eq!(lines, ["x".repeat(24 * 80 - 1)]);
    }

    #[test]
    fn a_new_size_keeps_the_lines_and_the_cursor() {
        let mut machine = Machine::new(&Manifest::default());
        machine.write(format!("{}\nmiddle\nlast", "a".repeat(90)).as_bytes());
        machine.text.move_to(2, 3);
        resize(100, 30, &mut machine);
        assert_eq!(machine.text.position(), (1, 3));
        machine.move_cursor_home();
        let lines =
            [(); 3].map(|()| ScreenEditor::default().handle_key(b"\r", &mut machine).unwrap());
        assert_eq!(lines, [&"a".repeat(90), "middle", "last"]);
    }

    #[test]
    fn wide_characters_are_edited_whole() {
        assert_eq!(enter_lines("", "é漢字x<\x08<<<~\r"), ["漢x"]);
    }
}
