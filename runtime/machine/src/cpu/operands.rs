//! Instruction fetch, ModR/M decoding, and access to operands and the stack.

use super::arithmetic::Width;
use super::registers::{BP, BX, CS, DI, DS, IP, Register, SI, SP, SS};
use super::{Bus, Cpu};
use crate::address::Address;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

pub(super) fn general_register(number: u8, width: Width) -> Operand {
    Operand::Register(if width == 8 { Register::Byte(number) } else { Register::Word(number) })
}

pub(super) fn segment_register(number: u8) -> Register {
    Register::Word(8 + number % 4)
}

impl<B: Bus> Cpu<'_, B> {
    pub(super) fn fetch(&mut self, width: Width) -> u16 {
        let address = self.registers.address(CS, IP);
        self.registers.advance(IP, width as i16 / 8);
        self.read(Operand::Memory(address), width)
    }

    /// Fetches a byte and sign-extends it.
    pub(super) fn fetch_short(&mut self) -> u16 {
        self.fetch(8) as i8 as u16
    }

    /// `offset` in the segment of an override prefix, or else in `default_segment`.
    pub(super) fn data(&self, default_segment: Register, offset: u16) -> Operand {
        let segment = self.registers.get(self.segment_override.unwrap_or(default_segment));
        Operand::Memory(Address { segment, offset })
    }

    /// Decodes the ModR/M byte: its `reg` field, and the operand that the other fields name.
    pub(super) fn operands(&mut self, width: Width) -> (u8, Operand) {
        const SUMS: [&[Register]; 8] =
            [&[BX, SI], &[BX, DI], &[BP, SI], &[BP, DI], &[SI], &[DI], &[BP], &[BX]];
        let byte = self.fetch(8) as u8;
        let (middle, sum) = (byte >> 3 & 7, SUMS[usize::from(byte & 7)]);
        let (sum, displacement) = match byte >> 6 {
            0 if sum == [BP] => (&[][..], self.fetch(16)),
            0 => (sum, 0),
            1 => (sum, self.fetch_short()),
            2 => (sum, self.fetch(16)),
            _ => return (middle, general_register(byte & 7, width)),
        };
        let terms = sum.iter().map(|&register| self.registers.get(register));
        let offset = terms.fold(displacement, u16::wrapping_add);
        (middle, self.data(if sum.contains(&BP) { SS } else { DS }, offset))
    }

    pub(super) fn read(&mut self, operand: Operand, width: Width) -> u16 {
        match operand {
            Operand::Register(register) => self.registers.get(register),
            Operand::Memory(address) if width == 8 => self.bus.peek(address).into(),
            Operand::Memory(address) => {
                u16::from_le_bytes([self.bus.peek(address), self.bus.peek(address.wrapping_add(1))])
            }
        }
    }

    pub(super) fn write(&mut self, operand: Operand, width: Width, value: u16) {
        match operand {
            Operand::Register(register) => self.registers.set(register, value),
            Operand::Memory(address) => {
                for (index, byte) in (0..width as u16 / 8).zip(value.to_le_bytes()) {
                    self.bus.poke(address.wrapping_add(index), byte);
                }
            }
        }
    }

    pub(super) fn copy(&mut self, to: Operand, from: Operand, width: Width) {
        let value = self.read(from, width);
        self.write(to, width, value);
    }

    /// An offset and then a segment.
    pub(super) fn read_pointer(&mut self, operand: Operand) -> Option<[u16; 2]> {
        let Operand::Memory(address) = operand else { return None };
        Some([0, 2].map(|offset| self.read(Operand::Memory(address.wrapping_add(offset)), 16)))
    }

    pub(super) fn push(&mut self, value: u16) {
        self.registers.advance(SP, -2);
        self.write(Operand::Memory(self.registers.address(SS, SP)), 16, value);
    }

    pub(super) fn pop(&mut self) -> u16 {
        let top = self.registers.address(SS, SP);
        self.registers.advance(SP, 2);
        self.read(Operand::Memory(top), 16)
    }

    pub(super) fn save(&mut self, registers: &[Register]) {
        registers.iter().for_each(|&register| self.push(self.registers.get(register)));
    }

    pub(super) fn restore(&mut self, registers: &[Register]) {
        for &register in registers {
            let value = self.pop();
            self.registers.set(register, value);
        }
    }
}
