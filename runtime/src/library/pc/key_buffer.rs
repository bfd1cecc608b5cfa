//! The BIOS's ring buffer of keys, as a view of the keyboard's queue.
//!
//! The head stays where the program last put it, and the tail follows from the length of the queue.
//! Slots outside that range are plain RAM, so that a program can fill them and then move the tail.

use qbide_machine::keyboard::Keystroke;

use crate::library::Runtime;

pub const HEAD: usize = 0x41A;
pub const TAIL: usize = 0x41C;
pub const SLOTS: usize = 0x41E;
pub const LAST: usize = SLOTS + SIZE - 1;
/// In bytes. A slot holds a character and a scan code.
const SIZE: usize = 32;
const MAX_KEYS: usize = SIZE / 2 - 1;
/// The character of a grey key on an enhanced keyboard.
const ENHANCED_KEY: u8 = 0xE0;

/// The offset in the ring of the slot that a head or tail `pointer` refers to, if any.
fn to_offset(pointer: u8) -> Option<usize> {
    let offset = usize::from(pointer.checked_sub(SLOTS as u8)? & !1);
    (offset < SIZE).then_some(offset)
}

fn get_head_and_tail(runtime: &mut Runtime) -> (usize, usize) {
    let head = to_offset(runtime.library.memory.read(HEAD)).unwrap_or(0);
    (head, (head + 2 * runtime.console.machine.keyboard.buffer.len().min(MAX_KEYS)) % SIZE)
}

/// Reads [`HEAD`], [`TAIL`], or a byte from [`SLOTS`] to [`LAST`].
pub fn read(runtime: &mut Runtime, address: usize) -> u8 {
    if address == TAIL {
        runtime.console.poll_key();
    }
    let (head, tail) = get_head_and_tail(runtime);
    match address {
        HEAD => (SLOTS + head) as u8,
        TAIL => (SLOTS + tail) as u8,
        _ => {
            let index = (address - SLOTS + SIZE - head) % SIZE / 2;
            match runtime.console.machine.keyboard.buffer.get(index) {
                Some(key) => [key.text[0], key.scan][address % 2],
                None => runtime.library.memory.read(address),
            }
        }
    }
}

/// Writes such a byte, and rebuilds the queue from the ring. A pointer outside the ring empties it.
pub fn write(runtime: &mut Runtime, address: usize, value: u8) {
    let mut ring: [u8; SIZE] = std::array::from_fn(|offset| read(runtime, SLOTS + offset));
    let (mut head, mut tail) = get_head_and_tail(runtime);
    match address {
        HEAD => head = to_offset(value).unwrap_or(tail),
        TAIL => tail = to_offset(value).unwrap_or(head),
        _ => ring[address - SLOTS] = value,
    }
    runtime.library.memory.write(HEAD, (SLOTS + head) as u8);
    (SLOTS..).zip(ring).for_each(|(address, byte)| runtime.library.memory.write(address, byte));
    ring.rotate_left(head);
    let slots = ring[..(tail + SIZE - head) % SIZE].as_chunks().0.iter();
    let keys = slots.map(|&[character, scan]| match (character, scan) {
        (0, _) | (ENHANCED_KEY, 1..) => Keystroke { text: vec![0, scan], scan },
        _ => Keystroke { text: vec![character], scan },
    });
    runtime.console.machine.keyboard.buffer = keys.collect();
    crate::value::set_has_no_key(false);
}
