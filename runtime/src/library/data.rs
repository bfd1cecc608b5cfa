//! READ and RESTORE, over the text of the DATA statements in the manifest.

use std::ops::Range;

pub use qbide_abi::data::Item;
use qbide_abi::data::ItemType;
use qbide_abi::decimal::Number;
use qbide_abi::dialect::Dialect;
use qbide_abi::numeral::FromNumber;
use qbide_abi::{BasicError, Result, numeral};
use rustc_hash::FxHashMap;

use super::numbers::conversion;
use super::{Library, Runtime};
use crate::value::{View, scratch};

/// Each module of a program has its own range of the data, and its own READ offset.
#[derive(Default)]
pub struct ModuleOffsets {
    /// None in a program of one module.
    selected: Option<Range<usize>>,
    /// The READ offsets of the other modules.
    saved_offsets: FxHashMap<Range<usize>, usize>,
}

pub fn select_module(runtime: &mut Runtime, range: Range<usize>) {
    let Library { data_offset: next_data, data_modules: modules, .. } = &mut runtime.library;
    if modules.selected.as_ref() != Some(&range) {
        let next = modules.saved_offsets.get(&range).copied().unwrap_or(range.start);
        modules
            .saved_offsets
            .extend(modules.selected.replace(range).map(|last| (last, *next_data)));
        *next_data = next;
    }
}

/// Rewinds the READ offset of every module.
pub fn rewind_all(runtime: &mut Runtime) {
    (runtime.library.data_offset, runtime.library.data_modules) = Default::default();
}

/// Converts the next item, and consumes it only on success.
fn read_item<T>(runtime: &mut Runtime, convert: impl FnOnce(&Item) -> Result<T>) -> Result<T> {
    let (data, module) = (&runtime.manifest.data, &runtime.library.data_modules.selected);
    let end = module.as_ref().map_or(data.len(), |range| range.end);
    let rest = data.get(runtime.library.data_offset..end).unwrap_or_default();
    if rest.is_empty() {
        return Err(BasicError::OUT_OF_DATA);
    }
    let item = Item::first(rest, true).ok_or_else(|| {
        BasicError::SYNTAX_ERROR.because("a DATA item goes on after its closing quote")
    });
    let (value, end) = item
        .and_then(|item| Ok((convert(&item)?, item.end)))
        .map_err(|error| attribute_to_data_line(runtime, error))?;
    runtime.library.data_offset += end + 1;
    Ok(value)
}

/// The interpreted dialects report a syntax error at the line of the DATA statement.
#[cold]
fn attribute_to_data_line(runtime: &mut Runtime, error: BasicError) -> BasicError {
    let before = &runtime.manifest.data[..runtime.library.data_offset];
    let line =
        runtime.manifest.data_lines.as_chunks().0.get(memchr::memchr_iter(b'\n', before).count());
    let (Some(&line), Some(detail)) = (line, error.detail.clone()) else { return error };
    let line = *runtime.library.error_line.insert(u16::from_le_bytes(line));
    error.because(format_args!("{detail}, in line {line}"))
}

/// The text of the next item, if it is there and is not a number.
pub fn find_malformed_number(runtime: &Runtime) -> Option<&[u8]> {
    let rest =
        runtime.manifest.data.get(runtime.library.data_offset..).filter(|it| !it.is_empty())?;
    let number = Item::first(rest, true).and_then(|item| item.number(runtime.manifest.dialect));
    number.is_none().then(|| rest.split(|&byte| byte == b'\n').next())?
}

/// The number that a malformed item starts with, or 0.
pub fn parse_malformed_number(runtime: &mut Runtime) -> f64 {
    let text = find_malformed_number(runtime).unwrap_or_default();
    numeral::parse_prefix(text, runtime.dialect().numeral_syntax()).as_double()
}

pub fn read_text(runtime: &mut Runtime) -> Result<View> {
    read_item(runtime, |item| scratch().copy(item.text))
}

#[inline]
fn parse_number(item: &Item, dialect: Dialect) -> Result<Number> {
    item.number(dialect).ok_or_else(|| {
        let text = String::from_utf8_lossy(item.text);
        BasicError::SYNTAX_ERROR.because(format_args!("the DATA item {text:?} is not a number"))
    })
}

pub fn read_sized_integer(runtime: &mut Runtime, item_type: ItemType) -> Result<i64> {
    let dialect = runtime.manifest.dialect;
    item_type.convert_integer(read_item(runtime, |item| parse_number(item, dialect))?)
}

pub fn read_number<T: FromNumber>(runtime: &mut Runtime) -> Result<T> {
    let (dialect, start) = (runtime.manifest.dialect, runtime.library.data_offset);
    let number = read_item(runtime, |item| parse_number(item, dialect))?;
    let fits = !T::IS_INTEGER
        || !dialect.config().input.keeps_overflowing_data
        || (-32768.0..32768.0).contains(&number.as_double().round());
    let value =
        if fits { conversion::convert_number(runtime, number) } else { Err(BasicError::OVERFLOW) };
    value.inspect_err(|_| runtime.library.data_offset = start)
}
