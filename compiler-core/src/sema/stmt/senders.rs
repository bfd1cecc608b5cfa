//! The generated procedures that copy variables to the runtime for CHAIN, DRAW and PLAY.

use crate::hir::ProcId;

/// The variables that a sender copies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableSet {
    /// Blank COMMON, matched by position.
    CommonByPosition,
    /// Blank COMMON, matched by name.
    CommonByName,
    All,
    /// Those that DRAW and PLAY strings refer to.
    InMacros,
}

#[derive(Default)]
pub struct Senders(Vec<(VariableSet, ProcId)>);

impl Senders {
    pub fn get(&self, set: VariableSet) -> Option<ProcId> {
        self.0.iter().find(|row| row.0 == set).map(|row| row.1)
    }

    pub fn add(&mut self, set: VariableSet, sender: ProcId) {
        self.0.push((set, sender));
    }

    /// Removes all senders. Their bodies are final once emitted, so later code needs new ones.
    pub fn take(&mut self) -> Vec<(VariableSet, ProcId)> {
        std::mem::take(&mut self.0)
    }
}
