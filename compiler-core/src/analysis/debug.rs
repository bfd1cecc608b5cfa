//! The analyses that only a debuggable program needs: breakpoints, re-executable functions, and the
//! data conversions at the first pause. Also the conservative [`ProgramInfo`] for fragments.
//!
//! Each is one linear pass.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use qbide_abi::debugger::{Conversion, ProgramPoint};

use super::{DataLayout, Metering, Mode, Node, Objects, ProgramInfo, is_pure, visit};
use crate::hir::{Op, Parameter, ProcId, Program, Root, Storage};
use crate::layout::size_of_type;
use crate::mir::{AliasClassId, ObjectId};

/// The location of an object in a debuggee, which is stable for as long as the process runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StableLocation {
    /// In the program's data.
    Static(u32),
    /// The index of its cell in its procedure's table of addresses.
    Cell(u32),
}

/// The numbers by which the runtime identifies nodes, procedures and objects. Unlike HIR ids, they
/// survive an edit.
#[derive(Clone, Default)]
pub struct JitLayout {
    /// The program point of node 0.
    pub first_point: usize,
    pub procedures: SecondaryMap<ProcId, u32>,
    /// A loop limit that is a literal has no location.
    pub locations: PrimaryMap<ObjectId, Option<StableLocation>>,
}

impl<'p> ProgramInfo<'p> {
    /// [`Self::redeclare`] must be called before a fragment is lowered.
    pub fn for_fragments(program: &'p Program, metering: Metering) -> Self {
        Self {
            optimize: true,
            ..Self::new(program, &mut DataLayout::default(), false, Mode::Fragment, metering)
        }
    }

    /// Switches to a `program` whose declarations are a superset of the current one's.
    pub fn redeclare(&mut self, program: &'p Program, jit_layout: JitLayout) {
        let offset = |location: &Option<StableLocation>| match *location {
            Some(StableLocation::Static(offset)) => Some(offset),
            Some(StableLocation::Cell(_)) | None => None,
        };
        self.objects = Objects::unknown(program, jit_layout.locations.values().map(offset));
        self.summaries.make_conservative(program.procedures.len());
        (self.program, self.jit_layout) = (program, jit_layout);
        // A fragment learns from the debugger where RESUME continues.
        (self.cfg.has_resume, self.cfg.has_resume_next) = (false, false);
    }

    pub fn program_point(&self, node_index: usize) -> ProgramPoint {
        ProgramPoint::new(
            self.jit_layout.first_point + node_index,
            self.cfg.nodes[node_index].is_immediate,
        )
    }

    /// The first pause converts every static object from its optimized representation to the one
    /// that fragments expect. A statement that is inside a function call continues in AOT code
    /// afterwards, so its arrays are never row-major.
    pub(super) fn find_convertible_classes(&mut self) {
        let (program, objects) = (self.program, &self.objects);
        self.convertible = SecondaryMap::with_default(true);
        for object in objects.ids() {
            let is_alias = |it| program.arrays[it].storage == Storage::Parameter;
            self.convertible[objects[object].class] &=
                objects[object].offset.is_some() || objects.as_array(object).is_some_and(is_alias);
        }

        for node in self.cfg.nodes.iter().filter(|node| node.calls_function()) {
            let mut keep = |root: &Root| self.row_major[objects[objects.root(root)].class] = false;
            visit::assigned_places(node.op).for_each(|target| keep(&target.root));
            visit::visit_op(node.op, &mut |expr| {
                visit::used_places(expr).for_each(|place| keep(&place.root))
            });
        }
        self.row_major.iter_mut().for_each(|(class, it)| *it &= self.convertible[class]);
    }

    /// Marks every node to which a breakpoint on that `line` of that `file` may resolve.
    pub fn mark_breakpoint(&mut self, file: u32, line: u32) {
        let is_later = |node: &Node| node.origin.file == file && node.origin.line >= line;
        let is_executable =
            |node: &&Node| !matches!(node.op, Op::Label(_) | Op::Goto(_) | Op::Exit);
        let executable = self.cfg.nodes.iter().filter(|node| is_later(node)).filter(is_executable);
        let last = executable.map(|node| node.origin.line).min().unwrap_or(u32::MAX);
        for node in self.cfg.nodes.iter_mut().filter(|node| is_later(node)) {
            node.has_breakpoint |= node.origin.line <= last && !matches!(node.op, Op::Label(_));
        }
    }

    /// Whether `class` may have a representation other than the declared one.
    pub fn is_convertible(&self, class: AliasClassId) -> bool {
        self.mode == Mode::Plain || self.convertible[class]
    }

    /// The conversions at the first pause, given the float classes that are stored as `integers`.
    pub fn collect_conversions(&self, integers: &[AliasClassId]) -> Vec<Conversion> {
        let (program, objects) = (self.program, &self.objects);
        let limits = self.cfg.nodes.iter().filter_map(|node| match node.op {
            Op::For { id, end, .. } => Some(objects.loop_limits(*id).map(|it| (it, end.ty))),
            _ => None,
        });
        let variables = program.variables.iter().map(|(id, it)| (objects.variable(id), it.ty));
        let arrays = program.arrays.iter().map(|(id, it)| (objects.array(id), it.element));
        let conversions =
            variables.chain(arrays).chain(limits.flatten()).filter_map(|(object, ty)| {
                let array = objects.as_array(object);
                let conversion = Conversion {
                    offset: objects[object].offset?,
                    is_array: array.is_some(),
                    float_size: integers
                        .contains(&objects[object].class)
                        .then(|| size_of_type(program, ty)),
                    is_row_major: array.is_some_and(|array| self.is_row_major(array)),
                };
                (conversion.float_size.is_some() || conversion.is_row_major).then_some(conversion)
            });
        conversions.collect()
    }

    /// Whether a function writes only its own variables and has no loop. If a check fails in an
    /// inlined copy, a fragment can then re-execute the calling node.
    pub fn is_reexecutable(&self, id: ProcId) -> bool {
        let procedure = &self.program.procedures[id];
        let is_own = |variable| {
            self.program.variables[variable].storage == Storage::Local
                || procedure.parameters.contains(&Parameter::Value(variable))
        };
        let is_side_effect_free = |node: &Node| {
            matches!(
                node.op,
                Op::Label(_) | Op::Assign { .. } | Op::Goto(_) | Op::Branch { .. } | Op::Exit
            ) && !node.is_safepoint
                && !node.has_breakpoint
                && node.calls.iter().all(|call| is_pure(call))
                && visit::assigned_places(node.op)
                    .all(|it| it.root.as_variable().is_some_and(is_own))
        };
        procedure.result.is_some()
            && !self.cfg.is_interruptible()
            && self.locals[id].arrays.is_empty()
            && self.cfg.nodes[self.cfg.body(Some(id))].iter().all(is_side_effect_free)
    }
}
