//! DWARF for gdb and perf: the line table, and the tree of subprograms.
//!
//! The optimiser inlines most procedures of a small program, so each inlined call is described too.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::iter::successors;
use std::ops::Range;

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, RangeList,
    RelocateWriter, Relocation, RelocationTarget, Sections, UnitEntryId,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};
use object::{SectionKind, elf};
use rustc_hash::FxHashMap;

use super::CompiledFunction;
use super::object::{Writer, debug_symbol_name, procedure_name};
use crate::analysis::ProgramInfo;
use crate::hir::{ProcId, SourceLocation};
use crate::mir::{FunctionId, FunctionMetadata, SiteId};

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };

/// One inlined copy of a procedure: the call, and the procedure.
type InlinedCall = (SiteId, Option<ProcId>);

struct DwarfWriter<'a> {
    info: &'a ProgramInfo<'a>,
    dwarf: DwarfUnit,
    files: Vec<FileId>,
    /// The abstract origin that the inlined calls of each procedure share.
    originals: FxHashMap<Option<ProcId>, UnitEntryId>,
}

/// `offsets` holds the offset of each function, and then the size of them all.
pub(super) fn write_debug_info(
    info: &ProgramInfo,
    compiled: &[CompiledFunction],
    offsets: &[u32],
    out: &mut Writer,
) {
    let mut writer = DwarfWriter::new(info, offsets[compiled.len()]);
    for (function, &start) in compiled.iter().zip(offsets) {
        writer.add_lines(function, start);
        writer.add_function(function, start);
    }
    let mut sections = Sections::new(Section::default());
    writer.dwarf.write(&mut sections).expect("the description is well formed");
    add_sections(&sections, out);
}

fn address(offset: u32) -> Address {
    Address::Symbol { symbol: 0, addend: offset.into() }
}

fn string(text: &str) -> AttributeValue {
    AttributeValue::String(text.into())
}

impl<'a> DwarfWriter<'a> {
    /// Files keep the names that they were compiled by, so that no directory of the user's is
    /// stored.
    fn new(info: &'a ProgramInfo<'a>, size: u32) -> Self {
        let names = &info.program.files;
        let named = |name: &str| LineString::String(name.into());
        let mut lines = LineProgram::new(
            ENCODING,
            LineEncoding::default(),
            named("."),
            None,
            named(&names[0]),
            None,
        );
        let directory = lines.default_directory();
        let files = names.iter().map(|name| lines.add_file(named(name), directory, None)).collect();
        let mut dwarf = DwarfUnit::new(ENCODING);
        dwarf.unit.line_program = lines;
        let root = dwarf.unit.root();
        let unit = dwarf.unit.get_mut(root);
        unit.set(gimli::DW_AT_producer, string(concat!("qbide ", env!("CARGO_PKG_VERSION"))));
        unit.set(gimli::DW_AT_name, string(&names[0]));
        unit.set(gimli::DW_AT_comp_dir, string("."));
        unit.set(gimli::DW_AT_low_pc, AttributeValue::Address(address(0)));
        unit.set(gimli::DW_AT_high_pc, AttributeValue::Udata(size.into()));
        Self { info, dwarf, files, originals: FxHashMap::default() }
    }

    fn add_lines(&mut self, function: &CompiledFunction, start: u32) {
        let origins = function
            .code
            .lines
            .iter()
            .map(|&(offset, site)| (offset, function.metadata.sites[site].origin));
        let origins = origins.filter(|(_, origin)| origin.line > 0);
        let opening = match function.function_id {
            FunctionId::Procedure(id) => Some(self.info.program.procedures[id].location),
            FunctionId::Region(_) | FunctionId::Routine(_) => {
                origins.clone().next().map(|(_, first)| first)
            }
        };
        let mut rows: Vec<(u32, SourceLocation)> = origins.collect();
        rows.dedup_by_key(|(_, origin)| (origin.file, origin.line));

        let lines = &mut self.dwarf.unit.line_program;
        lines.begin_sequence(Some(address(start)));
        // gdb takes the second row for the end of the prologue.
        for (offset, origin) in opening.map(|origin| (0, origin)).into_iter().chain(rows) {
            let row = lines.row();
            (row.address_offset, row.line) = (offset.into(), origin.line.into());
            row.file = self.files[origin.file as usize];
            lines.generate_row();
        }
        lines.end_sequence(function.code.bytes.len() as u64);
    }

    fn add_function(&mut self, function: &CompiledFunction, start: u32) {
        let (CompiledFunction { function_id, metadata, code }, unit) =
            (function, &mut self.dwarf.unit);
        let size = code.bytes.len() as u32;
        let id = unit.add(unit.root(), gimli::DW_TAG_subprogram);
        let entry = unit.get_mut(id);
        entry.set(gimli::DW_AT_name, string(&debug_symbol_name(self.info, *function_id)));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(address(start)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(size.into()));
        if let FunctionId::Region(index) = *function_id
            && self.info.regions.list[index].procedure.is_none()
        {
            // gdb ends a backtrace here, short of the runtime's own frames.
            entry.set(gimli::DW_AT_main_subprogram, AttributeValue::FlagPresent);
        }

        let mut entries = FxHashMap::default();
        for (copy, ranges) in collect_inlined_ranges(function, start) {
            let parent =
                innermost_inlined_call(metadata, copy.0).map_or(id, |outer| entries[&outer]);
            let call = metadata.sites[copy.0].origin;
            entries.insert(copy, self.add_inlined_call(parent, copy.1, call, ranges));
        }
    }

    fn add_inlined_call(
        &mut self,
        parent: UnitEntryId,
        procedure: Option<ProcId>,
        call: SourceLocation,
        ranges: Vec<Range<u32>>,
    ) -> UnitEntryId {
        let unit = &mut self.dwarf.unit;
        let original = *self.originals.entry(procedure).or_insert_with(|| {
            let id = unit.add(unit.root(), gimli::DW_TAG_subprogram);
            unit.get_mut(id).set(gimli::DW_AT_name, string(procedure_name(self.info, procedure)));
            unit.get_mut(id)
                .set(gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            id
        });
        let ranges = ranges.into_iter().map(|Range { start, end }| {
            gimli::write::Range::OffsetPair { begin: start.into(), end: end.into() }
        });
        let ranges = unit.ranges.add(RangeList(ranges.collect()));
        let id = unit.add(parent, gimli::DW_TAG_inlined_subroutine);
        let entry = unit.get_mut(id);
        entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(original));
        entry.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        entry.set(
            gimli::DW_AT_call_file,
            AttributeValue::FileIndex(Some(self.files[call.file as usize])),
        );
        entry.set(gimli::DW_AT_call_line, AttributeValue::Udata(call.line.into()));
        id
    }
}

fn innermost_inlined_call(metadata: &FunctionMetadata, site: SiteId) -> Option<InlinedCall> {
    Some((metadata.sites[site].caller?, metadata.sites[site].procedure))
}

/// The code ranges of each inlined call. A call comes after those that enclose it.
fn collect_inlined_ranges(
    function: &CompiledFunction,
    start: u32,
) -> BTreeMap<InlinedCall, Vec<Range<u32>>> {
    let CompiledFunction { metadata, code, .. } = function;
    let ends =
        code.lines.iter().skip(1).map(|&(offset, _)| offset).chain([code.bytes.len() as u32]);
    let mut copies = BTreeMap::<_, Vec<Range<u32>>>::new();
    for (&(from, site), to) in code.lines.iter().zip(ends) {
        for copy in successors(innermost_inlined_call(metadata, site), |copy| {
            innermost_inlined_call(metadata, copy.0)
        }) {
            let ranges = copies.entry(copy).or_default();
            match ranges.last_mut() {
                Some(last) if last.end == start + from => last.end = start + to,
                _ => ranges.push(start + from..start + to),
            }
        }
    }
    copies
}

#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl Default for Section {
    fn default() -> Self {
        Self { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

fn add_sections(sections: &Sections<Section>, out: &mut Writer) {
    let mut added = FxHashMap::default();
    let Ok(()) = sections.for_each(|name, section| {
        if !section.bytes.slice().is_empty() {
            let id = out.object.add_section(Vec::new(), name.name().into(), SectionKind::Debug);
            out.object.append_section_data(id, section.bytes.slice(), 1);
            added.insert(name, (id, section.relocations.clone()));
        }
        Ok::<_, Infallible>(())
    });
    for (id, relocations) in added.values() {
        for relocation in relocations {
            let (target, r_type) = match relocation.target {
                RelocationTarget::Symbol(_) => (out.text, elf::R_X86_64_64),
                RelocationTarget::Section(name) => (added[&name].0, elf::R_X86_64_32),
            };
            let symbol = out.object.section_symbol(target);
            out.relocate((*id, relocation.offset as u64), r_type, symbol, relocation.addend);
        }
    }
}
