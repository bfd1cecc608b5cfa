//! QB64's fonts, and text at a pixel.
//!
//! An `image` that is left out is the destination, and a `font` is that image's.

use crate::function::prelude::*;

declare_functions! {
    font_functions:
    State LOAD_FONT(path: &[u8], size: i32, requirements: Option<&[u8]>, index: Option<i32>) -> Result<i32>;
    State FREE_FONT(font: i32) -> Result<()>;
    State SET_FONT(font: i32, image: Option<i32>) -> Result<()>;
    State GET_FONT(image: Option<i32>) -> Result<i32>;
    /// `metric` is 0 for the width, 1 for the height, 2 for the full height and 3 for the spacing.
    State GET_FONT_METRIC(metric: i32, font: Option<i32>) -> Result<i32>;
    State PRINT_STRING(step: bool, x: f32, y: f32, text: &[u8], image: Option<i32>) -> Result<()>;
    State ECHO_LINE(text: &[u8]) -> Result<()>;
    State MEASURE_STRING(text: &[u8], image: Option<i32>) -> Result<i32>;
    State SET_PRINT_MODE(mode: i32, image: Option<i32>) -> Result<()>;
    State GET_PRINT_MODE(image: Option<i32>) -> Result<i32>;
    State SET_CONTROL_CHARACTERS(are_printed: bool) -> ();
    State ARE_CONTROL_CHARACTERS_PRINTED() -> bool;
    State SET_BLINKING(blinks: bool) -> ();
    State IS_BLINKING() -> bool;
    State SET_BYTE_CHARACTER(character: i32, code: i32) -> Result<()>;
    State GET_BYTE_CHARACTER(code: i32) -> Result<i32>;
    State PRINT_UNICODE(
        x: i32, y: i32, text: &[u8], max_width: Option<i32>, encoding: Option<i32>, font: Option<i32>, image: Option<i32>,
    ) -> Result<()>;
    State MEASURE_UNICODE(text: &[u8], encoding: Option<i32>, font: Option<i32>) -> Result<i32>;
    State COUNT_CHARACTERS(text: &[u8], encoding: Option<i32>, font: Option<i32>) -> Result<i32>;
    State LOCATE_CHARACTERS(
        text: &[u8], positions: &mut [u8], element_size: i32, encoding: Option<i32>, font: Option<i32>,
    ) -> Result<i32>;
}
