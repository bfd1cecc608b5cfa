//! `_PUTIMAGE`: a rectangle of one image on another, clipped, reversed and stretched.
//!
//! The two axes are independent. Each becomes a map from target pixels to source pixels, so every
//! form of the statement is the same loop over rows.

use qbide_abi::{BasicError, Result};

use super::transfer::{Combiner, Transfer};
use super::{ImageId, Pixels, Viewport};
use crate::Machine;
use crate::graphics::kernels::Texture;
use crate::graphics::{Canvas, Pixel, Point, Rect};

/// The part of an image that a statement names, in pixels.
#[derive(Clone, Copy, Debug)]
pub enum Region {
    Whole,
    /// Its size is that of the other region.
    Corner(Point),
    /// The order of the corners can reverse an axis.
    Corners(Point, Point),
}

pub(super) type Corners = (Point, Point);

/// The corners of the source and of the target.
pub(super) fn resolve_regions(
    (source, source_bounds): (Region, Rect),
    (target, target_bounds): (Region, Rect),
) -> Result<(Corners, Corners)> {
    let get_corners = |region, bounds: Rect| match region {
        Region::Whole => Some(((0, 0), (bounds.right, bounds.bottom))),
        Region::Corner(_) => None,
        Region::Corners(first, second) => Some((first, second)),
    };
    let extend = |(x, y): Point, (first, second): Corners| {
        let add = |start: i32, length: u32| start.saturating_add_unsigned(length);
        ((x, y), (add(x, first.0.abs_diff(second.0)), add(y, first.1.abs_diff(second.1))))
    };
    match (source, get_corners(source, source_bounds), target, get_corners(target, target_bounds)) {
        (_, Some(from), _, Some(to)) => Ok((from, to)),
        (_, Some(from), Region::Corner(corner), _) => Ok((from, extend(corner, from))),
        (Region::Corner(corner), _, Region::Corners(..), Some(to)) => Ok((extend(corner, to), to)),
        _ => Err(BasicError::ILLEGAL_FUNCTION_CALL
            .because("one corner of the source needs both corners of the destination")),
    }
}

/// The source pixel of each target pixel, along one axis.
struct AxisMap {
    /// The first target pixel.
    start: i32,
    length: usize,
    /// The first source pixel, if they are consecutive and ascending.
    first_index: usize,
    /// Otherwise all of them.
    indexes: Vec<u32>,
}

/// The ends of a region along one axis, and of the clip around it.
#[derive(Clone, Copy)]
struct Extent {
    ends: (i32, i32),
    clip: (i32, i32),
}

impl Extent {
    fn sort_ends(self) -> (i64, i64) {
        (self.ends.0.min(self.ends.1).into(), self.ends.0.max(self.ends.1).into())
    }

    /// How many pixels the clip cuts from the low and from the high end.
    fn get_overhangs(self) -> (i64, i64) {
        let (low, high) = self.sort_ends();
        ((i64::from(self.clip.0) - low).max(0), (high - i64::from(self.clip.1)).max(0))
    }
}

impl AxisMap {
    /// `None` if nothing is visible.
    #[inline]
    fn new(source: Extent, target: Extent, is_stretched: bool) -> Option<Self> {
        let get_direction = |extent: Extent| extent.ends.1.cmp(&extent.ends.0) as i32;
        let is_reversed = get_direction(source) * get_direction(target) < 0;
        let orient = |(low, high): (i64, i64)| if is_reversed { (high, low) } else { (low, high) };
        // How many target pixels are cut at the source's low and high ends.
        let mut cuts = orient(target.get_overhangs());
        let ((low, high), (target_low, target_high)) = (source.sort_ends(), target.sort_ends());
        let step_count = target_high - target_low;
        let (mut position, mut step) = (0.0, 0.0);
        if is_stretched && step_count > 0 {
            // The first and the last target pixel sample the outer edges of the source.
            const EDGE: f64 = 0.499_999;
            let (first, last) = (low as f64 - EDGE, high as f64 + EDGE);
            step = (last - first) / step_count as f64;
            let count_steps =
                |excess: f64| if excess > 9e-7 { (excess / step + 1.0) as i64 } else { 0 };
            position = first + cuts.0 as f64 * step;
            let skipped = count_steps(f64::from(source.clip.0) - EDGE - position);
            position += skipped as f64 * step;
            let excess = last - cuts.1 as f64 * step - (f64::from(source.clip.1) + EDGE);
            cuts = (cuts.0 + skipped, cuts.1 + count_steps(excess));
        } else {
            let high = low + step_count;
            cuts.0 = cuts.0.max(i64::from(source.clip.0) - low);
            cuts.1 = cuts.1.max(high - i64::from(source.clip.1));
        }
        let length = usize::try_from(step_count - cuts.0 - cuts.1).ok()? + 1;
        let (start, first_index) = ((target_low + orient(cuts).0) as i32, (low + cuts.0) as usize);
        let mut indexes: Vec<u32> = if step != 0.0 {
            let (min, max) = (f64::from(source.clip.0), f64::from(source.clip.1));
            // The error of the repeated addition decides ties, as it does in QB64.
            let positions = std::iter::successors(Some(position), |position| Some(position + step));
            positions.take(length).map(|it| it.round_ties_even().clamp(min, max) as u32).collect()
        } else if is_reversed {
            (first_index as u32..).take(length).collect()
        } else {
            Vec::new()
        };
        if is_reversed {
            indexes.reverse();
        }
        Some(Self { start, length, first_index, indexes })
    }

    /// Each target pixel with its source pixel.
    fn iterate_pairs(&self) -> impl Iterator<Item = (i32, usize)> {
        (0..self.length).map(|offset| {
            let index = self.indexes.get(offset).map(|&index| index as usize);
            (self.start + offset as i32, index.unwrap_or(self.first_index.wrapping_add(offset)))
        })
    }
}

struct Blit {
    columns: AxisMap,
    rows: AxisMap,
}

impl Blit {
    #[inline]
    fn new(source: (Corners, Rect), target: (Corners, Rect)) -> Option<Self> {
        let [(source_x, source_y), (target_x, target_y)] =
            [source, target].map(|((first, second), clip)| {
                (
                    Extent { ends: (first.0, second.0), clip: (clip.left, clip.right) },
                    Extent { ends: (first.1, second.1), clip: (clip.top, clip.bottom) },
                )
            });
        let differ = |first: Extent, second: Extent| {
            first.ends.0.abs_diff(first.ends.1) != second.ends.0.abs_diff(second.ends.1)
        };
        let is_stretched = differ(source_x, target_x) || differ(source_y, target_y);
        let rows = AxisMap::new(source_y, target_y, is_stretched)?;
        Some(Self { columns: AxisMap::new(source_x, target_x, is_stretched)?, rows })
    }
}

impl Transfer for Blit {
    fn run<S: Pixel, D: Pixel>(
        &self,
        source: Texture<S>,
        mut target: Canvas<D>,
        combine: Combiner<S, D>,
    ) {
        let AxisMap { start, length, first_index, ref indexes } = self.columns;
        let (mut gathered, mut gathered_row) = (vec![S::default(); indexes.len()], None);
        for (y, source_y) in self.rows.iterate_pairs() {
            let mut row = source.get_row(source_y);
            if indexes.is_empty() {
                row = &row[first_index..][..length];
            } else {
                if gathered_row.replace(source_y) != Some(source_y) {
                    S::gather(&mut gathered, indexes, row);
                }
                row = &gathered;
            }
            combine(target.span(y, start..start + length as i32), row);
        }
    }
}

/// The index that marks the transparent cells of a rendered text image.
const CLEAR_INDEX: u8 = 255;

impl Machine {
    /// Draws a region of `source` on a region of `target`. Returns how many pixels were drawn.
    pub fn put_image(
        &mut self,
        (source, source_region): (ImageId, Region),
        (target, target_region): (ImageId, Region),
        is_smooth: bool,
    ) -> Result<usize> {
        let (source_image, target_image) = (&self.images[source], &self.images[target]);
        if source_image.is_text() {
            return self.put_text_image((source, source_region), (target, target_region));
        }
        let (from, to) = resolve_regions(
            (source_region, source_image.view.get_bounds()),
            (target_region, target_image.view.get_bounds()),
        )?;
        // QB64 ignores VIEW if the statement has no corners.
        let get_clip = match (source_region, target_region) {
            (Region::Whole, Region::Whole) => Viewport::get_bounds,
            _ => Viewport::get_clip,
        };
        let blit =
            Blit::new((from, get_clip(&source_image.view)), (to, get_clip(&target_image.view)));
        let Some(blit) = blit else { return Ok(0) };
        let get_size =
            |(first, second): Corners| (first.0.abs_diff(second.0), first.1.abs_diff(second.1));
        if is_smooth && source_image.is_hardware() && get_size(from) != get_size(to) {
            self.put_smoothed((source, from), (target, to));
        } else {
            self.transfer_image(source, target, &blit)?;
        }
        Ok(blit.columns.length * blit.rows.length)
    }

    /// Cells go to a text image as they are, and to any other as the pixels of their glyphs. They
    /// are not stretched.
    fn put_text_image(
        &mut self,
        (source, source_region): (ImageId, Region),
        (target, target_region): (ImageId, Region),
    ) -> Result<usize> {
        let (image, is_text_target) = (&self.images[source], self.images[target].is_text());
        let (bounds, clear_cell) = (image.view.get_bounds(), image.style.clear_color);
        let (width, height) = self.images.fonts.get_cell_size(image.style.font);
        let (width, height) = if is_text_target { (1, 1) } else { (width as i32, height as i32) };
        let (first, second) = match source_region {
            Region::Whole => ((0, 0), (bounds.right, bounds.bottom)),
            Region::Corner(corner) => (corner, (bounds.right, bounds.bottom)),
            Region::Corners(first, second) => (first, second),
        };
        let scale = |first: i32, second: i32, size: i32| {
            let get_end = |cell: i32, is_high: bool| {
                cell.saturating_mul(size).saturating_add(if is_high { size - 1 } else { 0 })
            };
            (get_end(first, first > second), get_end(second, first <= second))
        };
        let (across, down) = (scale(first.0, second.0, width), scale(first.1, second.1, height));
        let source_region = Region::Corners((across.0, down.0), (across.1, down.1));
        let target_region =
            if let Region::Whole = target_region { Region::Corner((0, 0)) } else { target_region };
        let target_view = &self.images[target].view;
        let (from, to) =
            resolve_regions((source_region, bounds), (target_region, target_view.get_bounds()))?;
        let far_corner = (bounds.width() * width - 1, bounds.height() * height - 1);
        let source_clip = Rect::from_corners((0, 0), far_corner);
        let Some(blit) = Blit::new((from, source_clip), (to, target_view.get_clip())) else {
            return Ok(0);
        };
        if is_text_target {
            let cells = self.get_text(source).visible_rows().to_vec();
            let rows = self.get_text_mut(target).active_rows();
            for (y, source_y) in blit.rows.iterate_pairs() {
                for (x, source_x) in blit.columns.iterate_pairs() {
                    let cell = cells[source_y][source_x];
                    if Some(cell.to_word()) != clear_cell {
                        rows[y as usize][x as usize] = cell;
                    }
                }
            }
        } else {
            let (size, pixels) =
                self.render_cells(source, |cell, coverage| match cell.attribute() {
                    _ if Some(cell.to_word()) == clear_cell => CLEAR_INDEX,
                    attribute if coverage >= 128 => attribute & 15,
                    attribute => attribute >> 4,
                })?;
            let rendered = (source, &Pixels::Indexed(pixels), size, Some(CLEAR_INDEX));
            self.transfer_pixels(rendered, target, &blit)?;
        }
        Ok(blit.columns.length * blit.rows.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first target pixel and the source pixels, between images of 4 and of 10 pixels.
    fn map_axis(source: (i32, i32), target: (i32, i32)) -> Option<(i32, Vec<usize>)> {
        let is_stretched = source.0.abs_diff(source.1) != target.0.abs_diff(target.1);
        let (source, target) =
            (Extent { ends: source, clip: (0, 3) }, Extent { ends: target, clip: (0, 9) });
        let map = AxisMap::new(source, target, is_stretched)?;
        Some((map.start, map.iterate_pairs().map(|(_, index)| index).collect()))
    }

    #[test]
    fn both_images_clip_an_axis() {
        assert_eq!(map_axis((0, 3), (-1, 2)), Some((0, vec![1, 2, 3])));
        assert_eq!(map_axis((0, 3), (11, 8)), Some((8, vec![3, 2])));
        assert_eq!(map_axis((-2, 5), (1, 8)), Some((3, vec![0, 1, 2, 3])));
        assert_eq!(map_axis((0, 3), (10, 13)), None);
        assert_eq!(map_axis((9, 20), (0, 0)), None);
    }

    #[test]
    fn stretching_repeats_pixels_evenly() {
        assert_eq!(map_axis((0, 3), (1, 8)), Some((1, vec![0, 0, 1, 1, 2, 2, 3, 3])));
        assert_eq!(map_axis((3, 0), (-3, 4)), Some((0, vec![2, 1, 1, 0, 0])));
        assert_eq!(map_axis((0, 3), (-1_000_000_000, 1_000_000_000)).unwrap().1.len(), 10);
    }
}
