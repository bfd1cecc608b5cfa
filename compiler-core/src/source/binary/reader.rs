//! Little-endian fields off the front of some bytes. Each is `None` if the bytes have run out.

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn peek(self) -> Option<u8> {
        self.0.first().copied()
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn take_while(&mut self, mut predicate: impl FnMut(u8) -> bool) -> &'a [u8] {
        let count = self.0.iter().take_while(|&&byte| predicate(byte)).count();
        self.take(count).unwrap_or_default()
    }

    /// Moves past `prefix`, in either letter case, if it comes next.
    pub fn eat(&mut self, prefix: &[u8]) -> bool {
        self.0.get(..prefix.len()).is_some_and(|next| next.eq_ignore_ascii_case(prefix))
            && self.take(prefix.len()).is_some()
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn long(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A word, and as many bytes as it says.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let count = self.word()?;
        self.take(count.into())
    }
}
