//! `_LOADFONT`: finding a font's file, or a substitute for a font of another system.

use std::borrow::Cow;

use qbide_abi::Result;
use qbide_abi::error::check_range;
use qbide_machine::images::fonts::{GlyphBitmap, OutlineFont, Typeface};
use qbide_media::font::{self, ScaledFont};

use super::files::read_asset;
use super::{get_machine, has_requirement};
use crate::library::Runtime;

/// What `_LOADFONT` returns when it fails.
const NO_FONT: i32 = 0;
const MAX_SIZE: i32 = 2048;

/// Where a name that is not in the current directory is looked for.
const SYSTEM_DIRECTORIES: [&str; 4] = [
    "/usr/local/share/fonts/",
    "/usr/share/fonts/",
    "/usr/share/fonts/opentype/",
    "/usr/share/fonts/truetype/",
];
/// Parts of a path, in lower case, that put it among an operating system's fonts.
const SYSTEM_PATH_MARKS: [&str; 4] =
    ["windows/fonts/", "winnt/fonts/", "library/fonts/", "share/fonts/"];
/// How the names of the common fonts of Windows, macOS and Linux start.
const MONOSPACE_NAMES: &str = "cascadia consol cour lucon menlo monaco";
const PROPORTIONAL_NAMES: &str = "arial ariblk bahnschrift bookos calibri cambria candara century comic \
    constan corbel cyberbit dejavu framd free gabriola gara georgia gothic helvetica impact l_10646 \
    liberation lsans malgun micross msgothic msyh noto pala segoe segui simsun sylfaen tahoma times \
    trebuc ubuntu verdana";

struct LoadedFace(ScaledFont);

impl Typeface for LoadedFace {
    fn rasterize(&self, character: char) -> GlyphBitmap {
        let font::Glyph { width, left, top, advance, coverage } = self.0.rasterize(character);
        GlyphBitmap { width, left, top, advance, coverage }
    }

    fn get_kerning(&self, left: char, right: char) -> i32 {
        self.0.get_kerning(left, right)
    }
}

/// If `path` names a font that comes with an operating system, whether that is monospaced.
fn classify_system_font(path: &[u8]) -> Option<bool> {
    let path = String::from_utf8_lossy(path).to_ascii_lowercase().replace('\\', "/");
    let (directory, name) = path.split_at(path.rfind('/').map_or(0, |index| index + 1));
    let is_among = |names: &str| names.split(' ').any(|start| name.starts_with(start));
    // ENVIRON$("SYSTEMROOT") is empty here, which leaves `/fonts/`.
    let is_system_font = directory == "/fonts/"
        || SYSTEM_PATH_MARKS.iter().any(|mark| directory.contains(mark))
        || directory.is_empty() && (is_among(MONOSPACE_NAMES) || is_among(PROPORTIONAL_NAMES));
    is_system_font.then(|| is_among(MONOSPACE_NAMES) || name.contains("mono"))
}

fn read_system_font(runtime: &mut Runtime, name: &[u8]) -> Option<Cow<'static, [u8]>> {
    SYSTEM_DIRECTORIES.iter().find_map(|directory| {
        let path = [directory.as_bytes(), name].concat();
        read_asset(runtime, &path, None).map(|file| file.into_owned().into())
    })
}

/// A font that is missing, damaged or too large gives [`NO_FONT`].
pub fn load_font(
    runtime: &mut Runtime,
    path: &[u8],
    size: i32,
    requirements: Option<&[u8]>,
    index: Option<i32>,
) -> Result<i32> {
    let size: usize = check_range("a font's size", size, 1..=i32::MAX.into())?;
    if size > MAX_SIZE as usize || path.is_empty() {
        return Ok(NO_FONT);
    }
    let requires_monospace = has_requirement(requirements, "MONOSPACE");
    let file = read_asset(runtime, path, requirements).or_else(|| read_system_font(runtime, path));
    let face = match file {
        Some(file) => ScaledFont::parse(&file, index.unwrap_or(0).max(0) as u32, size),
        None => classify_system_font(path).and_then(|is_monospace| {
            ScaledFont::parse(font::get_substitute(is_monospace || requires_monospace), 0, size)
        }),
    };
    let Some(face) = face else { return Ok(NO_FONT) };
    let is_monospace =
        requires_monospace || has_requirement(requirements, "AUTOMONO") && face.is_monospace();
    let metrics = face.get_line_metrics();
    let mut font = OutlineFont::new(Box::new(LoadedFace(face)), size, metrics, is_monospace);
    font.is_antialiased = !has_requirement(requirements, "DONTBLEND");
    Ok(get_machine(runtime).images.fonts.insert(font))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_font_of_an_operating_system_has_a_substitute() {
        assert_eq!(classify_system_font(br"C:\Windows\Fonts\LUCON.TTF"), Some(true));
        assert_eq!(classify_system_font(br"\fonts\unheard.ttf"), Some(false));
        assert_eq!(classify_system_font(b"arialbd.ttf"), Some(false));
        assert_eq!(classify_system_font(b"assets/fonts/arial.ttf"), None);
        assert_eq!(classify_system_font(b"title.ttf"), None);
    }
}
