//! The listing as it is compiled, and the mapping from its locations back to the listing.

use std::collections::HashMap;

use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::services::direct_mode::{HostAction, instrument_listing};
use qbide_compiler_core::source::{Encoding, Position, SourceFile};

use super::listing::split_number;
use crate::debugger::Location;

pub struct Runnable {
    pub source: SourceFile,
    /// By the offset of their injected STOP.
    actions: HashMap<usize, HostAction>,
}

impl Runnable {
    pub fn new(listing: &str, is_traced: bool, dialect: Dialect, encoding: Encoding) -> Self {
        let (text, actions) = instrument_listing(listing, is_traced, dialect);
        Self {
            source: SourceFile::from_text("", text, encoding),
            actions: HashMap::from_iter(actions),
        }
    }

    /// The action of the STOP at a location, unless it is the program's own.
    pub fn find_action(&self, &Location { line, column, .. }: &Location) -> Option<&HostAction> {
        self.actions.get(&(self.source.offset(Position { line, column }) as usize))
    }

    /// The number of the BASIC line that holds a physical line.
    pub fn find_line_number(&self, line: u32) -> Option<u16> {
        (1..=line).rev().find_map(|line| Some(split_number(self.source.line(line))?.ok()?.0))
    }
}
