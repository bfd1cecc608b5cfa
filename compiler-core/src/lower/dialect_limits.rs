//! The numeric and string limits of the interpreted dialects, and GW-BASIC's saturating arithmetic.

use std::mem::offset_of;

use qbide_abi::functions::{interpreted, maths};
use qbide_abi::layout::{MAX_STRING_LENGTH, VmContext};
use qbide_abi::tables::Fault;
use qbide_abi::{BasicError, mbf};

use super::Lowerer;
use super::numbers::select_sum_or_product;
use super::places::Location;
use super::strings::StringValue;
use crate::analysis::ProgramSize;
use crate::dialect::{DialectConfig, FloatOverflow};
use crate::hir::{BinaryOp, Expr, ExprKind, NumType, Type};
use crate::mir::{Binary, Comparison, Effects, Op, Test, Ty, Value};

/// The bit widths that a SINGLE holds exactly, with a margin, and that a register does.
const EXACT_BITS: u32 = 23;
const REGISTER_BITS: u32 = 62;

/// A bound on the bit width of SINGLE arithmetic on integers. There is none if rounding could
/// change a result that fits an INTEGER, which takes two large terms that cancel.
fn bound_integer_bits(expr: &Expr) -> Option<u32> {
    let bits = match &expr.kind {
        ExprKind::Float(value) if value.fract() == 0.0 => value.abs().max(1.0).log2().ceil() as u32,
        ExprKind::Convert(inner) if inner.ty == Type::Num(NumType::I16) => i16::BITS - 1,
        ExprKind::Convert(inner) if inner.ty == Type::Num(NumType::I32) => i32::BITS - 1,
        ExprKind::Binary(BinaryOp::Multiply, left, right) => {
            bound_integer_bits(left)? + bound_integer_bits(right)?
        }
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) => {
            let (left, right) = (bound_integer_bits(left)?, bound_integer_bits(right)?);
            (left.min(right) <= EXACT_BITS).then_some(left.max(right) + 1)?
        }
        _ => return None,
    };
    (bits <= REGISTER_BITS).then_some(bits)
}

impl Lowerer<'_> {
    pub(super) fn dialect(&self) -> &'static DialectConfig {
        self.info.program.manifest.dialect.config()
    }

    pub(super) fn saturates_floats(&self) -> bool {
        self.dialect().float_overflow == FloatOverflow::Saturate
    }

    pub(super) fn allows_infinity(&self) -> bool {
        self.dialect().float_overflow == FloatOverflow::Infinity
    }

    /// An interpreter's product of INTEGERs is a SINGLE. Where it must fit an INTEGER again, this
    /// computes it with no floats.
    pub(super) fn try_lower_as_integer(&mut self, expr: &Expr) -> Option<Value> {
        (self.dialect().is_interpreted() && bound_integer_bits(expr).is_some())
            .then(|| self.lower_as_integer(expr))
    }

    fn lower_as_integer(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Float(value) => self.builder.int(*value as i64),
            ExprKind::Convert(inner) => self.lower_integer(inner),
            ExprKind::Binary(op, left, right) => {
                let [left, right] = [left, right].map(|operand| self.lower_as_integer(operand));
                self.builder.binary(select_sum_or_product(*op), left, right)
            }
            _ => unreachable!("{expr:?} is not known to be integral"),
        }
    }

    /// A float that has been checked for overflow.
    pub(super) fn check_float_overflow(&mut self, value: Value, ty: NumType) -> Value {
        if !self.saturates_floats() {
            return self.emit_narrowing(value, ty);
        }
        // Saturating inline takes several blocks, which would cost a large program too much compile
        // time.
        if ty == NumType::F32 && self.info.size == ProgramSize::Large && !self.is_hot() {
            return self.call_runtime(&interpreted::BOUNDED_SINGLE, &[value], Effects::default()).0;
        }
        let fits = self.builder.test(Test::WithinMbf, &[value]);
        self.emit_or_saturate(fits, |_| value, &BasicError::OVERFLOW, value)
    }

    pub(super) fn saturates_division_by(&mut self, divisor: Value) -> bool {
        self.saturates_floats() && self.may_be_zero(divisor)
    }

    pub(super) fn emit_saturating_division(
        &mut self,
        dividend: Value,
        divisor: Value,
        divide: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let is_not_zero = self.builder.compare_imm(Comparison::NotEqual, divisor, 0);
        self.emit_or_saturate(is_not_zero, divide, &BasicError::DIVISION_BY_ZERO, dividend)
    }

    /// Unless a handler took the error, GW-BASIC printed its message and went on with the largest
    /// number, which here has the sign and the type of `like`.
    fn emit_or_saturate(
        &mut self,
        condition: Value,
        fast_path: impl FnOnce(&mut Self) -> Value,
        error: &BasicError,
        like: Value,
    ) -> Value {
        let largest = |this: &mut Self| {
            this.emit_saturation_notice(error);
            let ty = this.builder.ty(like);
            let largest = match ty {
                Ty::Int => i16::MAX.into(),
                Ty::F32 => mbf::LARGEST.into(),
                _ => f64::from(mbf::LARGEST.next_up()).next_down(),
            };
            let [below, above] = [-largest, largest].map(|limit| this.builder.number(limit, ty));
            let is_negative = this.builder.compare_imm(Comparison::Less, like, 0);
            this.builder.emit(Op::Select, ty, &[is_negative, below, above])
        };
        self.emit_fast_and_slow_paths(&[condition], fast_path, largest)
    }

    fn emit_saturation_notice(&mut self, error: &BasicError) {
        let number = [self.builder.int(error.number.into())];
        self.call_preserving(&maths::REPORT_FLOAT_ERROR, &number, Effects::default(), None);
        // With no handler only the output can have failed, which fails again at the next PRINT.
        if !self.info.cfg.handlers.is_empty() {
            let has_failed = self.load_context(offset_of!(VmContext, has_failed));
            let continues = self.builder.compare_imm(Comparison::Equal, has_failed, 0);
            self.require(continues, Fault::Pending);
        }
    }

    /// Checks the length that strings have together, after what a variable holds already.
    pub(super) fn require_string_length(
        &mut self,
        kept: Option<Location>,
        strings: &[StringValue],
    ) {
        let max_length = self.dialect().max_string_length;
        // The runtime enforces its own limit.
        if max_length == MAX_STRING_LENGTH {
            return;
        }
        let mut total = kept.map_or(self.builder.int(0), |kept| self.load_length(kept));
        for &string in strings {
            let length = self.emit_length(string);
            total = self.builder.binary(Binary::Add, total, length);
        }
        let fits = self.builder.compare_imm(Comparison::LessOrEqual, total, max_length as i32);
        self.require(fits, Fault::StringTooLong);
    }
}
