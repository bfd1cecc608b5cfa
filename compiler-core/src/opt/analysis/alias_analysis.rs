//! Alias analysis within one alias set, by base, offset and stride.
//!
//! Two accesses are disjoint if they have one base and offsets that do not overlap, or one root and
//! offsets that differ modulo the GCD of their strides, as different fields of an array of records
//! do. Any other pair may alias. A query is O(1).

use crate::mir::{AccessId, Binary, Function, Op, Value};

/// The maximum depth to which an address is decomposed.
const MAX_DEPTH: u32 = 4;

/// The bytes that a load or a store touches.
#[derive(Clone, Copy)]
pub struct MemoryLocation {
    base: Value,
    offset: i64,
    size: i64,
}

impl MemoryLocation {
    pub fn new(f: &Function, access: AccessId, base: Value, offset: i32) -> Self {
        Self { base, offset: offset.into(), size: f.accesses[access].width.bytes().into() }
    }

    pub fn of_access(f: &Function, value: Value) -> Option<Self> {
        let (Op::Load(access, offset) | Op::Store(access, offset)) = f.op(value) else {
            return None;
        };
        Some(Self::new(f, access, f.values[value].args[0], offset))
    }

    pub fn is_disjoint(self, f: &Function, other: Self) -> bool {
        let distance = other.offset - self.offset;
        if self.base == other.base {
            return distance >= self.size || -distance >= other.size;
        }
        let [(root, stride), (other_root, other_stride)] =
            [self, other].map(|it| decompose_address(f, it.base));
        let stride = gcd(stride, other_stride).max(1);
        root == other_root
            && (self.size..=stride - other.size).contains(&distance.rem_euclid(stride))
    }
}

/// Whether `write` may change what `read` gives.
pub fn may_clobber(f: &Function, write: Value, read: Value) -> bool {
    f.effects(write).writes.overlaps(f.effects(read).reads)
        && MemoryLocation::of_access(f, write)
            .zip(MemoryLocation::of_access(f, read))
            .is_none_or(|(a, b)| !a.is_disjoint(f, b))
}

/// An address as a root plus some multiple of a stride.
fn decompose_address(f: &Function, mut address: Value) -> (Value, i64) {
    let mut stride = 0;
    for _ in 0..MAX_DEPTH {
        let Some([rest, term]) = f.match_op(address, Op::Binary(Binary::Add)) else { break };
        (address, stride) = (rest, gcd(stride, find_known_factor(f, term, MAX_DEPTH)));
    }
    (address, stride)
}

/// A number that divides an integer.
fn find_known_factor(f: &Function, value: Value, depth: u32) -> i64 {
    match f.match_op(value, Op::Binary(Binary::Multiply)).filter(|_| depth > 0) {
        Some([a, b]) => find_known_factor(f, a, depth - 1)
            .checked_mul(find_known_factor(f, b, depth - 1))
            .unwrap_or(1),
        None => f.as_int(value).and_then(i64::checked_abs).unwrap_or(1),
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
