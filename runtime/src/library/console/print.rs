//! PRINT and WRITE: print zones, tabs and line widths, for the screen, files and the printer.

use qbide_abi::decimal::Number;
use qbide_abi::dialect::{TabMotion, TextSyntax, WidthPolicy};
use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};
use qbide_machine::Machine;

use crate::library::Runtime;
use crate::library::files::names::Device;
use crate::library::files::{File, LineState, Route, names};
use crate::library::pc::fonts;
use crate::library::strings::text::{BLANKS, count_columns, split_columns};
use crate::library::strings::using::{Format, Value};

const UNLIMITED_WIDTH: usize = 255;
const LINE_END: &[u8] = b"\r\n";

enum Output<'a> {
    /// With the width of a file that is open on the screen.
    Console(&'a mut Runtime, Option<usize>),
    File {
        file: &'a mut File,
        utf8: bool,
        policy: WidthPolicy,
    },
}

impl<'a> Output<'a> {
    #[inline(always)]
    fn select(runtime: &'a mut Runtime, number: Option<i64>) -> Result<Self> {
        let Some(number) = number else {
            if let Some(table) = runtime.library.glyph_vector {
                fonts::reload_upper_glyphs(runtime, table);
            }
            return Ok(Self::Console(runtime, None));
        };
        let (utf8, policy) = (runtime.strings_are_utf8(), runtime.console.files.rules.width_policy);
        Ok(match runtime.console.files.get_route(number)? {
            Route::Slot(slot) => {
                Self::File { file: runtime.console.files.get_routed(slot), utf8, policy }
            }
            Route::Screen { width } => Self::Console(runtime, width),
        })
    }

    /// The width that WIDTH set for the file. The screen does its own wrapping.
    #[inline(always)]
    fn get_max_width(&self) -> Option<usize> {
        match self {
            Self::Console(_, width) => *width,
            Self::File { file, .. } => file.line_state.width,
        }
    }

    /// The machine, if the output goes to an image whose columns are pixels.
    fn get_proportional_screen(&mut self) -> Option<&mut Machine> {
        let Self::Console(runtime, _) = self else { return None };
        Some(&mut runtime.console.machine).filter(|it| it.get_destination_text().is_proportional)
    }

    /// Tabs and zones use the screen's columns even where the console does not wrap lines.
    #[inline]
    fn layout(&self) -> LineState {
        match self {
            Self::Console(runtime, width) => LineState {
                column: runtime.console.column() % runtime.console.width(),
                width: width.or(Some(runtime.console.width())),
            },
            Self::File { file, .. } => file.line_state,
        }
    }

    #[inline(always)]
    fn write_item(&mut self, text: &[u8]) -> Result<()> {
        match self.get_max_width() {
            Some(width) => self.write_wrapped(text, width),
            None => self.write(text),
        }
    }

    /// As [`Self::write_item`], for printable ASCII, in which each byte is one column.
    #[inline(always)]
    fn write_ascii_item(&mut self, text: &[u8]) -> Result<()> {
        match self {
            Self::File { file, .. } if file.line_state.width.is_none() => {
                file.line_state.column += text.len();
                file.write(text)
            }
            _ => self.write_item(text),
        }
    }

    #[inline(always)]
    fn write(&mut self, text: &[u8]) -> Result<()> {
        match self {
            Self::Console(runtime, _) => runtime.console.print(text),
            Self::File { file, utf8, policy } => {
                file.line_state.column =
                    advance_column(file.line_state.column, text, *utf8, *policy);
                file.write(text)
            }
        }
    }

    /// An item that does not fit on the line starts the next. One wider than `width` is split,
    /// except under [`WidthPolicy::KeepItemsWhole`].
    #[inline(never)]
    fn write_wrapped(&mut self, text: &[u8], width: usize) -> Result<()> {
        let utf8 = match self {
            Self::Console(runtime, _) if keeps_items_whole(runtime) => {
                return write_clipped(runtime, text, width);
            }
            Self::File { file, utf8, policy: WidthPolicy::KeepItemsWhole } => {
                let column = file.line_state.column;
                let is_too_long =
                    advance_column(column, text, *utf8, WidthPolicy::KeepItemsWhole) > width;
                if column > 0 && is_too_long && !text.iter().any(is_line_end) {
                    self.newline()?;
                }
                return self.write(text);
            }
            Self::Console(runtime, _) => runtime.strings_are_utf8(),
            Self::File { utf8, .. } => *utf8,
        };
        for line in text.split_inclusive(is_line_end) {
            let has_line_end = line.last().is_some_and(is_line_end);
            let (mut rest, end) = line.split_at(line.len() - usize::from(has_line_end));
            while !rest.is_empty() {
                let part;
                (part, rest) = split_columns(rest, width, utf8);
                if self.layout().column + count_columns(part, utf8) > width {
                    self.newline()?;
                }
                self.write(part)?;
            }
            self.write(end)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn newline(&mut self) -> Result<()> {
        match self {
            Self::Console(runtime, None) => {
                runtime.console.machine.leave_full_row();
                runtime.console.newline()
            }
            Self::Console(runtime, Some(_)) => runtime.console.newline(),
            Self::File { file, .. } => {
                file.line_state.column = 0;
                file.end_line()
            }
        }
    }

    /// Writes `count` spaces, filling each line before wrapping.
    fn pad(&mut self, mut count: usize) -> Result<()> {
        while count > 0 {
            let LineState { column, width } = self.layout();
            let remaining_width = width.map_or(count, |width| width - column % width);
            let part = count.min(remaining_width).min(BLANKS.len());
            self.write_ascii_item(&BLANKS[..part])?;
            count -= part;
        }
        Ok(())
    }

    /// Writes part of the output of WRITE, which [`WidthPolicy::KeepItemsWhole`] never wraps in a
    /// file.
    #[inline(always)]
    fn write_record_part(&mut self, text: &[u8]) -> Result<()> {
        if let Self::File { policy: WidthPolicy::KeepItemsWhole, .. } = self {
            self.write(text)
        } else {
            self.write_item(text)
        }
    }

    #[inline]
    fn write_separator(&mut self, is_last: bool) -> Result<()> {
        if is_last { self.newline() } else { self.write_record_part(b",") }
    }
}

fn keeps_items_whole(runtime: &Runtime) -> bool {
    runtime.dialect().files.width_policy == WidthPolicy::KeepItemsWhole
}

/// The modulus of TAB and SPC in a file that has no width.
fn get_unlimited_width(runtime: &Runtime) -> usize {
    if keeps_items_whole(runtime) { UNLIMITED_WIDTH } else { usize::MAX }
}

fn is_line_end(byte: &u8) -> bool {
    LINE_END.contains(byte)
}

/// Writes to a file that is open on the screen, under [`WidthPolicy::KeepItemsWhole`]. Text beyond
/// the screen's edge is clipped.
fn write_clipped(runtime: &mut Runtime, text: &[u8], width: usize) -> Result<()> {
    let (screen, mut column) = (runtime.console.width(), runtime.console.machine.text.column);
    let is_too_long = width < UNLIMITED_WIDTH && column + text.len() > width;
    if column > 0 && is_too_long && !text.iter().any(is_line_end) {
        runtime.console.newline()?;
        column = 0;
    }
    for byte in text {
        if column >= width && width <= screen {
            runtime.console.newline()?;
            column = 0;
        }
        if column < screen {
            runtime.console.print(&[*byte])?;
        }
        column = if is_line_end(byte) { 0 } else { column + 1 };
    }
    Ok(())
}

/// Under [`WidthPolicy::KeepItemsWhole`] each byte but a control character takes a column, and only
/// CR starts a line.
#[inline]
fn advance_column(column: usize, text: &[u8], utf8: bool, policy: WidthPolicy) -> usize {
    if text.iter().fold(true, |plain, byte| plain & matches!(byte, 32..128)) {
        column + text.len()
    } else if policy == WidthPolicy::KeepItemsWhole {
        let (column, line) =
            memchr::memrchr(b'\r', text).map_or((column, text), |end| (0, &text[end..]));
        column + line.iter().filter(|&&byte| byte >= b' ').count()
    } else if let Some(end) = memchr::memrchr2(b'\r', b'\n', text) {
        count_columns(&text[end + 1..], utf8)
    } else {
        column + count_columns(text, utf8)
    }
}

#[inline]
pub fn print_text(runtime: &mut Runtime, file: Option<i64>, text: &[u8]) -> Result<()> {
    Output::select(runtime, file)?.write_item(text)
}

#[inline]
pub fn print_line(runtime: &mut Runtime, file: Option<i64>, text: &[u8]) -> Result<()> {
    let mut output = Output::select(runtime, file)?;
    match &mut output {
        Output::File { file, .. } if file.line_state.width.is_none() => file.write(text)?,
        output => output.write_item(text)?,
    }
    output.newline()
}

#[inline]
pub fn newline(runtime: &mut Runtime, file: Option<i64>) -> Result<()> {
    Output::select(runtime, file)?.newline()
}

#[inline]
pub fn print_number(runtime: &mut Runtime, file: Option<i64>, number: Number) -> Result<()> {
    let mut text = number.format_in(runtime.manifest.dialect);
    text.push(b' ');
    Output::select(runtime, file)?.write_ascii_item(&text)
}

/// Advances to the next print zone, or to the next line if that zone does not fit whole.
pub fn advance_zone(runtime: &mut Runtime, file: Option<i64>) -> Result<()> {
    let zone = runtime.dialect().print.zone_width;
    let min_wrapped_width = if keeps_items_whole(runtime) { zone } else { 0 };
    let mut output = Output::select(runtime, file)?;
    if let Some(machine) = output.get_proportional_screen() {
        machine.with_destination_text(|machine| machine.advance_to_stop(zone));
        return Ok(());
    }
    let LineState { column, width } = output.layout();
    let next = (column + 1).next_multiple_of(zone);
    match width {
        Some(width) if width < min_wrapped_width => output.write(&BLANKS[..next - column]),
        Some(width) if next + zone > width => output.newline(),
        _ => output.pad(next - column),
    }
}

/// TAB, as [`TabMotion`] describes it.
pub fn advance_to_column(runtime: &mut Runtime, file: Option<i64>, target: i32) -> Result<()> {
    let (motion, unlimited_width) =
        (runtime.dialect().print.tab_motion, get_unlimited_width(runtime));
    let mut output = Output::select(runtime, file)?;
    let LineState { column, width } = output.layout();
    if motion == TabMotion::ForwardOnly {
        return output
            .pad(check_range::<usize>("a column", target, 0..=255)?.saturating_sub(column));
    }
    let target = (target.max(1) as usize - 1) % width.unwrap_or(unlimited_width);
    if column > target {
        output.newline()?;
    }
    if let Some(machine) = output.get_proportional_screen() {
        machine.with_destination_text(|machine| machine.advance_to_pixel(target));
        return Ok(());
    }
    output.pad(target.checked_sub(column).unwrap_or(target))
}

pub fn print_spaces(runtime: &mut Runtime, file: Option<i64>, count: i32) -> Result<()> {
    let unlimited_width = get_unlimited_width(runtime);
    let mut output = Output::select(runtime, file)?;
    let (count, width) = (count.max(0) as usize, output.layout().width.unwrap_or(unlimited_width));
    output.pad(count % width)
}

/// WRITE of a string. [`TextSyntax::Csv`] doubles each quote within `text`.
pub fn write_text(
    runtime: &mut Runtime,
    file: Option<i64>,
    text: &[u8],
    is_last: bool,
) -> Result<()> {
    let doubles_quotes =
        runtime.dialect().files.text_syntax == TextSyntax::Csv && text.contains(&b'"');
    let doubled = doubles_quotes
        .then(|| text.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..]));
    let mut output = Output::select(runtime, file)?;
    let parts = [b"\"", doubled.as_deref().unwrap_or(text), b"\""];
    parts.into_iter().try_for_each(|part| output.write_record_part(part))?;
    output.write_separator(is_last)
}

pub fn write_number(
    runtime: &mut Runtime,
    file: Option<i64>,
    number: Number,
    is_last: bool,
) -> Result<()> {
    let text = number.format_in(runtime.manifest.dialect);
    let mut output = Output::select(runtime, file)?;
    output.write_record_part(text.trim_ascii_start())?;
    output.write_separator(is_last)
}

/// Prints what `step` appends for the format `text`, starting at `offset`. Returns the new offset.
#[inline]
fn print_formatted(
    runtime: &mut Runtime,
    file: Option<i64>,
    (text, offset): (&[u8], i64),
    step: impl FnOnce(&mut Format, &mut Vec<u8>) -> Result<()>,
) -> Result<i64> {
    let mut format = Format { offset: offset as usize, ..Format::new(text, &runtime.manifest) };
    let mut buffer = std::mem::take(&mut runtime.library.format_buffer);
    buffer.clear();
    let outcome = step(&mut format, &mut buffer);
    // An interpreter has printed the literal text before the field that fails.
    if outcome.is_ok() || runtime.dialect().is_interpreted() {
        Output::select(runtime, file)?.write_item(&buffer)?;
    }
    runtime.library.format_buffer = buffer;
    outcome.map(|()| format.offset as i64)
}

pub fn print_using(
    runtime: &mut Runtime,
    file: Option<i64>,
    offset: i64,
    format: &[u8],
    value: Value,
) -> Result<i64> {
    print_formatted(runtime, file, (format, offset), |format, buffer| format.append(buffer, value))
}

pub fn finish_using(
    runtime: &mut Runtime,
    file: Option<i64>,
    offset: i64,
    format: &[u8],
) -> Result<()> {
    let finish = |format: &mut Format, buffer: &mut Vec<u8>| {
        format.finish(buffer);
        Ok(())
    };
    print_formatted(runtime, file, (format, offset), finish).map(drop)
}

/// Converts the argument of WIDTH. 0 is no limit, and so is 255 unless `clips_at_edge`.
fn to_line_width(width: i32, clips_at_edge: bool) -> Result<Option<usize>> {
    let width: usize = check_range("a width", width, 0..=UNLIMITED_WIDTH as i64)?;
    Ok((width > 0 && (width < UNLIMITED_WIDTH || clips_at_edge)).then_some(width))
}

pub fn set_width(runtime: &mut Runtime, file: i64, width: i32) -> Result<()> {
    let clips_at_edge = keeps_items_whole(runtime)
        && runtime.console.files.get(file).is_ok_and(|file| file.is_screen());
    let width = to_line_width(width, clips_at_edge)?;
    runtime.console.files.get_line_state(file)?.width = width;
    Ok(())
}

pub fn set_device_width(runtime: &mut Runtime, device: &[u8], width: i32) -> Result<()> {
    let files = &mut runtime.console.files;
    match names::parse_device(device) {
        Some(Device::Printer(printer)) => {
            to_line_width(width, false).map(|width| files.select_printer(printer).width = width)
        }
        Some(Device::Screen | Device::Console | Device::Keyboard)
            if files.rules.device_width_resizes_screen =>
        {
            runtime.set_width(width)
        }
        Some(Device::Screen | Device::Console) => {
            to_line_width(width, false).map(|width| files.screen_device_width = width)
        }
        Some(Device::Serial(_)) => {
            Err(BasicError::DEVICE_UNAVAILABLE.because("WIDTH # sets an open port's width"))
        }
        Some(Device::Keyboard | Device::Null | Device::StandardError) | None => {
            Err(BasicError::BAD_FILE_NAME)
        }
    }
}

/// LPOS. Printer 0 is printer 1.
pub fn get_printer_column(runtime: &mut Runtime, printer: i32) -> Result<i32> {
    let printer = check_range::<u8>("the printer", printer, 0..=3)?.max(1);
    Ok(runtime.console.files.select_printer(printer).column.min(i32::MAX as usize - 1) as i32 + 1)
}
