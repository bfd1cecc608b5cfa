//! The copies of records that are passed to a procedure in place of the original.
//!
//! An error may abandon a call at any point, so nothing frees a copy when its call returns. As the
//! buffer of a local string is, it is kept until its slot of the string stack is used again.

use qbide_abi::Result;
use qbide_abi::type_descriptor::TypeDescriptor;

use super::state::exec_state;
use super::typed_value::{TypedValue, invalidate_storage};
use crate::library::Runtime;
use crate::value::RawBytes;

#[derive(Default)]
pub(super) struct TemporaryRecord {
    /// A copy, since CHAIN unloads the original. Empty until the slot is first used.
    descriptor: Vec<u8>,
    words: Vec<u64>,
}

impl TemporaryRecord {
    fn as_value(&mut self) -> TypedValue<'_> {
        // SAFETY: `words` was zeroed with the size of `descriptor`, and is used only as that type.
        unsafe { TypedValue::new(self.words.as_mut_ptr().cast(), &self.descriptor) }
    }

    fn change_type(&mut self, runtime: &mut Runtime, descriptor: &[u8]) {
        if !self.descriptor.is_empty() {
            self.as_value().release(runtime);
            let (start, length) = (self.words.as_mut_ptr().cast(), size_of_val(&*self.words));
            invalidate_storage(runtime, RawBytes { start, length });
        }
        let word_count = TypeDescriptor(descriptor).size().div_ceil(size_of::<u64>());
        *self = Self { descriptor: descriptor.into(), words: vec![0; word_count] };
    }
}

/// Returns the address of a copy of `source`, whose type is `descriptor`.
pub fn copy_to_slot(
    runtime: &mut Runtime,
    slot: i64,
    source: TypedValue,
    descriptor: &[u8],
) -> Result<i64> {
    let mut temporaries = exec_state().temporary_records.borrow_mut();
    let temporary = temporaries.entry(slot).or_default();
    if temporary.descriptor != descriptor {
        temporary.change_type(runtime, descriptor);
    }
    temporary.as_value().copy_from(runtime, source)?;
    Ok(temporary.words.as_mut_ptr().expose_provenance() as i64)
}
