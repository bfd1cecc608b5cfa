//! What a click on each part of the last frame means.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::editor::model::{Command, Control, Editor, Pane};
use crate::editor::widgets::Axis;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OpenMenu {
    /// An index into the menu bar.
    pub menu: usize,
    /// The selected row; none while only the bar is active.
    pub row: Option<usize>,
}

/// What a list or a scroll bar belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Pane(Pane),
    /// A part of the dialog on top.
    Part(usize),
    Completion,
}

#[derive(Clone, Copy)]
pub enum Target {
    Command(&'static Command),
    /// It does what this key does.
    Key(KeyCode),
    Menu(usize),
    MenuRow(usize),
    OutsideMenu,
    /// It only keeps a click from what lies below.
    Inert,
    Title(Pane),
    Maximize(Pane),
    /// An open file's name in an editor's title.
    File(Pane, usize),
    /// An editor's left edge.
    Margin(Pane),
    Body(Pane),
    Link(usize),
    /// One of the calls in progress.
    Frame(usize),
    Bar(Owner, Axis),
    Row(Owner, usize),
    Part(usize),
    Button(usize),
}

impl Editor {
    /// Stores the hit regions of a frame. Their rows tell each list which part of it is in view.
    pub fn set_hit_regions(&mut self, targets: Vec<(Rect, Target)>) {
        let covers_screen = |(area, target): &(Rect, Target)| {
            matches!(target, Target::Inert) && *area == self.screen
        };
        let top_dialog_start = targets.iter().rposition(covers_screen).unwrap_or(0);
        let get_rows = |targets: &[(Rect, Target)], list: Owner| {
            let mut rows = targets.iter().filter_map(|(_, target)| match *target {
                Target::Row(owner, row) if owner == list => Some(row),
                _ => None,
            });
            rows.next().map(|first| first..rows.next_back().unwrap_or(first) + 1)
        };
        self.problems.list.set_visible_rows(get_rows(&targets, Owner::Pane(Pane::Errors)));
        if let Some(completion) = &mut self.completion {
            completion.list.set_visible_rows(get_rows(&targets, Owner::Completion));
        }
        let parts = self.dialogs.last_mut().into_iter().flat_map(|dialog| &mut dialog.parts);
        for (index, part) in parts.enumerate() {
            if let Control::List(list, _) = &mut part.control {
                list.set_visible_rows(get_rows(&targets[top_dialog_start..], Owner::Part(index)));
            }
        }
        self.targets = targets;
    }
}
