//! Converts between pixels of a byte each and the packed rows of sprites, tiles and video memory.
//!
//! A packed row is one or more planes of equal length, lowest bit first. In a plane the leftmost
//! pixel has the top bits of its byte.

/// For each byte, its eight bits as eight bytes.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            (byte as u64).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101;
        byte += 1;
    }
    table
};

/// Fills `pixels` from a row of `planes` planes, each with `bits` bits of a pixel.
#[inline]
pub fn unpack(row: &[u8], planes: usize, bits: usize, pixels: &mut [u8]) {
    match bits {
        8 => pixels.copy_from_slice(&row[..pixels.len()]),
        1 if planes == 4 => unpack_planes::<4>(row, pixels),
        1 if planes == 2 => unpack_planes::<2>(row, pixels),
        1 => unpack_planes::<1>(row, pixels),
        _ => {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
            }
        }
    }
}

#[inline]
fn unpack_planes<const PLANES: usize>(row: &[u8], pixels: &mut [u8]) {
    let length = row.len() / PLANES;
    let planes: [_; PLANES] = std::array::from_fn(|plane| &row[plane * length..][..length]);
    let eight = |index: usize| {
        let spread = |bits, plane: &&[u8]| bits << 1 | SPREAD[usize::from(plane[index])];
        planes.iter().rfold(0u64, spread).to_le_bytes()
    };
    let (whole, rest) = pixels.as_chunks_mut();
    for (group, index) in whole.iter_mut().zip(0..length) {
        *group = eight(index);
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&eight(whole.len())[..rest.len()]);
    }
}

/// The reverse of [`unpack`]. Bits past the last pixel become 0.
pub fn pack(pixels: &[u8], planes: usize, bits: usize, row: &mut [u8]) {
    if bits == 8 {
        return row.copy_from_slice(pixels);
    }
    for (plane, bytes) in row.chunks_mut(row.len() / planes).enumerate() {
        for (byte, group) in bytes.iter_mut().zip(pixels.chunks(8 / bits)) {
            let shift_into_position =
                |(x, pixel): (usize, &u8)| pixel >> plane << (8 - bits) >> (x * bits);
            *byte = group.iter().enumerate().map(shift_into_position).sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_pack_and_unpack() {
        let cases: [(&[u8], usize, usize, &[u8]); 3] = [
            (&[1, 2, 3, 0, 2], 1, 2, &[0b0110_1100, 0b1000_0000]),
            (&[1, 2, 4, 8, 0, 0, 0, 15, 5], 4, 1, &[0x81, 0x80, 0x41, 0, 0x21, 0x80, 0x11, 0]),
            (&[200, 7], 1, 8, &[200, 7]),
        ];
        for (pixels, planes, bits, row) in cases {
            let (mut packed, mut unpacked) = (vec![9; row.len()], vec![9; pixels.len()]);
            pack(pixels, planes, bits, &mut packed);
            unpack(row, planes, bits, &mut unpacked);
            assert_eq!((&packed[..], &unpacked[..]), (row, pixels));
        }
    }
}
