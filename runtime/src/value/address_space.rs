//! The emulated 1 MB address space of PEEK and POKE, apart from video memory and the BIOS.
//!
//! A variable has no address until the program asks for one. It then gets a window: a range of
//! emulated addresses that maps to the variable's storage. No other host memory can be reached, and
//! an address outside every window is plain RAM. Lookup is linear, most recently used first.
//!
//! The window of a number, a record or an array stays until its variable is invalidated. Arrays may
//! exceed the address space: their windows then overlap, each starting at a segment of its own, and
//! the segment of an address selects among them. Strings move, as under DOS, so their windows are
//! evicted, least recently used first.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use qbide_abi::dialect::VariableLayout;
use qbide_abi::{BasicError, Result, mbf};
use qbide_machine::address::{Address, DATA_SEGMENT, SIZE};

use super::{RawBytes, StringVariable, VariableBytes};

const DATA_START: usize = (DATA_SEGMENT as usize) << 4;
const NEAR: Range<usize> = DATA_START + 0x400..DATA_START + 0xC000;
/// For values that are not variables. Machine code's stack is above them.
const TEMPORARIES: Range<usize> = NEAR.end..DATA_START + 0xF000;
/// For arrays, each of which starts a segment.
const FAR: Range<usize> = DATA_START + SEGMENT_SIZE..0xA0000;
const SEGMENT_SIZE: usize = 0x10000;
const PARAGRAPH: usize = 16;
/// The size of the descriptor that starts a string's window: its length and the offset of its text.
pub const DESCRIPTOR_SIZE: u16 = 4;
const MAX_MAPPED_LENGTH: usize = 0x7FFF;

/// The value of a variable that DRAW or PLAY refers to.
#[derive(Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(Vec<u8>),
}

/// The type codes of VARPTR$. Any other code is an integer.
pub const STRING_TYPE_CODE: u8 = 3;
const SINGLE_TYPE_CODE: u8 = 4;
const DOUBLE_TYPE_CODE: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Bytes(RawBytes),
    /// Refers to the variable and not to its text, which moves.
    String(StringVariable),
}

struct Window {
    addresses: Range<usize>,
    target: Target,
    retention: Retention,
    /// For a float that shows in Microsoft Binary Format, the bytes that were last written. They
    /// are kept, since a number that is written a byte at a time has no fraction while it is zero.
    mbf_bytes: Option<Cell<[u8; 8]>>,
}

/// A variable, an element or a field whose address is requested.
#[derive(Clone, Copy)]
pub struct AddressOperand {
    /// The variable or the array that contains `part`.
    pub whole: VariableBytes,
    pub part: VariableBytes,
    pub is_array: bool,
}

impl AddressOperand {
    fn get_offset(self) -> usize {
        let (whole, part) = (self.whole.raw(), self.part.raw());
        part.start.addr().wrapping_sub(whole.start.addr()).min(whole.length)
    }
}

/// How long an address stays valid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Retention {
    /// Until the variable is invalidated, since the program may store the address.
    Pinned,
    /// Until the address space is needed.
    Evictable,
}

pub struct AddressSpace {
    /// The segment that DEF SEG selected.
    pub segment: u16,
    /// Empty until something is written.
    ram: Vec<u8>,
    /// In order of use, the most recent last.
    windows: Vec<Window>,
    /// The length of what each result of VARPTR$ refers to, by its offset and its type code.
    reference_lengths: BTreeMap<(u16, u8), usize>,
    next_temporary: usize,
    has_overlaps: bool,
    /// An access that was skipped because it lay in several windows and selected none.
    ambiguous_access: Option<Address>,
    pub layout: VariableLayout,
}

impl Default for AddressSpace {
    fn default() -> Self {
        let next_temporary = TEMPORARIES.start;
        Self {
            segment: DATA_SEGMENT,
            ram: Vec::new(),
            windows: Vec::new(),
            reference_lengths: BTreeMap::new(),
            next_temporary,
            has_overlaps: false,
            ambiguous_access: None,
            layout: VariableLayout::default(),
        }
    }
}

impl AddressSpace {
    pub fn read(&mut self, address: usize) -> u8 {
        let layout = self.layout;
        let inside = self.find_window_at(address).and_then(|window| window.read(address, layout));
        inside.or_else(|| self.ram.get(address).copied()).unwrap_or(0)
    }

    pub fn write(&mut self, address: usize, value: u8) {
        if let Some(window) = self.find_window_at(address) {
            return window.write(address, value);
        }
        if self.ram.is_empty() {
            self.ram = vec![0; SIZE];
        }
        self.ram[address] = value;
    }

    /// Call before reading or writing at `address`. Returns false if the access must be skipped.
    #[inline]
    pub fn select_window(&mut self, address: Address) -> bool {
        !self.has_overlaps || self.select_among_overlaps(address)
    }

    #[cold]
    fn select_among_overlaps(&mut self, address: Address) -> bool {
        let contains = |window: &Window| window.addresses.contains(&address.linear());
        let start = Address { offset: 0, ..address }.linear();
        let is_unambiguous = self.find(|it| it.addresses.start == start && contains(it)).is_some()
            || self.windows.iter().filter(|window| contains(window)).count() <= 1;
        if !is_unambiguous {
            self.ambiguous_access = Some(address);
        }
        is_unambiguous
    }

    /// Fails if [`Self::select_window`] has rejected an access since the last call.
    #[inline]
    pub fn check_accesses(&mut self) -> Result<()> {
        self.ambiguous_access.take().map_or(Ok(()), |address| {
            Err(BasicError::OUT_OF_MEMORY.because(format_args!(
                "{address} is in several arrays, since more than 512 KB of them have addresses; \
                 use a segment exactly as VARSEG gives it"
            )))
        })
    }

    fn find_window_at(&mut self, address: usize) -> Option<&Window> {
        self.find(|window| window.addresses.contains(&address))
    }

    #[inline]
    fn find(&mut self, predicate: impl Fn(&Window) -> bool) -> Option<&Window> {
        let index = self.windows.iter().rposition(predicate)?;
        self.windows[index..].rotate_left(1);
        self.windows.last()
    }

    /// The address of `part`, which lies in the variable or the array `whole`.
    pub fn map_variable(&mut self, operand: AddressOperand) -> Result<Address> {
        let (whole, offset) = (operand.whole.raw(), operand.get_offset());
        if self.fits_data_segment(operand) {
            let start = self.map_near_bytes(whole, Retention::Pinned)?;
            // The interpreters' only scalars of these sizes are floats. Arrays stay as they are,
            // since programs keep images and machine code in them.
            let is_float = !operand.is_array && matches!(whole.length, 4 | 8);
            if let Some(window) = self.windows.last_mut()
                && is_float
                && self.layout == VariableLayout::SingleSegment
            {
                window.mbf_bytes.get_or_insert_default();
            }
            return Ok(start.wrapping_add(offset as u16));
        }
        // A huge array is mapped two segments at a time.
        let skipped = offset / SEGMENT_SIZE * SEGMENT_SIZE;
        let length = (whole.length - skipped).min(2 * SEGMENT_SIZE);
        let target = Target::Bytes(RawBytes { start: whole.start.wrapping_add(skipped), length });
        let start = self.map_window(target, length, FAR, Retention::Pinned)?;
        Ok(Address { segment: (start >> 4) as u16, offset: offset as u16 })
    }

    /// An evictable address in the data segment, for VARPTR$ and CALL ABSOLUTE, which pass no
    /// segment. If `whole` belongs in another segment, `part` alone is mapped.
    pub fn map_near_pointer(&mut self, operand: AddressOperand) -> Result<Address> {
        let (bytes, offset) = match self.fits_data_segment(operand) {
            true => (operand.whole.raw(), operand.get_offset()),
            false => (operand.part.raw(), 0),
        };
        Ok(self.map_near_bytes(bytes, Retention::Evictable)?.wrapping_add(offset as u16))
    }

    /// As [`Self::map_near_pointer`], and records the length for [`Self::read_variable`].
    pub fn map_reference(&mut self, operand: AddressOperand, type_code: u8) -> Result<Address> {
        let address = self.map_near_pointer(operand)?;
        self.reference_lengths.insert((address.offset, type_code), operand.part.raw().length);
        Ok(address)
    }

    /// Gives `record` an evictable window in the data segment, if there is room. Otherwise each
    /// field that a parameter refers to gets a window of its own.
    pub fn map_record(&mut self, record: VariableBytes) {
        if self.fits_data_segment(AddressOperand { whole: record, part: record, is_array: false }) {
            let _ = self.map_near_bytes(record.raw(), Retention::Evictable);
        }
    }

    fn fits_data_segment(&self, operand: AddressOperand) -> bool {
        let length = operand.whole.raw().length;
        match self.layout {
            VariableLayout::SingleSegment => length <= NEAR.len(),
            VariableLayout::FarArrays => !operand.is_array && length < NEAR.len() / 2,
        }
    }

    /// Reuses the largest window of the data segment that contains `bytes`, since a parameter may
    /// refer to a field of a record that is mapped already.
    fn map_near_bytes(&mut self, bytes: RawBytes, retention: Retention) -> Result<Address> {
        let containers = self.windows.iter().filter_map(|window| match window.target {
            Target::Bytes(outer) if NEAR.contains(&window.addresses.start) => {
                let offset = bytes.start.addr().checked_sub(outer.start.addr())?;
                (offset + bytes.length <= outer.length).then_some((outer, offset))
            }
            Target::Bytes(_) | Target::String(_) => None,
        });
        let (outer, offset) = containers.max_by_key(|it| it.0.length).unwrap_or((bytes, 0));
        let start = self.map_near_window(Target::Bytes(outer), outer.length, retention)?;
        Ok(start.wrapping_add(offset as u16))
    }

    /// The address of the string's descriptor, which its text follows.
    pub fn map_string(&mut self, variable: StringVariable) -> Result<Address> {
        // SAFETY: by the contract of `StringVariable::new`.
        let text_length = unsafe { &*variable.as_ptr() }.length;
        let length = text_length.min(MAX_MAPPED_LENGTH) + usize::from(DESCRIPTOR_SIZE);
        self.map_near_window(Target::String(variable), length, Retention::Evictable)
    }

    /// Copies `bytes` into a ring buffer and returns their address, or `None` if they do not fit.
    pub fn store_temporary(&mut self, bytes: &[u8]) -> Option<Address> {
        let fits = |start: &usize| start + bytes.len() <= TEMPORARIES.end;
        let start = [self.next_temporary, TEMPORARIES.start].into_iter().find(fits)?;
        (start..).zip(bytes).for_each(|(address, &byte)| self.write(address, byte));
        self.next_temporary = start + bytes.len();
        Some(Address::near((start - DATA_START) as u16))
    }

    fn map_near_window(
        &mut self,
        target: Target,
        length: usize,
        retention: Retention,
    ) -> Result<Address> {
        Ok(Address::near((self.map_window(target, length, NEAR, retention)? - DATA_START) as u16))
    }

    fn map_window(
        &mut self,
        target: Target,
        length: usize,
        area: Range<usize>,
        retention: Retention,
    ) -> Result<usize> {
        let is_inside = |window: &Window| area.contains(&window.addresses.start);
        let is_known = self.find(|window| window.target == target && is_inside(window)).is_some();
        match self.windows.last_mut().filter(|_| is_known) {
            Some(window) if window.addresses.len() >= length => {
                if retention == Retention::Pinned {
                    window.retention = retention;
                }
                return Ok(window.addresses.start);
            }
            Some(_) => drop(self.windows.pop()),
            None => {}
        }
        let is_evictable =
            |window: &Window| window.retention == Retention::Evictable && is_inside(window);
        let start = loop {
            if let Some(start) = self.find_free_range(length, &area) {
                break start;
            }
            // Evicting a batch shortens the searches that follow.
            let mut quota = self.windows.iter().filter(|it| is_evictable(it)).count().div_ceil(4);
            if quota == 0 {
                break self.find_overlapping_start(length, &area)?;
            }
            self.windows.retain(|window| {
                let is_evicted = quota > 0 && is_evictable(window);
                quota -= usize::from(is_evicted);
                !is_evicted
            });
        };
        self.windows.push(Window {
            addresses: start..start + length,
            target,
            retention,
            mbf_bytes: None,
        });
        Ok(start)
    }

    /// The highest segment at which no window starts. Variables in the data segment have none of
    /// their own, so they cannot overlap.
    fn find_overlapping_start(&mut self, length: usize, area: &Range<usize>) -> Result<usize> {
        let taken: HashSet<_> = self.windows.iter().map(|window| window.addresses.start).collect();
        let mut starts =
            (area.start..(area.end + 1).saturating_sub(length)).step_by(PARAGRAPH).rev();
        let start = starts.find(|start| *area == FAR && !taken.contains(start));
        self.has_overlaps |= start.is_some();
        start.ok_or_else(|| {
            BasicError::OUT_OF_MEMORY.because(format_args!(
                "no address is left for {length} bytes; other variables have taken all {} KB",
                area.len() >> 10
            ))
        })
    }

    /// First fit. Windows are a paragraph apart, so that a POKE just past one does not reach the
    /// next.
    fn find_free_range(&self, length: usize, area: &Range<usize>) -> Option<usize> {
        let addresses = self.windows.iter().map(|window| &window.addresses);
        let mut taken: Vec<_> = addresses.filter(|taken| area.contains(&taken.start)).collect();
        taken.sort_unstable_by_key(|taken| taken.start);
        let mut start = area.start;
        for taken in taken {
            if start + length + PARAGRAPH <= taken.start {
                break;
            }
            start = start.max((taken.end + PARAGRAPH).next_multiple_of(PARAGRAPH));
        }
        (start + length <= area.end).then_some(start)
    }

    /// Unmaps the variables at these host addresses.
    #[inline]
    pub fn invalidate(&mut self, addresses: &Range<usize>) {
        self.windows.retain(|window| {
            !addresses.contains(&match window.target {
                Target::Bytes(bytes) => bytes.start.addr(),
                Target::String(variable) => variable.as_ptr().addr(),
            })
        });
    }

    /// The value of the variable that `pointer`, a result of VARPTR$, refers to.
    pub fn read_variable(&mut self, pointer: &[u8]) -> Option<Value> {
        let &[type_code, low, high] = pointer else { return None };
        let offset = u16::from_le_bytes([low, high]);
        let length = self.reference_lengths.get(&(offset, type_code)).copied();
        let address = Address::near(offset).linear();
        let window = self.find_window_at(address)?;
        let bytes = match (window.target, length, address - window.addresses.start) {
            (Target::Bytes(_), Some(length), index) => window.bytes().get(index..index + length)?,
            (_, _, 0) => window.bytes(),
            _ => return None,
        };
        Some(Value::Number(match (type_code, bytes) {
            (STRING_TYPE_CODE, _) => return Some(Value::Text(bytes.to_vec())),
            (SINGLE_TYPE_CODE, _) => f32::from_le_bytes(bytes.try_into().ok()?).into(),
            (DOUBLE_TYPE_CODE, _) => f64::from_le_bytes(bytes.try_into().ok()?),
            (_, &[ref low @ .., high]) => low
                .iter()
                .rfold(f64::from(high as i8), |high, &byte| high * 256.0 + f64::from(byte)),
            (_, []) => return None,
        }))
    }
}

impl Window {
    fn bytes(&self) -> &[u8] {
        // SAFETY: by the contracts of `VariableBytes::new` and `StringVariable::new`.
        unsafe {
            match self.target {
                Target::Bytes(bytes) => bytes.as_text(),
                Target::String(variable) => (*variable.as_ptr()).as_bytes(),
            }
        }
    }

    /// The float's value in Microsoft Binary Format, in the last of the 8 bytes if it is a SINGLE.
    fn encode_mbf(&self) -> Option<[u8; 8]> {
        let written = self.mbf_bytes.as_ref()?.get();
        let (value, written_value) = match self.bytes().try_into() {
            Ok(single) => (f32::from_le_bytes(single).into(), (mbf::decode(written) as f32).into()),
            Err(_) => (f64::from_le_bytes(self.bytes().try_into().ok()?), mbf::decode(written)),
        };
        if value == written_value { Some(written) } else { mbf::encode(value).ok() }
    }

    /// A string may have shrunk since its window was made.
    fn read(&self, address: usize, layout: VariableLayout) -> Option<u8> {
        let (index, bytes) = (address - self.addresses.start, self.bytes());
        if let Some(encoded) = self.encode_mbf() {
            return encoded.get(encoded.len() - bytes.len() + index).copied();
        }
        let Target::String(_) = self.target else { return bytes.get(index).copied() };
        let text_offset = (self.addresses.start - DATA_START) as u16 + DESCRIPTOR_SIZE;
        let length_bits = match layout {
            VariableLayout::SingleSegment => 8,
            VariableLayout::FarArrays => 16,
        };
        let descriptor =
            bytes.len().min(MAX_MAPPED_LENGTH) as u32 | u32::from(text_offset) << length_bits;
        let in_text = || bytes.get(index - usize::from(DESCRIPTOR_SIZE));
        descriptor.to_le_bytes().get(index).or_else(in_text).copied()
    }

    /// A string's descriptor cannot be changed.
    fn write(&self, address: usize, value: u8) {
        let index = address - self.addresses.start;
        let (Some(mut encoded), Some(written)) = (self.encode_mbf(), &self.mbf_bytes) else {
            return self.write_host_byte(index, value);
        };
        let length = self.bytes().len();
        encoded[encoded.len() - length + index] = value;
        written.set(encoded);
        let number = mbf::decode(encoded);
        let (single, double) = ((number as f32).to_le_bytes(), number.to_le_bytes());
        let bytes: &[u8] = if length == single.len() { &single } else { &double };
        bytes.iter().enumerate().for_each(|(index, &byte)| self.write_host_byte(index, byte));
    }

    fn write_host_byte(&self, index: usize, value: u8) {
        // SAFETY: as for reading. A string's text is its own, or a file's buffer.
        let byte = unsafe {
            match self.target {
                Target::Bytes(bytes) => bytes.as_slice().get_mut(index),
                Target::String(variable) => (*variable.as_ptr())
                    .as_raw_bytes()
                    .as_slice()
                    .get_mut(index.wrapping_sub(DESCRIPTOR_SIZE.into())),
            }
        };
        if let Some(byte) = byte {
            *byte = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Str;

    fn raw(bytes: &mut [u8]) -> RawBytes {
        RawBytes { start: bytes.as_mut_ptr(), length: bytes.len() }
    }

    fn get_element_address(memory: &mut AddressSpace, array: RawBytes, index: usize) -> Address {
        let part = RawBytes { start: array.start.wrapping_add(index), length: 1 };
        // SAFETY: each test's array outlives its memory.
        let (array, part) = unsafe { (VariableBytes::new(array), VariableBytes::new(part)) };
        memory.map_variable(AddressOperand { whole: array, part, is_array: true }).unwrap()
    }

    #[test]
    fn an_invalidated_variable_is_unmapped() {
        let (mut array, mut memory) = ([0; 4], AddressSpace::default());
        let bytes = raw(&mut array);
        let address = get_element_address(&mut memory, bytes, 3);
        memory.write(address.linear(), 7);
        memory.write(address.wrapping_add(1).linear(), 8);
        memory.invalidate(&(bytes.start.addr()..bytes.start.addr() + 4));
        memory.write(address.linear(), 9);
        assert_eq!((address.offset, array), (3, [0, 0, 0, 7]));
    }

    #[test]
    fn every_part_of_an_array_larger_than_the_memory_has_an_address() {
        let mut array: Vec<_> = (0..3 * SIZE).map(|index| (index % 251) as u8).collect();
        let (bytes, mut memory) = (raw(&mut array), AddressSpace::default());
        for index in (0..3 * SIZE).step_by(50_000) {
            let address = get_element_address(&mut memory, bytes, index);
            assert!(memory.select_window(address));
            assert_eq!(memory.read(address.linear()), (index % 251) as u8);
        }
    }

    #[test]
    fn a_strings_window_follows_its_text() {
        let (mut text, mut memory) = (Str::new(), AddressSpace::default());
        text.set(b"abc").unwrap();
        // SAFETY: the string outlives its window.
        let address = memory.map_string(unsafe { StringVariable::new(&mut text) }).unwrap();
        text.set(&[b'z'; 300]).unwrap();
        let actual = [0, 1, 4].map(|offset| memory.read(address.wrapping_add(offset).linear()));
        assert_eq!(actual, [44, 1, b'z']);
    }
}
