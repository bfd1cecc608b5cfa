//! How the files of QuickBASIC 4.0 and BASIC PDS 7 differ from those of QuickBASIC 4.5, whose
//! numbers for opcodes and types the rest of this module uses.

use crate::source::binary::reader::Reader;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    QuickBasic40,
    QuickBasic45,
    Pds7,
}

/// Follows each item of a DIM in QuickBASIC 4.0, where no opcode starts the statement.
pub const DIM_ITEM: u16 = 0x3FE;

impl Version {
    /// The size in bytes of the header, up to the length of the name table.
    pub fn header_size(self) -> usize {
        match self {
            Self::QuickBasic40 => 12,
            Self::QuickBasic45 => 26,
            Self::Pds7 => 27,
        }
    }

    /// Reads an opcode and the parameter in the bits above it.
    pub fn read_opcode(self, code: &mut Reader) -> Option<(u16, u16)> {
        let word = code.word()?;
        Some(match self {
            Self::QuickBasic40 => renumber_opcode(word & 0x1FF, word >> 9),
            Self::QuickBasic45 | Self::Pds7 => (word & 0x3FF, word >> 10),
        })
    }

    /// PDS put CURRENCY before STRING. Here it follows.
    pub fn renumber_type(self, number: u16) -> u16 {
        match (self, number) {
            (Self::Pds7, 5) => 6,
            (Self::Pds7, 6) => 5,
            _ => number,
        }
    }
}

/// QuickBASIC 4.0 has an opcode for each type suffix and each small integer, which 4.5 made a
/// parameter. The others are in the same order.
fn renumber_opcode(opcode: u16, parameter: u16) -> (u16, u16) {
    /// INTEGER to STRING, and no suffix.
    const SUFFIX_COUNT: u16 = 6;
    const CONVERT: u16 = 0x108;
    match opcode {
        0x00..=0x0A => (opcode, parameter),
        0x0B..=0x3A => (0x0B + (opcode - 0x0B) / SUFFIX_COUNT, (opcode - 0x0B) % SUFFIX_COUNT),
        0x3B..=0x41 => (opcode - 0x26, parameter),
        0x42..=0x44 => (DIM_ITEM, parameter),
        0x45..=0x130 | 0x132 => (opcode - 0x29, parameter),
        0x131 => (CONVERT, 4),
        0x133 => (CONVERT, 1),
        0x134 => (CONVERT, 2),
        0x137 => (CONVERT, 3),
        0x135 | 0x136 => (opcode - 0x2B, parameter),
        0x138..=0x18F => (opcode - 0x2C, parameter),
        0x190..=0x19A => (0x164, opcode - 0x190),
        0x19B.. => (opcode - 0x36, parameter),
    }
}
