//! PAINT's scan-line flood fill. It spreads a row at a time until it meets the border colour, and,
//! as in the original, also stops at a row that it would leave as it is.

use std::ops::Range;

use super::canvas::{Canvas, Point};
use super::mode::Mode;
use super::packing;
use super::pixel::Pixel;

/// Eight pixels of a tile, which repeat along a row of the screen.
type TileRow = [u8; 8];

/// A pattern that repeats from the screen's top left corner.
pub struct Tile {
    rows: Vec<TileRow>,
    /// A row that does not stop the fill, though the screen already shows it.
    background: Option<TileRow>,
}

impl Tile {
    /// Reads rows that are a byte wide in each plane. There is no tile if `pattern` is empty, or
    /// if all of its rows, or three together, are the background.
    pub fn new(mode: &Mode, pattern: &[u8], background: &[u8]) -> Option<Self> {
        let (planes, bits) = mode.planes();
        let row = |bytes: &[u8]| {
            let (mut padded, mut pixels) = ([0; 4], [0; 8]);
            padded[..bytes.len()].copy_from_slice(bytes);
            packing::unpack(&padded[..planes], planes, bits, &mut pixels[..8 / bits]);
            std::array::from_fn(|x| pixels[x % (8 / bits)])
        };
        let rows: Vec<TileRow> = pattern.chunks(planes).map(row).collect();
        let background = background.chunks(planes).next().map(row);
        let all_background = |rows: &[TileRow]| rows.iter().all(|&row| Some(row) == background);
        let usable = !all_background(&rows) && !rows.windows(3).any(all_background);
        usable.then_some(Self { rows, background })
    }
}

impl Canvas<'_> {
    /// Returns how many pixels were painted.
    pub fn paint(&mut self, seed: Point, color: u8, border: u8) -> usize {
        self.flood(seed, border, |run, _| {
            let changes = run.iter().any(|&pixel| pixel != color);
            run.fill(color);
            changes
        })
    }

    /// Returns how many pixels were painted.
    pub fn paint_tiles(&mut self, seed: Point, tile: &Tile, border: u8) -> usize {
        self.flood_once(seed, border, |run, (left, y)| {
            let row = tile.rows[y as usize % tile.rows.len()];
            let mut changes = row == [0; 8] || Some(row) == tile.background;
            for (pixel, x) in run.iter_mut().zip(left as usize..) {
                changes |= std::mem::replace(pixel, row[x % 8]) != row[x % 8];
            }
            changes
        })
    }
}

impl<P: Pixel> Canvas<'_, P> {
    /// As QB64 does, paints all that `border` encloses, whatever its colour. Returns how many
    /// pixels that is.
    pub fn paint_region(&mut self, seed: Point, color: P, border: P) -> usize {
        let blends = self.blends;
        let cover = |run: &mut [P], _| {
            P::draw_span(run, color, blends);
            true
        };
        // A painted pixel that becomes border needs no other mark.
        if color == border && color.overwrites(blends) {
            self.flood(seed, border, cover)
        } else {
            self.flood_once(seed, border, cover)
        }
    }

    /// As [`Self::flood`], but no pixel is covered twice.
    fn flood_once(
        &mut self,
        seed: Point,
        border: P,
        mut cover: impl FnMut(&mut [P], Point) -> bool,
    ) -> usize {
        let (stride, row_count) = (self.stride, self.clip.bottom as usize + 1);
        // A row's flags are allocated when the fill reaches it.
        let mut visited = vec![Vec::new(); row_count];
        self.flood(seed, border, |run, (left, y)| {
            let flags = &mut visited[y as usize];
            flags.resize(stride, false);
            let flags = &mut flags[left as usize..][..run.len()];
            let is_new = !flags[0];
            flags.fill(true);
            is_new && cover(run, (left, y))
        })
    }

    /// `cover` paints a run that starts at a point, and says whether to spread from it.
    fn flood(
        &mut self,
        seed: Point,
        border: P,
        mut cover: impl FnMut(&mut [P], Point) -> bool,
    ) -> usize {
        if self.color_at(seed).is_none_or(|color| color == border) {
            return 0;
        }
        let clip = self.clip;
        let across = clip.left..clip.right + 1;
        let row = self.span(seed.1, across.clone());
        let first = find_span(row, (seed.0 - clip.left) as usize, border);
        cover(&mut row[first.clone()], (clip.left + first.start as i32, seed.1));

        // Each entry is a span to scan, and the fill's vertical direction.
        let mut painted = first.len();
        let mut pending = vec![(seed.1 - 1, first.clone(), -1), (seed.1 + 1, first, 1)];
        while let Some((y, part, way)) = pending.pop() {
            if !(clip.top..=clip.bottom).contains(&y) {
                continue;
            }
            let (row, mut x) = (self.span(y, across.clone()), part.start);
            while let Some(gap) = (x..part.end).find(|&x| row[x] != border) {
                let run = find_span(row, gap, border);
                x = run.end;
                if cover(&mut row[run.clone()], (clip.left + run.start as i32, y)) {
                    painted += run.len();
                    // The previous row needs a scan only where this run extends past the span.
                    let overhangs = [run.start..part.start, part.end..run.end];
                    for back in overhangs.into_iter().filter(|back| !back.is_empty()) {
                        pending.push((y - way, back, -way));
                    }
                    pending.push((y + way, run, way));
                }
            }
        }
        painted
    }
}

/// The pixels on either side of `x`, as far as the border.
fn find_span<P: Pixel>(row: &[P], x: usize, border: P) -> Range<usize> {
    let start = border.find_last_in(&row[..x]).map_or(0, |found| found + 1);
    start..border.find_in(&row[x..]).map_or(row.len(), |found| x + found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graphics::canvas::SOLID;
    use crate::graphics::canvas::tests::render_to_text;

    #[test]
    fn paint_goes_round_corners_but_not_through_a_diagonal() {
        let rows = render_to_text(7, 4, |canvas| {
            canvas.line((1, 0), (1, 2), 1, SOLID);
            canvas.line((3, 3), (6, 0), 1, SOLID);
            canvas.paint((0, 0), 2, 1);
        });
        assert_eq!(rows, ["2122221", "212221.", "21221..", "2221..."]);
    }

    #[test]
    fn a_tile_with_blank_rows_fills_a_ring_and_ends() {
        let tile = Tile::new(Mode::from_screen(1).unwrap(), &[0b0110_0000, 0, 0], &[]).unwrap();
        let rows = render_to_text(6, 4, |canvas| {
            canvas.plot((2, 1), 3);
            canvas.paint_tiles((0, 0), &tile, 3);
        });
        assert_eq!(rows, ["12..12", "..3...", "......", "12..12"]);
    }
}
