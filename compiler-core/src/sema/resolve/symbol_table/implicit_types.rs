//! The type that a name has without a declaration: from its suffix, or else from the DEFtype of
//! its first letter.

use super::SymbolTable;
use crate::hir::Type;
use crate::sema::types::scalar_type;
use crate::syntax::ast::{Name, Scalar, Setting, Stmt, StmtKind};

/// The settings that earlier statements in the text have made, regardless of procedure boundaries.
#[derive(Clone, Copy, Default)]
pub struct Context {
    default_types: [Scalar; 26],
    /// From OPTION BASE.
    pub array_base: u8,
    /// From `$DYNAMIC`.
    pub has_dynamic_arrays: bool,
    /// The most recent BASIC line number.
    pub line_number: u32,
}

impl Context {
    /// `letters` is a bit set, with A as bit 0.
    pub fn set_default_type(&mut self, scalar: Scalar, letters: u32) {
        let types = self.default_types.iter_mut().enumerate();
        types.filter(|(letter, _)| letters >> letter & 1 == 1).for_each(|(_, ty)| *ty = scalar);
    }

    pub fn apply(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Setting(Setting::DefaultType(scalar, letters)) => {
                self.set_default_type(scalar, letters);
            }
            StmtKind::Setting(Setting::Base(base)) => self.array_base = base,
            StmtKind::Setting(Setting::Dynamic(dynamic)) => self.has_dynamic_arrays = dynamic,
            StmtKind::Label(name) => {
                self.line_number = name.word.0.parse().unwrap_or(self.line_number);
            }
            _ => {}
        }
    }
}

/// The index of the letter that selects the default type of `name`, with A as 0.
pub fn initial_letter(name: &Name) -> Option<usize> {
    let first = name.after_fn().unwrap_or(name.word.0).bytes().next()?;
    first.is_ascii_alphabetic().then(|| usize::from(first.to_ascii_uppercase() - b'A'))
}

impl SymbolTable<'_> {
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.context
    }

    pub fn implied_type(&self, name: &Name) -> Type {
        let default_type = || {
            let letter = initial_letter(name)?;
            if self.ambiguous_letters >> letter & 1 == 1 && !self.has_ambiguous_use() {
                self.ambiguous_use.set(Some(letter));
            }
            Some(self.context.default_types[letter])
        };
        scalar_type(self.config, name.suffix.or_else(default_type).unwrap_or_default())
    }

    /// The bit set of the letters whose default type is not known statically.
    pub fn ambiguous_letters(&self) -> u32 {
        self.ambiguous_letters
    }

    pub fn set_ambiguous_letters(&mut self, letters: u32) {
        self.ambiguous_letters = letters;
    }

    /// Whether a lookup has depended on an ambiguous letter, which invalidates the emitted code.
    pub fn has_ambiguous_use(&self) -> bool {
        self.ambiguous_use.get().is_some()
    }

    /// Returns and clears the first ambiguous letter that a lookup has depended on.
    pub fn take_ambiguous_use(&mut self) -> Option<usize> {
        self.ambiguous_use.take()
    }
}
