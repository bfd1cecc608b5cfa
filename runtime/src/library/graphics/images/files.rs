//! `_LOADIMAGE` and `_SAVEIMAGE`.

use std::borrow::Cow;

use qbide_abi::{BasicError, Result};
use qbide_machine::images::{Format, ImageId, PixelBuffer};
use qbide_media::image::{self, Bitmap, FileFormat};

use super::handles::{HARDWARE_MODE, NO_IMAGE};
use super::{get_machine, has_requirement, reject, select_image};
use crate::library::Runtime;
use crate::library::files::whole_file::{read_file, write_named_file};

/// The largest image file or font file.
const MAX_FILE_SIZE: u64 = 256 << 20;
/// The mode of a 256-colour image whose palette comes from the file.
const ADAPTIVE_MODE: i32 = 257;
/// The requirements that enlarge an image, with their factors.
const SCALERS: [(&str, usize); 6] =
    [("SXBR2", 2), ("SXBR3", 3), ("SXBR4", 4), ("MMPX2", 2), ("HQ2X", 2), ("HQ3X", 3)];

/// The contents of the file `path`, or `path` itself with the requirement "memory".
pub(super) fn read_asset<'a>(
    runtime: &mut Runtime,
    path: &'a [u8],
    requirements: Option<&[u8]>,
) -> Option<Cow<'a, [u8]>> {
    if has_requirement(requirements, "MEMORY") {
        return Some(path.into());
    }
    read_file(runtime, path, MAX_FILE_SIZE).ok().map(Cow::from)
}

/// A file that is missing, damaged or too large gives [`NO_IMAGE`].
pub fn load_image(
    runtime: &mut Runtime,
    path: &[u8],
    mode: Option<i32>,
    requirements: Option<&[u8]>,
) -> Result<i32> {
    let images = &get_machine(runtime).images;
    let format = match mode {
        None if images[images.destination].get_format() == Format::Argb => Format::Argb,
        Some(32 | HARDWARE_MODE) => Format::Argb,
        None | Some(256 | ADAPTIVE_MODE) => Format::Indexed,
        Some(mode) => {
            return reject(format_args!("a loaded image's mode is 32, 33, 256 or 257, not {mode}"));
        }
    };
    let factor = SCALERS.iter().find(|it| has_requirement(requirements, it.0)).map_or(1, |it| it.1);
    let bitmap =
        read_asset(runtime, path, requirements).and_then(|file| image::decode(&file, factor));
    let is_adaptive = mode == Some(ADAPTIVE_MODE) || has_requirement(requirements, "ADAPTIVE");
    let Some(id) = bitmap.and_then(|bitmap| store_bitmap(runtime, &bitmap, format, is_adaptive))
    else {
        return Ok(NO_IMAGE);
    };
    if format == Format::Argb
        && (mode == Some(HARDWARE_MODE) || has_requirement(requirements, "HARDWARE"))
    {
        runtime.console.machine.make_hardware(id);
    }
    Ok(id.to_handle())
}

fn store_bitmap(
    runtime: &mut Runtime,
    bitmap: &Bitmap,
    format: Format,
    is_adaptive: bool,
) -> Option<ImageId> {
    let machine = get_machine(runtime);
    let id = machine.create_image(format, (bitmap.width, bitmap.height)).ok()?;
    let mut palette = *machine.get_palette(id).get_entries();
    match machine.get_pixels(id)? {
        PixelBuffer::Argb(pixels) => pixels.copy_from_slice(&bitmap.pixels),
        PixelBuffer::Indexed(pixels) => {
            image::quantize(bitmap, &mut palette, is_adaptive, pixels);
            *machine.get_palette_mut(id).get_entries_mut() = palette;
        }
    }
    Some(id)
}

/// The format comes from the extension of `path`, or else from `requirements`, or else is PNG. A
/// name without such an extension gets one.
pub fn save_image(
    runtime: &mut Runtime,
    path: &[u8],
    handle: Option<i32>,
    requirements: Option<&[u8]>,
) -> Result<()> {
    if path.is_empty() {
        return Err(BasicError::BAD_FILE_NAME);
    }
    let displayed = get_machine(runtime).images.get_displayed().to_handle();
    let (machine, id) = select_image(runtime, handle.or(Some(displayed)))?;
    let (width, height, pixels) = machine.copy_image_argb(id.to_handle())?;
    let (mut path, lower_case) = (path.to_vec(), path.to_ascii_lowercase());
    let is_extension =
        |name: &str| lower_case.strip_suffix(name.as_bytes()).is_some_and(|it| it.ends_with(b"."));
    let names = FileFormat::NAMES.iter();
    let (name, format) = *names.clone().find(|it| is_extension(it.0)).unwrap_or_else(|| {
        let entry = names
            .clone()
            .find(|it| has_requirement(requirements, it.0))
            .unwrap_or(&FileFormat::NAMES[0]);
        path.extend(format!(".{}", entry.0).bytes());
        entry
    });
    let Some(format) = format else {
        let reason =
            format_args!("an image is saved as PNG, JPEG, BMP, GIF, ICO or QOI, not as {name}");
        return Err(BasicError::FEATURE_UNAVAILABLE.because(reason));
    };
    let file = image::encode(&Bitmap { width, height, pixels }, format).or_else(reject)?;
    write_named_file(runtime, &path, &file)
}
