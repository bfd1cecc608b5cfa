//! The namespace of SUBs and FUNCTIONs. Definitions are program-wide, and DECLAREs per module.

use std::ops::Index;

use cranelift_entity::EntityRef;

use super::SymbolTable;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{ProcId, Type};
use crate::sema::checkpoint::truncate_map;
use crate::sema::resolve::scope::Access;
use crate::sema::types::loaded_type;
use crate::source::{Sources, Span};
use crate::symbols::SymbolId;
use crate::syntax::ast::{Header, Library, Name, ProcKind, Word};

crate::hir::ids! {
    CallableId "callable"
}

/// The signature from a procedure definition or a DECLARE.
pub struct Callable<'a> {
    pub header: &'a Header<'a>,
    /// `None` for a DECLARE.
    pub procedure: Option<ProcId>,
    /// `None` if calls cannot be checked: the header has a parse error, or a DECLARE has no list.
    pub formals: Option<Vec<Formal>>,
    pub result: Type,
    pub symbol: Option<SymbolId>,
    /// The DECLARE LIBRARY block that it is in.
    pub library: Option<&'a Library<'a>>,
    /// A call has been reported as undefined or unlinked.
    is_reported: bool,
}

/// A formal parameter.
#[derive(Clone, Copy)]
pub struct Formal {
    pub ty: Type,
    pub is_array: bool,
    pub by_value: bool,
    /// A DECLARE says AS ANY.
    pub any: bool,
}

impl<'a> Index<CallableId> for SymbolTable<'a> {
    type Output = Callable<'a>;

    fn index(&self, callable: CallableId) -> &Callable<'a> {
        &self.callables[callable]
    }
}

impl<'a> SymbolTable<'a> {
    pub fn callables(&self) -> impl Iterator<Item = &Callable<'a>> {
        self.callables.values()
    }

    /// The SUBs and FUNCTIONs that any module defines.
    pub fn definitions(&self) -> impl Iterator<Item = CallableId> {
        self.definitions.values().copied()
    }

    pub fn find_definition(&self, word: Word<'a>) -> Option<CallableId> {
        self.definitions.get(&word).copied()
    }

    /// The module's first DECLARE of `word`.
    pub fn find_prototype(&self, word: Word<'a>) -> Option<CallableId> {
        self.module.prototypes.get(&word).copied()
    }

    pub fn has_prototypes(&self) -> bool {
        !self.module.prototypes.is_empty()
    }

    /// Whether `word` names any entity in the module scope.
    pub fn is_bound_in_module(&self, word: Word<'a>) -> bool {
        !self.module.scope.get(word).is_empty()
    }

    pub fn add_callable(
        &mut self,
        header: &'a Header<'a>,
        procedure: Option<ProcId>,
    ) -> CallableId {
        let result = match header.kind {
            ProcKind::Sub => Type::Void,
            ProcKind::Function | ProcKind::DefFn => loaded_type(self.implied_type(&header.name)),
        };
        let (formals, symbol) = (None, None);
        self.callables.push(Callable {
            header,
            procedure,
            formals,
            result,
            symbol,
            library: None,
            is_reported: false,
        })
    }

    pub fn add_prototype(
        &mut self,
        header: &'a Header<'a>,
        library: Option<&'a Library<'a>>,
    ) -> CallableId {
        let callable = self.add_callable(header, None);
        self.callables[callable].library = library;
        self.module.prototypes.entry(header.name.word).or_insert(callable);
        callable
    }

    /// Returns the first definition with the name of `callable`, which may be `callable` itself.
    pub fn add_definition(&mut self, callable: CallableId) -> CallableId {
        *self.definitions.entry(self.callables[callable].header.name.word).or_insert(callable)
    }

    pub fn replace_definition(&mut self, callable: CallableId) {
        self.definitions.insert(self.callables[callable].header.name.word, callable);
    }

    pub fn define_callable_symbol(&mut self, callable: CallableId, sources: &Sources) {
        let header = self[callable].header;
        self.callables[callable].symbol = self.cross_references.define_procedure(header, sources);
        if let Some(symbol) = self.cross_references.get_mut(self.callables[callable].symbol) {
            symbol.record = self.records.symbol(self.callables[callable].result);
        }
    }

    pub fn set_result(&mut self, callable: CallableId, result: Type) {
        self.callables[callable].result = result;
    }

    /// `extent` covers the whole definition.
    pub fn set_formals(
        &mut self,
        callable: CallableId,
        formals: Option<Vec<Formal>>,
        extent: Span,
    ) {
        self.callables[callable].formals = formals;
        if let Some(symbol) = self.cross_references.get_mut(self.callables[callable].symbol) {
            symbol.extent = Some(extent);
        }
    }

    /// Returns whether this is the first report about a call of `callable`.
    pub fn mark_reported(&mut self, callable: CallableId) -> bool {
        !std::mem::replace(&mut self.callables[callable].is_reported, true)
    }

    /// Compares a DECLARE with its definition, to which it copies its AS ANY flags.
    pub fn unify_prototype(
        &mut self,
        prototype: CallableId,
        target: CallableId,
    ) -> Option<Diagnostic> {
        let (declared, actual) = (&self[prototype], &self[target]);
        actual.procedure?;
        let (header, other) = (declared.header, actual.header);
        if declared.result != actual.result {
            let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, header.name.span);
            let error = error.detail("this is not the kind or the type that the procedure has");
            return Some(error.label(other.span, "it is defined here"));
        }
        let (declared, actual) = (declared.formals.clone()?, actual.formals.clone()?);
        if declared.len() != actual.len() {
            let error = Diagnostic::error(DiagnosticCode::ArgumentCountMismatch, header.span);
            let error = error.detail(format!("this declares {}", declared.len()));
            return Some(error.label(other.span, format!("the procedure has {}", actual.len())));
        }
        let formals = self.callables[target].formals.iter_mut().flatten();
        formals.zip(&declared).for_each(|(formal, declared)| formal.any |= declared.any);
        let differs = |(a, b): (&Formal, &Formal)| {
            (a.ty != b.ty || a.is_array != b.is_array) && ![a.ty, b.ty].contains(&Type::Invalid)
        };
        let index = declared.iter().zip(&actual).position(differs)?;
        let span = |header: &Header| Some(header.parameters?[index].declared.name.span);
        let error = Diagnostic::error(DiagnosticCode::ParameterTypeMismatch, span(header)?);
        let error = error.detail(format!("here it is {}", self.describe_formal(declared[index])));
        Some(
            error
                .label(span(other)?, format!("here it is {}", self.describe_formal(actual[index]))),
        )
    }

    pub fn describe_formal(&self, formal: Formal) -> String {
        let ty = self.format_type(formal.ty);
        if formal.is_array { format!("an array of {ty}") } else { ty }
    }

    /// The error, if the first access to a variable is a read and a procedure has its name.
    pub fn reject_procedure_name(&self, name: &Name<'a>, access: Access) -> Option<Diagnostic> {
        let id = self.find_definition(name.word).filter(|_| access == Access::Read)?;
        let Callable { header, result, .. } = self[id];
        let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span);
        let error = match (header.kind, name.suffix) {
            _ if header.span.file != name.span.file => return None,
            (ProcKind::Sub, Some(_)) => return None,
            (ProcKind::Sub, None) => error
                .detail(format!("`{name}` is a SUB, which has no value"))
                .hint("a procedure that gives a value is a FUNCTION"),
            _ => error.detail(format!("the function's type is {}", self.format_type(result))),
        };
        Some(error.label(header.span, "it is defined here"))
    }

    pub(super) fn truncate_callables(&mut self, count: usize) {
        if self.callables.len() > count {
            self.definitions.retain(|_, callable| callable.index() < count);
            self.module.prototypes.retain(|_, callable| callable.index() < count);
            truncate_map(&mut self.callables, count);
        }
    }
}
