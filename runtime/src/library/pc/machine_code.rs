//! CALL ABSOLUTE. Its arguments are pushed one at a time, and then the routine is called.

use qbide_abi::{BasicError, Result};
use qbide_machine::address::Address;
use qbide_machine::cpu;
use qbide_machine::cpu::Bus;
use qbide_machine::cpu::registers::Registers;

use super::memory::{self, get_string_address, resolve_offset};
use crate::library::Runtime;
use crate::value::StringVariable;
use crate::value::address_space::AddressOperand;

impl Bus for Runtime {
    #[inline]
    fn peek(&mut self, address: Address) -> u8 {
        Runtime::peek(self, address)
    }

    #[inline]
    fn poke(&mut self, address: Address, value: u8) {
        Runtime::poke(self, address, value);
    }

    fn read_port(&mut self, port: u16) -> u8 {
        Runtime::read_port(self, port)
    }

    fn write_port(&mut self, port: u16, value: u8) {
        Runtime::write_port(self, port, value);
    }

    fn interrupt(&mut self, number: u8, registers: &mut Registers) -> Result<()> {
        super::interrupts::dispatch_interrupt(self, number, registers)
    }
}

/// BYVAL. The high word of a LONG goes first.
pub fn push_value(runtime: &mut Runtime, value: i64, bytes: i32) {
    let words = (0..bytes.clamp(2, 8) / 2).rev().map(|index| (value >> (16 * index)) as u16);
    runtime.library.call_arguments.extend(words);
}

pub fn push_variable(runtime: &mut Runtime, operand: AddressOperand) -> Result<()> {
    let address = runtime.library.memory.map_near_pointer(operand)?;
    runtime.library.call_arguments.push(address.offset);
    Ok(())
}

pub fn push_string(runtime: &mut Runtime, variable: StringVariable) -> Result<()> {
    get_string_address(runtime, variable).map(|it| runtime.library.call_arguments.push(it.offset))
}

pub fn push_temporary(runtime: &mut Runtime, value: i64) -> Result<()> {
    let offset = memory::store_temporary(runtime, &value.to_le_bytes())?;
    runtime.library.call_arguments.push(offset);
    Ok(())
}

pub fn call_absolute(runtime: &mut Runtime, offset: i64) -> Result<()> {
    let arguments = std::mem::take(&mut runtime.library.call_arguments);
    let result = cpu::call(runtime, resolve_offset(runtime, offset)?, &arguments);
    runtime.library.memory.check_accesses().and(result)
}

/// DEF USR
pub fn define_user_routine(runtime: &mut Runtime, offset: i64) -> Result<()> {
    memory::to_word(offset).map(|_| runtime.library.has_user_routine = true)
}

/// USR, which always fails: its routine would work on the interpreter's own memory.
pub fn call_user_routine<T>(runtime: &mut Runtime) -> Result<T> {
    Err(match runtime.library.has_user_routine {
        true => BasicError::FEATURE_UNAVAILABLE.because("USR calls machine code"),
        false => BasicError::ILLEGAL_FUNCTION_CALL.because("USR needs DEF USR first"),
    })
}
