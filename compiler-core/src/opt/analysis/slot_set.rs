//! Bit sets of slots, the slots that an instruction may alias, and the backward dataflow solver for
//! liveness.
//!
//! Sets have a fixed size, so each operation is O(1). Slots beyond `MAX_TRACKED_SLOTS` are never
//! promoted.

use std::ops::{BitAnd, BitOr, Sub};

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::mir::{AliasSet, Block, Cfg, Function, Op, Slot, Value};

/// A function's slots beyond this many stay in memory.
pub const MAX_TRACKED_SLOTS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SlotSet([u128; MAX_TRACKED_SLOTS / 128]);

impl SlotSet {
    pub const ALL: Self = Self([u128::MAX; MAX_TRACKED_SLOTS / 128]);

    pub fn singleton(slot: Slot) -> Self {
        let bit = |word| if slot.index() / 128 == word { 1 << (slot.index() % 128) } else { 0 };
        Self(std::array::from_fn(bit))
    }

    pub fn matching(f: &Function, matches: impl Fn(Slot) -> bool) -> Self {
        let slots = f.slots.keys().take(MAX_TRACKED_SLOTS).filter(|&slot| matches(slot));
        slots.map(Self::singleton).fold(Self::default(), Self::bitor)
    }

    pub fn contains(self, slot: Slot) -> bool {
        self & Self::singleton(slot) != Self::default()
    }

    pub fn iter(self) -> impl Iterator<Item = Slot> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0)
                .map(move |word| Slot::new(index * 128 + word.trailing_zeros() as usize))
        })
    }
}

macro_rules! set_operators {
    ($($operator:ident $method:ident $word:expr;)*) => {$(
        impl $operator for SlotSet {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let word: fn(u128, u128) -> u128 = $word;
                Self(std::array::from_fn(|index| word(self.0[index], other.0[index])))
            }
        }
    )*};
}

set_operators! {
    BitOr bitor |a, b| a | b;
    BitAnd bitand |a, b| a & b;
    Sub sub |a, b| a & !b;
}

#[derive(Default)]
pub struct SlotAliases {
    by_alias_set: FxHashMap<AliasSet, SlotSet>,
    by_slot: SecondaryMap<Slot, Option<SlotSet>>,
}

impl SlotAliases {
    /// The slots, other than its own, that an instruction may read.
    pub fn reads(&mut self, f: &Function, value: Value) -> SlotSet {
        self.find_aliased_slots(f, value, f.effects(value).reads)
    }

    pub fn writes(&mut self, f: &Function, value: Value) -> SlotSet {
        self.find_aliased_slots(f, value, f.effects(value).writes)
    }

    fn find_aliased_slots(&mut self, f: &Function, value: Value, alias_set: AliasSet) -> SlotSet {
        let overlaps = |slot| f.slot_access(slot).alias_set.overlaps(alias_set);
        match f.op(value) {
            _ if alias_set == AliasSet::NONE => SlotSet::default(),
            // Two slots can alias only if one of them is reached through a parameter.
            Op::LoadSlot(slot) | Op::StoreSlot(slot) => {
                *self.by_slot[slot].get_or_insert_with(|| {
                    let base = f.slots[slot].base;
                    let may_meet = |other: Value| {
                        other != base && !(f.is_constant(base) && f.is_constant(other))
                    };
                    SlotSet::matching(f, |other| may_meet(f.slots[other].base) && overlaps(other))
                })
            }
            _ => *self
                .by_alias_set
                .entry(alias_set)
                .or_insert_with(|| SlotSet::matching(f, overlaps)),
        }
    }
}

/// The gen and kill sets of one block.
#[derive(Clone, Copy, Default)]
pub struct Transfer {
    /// Read by the block before it kills them.
    pub upward_exposed: SlotSet,
    pub killed: SlotSet,
}

pub struct Liveness(SecondaryMap<Block, SlotSet>);

impl Liveness {
    pub fn new(f: &Function, cfg: &Cfg, transfers: &SecondaryMap<Block, Transfer>) -> Self {
        let (mut live, mut changed) = (Self(f.new_block_map(SlotSet::default())), true);
        while std::mem::take(&mut changed) {
            for &block in cfg.order.iter().rev() {
                let Transfer { upward_exposed, killed } = transfers[block];
                let before = upward_exposed | (live.live_out(f, block) - killed);
                changed |= std::mem::replace(&mut live.0[block], before) != before;
            }
        }
        live
    }

    pub fn live_in(&self, block: Block) -> SlotSet {
        self.0[block]
    }

    pub fn live_out(&self, f: &Function, block: Block) -> SlotSet {
        f.blocks[block].terminator.targets().fold(SlotSet::default(), |live, to| live | self.0[to])
    }
}
