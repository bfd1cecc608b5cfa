//! Making users' text safe to show: nothing in it may act on the terminal.

use std::borrow::Cow;

/// `text` with each control character but tab and line feed replaced by one visible character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| picture(c) == c) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().map(picture).collect())
}

/// Whether a terminal would obey `c` rather than show it. Some marks reorder the text around them.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn picture(c: char) -> char {
    const PICTURE_OF_NUL: u32 = '␀' as u32;
    match c {
        '\t' | '\n' => c,
        '\0'..='\x1f' => char::from_u32(PICTURE_OF_NUL + u32::from(c)).unwrap_or('�'),
        '\x7f' => '␡',
        _ if is_control(c) => '�',
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_pictures() {
        assert_eq!(printable("a\x1b[2J\u{9b}\r\té\n"), "a␛[2J�␍\té\n");
    }
}
