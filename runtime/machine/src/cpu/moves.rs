//! The instructions that move data: between registers, memory, the stack and ports.

use super::arithmetic::{COMPARE, Width};
use super::operands::{Operand, general_register, segment_register};
use super::registers::*;
use super::{Bus, Cpu};

const REPEAT_WHILE_EQUAL: u8 = 0xF3;

impl<B: Bus> Cpu<'_, B> {
    /// MOV and the related transfers.
    pub(super) fn transfer(&mut self, opcode: u8, width: Width) -> Option<()> {
        let accumulator = general_register(0, width);
        match opcode {
            0x86 | 0x87 => {
                let (a, b) = self.directed(opcode, width);
                self.exchange(a, b, width);
            }
            0x90..=0x97 => {
                self.exchange(general_register(0, 16), general_register(opcode & 7, 16), 16)
            }
            0x88..=0x8B => {
                let (to, from) = self.directed(opcode, width);
                self.copy(to, from, width);
            }
            0x8C | 0x8E => {
                let (number, other) = self.operands(16);
                let register = Operand::Register(segment_register(number));
                if opcode == 0x8C {
                    self.copy(other, register, 16)
                } else {
                    self.copy(register, other, 16)
                }
            }
            0x8D => match self.operands(16) {
                (register, Operand::Memory(address)) => {
                    self.write(general_register(register, 16), 16, address.offset)
                }
                (_, Operand::Register(_)) => return None,
            },
            0x98 => self.registers.set(AX, self.registers.get(AL) as i8 as u16),
            0x99 => self.registers.set(DX, (self.registers.get(AX) as i16 >> 15) as u16),
            0x9E => self
                .registers
                .set(FLAGS, self.registers.get(FLAGS) & 0xFF00 | self.registers.get(AH)),
            0x9F => self.registers.set(AH, self.registers.byte(FLAGS)),
            0xA0..=0xA3 => {
                let offset = self.fetch(16);
                let memory = self.data(DS, offset);
                if opcode < 0xA2 {
                    self.copy(accumulator, memory, width)
                } else {
                    self.copy(memory, accumulator, width)
                }
            }
            0xB0..=0xB7 => self.load(general_register(opcode & 7, 8), 8),
            0xB8..=0xBF => self.load(general_register(opcode & 7, 16), 16),
            0xC4 | 0xC5 => {
                let (register, operand) = self.operands(16);
                let pointer = self.read_pointer(operand)?;
                self.registers.set_all(
                    [Register::Word(register), if opcode == 0xC4 { ES } else { DS }],
                    pointer,
                );
            }
            0xC6 | 0xC7 => {
                let (_, target) = self.operands(width);
                self.load(target, width);
            }
            0xD7 => {
                let offset = self.registers.get(BX).wrapping_add(self.registers.get(AL));
                self.copy(general_register(0, 8), self.data(DS, offset), 8);
            }
            _ => return None,
        }
        Some(())
    }

    fn load(&mut self, target: Operand, width: Width) {
        let value = self.fetch(width);
        self.write(target, width, value);
    }

    fn exchange(&mut self, a: Operand, b: Operand, width: Width) {
        let kept = self.read(a, width);
        self.copy(a, b, width);
        self.write(b, width, kept);
    }

    pub(super) fn stack(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            0x06 | 0x0E | 0x16 | 0x1E => self.save(&[segment_register(opcode >> 3)]),
            0x07 | 0x17 | 0x1F => self.restore(&[segment_register(opcode >> 3)]),
            0x50..=0x57 => self.save(&[Register::Word(opcode & 7)]),
            0x58..=0x5F => self.restore(&[Register::Word(opcode & 7)]),
            0x60 => self.save(&[AX, CX, DX, BX, SP, BP, SI, DI]),
            // The saved SP is skipped.
            0x61 => self.restore(&[DI, SI, BP, BX, BX, DX, CX, AX]),
            0x68 | 0x6A => {
                let value = if opcode == 0x68 { self.fetch(16) } else { self.fetch_short() };
                self.push(value);
            }
            0x8F => {
                let ((_, target), value) = (self.operands(16), self.pop());
                self.write(target, 16, value);
            }
            0x9C => self.save(&[FLAGS]),
            0x9D => self.restore(&[FLAGS]),
            0xC9 => {
                self.registers.set(SP, self.registers.get(BP));
                self.restore(&[BP]);
            }
            _ => return None,
        }
        Some(())
    }

    /// MOVS, CMPS, STOS, LODS and SCAS.
    pub(super) fn string(&mut self, opcode: u8, width: Width) {
        if self.repeat.is_none() {
            return self.string_once(opcode, width);
        }
        let compares = matches!(opcode & !1, 0xA6 | 0xAE);
        while self.registers.get(CX) != 0 {
            self.string_once(opcode, width);
            self.registers.advance(CX, -1);
            self.steps += 1;
            if compares && self.registers.flag(ZERO) != (self.repeat == Some(REPEAT_WHILE_EQUAL)) {
                break;
            }
        }
    }

    fn string_once(&mut self, opcode: u8, width: Width) {
        let stride = width as i16 / 8 * if self.registers.flag(DIRECTION) { -1 } else { 1 };
        let (mut source, mut target) = (general_register(0, width), general_register(0, width));
        if matches!(opcode & !1, 0xA4 | 0xA6 | 0xAC) {
            let offset = self.registers.advance(SI, stride);
            source = self.data(DS, offset);
        }
        if opcode & !1 != 0xAC {
            target = Operand::Memory(self.registers.address(ES, DI));
            self.registers.advance(DI, stride);
        }
        if matches!(opcode & !1, 0xA6 | 0xAE) {
            let (a, b) = (self.read(source, width), self.read(target, width));
            self.registers.calculate(COMPARE, a, b, width);
        } else {
            self.copy(target, source, width);
        }
    }

    /// IN and OUT. A word is two ports.
    pub(super) fn port(&mut self, opcode: u8, width: Width) {
        let first = if opcode < 0xEC { self.fetch(8) } else { self.registers.get(DX) };
        for (index, half) in (0..width as u16 / 8).zip([AL, AH]) {
            let port = first.wrapping_add(index);
            if opcode & 2 == 0 {
                self.registers.set(half, self.bus.read_port(port));
            } else {
                self.bus.write_port(port, self.registers.byte(half));
            }
        }
    }
}
