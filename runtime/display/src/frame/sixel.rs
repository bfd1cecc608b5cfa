//! Encodes indexed pixels as sixels. Each palette index is a colour register.

use qbide_machine::graphics::Rgb;

/// A sixel is a column of this many pixels, of which any can be set in one colour.
const HEIGHT: usize = 6;

/// What one colour draws in a strip of sixels.
#[derive(Clone, Default)]
struct ColorPass {
    text: Vec<u8>,
    /// How many columns `text` covers.
    written_columns: usize,
    /// The sixel that follows them, and the column that it repeats up to.
    pending: (u8, usize),
    /// Whether this colour's register has been defined.
    is_defined: bool,
}

impl ColorPass {
    fn add(&mut self, bits: u8, from: usize, to: usize) {
        if self.pending != (bits, from) {
            self.flush();
            self.pending = (0, from);
            self.flush();
        }
        self.pending = (bits, to);
    }

    fn flush(&mut self) {
        let (sixel, count) = (b'?' + self.pending.0, self.pending.1 - self.written_columns);
        if count > 3 {
            self.text.push(b'!');
            push_number(&mut self.text, count);
        }
        self.text.extend(std::iter::repeat_n(sixel, if count > 3 { 1 } else { count }));
        self.written_columns = self.pending.1;
    }
}

pub fn encode(width: usize, pixels: &[u8], colors: &[Rgb], out: &mut Vec<u8>) {
    // Square pixels; and what is not drawn, below a last strip that is short, stays as it is.
    out.extend(format!("\x1BP0;1q\"1;1;{width};{}", pixels.len() / width).bytes());
    let mut passes = vec![ColorPass::default(); colors.len()];
    for (number, strip) in pixels.chunks(HEIGHT * width).enumerate() {
        out.extend((number > 0).then_some(b'-'));
        split_strip_by_color(width, strip, &mut passes);
        for (index, pass) in passes.iter_mut().enumerate().filter(|(_, pass)| pass.pending.1 > 0) {
            if !std::mem::replace(&mut pass.is_defined, true) {
                let [red, green, blue] =
                    colors[index].map(|level| (u16::from(level) * 100 + 127) / 255);
                out.extend(format!("#{index};2;{red};{green};{blue}").bytes());
            }
            out.push(b'#');
            push_number(out, index);
            pass.flush();
            out.append(&mut pass.text);
            out.push(b'$');
            (pass.written_columns, pass.pending) = (0, (0, 0));
        }
    }
    out.extend(b"\x1B\\");
}

/// Adds each run of equal columns to the pass of every colour in it.
fn split_strip_by_color(width: usize, strip: &[u8], passes: &mut [ColorPass]) {
    let (mut columns, rows) = (vec![0u64; width], strip.len() / width);
    for (y, row) in strip.chunks(width).enumerate() {
        columns
            .iter_mut()
            .zip(row)
            .for_each(|(column, &pixel)| *column |= u64::from(pixel) << (8 * y));
    }
    let mut from = 0;
    for run in columns.chunk_by(|a, b| a == b) {
        let (column, mut remaining_bits) = (run[0].to_le_bytes(), (1u8 << rows) - 1);
        while remaining_bits != 0 {
            let color = column[remaining_bits.trailing_zeros() as usize];
            let bits =
                remaining_bits & (0..HEIGHT).map(|y| u8::from(column[y] == color) << y).sum::<u8>();
            passes[usize::from(color)].add(bits, from, from + run.len());
            remaining_bits &= !bits;
        }
        from += run.len();
    }
}

fn push_number(out: &mut Vec<u8>, number: usize) {
    out.extend(itoa::Buffer::new().format(number).bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_colour_takes_a_pass_over_each_strip() {
        let mut pixels = [[0; 6]; 7];
        pixels[1][5] = 1;
        pixels[6] = [1; 6];
        let mut out = Vec::new();
        encode(6, pixels.as_flattened(), &[[0; 3], [255, 85, 0]], &mut out);
        let expected = "\x1BP0;1q\"1;1;6;7#0;2;0;0;0#0!5~|$#1;2;100;33;0#1!5?A$-#1!6@$\x1B\\";
        assert_eq!(str::from_utf8(&out), Ok(expected));
    }
}
