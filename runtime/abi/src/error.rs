//! A running program's faults: the classic numbers and messages, and how one is reported.

use std::fmt;
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::dialect::Dialect;

pub type Result<T> = std::result::Result<T, BasicError>;

/// A numbered error that ON ERROR can trap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasicError {
    pub number: u16,
    /// What more can be said, such as the name of the file that was not found.
    pub detail: Option<Box<str>>,
}

macro_rules! errors {
    ($($number:literal $name:ident $message:literal)*) => {
        impl BasicError {
            $(pub const $name: Self = Self { number: $number, detail: None };)*
        }

        /// Every error that has a message, by number.
        pub const MESSAGES: &[(u16, &str)] = &[$(($number, $message)),*];
    };
}

errors! {
    1 NEXT_WITHOUT_FOR "NEXT without FOR"
    2 SYNTAX_ERROR "Syntax error"
    3 RETURN_WITHOUT_GOSUB "RETURN without GOSUB"
    4 OUT_OF_DATA "Out of DATA"
    5 ILLEGAL_FUNCTION_CALL "Illegal function call"
    6 OVERFLOW "Overflow"
    7 OUT_OF_MEMORY "Out of memory"
    8 LABEL_NOT_DEFINED "Label not defined"
    9 SUBSCRIPT_OUT_OF_RANGE "Subscript out of range"
    10 DUPLICATE_DEFINITION "Duplicate definition"
    11 DIVISION_BY_ZERO "Division by zero"
    12 ILLEGAL_IN_DIRECT_MODE "Illegal in direct mode"
    13 TYPE_MISMATCH "Type mismatch"
    14 OUT_OF_STRING_SPACE "Out of string space"
    15 STRING_TOO_LONG "String too long"
    16 STRING_FORMULA_TOO_COMPLEX "String formula too complex"
    17 CANNOT_CONTINUE "Cannot continue"
    18 FUNCTION_NOT_DEFINED "Function not defined"
    19 NO_RESUME "No RESUME"
    20 RESUME_WITHOUT_ERROR "RESUME without error"
    22 MISSING_OPERAND "Missing operand"
    23 LINE_BUFFER_OVERFLOW "Line buffer overflow"
    24 DEVICE_TIMEOUT "Device timeout"
    25 DEVICE_FAULT "Device fault"
    26 FOR_WITHOUT_NEXT "FOR without NEXT"
    27 OUT_OF_PAPER "Out of paper"
    28 OUT_OF_STACK_SPACE "Out of stack space"
    29 WHILE_WITHOUT_WEND "WHILE without WEND"
    30 WEND_WITHOUT_WHILE "WEND without WHILE"
    33 DUPLICATE_LABEL "Duplicate label"
    35 SUBPROGRAM_NOT_DEFINED "Subprogram not defined"
    37 ARGUMENT_COUNT_MISMATCH "Argument-count mismatch"
    38 ARRAY_NOT_DEFINED "Array not defined"
    39 CASE_ELSE_EXPECTED "CASE ELSE expected"
    40 VARIABLE_REQUIRED "Variable required"
    50 FIELD_OVERFLOW "FIELD overflow"
    51 INTERNAL_ERROR "Internal error"
    52 BAD_FILE_NAME_OR_NUMBER "Bad file name or number"
    53 FILE_NOT_FOUND "File not found"
    54 BAD_FILE_MODE "Bad file mode"
    55 FILE_ALREADY_OPEN "File already open"
    56 FIELD_STATEMENT_ACTIVE "FIELD statement active"
    57 DEVICE_IO_ERROR "Device I/O error"
    58 FILE_ALREADY_EXISTS "File already exists"
    59 BAD_RECORD_LENGTH "Bad record length"
    61 DISK_FULL "Disk full"
    62 INPUT_PAST_END "Input past end of file"
    63 BAD_RECORD_NUMBER "Bad record number"
    64 BAD_FILE_NAME "Bad file name"
    66 DIRECT_STATEMENT_IN_FILE "Direct statement in file"
    67 TOO_MANY_FILES "Too many files"
    68 DEVICE_UNAVAILABLE "Device unavailable"
    69 COMMUNICATION_BUFFER_OVERFLOW "Communication-buffer overflow"
    70 PERMISSION_DENIED "Permission denied"
    71 DISK_NOT_READY "Disk not ready"
    72 DISK_MEDIA_ERROR "Disk-media error"
    73 FEATURE_UNAVAILABLE "Advanced feature unavailable"
    74 RENAME_ACROSS_DISKS "Rename across disks"
    75 PATH_FILE_ACCESS_ERROR "Path/File access error"
    76 PATH_NOT_FOUND "Path not found"
    258 INVALID_HANDLE "Invalid handle"
    300 MEMORY_OUT_OF_RANGE "Memory region out of range"
    301 INVALID_SIZE "Invalid size"
    302 SOURCE_OUT_OF_RANGE "Source memory region out of range"
    303 DESTINATION_OUT_OF_RANGE "Destination memory region out of range"
    304 BOTH_OUT_OF_RANGE "Source and destination memory regions out of range"
    305 SOURCE_FREED "Source memory has been freed"
    306 DESTINATION_FREED "Destination memory has been freed"
    307 MEMORY_ALREADY_FREED "Memory already freed"
    308 MEMORY_FREED "Memory has been freed"
    309 MEMORY_NOT_INITIALIZED "Memory not initialized"
    310 SOURCE_NOT_INITIALIZED "Source memory not initialized"
    311 DESTINATION_NOT_INITIALIZED "Destination memory not initialized"
    312 BOTH_NOT_INITIALIZED "Source and destination memory not initialized"
    313 BOTH_FREED "Source and destination memory have been freed"
    314 ASSERT_FAILED "_ASSERT failed"
}

/// Where the interpreters that numbered every line had words of their own.
const INTERPRETER_MESSAGES: &[(u16, &str)] = &[
    (8, "Undefined line number"),
    (10, "Duplicate Definition"),
    (17, "Can't continue"),
    (18, "Undefined user function"),
    (52, "Bad file number"),
    (62, "Input past end"),
];

impl BasicError {
    /// One of the errors that the ERROR statement can raise.
    pub const fn numbered(number: u8) -> Self {
        Self { number: number as u16, detail: None }
    }

    #[cold]
    pub fn because(self, detail: impl fmt::Display) -> Self {
        Self { detail: Some(detail.to_string().into()), ..self }
    }

    pub fn message(&self) -> &'static str {
        MESSAGES.iter().find(|row| row.0 == self.number).map_or("Unprintable error", |row| row.1)
    }

    /// The message in the wording of `dialect`, without the detail.
    fn message_in(&self, dialect: Dialect) -> &'static str {
        let uses_original = dialect.config().is_interpreted();
        let own = INTERPRETER_MESSAGES.iter().find(|row| uses_original && row.0 == self.number);
        own.map_or(self.message(), |row| row.1)
    }

    /// The message in the wording of `dialect`, then the detail.
    pub fn worded(&self, dialect: Dialect) -> String {
        format_with_detail(self.message_in(dialect), self.detail.as_deref())
    }
}

/// Formats an error on one line, as `message: detail`.
pub fn format_with_detail(message: &str, detail: Option<&str>) -> String {
    detail.map_or_else(|| message.into(), |detail| format!("{message}: {detail}"))
}

/// Linux's `errno` values for too many open files, which have no [`ErrorKind`].
const ENFILE: i32 = 23;
const EMFILE: i32 = 24;

impl From<io::Error> for BasicError {
    #[cold]
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::FILE_NOT_FOUND,
            ErrorKind::NotADirectory => Self::PATH_NOT_FOUND,
            ErrorKind::AlreadyExists => Self::FILE_ALREADY_EXISTS,
            ErrorKind::PermissionDenied
            | ErrorKind::IsADirectory
            | ErrorKind::DirectoryNotEmpty
            | ErrorKind::ExecutableFileBusy
            | ErrorKind::ResourceBusy => Self::PATH_FILE_ACCESS_ERROR,
            ErrorKind::ReadOnlyFilesystem | ErrorKind::WouldBlock => Self::PERMISSION_DENIED,
            ErrorKind::StorageFull
            | ErrorKind::QuotaExceeded
            | ErrorKind::FileTooLarge
            | ErrorKind::WriteZero => Self::DISK_FULL,
            ErrorKind::CrossesDevices => Self::RENAME_ACROSS_DISKS,
            ErrorKind::InvalidFilename => Self::BAD_FILE_NAME,
            ErrorKind::OutOfMemory => Self::OUT_OF_MEMORY,
            _ if matches!(error.raw_os_error(), Some(ENFILE | EMFILE)) => Self::TOO_MANY_FILES,
            _ => Self::DEVICE_IO_ERROR.because(error),
        }
    }
}

/// Checks that an argument lies in `range`.
#[inline]
pub fn check_range<T: TryFrom<i64>>(
    what: &str,
    value: impl Into<i64>,
    range: RangeInclusive<i64>,
) -> Result<T> {
    #[cold]
    fn outside(what: &str, value: i64) -> BasicError {
        BasicError::ILLEGAL_FUNCTION_CALL.because(format_args!("{what} cannot be {value}"))
    }
    let value = value.into();
    T::try_from(value).ok().filter(|_| range.contains(&value)).ok_or_else(|| outside(what, value))
}

impl fmt::Display for BasicError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded(Dialect::default()))
    }
}

/// A statement that was running when an error ended the program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    /// The physical line, from 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The nearest BASIC line number or label above it.
    pub label: Option<String>,
    /// The procedure that holds it, as `SUB Name`.
    pub procedure: Option<String>,
}

/// An error that no handler took, as standard error and the IDE get it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub number: u16,
    /// The canonical message in the program's dialect, for display only.
    pub message: String,
    /// What is specific to this occurrence, such as the name of a missing file.
    pub detail: Option<String>,
    pub hint: Option<String>,
    /// The failed statement, then those that called it. The middle of a long chain is left out.
    pub frames: Vec<Frame>,
    pub omitted_frame_count: usize,
}

impl Report {
    /// How many frames stand before those that are left out.
    pub const INNER_FRAMES: usize = 8;

    /// A report of `error` with no hint and no frames.
    pub fn new(error: &BasicError, dialect: Dialect) -> Self {
        Self {
            number: error.number,
            message: error.message_in(dialect).into(),
            detail: error.detail.as_deref().map(Into::into),
            hint: None,
            frames: Vec::new(),
            omitted_frame_count: 0,
        }
    }

    /// The message and the detail, on one line.
    pub fn format_summary(&self) -> String {
        format_with_detail(&self.message, self.detail.as_deref())
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)?;
        if let Some(procedure) = &self.procedure {
            write!(f, ", in {procedure}")?;
        }
        match &self.label {
            Some(label) if label.starts_with(|c: char| c.is_ascii_digit()) => {
                write!(f, ", line {label}")
            }
            Some(label) => write!(f, ", after {label}:"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "error {}: {}", self.number, self.format_summary())?;
        for (depth, frame) in self.frames.iter().enumerate() {
            if depth == Self::INNER_FRAMES && self.omitted_frame_count > 0 {
                write!(f, "\n  ... {} more calls", self.omitted_frame_count)?;
            }
            write!(f, "\n  {} {frame}", if depth == 0 { "at" } else { "called from" })?;
        }
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  hint: {hint}"))
    }
}
