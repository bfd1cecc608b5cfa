//! QB64's records, memory blocks and library blocks.
//!
//! The back end knows records that own storage, and elements of member arrays. The rest becomes
//! runtime calls and temporary variables here, so that it needs nothing of the debugger.

mod blocks;
mod libraries;
mod results;
mod whole_arrays;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, MemberElement, Place, Root, Type};
use crate::layout::{encode_type, is_owning_record};
use crate::sema::Checker;
use crate::sema::types::string_constant;
use crate::source::Span;

impl Checker<'_> {
    pub fn is_owning_record(&self, ty: Type) -> bool {
        is_owning_record(self.hir.program(), ty)
    }

    /// Returns whether a value of type `ty` can be accessed as bytes, and reports if not.
    pub fn require_plain_record(&mut self, ty: Type, span: Span) -> bool {
        let is_plain = !self.is_owning_record(ty);
        if !is_plain {
            let detail = format!("{} is not one block of memory", self.symbols.format_type(ty));
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, span).detail(detail);
            self.report(error.hint("that needs strings of a fixed length, and no _DYNAMIC array"));
        }
        is_plain
    }

    /// The type descriptor of `ty`, as an argument.
    fn make_type_argument(&self, ty: Type) -> Argument {
        string_constant(encode_type(self.hir.program(), ty)).into()
    }

    /// Evaluates the subscripts of `place` now, so that it can be used more than once.
    fn spill_subscripts(&mut self, place: Place) -> Place {
        let root = match place.root {
            Root::Variable(_) => return place,
            Root::Element(array, subscripts) => {
                Root::Element(array, subscripts.into_iter().map(|it| self.spill(it)).collect())
            }
            Root::Member(element) => {
                let MemberElement { array, subscripts } = *element;
                let own = subscripts.into_iter().skip(array.root.subscripts().len());
                Root::in_member(self.spill_subscripts(array), own.map(|it| self.spill(it)))
            }
        };
        Place { root, ..place }
    }
}
