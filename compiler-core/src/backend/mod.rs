//! The back end's entry point: HIR in, bytes out.
//!
//! Functions are lowered, optimized and compiled in parallel. Machine code is cached by the digest
//! of each function's MIR, so a rebuild compiles only what changed.

#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use qbide_abi::settings::Speed;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{DataLayout, Mode, ProgramInfo, ProgramSize};
use crate::codegen::{self, Code, CodeGenerator, CompiledFunction};
use crate::hir::Program;
use crate::link::Executable;
use crate::mir::{AliasClassId, Digest, FunctionId, MirUnit};
use crate::{jit, link, lower, opt};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    #[default]
    Exe,
    Obj,
    Mir,
    Asm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub optimize: bool,
    pub emit: Emit,
    /// For gdb and perf.
    pub line_tables: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { optimize: true, emit: Emit::Exe, line_tables: false }
    }
}

/// Caches the machine code of its last build, so that the next compiles only what changed.
#[derive(Default)]
pub struct Backend {
    /// Always generate the code of [`Self::build_debuggable`], in order to inspect or benchmark it.
    pub is_debuggable: bool,
    /// The speed that the program is to run at. For a named machine, every statement is metered.
    pub speed: Option<Speed>,
    layout: DataLayout,
    cache: FxHashMap<Digest, Arc<Code>>,
}

/// The float classes that are stored as integers.
type IntegerClasses = Vec<AliasClassId>;

/// Lowering recurses through expressions and through what it inlines, so stacks are large.
static THREAD_POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    // More threads than this would cost a small program more to start than they save a large one.
    let count = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
    ThreadPoolBuilder::new()
        .num_threads(count)
        .stack_size(32 << 20)
        .build()
        .expect("threads can be started")
});

impl Backend {
    pub fn build(&mut self, program: &Program, options: Options) -> Vec<u8> {
        THREAD_POOL.install(|| {
            let mode = if self.is_debuggable { Mode::Debuggable } else { Mode::Plain };
            let mut info = self.analyze(program, options.optimize, mode);
            info.has_line_tables = options.line_tables || options.emit == Emit::Asm;
            match options.emit {
                Emit::Exe => link_object(&info, &self.build_object(&info)).parts().concat(),
                Emit::Obj => self.build_object(&info),
                Emit::Mir => format_mir(&info),
                Emit::Asm => codegen::format_listing(&info, &self.compile(&info).0),
            }
        })
    }

    /// As [`Self::build`], for a program that is about to run.
    pub fn build_executable(&mut self, program: &Program, optimize: bool) -> Executable {
        THREAD_POOL.install(|| {
            let info = self.analyze(program, optimize, Mode::Plain);
            link_object(&info, &self.build_object(&info))
        })
    }

    /// A debuggable executable, and its debug information. It stops at each of the `breakpoints`,
    /// which are pairs of a file and a line.
    pub fn build_debuggable(
        &mut self,
        program: &Program,
        breakpoints: &[(u32, u32)],
    ) -> (Executable, jit::AotDebugInfo) {
        THREAD_POOL.install(|| {
            let mut info = self.analyze(program, true, Mode::Debuggable);
            breakpoints.iter().for_each(|&(file, line)| info.mark_breakpoint(file, line));
            let ((compiled, integers), data_size) = (self.compile(&info), self.layout.data_size());
            let object = codegen::write_object(&info, &compiled, data_size + jit::JIT_CAPACITY);
            (
                link_object(&info, &object),
                jit::AotDebugInfo::new(&info, compiled, &integers, data_size),
            )
        })
    }

    fn analyze<'p>(&mut self, program: &'p Program, optimize: bool, mode: Mode) -> ProgramInfo<'p> {
        ProgramInfo::new(program, &mut self.layout, optimize, mode, self.speed.into())
    }

    fn build_object(&mut self, info: &ProgramInfo) -> Vec<u8> {
        codegen::write_object(info, &self.compile(info).0, self.layout.data_size())
    }

    fn compile(&mut self, info: &ProgramInfo) -> (Vec<CompiledFunction>, IntegerClasses) {
        let compile = |generator: &mut CodeGenerator, mut unit: MirUnit| {
            let digest = unit.function.compute_digest();
            let code = self.cache.get(&digest).cloned().unwrap_or_else(|| {
                opt::optimize(&mut unit.function);
                Arc::new(generator.compile(&unit.function))
            });
            (
                digest,
                CompiledFunction { function_id: unit.function_id, metadata: unit.metadata, code },
            )
        };
        let (compiled, integers) = lower_program(info, compile);
        let (digests, compiled): (Vec<_>, Vec<_>) = compiled.into_iter().unzip();
        self.cache = digests.into_iter().zip(compiled.iter().map(|it| it.code.clone())).collect();
        (compiled, integers)
    }
}

fn link_object(info: &ProgramInfo, object: &[u8]) -> Executable {
    link::link(object, info.program.manifest.dialect, info.mode == Mode::Debuggable)
}

/// Lowers each reachable function, and passes it to `finish`.
///
/// Unless the hot code is large, interprocedural range propagation runs in between. In a large
/// program it covers only the functions that matter to the hot ones.
fn lower_program<T: Send>(
    info: &ProgramInfo,
    finish: impl Fn(&mut CodeGenerator, MirUnit) -> T + Sync + Send,
) -> (Vec<T>, IntegerClasses) {
    if !info.optimize || info.hot_size == ProgramSize::Large {
        return (lower_reachable(info, finish), IntegerClasses::new());
    }
    let mut units = lower_reachable(info, |_, unit| unit);
    let selected_count = match info.size {
        ProgramSize::Large => opt::select_hot_units(&mut units),
        ProgramSize::Small | ProgramSize::Medium => units.len(),
    };
    let (selected, omitted) = units.split_at_mut(selected_count);
    selected
        .par_iter_mut()
        .with_max_len(1)
        .for_each(|unit| opt::run_early_passes(&mut unit.function));
    let used_after_call: FxHashSet<_> =
        selected.iter().flat_map(|it| &it.metadata.classes_used_after_call).copied().collect();
    let may_convert = |class| info.is_convertible(class) && !used_after_call.contains(&class);
    let integers = opt::propagate_ranges(selected, omitted, &may_convert);
    // The first region is the start of the program's code.
    units.sort_by_key(|unit| unit.function_id != FunctionId::Region(0));
    (
        units.into_par_iter().with_max_len(1).map_init(CodeGenerator::default, finish).collect(),
        integers,
    )
}

/// Which procedures are still called is known only once their callers have been lowered.
fn lower_reachable<T: Send>(
    info: &ProgramInfo,
    finish: impl Fn(&mut CodeGenerator, MirUnit) -> T + Sync + Send,
) -> Vec<T> {
    let mut frontier: Vec<_> = (0..info.regions.list.len()).map(FunctionId::Region).collect();
    let (mut seen, mut results) = (FxHashSet::default(), Vec::new());
    while !frontier.is_empty() {
        let lowered = std::mem::take(&mut frontier).into_par_iter().map_init(
            CodeGenerator::default,
            |generator, function_id| {
                let unit = lower::lower_function(info, function_id);
                (Vec::from_iter(unit.metadata.callees()), finish(generator, unit))
            },
        );
        for (callees, result) in lowered.collect::<Vec<_>>() {
            frontier.extend(callees.into_iter().filter(|&callee| seen.insert(callee)));
            results.push(result);
        }
    }
    results
}

fn format_mir(info: &ProgramInfo) -> Vec<u8> {
    let (texts, _) = lower_program(info, |_, mut unit| {
        opt::optimize(&mut unit.function);
        let mut text = format!("{}:\n", info.format_function_name(unit.function_id));
        for (id, symbol) in &unit.metadata.symbols {
            writeln!(text, "  {id} = {}", info.format_symbol(symbol))
                .expect("a string can be written to");
        }
        text + &unit.function.to_string()
    });
    texts.join("\n").into_bytes()
}
