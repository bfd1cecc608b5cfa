//! One revision of a debuggee's source, and the cache of the fragments compiled from it.
//!
//! A fragment covers a bounded range of nodes, so the latency of compiling one does not grow with
//! the program.

use std::sync::Arc;

use qbide_abi::debugger::{DebuggerCommand, ProgramPoint, ResumePoint};
use qbide_abi::tables;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::aot_debug_info;
use super::edit::MappingKind;
use super::process::Process;
use super::storage::{Locations, NewDeclarations};
use crate::analysis::ProgramInfo;
use crate::codegen::{self, CodeGenerator};
use crate::hir::{ProcId, Procedure, Program, SourceLocation, Statement};
use crate::lower::Fragment;
use crate::session::Session;

/// A fragment reaches from one to two times this many nodes either side of its start.
const FRAGMENT_RADIUS: usize = 128;

/// The process has no address space left for code or variables.
#[derive(Debug)]
pub struct OutOfAddressSpace;

impl std::fmt::Display for OutOfAddressSpace {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(
            "the running program has no room left for new code or variables; start it afresh",
        )
    }
}

impl std::error::Error for OutOfAddressSpace {}

/// Owns the HIR that a version's `ProgramInfo` borrows, since the session changes its own program.
#[derive(Default)]
pub struct Storage {
    programs: Arena<Arc<Program>>,
    pub(super) bodies: Arena<Vec<Statement>>,
}

pub struct Version<'v, 's> {
    pub process: &'v mut Process,
    pub session: &'v mut Session<'s>,
    pub(super) storage: &'v Storage,
    /// The program without anything that has been typed.
    pub(super) source_program: &'v Program,
    pub(super) info: ProgramInfo<'v>,
    locations: Locations,
    generator: CodeGenerator,
    fragments: FxHashMap<Fragment, u32>,
    /// The nodes of each watch and guard, by its scope and a description.
    pub(super) expression_nodes: FxHashMap<(Option<ProcId>, String), usize>,
}

impl<'v, 's> Version<'v, 's> {
    /// The first version of a process must be of the text that it was built from.
    pub fn new(
        process: &'v mut Process,
        session: &'v mut Session<'s>,
        storage: &'v Storage,
    ) -> Result<Self, OutOfAddressSpace> {
        let text = &*storage.programs.alloc(Arc::new(session.program().clone()));
        let info = ProgramInfo::for_fragments(text, process.aot.metering);
        let mut version = Self {
            process,
            session,
            storage,
            source_program: text,
            info,
            locations: Locations::default(),
            generator: CodeGenerator::default(),
            fragments: FxHashMap::default(),
            expression_nodes: FxHashMap::default(),
        };
        version.declare(text)?;
        version
            .process
            .original
            .get_or_insert_with(|| (Arc::clone(text), version.locations.to_jit_layout(0)));
        Ok(version)
    }

    /// Adds what the session has declared since, and the loops of immediate statements.
    pub(super) fn sync_declarations(&mut self) -> Result<(), OutOfAddressSpace> {
        let (program, known) = (self.session.program(), self.info.program);
        let is_same = self.locations.covers(program)
            && (program.label_names.len(), program.manifest.data.len())
                == (known.label_names.len(), known.manifest.data.len());
        if is_same {
            return self.declare(known);
        }
        for (id, procedure) in program.procedures.iter().skip(known.procedures.len()) {
            self.info.cfg.append(
                self.storage.bodies.alloc(procedure.body.clone()),
                Some(id),
                false,
            );
        }
        self.declare(self.storage.programs.alloc(Arc::new(clone_declarations(program))))
    }

    fn declare(&mut self, program: &'v Program) -> Result<(), OutOfAddressSpace> {
        let process = &mut *self.process;
        let aot = process.original.is_none().then_some(&process.aot.offsets);
        let NewDeclarations { variables, arrays, mut declarations } = process
            .allocator
            .assign_locations(&mut self.locations, (program, &self.info.cfg), aot)?;
        self.info.redeclare(program, self.locations.to_jit_layout(process.first_point));
        declarations.arrays.extend(
            arrays.into_iter().filter_map(|id| codegen::tables::describe_array(&self.info, id)),
        );
        declarations.variables.extend(
            variables
                .into_iter()
                .filter_map(|id| codegen::tables::describe_variable(&self.info, id)),
        );
        let manifest = tables::encode(&program.manifest);
        if process.original.is_none() {
            assert_eq!(
                self.info.cfg.nodes.len(),
                process.aot.node_count,
                "a session has the same nodes"
            );
            declarations.conversions.clone_from(&process.aot.conversions);
        } else if manifest != process.manifest {
            declarations.manifest = Some(manifest.clone().into());
        }
        process.manifest = manifest;
        process.commands.push(DebuggerCommand::Declare(declarations));
        Ok(())
    }

    pub fn program_point(&self, node: usize) -> ProgramPoint {
        self.info.program_point(node)
    }

    /// The node that the program continues at, from a program point that its code has named.
    pub fn find_resume_node(&self, point: ProgramPoint) -> Option<usize> {
        self.process.resolve_point(point, MappingKind::Resume)
    }

    /// The node that a program point stood for when it was made.
    pub fn find_node(&self, point: ProgramPoint) -> Option<usize> {
        self.process.resolve_point(point, MappingKind::Exact)
    }

    /// None for an immediate statement.
    pub fn origin(&self, node: usize) -> Option<SourceLocation> {
        Some(self.info.cfg.nodes[node].origin)
            .filter(|it| (it.file as usize) < self.source_program.files.len() - 1)
    }

    pub fn procedure(&self, node: usize) -> Option<ProcId> {
        self.info.cfg.nodes[node].procedure
    }

    /// The number of the procedure whose frame a node needs.
    pub fn get_procedure_number(&self, node: usize) -> Option<u32> {
        self.procedure(node).map(|id| self.info.jit_layout.procedures[id])
    }

    /// The command that handles a trap at `offset`, and the node that contains the trap.
    pub fn handle_trap(
        &mut self,
        offset: u32,
        frame: usize,
        resume_point: ResumePoint,
    ) -> Result<Option<(DebuggerCommand, Option<usize>)>, OutOfAddressSpace> {
        let fragments =
            self.process.find_aot_frame(offset, frame).map(|it| it.list_continuations());
        let continuations = self
            .process
            .compile_continuations(fragments.unwrap_or_default(), &mut self.generator)?;
        Ok(self.command_after_trap(offset, frame, resume_point, &continuations))
    }

    fn command_after_trap(
        &self,
        offset: u32,
        frame: usize,
        resume_point: ResumePoint,
        continuations: &[Option<u32>],
    ) -> Option<(DebuggerCommand, Option<usize>)> {
        let aot_frame = self.process.find_aot_frame(offset, frame);
        let point = match &aot_frame {
            Some(aot_frame) => aot_debug_info::program_point(aot_frame.site, false)?,
            None => self.process.find_point_at(offset)?,
        };
        let node = self.find_node(point);
        let point = match (resume_point, node.map(|node_index| &self.info.cfg.nodes[node_index])) {
            (ResumePoint::Here, _) | (_, None) => point,
            (ResumePoint::Retry, Some(node)) => self.program_point(node.retry),
            (ResumePoint::Skip, Some(node)) => self.program_point(node.resume_next),
        };
        let order = match aot_frame {
            Some(aot_frame) => DebuggerCommand::Deoptimize(
                aot_frame.describe_deoptimization(point, continuations)?,
            ),
            None => DebuggerCommand::Resume { point, code: None, step_depth: 0 },
        };
        Some((order, node))
    }

    /// Compiles a fragment that starts at node `start`, and exits before any node for which
    /// `is_stop` holds.
    pub fn compile_fragment(
        &mut self,
        start: usize,
        is_stop: impl Fn(&Self, usize) -> bool,
    ) -> Result<u32, OutOfAddressSpace> {
        let nodes = &self.info.cfg.nodes;
        let is_near = |node_index: &usize| {
            (node_index / FRAGMENT_RADIUS).abs_diff(start / FRAGMENT_RADIUS) <= 1
        };
        let is_same_body = |node_index: &usize| {
            (nodes[*node_index].procedure, nodes[*node_index].is_immediate)
                == (nodes[start].procedure, nodes[start].is_immediate)
        };
        let belongs = |node_index: &usize| is_near(node_index) && is_same_body(node_index);
        let first = (0..=start).rev().take_while(belongs).last().unwrap_or(start);
        let span = first..(start..nodes.len()).take_while(belongs).last().unwrap_or(start) + 1;
        let stops = span.clone().filter(|&node_index| is_stop(self, node_index)).collect();
        self.get_or_compile(Fragment { start, span, stops, ..Fragment::default() })
    }

    pub(super) fn get_or_compile(&mut self, fragment: Fragment) -> Result<u32, OutOfAddressSpace> {
        if let Some(&offset) = self.fragments.get(&fragment) {
            return Ok(offset);
        }
        let offset = self.process.compile_and_load(&self.info, &fragment, &mut self.generator)?;
        self.fragments.insert(fragment, offset);
        Ok(offset)
    }
}

fn clone_declarations(program: &Program) -> Program {
    let heading = |it: &Procedure| Procedure {
        title: it.title.clone(),
        parameters: it.parameters.clone(),
        body: Vec::new(),
        ..*it
    };
    Program {
        manifest: program.manifest.clone(),
        files: program.files.clone(),
        label_names: program.label_names.clone(),
        records: program.records.clone(),
        variables: program.variables.clone(),
        arrays: program.arrays.clone(),
        procedures: program.procedures.values().map(heading).collect(),
        ..Program::default()
    }
}
