//! Alias sets: which memory an instruction may access, as a 128-bit set.
//!
//! Each variable and array is given a bit. A program with more of them than there are bits shares
//! bits, which is conservative: it can only add dependences.

use std::fmt;
use std::ops::{BitOr, BitOrAssign, Range};

/// Two words rather than a `u128`, whose alignment would pad every instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AliasSet([u64; 2]);

const ARRAYS: Range<usize> = 4..32;
const SCALARS: Range<usize> = 32..84;
const CALLERS: Range<usize> = 84..104;
const OWN: Range<usize> = 104..128;

impl AliasSet {
    pub const NONE: Self = Self([0; 2]);
    pub const ALL: Self = Self([u64::MAX; 2]);
    /// Array descriptors: bounds and element pointers.
    pub const DESCRIPTORS: Self = Self::bit(0);
    /// The characters of strings.
    pub const STRING_DATA: Self = Self::bit(1);
    /// The `VmContext`, and other memory that the runtime owns.
    pub const RUNTIME: Self = Self::bit(2);
    /// The table of `_MEM` blocks, which is part of [`Self::RUNTIME`]. A load of exactly this set
    /// cannot fault, so it may be executed speculatively.
    pub const BLOCK_TABLE: Self = Self::RUNTIME.union(Self::DESCRIPTORS);
    /// Variables whose address the runtime keeps.
    pub const ESCAPES: Self = Self::bit(3);
    /// Everything with static storage duration.
    pub const STATIC: Self = Self([u64::MAX, (1 << (SCALARS.end - 64)) - 1]);

    const fn bit(index: usize) -> Self {
        let mut words = [0; 2];
        words[index / 64] = 1 << (index % 64);
        Self(words)
    }

    fn wrapping_bit(bits: Range<usize>, index: usize) -> Self {
        Self::bit(bits.start + index % bits.len())
    }

    pub fn static_array(index: usize) -> Self {
        Self::wrapping_bit(ARRAYS, index)
    }

    pub fn static_scalar(index: usize) -> Self {
        Self::wrapping_bit(SCALARS, index)
    }

    /// A local as the procedures that it is passed to see it.
    pub fn callers_local(index: usize) -> Self {
        Self::wrapping_bit(CALLERS, index)
    }

    /// A local as its own function sees it. No parameter can point to one of these.
    pub fn own_local(index: usize) -> Self {
        Self::wrapping_bit(OWN, index)
    }

    pub const fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.0[0] & other.0[0]) | (self.0[1] & other.0[1]) != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for AliasSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitOrAssign for AliasSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl fmt::Debug for AliasSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}", u128::from(self.0[1]) << 64 | u128::from(self.0[0]))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    pub reads: AliasSet,
    pub writes: AliasSet,
}

impl Effects {
    pub fn reading(reads: AliasSet) -> Self {
        Self { reads, writes: AliasSet::NONE }
    }

    pub fn writing(writes: AliasSet) -> Self {
        Self { reads: AliasSet::NONE, writes }
    }

    pub const fn changing(set: AliasSet) -> Self {
        Self { reads: set, writes: set }
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
