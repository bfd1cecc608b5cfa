//! String comparison, search and overwriting, with fast paths for short strings.

use super::RawBytes;
use super::string::move_bytes;

/// Below this, a call of a vectorised routine costs more than it saves.
const MIN_VECTOR_LENGTH: usize = 16;
/// Below this, `memmem` hashes every byte, which is slower than trying each match of the first byte.
const MIN_MEMMEM_LENGTH: usize = 64;

#[inline]
pub fn is_equal(a: &[u8], b: &[u8]) -> bool {
    /// Two comparisons that may overlap cover any length from `N` to twice that.
    fn compare_head_and_tail<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    match a.len() {
        length if length != b.len() => false,
        4..8 => compare_head_and_tail::<4>(a, b),
        8..=16 => compare_head_and_tail::<8>(a, b),
        _ => a.first() == b.first() && a == b,
    }
}

/// The position of `pattern` in `text` at or after `start`, counting from 1, or 0 if there is none.
#[inline]
pub fn find(start: i64, text: &[u8], pattern: &[u8]) -> i64 {
    let Some(rest) = text.get(start as usize - 1..).filter(|rest| !rest.is_empty()) else {
        return 0;
    };
    let found = match *pattern {
        [] => Some(0),
        [byte] if rest.len() < MIN_VECTOR_LENGTH => rest.iter().position(|&other| other == byte),
        [byte] => memchr::memchr(byte, rest),
        [first, ..] if rest.len() < MIN_MEMMEM_LENGTH => {
            memchr::memchr_iter(first, rest).find(|&index| rest[index..].starts_with(pattern))
        }
        _ => memchr::memmem::find(rest, pattern),
    };
    found.map_or(0, |offset| start + offset as i64)
}

/// Copies as much of `source` as fits, and with `pad` fills the rest with spaces.
///
/// # Safety
/// Both must be live. They may overlap.
#[inline]
pub unsafe fn overwrite(target: RawBytes, source: RawBytes, pad: bool) {
    let count = source.length.min(target.length);
    // SAFETY: guaranteed by the caller; no byte past either length is touched.
    unsafe {
        move_bytes(source.start, target.start, count);
        match &mut target.as_slice()[count..] {
            _ if !pad => {}
            rest if rest.len() <= MIN_VECTOR_LENGTH => {
                move_bytes([b' '; MIN_VECTOR_LENGTH].as_ptr(), rest.as_mut_ptr(), rest.len());
            }
            rest => rest.fill(b' '),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_equal_detects_a_difference_at_every_index() {
        for (length, index) in
            (1..20).flat_map(|length| (0..length).map(move |index| (length, index)))
        {
            let (same, mut other) = (vec![b'x'; length], vec![b'x'; length]);
            assert!(is_equal(&same, &other));
            other[index] = b'y';
            assert!(!is_equal(&same, &other), "{index} of {length}");
        }
    }

    #[test]
    fn find_skips_partial_matches_at_every_length() {
        for length in 2..2 * MIN_MEMMEM_LENGTH {
            let text = [&vec![b'a'; length][..], b"b"].concat();
            assert_eq!([find(1, &text, b"aab"), find(1, &text, b"abc")], [length as i64 - 1, 0]);
        }
    }
}
