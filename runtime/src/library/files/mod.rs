//! The table of open files, indexed by file number, and the operations that file statements share.

pub mod directories;
mod dirty_ranges;
pub mod disk;
mod file;
pub mod names;
pub mod open;
pub mod position;
pub mod queries;
pub mod records;
pub mod scan;
mod scan_limited;
pub mod serial;
mod sharing;
pub mod whole_file;

use std::io::{Seek, SeekFrom};
use std::ops::Range;
use std::{fs, io};

use qbide_abi::dialect::{Dialect, FileRules, TextEndMarker};
pub use qbide_abi::functions::print::PRINTER;
use qbide_abi::{BasicError, Result};
use qbide_machine::events::Events;

use self::disk::END_OF_TEXT;
pub use self::file::{File, LineState};
use self::file::{Medium, Mode};
use super::Runtime;
use crate::console::OpenFiles;
use crate::value::field_buffers::FieldBuffers;

/// The printer's file is in the table too, under a number that no program can use.
const PRINTER_SLOT: usize = 0;
const PRINTER_COUNT: usize = 3;
const PRINTER_WIDTH: usize = 80;

pub struct Files {
    /// Those of the running program's dialect. Files are also closed where no manifest is in scope.
    pub rules: &'static FileRules,
    /// By number.
    open: Vec<Option<Box<File>>>,
    fields: FieldBuffers,
    /// The column and width of each printer. They share one file, which holds those of
    /// `selected_printer` while it is open.
    printer_line_states: [LineState; PRINTER_COUNT],
    /// An index into `printer_line_states`.
    selected_printer: usize,
    /// The width of a file that is opened on the screen.
    pub screen_device_width: Option<usize>,
}

/// The destination of PRINT # for a file number.
pub enum Route {
    Slot(usize),
    Screen { width: Option<usize> },
}

impl Default for Files {
    fn default() -> Self {
        let printer_layout = LineState { column: 0, width: Some(PRINTER_WIDTH) };
        Self {
            rules: &Dialect::default().config().files,
            open: Vec::new(),
            fields: FieldBuffers::default(),
            printer_line_states: [printer_layout; PRINTER_COUNT],
            selected_printer: 0,
            screen_device_width: None,
        }
    }
}

impl OpenFiles for Files {
    fn prepare_for_wait(&mut self) {
        // A file that cannot be written fails again when the program next uses it.
        let _ = self.synchronize();
    }

    fn poll_serial_ports(&mut self, events: &mut Events) {
        self.signal_port_events(events);
    }

    fn close_at_exit(&mut self) -> Result<()> {
        // The FIELD variables may be in the middle of a statement, and must not be written.
        self.invalidate(&(0..usize::MAX));
        self.close_all()
    }
}

impl Files {
    pub fn recognizes_text_end_marker(&self) -> bool {
        self.rules.text_end_marker != TextEndMarker::Ignored
    }

    #[inline(always)]
    pub fn get(&mut self, number: impl Into<i64>) -> Result<&mut File> {
        let number = number.into();
        let slot = self.open.get_mut(number as usize).filter(|_| number > 0);
        let file = slot.and_then(Option::as_deref_mut).ok_or_else(|| get_not_open_error(number))?;
        file.synchronize_if_shared()?;
        Ok(file)
    }

    #[inline(always)]
    pub fn get_route(&mut self, number: i64) -> Result<Route> {
        if number == PRINTER {
            return self.route_to_printer(1);
        }
        let file = self.get(number)?;
        match file.medium {
            Medium::Screen => Ok(Route::Screen { width: file.line_state.width }),
            Medium::Printer(printer) => self.route_to_printer(printer),
            Medium::Disk(_) | Medium::Keyboard { .. } | Medium::Serial(_) => {
                Ok(Route::Slot(number as usize))
            }
        }
    }

    #[inline(never)]
    fn route_to_printer(&mut self, printer: u8) -> Result<Route> {
        let line_state = *self.select_printer(printer);
        if !self.is_open(PRINTER_SLOT) {
            self.insert(PRINTER_SLOT, open::open_printer(line_state)?);
        }
        Ok(Route::Slot(PRINTER_SLOT))
    }

    /// Returns the column and width of `printer`, which is from 1 to 3, without opening its file.
    pub fn select_printer(&mut self, printer: u8) -> &mut LineState {
        let previous = std::mem::replace(&mut self.selected_printer, usize::from(printer) - 1);
        let Some(Some(file)) = self.open.get_mut(PRINTER_SLOT) else {
            return &mut self.printer_line_states[self.selected_printer];
        };
        self.printer_line_states[previous] = file.line_state;
        file.line_state = self.printer_line_states[self.selected_printer];
        &mut file.line_state
    }

    /// The file in a slot that [`Self::get_route`] gave.
    #[inline]
    pub fn get_routed(&mut self, slot: usize) -> &mut File {
        self.open[slot].as_deref_mut().expect("the slot has a file")
    }

    /// The column and width of a file or of the printer, without opening the printer's file.
    pub fn get_line_state(&mut self, number: i64) -> Result<&mut LineState> {
        if number == PRINTER {
            return Ok(self.select_printer(1));
        }
        match self.get(number)?.medium {
            Medium::Printer(printer) => Ok(self.select_printer(printer)),
            _ => Ok(&mut self.get(number)?.line_state),
        }
    }

    /// Runs `action` on the host file of `number`, at the position of the BASIC file, which then
    /// continues from where `action` stopped.
    pub fn with_host_file<T>(
        &mut self,
        number: i32,
        action: impl FnOnce(&fs::File) -> io::Result<T>,
    ) -> Result<T> {
        let disk = self.get(number)?.get_disk()?;
        disk.synchronize()?;
        disk.file().seek(SeekFrom::Start(disk.position()))?;
        let result = action(disk.file());
        disk.seek(disk.file().stream_position()?)?;
        disk.synchronize()?;
        Ok(result?)
    }

    fn is_open(&self, slot: usize) -> bool {
        matches!(self.open.get(slot), Some(Some(_)))
    }

    fn insert(&mut self, slot: usize, file: File) {
        self.open.resize_with(self.open.len().max(slot + 1), || None);
        self.open[slot] = Some(Box::new(file));
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut File> {
        self.open.iter_mut().filter_map(Option::as_deref_mut)
    }

    pub fn find_free_number(&self) -> Result<i32> {
        let free = (1..=self.rules.max_file_number).find(|&number| !self.is_open(number));
        free.map(|number| number as i32).ok_or(BasicError::TOO_MANY_FILES)
    }

    /// Closing a number that is not open does nothing.
    pub fn close(&mut self, number: i32) -> Result<()> {
        match usize::try_from(number) {
            Ok(PRINTER_SLOT) => Ok(()),
            Ok(slot) if slot <= self.rules.max_file_number => self.close_slot(slot),
            _ if self.rules.closes_any_number => Ok(()),
            _ => Err(get_not_open_error(number.into())),
        }
    }

    /// Appends Ctrl-Z if the dialect writes it. The file is closed even if the final write fails.
    fn close_slot(&mut self, slot: usize) -> Result<()> {
        let Some(mut file) = self.open.get_mut(slot).and_then(Option::take) else { return Ok(()) };
        match file.record.take() {
            Some(record) if self.rules.keeps_fields_after_close => {
                self.fields.reserve(slot, record.buffer)
            }
            Some(record) => self.fields.release(record.buffer),
            None => {}
        }
        let is_text = matches!(file.mode, Mode::Output | Mode::Append) && file.identity.is_some();
        if self.rules.text_end_marker == TextEndMarker::Written && is_text && slot != PRINTER_SLOT {
            file.write(&[END_OF_TEXT])?;
        }
        if slot == PRINTER_SLOT {
            self.printer_line_states[self.selected_printer] = file.line_state;
        }
        let is_printer = matches!(file.medium, Medium::Printer(_));
        file.flush().and(if is_printer { self.close_slot(PRINTER_SLOT) } else { Ok(()) })
    }

    pub fn close_all(&mut self) -> Result<()> {
        get_first_error((0..self.open.len()).map(|slot| self.close_slot(slot)))
    }

    /// Flushes every file.
    pub fn flush(&mut self) -> Result<()> {
        get_first_error(self.iter_mut().map(File::flush))
    }

    /// As [`Self::flush`], and discards the buffers so that changes by other processes are seen.
    pub fn synchronize(&mut self) -> Result<()> {
        get_first_error(self.iter_mut().map(File::synchronize))
    }

    /// Unregisters the FIELD variables at these host addresses.
    #[inline]
    pub fn invalidate(&mut self, addresses: &Range<usize>) {
        self.fields.invalidate(addresses);
    }
}

/// Consumes all of `results`, even after an error, and returns the first error.
fn get_first_error(results: impl Iterator<Item = Result<()>>) -> Result<()> {
    results.reduce(Result::and).unwrap_or(Ok(()))
}

#[cold]
fn get_not_open_error(number: i64) -> BasicError {
    BasicError::BAD_FILE_NAME_OR_NUMBER.because(format_args!("no file is open as #{number}"))
}

/// Runs `scan` on the unread text of a file. For the keyboard or a serial port, it first waits for
/// a whole line.
#[inline]
pub fn scan_file<T>(
    runtime: &mut Runtime,
    number: i64,
    scan: impl FnOnce(&mut scan::Source, scan::Style) -> Result<T>,
) -> Result<T> {
    let mut file = runtime.console.files.get(number)?;
    if file.needs_keyboard_input() {
        file = refill_from_keyboard(runtime, number)?;
    } else if file.is_serial() {
        return read_from_port(runtime, number, scan);
    }
    file.read(scan)
}

#[inline(never)]
fn read_from_port<T>(
    runtime: &mut Runtime,
    number: i64,
    scan: impl FnOnce(&mut scan::Source, scan::Style) -> Result<T>,
) -> Result<T> {
    serial::wait_for_bytes(runtime, number, |bytes| {
        memchr::memchr2(b'\r', b'\n', bytes).is_some()
    })?;
    let file = runtime.console.files.get(number)?;
    let value = file.read(scan);
    if let Medium::Serial(serial) = &mut file.medium {
        serial.port.finish_line();
    }
    value
}

#[inline(never)]
fn refill_from_keyboard(runtime: &mut Runtime, number: i64) -> Result<&mut File> {
    let mut line = runtime.console.read_line(true)?;
    line.push(b'\n');
    let file = runtime.console.files.get(number)?;
    file.medium = Medium::Keyboard { line, offset: 0 };
    Ok(file)
}
