//! The memory layouts that generated code and the runtime share.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

/// The maximum length of a string in any dialect, in bytes.
pub const MAX_STRING_LENGTH: usize = 1 << 30;
/// The maximum length of a string in the interpreted dialects, in bytes.
pub const SHORT_STRING_LENGTH: usize = 255;

/// A variable-length string variable. All zeros is the empty string.
#[repr(C)]
pub struct StringDescriptor {
    pub start: *mut u8,
    pub length: usize,
    /// 0 if the variable does not own its text.
    pub capacity: usize,
}

impl StringDescriptor {
    pub const START: i32 = std::mem::offset_of!(Self, start) as i32;
    pub const LENGTH: i32 = std::mem::offset_of!(Self, length) as i32;
    pub const CAPACITY: i32 = std::mem::offset_of!(Self, capacity) as i32;
}

/// An array descriptor is this header, then one [`Dimension`] for each subscript.
#[derive(Debug)]
#[repr(C)]
pub struct ArrayHeader {
    pub elements: *mut u8,
    pub element_size: u32,
    pub rank: u16,
    pub holds_strings: bool,
    /// The bounds are constants, which compiled code relies on: it is never freed or resized.
    pub fixed: bool,
}

impl ArrayHeader {
    pub const ELEMENTS: i32 = std::mem::offset_of!(Self, elements) as i32;
    pub const RANK: i32 = std::mem::offset_of!(Self, rank) as i32;
    /// The word that holds every field after `elements`.
    pub const SHAPE: i32 = std::mem::offset_of!(Self, element_size) as i32;

    pub fn shape(element_size: u32, rank: u8, holds_strings: bool, fixed: bool) -> u64 {
        u64::from(element_size)
            | u64::from(rank) << 32
            | u64::from(holds_strings) << 48
            | u64::from(fixed) << 56
    }

    /// Where a dimension's lower bound is; its count is the next word. The descriptor ends where
    /// the dimension after the last would be.
    pub fn dimension_offset(position: usize) -> i32 {
        (size_of::<Self>() + position * size_of::<Dimension>()) as i32
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Dimension {
    pub lower: i64,
    pub count: i64,
}

impl Dimension {
    pub fn from_to(lower: i64, upper: i64) -> Self {
        Self { lower, count: upper - lower + 1 }
    }

    pub fn upper(self) -> i64 {
        self.lower + self.count - 1
    }
}

/// The maximum number of dimensions of an array.
pub const MAX_RANK: usize = 60;

/// The pixels of a 32-bit image, row by row. While a side is 0, generated code calls the runtime.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct PixelAccess {
    pub address: usize,
    pub width: usize,
    pub height: usize,
}

/// The arguments of the latest inline PSET, which the destination has yet to record.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct PlottedPoint {
    pub x: f32,
    pub y: f32,
    /// 0 if there was none, since its colour is opaque.
    pub color: u32,
}

/// Runtime state that generated code accesses directly, at offset 0 of the program's data.
#[repr(C)]
pub struct VmContext {
    /// Non-zero makes the next event poll call the runtime.
    pub poll: AtomicU64,
    /// 0 until a debuggee is first paused; each pause increments it.
    pub epoch: AtomicU64,
    /// Non-zero while INKEY$ is known to be empty, and need not call the runtime.
    pub has_no_key: AtomicU64,
    /// The cost of the metered statements that have run since the throttle last took it.
    pub statement_cost: Cell<u64>,
    pub scratch_top: Cell<*mut u8>,
    /// The string variables of procedures form a stack. Each keeps its buffer between calls.
    pub strings_top: Cell<*mut StringDescriptor>,
    pub stack_limit: Cell<usize>,
    /// GOSUB pushes the label to return to. A 0 stands under those of each body.
    pub gosub_top: Cell<*mut usize>,
    pub gosub_limit: Cell<*mut usize>,
    pub err: Cell<i64>,
    pub erl: Cell<i64>,
    /// After an error: non-zero if the handler ended in RESUME NEXT, and 0 for RESUME.
    pub resumes_next: Cell<i64>,
    /// Non-zero if the last `REPORT_FLOAT_ERROR` left an error to be raised.
    pub has_failed: Cell<i64>,
    /// The entries of the `_MEM` blocks. A key AND `block_mask` is always an index into them.
    pub block_table: Cell<*const BlockEntry>,
    pub block_mask: Cell<usize>,
    /// A subscript that failed, less its lower bound; that bound; and the number of elements.
    pub subscript: [Cell<i64>; 3],
    /// What inline PSET writes, and what inline POINT reads.
    pub destination_pixels: Cell<PixelAccess>,
    pub source_pixels: Cell<PixelAccess>,
    pub plotted_point: Cell<PlottedPoint>,
    /// The lower and upper bounds that DIM is about to be called with.
    pub bounds: [[Cell<i64>; 2]; MAX_RANK],
}

/// A value of the type `_MEM`. An access trusts only `key`, and only after looking it up.
#[repr(C)]
pub struct MemRecord {
    pub offset: usize,
    pub size: usize,
    /// 0 until the record is assigned.
    pub key: u64,
    /// Keeps the size and the offsets that QB64 has.
    pub reserved: u64,
    pub type_code: i64,
    pub element_size: i64,
    pub image: i32,
    pub sound: i32,
}

impl MemRecord {
    pub const KEY: u32 = std::mem::offset_of!(Self, key) as u32;
}

/// A live `_MEM` block, or all zeros.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct BlockEntry {
    pub key: u64,
    pub start: usize,
    pub size: usize,
}

impl From<(i32, i32)> for Dimension {
    fn from((lower, upper): (i32, i32)) -> Self {
        Self::from_to(lower.into(), upper.into())
    }
}

/// A point in generated code that the runtime can transfer control to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Label(pub NonNull<LabelRecord>);

/// What a [`Label`] points to. Its region is `fn(frame, entry) -> label`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LabelRecord {
    /// From the start of the program's code.
    pub region: u32,
    pub entry: u32,
}

impl LabelRecord {
    pub fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.entry) << 32 | u64::from(self.region)).to_le_bytes()
    }
}
