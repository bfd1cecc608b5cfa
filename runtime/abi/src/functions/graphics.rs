//! Screen modes, drawing and the palette.

use crate::function::prelude::*;

declare_functions! {
    graphics_functions:
    State SET_SCREEN(mode: Option<i32>, burst: Option<i32>, active: Option<i32>, visible: Option<i32>) -> Result<()>;
    State SET_SCREEN_GW(
        mode: Option<i32>, burst: Option<i32>, active: Option<i32>, visible: Option<i32>, erase: Option<i32>,
    ) -> Result<()>;
    /// GW-BASIC looks at the mode before it reads a drawing statement.
    State REQUIRE_GRAPHICS() -> Result<()>;
    State PCOPY(from: i32, to: i32) -> Result<()>;
    State PALETTE(attribute: i32, color: i64) -> Result<()>;
    State RESET_PALETTE() -> ();
    State PALETTE_USING(colors: &mut [u8], element_size: i32) -> Result<()>;

    /// The Color Computer's SET, RESET and POINT.
    State LOW_RESOLUTION(x: f32, y: f32, color: Option<f32>) -> Result<i32>;

    State PSET_WHOLE(step: bool, x: i64, y: i64, color: Option<i32>) -> Result<()>;
    State PSET(step: bool, x: f32, y: f32, color: Option<i32>) -> Result<()>;
    State PRESET(step: bool, x: f32, y: f32, color: Option<i32>) -> Result<()>;
    State POINT_WHOLE(x: i64, y: i64) -> Result<i32>;
    State POINT(x: f32, y: f32) -> Result<i32>;
    State LAST_POINT(what: i32) -> Result<f32>;
    State LINE(
        step1: bool, x1: Option<f32>, y1: Option<f32>, step2: bool, x2: f32, y2: f32,
        color: Option<i32>, figure: Option<i32>, style: Option<i64>,
    ) -> Result<()>;
    State CIRCLE(
        step: bool, x: f32, y: f32, radius: f32,
        color: Option<i32>, start: Option<f32>, end: Option<f32>, aspect: Option<f32>,
    ) -> Result<()>;
    State PAINT(step: bool, x: f32, y: f32, color: Option<i32>, border: Option<i32>) -> Result<()>;
    State PAINT_TILES(
        step: bool, x: f32, y: f32, tile: Option<&[u8]>, border: Option<i32>, background: Option<&[u8]>,
    ) -> Result<()>;
    State DRAW(commands: &[u8]) -> Result<()>;

    State GET_IMAGE(step1: bool, x1: f32, y1: f32, step2: bool, x2: f32, y2: f32, image: &mut [u8]) -> Result<()>;
    State PUT_IMAGE(step: bool, x: f32, y: f32, image: &mut [u8], action: Option<i32>) -> Result<()>;

    State VIEW(
        absolute: bool, x1: i32, y1: i32, x2: i32, y2: i32, fill: Option<i32>, border: Option<i32>,
    ) -> Result<()>;
    State RESET_VIEW() -> Result<()>;
    State WINDOW(downwards: bool, x1: f32, y1: f32, x2: f32, y2: f32) -> Result<()>;
    State RESET_WINDOW() -> Result<()>;
    State PMAP(coordinate: f32, how: i32) -> Result<f32>;
}
