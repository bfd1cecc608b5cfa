use super::*;
use crate::address::SIZE;

/// Plain memory, and the registers at the last interrupt.
struct MockBus(Vec<u8>, Registers);

impl Bus for MockBus {
    fn peek(&mut self, address: Address) -> u8 {
        self.0[address.linear()]
    }

    fn poke(&mut self, address: Address, value: u8) {
        self.0[address.linear()] = value;
    }

    fn read_port(&mut self, port: u16) -> u8 {
        self.0[usize::from(port)]
    }

    fn write_port(&mut self, port: u16, value: u8) {
        self.0[usize::from(port)] = value;
    }

    fn interrupt(&mut self, _: u8, registers: &mut Registers) -> Result<()> {
        self.1 = registers.clone();
        Ok(())
    }
}

/// AX and DX after some code, given in hexadecimal, which is passed 7 and then 9.
fn run(code: &str) -> Result<[u16; 2]> {
    let mut board = MockBus(vec![0; SIZE], Registers::default());
    let routine = Address { segment: 0x3000, offset: 0 };
    for (offset, byte) in (0..).zip(format!("{code} CD 00 CA 04 00").split_whitespace()) {
        board.poke(routine.wrapping_add(offset), u8::from_str_radix(byte, 16).unwrap());
    }
    call(&mut board, routine, &[7, 9])?;
    Ok([AX, DX].map(|register| board.1.get(register)))
}

#[test]
fn arguments_are_above_the_return_address() {
    // push bp; mov bp, sp; mov ax, [bp+8]; imul word [bp+6]; neg ax; cwd; pop bp
    assert_eq!(run("55 89 E5 8B 46 08 F7 6E 06 F7 D8 99 5D"), Ok([-63_i16 as u16, 0xFFFF]));
}

#[test]
fn a_loop_adds_with_carry() {
    // mov cx, 1000; again: add ax, cx; adc dx, 0; loop again
    assert_eq!(run("B9 E8 03 01 C8 83 D2 00 E2 F9"), Ok([(500_500 % 65_536) as u16, 7]));
}

#[test]
fn signed_and_unsigned_comparisons_differ() {
    // mov al, -1; cmp al, 1; jl over; inc dx; over: jb out; inc ah; out:
    assert_eq!(run("B0 FF 3C 01 7C 01 42 72 02 FE C4"), Ok([0x01FF, 0]));
}

#[test]
fn strings_are_filled_copied_and_searched() {
    // mov ax, 4241h; mov cx, 3; rep stosw; mov cx, 6; rep movsb; xor di, di; xor al, al;
    // dec cx; repne scasb; mov dx, di; mov ax, [9]
    let code = "B8 41 42 B9 03 00 F3 AB B9 06 00 F3 A4 31 FF 30 C0 49 F2 AE 89 FA A1 09 00";
    assert_eq!(run(code), Ok([0x4142, 13]));
}

#[test]
fn bits_shift_and_a_word_fills_two_ports() {
    // mov ax, 8001h; rol ax, 1; shl ax, 8; out 60h, ax; in al, 61h; mov dx, -8; sar dx, 1
    assert_eq!(run("B8 01 80 D1 C0 C1 E0 08 E7 60 E4 61 BA F8 FF D1 FA"), Ok([0x0303, 0xFFFC]));
}

#[test]
fn what_cannot_run_is_refused() {
    for code in ["66 90", "F7 F1", "EB 20"] {
        assert_eq!(run(code).map_err(|error| error.number), Err(73), "{code}");
    }
}
