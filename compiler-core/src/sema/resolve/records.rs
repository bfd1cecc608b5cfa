//! TYPE definitions, field access, and the type names after AS.

use qbide_abi::functions::qb64::memory::MAX_ADDRESS;
use qbide_abi::layout::{MAX_RANK, MemRecord};
use qbide_abi::type_descriptor;

use super::scope::{Access, split_at_dot};
use crate::diagnostic::{Diagnostic, DiagnosticCode, find_closest_word};
use crate::hir::{BinaryOp, Expr, ExprKind, Field, MemberArray, Place, Record, Root, Type};
use crate::layout::{encode_owning_type, get_member_ranks, size_of_member};
use crate::sema::Checker;
use crate::sema::expr::fold;
use crate::sema::types::load;
use crate::source::Span;
use crate::syntax::ast::{self, Bounds, Declared, Name, Path, Scalar, TypeName};
use crate::syntax::{equivalent, foreign_word};

/// The size limit of a record or a fixed-length string, in bytes.
const MAX_SIZE: u32 = 16 << 20;
/// The size limit of a type descriptor, which can double with each level of nesting.
const MAX_DESCRIPTOR_SIZE: usize = 256 << 10;
const WORD_SIZE: u32 = size_of::<u64>() as u32;

fn build_size_error(span: Span) -> Diagnostic {
    let error = Diagnostic::error(DiagnosticCode::TypeTooLarge, span);
    error.detail(format!("a record may take {} MB", MAX_SIZE >> 20))
}

impl<'a> Checker<'a> {
    pub fn define_record(&mut self, name: &Name<'a>, fields: &[&Declared<'a>], extent: Span) {
        let record = self.lay_out_record(name, fields);
        if let Some((_, earlier)) = self.symbols.find_record(name.word) {
            let error = Diagnostic::error(DiagnosticCode::DuplicateDefinition, name.span);
            let error = error.detail(format!("there is a TYPE {name} already"));
            return self.report(error.label(earlier, "it is defined here"));
        }
        let id = self.symbols.define_record(&mut self.hir, name, record, extent);
        for (index, field) in fields.iter().enumerate() {
            if let Some(error) = self.symbols.define_field(&self.hir, id, index, &field.name) {
                self.report(error);
            }
        }
    }

    fn lay_out_record(&mut self, name: &Name, declared: &[&Declared<'a>]) -> Record {
        let (mut fields, mut owning_fields, mut size) = (Vec::new(), Vec::new(), 0_u32);
        let mut descriptor_size = 0;
        for item in declared {
            let mut ty = self.check_field_type(item);
            let mut descriptor = encode_owning_type(self.hir.program(), ty);
            let offset = if descriptor.is_some() { size.next_multiple_of(WORD_SIZE) } else { size };
            descriptor_size += descriptor.as_ref().map_or(0, Vec::len);
            if offset + self.hir.storage_size(ty) as u32 > MAX_SIZE {
                self.report(build_size_error(item.name.span));
                (ty, descriptor) = (Type::Invalid, None);
            } else if descriptor_size > MAX_DESCRIPTOR_SIZE {
                let error = Diagnostic::error(DiagnosticCode::TypeTooLarge, item.name.span);
                self.report(error.detail("it has too many fields that are strings or _DYNAMIC"));
                (ty, descriptor, descriptor_size) = (Type::Invalid, None, 0);
            }
            fields.push(Field { name: item.name.word.0.into(), ty, offset });
            owning_fields.extend(descriptor.map(|descriptor| (offset, descriptor)));
            size = offset + self.hir.storage_size(ty) as u32;
        }
        if declared.is_empty() {
            let error = Diagnostic::error(DiagnosticCode::ElementNotDefined, name.span);
            self.report(error.detail("a TYPE needs at least one field"));
        }
        let size = if owning_fields.is_empty() { size } else { size.next_multiple_of(WORD_SIZE) };
        let descriptor = type_descriptor::encode_record(size, &owning_fields);
        Record { name: name.to_string(), fields, size, array: None, descriptor }
    }

    fn check_field_type(&mut self, item: &Declared<'a>) -> Type {
        let ty = self.check_declared_type(item);
        if ty == Type::String && !self.config.syntax.has_owning_records {
            let error =
                Diagnostic::error(DiagnosticCode::FixedLengthStringRequired, item.name.span);
            let error = error.detail("a record has no room for a string that can grow");
            self.report(error.hint("give it a length: AS STRING * 20"));
        }
        match item.bounds {
            Some(bounds) if ty != Type::Invalid => {
                self.check_member_array(item, ty, bounds).unwrap_or(Type::Invalid)
            }
            _ => ty,
        }
    }

    fn check_member_array(
        &mut self,
        item: &Declared<'a>,
        element: Type,
        written: &[Bounds<'a>],
    ) -> Option<Type> {
        let mut bounds = Vec::with_capacity(written.len());
        for pair in written {
            let (lower, upper) = self.check_bounds(pair);
            let lower =
                fold::as_integer(&self.require_constant(lower, &pair.lower.unwrap_or(pair.upper)));
            let upper = fold::as_integer(&self.require_constant(upper, &pair.upper));
            match (i32::try_from(lower?), i32::try_from(upper?)) {
                (Ok(lower), Ok(upper)) if lower <= upper => bounds.push((lower, upper)),
                _ => {
                    let error = Diagnostic::error(DiagnosticCode::IllegalNumber, pair.upper.span);
                    self.report(
                        error.detail("bounds are LONGs, and the lower one is not the greater"),
                    );
                    return None;
                }
            }
        }
        if !(1..=MAX_RANK).contains(&bounds.len()) {
            let error = Diagnostic::error(DiagnosticCode::WrongNumberOfDimensions, item.name.span);
            self.report(error.detail(format!("an array has from 1 to {MAX_RANK}")));
            return None;
        }
        let array = MemberArray { element, bounds, is_dynamic: item.is_dynamic };
        if size_of_member(self.hir.program(), &array) > MAX_SIZE.into() {
            self.report(build_size_error(item.name.span));
            return None;
        }
        Some(self.symbols.intern_member_array(&mut self.hir, &item.name, array))
    }

    /// Resolves the fields and subscripts in `path`, starting from the record at `place`.
    pub fn check_field_path(
        &mut self,
        mut place: Place,
        path: &Path<'a>,
        access: Access,
    ) -> Option<Expr> {
        let mut is_address = false;
        for part in path.parts() {
            let mut rest = Some(part.name);
            while let Some(dotted) = rest {
                let halves = split_at_dot(&dotted);
                let name = halves.map_or(dotted, |(head, _)| head);
                let Some((ty, offset)) = self.symbols.use_field(place.ty, &name) else {
                    return self.report_undefined_field(place.ty, &name).map(load);
                };
                is_address = self.symbols.is_mem_type(place.ty) && offset < MemRecord::KEY;
                (place.ty, place.offset, rest) =
                    (ty, place.offset + offset, halves.map(|(_, after)| after));
            }
            if let Some(subscripts) = part.subscripts {
                place = self.check_member_element(place, subscripts, part.name.span)?;
            }
        }
        let value = load(Some(place).filter(|it| it.ty != Type::Invalid)?);
        if !is_address || access != Access::Read {
            return Some(value);
        }
        // The mask changes no real offset or size. It bounds sums with one, for loop versioning.
        let mask = Expr { kind: ExprKind::Integer(MAX_ADDRESS), ty: value.ty };
        Some(Expr {
            ty: value.ty,
            kind: ExprKind::Binary(BinaryOp::And, value.into(), mask.into()),
        })
    }

    /// With no `subscripts`, returns the whole `member`.
    fn check_member_element(
        &mut self,
        member: Place,
        subscripts: &[ast::Expr<'a>],
        span: Span,
    ) -> Option<Place> {
        let checked = Vec::from_iter(subscripts.iter().map(|it| self.check_integer(it)));
        let ty = self.hir.program().element_type(member.ty);
        if checked.is_empty() && ty != member.ty {
            return Some(member);
        }
        self.check_member_rank(member.ty, checked.len(), span).then(|| Place {
            root: Root::in_member(member, checked),
            offset: 0,
            ty,
        })
    }

    /// Returns whether a field of type `ty` is an array that can have `rank` dimensions.
    pub fn check_member_rank(&mut self, ty: Type, rank: usize, span: Span) -> bool {
        let (code, detail) = match self.hir.program().as_member_array(ty) {
            _ if ty == Type::Invalid => return false,
            None => (DiagnosticCode::ArrayNotDefined, "this field is not an array".into()),
            Some(array) if get_member_ranks(array).contains(&rank) => return true,
            Some(array) => (
                DiagnosticCode::WrongNumberOfDimensions,
                format!("its TYPE gives it {}", array.bounds.len()),
            ),
        };
        self.report(Diagnostic::error(code, span).detail(detail));
        false
    }

    fn report_undefined_field(&mut self, ty: Type, name: &Name) -> Option<Place> {
        let error = Diagnostic::error(DiagnosticCode::ElementNotDefined, name.span);
        let error = error
            .detail(format!("the type {} has no field `{name}`", self.symbols.format_type(ty)));
        match ty {
            Type::Invalid => {}
            Type::Record(record) => {
                let fields = self.hir.program().records[record].fields.iter();
                let error =
                    error.suggest(find_closest_word(name.word.0, fields.map(|field| &*field.name)));
                self.report(error);
            }
            _ => self.report(error),
        }
        None
    }

    pub fn resolve_type(&mut self, type_name: &TypeName<'a>) -> Type {
        match type_name {
            TypeName::Scalar(scalar) => self.exprs.scalar_type(*scalar),
            TypeName::FixedString(length) => self.resolve_fixed_string(length),
            TypeName::Record(name) => self.resolve_record_type(name),
            TypeName::Mem(span) => self.symbols.get_or_define_mem_type(&mut self.hir, *span),
            TypeName::Any(span) => {
                let error = Diagnostic::error(DiagnosticCode::SyntaxError, *span);
                self.report(error.detail("only a DECLARE can leave a type open"));
                Type::Invalid
            }
        }
    }

    fn resolve_fixed_string(&mut self, expr: &ast::Expr<'a>) -> Type {
        let length = self.check_integer(expr);
        let Some(length) = fold::as_integer(&self.require_constant(length, expr)) else {
            return Type::Invalid;
        };
        if !(1..=MAX_SIZE.into()).contains(&length) {
            let detail = format!("a fixed length is from 1 to {MAX_SIZE}");
            self.report(Diagnostic::error(DiagnosticCode::IllegalNumber, expr.span).detail(detail));
            return Type::Invalid;
        }
        Type::FixedString(length as u32)
    }

    fn resolve_record_type(&mut self, name: &Name<'a>) -> Type {
        if let Some(ty) = self.symbols.use_record(name) {
            return ty;
        }
        let detail =
            foreign_word(name.word.0).unwrap_or_else(|| format!("no TYPE {name} is above"));
        let scalars = Scalar::CLASSIC.map(Scalar::name);
        let known = scalars.iter().map(|name| &**name).chain(self.symbols.record_names());
        let error = Diagnostic::error(DiagnosticCode::TypeNotDefined, name.span).detail(detail);
        let error = error
            .suggest(find_closest_word(name.word.0, known))
            .override_hint(equivalent(name.word.0));
        if !name.word.0.is_empty() {
            self.report(error);
        }
        Type::Invalid
    }
}
