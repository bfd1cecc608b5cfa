//! The processor's registers, indexed by their encoding in instructions.

use crate::address::Address;

/// A register of 16 bits or of 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// The eight general registers, then the four segments, the flags and the instruction pointer.
    Word(u8),
    /// The low halves of the first four, then their high halves.
    Byte(u8),
}

macro_rules! name {
    ($size:ident: $($name:ident $number:literal)*) => {
        $(pub const $name: Register = Register::$size($number);)*
    };
}

name!(Word: AX 0 CX 1 DX 2 BX 3 SP 4 BP 5 SI 6 DI 7 ES 8 CS 9 SS 10 DS 11 FLAGS 12 IP 13);
name!(Byte: AL 0 CL 1 DL 2 BL 3 AH 4 CH 5 DH 6 BH 7);

pub const CARRY: u16 = 0x001;
pub const PARITY: u16 = 0x004;
pub const ZERO: u16 = 0x040;
pub const SIGN: u16 = 0x080;
pub const INTERRUPTS: u16 = 0x200;
pub const DIRECTION: u16 = 0x400;
pub const OVERFLOW: u16 = 0x800;

#[derive(Clone, Debug, Default)]
pub struct Registers([u16; 14]);

impl Registers {
    pub fn get(&self, register: Register) -> u16 {
        match register {
            Register::Word(number) => self.0[usize::from(number)],
            Register::Byte(number) => self.0[usize::from(number % 4)] >> (number / 4 * 8) & 0xFF,
        }
    }

    pub fn byte(&self, register: Register) -> u8 {
        self.get(register) as u8
    }

    pub fn set(&mut self, register: Register, value: impl Into<u16>) {
        match register {
            Register::Word(number) => self.0[usize::from(number)] = value.into(),
            Register::Byte(number) => {
                let (word, shift) = (&mut self.0[usize::from(number % 4)], number / 4 * 8);
                *word = *word & !(0xFF << shift) | (value.into() & 0xFF) << shift;
            }
        }
    }

    pub fn set_all<const N: usize>(&mut self, registers: [Register; N], values: [u16; N]) {
        registers.into_iter().zip(values).for_each(|(register, value)| self.set(register, value));
    }

    /// Adds `delta` to `register`, and returns its previous value.
    pub fn advance(&mut self, register: Register, delta: i16) -> u16 {
        let before = self.get(register);
        self.set(register, before.wrapping_add_signed(delta));
        before
    }

    pub fn address(&self, segment: Register, offset: Register) -> Address {
        Address { segment: self.get(segment), offset: self.get(offset) }
    }

    pub fn flag(&self, flag: u16) -> bool {
        self.get(FLAGS) & flag != 0
    }

    pub fn set_flag(&mut self, flag: u16, on: bool) {
        self.set(FLAGS, self.get(FLAGS) & !flag | if on { flag } else { 0 });
    }
}
