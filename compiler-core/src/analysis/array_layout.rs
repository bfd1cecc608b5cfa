//! Array layout: chooses row-major or column-major order for each alias class.
//!
//! QuickBASIC is column-major, but most programs fill a table row by row. Where the layout is
//! unobservable, the subscript that the innermost loops vary becomes the contiguous one. One pass
//! scores each access by its loop depth.

use cranelift_entity::SecondaryMap;

use super::{ProgramInfo, visit};
use crate::hir::{Expr, ExprKind, LoopId, Op, Root, VarId};
use crate::mir::AliasClassId;

/// The trip count that is assumed for every loop.
const ASSUMED_TRIP_COUNT: f64 = 8.0;

/// For each class, whether the last subscript is to be the fastest.
pub fn find_row_major_classes(info: &ProgramInfo) -> SecondaryMap<AliasClassId, bool> {
    let (objects, mut open) = (&info.objects, Vec::<(LoopId, Option<VarId>)>::new());
    let class_of = |array| objects[objects.array(array)].class;
    let mut scores = SecondaryMap::<AliasClassId, f64>::new();
    for node in &info.cfg.nodes {
        match node.op {
            Op::For { id, counter, .. } => open.push((*id, counter.root.as_variable())),
            Op::Next(id) => open.retain(|(other, _)| other != id),
            Op::Dim { array, mode, .. } if mode.keeps_elements() => {
                scores[class_of(*array)] = f64::NEG_INFINITY;
            }
            _ => {}
        }
        let mut add_score = |root: &Root| {
            if let Root::Element(array, subscripts) = root {
                scores[class_of(*array)] += score_row_major(subscripts, &open);
            }
        };
        visit::assigned_places(node.op).for_each(|target| add_score(&target.root));
        visit::visit_op(node.op, &mut |expr| {
            if let ExprKind::Load(place) = &expr.kind {
                add_score(&place.root);
            }
        });
    }
    let is_row_major = |class, scores: f64| scores > 0.0 && !objects.classes[class].is_exposed;
    scores.iter().map(|(class, &scores)| (class, is_row_major(class, scores))).collect()
}

/// Positive if the innermost loop that varies the first or the last subscript varies the last.
fn score_row_major(subscripts: &[Expr], open: &[(LoopId, Option<VarId>)]) -> f64 {
    let [first, .., last] = subscripts else { return 0.0 };
    let mut inner_first = open.iter().enumerate().rev();
    let found = inner_first.find_map(|(depth, &(_, counter))| {
        let [first, last] = [first, last].map(|subscript| reads_variable(subscript, counter));
        (first || last)
            .then(|| (f64::from(last) - f64::from(first)) * ASSUMED_TRIP_COUNT.powi(depth as i32))
    });
    found.unwrap_or(0.0)
}

fn reads_variable(expr: &Expr, variable: Option<VarId>) -> bool {
    let mut is_found = false;
    visit::visit_expr(expr, &mut |expr| {
        is_found |= matches!(&expr.kind, ExprKind::Load(it) if it.root.as_variable() == variable);
    });
    is_found
}
