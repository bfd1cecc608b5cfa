//! Unlimited linear undo and redo, as two stacks of inverse edits. Typing coalesces into one step a
//! word.

use super::{Edit, Selection};

/// Why the text changed, which decides whether the change joins the step before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// A typed character that continues a word.
    Typing,
    /// A typed space, which ends the word's step.
    Spacing,
    Erasing,
    /// A step of its own.
    Command,
    /// Part of the step before it, whatever that was.
    Consequence,
}

/// One step in either direction.
pub struct Step {
    /// To be applied last first.
    pub edits: Vec<Edit>,
    /// Where the cursor goes once they are applied.
    pub selection: Selection,
    /// Names the text that they lead to.
    state: u64,
    /// The id of the multi-file transaction that it is part of.
    transaction: Option<usize>,
}

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The intent of the newest step, and where it left the cursor, while more may join it.
    open: Option<(Intent, Selection)>,
    state: u64,
    state_count: u64,
}

impl History {
    /// A number that is the same whenever undo or redo has brought back the same text.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// Notes a change, given the edits that take it back, oldest first.
    pub fn record(
        &mut self,
        inverses: Vec<Edit>,
        intent: Intent,
        before: Selection,
        after: Selection,
    ) {
        let joins = self.open.is_some_and(|(last, left_at)| match (last, intent) {
            (_, Intent::Consequence) => true,
            (Intent::Typing, Intent::Typing | Intent::Spacing)
            | (Intent::Spacing, Intent::Spacing)
            | (Intent::Erasing, Intent::Erasing) => left_at == before,
            _ => false,
        });
        match self.undo.last_mut().filter(|_| joins) {
            Some(step) => step.edits.extend(inverses),
            None => self.undo.push(Step {
                edits: inverses,
                selection: before,
                state: self.state,
                transaction: None,
            }),
        }
        self.redo.clear();
        let kept = self.open.filter(|_| intent == Intent::Consequence);
        self.open = Some((kept.map_or(intent, |(last, _)| last), after));
        self.state_count += 1;
        self.state = self.state_count;
    }

    /// Lets nothing more join the newest step, so that undo can stop at the text as it is now.
    pub fn close_step(&mut self) {
        self.open = None;
    }

    /// Takes the next step to undo, or to redo. The caller applies it and reports with [`Self::record_step`].
    pub fn take(&mut self, forward: bool) -> Option<Step> {
        if forward { self.redo.pop() } else { self.undo.pop() }
    }

    /// Notes that `step` was applied, and the `inverses` and `selection` that lead back.
    pub fn record_step(
        &mut self,
        forward: bool,
        step: &Step,
        inverses: Vec<Edit>,
        selection: Selection,
    ) {
        let back = Step {
            edits: inverses,
            selection,
            state: std::mem::replace(&mut self.state, step.state),
            transaction: step.transaction,
        };
        if forward { &mut self.undo } else { &mut self.redo }.push(back);
        self.open = None;
    }

    /// Makes the newest step part of the transaction `id`.
    pub fn set_transaction(&mut self, id: usize) {
        if let Some(step) = self.undo.last_mut() {
            step.transaction = Some(id);
        }
    }

    /// The transaction of the step that would be undone next, or with `forward` redone.
    pub fn next_transaction(&self, forward: bool) -> Option<usize> {
        if forward { &self.redo } else { &self.undo }.last()?.transaction
    }

    pub fn can_step(&self, forward: bool) -> bool {
        !if forward { &self.redo } else { &self.undo }.is_empty()
    }
}
