//! QB64's backward search and three-way comparisons.

/// `_INSTRREV`: the last match that starts at or before `start`. A `start` below 1 is the end.
pub fn find_last(start: Option<i32>, text: &[u8], pattern: &[u8]) -> i32 {
    let Some(last_index) = text.len().checked_sub(pattern.len()) else { return 0 };
    let start_index = start.and_then(|start| usize::try_from(start).ok()?.checked_sub(1));
    let start_index = start_index.map_or(last_index, |index| index.min(last_index));
    if pattern.is_empty() {
        return start_index as i32;
    }
    memchr::memmem::rfind(&text[..start_index + pattern.len()], pattern)
        .map_or(0, |index| index as i32 + 1)
}

/// `_STRICMP`, which compares A to Z as a to z.
pub fn compare_ignoring_case(left: &[u8], right: &[u8]) -> i32 {
    left.iter().map(u8::to_ascii_lowercase).cmp(right.iter().map(u8::to_ascii_lowercase)) as i32
}
