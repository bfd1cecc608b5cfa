//! The interpreter's own variables at the bottom of the data segment, which programs PEEK and POKE.

use qbide_machine::address::DATA_SEGMENT;

use crate::library::Runtime;

pub const START: usize = DATA_SEGMENT as usize * 16;
pub const END: usize = START + 0x80;

const WIDTH: usize = 0x29;
/// The only way to choose the colour of text in SCREEN 1.
const TEXT_COLOR: usize = 0x4E;
const ROW: usize = 0x56;
const COLUMN: usize = 0x57;
/// The bounds of the scrolling rows. Programs set these before there was VIEW PRINT.
const TOP_ROW: usize = 0x5B;
const BOTTOM_ROW: usize = 0x5C;
/// `POKE 106, 0` empties the keyboard buffer. Programs kept doing that in QuickBASIC.
const PENDING_KEYS: usize = 0x6A;

pub fn read(runtime: &mut Runtime, address: usize) -> u8 {
    let text = &runtime.console.machine.text;
    match address - START {
        _ if !runtime.dialect().has_screen_workspace => runtime.library.memory.read(address),
        WIDTH => text.size().0 as u8,
        TEXT_COLOR => text.attribute,
        ROW => text.position().0 as u8 + 1,
        COLUMN => text.position().1 as u8 + 1,
        TOP_ROW => text.scrolling_rows().start as u8 + 1,
        BOTTOM_ROW => text.scrolling_rows().end as u8,
        _ => runtime.library.memory.read(address),
    }
}

pub fn write(runtime: &mut Runtime, address: usize, value: u8) {
    let (is_mapped, machine) =
        (runtime.dialect().has_screen_workspace, &mut runtime.console.machine);
    let (rows, row) = (machine.text.scrolling_rows(), usize::from(value));
    match address - START {
        PENDING_KEYS if value == 0 => machine.keyboard.buffer.clear(),
        TEXT_COLOR if is_mapped => machine.text.attribute = value,
        TOP_ROW if is_mapped && (1..=rows.end).contains(&row) => {
            machine.text.view = Some(row - 1..rows.end)
        }
        BOTTOM_ROW if is_mapped && (rows.start + 1..=machine.text.size().1).contains(&row) => {
            machine.text.view = Some(rows.start..row);
        }
        _ => runtime.library.memory.write(address, value),
    }
}
