//! The namespace of variables, arrays, constants and functions.

use std::ops::Index;

use cranelift_entity::EntityRef;

use super::SymbolTable;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{BinaryOp, Storage, Type, VarId};
use crate::sema::checkpoint::truncate_map;
use crate::sema::resolve::scope::{
    Access, Binding, Entity, EntityId, EntityKind, ScopeLevel, Usage, significant_prefix,
    split_at_dot,
};
use crate::sema::types::is_string;
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Link, Name, Operation, Operator, Path, Word};

impl<'a> Index<EntityId> for SymbolTable<'a> {
    type Output = Entity<'a>;

    fn index(&self, entity: EntityId) -> &Entity<'a> {
        &self.entities[entity]
    }
}

/// Lookup. None of these declares a name or records a use.
impl<'a> SymbolTable<'a> {
    /// In declaration order.
    pub fn entities(&self) -> impl Iterator<Item = &Entity<'a>> {
        self.entities.values()
    }

    pub fn entity_ids(&self) -> impl ExactSizeIterator<Item = EntityId> + use<> {
        self.entities.keys()
    }

    /// The entities in the local and module scopes, in declaration order.
    pub fn entities_in_scope(&self) -> Vec<EntityId> {
        let mut entities: Vec<_> = self.locals.scope.entities().collect();
        entities.extend(self.module.scope.entities());
        entities.sort_unstable();
        entities.dedup();
        entities
    }

    /// The scope that receives an explicit declaration.
    pub fn local_level(&self) -> ScopeLevel {
        let storage = if self.locals.is_static { Storage::Static } else { Storage::Local };
        if self.in_procedure() { ScopeLevel::Procedure(storage) } else { ScopeLevel::Module }
    }

    /// The scope that receives an implicit declaration.
    pub fn implicit_level(&self) -> ScopeLevel {
        if self.locals.inherits_module { ScopeLevel::Module } else { self.local_level() }
    }

    /// The bindings of `word` at `level`, of any type.
    pub fn bindings(
        &self,
        level: ScopeLevel,
        word: Word<'a>,
        is_array: bool,
    ) -> impl Iterator<Item = Binding> {
        let is_module = level == ScopeLevel::Module;
        let scope = if is_module { &self.module.scope } else { &self.locals.scope };
        let bindings = scope.get(significant_prefix(self.config, word)).iter().copied();
        bindings.filter(move |binding| self[binding.entity].kind.matches_syntax(is_array))
    }

    /// Resolves `name` in the scope at `level` only.
    pub fn find_in(&self, level: ScopeLevel, name: &Name<'a>, is_array: bool) -> Option<Binding> {
        self.bindings(level, name.word, is_array).find(|binding| {
            let Entity { ty, name: declared, .. } = self[binding.entity];
            if binding.claims_name && (name.suffix.is_none() || ty == Type::Invalid) {
                return true;
            }
            match (self.implied_type(name), ty) {
                // `a$` and `a$5` are two variables.
                (Type::String, Type::FixedString(_)) => binding.claims_name,
                (Type::FixedString(_), Type::String) => name.suffix == declared.suffix,
                // Any numeric suffix names a numeric constant of QB64.
                (Type::Num(_), Type::Num(_))
                    if !self.config.as_excludes_suffixes
                        && matches!(self[binding.entity].kind, EntityKind::Constant(_)) =>
                {
                    true
                }
                (implied, _) => implied == ty,
            }
        })
    }

    /// Resolves `name` in the local scope, and then among the visible module-level entities.
    pub fn find(&self, name: &Name<'a>, is_array: bool) -> Option<EntityId> {
        let level = self.local_level();
        let local = self.find_in(level, name, is_array).map(|binding| binding.entity);
        if local.is_some() || level == ScopeLevel::Module {
            return local;
        }
        let outer = self.find_in(ScopeLevel::Module, name, is_array)?.entity;
        (self.locals.inherits_module || self[outer].is_global).then_some(outer)
    }

    /// Splits a dotted name after a record variable, or a FUNCTION that gives a record. Returns that,
    /// its name and its fields. Otherwise dots are ordinary name characters.
    pub fn find_record_variable(&self, path: &Path<'a>) -> Option<(EntityId, Name<'a>, Path<'a>)> {
        const MAX_DOTS_IN_HEAD: usize = 8;
        let (mut head, mut rest) = split_at_dot(&path.name)?;
        if !self.config.syntax.has_owning_records {
            let entity = self.find(&head, false).filter(|_| path.subscripts.is_none())?;
            return self.may_have_fields(entity).then_some((
                entity,
                head,
                Path { name: rest, ..*path },
            ));
        }
        if self.find(&path.name, path.subscripts.is_some()).is_some() {
            return None;
        }
        for _ in 0..=MAX_DOTS_IN_HEAD {
            let halves = split_at_dot(&rest);
            let field = halves.map_or(rest, |(field, _)| field);
            let is_record = |&entity: &EntityId| {
                self.field_type(self[entity].ty, field.word).is_some()
                    || path.subscripts.is_none() && self.may_have_fields(entity)
            };
            if let Some(entity) = self.find(&head, false).filter(is_record) {
                return Some((entity, head, Path { name: rest, ..*path }));
            }
            let word = Word(&path.name.word.0[..head.word.0.len() + 1 + field.word.0.len()]);
            (head, rest) = (Name { word, span: head.span.to(field.span), ..head }, halves?.1);
        }
        None
    }

    fn may_have_fields(&self, entity: EntityId) -> bool {
        matches!(self[entity].ty, Type::Record(_) | Type::Invalid)
            && matches!(self[entity].kind, EntityKind::Variable(_))
    }

    /// The entity that `expr` starts with, if it is a path.
    pub fn find_root(&self, expr: &ast::Expr<'a>) -> Option<EntityId> {
        let ast::ExprKind::Path(path) = expr.kind else { return None };
        let record = self.find_record_variable(path).map(|(entity, ..)| entity);
        record.or_else(|| self.find(&path.name, path.subscripts.is_some()))
    }

    /// The type that checking `path` will produce.
    pub fn predict_type(&self, path: &Path<'a>) -> Type {
        let (entity, field) = match self.find_record_variable(path) {
            Some((entity, _, rest)) => (Some(entity), Some(rest)),
            None => (self.find(&path.name, path.subscripts.is_some()), path.field.copied()),
        };
        let ty = entity.map_or_else(|| self.implied_type(&path.name), |it| self[it].ty);
        let select = |ty: Type, part: &Path<'a>| {
            let mut names = part.name.word.0.split('.');
            let field = names.try_fold(ty, |ty, name| self.field_type(ty, Word(name)))?;
            if let Some([_, ..]) = part.subscripts {
                self.find_element_type(field)
            } else {
                Some(field)
            }
        };
        field.iter().flat_map(Path::parts).try_fold(ty, select).unwrap_or(Type::Invalid)
    }

    /// The type of the elements, if `expr` is a whole member array.
    pub fn predict_member_element(&self, expr: &ast::Expr<'a>) -> Option<Type> {
        match expr.kind {
            ast::ExprKind::Path(path) if self.config.syntax.has_owning_records => {
                self.find_element_type(self.predict_type(path))
            }
            _ => None,
        }
    }

    /// Predicts from syntax and declarations whether checking `expr` will produce a string.
    pub fn is_string_expression(&self, expr: &ast::Expr<'a>) -> bool {
        match expr.kind {
            ast::ExprKind::String(_) => true,
            ast::ExprKind::Builtin(Keyword::_IIF, [_, value, _]) => {
                self.is_string_expression(value)
            }
            ast::ExprKind::Builtin(keyword, _) => keyword.text().ends_with('$'),
            ast::ExprKind::Group(inner) => self.is_string_expression(inner),
            ast::ExprKind::Operation(Operation { first, links }) => {
                let joins = |link: &Link| link.operator == Operator::Binary(BinaryOp::Add);
                links.iter().all(joins) && self.is_string_expression(first)
            }
            ast::ExprKind::Path(path) => is_string(self.predict_type(path)),
            _ => false,
        }
    }

    /// The name in `name()`, unless that is a function call or a member array.
    pub fn as_array_name(&self, expr: &ast::Expr<'a>) -> Option<&'a Name<'a>> {
        let ast::ExprKind::Path(Path { name, subscripts: Some([]), field: None }) = expr.kind
        else {
            return None;
        };
        let item = self.find(name, true).map(|entity| &self[entity].kind);
        let is_member = self.predict_member_element(expr).is_some();
        (!matches!(item, Some(EntityKind::Function(_))) && !is_member).then_some(name)
    }

    /// The name in `expr`, if it has no parentheses and only an array has it.
    pub fn as_bare_array_name(&self, expr: &ast::Expr<'a>) -> Option<&'a Name<'a>> {
        let ast::ExprKind::Path(ast::Path { name, subscripts: None, .. }) = expr.kind else {
            return None;
        };
        (self.find_root(expr).is_none() && self.find(name, true).is_some()).then_some(name)
    }

    pub fn is_same_variable(&self, first: &ast::Expr<'a>, second: &ast::Expr<'a>) -> bool {
        let (ast::ExprKind::Path(a), ast::ExprKind::Path(b)) = (first.kind, second.kind) else {
            return false;
        };
        a.name.word == b.name.word
            && (a.name.suffix == b.name.suffix || self.find_root(first) == self.find_root(second))
    }

    pub fn duplicate_definition_error(&self, name: &Name, earlier: EntityId) -> Diagnostic {
        let entity = &self[earlier];
        let what = match entity.kind {
            EntityKind::Variable(_) => {
                format!("a variable of type {}", self.format_type(entity.ty))
            }
            EntityKind::Array(_) => format!("an array of {}", self.format_type(entity.ty)),
            EntityKind::Constant(_) => "a constant".into(),
            EntityKind::Function(_) => "a function".into(),
        };
        Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span)
            .detail(format!("`{}` is {what}", entity.name))
            .label(entity.name.span, "this makes it so")
    }

    /// The error, if an undeclared `name` cannot be declared implicitly at `level`.
    pub fn reject_implicit_declaration(
        &self,
        level: ScopeLevel,
        name: &Name<'a>,
        is_array: bool,
    ) -> Option<Diagnostic> {
        if is_array && self.config.syntax.reserves_fn_prefix && name.after_fn().is_some() {
            let detail = format!("there is no DEF {name}");
            let error =
                Diagnostic::error(DiagnosticCode::FunctionNotDefined, name.span).detail(detail);
            return Some(error.suggest(self.suggest_function(name).as_deref()));
        }
        let owner = self
            .bindings(level, name.word, is_array)
            .find(|binding| binding.claims_name && self[binding.entity].kind.has_storage())
            .filter(|_| self.config.as_excludes_suffixes)?;
        Some(
            self.duplicate_definition_error(name, owner.entity)
                .hint("a name declared with AS has only that type"),
        )
    }
}

/// Declarations.
impl<'a> SymbolTable<'a> {
    pub fn bind(&mut self, level: ScopeLevel, word: Word<'a>, binding: Binding) {
        let is_module = level == ScopeLevel::Module;
        let scope = if is_module { &mut self.module.scope } else { &mut self.locals.scope };
        scope.bind(significant_prefix(self.config, word), binding);
    }

    pub fn add_entity(
        &mut self,
        level: ScopeLevel,
        name: &Name<'a>,
        ty: Type,
        kind: EntityKind,
        claims_name: bool,
    ) -> EntityId {
        let (symbol, usage) = (self.define_entity_symbol(level, name, ty, &kind), Usage::default());
        let entity =
            self.entities.push(Entity { name: *name, ty, kind, is_global: false, usage, symbol });
        self.bind(level, name.word, Binding { entity, claims_name });
        entity
    }

    /// Binds a parameter's name to the temporary `variable`, which lints and the editor ignore.
    pub fn bind_temporary(&mut self, parameter: &ast::Declared<'a>, variable: VarId, ty: Type) {
        let (name, kind) = (parameter.name, EntityKind::Variable(variable));
        let usage = Usage { is_declared: true, is_assigned: true, is_used: true, first_read: None };
        let entity =
            self.entities.push(Entity { name, ty, kind, is_global: false, usage, symbol: None });
        self.bind(
            self.local_level(),
            name.word,
            Binding { entity, claims_name: parameter.ty.is_some() },
        );
    }

    fn define_entity_symbol(
        &mut self,
        level: ScopeLevel,
        name: &Name,
        ty: Type,
        kind: &EntityKind,
    ) -> Option<SymbolId> {
        let (kind, prefix, suffix) = match kind {
            _ if !self.cross_references.is_enabled() => return None,
            EntityKind::Function(callable) => return self[*callable].symbol,
            EntityKind::Variable(_) => (SymbolKind::Variable, "", ""),
            EntityKind::Array(_) => (SymbolKind::Array, "", "()"),
            EntityKind::Constant(_) => (SymbolKind::Constant, "CONST ", ""),
        };
        let procedure = self.locals.callable.filter(|_| level != ScopeLevel::Module);
        let parent = procedure.and_then(|callable| self[callable].symbol);
        let id = self.cross_references.define(name, kind, parent);
        let declaration = format!("{prefix}{name}{suffix} AS {}", self.format_type(ty));
        let symbol = self.cross_references.get_mut(id)?;
        symbol.declaration = Some(declaration.into());
        symbol.record = self.records.symbol(ty);
        symbol.global = parent.is_none() && self.config.global_variables;
        id
    }

    pub fn make_global(&mut self, entity: EntityId) {
        let entity = &mut self.entities[entity];
        entity.is_global = true;
        if let Some(symbol) = self.cross_references.get_mut(entity.symbol) {
            symbol.global = true;
        }
    }

    /// Makes `entity` refer to the storage of `target`, as COMMON does.
    pub fn alias_entity(&mut self, entity: EntityId, target: EntityId) {
        self.entities[entity].kind = self[target].kind.clone();
    }

    pub(super) fn truncate_entities(&mut self, count: usize) {
        for entity in (count..self.entities.len()).map(EntityId::new) {
            let word = significant_prefix(self.config, self[entity].name.word);
            self.module.scope.unbind(word, entity);
            self.locals.scope.unbind(word, entity);
        }
        truncate_map(&mut self.entities, count);
    }
}

/// Uses, for the editor and the variable lints.
impl<'a> SymbolTable<'a> {
    pub fn add_reference(&mut self, symbol: Option<SymbolId>, span: Span) {
        self.cross_references.add_reference(symbol, span);
    }

    /// Returns `entity`.
    pub fn record_access(&mut self, entity: EntityId, name: &Name, access: Access) -> EntityId {
        self.add_reference(self[entity].symbol, name.span);
        let usage = &mut self.entities[entity].usage;
        usage.is_assigned |= access != Access::Read;
        usage.is_used |= access != Access::Write;
        if access == Access::Read {
            usage.first_read.get_or_insert(name.span);
        }
        entity
    }

    /// Returns whether `entity` was declared already.
    pub fn mark_declared(&mut self, entity: EntityId) -> bool {
        std::mem::replace(&mut self.entities[entity].usage.is_declared, true)
    }

    /// Suppresses the unused-variable warning for the root of `target`.
    pub fn mark_used(&mut self, target: &ast::Expr<'a>) {
        if let Some(entity) = self.find_root(target) {
            self.entities[entity].usage.is_used = true;
        }
    }

    /// For an entity that other code accesses, or that already has a warning.
    pub fn exempt_from_lints(&mut self, entity: EntityId) {
        let usage = &mut self.entities[entity].usage;
        (usage.is_assigned, usage.is_used) = (true, true);
    }
}
