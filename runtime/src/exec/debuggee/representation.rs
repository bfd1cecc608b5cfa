//! Converts static storage from the optimised representations of AOT code to the canonical one
//! that fragments expect: floats stored as integers become floats, and row-major arrays become
//! column-major. Linear in the size of the storage.

use qbide_abi::debugger::Conversion;
use qbide_abi::layout::Dimension;

use crate::exec::program::current_program;
use crate::value::Array;

pub fn convert_to_canonical(conversion: Conversion) {
    let Conversion { offset, is_array, float_size, is_row_major: is_transposed } = conversion;
    let start = current_program().data_pointer::<u8>(offset);
    // SAFETY: the compiler has named a descriptor, or a number of that size, and no code runs.
    let (bytes, array) = unsafe {
        let array = is_array.then(|| Array::from_raw(start));
        let number = || std::slice::from_raw_parts_mut(start, float_size.unwrap_or(0) as usize);
        (array.as_ref().map_or_else(number, |array| array.storage().as_slice()), array)
    };
    match float_size {
        Some(4) => convert_elements(bytes, |it| (i32::from_le_bytes(it) as f32).to_le_bytes()),
        Some(_) => convert_elements(bytes, |it| (i64::from_le_bytes(it) as f64).to_le_bytes()),
        None => {}
    }
    if let Some(array) = array.filter(|_| is_transposed) {
        transpose(bytes, array.header().element_size as usize, array.dimensions());
    }
}

/// Skips zeros, which are the same in both representations, and whose pages may never have been touched.
fn convert_elements<const N: usize>(bytes: &mut [u8], convert: impl Fn([u8; N]) -> [u8; N]) {
    let numbers = bytes.as_chunks_mut().0.iter_mut();
    numbers.filter(|number| **number != [0; N]).for_each(|number| *number = convert(*number));
}

fn transpose(bytes: &mut [u8], size: usize, dimensions: &[Dimension]) {
    for (mut rest, element) in bytes.to_vec().chunks(size).enumerate() {
        let index = dimensions.iter().rev().fold(0, |index, dimension| {
            let count = dimension.count as usize;
            let subscript = rest % count;
            rest /= count;
            index * count + subscript
        });
        bytes[index * size..][..size].copy_from_slice(element);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transpose_converts_row_major_to_column_major() {
        let mut bytes = *b"abcdef";
        transpose(&mut bytes, 1, &[Dimension::from_to(1, 2), Dimension::from_to(0, 2)]);
        assert_eq!(&bytes, b"adbecf");
    }
}
