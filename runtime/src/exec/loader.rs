//! The in-process loader for CHAIN and RUN "file".
//!
//! Unlike `exec`, it keeps the screen, the window, the sound and the open files. The new executable
//! must contain the same build of the runtime. Its program sections are mapped at any address,
//! and a jump stub to the running runtime is written where each runtime function would have been.

use std::ops::Range;

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};
use qbide_abi::manifest::VERSION_SECTION;
use qbide_abi::{BasicError, FUNCTION_TABLE_SECTION, Result, parse_function_table};
use qbide_host::launch;
use rustc_hash::FxHashMap;

use super::instance::with_runtime;
use super::page_fault_safepoint::build_protection_error;
use super::state::exec_state;
use super::{arrays, dispatcher, program};
use crate::library::Runtime;
use crate::sys::executable::find_load_address;
use crate::sys::memory::{Mapping, Protection, protect_pages};
use crate::sys::trampolines::encode_jump_stub;

/// A program that is mapped and ready to start.
pub struct LoadedImage {
    mapping: Mapping,
    main_offset: usize,
}

struct Section<'a> {
    /// Link-time addresses, which are also offsets into the mapping.
    addresses: Range<usize>,
    bytes: &'a [u8],
}

fn find_sections<'a, const N: usize>(file: &'a [u8], names: [&str; N]) -> Option<[Section<'a>; N]> {
    let file = ElfFile64::<LittleEndian>::parse(file).ok()?;
    let sections = names.into_iter().map(|name| {
        let section = file.section_by_name(name)?;
        let start = section.address() as usize;
        let addresses = start..start.checked_add(section.size() as usize)?;
        Some(Section { addresses, bytes: section.data().ok()? })
    });
    sections.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl LoadedImage {
    /// Maps an executable that qbide built. The running program is unaffected.
    pub fn load(executable: &[u8]) -> Result<Self> {
        let incompatible = || {
            BasicError::FEATURE_UNAVAILABLE.because("the program was not built by this same qbide")
        };
        let names = [VERSION_SECTION, FUNCTION_TABLE_SECTION, ".qb_text", ".qb_rodata", ".qb_bss"];
        let [version, table, code, constants, data] =
            find_sections(executable, names).ok_or_else(incompatible)?;
        let own_executable = std::fs::read(launch::OWN_EXECUTABLE)?;
        let [own_version, own_table, ..] =
            find_sections(&own_executable, names).ok_or_else(incompatible)?;
        let data_start = data.addresses.start;
        let is_data_last =
            [&table, &code, &constants].iter().all(|section| section.addresses.end <= data_start);
        let base = find_load_address(own_table.addresses.start, own_table.bytes)
            .filter(|_| is_data_last && version.bytes == own_version.bytes)
            .ok_or_else(incompatible)?;
        let own_functions: FxHashMap<_, _> =
            parse_function_table(own_table.bytes, (base + own_table.addresses.start) as u64)
                .collect();

        let mapping = Mapping::new(data.addresses.end).map_err(|_| BasicError::OUT_OF_MEMORY)?;
        let main_offset = code.addresses.start;
        // SAFETY: the mapping is new, and at least this long.
        let memory = unsafe { std::slice::from_raw_parts_mut(mapping.as_ptr(), data_start) };
        for Section { addresses, bytes } in [code, constants] {
            memory[addresses.start..][..bytes.len()].copy_from_slice(bytes);
        }
        // The stubs' targets are stored where the function table would be, which is longer.
        let slots = table.addresses.clone().step_by(size_of::<usize>());
        let functions = parse_function_table(table.bytes, table.addresses.start as u64);
        for (slot, (name, function)) in slots.zip(functions) {
            let target = own_functions.get(name).ok_or_else(|| {
                let reason =
                    "only a qb64 program can chain to one that uses images or sound; add '$DIALECT: qb64 to this one";
                BasicError::FEATURE_UNAVAILABLE.because(reason)
            })?;
            let function = function as usize;
            let code = memory.get_mut(function..).and_then(<[u8]>::first_chunk_mut);
            *code.ok_or_else(incompatible)? = encode_jump_stub(function, slot);
            memory[slot..][..size_of::<usize>()].copy_from_slice(&target.to_le_bytes());
        }
        let start = mapping.as_ptr().expose_provenance();
        // SAFETY: these pages belong to the mapping, and are not written again.
        unsafe { protect_pages(start..start + data_start, Protection::Executable) }
            .map_err(build_protection_error)?;
        Ok(Self { mapping, main_offset })
    }
}

/// Frees what the running program holds, and starts the image that `load` returns. The borrow of
/// the runtime ends before that. Returns only if `load` fails.
pub fn replace_program(load: impl FnOnce(&mut Runtime) -> Result<LoadedImage>) -> Result<()> {
    let image = with_runtime(load)?;
    with_runtime(|runtime| arrays::release_locals(runtime, arrays::count_locals()));
    program::clear_variables();
    dispatcher::clear_activations();
    // SAFETY: the code section starts with the program's `main`.
    let main: extern "C" fn() -> ! =
        unsafe { std::mem::transmute(image.mapping.as_ptr().add(image.main_offset)) };
    exec_state().images.replace_with(|[running, _]| [Some(image), running.take()]);
    main()
}
