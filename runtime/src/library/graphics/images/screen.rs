//! SCREEN, PCOPY, CLS, WIDTH and SCREEN(), where the screen is an image.

use qbide_abi::Result;
use qbide_abi::error::check_range;
use qbide_machine::images::{Format, Heading, ImageId};
use qbide_machine::text::{Cell, DEFAULT_ATTRIBUTE};

use super::colors::set_colors;
use super::direct_access::withdraw_pixels;
use super::{get_machine, reject, select_image, select_source};
use crate::library::Runtime;
use crate::library::console::screen as classic;

/// The columns and rows of the text screen that a program starts with.
const INITIAL_SIZE: (usize, usize) = (80, 25);

/// SCREEN. A negative `mode` is the handle of an image. Naming the current format changes nothing.
pub fn set_screen(
    runtime: &mut Runtime,
    mode: Option<i32>,
    active: Option<i32>,
    visible: Option<i32>,
) -> Result<()> {
    runtime.console.add_cost(1);
    let machine = get_machine(runtime);
    withdraw_pixels();
    let old_screen = machine.images.get_displayed();
    let old_format = machine.images[old_screen].get_format();
    let mut is_changed = false;
    match mode.map(|mode| (mode, Format::from_number(mode))) {
        None => {}
        Some((handle @ ..0, _)) => {
            let (machine, id) = select_image(runtime, Some(handle))?;
            machine.show_image(id);
        }
        Some((_, Some(format @ (Format::Text | Format::Video(_))))) => {
            is_changed = format != old_format;
            if is_changed {
                machine.set_video_mode(format.get_mode());
                machine.draw_key_line();
            }
        }
        Some((mode, _)) => {
            return reject(format_args!(
                "there is no SCREEN {mode}; the modes are 0, 1, 2, 7 to 13 and an image's handle"
            ));
        }
    }
    let machine = get_machine(runtime);
    machine.select_image_pages(active, visible)?;
    if is_changed || machine.images.get_displayed() != old_screen {
        runtime.console.use_screen();
    }
    Ok(())
}

/// RUN returns to the text screen that a program starts with, which it does not clear.
pub fn restore_initial_screen(runtime: &mut Runtime) -> Result<()> {
    set_screen(runtime, Some(0), Some(0), Some(0))?;
    resize(runtime, Some(INITIAL_SIZE.0 as i32), Some(INITIAL_SIZE.1 as i32))?;
    let (machine, id) = select_image(runtime, None)?;
    *machine.get_palette_mut(id) = Format::Text.get_default_palette();
    machine.get_text_mut(id).view = None;
    set_colors(runtime, Some(DEFAULT_ATTRIBUTE.into()), Some(0), None, None)
}

/// PCOPY, of pages or of images.
pub fn copy_page(runtime: &mut Runtime, from: i32, to: i32) -> Result<()> {
    let source = select_image(runtime, Some(from))?.1;
    let (machine, target) = select_image(runtime, Some(to))?;
    machine.copy_contents(source, target)?;
    let area = machine.images[target].view.get_bounds().area();
    runtime.console.add_cost(area);
    Ok(())
}

/// CLS, which never blends. A `region` of 0 is the whole image, 1 the graphics viewport, and 2 the
/// scrolling rows.
pub fn clear_image(
    runtime: &mut Runtime,
    region: Option<i32>,
    color: Option<u32>,
    image: Option<i32>,
) -> Result<()> {
    let region = region.map(|it| check_range::<u8>("CLS's number", it, 0..=2)).transpose()?;
    let (machine, id) = select_image(runtime, image)?;
    if id == machine.images.get_displayed() {
        runtime.console.use_screen();
    }
    let machine = get_machine(runtime);
    let image = &mut machine.images[id];
    if let Some(color) = color.filter(|&color| !image.is_text() && image.mask_color(color) != color)
    {
        return reject(format_args!("the image has no colour {color}"));
    }
    let (background, is_text) = (image.style.background, image.is_text());
    (image.style.background, image.style.heading) =
        (color.unwrap_or(background), Heading::default());
    let (color, clip) = (image.style.background, image.view.get_clip());
    let area = if region == Some(0) { image.view.get_bounds() } else { clip };
    if region != Some(2) {
        image.view.center_last_point();
    }
    machine.update_attribute(id);
    machine.with_text(id, |machine| -> Result<()> {
        let row_count = machine.text.size().1;
        match region {
            Some(2) => machine.clear_view(),
            _ if !is_text => {
                machine.get_canvas(id)?.with_clip(area).without_blending().fill(area, color);
                if area == machine.images[id].view.get_bounds() {
                    let blank = Cell::blank(machine.text.attribute);
                    machine.text.active_rows().iter_mut().for_each(|row| row.fill(blank));
                }
            }
            Some(0) => machine.clear_rows(0..row_count),
            Some(_) => {}
            None => {
                machine.clear_view();
                machine.clear_rows(row_count - 1..row_count);
            }
        }
        machine.move_cursor_home();
        Ok(())
    })?;
    machine.images[id].style.background = background;
    machine.update_attribute(id);
    machine.with_text(id, |machine| machine.draw_key_line());
    runtime.console.add_cost(area.area());
    Ok(())
}

/// WIDTH. A text, 256-colour or 32-bit image takes any size. A video mode can only change its font.
pub fn resize(runtime: &mut Runtime, columns: Option<i32>, rows: Option<i32>) -> Result<()> {
    let (machine, id) = select_image(runtime, None)?;
    let image = &machine.images[id];
    let (cell_width, cell_height) = match image.get_format() {
        Format::Text => (1, 1),
        Format::Indexed | Format::Argb => {
            machine.images.fonts.get_cell_size(image.style.get_font())
        }
        Format::Video(_)
            if machine.graphics.mode().is_some() && !machine.images.is_redirected() =>
        {
            return classic::resize(runtime, columns, rows);
        }
        Format::Video(_) => return reject("WIDTH cannot change an image of this mode"),
    };
    let old_size = image.get_size();
    let get_side = |count: Option<i32>, cell_side: usize, old_side: usize| {
        count.map_or(Ok(old_side), |count| {
            check_range::<usize>("WIDTH's argument", count, 1..=65535)
                .map(|it| it * cell_side.max(1))
        })
    };
    let size =
        (get_side(columns, cell_width, old_size.0)?, get_side(rows, cell_height, old_size.1)?);
    if size != old_size {
        withdraw_pixels();
        machine.resize_image(id, size)?;
        classic::use_destination(runtime);
    }
    Ok(())
}

/// LOCATE. A program cannot know the size of its console, so there `row` and `column` are clamped.
pub fn locate(
    runtime: &mut Runtime,
    mut row: Option<i32>,
    mut column: Option<i32>,
    visible: Option<i32>,
    top: Option<i32>,
    bottom: Option<i32>,
) -> Result<()> {
    extend_initial_screen(runtime, row)?;
    let machine = &runtime.console.machine;
    let is_console = runtime.console.desktop.is_console_only || machine.images.is_redirected();
    if is_console && machine.images.destination == ImageId::CONSOLE {
        let (columns, rows) = machine.get_destination_text().size();
        row = row.map(|row| row.clamp(1, rows as i32));
        column = column.map(|column| column.clamp(1, columns as i32));
    }
    classic::locate(runtime, row, column, visible, top, bottom)
}

/// A `row` from 26 to 50 gives the screen that the program started with 50 rows.
fn extend_initial_screen(runtime: &mut Runtime, row: Option<i32>) -> Result<()> {
    let (machine, id) = (get_machine(runtime), ImageId::CONSOLE);
    let is_initial =
        machine.images.destination == id && machine.images[id].get_size() == INITIAL_SIZE;
    if is_initial && matches!(row, Some(26..=50)) {
        let old_rows = machine.get_text(id).visible_rows().to_vec();
        machine.resize_image(id, (INITIAL_SIZE.0, 50))?;
        machine.get_text_mut(id).active_rows()[..old_rows.len()].clone_from_slice(&old_rows);
    }
    Ok(())
}

/// SCREEN(): the code of the character printed in a cell of the source, or its colour.
pub fn read_cell(runtime: &mut Runtime, row: i32, column: i32, reads_color: bool) -> Result<u32> {
    let (machine, id) = select_source(runtime, None)?;
    let text = machine.get_text(id);
    let row: usize = check_range("a row", row, 1..=text.size().1 as i64)?;
    let column: usize = check_range("a column", column, 1..=text.size().0 as i64)?;
    let cell = text.visible_row(row - 1)[column - 1];
    if !reads_color || !text.has_pixels {
        return Ok(if reads_color { cell.attribute() } else { cell.byte() }.into());
    }
    // The colour of a drawn character is that of its first pixel that is not 0.
    let image = &machine.images[id];
    let (width, height) = machine.images.fonts.get_cell_size(image.style.get_font());
    let (bounds, width) = (image.view.get_bounds(), width.max(1));
    let canvas = machine.get_canvas(id)?.with_clip(bounds);
    let to_point = |index: usize| {
        (((column - 1) * width + index % width) as i32, ((row - 1) * height + index / width) as i32)
    };
    let mut colors = (0..width * height).filter_map(|index| canvas.get_color(to_point(index)));
    Ok(colors.find(|&color| color != 0).unwrap_or(0))
}
