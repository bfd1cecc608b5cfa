//! An editor window's text, its margin, and the completions below its cursor.

use std::ops::Range;

use qbide_compiler_core::services::{Highlight, highlight, statement_at};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};

use super::Canvas;
use crate::editor::config::{Role, Theme};
use crate::editor::model::{
    Document, Editor, MAX_ANALYSED_COLUMNS, Mark, MarkKind, Owner, Pane, Target, ViewState,
};
use crate::editor::text::cells::{self, Glyph};
use crate::editor::text::{Pos, TextRange};
use crate::editor::widgets::row;
use crate::printable::is_control;

const COMPLETION_ROWS: usize = 8;
const COMPLETION_COLUMNS: usize = 60;
/// How far past the window's edge a line is read, for the rest of its last word and its brackets.
const LOOK_AHEAD: usize = 256;

pub fn draw(canvas: &mut Canvas, editor: &Editor, pane: Pane) {
    let (inside, area, (document, view_state)) =
        (editor.get_inner_area(pane), editor.text_area(pane), editor.workspace.window(pane));
    let lines = (view_state.top..=*editor.visible_lines(pane).end()).take(area.height.into());
    let is_in_view = |mark: &&Mark| {
        mark.range.end.line >= view_state.top
            && mark.line() < view_state.top + usize::from(area.height)
    };
    let marks: Vec<&Mark> = document.marks.iter().filter(is_in_view).collect();
    for (index, number) in lines.enumerate() {
        let marks: Vec<&Mark> = marks
            .iter()
            .copied()
            .filter(|mark| (mark.line()..=mark.range.end.line).contains(&number))
            .collect();
        Line::new(editor, document, view_state, number, area.width, &marks)
            .draw(canvas, row(area, index));
        let gutter = Rect { width: area.x - inside.x, ..row(inside, index) };
        let role =
            if number == view_state.selection.cursor.line { Role::Editor } else { Role::Gutter };
        canvas.right(gutter, &format!("{} ", number + 1), role);
        let margin = Rect { x: inside.x - 1, width: 1, ..gutter };
        canvas.target(margin, Target::Margin(pane));
        if let Some((sign, role)) = sign_of_line(document, number, &marks) {
            canvas.text(margin, &sign, role);
        }
    }
    if pane == editor.panes.focus {
        canvas.cursor = cell_of(editor, pane, view_state.selection.cursor);
    }
}

fn sign_of_line(document: &Document, line: usize, marks: &[&Mark]) -> Option<(String, Role)> {
    let signs = marks
        .iter()
        .filter(|mark| mark.line() == line)
        .filter_map(|mark| get_margin_sign(mark.kind));
    let breakpoint = document.breakpoints.on(line).map(|condition| {
        (if condition.is_empty() { "•" } else { "?" }.to_owned(), Role::Breakpoint)
    });
    signs.chain(breakpoint).max_by_key(|(_, role)| get_precedence(*role))
}

fn get_margin_sign(kind: MarkKind) -> Option<(String, Role)> {
    match kind {
        MarkKind::Bookmark(number) => {
            Some((number.map_or("♦".to_owned(), |number| number.to_string()), Role::Bookmark))
        }
        MarkKind::Error => Some(("►".to_owned(), Role::Error)),
        MarkKind::Warning => Some(("►".to_owned(), Role::Warning)),
        MarkKind::Next => Some(("→".to_owned(), Role::NextStatement)),
        MarkKind::Caller => Some(("→".to_owned(), Role::Caller)),
        MarkKind::Typed | MarkKind::PendingRecase | MarkKind::Numbered => None,
    }
}

/// Of two signs for one line, the one with the greater is shown.
fn get_precedence(role: Role) -> Option<usize> {
    use Role::{Bookmark, Breakpoint, Caller, Error, NextStatement, Warning};
    [Warning, Error, Bookmark, Breakpoint, Caller, NextStatement].iter().position(|it| *it == role)
}

/// Where a position in the text is on the screen, if it is in view.
pub fn cell_of(editor: &Editor, pane: Pane, pos: Pos) -> Option<Position> {
    let (area, (document, view_state)) = (editor.text_area(pane), editor.workspace.window(pane));
    let cell = cells::cell_of(document.buffer().line(pos.line), pos.column, editor.tab_width());
    let within = |at: usize, first: usize, length: u16| {
        u16::try_from(at.checked_sub(first)?).ok().filter(|&offset| offset < length)
    };
    Some(Position::new(
        area.x + within(cell, view_state.left, area.width)?,
        area.y + within(pos.line, view_state.top, area.height)?,
    ))
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    view_state: &'a ViewState,
    tab_width: usize,
    colors: Vec<(Range<usize>, Highlight)>,
    brackets: Option<[usize; 2]>,
    marks: &'a [&'a Mark],
    /// The statements at which the program stands, the next one first.
    statements: Vec<(Range<usize>, Role)>,
    has_breakpoint: bool,
}

impl<'a> Line<'a> {
    fn new(
        editor: &Editor,
        document: &'a Document,
        view_state: &'a ViewState,
        number: usize,
        width: u16,
        marks: &'a [&'a Mark],
    ) -> Self {
        let (whole, tab_width, cursor) =
            (document.buffer().line(number), editor.tab_width(), view_state.selection.cursor);
        let text = &whole[..cells::column_at(
            whole,
            view_state.left + usize::from(width) + LOOK_AHEAD,
            tab_width,
        )];
        let dialect = editor.get_dialect(document);
        let code = &text[..text.floor_char_boundary(MAX_ANALYSED_COLUMNS)];
        let colors = if document.is_basic() { highlight(code, dialect) } else { Vec::new() };
        let has_cursor = cursor.line == number && view_state.selection.range().is_empty();
        let brackets =
            has_cursor.then(|| find_bracket_pair(code, &colors, cursor.column)).flatten();
        let statement = |(kind, role)| {
            let start = marks.iter().find(|mark| mark.kind == kind)?.range.start.column;
            Some((statement_at(text, dialect, start.min(text.len())), role))
        };
        let kinds = [(MarkKind::Next, Role::NextStatement), (MarkKind::Caller, Role::Caller)];
        let statements = kinds.into_iter().filter_map(statement).collect();
        let has_breakpoint = document.breakpoints.on(number).is_some();
        Self {
            number,
            text,
            view_state,
            tab_width,
            colors,
            brackets,
            marks,
            statements,
            has_breakpoint,
        }
    }

    /// The line's end is drawn too, as a space, so that a selection or an error there shows.
    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        if self.has_breakpoint {
            canvas.fill(area, " ", Role::Breakpoint);
        }
        let (left, right) = (self.view_state.left, self.view_state.left + usize::from(area.width));
        let column = self.text.len();
        let cell = cells::cell_of(self.text, column, self.tab_width);
        let end = Glyph { text: " ", column, cell, width: 1 };
        let glyphs = cells::glyphs(self.text, left, self.tab_width).chain([end]);
        let in_view = glyphs.skip_while(|glyph| glyph.cell < left);
        for glyph in in_view.take_while(|glyph| glyph.cell + glyph.width <= right) {
            let is_control = glyph.text.starts_with(|c| c != '\t' && is_control(c));
            let style = self.style(canvas.theme, glyph.column, is_control);
            canvas.glyph(area.x + (glyph.cell - left) as u16, area.y, glyph, style);
        }
    }

    fn style(&self, theme: &Theme, column: usize, is_control: bool) -> Style {
        let pos = Pos::new(self.number, column);
        let covers = |range: TextRange| range.contains(pos) || range.start == pos;
        let has_mark = |kind| self.marks.iter().any(|mark| mark.kind == kind && covers(mark.range));
        let statement = self.statements.iter().find(|(columns, _)| columns.contains(&column));
        if self.view_state.selection.range().contains(pos) {
            theme[Role::Selection]
        } else if let Some((_, role)) = statement {
            theme[*role]
        } else if self.has_breakpoint {
            theme[Role::Breakpoint]
        } else if has_mark(MarkKind::Error) {
            theme[Role::Error].add_modifier(Modifier::UNDERLINED)
        } else if self.brackets.is_some_and(|pair| pair.contains(&column)) {
            theme[Role::Bracket]
        } else if is_control {
            theme[Role::Control]
        } else {
            let plain = theme[color_at(&self.colors, column).map_or(Role::Editor, role_of)];
            if has_mark(MarkKind::Warning) {
                plain.add_modifier(Modifier::UNDERLINED)
            } else {
                plain
            }
        }
    }
}

fn color_at(colors: &[(Range<usize>, Highlight)], column: usize) -> Option<Highlight> {
    let (range, color) = colors.get(colors.partition_point(|(range, _)| range.end <= column))?;
    range.contains(&column).then_some(*color)
}

fn role_of(color: Highlight) -> Role {
    match color {
        Highlight::Keyword | Highlight::Metacommand => Role::Keyword,
        Highlight::Function => Role::Function,
        Highlight::Name | Highlight::Operator => Role::Editor,
        Highlight::Number => Role::Number,
        Highlight::String => Role::String,
        Highlight::Comment => Role::Comment,
        Highlight::Label => Role::Label,
    }
}

/// The pair of parentheses of which one touches the cursor. Those in strings and comments are coloured.
fn find_bracket_pair(
    text: &str,
    colors: &[(Range<usize>, Highlight)],
    cursor: usize,
) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let touches = |column: usize| column == cursor || column + 1 == cursor;
    text.match_indices(['(', ')'])
        .filter(|(column, _)| color_at(colors, *column).is_none())
        .find_map(|(column, bracket)| {
            if bracket == "(" {
                open.push(column);
                return None;
            }
            open.pop()
                .filter(|&start| touches(start) || touches(column))
                .map(|start| [start, column])
        })
}

pub fn draw_completion(canvas: &mut Canvas, editor: &Editor) {
    let Some(completion) =
        editor.completion.as_ref().filter(|completion| completion.list.rows() > 0)
    else {
        return;
    };
    let (pane, screen) = (editor.workspace.active(), editor.screen);
    let Some(word) =
        cell_of(editor, pane, Pos::new(editor.document().cursor().line, completion.start))
    else {
        return;
    };
    let (below, above) = (screen.height - word.y - 2, word.y - 1);
    let height = (completion.list.rows().min(COMPLETION_ROWS) as u16).min(below.max(above));
    let width = (completion.list.width().min(COMPLETION_COLUMNS) as u16).min(screen.width);
    let y = if height <= below { word.y + 1 } else { word.y - height };
    let area = Rect::new((word.x - 1).min(screen.width - width), y, width, height);
    completion.list.draw(canvas, area, 0, [Role::Menu, Role::MenuSelected], |row| {
        Target::Row(Owner::Completion, row)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_in_a_string_has_no_partner() {
        let text = r#"a(LEN(")"), 2)"#;
        let pair = |cursor| find_bracket_pair(text, &highlight(text, Default::default()), cursor);
        assert_eq!(
            [pair(1), pair(10), pair(14), pair(7)],
            [Some([1, 13]), Some([5, 9]), Some([1, 13]), None]
        );
    }
}
