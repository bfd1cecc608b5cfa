//! QB64's rows of the numeric types, and the mathematical and bit functions.

use std::f64::consts::PI;

use qbide_abi::arithmetic::MathFunction as Math;

use self::NumericFunction::*;
use crate::builtins::{Builtin, QB64, Role, Scalar, Special, SpecialFunction, grammar, special};
use crate::hir::{BinaryOp, Intrinsic};

/// A function whose result type depends on its arguments, or that is folded or compiled inline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumericFunction {
    /// ABS, INT, FIX, SQR or SGN.
    Unary(Intrinsic),
    Elementary(Math),
    /// Multiplies by the `f64` with these bits.
    Scale(u64),
    /// As `Scale`, but divides inside a CONST, as QB64 does.
    InvertibleScale(u64),
    Pi,
    Atan2,
    Hypot,
    Ceil,
    Round,
    /// CINT, CLNG or CSNG.
    Checked(Scalar),
    Cast,
    /// _MIN, _MAX or _CLAMP.
    Extremum(Intrinsic),
    Shift(Intrinsic),
    Rotate {
        is_left: bool,
    },
    ReadBit,
    /// Combines a value with the mask of one bit, or for AND with its complement.
    ChangeBit(BinaryOp),
    Pack,
    /// With no type, the first argument names it.
    Unpack(Option<Scalar>),
    Val,
    Str,
    ToStr,
    /// HEX$, OCT$ or _BIN$, with the number of bits in a digit.
    Radix(u8),
}

const fn numeric(form: &'static str, function: NumericFunction) -> Builtin {
    special(Role::Function, form, Special::Function(SpecialFunction::Numeric(function))).only(QB64)
}

const fn scale(form: &'static str, factor: f64) -> Builtin {
    numeric(form, Scale(factor.to_bits()))
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    grammar("_DEFINE letter[-letter] [, letter]... AS type"),
    numeric("ABS(number)", Unary(Intrinsic::Abs)),
    numeric("INT(number)", Unary(Intrinsic::Int)),
    numeric("FIX(number)", Unary(Intrinsic::Fix)),
    numeric("SQR(number)", Unary(Intrinsic::Sqr)),
    numeric("SGN(number)", Unary(Intrinsic::Sgn)),
    numeric("SIN(angle)", Elementary(Math::Sin)),
    numeric("COS(angle)", Elementary(Math::Cos)),
    numeric("TAN(angle)", Elementary(Math::Tan)),
    numeric("ATN(number)", Elementary(Math::Atn)),
    numeric("EXP(number)", Elementary(Math::Exp)),
    numeric("LOG(number)", Elementary(Math::Log)),
    numeric("_ASIN(number)", Elementary(Math::Asin)),
    numeric("_ACOS(number)", Elementary(Math::Acos)),
    numeric("_SINH(number)", Elementary(Math::Sinh)),
    numeric("_COSH(number)", Elementary(Math::Cosh)),
    numeric("_TANH(number)", Elementary(Math::Tanh)),
    numeric("_ASINH(number)", Elementary(Math::Asinh)),
    numeric("_ACOSH(number)", Elementary(Math::Acosh)),
    numeric("_ATANH(number)", Elementary(Math::Atanh)),
    numeric("_SEC(angle)", Elementary(Math::Sec)),
    numeric("_CSC(angle)", Elementary(Math::Csc)),
    numeric("_COT(angle)", Elementary(Math::Cot)),
    numeric("_SECH(number)", Elementary(Math::Sech)),
    numeric("_CSCH(number)", Elementary(Math::Csch)),
    numeric("_COTH(number)", Elementary(Math::Coth)),
    numeric("_ARCSEC(number)", Elementary(Math::Arcsec)),
    numeric("_ARCCSC(number)", Elementary(Math::Arccsc)),
    numeric("_ARCCOT(number)", Elementary(Math::Arccot)),
    scale("_D2R(degrees)", PI / 180.0),
    scale("_R2D(radians)", 180.0 / PI),
    // These two factors have the 16 digits that QB64 gives them.
    scale("_D2G(degrees)", 1.111_111_111_111_111),
    numeric("_G2R(gradians)", InvertibleScale(0.015_707_963_267_948_96f64.to_bits())),
    scale("_G2D(gradians)", 0.9),
    numeric("_R2G(radians)", InvertibleScale(63.661_977_236_758_16f64.to_bits())),
    numeric("_PI[(multiplier)]", Pi),
    numeric("_ATAN2(y, x)", Atan2),
    numeric("_HYPOT(x, y)", Hypot),
    numeric("_CEIL(number)", Ceil),
    numeric("_ROUND(number)", Round),
    numeric("CINT(number)", Checked(Scalar::Integer)),
    numeric("CLNG(number)", Checked(Scalar::Long)),
    numeric("CSNG(number)", Checked(Scalar::Single)),
    numeric("_CAST(type, number)", Cast),
    numeric("_MIN(first, second)", Extremum(Intrinsic::Min)),
    numeric("_MAX(first, second)", Extremum(Intrinsic::Max)),
    numeric("_CLAMP(number, low, high)", Extremum(Intrinsic::Clamp)),
    numeric("_SHL(number, count)", Shift(Intrinsic::ShiftLeft)),
    numeric("_SHR(number, count)", Shift(Intrinsic::ShiftRight)),
    numeric("_ROL(number, count)", Rotate { is_left: true }),
    numeric("_ROR(number, count)", Rotate { is_left: false }),
    numeric("_READBIT(number, bit)", ReadBit),
    numeric("_SETBIT(number, bit)", ChangeBit(BinaryOp::Or)),
    numeric("_RESETBIT(number, bit)", ChangeBit(BinaryOp::And)),
    numeric("_TOGGLEBIT(number, bit)", ChangeBit(BinaryOp::Xor)),
    numeric("_MK$(type, number)", Pack),
    numeric("_CV(type, string$)", Unpack(None)),
    numeric("CVI(string$)", Unpack(Some(Scalar::Integer))),
    numeric("CVL(string$)", Unpack(Some(Scalar::Long))),
    numeric("VAL(string$ [, type])", Val),
    numeric("STR$(number)", Str),
    numeric("_TOSTR$(number [, digits])", ToStr),
    numeric("HEX$(number)", Radix(4)),
    numeric("OCT$(number)", Radix(3)),
    numeric("_BIN$(number)", Radix(1)),
];
