//! QB64's fonts, and text at a pixel.

use qbide_abi::Result;

use crate::exports::shim::export_graphics_functions;
use crate::library::graphics::PointArgument;
use crate::library::graphics::images::text::{self, UnicodeText};
use crate::library::graphics::images::{font_files, get_machine};

qbide_abi::font_functions!(export_graphics_functions {
    #[uses_codecs]
    LOAD_FONT = font_files::load_font;
    FREE_FONT = |runtime, font| get_machine(runtime).free_font(font);
    SET_FONT = text::set_font;
    GET_FONT = text::get_font;
    GET_FONT_METRIC = text::get_font_metric;
    PRINT_STRING = |runtime, step, x, y, string, image| text::print_string(runtime, PointArgument::new(step, x, y), string, image);
    ECHO_LINE = text::echo_line;
    MEASURE_STRING = text::measure_string;
    SET_PRINT_MODE = text::set_print_mode;
    GET_PRINT_MODE = text::get_print_mode;
    SET_CONTROL_CHARACTERS = |runtime, are_printed| get_machine(runtime).images.prints_control_characters = are_printed;
    ARE_CONTROL_CHARACTERS_PRINTED = |runtime| get_machine(runtime).images.prints_control_characters;
    SET_BLINKING = text::set_blinking;
    IS_BLINKING = |runtime| !get_machine(runtime).images.has_bright_backgrounds;
    SET_BYTE_CHARACTER = text::set_byte_character;
    GET_BYTE_CHARACTER = text::get_byte_character;
    PRINT_UNICODE = |runtime, x, y, bytes, max_width, encoding, font, image| {
        text::print_unicode(runtime, (x, y), UnicodeText { bytes, encoding, font }, max_width, image)
    };
    MEASURE_UNICODE = |runtime, bytes, encoding, font| text::measure_unicode(runtime, UnicodeText { bytes, encoding, font });
    COUNT_CHARACTERS = |runtime, bytes, encoding, font| {
        text::locate_characters(runtime, UnicodeText { bytes, encoding, font }, &mut [], size_of::<i32>())
    };
    LOCATE_CHARACTERS = |runtime, bytes, positions, element_size, encoding, font| {
        text::locate_characters(runtime, UnicodeText { bytes, encoding, font }, positions, element_size as usize)
    };
});
