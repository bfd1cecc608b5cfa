//! Moves the keyboard focus between panes. The focused pane is always an open one.

use crate::editor::model::{Editor, OutputMode, Pane};

impl Editor {
    pub fn focus(&mut self, pane: Pane) {
        if pane.is_editor() {
            self.workspace.activate(pane);
        }
        let old = std::mem::replace(&mut self.panes.focus, pane);
        if old != Pane::Output {
            self.panes.before_output = old;
        }
        let keeps_panel = self.active_run().is_some()
            || self.panel_shows_pause()
                && (self.run_error.is_some()
                    || self.paused_run().is_some()
                    || pane == Pane::Immediate);
        if let Some(run) = &mut self.run
            && run.shown == OutputMode::Screen
            && pane != Pane::Output
        {
            run.shown = if keeps_panel { OutputMode::Panel } else { OutputMode::Hidden };
        }
    }

    pub fn focus_editor(&mut self) {
        self.focus(self.workspace.active());
    }

    /// Gives a program's output the keyboard, and the room that it needs.
    pub fn focus_output(&mut self) {
        let shown = if self.panel_holds_run() { OutputMode::Panel } else { OutputMode::Screen };
        if let Some(run) = &mut self.run {
            run.shown = shown;
            self.focus(Pane::Output);
        }
    }

    /// Gives the keyboard back to the editor, or to the Immediate window if it came from there.
    pub fn leave_output(&mut self) {
        match self.panes.before_output {
            Pane::Immediate if self.active_run().is_none() => self.focus(Pane::Immediate),
            _ => self.focus_editor(),
        }
    }

    /// The Immediate window is a stop even while it is closed, and output only while it runs.
    pub fn focus_next(&mut self, forward: bool) {
        let (open, is_running) = (self.list_open_panes(), self.active_run().is_some());
        let is_stop = |pane: &Pane| match pane {
            Pane::Immediate => !is_running,
            Pane::Errors => self.problems.expanded,
            Pane::Output if !is_running => false,
            _ => open.iter().any(|(open, _)| open == pane),
        };
        let (at, count) = (self.panes.focus as usize, Pane::ALL.len());
        let step = if forward { 1 } else { count - 1 };
        match (1..).map(|n| Pane::ALL[(at + n * step) % count]).find(is_stop) {
            _ if self.panes.focus == Pane::Output && !is_running => self.focus(Pane::Immediate),
            _ if self.output_fills_screen() => self.focus_editor(),
            Some(Pane::Output) => self.focus_output(),
            next => self.focus(next.unwrap_or_default()),
        }
    }
}
