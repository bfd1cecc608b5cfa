//! Renders a frame as block characters, for a terminal with no image protocol. Each cell is
//! downsampled to four quadrants by a weighted box filter, and those are clustered into two
//! colours.

use std::ops::Range;

use qbide_machine::graphics::Rgb;

use super::pixels::{COLOR_MASK, unpack_color};
use super::{Area, Frame, text_layout};

/// Indexed by the foreground quadrants: top left 1, top right 2, bottom left 4, bottom right 8.
const QUADRANT_GLYPHS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// The weight of a pixel that is not of the most frequent colour. An unweighted mean would nearly
/// erase thin lines.
const FOREGROUND_WEIGHT: u32 = 6;
/// The most frequent colour is estimated from approximately this many pixels.
const SAMPLE_COUNT: usize = 1009;
/// The approximate maximum number of scan lines that are sampled for one quadrant.
const MAX_LINES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub character: char,
    pub foreground: Rgb,
    pub background: Rgb,
}

const BLACK: Block = Block { character: ' ', foreground: [0; 3], background: [0; 3] };

/// Every cell of an area, row by row. The frame is in [`Area::fit_to_aspect_ratio`], and its text may reach
/// into the margins.
pub fn render_blocks(frame: &Frame, area: Area) -> Vec<Block> {
    let mut cells = vec![BLACK; area.columns * area.rows];
    let image_area = Area { column: 0, row: 0, ..area.with_shape_of(frame) }.fit_to_aspect_ratio();
    if image_area.is_empty() {
        return cells;
    }
    let mut pixels = frame.render_all().into_owned();
    let text_cells = frame.find_text_cells(&pixels);
    text_layout::erase_text(frame, &text_cells, &mut pixels);
    let sampler = Sampler::new(pixels, frame.width);
    let x_ranges: Vec<_> = (0..2 * image_area.columns)
        .map(|x| map_source_range(x, 2 * image_area.columns, frame.width))
        .collect();
    for (row, cells) in
        cells.chunks_mut(area.columns).skip(image_area.row).take(image_area.rows).enumerate()
    {
        let halves =
            [0, 1].map(|half| map_source_range(2 * row + half, 2 * image_area.rows, frame.height));
        for (cell, sides) in cells[image_area.column..].iter_mut().zip(x_ranges.chunks(2)) {
            *cell = cluster_quadrants(
                [0, 1, 2, 3]
                    .map(|quadrant| sampler.mean(&sides[quadrant % 2], &halves[quadrant / 2])),
            );
        }
    }
    for (row, column, text_cell) in text_layout::lay_out_text(frame, &text_cells, image_area, area)
    {
        let [foreground, background] = [text_cell.color, text_cell.background].map(unpack_color);
        cells[row * area.columns + column] =
            Block { character: text_cell.character, foreground, background };
    }
    cells
}

/// The source pixels, of `count` in a line, that map to `index` in a line of length `scaled`.
fn map_source_range(index: usize, scaled: usize, count: usize) -> Range<usize> {
    let start = index * count / scaled;
    start..((index + 1) * count / scaled).max(start + 1)
}

struct Sampler {
    pixels: Vec<u32>,
    width: usize,
    most_frequent: u32,
}

impl Sampler {
    fn new(pixels: Vec<u32>, width: usize) -> Self {
        let samples = pixels.iter().step_by((pixels.len() / SAMPLE_COUNT) | 1);
        let mut samples: Vec<_> = samples.map(|pixel| pixel & COLOR_MASK).collect();
        samples.sort_unstable();
        let longest_run = samples.chunk_by(u32::eq).max_by_key(|run| run.len());
        Self { most_frequent: longest_run.map_or(0, |run| run[0]), pixels, width }
    }

    fn mean(&self, x_range: &Range<usize>, y_range: &Range<usize>) -> Rgb {
        let lines = y_range.clone().step_by(y_range.len().div_ceil(MAX_LINES));
        let pixels = lines.flat_map(|y| &self.pixels[y * self.width..][x_range.clone()]);
        mean(pixels.map(|&pixel| {
            let is_background = pixel & COLOR_MASK == self.most_frequent;
            let weight = if is_background { 1 } else { FOREGROUND_WEIGHT };
            let weigh = |shift: u32| (pixel >> shift & 0xFF) * weight;
            [weigh(16), weigh(8), weigh(0), weight]
        }))
    }
}

fn mean(weighted: impl Iterator<Item = [u32; 4]>) -> Rgb {
    let [sums @ .., weight] =
        weighted.fold([0; 4], |sum, next| std::array::from_fn(|i| sum[i] + next[i]));
    sums.map(|sum| (sum / weight.max(1)) as u8)
}

/// Assigns each quadrant to the nearer of the two that differ most.
fn cluster_quadrants(quadrants: [Rgb; 4]) -> Block {
    let distance = |a: usize, b: usize| -> u32 {
        quadrants[a].iter().zip(quadrants[b]).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let (first, second) =
        pairs.into_iter().max_by_key(|&(a, b)| distance(a, b)).unwrap_or_default();
    // A font's blocks may not fill their cells, and dark seams are the less noticeable.
    let brightness = |quadrant: usize| quadrants[quadrant].map(u32::from).iter().sum::<u32>();
    let (dark, bright) =
        if brightness(first) < brightness(second) { (first, second) } else { (second, first) };
    let is_bright = |quadrant| distance(quadrant, bright) < distance(quadrant, dark);
    let shape: usize = (0..4).map(|quadrant| usize::from(is_bright(quadrant)) << quadrant).sum();
    let [background, foreground] = [0, 1].map(|cluster| {
        let members = (0..4)
            .filter(|quadrant| shape >> quadrant & 1 == cluster)
            .map(|quadrant| quadrants[quadrant]);
        mean(members.map(|[red, green, blue]| [red, green, blue, 1].map(u32::from)))
    });
    Block { character: QUADRANT_GLYPHS[shape], foreground, background }
}

#[cfg(test)]
mod tests {
    use qbide_machine::Machine;
    use qbide_machine::graphics::{Rect, SOLID};

    use super::*;
    use crate::frame::tests::make_machine;

    fn render_rows(machine: &Machine, columns: usize, rows: usize) -> Vec<String> {
        let cells =
            render_blocks(&Frame::capture(machine), Area { columns, rows, ..Area::default() });
        cells.chunks(columns).map(|row| row.iter().map(|cell| cell.character).collect()).collect()
    }

    #[test]
    fn an_edge_inside_a_cell_uses_quadrants() {
        let mut machine = make_machine(12);
        machine.graphics.canvas().fill(Rect::from_corners((0, 0), (199, 239)), 4);
        assert_eq!(render_rows(&machine, 8, 3), ["  ▌     ", "▀▀▘     ", "        "]);
    }

    #[test]
    fn a_thin_line_stays_bright() {
        let mut machine = make_machine(12);
        machine.graphics.canvas().line((0, 0), (639, 0), 15, SOLID);
        let cell = render_blocks(
            &Frame::capture(&machine),
            Area { columns: 64, rows: 24, ..Area::default() },
        )[0];
        assert_eq!((cell.character, cell.background), ('▀', [0; 3]));
        assert!(cell.foreground[0] > 100);
    }

    #[test]
    fn printed_text_is_shown_as_text_though_the_frame_is_narrower() {
        let mut machine = make_machine(9);
        let long = "Your mission is to hit your opponent with the exploding banana, by any angle.";
        machine.write(format!("{long}\nScore").as_bytes());
        let rows = render_rows(&machine, 80, 24);
        assert_eq!([rows[0].trim(), rows[1].trim()], [long, "Score"]);
    }

    #[test]
    fn any_area_size_is_accepted() {
        let mut machine = make_machine(12);
        (0..30).for_each(|_| _ = machine.write(&[b'x'; 79]));
        for (columns, height) in [(1, 1), (3, 1), (20, 5), (300, 90)] {
            assert_eq!(render_rows(&machine, columns, height).len(), height);
        }
    }
}
