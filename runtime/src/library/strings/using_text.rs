//! USING$. Its values are packed in one string: each is a type suffix and eight bytes, which for a
//! string are the length of the text that follows.

use qbide_abi::Result;
use qbide_abi::decimal::Number;

use super::using::{Format, Value};
use crate::library::Runtime;
use crate::value::{View, scratch};

pub fn pack_integer(value: i64) -> Result<View> {
    scratch().join([b"&", &value.to_ne_bytes()])
}

pub fn pack_single(value: f32) -> Result<View> {
    scratch().join([b"!", &f64::from(value).to_ne_bytes()])
}

pub fn pack_double(value: f64) -> Result<View> {
    scratch().join([b"#", &value.to_ne_bytes()])
}

pub fn pack_text(text: &[u8]) -> Result<View> {
    scratch().join([b"$", &text.len().to_ne_bytes(), text])
}

fn unpack<'a>(packed: &mut &'a [u8]) -> Option<Value<'a>> {
    let (&letter, word) = (packed.split_off_first()?, packed.split_off(..8)?.try_into().ok()?);
    Some(match letter {
        b'&' => Value::Number(Number::Integer(i64::from_ne_bytes(word))),
        b'!' => Value::Number(Number::Single(f64::from_ne_bytes(word) as f32)),
        b'#' => Value::Number(Number::Double(f64::from_ne_bytes(word))),
        _ => Value::Text(packed.split_off(..usize::from_ne_bytes(word))?),
    })
}

pub fn format(runtime: &mut Runtime, format: &[u8], mut packed: &[u8]) -> Result<Vec<u8>> {
    let (mut format, mut output) = (Format::new(format, &runtime.manifest), Vec::new());
    while let Some(value) = unpack(&mut packed) {
        format.append(&mut output, value)?;
    }
    format.finish(&mut output);
    Ok(output)
}
