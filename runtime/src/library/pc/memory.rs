//! PEEK, POKE, VARPTR, BSAVE and BLOAD, and the memory map that routes each address to a device.

use qbide_abi::dialect::TextEndMarker;
use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_machine::address::{Address, DATA_SEGMENT};

use super::{bios, workspace};
use crate::library::Runtime;
use crate::library::files::disk::END_OF_TEXT;
use crate::library::files::{names, whole_file};
use crate::value::address_space::{AddressOperand, DESCRIPTOR_SIZE, STRING_TYPE_CODE, Value};
use crate::value::{StringVariable, VariableBytes};

const VIDEO_START: usize = 0xA0000;
/// The first byte of a file that BSAVE wrote. Its segment, offset and length follow.
const BSAVE_MARK: u8 = 0xFD;

impl Runtime {
    #[inline(never)]
    pub(super) fn peek(&mut self, address: Address) -> u8 {
        if !self.library.memory.select_window(address) {
            return 0;
        }
        match address.linear() {
            address @ ..bios::DATA_END => bios::read_data(self, address),
            address @ workspace::START..workspace::END => workspace::read(self, address),
            address @ ..VIDEO_START => self.library.memory.read(address),
            address @ ..bios::ROM_START => self
                .console
                .machine
                .read_video(address)
                .unwrap_or_else(|| self.library.memory.read(address)),
            address => bios::read_rom(address),
        }
    }

    #[inline(never)]
    pub(super) fn poke(&mut self, address: Address, value: u8) {
        if !self.library.memory.select_window(address) {
            return;
        }
        match address.linear() {
            address @ ..bios::DATA_END => bios::write_data(self, address, value),
            address @ workspace::START..workspace::END => workspace::write(self, address, value),
            address @ ..VIDEO_START => self.library.memory.write(address, value),
            address @ ..bios::ROM_START => self.poke_video(address, value),
            _ => {}
        }
    }

    #[inline]
    fn poke_video(&mut self, address: usize, value: u8) {
        self.console.service_pending();
        self.console.throttle.add_poke_cost();
        if self.console.machine.graphics.poke(address, value) {
            return;
        }
        if self.console.machine.is_text_memory(address) {
            self.console.use_screen();
            self.console.machine.write_text_memory(address, value);
        } else {
            self.library.memory.write(address, value);
        }
    }

    pub(super) fn peek_word(&mut self, address: Address) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    pub(super) fn poke_all(&mut self, start: Address, bytes: &[u8]) {
        (0..=u16::MAX)
            .zip(bytes)
            .for_each(|(index, &byte)| self.poke(start.wrapping_add(index), byte));
    }

    /// The value of the variable that `pointer`, a result of VARPTR$, refers to.
    pub fn read_variable(&mut self, pointer: &[u8]) -> Option<Value> {
        self.library.memory.read_variable(pointer)
    }
}

/// Converts a segment, an offset or a port, which an INTEGER holds as a negative number from 32768
/// on.
#[inline]
pub(super) fn to_word(number: i64) -> Result<u16> {
    let get_error = || BasicError::OVERFLOW.because(format_args!("{number} does not fit 16 bits"));
    if (-0x8000..=0xFFFF).contains(&number) { Ok(number as u16) } else { Err(get_error()) }
}

#[inline]
pub(super) fn resolve_offset(runtime: &Runtime, offset: i64) -> Result<Address> {
    Ok(Address { segment: runtime.library.memory.segment, offset: to_word(offset)? })
}

pub fn define_segment(runtime: &mut Runtime, segment: Option<i64>) -> Result<()> {
    runtime.library.memory.segment = segment.map_or(Ok(DATA_SEGMENT), to_word)?;
    Ok(())
}

#[inline(always)]
pub fn peek(runtime: &mut Runtime, offset: i64) -> Result<i32> {
    let address = resolve_offset(runtime, offset)?;
    if let Some(&mut pixel) = runtime.console.machine.graphics.linear_pixel(address.linear()) {
        return Ok(pixel.into());
    }
    let byte = runtime.peek(address);
    runtime.library.memory.check_accesses().map(|()| byte.into())
}

/// QuickBASIC stores the low byte of any INTEGER.
#[inline(always)]
pub fn poke(runtime: &mut Runtime, offset: i64, value: i32) -> Result<()> {
    let address = resolve_offset(runtime, offset)?;
    if runtime.console.machine.graphics.linear_pixel(address.linear()).is_some() {
        runtime.console.service_pending();
        runtime.console.throttle.add_poke_cost();
    }
    match runtime.console.machine.graphics.linear_pixel(address.linear()) {
        Some(pixel) => *pixel = value as u8,
        None => {
            runtime.poke(address, value as u8);
            runtime.library.memory.check_accesses()?;
        }
    }
    Ok(())
}

/// A segment or an offset as an INTEGER.
pub fn to_signed(word: u16) -> i32 {
    (word as i16).into()
}

/// VARPTR and VARSEG.
pub fn get_address(runtime: &mut Runtime, operand: AddressOperand) -> Result<Address> {
    runtime.library.memory.map_variable(operand)
}

pub fn map_record(runtime: &mut Runtime, record: VariableBytes) {
    runtime.library.memory.map_record(record);
}

pub fn get_string_address(runtime: &mut Runtime, variable: StringVariable) -> Result<Address> {
    runtime.library.memory.map_string(variable)
}

/// SADD
pub fn get_text_offset(runtime: &mut Runtime, variable: StringVariable) -> Result<i32> {
    Ok(to_signed(get_string_address(runtime, variable)?.wrapping_add(DESCRIPTOR_SIZE).offset))
}

pub fn store_temporary(runtime: &mut Runtime, bytes: &[u8]) -> Result<u16> {
    let address = runtime.library.memory.store_temporary(bytes).ok_or_else(|| {
        BasicError::OUT_OF_STRING_SPACE.because("SADD of text this long needs a variable")
    })?;
    Ok(address.offset)
}

/// VARPTR$ of a number.
pub fn get_pointer_text(
    runtime: &mut Runtime,
    operand: AddressOperand,
    type_code: i32,
) -> Result<Vec<u8>> {
    let type_code = type_code as u8;
    Ok(encode_pointer(type_code, runtime.library.memory.map_reference(operand, type_code)?))
}

fn encode_pointer(type_code: u8, address: Address) -> Vec<u8> {
    [&[type_code][..], &address.offset.to_le_bytes()].concat()
}

pub fn get_string_pointer_text(runtime: &mut Runtime, variable: StringVariable) -> Result<Vec<u8>> {
    Ok(encode_pointer(STRING_TYPE_CODE, get_string_address(runtime, variable)?))
}

/// Consecutive addresses from `start`, continuing past the end of its segment.
fn iterate_addresses(start: Address) -> impl Iterator<Item = Address> {
    (u32::from(start.offset)..).map(move |offset| Address {
        segment: start.segment.wrapping_add((offset >> 16 << 12) as u16),
        offset: offset as u16,
    })
}

pub fn save_file(runtime: &mut Runtime, name: &[u8], offset: i64, length: i64) -> Result<()> {
    let start = resolve_offset(runtime, offset)?;
    let length = to_word(check_range("BSAVE's length", length, -0x8000..=0xFFFF)?)?;
    let mut file = vec![BSAVE_MARK];
    file.extend([start.segment, start.offset, length].map(u16::to_le_bytes).as_flattened());
    file.extend(iterate_addresses(start).take(length.into()).map(|address| runtime.peek(address)));
    runtime.library.memory.check_accesses()?;
    if runtime.dialect().files.text_end_marker == TextEndMarker::Written {
        file.push(END_OF_TEXT);
    }
    let path = names::locate_image(runtime, name, Intent::Replace)?;
    whole_file::write_file(runtime, &path, &file)
}

pub fn load_file(runtime: &mut Runtime, name: &[u8], offset: Option<i64>) -> Result<()> {
    let file = whole_file::read_image(runtime, name)?;
    load_image(runtime, &file, offset)
}

pub fn load_image(runtime: &mut Runtime, file: &[u8], offset: Option<i64>) -> Result<()> {
    let Some((header @ [BSAVE_MARK, ..], bytes)) = file.split_first_chunk::<7>() else {
        return Err(BasicError::BAD_FILE_MODE.because("BSAVE did not write this file"));
    };
    let [segment, saved_offset, length] =
        [1, 3, 5].map(|index| u16::from_le_bytes([header[index], header[index + 1]]));
    let saved = Address { segment, offset: saved_offset };
    let start = offset.map_or(Ok(saved), |offset| resolve_offset(runtime, offset))?;
    for (address, &byte) in iterate_addresses(start).zip(bytes).take(length.into()) {
        runtime.poke(address, byte);
    }
    runtime.library.memory.check_accesses()
}
