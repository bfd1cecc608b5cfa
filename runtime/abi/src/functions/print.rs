//! PRINT, LPRINT and WRITE, an entry for each item. With no file they go to the console.

use crate::function::prelude::*;

declare_functions! {
    print_functions:
    State PRINT_TEXT(file: Option<i64>, value: &[u8]) -> Result<()>;
    /// Text and then the end of the line, in one call.
    State PRINT_LINE(file: Option<i64>, value: &[u8]) -> Result<()>;
    State PRINT_NEWLINE(file: Option<i64>) -> Result<()>;
    State PRINT_INTEGER(file: Option<i64>, value: i64) -> Result<()>;
    State PRINT_SINGLE(file: Option<i64>, value: f32) -> Result<()>;
    State PRINT_DOUBLE(file: Option<i64>, value: f64) -> Result<()>;
    State PRINT_ZONE(file: Option<i64>) -> Result<()>;
    State PRINT_TAB(file: Option<i64>, column: i32) -> Result<()>;
    State PRINT_SPC(file: Option<i64>, count: i32) -> Result<()>;
    State PRINT_AT(position: i32) -> Result<()>;

    /// These write a comma after the value, or after the last one the end of the line.
    State WRITE_TEXT(file: Option<i64>, value: &[u8], last: bool) -> Result<()>;
    State WRITE_INTEGER(file: Option<i64>, value: i64, last: bool) -> Result<()>;
    State WRITE_SINGLE(file: Option<i64>, value: f32, last: bool) -> Result<()>;
    State WRITE_DOUBLE(file: Option<i64>, value: f64, last: bool) -> Result<()>;

    /// These take how much of the format is used, from 0, and give how much is used afterwards.
    /// The statement keeps that, because a function among its values may PRINT USING too.
    State USING_TEXT(file: Option<i64>, at: i64, format: &[u8], value: &[u8]) -> Result<i64>;
    State USING_INTEGER(file: Option<i64>, at: i64, format: &[u8], value: i64) -> Result<i64>;
    State USING_SINGLE(file: Option<i64>, at: i64, format: &[u8], value: f32) -> Result<i64>;
    State USING_DOUBLE(file: Option<i64>, at: i64, format: &[u8], value: f64) -> Result<i64>;
    /// The literal text after the last value.
    State USING_END(file: Option<i64>, at: i64, format: &[u8]) -> Result<()>;

    State FILE_WIDTH(file: i32, columns: i32) -> Result<()>;
    State PRINTER_WIDTH(columns: i32) -> Result<()>;
    State DEVICE_WIDTH(device: &[u8], columns: i32) -> Result<()>;
    State LPOS(printer: i32) -> Result<i32>;
}

/// The file number that stands for LPRINT's printer. No program can name it.
pub const PRINTER: i64 = i64::MAX;
