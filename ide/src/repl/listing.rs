//! The program in memory: lines by their numbers.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use qbide_abi::{BasicError, Result};
use qbide_compiler_core::services::line_number;
use qbide_compiler_core::source::LAST_LINE;
use qbide_host::console_protocol::MAX_LINE_LENGTH;

pub const LAST_NUMBER: u16 = LAST_LINE as u16;
pub const ALL: RangeInclusive<u16> = 0..=LAST_NUMBER;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// The comments of a file that stand above its first number, such as `'$DIALECT: gw`.
    heading: String,
    /// Each with its number, and with any unnumbered lines that follow it in a file.
    lines: BTreeMap<u16, String>,
}

/// The number that a line starts with and what follows it, if it starts with a digit.
pub fn split_number(line: &str) -> Option<Result<(u16, &str)>> {
    let split = line_number(line).filter(|&(number, _)| number <= LAST_LINE);
    let split = split.map(|(number, digits)| (number as u16, &line[digits.end..]));
    let starts_with_digit = line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    starts_with_digit.then(|| split.ok_or(BasicError::SYNTAX_ERROR))
}

impl Listing {
    /// Adds the lines of a file, each replacing any that has its number.
    pub fn merged(mut self, text: &str) -> Result<Self> {
        let mut last = None;
        for (line, row) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let refuse = |error: BasicError| error.because(format_args!("line {row} of the file"));
            if line.len() > MAX_LINE_LENGTH {
                return Err(refuse(BasicError::LINE_BUFFER_OVERFLOW));
            }
            match (split_number(line).transpose().map_err(refuse)?, last) {
                (Some((number, _)), _) => {
                    self.lines.insert(number, line.to_owned());
                    last = Some(number);
                }
                (None, Some(number)) => self.lines.entry(number).or_default().extend(["\n", line]),
                (None, None) if line.trim_start().starts_with(['\'', '#']) => {
                    self.heading.extend([line, "\n"]);
                }
                (None, None) => return Err(refuse(BasicError::DIRECT_STATEMENT_IN_FILE)),
            }
        }
        Ok(self)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn get(&self, number: u16) -> Option<&str> {
        self.lines.get(&number).map(String::as_str)
    }

    pub fn insert(&mut self, number: u16, line: String) {
        self.lines.insert(number, line);
    }

    /// Returns whether there were any.
    pub fn remove(&mut self, numbers: RangeInclusive<u16>) -> bool {
        let found: Vec<_> = self.range(numbers).map(|(number, _)| number).collect();
        found.iter().for_each(|number| drop(self.lines.remove(number)));
        !found.is_empty()
    }

    pub fn range(
        &self,
        numbers: RangeInclusive<u16>,
    ) -> impl DoubleEndedIterator<Item = (u16, &str)> {
        let lines = (!numbers.is_empty()).then(|| self.lines.range(numbers));
        lines.into_iter().flatten().map(|(&number, line)| (number, line.as_str()))
    }

    /// As a source file has it. The heading goes with the whole program only.
    pub fn text(&self, numbers: RangeInclusive<u16>) -> String {
        let heading = if numbers == ALL { self.heading.as_str() } else { "" };
        let lines = self.range(numbers).flat_map(|(_, line)| [line, "\n"]);
        [heading].into_iter().chain(lines).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_sorted_and_keeps_its_unnumbered_lines() {
        let listing = Listing::default().merged("' top\n20 B\n more\n\n10 A\n10 C\n").unwrap();
        assert_eq!(listing.text(ALL), "' top\n10 C\n20 B\n more\n");
        assert_eq!(listing.merged("15 D\n20 E").unwrap().text(11..=20), "15 D\n20 E\n");
    }

    #[test]
    fn a_file_that_is_no_numbered_program_is_refused() {
        let error = |text| Listing::default().merged(text).unwrap_err().to_string();
        assert_eq!(error("\nCLS\n"), "Direct statement in file: line 2 of the file");
        assert_eq!(error("65530 CLS\n"), "Syntax error: line 1 of the file");
    }
}
