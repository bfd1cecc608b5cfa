//! Mod/ref analysis: which variables a call, a GOSUB or an error handler may read and write.
//!
//! Summaries are flow-insensitive alias sets, propagated from callees to callers with a worklist.
//! Each includes that of the error handlers and event traps, which may run inside any call.

use std::ops::BitOr;

use cranelift_entity::EntityRef;
use qbide_abi as abi;
use rustc_hash::FxHashMap;

use super::alias_classes::{Objects, Usage};
use super::dataflow::propagate;
use super::gosub_routines::Routines;
use super::linear_cfg::LinearCfg;
use super::visit;
use crate::hir::{Expr, ExprKind, Op, Parameter, ProcId, Program};
use crate::mir::{AliasSet, Effects, ObjectId};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ModRefSummary {
    pub effects: Effects,
    /// The arrays whose elements may move.
    pub resizes: AliasSet,
}

impl ModRefSummary {
    const EVERYTHING: Self = Self {
        effects: Effects { reads: AliasSet::STATIC, writes: AliasSet::STATIC },
        resizes: AliasSet::STATIC,
    };

    fn from_usage(alias_set: AliasSet, usage: Usage) -> Self {
        let resizes = alias_set.when(usage.contains(Usage::RESIZED));
        let writes = alias_set.when(usage.contains(Usage::WRITTEN));
        let writes = writes | AliasSet::DESCRIPTORS.when(resizes != AliasSet::NONE);
        Self { effects: Effects { reads: alias_set, writes }, resizes }
    }
}

impl BitOr for ModRefSummary {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { effects: self.effects | other.effects, resizes: self.resizes | other.resizes }
    }
}

/// These cover static objects. What a call does to its arguments is added where it is made.
pub struct ModRefSummaries {
    procedures: Vec<ModRefSummary>,
    routines: FxHashMap<usize, ModRefSummary>,
    /// The summary of the error handlers and event traps.
    pub handlers: ModRefSummary,
}

/// What a call does to the objects that it is passed.
pub fn summarize_arguments(
    program: &Program,
    objects: &Objects,
    call: &Expr,
    get_alias_set: impl Fn(ObjectId) -> AliasSet,
) -> ModRefSummary {
    let mut summary = ModRefSummary::default();
    match &call.kind {
        ExprKind::Call(callee, arguments) => {
            for (&parameter, argument) in
                program.procedures[*callee].parameters.iter().zip(arguments)
            {
                let Some(passed) = objects.passed_object(argument) else { continue };
                let usage = match parameter {
                    Parameter::Value(_) => Usage::empty(),
                    _ => objects[objects.parameter(parameter)].usage,
                };
                summary = summary | ModRefSummary::from_usage(get_alias_set(passed), usage);
            }
        }
        ExprKind::Runtime(runtime_function, arguments) => {
            for (parameter, argument) in runtime_function.parameters.iter().zip(arguments) {
                let Some(passed) = objects.passed_object(argument) else { continue };
                let mut usage = Usage::WRITTEN;
                usage.set(Usage::RESIZED, parameter.kind == abi::Kind::Array);
                summary = summary | ModRefSummary::from_usage(get_alias_set(passed), usage);
            }
            summary.effects |= Effects::changing(
                AliasSet::ESCAPES.when(runtime_function.effects != abi::Effects::Pure),
            );
        }
        ExprKind::Native(_, arguments) => {
            for passed in arguments.iter().filter_map(|argument| objects.passed_object(argument)) {
                summary =
                    summary | ModRefSummary::from_usage(get_alias_set(passed), Usage::WRITTEN);
            }
            summary.effects |= Effects::changing(AliasSet::ESCAPES);
        }
        _ => {}
    }
    summary
}

pub fn get_callee(call: &Expr) -> Option<ProcId> {
    if let ExprKind::Call(callee, _) = call.kind { Some(callee) } else { None }
}

/// What a node does to static objects, without what the procedures that it calls do.
fn summarize_node(
    program: &Program,
    cfg: &LinearCfg,
    objects: &Objects,
    node_index: usize,
) -> ModRefSummary {
    let get_alias_set =
        |object: ObjectId| objects[object].alias_set.when(objects[object].offset.is_some());
    let mut summary = ModRefSummary::default();
    let mut record =
        |object, usage| summary = summary | ModRefSummary::from_usage(get_alias_set(object), usage);
    let op = cfg.nodes[node_index].op;
    visit::visit_op(op, &mut |expr| {
        if let ExprKind::Load(place) = &expr.kind {
            record(objects.root(&place.root), Usage::empty());
        }
    });
    let assigning = if let Op::Next(id) = op { cfg.nodes[cfg.loops[*id]].op } else { op };
    visit::assigned_places(assigning)
        .for_each(|target| record(objects.root(&target.root), Usage::WRITTEN));
    match *op {
        Op::For { id, .. } => {
            objects.loop_limits(id).into_iter().for_each(|it| record(it, Usage::WRITTEN))
        }
        Op::Next(id) => {
            objects.loop_limits(id).into_iter().for_each(|it| record(it, Usage::empty()))
        }
        Op::Dim { array, .. } | Op::Erase(array) => {
            record(objects.array(array), Usage::WRITTEN | Usage::RESIZED);
        }
        Op::Clear | Op::Restart(_) => return ModRefSummary::EVERYTHING,
        _ => {}
    }
    let calls = cfg.nodes[node_index].calls.iter();
    calls
        .map(|call| summarize_arguments(program, objects, call, get_alias_set))
        .fold(summary, ModRefSummary::bitor)
}

impl ModRefSummaries {
    pub fn new(program: &Program, cfg: &LinearCfg, objects: &Objects, routines: &Routines) -> Self {
        let callees = |node_index: usize| {
            cfg.nodes[node_index].calls.iter().filter_map(|call| get_callee(call))
        };
        let mut procedures = vec![ModRefSummary::default(); program.procedures.len()];
        let mut edges = Vec::new();
        for (id, summary) in program.procedures.keys().zip(&mut procedures) {
            for node_index in cfg.body(Some(id)) {
                *summary = *summary | summarize_node(program, cfg, objects, node_index);
                edges.extend(callees(node_index).map(|callee| (callee, id)));
            }
        }
        propagate(&mut procedures, edges);
        let with_calls = |node_index| {
            let called = callees(node_index).map(|callee| procedures[callee.index()]);
            called.fold(summarize_node(program, cfg, objects, node_index), ModRefSummary::bitor)
        };

        let mut by_rank: Vec<_> =
            routines.iter().filter(|(node_index, _)| cfg.main.contains(node_index)).collect();
        by_rank.sort_unstable_by_key(|(_, routine)| routine.rank);
        let mut routines = FxHashMap::default();
        for (&start, routine) in by_rank {
            let called = routine
                .nodes
                .iter()
                .flat_map(|&node_index| cfg.gosub_targets(node_index))
                .map(|to| routines[&to]);
            let all = routine.nodes.iter().map(|&node_index| with_calls(node_index)).chain(called);
            routines.insert(start, all.fold(ModRefSummary::default(), ModRefSummary::bitor));
        }

        let mut interruptions = match collect_handler_nodes(cfg) {
            Some(nodes) => {
                nodes.map(with_calls).fold(ModRefSummary::default(), ModRefSummary::bitor)
            }
            None => ModRefSummary::EVERYTHING,
        };
        let has_nonlocal_jump = !cfg.nonlocal_targets.is_empty() && cfg.is_interruptible();
        interruptions.effects.reads |= AliasSet::STATIC.when(has_nonlocal_jump);
        Self { procedures, routines, handlers: interruptions }
    }

    /// Makes every call read and write all memory. Whether it resizes an array is kept, since that
    /// determines how an element is passed.
    pub fn make_conservative(&mut self, count: usize) {
        let moves = |summary: &ModRefSummary| AliasSet::ALL.when(summary.resizes != AliasSet::NONE);
        self.procedures.resize(count, ModRefSummary::EVERYTHING);
        for summary in self.procedures.iter_mut().chain([&mut self.handlers]) {
            *summary = ModRefSummary {
                effects: Effects::changing(AliasSet::ALL),
                resizes: moves(summary),
            };
        }
    }

    pub fn procedure(&self, id: ProcId) -> ModRefSummary {
        self.procedures[id.index()] | self.handlers
    }

    pub fn routine(&self, start: usize) -> ModRefSummary {
        self.routines[&start] | self.handlers
    }
}

/// The nodes that a handler or an event trap may execute, or `None` if a RETURN can take it
/// anywhere.
fn collect_handler_nodes(cfg: &LinearCfg) -> Option<impl Iterator<Item = usize>> {
    let own = LinearCfg::collect_reachable(cfg.handlers.iter().copied(), |node_index| {
        cfg.successors(node_index)
    });
    let all = LinearCfg::collect_reachable(cfg.handlers.iter().copied(), |node_index| {
        cfg.successors(node_index).into_iter().chain(cfg.gosub_targets(node_index))
    });
    let has_unmatched_return =
        own.iter().any(|&node_index| matches!(cfg.nodes[node_index].op, Op::Return(_)));
    let in_events =
        LinearCfg::collect_reachable(cfg.event_handlers.iter().copied(), |node_index| {
            [
                cfg.successors(node_index),
                cfg.gosub_targets(node_index),
                cfg.resume_targets(node_index),
            ]
            .into_iter()
            .flatten()
        });
    let nodes: Vec<_> = all.into_iter().chain(in_events).collect();
    let has_nonlocal_return =
        nodes.iter().any(|&node_index| matches!(cfg.nodes[node_index].op, Op::Return(Some(_))));
    (!has_unmatched_return && !has_nonlocal_return).then_some(nodes.into_iter())
}
