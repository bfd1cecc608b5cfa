//! An 8086, for the short routines that CALL ABSOLUTE runs.
//!
//! Programs reach the mouse and copy memory with dozens of different routines, so these are
//! interpreted and not recognised. They see only the virtual machine. Decimal arithmetic, the
//! coprocessor and the 386's instructions are refused.

mod arithmetic;
mod jumps;
mod moves;
mod operands;
pub mod registers;

use qbide_abi::{BasicError, Result};

use self::arithmetic::{AND, SUBTRACT, Width};
use self::operands::{Operand, general_register, segment_register};
use self::registers::*;
use crate::address::{Address, DATA_SEGMENT};

/// What the processor is connected to.
pub trait Bus {
    fn peek(&mut self, address: Address) -> u8;
    fn poke(&mut self, address: Address, value: u8);
    fn read_port(&mut self, port: u16) -> u8;
    fn write_port(&mut self, port: u16, value: u8);
    fn interrupt(&mut self, number: u8, registers: &mut Registers) -> Result<()>;
}

/// The return address that ends the routine.
const RETURN_ADDRESS: Address = Address { segment: 0xF000, offset: 0xFFF0 };
/// A routine that runs longer is waiting for hardware that is not there.
const MAX_STEPS: u32 = 50_000_000;

struct Cpu<'a, B> {
    bus: &'a mut B,
    registers: Registers,
    /// The prefixes of the current instruction.
    segment_override: Option<Register>,
    repeat: Option<u8>,
    steps: u32,
    interrupt: Option<u8>,
}

/// Makes a far call, with `arguments` pushed in order.
pub fn call(bus: &mut impl Bus, routine: Address, arguments: &[u16]) -> Result<()> {
    let mut registers = Registers::default();
    registers.set_all([DS, ES, SS], [DATA_SEGMENT; 3]);
    registers.set_all([CS, IP, FLAGS], [RETURN_ADDRESS.segment, RETURN_ADDRESS.offset, INTERRUPTS]);
    let mut cpu =
        Cpu { bus, registers, segment_override: None, repeat: None, steps: 0, interrupt: None };
    arguments.iter().for_each(|&argument| cpu.push(argument));
    cpu.far_call([routine.offset, routine.segment]);
    while cpu.registers.address(CS, IP) != RETURN_ADDRESS {
        cpu.step()?;
    }
    Ok(())
}

impl<B: Bus> Cpu<'_, B> {
    fn step(&mut self) -> Result<()> {
        let refuse = |why: &str| Err(BasicError::FEATURE_UNAVAILABLE.because(why));
        let at = self.registers.address(CS, IP);
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return refuse("the machine code does not return");
        }
        if self.read(Operand::Memory(at), 16) == 0 {
            return refuse(&format!("there is no machine code at {at}"));
        }
        let opcode = self.fetch(8) as u8;
        match opcode {
            0x26 | 0x2E | 0x36 | 0x3E => {
                self.segment_override = Some(segment_register(opcode >> 3))
            }
            0xF2 | 0xF3 => self.repeat = Some(opcode),
            _ if self.execute(opcode).is_some() => {
                (self.segment_override, self.repeat) = (None, None)
            }
            _ => return refuse(&format!("the instruction &H{opcode:02X} at {at} cannot run here")),
        }
        self.interrupt
            .take()
            .map_or(Ok(()), |number| self.bus.interrupt(number, &mut self.registers))
    }

    /// Returns `None` for an unsupported opcode, as do the opcode groups that it calls.
    fn execute(&mut self, opcode: u8) -> Option<()> {
        let width = if opcode % 2 == 1 { 16 } else { 8 };
        match opcode {
            0x00..=0x3F if opcode & 7 < 6 => self.binary(opcode, width),
            0x40..=0x4F => self.update(general_register(opcode & 7, 16), 16, |cpu, value| {
                cpu.increment_or_decrement(value, opcode >= 0x48, 16)
            }),
            0x80..=0x83 => {
                let (operation, target) = self.operands(width);
                let b = if opcode == 0x83 { self.fetch_short() } else { self.fetch(width) };
                self.update(target, width, |cpu, a| cpu.calculate(operation, a, b, width));
            }
            0x84 | 0x85 => {
                let (register, other) = self.operands(width);
                let bits = self.read(general_register(register, width), width);
                self.test(other, bits, width);
            }
            0xA8 | 0xA9 => {
                let bits = self.fetch(width);
                self.test(general_register(0, width), bits, width);
            }
            0xC0 | 0xC1 | 0xD0..=0xD3 => self.shift(opcode, width),
            0xF6 | 0xF7 => self.unary(width)?,
            0xFE | 0xFF => self.indirect(width)?,
            0xA4..=0xA7 | 0xAA..=0xAF => self.string(opcode, width),
            0xE4..=0xE7 | 0xEC..=0xEF => self.port(opcode, width),
            0xF5 => self.registers.set_flag(CARRY, !self.registers.flag(CARRY)),
            0xF8..=0xFD => {
                let flag = [CARRY, INTERRUPTS, DIRECTION][usize::from(opcode - 0xF8) / 2];
                self.registers.set_flag(flag, opcode % 2 == 1);
            }
            _ => self
                .transfer(opcode, width)
                .or_else(|| self.stack(opcode))
                .or_else(|| self.jump(opcode))?,
        }
        Some(())
    }

    fn update(
        &mut self,
        target: Operand,
        width: Width,
        change: impl FnOnce(&mut Registers, u16) -> u16,
    ) {
        let before = self.read(target, width);
        let after = change(&mut self.registers, before);
        if after != before {
            self.write(target, width, after);
        }
    }

    /// The target and the source of an instruction whose direction bit selects which is the
    /// register.
    fn directed(&mut self, opcode: u8, width: Width) -> (Operand, Operand) {
        let (register, other) = self.operands(width);
        if opcode & 2 == 0 {
            (other, general_register(register, width))
        } else {
            (general_register(register, width), other)
        }
    }

    fn binary(&mut self, opcode: u8, width: Width) {
        let (target, b) = if opcode & 4 == 0 {
            let (target, source) = self.directed(opcode, width);
            (target, self.read(source, width))
        } else {
            (general_register(0, width), self.fetch(width))
        };
        self.update(target, width, |cpu, a| cpu.calculate(opcode >> 3, a, b, width));
    }

    fn test(&mut self, operand: Operand, bits: u16, width: Width) {
        let value = self.read(operand, width);
        self.registers.calculate(AND, value, bits, width);
    }

    fn shift(&mut self, opcode: u8, width: Width) {
        let (operation, target) = self.operands(width);
        let count = match opcode {
            0xC0 | 0xC1 => self.fetch(8) as u8,
            0xD0 | 0xD1 => 1,
            _ => self.registers.byte(CL),
        };
        self.update(target, width, |cpu, value| cpu.shift(operation, value, count, width));
    }

    /// TEST, NOT, NEG, multiplying and dividing.
    fn unary(&mut self, width: Width) -> Option<()> {
        match self.operands(width) {
            (0 | 1, operand) => {
                let bits = self.fetch(width);
                self.test(operand, bits, width);
            }
            (2, operand) => self.update(operand, width, |_, value| !value),
            (3, operand) => {
                self.update(operand, width, |cpu, value| cpu.calculate(SUBTRACT, 0, value, width))
            }
            (operation, operand) => {
                let by = self.read(operand, width);
                self.registers.multiply_or_divide(operation, by, width)?;
            }
        }
        Some(())
    }

    /// INC, DEC, CALL, JMP and PUSH, of any operand.
    fn indirect(&mut self, width: Width) -> Option<()> {
        let (operation, operand) = self.operands(width);
        let value = self.read(operand, width);
        match operation {
            0 | 1 => self.update(operand, width, |cpu, value| {
                cpu.increment_or_decrement(value, operation == 1, width)
            }),
            2 => {
                self.save(&[IP]);
                self.registers.set(IP, value);
            }
            3 => self.read_pointer(operand).map(|pointer| self.far_call(pointer))?,
            4 => self.registers.set(IP, value),
            5 => self
                .read_pointer(operand)
                .map(|pointer| self.registers.set_all([IP, CS], pointer))?,
            6 => self.push(value),
            _ => return None,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests;
