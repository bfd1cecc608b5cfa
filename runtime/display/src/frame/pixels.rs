//! The two pixel formats of a frame, and their PNG encoding.

use qbide_machine::graphics::Rgb;
use serde::{Deserialize, Serialize};

/// Row by row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pixels {
    Indexed {
        #[serde(with = "serde_bytes")]
        indices: Vec<u8>,
        colors: Vec<Rgb>,
    },
    /// `0xRRGGBB`. The top byte is ignored.
    TrueColor(#[serde(with = "words_as_bytes")] Vec<u32>),
}

/// The bits of a true-colour pixel that are not ignored.
pub const COLOR_MASK: u32 = 0xFF_FFFF;

pub fn pack_color([red, green, blue]: Rgb) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub fn unpack_color(pixel: u32) -> Rgb {
    let [_, color @ ..] = pixel.to_be_bytes();
    color
}

/// The true colour of every index. One that `colors` lacks is black.
pub fn make_lookup_table(colors: &[Rgb]) -> [u32; 256] {
    std::array::from_fn(|index| colors.get(index).copied().map_or(0, pack_color))
}

impl Pixels {
    /// `shape` is the aspect ratio of a pixel, unless it is square.
    pub(super) fn encode_png(&self, width: usize, shape: Option<png::PixelDimensions>) -> Vec<u8> {
        let triples: Vec<Rgb>;
        let (bytes, row_length, color_type) = match self {
            Self::Indexed { indices, .. } => (&indices[..], width, png::ColorType::Indexed),
            Self::TrueColor(pixels) => {
                triples = pixels.iter().copied().map(unpack_color).collect();
                (triples.as_flattened(), 3 * width, png::ColorType::Rgb)
            }
        };
        let mut file = Vec::new();
        let height = bytes.len() / row_length;
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(color_type);
        if let Self::Indexed { colors, .. } = self {
            encoder.set_palette(colors.as_flattened());
        }
        encoder.set_pixel_dims(shape);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes));
        written.expect("a picture has pixels, and memory can be written");
        file
    }
}

/// Serializes words as one block of bytes, and not as a variable-length integer each.
mod words_as_bytes {
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(words: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(words))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        let bytes: &[u8] = serde_bytes::deserialize(deserializer)?;
        let mut words = vec![0; bytes.len() / 4];
        let destination: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        destination.copy_from_slice(&bytes[..destination.len()]);
        Ok(words)
    }
}
