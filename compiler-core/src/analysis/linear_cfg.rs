//! The linear CFG: every HIR operation of the program as one list of nodes, with their successors.
//!
//! A node is identified by its index, and each body is a contiguous range. Edges are computed on
//! demand from a node's operation, separately for jumps, GOSUBs and RESUME. Construction is linear.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use qbide_abi::Effects;
use qbide_abi::RuntimeFunction;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::loop_forest::LoopForest;
use super::visit;
use crate::hir::{
    Argument, Expr, ExprKind, LabelId, LoopId, Op, ProcId, Program, Resume, SourceLocation,
    Statement, Type,
};

pub type NodeIndexes = SmallVec<usize, 4>;

/// One operation. Each body ends with an added [`Op::Exit`].
pub struct Node<'p> {
    pub op: &'p Op,
    pub origin: SourceLocation,
    pub procedure: Option<ProcId>,
    /// Where RESUME continues.
    pub retry: usize,
    /// Where RESUME NEXT continues.
    pub resume_next: usize,
    /// An estimate of its code size.
    pub cost: usize,
    /// How many loops contain it.
    pub loop_depth: u32,
    /// Its loops may repeat it more than a few hundred times in one run of its body.
    pub is_repeated: bool,
    /// They may repeat it more than a few hundred thousand times.
    pub is_intensive: bool,
    /// Control can reach it other than by falling through.
    pub is_target: bool,
    /// Event traps are polled before it.
    pub polls_events: bool,
    /// Debuggable code has a safepoint before it.
    pub is_safepoint: bool,
    /// It may have a breakpoint, so AOT code deoptimizes before it.
    pub has_breakpoint: bool,
    /// It belongs to an immediate statement.
    pub is_immediate: bool,
    /// The calls of procedures, runtime functions and C functions in its expressions.
    pub calls: Vec<&'p Expr>,
}

impl Node<'_> {
    /// Whether it calls a FUNCTION or a DEF FN.
    pub fn calls_function(&self) -> bool {
        self.calls
            .iter()
            .any(|call| matches!(call.kind, ExprKind::Call(..)) && call.ty != Type::Void)
    }
}

#[derive(Default)]
pub struct LinearCfg<'p> {
    pub nodes: Vec<Node<'p>>,
    pub main: Range<usize>,
    pub procedures: SecondaryMap<ProcId, Range<usize>>,
    pub labels: SecondaryMap<LabelId, usize>,
    /// The node of each FOR.
    pub loops: SecondaryMap<LoopId, usize>,
    /// It does not cover the nodes that are appended later.
    pub loop_forest: LoopForest,
    /// Where error handlers start.
    pub handlers: Vec<usize>,
    /// Where the routines of event traps start.
    pub event_handlers: Vec<usize>,
    /// The targets of RESUME and RETURN with a label.
    pub nonlocal_targets: Vec<usize>,
    /// The targets of RUN with a label.
    pub restarts: Vec<usize>,
    /// The program has a plain RESUME.
    pub has_resume: bool,
    /// The program has a RESUME NEXT.
    pub has_resume_next: bool,
}

impl<'p> LinearCfg<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut cfg = Self::default();
        cfg.main = cfg.add_body(&program.main, None, SourceLocation::default());
        for (id, procedure) in &program.procedures {
            cfg.procedures[id] = cfg.add_body(&procedure.body, Some(id), procedure.location);
        }
        cfg.find_roots(0);
        cfg.mark_targets(0);
        cfg.measure_loops();
        cfg
    }

    /// Adds an immediate statement, or the body of a procedure that one has defined.
    pub fn append(
        &mut self,
        body: &'p [Statement],
        procedure: Option<ProcId>,
        is_immediate: bool,
    ) -> Range<usize> {
        let nodes = self.add_body(body, procedure, SourceLocation::default());
        self.nodes[nodes.clone()].iter_mut().for_each(|node| node.is_immediate = is_immediate);
        if let Some(id) = procedure.filter(|_| !is_immediate) {
            self.procedures[id] = nodes.clone();
        }
        self.find_roots(nodes.start);
        self.mark_targets(nodes.start);
        self.mark_safepoints(nodes.start);
        nodes
    }

    fn add_body(
        &mut self,
        body: &'p [Statement],
        procedure: Option<ProcId>,
        origin: SourceLocation,
    ) -> Range<usize> {
        let start = self.nodes.len();
        let mut resume_labels = Vec::new();
        for statement in body {
            let first = self.nodes.len();
            let nodes = first..first + statement.ops.len();
            resume_labels.extend(statement.resume_next.map(|label| (nodes.clone(), label)));
            for op in &statement.ops {
                self.add_node(op, statement.location, procedure, nodes.clone());
            }
        }
        let (end, origin) = (self.nodes.len(), body.last().map_or(origin, |last| last.location));
        self.add_node(&Op::Exit, origin, procedure, end..end);
        for (nodes, label) in resume_labels {
            self.nodes[nodes].iter_mut().for_each(|node| node.resume_next = self.labels[label]);
        }
        start..self.nodes.len()
    }

    fn add_node(
        &mut self,
        op: &'p Op,
        origin: SourceLocation,
        procedure: Option<ProcId>,
        statement: Range<usize>,
    ) {
        let mut cost = match *op {
            Op::Label(label) => {
                self.labels[label] = self.nodes.len();
                0
            }
            Op::For { id, .. } => {
                self.loops[id] = self.nodes.len();
                4
            }
            Op::On { ref targets, .. } => 2 + targets.len(),
            _ => 2,
        };
        let mut calls = Vec::new();
        visit::visit_op(op, &mut |expr| {
            cost += 1;
            if let ExprKind::Call(..) | ExprKind::Runtime(..) | ExprKind::Native(..) = expr.kind {
                calls.push(expr);
            }
        });
        self.nodes.push(Node {
            op,
            origin,
            procedure,
            retry: statement.start,
            resume_next: statement.end,
            cost,
            loop_depth: 0,
            is_repeated: false,
            is_intensive: false,
            is_target: false,
            polls_events: false,
            is_safepoint: false,
            has_breakpoint: false,
            is_immediate: false,
            calls,
        });
    }

    fn find_roots(&mut self, first: usize) {
        for node in &self.nodes[first..] {
            match *node.op {
                Op::OnError(Some(label)) => self.handlers.push(self.labels[label]),
                Op::Resume(Resume::Retry) => self.has_resume = true,
                Op::Resume(Resume::Next) => self.has_resume_next = true,
                Op::Resume(Resume::At(label)) | Op::Return(Some(label)) => {
                    self.nonlocal_targets.push(self.labels[label]);
                }
                Op::Restart(Some(label)) => self.restarts.push(self.labels[label]),
                _ => {}
            }
            for call in &node.calls {
                let ExprKind::Runtime(_, arguments) = &call.kind else { continue };
                self.event_handlers.extend(arguments.iter().filter_map(
                    |argument| match argument {
                        Argument::Label(label) => Some(self.labels[*label]),
                        _ => None,
                    },
                ));
            }
        }
        if self.handlers.is_empty() {
            (self.has_resume, self.has_resume_next) = (false, false);
        }
    }

    /// An event can only become due while time passes or the runtime is called, so events are
    /// polled once in each loop and procedure, and after each statement that calls.
    fn mark_targets(&mut self, first: usize) {
        let has_events = !self.event_handlers.is_empty();
        for node_index in first..self.nodes.len() {
            for to in self.successors(node_index).into_iter().filter(|&to| to <= node_index) {
                self.nodes[to].polls_events = has_events;
            }
            for to in [
                self.jump_targets(node_index),
                self.gosub_targets(node_index),
                self.resume_targets(node_index),
            ]
            .into_iter()
            .flatten()
            {
                self.nodes[to].is_target = true;
            }
            if has_events && !self.nodes[node_index].calls.is_empty() {
                let after = self.nodes[node_index].resume_next;
                self.nodes[after].polls_events = true;
            }
        }
        for &root in [&self.handlers, &self.event_handlers, &self.nonlocal_targets, &self.restarts]
            .into_iter()
            .flatten()
        {
            self.nodes[root].is_target = true;
        }
        for body in self.procedures.values().filter(|body| !body.is_empty()) {
            self.nodes[body.start].polls_events = has_events;
        }
    }

    /// Puts a safepoint in each loop, and after each call during which the program may have paused.
    pub fn mark_safepoints(&mut self, first: usize) {
        for node_index in first..self.nodes.len() {
            let Node { op, resume_next, .. } = self.nodes[node_index];
            let successors = self.successors(node_index).into_iter();
            let mut safepoints: NodeIndexes =
                successors.clone().filter(|&to| to <= node_index).collect();
            let calls = || self.nodes[node_index].calls.iter();
            if calls().any(|call| matches!(call.kind, ExprKind::Call(..))) {
                safepoints.extend(successors.chain(self.gosub_targets(node_index)));
            } else if !calls().all(|call| is_pure(call)) {
                let is_within = |to: usize| to == node_index + 1 && self.nodes[to].retry != to;
                safepoints
                    .extend(successors.map(|to| if is_within(to) { resume_next } else { to }));
            }
            safepoints.extend(
                matches!(op, Op::Gosub(_) | Op::On { gosub: true, .. }).then_some(node_index + 1),
            );
            safepoints.into_iter().for_each(|to| self.nodes[to].is_safepoint = true);
        }
    }

    pub fn body(&self, procedure: Option<ProcId>) -> Range<usize> {
        procedure.map_or(&self.main, |id| &self.procedures[id]).clone()
    }

    /// The callee of each call of the runtime.
    pub fn called_runtime_functions(&self) -> impl Iterator<Item = &'static RuntimeFunction> {
        self.nodes.iter().flat_map(|node| &node.calls).filter_map(|call| match call.kind {
            ExprKind::Runtime(runtime_function, _) => Some(runtime_function),
            _ => None,
        })
    }

    /// Whether module code can run on top of other code, as a handler or an event trap.
    pub fn is_interruptible(&self) -> bool {
        !(self.handlers.is_empty() && self.event_handlers.is_empty())
    }

    pub fn total_cost(&self, nodes: impl IntoIterator<Item = usize>) -> usize {
        nodes.into_iter().map(|node_index| self.nodes[node_index].cost).sum()
    }

    /// The successors of a node, other than by falling through or by an error.
    fn jump_targets(&self, node_index: usize) -> NodeIndexes {
        match self.nodes[node_index].op {
            Op::Goto(label) => SmallVec::from([self.labels[*label]]),
            Op::Branch { target, .. } => SmallVec::from([self.labels[*target], node_index + 1]),
            Op::For { exit, .. } => SmallVec::from([self.labels[*exit], node_index + 1]),
            Op::Next(id) => SmallVec::from([self.loops[*id] + 1, node_index + 1]),
            Op::Gosub(_) | Op::On { gosub: true, .. } => SmallVec::from([node_index + 1]),
            Op::On { targets, .. } => {
                self.resolve_labels(targets).chain([node_index + 1]).collect()
            }
            _ => NodeIndexes::new(),
        }
    }

    fn resolve_labels(&self, labels: &[Option<LabelId>]) -> impl Iterator<Item = usize> {
        labels.iter().flatten().map(|&label| self.labels[label])
    }

    /// The successors of a node if nothing fails and every GOSUB returns.
    pub fn successors(&self, node_index: usize) -> NodeIndexes {
        let jumps = self.jump_targets(node_index);
        let ends = match self.nodes[node_index].op {
            Op::Return(_) | Op::Resume(_) | Op::Restart(_) | Op::Exit => true,
            Op::Eval(Expr { kind: ExprKind::Runtime(runtime_function, _), .. }) => {
                runtime_function.effects == Effects::Exits
            }
            _ => false,
        };
        if ends || !jumps.is_empty() { jumps } else { SmallVec::from([node_index + 1]) }
    }

    /// The routines that a node may GOSUB to.
    pub fn gosub_targets(&self, node_index: usize) -> NodeIndexes {
        match self.nodes[node_index].op {
            Op::Gosub(label) => SmallVec::from([self.labels[*label]]),
            Op::On { targets, gosub: true, .. } => self.resolve_labels(targets).collect(),
            _ => NodeIndexes::new(),
        }
    }

    /// Where RESUME may continue after a node has failed.
    pub fn resume_targets(&self, node_index: usize) -> NodeIndexes {
        let node = &self.nodes[node_index];
        if !(self.has_resume || self.has_resume_next) || !can_fail(node.op) {
            return NodeIndexes::new();
        }
        let (retry, resume_next) = (
            self.has_resume.then_some(node.retry),
            self.has_resume_next.then_some(node.resume_next),
        );
        retry.into_iter().chain(resume_next).collect()
    }

    /// The nodes reachable from `roots` along the edges that `next` returns.
    pub fn collect_reachable<E: IntoIterator<Item = usize>>(
        roots: impl IntoIterator<Item = usize>,
        mut next: impl FnMut(usize) -> E,
    ) -> FxHashSet<usize> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(node_index) = pending.pop() {
            if seen.insert(node_index) {
                pending.extend(next(node_index));
            }
        }
        seen
    }
}

/// Whether a call's result depends on its arguments alone, and it does nothing else.
pub fn is_pure(call: &Expr) -> bool {
    matches!(call.kind, ExprKind::Runtime(runtime_function, _) if runtime_function.effects == Effects::Pure)
}

/// This must be exact for what ends a program, or RESUME NEXT would appear to continue past END.
fn can_fail(op: &Op) -> bool {
    match op {
        Op::Label(_) | Op::Goto(_) | Op::OnError(_) | Op::Clear | Op::Restart(_) | Op::Exit => {
            false
        }
        Op::Eval(Expr { kind: ExprKind::Runtime(runtime_function, arguments), .. }) => {
            let is_constant = |argument: &Argument| {
                use ExprKind::Integer;
                matches!(
                    argument,
                    Argument::Omitted | Argument::Value(Expr { kind: Integer(_), .. })
                )
            };
            runtime_function.can_fail
                || runtime_function.result.is_some()
                || !arguments.iter().all(is_constant)
        }
        _ => true,
    }
}
