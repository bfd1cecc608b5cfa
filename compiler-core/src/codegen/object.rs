//! Writes compiled functions, their constants and a `main` as one ELF object.
//!
//! All references are PC-relative, so the object can be part of a PIE. cranelift-object lays it
//! out; what that has no API for is then added to its product.

use std::collections::BTreeSet;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::CallConv;
use cranelift_module::{
    DataDescription, DataId, FuncId, Linkage, Module, ModuleReloc, ModuleRelocTarget,
};
use cranelift_object::{ObjectBuilder, ObjectModule, ObjectProduct};
use object::write::{self, Object, SectionId, StandardSection, SymbolId, SymbolSection};
use object::{RelocationFlags, SymbolFlags, SymbolKind, SymbolScope, elf};
use qbide_abi::functions::flow;
use qbide_abi::layout::LabelRecord;
use rustc_hash::FxHashMap;

use super::{Code, CodeGenerator, CompiledFunction, Target, align, dwarf, tables};
use crate::analysis::ProgramInfo;
use crate::hir::{ExprKind, ProcId};
use crate::link::{PAGE, RUNTIME_VERSION};
use crate::mir::{
    Call, Constant, Effects, Function, FunctionId, FunctionMetadata, Op, OptLevel, Range, Symbol,
    Terminator, Ty,
};

pub const ALIGNMENT: u32 = align::CACHE_LINE_SIZE as u32;
/// The dimensions of an array parameter may be read before its rank is checked.
const DATA_PADDING: u32 = 1024;
const DECLARED: &str = "every name is declared once, and defined once";

/// An object that is being written.
pub(super) struct Writer {
    pub object: Object<'static>,
    pub text: SectionId,
}

struct ObjectAssembler<'a> {
    info: &'a ProgramInfo<'a>,
    module: ObjectModule,
    data: DataId,
    constants: DataId,
    /// The labels' records, and then the literals.
    constant_bytes: Vec<u8>,
    /// What each symbol is, or is part of, and its offset in that.
    resolved_symbols: FxHashMap<Symbol, (ModuleRelocTarget, i64)>,
}

/// The offset of each function in the code, and then the size of them all.
pub fn compute_function_offsets(compiled: &[CompiledFunction]) -> Vec<u32> {
    let mut offsets = vec![0];
    for it in compiled {
        let end = offsets[offsets.len() - 1] + it.code.bytes.len() as u32;
        offsets.push(end.next_multiple_of(ALIGNMENT));
    }
    offsets
}

/// The first of `compiled` is the region where the program starts.
pub fn write_object(info: &ProgramInfo, compiled: &[CompiledFunction], data_size: u32) -> Vec<u8> {
    let offsets = compute_function_offsets(compiled);
    let mut assembler = ObjectAssembler::new(info);
    let functions = assembler.declare_functions(compiled, &offsets);
    for (it, &id) in compiled.iter().zip(&functions) {
        assembler.define(id, &it.code, &it.metadata);
    }
    let (main, metadata) = build_main(tables::encode_tables(info, compiled, &offsets));
    let id = assembler.declare("main", Linkage::Export);
    assembler.define(id, &CodeGenerator::default().compile(&main), &metadata);

    let mut product = assembler.finish(data_size);
    for (it, id) in compiled.iter().zip(functions) {
        let symbol = product.function_symbol(id);
        product.object.symbol_mut(symbol).name = debug_symbol_name(info, it.function_id).into();
    }
    let text = product.object.section_id(StandardSection::Text);
    // The runtime withdraws the right to run the code's pages, so no other code may share them.
    product.object.append_section_data(text, &[], PAGE as u64);
    let mut out = Writer { object: product.object, text };
    out.list_linked_functions(info);
    if info.has_line_tables {
        dwarf::write_debug_info(info, compiled, &offsets, &mut out);
    }
    out.object.write().expect("the object is well formed")
}

/// As debuggers and profilers show it. All the regions of a body have the body's name.
pub(super) fn debug_symbol_name(info: &ProgramInfo, function_id: FunctionId) -> String {
    match function_id {
        FunctionId::Procedure(id) => procedure_name(info, Some(id)).into(),
        FunctionId::Region(index) => {
            procedure_name(info, info.regions.list[index].procedure).into()
        }
        FunctionId::Routine(start) => {
            let label = info.cfg.nodes[start].origin.label;
            format!("gosub_{}", label.map_or("", |it| &info.program.label_names[it as usize]))
        }
    }
}

/// Without its suffix, which gdb would take for an operator.
pub(super) fn procedure_name<'a>(info: &ProgramInfo<'a>, id: Option<ProcId>) -> &'a str {
    let title = id.map_or("module", |id| &info.program.procedures[id].title);
    title.rsplit(' ').next().unwrap_or(title).trim_end_matches(['%', '&', '!', '#', '$'])
}

/// Hands the runtime the addresses of the data, the code and the labels, and the tables.
fn build_main(tables: Vec<u8>) -> (Function, FunctionMetadata) {
    let (mut f, mut metadata, length) =
        (Function::default(), FunctionMetadata::default(), tables.len());
    let mut words = vec![f.constant(Constant::Data, Ty::Int)];
    for symbol in [
        Symbol::FunctionId(FunctionId::Region(0)),
        Symbol::Label(0),
        Symbol::Literal(tables.into()),
    ] {
        words.push(f.constant(Constant::Address(metadata.symbols.push(symbol)), Ty::Int));
    }
    words.push(f.int(length as i64));
    let call = f.calls.push(Call {
        callee: metadata.symbols.push(Symbol::RuntimeFunction(&flow::START)),
        preserves_registers: false,
        results: Default::default(),
        range: Range::EMPTY,
        effects: Effects::default(),
        site: None,
    });
    let entry = f.add_block(false);
    f.append(entry, Op::Call(call), Ty::Int, &words);
    f.blocks[entry].terminator = Terminator::default();
    (f, metadata)
}

impl Writer {
    /// `location` is the section, the offset and the size of a symbol that the object defines.
    fn add_symbol(
        &mut self,
        name: &str,
        kind: SymbolKind,
        scope: SymbolScope,
        location: Option<(SectionId, u64, u64)>,
    ) -> SymbolId {
        let (section, value, size) = match location {
            Some((section, value, size)) => (SymbolSection::Section(section), value, size),
            None => (SymbolSection::Undefined, 0, 0),
        };
        let (name, weak, flags) = (name.into(), false, SymbolFlags::None);
        self.object.add_symbol(write::Symbol {
            name,
            value,
            size,
            kind,
            scope,
            weak,
            section,
            flags,
        })
    }

    fn import(&mut self, name: &str) -> SymbolId {
        self.add_symbol(name, SymbolKind::Text, SymbolScope::Dynamic, None)
    }

    pub fn relocate(
        &mut self,
        location: (SectionId, u64),
        r_type: elf::RelocationType,
        symbol: SymbolId,
        addend: i64,
    ) {
        let (section, offset) = location;
        let relocation =
            write::Relocation { offset, symbol, addend, flags: RelocationFlags::Elf { r_type } };
        self.object.add_relocation(section, relocation).expect("ELF takes any of its own types");
    }

    /// Writes the name and the address of each function that `cc` is to link in, for the runtime
    /// to look up. The row that ends the table names the one runtime that the object may link with.
    fn list_linked_functions(&mut self, info: &ProgramInfo) {
        let calls = info.cfg.nodes.iter().flat_map(|node| &node.calls);
        let names = calls.filter_map(|call| match &call.kind {
            ExprKind::Native(native, _) if native.library.is_none() => Some(native.name.as_str()),
            _ => None,
        });
        let constants = self.object.section_id(StandardSection::ReadOnlyData);
        let mut words = Vec::new();
        for name in BTreeSet::from_iter(names) {
            let offset =
                self.object.append_section_data(constants, format!("{name}\0").as_bytes(), 1);
            words.push(Some((self.object.section_symbol(constants), offset)));
            words.push(Some((self.import(name), 0)));
        }
        words.extend([None, Some((self.import(RUNTIME_VERSION), 0))]);

        const WORD: usize = size_of::<u64>();
        let size = words.len() * WORD;
        let table = self.object.section_id(StandardSection::ReadOnlyDataWithRel);
        self.object.set_section_data(table, vec![0; size], WORD as u64);
        self.add_symbol(
            "qb_linked",
            SymbolKind::Data,
            SymbolScope::Linkage,
            Some((table, 0, size as u64)),
        );
        for (offset, word) in (0..).step_by(WORD).zip(words) {
            let Some((symbol, addend)) = word else { continue };
            self.relocate((table, offset), elf::R_X86_64_64, symbol, addend as i64);
        }
    }
}

/// The code is already compiled, so a signature is never looked at.
fn signature() -> Signature {
    Signature::new(CallConv::SystemV)
}

impl<'a> ObjectAssembler<'a> {
    fn new(info: &'a ProgramInfo<'a>) -> Self {
        let isa = super::get_isa(OptLevel::Quick).clone();
        let builder = ObjectBuilder::new(isa, "program", cranelift_module::default_libcall_names());
        let mut module = ObjectModule::new(builder.expect("the target is ELF"));
        let [data, constants] =
            [("variables", true), ("constants", false)].map(|(name, writable)| {
                module.declare_data(name, Linkage::Local, writable, false).expect(DECLARED)
            });
        Self {
            info,
            module,
            data,
            constants,
            constant_bytes: Vec::new(),
            resolved_symbols: FxHashMap::default(),
        }
    }

    fn declare(&mut self, name: &str, linkage: Linkage) -> FuncId {
        self.module.declare_function(name, linkage, &signature()).expect(DECLARED)
    }

    fn add_constant(&mut self, bytes: &[u8]) -> (ModuleRelocTarget, i64) {
        self.constant_bytes.extend(bytes);
        (self.constants.into(), (self.constant_bytes.len() - bytes.len()) as i64)
    }

    /// They are named later, as several may share a name.
    fn declare_functions(&mut self, compiled: &[CompiledFunction], offsets: &[u32]) -> Vec<FuncId> {
        let mut functions = Vec::new();
        for (it, &start) in compiled.iter().zip(offsets) {
            let id = self.module.declare_anonymous_function(&signature()).expect(DECLARED);
            functions.push(id);
            self.resolved_symbols.insert(Symbol::FunctionId(it.function_id), (id.into(), 0));
            let FunctionId::Region(index) = it.function_id else { continue };
            for (entry, &node_index) in self.info.regions.list[index].entries.iter().enumerate() {
                let location = self
                    .add_constant(&LabelRecord { region: start, entry: entry as u32 }.to_bytes());
                self.resolved_symbols.insert(Symbol::Label(node_index), location);
            }
        }
        functions
    }

    fn resolve(&mut self, symbol: &Symbol) -> (ModuleRelocTarget, i64) {
        if let Some(location) = self.resolved_symbols.get(symbol) {
            return location.clone();
        }
        let location = match symbol {
            Symbol::Literal(bytes) => self.add_constant(bytes),
            Symbol::FunctionId(_) | Symbol::Label(_) => unreachable!("{symbol:?} has been placed"),
            _ => (self.declare(&self.info.format_symbol(symbol), Linkage::Import).into(), 0),
        };
        self.resolved_symbols.insert(symbol.clone(), location.clone());
        location
    }

    fn define(&mut self, id: FuncId, code: &Code, metadata: &FunctionMetadata) {
        let relocations = code.relocations.iter().map(|relocation| {
            let (name, offset) = match relocation.target {
                Target::Symbol(symbol) => self.resolve(&metadata.symbols[symbol]),
                Target::Raise => self.resolve(&Symbol::PreservingRuntimeFunction(&flow::RAISE)),
                Target::Data => (self.data.into(), 0),
            };
            let addend = relocation.addend + offset;
            ModuleReloc { offset: relocation.offset, kind: Reloc::X86PCRel4, name, addend }
        });
        let relocations = Vec::from_iter(relocations);
        self.module
            .define_function_bytes(id, ALIGNMENT.into(), &code.bytes, &relocations)
            .expect(DECLARED);
    }

    fn finish(mut self, data_size: u32) -> ObjectProduct {
        let [mut data, mut constants] = [(); 2].map(|()| DataDescription::new());
        data.define_zeroinit((data_size + DATA_PADDING) as usize);
        constants.define(self.constant_bytes.into());
        for (id, mut description) in [(self.data, data), (self.constants, constants)] {
            description.set_align(ALIGNMENT.into());
            self.module.define_data(id, &description).expect(DECLARED);
        }
        self.module.finish()
    }
}
