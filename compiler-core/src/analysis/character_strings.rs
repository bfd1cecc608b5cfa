//! Finds the string variables that never hold more than one character, which are stored as
//! integers.
//!
//! The analysis is flow-insensitive: "may be longer" propagates along assignments, in linear time.

use cranelift_entity::EntityRef;

use super::dataflow::propagate;
use super::{Mode, Passing, ProgramInfo, as_integer, visit};
use crate::hir::{Expr, ExprKind, Intrinsic, Op, Storage, Type};
use crate::mir::ObjectId;

/// Returns the result for each variable, by index.
pub fn find_character_strings(info: &ProgramInfo) -> Vec<bool> {
    let (program, objects) = (info.program, &info.objects);
    let variables = program.variables.values();
    let mut is_long: Vec<_> =
        variables.map(|it| it.ty != Type::String || it.storage == Storage::Parameter).collect();
    // Once it has been paused, a function may return any string.
    let results = program.procedures.values().filter(|_| info.mode != Mode::Plain);
    results.filter_map(|it| it.result).for_each(|result| is_long[result.index()] = true);
    let mut copies = Vec::new();
    let mut lengthen =
        |object: ObjectId| is_long.get_mut(object.index()).into_iter().for_each(|it| *it = true);
    for node in &info.cfg.nodes {
        for target in visit::assigned_places(node.op).filter(|target| target.ty == Type::String) {
            let target = objects.root(&target.root);
            match if let Op::Assign { value, .. } = node.op {
                bound_length(info, value)
            } else {
                Length::Any
            } {
                Length::Short => {}
                Length::Of(source) => copies.push((source, target)),
                Length::Any => lengthen(target),
            }
        }
        for call in &node.calls {
            match &call.kind {
                ExprKind::Call(callee, arguments) => {
                    let parameters = program.procedures[*callee].parameters.iter();
                    let by_pointer = parameters
                        .zip(arguments)
                        .filter(|(it, _)| info.passing(**it) == Passing::Pointer);
                    by_pointer
                        .filter_map(|(_, it)| objects.passed_object(it))
                        .for_each(&mut lengthen);
                }
                ExprKind::Runtime(_, arguments) | ExprKind::Native(_, arguments) => {
                    arguments
                        .iter()
                        .filter_map(|it| objects.passed_object(it))
                        .for_each(&mut lengthen);
                }
                _ => {}
            }
        }
    }
    copies.retain(|&(_, target)| target.index() < is_long.len());
    propagate(&mut is_long, copies);
    is_long.into_iter().map(|is_long| !is_long).collect()
}

enum Length {
    /// At most 1.
    Short,
    /// That of a variable.
    Of(ObjectId),
    Any,
}

fn bound_length(info: &ProgramInfo, value: &Expr) -> Length {
    let variable = match &value.kind {
        ExprKind::String(text) if text.len() <= 1 => return Length::Short,
        ExprKind::Intrinsic(Intrinsic::Chr, _) => return Length::Short,
        ExprKind::Intrinsic(intrinsic, operands) => match (intrinsic, operands.as_slice()) {
            (Intrinsic::Mid, [_, _, count]) | (Intrinsic::Left | Intrinsic::Right, [_, count])
                if as_integer(count) == Some(1) =>
            {
                return Length::Short;
            }
            _ => None,
        },
        ExprKind::Load(place) if place.ty == Type::FixedString(1) => return Length::Short,
        ExprKind::Load(place) => place.root.as_variable(),
        ExprKind::Call(callee, _) => info.program.procedures[*callee].result,
        _ => None,
    };
    variable.map_or(Length::Any, |variable| Length::Of(info.objects.variable(variable)))
}
