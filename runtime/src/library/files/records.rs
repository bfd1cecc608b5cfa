//! GET, PUT and FIELD, on RANDOM and BINARY files.

use qbide_abi::error::check_range;
use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::{BasicError, Result};

use super::disk::Disk;
use super::file::{File, Medium, Mode, Record};
use super::{Files, PRINTER_SLOT};
use crate::library::Runtime;
use crate::sys::file_locks;
use crate::value::{Str, StringVariable, scratch};

/// In a RANDOM file, a variable-length string follows its length.
type StringLength = u16;
const PREFIX_SIZE: usize = size_of::<StringLength>();

impl Files {
    /// As [`Self::get`], for GET, PUT and INPUT$, whose error depends on the dialect.
    #[inline(always)]
    pub fn get_for_transfer(&mut self, number: i32) -> Result<&mut File> {
        let rules = self.rules;
        self.get(number).map_err(|error| {
            let is_unopened = error.number == BasicError::BAD_FILE_NAME_OR_NUMBER.number;
            match rules.unopened_record_is_bad_mode && is_unopened && number > 0 {
                true => BasicError { detail: error.detail, ..BasicError::BAD_FILE_MODE },
                false => error,
            }
        })
    }

    /// Fails unless the file `number` is open in a mode that suits `file_use`.
    pub fn check_use(&mut self, number: i32, file_use: FileUse) -> Result<()> {
        let file = match file_use {
            FileUse::Bytes | FileUse::Records => self.get_for_transfer(number)?,
            FileUse::Any | FileUse::Input | FileUse::Output => self.get(number)?,
        };
        match file_use {
            FileUse::Any => Ok(()),
            FileUse::Input | FileUse::Bytes => file.require_readable(),
            FileUse::Output => file.require(file.mode != Mode::Input),
            FileUse::Records => file.require(file.mode == Mode::Random),
        }
    }
}

/// The file of a GET or a PUT, after seeking to `position` if that is given.
#[inline(always)]
fn seek_record(
    files: &mut Files,
    number: i32,
    position: Option<i64>,
    is_put: bool,
) -> Result<&mut File> {
    let file = files.get_for_transfer(number)?;
    let is_allowed = if is_put { file.access.write } else { file.access.read };
    file.require(is_allowed && matches!(file.mode, Mode::Random | Mode::Binary))?;
    if let Some(position) = position {
        let offset = file.get_offset(position)?;
        file.get_disk()?.seek(offset)?;
    }
    Ok(file)
}

#[inline(always)]
fn check_unlocked(disk: &Disk, count: usize) -> Result<()> {
    if disk.is_shared() {
        file_locks::check_unlocked(disk.file(), disk.position()..disk.position() + count as u64)?;
    }
    Ok(())
}

/// Bytes past the end of the file read as zeros, and the position advances over them. Returns
/// whether there were any.
#[inline(always)]
fn read_zero_filled(disk: &mut Disk, destination: &mut [u8]) -> Result<bool> {
    check_unlocked(disk, destination.len())?;
    read_ignoring_locks(disk, destination)
}

#[inline(always)]
fn read_ignoring_locks(disk: &mut Disk, destination: &mut [u8]) -> Result<bool> {
    let count = disk.read_fully(destination)?;
    let missing = &mut destination[count..];
    if !missing.is_empty() {
        missing.fill(0);
        skip(disk, missing.len())?;
    }
    Ok(!missing.is_empty())
}

#[inline(always)]
fn skip(disk: &mut Disk, count: usize) -> Result<()> {
    if count == 0 { Ok(()) } else { Ok(disk.seek(disk.position() + count as u64)?) }
}

#[inline(always)]
fn write_checked(disk: &mut Disk, bytes: &[u8]) -> Result<()> {
    check_unlocked(disk, bytes.len())?;
    Ok(disk.write_bytes(bytes)?)
}

impl File {
    fn get_record(&mut self) -> Result<&mut Record> {
        let missing = || BasicError::BAD_FILE_MODE.because("only a RANDOM file has fields");
        self.record.as_mut().ok_or_else(missing)
    }

    /// For a GET or a PUT with no variable, which rewinds PRINT # and INPUT # to the record's
    /// start.
    #[inline]
    fn rewind_record(&mut self) -> Result<(&mut Disk, &mut [u8])> {
        let (Medium::Disk(disk), Some(record)) = (&mut self.medium, &mut self.record) else {
            return Err(BasicError::VARIABLE_REQUIRED);
        };
        (record.offset, self.line_state.column) = (0, 0);
        Ok((disk, record.buffer.bytes()))
    }

    /// The bytes of a record that follow a variable of `size` bytes. In a BINARY file, 0.
    #[inline(always)]
    fn get_padding(&self, size: usize) -> Result<usize> {
        let Some(record) = &self.record else { return Ok(0) };
        if record.bound_length.is_some() {
            return Err(BasicError::FIELD_STATEMENT_ACTIVE);
        }
        let length = record.buffer.length();
        length.checked_sub(size).ok_or_else(|| get_record_size_error(size, length))
    }

    #[inline]
    fn get_variable(&mut self, variable: &mut [u8]) -> Result<()> {
        let padding = self.get_padding(variable.len())?;
        self.reached_end = read_zero_filled(self.get_disk()?, variable)?;
        skip(self.get_disk()?, padding)
    }

    /// The rest of the record stays as it is, so the last one in a file may be short.
    #[inline]
    fn put_variable<const N: usize>(&mut self, parts: [&[u8]; N]) -> Result<()> {
        let padding = self.get_padding(parts.iter().map(|part| part.len()).sum())?;
        let disk = self.get_disk()?;
        parts.into_iter().try_for_each(|part| write_checked(disk, part))?;
        skip(disk, padding)
    }
}

#[cold]
fn get_record_size_error(size: usize, length: usize) -> BasicError {
    BasicError::BAD_RECORD_LENGTH
        .because(format_args!("the variable takes {size} bytes, and a record has {length}"))
}

pub fn get_fields(runtime: &mut Runtime, number: i32, position: Option<i64>) -> Result<()> {
    let file = seek_record(&mut runtime.console.files, number, position, false)?;
    let (disk, record) = file.rewind_record()?;
    match read_zero_filled(disk, record) {
        Ok(reached_end) => file.reached_end = reached_end,
        Err(error) => read_through_output_lock(&mut runtime.console.files, number, error)?,
    }
    Ok(())
}

/// Repeats a GET that has failed with `error`, if the dialect ignores the lock that caused it.
#[cold]
fn read_through_output_lock(files: &mut Files, number: i32, error: BasicError) -> Result<()> {
    let identity = files.get(number)?.identity;
    let is_locked_output = |other: &mut File| {
        other.identity == identity
            && matches!(other.mode, Mode::Output | Mode::Append)
            && !other.locked_ranges.is_empty()
    };
    if !files.rules.reads_through_output_locks || !files.iter_mut().any(is_locked_output) {
        return Err(error);
    }
    let file = files.get(number)?;
    let (disk, record) = file.rewind_record()?;
    file.reached_end = read_ignoring_locks(disk, record)?;
    Ok(())
}

pub fn put_fields(runtime: &mut Runtime, number: i32, position: Option<i64>) -> Result<()> {
    let clears_eof = runtime.console.files.rules.put_clears_eof;
    let file = seek_record(&mut runtime.console.files, number, position, true)?;
    file.reached_end &= !clears_eof;
    let (disk, record) = file.rewind_record()?;
    write_checked(disk, record)
}

/// The fast path of GET and PUT: the variable's bytes in the file's buffer, if they are there and
/// the statement cannot fail. Most records are, and then the statement is little more than a copy.
#[inline(always)]
fn find_buffered(
    files: &mut Files,
    number: i32,
    position: Option<i64>,
    count: usize,
    is_put: bool,
) -> Option<&mut [u8]> {
    let file = files.open.get_mut(number as usize)?.as_deref_mut()?;
    let (unit, size) = match &file.record {
        Some(Record { buffer, bound_length: None, .. }) => (buffer.length(), buffer.length()),
        None if file.mode == Mode::Binary => (1, count),
        _ => return None,
    };
    let is_allowed = if is_put { file.access.write } else { file.access.read };
    let (Medium::Disk(disk), true) = (&mut file.medium, is_allowed) else { return None };
    let offset = match position {
        Some(position) => Some((position as u64).wrapping_sub(1).checked_mul(unit as u64)?),
        None => None,
    };
    let bytes = disk.take_buffered_record(offset, (count, size), is_put)?;
    file.reached_end &= is_put;
    Some(bytes)
}

#[inline(always)]
pub fn get_bytes(
    runtime: &mut Runtime,
    number: i32,
    position: Option<i64>,
    variable: &mut [u8],
) -> Result<()> {
    let files = &mut runtime.console.files;
    match find_buffered(files, number, position, variable.len(), false) {
        Some(bytes) => variable.copy_from_slice(bytes),
        None => get_from_file(files, number, position, variable)?,
    }
    Ok(())
}

#[inline(never)]
fn get_from_file(
    files: &mut Files,
    number: i32,
    position: Option<i64>,
    destination: &mut [u8],
) -> Result<()> {
    seek_record(files, number, position, false)?.get_variable(destination)
}

#[inline(always)]
pub fn put_bytes(
    runtime: &mut Runtime,
    number: i32,
    position: Option<i64>,
    variable: &mut [u8],
) -> Result<()> {
    let files = &mut runtime.console.files;
    match find_buffered(files, number, position, variable.len(), true) {
        Some(bytes) => bytes.copy_from_slice(variable),
        None => put_in_file(files, number, position, variable)?,
    }
    Ok(())
}

#[inline(never)]
fn put_in_file(files: &mut Files, number: i32, position: Option<i64>, source: &[u8]) -> Result<()> {
    let file = seek_record(files, number, position, true)?;
    if !matches!(file.medium, Medium::Printer(_)) {
        return file.put_variable([source]);
    }
    // The bytes bypass the printer's column and width.
    files.get_route(number.into())?;
    files.get_routed(PRINTER_SLOT).write(source)
}

/// From a BINARY file, a string reads as many bytes as it holds.
pub fn get_string(
    runtime: &mut Runtime,
    number: i32,
    position: Option<i64>,
    variable: &mut Str,
) -> Result<()> {
    let file = seek_record(&mut runtime.console.files, number, position, false)?;
    if file.record.is_none() {
        return file.get_variable(variable.as_bytes_mut());
    }
    let (padding, mut length) = (file.get_padding(PREFIX_SIZE)?, [0; PREFIX_SIZE]);
    let disk = file.get_disk()?;
    let (end, is_prefix_cut) =
        (disk.position() + (PREFIX_SIZE + padding) as u64, read_zero_filled(disk, &mut length)?);
    let length = usize::from(StringLength::from_le_bytes(length));
    let text = scratch().allocate(length.min(padding))?;
    let is_text_cut = read_zero_filled(disk, text)?;
    disk.seek(end)?;
    file.reached_end = is_prefix_cut || is_text_cut;
    file.get_padding(PREFIX_SIZE + length)?;
    variable.set(text)
}

pub fn put_string(
    runtime: &mut Runtime,
    number: i32,
    position: Option<i64>,
    variable: &mut Str,
) -> Result<()> {
    let file = seek_record(&mut runtime.console.files, number, position, true)?;
    let text = variable.as_bytes();
    if file.record.is_none() {
        return put_in_file(&mut runtime.console.files, number, None, text);
    }
    let length = StringLength::try_from(text.len()).map_err(|_| BasicError::BAD_RECORD_LENGTH)?;
    file.put_variable([&length.to_le_bytes(), text])
}

pub fn start_fields(runtime: &mut Runtime, number: i32) -> Result<()> {
    runtime.console.files.get(number)?.get_record()?.bound_length = Some(0);
    Ok(())
}

pub fn add_field(
    runtime: &mut Runtime,
    number: i32,
    width: i32,
    variable: StringVariable,
) -> Result<()> {
    let files = &mut runtime.console.files;
    files.get(number)?;
    let file = files.open[number as usize].as_deref_mut().expect("the file is open");
    let record = file.get_record()?;
    let start = record.bound_length.unwrap_or(0);
    let end = start + check_range::<usize>("a field's width", width, 0..=i64::MAX)?;
    if end > record.buffer.length() {
        let reason =
            format!("the fields take {end} bytes, and a record has {}", record.buffer.length());
        return Err(BasicError::FIELD_OVERFLOW.because(reason));
    }
    record.bound_length = Some(end);
    files.fields.bind(variable, &record.buffer, start..end);
    Ok(())
}
