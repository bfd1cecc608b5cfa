//! Interrupt 21h: DOS's console, clock, drives, files and directory searches.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use qbide_abi::Result;
use qbide_machine::address::Address;
use qbide_machine::cpu::registers::*;

use super::get_unavailable_error;
use super::handles::{self, DosError, Handles};
use crate::console::{ExitReason, clock};
use crate::library::Runtime;
use crate::library::files::directories;
use crate::library::files::directories::DirectoryEntry;
use crate::library::process::time::split_time;
use crate::sys::fs::get_free_space;

const DRIVE_C: u16 = 2;
const DIRECTORY_ATTRIBUTE: u8 = 0x10;
const ARCHIVE_ATTRIBUTE: u8 = 0x20;
/// The offset of a search result in the transfer area, after the bytes that DOS reserves.
const RESULT_OFFSET: u16 = 21;
/// The size of a search result's name, including the terminating NUL.
const NAME_SIZE: usize = 13;
const MAX_DIRECTORY_LENGTH: usize = 63;
/// The program segment prefix and the environment block, in RAM that nothing else uses.
const PREFIX: Address = Address { segment: 0x60, offset: 0 };
const ENVIRONMENT: Address = Address { segment: 0x70, offset: 0 };
/// The offset in the prefix of the environment's segment.
const ENVIRONMENT_FIELD: u16 = 0x2C;
const SECTOR_SIZE: u16 = 512;
const SECTORS_PER_CLUSTER: u16 = 64;

pub struct Dos {
    pub handles: Handles,
    /// The disk transfer area, which receives search results.
    transfer_address: Address,
    /// The code of the last function that failed, or 0.
    last_error: u16,
    /// The remaining results of each search, by the transfer address at its start.
    searches: Vec<(Address, std::vec::IntoIter<DirectoryEntry>)>,
}

impl Default for Dos {
    fn default() -> Self {
        Self {
            handles: Handles::default(),
            transfer_address: Address::near(0x80),
            last_error: 0,
            searches: Vec::new(),
        }
    }
}

pub fn handle_interrupt(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    registers.set_flag(CARRY, false);
    match registers.byte(AH) {
        0x01..=0x0B => handle_console(runtime, registers.byte(AH), registers)?,
        // Empties the key buffer, and then runs the input function in AL, if that is one.
        0x0C => {
            runtime.console.machine.keyboard.buffer.clear();
            if let function @ (0x01 | 0x06..=0x08 | 0x0A) = registers.byte(AL) {
                handle_console(runtime, function, registers)?;
            }
        }
        0x0D => runtime.console.files.flush()?,
        0x0E => {
            if u16::from(registers.byte(DL)) <= DRIVE_C {
                runtime.library.drives().select_drive(b'A' + registers.byte(DL));
            }
            registers.set(AL, DRIVE_C + 1);
        }
        0x19 => registers.set(AL, runtime.library.drives().current_drive() - b'A'),
        0x1A => runtime.library.dos.transfer_address = registers.address(DS, DX),
        0x2A => {
            let (date, weekday) =
                (runtime.console.clock.date(), runtime.console.clock.weekday().into());
            registers.set_all(
                [CX, DH, DL, AL],
                [date.year, date.month, date.day, weekday].map(|part| part as u16),
            );
        }
        0x2C => {
            let time = runtime.read_precise_timer();
            registers.set_all([CH, CL, DH], split_time(time).map(u16::from));
            registers.set(DL, (time.fract() * 100.0) as u8);
        }
        0x2F => {
            let Address { segment, offset } = runtime.library.dos.transfer_address;
            registers.set_all([ES, BX], [segment, offset]);
        }
        // Version 5.0, booted from C.
        0x30 => registers.set(AX, 5_u8),
        0x33 => {
            registers.set_all([BX, DX], [5, if registers.byte(AL) == 5 { DRIVE_C + 1 } else { 0 }])
        }
        0x35 => {
            let vector = Address { segment: 0, offset: 4 * registers.get(AL) };
            registers.set_all(
                [BX, ES],
                [0, 2].map(|offset| runtime.peek_word(vector.wrapping_add(offset))),
            );
        }
        0x36 => {
            let clusters =
                get_free_space(Path::new(".")) / u64::from(SECTOR_SIZE * SECTORS_PER_CLUSTER);
            // Programs multiply these as signed numbers.
            let (free, all) = (clusters.min(0x7FFF) as u16, 0x7FFF);
            registers.set_all([AX, BX, CX, DX], [SECTORS_PER_CLUSTER, free, SECTOR_SIZE, all]);
        }
        0x39..=0x43 | 0x45 | 0x56 | 0x68 => {
            handles::handle_function(runtime, registers)
                .unwrap_or_else(|failure| set_error(registers, failure as u16));
        }
        // The current drive is C, a fixed and local disk, and there is no other.
        0x44 if matches!(registers.byte(AL), 0x08 | 0x09 | 0x0E) => {
            match registers.get(BL).checked_sub(1) {
                None | Some(DRIVE_C) => {
                    registers.set_all([AX, DX], [(registers.byte(AL) == 0x08).into(), 0])
                }
                Some(_) => set_error(registers, DosError::BadDrive as u16),
            }
        }
        0x47 => {
            let directory = encode_current_directory(runtime);
            runtime.poke_all(registers.address(DS, SI), &directory);
        }
        // BASIC has all the memory.
        0x48 => {
            registers.set(BX, 0_u8);
            set_error(registers, DosError::NoMemory as u16);
        }
        0x4C => runtime.console.exit(ExitReason::Normal(registers.byte(AL))),
        0x4E => find_first(runtime, registers),
        0x4F => find_next(runtime, registers),
        // Programs look for their own directory in the path that follows the environment.
        0x51 | 0x62 => {
            runtime.poke_all(
                PREFIX.wrapping_add(ENVIRONMENT_FIELD),
                &ENVIRONMENT.segment.to_le_bytes(),
            );
            runtime.poke_all(ENVIRONMENT, b"PATH=C:\\\0\0\x01\0C:\\PROGRAM.EXE\0");
            registers.set(BX, PREFIX.segment);
        }
        // Writes are not verified.
        0x54 => registers.set(AL, 0_u8),
        0x59 => registers.set(AX, runtime.library.dos.last_error),
        // There are no long-name services.
        0x71 | 0x73 => set_error(registers, registers.get(AH) << 8),
        _ => return Err(get_unavailable_error(0x21, registers)),
    }
    if registers.flag(CARRY) {
        runtime.library.dos.last_error = registers.get(AX);
    }
    Ok(())
}

fn set_error(registers: &mut Registers, code: u16) {
    registers.set(AX, code);
    registers.set_flag(CARRY, true);
}

pub(super) fn get_attributes(metadata: &std::fs::Metadata) -> u8 {
    if metadata.is_dir() { DIRECTORY_ATTRIBUTE } else { ARCHIVE_ATTRIBUTE }
}

pub(super) fn read_terminated(runtime: &mut Runtime, start: Address, end: u8) -> Vec<u8> {
    let bytes = (0..=u16::MAX).map(|index| runtime.peek(start.wrapping_add(index)));
    bytes.take_while(|&byte| byte != end).collect()
}

fn handle_console(runtime: &mut Runtime, function: u8, registers: &mut Registers) -> Result<()> {
    match (function, registers.byte(DL)) {
        (0x01 | 0x07 | 0x08, _) => {
            let key = runtime.console.read_keys(1)?;
            registers.set(AL, key[0]);
            runtime.console.print(if function == 0x01 { &key } else { b"" })?;
        }
        (0x06, 0xFF) => {
            let key = runtime.console.take_key();
            registers.set_flag(ZERO, key.is_empty());
            registers.set(AL, key.first().copied().unwrap_or(0));
        }
        (0x02 | 0x06, character) => runtime.console.print(&[character])?,
        (0x09, _) => {
            let text = read_terminated(runtime, registers.address(DS, DX), b'$');
            runtime.console.print(&text)?;
        }
        (0x0B, _) => {
            registers.set(AL, if runtime.console.poll_key().is_some() { u8::MAX } else { 0 })
        }
        _ => return Err(get_unavailable_error(0x21, registers)),
    }
    Ok(())
}

/// The path from the root of the current drive, NUL-terminated.
fn encode_current_directory(runtime: &mut Runtime) -> Vec<u8> {
    let drives = runtime.library.drives();
    let (directory, root) =
        (drives.get_current_directory(), drives.get_drive_root(drives.current_drive()));
    let relative = directory.strip_prefix(root).unwrap_or(Path::new(""));
    let path = relative.to_string_lossy().replace('/', "\\").into_bytes();
    runtime
        .console
        .machine
        .charset
        .encode_text(path)
        .into_iter()
        .take(MAX_DIRECTORY_LENGTH)
        .chain([0])
        .collect()
}

/// A name that is too long for the record is skipped, since a truncated one would open nothing.
fn find_first(runtime: &mut Runtime, registers: &mut Registers) {
    let pattern = read_terminated(runtime, registers.address(DS, DX), 0);
    let Ok((_, mut entries)) = directories::list_entries(runtime, &pattern, false) else {
        return set_error(registers, DosError::PathNotFound as u16);
    };
    let includes_directories = registers.byte(CL) & DIRECTORY_ATTRIBUTE != 0;
    entries.retain(|file| {
        file.name.len() < NAME_SIZE && (includes_directories || !file.metadata.is_dir())
    });
    let dos = &mut runtime.library.dos;
    dos.searches.retain(|search| search.0 != dos.transfer_address && search.1.len() > 0);
    dos.searches.push((dos.transfer_address, entries.into_iter()));
    find_next(runtime, registers);
}

fn find_next(runtime: &mut Runtime, registers: &mut Registers) {
    let Dos { transfer_address, searches, .. } = &mut runtime.library.dos;
    let search = searches.iter_mut().find(|search| search.0 == *transfer_address);
    let Some(DirectoryEntry { mut name, metadata }) = search.and_then(|search| search.1.next())
    else {
        return set_error(registers, DosError::NoMoreFiles as u16);
    };
    let (date, time) = clock::to_local_date_and_time(metadata.mtime());
    let [hours, minutes, seconds] = split_time(time).map(u16::from);
    let day = (date.year - 1980).max(0) << 9 | date.month << 5 | date.day;
    let mut record = vec![get_attributes(&metadata)];
    record.extend(
        [hours << 11 | minutes << 5 | (seconds / 2), day as u16]
            .map(u16::to_le_bytes)
            .as_flattened(),
    );
    record.extend(i32::try_from(metadata.len()).unwrap_or(i32::MAX).to_le_bytes());
    name.resize(NAME_SIZE, 0);
    record.extend(name.to_ascii_uppercase());
    let start = transfer_address.wrapping_add(RESULT_OFFSET);
    runtime.poke_all(start, &record);
    registers.set(AX, 0_u8);
}
