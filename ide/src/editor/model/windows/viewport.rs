//! The scroll offsets of each pane, and keeping the cursor in view when it moves or its pane is
//! resized.

use std::ops::RangeInclusive;

use qbide_compiler_core::services;
use ratatui::layout::{Rect, Size};

use crate::editor::model::{Editor, MarkKind, Pane, ViewState};
use crate::editor::text::cells;
use crate::editor::widgets::{Axis, Scroll};

const LINES_AROUND_NEXT: usize = 2;
/// How far the horizontal scroll bar goes: the longest line that QuickBASIC took.
const LAST_CELL: usize = 255;

impl Editor {
    /// The lines that an editor window can show: all, or those of the cursor's procedure.
    pub fn visible_lines(&self, pane: Pane) -> RangeInclusive<usize> {
        let (document, view_state) = self.workspace.window(pane);
        match self.options().procedure_view && document.is_basic() {
            true => {
                services::find_section(document.buffer().lines(), view_state.selection.cursor.line)
                    .0
            }
            false => 0..=document.buffer().last_line(),
        }
    }

    /// How far an editor window is scrolled, and how far it can be.
    pub fn scroll_position(&self, pane: Pane, axis: Axis) -> (usize, usize) {
        let (view_state, lines) = (self.workspace.window(pane).1, self.visible_lines(pane));
        match axis {
            Axis::Vertical => {
                (view_state.top.saturating_sub(*lines.start()), lines.end() - lines.start())
            }
            Axis::Horizontal => (view_state.left, view_state.left.max(LAST_CELL)),
        }
    }

    pub fn scroll(&mut self, pane: Pane, axis: Axis, scroll: Scroll) {
        match (pane, axis) {
            (Pane::Upper | Pane::Lower, _) => {
                let ((at, last), first) =
                    (self.scroll_position(pane, axis), *self.visible_lines(pane).start());
                let view_state = self.workspace.view_state_mut(pane);
                match axis {
                    Axis::Vertical => view_state.top = first + scroll.apply(at, last),
                    Axis::Horizontal => view_state.left = scroll.apply(at, last),
                }
            }
            (_, Axis::Horizontal) => {}
            (Pane::Help, _) => self.help.iter_mut().for_each(|help| help.scroll(scroll)),
            (Pane::Errors, _) => self.problems.list.scroll(scroll),
            (Pane::Watches | Pane::Variables, _) => self.tree_mut(pane).scroll(scroll),
            (Pane::Immediate, _) => {}
            (Pane::Output, _) => self.run.iter().for_each(|run| _ = run.scroll(scroll)),
        }
    }

    pub fn fit_windows(&mut self) {
        if self.is_too_small() {
            return;
        }
        let is_open = self.list_open_panes().iter().any(|(pane, _)| *pane == self.panes.focus);
        if !is_open && !self.output_fills_screen() {
            self.focus_editor();
        }
        for (pane, _) in self.compute_layout() {
            if pane.is_editor() {
                self.fit_editor(pane);
            } else if pane.is_tree() {
                let rows = self.get_inner_area(pane).height;
                self.tree_mut(pane).fit(rows.into());
            }
        }
        let help_area = self.get_inner_area(Pane::Help);
        if let Some(help) = self.help.as_mut().filter(|_| !help_area.is_empty()) {
            help.resize(
                usize::from(help_area.width).saturating_sub(2).min(100),
                help_area.height.into(),
            );
        }
        self.fit_output();
    }

    /// Shrinking a screen would cut off what a program has placed on it, so a panel shows part.
    fn fit_output(&mut self) {
        let output = if self.panel_holds_run() {
            self.output_area()
                .filter(|_| self.debugger.stack.is_none() || self.output_fills_screen())
        } else {
            Some(self.whole_output_area())
        };
        if let Some((run, area)) = self.run.as_mut().zip(output) {
            let minimum = run.requested_size.unwrap_or_default().height.min(self.screen.height);
            run.resize(Size::new(area.width, area.height.max(minimum)));
        }
    }

    fn fit_editor(&mut self, pane: Pane) {
        let (area, lines) = (self.text_area(pane), self.visible_lines(pane));
        let (document, view_state) = self.workspace.window(pane);
        let cursor = view_state.selection.cursor;
        let cell =
            cells::cell_of(document.buffer().line(cursor.line), cursor.column, self.tab_width());
        let is_next = document.mark_on(cursor.line, MarkKind::Next).is_some();
        if view_state.moved
            && pane == self.panes.focus
            && let Some(problem) = self.problems.on_line(&self.get_cursor_position())
        {
            self.problems.list.select(problem);
        }
        let view_state = self.workspace.view_state_mut(pane);
        adjust_to_height(view_state, area.height);
        if std::mem::take(&mut view_state.moved) {
            scroll_to_cursor(view_state, cell, area, if is_next { LINES_AROUND_NEXT } else { 0 });
        }
        view_state.top = view_state.top.clamp(*lines.start(), *lines.end());
    }
}

/// A window that shrinks keeps its cursor in view, and is as it was when it grows again.
fn adjust_to_height(view_state: &mut ViewState, rows: u16) {
    let (old, new) =
        (usize::from(std::mem::replace(&mut view_state.rows, rows)), usize::from(rows.max(1)));
    let row = view_state.selection.cursor.line.checked_sub(view_state.top).filter(|&row| row < old);
    let push = row.map_or(0, |row| (row + 1).saturating_sub(new));
    let pull = new.saturating_sub(old).min(view_state.pushed);
    view_state.pushed = view_state.pushed + push - pull;
    view_state.top = (view_state.top + push).saturating_sub(pull);
}

/// Scrolls as little as shows the cursor with a `margin` of lines, or after a jump puts its line
/// in the middle.
fn scroll_to_cursor(view_state: &mut ViewState, cell: usize, area: Rect, margin: usize) {
    let (width, height) = (usize::from(area.width).max(1), usize::from(area.height).max(1));
    let (line, margin) = (view_state.selection.cursor.line, margin.min((height - 1) / 2));
    let nearest = view_state
        .top
        .clamp((line + margin + 1).saturating_sub(height), line.saturating_sub(margin));
    if nearest != view_state.top {
        view_state.pushed = 0;
    }
    view_state.top = if nearest.abs_diff(view_state.top) > height / 2 + 1 {
        line.saturating_sub(height / 2)
    } else {
        nearest
    };
    if cell < view_state.left || cell >= view_state.left + width {
        view_state.left = if cell < width { 0 } else { cell - width * 3 / 4 };
    }
}
