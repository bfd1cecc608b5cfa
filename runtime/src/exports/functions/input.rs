//! INPUT, LINE INPUT, INPUT$ and READ, one call for each variable.

use qbide_abi::Result;

use crate::exports::shim::export_functions;
use crate::library::console::input;
use crate::library::{Runtime, data};
use crate::value::View;

qbide_abi::input_functions!(export_functions {
    INPUT_ASK = input::prompt_for_items;
    INPUT_TEXT = input::read_string;
    INPUT_INTEGER = input::read_number;
    INPUT_SINGLE = input::read_number;
    INPUT_DOUBLE = input::read_number;
    LINE_INPUT = input::prompt_for_line;
    LINE_INPUT_FILE = input::read_file_line;
    INPUT_BYTES = input::read_bytes;

    READ_TEXT = data::read_text;
    READ_INTEGER = data::read_number;
    READ_SINGLE = data::read_number;
    READ_DOUBLE = data::read_number;
    RESTORE = |runtime: &mut Runtime, offset| runtime.library.data_offset = offset as usize;
    SELECT_DATA = |runtime, start, end| data::select_module(runtime, start as usize..end as usize);
});
