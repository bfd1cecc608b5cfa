//! What `_PUTIMAGE` and `_MAPTRIANGLE` share: borrowing two images at once, and combining a row of
//! one with a row of the other.

use qbide_abi::{BasicError, Result};

use super::drawing::make_text_image_error;
use super::{AnyCanvas, ImageId, Pixels};
use crate::Machine;
use crate::graphics::kernels::{OPAQUE, Texture, get_kernels};
use crate::graphics::{Canvas, Pixel};

/// Draws the second row on the first, which is as long.
pub(super) type Combiner<'a, S, D> = &'a dyn Fn(&mut [D], &[S]);

/// Chooses the pixels of a source that each row of a target gets.
pub(super) trait Transfer {
    fn run<S: Pixel, D: Pixel>(
        &self,
        source: Texture<S>,
        target: Canvas<D>,
        combine: Combiner<S, D>,
    );
}

impl Machine {
    /// Calls `body` with the pixels of `source`, which meanwhile are not in the machine. If `target`
    /// is the same image, they are a copy.
    pub(super) fn with_source_pixels<T>(
        &mut self,
        source: ImageId,
        target: ImageId,
        body: impl FnOnce(&mut Self, &Pixels) -> T,
    ) -> T {
        if source == target {
            let copy = self.copy_pixels(source);
            return body(self, &copy);
        }
        let is_adapter = matches!(self.images[source].pixels, Pixels::Adapter);
        let pixels = if is_adapter {
            Pixels::Indexed(std::mem::take(self.graphics.get_buffer_mut()))
        } else {
            std::mem::take(&mut self.images[source].pixels)
        };
        let result = body(self, &pixels);
        match pixels {
            Pixels::Indexed(pixels) if is_adapter => *self.graphics.get_buffer_mut() = pixels,
            pixels => self.images[source].pixels = pixels,
        }
        result
    }

    pub(super) fn transfer_image(
        &mut self,
        source: ImageId,
        target: ImageId,
        transfer: &impl Transfer,
    ) -> Result<()> {
        let image = &self.images[source];
        let size = image.get_size();
        let key = image.style.clear_color.map(|color| color as u8);
        self.with_source_pixels(source, target, |machine, pixels| {
            machine.transfer_pixels((source, pixels, size, key), target, transfer)
        })
    }

    /// `pixels` has that size, and the palette and the blending of `source`. The index `key` is
    /// skipped.
    pub(super) fn transfer_pixels(
        &mut self,
        (source, pixels, (width, height), key): (ImageId, &Pixels, (usize, usize), Option<u8>),
        target: ImageId,
        transfer: &impl Transfer,
    ) -> Result<()> {
        let (blends, color_mask) =
            (self.images[source].style.blends, self.images[target].color_mask);
        let pixels = match pixels {
            Pixels::Argb(pixels) => {
                let AnyCanvas::Argb(canvas) = self.get_canvas(target)? else {
                    let reason = "a 32-bit image cannot be drawn on one with a palette";
                    return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
                };
                let combine: fn(&mut [u32], &[u32]) = if blends && canvas.blends {
                    get_kernels().blend_row
                } else if target.is_layer() {
                    copy_opaque
                } else {
                    <[u32]>::copy_from_slice
                };
                transfer.run(Texture { pixels, width, height }, canvas, &combine);
                return Ok(());
            }
            Pixels::Indexed(pixels) => pixels,
            Pixels::None | Pixels::Adapter => return Err(make_text_image_error()),
        };
        let texture = Texture { pixels, width, height };
        let colors = (color_mask == u32::MAX).then(|| *self.get_palette(source).get_entries());
        let (has_key, key) = (key.is_some(), key.unwrap_or(0));
        match self.get_canvas(target)? {
            AnyCanvas::Indexed(canvas) => transfer.run(texture, canvas, &|row, indexes| {
                for (pixel, &index) in row.iter_mut().zip(indexes) {
                    *pixel =
                        if has_key & (index == key) { *pixel } else { index & color_mask as u8 };
                }
            }),
            AnyCanvas::Argb(canvas) => {
                let colors = colors.as_ref().unwrap_or(&[0; 256]);
                transfer.run(texture, canvas, &|row, indexes| {
                    for (pixel, &index) in row.iter_mut().zip(indexes) {
                        let color = colors[usize::from(index)];
                        *pixel = if has_key & (index == key) { *pixel } else { color };
                    }
                });
            }
        }
        Ok(())
    }
}

fn copy_opaque(row: &mut [u32], colors: &[u32]) {
    row.iter_mut().zip(colors).for_each(|(pixel, color)| *pixel = color | OPAQUE);
}
