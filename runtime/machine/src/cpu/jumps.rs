//! The instructions that jump, call, return and interrupt.

use super::registers::{CS, CX, FLAGS, IP, SP, ZERO};
use super::{Bus, Cpu};

impl<B: Bus> Cpu<'_, B> {
    pub(super) fn jump(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            0x70..=0x7F => self.short_jump(self.registers.is_condition_met(opcode & 15)),
            0xE0..=0xE2 => {
                let goes_on = self.registers.advance(CX, -1) != 1;
                self.short_jump(
                    goes_on && (opcode == 0xE2 || self.registers.flag(ZERO) == (opcode == 0xE1)),
                );
            }
            0xE3 => self.short_jump(self.registers.get(CX) == 0),
            0xEB => self.short_jump(true),
            0xE8 | 0xE9 => {
                let distance = self.fetch(16);
                self.save(if opcode == 0xE8 { &[IP] } else { &[] });
                self.registers.advance(IP, distance as i16);
            }
            0x9A | 0xEA => {
                let pointer = [self.fetch(16), self.fetch(16)];
                self.save(if opcode == 0x9A { &[CS, IP] } else { &[] });
                self.registers.set_all([IP, CS], pointer);
            }
            0xC2 | 0xC3 | 0xCA | 0xCB => {
                let arguments = if opcode.is_multiple_of(2) { self.fetch(16) } else { 0 };
                self.restore(if opcode < 0xCA { &[IP] } else { &[IP, CS] });
                self.registers.advance(SP, arguments as i16);
            }
            0xCD => self.interrupt = Some(self.fetch(8) as u8),
            0xCF => self.restore(&[IP, CS, FLAGS]),
            _ => return None,
        }
        Some(())
    }

    fn short_jump(&mut self, taken: bool) {
        let distance = self.fetch_short();
        self.registers.advance(IP, if taken { distance as i16 } else { 0 });
    }

    pub(super) fn far_call(&mut self, pointer: [u16; 2]) {
        self.save(&[CS, IP]);
        self.registers.set_all([IP, CS], pointer);
    }
}
