//! Image files, and their reduction to 256 colours.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageDecoder, ImageFormat, ImageReader, Limits};

/// The most pixels that a decoded image may have: as many as 8192 by 8192.
pub const MAX_AREA: u64 = 1 << 26;
const OPAQUE: u32 = 0xFF00_0000;
/// Colours that agree in this many high bits of each primary are alike when dithering.
const CELL_BITS: u32 = 5;

/// ARGB pixels, row by row. Neither side is 0.
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct FileFormat(ImageFormat);

impl FileFormat {
    /// The extensions that QB64 can save, with its default first. Some have no encoder here.
    pub const NAMES: [(&str, Option<Self>); 10] = [
        ("png", Some(Self(ImageFormat::Png))),
        ("qoi", Some(Self(ImageFormat::Qoi))),
        ("bmp", Some(Self(ImageFormat::Bmp))),
        ("jpg", Some(Self(ImageFormat::Jpeg))),
        ("jpeg", Some(Self(ImageFormat::Jpeg))),
        ("gif", Some(Self(ImageFormat::Gif))),
        ("ico", Some(Self(ImageFormat::Ico))),
        ("tga", None),
        ("hdr", None),
        ("webp", None),
    ];
}

/// The first frame of a file of any supported format, with each pixel repeated `factor` times in
/// both directions. `None` if the file is damaged, or the result would exceed [`MAX_AREA`].
pub fn decode(file: &[u8], factor: usize) -> Option<Bitmap> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?;
    reader.limits(Limits::default());
    let decoder = reader.into_decoder().ok()?;
    let (width, height) = decoder.dimensions();
    let area = u64::from(width) * u64::from(height);
    if area == 0 || area > MAX_AREA / (factor * factor) as u64 {
        return None;
    }
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    let color_type = decoder.color_type();
    decoder.read_image(&mut bytes).ok()?;

    // Converting here, and not with `DynamicImage`, keeps that type's code out of executables.
    let channel_count = usize::from(color_type.channel_count());
    let channel_size = usize::from(color_type.bytes_per_pixel()) / channel_count;
    let to_argb = |pixel: &[u8]| {
        // The high byte of a 16-bit channel is its last.
        let get_level = |channel: usize| pixel[(channel + 1) * channel_size - 1];
        let alpha = if color_type.has_alpha() { get_level(channel_count - 1) } else { u8::MAX };
        let [red, green, blue] = if channel_count < 3 { [0; 3] } else { [0, 1, 2] }.map(get_level);
        u32::from_be_bytes([alpha, red, green, blue])
    };
    let pixels: Vec<u32> = bytes.chunks_exact(channel_count * channel_size).map(to_argb).collect();
    let (width, height) = (width as usize, height as usize);
    let enlarge = || {
        let rows = pixels.chunks(width).flat_map(|row| std::iter::repeat_n(row, factor));
        rows.flatten().flat_map(|&pixel| std::iter::repeat_n(pixel, factor)).collect()
    };
    let pixels = if factor == 1 { pixels } else { enlarge() };
    Some(Bitmap { width: width * factor, height: height * factor, pixels })
}

/// The error says why the format cannot hold the image.
pub fn encode(bitmap: &Bitmap, FileFormat(format): FileFormat) -> Result<Vec<u8>, String> {
    let (width, height, mut file) =
        (bitmap.width as u32, bitmap.height as u32, Cursor::new(Vec::new()));
    let channel_count = if format == ImageFormat::Jpeg { 3 } else { 4 };
    let to_bytes = |pixel: &u32| pixel.rotate_left(8).to_be_bytes().into_iter().take(channel_count);
    let bytes: Vec<u8> = bitmap.pixels.iter().flat_map(to_bytes).collect();
    let written = if format == ImageFormat::Jpeg {
        JpegEncoder::new_with_quality(&mut file, 100).encode(
            &bytes,
            width,
            height,
            ExtendedColorType::Rgb8,
        )
    } else {
        image::write_buffer_with_format(
            &mut file,
            &bytes,
            width,
            height,
            ExtendedColorType::Rgba8,
            format,
        )
    };
    written.map(|()| file.into_inner()).map_err(|error| error.to_string())
}

fn split_primaries(color: u32) -> [i32; 3] {
    [16, 8, 0].map(|shift| (color >> shift & 255) as i32)
}

fn find_nearest(palette: &[u32; 256], levels: [i32; 3]) -> u8 {
    let get_distance = |&index: &u8| -> i32 {
        let entry = split_primaries(palette[usize::from(index)]);
        entry.iter().zip(levels).map(|(first, second)| (first - second).pow(2)).sum()
    };
    (0..=u8::MAX).min_by_key(get_distance).unwrap_or(0)
}

fn to_cell_index(levels: [i32; 3]) -> usize {
    levels.iter().fold(0, |index, &level| index << CELL_BITS | level as usize >> (8 - CELL_BITS))
}

/// Fills `indexes` with an entry of `palette` for each pixel. If `is_adaptive`, the palette is first
/// made from the image. An image of more than 256 colours is dithered.
pub fn quantize(bitmap: &Bitmap, palette: &mut [u32; 256], is_adaptive: bool, indexes: &mut [u8]) {
    let mut entries = BTreeMap::new();
    for (index, &color) in indexes.iter_mut().zip(&bitmap.pixels) {
        let Ok(next) = u8::try_from(entries.len() - usize::from(entries.contains_key(&color)))
        else {
            if is_adaptive {
                choose_palette(&bitmap.pixels, palette);
            }
            return dither(bitmap, palette, indexes);
        };
        *index = *entries.entry(color).or_insert_with(|| {
            if !is_adaptive {
                return find_nearest(palette, split_primaries(color));
            }
            palette[usize::from(next)] = color;
            next
        });
    }
}

/// Repeatedly selects the colour that is commonest and farthest from those already selected.
fn choose_palette(pixels: &[u32], palette: &mut [u32; 256]) {
    // For each cell: a colour in it, its pixel count, and its squared distance from the palette.
    let mut cells = vec![(0, 0u64, 1u64 << 20); 1 << (3 * CELL_BITS)];
    for &color in pixels {
        let cell = &mut cells[to_cell_index(split_primaries(color))];
        (cell.0, cell.1) = (color | OPAQUE, cell.1 + 1);
    }
    cells.retain(|cell| cell.1 > 0);
    for entry in palette {
        *entry = cells.iter().max_by_key(|cell| cell.1 * cell.2).map_or(OPAQUE, |cell| cell.0);
        for cell in &mut cells {
            let pairs = split_primaries(cell.0).into_iter().zip(split_primaries(*entry));
            cell.2 = cell.2.min(pairs.map(|(first, second)| (first - second).pow(2) as u64).sum());
        }
    }
}

/// Floyd-Steinberg error diffusion.
fn dither(bitmap: &Bitmap, palette: &[u32; 256], indexes: &mut [u8]) {
    let mut nearest_by_cell = vec![None; 1 << (3 * CELL_BITS)];
    // In sixteenths, with a spare entry at each end.
    let (mut errors, mut next_errors) =
        (vec![[0; 3]; bitmap.width + 2], vec![[0; 3]; bitmap.width + 2]);
    for (colors, indexes) in
        bitmap.pixels.chunks(bitmap.width).zip(indexes.chunks_mut(bitmap.width))
    {
        for (x, (&color, index)) in colors.iter().zip(indexes).enumerate() {
            let exact = split_primaries(color);
            let levels =
                std::array::from_fn(|it| (exact[it] + errors[x + 1][it] / 16).clamp(0, 255));
            *index = *nearest_by_cell[to_cell_index(levels)]
                .get_or_insert_with(|| find_nearest(palette, levels));
            for (primary, level) in
                split_primaries(palette[usize::from(*index)]).into_iter().enumerate()
            {
                let error = levels[primary] - level;
                errors[x + 2][primary] += 7 * error;
                for (below, weight) in next_errors[x..].iter_mut().zip([3, 5, 1]) {
                    below[primary] += weight * error;
                }
            }
        }
        std::mem::swap(&mut errors, &mut next_errors);
        next_errors.fill([0; 3]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_gradient() -> Bitmap {
        let pixels =
            (0..32 * 32).map(|index| OPAQUE | (index / 32 * 8) << 16 | (index % 32 * 8)).collect();
        Bitmap { width: 32, height: 32, pixels }
    }

    fn get_mean_error(first: &[u32], second: impl Iterator<Item = u32>) -> u32 {
        let levels =
            second.flat_map(split_primaries).zip(first.iter().copied().flat_map(split_primaries));
        levels.map(|(first, second)| first.abs_diff(second)).sum::<u32>() / (3 * first.len() as u32)
    }

    #[test]
    fn every_format_reads_back_what_it_wrote_and_refuses_a_truncated_header() {
        let bitmap = make_gradient();
        for (name, format) in FileFormat::NAMES {
            let Some(format) = format else { continue };
            let file = encode(&bitmap, format).unwrap();
            let max_error = if matches!(name, "jpg" | "jpeg" | "gif") { 8 } else { 0 };
            let pixels = decode(&file, 1).unwrap().pixels.into_iter();
            assert!(get_mean_error(&bitmap.pixels, pixels) <= max_error, "{name}");
            assert!(decode(&file[..20], 1).is_none(), "{name}");
        }
    }

    #[test]
    fn an_oversized_image_is_refused_by_its_header() {
        let mut file = b"qoif".to_vec();
        file.extend([10_000u32, 10_000].map(u32::to_be_bytes).as_flattened());
        file.extend([4, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        assert!(decode(&file, 1).is_none());
    }

    #[test]
    fn an_adaptive_palette_stays_close_to_the_image() {
        let (bitmap, mut palette, mut indexes) = (make_gradient(), [0; 256], vec![0; 32 * 32]);
        quantize(&bitmap, &mut palette, true, &mut indexes);
        let pixels = indexes.iter().map(|&index| palette[usize::from(index)]);
        assert!(get_mean_error(&bitmap.pixels, pixels) <= 4);
    }
}
