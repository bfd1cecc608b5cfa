//! QB64's images and colours, and the classic drawing statements on them.
//!
//! An `image` that is left out is the destination, and a `source` the source.

use crate::function::prelude::*;

declare_functions! {
    image_functions:
    State NEW_IMAGE(width: i32, height: i32, mode: Option<i32>) -> Result<i32>;
    State COPY_IMAGE(image: i32, mode: Option<i32>) -> Result<i32>;
    State NEW_DESKTOP_IMAGE(x1: Option<i32>, y1: Option<i32>, x2: Option<i32>, y2: Option<i32>) -> Result<i32>;
    State FREE_IMAGE(image: Option<i32>) -> Result<()>;
    State LOAD_IMAGE(path: &[u8], mode: Option<i32>, requirements: Option<&[u8]>) -> Result<i32>;
    State SAVE_IMAGE(path: &[u8], image: Option<i32>, requirements: Option<&[u8]>) -> Result<()>;
    State SET_DESTINATION(image: i32) -> Result<()>;
    State SET_SOURCE(image: i32) -> Result<()>;
    State GET_DESTINATION() -> i32;
    State GET_SOURCE() -> i32;
    State GET_DISPLAYED_IMAGE() -> i32;
    State GET_CONSOLE_IMAGE() -> i32;
    State GET_IMAGE_WIDTH(image: Option<i32>) -> Result<i32>;
    State GET_IMAGE_HEIGHT(image: Option<i32>) -> Result<i32>;
    State GET_PIXEL_SIZE(image: Option<i32>) -> Result<i32>;
    State SET_IMAGE_SCREEN(mode: Option<i32>, burst: Option<i32>, active: Option<i32>, visible: Option<i32>) -> Result<()>;
    State COPY_IMAGE_PAGE(from: i32, to: i32) -> Result<()>;

    State BLIT_IMAGE(
        step1: bool, x1: Option<f32>, y1: Option<f32>, step2: bool, x2: Option<f32>, y2: Option<f32>,
        source: Option<i32>, image: Option<i32>,
        step3: bool, x3: Option<f32>, y3: Option<f32>, step4: bool, x4: Option<f32>, y4: Option<f32>,
        is_smooth: bool,
    ) -> Result<()>;
    /// `winding` is 1 for clockwise and 0 for anticlockwise. Bit 0 of `smoothing` applies to a
    /// shrunk texture, and bit 1 to a stretched one.
    State MAP_TRIANGLE(
        winding: Option<i32>, is_seamless: bool,
        u1: f32, v1: f32, u2: f32, v2: f32, u3: f32, v3: f32, source: Option<i32>,
        x1: f32, y1: f32, z1: Option<f32>, x2: f32, y2: f32, z2: Option<f32>, x3: f32, y3: f32, z3: Option<f32>,
        image: Option<i32>, smoothing: Option<i32>,
    ) -> Result<()>;
    /// `action` is 0 for ON, 1 for OFF, 2 for LOCK and 3 for _CLEAR.
    State CONTROL_DEPTH_BUFFER(action: i32, image: Option<i32>) -> Result<()>;
    /// A layer is 0 for _SOFTWARE, 1 for _HARDWARE, 2 for _HARDWARE1 and 3 for _GLRENDER.
    State SET_DISPLAY_ORDER(first: Option<i32>, second: Option<i32>, third: Option<i32>, fourth: Option<i32>) -> Result<()>;

    Pure MAKE_GREY(grey: i32) -> u32;
    Pure MAKE_TRANSLUCENT_GREY(grey: i32, alpha: i32) -> u32;
    Pure MAKE_RGB(red: i32, green: i32, blue: i32) -> u32;
    Pure MAKE_ARGB(red: i32, green: i32, blue: i32, alpha: i32) -> u32;
    /// `shift` is the position of the channel in a 32-bit colour.
    Pure GET_LEVEL(color: u32, shift: i32) -> i32;
    Pure CONVERT_FROM_HSB(hue: f64, saturation: f64, brightness: f64, alpha: Option<f64>) -> u32;
    /// `component` is 0 for the hue, 1 for the saturation and 2 for the brightness.
    Pure CONVERT_TO_HSB(color: u32, component: i32) -> f64;
    State MATCH_COLOR(red: i32, green: i32, blue: i32, alpha: Option<i32>, image: Option<i32>) -> Result<u32>;
    State GET_IMAGE_LEVEL(color: u32, shift: i32, image: Option<i32>) -> Result<i32>;
    State SET_IMAGE_COLORS(foreground: Option<u32>, background: Option<u32>, border: Option<i32>, image: Option<i32>) -> Result<()>;
    State GET_IMAGE_COLOR(is_background: bool, image: Option<i32>) -> Result<u32>;
    State GET_PALETTE_COLOR(attribute: i32, image: Option<i32>) -> Result<u32>;
    State SET_PALETTE_COLOR(attribute: i32, color: u32, image: Option<i32>) -> Result<()>;
    State COPY_PALETTE(source: Option<i32>, image: Option<i32>) -> Result<()>;
    State SET_BLENDING(blends: bool, image: Option<i32>) -> Result<()>;
    State IS_BLENDING(image: Option<i32>) -> Result<bool>;
    /// No `color` is _NONE.
    State SET_CLEAR_COLOR(color: Option<u32>, image: Option<i32>) -> Result<()>;
    State GET_CLEAR_COLOR(image: Option<i32>) -> Result<i32>;
    State SET_ALPHA(alpha: i32, first: Option<u32>, last: Option<u32>, image: Option<i32>) -> Result<()>;

    State PLOT_WHOLE(step: bool, x: i32, y: i32, color: Option<u32>) -> Result<()>;
    State PLOT(step: bool, x: f32, y: f32, color: Option<u32>) -> Result<()>;
    State UNPLOT(step: bool, x: f32, y: f32, color: Option<u32>) -> Result<()>;
    State READ_PIXEL_WHOLE(x: i32, y: i32) -> Result<i64>;
    State READ_PIXEL(x: f32, y: f32) -> Result<i64>;
    State GET_IMAGE_LAST_POINT(what: i32) -> Result<f32>;
    /// `figure` is 1 for B, 2 for BF and 3 for _SEAMLESS.
    State DRAW_LINE(
        step1: bool, x1: Option<f32>, y1: Option<f32>, step2: bool, x2: f32, y2: f32,
        color: Option<u32>, figure: Option<i32>, style: Option<i32>,
    ) -> Result<()>;
    State DRAW_ELLIPSE(
        step: bool, x: f64, y: f64, radius: f64, color: Option<u32>,
        start: Option<f64>, end: Option<f64>, aspect: Option<f64>, is_seamless: bool,
    ) -> Result<()>;
    State PAINT_IMAGE(step: bool, x: f32, y: f32, color: Option<u32>, border: Option<u32>) -> Result<()>;
    State TILE_IMAGE(
        step: bool, x: f32, y: f32, tile: Option<&[u8]>, border: Option<u32>, background: Option<&[u8]>,
    ) -> Result<()>;
    State GET_SPRITE(
        step1: bool, x1: f32, y1: f32, step2: bool, x2: f32, y2: f32, array: &mut [u8], outside: Option<u32>,
    ) -> Result<()>;
    State PUT_SPRITE(
        step: bool, x: f32, y: f32, array: &mut [u8], clips: bool, action: Option<i32>, mask: Option<u32>,
    ) -> Result<()>;
    State SET_IMAGE_VIEW(
        absolute: bool, x1: Option<i32>, y1: Option<i32>, x2: Option<i32>, y2: Option<i32>,
        fill: Option<u32>, border: Option<u32>,
    ) -> Result<()>;
    State SET_IMAGE_WINDOW(downwards: bool, x1: Option<f32>, y1: Option<f32>, x2: Option<f32>, y2: Option<f32>) -> Result<()>;
    State MAP_IMAGE_COORDINATE(coordinate: f32, how: i32) -> Result<f32>;
    State CLEAR_IMAGE(what: Option<i32>, color: Option<u32>, image: Option<i32>) -> Result<()>;
    /// The buffer is that of a console of Windows, and means nothing elsewhere.
    State RESIZE_IMAGE(columns: Option<i32>, rows: Option<i32>, buffer_columns: Option<i32>, buffer_rows: Option<i32>) -> Result<()>;
    State LOCATE_ON_IMAGE(
        row: Option<i32>, column: Option<i32>, visible: Option<i32>, top: Option<i32>, bottom: Option<i32>,
    ) -> Result<()>;
    State READ_IMAGE_CELL(row: i32, column: i32, colors: bool) -> Result<u32>;
}
