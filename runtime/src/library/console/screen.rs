//! The text screen's statements: CLS, LOCATE, COLOR, WIDTH, VIEW PRINT, SCREEN() and KEY.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::Machine;
use qbide_machine::charset::Glyph;
use qbide_machine::graphics::Mode;
use qbide_machine::keyboard::FUNCTION_KEYS;

use crate::library::{Runtime, graphics};

const TEXT_HEIGHTS: [usize; 5] = [25, 30, 43, 50, 60];
/// The heights that SCREEN 0 had on a PC.
pub const BIOS_TEXT_HEIGHTS: [usize; 3] = [25, 43, 50];
/// A cursor that starts above this scan line is shown as a block.
const BLOCK_CURSOR_THRESHOLD: u8 = 4;

impl Runtime {
    /// CLS. A `region` of 0 is the whole screen, 1 the graphics viewport, and 2 the scrolling rows.
    pub fn clear_screen(&mut self, region: Option<i32>) -> Result<()> {
        let region =
            region.map(|region| check_range::<u8>("CLS's number", region, 0..=2)).transpose()?;
        self.console.use_screen();
        let machine = &mut self.console.machine;
        let is_graphics = machine.graphics.mode().is_some();
        let has_viewport = is_graphics && machine.graphics.view.port().is_some();
        match region {
            None | Some(1) if has_viewport => graphics::clear_viewport(self),
            Some(1) if !is_graphics => {}
            Some(2) => machine.clear_view(),
            None if machine.text.view.is_some() => machine.clear_view(),
            _ => {
                machine.clear_screen();
                if is_graphics {
                    machine.graphics.view.center_last_point();
                    self.console.add_cost(64_000);
                }
            }
        }
        Ok(())
    }

    pub fn set_width(&mut self, columns: i32) -> Result<()> {
        resize(self, Some(columns), None)
    }
}

/// Converts a one-based row or column to an index below `count`.
fn to_index(name: &str, number: i32, count: usize) -> Result<usize> {
    let index = (number as usize).wrapping_sub(1);
    let reason = || format!("{name} {number} is off the screen, which has 1 to {count}");
    if index < count { Ok(index) } else { Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason())) }
}

/// Called before a statement that needs a screen, unless it acts on an image that is not displayed.
pub fn use_destination(runtime: &mut Runtime) {
    if !runtime.console.machine.images.is_redirected() {
        runtime.console.use_screen();
    }
}

pub fn locate(
    runtime: &mut Runtime,
    row: Option<i32>,
    column: Option<i32>,
    visible: Option<i32>,
    top: Option<i32>,
    bottom: Option<i32>,
) -> Result<()> {
    let text = runtime.console.machine.get_destination_text();
    let ((columns, rows), current) = (text.size(), text.position());
    let new_row = row.map_or(Ok(current.0), |row| to_index("row", row, rows))?;
    let new_column = column.map_or(Ok(current.1), |column| to_index("column", column, columns))?;
    if new_row != rows - 1 && !text.scrolling_rows().contains(&new_row) {
        let reason = format_args!("row {} is outside the rows of VIEW PRINT", new_row + 1);
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    if text.key_line && row == Some(rows as i32) && runtime.dialect().screen.protects_key_line {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("KEY ON reserves the last row"));
    }
    let scan_line = |line: Option<i32>| {
        line.map(|line| check_range::<u8>("a cursor's line", line, 0..=31)).transpose()
    };
    let (top, bottom) = (scan_line(top)?, scan_line(bottom)?);

    if row.or(column).is_some() {
        use_destination(runtime);
        runtime.console.throttle.add_cursor_cost();
        runtime.console.machine.get_destination_text_mut().move_to(new_row, new_column);
    }
    let text = runtime.console.machine.get_destination_text_mut();
    text.cursor_visible =
        !text.has_pixels && visible.map_or(text.cursor_visible, |visible| visible != 0);
    if let Some(top) = top {
        text.cursor_is_block = top < BLOCK_CURSOR_THRESHOLD && bottom > Some(top);
    }
    Ok(())
}

/// POS
pub fn get_column(runtime: &mut Runtime) -> i32 {
    runtime.console.machine.get_destination_text().position().1 as i32
        + runtime.dialect().print.first_column
}

pub fn set_color(
    runtime: &mut Runtime,
    foreground: Option<i32>,
    background: Option<i32>,
    border: Option<i32>,
) -> Result<()> {
    runtime.console.service_pending();
    if runtime.console.machine.graphics.mode().is_some() {
        return graphics::set_color(runtime, foreground, background, border);
    }
    let is_strict = runtime.dialect().screen.has_strict_colors;
    if is_strict && foreground.or(background).or(border).is_none() {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("COLOR needs a colour"));
    }
    let max_color = if is_strict { 31 } else { 255 };
    let mut attribute = runtime.console.machine.text.attribute;
    if let Some(color) = foreground {
        let color: u8 = check_range("a text colour", color, 0..=31)?;
        attribute = attribute & 0x70 | color & 15 | (color & 16) << 3;
    }
    if let Some(color) = background {
        let color: u8 = check_range("a background colour", color, 0..=max_color)?;
        attribute = attribute & !0x70 | (color & 7) << 4;
    }
    // A terminal has no border to colour.
    check_range::<u8>("a border colour", border.unwrap_or(0), 0..=max_color)?;
    runtime.console.machine.text.attribute = attribute;
    Ok(())
}

/// WIDTH. The current size changes nothing, nor does 255 columns, which means no limit.
pub fn resize(runtime: &mut Runtime, columns: Option<i32>, rows: Option<i32>) -> Result<()> {
    let old_size = runtime.console.machine.text.size();
    let columns = columns.filter(|&it| it != 255).map_or(old_size.0, |columns| columns as usize);
    let rows = rows.map(|rows| rows as usize);
    if (columns, rows.unwrap_or(old_size.1)) == old_size {
        return Ok(());
    }
    let has_rows = |mode: &&Mode| rows.is_none_or(|rows| mode.glyph_height(rows).is_some());
    let mode = match runtime.console.machine.graphics.mode() {
        _ if columns == 20 && runtime.dialect().has_tandy_extensions => Mode::from_screen(3),
        Some(mode) if mode.columns() != columns => {
            find_mode_with_width(mode, columns).filter(has_rows)
        }
        // A height that only the text screen has selects it.
        mode if rows.is_some_and(|rows| BIOS_TEXT_HEIGHTS.contains(&rows)) => mode.filter(has_rows),
        mode => mode,
    };
    let rows = rows.unwrap_or(mode.map_or(TEXT_HEIGHTS[0], |mode| mode.rows));
    let fits = mode.map_or(TEXT_HEIGHTS.contains(&rows), |mode| mode.glyph_height(rows).is_some());
    if !fits || !mode.map_or(matches!(columns, 40 | 80), |mode| mode.columns() == columns) {
        let reason =
            format_args!("this mode has no screen of {} by {}", columns as i32, rows as i32);
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    runtime.console.use_screen();
    runtime.console.machine.resize(mode, columns, rows);
    Ok(())
}

/// The counterpart of `mode` with `columns` columns. If there is none, WIDTH selects the text
/// screen.
fn find_mode_with_width(mode: &Mode, columns: usize) -> Option<&'static Mode> {
    let narrow = match mode.screen {
        1..=4 => 1,
        5 | 6 => 5,
        7 | 8 => 7,
        _ => return None,
    };
    Mode::from_screen(narrow + i32::from(columns > 40))
}

pub fn set_scrolling_rows(
    runtime: &mut Runtime,
    top: Option<i32>,
    bottom: Option<i32>,
) -> Result<()> {
    let text = runtime.console.machine.get_destination_text();
    let keeps_last_row = text.key_line
        || runtime.dialect().screen.reserves_last_row && !runtime.console.machine.is_tandy;
    let rows = text.size().1 - usize::from(keeps_last_row);
    let top = to_index("row", top.unwrap_or(1), rows)?;
    let bottom = bottom.map_or(Ok(rows - 1), |bottom| to_index("row", bottom, rows))?;
    if top > bottom {
        return Err(
            BasicError::ILLEGAL_FUNCTION_CALL.because("the top row is below the bottom one")
        );
    }
    use_destination(runtime);
    runtime.console.machine.get_destination_text_mut().view = Some(top..bottom + 1);
    runtime.console.machine.with_destination_text(Machine::move_cursor_home);
    Ok(())
}

/// SCREEN(): the character code of a cell, or with `reads_attribute` its attribute, which is 0 in
/// a graphics mode.
pub fn read_cell(
    runtime: &mut Runtime,
    row: i32,
    column: i32,
    reads_attribute: bool,
) -> Result<i32> {
    let (columns, rows) = runtime.console.machine.text.size();
    let (row, column) = match runtime.dialect().screen.accepts_cell_zero && (row, column) != (0, 0)
    {
        true => (row.max(1), column.max(1)),
        false => (row, column),
    };
    let (row, column) = (to_index("row", row, rows)?, to_index("column", column, columns)?);
    let cell = runtime.console.machine.text.active_rows()[row][column];
    let is_graphics = runtime.console.machine.graphics.mode().is_some();
    Ok(match (reads_attribute, cell.byte()) {
        (true, _) if is_graphics => 0,
        (true, _) => cell.attribute(),
        (false, b' ') if is_graphics => runtime.dialect().screen.blank_graphics_cell,
        (false, code) => code,
    }
    .into())
}

pub fn define_key(runtime: &mut Runtime, number: i32, text: &[u8]) -> Result<()> {
    // The Tandy 1000's F11 and F12.
    let is_tandy_key = runtime.dialect().has_tandy_extensions && matches!(number, 11 | 12);
    let number = if is_tandy_key { number + 19 } else { number };
    let defined = u8::try_from(number)
        .ok()
        .and_then(|number| runtime.console.machine.keyboard.define_key(number, text));
    let is_ignored = runtime.dialect().ignores_unknown_traps && text.len() == 2;
    defined.or(is_ignored.then_some(())).ok_or_else(|| {
        let reason = "keys 1 to 10, 30 and 31 take any text, and 15 to 25 take two bytes";
        BasicError::ILLEGAL_FUNCTION_CALL.because(reason)
    })?;
    runtime.console.machine.draw_key_line();
    Ok(())
}

pub fn show_key_line(runtime: &mut Runtime, shown: bool) {
    if shown != runtime.console.machine.text.key_line {
        runtime.console.use_screen();
        runtime.console.machine.show_key_line(shown);
    }
}

pub fn list_keys(runtime: &mut Runtime) -> Result<()> {
    let is_extended = runtime.dialect().screen.lists_extended_keys;
    let (key_count, width) = if is_extended { (FUNCTION_KEYS.len(), 2) } else { (10, 1) };
    for index in 0..key_count {
        let text = &runtime.console.machine.keyboard.macros()[index];
        let shown = text.iter().map(|&byte| if byte == b'\r' { Glyph::ENTER } else { byte });
        let line: Vec<_> = format!("F{:<width$} ", index + 1).bytes().chain(shown).collect();
        runtime.console.print(line.trim_ascii_end())?;
        runtime.console.newline()?;
    }
    Ok(())
}
