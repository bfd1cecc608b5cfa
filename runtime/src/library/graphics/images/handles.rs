//! Making, freeing, selecting and measuring images.

use qbide_abi::{BasicError, Result};
use qbide_machine::images::{Format, ImageId, PixelBuffer};

use super::{get_machine, reject, select_any_image, select_image};
use crate::library::Runtime;
use crate::value::vm_context;

/// What a function returns when it cannot make an image.
pub const NO_IMAGE: i32 = -1;
/// The mode number of a hardware image.
pub const HARDWARE_MODE: i32 = 33;

/// `_NEWIMAGE`. Without a `mode`, the image is like the destination.
pub fn create_image(
    runtime: &mut Runtime,
    width: i32,
    height: i32,
    mode: Option<i32>,
) -> Result<i32> {
    if width < 1 || height < 1 {
        return reject(format_args!("an image cannot be {width} by {height}"));
    }
    let (machine, size) = (get_machine(runtime), (width as usize, height as usize));
    let created = match mode.map(|mode| (mode, Format::from_number(mode))) {
        None => machine.create_similar_image(machine.images.destination, size),
        Some((_, Some(format))) => machine.create_image(format, size),
        Some((mode, None)) => {
            return reject(format_args!(
                "an image's mode is 0 to 2, 7 to 13, 32 or 256, not {mode}"
            ));
        }
    };
    Ok(created.map_or(NO_IMAGE, ImageId::to_handle))
}

/// `_SCREENIMAGE`, which as in QB64 on Linux is blank and as large as the desktop.
pub fn create_desktop_image(runtime: &mut Runtime) -> Result<i32> {
    let (width, height) = runtime.console.get_desktop_size();
    create_image(runtime, width as i32, height as i32, Some(32))
}

pub fn copy_image(runtime: &mut Runtime, image: i32, mode: Option<i32>) -> Result<i32> {
    let (machine, source) = select_image(runtime, Some(image))?;
    let is_hardware = mode == Some(HARDWARE_MODE);
    let required_format = mode.map(|mode| Format::from_number(if is_hardware { 32 } else { mode }));
    if required_format.is_some_and(|format| format != Some(machine.images[source].get_format())) {
        return reject("a copy has the mode of the original, or 33 if that is 32");
    }
    let Ok(id) = machine.copy_image(source) else { return Ok(NO_IMAGE) };
    if is_hardware {
        machine.make_hardware(id);
    }
    Ok(id.to_handle())
}

pub fn free_image(runtime: &mut Runtime, image: Option<i32>) -> Result<()> {
    let (machine, id) = select_any_image(runtime, image)?;
    machine.free_image(id)
}

pub fn set_destination(runtime: &mut Runtime, image: i32) -> Result<()> {
    let (machine, id) = select_image(runtime, Some(image))?;
    if std::mem::replace(&mut machine.images.destination, id) != id {
        vm_context().destination_pixels.take();
    }
    Ok(())
}

pub fn set_source(runtime: &mut Runtime, image: i32) -> Result<()> {
    let (machine, id) = select_image(runtime, Some(image))?;
    if std::mem::replace(&mut machine.images.source, id) != id {
        vm_context().source_pixels.take();
    }
    Ok(())
}

#[inline]
pub fn get_size(runtime: &mut Runtime, image: Option<i32>) -> Result<(usize, usize)> {
    select_any_image(runtime, image).map(|(machine, id)| machine.images[id].get_size())
}

/// The bytes of a pixel, or 0 for a text image.
pub fn get_pixel_size(runtime: &mut Runtime, image: Option<i32>) -> Result<i32> {
    let (machine, id) = select_image(runtime, image)?;
    Ok(match machine.images[id].get_format() {
        Format::Text => 0,
        Format::Video(_) | Format::Indexed => 1,
        Format::Argb => 4,
    })
}

/// The handle and the pixels of an image, for `_MEMIMAGE`. Their blocks are revoked before they are
/// freed.
pub fn expose_pixels(runtime: &mut Runtime, image: Option<i32>) -> Result<(i32, PixelBuffer<'_>)> {
    let (machine, id) = select_image(runtime, image)?;
    let pixels = machine.expose_pixels(id).ok_or_else(|| {
        BasicError::FEATURE_UNAVAILABLE.because("a text image is not one block of memory here")
    })?;
    Ok((id.to_handle(), pixels))
}
