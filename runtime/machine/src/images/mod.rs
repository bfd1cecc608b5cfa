//! QB64's images: the table of handles, and everything that draws on one.
//!
//! The screen is an image too. A dialect without images never enables the table, and then its
//! statements act on [`Machine::text`] and [`Machine::graphics`] alone. Both kinds draw through
//! the same [`Canvas`](crate::graphics::Canvas), which is generic over the pixel format.

mod blit;
mod drawing;
pub mod fonts;
mod grid;
pub mod hardware;
mod image;
mod lettering;
mod outlines;
mod pages;
mod sprites;
#[cfg(test)]
mod tests;
mod transfer;
mod triangle;
mod viewport;

use std::ops::{Index, IndexMut, Range};

use qbide_abi::{BasicError, Result};

pub use self::blit::Region;
pub use self::drawing::AnyCanvas;
use self::fonts::Fonts;
use self::hardware::Layers;
pub(crate) use self::image::Pixels;
pub use self::image::{Format, Heading, Image, MAX_AREA, MAX_SIDE, MemoryHooks, PrintMode, Style};
pub use self::lettering::Lettering;
pub use self::outlines::{EllipticArc, MAX_RADIUS, Stroke};
pub use self::sprites::PutOptions;
pub use self::triangle::Vertex;
pub use self::viewport::{Viewport, round_coordinate};
use crate::Machine;
use crate::graphics::Palette;

/// An image that exists. Its handle is the negative of its index, so the indexes 0 and 1, which no
/// handle can name, hold the hardware layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageId(u32);

impl ImageId {
    /// The text screen that a program starts with. What is printed on it goes to standard output.
    /// QB64 gives it this number too.
    pub const CONSOLE: Self = Self(10);

    fn from_layer(index: usize) -> Self {
        Self(index as u32)
    }

    fn is_layer(self) -> bool {
        self.0 < 2
    }

    pub fn to_handle(self) -> i32 {
        -(self.0 as i32)
    }
}

impl Default for ImageId {
    fn default() -> Self {
        Self::CONSOLE
    }
}

#[derive(Default)]
pub struct Images {
    /// Empty until images are enabled.
    slots: Vec<Option<Box<Image>>>,
    vacant_ids: Vec<ImageId>,
    pages: Vec<Option<ImageId>>,
    /// The page that SCREEN last made the destination.
    active_page: ImageId,
    displayed: ImageId,
    /// Neither is a hardware image.
    pub destination: ImageId,
    pub source: ImageId,
    /// The image whose grid is in [`Machine::text`]. Its own field holds a placeholder.
    text_owner: ImageId,
    pub fonts: Fonts,
    pub layers: Layers,
    hooks: MemoryHooks,
    /// `_CONTROLCHR OFF`: control characters print as glyphs.
    pub prints_control_characters: bool,
    /// `_BLINK OFF`.
    pub has_bright_backgrounds: bool,
    /// The line editor is writing, so each character erases the one under it.
    is_editing_line: bool,
}

impl Images {
    #[inline]
    pub fn is_enabled(&self) -> bool {
        !self.slots.is_empty()
    }

    pub fn get_displayed(&self) -> ImageId {
        self.displayed
    }

    /// `None` unless images are enabled.
    pub fn get_destination_format(&self) -> Option<Format> {
        self.find(self.destination).map(Image::get_format)
    }

    /// Whether statements write to an image that is not displayed.
    #[inline(always)]
    pub fn is_redirected(&self) -> bool {
        self.destination != self.displayed
    }

    /// Whether printed text belongs on standard output too.
    pub fn writes_to_output(&self) -> bool {
        !self.is_redirected() || self.destination == ImageId::CONSOLE
    }

    #[inline(always)]
    fn find(&self, id: ImageId) -> Option<&Image> {
        self.slots.get(id.0 as usize)?.as_deref()
    }

    #[inline(always)]
    fn find_mut(&mut self, id: ImageId) -> Option<&mut Image> {
        self.slots.get_mut(id.0 as usize)?.as_deref_mut()
    }

    /// The image of a handle, or of a page that has been used.
    #[inline]
    pub fn find_id(&self, handle: i32) -> Result<ImageId> {
        let id = match usize::try_from(handle) {
            Ok(page) => self.pages.get(page).copied().flatten(),
            Err(_) => Some(ImageId(handle.unsigned_abs())),
        };
        id.filter(|&id| !id.is_layer() && self.find(id).is_some()).ok_or_else(|| {
            let cause = if handle == -1 { ", which is what a failed load returns" } else { "" };
            BasicError::INVALID_HANDLE.because(format_args!("there is no image {handle}{cause}"))
        })
    }

    fn insert(&mut self, image: Image) -> ImageId {
        let id = self.vacant_ids.pop().unwrap_or_else(|| {
            self.slots.push(None);
            ImageId(self.slots.len() as u32 - 1)
        });
        self.slots[id.0 as usize] = Some(Box::new(image));
        id
    }
}

impl Index<ImageId> for Images {
    type Output = Image;

    #[inline(always)]
    fn index(&self, id: ImageId) -> &Image {
        self.find(id).expect("an id names an image")
    }
}

impl IndexMut<ImageId> for Images {
    #[inline(always)]
    fn index_mut(&mut self, id: ImageId) -> &mut Image {
        self.find_mut(id).expect("an id names an image")
    }
}

/// The pixels of an image, row by row.
pub enum PixelBuffer<'a> {
    Indexed(&'a mut [u8]),
    Argb(&'a mut [u32]),
}

impl PixelBuffer<'_> {
    fn get_addresses(&self) -> Range<usize> {
        let (start, size) = match self {
            Self::Indexed(pixels) => (pixels.as_ptr().addr(), size_of_val(*pixels)),
            Self::Argb(pixels) => (pixels.as_ptr().addr(), size_of_val(*pixels)),
        };
        start..start + size
    }
}

impl Machine {
    /// Makes the current screen an image, unless images are already enabled.
    pub fn enable_images(&mut self, hooks: MemoryHooks) {
        let console = Image::new(Format::Text, (1, 1), MemoryHooks::default());
        let (Ok(console), false) = (console, self.images.is_enabled()) else { return };
        self.images.slots.resize_with(ImageId::CONSOLE.0 as usize, || None);
        self.images.insert(console);
        (self.images.pages, self.images.hooks) = (vec![Some(ImageId::CONSOLE)], hooks);
        match self.graphics.mode() {
            Some(mode) => self.set_video_mode(Some(mode)),
            None => self.describe_video_mode(),
        }
    }

    /// The image of a handle, or of a page, which is made if need be.
    #[inline]
    pub fn resolve_handle(&mut self, handle: i32) -> Result<ImageId> {
        if handle >= 0 { self.get_page(handle) } else { self.images.find_id(handle) }
    }

    /// A blank image. Both sides are at least 1.
    pub fn create_image(&mut self, format: Format, size: (usize, usize)) -> Result<ImageId> {
        let id = self.images.insert(Image::new(format, size, self.images.hooks)?);
        self.reset_grid(id);
        Ok(id)
    }

    /// A blank image with the format, the palette, the colours and the font of `model`.
    pub fn create_similar_image(
        &mut self,
        model: ImageId,
        size: (usize, usize),
    ) -> Result<ImageId> {
        let original = &self.images[model];
        let mut image = Image::new(original.format, size, self.images.hooks)?;
        image.style = original.style.clone();
        image.palette.iter_mut().for_each(|palette| **palette = self.get_palette(model).clone());
        let id = self.images.insert(image);
        self.reset_grid(id);
        Ok(id)
    }

    pub fn copy_image(&mut self, source: ImageId) -> Result<ImageId> {
        let id = self.create_similar_image(source, self.images[source].get_size())?;
        let mut text = self.get_text(source).clone();
        (text.history, text.is_observable) = (None, true);
        let (pixels, view) = (self.copy_pixels(source), self.images[source].view.clone());
        let image = &mut self.images[id];
        (image.pixels, image.view, image.text) = (pixels, view, text);
        Ok(id)
    }

    pub(crate) fn copy_pixels(&self, id: ImageId) -> Pixels {
        match &self.images[id] {
            Image { pixels: Pixels::Adapter, width, height, .. } => {
                Pixels::Indexed(self.graphics.get_buffer()[..width * height].to_vec())
            }
            image => image.pixels.clone(),
        }
    }

    pub fn free_image(&mut self, id: ImageId) -> Result<()> {
        if id == ImageId::CONSOLE || self.images.is_page(id) {
            let reason = "the console and the pages of the screen cannot be freed";
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        let Images { destination, source, displayed, .. } = &mut self.images;
        [destination, source].into_iter().filter(|it| **it == id).for_each(|it| *it = *displayed);
        self.remove_image(id);
        Ok(())
    }

    /// Frees every image but the console, the pages of the screen and the hardware layers.
    pub fn free_all_images(&mut self) -> Result<()> {
        for id in (ImageId::CONSOLE.0 + 1..self.images.slots.len() as u32).map(ImageId) {
            if self.images.find(id).is_some() && !self.images.is_page(id) {
                self.free_image(id)?;
            }
        }
        Ok(())
    }

    /// Nothing else refers to the image.
    fn remove_image(&mut self, id: ImageId) {
        self.revoke_pixels(id);
        self.images.slots[id.0 as usize] = None;
        self.images.vacant_ids.push(id);
    }

    /// Called before the pixels of an image are freed.
    fn revoke_pixels(&mut self, id: ImageId) {
        let revoke = self.images.hooks.revoke;
        self.get_pixels(id).iter().for_each(|pixels| revoke(pixels.get_addresses()));
    }

    /// The pixels of an image, which keep their address until [`MemoryHooks::revoke`] is called with it.
    /// A text image has none.
    pub fn expose_pixels(&mut self, id: ImageId) -> Option<PixelBuffer<'_>> {
        self.images[id].is_exposed = true;
        self.get_pixels(id)
    }

    /// A text image has none.
    pub fn get_pixels(&mut self, id: ImageId) -> Option<PixelBuffer<'_>> {
        let area = self.images[id].width * self.images[id].height;
        Some(match self.get_canvas(id).ok()? {
            AnyCanvas::Indexed(canvas) => PixelBuffer::Indexed(&mut canvas.pixels[..area]),
            AnyCanvas::Argb(canvas) => PixelBuffer::Argb(canvas.pixels),
        })
    }

    /// Whether [`Self::graphics`] and [`Self::text`] alone describe the screen's software layer.
    pub(crate) fn has_classic_screen(&self) -> bool {
        let Some(image) = self.images.find(self.images.displayed) else { return true };
        if image.is_text() {
            return image.style.font == if image.height > 30 { 8 } else { 16 };
        }
        let is_builtin = self.images.fonts.get_outline(image.style.font).is_none();
        image.is_adapter() && !image.is_exposed && is_builtin
    }

    /// Meaningless for a 32-bit image. In a dialect without images, it is the adapter's.
    pub fn get_palette(&self, id: ImageId) -> &Palette {
        let own = self.images.find(id).and_then(|image| image.palette.as_deref());
        own.unwrap_or(&self.graphics.palette)
    }

    pub fn get_palette_mut(&mut self, id: ImageId) -> &mut Palette {
        let own = self.images.find_mut(id).and_then(|image| image.palette.as_deref_mut());
        own.unwrap_or(&mut self.graphics.palette)
    }
}
