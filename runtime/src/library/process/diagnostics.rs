//! QB64's stack of error handlers, the location of the last error, assertions and logging.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io::Write;

use qbide_abi::layout::Label;
use qbide_abi::{BasicError, Result};

use super::environment;
use crate::library::Runtime;
use crate::value::vm_context;

/// Beyond this the oldest saved handler is dropped, so that a loop which only saves stays flat.
const MAX_SAVED_HANDLERS: usize = 4096;

/// The names of the levels from 1. The next level is that of no logging.
const LOG_LEVELS: [&str; 4] = ["TRACE", "INFO", "WARN", "ERROR"];

#[derive(Default)]
pub struct ErrorHistory {
    /// What each `_NEWHANDLER` replaced, oldest first.
    pub saved_handlers: VecDeque<Option<Label>>,
    pub location: ErrorLocation,
}

/// Where the last trappable error was raised.
#[derive(Default)]
pub struct ErrorLocation {
    pub line: u32,
    /// The name of the file, unless it is the main one.
    pub included_file: Option<&'static str>,
}

pub fn push_error_handler(runtime: &mut Runtime) {
    let saved = &mut runtime.errors.saved_handlers;
    if saved.len() == MAX_SAVED_HANDLERS {
        saved.pop_front();
    }
    saved.push_back(runtime.library.error_handler);
}

pub fn pop_error_handler(runtime: &mut Runtime) {
    runtime.library.error_handler = runtime.errors.saved_handlers.pop_back().flatten();
}

pub fn get_included_error_line(runtime: &mut Runtime) -> i32 {
    let location = &runtime.errors.location;
    location.included_file.map_or(0, |_| location.line as i32)
}

pub fn get_included_error_file(runtime: &mut Runtime) -> String {
    runtime.errors.location.included_file.unwrap_or_default().into()
}

/// The message of error `number`, or of ERR.
pub fn get_error_message(_: &mut Runtime, number: Option<i32>) -> String {
    let number = number.unwrap_or_else(|| vm_context().err.get() as i32);
    let error = BasicError::numbered(number.try_into().unwrap_or_default());
    if number == 0 { "No error" } else { error.message() }.into()
}

pub fn fail_assertion(_: &mut Runtime, message: Option<&[u8]>) -> Result<()> {
    let error = BasicError::ASSERT_FAILED;
    Err(match message {
        Some(message) => error.because(message.escape_ascii()),
        None => error,
    })
}

/// Logging is off unless `QB64PE_LOG_HANDLERS` names `console`.
pub fn get_min_log_level(runtime: &mut Runtime) -> i32 {
    let variables = environment::get_variables(runtime);
    let read_variable = |name: &str| {
        let found = variables.iter().find(|(known, _)| known == OsStr::new(name));
        found.map_or_default(|(_, value)| value.to_string_lossy().to_ascii_uppercase())
    };
    if !read_variable("QB64PE_LOG_HANDLERS").contains("CONSOLE") {
        return LOG_LEVELS.len() as i32 + 1;
    }
    let level = read_variable("QB64PE_LOG_LEVEL");
    LOG_LEVELS.iter().position(|name| level.starts_with(name)).map_or(2, |index| index as i32 + 1)
}

/// Writes to standard error. A failed write is not an error of the program.
pub fn log_message(runtime: &mut Runtime, message: &[u8], level: i32) {
    if level >= get_min_log_level(runtime) {
        let (time, name) = (runtime.console.now().as_secs_f64(), LOG_LEVELS[level as usize - 1]);
        _ = writeln!(std::io::stderr(), "[{time:.5}] {name} {}", message.escape_ascii());
    }
}
