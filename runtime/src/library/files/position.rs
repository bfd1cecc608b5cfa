//! File positions: SEEK, LOC, LOF, EOF and LOCK. A position counts records or bytes, from 1.

use std::ops::Range;

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};

use super::file::{File, Medium, Mode};
use super::scan::Source;
use super::serial::count_received;
use crate::library::Runtime;
use crate::sys::file_locks;
use crate::sys::file_locks::MAX_POSITION;
use crate::sys::fs::clear_append_flag;
use crate::sys::serial::RECEIVE_BUFFER_SIZE;

/// The unit of LOC in a text file, in bytes.
const BLOCK_SIZE: u64 = 128;

impl File {
    /// The offset at which a position starts.
    #[inline]
    pub(super) fn get_offset(&self, position: i64) -> Result<u64> {
        let index = u64::try_from(position.saturating_sub(1)).ok();
        let offset = index.and_then(|index| index.checked_mul(self.get_unit_size()));
        offset
            .filter(|&offset| offset < MAX_POSITION / 2)
            .ok_or_else(|| get_position_error(position))
    }

    /// The number of records or bytes before the position. It is 0 for a device.
    #[inline]
    fn get_record_index(&self) -> u64 {
        if let Medium::Disk(disk) = &self.medium {
            disk.position() / self.get_unit_size()
        } else {
            0
        }
    }
}

#[cold]
fn get_position_error(position: i64) -> BasicError {
    BasicError::BAD_RECORD_NUMBER.because(format_args!("{position}; the first is 1"))
}

/// EOF. In most dialects file 0 is standard input.
#[inline]
pub fn is_at_end(runtime: &mut Runtime, number: i32) -> Result<bool> {
    let rules = runtime.console.files.rules;
    if number == 0 {
        return Ok(rules.eof_zero_is_stdin && runtime.console.has_input_ended());
    }
    let file = runtime.console.files.get(number)?;
    match (&mut file.medium, file.mode) {
        (Medium::Disk(disk), Mode::Input) => Source::Disk(disk).has_no_text(),
        (Medium::Disk(_), Mode::Random | Mode::Binary) => Ok(file.reached_end),
        (Medium::Serial(_), _) => Ok(count_received(runtime, number)? == 0),
        (Medium::Keyboard { .. }, _) => {
            Ok(file.needs_keyboard_input() && runtime.console.has_input_ended())
        }
        (Medium::Disk(_), Mode::Output | Mode::Append) if rules.eof_accepts_output => Ok(true),
        (Medium::Disk(_) | Medium::Screen | Medium::Printer(_), _) => Err(file.get_mode_error()),
    }
}

/// The file of LOF or LOC.
#[inline]
fn get_positioned_file(runtime: &mut Runtime, number: i32) -> Result<&mut File> {
    let rejects_devices = runtime.console.files.rules.rejects_device_positions;
    let file = runtime.console.files.get(number)?;
    file.require(!(matches!(file.medium, Medium::Screen | Medium::Printer(_)) && rejects_devices))?;
    Ok(file)
}

/// LOF. For a serial port, it is the free space in the receive buffer.
pub fn get_length(runtime: &mut Runtime, number: i32) -> Result<i64> {
    match &mut get_positioned_file(runtime, number)?.medium {
        Medium::Disk(disk) => Ok(disk.length()? as i64),
        Medium::Serial(_) => Ok((RECEIVE_BUFFER_SIZE - count_received(runtime, number)?) as i64),
        Medium::Screen | Medium::Printer(_) | Medium::Keyboard { .. } => Ok(0),
    }
}

/// LOC. In an INPUT file a block counts as soon as it is buffered, so the result is at least 1.
pub fn get_location(runtime: &mut Runtime, number: i32) -> Result<i64> {
    let file = get_positioned_file(runtime, number)?;
    Ok(match file.mode {
        _ if file.is_serial() => count_received(runtime, number)? as u64,
        Mode::Random | Mode::Binary => file.get_record_index(),
        Mode::Input => file.get_record_index().div_ceil(BLOCK_SIZE).max(1),
        Mode::Output | Mode::Append => file.get_record_index() / BLOCK_SIZE,
    } as i64)
}

pub fn get_position(runtime: &mut Runtime, number: i32) -> Result<i64> {
    Ok(runtime.console.files.get(number)?.get_record_index() as i64 + 1)
}

pub fn seek(runtime: &mut Runtime, number: i32, position: i64) -> Result<()> {
    let file = runtime.console.files.get(number)?;
    let offset = file.get_offset(position)?;
    file.reached_end = false;
    let Medium::Disk(disk) = &mut file.medium else { return Ok(()) };
    if file.mode == Mode::Append {
        // With `O_APPEND` each write went to the end, even if another process had extended the
        // file.
        disk.flush()?;
        clear_append_flag(disk.file())?;
    }
    Ok(disk.seek(offset)?)
}

/// FILEATTR: the mode for 1, the DOS handle for 2.
pub fn get_attribute(runtime: &mut Runtime, number: i32, selector: i32) -> Result<i64> {
    let file = runtime.console.files.get(number)?;
    Ok(match (check_range("the attribute", selector, 1..=2)?, &file.medium) {
        (1, _) => file.mode as i64,
        (_, Medium::Disk(_) | Medium::Serial(_)) => {
            runtime.library.dos.handles.get_basic_handle(number)?.into()
        }
        (_, Medium::Keyboard { .. }) => 0,
        (_, Medium::Screen | Medium::Printer(_)) => 1,
    })
}

/// The byte range of LOCK or UNLOCK. A text file is always locked whole.
fn get_lock_range(file: &File, first: Option<i64>, last: Option<i64>) -> Result<Range<u64>> {
    match last.filter(|_| matches!(file.mode, Mode::Random | Mode::Binary)) {
        None => Ok(0..MAX_POSITION),
        Some(last) => {
            Ok(file.get_offset(first.unwrap_or(1))?..file.get_offset(last)? + file.get_unit_size())
        }
    }
}

/// LOCK if `ACQUIRE`, otherwise UNLOCK, whose range must equal that of an earlier LOCK.
pub fn lock<const ACQUIRE: bool>(
    runtime: &mut Runtime,
    number: i32,
    first: Option<i64>,
    last: Option<i64>,
) -> Result<()> {
    let accepts_empty_range = runtime.console.files.rules.accepts_empty_lock_range;
    let file = runtime.console.files.get(number)?;
    let bytes = get_lock_range(file, first, last.or(first))?;
    if bytes.is_empty() && !accepts_empty_range {
        return Err(BasicError::BAD_RECORD_NUMBER);
    }
    file.get_disk()?.mark_shared()?;
    if ACQUIRE {
        if file.locked_ranges.iter().any(|held| held.start < bytes.end && bytes.start < held.end) {
            return Err(BasicError::PERMISSION_DENIED.because("that is locked already"));
        }
        let writable = file.access.write;
        file_locks::lock_range(file.get_disk()?.file(), bytes.clone(), writable)?;
        file.locked_ranges.push(bytes);
    } else {
        let held = file.locked_ranges.iter().position(|held| *held == bytes);
        let held =
            held.ok_or_else(|| BasicError::PERMISSION_DENIED.because("no LOCK took that"))?;
        file_locks::unlock_range(file.get_disk()?.file(), bytes)?;
        file.locked_ranges.swap_remove(held);
    }
    Ok(())
}
