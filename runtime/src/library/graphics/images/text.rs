//! Fonts of images, and text at a pixel.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::Machine;
use qbide_machine::charset::Glyph;
use qbide_machine::graphics::Point;
use qbide_machine::images::{ImageId, Lettering, PrintMode, round_coordinate};

use super::shapes::resolve_point;
use super::{get_machine, reject, select_image};
use crate::library::Runtime;
use crate::library::graphics::PointArgument;

pub fn set_font(runtime: &mut Runtime, font: i32, image: Option<i32>) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    machine.set_font(id, font)
}

pub fn get_font(runtime: &mut Runtime, image: Option<i32>) -> Result<i32> {
    select_image(runtime, image).map(|(machine, id)| machine.images[id].style.get_font())
}

/// `font` if it is valid, or else that of the image `id`.
fn select_font(machine: &Machine, id: ImageId, font: Option<i32>) -> Result<i32> {
    machine.images.fonts.check_handle(font.unwrap_or(machine.images[id].style.get_font()))
}

/// `metric` is 0 for the width, 1 for the height, 2 for the full height and 3 for the spacing.
pub fn get_font_metric(runtime: &mut Runtime, metric: i32, font: Option<i32>) -> Result<i32> {
    let (machine, id) = select_image(runtime, None)?;
    let font = select_font(machine, id, font)?;
    let (width, height) = machine.images.fonts.get_cell_size(font);
    Ok(match (metric, machine.images.fonts.get_outline(font)) {
        (0, _) => width,
        (2, Some(font)) => font.full_box.height,
        (3, Some(font)) => font.line_spacing,
        _ => height,
    } as i32)
}

/// `_PRINTSTRING`. On a text image `point` is a column and a row, and the cursor does not move.
pub fn print_string(
    runtime: &mut Runtime,
    point: PointArgument,
    text: &[u8],
    image: Option<i32>,
) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    if text.is_empty() {
        return Ok(());
    }
    if !machine.images[id].is_text() {
        runtime.console.add_cost(text.len());
        // As in QB64, the point is truncated to a pixel, and neither VIEW nor WINDOW moves it.
        resolve_point(runtime, id, point);
        let (x, y) = runtime.console.machine.images[id].view.last;
        let corner = (round_coordinate(x.floor()), round_coordinate(y.floor()));
        return runtime.console.machine.draw_string(id, corner, text);
    }
    let (columns, rows) = machine.images[id].get_size();
    let [column, row] = <[f32; 2]>::from(point.position).map(|it| round_coordinate(it.trunc()));
    let column: usize = check_range("a column", column, 1..=columns as i64)?;
    let row: usize = check_range("a row", row, 1..=rows as i64)?;
    if id == machine.images.get_displayed() {
        runtime.console.use_screen();
    }
    runtime.console.machine.with_text(id, |machine| {
        let cursor = machine.text.position();
        machine.text.move_to(row - 1, column - 1);
        machine.write(text);
        machine.text.move_to(cursor.0, cursor.1);
    });
    Ok(())
}

/// `_ECHO`: prints a line on the console, whatever the destination is.
pub fn echo_line(runtime: &mut Runtime, text: &[u8]) -> Result<()> {
    let images = &mut get_machine(runtime).images;
    let destination = std::mem::replace(&mut images.destination, ImageId::CONSOLE);
    let result = runtime.console.print(text).and_then(|()| runtime.console.newline());
    runtime.console.machine.images.destination = destination;
    result
}

fn saturate(length: i64) -> i32 {
    length.try_into().unwrap_or(i32::MAX)
}

pub fn measure_string(runtime: &mut Runtime, text: &[u8], image: Option<i32>) -> Result<i32> {
    select_image(runtime, image).map(|(machine, id)| saturate(machine.measure_string(id, text)))
}

/// `number` is that of a [`PrintMode`].
pub fn set_print_mode(runtime: &mut Runtime, number: i32, image: Option<i32>) -> Result<()> {
    let (machine, id) = select_image(runtime, image)?;
    let mode = match number {
        1 => PrintMode::KeepBackground,
        2 => PrintMode::OnlyBackground,
        _ => PrintMode::FillBackground,
    };
    if machine.images[id].is_text() && mode != PrintMode::FillBackground {
        return reject("a text screen always fills the background");
    }
    machine.images[id].style.print_mode = mode;
    Ok(())
}

pub fn get_print_mode(runtime: &mut Runtime, image: Option<i32>) -> Result<i32> {
    select_image(runtime, image).map(|(machine, id)| machine.images[id].style.print_mode as i32)
}

pub fn set_blinking(runtime: &mut Runtime, blinks: bool) {
    let machine = get_machine(runtime);
    machine.images.has_bright_backgrounds = !blinks;
    machine.update_attribute(machine.images.get_displayed());
    machine.update_attribute(machine.images.destination);
}

/// `_MAPUNICODE character TO code`.
pub fn set_byte_character(runtime: &mut Runtime, character: i32, code: i32) -> Result<()> {
    let character = check_range("a code point", character, 0..=0x10_FFFF)?;
    let (code, character) =
        (check_range("a character code", code, 0..=255)?, to_character(character));
    get_machine(runtime).images.fonts.remapped_bytes.insert(code, character);
    Ok(())
}

pub fn get_byte_character(runtime: &mut Runtime, code: i32) -> Result<i32> {
    let glyph = Glyph::Byte(check_range("a character code", code, 0..=255)?);
    let machine = get_machine(runtime);
    Ok(machine.images.fonts.to_character(glyph, machine.charset) as i32)
}

fn to_character(code_point: u32) -> char {
    char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The arguments that the Unicode statements share.
#[derive(Clone, Copy)]
pub struct UnicodeText<'a> {
    pub bytes: &'a [u8],
    /// 8, 16 or 32 for that form of UTF, or 0 for the code page.
    pub encoding: Option<i32>,
    pub font: Option<i32>,
}

impl UnicodeText<'_> {
    /// The characters and the font. UTF-16 is little-endian unless a byte order mark says otherwise.
    fn decode(self, machine: &Machine, id: ImageId) -> Result<(Vec<char>, i32)> {
        let mut characters: Vec<char> = match self.encoding.unwrap_or(0) {
            0 => machine.images.fonts.decode_text(self.bytes, machine.charset),
            8 => String::from_utf8_lossy(self.bytes).chars().collect(),
            16 if self.bytes.starts_with(&[0xFE, 0xFF]) => {
                String::from_utf16be_lossy(self.bytes).chars().collect()
            }
            16 => String::from_utf16le_lossy(self.bytes).chars().collect(),
            32 => self
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|&it| to_character(u32::from_le_bytes(it)))
                .collect(),
            encoding => {
                return reject(format_args!("an encoding is 0, 8, 16 or 32, not {encoding}"));
            }
        };
        if characters.first() == Some(&'\u{FEFF}') {
            characters.remove(0);
        }
        Ok((characters, select_font(machine, id, self.font)?))
    }
}

pub fn print_unicode(
    runtime: &mut Runtime,
    (x, y): Point,
    text: UnicodeText,
    max_width: Option<i32>,
    image: Option<i32>,
) -> Result<()> {
    runtime.console.add_cost(text.bytes.len());
    let (machine, id) = select_image(runtime, image)?;
    let (characters, font) = text.decode(machine, id)?;
    machine.get_canvas(id)?;
    let max_width = max_width.unwrap_or(i32::MAX).max(0).into();
    let corner = machine.images[id].view.to_pixel((x as f32, y as f32));
    machine.draw_characters(
        id,
        corner,
        &characters,
        Lettering { font, has_full_height: true, max_width },
    )
}

pub fn measure_unicode(runtime: &mut Runtime, text: UnicodeText) -> Result<i32> {
    let (machine, id) = select_image(runtime, None)?;
    let ((characters, font), fonts) = (text.decode(machine, id)?, &machine.images.fonts);
    let fixed_width = (characters.len() * fonts.get_cell_size(font).0) as i64;
    Ok(saturate(fonts.get_outline(font).map_or(fixed_width, |font| font.measure(&characters))))
}

/// `_UCHARPOS`. Stores the position of each character and of the end, as far as `array` has room.
/// Returns the number of characters.
pub fn locate_characters(
    runtime: &mut Runtime,
    text: UnicodeText,
    array: &mut [u8],
    element_size: usize,
) -> Result<i32> {
    if element_size != size_of::<i32>() {
        return Err(BasicError::TYPE_MISMATCH.because("_UCHARPOS takes an array of LONGs"));
    }
    let (machine, id) = select_image(runtime, None)?;
    let ((characters, font), fonts) = (text.decode(machine, id)?, &machine.images.fonts);
    let positions = match (fonts.get_cell_size(font).0, fonts.get_outline(font)) {
        (0, Some(font)) => font.locate_characters(&characters),
        (width, _) => (0..=characters.len()).map(|index| (index * width) as i64).collect(),
    };
    for (element, position) in array.as_chunks_mut().0.iter_mut().zip(positions) {
        *element = saturate(position).to_le_bytes();
    }
    Ok(saturate(characters.len() as i64))
}
