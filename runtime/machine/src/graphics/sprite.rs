//! The arrays of GET and PUT, laid out as the original's were, since programs build them from
//! DATA and load them from files: the width in bits, the height, then packed rows.

use super::canvas::{Canvas, Point, Rect};
use super::mode::Mode;
use super::packing;

pub(crate) const HEADER_BYTES: usize = 4;
/// No mode is wider.
const MAX_WIDTH: usize = 640;

/// How PUT combines a sprite with the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pset,
    Preset,
    And,
    Or,
    Xor,
}

impl Action {
    /// From the number that a row of PUT gives it.
    pub fn from_number(number: i32) -> Self {
        [Self::Xor, Self::Pset, Self::Preset, Self::And, Self::Or][number as usize]
    }
}

/// The width and height that an array says it holds.
pub fn read_size(mode: &Mode, sprite: &[u8]) -> Option<(i32, i32)> {
    let &[bits_low, bits_high, rows_low, rows_high] = sprite.first_chunk()?;
    let width = usize::from(u16::from_le_bytes([bits_low, bits_high])).div_ceil(mode.planes().1);
    let width = width << u8::from(mode.has_paired_planes());
    Some((width as i32, u16::from_le_bytes([rows_low, rows_high]).into()))
}

/// How many bytes GET needs for `area`.
pub fn bytes_needed(mode: &Mode, area: Rect) -> usize {
    HEADER_BYTES + row_bytes(mode, area.width()) * area.height() as usize
}

pub(crate) fn row_bytes(mode: &Mode, width: i32) -> usize {
    let (planes, bits) = mode.planes();
    (width as usize * bits).div_ceil(8) * planes
}

impl Canvas<'_> {
    /// `area` must be on the page, and `sprite` large enough for it.
    pub fn get(&mut self, mode: &Mode, area: Rect, sprite: &mut [u8]) {
        let (planes, bits) = mode.planes();
        let (header, rows) = sprite.split_at_mut(HEADER_BYTES);
        let stated = (area.width() as u16 * bits as u16) >> u8::from(mode.has_paired_planes());
        header[..2].copy_from_slice(&stated.to_le_bytes());
        header[2..].copy_from_slice(&(area.height() as u16).to_le_bytes());
        for (y, row) in (area.top..=area.bottom).zip(rows.chunks_mut(row_bytes(mode, area.width())))
        {
            packing::pack(self.span(y, area.left..area.right + 1), planes, bits, row);
        }
    }

    /// The sprite must fit on the page. Rows that the array is too short to hold are left out.
    pub fn put(&mut self, mode: &Mode, (left, top): Point, sprite: &[u8], action: Action) {
        let Some((width @ 1.., height)) = read_size(mode, sprite) else { return };
        let ((planes, bits), highest) = (mode.planes(), u64::from_ne_bytes([mode.max_color(); 8]));
        let source = &mut [0; MAX_WIDTH][..width as usize];
        for (y, row) in
            (top..top + height).zip(sprite[HEADER_BYTES..].chunks_exact(row_bytes(mode, width)))
        {
            let screen = self.span(y, left..left + width);
            packing::unpack(
                row,
                planes,
                bits,
                if action == Action::Pset { screen } else { source },
            );
            match action {
                Action::Pset => {}
                Action::Preset => combine(screen, source, |_, new| new ^ highest),
                Action::And => combine(screen, source, |old, new| old & new),
                Action::Or => combine(screen, source, |old, new| old | new),
                Action::Xor => combine(screen, source, |old, new| old ^ new),
            }
        }
    }
}

/// Eight pixels at a time, as they were written: wider reads would have to wait for the writes.
#[inline]
fn combine(screen: &mut [u8], source: &[u8], mix: impl Fn(u64, u64) -> u64) {
    let ((old, old_rest), (new, new_rest)) = (screen.as_chunks_mut(), source.as_chunks());
    for (old, &new) in old.iter_mut().zip(new) {
        *old = mix(u64::from_ne_bytes(*old), u64::from_ne_bytes(new)).to_ne_bytes();
    }
    for (old, &new) in old_rest.iter_mut().zip(new_rest) {
        *old = mix((*old).into(), new.into()) as u8;
    }
}
