//! DOS file handles, through which programs read a file directly into memory.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use qbide_abi::BasicError;
use qbide_host::drives::Intent;
use qbide_host::paths;
use qbide_machine::cpu::registers::*;

use super::dos::{get_attributes, read_terminated};
use crate::library::Runtime;
use crate::library::files::{directories, names};

/// Lower handles are the standard devices.
const FIRST_HANDLE: u16 = 5;
const MAX_HANDLES: usize = 250;

/// The error code that DOS returns in AX, with the carry flag set.
#[derive(Clone, Copy)]
pub enum DosError {
    BadFunction = 1,
    FileNotFound = 2,
    PathNotFound = 3,
    TooManyFiles = 4,
    AccessDenied = 5,
    BadHandle = 6,
    NoMemory = 8,
    BadDrive = 15,
    NoMoreFiles = 18,
}

impl From<std::io::Error> for DosError {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == ErrorKind::NotFound { Self::FileNotFound } else { Self::AccessDenied }
    }
}

impl From<BasicError> for DosError {
    fn from(error: BasicError) -> Self {
        [
            (BasicError::FILE_NOT_FOUND, Self::FileNotFound),
            (BasicError::PATH_NOT_FOUND, Self::PathNotFound),
            (BasicError::BAD_FILE_NAME, Self::PathNotFound),
            (BasicError::BAD_FILE_NAME_OR_NUMBER, Self::BadHandle),
        ]
        .into_iter()
        .find_map(|(known, code)| (known.number == error.number).then_some(code))
        .unwrap_or(Self::AccessDenied)
    }
}

enum Handle {
    Host(File),
    /// The number of a file that OPEN opened, whose handle FILEATTR has given.
    Basic(i32),
}

#[derive(Default)]
pub struct Handles(Vec<Option<Handle>>);

impl Handles {
    fn get_slot(&mut self, registers: &Registers) -> Option<&mut Option<Handle>> {
        self.0.get_mut(usize::from(registers.get(BX).checked_sub(FIRST_HANDLE)?))
    }

    fn add(&mut self, handle: Handle) -> Result<u16, DosError> {
        self.0.resize_with(MAX_HANDLES, || None);
        let index = self.0.iter().position(Option::is_none).ok_or(DosError::TooManyFiles)?;
        self.0[index] = Some(handle);
        Ok(FIRST_HANDLE + index as u16)
    }

    /// The handle of the BASIC file `number`, which is allocated on first use.
    pub fn get_basic_handle(&mut self, number: i32) -> Result<u16, BasicError> {
        let is_match = |slot: &_| matches!(slot, Some(Handle::Basic(other)) if *other == number);
        match self.0.iter().position(is_match) {
            Some(index) => Ok(FIRST_HANDLE + index as u16),
            None => self.add(Handle::Basic(number)).or(Err(BasicError::TOO_MANY_FILES)),
        }
    }
}

/// Runs `action` on the file whose handle is in BX.
fn with_file<T>(
    runtime: &mut Runtime,
    registers: &Registers,
    action: impl FnOnce(&File) -> io::Result<T>,
) -> Result<T, DosError> {
    match runtime.library.dos.handles.get_slot(registers).and_then(|slot| slot.as_ref()) {
        Some(Handle::Host(file)) => Ok(action(file)?),
        Some(&Handle::Basic(number)) => Ok(runtime.console.files.with_host_file(number, action)?),
        None => Err(DosError::BadHandle),
    }
}

/// Functions 39 to 43, 45, 56 and 68.
pub fn handle_function(runtime: &mut Runtime, registers: &mut Registers) -> Result<(), DosError> {
    let (buffer, count) = (registers.address(DS, DX), registers.get(CX));
    match (registers.byte(AH), registers.byte(AL)) {
        (function @ (0x39..=0x3B | 0x41 | 0x56), _) => {
            let name = read_terminated(runtime, buffer, 0);
            match function {
                0x39 => directories::create_directory(runtime, &name)?,
                0x3A => directories::remove_directory(runtime, &name)?,
                0x3B => directories::change_directory(runtime, &name)?,
                _ if paths::has_wildcards(&name) => return Err(DosError::FileNotFound),
                0x41 => directories::kill(runtime, &name)?,
                _ => {
                    let new_name = read_terminated(runtime, registers.address(ES, DI), 0);
                    directories::rename(runtime, &name, &new_name)?;
                }
            }
        }
        (0x3C, _) => {
            let file = File::create(locate_file(runtime, registers, Intent::Replace)?)?;
            registers.set(AX, runtime.library.dos.handles.add(Handle::Host(file))?);
        }
        (0x3D, mode) => {
            let (reads, writes) = (mode & 3 != 1, mode & 3 != 0);
            let intent = if writes { Intent::Update } else { Intent::Read };
            let path = locate_file(runtime, registers, intent)?;
            let file = OpenOptions::new().read(reads).write(writes).open(path)?;
            registers.set(AX, runtime.library.dos.handles.add(Handle::Host(file))?);
        }
        (0x3E, _) => {
            let slot = runtime.library.dos.handles.get_slot(registers);
            slot.and_then(Option::take).ok_or(DosError::BadHandle)?;
        }
        (0x3F, _) => {
            let mut bytes = Vec::new();
            with_file(runtime, registers, |file| file.take(count.into()).read_to_end(&mut bytes))?;
            runtime.poke_all(buffer, &bytes);
            registers.set(AX, bytes.len() as u16);
        }
        (0x40, _) => {
            let bytes: Vec<_> =
                (0..count).map(|index| runtime.peek(buffer.wrapping_add(index))).collect();
            match registers.get(BX) {
                1 | 2 => runtime.console.print(&bytes).or(Err(DosError::AccessDenied))?,
                // A write of no bytes makes the position the end of the file.
                _ if count == 0 => with_file(runtime, registers, |mut file| {
                    file.stream_position().and_then(|position| file.set_len(position))
                })?,
                _ => with_file(runtime, registers, |mut file| file.write_all(&bytes))?,
            }
            registers.set(AX, count);
        }
        (0x42, origin @ 0..=2) => {
            let distance = u32::from(count) << 16 | u32::from(buffer.offset);
            let signed_distance = i64::from(distance as i32);
            let targets = [
                SeekFrom::Start(distance.into()),
                SeekFrom::Current(signed_distance),
                SeekFrom::End(signed_distance),
            ];
            let position =
                with_file(runtime, registers, |mut file| file.seek(targets[usize::from(origin)]))?;
            registers.set_all([DX, AX], [(position >> 16) as u16, position as u16]);
        }
        (0x43, 0) => {
            let metadata = locate_file(runtime, registers, Intent::Read)?.metadata()?;
            registers.set(CX, get_attributes(&metadata));
        }
        (0x45, _) => {
            let duplicate = with_file(runtime, registers, File::try_clone)?;
            registers.set(AX, runtime.library.dos.handles.add(Handle::Host(duplicate))?);
        }
        (0x68, _) => with_file(runtime, registers, File::sync_data)?,
        _ => return Err(DosError::BadFunction),
    }
    Ok(())
}

/// Flushes BASIC's open files first, so that the handle sees their contents.
fn locate_file(
    runtime: &mut Runtime,
    registers: &Registers,
    intent: Intent,
) -> Result<std::path::PathBuf, DosError> {
    let name = read_terminated(runtime, registers.address(DS, DX), 0);
    runtime.console.files.synchronize().or(Err(DosError::AccessDenied))?;
    let path = names::locate(runtime, &name, intent)?;
    if intent == Intent::Replace {
        runtime.console.files.check_closed(&path).or(Err(DosError::AccessDenied))?;
    }
    Ok(path)
}
