//! The idle graph: the CFG without the edges that need a key press, or the expiry of a timeout.
//!
//! `10 k$ = INKEY$: IF k$ = "" THEN 10` is then a loop of its own whatever else jumps to line 10, a
//! menu's loop is only its poll, and a loop that drains the keyboard is no loop. One forward pass
//! propagates the idle values of polls through assignments; nothing is known at the target of a
//! backward jump.

use std::cmp::Ordering;

use qbide_abi::Effects;
use qbide_abi::functions::{interpreted, memory};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::activity::{Activity, KEYBOARD_PORT, get_call_activity, get_constant};
use super::statements::{PolledVariables, calls_any};
use crate::analysis::adjacency::Adjacency;
use crate::analysis::linear_cfg::NodeIndexes;
use crate::analysis::{LinearCfg, visit};
use crate::hir::{BinaryOp, Comparison, Expr, ExprKind, Intrinsic, Op, Type, VarId};

/// Bounds the cost of a join.
const MAX_KNOWN_VARIABLES: usize = 4;

/// A NEXT leads to its FOR, so that a loop which starts the body has a header of its own.
pub struct IdleGraph {
    pub successors: Adjacency,
    pub predecessors: Adjacency,
    /// The edges that were removed because only input takes them.
    pub input_edges: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum IdleValue {
    Number(f64),
    EmptyString,
    NonEmptyString,
    /// The keyboard's port, which equals the code of no key that the program looks for.
    NoScanCode,
}

type KnownValues = SmallVec<(VarId, IdleValue), MAX_KNOWN_VARIABLES>;

impl IdleGraph {
    pub fn new(cfg: &LinearCfg, variables: &PolledVariables) -> Self {
        let node_count = cfg.nodes.len();
        let mut is_backward_target = vec![false; node_count];
        for from in 0..node_count {
            let backward = cfg.successors(from).into_iter().filter(|&to| to <= from);
            backward.for_each(|to| is_backward_target[to] = true);
        }
        let (mut edges, mut input_edges) = (Vec::with_capacity(node_count), Vec::new());
        // `None` where no idle edge leads.
        let mut known: Option<KnownValues> = None;
        let mut pending = FxHashMap::<usize, KnownValues>::default();
        for (from, node) in cfg.nodes.iter().enumerate() {
            if let Some(incoming) = pending.remove(&from) {
                intersect(known.get_or_insert_with(|| incoming.clone()), &incoming);
            }
            if is_backward_target[from] {
                known = Some(KnownValues::new());
            }
            let mut successors = get_successors(cfg, from);
            let values = known.as_deref().unwrap_or_default();
            if let Some(taken) = find_idle_successor(cfg, from, values, variables) {
                if reads_input(node.op, variables) {
                    input_edges
                        .extend(successors.iter().filter(|&&to| to != taken).map(|&to| (from, to)));
                }
                successors = SmallVec::from([taken]);
            }
            record_assignments(node.op, &mut known, variables);
            for &to in &successors {
                edges.push((from, to));
                if let Some(values) = known.as_ref().filter(|_| to > from + 1) {
                    intersect(pending.entry(to).or_insert_with(|| values.clone()), values);
                }
            }
            known.take_if(|_| !successors.contains(&(from + 1)));
        }
        Self {
            successors: Adjacency::new(node_count, edges.iter().copied()),
            predecessors: Adjacency::new(node_count, edges.iter().map(|&(from, to)| (to, from))),
            input_edges,
        }
    }
}

/// A NEXT that the runtime pairs jumps to code that all of them share. It is taken to fall through,
/// or every such loop would be part of one cycle.
pub fn get_successors(cfg: &LinearCfg, from: usize) -> NodeIndexes {
    let finds_loop = || {
        matches!(cfg.nodes[from - 1].op, Op::Assign { .. })
            && calls_any(&cfg.nodes[from - 2], &[&interpreted::LOOP_FIND])
    };
    match *cfg.nodes[from].op {
        Op::Next(id) => SmallVec::from([cfg.loops[id], from + 1]),
        Op::Goto(label) if from >= 2 && cfg.labels[label] > from && finds_loop() => {
            SmallVec::from([from + 1])
        }
        _ => cfg.successors(from),
    }
}

pub fn reads_input(op: &Op, variables: &PolledVariables) -> bool {
    let (Op::Branch { condition: value, .. } | Op::On { selector: value, .. }) = op else {
        return false;
    };
    variables.get_polls(value).contains(Activity::POLLS_INPUT)
}

fn intersect(values: &mut KnownValues, other: &KnownValues) {
    values.retain(|entry| other.contains(entry));
}

fn record_assignments(op: &Op, known: &mut Option<KnownValues>, variables: &PolledVariables) {
    let assigned = match op {
        Op::Assign { place, value }
            if variables.get_polls(value).contains(Activity::POLLS_INPUT) =>
        {
            place.root.as_variable().zip(evaluate(value, known.as_deref().unwrap_or_default()))
        }
        _ => None,
    };
    if let Some(values) = known {
        for place in visit::assigned_places(op) {
            values.retain(|entry| place.root.as_variable() != Some(entry.0));
        }
    }
    if let Some(entry) = assigned {
        let values = known.get_or_insert_default();
        values.truncate(MAX_KNOWN_VARIABLES - 1);
        values.insert(0, entry);
    }
}

/// The only successor of a conditional node while the program is idle, if that is known.
fn find_idle_successor(
    cfg: &LinearCfg,
    from: usize,
    known: &[(VarId, IdleValue)],
    variables: &PolledVariables,
) -> Option<usize> {
    match cfg.nodes[from].op {
        Op::On { selector, gosub: false, .. } => {
            (evaluate(selector, known)? == IdleValue::Number(0.0)).then_some(from + 1)
        }
        Op::Branch { condition, when, target } => {
            let target = cfg.labels[*target];
            if let Some(IdleValue::Number(number)) = evaluate(condition, known) {
                return Some(if (number != 0.0) == *when { target } else { from + 1 });
            }
            // An IF with no ELSE. Any other test of the clock may be what continues a loop.
            let skips_block = !when && target > from && {
                let last =
                    cfg.nodes[from..target].iter().rfind(|it| !matches!(it.op, Op::Label(_)));
                !matches!(last?.op, Op::Goto(_))
            };
            (skips_block && is_timeout(condition, variables)).then_some(target)
        }
        _ => None,
    }
}

/// Whether `condition` has the form `TIMER - start > interval`.
fn is_timeout(condition: &Expr, variables: &PolledVariables) -> bool {
    let ExprKind::Compare(comparison, left, right) = &condition.kind else { return false };
    let [left, right] = [left, right].map(|it| variables.get_polls(it) == Activity::POLLS_CLOCK);
    match comparison {
        Comparison::Greater | Comparison::GreaterOrEqual => left,
        Comparison::Less | Comparison::LessOrEqual => right && !left,
        Comparison::NotEqual => left && right,
        Comparison::Equal => false,
    }
}

fn evaluate(expr: &Expr, known: &[(VarId, IdleValue)]) -> Option<IdleValue> {
    use IdleValue::{EmptyString, NoScanCode, NonEmptyString, Number};
    let empty = if expr.ty == Type::String { EmptyString } else { Number(0.0) };
    let is_empty = |operand: &Expr| evaluate(operand, known) == Some(EmptyString);
    let get_integer = |operand: &Expr| match evaluate(operand, known)? {
        Number(number) => Some(number as i64),
        _ => None,
    };
    match &expr.kind {
        ExprKind::Integer(number) => Some(Number(*number as f64)),
        ExprKind::Float(number) => Some(Number(*number)),
        ExprKind::String(bytes) => {
            Some(if bytes.is_empty() { EmptyString } else { NonEmptyString })
        }
        ExprKind::Load(place) if place.offset == 0 && !matches!(place.ty, Type::FixedString(_)) => {
            known.iter().find(|entry| place.root.as_variable() == Some(entry.0)).map(|it| it.1)
        }
        ExprKind::Convert(operand) => evaluate(operand, known),
        ExprKind::Not(operand) => Some(Number(!get_integer(operand)? as f64)),
        ExprKind::Binary(operator @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            let result = match (operator, get_integer(left), get_integer(right)) {
                (BinaryOp::And, Some(0), _) | (BinaryOp::And, _, Some(0)) => 0,
                (BinaryOp::Or, Some(-1), _) | (BinaryOp::Or, _, Some(-1)) => -1,
                (BinaryOp::And, left, right) => left? & right?,
                (_, left, right) => left? | right?,
            };
            Some(Number(result as f64))
        }
        ExprKind::Compare(comparison, left, right) => {
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
            let ordering = match (evaluate(left, known)?, evaluate(right, known)?) {
                (Number(left), Number(right)) => left.partial_cmp(&right)?,
                (EmptyString, EmptyString) => Ordering::Equal,
                (EmptyString, NonEmptyString) => Ordering::Less,
                (NonEmptyString, EmptyString) => Ordering::Greater,
                (NoScanCode, Number(1.0..)) if is_equality => Ordering::Less,
                _ => return None,
            };
            Some(Number(-f64::from(comparison.holds(ordering))))
        }
        ExprKind::Concat(operands) => {
            let mut values = operands.iter().map(|operand| evaluate(operand, known));
            values.any(|value| value == Some(NonEmptyString)).then_some(NonEmptyString)
        }
        ExprKind::Intrinsic(Intrinsic::Chr, _) => Some(NonEmptyString),
        ExprKind::Intrinsic(
            Intrinsic::Len | Intrinsic::Left | Intrinsic::Right | Intrinsic::Mid,
            operands,
        ) => is_empty(&operands[0]).then_some(empty),
        // Such as UCASE$ and VAL.
        ExprKind::Runtime(function, arguments) if function.effects == Effects::Pure => {
            let [argument] = &arguments[..] else { return None };
            is_empty(argument.expressions().first()?).then_some(empty)
        }
        ExprKind::Runtime(function, arguments) if **function == memory::INP => {
            (get_constant(arguments.first())? == KEYBOARD_PORT).then_some(NoScanCode)
        }
        _ => get_call_activity(expr).contains(Activity::IS_EMPTY_WHEN_IDLE).then_some(empty),
    }
}
