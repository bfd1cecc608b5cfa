//! Reaching declarations: a forward may-analysis with bit vectors over the [`Cfg`].
//!
//! A state variable, such as an array's existence or a letter's type, has one bit per possible
//! state. Each 127-bit word is solved separately by a worklist, in time linear in the edges times
//! the bits that change. A GOSUB applies a gen/kill summary of its subroutine, so callers do not
//! merge. A handler that resumes at the interrupted statement is assumed to change no state.

use std::ops::Range;

use super::cfg::{Cfg, EdgeKind};

type Bits = u128;
/// Bit 0 of each word is set if the statement is reachable.
const REACHED: Bits = 1;
const PER_WORD: usize = Bits::BITS as usize - 1;
/// State variables beyond this many words are treated as being in every state.
const MAX_WORDS: usize = 16;

/// Its states are numbered from 0, the initial state.
#[derive(Clone, Copy)]
pub struct StateVariable {
    first: usize,
    states: usize,
}

struct Change {
    index: usize,
    state: usize,
    /// The states that it kills.
    killed: Range<usize>,
}

#[derive(Default)]
pub struct ReachingDeclarations {
    count: usize,
    initial: Vec<usize>,
    changes: Vec<Change>,
    /// For each word, the bits on entry to each statement. The last entry covers all later
    /// statements.
    words: Vec<Vec<Bits>>,
}

impl ReachingDeclarations {
    pub fn add_variable(&mut self, states: usize) -> StateVariable {
        self.initial.push(self.count);
        self.count += states;
        StateVariable { first: self.count - states, states }
    }

    /// Records that the statement at `index` sets `state`. Unless `is_certain`, it kills no other.
    pub fn add_change(
        &mut self,
        index: usize,
        variable: StateVariable,
        state: usize,
        is_certain: bool,
    ) {
        let killed = variable.first..variable.first + if is_certain { variable.states } else { 0 };
        self.changes.push(Change { index, state: variable.first + state, killed });
    }

    pub fn solve(&mut self, cfg: &Cfg) {
        let changes = self.changes.iter().map(|change| change.index);
        let last = changes.chain(cfg.resets.iter().copied()).max().unwrap_or(0);
        // Most programs declare everything before their first jump, and need no iteration.
        let prefix_length = cfg.is_straight_line_until(last).then_some(last + 1);
        let words = 0..self.count.div_ceil(PER_WORD).min(MAX_WORDS);
        self.words =
            words.map(|word| self.solve_word(cfg, word * PER_WORD, prefix_length)).collect();
    }

    /// The possible states on entry to a statement. Empty if it is unreachable.
    pub fn states_at(&self, index: usize, variable: StateVariable) -> impl Iterator<Item = usize> {
        (0..variable.states).filter(move |state| {
            let (word, bit) =
                ((variable.first + state) / PER_WORD, (variable.first + state) % PER_WORD);
            self.words
                .get(word)
                .is_none_or(|bits| bits[index.min(bits.len() - 1)] >> (bit + 1) & 1 == 1)
        })
    }

    fn solve_word(&self, cfg: &Cfg, first: usize, prefix_length: Option<usize>) -> Vec<Bits> {
        let bits = |states: Range<usize>| {
            let states = states.start.max(first)..states.end.min(first + PER_WORD);
            states.fold(0, |bits: Bits, state| bits | 2 << (state - first))
        };
        let initial = self.initial.iter().fold(REACHED, |all, &state| all | bits(state..state + 1));
        let mut transfers = vec![Transfer::NONE; prefix_length.unwrap_or(cfg.node_count())];
        for Change { index, state, killed } in &self.changes {
            let transfer =
                Transfer { preserved: !bits(killed.clone()), generated: bits(*state..state + 1) };
            transfers[*index] = transfers[*index].then(transfer);
        }
        cfg.resets.iter().for_each(|&index| {
            transfers[index] = Transfer { preserved: REACHED, generated: initial }
        });
        if prefix_length.is_none() {
            return solve_worklist(cfg, &transfers, initial);
        }
        let after = transfers.iter().scan(initial, |bits, transfer| {
            *bits = transfer.apply(*bits);
            Some(*bits)
        });
        std::iter::once(initial).chain(after).collect()
    }
}

/// A gen/kill transfer function.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Transfer {
    preserved: Bits,
    generated: Bits,
}

impl Transfer {
    const NONE: Self = Self { preserved: !0, generated: 0 };
    /// The transfer function of code that does not terminate.
    const NEVER: Self = Self { preserved: 0, generated: 0 };

    fn apply(self, bits: Bits) -> Bits {
        if bits == 0 { 0 } else { bits & self.preserved | self.generated }
    }

    fn then(self, later: Self) -> Self {
        let generated = self.generated & later.preserved | later.generated;
        if self == Self::NEVER {
            self
        } else {
            Self { preserved: self.preserved & later.preserved, generated }
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            preserved: self.preserved | other.preserved,
            generated: self.generated | other.generated,
        }
    }
}

/// The join of the summaries of the subroutines that a statement may call.
fn join_callees(cfg: &Cfg, summaries: &[Transfer], index: usize) -> Transfer {
    let calls = cfg.outgoing(index).iter().filter(|edge| edge.kind == EdgeKind::Call);
    calls.fold(Transfer::NEVER, |all, edge| all.or(summaries[edge.to as usize]))
}

/// For each statement, the transfer function of all paths from it to a RETURN.
fn compute_summaries(cfg: &Cfg, transfers: &[Transfer]) -> Vec<Transfer> {
    let mut summaries = vec![Transfer::NEVER; cfg.node_count()];
    cfg.returns.iter().for_each(|&index| summaries[index] = Transfer::NONE);
    let mut pending = cfg.returns.clone();
    while let Some(changed) = pending.pop() {
        for edge in cfg.incoming(changed) {
            let index = edge.from as usize;
            let found = match edge.kind {
                EdgeKind::Direct => transfers[index].then(summaries[changed]),
                EdgeKind::Call => summaries[changed].then(summaries[index + 1]),
                EdgeKind::Return => join_callees(cfg, &summaries, index).then(summaries[index + 1]),
                EdgeKind::Trap => continue,
            };
            let joined = summaries[index].or(found);
            pending.extend(
                (std::mem::replace(&mut summaries[index], joined) != joined).then_some(index),
            );
        }
    }
    summaries
}

/// The states that may be set between installing a handler and entering it.
fn generated_under_traps(cfg: &Cfg, transfers: &[Transfer]) -> Bits {
    let is_trap =
        |&index: &usize| cfg.outgoing(index).iter().any(|edge| edge.kind == EdgeKind::Trap);
    let mut pending: Vec<_> = (0..cfg.node_count()).filter(is_trap).collect();
    let (mut seen, mut added) = (vec![false; cfg.node_count()], 0);
    cfg.resets.iter().for_each(|&index| seen[index] = true);
    while let Some(index) = pending.pop() {
        for to in cfg.outgoing(index).iter().map(|edge| edge.to as usize) {
            if !std::mem::replace(&mut seen[to], true) {
                added |= transfers[to].generated;
                pending.push(to);
            }
        }
    }
    added
}

fn solve_worklist(cfg: &Cfg, transfers: &[Transfer], initial: Bits) -> Vec<Bits> {
    let (summaries, late) =
        (&compute_summaries(cfg, transfers), generated_under_traps(cfg, transfers));
    let mut bits = vec![0; cfg.node_count()];
    bits[0] = initial;
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        let after = transfers[index].apply(bits[index]);
        for edge in cfg.outgoing(index) {
            let passed = match edge.kind {
                EdgeKind::Direct | EdgeKind::Call => after,
                EdgeKind::Trap => after | late,
                EdgeKind::Return => match join_callees(cfg, summaries, index) {
                    Transfer::NEVER if cfg.has_return_to_line => after,
                    routines => routines.apply(after),
                },
            };
            let to = edge.to as usize;
            if passed & !bits[to] != 0 {
                bits[to] |= passed;
                pending.push(to);
            }
        }
    }
    bits
}
