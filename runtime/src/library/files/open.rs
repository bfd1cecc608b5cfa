//! OPEN: resolves the name, checks access and sharing, and adds the file to the table.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use qbide_abi::dialect::{OpenPolicy, TextSyntax, WidthPolicy};
use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;

use super::disk::{Disk, END_OF_TEXT};
use super::file::{File, LineState, Medium, Mode, Record};
use super::names::{self, Device};
use super::scan::Style;
use super::sharing::get_sharing_error;
use super::{Files, serial};
use crate::library::Runtime;
use crate::library::strings::text::to_host;
use crate::sys::file_locks;
use crate::sys::file_locks::Access;

const MODES: [(Mode, u8); 5] = [
    (Mode::Input, b'I'),
    (Mode::Output, b'O'),
    (Mode::Random, b'R'),
    (Mode::Append, b'A'),
    (Mode::Binary, b'B'),
];
const DEFAULT_RECORD_LENGTH: i64 = 128;
const MAX_RECORD_LENGTH: i64 = 1 << 24;
pub const PRINTER_FILE: &str = "LPT1.TXT";

/// The mode and clauses of an OPEN statement.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub mode: Mode,
    pub access: Option<Access>,
    /// The access denied to other OPENs. SHARED denies nothing.
    pub denies: Option<Access>,
    /// The most that the file may be used for, where other locks leave less than the mode implies.
    limit: Option<Access>,
}

impl Request {
    fn from_mode(mode: Mode) -> Self {
        Self { mode, access: None, denies: None, limit: None }
    }

    pub fn is_sequential_output(self) -> bool {
        matches!(self.mode, Mode::Output | Mode::Append)
    }

    fn get_access(self) -> Access {
        let implied =
            Access { read: !self.is_sequential_output(), write: self.mode != Mode::Input };
        let stated = self.access.unwrap_or(implied);
        Access { read: implied.read && stated.read, write: implied.write && stated.write }
    }

    fn get_intent(self) -> Intent {
        match self.mode {
            _ if !self.get_access().write => Intent::Read,
            Mode::Output => Intent::Replace,
            Mode::Append => Intent::Append,
            Mode::Input | Mode::Random | Mode::Binary => Intent::Update,
        }
    }

    fn check_access(self, policy: OpenPolicy) -> Result<()> {
        let Some(Access { read, write }) = self.access else { return Ok(()) };
        let error = match (policy, self.mode, read, write) {
            (OpenPolicy::MatchClauses, Mode::Input, _, true)
            | (OpenPolicy::MatchClauses, Mode::Output, true, _)
            | (OpenPolicy::MatchClauses, Mode::Append, _, false) => BasicError::SYNTAX_ERROR,
            // APPEND has to read the end of the file.
            (OpenPolicy::MatchClauses, Mode::Append, false, _) => {
                BasicError::PATH_FILE_ACCESS_ERROR
            }
            _ if self.get_access() == Access::default() => BasicError::BAD_FILE_MODE,
            _ => return Ok(()),
        };
        Err(error.because("the ACCESS does not suit the mode"))
    }
}

pub fn open(
    runtime: &mut Runtime,
    name: &[u8],
    number: i32,
    mode: Option<i32>,
    access: Option<i32>,
    lock: Option<i32>,
    size: Option<i64>,
) -> Result<()> {
    let from_bits = |bits: i32| Access { read: bits & 1 != 0, write: bits & 2 != 0 };
    let mode =
        MODES.iter().find(|row| Some(row.0 as i32) == mode).map_or(Mode::Random, |row| row.0);
    let request =
        Request { mode, access: access.map(from_bits), denies: lock.map(from_bits), limit: None };
    open_request(runtime, name, number, request, size)
}

pub fn open_by_letter(
    runtime: &mut Runtime,
    letter: &[u8],
    name: &[u8],
    number: i32,
    size: Option<i64>,
) -> Result<()> {
    let letter = letter.first().map(u8::to_ascii_uppercase);
    let is_supported = |mode| mode != Mode::Binary || runtime.dialect().files.has_binary_mode;
    let row = MODES.iter().find(|row| Some(row.1) == letter && is_supported(row.0));
    let row = row.ok_or_else(|| BasicError::BAD_FILE_MODE.because("it is I, O, A, R or B"))?;
    open_request(runtime, name, number, Request::from_mode(row.0), size)
}

fn open_request(
    runtime: &mut Runtime,
    name: &[u8],
    number: i32,
    request: Request,
    size: Option<i64>,
) -> Result<()> {
    let slot = runtime.console.files.check_free_slot(number)?;
    let length = get_record_length(request.mode, size)?;
    let rules = &runtime.dialect().files;
    request.check_access(rules.open_policy)?;
    let mut file = match names::parse_device(name) {
        Some(device) => open_device(runtime, device, name, request)?,
        None => match names::find_qualified_device(runtime, name)? {
            Some(device) => open_device(runtime, device, b"", request)?,
            None => open_named(runtime, name, request)
                .map_err(|error| names::add_location_hint(runtime, name, error))?,
        },
    };
    file.name = to_host(runtime, name.trim_ascii());
    file.style = match rules.text_syntax {
        TextSyntax::LengthLimited if !file.is_serial() => None,
        TextSyntax::LengthLimited | TextSyntax::Delimited => Some(Style::Delimited),
        TextSyntax::Csv => Some(Style::Csv),
    };
    if file.is_screen() {
        file.line_state.width = match rules.width_policy {
            WidthPolicy::KeepItemsWhole => Some(runtime.console.width()),
            WidthPolicy::SplitItems => runtime.console.files.screen_device_width,
        };
    }
    let files = &mut runtime.console.files;
    if let (Some(length), Medium::Disk(_)) = (length, &file.medium) {
        file.record = Some(Record {
            buffer: files.fields.allocate(slot, length),
            offset: 0,
            bound_length: None,
        });
    }
    files.insert(slot, file);
    Ok(())
}

fn open_named(runtime: &mut Runtime, name: &[u8], request: Request) -> Result<File> {
    let intent = request.get_intent();
    let path = names::resolve(runtime, name, intent)?;
    let read_only = Request { access: Some(Access { read: true, write: false }), ..request };
    if request.is_sequential_output() && runtime.console.files.is_open_as_inherited(&path) {
        return Err(names::add_path(BasicError::FILE_ALREADY_OPEN, &path));
    }
    let (host_path, request) = match names::prepare(runtime, &path, intent) {
        // In a read-only directory, an overlay or an assumed directory cannot get its own copy.
        Err(error) if intent == Intent::Update && request.access.is_none() => {
            (names::prepare(runtime, &path, Intent::Read).map_err(|_| error)?, read_only)
        }
        prepared => (prepared?, request),
    };
    let file = open_with_fallback(&mut runtime.console.files, &host_path, request)?;
    let is_inherited = host_path != path && !runtime.library.drives().is_relocated(&path);
    Ok(File { overlay_path: is_inherited.then_some(path), ..file })
}

/// In other modes than RANDOM, LEN was the size of DOS's buffer.
fn get_record_length(mode: Mode, size: Option<i64>) -> Result<Option<usize>> {
    match size.unwrap_or(DEFAULT_RECORD_LENGTH) {
        _ if mode != Mode::Random => Ok(None),
        length @ 1..=MAX_RECORD_LENGTH => Ok(Some(length as usize)),
        _ => Err(BasicError::BAD_RECORD_LENGTH
            .because(format_args!("a record holds from 1 to {MAX_RECORD_LENGTH} bytes"))),
    }
}

fn open_device(
    runtime: &mut Runtime,
    device: Device,
    name: &[u8],
    request: Request,
) -> Result<File> {
    let medium = match (device, request.mode) {
        (Device::Serial(number), _) => Medium::Serial(serial::open(runtime, number, name)?),
        (Device::Null, _) => {
            return open_disk_file(&mut Files::default(), Path::new("/dev/null"), request);
        }
        (Device::Screen | Device::Printer(_) | Device::StandardError, Mode::Input)
        | (Device::Keyboard, Mode::Output | Mode::Append) => return Err(BasicError::BAD_FILE_MODE),
        (Device::Keyboard, _) | (Device::Console, Mode::Input) => {
            Medium::Keyboard { line: Vec::new(), offset: 0 }
        }
        (Device::Screen | Device::Console, _) => Medium::Screen,
        (Device::StandardError, _) => Medium::Disk(Disk::standard_error()?),
        (Device::Printer(number), _) => Medium::Printer(number),
    };
    Ok(File::new(request.mode, medium, request.get_access()))
}

pub(super) fn open_printer(layout: LineState) -> Result<File> {
    let path = paths::resolve(PRINTER_FILE, Path::new(""), Path::new(""));
    let file = open_disk_file(&mut Files::default(), &path, Request::from_mode(Mode::Append))?;
    Ok(File { line_state: layout, ..file })
}

/// Under [`OpenPolicy::MatchClauses`], a file with a lock clause and no ACCESS clause falls back to
/// the access that other locks allow.
fn open_with_fallback(files: &mut Files, path: &Path, request: Request) -> Result<File> {
    let mut opened = open_disk_file(files, path, request);
    let may_fall_back =
        request.access.is_none() && request.denies.is_some() && !request.is_sequential_output();
    if files.rules.open_policy == OpenPolicy::MatchClauses && may_fall_back {
        for (read, write) in [(true, false), (false, true), (false, false)] {
            if opened.as_ref().is_err_and(|it| it.number == BasicError::PERMISSION_DENIED.number) {
                opened = open_disk_file(
                    files,
                    path,
                    Request { limit: Some(Access { read, write }), ..request },
                );
            }
        }
    }
    opened
}

fn open_disk_file(files: &mut Files, path: &Path, request: Request) -> Result<File> {
    let failure = |error| names::convert_io_error(error, path);
    if files.rules.open_policy == OpenPolicy::MatchClauses
        && request.mode == Mode::Random
        && !path.exists()
    {
        OpenOptions::new().append(true).create(true).open(path).map_err(failure)?;
    }
    let (host, access) = open_host(path, request).map_err(failure)?;
    let access = request.limit.map_or(access, |limit| Access {
        read: access.read && limit.read,
        write: access.write && limit.write,
    });
    let mut metadata = host.metadata().map_err(failure)?;
    if metadata.is_dir() {
        return Err(failure(ErrorKind::IsADirectory.into()));
    }
    let (identity, ends_at_ctrl_z) =
        (extract_identity(&metadata), files.recognizes_text_end_marker());
    let mut shared = request.denies.is_some_and(|denies| !denies.write);
    if identity.is_some() {
        shared |= files
            .share_with_open_files(identity, request, access)
            .map_err(|error| names::add_path(error, path))?;
        file_locks::claim_share_mode(&host, access, request.denies.unwrap_or_default())
            .map_err(failure)?;
        if access.write {
            files
                .exclude_other_writers(&host, identity, request)
                .map_err(|_| get_sharing_error(path))?;
        }
        if let Some(length) =
            get_truncated_length(&host, metadata.len(), request.mode, ends_at_ctrl_z)
        {
            metadata = host.set_len(length).and_then(|()| host.metadata()).map_err(failure)?;
        }
    }
    let mut disk = Disk::new(host, &metadata, ends_at_ctrl_z && request.mode == Mode::Input);
    if request.mode == Mode::Append {
        disk.seek(metadata.len())?;
    }
    if shared {
        disk.mark_shared()?;
    }
    let (denies, stated_access) = (request.denies, request.access);
    Ok(File {
        identity,
        denies,
        stated_access,
        ..File::new(request.mode, Medium::Disk(disk), access)
    })
}

/// A RANDOM or BINARY file that may not be written is opened for reading, as under DOS.
fn open_host(path: &Path, request: Request) -> io::Result<(fs::File, Access)> {
    let attempt = |read, write| {
        let append = request.mode == Mode::Append;
        OpenOptions::new().read(read).write(write).append(append).create(write).open(path)
    };
    let is_denied = |error: &io::Error| {
        use ErrorKind::{ExecutableFileBusy, PermissionDenied, ReadOnlyFilesystem};
        matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ExecutableFileBusy)
    };
    let requested = request.get_access();
    // Read locks and the search for Ctrl-Z need read access, but a pipe opened for both reading and
    // writing never reaches its end.
    let needs_read = requested.read || !path.metadata().is_ok_and(|found| !found.is_file());
    match attempt(needs_read, requested.write) {
        Err(error) if is_denied(&error) && !requested.read => {
            Ok((attempt(false, true)?, requested))
        }
        Err(error) if is_denied(&error) && request.access.is_none() => {
            Ok((attempt(true, false).map_err(|_| error)?, Access { read: true, write: false }))
        }
        opened => Ok((opened?, requested)),
    }
}

/// The length to truncate to, if any. OUTPUT empties a file. APPEND removes final Ctrl-Z bytes,
/// which would hide what follows; early versions of DOS padded a file with them to a whole record.
fn get_truncated_length(
    file: &fs::File,
    length: u64,
    mode: Mode,
    ends_at_ctrl_z: bool,
) -> Option<u64> {
    match mode {
        Mode::Output => (length > 0).then_some(0),
        Mode::Append if ends_at_ctrl_z => {
            let mut tail = vec![0; length.min(DEFAULT_RECORD_LENGTH as u64) as usize];
            let offset = length - tail.len() as u64;
            file.read_exact_at(&mut tail, offset).ok()?;
            let padding = tail.iter().rev().take_while(|&&byte| byte == END_OF_TEXT).count();
            (padding > 0).then_some(length - padding as u64)
        }
        Mode::Append | Mode::Input | Mode::Random | Mode::Binary => None,
    }
}

fn extract_identity(metadata: &Metadata) -> Option<(u64, u64)> {
    metadata.is_file().then(|| (metadata.dev(), metadata.ino()))
}

/// The device and inode of `path`, if it is a regular file.
pub fn get_identity(path: &Path) -> Option<(u64, u64)> {
    extract_identity(&path.metadata().ok()?)
}

impl Files {
    fn check_free_slot(&self, number: i32) -> Result<usize> {
        let max_number = self.rules.max_file_number;
        match usize::try_from(number).ok().filter(|slot| (1..=max_number).contains(slot)) {
            Some(slot) if !self.is_open(slot) => Ok(slot),
            Some(_) => {
                Err(BasicError::FILE_ALREADY_OPEN.because(format_args!("#{number} is in use")))
            }
            None => Err(BasicError::BAD_FILE_NAME_OR_NUMBER
                .because(format_args!("file numbers go from 1 to {max_number}, not {number}"))),
        }
    }
}
