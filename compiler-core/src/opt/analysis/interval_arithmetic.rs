//! Interval arithmetic: the transfer function of each operation, and widening.
//!
//! Rounding is monotonic, so a float operation is applied to the bounds and rounded as the program
//! would round it. That is how a SINGLE that counts by one is proved to stop at 2^24. Every
//! function is O(1), and over-approximates.

use crate::mir::{
    Binary, Comparison, MAX_EXACT_DOUBLE, MAX_EXACT_SINGLE, MAX_LOOP_LIMIT, Range, Test, Ty, Unary,
    Width,
};

/// [`Unary::Round`] is exact up to this.
pub const MAX_ROUNDABLE: f64 = (1_u64 << 50) as f64;

/// Up to this magnitude, a float of type `ty` holds every integer and converts to one quickly.
pub fn exact_limit(ty: Ty) -> f64 {
    if ty == Ty::F32 { MAX_EXACT_SINGLE } else { MAX_ROUNDABLE }
}

pub fn is_power_of_two(range: Range) -> bool {
    range
        .as_constant()
        .is_some_and(|value| range.is_integral && value >= 1.0 && (value as u64).is_power_of_two())
}

pub fn integer_range(low: f64, high: f64) -> Range {
    let outward = |bound: f64| {
        if bound >= MAX_EXACT_DOUBLE { f64::INFINITY } else { bound.max(-MAX_EXACT_DOUBLE / 2.0) }
    };
    Range::integral(-outward(-low), outward(high))
}

/// The unrounded bounds of an `operation` that is monotonic in each operand.
fn evaluate_corners(a: Range, b: Range, operation: impl Fn(f64, f64) -> f64) -> Option<(f64, f64)> {
    let all = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
        .map(|(a, b)| operation(a, b));
    let bounds =
        (all[0].min(all[1]).min(all[2].min(all[3])), all[0].max(all[1]).max(all[2].max(all[3])));
    (!all.iter().any(|corner| corner.is_nan())).then_some(bounds)
}

fn round_bounds(range: Range, ty: Ty) -> Range {
    let round = |bound: f64| if ty == Ty::F32 { (bound as f32).into() } else { bound };
    Range { low: round(range.low), high: round(range.high), ..range }
}

fn map_to_integers(range: Range, function: fn(f64) -> f64) -> Range {
    Range::integral(function(range.low), function(range.high))
}

pub fn evaluate_unary(op: Unary, x: Range, ty: Ty) -> Range {
    match op {
        // The lowest integer is its own negation.
        Unary::Negate | Unary::Abs if ty == Ty::Int && !x.is_finite() => Range::any(ty),
        Unary::Negate => Range { low: -x.high, high: -x.low, ..x },
        Unary::Abs => Range { low: x.low.max(-x.high).max(0.0), high: x.magnitude(), ..x },
        Unary::Floor => map_to_integers(x, f64::floor),
        Unary::Truncate => map_to_integers(x, f64::trunc),
        Unary::Nearest => map_to_integers(x, f64::round_ties_even),
        Unary::Sqrt if x.low >= 0.0 => round_bounds(Range::real(x.low.sqrt(), x.high.sqrt()), ty),
        Unary::ToFloat => round_bounds(x, ty),
        Unary::UnsignedToFloat if x.low >= 0.0 => round_bounds(x, ty),
        Unary::UnsignedToFloat => Range::integral(0.0, u64::MAX as f64),
        Unary::Wrap(width) => evaluate_wrap(x, width),
        Unary::Round | Unary::RoundWrapping if x.magnitude() <= MAX_ROUNDABLE => {
            map_to_integers(x, f64::round_ties_even)
        }
        Unary::RoundAway if x.magnitude() <= MAX_ROUNDABLE => map_to_integers(x, f64::round),
        Unary::Saturate if x.magnitude() <= MAX_ROUNDABLE => map_to_integers(x, f64::trunc),
        Unary::Copy | Unary::Splat | Unary::Lane(_) => x,
        Unary::Limit if x.is_finite() => {
            map_to_integers(x, |bound| bound.floor().clamp(-MAX_LOOP_LIMIT, MAX_LOOP_LIMIT))
        }
        Unary::Limit => Range::integral(-MAX_LOOP_LIMIT, MAX_LOOP_LIMIT),
        Unary::AsSingle { .. } if x.magnitude() <= 2.0 * MAX_ROUNDABLE => round_bounds(x, Ty::F32),
        Unary::Sqrt
        | Unary::Round
        | Unary::RoundAway
        | Unary::RoundWrapping
        | Unary::Saturate
        | Unary::PromoteHalf { .. }
        | Unary::DemoteToHalf { .. }
        | Unary::AsSingle { .. } => Range::any(ty),
    }
}

/// Wrapping subtracts one multiple of the modulus from all of `x`, unless `x` spans a wrap point.
fn evaluate_wrap(x: Range, width: Width) -> Range {
    let [low, high] = [x.low, x.high].map(|bound| width.wrap(bound as i64) as f64);
    let is_shifted = x.magnitude() <= MAX_ROUNDABLE && high - low == x.high - x.low;
    if is_shifted { Range::integral(low, high) } else { Range::of_width(width) }
}

/// The operations that take a negative operand as a large unsigned one.
fn evaluate_unsigned(op: Binary, a: Range, b: Range) -> Range {
    let count = b.as_constant().map(|count| count as i64 & 63);
    match (op, count) {
        (Binary::UnsignedRemainder, _) if b.low >= 0.0 => {
            Range::integral(0.0, (b.high - 1.0).max(0.0))
        }
        _ if a.low >= 0.0 => Range::integral(0.0, a.high),
        (Binary::UnsignedShiftRight, Some(count @ 1..)) => {
            integer_range(0.0, (u64::MAX >> count) as f64)
        }
        _ => Range::any(Ty::Int),
    }
}

/// `is_square` says that both operands are one value.
pub fn evaluate_binary(op: Binary, a: Range, b: Range, ty: Ty, is_square: bool) -> Range {
    let bounds = match op {
        Binary::Add => Some((a.low + b.low, a.high + b.high)),
        Binary::Subtract => Some((a.low - b.high, a.high - b.low)),
        Binary::Multiply if is_square => {
            Some((evaluate_unary(Unary::Abs, a, ty).low.max(0.0).powi(2), a.magnitude().powi(2)))
        }
        Binary::Multiply => evaluate_corners(a, b, |a, b| a * b),
        Binary::Divide if b.contains(0.0) => None,
        Binary::Divide => evaluate_corners(a, b, |a, b| a / b),
        Binary::FloorModulo => return evaluate_floor_modulo(a, b, ty),
        Binary::Min => return Range::integral(a.low.min(b.low), a.high.min(b.high)),
        Binary::Max => return Range::integral(a.low.max(b.low), a.high.max(b.high)),
        Binary::ShiftLeft if b.low >= 0.0 && b.high < 63.0 => {
            evaluate_corners(a, b, |a, count| a * 2_f64.powi(count as i32))
        }
        Binary::ShiftLeft => None,
        Binary::UnsignedQuotient | Binary::UnsignedRemainder | Binary::UnsignedShiftRight => {
            return evaluate_unsigned(op, a, b);
        }
        Binary::Quotient(_) | Binary::Remainder(_) => return evaluate_division(op, a, b),
        Binary::And | Binary::Or | Binary::Xor | Binary::ShiftRight => {
            return evaluate_bitwise(op, a, b);
        }
    };
    let (is_integral, are_finite) =
        (a.is_integral && b.is_integral && op != Binary::Divide, a.is_finite() && b.is_finite());
    let unknown = Range { is_integral, ..Range::any(ty) };
    let Some((low, high)) = bounds.filter(|(low, high)| low <= high) else { return unknown };
    if ty == Ty::Int {
        let may_wrap = !are_finite || (-low).max(high) >= (1_u64 << 62) as f64;
        return if may_wrap { unknown } else { integer_range(low, high) };
    }
    let result = round_bounds(Range { low, high, is_integral }, ty);
    if are_finite || !result.is_finite() { result } else { unknown }
}

/// Whether `x - INT(x / m) * m` loses nothing to rounding, and so is the true remainder.
///
/// A quotient that is not integral is at lowest `1 / m` below the next integer, which is more than
/// rounding can cover while `x` is within the limit.
pub fn is_exact_modulo(x: Range, m: Range, ty: Ty) -> bool {
    let magnitude = x.high.max(m.high - x.low);
    let is_small = x.low >= 0.0 && x.high <= exact_limit(ty) || magnitude <= exact_limit(ty);
    x.is_integral
        && x.is_finite()
        && m.low >= 1.0
        && m.is_integral_within(exact_limit(ty))
        && (is_small || is_power_of_two(m))
}

fn evaluate_floor_modulo(x: Range, m: Range, ty: Ty) -> Range {
    if is_exact_modulo(x, m, ty) {
        return Range::integral(0.0, m.high - 1.0);
    }
    let size = x.magnitude() + m.high;
    if m.low >= 1.0 && size <= MAX_ROUNDABLE {
        // Each of three roundings is out by at highest one part in `exact_limit` of `size`.
        let error = 4.0 * size / exact_limit(ty);
        return Range { is_integral: x.is_integral && m.is_integral, ..Range::any(ty) }
            .meet(Range::real(-error, m.high + error));
    }
    let quotient =
        evaluate_unary(Unary::Floor, evaluate_binary(Binary::Divide, x, m, ty, false), ty);
    evaluate_binary(
        Binary::Subtract,
        x,
        evaluate_binary(Binary::Multiply, quotient, m, ty, false),
        ty,
        false,
    )
}

fn evaluate_division(op: Binary, a: Range, b: Range) -> Range {
    let is_quotient = matches!(op, Binary::Quotient(_));
    let positive = b.meet(Range::integral(1.0, MAX_EXACT_DOUBLE));
    match (a.as_constant(), b.as_constant()) {
        (Some(a), Some(b)) if !is_quotient && b != 0.0 => Range::constant(a % b),
        _ if !is_quotient => {
            let largest =
                if b.is_finite() { (b.magnitude() - 1.0).max(0.0) } else { f64::INFINITY };
            Range::integral(a.low.min(0.0).max(-largest), a.high.max(0.0).min(largest))
        }
        _ if a.is_finite() && b.low >= 0.0 && !positive.is_empty() => {
            let bounds = evaluate_corners(a, positive, |a, b| (a as i64 / b as i64) as f64);
            bounds.map_or(Range::any(Ty::Int), |(low, high)| Range::integral(low, high))
        }
        _ if a.low >= 0.0 && b.low >= 0.0 => Range::integral(0.0, a.high),
        _ => Range::integral(-a.magnitude(), a.magnitude()),
    }
}

/// The lowest `n` for which `range` is within `-2^n..2^n`.
pub fn count_significant_bits(range: Range) -> u8 {
    let largest = range.high.max(-range.low - 1.0).max(0.0) as i64;
    (i64::BITS - largest.leading_zeros()) as u8
}

fn evaluate_bitwise(op: Binary, a: Range, b: Range) -> Range {
    let operation = |a: f64, b: f64| {
        let (a, b) = (a as i64, b as i64);
        (match op {
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            _ => a >> (b & 63),
        }) as f64
    };
    let limit = 2_f64.powi(count_significant_bits(a.join(b)).into());
    match (op, a.as_constant(), b.as_constant()) {
        (_, Some(a), Some(b)) => integer_range(operation(a, b), operation(a, b)),
        (Binary::ShiftRight, _, Some(by)) if a.is_finite() => {
            Range::integral(operation(a.low, by), operation(a.high, by))
        }
        (Binary::Xor, _, Some(-1.0)) => integer_range(-a.high - 1.0, -a.low - 1.0),
        (Binary::And, ..) if a.low >= 0.0 || b.low >= 0.0 => {
            let cap = |range: Range| if range.low >= 0.0 { range.high } else { f64::INFINITY };
            Range::integral(0.0, cap(a).min(cap(b)))
        }
        _ if a.low >= 0.0 && b.low >= 0.0 => integer_range(0.0, limit - 1.0),
        _ => integer_range(-limit, limit - 1.0),
    }
}

fn flag_range(is_always: bool, is_never: bool) -> Range {
    Range::integral(is_always.into(), (!is_never || is_always).into())
}

/// `ty` is that of the operands.
pub fn evaluate_test(test: Test, a: Range, b: Range, ty: Ty) -> Range {
    match test {
        Test::Finite | Test::WithinMbf => {
            flag_range(Range::passing_test(test, ty).contains_range(a), false)
        }
        _ if ty != Ty::Int && !(a.is_finite() && b.is_finite()) => Range::FLAG,
        Test::Compare(comparison) => {
            flag_range(always_holds(comparison, a, b), always_holds(comparison.negated(), a, b))
        }
        Test::Within(low, high) => {
            let required = Range::integral(low.into(), high.into());
            flag_range(required.contains_range(a), required.meet(a).is_empty())
        }
        Test::Below => flag_range(a.low >= 0.0 && a.high < b.low, a.high < 0.0 || a.low >= b.high),
        Test::Fits(op) => flag_range(evaluate_binary(op, a, b, ty, false) != Range::any(ty), false),
        Test::UnsignedLess | Test::HasStackSpace => Range::FLAG,
    }
}

fn always_holds(comparison: Comparison, a: Range, b: Range) -> bool {
    match comparison {
        Comparison::Equal => a.as_constant().is_some() && a.as_constant() == b.as_constant(),
        Comparison::NotEqual => a.high < b.low || b.high < a.low,
        Comparison::Less => a.high < b.low,
        Comparison::LessOrEqual => a.high <= b.low,
        Comparison::Greater | Comparison::GreaterOrEqual => {
            always_holds(comparison.swapped(), b, a)
        }
    }
}

/// The part of `a` for which `comparison` with some value of `b` holds.
pub fn refine_by_comparison(comparison: Comparison, a: Range, b: Range) -> Range {
    let below = |bound: f64| {
        if a.is_integral && bound.abs() < MAX_EXACT_DOUBLE { bound.ceil() - 1.0 } else { bound }
    };
    let (lowest, highest) = (f64::NEG_INFINITY, f64::INFINITY);
    a.meet(match comparison {
        Comparison::Equal => b,
        Comparison::NotEqual if b.as_constant() == Some(a.low) => {
            Range::real(-below(-a.low), highest)
        }
        Comparison::NotEqual if b.as_constant() == Some(a.high) => {
            Range::real(lowest, below(a.high))
        }
        Comparison::NotEqual => a,
        Comparison::Less => Range::real(lowest, below(b.high)),
        Comparison::LessOrEqual => Range::real(lowest, b.high),
        Comparison::Greater => Range::real(-below(-b.low), highest),
        Comparison::GreaterOrEqual => Range::real(b.low, highest),
    })
}

/// Widening with thresholds: a range that contains both, and can grow only a few more times.
pub fn widen(old: Range, new: Range, ty: Ty) -> Range {
    let largest = |test| Range::passing_test(test, ty).high;
    let thresholds: &[f64] = match ty {
        Ty::Int => &[0.0, 32767.0, MAX_EXACT_SINGLE, 2147483647.0, MAX_SINGLE_COUNTER],
        _ => &[
            0.0,
            MAX_EXACT_SINGLE,
            MAX_SINGLE_COUNTER,
            largest(Test::WithinMbf),
            largest(Test::Finite),
        ],
    };
    // An integer type goes one further down than up.
    let beyond = |bound: f64, extra: f64| {
        let mut thresholds = thresholds
            .iter()
            .map(|threshold| threshold + if threshold % 2.0 == 1.0 { extra } else { 0.0 });
        thresholds.find(|&threshold| threshold >= bound).unwrap_or(f64::INFINITY)
    };
    let both = old.join(new);
    let low = if new.low < old.low { -beyond(-new.low, 1.0) } else { both.low };
    let high = if new.high > old.high { beyond(new.high, 0.0) } else { both.high };
    Range { low, high, ..both }
}

/// A SINGLE that grows by less than 256 at a time never passes this.
pub const MAX_SINGLE_COUNTER: f64 = (1_u64 << 32) as f64;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mir::OperandBounds;

    fn small_ranges() -> impl Iterator<Item = (i64, i64)> + Clone {
        (-5..=5).flat_map(|low| (low..=6).map(move |high| (low, high)))
    }

    #[test]
    fn an_integer_operation_stays_in_its_range() {
        type Operation = fn(i64, i64) -> Option<i64>;
        let operations: [(Binary, Operation); 14] = [
            (Binary::Max, |a, b| Some(a.max(b))),
            (Binary::ShiftLeft, |a, b| Some(a << (b & 63))),
            (Binary::UnsignedShiftRight, |a, b| Some((a as u64 >> (b & 63)) as i64)),
            (Binary::UnsignedQuotient, |a, b| Some((a as u64).checked_div(b as u64)? as i64)),
            (Binary::UnsignedRemainder, |a, b| Some((a as u64).checked_rem(b as u64)? as i64)),
            (Binary::Add, i64::checked_add),
            (Binary::Subtract, i64::checked_sub),
            (Binary::Multiply, i64::checked_mul),
            (Binary::Quotient(OperandBounds::ANY), i64::checked_div),
            (Binary::Remainder(OperandBounds::ANY), i64::checked_rem),
            (Binary::And, |a, b| Some(a & b)),
            (Binary::Or, |a, b| Some(a | b)),
            (Binary::Xor, |a, b| Some(a ^ b)),
            (Binary::Min, |a, b| Some(a.min(b))),
        ];
        for (a, b) in small_ranges().flat_map(|a| small_ranges().map(move |b| (a, b))) {
            let [left, right] = [a, b].map(|(low, high)| Range::integral(low as f64, high as f64));
            for (op, operation) in operations {
                let range = evaluate_binary(op, left, right, Ty::Int, false);
                let mut results =
                    (a.0..=a.1).flat_map(|x| (b.0..=b.1).filter_map(move |y| operation(x, y)));
                assert!(
                    results.all(|it| range.contains(it as f64)),
                    "{op:?} {a:?} {b:?}: {range:?}"
                );
            }
        }
    }

    #[test]
    fn a_wrapped_integer_stays_in_its_range() {
        for width in [Width::I8, Width::U8] {
            let starts = (-400..400).step_by(7);
            for (low, length) in starts.flat_map(|low| [0, 9, 255, 256, 600].map(|it| (low, it))) {
                let operand = Range::integral(low as f64, (low + length) as f64);
                let range = evaluate_unary(Unary::Wrap(width), operand, Ty::Int);
                let mut results = (low..=low + length).map(|it| width.wrap(it) as f64);
                assert!(results.all(|it| range.contains(it)), "{width:?} {operand:?}: {range:?}");
            }
        }
    }

    #[test]
    fn a_single_that_counts_by_one_stops_growing() {
        let counter = Range::integral(0.0, MAX_EXACT_SINGLE);
        assert!(counter.contains_range(evaluate_binary(
            Binary::Add,
            counter,
            Range::constant(1.0),
            Ty::F32,
            false
        )));
        assert!(!counter.contains_range(evaluate_binary(
            Binary::Add,
            counter,
            Range::constant(1.0),
            Ty::F64,
            false
        )));
    }

    #[test]
    fn the_float_remainder_idiom_is_exact_up_to_the_limit() {
        for m in [3, 7, 10, 4093, 65537, (1 << 24) - 1] {
            assert!(is_exact_modulo(
                Range::integral(0.0, MAX_EXACT_SINGLE),
                Range::constant(m.into()),
                Ty::F32
            ));
            for x in (1 << 24) - 70_000..=1 << 24 {
                let (single, modulus) = (x as f32, m as f32);
                assert_eq!(
                    single - (single / modulus).floor() * modulus,
                    (x % m) as f32,
                    "{x} by {m}"
                );
            }
        }
        assert!(!is_exact_modulo(
            Range::integral(0.0, 2.0 * MAX_EXACT_SINGLE),
            Range::constant(3.0),
            Ty::F32
        ));
    }
}
