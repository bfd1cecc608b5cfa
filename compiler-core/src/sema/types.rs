//! Predicates on types, the dialect's scalar types, and constant expressions.

use crate::dialect::DialectConfig;
use crate::hir::{Argument, Expr, ExprKind, NumType, Place, Root, Type, VarId};
use crate::syntax::ast::Scalar;

pub const INVALID: Expr = Expr { kind: ExprKind::Invalid, ty: Type::Invalid };

pub fn is_integer(ty: Type) -> bool {
    matches!(ty, Type::Num(number) if number.is_integer())
}

pub fn as_number(ty: Type) -> Option<NumType> {
    if let Type::Num(number) = ty { Some(number) } else { None }
}

pub fn is_string(ty: Type) -> bool {
    matches!(ty, Type::String | Type::FixedString(_))
}

/// The type of the value that is loaded from a place of type `ty`.
pub fn loaded_type(ty: Type) -> Type {
    if is_string(ty) { Type::String } else { ty }
}

pub fn scalar_type(config: &DialectConfig, scalar: Scalar) -> Type {
    Type::Num(match scalar {
        Scalar::Integer => NumType::integer_with_bits(config.integer_bits),
        Scalar::Long => NumType::integer_with_bits(2 * config.integer_bits),
        Scalar::Single => NumType::F32,
        Scalar::Double => NumType::F64,
        Scalar::String => return Type::String,
        Scalar::FixedString(length) => return Type::FixedString(length.into()),
        Scalar::Byte => NumType::I8,
        Scalar::Integer64 => NumType::I64,
        Scalar::Offset => NumType::Offset,
        Scalar::Float => NumType::Float,
        Scalar::UnsignedByte => NumType::U8,
        Scalar::UnsignedInteger => NumType::U16,
        Scalar::UnsignedLong => NumType::U32,
        Scalar::UnsignedInteger64 => NumType::U64,
        Scalar::UnsignedOffset => NumType::UnsignedOffset,
        Scalar::Bit(count) => NumType::Bit(count),
        Scalar::UnsignedBit(count) => NumType::UnsignedBit(count),
    })
}

/// The inverse of [`scalar_type`], except that every string gives `Scalar::String`.
pub fn scalar_of(config: &DialectConfig, ty: Type) -> Option<Scalar> {
    let ty = match ty {
        Type::Num(NumType::Bit(count)) => return Some(Scalar::Bit(count)),
        Type::Num(NumType::UnsignedBit(count)) => return Some(Scalar::UnsignedBit(count)),
        Type::Num(number) => Type::Num(number.to_declared()),
        _ => loaded_type(ty),
    };
    Scalar::named().find(|&scalar| scalar_type(config, scalar) == ty)
}

pub fn integer_constant(value: i64) -> Expr {
    let ty = if i32::try_from(value).is_ok() { NumType::I32 } else { NumType::I64 };
    Expr { kind: ExprKind::Integer(value), ty: Type::Num(ty) }
}

pub fn string_constant(bytes: impl Into<Box<[u8]>>) -> Expr {
    Expr { kind: ExprKind::String(bytes.into()), ty: Type::String }
}

pub fn flag_argument(is_set: bool) -> Argument {
    integer_constant(is_set.into()).into()
}

impl From<Expr> for Argument {
    fn from(value: Expr) -> Self {
        Self::Value(value)
    }
}

pub fn variable_place(variable: VarId, ty: Type) -> Place {
    Place { root: Root::Variable(variable), offset: 0, ty }
}

pub fn load(place: Place) -> Expr {
    Expr { ty: loaded_type(place.ty), kind: ExprKind::Load(place) }
}

/// Whether a FUNCTION of type `ty` stores its result through a hidden parameter.
pub fn is_returned_by_reference(ty: Type) -> bool {
    matches!(ty, Type::Record(_) | Type::FixedString(_))
}
