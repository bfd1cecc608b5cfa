//! CALL INTERRUPT: the services of the BIOS, of DOS and of the mouse driver that programs use.
//!
//! A query for an absent driver or device returns "not installed". An unsupported request is an
//! error.

mod dos;
mod handles;
mod mouse;
mod video;

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::address::{Address, DATA_SEGMENT};
use qbide_machine::cpu::registers::*;
use qbide_machine::keyboard::Keystroke;

pub use self::dos::Dos;
use super::bios;
use super::ports::to_bcd;
use crate::library::Runtime;
use crate::library::process::time::split_time;
use crate::value::VariableBytes;

/// The fields of RegTypeX. RegType lacks the last two.
const FIELDS: [Register; 10] = [AX, BX, CX, DX, BP, SI, DI, FLAGS, DS, ES];
/// In a segment's field, this leaves the register as it is.
const SAME_SEGMENT: u16 = 0xFFFF;

/// `input` and `output` hold INTEGERs in the order of RegType, or with `has_segments` of RegTypeX.
/// They may be the same variable.
pub fn call_interrupt(
    runtime: &mut Runtime,
    number: i32,
    input: VariableBytes,
    output: VariableBytes,
    has_segments: bool,
) -> Result<()> {
    let number = check_range("an interrupt's number", number, 0..=255)?;
    let (fields, size) =
        (&FIELDS[..if has_segments { 10 } else { 8 }], runtime.integer_bits() as usize / 8);
    let mut registers = Registers::default();
    for (index, &register) in fields.iter().enumerate() {
        let mut bytes = [0; 4];
        if input.read(index * size, &mut bytes[..size]) {
            registers.set(register, u16::from_le_bytes([bytes[0], bytes[1]]));
        }
    }
    for segment in [DS, ES] {
        if !has_segments || registers.get(segment) == SAME_SEGMENT {
            registers.set(segment, DATA_SEGMENT);
        }
    }
    registers.set(FLAGS, INTERRUPTS);
    dispatch_interrupt(runtime, number, &mut registers)?;
    runtime.library.memory.check_accesses()?;
    for (index, &register) in fields.iter().enumerate() {
        output
            .write(index * size, &i32::from(registers.get(register) as i16).to_le_bytes()[..size]);
    }
    Ok(())
}

pub fn dispatch_interrupt(
    runtime: &mut Runtime,
    number: u8,
    registers: &mut Registers,
) -> Result<()> {
    runtime.console.service_pending();
    let read_bios_word =
        |runtime: &mut Runtime, offset| runtime.peek_word(Address { segment: 0x40, offset });
    match (number, registers.byte(AH)) {
        (0x10, _) => video::handle_interrupt(runtime, registers)?,
        (0x11, _) => registers.set(AX, read_bios_word(runtime, 0x10)),
        (0x12, _) => registers.set(AX, read_bios_word(runtime, 0x13)),
        (0x15, 0x86) => {
            let microseconds = u64::from(registers.get(CX)) << 16 | u64::from(registers.get(DX));
            runtime
                .console
                .wait_until(runtime.console.now() + std::time::Duration::from_micros(microseconds));
        }
        // Raw disks and the other system services fail.
        (0x13 | 0x15, _) => {
            registers.set(AH, 0x86_u8);
            registers.set_flag(CARRY, true);
        }
        (0x16, _) => handle_keyboard(runtime, registers)?,
        // The printer is ready.
        (0x17, 1 | 2) => registers.set(AH, 0x90_u8),
        (0x1A, _) => handle_clock(runtime, registers)?,
        (0x21, _) => dos::handle_interrupt(runtime, registers)?,
        (0x28, _) | (0x2F, 0x16) => runtime.console.pace_wait(false),
        // No resident program is installed.
        (0x2F, _) => {}
        (0x33, _) => mouse::handle_interrupt(runtime, registers)?,
        // There is no expanded memory.
        (0x67, _) => registers.set(AH, 0x80_u8),
        _ => return Err(get_unavailable_error(number, registers)),
    }
    Ok(())
}

fn get_unavailable_error(number: u8, registers: &Registers) -> BasicError {
    let reason = format_args!("interrupt &H{number:X} with AX = &H{:X}", registers.get(AX));
    BasicError::FEATURE_UNAVAILABLE.because(reason)
}

fn handle_keyboard(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    let code = |key: &Keystroke| u16::from_le_bytes([key.text[0], key.scan]);
    match registers.byte(AH) {
        0x00 | 0x10 => registers.set(AX, code(&runtime.console.read_key()?)),
        0x01 | 0x11 => {
            let waiting = runtime.console.poll_key().map(code);
            registers.set_flag(ZERO, waiting.is_none());
            registers.set(AX, waiting.unwrap_or(registers.get(AX)));
        }
        0x02 | 0x12 => registers.set(AX, bios::read_shift_state(runtime)),
        // The key repeat rate is the host's setting.
        0x03 => {}
        0x05 => {
            let (character, scan) = (registers.byte(CL), registers.byte(CH));
            crate::value::set_has_no_key(false);
            let text = [character, scan];
            runtime
                .console
                .machine
                .keyboard
                .push(&text[..if character == 0 { 2 } else { 1 }], scan);
            registers.set(AL, 0_u8);
        }
        _ => return Err(get_unavailable_error(0x16, registers)),
    }
    Ok(())
}

fn handle_clock(runtime: &mut Runtime, registers: &mut Registers) -> Result<()> {
    let digits = |number| u16::from(to_bcd(number));
    match registers.byte(AH) {
        0 => {
            let ticks = bios::read_ticks(runtime);
            registers.set_all([CX, DX, AL], [(ticks >> 16) as u16, ticks as u16, 0]);
        }
        2 => registers.set_all([CH, CL, DH], split_time(runtime.read_wall_clock()).map(digits)),
        4 => {
            let date = runtime.console.clock.date();
            let parts = [date.year / 100, date.year % 100, date.month, date.day];
            registers.set_all([CH, CL, DH, DL], parts.map(|part| digits(part as u8)));
        }
        _ => return Err(get_unavailable_error(0x1A, registers)),
    }
    Ok(())
}
