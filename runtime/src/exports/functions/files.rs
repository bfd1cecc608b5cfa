//! Opening and closing files, records, positions, and the statements on file names and directories.

use qbide_abi::Result;

use crate::exports::marshal::wrap_string;
use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::files::{directories, open, position, records};
use crate::value::Str;

qbide_abi::files_functions!(export_functions {
    OPEN = open::open;
    OPEN_BY_LETTER = open::open_by_letter;
    CLOSE = |runtime: &mut Runtime, file| runtime.console.files.close(file);
    CLOSE_ALL = |runtime: &mut Runtime| runtime.console.files.close_all();
    FREEFILE = |runtime: &mut Runtime| runtime.console.files.find_free_number();
    FILEATTR = position::get_attribute;

    EOF = position::is_at_end;
    LOF = position::get_length;
    LOC = position::get_location;
    SEEK_TELL = position::get_position;
    SEEK = position::seek;
    LOCK = position::lock::<true>;
    UNLOCK = position::lock::<false>;

    FIELD_START = records::start_fields;
    FIELD_ADD = |runtime, file, width, variable| records::add_field(runtime, file, width, wrap_string(variable));
    GET_FIELDS = records::get_fields;
    PUT_FIELDS = records::put_fields;
    GET_STRING = records::get_string;
    PUT_STRING = records::put_string;
    GET_BYTES = records::get_bytes;
    PUT_BYTES = records::put_bytes;

    KILL = directories::kill;
    NAME = directories::rename;
    FILES = directories::print_listing;
    MKDIR = directories::create_directory;
    CHDIR = directories::change_directory;
    RMDIR = directories::remove_directory;
});
