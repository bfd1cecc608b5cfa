//! QB64's conversions between numeric types, bytes and text.

use qbide_abi::arithmetic;
use qbide_abi::functions::qb64::numbers;
use qbide_abi::functions::text;

use super::{Operand, as_float, make_intrinsic};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, Intrinsic, NumType, Type};
use crate::sema::Checker;
use crate::sema::expr::builder::ExprBuilder;
use crate::sema::expr::fold;
use crate::sema::types::{as_number, flag_argument, integer_constant};
use crate::syntax::ast::{self, Scalar};

/// The number of bytes of `ty` in the strings of _MK$ and _CV.
fn make_size_argument(ty: NumType) -> Argument {
    let size = if ty.is_integer() { ty.bit_count().div_ceil(8) } else { ty.size() };
    integer_constant(size.into()).into()
}

impl<'a> Checker<'a> {
    /// Checks an argument that names a numeric type.
    fn check_numeric_type(&mut self, expr: &ast::Expr<'a>) -> Option<NumType> {
        match expr.kind {
            ast::ExprKind::Type(name) => match self.resolve_type(name) {
                Type::Num(ty) => return Some(ty),
                Type::Invalid => return None,
                _ => {}
            },
            ast::ExprKind::Missing => return None,
            _ => {}
        }
        let error = Diagnostic::error(DiagnosticCode::TypeMismatch, expr.span);
        self.report(error.detail("expected the name of a numeric type, such as LONG"));
        None
    }

    fn check_text_argument(&mut self, expr: &ast::Expr<'a>) -> Option<Argument> {
        Some(self.check_string(expr)).filter(|text| text.ty != Type::Invalid).map(Argument::Value)
    }

    /// _CAST truncates a float, as a cast in C does.
    pub(super) fn check_cast(
        &mut self,
        name: &ast::Expr<'a>,
        expr: &ast::Expr<'a>,
    ) -> Option<Expr> {
        let (ty, operand) = (self.check_numeric_type(name), self.check_numeric_operand(expr));
        let (ty, Operand { mut value, ty: from, .. }) = ty.zip(operand)?;
        if ty.is_integer() && !from.is_integer() {
            value = self
                .exprs
                .convert_to(self.exprs.apply_unary(Intrinsic::Fix, value, from), NumType::I64);
        }
        Some(self.exprs.convert_to(value, ty))
    }

    pub(super) fn check_pack(
        &mut self,
        name: &ast::Expr<'a>,
        expr: &ast::Expr<'a>,
    ) -> Option<Expr> {
        let (ty, operand) = (self.check_numeric_type(name), self.check_numeric_operand(expr));
        let (ty, operand) = ty.zip(operand)?;
        let function = match ty {
            NumType::F32 => &text::MKS,
            _ if ty.is_integer() => &numbers::PACK_SIZED_INTEGER,
            _ => &numbers::PACK_PADDED_DOUBLE,
        };
        let value = self.exprs.convert_to(operand.value, ty);
        Some(self.exprs.runtime_call(function, [value.into(), make_size_argument(ty)]))
    }

    pub(super) fn check_unpack(
        &mut self,
        scalar: Option<Scalar>,
        arguments: &[ast::Expr<'a>],
    ) -> Option<Expr> {
        let ty = match scalar {
            Some(scalar) => as_number(self.exprs.scalar_type(scalar)),
            None => self.check_numeric_type(&arguments[0]),
        };
        let (ty, bytes) = ty.zip(self.check_text_argument(arguments.last()?))?;
        let function = match ty {
            NumType::F32 => &text::CVS,
            _ if ty.is_integer() => &numbers::UNPACK_SIZED_INTEGER,
            _ => &text::CVD,
        };
        let value = self.exprs.runtime_call(function, [bytes, make_size_argument(ty)]);
        Some(self.exprs.convert_to(value, ty))
    }

    /// An integer type only chooses between the signed and the unsigned 64-bit result.
    pub(super) fn check_val(
        &mut self,
        expr: &ast::Expr<'a>,
        name: Option<&ast::Expr<'a>>,
    ) -> Option<Expr> {
        let text = self.check_text_argument(expr);
        let ty = name.map_or(Some(NumType::Float), |name| self.check_numeric_type(name));
        let (ty, text) = ty.zip(text)?;
        Some(if ty.is_integer() {
            let value = self
                .exprs
                .runtime_call(&numbers::VAL_TRUNCATED, [text, flag_argument(ty.is_unsigned())]);
            self.exprs.convert_to(value, if ty.is_unsigned() { NumType::U64 } else { NumType::I64 })
        } else {
            // The call itself is retyped, so that a conversion to an integer can recognise it.
            let call = self.exprs.runtime_call(&numbers::VAL_UNBOUNDED, [text]);
            self.exprs.convert_to(Expr { ty: Type::Num(NumType::Float), ..call }, ty)
        })
    }
}

impl ExprBuilder {
    /// CINT, CLNG and CSNG, which report an overflow. CSNG does not round.
    pub(super) fn convert_checked(
        &self,
        Operand { value, ty: from, .. }: Operand,
        to: Scalar,
    ) -> Expr {
        let ty = as_number(self.literal_type(to)).expect("the type is numeric");
        let fits = match (fold::as_integer(&value), as_float(&value)) {
            (_, Some(number)) if ty.is_integer() => {
                arithmetic::to_integer(number).is_ok_and(|it| ty.wrap(it) == it)
            }
            (Some(number), _) if ty.is_integer() => {
                ty.wrap(number) == number && (number >= 0 || !from.is_unsigned())
            }
            (_, Some(number)) => arithmetic::to_single(number).is_ok(),
            _ if ty.is_integer() => from.is_integer() && ty.contains(from),
            _ => from <= ty,
        };
        match fits {
            true if from == NumType::F32 && !ty.is_integer() => value,
            // By way of 64 bits, since a conversion to 16 would round twice.
            true if ty.is_integer() && !from.is_integer() => {
                self.convert_to(self.convert_to(value, NumType::I64), ty)
            }
            true => self.convert_to(value, ty),
            false => make_intrinsic(Intrinsic::CheckedConvert, [value], ty),
        }
    }

    /// STR$
    pub(super) fn format_number(&self, Operand { value, ty, .. }: Operand) -> Expr {
        let function = match ty {
            _ if ty.prints_unsigned_64() => &numbers::STR_UNSIGNED,
            _ if ty.is_integer() => &text::STR_INTEGER,
            _ if ty.is_single() => &text::STR_SINGLE_CLASSIC,
            _ => &text::STR_DOUBLE_CLASSIC,
        };
        self.runtime_call(function, [value.into()])
    }

    /// _TOSTR$
    pub(super) fn format_general(&self, operand: Operand, digit_count: Option<Operand>) -> Expr {
        let letter = match operand.ty {
            ty if ty.is_integer() => {
                return self.runtime_call(&text::LTRIM, [self.format_number(operand).into()]);
            }
            NumType::F64 => b'D',
            NumType::Float => b'F',
            _ => b'E',
        };
        let value = self.convert_to(operand.value, operand.ty.to_declared());
        let digit_count = digit_count.map_or(Argument::Omitted, |count| count.value.into());
        self.runtime_call(
            &numbers::TOSTR,
            [value.into(), digit_count, integer_constant(letter.into()).into()],
        )
    }

    /// HEX$, OCT$ and _BIN$. A negative variable shows all the bits of its type.
    pub(super) fn format_in_radix(&self, operand: Operand, digit_bits: u8) -> Expr {
        let is_variable = matches!(operand.value.kind, crate::hir::ExprKind::Load(_));
        let (function, width) = match operand.inferred_type.bit_count() {
            _ if !operand.ty.is_integer() => (&numbers::RADIX_FLOAT, 32),
            64 if !is_variable => (&numbers::RADIX_INTEGER, 16),
            width => (&numbers::RADIX_INTEGER, width),
        };
        let sizes = [width, digit_bits.into()].map(|size| integer_constant(size.into()).into());
        self.runtime_call(function, [operand.value.into()].into_iter().chain(sizes))
    }
}
