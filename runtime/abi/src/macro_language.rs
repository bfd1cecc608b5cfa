//! The lexical rule of DRAW and PLAY strings that both the compiler and the runtime apply.

/// The variable name, with any type suffix, at the start of `text`.
pub fn scan_name(text: &[u8]) -> &[u8] {
    let length =
        text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.').count();
    &text[..length + usize::from(text.get(length).is_some_and(|next| b"$%!#".contains(next)))]
}
