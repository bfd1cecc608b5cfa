//! Variables that GW-BASIC looks up by name at run time: those that CHAIN passes, and those that
//! the strings of DRAW and PLAY refer to.
//!
//! Compiled code sends copies just before such a statement, so no variable has to stay in memory
//! for it, and a program that has none of them pays nothing.

use std::collections::HashMap;

use qbide_abi::{BasicError, Result};

use super::chain::SavedVariable;
use crate::library::Runtime;
use crate::value::address_space::Value;
use crate::value::{Array, Str};

/// Keyed by upper-case name, and whether the variable is an array.
pub type Variables = HashMap<(Vec<u8>, bool), SavedVariable>;

#[derive(Default)]
pub struct NamedVariables {
    pub sent: Variables,
    /// Entries for which the running program has no variable stay here.
    received: Variables,
}

impl NamedVariables {
    /// Passes the sent variables to the next program. With `all`, it also gets those that this one
    /// received and did not use.
    pub(super) fn pass_to_next_program(&mut self, all: bool) {
        if !all {
            self.received.clear();
        }
        self.received.extend(self.sent.drain());
    }
}

pub fn send(runtime: &mut Runtime, name: &[u8], item: SavedVariable) {
    runtime
        .library
        .named_variables
        .sent
        .insert((name.into(), matches!(item, SavedVariable::Array(_))), item);
}

fn take(runtime: &mut Runtime, name: &[u8], is_array: bool) -> Option<SavedVariable> {
    runtime.library.named_variables.received.remove(&(name.into(), is_array))
}

pub fn take_bytes(runtime: &mut Runtime, name: &[u8], variable: &mut [u8]) -> Result<()> {
    take(runtime, name, false).map_or(Ok(()), |item| item.restore_bytes(variable))
}

pub fn take_string(runtime: &mut Runtime, name: &[u8], variable: &mut Str) -> Result<()> {
    take(runtime, name, false).map_or(Ok(()), |item| item.restore_string(variable))
}

pub fn take_array(runtime: &mut Runtime, name: &[u8], array: Array) -> Result<()> {
    take(runtime, name, true).map_or(Ok(()), |item| item.restore_array(array))
}

/// The value of a variable or an element. One that was never sent has never been assigned.
pub fn get_value(variables: &Variables, name: &[u8], subscripts: &[i64]) -> Result<Value> {
    let is_string = name.ends_with(b"$");
    Ok(match variables.get(&(name.into(), !subscripts.is_empty())) {
        Some(SavedVariable::Bytes(bytes)) => decode_number(bytes),
        Some(SavedVariable::String(text)) => Value::Text(text.clone()),
        Some(SavedVariable::Array(Some(elements))) => {
            let index =
                elements.to_linear_index(subscripts).ok_or(BasicError::SUBSCRIPT_OUT_OF_RANGE)?;
            let size = elements.element_size as usize;
            match elements.strings.get(index) {
                Some(text) => Value::Text(text.clone()),
                None => decode_number(&elements.bytes[index * size..][..size]),
            }
        }
        Some(SavedVariable::Array(None)) | None if is_string => Value::Text(Vec::new()),
        Some(SavedVariable::Array(None)) | None => Value::Number(0.0),
    })
}

/// GW-BASIC has one numeric type of each size.
fn decode_number(bytes: &[u8]) -> Value {
    Value::Number(match *bytes {
        [a, b] => i16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.try_into().map_or(0.0, f64::from_le_bytes),
    })
}
