//! SCREEN, PCOPY and PALETTE, and what COLOR and CLS do in a graphics mode.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::{Gamut, Mode, Palette, STANDARD};
use qbide_machine::images::Format;

use super::{require_mode, to_attribute};
use crate::library::Runtime;
use crate::library::console::screen::BIOS_TEXT_HEIGHTS;

/// SCREEN. Selecting the current mode changes only the pages. Another mode keeps the number of text
/// rows if it supports it.
pub fn set_screen(
    runtime: &mut Runtime,
    number: Option<i32>,
    burst: Option<i32>,
    active: Option<i32>,
    visible: Option<i32>,
) -> Result<()> {
    runtime.console.add_cost(1);
    check_range::<u8>("SCREEN's second argument", burst.unwrap_or(0), 0..=255)?;
    let old_mode = runtime.console.machine.graphics.mode();
    let new_mode = match number {
        None => old_mode,
        Some(0) => None,
        Some(number) => Some(find_mode(number, runtime.dialect().has_tandy_extensions)?),
    };
    let machine = &mut runtime.console.machine;
    if new_mode != old_mode {
        machine.is_tandy |= new_mode.is_some_and(Mode::is_tandy);
        let rows = machine.text.size().1;
        machine.set_video_mode(new_mode);
        let (columns, default_rows) = machine.text.size();
        let has_rows = new_mode
            .map_or(BIOS_TEXT_HEIGHTS.contains(&rows), |mode| mode.glyph_height(rows).is_some());
        if rows != default_rows && has_rows {
            machine.resize(new_mode, columns, rows);
        }
        machine.draw_key_line();
    }
    let (active_page, visible_page) = machine.text.selected_pages();
    let page = |number| check_page(machine.text.page_count(), number);
    let visible_page = visible.or(active).map_or(Ok(visible_page), page)?;
    let active_page = active.map_or(Ok(active_page), page)?;
    machine.text.select_pages(active_page, visible_page);
    machine.graphics.select_pages(active_page, visible_page);
    if new_mode != old_mode || visible_page != 0 {
        runtime.console.use_screen();
    }
    Ok(())
}

/// SCREEN with a fifth argument. On the Tandy 1000 `erase` selected how much video memory to clear;
/// here a mode change clears all of it.
pub fn set_screen_with_erase(
    runtime: &mut Runtime,
    number: Option<i32>,
    burst: Option<i32>,
    active: Option<i32>,
    visible: Option<i32>,
    erase: Option<i32>,
) -> Result<()> {
    let is_tandy =
        runtime.console.machine.is_tandy || number.is_some_and(|number| (1..=6).contains(&number));
    if erase.is_some_and(|erase| !is_tandy || erase > 2) {
        let reason = "a fifth argument, from 0 to 2, is for the Tandy's modes";
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    set_screen(runtime, number, burst, active, visible)
}

fn find_mode(number: i32, has_tandy_modes: bool) -> Result<&'static Mode> {
    Mode::from_screen(number).filter(|mode| has_tandy_modes || !mode.is_tandy()).ok_or_else(|| {
        let modes = if has_tandy_modes { "0 to 13" } else { "0, 1, 2 and 7 to 13" };
        let reason = format_args!("there is no SCREEN {number}; the modes are {modes}");
        BasicError::ILLEGAL_FUNCTION_CALL.because(reason)
    })
}

fn check_page(count: usize, number: i32) -> Result<usize> {
    check_range("a page in this mode", number, 0..=count as i64 - 1)
}

pub fn copy_page(runtime: &mut Runtime, from: i32, to: i32) -> Result<()> {
    runtime.console.add_cost(runtime.console.machine.graphics.view.clip().area());
    let machine = &mut runtime.console.machine;
    let (from, to) =
        (check_page(machine.text.page_count(), from)?, check_page(machine.text.page_count(), to)?);
    machine.text.copy_page(from, to);
    machine.graphics.copy_page(from, to);
    Ok(())
}

/// Clears the viewport, and makes its centre the last point.
pub fn clear_viewport(runtime: &mut Runtime) {
    runtime.console.add_cost(runtime.console.machine.graphics.view.clip().area());
    let graphics = &mut runtime.console.machine.graphics;
    let mut canvas = graphics.canvas();
    canvas.fill(canvas.clip, 0);
    graphics.view.center_last_point();
}

/// COLOR, whose arguments mean something different in each family of modes.
pub fn set_color(
    runtime: &mut Runtime,
    first: Option<i32>,
    second: Option<i32>,
    third: Option<i32>,
) -> Result<()> {
    let mode = require_mode(runtime)?;
    let reject = |form| {
        let reason = format_args!("SCREEN {} takes {form}", mode.screen);
        Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason))
    };
    let (foreground, background) = match mode.screen {
        1 => {
            return set_cga_colors(
                &mut runtime.console.machine.graphics.palette,
                first,
                third.or(second),
            );
        }
        2 => return reject("no COLOR statement"),
        3..=6 => {
            (first.map(|color| to_attribute(runtime, color).into()), second.map(|color| color & 15))
        }
        7..=9 if first == Some(0) && runtime.dialect().screen.has_strict_colors => {
            return reject("a foreground above 0");
        }
        11.. if second.is_some() || third.is_some() => return reject("only COLOR foreground"),
        _ => (first, second),
    };
    if let Some(background) = background {
        set_entry(&mut runtime.console.machine.graphics.palette, 0, background.into())?;
    }
    if let Some(color) = foreground {
        runtime.console.machine.text.attribute =
            check_range("a colour", color, 0..=mode.max_color().into())?;
    }
    Ok(())
}

pub(super) fn set_cga_colors(
    palette: &mut Palette,
    background: Option<i32>,
    set: Option<i32>,
) -> Result<()> {
    let background =
        background.map(|color| check_range::<u8>("a colour", color, 0..=255)).transpose()?;
    if let Some(set) = set {
        let bright = background.is_some_and(|color| color & 16 != 0);
        palette.select_cga_palette(check_range::<u8>("a palette", set, 0..=255)? % 2 == 1, bright);
    }
    background.inspect(|color| palette.set(0, (color & 15).into()));
    Ok(())
}

/// Only the low byte of the attribute counts: programs that count up to 256 rely on that.
pub fn set_palette_entry(runtime: &mut Runtime, attribute: i32, color: i64) -> Result<()> {
    runtime.console.use_screen();
    runtime.console.add_cost(1);
    let uses_low_byte = runtime.dialect().screen.palette_uses_low_byte;
    let machine = &runtime.console.machine;
    let is_tandy_text = machine.is_tandy && machine.graphics.mode().is_none();
    let palette = get_palette(runtime)?;
    let attribute = check_range("an attribute", attribute as u8, 0..=palette.size() as i64 - 1)?;
    match color as u8 {
        // A low byte of -1 leaves the entry unchanged.
        _ if !uses_low_byte || palette.gamut() == Gamut::Vga => {
            set_entry(palette, attribute, color)
        }
        u8::MAX => Ok(()),
        color @ ..16 if is_tandy_text => {
            set_entry(palette, attribute, STANDARD[usize::from(color)].into())
        }
        color => set_entry(palette, attribute, color.into()),
    }
}

pub fn reset_palette(runtime: &mut Runtime) {
    let machine = &runtime.console.machine;
    let format = machine.images.get_destination_format();
    let mode = format.map_or(machine.graphics.mode(), Format::get_mode);
    if let Ok(palette) = get_palette(runtime) {
        palette.reset(mode);
    }
}

/// The palette of the screen, or in QB64 of the destination.
fn get_palette(runtime: &mut Runtime) -> Result<&mut Palette> {
    let machine = &mut runtime.console.machine;
    if machine.images.get_destination_format() == Some(Format::Argb) {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("a 32-bit image has no palette"));
    }
    Ok(machine.get_palette_mut(machine.images.destination))
}

/// PALETTE USING. `colors` holds an array from some element on, with `element_size` bytes each.
pub fn load_palette(runtime: &mut Runtime, colors: &[u8], element_size: usize) -> Result<()> {
    runtime.console.use_screen();
    runtime.console.add_cost(1);
    if runtime.dialect().screen.has_strict_colors && element_size != size_of::<i16>() {
        return Err(BasicError::TYPE_MISMATCH.because("PALETTE USING takes an array of INTEGERs"));
    }
    let mut palette = get_palette(runtime)?.clone();
    let elements = colors.get(..palette.size() * element_size).ok_or_else(|| {
        let reason = format_args!("PALETTE USING needs {} elements in this mode", palette.size());
        BasicError::ILLEGAL_FUNCTION_CALL.because(reason)
    })?;
    for (attribute, bytes) in elements.chunks(element_size).enumerate() {
        if bytes.iter().any(|&byte| byte != 0xFF) {
            let color = bytes.iter().rfold(0, |high, &byte| high << 8 | i64::from(byte));
            set_entry(&mut palette, attribute, color)?;
        }
    }
    *get_palette(runtime)? = palette;
    Ok(())
}

pub(super) fn set_entry(palette: &mut Palette, attribute: usize, color: i64) -> Result<()> {
    if !palette.has_color(color) {
        let colors = match palette.gamut() {
            Gamut::Cga => "0 to 15",
            Gamut::Ega => "0 to 63",
            Gamut::Mono => "0 to 8",
            Gamut::Vga => "red + 256 * green + 65536 * blue, each 0 to 63",
        };
        let reason = format_args!("a colour in this mode is {colors}, not {color}");
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    palette.set(attribute, color);
    Ok(())
}
