//! An executable that embeds the programs it chains to.
//!
//! They are in a section that is not loaded, without what they have in common with the executable:
//! the runtime's sections. Nothing refers to the executable's file offsets, which `strip` changes.

use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{ElfFile64, SectionHeader};
use object::{LittleEndian as LE, Object, ObjectSection, U16, U32, U64, pod};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// `llvm-strip` and `eu-strip` remove every section that is not loaded, unless it has this prefix.
const SECTION_NAME: &str = ".gnu.warning.qbide_chain";
/// The program's own sections start with this one. The runtime's precede it.
const FIRST_PROGRAM_SECTION: &str = ".qb_text";
const WELL_FORMED: &str = "the executable is this compiler's own";

type Elf<'a> = ElfFile64<'a, LE>;

/// An executable without the runtime's sections.
#[derive(Serialize, Deserialize)]
struct EmbeddedProgram {
    /// The ELF header and the program headers.
    head: ByteBuf,
    /// The name and file offset of each section that is left out.
    shared_sections: Vec<(String, usize)>,
    tail_offset: usize,
    tail: ByteBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    programs: Vec<EmbeddedProgram>,
    /// Each normalized name, and the index of its program.
    names: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Bundle {
    /// The first program's executable.
    executable: Vec<u8>,
    contents: Contents,
}

impl Bundle {
    /// Adds a program and returns its index. The first is the one that starts.
    pub fn add_program(&mut self, executable: &[u8]) -> usize {
        if self.executable.is_empty() {
            self.executable = executable.to_vec();
        }
        self.contents.programs.push(EmbeddedProgram::new(executable).expect(WELL_FORMED));
        self.contents.programs.len() - 1
    }

    /// Makes `name`, however CHAIN or RUN spells it, mean one of the programs.
    pub fn add_name(&mut self, program: usize, name: &str) {
        self.contents.names.push((normalize_name(name), program));
    }

    pub fn finish(self) -> Vec<u8> {
        let Self { mut executable, mut contents } = self;
        if contents.names.is_empty() {
            return executable;
        }
        // The first program needs a copy only if something chains back to it.
        if contents.names.iter().all(|&(_, index)| index != 0) {
            contents.programs.remove(0);
            contents.names.iter_mut().for_each(|(_, index)| *index -= 1);
        }
        let bytes = postcard::to_vec(&contents).expect("names and bytes can be encoded");
        append_section(&mut executable, &bytes).expect(WELL_FORMED);
        executable
    }
}

impl EmbeddedProgram {
    fn new(executable: &[u8]) -> Option<Self> {
        let file = Elf::parse(executable).ok()?;
        let tail_offset = file.section_by_name(FIRST_PROGRAM_SECTION)?.file_range()?.0 as usize;
        let offsets = file.sections().filter_map(|section| {
            Some((section.name().ok()?.to_owned(), section.file_range()?.0 as usize))
        });
        let shared_sections: Vec<_> = offsets.filter(|&(_, offset)| offset < tail_offset).collect();
        let head_length = shared_sections.iter().map(|&(_, offset)| offset).min()?;
        let [head, tail] =
            [&executable[..head_length], &executable[tail_offset..]].map(ByteBuf::from);
        Some(Self { head, shared_sections, tail_offset, tail })
    }

    /// The whole executable, with the runtime's sections taken from `carrier`.
    fn restore(&self, carrier: &Elf) -> Option<Vec<u8>> {
        let mut executable = self.head.to_vec();
        executable.resize(self.tail_offset, 0);
        for (name, offset) in &self.shared_sections {
            // What `strip` removes is not needed to run the program.
            let Some(section) = carrier.section_by_name(name) else { continue };
            let bytes = section.data().ok()?;
            executable.get_mut(*offset..)?.get_mut(..bytes.len())?.copy_from_slice(bytes);
        }
        executable.extend(self.tail.iter());
        Some(executable)
    }
}

/// Appends `bytes` as the section [`SECTION_NAME`], then new tables of names and of sections.
fn append_section(executable: &mut Vec<u8>, bytes: &[u8]) -> Option<()> {
    let file = Elf::parse(executable).ok()?;
    let mut sections: Vec<_> = file.elf_section_table().iter().copied().collect();
    let names_index = usize::from(file.elf_header().e_shstrndx.get(LE).0);
    let old_names = sections[names_index].data(LE, &executable[..]).ok()?;
    let sh_name = U32::new(LE, old_names.len() as u32);
    let names = [old_names, SECTION_NAME.as_bytes(), b"\0"].concat();

    let mut append = |bytes: &[u8]| {
        let offset = executable.len().next_multiple_of(8);
        executable.resize(offset, 0);
        executable.extend(bytes);
        (U64::new(LE, offset as u64), U64::new(LE, bytes.len() as u64))
    };
    let (sh_offset, sh_size) = append(bytes);
    let (sh_type, sh_addralign) = (U32::new(LE, elf::SHT_PROGBITS), U64::new(LE, 1));
    sections.push(SectionHeader64 {
        sh_name,
        sh_type,
        sh_offset,
        sh_size,
        sh_addralign,
        ..sections[0]
    });
    (sections[names_index].sh_offset, sections[names_index].sh_size) = append(&names);
    let (table_offset, _) = append(pod::bytes_of_slice(&sections));

    let (header, _) = pod::from_bytes_mut::<FileHeader64<LE>>(executable).ok()?;
    (header.e_shoff, header.e_shnum) = (table_offset, U16::new(LE, sections.len() as u16));
    Some(())
}

/// The normalized form that all spellings of a program's name share.
fn normalize_name(name: &str) -> String {
    let path = crate::paths::strip_program_extension(name).rsplit(':').next().unwrap_or_default();
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/").to_uppercase()
}

/// The program called `name`, if `executable` embeds it.
pub fn extract(executable: &[u8], name: &str) -> Option<Vec<u8>> {
    let carrier = Elf::parse(executable).ok()?;
    let section = carrier.section_by_name(SECTION_NAME)?;
    let contents: Contents = postcard::from_bytes(section.data().ok()?).ok()?;
    let expected = normalize_name(name);
    let &(_, index) = contents.names.iter().find(|(key, _)| *key == expected)?;
    contents.programs.get(index)?.restore(&carrier)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_a_name_share_a_key() {
        assert_eq!(normalize_name("a:menu"), normalize_name("MENU.BAS"));
        assert_eq!(normalize_name(r".\GAMES\Pong.exe"), normalize_name("games/pong"));
        assert_ne!(normalize_name("pong"), normalize_name("games/pong"));
    }
}
