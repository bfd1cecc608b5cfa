//! The BIOS data area at the bottom of memory, and the ROM at the top. Fields are computed on each
//! read.

use qbide_machine::TIMER_TICK;
use qbide_machine::address::Address;
use qbide_machine::graphics::font;

use super::{fonts, key_buffer};
use crate::library::Runtime;

pub const DATA_END: usize = 0x500;
pub const ROM_START: usize = 0xC0000;

const SHIFT_STATE: usize = 0x417;
const TICKS: usize = 0x46C;
const TICKS_LAST: usize = 0x46F;

const FONT_HEIGHTS: [usize; 3] = [8, 14, 16];
const FONT_STRIDE: usize = 0x1000;
/// The address of the first 128 glyphs of the 8x8 font, in every PC since the first.
const PC_FONT: usize = 0xFFA6E;

/// The mouse driver can also be called two bytes past its interrupt's entry, as a SUB of four
/// INTEGER arguments that stand for AX, BX, CX and DX.
const MOUSE_DRIVER: &[u8] = &[
    0xEB, 0x2F, // jmp to the end
    0x55, 0x89, 0xE5, // push bp; mov bp, sp
    0x8B, 0x76, 0x0C, 0x8B, 0x04, // ax = the first argument
    0x8B, 0x76, 0x0A, 0x8B, 0x1C, // bx
    0x8B, 0x76, 0x08, 0x8B, 0x0C, // cx
    0x8B, 0x76, 0x06, 0x8B, 0x14, // dx
    0xCD, 0x33, // int 33h
    0x89, 0x14, // the last argument = dx
    0x8B, 0x76, 0x08, 0x89, 0x0C, // cx
    0x8B, 0x76, 0x0A, 0x89, 0x1C, // bx
    0x8B, 0x76, 0x0C, 0x89, 0x04, // ax
    0x5D, 0xCA, 0x08, 0x00, 0x90, // pop bp; retf 8; nop
    0xCD, 0x33, 0xCF, // int 33h; iret
];

/// Constant bytes, by address.
const CONSTANTS: &[(usize, &[u8])] = &[
    // The vector of the mouse.
    (0x33 * 4, &[0x10, 0x00, 0x4A, 0x00]),
    // The equipment is a colour screen, a coprocessor and two drives, with 640 KB.
    (0x410, &[0x63, 0x00, 0x00, 0x80, 0x02]),
    // The port of the colour adapter.
    (0x463, &[0xD4, 0x03]),
    // Programs keep its segment in an INTEGER, so it is low in memory.
    (0x4B0, MOUSE_DRIVER),
    // The BIOS's date, and the model: an AT.
    (0xFFFF5, b"01/01/92\0\xFC"),
];

fn read_constant(address: usize) -> Option<u8> {
    CONSTANTS.iter().find_map(|(start, bytes)| bytes.get(address.checked_sub(*start)?)).copied()
}

/// The ROM address of the font with glyphs of `height` scan lines.
pub fn get_font_address(height: usize) -> Address {
    let index = FONT_HEIGHTS.iter().position(|&other| other == height).unwrap_or(0);
    Address { segment: (ROM_START >> 4) as u16, offset: (index * FONT_STRIDE) as u16 }
}

/// The ROM address of the upper 128 glyphs of the 8x8 font.
pub fn get_upper_font_address() -> Address {
    get_font_address(8).wrapping_add(128 * 8)
}

pub fn read_rom(address: usize) -> u8 {
    let glyphs =
        match (FONT_HEIGHTS.get((address - ROM_START) / FONT_STRIDE), address.checked_sub(PC_FONT))
        {
            (Some(&height), _) => font::table(height).get(address % FONT_STRIDE),
            (None, Some(offset @ ..1024)) => font::table(8).get(offset),
            (None, _) => None,
        };
    glyphs.copied().or_else(|| read_constant(address)).unwrap_or(0)
}

pub fn read_data(runtime: &mut Runtime, address: usize) -> u8 {
    let machine = &runtime.console.machine;
    let ((columns, rows), (row, column)) = (machine.text.size(), machine.text.position());
    match address {
        fonts::VECTOR..=fonts::VECTOR_LAST => fonts::read_vector(runtime)[address - fonts::VECTOR],
        SHIFT_STATE => read_shift_state(runtime),
        key_buffer::HEAD | key_buffer::TAIL | key_buffer::SLOTS..=key_buffer::LAST => {
            key_buffer::read(runtime, address)
        }
        0x449 => machine.bios_mode(),
        0x44A => columns as u8,
        0x44D => (machine.text_page_bytes() >> 8) as u8,
        0x450 => column as u8,
        0x451 => row as u8,
        0x462 => machine.text.selected_pages().1 as u8,
        TICKS..=TICKS_LAST => read_ticks(runtime).to_le_bytes()[address - TICKS],
        0x484 => rows as u8 - 1,
        0x485 => machine.graphics.glyph_height() as u8,
        _ => read_constant(address).unwrap_or_else(|| runtime.library.memory.read(address)),
    }
}

pub fn write_data(runtime: &mut Runtime, address: usize, value: u8) {
    match address {
        fonts::VECTOR..=fonts::VECTOR_LAST => {
            fonts::write_vector(runtime, address - fonts::VECTOR, value)
        }
        SHIFT_STATE => runtime.console.machine.keyboard.set_shift_state(value),
        key_buffer::HEAD | key_buffer::TAIL | key_buffer::SLOTS..=key_buffer::LAST => {
            key_buffer::write(runtime, address, value);
        }
        TICKS..=TICKS_LAST => {
            let mut bytes = read_ticks(runtime).to_le_bytes();
            bytes[address - TICKS] = value;
            let ticks = f64::from(u32::from_le_bytes(bytes));
            runtime.set_time_of_day(ticks * TIMER_TICK.as_secs_f64());
        }
        _ => runtime.library.memory.write(address, value),
    }
}

pub fn read_shift_state(runtime: &mut Runtime) -> u8 {
    runtime.console.use_key_releases();
    runtime.console.poll_keyboard();
    runtime.console.machine.keyboard.shift_state(runtime.console.clock.now())
}

/// The timer ticks since midnight.
pub fn read_ticks(runtime: &mut Runtime) -> u32 {
    (runtime.read_precise_timer() / TIMER_TICK.as_secs_f64()) as u32
}
