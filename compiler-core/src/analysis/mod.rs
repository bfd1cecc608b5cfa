//! The whole-program analyses that precede lowering, collected in [`ProgramInfo`].
//!
//! Each is near linear, since all run again on every build. With the optimiser off, only the
//! classification of loops affects code generation, so that the two builds can be tested against each other.

mod adjacency;
mod alias_classes;
mod array_layout;
mod character_strings;
mod data_layout;
mod dataflow;
mod debug;
mod gosub_routines;
mod hotness;
mod linear_cfg;
mod loop_depth;
mod loop_forest;
mod mod_ref;
mod partial_routines;
mod region_boundaries;
mod regions;
mod symbol_names;
mod throttling;
mod union_find;
pub mod visit;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

pub use self::alias_classes::{Objects, Usage, as_integer, is_literal};
pub use self::data_layout::DataLayout;
pub use self::debug::{JitLayout, StableLocation};
use self::hotness::{Callers, HotCode};
pub use self::linear_cfg::{LinearCfg, Node, is_pure};
pub use self::mod_ref::{ModRefSummary, summarize_arguments};
use self::partial_routines::PartialRoutines;
use self::throttling::Throttling;
pub use self::throttling::{LoopClass, Metering};
use crate::hir::{ArrayId, Parameter, ProcId, Program, Storage, Type, VarId};
use crate::layout::size_of_type;
use crate::mir::{AliasClassId, AliasSet, FunctionId, Range};

/// Some 60 lines.
const NEGLIGIBLE_COST: usize = 500;

/// The smaller a program or its hot code, the more compile time each line of it can be given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProgramSize {
    /// Up to some 300 lines: all of it is optimised, and what is called once is inlined.
    Small,
    /// Up to some 800 lines: it gets interprocedural range propagation.
    Medium,
    Large,
}

impl ProgramSize {
    fn from_cost(cost: usize) -> Self {
        match cost {
            ..=2500 => Self::Small,
            2501..=6000 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// Hot code counts as a small program where the extra compile time is negligible, or is likely to
    /// be repaid.
    fn for_hot_code(self, code: HotCode) -> Self {
        let is_small = Self::from_cost(code.cost) == Self::Small;
        if is_small && (code.is_intensive || code.cost <= NEGLIGIBLE_COST) {
            Self::Small
        } else {
            self
        }
    }
}

/// What the code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// AOT code with safepoints, which can be deoptimized to fragments.
    Debuggable,
    /// JIT code for a running program, which assumes nothing about the rest of it.
    Fragment,
}

/// How an argument reaches a procedure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Number,
    /// The start and length of text that stays as it is during the call.
    View,
    /// The address of a variable, or of an array's descriptor.
    Pointer,
}

#[derive(Clone, Default)]
pub struct Locals {
    pub variables: Vec<VarId>,
    pub arrays: Vec<ArrayId>,
}

pub struct ProgramInfo<'p> {
    pub program: &'p Program,
    pub optimize: bool,
    pub mode: Mode,
    /// Empty unless the mode is [`Mode::Fragment`].
    pub jit_layout: JitLayout,
    /// Every instruction gets a site.
    pub has_line_tables: bool,
    pub size: ProgramSize,
    /// The size that decides the effort spent on code that may run in a loop.
    pub hot_size: ProgramSize,
    pub cfg: LinearCfg<'p>,
    pub routines: gosub_routines::Routines,
    pub partial_routines: PartialRoutines,
    pub regions: regions::Regions,
    pub objects: Objects,
    pub summaries: mod_ref::ModRefSummaries,
    pub throttling: Throttling,
    pub locals: SecondaryMap<ProcId, Locals>,
    /// The range of the numbers in DATA statements, unless the program has much hot code.
    pub data_range: Option<Range>,
    callers: FxHashMap<FunctionId, Callers>,
    /// Reference parameters that are indistinguishable from a copy.
    is_passed_by_copy: SecondaryMap<VarId, bool>,
    characters: Vec<bool>,
    /// Whether the arrays of each class are row-major.
    row_major: SecondaryMap<AliasClassId, bool>,
    /// For each class of a debuggable program, whether the first pause can convert it to its
    /// declared representation.
    convertible: SecondaryMap<AliasClassId, bool>,
}

impl<'p> ProgramInfo<'p> {
    pub fn new(
        program: &'p Program,
        layout: &mut DataLayout,
        optimize: bool,
        mode: Mode,
        metering: Metering,
    ) -> Self {
        let mut cfg = LinearCfg::new(program);
        if mode != Mode::Plain {
            cfg.mark_safepoints(0);
        }
        let ((routines, throttling), objects) = rayon::join(
            || {
                let routines = if optimize {
                    gosub_routines::find_routines(&cfg)
                } else {
                    FxHashMap::default()
                };
                (routines, Throttling::new(program, &cfg, metering))
            },
            || Objects::new(program, &cfg, layout),
        );
        let partial_routines = match optimize && mode != Mode::Fragment {
            true => PartialRoutines::new(&cfg, &routines),
            false => PartialRoutines::default(),
        };
        let (summaries, ((callers, hot_code), regions)) = rayon::join(
            || mod_ref::ModRefSummaries::new(program, &cfg, &objects, &routines),
            || {
                let regions = regions::Regions::new(&cfg, &routines, &partial_routines);
                (hotness::analyze_callers(program, &cfg, &routines, &regions), regions)
            },
        );
        let size = ProgramSize::from_cost(cfg.total_cost(0..cfg.nodes.len()));
        let mut info = Self {
            program,
            optimize,
            mode,
            jit_layout: JitLayout::default(),
            has_line_tables: false,
            size,
            hot_size: size.for_hot_code(hot_code),
            partial_routines,
            summaries,
            throttling,
            locals: collect_locals(program),
            callers,
            data_range: None,
            is_passed_by_copy: SecondaryMap::new(),
            characters: Vec::new(),
            row_major: SecondaryMap::new(),
            convertible: SecondaryMap::new(),
            cfg,
            routines,
            regions,
            objects,
        };
        if optimize && mode == Mode::Plain {
            program.procedures.keys().for_each(|id| info.find_copied_parameters(id));
        }
        if optimize {
            info.characters = character_strings::find_character_strings(&info);
            info.row_major = array_layout::find_row_major_classes(&info);
            if mode == Mode::Debuggable {
                info.find_convertible_classes();
            }
            let numbers =
                || program.manifest.data_numbers().map(Range::constant).reduce(Range::join);
            info.data_range = (info.hot_size < ProgramSize::Large)
                .then(numbers)
                .flatten()
                .filter(|range| range.is_finite());
        }
        info
    }

    fn find_copied_parameters(&mut self, id: ProcId) {
        let parameters = &self.program.procedures[id].parameters;
        let objects = parameters.iter().map(|&it| (it, self.objects[self.objects.parameter(it)]));
        let references = objects.filter(|(it, _)| !matches!(it, Parameter::Value(_)));
        let written =
            references.clone().map(|(_, it)| it.alias_set.when(it.usage.contains(Usage::WRITTEN)));
        let writes =
            written.fold(self.summaries.procedure(id).effects.writes, |a, b: AliasSet| a | b);
        for (parameter, object) in references {
            if let Parameter::Reference(variable) = parameter {
                // An integer of the other signedness must be loaded through its address.
                let is_punned = object.usage.contains(Usage::PUNNED);
                self.is_passed_by_copy[variable] = !is_punned && !object.alias_set.overlaps(writes);
            }
        }
    }

    pub fn passing(&self, parameter: Parameter) -> Passing {
        let variable = match parameter {
            Parameter::Value(variable) => variable,
            Parameter::Reference(variable) if self.is_passed_by_copy[variable] => variable,
            Parameter::Reference(_) | Parameter::Array(_) => return Passing::Pointer,
        };
        match self.program.variables[variable].ty {
            Type::Num(_) if self.mode != Mode::Fragment => Passing::Number,
            Type::String if self.mode == Mode::Plain => Passing::View,
            _ => Passing::Pointer,
        }
    }

    /// Whether a string variable is kept as the code of its one character.
    pub fn is_character(&self, variable: VarId) -> bool {
        self.characters.get(variable.index()) == Some(&true)
    }

    /// Whether the last subscript of `array` varies fastest in memory.
    pub fn is_row_major(&self, array: ArrayId) -> bool {
        self.row_major[self.objects[self.objects.array(array)].class]
    }

    /// What inlining a procedure adds to its caller: its code, its routines' and its variables.
    pub fn inlined_cost(&self, id: ProcId) -> usize {
        let types = self.locals[id].variables.iter().map(|&it| self.program.variables[it].ty);
        let bytes: usize = types.map(|ty| size_of_type(self.program, ty) as usize).sum();
        self.regions.costs[id] + bytes / 64
    }

    pub fn callers(&self, function_id: FunctionId) -> Callers {
        self.callers.get(&function_id).copied().unwrap_or_default()
    }
}

fn collect_locals(program: &Program) -> SecondaryMap<ProcId, Locals> {
    let mut locals = SecondaryMap::<ProcId, Locals>::new();
    for (id, variable) in &program.variables {
        if let (Storage::Local, Some(owner)) = (variable.storage, variable.owner) {
            locals[owner].variables.push(id);
        }
    }
    for (id, array) in &program.arrays {
        if let (Storage::Local, Some(owner)) = (array.storage, array.owner) {
            locals[owner].arrays.push(id);
        }
    }
    locals
}
