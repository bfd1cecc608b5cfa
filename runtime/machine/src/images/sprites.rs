//! GET and PUT on an image, with QB64's clipping and mask colour.
//!
//! An array has the layout of the image's video mode. For a 32-bit image it holds the width in
//! pixels, the height, and then four bytes to a pixel.

use qbide_abi::{BasicError, Result};

use super::drawing::dispatch;
use super::{AnyCanvas, ImageId};
use crate::Machine;
use crate::graphics::sprite::{self, Action, HEADER_BYTES};
use crate::graphics::{Canvas, Mode, Pixel, Point, Rect, packing};

/// How a row of pixels is stored in an array. `mode` is that of an indexed image.
trait SpriteRow: Pixel {
    fn encode(pixels: &[Self], mode: Option<&Mode>, row: &mut [u8]);
    fn decode(row: &[u8], mode: Option<&Mode>, pixels: &mut [Self]);
}

fn get_planes(mode: Option<&Mode>) -> (usize, usize) {
    mode.map_or((1, 32), Mode::planes)
}

impl SpriteRow for u8 {
    fn encode(pixels: &[Self], mode: Option<&Mode>, row: &mut [u8]) {
        let (planes, bits) = get_planes(mode);
        packing::pack(pixels, planes, bits, row);
    }

    fn decode(row: &[u8], mode: Option<&Mode>, pixels: &mut [Self]) {
        let (planes, bits) = get_planes(mode);
        packing::unpack(row, planes, bits, pixels);
    }
}

impl SpriteRow for u32 {
    fn encode(pixels: &[Self], _: Option<&Mode>, row: &mut [u8]) {
        for (bytes, pixel) in row.as_chunks_mut().0.iter_mut().zip(pixels) {
            *bytes = pixel.to_le_bytes();
        }
    }

    fn decode(row: &[u8], _: Option<&Mode>, pixels: &mut [Self]) {
        for (&bytes, pixel) in row.as_chunks().0.iter().zip(pixels) {
            *pixel = u32::from_le_bytes(bytes);
        }
    }
}

/// The part of an image that an array holds.
#[derive(Clone, Copy)]
struct Layout {
    mode: Option<&'static Mode>,
    area: Rect,
    row_size: usize,
}

impl Layout {
    /// Fails unless an array of `array_size` bytes holds `area`.
    fn new(mode: Option<&'static Mode>, area: Rect, array_size: usize) -> Result<Self> {
        let row_size =
            mode.map_or(4 * area.width() as usize, |mode| sprite::row_bytes(mode, area.width()));
        let size = row_size.saturating_mul(area.height() as usize).saturating_add(HEADER_BYTES);
        if array_size < size {
            let reason =
                format_args!("the image needs {size} bytes, and the array has {array_size}");
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        Ok(Self { mode, area, row_size })
    }
}

pub struct PutOptions {
    pub action: Action,
    /// Otherwise it is an error if the sprite does not fit on the image.
    pub clips: bool,
    /// The colour that is not drawn.
    pub mask: Option<u32>,
}

impl Machine {
    /// The whole of an image, which must enclose `area` unless `clips`.
    fn get_sprite_canvas(&mut self, id: ImageId, area: Rect, clips: bool) -> Result<AnyCanvas<'_>> {
        let bounds = self.images[id].view.get_bounds();
        let canvas = self.get_canvas(id)?.with_clip(bounds);
        if !clips && !bounds.encloses(area) {
            let reason = format_args!("the sprite covers {area}, and the image only {bounds}");
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        Ok(canvas)
    }

    /// GET. The pixels outside the image have the colour `outside`, and are an error without one.
    pub fn get_sprite(
        &mut self,
        id: ImageId,
        area: Rect,
        array: &mut [u8],
        outside: Option<u32>,
    ) -> Result<()> {
        let image = &self.images[id];
        let (mode, color) = (image.format.get_mode(), image.mask_color(outside.unwrap_or(0)));
        let mut canvas = self.get_sprite_canvas(id, area, outside.is_some())?;
        let layout = Layout::new(mode, area, array.len())?;
        let (header, rows) = array.split_at_mut(HEADER_BYTES);
        let stated_width = area.width() as usize * mode.map_or(1, |mode| mode.planes().1);
        header[..2].copy_from_slice(&(stated_width as u16).to_le_bytes());
        header[2..].copy_from_slice(&(area.height() as u16).to_le_bytes());
        dispatch!(&mut canvas, |canvas| read_rows(canvas, layout, rows, Pixel::from_color(color)));
        Ok(())
    }

    /// PUT, which never blends. Returns the sprite's area.
    pub fn put_sprite(
        &mut self,
        id: ImageId,
        (left, top): Point,
        array: &[u8],
        options: PutOptions,
    ) -> Result<usize> {
        let (mode, color_mask) = (self.images[id].format.get_mode(), self.images[id].color_mask);
        let Some(&[width_low, width_high, height_low, height_high]) = array.first_chunk() else {
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("the array holds no sprite"));
        };
        let stated_width = i32::from(u16::from_le_bytes([width_low, width_high]));
        let width = stated_width / mode.map_or(1, |mode| mode.planes().1 as i32);
        let height = i32::from(u16::from_le_bytes([height_low, height_high]));
        if width == 0 || height == 0 {
            return self.get_canvas(id).map(|_| 0);
        }
        let area = Rect::from_corners((left, top), (left + width - 1, top + height - 1));
        let mut canvas = self.get_sprite_canvas(id, area, options.clips)?;
        let (layout, rows) = (Layout::new(mode, area, array.len())?, &array[HEADER_BYTES..]);
        dispatch!(&mut canvas, |canvas| write_rows(canvas, layout, rows, &options, color_mask));
        Ok(area.area())
    }
}

fn read_rows<P: SpriteRow>(canvas: &mut Canvas<P>, layout: Layout, rows: &mut [u8], outside: P) {
    let area = layout.area;
    let mut pixels = vec![outside; area.width() as usize];
    for (y, row) in (area.top..=area.bottom).zip(rows.chunks_exact_mut(layout.row_size)) {
        pixels.fill(outside);
        if let Some(part) = (Rect { top: y, bottom: y, ..area }).intersection(canvas.clip) {
            let span = canvas.span(y, part.left..part.right + 1);
            pixels[(part.left - area.left) as usize..][..span.len()].copy_from_slice(span);
        }
        P::encode(&pixels, layout.mode, row);
    }
}

fn write_rows<P: SpriteRow>(
    canvas: &mut Canvas<P>,
    Layout { mode, area, row_size }: Layout,
    rows: &[u8],
    options: &PutOptions,
    color_mask: u32,
) {
    let Some(part) = area.intersection(canvas.clip) else { return };
    // Each action is `(old & kept) ^ (old & new & shared) ^ (new & added) ^ inverted`, so that one
    // loop without branches serves them all.
    let [kept, shared, added, inverted] = match options.action {
        Action::Pset => [0, 0, !0, 0],
        Action::Preset => [0, 0, !0, color_mask],
        Action::And => [0, !0, 0, 0],
        Action::Or => [!0, !0, !0, 0],
        Action::Xor => [!0, 0, !0, 0],
    };
    let (has_mask, mask) = (options.mask.is_some(), options.mask.unwrap_or(0) & color_mask);
    let mut pixels = vec![P::default(); area.width() as usize];
    for y in part.top..=part.bottom {
        P::decode(&rows[(y - area.top) as usize * row_size..][..row_size], mode, &mut pixels);
        let colors = &pixels[(part.left - area.left) as usize..];
        for (pixel, &color) in canvas.span(y, part.left..part.right + 1).iter_mut().zip(colors) {
            let (old, new): (u32, u32) = ((*pixel).into(), color.into());
            let mixed = (old & kept) ^ (old & new & shared) ^ (new & added) ^ inverted;
            *pixel = P::from_color(if has_mask & (new == mask) { old } else { mixed });
        }
    }
}
