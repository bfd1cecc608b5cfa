//! The screen as an image, and its pages.
//!
//! Page 0 is the console, the adapter's first page, or an image that the program made. Any other
//! page is an image of the same format and size, made when it is first named. All of them share the
//! adapter's palette.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};

use super::{Format, Image, ImageId, Images, Pixels, Style, Viewport};
use crate::Machine;
use crate::graphics::Mode;

const MAX_PAGE: i64 = 32767;

impl Images {
    pub(super) fn is_page(&self, id: ImageId) -> bool {
        self.pages.contains(&Some(id))
    }

    pub(super) fn list_pages(&self) -> Vec<ImageId> {
        self.pages.iter().copied().flatten().collect()
    }

    pub fn get_first_page(&self) -> ImageId {
        self.pages.first().copied().flatten().unwrap_or(ImageId::CONSOLE)
    }
}

impl Machine {
    pub(super) fn get_page(&mut self, number: i32) -> Result<ImageId> {
        let index: usize = check_range("a page", number, 0..=MAX_PAGE)?;
        if let Some(&Some(id)) = self.images.pages.get(index) {
            return Ok(id);
        }
        let first = &self.images[self.images.get_first_page()];
        let font = first.style.font;
        let id = self.create_image(first.format, first.get_size())?;
        (self.images[id].palette, self.images[id].style.font) = (None, font);
        self.reset_grid(id);
        self.images.pages.resize(self.images.pages.len().max(index + 1), None);
        self.images.pages[index] = Some(id);
        Ok(id)
    }

    fn display_image(&mut self, id: ImageId) {
        let history = self.text.history.take();
        self.select_text(id);
        self.images.displayed = id;
        self.text.history = history.map(|_| Default::default());
        self.text.blinks = !self.images.has_bright_backgrounds;
    }

    /// Makes `id` the only page. The old first page is freed only if it was the adapter's.
    fn replace_screen(&mut self, id: ImageId) {
        let old_first = self.images.get_first_page();
        self.display_image(id);
        (self.images.destination, self.images.source) = (id, id);
        self.images.active_page = id;
        if self.images[old_first].format != Format::Argb {
            self.images[old_first].palette = Some(Box::new(self.graphics.palette.clone()));
        }
        for page in std::mem::replace(&mut self.images.pages, vec![Some(id)]).into_iter().flatten()
        {
            if page != id && (page != old_first || self.images[page].is_adapter()) {
                self.remove_image(page);
            }
        }
    }

    /// `SCREEN image`.
    pub fn show_image(&mut self, id: ImageId) {
        if id == self.images.get_first_page() {
            return;
        }
        let palette = self.images[id].format != Format::Argb;
        let palette = palette.then(|| self.get_palette(id).clone());
        self.replace_screen(id);
        self.graphics.set_mode(None);
        self.graphics.palette = palette.unwrap_or_else(|| Format::Text.get_default_palette());
        self.images[id].palette = None;
        self.images[id].style.heading = Default::default();
        self.draw_key_line();
    }

    /// Called before the adapter changes to `mode`, which discards its pixels and the grid.
    pub(crate) fn attach_video_mode(&mut self, mode: Option<&'static Mode>) {
        if !self.images.is_enabled() {
            return;
        }
        let id = mode.and_then(|mode| {
            // The adapter's memory is not the program's, so it is outside the budget.
            let size = (mode.width, mode.height);
            let image = Image::new(Format::Video(mode), size, Default::default()).ok()?;
            Some(self.images.insert(Image { pixels: Pixels::Adapter, ..image }))
        });
        self.replace_screen(id.unwrap_or(ImageId::CONSOLE));
    }

    /// Called after the adapter or the grid has been reset, to make page 0 agree with them.
    pub(crate) fn describe_video_mode(&mut self) {
        if !self.images.is_enabled() {
            return;
        }
        let (id, (columns, rows)) = (self.images.get_first_page(), self.text.size());
        self.graphics.palette = self.graphics.palette.flatten();
        let image = &mut self.images[id];
        (image.palette, image.style) = (None, Style::new(image.format));
        if image.is_text() {
            image.set_text_size(columns, rows);
        } else {
            image.style.font = self.graphics.glyph_height() as i32;
        }
        self.text.is_proportional = false;
        self.update_attribute(id);
    }

    /// The page arguments of SCREEN. A change of page restores the default colours, and the
    /// viewport follows the active page.
    pub fn select_image_pages(&mut self, active: Option<i32>, visible: Option<i32>) -> Result<()> {
        let visible = visible.or(active).map(|number| self.get_page(number)).transpose()?;
        let active = active.map(|number| self.get_page(number)).transpose()?;
        let images = &mut self.images;
        let active = active.filter(|&id| id != images.destination || id != images.source);
        let visible = visible.filter(|&id| id != images.displayed);
        if let Some(id) = active {
            let previous = std::mem::replace(&mut images.active_page, id);
            (images.destination, images.source) = (id, id);
            images[id].view = images[previous].view.clone();
        }
        visible.inspect(|&id| self.display_image(id));
        if active.or(visible).is_some() {
            let id = self.images.destination;
            let image = &mut self.images[id];
            (image.style.foreground, image.style.background) = image.format.get_default_colors();
            image.select_pen(None);
            self.update_attribute(id);
            let text = self.get_text_mut(id);
            text.view = (text.size().1 == 1).then_some(0..1);
        }
        Ok(())
    }

    /// PCOPY.
    pub fn copy_contents(&mut self, source: ImageId, target: ImageId) -> Result<()> {
        let (from, to) = (&self.images[source], &self.images[target]);
        let get_depth = |image: &Image| (image.is_text(), image.format == Format::Argb);
        if from.get_size() != to.get_size()
            || get_depth(from) != get_depth(to)
            || from.color_mask > to.color_mask
        {
            let reason = "PCOPY needs two images of the same size and pixel format";
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
        }
        let area = from.width * from.height;
        if self.get_text(source).size() == self.get_text(target).size() {
            let rows = self.get_text(source).visible_rows().to_vec();
            self.get_text_mut(target).active_rows().clone_from_slice(&rows);
        }
        self.with_source_pixels(source, target, |machine, pixels| {
            match (pixels, machine.get_canvas(target)) {
                (Pixels::Indexed(pixels), Ok(super::AnyCanvas::Indexed(canvas))) => {
                    canvas.pixels[..area].copy_from_slice(&pixels[..area]);
                }
                (Pixels::Argb(pixels), Ok(super::AnyCanvas::Argb(canvas))) => {
                    canvas.pixels.copy_from_slice(pixels);
                }
                _ => {}
            }
        });
        Ok(())
    }

    /// WIDTH on a text, 256-colour or 32-bit image. It becomes blank, and keeps its colours. A page
    /// of the screen resizes page 0, and the others are discarded.
    pub fn resize_image(&mut self, mut id: ImageId, (width, height): (usize, usize)) -> Result<()> {
        let old = &self.images[id];
        let mut image = Image::new(old.format, (width, height), self.images.hooks)?;
        (image.style.foreground, image.style.background) =
            (old.style.foreground, old.style.background);
        image.style.font = old.style.font;
        if image.is_text() {
            image.set_text_size(width, height);
        }
        if self.images.is_page(id) {
            id = self.images.get_first_page();
            self.replace_screen(id);
            image.palette = None;
        }
        self.revoke_pixels(id);
        std::mem::swap(&mut image.text, &mut self.images[id].text);
        self.images[id] = image;
        self.reset_grid(id);
        Ok(())
    }
}

impl Image {
    pub(super) fn is_adapter(&self) -> bool {
        matches!(self.pixels, Pixels::Adapter)
    }

    /// Also chooses the font that QB64 gives a text screen of that size.
    fn set_text_size(&mut self, columns: usize, rows: usize) {
        (self.width, self.height, self.view) = (columns, rows, Viewport::new(columns, rows));
        let height = match rows {
            ..43 => 16,
            43..50 => 14,
            _ => 8,
        };
        self.style.font = height + i32::from(columns <= 40);
    }
}
