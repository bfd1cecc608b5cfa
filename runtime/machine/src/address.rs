//! Real-mode addresses.

pub const SIZE: usize = 1 << 20;
/// The segment that DEF SEG without an argument selects. It holds strings and simple variables.
pub const DATA_SEGMENT: u16 = 0x1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub segment: u16,
    pub offset: u16,
}

impl Address {
    #[inline]
    pub fn linear(self) -> usize {
        ((usize::from(self.segment) << 4) + usize::from(self.offset)) % SIZE
    }

    /// The offset wraps around within its segment.
    #[inline]
    pub fn wrapping_add(self, bytes: u16) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    pub fn near(offset: u16) -> Self {
        Self { segment: DATA_SEGMENT, offset }
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}
