//! The scanner for the command strings of DRAW and PLAY: letters, numbers, and variables, given by
//! VARPTR$ or, with `macro_variables`, by name.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use qbide_abi::decimal::Number;
use qbide_abi::macro_language::scan_name;
use qbide_abi::{BasicError, Result};

use super::Runtime;
use super::numbers::conversion;
use super::process::named_variables;
use super::process::named_variables::Variables;
use crate::value::address_space::{STRING_TYPE_CODE, Value};

/// The maximum nesting of `X` commands, and of subscripts.
const MAX_DEPTH: usize = 64;

pub struct MacroScanner<'a> {
    /// The statement, for messages.
    name: &'static str,
    variables: &'a Variables,
    text: Cow<'a, [u8]>,
    position: usize,
    /// The offset of the current command.
    command_start: usize,
    /// The call stack of `X`: each calling string and its return offset.
    callers: Vec<(Cow<'a, [u8]>, usize)>,
}

impl<'a> MacroScanner<'a> {
    pub fn new(name: &'static str, text: &'a [u8], variables: &'a Variables) -> Self {
        Self {
            name,
            variables,
            text: text.into(),
            position: 0,
            command_start: 0,
            callers: Vec::new(),
        }
    }

    /// The letter of the next command, in upper case. `X` is executed here.
    pub fn next_command(&mut self, runtime: &mut Runtime) -> Result<Option<u8>> {
        loop {
            let letter = self.next_letter();
            self.command_start = self.position.saturating_sub(1);
            match letter {
                Some(b';') => {}
                Some(b'X') => self.call_substring(runtime)?,
                Some(letter) => return Ok(Some(letter)),
                None => match self.callers.pop() {
                    Some(caller) => (self.text, self.position) = caller,
                    None => return Ok(None),
                },
            }
        }
    }

    /// The next non-blank character, in upper case.
    pub fn peek(&mut self) -> Option<u8> {
        let rest = &self.text[self.position..];
        self.position += rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.text.get(self.position).map(u8::to_ascii_uppercase)
    }

    pub fn next_letter(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.position += 1)
    }

    pub fn eat(&mut self, expected: u8) -> bool {
        self.peek() == Some(expected) && self.next_letter().is_some()
    }

    /// A number within `range`, if one comes next.
    pub fn parse_optional_number(
        &mut self,
        runtime: &mut Runtime,
        range: RangeInclusive<i32>,
    ) -> Result<Option<i32>> {
        let negative = self.eat(b'-');
        let signed = negative || self.eat(b'+');
        let magnitude = match self.peek() {
            Some(b'=') => self.parse_numeric_variable(runtime)?,
            Some(b'0'..=b'9') => self.parse_digits(),
            _ if signed => return Err(self.get_error("needs a number")),
            _ => return Ok(None),
        };
        let number = if negative { magnitude.saturating_neg() } else { magnitude };
        if !range.contains(&number) {
            return Err(self.get_error(format_args!("takes {} to {}", range.start(), range.end())));
        }
        Ok(Some(number))
    }

    pub fn parse_number(
        &mut self,
        runtime: &mut Runtime,
        range: RangeInclusive<i32>,
    ) -> Result<i32> {
        self.parse_optional_number(runtime, range)?.ok_or_else(|| self.get_error("needs a number"))
    }

    /// A number of any size, perhaps with a fraction, if one comes next.
    pub fn parse_optional_real(&mut self, runtime: &mut Runtime) -> Result<Option<f64>> {
        let (start, mut sign) = (self.peek(), 1.0);
        while let Some(mark @ (b'+' | b'-')) = self.peek() {
            sign *= if mark == b'-' { -1.0 } else { 1.0 };
            self.position += 1;
        }
        if self.eat(b'=') {
            return match self.parse_variable(runtime)? {
                Value::Number(number) => Ok(Some(sign * number)),
                Value::Text(_) => Err(BasicError::TYPE_MISMATCH),
            };
        }
        let mut numeral = String::new();
        while let Some(digit @ (b'0'..=b'9' | b'.')) = self.peek() {
            numeral.push(digit.into());
            self.position += 1;
        }
        if !matches!(start, Some(b'+' | b'-' | b'.' | b'0'..=b'9')) {
            return Ok(None);
        }
        let magnitude: f64 = numeral.parse().map_err(|_| self.get_error("needs a number"))?;
        Ok(Some(sign * magnitude))
    }

    /// An error that quotes the command being read.
    #[cold]
    pub fn get_error(&self, reason: impl std::fmt::Display) -> BasicError {
        let command = self.text[self.command_start..self.position].trim_ascii().escape_ascii();
        BasicError::ILLEGAL_FUNCTION_CALL
            .because(format_args!("\"{command}\" in {} {reason}", self.name))
    }

    fn parse_digits(&mut self) -> i32 {
        let mut number = 0i32;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            self.position += 1;
        }
        number
    }

    fn parse_numeric_variable(&mut self, runtime: &mut Runtime) -> Result<i32> {
        self.position += 1;
        match self.parse_variable(runtime)? {
            Value::Number(number) => {
                Ok(conversion::convert_number::<i64>(runtime, Number::Double(number))?
                    .clamp(i32::MIN.into(), i32::MAX.into()) as i32)
            }
            Value::Text(_) => Err(BasicError::TYPE_MISMATCH),
        }
    }

    fn call_substring(&mut self, runtime: &mut Runtime) -> Result<()> {
        let Value::Text(text) = self.parse_variable(runtime)? else {
            return Err(BasicError::TYPE_MISMATCH);
        };
        if self.callers.len() == MAX_DEPTH {
            return Err(self.get_error("runs strings too deep in one another"));
        }
        let caller = std::mem::replace(&mut self.text, text.into());
        self.callers.push((caller, std::mem::take(&mut self.position)));
        Ok(())
    }

    fn parse_variable(&mut self, runtime: &mut Runtime) -> Result<Value> {
        if self.peek().is_some_and(|first| first.is_ascii_alphabetic())
            && runtime.dialect().macro_variables
        {
            let value = self.parse_named_variable(0)?;
            let is_terminated = self.eat(b';');
            return is_terminated
                .then_some(value)
                .ok_or_else(|| self.get_error("must end with a semicolon"));
        }
        let pointer = self.text[self.position..].get(..3);
        // In GW-BASIC a pointer into an erased array still found a string descriptor.
        let is_stale_string = runtime.dialect().macro_variables
            && pointer.is_some_and(|pointer| pointer[0] == STRING_TYPE_CODE);
        let variable = pointer.and_then(|pointer| runtime.read_variable(pointer));
        let variable = variable.or_else(|| is_stale_string.then(|| Value::Text(Vec::new())));
        let variable =
            variable.ok_or_else(|| self.get_error("must be followed by VARPTR$ of a variable"))?;
        self.position += 3;
        Ok(variable)
    }

    /// `name [(subscript {, subscript})]`, nested in `depth` subscripts.
    fn parse_named_variable(&mut self, depth: usize) -> Result<Value> {
        let name = scan_name(&self.text[self.position..]).to_ascii_uppercase();
        self.position += name.len();
        let mut subscripts = Vec::new();
        if self.eat(b'(') || self.eat(b'[') {
            while subscripts.is_empty() || self.eat(b',') {
                subscripts.push(self.parse_subscript(depth)?);
            }
            if !self.eat(b')') && !self.eat(b']') {
                return Err(self.get_error("has a subscript that is not a number or a variable"));
            }
        }
        named_variables::get_value(self.variables, &name, &subscripts)
    }

    fn parse_subscript(&mut self, depth: usize) -> Result<i64> {
        if depth == MAX_DEPTH || !self.peek().is_some_and(|first| first.is_ascii_alphabetic()) {
            return Ok(self.parse_digits().into());
        }
        match self.parse_named_variable(depth + 1)? {
            Value::Number(number) => Ok((number.round() as i32).into()),
            Value::Text(_) => Err(BasicError::TYPE_MISMATCH),
        }
    }
}
