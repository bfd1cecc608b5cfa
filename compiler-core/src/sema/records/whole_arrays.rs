//! Operations on a whole array that may be a member: assignment, REDIM, ERASE, its bounds and LEN.

use qbide_abi::functions::qb64::records;
use qbide_abi::functions::storage;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, ArrayId, DimMode, Expr, ExprKind, Op, Place, Type};
use crate::layout::encode_array_type;
use crate::sema::Checker;
use crate::sema::expr::fold;
use crate::sema::resolve::array_table::Allocation;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, flag_argument, integer_constant, string_constant};
use crate::source::Span;
use crate::syntax::ast::{self, Declared, Path, Scalar};

/// An array variable or a member array, as the runtime takes it.
#[derive(Clone)]
pub struct WholeArray {
    address: Argument,
    descriptor: Argument,
    element: Type,
}

impl WholeArray {
    pub(super) fn into_arguments(self) -> impl Iterator<Item = Argument> {
        [self.address, self.descriptor].into_iter()
    }
}

/// Whether `expr` ends with `()`.
fn has_empty_subscripts(expr: &ast::Expr) -> bool {
    let ast::ExprKind::Path(path) = expr.kind else { return false };
    path.parts().last().is_some_and(|last| matches!(last.subscripts, Some([])))
}

impl<'a> Checker<'a> {
    pub(super) fn describe_array(&self, array: ArrayId) -> WholeArray {
        let element = self.hir.array(array).element;
        let descriptor = string_constant(encode_array_type(self.hir.program(), element)).into();
        WholeArray { address: Argument::Array(array), descriptor, element }
    }

    pub(super) fn describe_member(&self, member: Place) -> WholeArray {
        let (descriptor, element) =
            (self.make_type_argument(member.ty), self.hir.program().element_type(member.ty));
        WholeArray { address: Argument::Place(member), descriptor, element }
    }

    pub(super) fn new_temporary_array(&mut self, element: Type, rank: usize) -> ArrayId {
        let array = self.hir.add_array(self.get_temporary_level(), String::new(), element);
        self.hir.set_array_rank(array, rank as u8);
        self.arrays.add(array, Allocation::Dynamic, 0);
        array
    }

    /// Without `resizes`, a `target` that is dimensioned must have the bounds of `source`.
    pub(super) fn make_array_copy(
        &self,
        target: WholeArray,
        source: WholeArray,
        resizes: bool,
    ) -> Expr {
        let arguments = target.into_arguments().chain(source.into_arguments());
        self.exprs.runtime_call(&records::COPY_ARRAY, arguments.chain([flag_argument(resizes)]))
    }

    fn check_whole_array(&mut self, expr: &ast::Expr<'a>, access: Access) -> Option<WholeArray> {
        if self.symbols.predict_member_element(expr).is_some() {
            return self.check_place(expr, access).map(|member| self.describe_member(member));
        }
        self.check_array_operand(expr, access).map(|array| self.describe_array(array))
    }

    /// Checks `target() = source()`. Returns false if `target` is not a whole array.
    pub fn check_array_assignment(
        &mut self,
        target: &ast::Expr<'a>,
        source: &ast::Expr<'a>,
    ) -> bool {
        if !self.config.syntax.has_owning_records || !has_empty_subscripts(target) {
            return false;
        }
        if !has_empty_subscripts(source) {
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, source.span);
            self.report(error.detail("a whole array takes another, written as name()"));
            self.check_muted(std::slice::from_ref(source));
            return true;
        }
        let copy =
            self.check_array_copy(std::slice::from_ref(source), std::slice::from_ref(target));
        self.hir.emit_all(copy.map(Op::Eval));
        true
    }

    /// `_ARRAYCOPY`. `source` is an array and the ends of its ranges, and `target` is an array and
    /// its first subscripts.
    pub(super) fn check_array_copy(
        &mut self,
        source: &[ast::Expr<'a>],
        target: &[ast::Expr<'a>],
    ) -> Option<Expr> {
        let ([source, ends @ ..], [target, starts @ ..]) = (source, target) else { return None };
        let from = self.check_whole_array(source, Access::Reference);
        let (to, from) = self.check_whole_array(target, Access::Reference).zip(from)?;
        if to.element != from.element && ![to.element, from.element].contains(&Type::Invalid) {
            let [expected, found] = [to, from].map(|it| self.symbols.format_type(it.element));
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, source.span);
            self.report(
                error.detail(format!("expected an array of {expected}, found one of {found}")),
            );
            return None;
        }
        if ends.is_empty() && starts.is_empty() {
            return Some(self.make_array_copy(to, from, false));
        }
        let numbers = [ends, starts].map(|list| {
            let checked = list.iter().map(|it| self.check_integer(it)).collect();
            self.encode_integers(checked)
        });
        let arguments = to.into_arguments().chain(from.into_arguments()).chain(numbers);
        Some(self.exprs.runtime_call(&records::COPY_REGION, arguments))
    }

    /// One string argument that holds a list of integers.
    fn encode_integers(&self, integers: Vec<Expr>) -> Argument {
        let encode =
            |integer: Expr| self.exprs.runtime_call(&records::ENCODE_INTEGER, [integer.into()]);
        let parts =
            integers.into_iter().map(encode).chain([string_constant([]), string_constant([])]);
        Expr { kind: ExprKind::Concat(parts.collect()), ty: Type::String }.into()
    }

    /// Checks an `item` of REDIM. Returns false if it is not a member array.
    pub fn check_member_redim(&mut self, item: &Declared<'a>, mode: DimMode) -> bool {
        let dotted = Path { name: item.name, subscripts: Some(&[]), field: None };
        let (Some(bounds), path) = (item.bounds, item.member.unwrap_or(&dotted)) else {
            return false;
        };
        if item.member.is_none() && self.symbols.find_record_variable(path).is_none() {
            return false;
        }
        let span = path.parts().fold(item.name.span, |span, part| span.to(part.name.span));
        let ExprKind::Load(member) = self.check_path(path, Access::Write, span).kind else {
            return true;
        };
        let declared = item.ty.map(|ty| self.resolve_type(&ty));
        if !self.check_member_shape(member.ty, bounds.len(), declared, span) {
            return true;
        }
        let ends =
            bounds.iter().flat_map(|bounds| <[Expr; 2]>::from(self.check_bounds(bounds))).collect();
        let arguments = [self.encode_integers(ends), integer_constant(mode as i64).into()];
        self.emit_runtime_call(
            &records::REDIM_MEMBER,
            self.describe_member(member).into_arguments().chain(arguments),
        );
        true
    }

    /// Returns whether a field of type `ty` is an array that can have `rank` and the `declared` type.
    fn check_member_shape(
        &mut self,
        ty: Type,
        rank: usize,
        declared: Option<Type>,
        span: Span,
    ) -> bool {
        if !self.check_member_rank(ty, rank, span) {
            return false;
        }
        let element = self.hir.program().element_type(ty);
        if let Some(other) = declared.filter(|&it| it != element && it != Type::Invalid) {
            let [expected, found] = [element, other].map(|it| self.symbols.format_type(it));
            let error = Diagnostic::error(DiagnosticCode::TypeMismatch, span);
            self.report(error.detail(format!("its elements are {expected}, not {found}")));
            return false;
        }
        true
    }

    pub fn check_member_erase(&mut self, expr: &ast::Expr<'a>) {
        if let Some(member) = self.check_whole_array(expr, Access::Write) {
            self.emit_runtime_call(&records::ERASE_ELEMENTS, member.into_arguments());
        }
    }

    /// LBOUND or UBOUND of the member array `expr`.
    pub fn check_member_bound(
        &mut self,
        upper: bool,
        expr: &ast::Expr<'a>,
        dimension: Option<&ast::Expr<'a>>,
    ) -> Expr {
        let member = self.check_place(expr, Access::Reference);
        let dimension = dimension.map_or(integer_constant(1), |it| self.check_integer(it));
        let Some(member) = member else { return INVALID };
        let array = self.hir.program().as_member_array(member.ty).filter(|it| !it.is_dynamic);
        let index = fold::as_integer(&dimension).map(|it| (it as usize).wrapping_sub(1));
        let bound = match array.zip(index).and_then(|(array, index)| array.bounds.get(index)) {
            Some(&(low, high)) if member.root.subscripts().is_empty() => {
                integer_constant(if upper { high } else { low }.into())
            }
            _ => {
                let arguments = self.describe_member(member).into_arguments();
                let arguments = arguments.chain([dimension.into(), flag_argument(upper)]);
                self.exprs.runtime_call(&records::MEMBER_BOUND, arguments)
            }
        };
        self.exprs.convert(bound, self.exprs.scalar_type(Scalar::Long))
    }

    /// LEN of `expr`, if that is a whole array.
    pub fn check_array_len(&mut self, expr: &ast::Expr<'a>) -> Option<Expr> {
        let is_member = self.symbols.predict_member_element(expr).is_some();
        if !is_member
            && (!self.config.syntax.has_owning_records
                || self.symbols.as_array_name(expr).is_none())
        {
            return None;
        }
        let array = self.check_whole_array(expr, Access::Reference);
        let Some(array) = array.filter(|it| self.require_plain_data(it.element, expr.span)) else {
            return Some(INVALID);
        };
        let function = if is_member { &records::MEMBER_SIZE } else { &storage::ARRAY_SIZE };
        Some(self.exprs.runtime_call(function, array.into_arguments()))
    }

    /// As [`Self::require_plain_record`], and also rejects a variable-length string.
    pub(super) fn require_plain_data(&mut self, ty: Type, span: Span) -> bool {
        if ty == Type::String {
            let error = Diagnostic::error(DiagnosticCode::FixedLengthStringRequired, span);
            self.report(error.detail("a string that can grow is not at one address"));
        }
        ty != Type::String && ty != Type::Invalid && self.require_plain_record(ty, span)
    }
}
