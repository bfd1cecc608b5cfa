//! Intervals of numbers: the lattice of the range analyses.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Test, Ty, Width};

/// A float with an infinite bound may also be a NaN. An integer's bound is infinite where an
/// `f64` could not hold it exactly.
#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// None of its finite values has a fraction.
    pub is_integral: bool,
}

impl Range {
    pub const EMPTY: Self = Self::integral(f64::INFINITY, f64::NEG_INFINITY);
    pub const FLAG: Self = Self::integral(0.0, 1.0);

    pub const fn integral(low: f64, high: f64) -> Self {
        Self { low, high, is_integral: true }
    }

    pub const fn real(low: f64, high: f64) -> Self {
        Self { low, high, is_integral: false }
    }

    pub fn constant(value: f64) -> Self {
        Self { low: value, high: value, is_integral: value.trunc() == value }
    }

    pub fn any(ty: Ty) -> Self {
        Self { low: f64::NEG_INFINITY, high: f64::INFINITY, is_integral: ty == Ty::Int }
    }

    /// The floats of type `ty` that pass the overflow check `test`.
    pub fn passing_test(test: Test, ty: Ty) -> Self {
        let limit = test.max_passing_float(ty).unwrap_or(f64::INFINITY);
        Self::real(-limit, limit)
    }

    pub fn of_width(width: Width) -> Self {
        match width {
            Width::I8 => Self::integral(i8::MIN.into(), i8::MAX.into()),
            Width::U8 => Self::integral(0.0, u8::MAX.into()),
            Width::U16 => Self::integral(0.0, u16::MAX.into()),
            Width::U32 => Self::integral(0.0, u32::MAX.into()),
            Width::I16 => Self::integral(i16::MIN.into(), i16::MAX.into()),
            Width::I32 => Self::integral(i32::MIN.into(), i32::MAX.into()),
            Width::I64 | Width::F32 | Width::F64 => Self::any(width.ty()),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_finite(self) -> bool {
        self.magnitude() < f64::INFINITY
    }

    pub fn magnitude(self) -> f64 {
        (-self.low).max(self.high)
    }

    /// Whether every value is integral, with a magnitude of at most `limit`.
    pub fn is_integral_within(self, limit: f64) -> bool {
        self.is_integral && self.magnitude() <= limit
    }

    pub fn as_constant(self) -> Option<f64> {
        (self.low == self.high && self.is_finite()).then_some(self.low)
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn contains_range(self, other: Self) -> bool {
        self.join(other) == self
    }

    pub fn join(self, other: Self) -> Self {
        let is_integral = self.is_integral && other.is_integral;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), is_integral }
    }

    pub fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let both = match self.is_integral || other.is_integral {
            true if self.is_integral && other.is_integral => Self::integral(low, high),
            true => Self::integral(low.ceil(), high.floor()),
            false => Self::real(low, high),
        };
        if both.is_empty() { Self::EMPTY } else { both }
    }
}

impl Eq for Range {}

impl Hash for Range {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero gives the two zeros, which are equal, the same bits.
        ((self.low + 0.0).to_bits(), (self.high + 0.0).to_bits(), self.is_integral).hash(state);
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{:?}..={:?}",
            if self.is_integral { "integral " } else { "" },
            self.low,
            self.high
        )
    }
}
