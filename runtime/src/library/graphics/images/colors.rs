//! COLOR, palettes, blending and transparency of images.

use qbide_abi::Result;
use qbide_abi::error::check_range;
use qbide_abi::palette::find_nearest_entry;
use qbide_machine::Machine;
use qbide_machine::graphics::kernels::OPAQUE;
use qbide_machine::images::{Format, ImageId};

use super::{reject, select_any_image, select_image, select_source};
use crate::library::Runtime;
use crate::library::graphics::screen::{set_cga_colors, set_entry};

/// The palette of an image that has one.
fn get_entries(machine: &mut Machine, id: ImageId) -> Result<&mut [u32; 256]> {
    if machine.images[id].get_format() == Format::Argb {
        return reject("a 32-bit image has no palette");
    }
    Ok(machine.get_palette_mut(id).get_entries_mut())
}

/// `_RGB` and `_RGBA`: the nearest to `color` that an image has.
#[inline]
pub fn match_color(runtime: &mut Runtime, color: u32, image: Option<i32>) -> Result<u32> {
    let (machine, id) = select_image(runtime, image)?;
    let image = &machine.images[id];
    Ok(match image.style.clear_color {
        _ if image.get_format() == Format::Argb => color,
        Some(clear_color) if color & OPAQUE == 0 => clear_color.into(),
        _ => {
            let count = image.get_format().get_color_mask() as usize + 1;
            find_nearest_entry(&machine.get_palette(id).get_entries()[..count], color)
        }
    })
}

/// The ARGB that a colour of an image stands for.
#[inline]
pub fn look_up_color(runtime: &mut Runtime, color: u32, image: Option<i32>) -> Result<u32> {
    let (machine, id) = select_image(runtime, image)?;
    let image = &machine.images[id];
    if image.get_format() == Format::Argb {
        return Ok(color);
    }
    let max_color = if image.is_text() { 255 } else { image.get_format().get_color_mask() };
    let index: usize = check_range("a colour of this image", color, 0..=max_color.into())?;
    let alpha = if image.style.clear_color == Some(index as u16) { 0 } else { OPAQUE };
    Ok(machine.get_palette(id).get_entries()[index] & !OPAQUE | alpha)
}

/// COLOR. In the CGA's and the EGA's modes the background is palette entry 0.
pub fn set_colors(
    runtime: &mut Runtime,
    foreground: Option<u32>,
    mut background: Option<u32>,
    border: Option<i32>,
    image: Option<i32>,
) -> Result<()> {
    runtime.console.service_pending();
    let (machine, id) = select_image(runtime, image)?;
    let format = machine.images[id].get_format();
    let limits = match format {
        // A terminal has 256 colours, so a program for the console may name any.
        Format::Text if id == ImageId::CONSOLE => [255, 255],
        Format::Text => [31, 15],
        _ if border.is_some() => return reject("only a text screen has a border colour"),
        Format::Video(mode) if mode.screen == 1 => {
            let [first, second] = [foreground, background].map(|it| it.map(|color| color as i32));
            return set_cga_colors(machine.get_palette_mut(id), first, second);
        }
        Format::Video(mode) if mode.screen < 11 => {
            if let Some(color) = background.take() {
                set_entry(machine.get_palette_mut(id), 0, color.into())?;
            }
            [format.get_color_mask(); 2]
        }
        Format::Video(_) | Format::Indexed | Format::Argb => [format.get_color_mask(); 2],
    };
    for (color, limit) in [foreground, background].into_iter().zip(limits) {
        check_range::<u32>("a colour of this image", color.unwrap_or(0), 0..=limit.into())?;
    }
    if format == Format::Text && !machine.images.has_bright_backgrounds {
        background = background.map(|color| color & 7);
    }
    let style = &mut machine.images[id].style;
    style.foreground = foreground.unwrap_or(style.foreground);
    style.background = background.unwrap_or(style.background);
    machine.update_attribute(id);
    Ok(())
}

pub fn get_color(runtime: &mut Runtime, is_background: bool, image: Option<i32>) -> Result<u32> {
    let (machine, id) = select_image(runtime, image)?;
    let style = &machine.images[id].style;
    Ok(if is_background { style.background } else { style.foreground })
}

pub fn get_palette_color(runtime: &mut Runtime, attribute: i32, image: Option<i32>) -> Result<u32> {
    let (machine, id) = select_image(runtime, image)?;
    let index: usize = check_range("an attribute", attribute, 0..=255)?;
    Ok(get_entries(machine, id)?[index] | OPAQUE)
}

pub fn set_palette_color(
    runtime: &mut Runtime,
    attribute: i32,
    color: u32,
    image: Option<i32>,
) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    let index: usize = check_range("an attribute", attribute, 0..=255)?;
    get_entries(machine, id)?[index] = color;
    if id == machine.images.get_displayed() {
        runtime.console.use_screen();
    }
    Ok(())
}

pub fn copy_palette(runtime: &mut Runtime, source: Option<i32>, image: Option<i32>) -> Result<()> {
    let (machine, source) = select_source(runtime, source)?;
    let entries = *get_entries(machine, source)?;
    let (machine, target) = select_image(runtime, image)?;
    *get_entries(machine, target)? = entries;
    Ok(())
}

pub fn set_blending(runtime: &mut Runtime, blends: bool, image: Option<i32>) -> Result<()> {
    let (machine, id) = select_any_image(runtime, image)?;
    if blends && machine.images[id].get_format() != Format::Argb {
        return reject("only a 32-bit image can blend");
    }
    machine.images[id].style.blends = blends;
    Ok(())
}

pub fn is_blending(runtime: &mut Runtime, image: Option<i32>) -> Result<bool> {
    select_image(runtime, image).map(|(machine, id)| machine.images[id].style.blends)
}

/// `_CLEARCOLOR`. In a 32-bit image it clears the alpha of the pixels that have the colour now.
pub fn set_clear_color(
    runtime: &mut Runtime,
    color: Option<u32>,
    image: Option<i32>,
) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    let image = &mut machine.images[id];
    let limit = if image.is_text() { 65535 } else { 255 };
    match (image.get_argb_pixels(), color.map(|color| (color, color & !OPAQUE))) {
        (Some(pixels), Some((_, cleared))) => {
            for pixel in pixels {
                *pixel = if *pixel & !OPAQUE == cleared { cleared } else { *pixel };
            }
        }
        (None, Some((color, _))) => {
            image.style.clear_color =
                Some(check_range("a colour of this image", color, 0..=limit)?);
        }
        (_, None) => image.style.clear_color = None,
    }
    Ok(())
}

pub fn get_clear_color(runtime: &mut Runtime, image: Option<i32>) -> Result<i32> {
    let (machine, id) = select_image(runtime, image)?;
    let image = &machine.images[id];
    let default = if image.get_format() == Format::Argb { 0 } else { -1 };
    Ok(image.style.clear_color.map_or(default, i32::from))
}

/// `_SETALPHA`, of the pixels whose four channels each lie between those of `first` and `last`.
pub fn set_alpha(
    runtime: &mut Runtime,
    alpha: i32,
    first: Option<u32>,
    last: Option<u32>,
    image: Option<i32>,
) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    let Some(pixels) = machine.images[id].get_argb_pixels() else {
        return reject("only a 32-bit image has an alpha channel");
    };
    let alpha: u32 = check_range("an alpha", alpha, 0..=255)?;
    let (first, last) = (first.unwrap_or(0), last.or(first).unwrap_or(u32::MAX));
    let limits = [0, 8, 16, 24].map(|shift| {
        let mask = 255 << shift;
        (mask, (first & mask).min(last & mask), (first & mask).abs_diff(last & mask))
    });
    for pixel in pixels {
        let is_within = |all, &(mask, low, span): &(u32, u32, u32)| {
            all & ((*pixel & mask).wrapping_sub(low) <= span)
        };
        let is_selected = limits.iter().fold(true, is_within);
        *pixel = if is_selected { *pixel & !OPAQUE | alpha << 24 } else { *pixel };
    }
    Ok(())
}
