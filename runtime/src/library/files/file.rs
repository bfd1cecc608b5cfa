//! An open file: its medium, its access rights, and text input and output.

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use qbide_abi::{BasicError, Result};

use super::disk::Disk;
use super::scan::{Source, Style};
use super::scan_limited;
use super::serial::Serial;
use crate::sys::file_locks::Access;
use crate::value::field_buffers::RecordBuffer;
use crate::value::{View, scratch};

/// The values are those that FILEATTR gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Input = 1,
    Output = 2,
    Random = 4,
    Append = 8,
    Binary = 32,
}

pub(super) enum Medium {
    Disk(Disk),
    Screen,
    /// With its number, from 1.
    Printer(u8),
    Serial(Serial),
    /// With the last input line, and the offset of its first unread byte.
    Keyboard {
        line: Vec<u8>,
        offset: usize,
    },
}

/// The zero-based column of PRINT, and the maximum line width.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineState {
    pub column: usize,
    pub width: Option<usize>,
}

/// The current record of a RANDOM file.
pub(super) struct Record {
    pub buffer: RecordBuffer,
    /// The offset of PRINT # and INPUT # in the record.
    pub offset: usize,
    /// How many bytes the last FIELD statement has bound, if there was one.
    pub bound_length: Option<usize>,
}

pub struct File {
    pub mode: Mode,
    pub line_state: LineState,
    /// The name that OPEN was given.
    pub(super) name: OsString,
    pub(super) medium: Medium,
    pub(super) access: Access,
    pub(super) record: Option<Record>,
    /// The device and the inode of a regular file.
    pub(super) identity: Option<(u64, u64)>,
    /// The nominal path on an overlay drive, while the file is read from the program's directory.
    pub(super) overlay_path: Option<PathBuf>,
    /// The last read of a RANDOM or BINARY file reached the end of the file.
    pub(super) reached_end: bool,
    /// The access that the SHARED or LOCK clause of its OPEN denies to others.
    pub(super) denies: Option<Access>,
    /// The ACCESS clause of its OPEN.
    pub(super) stated_access: Option<Access>,
    pub(super) locked_ranges: Vec<Range<u64>>,
    /// How text is parsed. It is absent for `TextSyntax::LengthLimited` until the first read
    /// detects the line terminator.
    pub(super) style: Option<Style>,
}

impl File {
    pub(super) fn new(mode: Mode, medium: Medium, access: Access) -> Self {
        let (layout, locked, style) = (LineState::default(), Vec::new(), Some(Style::Delimited));
        Self {
            mode,
            line_state: layout,
            name: OsString::new(),
            medium,
            access,
            record: None,
            identity: None,
            overlay_path: None,
            reached_end: false,
            denies: None,
            stated_access: None,
            locked_ranges: locked,
            style,
        }
    }

    #[inline]
    pub(super) fn get_disk(&mut self) -> Result<&mut Disk> {
        match &mut self.medium {
            Medium::Disk(disk) => Ok(disk),
            _ => Err(get_device_error()),
        }
    }

    /// The size in bytes of one position: a record, or a byte.
    #[inline]
    pub(super) fn get_unit_size(&self) -> u64 {
        self.record.as_ref().map_or(1, |record| record.buffer.length() as u64)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if let Medium::Disk(disk) = &mut self.medium { Ok(disk.flush()?) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn synchronize(&mut self) -> Result<()> {
        if let Medium::Disk(disk) = &mut self.medium { Ok(disk.synchronize()?) } else { Ok(()) }
    }

    /// Synchronizes the buffer if other descriptors use the file.
    #[inline(always)]
    pub(super) fn synchronize_if_shared(&mut self) -> Result<()> {
        match &self.medium {
            Medium::Disk(disk) if disk.is_shared() => self.synchronize(),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn require(&self, is_allowed: bool) -> Result<()> {
        if is_allowed { Ok(()) } else { Err(self.get_mode_error()) }
    }

    /// For INPUT #, LINE INPUT # and INPUT$, which in a RANDOM file read only the record.
    #[inline]
    pub fn require_readable(&self) -> Result<()> {
        self.require(self.access.read || self.record.is_some())
    }

    #[cold]
    pub(super) fn get_mode_error(&self) -> BasicError {
        let mode = format!("{:?}", self.mode).to_uppercase();
        let Access { read, write } = self.access;
        if matches!(self.mode, Mode::Random | Mode::Binary) && read != write {
            let operation = if read { "reading" } else { "writing" };
            return BasicError::PATH_FILE_ACCESS_ERROR
                .because(format_args!("the file is open only for {operation}"));
        }
        BasicError::BAD_FILE_MODE.because(format_args!("the file is open FOR {mode}"))
    }

    /// Writes text, which in a RANDOM file goes into the record.
    #[inline(always)]
    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        self.require(self.access.write || self.record.is_some())?;
        match (&mut self.medium, &mut self.record) {
            (_, Some(record)) => record.write(text),
            (Medium::Disk(disk), None) => Ok(disk.write_bytes(text)?),
            (Medium::Serial(serial), None) => Ok(serial.port.send(text)?),
            (_, None) => Err(get_device_error()),
        }
    }

    #[inline(always)]
    pub fn end_line(&mut self) -> Result<()> {
        match self.medium {
            Medium::Serial(Serial { line_end, .. }) => self.write(line_end),
            _ => self.write(b"\r\n"),
        }
    }

    #[inline]
    pub fn is_serial(&self) -> bool {
        matches!(self.medium, Medium::Serial(_))
    }

    #[inline]
    pub(super) fn needs_keyboard_input(&self) -> bool {
        matches!(&self.medium, Medium::Keyboard { line, offset } if *offset == line.len())
    }

    pub fn is_screen(&self) -> bool {
        matches!(self.medium, Medium::Screen)
    }

    pub fn is_keyboard(&self) -> bool {
        matches!(self.medium, Medium::Keyboard { .. })
    }

    /// Runs `scan` on the unread text, which in a RANDOM file is that of the record.
    #[inline(always)]
    pub(super) fn read<T>(
        &mut self,
        scan: impl FnOnce(&mut Source, Style) -> Result<T>,
    ) -> Result<T> {
        self.require_readable()?;
        let mut source = match (&mut self.medium, &mut self.record) {
            (_, Some(record)) => Source::Memory(record.buffer.bytes(), &mut record.offset),
            (Medium::Disk(disk), None) => Source::Disk(disk),
            (Medium::Keyboard { line, offset }, None) => Source::Memory(line, offset),
            (Medium::Serial(serial), None) => {
                let (bytes, offset) = serial.port.buffer_and_offset();
                Source::Memory(bytes, offset)
            }
            (Medium::Screen | Medium::Printer(_), None) => return Err(get_device_error()),
        };
        let style = match self.style {
            Some(style) => style,
            None if self.mode == Mode::Random && self.identity.is_some() => {
                Style::LengthLimited(b'\r')
            }
            None => *self
                .style
                .insert(Style::LengthLimited(scan_limited::detect_line_end(&mut source)?)),
        };
        let mut value = scan(&mut source, style);
        if self.mode == Mode::Binary {
            self.reached_end = source.is_at_end()?;
        }
        // In `TextSyntax::LengthLimited`, the end of a record does not terminate a value.
        if self.style.is_none() && source.is_at_end()? {
            value = Err(BasicError::FIELD_OVERFLOW);
        }
        value.map_err(|error| self.add_context(error))
    }

    #[cold]
    fn add_context(&self, error: BasicError) -> BasicError {
        match self.record {
            _ if error != BasicError::INPUT_PAST_END => error,
            Some(_) => BasicError::FIELD_OVERFLOW,
            None => {
                let name = self.name.display();
                error.because(format_args!("{name} has no more; test EOF before each read"))
            }
        }
    }

    /// INPUT$. At the end of a BINARY file it returns the remaining bytes, and only then is EOF
    /// true.
    #[inline(always)]
    pub fn read_bytes(&mut self, count: usize) -> Result<View> {
        if let (Medium::Disk(disk), None, true) = (&mut self.medium, &self.record, self.access.read)
            && let Some(bytes) = disk.take_buffered(count)
        {
            self.reached_end = false;
            return scratch().copy(bytes);
        }
        self.read_bytes_in_parts(count)
    }

    #[inline(never)]
    fn read_bytes_in_parts(&mut self, count: usize) -> Result<View> {
        // A read that overflows the record consumes nothing, so that a shorter one can follow.
        if let (Some(record), Some(_)) = (&self.record, self.style)
            && record.offset + count > record.buffer.length()
        {
            return Err(BasicError::FIELD_OVERFLOW);
        }
        let may_be_short = self.mode == Mode::Binary;
        let bytes = self.read(|source, _| match source.read_bytes(count)? {
            bytes if bytes.len() == count || may_be_short => Ok(bytes),
            _ => Err(BasicError::INPUT_PAST_END),
        })?;
        self.reached_end = bytes.len() < count;
        Ok(bytes)
    }
}

impl Record {
    #[inline(never)]
    fn write(&mut self, text: &[u8]) -> Result<()> {
        // `text` may be a FIELD variable, which aliases the record.
        let text = text.to_vec();
        let mut unwritten = &mut self.buffer.bytes()[self.offset..];
        unwritten.write_all(&text).map_err(|_| BasicError::FIELD_OVERFLOW)?;
        self.offset += text.len();
        Ok(())
    }
}

#[cold]
fn get_device_error() -> BasicError {
    BasicError::BAD_FILE_MODE.because("the device cannot do that")
}
