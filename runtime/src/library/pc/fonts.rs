//! The fonts that a program loads: through the video BIOS, or by pointing interrupt vector 1Fh at
//! the upper 128 glyphs of the CGA modes.

use qbide_machine::address::Address;
use qbide_machine::graphics::Layout;

use super::bios;
use crate::library::Runtime;

pub const VECTOR: usize = 0x1F * 4;
pub const VECTOR_LAST: usize = VECTOR + 3;
const CGA_GLYPH_HEIGHT: u16 = 8;

/// Replaces the glyphs of `codes` with those in the table at `start`, of `height` bytes each.
pub fn load_glyphs(
    runtime: &mut Runtime,
    start: Address,
    height: u16,
    codes: impl Iterator<Item = u8>,
) {
    for (index, code) in (0_u16..).zip(codes) {
        let glyph = start.wrapping_add(index.wrapping_mul(height));
        let rows = Vec::from_iter((0..height).map(|row| runtime.peek(glyph.wrapping_add(row))));
        runtime.console.machine.graphics.loaded_glyphs.insert(code, &rows);
    }
}

/// The four bytes of the vector.
pub fn read_vector(runtime: &Runtime) -> [u8; 4] {
    let Address { segment, offset } =
        runtime.library.glyph_vector.unwrap_or_else(bios::get_upper_font_address);
    (u32::from(segment) << 16 | u32::from(offset)).to_le_bytes()
}

/// Sets the byte of the vector at `index`, from 0 to 3.
pub fn write_vector(runtime: &mut Runtime, index: usize, value: u8) {
    let mut bytes = read_vector(runtime);
    bytes[index] = value;
    let pointer = u32::from_le_bytes(bytes);
    runtime.library.glyph_vector =
        Some(Address { segment: (pointer >> 16) as u16, offset: pointer as u16 });
}

/// Call before printing. The table may be an array, which the program can change at any time.
#[cold]
pub fn reload_upper_glyphs(runtime: &mut Runtime, table: Address) {
    let mode = runtime.console.machine.graphics.mode();
    if mode.is_some_and(|mode| matches!(mode.layout, Layout::Interleaved { .. })) {
        load_glyphs(runtime, table, CGA_GLYPH_HEIGHT, 0x80..=u8::MAX);
    }
}
