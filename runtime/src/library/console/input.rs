//! INPUT, LINE INPUT and INPUT$, from the keyboard or from a file.

use std::collections::VecDeque;

use qbide_abi::data::ItemType;
use qbide_abi::decimal::Number;
use qbide_abi::dialect::{Dialect, FloatOverflow};
use qbide_abi::error::check_range;
use qbide_abi::layout::MAX_STRING_LENGTH;
use qbide_abi::numeral::FromNumber;
use qbide_abi::{BasicError, Result};

use super::{coco, print};
use crate::library::data::Item;
use crate::library::files::scan::BYTE_ORDER_MARK;
use crate::library::numbers::conversion;
use crate::library::{Runtime, files};
use crate::value::{View, scratch};

/// A value that INPUT has parsed and not yet assigned.
#[derive(Debug, PartialEq)]
pub enum InputItem {
    Text(Vec<u8>),
    Number(Number),
}

/// Prompts until a line parses as one item for each encoded `ItemType`, and queues the items. So no
/// variable is assigned unless all can be.
pub fn prompt_for_items(
    runtime: &mut Runtime,
    prompt: &[u8],
    item_types: &[u8],
    adds_question_mark: bool,
    stays_on_line: bool,
) -> Result<()> {
    loop {
        runtime.console.print(prompt)?;
        runtime.console.print(if adds_question_mark { b"? " } else { b"" })?;
        let line = read_line(runtime, stays_on_line)?;
        let line = match runtime.dialect().input.adjusts_item_count {
            true => coco::adjust_item_count(runtime, line, item_types.len())?,
            false => line,
        };
        match parse_items(&line, item_types, runtime.manifest.dialect) {
            Ok(items) => {
                runtime.library.input_items = items;
                return Ok(());
            }
            Err(error) => print_retry_message(runtime, error)?,
        }
    }
}

fn print_retry_message(runtime: &mut Runtime, error: BasicError) -> Result<()> {
    let (dialect, is_overflow) = (runtime.dialect(), error == BasicError::OVERFLOW);
    if is_overflow && dialect.float_overflow == FloatOverflow::Saturate {
        conversion::report_float_error(runtime, error)?;
    }
    let rules = &dialect.input;
    let lines = if is_overflow { rules.overflow_retry_message } else { rules.retry_message };
    lines.iter().try_for_each(|line| print::print_line(runtime, None, line.as_bytes()))
}

/// Reads a line from the keyboard, truncated to the dialect's limit.
pub(super) fn read_line(runtime: &mut Runtime, stays_on_line: bool) -> Result<Vec<u8>> {
    let mut line = runtime.console.read_line(!stays_on_line)?;
    if let Some(max_length) = runtime.dialect().input.max_line_length {
        line.truncate(max_length);
    }
    Ok(line)
}

fn parse_items(line: &[u8], item_types: &[u8], dialect: Dialect) -> Result<VecDeque<InputItem>> {
    // Redirected input may be a file with a byte order mark.
    let mut rest = line.strip_prefix(BYTE_ORDER_MARK).or(Some(line));
    let items = item_types.iter().map(|&code| {
        let item_type = ItemType::decode(code);
        let text = rest.ok_or(BasicError::SYNTAX_ERROR)?;
        let item = Item::first(text, false).ok_or(BasicError::SYNTAX_ERROR)?;
        rest = text.get(item.end + 1..);
        if item_type == ItemType::Text {
            return Ok(InputItem::Text(item.text.to_vec()));
        }
        let number = item.number(dialect).ok_or(BasicError::SYNTAX_ERROR)?;
        check_fits(number, item_type).map(|()| InputItem::Number(number))
    });
    let items = items.collect::<Result<_>>()?;
    if rest.is_some() { Err(BasicError::SYNTAX_ERROR) } else { Ok(items) }
}

fn check_fits(number: Number, item_type: ItemType) -> Result<()> {
    match item_type {
        ItemType::Single => f32::from_number(number).map(drop),
        ItemType::Double => f64::from_number(number).map(drop),
        _ => item_type.convert_integer(number).map(drop),
    }
}

/// The queue is empty only if a subscript of this INPUT called a function that ran another INPUT.
#[cold]
fn get_nested_input_error() -> BasicError {
    BasicError::INPUT_PAST_END.because("another INPUT ran in the middle of this one")
}

#[inline]
pub fn read_string(runtime: &mut Runtime, file: Option<i64>) -> Result<View> {
    match file {
        Some(file) => files::scan_file(runtime, file, |source, style| source.read_string(style)),
        None => match runtime.library.input_items.pop_front() {
            Some(InputItem::Text(text)) => scratch().copy(&text),
            Some(InputItem::Number(_)) | None => Err(get_nested_input_error()),
        },
    }
}

#[inline]
pub fn read_number<T: FromNumber>(runtime: &mut Runtime, file: Option<i64>) -> Result<T> {
    let number = read_unconverted(runtime, file)?;
    conversion::convert_number(runtime, number)
}

#[inline]
pub fn read_unconverted(runtime: &mut Runtime, file: Option<i64>) -> Result<Number> {
    let syntax = runtime.dialect().numeral_syntax();
    Ok(match file {
        Some(file) => {
            files::scan_file(runtime, file, |source, style| source.read_number(style, syntax))?
        }
        None => match runtime.library.input_items.pop_front() {
            Some(InputItem::Number(number)) => number,
            Some(InputItem::Text(_)) | None => return Err(get_nested_input_error()),
        },
    })
}

pub fn prompt_for_line(
    runtime: &mut Runtime,
    prompt: &[u8],
    stays_on_line: bool,
) -> Result<Vec<u8>> {
    runtime.console.print(prompt)?;
    read_line(runtime, stays_on_line)
}

#[inline]
pub fn read_file_line(runtime: &mut Runtime, file: i64) -> Result<View> {
    files::scan_file(runtime, file, |source, style| source.read_line(style))
}

/// INPUT$
#[inline]
pub fn read_bytes(runtime: &mut Runtime, count: i64, number: Option<i32>) -> Result<View> {
    let count = check_range("the count", count, 0..=MAX_STRING_LENGTH as i64)?;
    let file = number.map(|number| runtime.console.files.get_for_transfer(number)).transpose()?;
    match file.filter(|file| !file.is_keyboard()) {
        Some(file) if !file.is_serial() => file.read_bytes(count),
        Some(_) => read_bytes_from_port(runtime, count, number.unwrap_or_default().into()),
        None => scratch().copy(&runtime.console.read_keys(count)?),
    }
}

#[inline(never)]
fn read_bytes_from_port(runtime: &mut Runtime, count: usize, file: i64) -> Result<View> {
    files::serial::wait_for_bytes(runtime, file, |bytes| bytes.len() >= count)?;
    runtime.console.files.get(file)?.read_bytes(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(line: &str, item_types: &str) -> std::result::Result<Vec<InputItem>, u16> {
        let integer = |bit_count| ItemType::Integer { bit_count, is_unsigned: false }.encode();
        let codes = item_types.bytes().map(|suffix| match suffix {
            b'%' => integer(16),
            b'&' => integer(32),
            _ => suffix,
        });
        parse_items(line.as_bytes(), &Vec::from_iter(codes), Dialect::Qb45)
            .map(Vec::from)
            .map_err(|error| error.number)
    }

    #[test]
    fn a_line_yields_one_item_for_each_variable() {
        let expected = vec![InputItem::Text(b"a, b".into()), InputItem::Number(Number::Integer(0))];
        assert_eq!(parse_line(r#" "a, b" ,"#, "$!"), Ok(expected));
    }

    #[test]
    fn a_malformed_or_overflowing_line_is_rejected() {
        for (line, item_types) in
            [("1", "!!"), ("1,2", "!"), ("a,", "$"), ("1x", "!"), ("\"a\"b", "$")]
        {
            assert_eq!(parse_line(line, item_types), Err(2), "{line}");
        }
        for (line, item_types) in [("32767.5", "%"), ("3e9", "&"), ("1e39", "!"), ("1d999", "#")] {
            assert_eq!(parse_line(line, item_types), Err(6), "{line}");
        }
    }
}
