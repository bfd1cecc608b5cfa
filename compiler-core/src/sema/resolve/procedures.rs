//! SUB, FUNCTION, DEF FN and DECLARE: their signatures and their bodies.

use super::collect_declarations::Definition;
use super::scope::{EntityKind, ScopeLevel};
use super::symbol_table::{Callable, CallableId, Formal, LocalScope};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Parameter, ProcId, Storage, Type};
use crate::sema::Checker;
use crate::sema::hir_builder::BodyBuilder;
use crate::sema::stmt::Body;
use crate::sema::types::is_returned_by_reference;
use crate::sema::types::loaded_type;
use crate::syntax::ast::{self, Header, ProcKind, TypeName};

impl<'a> Checker<'a> {
    pub fn new_procedure(&mut self, title: String) -> ProcId {
        self.hir.add_procedure(title, self.location())
    }

    pub fn define_procedure(&mut self, header: &'a Header<'a>) -> CallableId {
        let name = &header.name;
        let procedure = self.new_procedure(format!("{} {name}", header.kind.keyword().text()));
        let callable = self.symbols.add_callable(header, Some(procedure));
        self.resolve_result_type(callable);
        self.symbols.define_callable_symbol(callable, &self.sources);
        if name.word.0.is_empty() {
            return callable;
        }
        if header.kind != ProcKind::DefFn
            && let first = self.symbols.add_definition(callable)
            && first != callable
            && !self.share_name(first, callable)
        {
            let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span);
            let error = error.detail(format!("there is a procedure `{name}` already"));
            self.report(error.label(self.symbols[first].header.name.span, "it is defined here"));
        } else if header.kind != ProcKind::Sub {
            match self.symbols.find_in(ScopeLevel::Module, name, false) {
                Some(known) => {
                    self.report(self.symbols.duplicate_definition_error(name, known.entity))
                }
                None => self.bind_function(callable),
            }
        }
        callable
    }

    /// Whether `first` and `second` are a SUB and a FUNCTION that may have one name. A FUNCTION is
    /// found through its scope, so the SUB becomes the definition of the name.
    fn share_name(&mut self, first: CallableId, second: CallableId) -> bool {
        let [first_kind, second_kind] = [first, second].map(|id| self.symbols[id].header.kind);
        let is_allowed = self.config.syntax.has_loose_declarations && first_kind != second_kind;
        if is_allowed && second_kind == ProcKind::Sub {
            self.symbols.replace_definition(second);
        }
        is_allowed
    }

    fn resolve_result_type(&mut self, callable: CallableId) {
        let header = self.symbols[callable].header;
        if header.result.is_some() {
            let ty =
                self.check_declared_type(&ast::Declared::new(header.name, None, header.result));
            self.symbols.set_result(callable, ty);
        }
    }

    fn bind_function(&mut self, callable: CallableId) {
        let Callable { header, result, .. } = self.symbols[callable];
        let (item, claims_name) =
            (EntityKind::Function(callable), header.kind == ProcKind::Function);
        let entity = self.add_entity(ScopeLevel::Module, &header.name, result, item, claims_name);
        self.symbols.make_global(entity);
    }

    /// Resolves the parameter types, once the module's TYPEs are known.
    pub fn check_signature(&mut self, definition: &Definition<'a>) {
        let Definition { header, segment, callable } = *definition;
        let (first, last) =
            (&segment.statements[0], &segment.statements[segment.statements.len() - 1]);
        self.begin_statement(first);
        let is_prototype = self.symbols[callable].procedure.is_none();
        if is_prototype {
            self.resolve_result_type(callable);
        }
        let parameters = header.parameters.unwrap_or_default().iter();
        let formals =
            parameters.map(|it| self.check_formal(it, header.kind, is_prototype)).collect();
        let is_open = first.parse_error.is_some() || is_prototype && header.parameters.is_none();
        self.symbols.set_formals(callable, (!is_open).then_some(formals), first.span.to(last.span));
    }

    fn check_formal(
        &mut self,
        parameter: &ast::Parameter<'a>,
        of: ProcKind,
        may_be_any: bool,
    ) -> Formal {
        let declared = &parameter.declared;
        let any = may_be_any && matches!(declared.ty, Some(TypeName::Any(_)));
        let ty = if any { Type::Invalid } else { self.check_declared_type(declared) };
        let is_array = declared.bounds.is_some();
        // QB64 passes any string for `AS STRING * n`.
        let ty = if self.config.converts_arguments && !is_array { loaded_type(ty) } else { ty };
        if matches!(ty, Type::FixedString(_)) && !is_array {
            let error =
                Diagnostic::error(DiagnosticCode::FixedLengthStringIllegal, declared.name.span);
            self.report(error.hint("write AS STRING, which takes a string of any length"));
        }
        let by_default = of == ProcKind::DefFn || !self.config.by_reference;
        Formal { ty, is_array, by_value: parameter.by_value.unwrap_or(by_default), any }
    }

    /// A module without any DECLARE sees the functions of every other module.
    pub fn import_functions(&mut self) {
        if !self.symbols.has_prototypes() {
            let defined: Vec<_> = self.symbols.definitions().collect();
            defined.into_iter().for_each(|callable| self.import_function(callable));
        }
    }

    fn import_function(&mut self, callable: CallableId) {
        let header = self.symbols[callable].header;
        if header.kind == ProcKind::Function && !self.symbols.is_bound_in_module(header.name.word) {
            self.bind_function(callable);
        }
    }

    pub fn check_prototypes(&mut self, prototypes: &[Definition<'a>]) {
        for &Definition { header, segment, callable } in prototypes {
            self.begin_statement(&segment.statements[0]);
            let word = header.name.word;
            let target = self.symbols.find_definition(word).or(self.symbols.find_prototype(word));
            let target = target.expect("the first pass has added this prototype");
            self.check_native_prototype(callable, target);
            if target == callable {
                self.symbols.define_callable_symbol(callable, &self.sources);
            } else if let Some(error) = self.symbols.unify_prototype(callable, target) {
                self.report(error);
            }
            self.symbols.add_reference(self.symbols[target].symbol, header.name.span);
            self.import_function(target);
        }
    }

    pub fn check_procedure(&mut self, definition: &Definition<'a>) {
        let Definition { header, segment, callable } = *definition;
        let Callable { procedure: Some(id), result, .. } = self.symbols[callable] else { return };
        let inherits_module = header.kind == ProcKind::DefFn || self.config.global_variables;
        let locals = LocalScope::for_procedure(callable, header.is_static, inherits_module);
        self.replace_body(Body { locals, builder: BodyBuilder::for_procedure(id) });
        *self.symbols.context_mut() = segment.context;
        self.begin_statement(&segment.statements[0]);
        let mut parameters = self.declare_parameters(header, callable);
        let is_parameter = is_returned_by_reference(result);
        let storage = if is_parameter { Storage::Parameter } else { Storage::Local };
        let result = (result != Type::Void).then(|| {
            self.new_variable(ScopeLevel::Procedure(storage), header.name.to_string(), result)
        });
        parameters.extend(result.filter(|_| is_parameter).map(Parameter::Reference));
        self.hir.set_signature(parameters, result);
        self.check_body(&[segment]);
        self.arrays.finalize_local(&mut self.hir);
        let body = self.end_body();
        self.hir.set_procedure_body(id, body);
    }

    fn declare_parameters(&mut self, header: &Header<'a>, callable: CallableId) -> Vec<Parameter> {
        let formals = self.symbols[callable].formals.clone().unwrap_or_default();
        let level = ScopeLevel::Procedure(Storage::Parameter);
        let mut parameters = Vec::with_capacity(formals.len());
        for (index, parameter) in header.parameters.unwrap_or_default().iter().enumerate() {
            let ast::Declared { name, bounds, ty, .. } = &parameter.declared;
            if let Some(known) = self.symbols.find_in(level, name, bounds.is_some()) {
                self.report(self.symbols.duplicate_definition_error(name, known.entity));
                continue;
            }
            let formal = formals.get(index);
            let own_type = formal.map_or(Type::Invalid, |formal| formal.ty);
            let claims_name = ty.is_some() || formal.is_none();
            let entity = self.add_storage(level, name, own_type, bounds.is_some(), claims_name);
            self.symbols.exempt_from_lints(entity);
            self.symbols.mark_declared(entity);
            parameters.push(match self.symbols[entity].kind {
                EntityKind::Array(array) => Parameter::Array(array),
                EntityKind::Variable(id) if formal.is_some_and(|it| it.by_value) => {
                    Parameter::Value(id)
                }
                EntityKind::Variable(id) => Parameter::Reference(id),
                EntityKind::Constant(_) | EntityKind::Function(_) => {
                    unreachable!("it was made as storage")
                }
            });
        }
        parameters
    }
}
