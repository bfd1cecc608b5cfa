//! Interrupt 33h: the mouse driver.

use qbide_abi::Result;
use qbide_machine::cpu::registers::*;
use qbide_machine::mouse::Point;

use super::get_unavailable_error;
use crate::library::Runtime;

const INSTALLED: u16 = 0xFFFF;
const BUTTON_COUNT: u16 = 2;
/// Version 6.26, of a PS/2 mouse.
const VERSION_AND_KIND: [u16; 2] = [0x0626, 0x0400];
const DEFAULT_SENSITIVITY: u16 = 50;

pub fn handle_interrupt(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    runtime.console.use_mouse();
    runtime.console.play_due_steps();
    let function = registers.get(AX);
    let (screen, is_text) = (
        runtime.console.machine.mouse_screen_size(),
        runtime.console.machine.graphics.mode().is_none(),
    );
    // On the text screen, the pointer is always at the corner of a cell.
    let step = if is_text { [screen[0] / runtime.console.width() as i16, 8] } else { [1, 1] };
    let snap_to_cell =
        |point: Point| [0, 1].map(|axis| (point[axis] / step[axis] * step[axis]) as u16);
    let (mouse, pair) = (
        &mut runtime.console.machine.mouse,
        [CX, DX].map(|register| registers.get(register) as i16),
    );
    match function {
        0x00 | 0x21 => {
            mouse.reset(screen);
            registers.set_all([AX, BX], [INSTALLED, BUTTON_COUNT]);
        }
        0x03 => {
            registers.set(BX, mouse.take_buttons());
            registers.set_all([CX, DX], snap_to_cell(mouse.position()));
        }
        0x04 => mouse.set_position(pair),
        0x05 | 0x06 => {
            let clicks = mouse.take_clicks(registers.get(BX).into(), function == 5);
            registers.set_all([AX, BX], [mouse.buttons.into(), clicks.count]);
            registers.set_all([CX, DX], snap_to_cell(clicks.position));
        }
        0x07 | 0x08 => mouse.set_limits(usize::from(function - 7), pair),
        0x0B => registers.set_all([CX, DX], mouse.take_motion().map(|distance| distance as u16)),
        0x1B => registers.set_all([BX, CX, DX], [DEFAULT_SENSITIVITY; 3]),
        0x24 => registers.set_all([BX, CX], VERSION_AND_KIND),
        // The host controls the pointer's visibility, shape and speed.
        0x01 | 0x02 | 0x09 | 0x0A | 0x0F | 0x10 | 0x13 | 0x1A | 0x1C | 0x1D | 0x1F | 0x20 => {}
        _ => return Err(get_unavailable_error(0x33, registers)),
    }
    Ok(())
}
