//! The adapter's registers, as INP and OUT reach them.

use super::Graphics;
use super::mode::{Layout, Mode};

/// Registers that are reached through two ports: one picks a register, the next is its value.
#[derive(Clone, Debug, Default)]
pub(super) struct IndexedRegisters {
    index: u8,
    values: [u8; 32],
}

impl IndexedRegisters {
    fn with(values: &[(usize, u8)]) -> Self {
        let mut bank = Self::default();
        values.iter().for_each(|&(index, value)| bank.values[index] = value);
        bank
    }

    fn port(&mut self, port: u16) -> &mut u8 {
        if port.is_multiple_of(2) {
            &mut self.index
        } else {
            &mut self.values[usize::from(self.index) % 32]
        }
    }
}

impl std::ops::Index<usize> for IndexedRegisters {
    type Output = u8;

    fn index(&self, register: usize) -> &u8 {
        &self.values[register]
    }
}

// The sequencer's registers.
pub(super) const MAP_MASK: usize = 2;
const MEMORY_MODE: usize = 4;

// The graphics controller's.
pub(super) const SET_RESET: usize = 0;
pub(super) const ENABLE_SET_RESET: usize = 1;
pub(super) const COLOR_COMPARE: usize = 2;
pub(super) const ROTATE: usize = 3;
pub(super) const READ_MAP: usize = 4;
pub(super) const ACCESS_MODE: usize = 5;
pub(super) const COLOR_CARE: usize = 7;
pub(super) const BIT_MASK: usize = 8;

// The CRT controller's.
const LAST_COLUMN: usize = 0x01;
const OVERFLOW: usize = 0x07;
const SCAN_LINES: usize = 0x09;
const START_HIGH: usize = 0x0C;
const START_LOW: usize = 0x0D;
const LAST_LINE: usize = 0x12;
const ROW_OFFSET: usize = 0x13;
const LINE_COMPARE: usize = 0x18;

// The attribute controller's, after its 16 colours.
const ATTRIBUTE_MODE: usize = 0x10;
const PANNING: usize = 0x13;

#[derive(Clone, Debug)]
pub(super) struct Registers {
    pub sequencer: IndexedRegisters,
    pub controller: IndexedRegisters,
    crt: IndexedRegisters,
    attributes: IndexedRegisters,
    /// The attribute controller has one port, which takes an index and a value in turn.
    expects_value: bool,
    /// Counted in levels, three to a colour.
    dac_read: usize,
    dac_write: usize,
    /// The byte of each plane that was read last.
    pub latches: [u8; 4],
}

/// The part of video memory that the monitor shows, in pixels.
pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    pub start: usize,
    pub stride: usize,
    /// From this row down, the screen shows memory from its beginning.
    pub split: usize,
    /// Where memory wraps round.
    pub size: usize,
}

impl Registers {
    pub fn new(mode: Option<&Mode>) -> Self {
        let (width, height) = mode.map_or((640, 400), |mode| (mode.width, mode.height));
        let linear = mode.is_some_and(|mode| mode.layout == Layout::Linear);
        let (columns, doubled) = (if linear { 80 } else { width / 8 }, height == 200);
        let last_line = if doubled { 399 } else { height - 1 };
        Self {
            sequencer: IndexedRegisters::with(&[
                (MAP_MASK, 15),
                (MEMORY_MODE, if linear { 0x0E } else { 6 }),
            ]),
            controller: IndexedRegisters::with(&[(COLOR_CARE, 15), (BIT_MASK, 0xFF)]),
            crt: IndexedRegisters::with(&[
                (LAST_COLUMN, columns as u8 - 1),
                (OVERFLOW, 0x1F),
                (SCAN_LINES, 0x40 | u8::from(doubled)),
                (LAST_LINE, last_line as u8),
                (ROW_OFFSET, columns as u8 / 2),
                (LINE_COMPARE, 0xFF),
            ]),
            attributes: IndexedRegisters::with(&[(ATTRIBUTE_MODE, 0x0C)]),
            expects_value: false,
            dac_read: 0,
            dac_write: 0,
            latches: [0; 4],
        }
    }

    /// Whether the 256-colour mode still has a byte of address to a pixel. Without that it is
    /// "mode X", where an address is four pixels, one in each plane.
    pub fn is_chained(&self) -> bool {
        self.sequencer[MEMORY_MODE] & 8 != 0
    }

    pub fn set_start_address(&mut self, address: usize) {
        [self.crt.values[START_HIGH], self.crt.values[START_LOW]] = (address as u16).to_be_bytes();
    }

    /// For the modes at A000, whose programs scroll and resize the screen through the registers.
    pub fn raster(&self, mode: &Mode) -> Raster {
        let crt = |register| usize::from(self.crt[register]);
        let bit = |register, from: usize, to: usize| (crt(register) >> from & 1) << to;
        let linear = mode.layout == Layout::Linear;
        let per_address = if linear { 4 } else { 8 };
        let lines_per_row = ((crt(SCAN_LINES) & 0x1F) + 1) << bit(SCAN_LINES, 7, 0);
        let last_line = crt(LAST_LINE) | bit(OVERFLOW, 1, 8) | bit(OVERFLOW, 6, 9);
        let split_line = crt(LINE_COMPARE) | bit(OVERFLOW, 4, 8) | bit(SCAN_LINES, 6, 9);
        let panning = usize::from(self.attributes[PANNING] & 7) * per_address / 8;
        Raster {
            width: (crt(LAST_COLUMN) + 1).min(100) * per_address,
            height: (last_line + 1).div_ceil(lines_per_row),
            start: (crt(START_HIGH) << 8 | crt(START_LOW)) * per_address + panning,
            stride: crt(ROW_OFFSET) * 2 * per_address,
            split: (split_line + 1).div_ceil(lines_per_row),
            size: if linear && self.is_chained() { 0x10000 } else { 0x10000 * per_address },
        }
    }
}

/// Returns the colour and the component at `cursor` in the DAC, and advances it.
fn next_level(cursor: &mut usize) -> (usize, usize) {
    let at = std::mem::replace(cursor, (*cursor + 1) % 768);
    (at / 3, at % 3)
}

impl Graphics {
    /// `None` if the port is not the adapter's.
    pub fn port_in(&mut self, port: u16) -> Option<u8> {
        let registers = &mut self.registers;
        Some(match port {
            0x3C0 => registers.attributes.index,
            0x3C1 => match usize::from(registers.attributes.index) % 32 {
                index @ 0..16 => self.palette.registers[index],
                index => registers.attributes[index],
            },
            0x3C4 | 0x3C5 => *registers.sequencer.port(port),
            0x3C6 => 0xFF,
            0x3C8 => (registers.dac_write / 3) as u8,
            0x3C9 => {
                let (color, primary) = next_level(&mut registers.dac_read);
                self.palette.get_level(color, primary)
            }
            0x3CC => 0x63,
            0x3CE | 0x3CF => *registers.controller.port(port),
            0x3D4 | 0x3D5 => *registers.crt.port(port),
            _ => return None,
        })
    }

    /// Returns whether the port is the adapter's.
    pub fn port_out(&mut self, port: u16, value: u8) -> bool {
        let registers = &mut self.registers;
        match port {
            0x3C0 => {
                match (registers.expects_value, usize::from(registers.attributes.index) % 32) {
                    (false, _) => registers.attributes.index = value,
                    (true, index @ 0..16) => self.palette.registers[index] = value & 63,
                    (true, index) => registers.attributes.values[index] = value,
                }
                registers.expects_value ^= true;
            }
            0x3C4 | 0x3C5 => *registers.sequencer.port(port) = value,
            0x3C7 => {
                registers.dac_read = usize::from(value) * 3;
                registers.dac_write = usize::from(value.wrapping_add(1)) * 3;
            }
            0x3C8 => registers.dac_write = usize::from(value) * 3,
            0x3C9 => {
                let (color, primary) = next_level(&mut registers.dac_write);
                self.palette.set_level(color, primary, value & 63);
            }
            0x3CE | 0x3CF => *registers.controller.port(port) = value,
            0x3D4 | 0x3D5 => *registers.crt.port(port) = value,
            0x3D9 => self.select_cga_colors(value),
            _ => return false,
        }
        true
    }

    /// Reading the status port, 3DA, makes the attribute controller expect an index.
    pub fn reset_flip_flop(&mut self) {
        self.registers.expects_value = false;
    }

    /// The CGA's colour register: the background, then bits for brightness and the set of three.
    pub fn select_cga_colors(&mut self, value: u8) {
        match self.mode.map(|mode| mode.screen) {
            Some(1 | 4) => {
                self.palette.set(0, (value & 15).into());
                self.palette.select_cga_palette(value & 0x20 != 0, value & 0x10 != 0);
            }
            Some(2) => self.palette.set(1, (value & 15).into()),
            _ => {}
        }
    }
}
