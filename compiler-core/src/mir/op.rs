//! The MIR's operations and types.

use qbide_abi::arithmetic::wrap_integer;
use qbide_abi::tables::Fault;

use super::{AccessId, CallId, Comparison, SiteId, Slot, SymbolId};
use crate::hir::NumType;

/// Further from 0 than any counter that is compared with a [`Unary::Limit`].
pub const MAX_LOOP_LIMIT: f64 = (1_u64 << 40) as f64;

/// A SINGLE holds every integer up to this.
pub const MAX_EXACT_SINGLE: f64 = (1_u64 << f32::MANTISSA_DIGITS) as f64;
/// An `f64` holds every integer up to this.
pub const MAX_EXACT_DOUBLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub const VECTOR_BYTES: u32 = 16;

/// Integers of every width are computed in 64 bits, and then checked or wrapped. An unsigned 64-bit
/// integer is the signed one with the same bits, also in its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Int,
    F32,
    F64,
    /// A vector of [`VECTOR_BYTES`] bytes. Operations are lanewise, as is the condition of an
    /// [`Op::Select`]; the condition of a branch must hold in every lane.
    Vector(Width),
}

/// The representation of a value in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl Width {
    pub fn ty(self) -> Ty {
        match self {
            Self::F32 => Ty::F32,
            Self::F64 => Ty::F64,
            _ => Ty::Int,
        }
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The integer of this width that has the low bits of `value`.
    pub fn wrap(self, value: i64) -> i64 {
        wrap_integer(value, 8 * self.bytes(), self.is_unsigned())
    }

    pub fn widest(ty: Ty) -> Self {
        match ty {
            Ty::Int => Self::I64,
            Ty::F32 => Self::F32,
            Ty::F64 => Self::F64,
            Ty::Vector(width) => width,
        }
    }

    /// The widest integer that is no larger than `bytes`, which is not 0.
    pub fn largest_within(bytes: u32) -> Self {
        [Self::I64, Self::I32, Self::I16]
            .into_iter()
            .find(|it| it.bytes() <= bytes)
            .unwrap_or(Self::U8)
    }

    pub fn bytes(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

impl From<NumType> for Width {
    fn from(ty: NumType) -> Self {
        match (ty.size(), ty.is_unsigned()) {
            _ if ty == NumType::F32 => Self::F32,
            _ if !ty.is_integer() => Self::F64,
            (1, false) => Self::I8,
            (1, true) => Self::U8,
            (2, false) => Self::I16,
            (2, true) => Self::U16,
            (4, false) => Self::I32,
            (4, true) => Self::U32,
            _ => Self::I64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Belongs to no block, and may be used anywhere.
    Constant(Constant),
    Parameter,
    Unary(Unary),
    Binary(Binary),
    /// 1 or 0.
    Test(Test),
    /// The second argument if the first is not 0, else the third.
    Select,
    LoadSlot(Slot),
    StoreSlot(Slot),
    /// From its argument plus the offset.
    Load(AccessId, i32),
    /// The address, then the value.
    Store(AccessId, i32),
    /// Its value is the first result.
    Call(CallId),
    /// The second result of the call that is its argument.
    SecondResult,
    /// The `VmContext` field at this offset, which a signal handler can change at any time.
    Volatile(i32),
    /// Runs the error handler. Unless it `resumes`, the block's terminator is unreachable.
    Raise {
        fault: Fault,
        site: SiteId,
        resumes: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(i64),
    /// The bits of an `f64`, whichever the type.
    Float(u64),
    /// The address of the program's variables.
    Data,
    /// The address of the function's frame.
    Frame,
    /// The address of the function's own string variables.
    Strings,
    Address(SymbolId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Truncate,
    Nearest,
    Sqrt,
    /// From an integer, or from the other float.
    ToFloat,
    /// From the bits of an unsigned integer.
    UnsignedToFloat,
    /// The integer of this width that has the same low bits.
    Wrap(Width),
    /// As `arithmetic::round_wrapping`: to the nearest integer, for any float.
    RoundWrapping,
    /// To the nearest integer, or to some integer beyond 2^51 if the float is.
    Round,
    /// As `Round`, but a half goes away from zero instead of to the even side.
    RoundAway,
    /// To an integer, from any integral float that fits.
    Saturate,
    /// To the integer at or below it, kept within [`MAX_LOOP_LIMIT`] of 0. A NaN gives the lowest.
    Limit,
    /// The integer that an integer becomes when a SINGLE holds it.
    AsSingle {
        may_be_negative: bool,
    },
    /// The same integer, in a register of its own.
    Copy,
    /// The same value in every lane.
    Splat,
    /// The float in one lane.
    Lane(u8),
    /// The low or the high half of a vector of SINGLEs, as DOUBLEs.
    PromoteHalf {
        is_high: bool,
    },
    /// A vector of DOUBLEs as one half of a vector of SINGLEs. The other half is zero.
    DemoteToHalf {
        is_high: bool,
    },
}

/// On integers these wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Floats only.
    Divide,
    /// Floats only: `x - INT(x / m) * m`, rounded after each operation.
    FloorModulo,
    /// This and the following: integers only. The divisor of these two must not be 0.
    Quotient(OperandBounds),
    Remainder(OperandBounds),
    /// These two take their operands as unsigned, and the divisor must not be 0.
    UnsignedQuotient,
    UnsignedRemainder,
    And,
    Or,
    Xor,
    /// A shift uses the low six bits of its count.
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Min,
    Max,
}

/// Bounds on the operands of a division, from which the fastest instruction sequence is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandBounds {
    /// Both operands are in `-2^bits..2^bits`.
    pub bits: u8,
    pub may_be_negative: bool,
}

impl OperandBounds {
    pub const ANY: Self = Self { bits: 63, may_be_negative: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Compare(Comparison),
    /// An integer is within these inclusive bounds.
    Within(i32, i32),
    /// Unsigned less-than: the first operand is in `0..second`. The second is not negative.
    Below,
    /// Unsigned less-than, of any two integers.
    UnsignedLess,
    Finite,
    /// The magnitude of a float is below 2^127, the limit of Microsoft Binary Format.
    WithinMbf,
    /// The sum, difference or product of two integers does not wrap.
    Fits(Binary),
    /// The stack has space for a call.
    HasStackSpace,
}

impl Test {
    /// The largest float of that type that passes, if this is a test for overflow.
    pub fn max_passing_float(self, ty: Ty) -> Option<f64> {
        let beyond = 2_f32.powi(127);
        match (self, Width::widest(ty)) {
            (Self::Finite, Width::F32) => Some(f32::MAX.into()),
            (Self::Finite, _) => Some(f64::MAX),
            (Self::WithinMbf, Width::F32) => Some(beyond.next_down().into()),
            (Self::WithinMbf, _) => Some(f64::from(beyond).next_down()),
            _ => None,
        }
    }
}

impl Op {
    /// Whether it must execute even if its value is unused.
    pub fn has_side_effects(self) -> bool {
        matches!(self, Self::StoreSlot(_) | Self::Store(..) | Self::Call(_) | Self::Raise { .. })
    }

    /// Whether its value depends on its arguments alone.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Unary(_) | Self::Binary(_) | Self::Test(_) | Self::Select)
    }
}
