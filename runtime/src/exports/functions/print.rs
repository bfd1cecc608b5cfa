//! PRINT, LPRINT and WRITE, one call for each item. With no file they go to the console.

use qbide_abi::Result;
use qbide_abi::decimal::Number::{Double, Integer, Single};

use crate::exports::shim::export_functions;
use crate::library::console::{coco, print};
use crate::library::files::PRINTER;
use crate::library::strings::using::Value;

qbide_abi::print_functions!(export_functions {
    PRINT_TEXT = print::print_text;
    PRINT_LINE = print::print_line;
    PRINT_NEWLINE = print::newline;
    PRINT_INTEGER = |runtime, file, value| print::print_number(runtime, file, Integer(value));
    PRINT_SINGLE = |runtime, file, value| print::print_number(runtime, file, Single(value));
    PRINT_DOUBLE = |runtime, file, value| print::print_number(runtime, file, Double(value));
    PRINT_ZONE = print::advance_zone;
    PRINT_TAB = print::advance_to_column;
    PRINT_SPC = print::print_spaces;
    PRINT_AT = coco::print_at;

    WRITE_TEXT = print::write_text;
    WRITE_INTEGER = |runtime, file, value, last| print::write_number(runtime, file, Integer(value), last);
    WRITE_SINGLE = |runtime, file, value, last| print::write_number(runtime, file, Single(value), last);
    WRITE_DOUBLE = |runtime, file, value, last| print::write_number(runtime, file, Double(value), last);

    USING_TEXT = |runtime, file, offset, format, value| print::print_using(runtime, file, offset, format, Value::Text(value));
    USING_INTEGER =
        |runtime, file, offset, format, value| print::print_using(runtime, file, offset, format, Value::Number(Integer(value)));
    USING_SINGLE =
        |runtime, file, offset, format, value| print::print_using(runtime, file, offset, format, Value::Number(Single(value)));
    USING_DOUBLE =
        |runtime, file, offset, format, value| print::print_using(runtime, file, offset, format, Value::Number(Double(value)));
    USING_END = print::finish_using;

    FILE_WIDTH = |runtime, file: i32, columns| print::set_width(runtime, file.into(), columns);
    PRINTER_WIDTH = |runtime, columns| print::set_width(runtime, PRINTER, columns);
    DEVICE_WIDTH = print::set_device_width;
    LPOS = print::get_printer_column;
});
