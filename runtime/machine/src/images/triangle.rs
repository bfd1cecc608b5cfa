//! `_MAPTRIANGLE` between software images: affine texture mapping in 16.16 fixed point, which
//! chooses the same pixels and texels as QB64.

use qbide_abi::{BasicError, Result};

use super::ImageId;
use super::transfer::{Combiner, Transfer};
use super::viewport::round_coordinate;
use crate::Machine;
use crate::graphics::kernels::{FRACTION_BITS, MAX_TEXTURE_SIDE, Texture, TextureAxis};
use crate::graphics::{Canvas, Pixel};

const ONE: i64 = 1 << FRACTION_BITS;
const HALF: i64 = ONE / 2;
/// The largest magnitude of a coordinate.
const MAX_COORDINATE: f32 = 16383.5;

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// In the source, where whole numbers are the centres of pixels.
    pub texel: [f32; 2],
    /// In the target. Only a hardware triangle in three dimensions uses the last.
    pub position: [f32; 3],
}

/// The target's x, and the source's x and y, in fixed point.
type Attributes = [i64; 3];

#[derive(Clone, Copy)]
struct Edge {
    top: i64,
    bottom: i64,
    /// At the current row.
    current: Attributes,
    /// From `top` to `bottom`.
    change: Attributes,
    /// From one row to the next.
    step: Attributes,
}

impl Edge {
    fn new(first: (i64, Attributes), second: (i64, Attributes)) -> Self {
        let ((top, current), (bottom, last)) =
            if first.0 > second.0 { (second, first) } else { (first, second) };
        let change = std::array::from_fn(|index| last[index] - current[index]);
        let step = change.map(|change: i64| change.checked_div(bottom - top).unwrap_or(0));
        Self { top, bottom, current, change, step }
    }

    #[inline]
    fn advance(&mut self) {
        self.current = std::array::from_fn(|index| self.current[index] + self.step[index]);
    }

    fn skip_rows(&mut self, count: i64) {
        for (value, change) in self.current.iter_mut().zip(self.change) {
            *value += (change * count).checked_div(self.bottom - self.top).unwrap_or(0);
        }
    }
}

struct Triangle {
    /// Each with its row.
    corners: [(i64, Attributes); 3],
    /// The right and the bottom edge are left to the neighbouring triangles.
    is_seamless: bool,
}

impl Triangle {
    /// The left and the right edge from the top, and the edge that later replaces one of them.
    fn sort_edges(&self) -> (Edge, Edge, Option<Edge>) {
        let corners = self.corners;
        let mut edges = [0, 1, 2].map(|index| Edge::new(corners[index], corners[(index + 1) % 3]));
        let flat_index = edges.iter().position(|edge| edge.top == edge.bottom);
        if edges.iter().all(|edge| edge.top == edge.bottom) {
            let attributes = corners.map(|corner| corner.1).into_iter();
            edges[0].current = attributes.clone().rev().min_by_key(|it| it[0]).unwrap_or_default();
            edges[1].current = attributes.max_by_key(|it| it[0]).unwrap_or_default();
        } else if let Some(index) = flat_index {
            edges.swap(index, 2);
        } else if let Some(index) = (0..2).find(|&index| edges[2].top < edges[index].top) {
            edges.swap(index, 2);
        }
        let [first, second, third] = edges;
        let height = first.bottom.min(second.bottom) - first.top;
        let get_middle = |edge: Edge| edge.current[0] + edge.step[0] * height / 2;
        let (left, right) =
            if get_middle(first) > get_middle(second) { (second, first) } else { (first, second) };
        (left, right, flat_index.is_none().then_some(third))
    }

    /// Calls `visit` with each row within `height`, and the attributes of its two ends.
    fn visit_rows(&self, height: i64, mut visit: impl FnMut(i64, Attributes, Attributes)) {
        let (mut left, mut right, mut spare) = self.sort_edges();
        let (mut top, mut bottom) = (left.top, left.bottom.min(right.bottom));
        loop {
            bottom -= i64::from(spare.is_none() && self.is_seamless);
            if top < 0 {
                left.skip_rows(bottom.min(0) - top);
                right.skip_rows(bottom.min(0) - top);
            }
            for y in top.max(0)..=bottom.min(height - 1) {
                visit(y, left.current, right.current);
                if y < bottom {
                    left.advance();
                    right.advance();
                }
            }
            let Some(third) = spare.take() else { return };
            *(if left.bottom < right.bottom { &mut left } else { &mut right }) = third;
            left.advance();
            right.advance();
            (top, bottom) = (third.top + 1, third.bottom);
        }
    }

    /// Samples the pixels of one row within `width` into `texels`, and returns their range.
    fn sample_row<S: Pixel>(
        &self,
        (left, right): (Attributes, Attributes),
        width: i64,
        source: Texture<S>,
        texels: &mut [S],
    ) -> std::ops::Range<usize> {
        let (first, last) = (left[0] >> FRACTION_BITS, right[0] >> FRACTION_BITS);
        if first >= width || last < 0 {
            return 0..0;
        }
        let get_texel = |[_, u, v]: Attributes| {
            let to_index =
                |value, side| (TextureAxis::new(value, 0, side).position >> FRACTION_BITS) as usize;
            source.get_row(to_index(v, source.height))[to_index(u, source.width)]
        };
        // An end pixel whose centre is outside the triangle takes the texel on the edge.
        let mut lead = (left[0] & (ONE - 1)) - HALF;
        let has_right_rim = right[0] & (ONE - 1) < HALF && !self.is_seamless;
        let inner_last = last - i64::from(has_right_rim || self.is_seamless);
        let has_left_rim = lead > 0 && first <= inner_last;
        let inner_first = first + i64::from(has_left_rim);
        lead -= i64::from(has_left_rim) * ONE;

        let inner = inner_first.max(0)..inner_last.min(width - 1) + 1;
        if !inner.is_empty() {
            let length = right[0] - left[0];
            let get_axis = |index: usize, side: usize| {
                let change = (right[index] - left[index]) << FRACTION_BITS;
                let step = if first == last { 0 } else { change / length };
                let mut position = left[index] + -lead * step / ONE;
                if inner_first < 0 {
                    position += change * -inner_first / length;
                }
                TextureAxis::new(position, step, side)
            };
            let path = [get_axis(1, source.width), get_axis(2, source.height)];
            S::sample(&mut texels[inner.start as usize..inner.end as usize], source, path);
        }
        let (mut start, mut end) = (inner.start, inner.end.max(inner.start));
        if has_left_rim && first >= 0 {
            texels[first as usize] = get_texel(left);
            start = first;
        }
        if has_right_rim && last < width {
            texels[last as usize] = get_texel(right);
            (start, end) = (start.min(last), last + 1);
        }
        start as usize..end as usize
    }
}

impl Transfer for Triangle {
    fn run<S: Pixel, D: Pixel>(
        &self,
        source: Texture<S>,
        mut target: Canvas<D>,
        combine: Combiner<S, D>,
    ) {
        let (width, height) = (i64::from(target.clip.width()), i64::from(target.clip.height()));
        let mut texels = vec![S::default(); width as usize];
        self.visit_rows(height, |y, left, right| {
            let span = self.sample_row((left, right), width, source, &mut texels);
            if !span.is_empty() {
                combine(target.span(y as i32, span.start as i32..span.end as i32), &texels[span]);
            }
        });
    }
}

impl Machine {
    /// Maps a triangle of `source` to one of `target`. The source repeats in both directions.
    pub fn map_triangle(
        &mut self,
        source: ImageId,
        target: ImageId,
        vertices: [Vertex; 3],
        is_seamless: bool,
    ) -> Result<()> {
        let mut coordinates =
            vertices.iter().flat_map(|vertex| vertex.texel.iter().chain(&vertex.position));
        let (width, height) = self.images[source].get_size();
        if !coordinates.all(|value| value.abs() < MAX_COORDINATE) {
            let reason = "a triangle's coordinates are from -16383 to 16383";
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        } else if width.max(height) > MAX_TEXTURE_SIDE {
            let reason = format_args!("a texture's sides are at most {MAX_TEXTURE_SIDE} pixels");
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        let corners = vertices.map(|Vertex { texel, position }| {
            let [u, v] = texel.map(|value| (f64::from(value) * ONE as f64) as i64 + HALF);
            let [x, y, _] = position.map(|value| i64::from(round_coordinate(value)));
            (y, [x * ONE + HALF, u, v])
        });
        // QB64 ignores VIEW here.
        let saved_view = self.images[target].view.remove_clip();
        let result = self.transfer_image(source, target, &Triangle { corners, is_seamless });
        self.images[target].view = saved_view;
        result
    }
}
