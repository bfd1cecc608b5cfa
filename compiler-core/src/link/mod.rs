//! Adds a program's object to the runtime's image, which makes an executable.
//!
//! The image ends with three segments of one word each, for code, constants and variables. They
//! are grown to hold the object's three sections, so no header moves and no system linker is
//! needed. Whoever wants one links the object with [`LIBRARY`], which the image was made from.

mod file;
mod image;

use std::mem::take;

use object::elf::{self, ProgramHeader64, SectionHeader64, Sym64};
use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64, SectionHeader};
use object::{
    LittleEndian as LE, Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget,
    SectionIndex, SymbolKind,
};
use object::{U16, U32, U64, pod};
use qbide_abi::manifest::VERSION_SECTION;

pub use self::file::Executable;
pub(crate) use self::image::Image;
use crate::dialect::Dialect;

/// The name and the contents of the runtime's static library, and of its C header.
pub static LIBRARY: [(&str, &[u8]); 2] = [
    ("libqbrt.a", include_bytes!(concat!(env!("OUT_DIR"), "/libqbrt.a"))),
    ("qbrt.h", include_bytes!(concat!(env!("OUT_DIR"), "/qbrt.h"))),
];
/// A symbol that every object needs, and that only this build of the library has.
pub(crate) const RUNTIME_VERSION: &str = env!("QBIDE_RUNTIME_VERSION");
pub(crate) const PAGE: usize = 4096;
/// The image's `main` opens its section of code, and becomes a jump to the program's.
const STUB: usize = 64;
const JUMP: u8 = 0xE9;
/// Each of the image's slots, the section of the object that it takes, and where in the slot.
const SLOTS: [(&str, &str, usize); 3] =
    [(".qb_text", ".text", STUB), (".qb_rodata", ".rodata", 0), (".qb_bss", ".bss", 0)];
const WELL_FORMED: &str = "the image and the object are this compiler's own";

type Elf<'a> = ElfFile64<'a, LE>;

/// Where one of the object's sections has gone.
#[derive(Clone, Copy)]
struct Placed {
    section: SectionIndex,
    /// The executable's section that holds it.
    slot: SectionIndex,
    address: u64,
    offset: usize,
}

struct Linker<'a> {
    runtime: &'static Image,
    image: &'a Elf<'a>,
    object: &'a Elf<'a>,
    file: Executable,
    sections: Vec<SectionHeader64<LE>>,
    /// One table holds the names of both sections and symbols.
    names: Vec<u8>,
    placed: Vec<Placed>,
}

pub(crate) fn link(object: &[u8], dialect: Dialect, is_debuggable: bool) -> Executable {
    let object = Elf::parse(object).expect(WELL_FORMED);
    let runtime = if is_debuggable {
        Image::for_dialect(dialect)
    } else {
        Image::for_object(&object, dialect)
    };
    let image = Elf::parse(runtime.bytes).expect(WELL_FORMED);
    let sections: Vec<_> = image.elf_section_table().iter().copied().collect();
    let names = sections[names_index(&image)].data(LE, runtime.bytes).expect(WELL_FORMED).to_vec();
    // perf assumes that all code lies at its address in the file, as the runtime's does. Only the
    // slots and the tables that `finish` writes anew are cut off.
    let file = Executable::new(
        runtime.bytes,
        image.section_by_name(SLOTS[0].0).expect(WELL_FORMED).address() as usize,
    );
    let mut linker = Linker {
        runtime,
        image: &image,
        object: &object,
        file,
        sections,
        names,
        placed: Vec::new(),
    };
    linker.fill_slots();
    for section in object.sections() {
        if section.name().is_ok_and(|name| name.starts_with(".debug_")) {
            linker.add_debug_section(&section);
        }
    }
    linker.relocate();
    linker.add_section(VERSION_SECTION.as_bytes(), elf::SHT_PROGBITS, RUNTIME_VERSION.as_bytes());
    linker.add_symbols();
    linker.finish()
}

fn names_index(image: &Elf) -> usize {
    image.elf_header().e_shstrndx.get(LE).0.into()
}

fn word(value: usize) -> U64<LE> {
    U64::new(LE, value as u64)
}

impl<'a> Linker<'a> {
    fn add_name(&mut self, name: &[u8]) -> U32<LE> {
        let offset = U32::new(LE, self.names.len() as u32);
        self.names.extend(name.iter().chain(&[0]));
        offset
    }

    /// Adds a section that is not loaded.
    fn add_section(
        &mut self,
        name: &[u8],
        kind: elf::SectionType,
        bytes: &[u8],
    ) -> &mut SectionHeader64<LE> {
        let header = SectionHeader64 {
            sh_name: self.add_name(name),
            sh_type: U32::new(LE, kind),
            sh_offset: word(self.file.append(bytes, 8)),
            sh_size: word(bytes.len()),
            sh_addralign: word(1),
            ..self.sections[0]
        };
        self.sections.push_mut(header)
    }

    fn fill_slots(&mut self) {
        let image = self.image;
        let slots = SLOTS.map(|(slot, ..)| image.section_by_name(slot).expect(WELL_FORMED));
        let segments = slots.each_ref().map(|slot| {
            let holds_it = |it: &ProgramHeader64<LE>| {
                it.p_type.get(LE) == elf::PT_LOAD && it.p_vaddr.get(LE) == slot.address()
            };
            image.elf_program_headers().iter().position(holds_it).expect("each slot has a segment")
        });
        let mut address = slots[0].address() as usize;
        for ((slot, segment), (_, name, skipped)) in slots.iter().zip(segments).zip(SLOTS) {
            let section = self.object.section_by_name(name).expect(WELL_FORMED);
            let (index, size) = (section.index(), skipped + section.size() as usize);
            let bytes = section.data().expect(WELL_FORMED);
            let offset = self.file.append(&[0; STUB][..skipped], PAGE);
            self.file.append(bytes, 1);

            let segment = &mut self.file.segments()[segment];
            (segment.p_offset, segment.p_vaddr, segment.p_paddr) =
                (word(offset), word(address), word(address));
            (segment.p_filesz, segment.p_memsz) = (word(skipped + bytes.len()), word(size));
            let header = &mut self.sections[slot.index().0];
            (header.sh_offset, header.sh_addr, header.sh_size) =
                (word(offset), word(address), word(size));
            let placed = Placed {
                section: index,
                slot: slot.index(),
                address: (address + skipped) as u64,
                offset: offset + skipped,
            };
            self.placed.push(placed);
            address = (address + size).next_multiple_of(PAGE);
        }
    }

    fn add_debug_section(&mut self, section: &ElfSection64<LE>) {
        let [name, bytes] = [section.name_bytes(), section.data()].map(|it| it.expect(WELL_FORMED));
        let slot = SectionIndex(self.sections.len());
        let offset = self.add_section(name, elf::SHT_PROGBITS, bytes).sh_offset.get(LE) as usize;
        self.placed.push(Placed { section: section.index(), slot, address: 0, offset });
    }

    /// The section and the address of a symbol that the object defines.
    fn find(&self, symbol: &impl ObjectSymbol<'a>) -> Option<(SectionIndex, u64)> {
        let placed =
            self.placed.iter().find(|placed| Some(placed.section) == symbol.section_index())?;
        Some((placed.slot, placed.address + symbol.address()))
    }

    /// Of each symbol, unless it is one that only `cc` can link.
    fn addresses(&self) -> Vec<Option<u64>> {
        let entries = self.runtime.get_function_addresses();
        let mut addresses = vec![None; self.object.elf_symbol_table().len()];
        for symbol in self.object.symbols() {
            let imported = || entries.get(symbol.name_bytes().ok()?).copied();
            addresses[symbol.index().0] = self.find(&symbol).map(|(_, at)| at).or_else(imported);
        }
        addresses
    }

    fn relocate(&mut self) {
        let addresses = self.addresses();
        for Placed { section, address, offset, .. } in self.placed.clone() {
            let section = self.object.section_by_index(section).expect(WELL_FORMED);
            for (place, relocation) in section.relocations() {
                let RelocationTarget::Symbol(symbol) = relocation.target() else {
                    unreachable!("{WELL_FORMED}")
                };
                let target = addresses[symbol.0].expect("the image has every entry");
                let is_distance = relocation.kind() == RelocationKind::Relative;
                let from = if is_distance { address + place } else { 0 };
                let value = target as i64 + relocation.addend() - from as i64;
                self.patch(offset + place as usize, usize::from(relocation.size() / 8), value);
            }
        }
        let is_main =
            |it: &ElfSymbol64<LE>| it.is_global() && it.is_definition() && it.name() == Ok("main");
        let main = self.object.symbols().find(is_main).expect(WELL_FORMED);
        let stub = self.placed[0].offset - STUB;
        self.file.overwrite(stub, &[JUMP]);
        self.patch(stub + 1, 4, (STUB - 5) as i64 + main.address() as i64);
    }

    fn patch(&mut self, at: usize, size: usize, value: i64) {
        assert!(i32::try_from(value).is_ok(), "programs are under 2 GB");
        self.file.overwrite(at, &value.to_le_bytes()[..size]);
    }

    /// Lets debuggers and profilers name the program's procedures and the runtime's entries.
    fn add_symbols(&mut self) {
        let mut symbols = vec![Sym64::default()];
        let own = self.object.symbols().map(|it| (self.find(&it), it));
        let entries =
            self.image.dynamic_symbols().map(|it| (it.section_index().zip(Some(it.address())), it));
        for (place, symbol) in Vec::from_iter(own.chain(entries)) {
            let (Some((slot, address)), SymbolKind::Text) = (place, symbol.kind()) else {
                continue;
            };
            symbols.push(Sym64 {
                st_name: self.add_name(symbol.name_bytes().expect(WELL_FORMED)),
                st_info: elf::STB_LOCAL | elf::STT_FUNC,
                st_other: elf::SymbolOther(0),
                st_shndx: U16::new(LE, elf::SymbolSection::new(slot.0 as u32)),
                st_value: U64::new(LE, address),
                st_size: U64::new(LE, symbol.size()),
            });
        }
        let names = names_index(self.image);
        let table = self.add_section(b".symtab", elf::SHT_SYMTAB, pod::bytes_of_slice(&symbols));
        (table.sh_link, table.sh_info) =
            [names, symbols.len()].map(|it| U32::new(LE, it as u32)).into();
        (table.sh_addralign, table.sh_entsize) = (word(8), word(size_of::<Sym64<LE>>()));
    }

    fn finish(mut self) -> Executable {
        let (names, mut sections) = (take(&mut self.names), take(&mut self.sections));
        let header = &mut sections[names_index(self.image)];
        (header.sh_offset, header.sh_size) = (word(self.file.append(&names, 1)), word(names.len()));
        self.file.header().e_shoff = word(self.file.append(pod::bytes_of_slice(&sections), 8));
        self.file.header().e_shnum = U16::new(LE, sections.len() as u16);
        self.file
    }
}
