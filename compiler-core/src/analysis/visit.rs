//! Preorder traversal and numbering of HIR expressions.

use std::ptr;

use rustc_hash::FxHashMap;

use crate::hir::{Argument, Expr, ExprKind, Op, Place};
use crate::mir::ExprId;

/// The places that an operation itself assigns to. NEXT's counter is its FOR's.
pub fn assigned_places(op: &Op) -> impl Iterator<Item = &Place> {
    let places = match op {
        Op::Assign { place, .. } | Op::Overwrite { place, .. } => [Some(place), None],
        Op::For { counter, .. } => [Some(counter), None],
        Op::Swap(first, second) => [Some(first), Some(second)],
        _ => [None, None],
    };
    places.into_iter().flatten()
}

/// The places that an expression itself reads or passes.
pub fn used_places(expr: &Expr) -> impl Iterator<Item = &Place> {
    let (loaded, arguments) = match &expr.kind {
        ExprKind::Load(place) => (Some(place), &[][..]),
        ExprKind::Runtime(_, arguments)
        | ExprKind::Native(_, arguments)
        | ExprKind::Call(_, arguments) => (None, arguments.as_slice()),
        _ => (None, &[][..]),
    };
    let passed = arguments
        .iter()
        .filter_map(|it| if let Argument::Place(place) = it { Some(place) } else { None });
    loaded.into_iter().chain(passed)
}

/// Every expression in an operation, at any depth.
pub fn visit_op<'p>(op: &'p Op, visit: &mut impl FnMut(&'p Expr)) {
    visit_all(assigned_places(op).flat_map(|target| target.root.subscripts()), visit);
    match op {
        Op::Assign { value, .. } | Op::Eval(value) => visit_expr(value, visit),
        Op::Branch { condition: value, .. } | Op::On { selector: value, .. } => {
            visit_expr(value, visit)
        }
        Op::Overwrite { start, count, value, .. } => {
            visit_all([start, value].into_iter().chain(count).map(Box::as_ref), visit);
        }
        Op::For { start, end, step, .. } => visit_all([start, end, step].map(Box::as_ref), visit),
        Op::Dim { bounds, .. } => {
            visit_all(bounds.iter().flat_map(|(low, high)| [low, high]), visit)
        }
        Op::Label(_)
        | Op::Swap(..)
        | Op::Goto(_)
        | Op::Next(_)
        | Op::Gosub(_)
        | Op::Return(_)
        | Op::OnError(_)
        | Op::Resume(_)
        | Op::Erase(_)
        | Op::Clear
        | Op::Restart(_)
        | Op::Exit => {}
    }
}

pub fn visit_expr<'p>(expr: &'p Expr, visit: &mut impl FnMut(&'p Expr)) {
    visit(expr);
    match &expr.kind {
        ExprKind::Load(place) => visit_all(place.root.subscripts(), visit),
        ExprKind::Convert(operand) | ExprKind::Negate(operand) | ExprKind::Not(operand) => {
            visit_expr(operand, visit);
        }
        ExprKind::Bound { dimension, .. } => visit_expr(dimension, visit),
        ExprKind::Binary(_, left, right) | ExprKind::Compare(_, left, right) => {
            visit_all([&**left, right], visit);
        }
        ExprKind::Conditional(operands) => visit_all(&**operands, visit),
        ExprKind::Concat(operands) | ExprKind::Intrinsic(_, operands) => visit_all(operands, visit),
        ExprKind::Runtime(_, arguments)
        | ExprKind::Native(_, arguments)
        | ExprKind::Call(_, arguments) => {
            visit_all(arguments.iter().flat_map(Argument::expressions), visit);
        }
        ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::String(_) | ExprKind::Invalid => {}
    }
}

fn visit_all<'p>(nodes: impl IntoIterator<Item = &'p Expr>, visit: &mut impl FnMut(&'p Expr)) {
    nodes.into_iter().for_each(|expr| visit_expr(expr, visit));
}

/// The [`ExprId`] of each expression of one operation.
///
/// Ids depend only on the shape of the operation, so they agree between two compilations of one
/// text. The HIR does not store them, since few operations need them.
pub struct ExprNumbering(FxHashMap<*const Expr, ExprId>);

impl ExprNumbering {
    pub fn new(root: &Op) -> Self {
        let mut ids = FxHashMap::default();
        visit_op(root, &mut |expr| {
            let id = ExprId::from_u32(ids.len() as u32);
            ids.insert(ptr::from_ref(expr), id);
        });
        Self(ids)
    }

    /// Returns `None` if `expr` is part of another operation.
    pub fn find_id(&self, expr: &Expr) -> Option<ExprId> {
        self.0.get(&ptr::from_ref(expr)).copied()
    }

    pub fn get_id(&self, expr: &Expr) -> ExprId {
        self.find_id(expr).expect("the expression is part of the numbered operation")
    }
}
