//! The string and array operations that lowering calls directly.

use qbide_abi::Result;

use crate::exec::{arrays, typed_value};
use crate::exports::shim::export_functions;
use crate::sys::trampolines::define_preserving_wrapper;
use crate::value::{Array, RawBytes, Str, View, scratch, text};

qbide_abi::storage_functions!(export_functions {
    COPY = |text| scratch().copy(text);
    JOIN2 = |a, b| scratch().join([a, b]);
    JOIN3 = |a, b, c| scratch().join([a, b, c]);
    JOIN4 = |a, b, c, d| scratch().join([a, b, c, d]);
    EQUAL = text::is_equal;
    COMPARE = |a: &[u8], b| a.cmp(b) as i64;
    FIND = text::find;

    ASSIGN = |_, target, source| splice(target, 0, source);
    APPEND = |_, target: &mut Str, source| splice(target, target.length, source);
    PREPEND = |_, target: &mut Str, text| target.prepend(text);
    RESERVE = |_, target: &mut Str| target.reserve_byte();
    OVERWRITE = |_, target, source, pad| {
        // SAFETY: generated code passes live storage.
        unsafe { text::overwrite(target, source, pad) }
    };
    ZERO = |_, target: &mut [u8]| target.fill(0);
    SWAP_BYTES = |_, a: RawBytes, b: RawBytes| {
        // SAFETY: two variables of one type are identical or disjoint.
        (a != b).then(|| unsafe { a.as_slice().swap_with_slice(b.as_slice()) });
    };

    DIMENSION = arrays::dimension;
    ARRAY_SIZE = |array: Array| array.storage().length as i64;
    ERASE = arrays::erase;
    REGISTER_ARRAY = |_, array| arrays::register_local(array);
    RELEASE_ARRAYS = |runtime, count| arrays::release_locals(runtime, count as usize);
    INVALIDATE = typed_value::invalidate_storage;
});

define_preserving_wrapper!(reserve_preserving = RESERVE);

#[inline(always)]
fn splice(target: &mut Str, keep: usize, source: RawBytes) -> Result<()> {
    // SAFETY: generated code passes live text.
    unsafe { target.splice(keep, source) }
}
