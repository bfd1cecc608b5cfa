//! The activity of one node, and which variables hold the results of polls.

use cranelift_entity::SecondaryMap;
use qbide_abi::functions::{interpreted, maths, memory};
use qbide_abi::{Effects, Kind, RuntimeFunction};

use super::activity::{Activity, get_call_activity, get_literal};
use crate::analysis::{LinearCfg, Node, visit};
use crate::hir::{BinaryOp, Expr, ExprKind, Intrinsic, Op, Place, Program, Root, Type, VarId};

/// How many assignments a polled value is followed through. Any more would reach most of a game's
/// state.
const MAX_ASSIGNMENT_DEPTH: usize = 2;

/// Flow-insensitive.
pub struct PolledVariables<'p> {
    program: &'p Program,
    polls: SecondaryMap<VarId, Activity>,
}

impl<'p> PolledVariables<'p> {
    pub fn new(program: &'p Program, cfg: &LinearCfg) -> Self {
        let mut variables = Self { program, polls: SecondaryMap::new() };
        for _ in 0..MAX_ASSIGNMENT_DEPTH {
            let mut polls = variables.polls.clone();
            for node in &cfg.nodes {
                if let Some((place, value)) = get_assignment(node.op)
                    && let Some(variable) = place.root.as_variable()
                {
                    polls[variable] |= variables.get_polls(value);
                }
                // An interrupt returns its results by reference.
                for call in &node.calls {
                    let activity = get_call_activity(call) & Activity::POLLS;
                    let passed = visit::used_places(call).filter_map(|it| it.root.as_variable());
                    passed.filter(|_| !activity.is_empty()).for_each(|it| polls[it] |= activity);
                }
            }
            variables.polls = polls;
        }
        variables
    }

    /// The kinds of poll that the value of `root` depends on.
    pub fn get_polls(&self, root: &Expr) -> Activity {
        let mut polls = Activity::empty();
        visit::visit_expr(root, &mut |expr| {
            let variable = match &expr.kind {
                ExprKind::Load(place) => place.root.as_variable(),
                ExprKind::Call(callee, _) => self.program.procedures[*callee].result,
                _ => None,
            };
            polls |= variable.map_or_else(|| get_call_activity(expr), |it| self.polls[it]);
        });
        polls & Activity::POLLS
    }

    /// The activity of `node`, without that of its callees.
    pub fn get_node_activity(&self, node: &Node) -> Activity {
        let calls: Activity = node.calls.iter().map(|call| get_call_activity(call)).collect();
        (calls - Activity::IS_EMPTY_WHEN_IDLE)
            | match node.op {
                // The runtime's loop stack is bookkeeping.
                _ if calls_any(node, &[&interpreted::LOOP_STEP, &interpreted::LOOP_FIND]) => {
                    Activity::empty()
                }
                Op::Assign { place, value } => self.get_assignment_activity(place, value),
                Op::Branch { condition, .. }
                    if is_calculation(condition) && self.get_polls(condition).is_empty() =>
                {
                    Activity::WORKS
                }
                Op::Overwrite { value, .. } if !self.get_polls(value).is_empty() => {
                    Activity::empty()
                }
                Op::Swap(..) | Op::Overwrite { .. } | Op::Dim { .. } | Op::Erase(_) => {
                    Activity::WORKS | Activity::ASSIGNS
                }
                Op::Return(None) | Op::Exit => Activity::RETURNS,
                _ => Activity::empty(),
            }
    }

    fn get_assignment_activity(&self, place: &Place, value: &Expr) -> Activity {
        let Some(variable) = place.root.as_variable() else {
            let is_constant = place.root.subscripts().iter().all(|it| get_literal(it).is_some());
            let works =
                (!is_constant || get_literal(value).is_none()) && self.get_polls(value).is_empty();
            return Activity::ASSIGNS | if works { Activity::WORKS } else { Activity::empty() };
        };
        let (is_polled, step) = (!self.get_polls(value).is_empty(), get_step(variable, value));
        let is_update = place.ty != Type::String && loads_variable(value, variable);
        // Such as the selector of SELECT CASE.
        let is_hidden = self.program.variables[variable].name.is_empty();
        match step.and_then(get_literal) {
            Some(1.0) => Activity::ASSIGNS | Activity::COUNTS,
            // A seed for RND.
            Some(_) if is_reduced(value) => Activity::ASSIGNS | Activity::COUNTS,
            // The correction of a time at midnight.
            Some(_) if is_polled => Activity::empty(),
            _ if step.is_some_and(|step| self.compares_input(step)) => {
                Activity::ASSIGNS | Activity::WORKS | Activity::STEERS
            }
            _ if is_update || calls_math_function(value) => Activity::ASSIGNS | Activity::WORKS,
            _ if is_polled || is_hidden && is_trivial(value) => Activity::empty(),
            _ if is_trivial(value) && contains(value, is_random_number) => {
                Activity::ASSIGNS | Activity::COUNTS
            }
            _ if is_trivial(value) => Activity::ASSIGNS,
            _ => Activity::ASSIGNS | Activity::WORKS,
        }
    }

    /// True for the `step` of `x = x + (k$ = "a")`.
    fn compares_input(&self, step: &Expr) -> bool {
        contains(step, |expr| {
            matches!(expr.kind, ExprKind::Compare(..))
                && self.get_polls(expr).contains(Activity::POLLS_INPUT)
        })
    }
}

/// The place that an assignment or a MID$ statement changes, and its value.
pub fn get_assignment(op: &Op) -> Option<(&Place, &Expr)> {
    match op {
        Op::Assign { place, value } => Some((place, value)),
        Op::Overwrite { place, value, .. } => Some((place, value)),
        _ => None,
    }
}

pub fn calls_any(node: &Node, functions: &[&RuntimeFunction]) -> bool {
    let is_listed = |call: &&Expr| matches!(call.kind, ExprKind::Runtime(function, _) if functions.contains(&function));
    node.calls.iter().any(is_listed)
}

/// Removes conversions and range checks.
fn strip_conversions(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert(operand) => strip_conversions(operand),
        ExprKind::Runtime(function, arguments) if **function == interpreted::BOUNDED_SINGLE => {
            arguments[0].expressions().first().map_or(expr, strip_conversions)
        }
        _ => expr,
    }
}

/// The `step` of a `value` of the form `variable + step` or `variable - step`, perhaps reduced by
/// MOD or AND.
pub fn get_step(variable: VarId, value: &Expr) -> Option<&Expr> {
    let ExprKind::Binary(operator, left, right) = &strip_conversions(value).kind else {
        return None;
    };
    let is_variable = |operand| matches!(&strip_conversions(operand).kind, ExprKind::Load(place) if place.root.as_variable() == Some(variable));
    match operator {
        BinaryOp::Add | BinaryOp::Subtract if is_variable(left) => Some(right),
        BinaryOp::Add if is_variable(right) => Some(left),
        BinaryOp::Modulo | BinaryOp::And if get_literal(right).is_some() => {
            get_step(variable, left)
        }
        _ => None,
    }
}

/// Whether `value` ends in MOD or AND.
fn is_reduced(value: &Expr) -> bool {
    matches!(strip_conversions(value).kind, ExprKind::Binary(BinaryOp::Modulo | BinaryOp::And, ..))
}

fn is_random_number(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Runtime(function, _) if [&maths::RND, &maths::RND_COCO].contains(&function))
}

pub fn contains(root: &Expr, predicate: impl Fn(&Expr) -> bool) -> bool {
    let mut is_found = false;
    visit::visit_expr(root, &mut |expr| is_found |= predicate(expr));
    is_found
}

fn loads_variable(value: &Expr, variable: VarId) -> bool {
    contains(value, |expr| {
        visit::used_places(expr).any(|it| it.root.as_variable() == Some(variable))
    })
}

fn calls_math_function(value: &Expr) -> bool {
    contains(value, |expr| match expr.kind {
        ExprKind::Runtime(function, _) => {
            let takes_floats =
                function.parameters.iter().all(|it| matches!(it.kind, Kind::Single | Kind::Double));
            function.effects == Effects::Pure && takes_floats && expr.ty != Type::String
        }
        ExprKind::Intrinsic(intrinsic, _) => intrinsic == Intrinsic::Sqr,
        _ => false,
    })
}

fn is_calculation(condition: &Expr) -> bool {
    use BinaryOp::{Divide, IntegerDivide, Modulo, Multiply, Power};
    calls_math_function(condition)
        || contains(condition, is_random_number)
        || contains(condition, |expr| {
            matches!(
                expr.kind,
                ExprKind::Binary(Multiply | Divide | IntegerDivide | Modulo | Power, ..)
                    | ExprKind::Load(Place { root: Root::Element(..), .. })
            )
        })
}

/// A literal, a copy, or a call such as RND with such arguments. A procedure has its own activity.
fn is_trivial(value: &Expr) -> bool {
    match &strip_conversions(value).kind {
        ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::String(_) => true,
        ExprKind::Load(place) => place.root.as_variable().is_some(),
        ExprKind::Call(..) => true,
        ExprKind::Runtime(function, arguments) => {
            let takes_address =
                function.effects == Effects::Retains || **function == memory::VARSEG_STRING;
            takes_address
                || is_random_number(strip_conversions(value))
                    && arguments.iter().flat_map(|it| it.expressions()).all(is_trivial)
        }
        _ => false,
    }
}
