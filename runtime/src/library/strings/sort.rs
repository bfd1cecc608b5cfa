//! SORT: an unstable comparison sort of a range of a one-dimensional array, in O(n log n) time.

use std::ops::Range;

use qbide_abi::functions::extended::ElementKind;
use qbide_abi::{BasicError, Result};

use crate::value::Array;

/// Strings compare bytewise, as with `<`.
pub fn sort(
    mut array: Array,
    kind: ElementKind,
    descending: bool,
    first: Option<i64>,
    last: Option<i64>,
) -> Result<()> {
    let range = get_index_range(&array, first, last)?;
    if array.header().holds_strings {
        let strings = &mut array.strings_mut()[range];
        strings.sort_unstable_by(|a, b| a.as_bytes().cmp(b.as_bytes()));
        descending.then(|| strings.reverse());
        return Ok(());
    }
    let size = array.header().element_size as usize;
    let bytes = &mut array.bytes_mut()[range.start * size..range.end * size];
    match (kind, size) {
        (ElementKind::Integer, 4) => sort_by_key(bytes, descending, i32::from_ne_bytes),
        (ElementKind::Integer, _) => sort_by_key(bytes, descending, i64::from_ne_bytes),
        // A float's bits order as an integer's do, but backwards among the negative ones.
        (ElementKind::Float, 4) => sort_by_key(bytes, descending, |it| {
            let bits = i32::from_ne_bytes(it);
            bits ^ (bits >> 31 & i32::MAX)
        }),
        (ElementKind::Float, _) => sort_by_key(bytes, descending, |it| {
            let bits = i64::from_ne_bytes(it);
            bits ^ (bits >> 63 & i64::MAX)
        }),
        (ElementKind::Text, _) => {
            let mut texts: Vec<_> = bytes.chunks(size).collect();
            texts.sort_unstable();
            descending.then(|| texts.reverse());
            let sorted = texts.concat();
            bytes.copy_from_slice(&sorted);
        }
    }
    Ok(())
}

fn sort_by_key<const N: usize, K: Ord>(
    bytes: &mut [u8],
    descending: bool,
    key: impl Fn([u8; N]) -> K,
) {
    let elements = bytes.as_chunks_mut().0;
    elements.sort_unstable_by_key(|&element| key(element));
    descending.then(|| elements.reverse());
}

/// The index range from subscript `first` to `last`, which is empty if `last` is below `first`.
fn get_index_range(array: &Array, first: Option<i64>, last: Option<i64>) -> Result<Range<usize>> {
    let reject = |reason: &str| Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because(reason));
    let &[dimension] = array.dimensions() else {
        return reject("SORT takes an array of one dimension");
    };
    let (lower, upper) = (dimension.lower, dimension.upper());
    match (first.unwrap_or(lower), last.unwrap_or(upper)) {
        _ if !array.is_dimensioned() => reject("the array is not dimensioned"),
        (first, last) if last < first => Ok(0..0),
        (first, last) if first < lower || last > upper => {
            reject(&format!("{first} TO {last} is outside the bounds {lower} TO {upper}"))
        }
        (first, last) => Ok((first - lower) as usize..(last - lower) as usize + 1),
    }
}
