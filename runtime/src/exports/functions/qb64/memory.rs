//! QB64's runtime functions for `_MEM`.

use qbide_abi::error::check_range;
use qbide_abi::functions::qb64::memory::type_flags;
use qbide_abi::{BasicError, Result};
use qbide_machine::images::PixelBuffer;

use super::records::create_member;
use crate::exec::native;
use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::graphics::images::handles::expose_pixels;
use crate::value::blocks::{self, Attributes};
use crate::value::{RawBytes, RawValue, Str, View};

qbide_abi::qb64_memory_functions!(export_functions {
    NEW_BLOCK = |_, block, size: i64| blocks::allocate(block, check_range("a block's size", size, 0..=i64::MAX)?);
    FREE_BLOCK = |_, block| blocks::free(block);
    BLOCK_EXISTS = |_, key| blocks::exists(key);
    LEND_IMAGE = lend_image;
    VIEW_BLOCK = |_, block, offset, size| {
        // SAFETY: a program that calls C is trusted with the addresses that C gives it.
        unsafe { blocks::create_view(block, offset, size, native::may_be_c_memory) }
    };
    LEND_VARIABLE = |_, first, last, block, type_code, element_size| {
        lend_variable(block, first, last, type_code, element_size)
    };
    LEND_MEMBER = |runtime, block, ty, first: Option<RawBytes>, array, type_code| {
        let array = create_member(runtime, array, ty)?;
        let (whole, element_size) = (array.storage(), array.ty.element.size() as i64);
        lend_variable(block, first.unwrap_or(whole), whole, type_code, element_size)
    };
    OFFSET_OF = |_, whole, part| expose_variable(whole, part);
    OFFSET_IN_MEMBER = |runtime, array, ty, part: Option<RawBytes>| {
        let whole = create_member(runtime, array, ty)?.storage();
        expose_variable(whole, part.unwrap_or(whole))
    };
    OFFSET_OF_STRING = |_, variable: &mut Str| {
        // SAFETY: generated code invalidates a retained variable before freeing it.
        unsafe { blocks::expose_string(variable) }.map(|address| address as i64)
    };

    READ_BLOCK = |_, key, offset, target| {
        // SAFETY: generated code passes live plain data.
        unsafe { blocks::read(key, offset, target) }
    };
    WRITE_BLOCK = |_, key, offset, source| {
        // SAFETY: generated code passes live data.
        unsafe { blocks::write(key, offset, source) }
    };
    FILL_BLOCK = |_, key, offset, size, pattern| {
        // SAFETY: generated code passes live data.
        unsafe { blocks::fill(key, offset, size, pattern) }
    };
    COPY_BLOCK = |_, source_key, source, size, target_key, target| {
        blocks::copy((source_key, source), (target_key, target), size)
    };
    REPORT_ACCESS = |key, offset, size| Err(blocks::explain_rejection(key, offset, size));
});

fn lend_image(runtime: &mut Runtime, block: &mut [u8], image: Option<i32>) -> Result<()> {
    const PIXEL_FLAGS: i64 = type_flags::INTEGER + type_flags::UNSIGNED + type_flags::PIXEL;
    let (image, pixels) = expose_pixels(runtime, image)?;
    let (start, length, element_size) = match pixels {
        PixelBuffer::Indexed(pixels) => (pixels.as_mut_ptr(), pixels.len(), 1),
        PixelBuffer::Argb(pixels) => (pixels.as_mut_ptr().cast(), size_of_val(pixels), 4),
    };
    let attributes =
        Attributes { type_code: PIXEL_FLAGS + element_size, element_size, image, sound: 0 };
    // SAFETY: pixels are plain data, and their blocks are revoked before they are freed.
    unsafe { blocks::lend(block, RawBytes { start, length }, attributes) }
}

fn require_dimensioned(storage: RawBytes) -> Result<()> {
    match storage.length {
        0 => Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because("the array is not dimensioned")),
        _ => Ok(()),
    }
}

/// Lends the memory from the start of `first` to the end of `last`, which are in one variable.
fn lend_variable(
    block: &mut [u8],
    first: RawBytes,
    last: RawBytes,
    type_code: i64,
    element_size: i64,
) -> Result<()> {
    require_dimensioned(last)?;
    let bytes = RawBytes { length: last.start.addr() + last.length - first.start.addr(), ..first };
    // SAFETY: generated code passes plain data, and invalidates a retained variable before freeing it.
    unsafe {
        blocks::lend(block, bytes, Attributes { type_code, element_size, image: -1, sound: 0 })
    }
}

/// Returns the address of `part`, which is inside `whole`.
fn expose_variable(whole: RawBytes, part: RawBytes) -> Result<i64> {
    require_dimensioned(whole)?;
    // SAFETY: generated code passes plain data, and invalidates a retained variable before freeing it.
    unsafe { blocks::expose(whole) }.map(|()| part.start.addr() as i64)
}
