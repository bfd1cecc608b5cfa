//! Interrupt 10h: the video BIOS.

use qbide_abi::Result;
use qbide_machine::Machine;
use qbide_machine::charset::Glyph;
use qbide_machine::cpu::registers::*;
use qbide_machine::graphics::Mode;
use qbide_machine::text::Cell;

use super::get_unavailable_error;
use crate::library::Runtime;
use crate::library::console::screen;
use crate::library::pc::{bios, fonts};

const DAC_READ: u16 = 0x3C7;
const DAC_WRITE: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;
const ATTRIBUTES: u16 = 0x3C0;
const HIDDEN_CURSOR: u8 = 0x20;

pub fn handle_interrupt(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    if matches!(registers.byte(AH), 0x00 | 0x02 | 0x05..=0x07 | 0x09..=0x0C | 0x10) {
        runtime.console.use_screen();
    }
    let machine = &mut runtime.console.machine;
    let ((columns, rows), (row, column)) = (machine.text.size(), machine.text.position());
    let byte = |register| usize::from(registers.byte(register));
    let point = (registers.get(CX).into(), registers.get(DX).into());
    match registers.byte(AH) {
        0x00 => set_mode(machine, registers.byte(AL) & 0x7F)
            .ok_or_else(|| get_unavailable_error(0x10, registers))?,
        0x01 => {
            let [top, bottom] = [CH, CL].map(|line| Some(i32::from(registers.byte(line) & 31)));
            let visible = registers.byte(CH) & HIDDEN_CURSOR == 0;
            screen::locate(runtime, None, None, Some(visible.into()), top, bottom)?;
        }
        0x02 => machine.text.move_to(byte(DH).min(rows - 1), byte(DL).min(columns - 1)),
        0x03 => registers.set_all([DH, DL, CX], [row as u16, column as u16, 0x0607]),
        0x05 => {
            let (active, visible) =
                (machine.text.selected_pages().0, byte(AL) % machine.text.page_count());
            machine.text.select_pages(active, visible);
            machine.graphics.select_pages(active, visible);
        }
        0x06 | 0x07 => scroll(machine, registers),
        0x08 => {
            let cell = machine.text.active_rows()[row][column];
            registers.set(AX, u16::from_le_bytes([cell.byte(), cell.attribute()]));
        }
        0x09 | 0x0A => repeat_character(machine, registers),
        // The border, which no display shows, and the CGA's colours.
        0x0B if byte(BH) == 1 => {
            machine.graphics.palette.select_cga_palette(byte(BL) % 2 == 1, false)
        }
        0x0B => {}
        0x0C if machine.graphics.mode().is_some() => {
            let color = registers.byte(AL) & machine.graphics.highest_color();
            machine.graphics.unclipped_canvas().plot(point, color);
        }
        0x0D if machine.graphics.mode().is_some() => {
            registers.set(AL, machine.graphics.unclipped_canvas().color_at(point).unwrap_or(0));
        }
        0x0E => runtime.console.print(&[registers.byte(AL)])?,
        0x0F => {
            let page = machine.text.selected_pages().1;
            registers
                .set_all([AL, AH, BH], [machine.bios_mode().into(), columns as u16, page as u16]);
        }
        0x10 => handle_palette(runtime, registers)?,
        0x11 => handle_font(runtime, registers)?,
        // The adapter is a colour VGA with 256 KB.
        0x12 if byte(BL) == 0x10 => registers.set_all([BX, CX], [0x0003, 0x0009]),
        0x1A => registers.set_all([AL, BX], [0x1A, 0x0008]),
        // Unsupported functions, which it reports by leaving AL unchanged.
        0x12 | 0x1B.. => {}
        _ => return Err(get_unavailable_error(0x10, registers)),
    }
    Ok(())
}

fn set_mode(machine: &mut Machine, number: u8) -> Option<()> {
    match number {
        0 | 1 => machine.resize(None, 40, 25),
        2 | 3 | 7 => machine.resize(None, 80, 25),
        _ => machine.set_video_mode(Some(Mode::from_bios(number)?)),
    }
    Some(())
}

/// Scrolls a rectangle of cells up or down by AL rows, or clears it if AL is 0.
fn scroll(machine: &mut Machine, registers: &Registers) {
    let byte = |register| usize::from(registers.byte(register));
    let (columns, rows) = machine.text.size();
    let mut lines: Vec<_> = (byte(CH)..rows.min(byte(DH) + 1)).collect();
    if registers.byte(AH) == 7 {
        lines.reverse();
    }
    for (index, &row) in lines.iter().enumerate() {
        let source = lines.get(index + byte(AL)).filter(|_| byte(AL) != 0);
        for column in byte(CL)..columns.min(byte(DL) + 1) {
            let moved = source.map(|&source| machine.text.active_rows()[source][column]);
            machine.set_cell(row, column, moved.unwrap_or(Cell::blank(registers.byte(BH))));
        }
    }
}

/// The cursor stays where it is.
fn repeat_character(machine: &mut Machine, registers: &Registers) {
    let ((columns, rows), (row, column)) = (machine.text.size(), machine.text.position());
    let keeps_colors = registers.byte(AH) == 0x0A && machine.graphics.mode().is_none();
    for index in (row * columns + column..rows * columns).take(registers.get(CX).into()) {
        let (row, column) = (index / columns, index % columns);
        let old_attribute = machine.text.active_rows()[row][column].attribute();
        let attribute = if keeps_colors { old_attribute } else { registers.byte(BL) };
        machine.set_cell(row, column, Cell::new(Glyph::Byte(registers.byte(AL)), attribute));
    }
}

fn handle_palette(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    let (function, levels) = (registers.byte(AL), [DH, CH, CL]);
    let table = registers.address(ES, DX);
    let table = (0..3 * registers.get(CX).min(256)).map(|index| table.wrapping_add(index));
    match function {
        0x10 | 0x12 => runtime.write_port(DAC_WRITE, registers.byte(BL)),
        0x15 | 0x17 => runtime.write_port(DAC_READ, registers.byte(BL)),
        _ => runtime.console.machine.graphics.reset_flip_flop(),
    }
    match function {
        0x00 => [BL, BH]
            .into_iter()
            .for_each(|half| runtime.write_port(ATTRIBUTES, registers.byte(half))),
        // The border.
        0x01 => {}
        0x03 => runtime.console.machine.text.blinks = registers.byte(BL) != 0,
        0x10 => {
            levels.into_iter().for_each(|level| runtime.write_port(DAC_DATA, registers.byte(level)))
        }
        0x12 => table.for_each(|address| {
            let level = runtime.peek(address);
            runtime.write_port(DAC_DATA, level);
        }),
        0x15 => {
            levels.into_iter().for_each(|level| registers.set(level, runtime.read_port(DAC_DATA)))
        }
        0x17 => table.for_each(|address| {
            let level = runtime.read_port(DAC_DATA);
            runtime.poke(address, level);
        }),
        _ => return Err(get_unavailable_error(0x10, registers)),
    }
    Ok(())
}

fn handle_font(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    let table = registers.address(ES, BP);
    match registers.byte(AL) {
        // Only block 0 is ever displayed.
        0x00 | 0x10 if registers.byte(BL) != 0 => Ok(()),
        0x00 | 0x10 => {
            let codes = (registers.byte(DL)..=u8::MAX).take(registers.get(CX).into());
            fonts::load_glyphs(runtime, table, registers.get(BH), codes);
            Ok(())
        }
        0x12 => screen::resize(runtime, None, Some(50)),
        0x04 | 0x14 => {
            runtime.console.machine.graphics.loaded_glyphs.remove_program_glyphs();
            screen::resize(runtime, None, Some(25))
        }
        0x20 => {
            runtime.library.glyph_vector = Some(table);
            Ok(())
        }
        0x21 => {
            fonts::load_glyphs(runtime, table, registers.get(CL), 0..=u8::MAX);
            Ok(())
        }
        // The ROM's fonts, for the graphics modes.
        0x22..=0x24 => {
            runtime.console.machine.graphics.loaded_glyphs.remove_program_glyphs();
            Ok(())
        }
        0x30 => {
            let font = match registers.byte(BH) {
                0 | 4 => bios::get_upper_font_address(),
                2 | 5 => bios::get_font_address(14),
                3 => bios::get_font_address(8),
                _ => bios::get_font_address(16),
            };
            let (height, rows) = (
                runtime.console.machine.graphics.glyph_height(),
                runtime.console.machine.text.size().1,
            );
            registers.set_all(
                [ES, BP, CX, DL],
                [font.segment, font.offset, height as u16, rows as u16 - 1],
            );
            Ok(())
        }
        _ => Err(get_unavailable_error(0x10, registers)),
    }
}
