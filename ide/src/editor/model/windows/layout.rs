//! Computes which panes are open and their areas. It is a pure function of the model, and is not
//! cached.

use ratatui::layout::{Margin, Rect, Size};

use crate::editor::model::{Editor, OutputMode, Pane};

pub const MIN_SIZE: Size = Size::new(40, 10);
/// What a program that uses the screen must leave of it to be shown in a panel.
const MIN_ROWS_BESIDE_PROGRAM: u16 = 14;
/// The least height at which its whole screen stays in view while it is paused.
const MIN_ROWS_TO_DEBUG_FULL_SCREEN: u16 = 55;

impl Editor {
    pub fn is_too_small(&self) -> bool {
        self.screen.width < MIN_SIZE.width || self.screen.height < MIN_SIZE.height
    }

    fn has_output_mode(&self, shown: OutputMode) -> bool {
        self.run.as_ref().is_some_and(|run| run.shown == shown)
    }

    pub fn output_fills_screen(&self) -> bool {
        self.has_output_mode(OutputMode::Screen)
    }

    /// The preferred height of the error pane, or 0 if it need not be open.
    fn rows_for_errors(&self, with_output: bool) -> u16 {
        let has_errors = self.problems.all.iter().any(|problem| problem.is_error);
        let maximum = match (self.problems.expanded, has_errors) {
            (true, _) => 6,
            (false, true) => 3,
            (false, false) => 1,
        };
        let listed = self.problems.all.len().min(maximum);
        let minimum = if with_output { 1 } else { 2 };
        let is_needed =
            has_errors || !with_output && listed > 0 || self.panes.focus == Pane::Errors;
        if is_needed { 1 + (listed + self.problems.advice_rows).max(minimum) as u16 } else { 0 }
    }

    /// A list of values gets more of the `rows` while it has the keyboard.
    fn rows_for_tree(&self, pane: Pane, rows: u16) -> u16 {
        let maximum = if self.panes.focus == pane { rows / 2 } else { (rows / 4).min(11) };
        match (pane, &self.debugger.stack) {
            (Pane::Watches, _) if self.debugger.watches.all().is_empty() => 0,
            (Pane::Watches, _) => (1 + self.tree(pane).height()).min(maximum.into()).max(2) as u16,
            // It keeps its height from step to step, so that the text does not jump.
            (_, Some(_)) if !self.debugger.options.hides_variables => maximum.max(2),
            _ => 0,
        }
    }

    /// The open panes from the top down, each with its preferred height.
    fn compute_pane_heights(&self, with_output: bool, game: Option<Size>) -> Vec<(Pane, u16)> {
        let (rows, is_debugging) =
            (self.screen.height.saturating_sub(2), self.debugger.stack.is_some());
        let errors = self.rows_for_errors(with_output);
        let is_crowded =
            with_output || errors > 0 || self.help.is_some() || self.workspace.is_split();
        let is_in_use = self.panes.focus == Pane::Immediate
            || self.run.as_ref().is_some_and(|run| run.is_executing);
        let share = match (is_debugging, self.run_error.is_some() || is_in_use) {
            (true, _) => 5,
            (false, true) => 3,
            (false, false) => 2,
        };
        let is_reading = self.help.is_some() && self.panes.focus == Pane::Help;
        let preferred_height = |pane| match pane {
            Pane::Help if self.help.is_some() => rows * 3 / 5,
            Pane::Watches | Pane::Variables | Pane::Immediate | Pane::Output if is_reading => 0,
            Pane::Watches | Pane::Variables => self.rows_for_tree(pane, rows),
            Pane::Upper => 1,
            Pane::Errors => errors,
            Pane::Immediate if is_in_use => (rows / 5).clamp(3, 10),
            Pane::Immediate if !is_crowded => 3,
            Pane::Immediate if is_debugging && errors == 0 => 2,
            Pane::Output if with_output => game.map_or(rows / share, |size| size.height + 1).max(1),
            _ => 0,
        };
        let others: u16 = Pane::ALL.into_iter().map(preferred_height).sum();
        let lower = if self.workspace.is_split() {
            ((rows + 1).saturating_sub(others) / 2).max(1)
        } else {
            0
        };
        let all = Pane::ALL
            .map(|pane| (pane, if pane == Pane::Lower { lower } else { preferred_height(pane) }));
        all.into_iter().filter(|&(_, rows)| rows > 0).collect()
    }

    pub fn advice_width(&self) -> usize {
        self.screen.width.saturating_sub(5).into()
    }

    fn arrange(&self, open: &[(Pane, u16)]) -> Vec<(Pane, Rect)> {
        self.panes.compute_layout(self.screen.inner(Margin::new(0, 1)), open)
    }

    pub fn list_open_panes(&self) -> Vec<(Pane, u16)> {
        let text = self.run.as_ref().filter(|run| !run.is_drawing());
        let has_space = self.panel_holds_run()
            && (self.debugger.stack.is_none()
                || self.screen.height >= MIN_ROWS_TO_DEBUG_FULL_SCREEN);
        let game = text.and_then(|run| run.requested_size).filter(|_| has_space);
        self.compute_pane_heights(self.has_output_mode(OutputMode::Panel), game)
    }

    /// Each window on the screen, with its title row.
    pub fn compute_layout(&self) -> Vec<(Pane, Rect)> {
        self.arrange(&self.list_open_panes())
    }

    fn find_pane_area(&self, pane: Pane) -> Option<Rect> {
        self.compute_layout().into_iter().find(|(shown, _)| *shown == pane).map(|(_, area)| area)
    }

    /// What a window has for its contents. The output has no sides, so that 80 columns fit in 80.
    pub fn get_inner_area(&self, pane: Pane) -> Rect {
        let area = self.find_pane_area(pane).unwrap_or_default();
        let below_title = Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area };
        let inside = below_title.inner(Margin::new((pane != Pane::Output).into(), 0));
        Rect { height: inside.height - u16::from(self.has_bottom_bar(pane, area)), ..inside }
    }

    pub fn has_bottom_bar(&self, pane: Pane, area: Rect) -> bool {
        pane == self.workspace.active()
            && self.options().scroll_bars
            && area.height >= 8
            && area.width > 2
    }

    /// Where an editor window shows text: its inside without the line numbers.
    pub fn text_area(&self, pane: Pane) -> Rect {
        let inside = self.get_inner_area(pane);
        let digits = self.workspace.window(pane).0.buffer().lines().len().ilog10() as u16 + 1;
        let gutter =
            if self.options().line_numbers { (digits.max(3) + 1).min(inside.width) } else { 0 };
        Rect { x: inside.x + gutter, width: inside.width - gutter, ..inside }
    }

    pub fn new_panel_size(&self) -> Size {
        let layout = self.arrange(&self.compute_pane_heights(true, None));
        let panel = layout.iter().find(|(pane, _)| *pane == Pane::Output);
        let height = panel.map_or(0, |(_, area)| area.height.saturating_sub(1));
        Size::new(self.screen.width, height)
    }

    pub fn panel_holds_run(&self) -> bool {
        let fits = |size: Size| {
            size.width <= self.screen.width
                && size.height + MIN_ROWS_BESIDE_PROGRAM <= self.screen.height
        };
        self.run.as_ref().is_some_and(|run| {
            if run.is_drawing() { run.has_window() } else { run.requested_size.is_none_or(fits) }
        })
    }

    /// Whether a panel is of use while the editor has the keyboard: a picture needs many rows.
    pub fn panel_shows_pause(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.is_drawing() || run.has_window())
    }

    /// The screen without its status line, unless the program needs that row too.
    pub fn whole_output_area(&self) -> Rect {
        let needs_row = self.run.as_ref().is_some_and(|run| {
            !run.is_drawing()
                && run.requested_size.is_some_and(|size| size.height >= self.screen.height)
        });
        Rect { height: self.screen.height.saturating_sub((!needs_row).into()), ..self.screen }
    }

    pub fn output_page(&self) -> isize {
        self.output_area().map_or(1, |area| area.height.max(2) as isize - 1)
    }

    /// Adapts to a terminal of a new size.
    pub fn resize(&mut self, screen: Rect) {
        self.screen = screen;
        self.refresh_problems();
        self.document_mut().view_state.moved = true;
    }

    pub fn output_area(&self) -> Option<Rect> {
        let area = if self.output_fills_screen() {
            self.whole_output_area()
        } else {
            self.get_inner_area(Pane::Output)
        };
        (!area.is_empty() && !self.is_too_small()).then_some(area)
    }
}
