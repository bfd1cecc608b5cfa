//! Code generation: from MIR to machine code and an ELF object. This is the only user of Cranelift.
//!
//! The lowest optimization level uses the single-pass register allocator, and the others the
//! backtracking one.

mod align;
mod arithmetic;
mod constants;
mod dwarf;
mod fragment;
mod frame_layout;
mod listing;
mod memory;
mod object;
pub mod tables;
mod translate;

use std::sync::{Arc, LazyLock};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, SourceLoc, UserExternalName};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context, RelocTarget};
use qbide_abi::tables::Fault;

pub use self::frame_layout::FrameLayout;
pub use self::listing::format_listing;
pub use self::object::{ALIGNMENT, compute_function_offsets, write_object};
use crate::mir::{Function, FunctionId, FunctionMetadata, OptLevel, SiteId, SymbolId};

/// The target of a relocation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Symbol(SymbolId),
    Data,
    /// The runtime function that runs the error handler and returns.
    Raise,
}

impl Target {
    fn to_external_name(self) -> UserExternalName {
        match self {
            Self::Symbol(symbol) => UserExternalName::new(0, symbol.as_u32()),
            Self::Data => UserExternalName::new(1, 0),
            Self::Raise => UserExternalName::new(2, 0),
        }
    }

    fn from_external_name(name: &UserExternalName) -> Self {
        [Self::Symbol(SymbolId::from_u32(name.index)), Self::Data, Self::Raise]
            [name.namespace as usize]
    }
}

struct Relocation {
    offset: u32,
    target: Target,
    addend: i64,
}

/// A check, or with no fault a call that appears in stack traces.
#[derive(Clone, Copy)]
struct TrapOrCallSite {
    site: SiteId,
    fault: Option<Fault>,
}

/// Set in a source location that is a `SiteId`, and not an index into a function's
/// [`TrapOrCallSite`]s.
const LINE_MARK: u32 = 1 << 30;

/// The source location of an instruction that is neither a trap nor a call, in a build with line
/// tables.
fn line_mark(site: SiteId) -> SourceLoc {
    SourceLoc::new(LINE_MARK | site.as_u32())
}

/// One function's machine code, which serves for any function with the same digest.
pub struct Code {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
    /// By the offset of the instruction, or of a call's last byte.
    sites: Vec<(u32, TrapOrCallSite)>,
    /// For line tables: where each run of instructions starts, and its statement.
    lines: Vec<(u32, SiteId)>,
    pub frame: FrameLayout,
}

pub struct CompiledFunction {
    pub function_id: FunctionId,
    pub metadata: FunctionMetadata,
    pub code: Arc<Code>,
}

fn get_isa(opt_level: OptLevel) -> &'static OwnedTargetIsa {
    static QUICK: LazyLock<OwnedTargetIsa> = LazyLock::new(|| build_isa("single_pass"));
    static FULL: LazyLock<OwnedTargetIsa> = LazyLock::new(|| build_isa("backtracking"));
    match opt_level {
        OptLevel::Quick => &QUICK,
        OptLevel::Normal | OptLevel::Full => &FULL,
    }
}

fn build_isa(allocator: &str) -> OwnedTargetIsa {
    let mut flags = settings::builder();
    let options = [
        ("opt_level", "none"),
        ("regalloc_algorithm", allocator),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "true"),
    ];
    for (name, value) in options {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let mut isa = isa::lookup_by_name("x86_64-unknown-linux-gnu").expect("x86-64 is built in");
    isa.enable("x86-64-v2").expect("Cranelift has this preset");
    isa.finish(settings::Flags::new(flags)).expect("the settings agree")
}

/// Keeps Cranelift's buffers from one function to the next.
#[derive(Default)]
pub struct CodeGenerator {
    context: Option<Context>,
}

impl CodeGenerator {
    pub fn compile(&mut self, function: &Function) -> Code {
        let context = self.context.get_or_insert_with(Context::new);
        context.clear();
        let points = translate::translate(function, &mut context.func);
        let bytes = align::compile(context, |context| {
            let isa = &**get_isa(function.opt_level);
            if let Err(error) = context.compile(isa, &mut ControlPlane::default()) {
                panic!("Cranelift refused a function: {:?}\n{function}", error.inner);
            }
        });
        let code = context.compiled_code().expect("the function has been compiled");
        let relocations = code.buffer.relocs().iter().map(|reloc| {
            let RelocTarget::ExternalName(ExternalName::User(name)) = reloc.target else {
                unreachable!("x86-64-v2 needs no library call, but has {:?}", reloc.target);
            };
            let target = Target::from_external_name(&context.func.params.user_named_funcs()[name]);
            Relocation { offset: reloc.offset, target, addend: reloc.addend }
        });
        Code {
            bytes,
            relocations: relocations.collect(),
            sites: locate_sites(code, &points),
            frame: FrameLayout::of(code),
            lines: if function.sites.is_empty() {
                Vec::new()
            } else {
                collect_lines(code, &points)
            },
        }
    }
}

fn collect_lines(code: &CompiledCode, points: &[TrapOrCallSite]) -> Vec<(u32, SiteId)> {
    let site = |location: u32| match points.get(location as usize) {
        Some(point) => point.site,
        None => SiteId::from_u32(location & !LINE_MARK),
    };
    let spans =
        code.buffer.get_srclocs_sorted().iter().filter(|span| !span.loc.as_abs().is_default());
    spans.map(|span| (span.start, site(span.loc.as_abs().bits()))).collect()
}

/// An instruction's source location is an index into `points`.
fn locate_sites(code: &CompiledCode, points: &[TrapOrCallSite]) -> Vec<(u32, TrapOrCallSite)> {
    let spans = code.buffer.get_srclocs_sorted();
    let traps = code.buffer.traps().iter().map(|trap| trap.offset);
    let calls = code.buffer.call_sites().map(|call| call.ret_addr - 1);
    let located = traps.chain(calls).filter_map(|offset| {
        let span = spans.get(spans.partition_point(|span| span.end <= offset))?;
        Some((
            offset,
            *points.get(span.loc.as_abs().bits() as usize).filter(|_| span.start <= offset)?,
        ))
    });
    let mut located = Vec::from_iter(located);
    located.sort_unstable_by_key(|&(offset, _)| offset);
    located
}
