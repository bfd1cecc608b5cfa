//! Builds the BASIC call stack from the debuggee's backtrace, expanding inlined calls and GOSUBs.

use qbide_abi::debugger::{DispatchKind, ProgramPoint, Scope, StackEntry};

use super::aot_debug_info;
use super::version::Version;

/// The name of an error handler's call.
pub const HANDLER: &str = "error handler";

/// One run of a procedure, a GOSUB routine, a handler, an immediate statement or the module's code.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    /// The node that is next, or that waits for the call before this one.
    pub node: usize,
    pub scope: Scope,
}

impl Version<'_, '_> {
    /// The active calls, innermost first. The program is paused before node `next`.
    pub fn build_call_stack(&self, next: usize, metadata: Vec<StackEntry>) -> Vec<Call> {
        let mut stack =
            Stack { version: self, calls: Vec::new(), waiting: Some(self.program_point(next)) };
        for link in metadata {
            match link {
                StackEntry::Code { offset, frame } => stack.push_code_frame(offset, frame),
                StackEntry::DispatchFrame { kind, point, frame, gosubs } => {
                    stack.push_dispatch_frame(kind, point, frame, &gosubs)
                }
            }
        }
        let mut calls = stack.calls;
        for index in 1..calls.len() {
            if let [routine] = self.info.cfg.gosub_targets(calls[index].node)[..] {
                let label = self.info.cfg.nodes[routine].origin.label;
                let label = label.map_or("", |it| &self.info.program.label_names[it as usize]);
                calls[index - 1].name = format!("GOSUB {label}");
            } else if !self.info.cfg.gosub_targets(calls[index].node).is_empty() {
                calls[index - 1].name = "ON ... GOSUB".into();
            }
        }
        calls
    }
}

struct Stack<'a, 'v, 's> {
    version: &'a Version<'v, 's>,
    calls: Vec<Call>,
    /// The node of the fragment that the next level runs.
    waiting: Option<ProgramPoint>,
}

impl Stack<'_, '_, '_> {
    fn push_call(&mut self, node: Option<usize>, scope: Scope) {
        let (Some(node), version) = (node, self.version) else { return };
        let name = match version.procedure(node) {
            _ if version.program_point(node).is_immediate() => "Immediate",
            Some(procedure) => version.title(procedure),
            None => &version.source_program.files[0],
        };
        self.calls.push(Call { name: name.into(), node, scope });
    }

    fn push_code_frame(&mut self, offset: u32, frame: usize) {
        let version = self.version;
        let Some(aot_frame) = version.process.find_aot_frame(offset, frame) else {
            return self.waiting = version.process.find_point_at(offset);
        };
        for call in aot_frame.inlined_calls() {
            for site in std::iter::once(call).chain(aot_frame.inlined_gosubs(call)) {
                self.push_call(
                    aot_debug_info::program_point(site, false).and_then(|it| version.find_node(it)),
                    aot_frame.scope(call),
                );
            }
        }
    }

    fn push_dispatch_frame(
        &mut self,
        kind: DispatchKind,
        point: Option<ProgramPoint>,
        frame: Option<usize>,
        gosubs: &[ProgramPoint],
    ) {
        let version = self.version;
        if let Some(point) = self.waiting.take().or(point) {
            self.push_call(version.find_node(point), frame.map_or(Scope::Module, Scope::Frame));
        }
        let scope = self.calls.last().map_or(Scope::Module, |call| call.scope.clone());
        for &after in gosubs {
            self.push_call(
                version.find_resume_node(after).and_then(|node_index| node_index.checked_sub(1)),
                scope.clone(),
            );
        }
        match (kind, self.calls.last_mut()) {
            (DispatchKind::Handler, Some(call)) => call.name = HANDLER.into(),
            (DispatchKind::Event, Some(call)) => call.name = "event trap".into(),
            _ => {}
        }
    }
}
