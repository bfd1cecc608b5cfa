//! QB64's files, directories, environment, command line and console.

use qbide_abi::Result;
use qbide_abi::layout::MAX_STRING_LENGTH;
use qbide_host::launch;

use crate::exports::shim::export_functions;
use crate::library::files::{queries, whole_file};
use crate::library::process::{environment, shell};
use crate::value::{View, get_free_bytes};

qbide_abi::qb64_system_functions!(export_functions {
    FILE_EXISTS = queries::is_file;
    DIRECTORY_EXISTS = queries::is_directory;
    GET_FILE_LENGTH = queries::get_length;
    GET_FILE_ATTRIBUTES = queries::get_attributes;
    GET_FILE_TIME = queries::get_date_and_time;
    GET_FULL_PATH = queries::get_full_path;
    GET_NEXT_FILE = queries::get_next_match;
    GET_CURRENT_DIRECTORY = queries::get_current_directory;
    GET_START_DIRECTORY = queries::get_start_directory;
    GET_KNOWN_DIRECTORY = queries::get_known_directory;
    READ_WHOLE_FILE = |runtime, path| whole_file::read_file(runtime, path, MAX_STRING_LENGTH.min(get_free_bytes() / 2) as u64);
    WRITE_WHOLE_FILE = whole_file::write_named_file;
    GET_ARGUMENT = environment::get_argument;
    COUNT_ARGUMENTS = |_| std::env::args_os().len() as i32 - 1;
    COUNT_ENVIRONMENT_VARIABLES = |runtime| environment::get_variables(runtime).len() as i32;
    GET_OPERATING_SYSTEM = || b"[LINUX][64BIT]";
    GET_COMPILER_VERSION = || concat!("qbide v", env!("CARGO_PKG_VERSION")).as_bytes();
    GET_BUILD_TIME = |_, is_date: bool| {
        let [date, time] = queries::format_modification_time(&std::fs::metadata(launch::OWN_EXECUTABLE)?);
        Ok(if is_date { date } else { time })
    };
    START_COMMAND = |runtime, command, is_background, _| shell::run(runtime, command, is_background).map(drop);
    GET_COMMAND_STATUS = |runtime, command| shell::run(runtime, Some(command), false);
});
