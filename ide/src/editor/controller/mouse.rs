//! Routes clicks, drags and the wheel by the hit regions of the last frame.

use std::time::Duration;

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::editor::commands;
use crate::editor::model::{
    Control, Dialog, Editor, OpenMenu, Pane, Part, Reaction, go_to_problem,
};
use crate::editor::model::{Owner, Target};
use crate::editor::text::{Pos, Selection, TextRange, cells, motion};
use crate::editor::widgets::{Axis, Scroll};

const DOUBLE_CLICK_TIMEOUT: Duration = Duration::from_millis(400);
const WHEEL_ROWS: isize = 3;

impl Editor {
    pub fn target_at(&self, at: Position) -> Option<(Rect, Target)> {
        self.targets.iter().rev().find(|(area, _)| area.contains(at)).copied()
    }

    pub fn on_mouse(&mut self, event: MouseEvent) {
        let at = Position::new(event.column, event.row);
        if self.forward_mouse_to_program(event.kind, at) {
            return;
        }
        let sideways = if event.modifiers.contains(KeyModifiers::SHIFT) {
            Axis::Horizontal
        } else {
            Axis::Vertical
        };
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) => self.on_press(at, event.modifiers),
            MouseEventKind::Down(MouseButton::Right) => self.right_click(at),
            MouseEventKind::Drag(MouseButton::Left) => self.drag(at),
            MouseEventKind::Up(MouseButton::Left) => self.on_release(at),
            MouseEventKind::ScrollUp => self.on_wheel(at, sideways, -WHEEL_ROWS),
            MouseEventKind::ScrollDown => self.on_wheel(at, sideways, WHEEL_ROWS),
            MouseEventKind::ScrollLeft => self.on_wheel(at, Axis::Horizontal, -WHEEL_ROWS),
            MouseEventKind::ScrollRight => self.on_wheel(at, Axis::Horizontal, WHEEL_ROWS),
            _ => {}
        }
    }

    fn count_click(&mut self, at: Position) -> u8 {
        let again = self
            .mouse
            .last
            .filter(|(time, cell, _)| *cell == at && self.now() - *time < DOUBLE_CLICK_TIMEOUT);
        let clicks = again.map_or(1, |(_, _, clicks)| clicks % 3 + 1);
        self.mouse.last = Some((self.timers.now(), at, clicks));
        clicks
    }

    fn on_press(&mut self, at: Position, modifiers: KeyModifiers) {
        let clicks = self.count_click(at);
        self.mouse.drag_target = self.target_at(at);
        let Some((area, target)) = self.mouse.drag_target else { return };
        (self.message, self.keyboard.prefix) = (None, None);
        if !matches!(target, Target::Row(Owner::Completion, _)) {
            self.completion = None;
        }
        match target {
            Target::Command(command) => self.execute(command),
            Target::Key(key) => self.on_key(key.into()),
            Target::Menu(menu)
                if self.menu.is_some_and(|open| open.menu == menu && open.row.is_some()) =>
            {
                self.menu = None
            }
            Target::Menu(_) | Target::MenuRow(_) => self.drag(at),
            Target::OutsideMenu => self.menu = None,
            Target::Inert => {}
            Target::Title(Pane::Errors) | Target::Body(Pane::Errors)
                if self.problems.all.is_empty() => {}
            Target::Title(Pane::Immediate) | Target::Body(Pane::Immediate)
                if self.active_run().is_some() => {}
            Target::Title(pane) | Target::Maximize(pane) => {
                self.focus(pane);
                self.panes.maximized ^= clicks == 2 || matches!(target, Target::Maximize(_));
            }
            Target::File(pane, index) => {
                self.focus(pane);
                self.workspace.current = index;
            }
            Target::Margin(pane) => {
                self.click_text(pane, at, 1, false);
                match modifiers.contains(KeyModifiers::CONTROL) {
                    true => commands::toggle_breakpoint(self),
                    false => commands::toggle_bookmark(self),
                }
            }
            Target::Body(pane) if pane.is_editor() => {
                self.click_text(pane, at, clicks, modifiers.contains(KeyModifiers::SHIFT));
                if modifiers.contains(KeyModifiers::CONTROL) {
                    commands::go_to_definition(self);
                }
            }
            Target::Frame(frame) => self.show_frame(frame),
            Target::Body(Pane::Output) => self.click_output(),
            Target::Body(pane) => self.focus(pane),
            Target::Link(link) => {
                self.help.iter_mut().for_each(|help| help.selected = Some(link));
                self.focus(Pane::Help);
                commands::follow_link(self);
            }
            Target::Bar(owner, axis) => {
                self.scroll_owner(owner, axis, Scroll::of_bar(area, axis, at, false))
            }
            Target::Row(Owner::Pane(pane), row) if pane.is_tree() => {
                self.focus(pane);
                self.tree_mut(pane).select(row);
                self.tree_mut(pane).toggle();
            }
            Target::Row(Owner::Pane(_), row) => {
                self.problems.list.select(row);
                go_to_problem(self);
            }
            Target::Row(Owner::Completion, row) => commands::accept_completion(self, Some(row)),
            Target::Row(Owner::Part(part), row) => {
                self.click_part(part, Some(row), area, at, clicks)
            }
            Target::Part(part) => self.click_part(part, None, area, at, 1),
            Target::Button(button) => {
                if self.dialogs.is_empty() {
                    self.focus_notice();
                }
                self.with_dialog(|_| Reaction::Press(button))
            }
        }
    }

    fn click_output(&mut self) {
        match (self.active_run().is_some(), self.output_fills_screen()) {
            (false, _) if self.run_error.is_none() => self.dismiss_run(),
            (false, true) => self.leave_output(),
            (true, false) => self.focus_output(),
            _ => self.focus(Pane::Output),
        }
    }

    fn with_dialog(&mut self, act: impl FnOnce(&mut Dialog) -> Reaction) {
        if let Some(mut dialog) = self.dialogs.pop() {
            let reaction = act(&mut dialog);
            self.apply_reaction(dialog, reaction);
        }
    }

    fn click_part(
        &mut self,
        part: usize,
        row: Option<usize>,
        area: Rect,
        at: Position,
        clicks: u8,
    ) {
        self.with_dialog(|dialog| {
            dialog.focus = part;
            match (dialog.focused(), row) {
                (Some(Control::Field(field)), _) => field.click(area, at.x),
                (Some(Control::Check(on)), _) => *on = !*on,
                (Some(Control::List(list, _)), Some(row)) => list.select(row),
                (Some(Control::Chart(code)), Some(selected)) => *code = selected as u8,
                _ => {}
            }
            Reaction::Stay
        });
        if clicks == 2 {
            self.mouse.last = None;
            self.with_dialog(|_| Reaction::Press(0));
        }
    }

    /// The position in an editor window's text that is under a cell, or just beyond the window's edge.
    fn text_at(&self, pane: Pane, at: Position) -> Pos {
        let (area, lines, (document, view_state)) =
            (self.text_area(pane), self.visible_lines(pane), self.workspace.window(pane));
        let offset = |at: u16, start: u16| at as isize - start as isize;
        let line = view_state.top.saturating_add_signed(offset(at.y, area.y));
        let cell = view_state.left.saturating_add_signed(offset(at.x, area.x));
        if line > *lines.end() {
            return document.buffer().line_end(*lines.end());
        }
        let line = line.max(*lines.start());
        Pos::new(line, cells::column_at(document.buffer().line(line), cell, self.tab_width()))
    }

    fn click_text(&mut self, pane: Pane, at: Position, clicks: u8, extend: bool) {
        let pos = self.text_at(pane, at);
        self.focus(pane);
        let document = self.document_mut();
        match clicks {
            1 => document.move_to(pos, extend),
            2 => document.select(Selection::of(TextRange::on_line(
                pos.line,
                motion::word_at(document.buffer().line(pos.line), pos.column),
            ))),
            _ => document.select(Selection::of(document.buffer().whole_lines(pos.line, pos.line))),
        }
    }

    fn right_click(&mut self, at: Position) {
        if let Some((_, Target::Body(pane @ (Pane::Upper | Pane::Lower)))) = self.target_at(at) {
            self.click_text(pane, at, 1, false);
            commands::help_on_topic(self);
        }
    }

    fn drag(&mut self, at: Position) {
        let Some((area, drag_target)) = self.mouse.drag_target else { return };
        match drag_target {
            Target::Menu(_) | Target::MenuRow(_) => match (self.target_at(at), &mut self.menu) {
                (Some((_, Target::Menu(menu))), open) => *open = Some(OpenMenu::dropped(menu)),
                (Some((_, Target::MenuRow(row))), Some(open)) => open.row = Some(row),
                _ => {}
            },
            Target::Body(pane) if pane.is_editor() && pane == self.panes.focus => {
                let pos = self.text_at(pane, at);
                self.document_mut().move_to(pos, true);
            }
            Target::Bar(owner, axis) => {
                self.scroll_owner(owner, axis, Scroll::of_bar(area, axis, at, true))
            }
            Target::Title(pane) | Target::File(pane, _) => {
                let layout = self.compute_layout();
                if let Some(&[above, below]) = layout.windows(2).find(|pair| pair[1].0 == pane) {
                    self.panes.transfer(below, above, at.y as i16 - below.1.y as i16);
                }
            }
            _ => {}
        }
    }

    /// A menu's item runs when the button comes up on it, so that one drag can open and choose.
    fn on_release(&mut self, at: Position) {
        let drag_target = self.mouse.drag_target.take();
        if let (Some((_, Target::Menu(_) | Target::MenuRow(_))), Some((_, Target::MenuRow(row)))) =
            (drag_target, self.target_at(at))
        {
            let command = self.menu.and_then(|menu| OpenMenu { row: Some(row), ..menu }.command());
            if let Some(command) = command.filter(|command| (command.enabled)(self)) {
                self.menu = None;
                self.execute(command);
            }
        }
    }

    fn on_wheel(&mut self, at: Position, axis: Axis, rows: isize) {
        let owner = match self.target_at(at).map(|(_, target)| target) {
            Some(Target::Body(pane) | Target::Margin(pane)) => Owner::Pane(pane),
            Some(Target::Link(_)) => Owner::Pane(Pane::Help),
            Some(Target::Row(owner, _) | Target::Bar(owner, _)) => owner,
            _ => return,
        };
        let is_list = !matches!(owner, Owner::Pane(pane) if pane != Pane::Errors);
        self.scroll_owner(owner, axis, Scroll::By(if is_list { rows.signum() } else { rows }));
    }

    fn scroll_owner(&mut self, owner: Owner, axis: Axis, scroll: Scroll) {
        match owner {
            Owner::Pane(pane) => self.scroll(pane, axis, scroll),
            Owner::Completion => {
                self.completion.iter_mut().for_each(|completion| completion.list.scroll(scroll))
            }
            Owner::Part(part) => self.with_dialog(|dialog| {
                if let Some(Part { control: Control::List(list, _), .. }) =
                    dialog.parts.get_mut(part)
                {
                    list.scroll(scroll);
                    dialog.focus = part;
                }
                Reaction::Stay
            }),
        }
    }
}
