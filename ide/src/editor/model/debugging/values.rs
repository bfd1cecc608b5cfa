//! Requests the values of the visible variables and watches from a stopped debuggee, a page at a
//! time.

use crate::debugger::{Command, Event, Row};
use crate::editor::model::{Editor, Page, Pane, Tree};

impl Editor {
    pub fn tree(&self, pane: Pane) -> &Tree {
        if pane == Pane::Watches { &self.debugger.watches.tree } else { &self.debugger.variables }
    }

    pub fn tree_mut(&mut self, pane: Pane) -> &mut Tree {
        let debugger = &mut self.debugger;
        if pane == Pane::Watches { &mut debugger.watches.tree } else { &mut debugger.variables }
    }

    pub fn can_evaluate(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.accepts_requests())
    }

    pub fn invalidate_values(&mut self) {
        self.debugger.variables.invalidate();
        self.debugger.watches.tree.invalidate();
    }

    /// `then` gets the rows that were asked for, and how many there are in all.
    pub fn request_values(
        &mut self,
        command: Command,
        then: impl FnOnce(&mut Self, Vec<Row>, usize) + 'static,
    ) {
        let Some(run) = self.run.as_mut().filter(|run| run.connection.is_open()) else { return };
        run.connection.request(command, |editor, answer| {
            if let Event::Values { rows, total } = answer {
                then(editor, rows, total);
            }
        });
    }

    /// Like [`Self::request_values`], but input is held until the answer.
    pub fn await_values(
        &mut self,
        command: Command,
        then: impl FnOnce(&mut Self, Vec<Row>) + 'static,
    ) {
        self.input_queue.awaits_debuggee = self.can_evaluate();
        self.request_values(command, |editor, rows, _| {
            editor.stop_waiting();
            then(editor, rows);
        });
    }

    /// Evaluates the expression `text` in the selected frame.
    pub fn evaluate(&mut self, text: &str, then: impl FnOnce(&mut Self, Row) + 'static) {
        let frame = self.debugger.frame();
        self.await_values(
            Command::Evaluate { frame, texts: vec![text.to_owned()] },
            |editor, rows| {
                if let Some(row) = rows.into_iter().next() {
                    then(editor, row);
                }
            },
        );
    }

    /// Requests the missing pages, unless input is queued: it may be more steps, which would
    /// invalidate them.
    pub fn sync_values(&mut self) {
        let is_stopped = self.can_evaluate() || self.is_between_traced_steps();
        if !is_stopped || !self.input_queue.events.is_empty() || self.input_queue.awaits_debuggee {
            return;
        }
        for (pane, _) in self.compute_layout().into_iter().filter(|(pane, _)| pane.is_tree()) {
            for page in self.tree_mut(pane).take_missing_pages() {
                let command = self.build_page_request(pane, &page);
                self.request_values(command, move |editor, rows, total| match pane {
                    Pane::Watches => editor.debugger.watches.fill(&page, rows, total),
                    _ => editor.debugger.variables.fill(&page, rows, total),
                });
            }
        }
    }

    fn build_page_request(&self, pane: Pane, Page { path, range }: &Page) -> Command {
        let (frame, range) = (self.debugger.frame(), range.clone());
        let mut texts = self.debugger.watches.all().iter().map(|watch| watch.text.clone());
        match (pane, path.split_first()) {
            (Pane::Watches, None) => Command::Evaluate {
                frame,
                texts: texts.skip(range.start).take(range.len()).collect(),
            },
            (Pane::Watches, Some((&watch, path))) => {
                Command::Expand { frame, text: texts.nth(watch), path: path.to_vec(), range }
            }
            _ => Command::Expand { frame, text: None, path: path.clone(), range },
        }
    }
}
