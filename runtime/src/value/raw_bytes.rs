//! Unowned byte ranges as generated code passes them, and safe handles to its variables.
//!
//! The handles have unsafe constructors, which the exports layer calls, and never lend a reference
//! outside the value layer. So the library may hold several handles to one variable.

use std::ptr::NonNull;

use super::Str;

/// A result that needs no copy: part of a text argument, or static.
pub type View = &'static [u8];

/// A pointer and a length. As a parameter, it is storage whose address the callee may keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct RawBytes {
    pub start: *mut u8,
    pub length: usize,
}

impl RawBytes {
    /// # Safety
    /// The bytes must be live, and not otherwise borrowed, for `'a`. An empty string may have any
    /// pointer.
    pub unsafe fn as_slice<'a>(self) -> &'a mut [u8] {
        let start = NonNull::new(self.start).unwrap_or(NonNull::dangling());
        // SAFETY: by the caller's promise; a null pointer comes only with a length of 0.
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.length) }
    }

    /// # Safety
    /// The bytes must be live and unchanged for `'a`.
    pub(crate) unsafe fn as_text<'a>(self) -> &'a [u8] {
        let start = NonNull::new(self.start).unwrap_or(NonNull::dangling());
        // SAFETY: by the caller's promise; a null pointer comes only with a length of 0.
        unsafe { std::slice::from_raw_parts(start.as_ptr(), self.length) }
    }
}

/// The address of a value whose type another argument describes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct RawValue(pub(crate) *mut u8);

/// The storage of a number, a record or an array of those.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableBytes(RawBytes);

impl VariableBytes {
    /// # Safety
    /// `bytes` must hold only plain data. They must stay live until the runtime function returns
    /// or, if it has `Effects::Retains`, until the runtime is told to invalidate them. No reference
    /// to them may be in use while a function with `Effects::Memory`, DRAW or PLAY runs.
    pub unsafe fn new(bytes: RawBytes) -> Self {
        Self(bytes)
    }

    pub(super) fn raw(self) -> RawBytes {
        self.0
    }

    /// Fills `destination` from `offset` on. Returns false if that range is out of bounds.
    pub fn read(self, offset: usize, destination: &mut [u8]) -> bool {
        // SAFETY: by the contract of `new`; the borrow ends with this call.
        let source = unsafe { self.0.as_text() }.get(offset..offset + destination.len());
        source.map(|source| destination.copy_from_slice(source)).is_some()
    }

    /// Stores `source` at `offset`, unless that range is out of bounds.
    pub fn write(self, offset: usize, source: &[u8]) {
        // SAFETY: by the contract of `new`; the borrow ends with this call.
        let bytes = unsafe { self.0.as_slice() };
        if let Some(destination) = bytes.get_mut(offset..offset + source.len()) {
            destination.copy_from_slice(source);
        }
    }
}

/// A variable-length string variable that FIELD or VARPTR retains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StringVariable(NonNull<Str>);

impl StringVariable {
    /// # Safety
    /// `variable` must stay live until the runtime is told to invalidate it. No reference to it may
    /// be in use while a function with `Effects::Memory`, DRAW or PLAY runs, nor one to its text
    /// while the record buffer that it aliases is written.
    pub unsafe fn new(variable: &mut Str) -> Self {
        Self(variable.into())
    }

    pub(super) fn as_ptr(self) -> *mut Str {
        self.0.as_ptr()
    }
}
