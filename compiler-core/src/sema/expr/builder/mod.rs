//! Constructors of typed HIR expressions, which apply the dialect's typing rules.
//!
//! They insert conversions and fold constants. They depend on no names and never report errors:
//! an operation that fails to fold stays in the program and fails at run time.

pub mod interpreted;
mod literals;
mod narrowing;
pub mod operators;
pub mod runtime_calls;
pub mod wrapping;

use super::fold;
use crate::dialect::DialectConfig;
use crate::hir::{Expr, ExprKind, NumType, Type};
use crate::sema::types::{
    INVALID, integer_constant, is_integer, scalar_of, scalar_type, string_constant,
};
use crate::syntax::ast::Scalar;

pub struct ExprBuilder {
    config: &'static DialectConfig,
    /// The current expression will be assigned to a DOUBLE, which affects the type of VAL.
    assigns_double: bool,
    /// The current expression is the value of a CONST.
    in_constant: bool,
}

impl ExprBuilder {
    pub fn new(config: &'static DialectConfig) -> Self {
        Self { config, assigns_double: false, in_constant: false }
    }

    pub fn set_assigns_double(&mut self, assigns_double: bool) {
        self.assigns_double = assigns_double;
    }

    pub fn scalar_type(&self, scalar: Scalar) -> Type {
        scalar_type(self.config, scalar)
    }

    pub fn is_in_constant(&self) -> bool {
        self.in_constant
    }

    pub fn set_in_constant(&mut self, in_constant: bool) {
        self.in_constant = in_constant;
    }

    /// The type of a literal or a constant that has `suffix`.
    pub fn literal_type(&self, suffix: Scalar) -> Type {
        match suffix {
            Scalar::Single if self.wraps() => Type::Num(NumType::WideF32),
            _ => self.scalar_type(suffix),
        }
    }

    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        scalar_of(self.config, ty)
    }

    /// Converts a numeric or invalid `value` to `ty`, folding a constant.
    pub fn convert(&self, mut value: Expr, ty: Type) -> Expr {
        match value.ty {
            Type::Invalid => return INVALID,
            from if from == ty => return value,
            Type::Num(NumType::WideF32)
                if ty == Type::Num(NumType::F32) && !fold::is_constant(&value) =>
            {
                return self.narrow_to_single(value);
            }
            Type::Num(from)
                if self.wraps()
                    && let Type::Num(to) = ty =>
            {
                return self.convert_wrapping(value, from, to);
            }
            from if self.config.is_interpreted() && is_integer(ty) && !is_integer(from) => {
                value = self.round_for_conversion(value);
            }
            _ => {}
        }
        let folded =
            fold::convert(&value, ty).and_then(Result::ok).filter(|it| !self.exceeds_mbf_range(it));
        Expr { kind: folded.unwrap_or_else(|| ExprKind::Convert(Box::new(value))), ty }
    }

    /// Converts `value` to the type that a variable would hold it in.
    pub fn round_to_declared(&self, value: Expr) -> Expr {
        let Type::Num(ty) = value.ty else { return value };
        self.convert(value, Type::Num(ty.to_declared()))
    }

    /// Zero, or the empty string.
    pub fn zero_value(&self, ty: Type) -> Expr {
        if ty == Type::String { string_constant([]) } else { self.convert(integer_constant(0), ty) }
    }
}
