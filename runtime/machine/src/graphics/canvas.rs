//! Points, lines and boxes on one page, clipped to the viewport.

use std::fmt;
use std::ops::Range;

use super::pixel::Pixel;

/// A pixel's coordinates, `(x, y)`.
pub type Point = (i32, i32);

/// A block of pixels that includes its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    /// From any two opposite corners.
    #[inline]
    pub fn from_corners((x1, y1): Point, (x2, y2): Point) -> Self {
        Self { left: x1.min(x2), top: y1.min(y2), right: x1.max(x2), bottom: y1.max(y2) }
    }

    pub fn width(self) -> i32 {
        self.right - self.left + 1
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top + 1
    }

    pub fn area(self) -> usize {
        self.width() as usize * self.height() as usize
    }

    #[inline]
    pub fn contains(self, (x, y): Point) -> bool {
        x >= self.left && x <= self.right && y >= self.top && y <= self.bottom
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains((other.left, other.top)) && self.contains((other.right, other.bottom))
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})-({}, {})", self.left, self.top, self.right, self.bottom)
    }
}

/// The line style with no gaps. A style's bits say which of every 16 pixels are drawn.
pub const SOLID: u16 = u16::MAX;

/// A page or an image to draw on. Points are the screen's own, whatever VIEW says.
pub struct Canvas<'a, P = u8> {
    pub(crate) pixels: &'a mut [P],
    pub(crate) stride: usize,
    /// Lies within the page.
    pub clip: Rect,
    /// Whether a translucent colour mixes with the pixel under it.
    pub(crate) blends: bool,
}

impl<P: Pixel> Canvas<'_, P> {
    #[inline]
    fn index(&self, (x, y): Point) -> usize {
        y as usize * self.stride + x as usize
    }

    /// Some pixels of a row, which must be on the page.
    #[inline]
    pub(crate) fn span(&mut self, y: i32, across: Range<i32>) -> &mut [P] {
        let start = self.index((across.start, y));
        &mut self.pixels[start..][..across.len()]
    }

    #[inline]
    pub fn color_at(&self, point: Point) -> Option<P> {
        self.clip.contains(point).then(|| self.pixels[self.index(point)])
    }

    #[inline]
    pub fn plot(&mut self, point: Point, color: P) {
        if self.clip.contains(point) {
            self.pixels[self.index(point)].draw(color, self.blends);
        }
    }

    #[inline]
    pub fn fill(&mut self, area: Rect, color: P) {
        let Some(area) = area.intersection(self.clip) else { return };
        let blends = self.blends;
        for y in area.top..area.bottom + 1 {
            P::draw_span(self.span(y, area.left..area.right + 1), color, blends);
        }
    }
}

/// Lines with the pixels that Microsoft's BASICs chose.
impl Canvas<'_> {
    /// A line is drawn downwards, and a horizontal one from `to`. That determines both which pixels
    /// a slope takes and where the style starts.
    pub fn line(&mut self, from: Point, to: Point, color: u8, style: u16) {
        let (from, to) = if to.1 <= from.1 { (to, from) } else { (from, to) };
        self.stroke(from, to, color, style);
    }

    /// The style continues from each side to the next.
    pub fn outline(&mut self, (x1, y1): Point, (x2, y2): Point, color: u8, mut style: u16) {
        let (top, bottom) = (y1.min(y2), y1.max(y2));
        let sides = [
            ((x2, y2), (x1, y2)),
            ((x2, y1), (x1, y1)),
            ((x2, top), (x2, bottom)),
            ((x1, top), (x1, bottom)),
        ];
        for (from, to) in sides {
            self.stroke(from, to, color, style);
            style = style.rotate_left(from.0.abs_diff(to.0) + from.1.abs_diff(to.1) + 1);
        }
    }

    /// Clipping never moves the pixels that are left.
    fn stroke(&mut self, from: Point, to: Point, color: u8, style: u16) {
        let bounds = Rect::from_corners(from, to);
        let Some(seen) = bounds.intersection(self.clip) else { return };
        if style == SOLID && from.1 == to.1 {
            return self.fill(seen, color);
        }
        let (across, down) = (((to.0 - from.0).signum(), 0), (0, (to.1 - from.1).signum()));
        let (width, height) = (bounds.width() - 1, bounds.height() - 1);
        let (major, minor, long, short) = if height > width {
            (down, across, height, width)
        } else {
            (across, down, width, height)
        };

        let slope = Slope::new(long, short);

        if style == SOLID && seen == bounds {
            let offset = |(x, y): Point| y as isize * self.stride as isize + x as isize;
            let (start, major, minor) = (offset(from), offset(major), offset(minor));
            for step in 0..long as isize + 1 {
                self.pixels
                    [(start + step * major + slope.minor_axis_offset(step) * minor) as usize] =
                    color;
            }
            return;
        }

        let steps_to = |(x, y): Point| (x - from.0) * major.0 + (y - from.1) * major.1;
        let ends = [steps_to((seen.left, seen.top)), steps_to((seen.right, seen.bottom))];
        for step in ends[0].min(ends[1])..=ends[0].max(ends[1]) {
            if style.rotate_left(step as u32) & 0x8000 != 0 {
                let turns = slope.minor_axis_offset(step as isize) as i32;
                let x = from.0 + step * major.0 + turns * minor.0;
                self.plot((x, from.1 + step * major.1 + turns * minor.1), color);
            }
        }
    }
}

/// Bresenham's choice of pixels as a fixed-point fraction, so that no step depends on the last.
struct Slope {
    initial: isize,
    increment: isize,
}

impl Slope {
    /// Enough that rounding up never adds up to a pixel, on the longest line.
    const FRACTION_BITS: u32 = 40;

    fn new(long: i32, short: i32) -> Self {
        let long = long.max(1) as usize;
        let fraction = |part: usize| (part << Self::FRACTION_BITS).div_ceil(long) as isize;
        Self { initial: fraction((long - 1) / 2), increment: fraction(short as usize) }
    }

    /// The offset on the minor axis after `step` steps along the major axis.
    #[inline]
    fn minor_axis_offset(&self, step: isize) -> isize {
        (self.initial + step * self.increment) >> Self::FRACTION_BITS
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// What `draw` leaves on a blank page, as rows of hexadecimal digits with dots for 0.
    pub fn render_to_text(
        width: usize,
        height: usize,
        draw: impl FnOnce(&mut Canvas),
    ) -> Vec<String> {
        let mut pixels = vec![0; width * height];
        let clip = Rect::from_corners((0, 0), (width as i32 - 1, height as i32 - 1));
        draw(&mut Canvas { pixels: &mut pixels, stride: width, clip, blends: false });
        let digit = |&color: &u8| char::from(b".123456789ABCDEF"[usize::from(color)]);
        pixels.chunks(width).map(|row| row.iter().map(digit).collect()).collect()
    }

    #[test]
    fn a_line_is_the_same_from_either_end() {
        for (from, to) in [((0, 0), (6, 2)), ((6, 2), (0, 0))] {
            let rows = render_to_text(7, 3, |canvas| canvas.line(from, to, 1, SOLID));
            assert_eq!(rows, ["11.....", "..111..", ".....11"]);
        }
    }

    #[test]
    fn clipping_keeps_the_pixels_of_the_whole_line() {
        for (from, to) in [((0, 3), (39, 30)), ((37, 0), (2, 39)), ((39, 11), (0, 18))] {
            let whole = render_to_text(40, 40, |canvas| canvas.line(from, to, 1, SOLID));
            let shift = |(x, y): Point| (x - 10, y - 10);
            let part =
                render_to_text(15, 15, |canvas| canvas.line(shift(from), shift(to), 1, SOLID));
            assert_eq!(part, whole[10..25].iter().map(|row| &row[10..25]).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_style_leaves_gaps() {
        assert_eq!(
            render_to_text(8, 1, |canvas| canvas.line((7, 0), (0, 0), 2, 0xCC00)),
            ["22..22.."]
        );
    }
}
