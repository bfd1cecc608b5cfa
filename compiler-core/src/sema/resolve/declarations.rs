//! Variable declarations: DIM, REDIM, STATIC, SHARED, COMMON, CONST, and implicit ones.

use super::array_table::Allocation;
use super::scope::{Access, Binding, EntityId, EntityKind, ScopeLevel};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{ArrayId, DimMode, Storage, Type, VarId};
use crate::sema::types::loaded_type;
use crate::sema::{Checker, Phase, lints};
use crate::syntax::ast::{self, Declaration, DeclarationKind, Declared, Name, Word};

impl<'a> Checker<'a> {
    pub fn check_declaration(&mut self, declaration: &Declaration<'a>) {
        let in_procedure = self.symbols.in_procedure();
        let kind = match self.misplaced_declaration_error(declaration) {
            Some(error) => {
                self.report(error);
                DeclarationKind::Static
            }
            None => declaration.kind,
        };
        for item in declaration.items.iter().filter(|item| !item.name.word.0.is_empty()) {
            let entity = match kind {
                DeclarationKind::Dim => self.check_dim(item, DimMode::Dim),
                DeclarationKind::Redim(mode) if self.check_member_redim(item, mode) => None,
                DeclarationKind::Redim(mode) => self.check_dim(item, mode),
                DeclarationKind::Static if in_procedure => self.check_static(item),
                DeclarationKind::Static => self.declare(ScopeLevel::Module, item),
                DeclarationKind::Shared => self.check_shared(item),
                DeclarationKind::Common(block) => self.declare_common(block, item),
            };
            if let Some(entity) = entity.filter(|_| declaration.shared) {
                self.symbols.make_global(entity);
            }
        }
    }

    fn misplaced_declaration_error(&self, declaration: &Declaration) -> Option<Diagnostic> {
        let inside = || Diagnostic::error(DiagnosticCode::IllegalInProcedure, self.span());
        let outside = || Diagnostic::error(DiagnosticCode::IllegalOutsideProcedure, self.span());
        Some(match (declaration.kind, self.symbols.current_callable()) {
            (DeclarationKind::Common(_), Some(_)) => inside().hint("move it to the module's code"),
            (_, Some(_)) if declaration.shared => {
                inside().hint("move it to the module's code, or write SHARED name here")
            }
            (DeclarationKind::Shared, None) => {
                outside().hint("DIM SHARED makes a variable that every procedure sees")
            }
            (DeclarationKind::Static, None) => {
                outside().hint("the module's variables keep their values; write DIM")
            }
            _ => return None,
        })
    }

    pub fn check_declared_type(&mut self, item: &Declared<'a>) -> Type {
        let implied = self.symbols.implied_type(&item.name);
        let Some(type_name) = &item.ty else { return implied };
        let ty = self.resolve_type(type_name);
        if item.name.suffix.is_some()
            && ![ty, loaded_type(ty)].contains(&implied)
            && ty != Type::Invalid
        {
            let error = Diagnostic::error(DiagnosticCode::SuffixConflict, item.name.span);
            self.report(error.detail("its suffix and its AS give different types"));
        }
        ty
    }

    /// Finds the entity that `item` declares in the scope at `level`, or creates it.
    fn declare(&mut self, level: ScopeLevel, item: &Declared<'a>) -> Option<EntityId> {
        let (name, is_array, has_as) = (&item.name, item.bounds.is_some(), item.ty.is_some());
        let ty = self.check_declared_type(item);
        let bindings = || self.symbols.bindings(level, name.word, is_array);
        let same = match has_as {
            true => bindings().find(|known| self.symbols[known.entity].ty == ty),
            false => self.symbols.find_in(level, name, is_array),
        };
        let is_storage = |binding: &Binding| self.symbols[binding.entity].kind.has_storage();
        let conflict = match same {
            Some(same) => Some(same).filter(|same| !is_storage(same)),
            None if !self.config.as_excludes_suffixes => {
                bindings().find(|known| has_as && known.claims_name)
            }
            None => bindings().find(|known| has_as || known.claims_name && is_storage(known)),
        };
        if let Some(conflict) = conflict {
            if ty != Type::Invalid && self.symbols[conflict.entity].ty != Type::Invalid {
                self.report(self.symbols.duplicate_definition_error(name, conflict.entity));
            }
            return None;
        }
        let Some(Binding { entity, claims_name }) = same else {
            return Some(self.add_storage(level, name, ty, is_array, has_as));
        };
        self.symbols.bind(level, name.word, Binding { entity, claims_name: claims_name || has_as });
        self.symbols.add_reference(self.symbols[entity].symbol, name.span);
        Some(entity)
    }

    fn declare_once(&mut self, level: ScopeLevel, item: &Declared<'a>) -> Option<EntityId> {
        let entity = self.declare(level, item)?;
        // The interpreters allowed redeclaration, and a notebook cell may be run again.
        if self.symbols.mark_declared(entity)
            && self.phase == Phase::Program
            && !self.config.is_interpreted()
        {
            self.report(self.symbols.duplicate_definition_error(&item.name, entity));
        }
        Some(entity)
    }

    /// Checks one item of a STATIC statement. QuickBASIC reads any bounds as only a rank.
    fn check_static(&mut self, item: &Declared<'a>) -> Option<EntityId> {
        let entity = self.declare_once(ScopeLevel::Procedure(Storage::Static), item)?;
        if let Some(bounds @ [_, ..]) = item.bounds.filter(|_| self.config.syntax.has_static_bounds)
        {
            self.check_array_dim(entity, &item.name, bounds, DimMode::IfMissing);
        }
        Some(entity)
    }

    fn check_dim(&mut self, item: &Declared<'a>, mode: DimMode) -> Option<EntityId> {
        let Some(bounds) = item.bounds else {
            return self.declare_once(self.symbols.local_level(), item);
        };
        let entity = self.declare(self.array_scope_level(&item.name, mode), item)?;
        self.symbols.mark_declared(entity);
        self.check_array_dim(entity, &item.name, bounds, mode);
        Some(entity)
    }

    /// In a procedure, REDIM applies to any visible array, and DIM to a shared dynamic one.
    fn array_scope_level(&self, name: &Name<'a>, mode: DimMode) -> ScopeLevel {
        let own = self.symbols.local_level();
        let outer = self
            .symbols
            .find(name, true)
            .filter(|_| self.symbols.find_in(own, name, true).is_none());
        let reaches = outer.is_some_and(|entity| {
            let entity = &self.symbols[entity];
            let EntityKind::Array(array) = entity.kind else { return false };
            let kind = self.arrays.allocation(array);
            let is_dynamic = matches!(kind, Allocation::Dynamic | Allocation::Common);
            mode != DimMode::Dim || is_dynamic && entity.is_global && !self.config.global_variables
        });
        if reaches { ScopeLevel::Module } else { own }
    }

    /// Checks one item of a SHARED statement.
    fn check_shared(&mut self, item: &Declared<'a>) -> Option<EntityId> {
        let (name, is_array, own) = (&item.name, item.bounds.is_some(), self.symbols.local_level());
        let entity = self.declare(ScopeLevel::Module, item)?;
        let mut bindings = self.symbols.bindings(ScopeLevel::Module, name.word, is_array);
        let binding = bindings.find(|binding| binding.entity == entity)?;
        drop(bindings);
        if let Some(local) =
            self.symbols.find_in(own, name, is_array).filter(|it| it.entity != entity)
        {
            if self.config.syntax.has_loose_declarations
                && self.symbols[local.entity].usage.is_declared
            {
                // The parameter hides it.
                return Some(entity);
            }
            self.report(
                self.symbols
                    .duplicate_definition_error(name, local.entity)
                    .hint("SHARED comes before any use"),
            );
        }
        self.symbols.bind(own, name.word, binding);
        Some(entity)
    }

    pub fn check_constants(&mut self, constants: &[(Name<'a>, ast::Expr<'a>)]) {
        let level = self.symbols.local_level();
        for (name, expr) in constants {
            let value = self.check_constant_value(expr, name.suffix);
            let value = self.require_constant(value, expr);
            if let Some(known) = self.symbols.find_in(level, name, false) {
                self.report(self.symbols.duplicate_definition_error(name, known.entity));
                continue;
            }
            let ty = value.ty;
            let entity =
                self.add_entity(level, name, ty, EntityKind::Constant(Box::new(value)), true);
            let symbol = self.symbols[entity].symbol;
            if let Some(symbol) = self.symbols.cross_references().get_mut(symbol) {
                let text = self.sources.text(expr.span);
                symbol.declaration = Some(format!("CONST {name} = {text}").into());
            }
            if level == ScopeLevel::Module {
                self.symbols.make_global(entity);
            }
        }
    }

    fn declare_common(&mut self, block: Word<'a>, item: &Declared<'a>) -> Option<EntityId> {
        let after_name = &self.sources[item.name.span.file].text()[item.name.span.end as usize..];
        if self.config.is_interpreted()
            && after_name.trim_start_matches(['%', '!', '#', '$', ' ']).starts_with('[')
        {
            // GW-BASIC's CHAIN ignored arrays that are written with brackets.
            return None;
        }
        let position = self.symbols.next_common_position(block);
        let entity = self.declare(ScopeLevel::Module, item)?;
        self.symbols.exempt_from_lints(entity);
        if let Some(first) = self.commons.get_or_add(block, position, entity) {
            self.alias_common(entity, first, item);
        }
        if let EntityKind::Array(array) = self.symbols[entity].kind
            && *self.arrays.allocation(array) == Allocation::Unknown
        {
            self.arrays.set_allocation(array, Allocation::Common);
        }
        Some(entity)
    }

    fn alias_common(&mut self, entity: EntityId, target: EntityId, item: &Declared) {
        let (own, first) = (&self.symbols[entity], &self.symbols[target]);
        let is_array = |item: &EntityKind| matches!(item, EntityKind::Array(_));
        if own.ty == first.ty && is_array(&own.kind) == is_array(&first.kind) {
            self.symbols.alias_entity(entity, target);
        } else if own.ty != Type::Invalid && first.ty != Type::Invalid {
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, item.name.span)
                .detail("modules share COMMON by position, so the types must agree")
                .label(first.name.span, "this is at the same position");
            self.report(error);
        }
    }

    pub fn find_or_declare(
        &mut self,
        name: &Name<'a>,
        is_array: bool,
        access: Access,
    ) -> Option<EntityId> {
        if let Some(entity) = self.symbols.find(name, is_array) {
            return Some(entity);
        }
        let level = self.symbols.implicit_level();
        let error = self.symbols.reject_implicit_declaration(level, name, is_array);
        let error = error.or_else(|| self.symbols.reject_procedure_name(name, access));
        if let Some(error) = error.or_else(|| self.reject_in_watch(name)) {
            self.report(error);
            return None;
        }
        self.require_declaration(name, is_array);
        let is_local_read = access == Access::Read && level != ScopeLevel::Module;
        let outer = is_local_read
            .then(|| self.symbols.find_in(ScopeLevel::Module, name, is_array))
            .flatten();
        let unshared = outer.filter(|_| !self.symbols.uses_explicit_scoping());
        if let Some(Binding { entity: outer, .. }) = unshared {
            self.symbols.exempt_from_lints(outer);
            self.report(lints::unshared_variable_warning(name, is_array, &self.symbols[outer]));
        }
        let entity =
            self.add_storage(level, name, self.symbols.implied_type(name), is_array, false);
        if unshared.is_some() {
            self.symbols.exempt_from_lints(entity);
        }
        Some(entity)
    }

    /// Declares a variable, or an array whose rank is not known yet.
    pub fn add_storage(
        &mut self,
        level: ScopeLevel,
        name: &Name<'a>,
        ty: Type,
        is_array: bool,
        claims_name: bool,
    ) -> EntityId {
        let item = if is_array {
            EntityKind::Array(self.new_array(level, name, ty))
        } else {
            EntityKind::Variable(self.new_variable(level, name.to_string(), ty))
        };
        self.add_entity(level, name, ty, item, claims_name)
    }

    pub fn add_entity(
        &mut self,
        level: ScopeLevel,
        name: &Name<'a>,
        ty: Type,
        kind: EntityKind,
        claims_name: bool,
    ) -> EntityId {
        let has_numeric_suffix = loaded_type(ty) != Type::String && name.suffix.is_some();
        self.hir.mark_trs80_if(self.is_tandy_8_bit() && has_numeric_suffix);
        self.symbols.add_entity(level, name, ty, kind, claims_name)
    }

    pub fn new_variable(&mut self, level: ScopeLevel, name: String, ty: Type) -> VarId {
        self.hir.add_variable(level, name, ty, &mut self.diagnostics)
    }

    pub fn new_array(&mut self, level: ScopeLevel, name: &Name<'a>, element: Type) -> ArrayId {
        let array = self.hir.add_array(level, name.to_string(), element);
        let allocation = if level == ScopeLevel::Procedure(Storage::Parameter) {
            Allocation::Dynamic
        } else if self.phase != Phase::Program || self.config.is_interpreted() {
            Allocation::OnDemand
        } else {
            Allocation::Unknown
        };
        self.arrays.add(array, allocation, self.symbols.context().array_base);
        if self.config.is_interpreted() {
            self.link_array_declarations(array, name);
        }
        array
    }
}
