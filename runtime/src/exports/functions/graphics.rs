//! Screen modes, drawing and the palette.

use qbide_abi::{BasicError, Result};
use qbide_machine::graphics::sprite::Action;

use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::graphics::shapes::{self, LineShape};
use crate::library::graphics::{self, PointArgument, screen, sprites, view};

qbide_abi::graphics_functions!(export_functions {
    SET_SCREEN = screen::set_screen;
    SET_SCREEN_GW = screen::set_screen_with_erase;
    REQUIRE_GRAPHICS = |runtime: &mut Runtime| graphics::require_mode(runtime).map(drop);
    PCOPY = screen::copy_page;
    PALETTE = screen::set_palette_entry;
    RESET_PALETTE = screen::reset_palette;
    PALETTE_USING = |runtime, colors: &mut [u8], size| screen::load_palette(runtime, colors, size as usize);

    LOW_RESOLUTION =
        |_, _, _, _| Err(BasicError::FEATURE_UNAVAILABLE.because("this needs the machine's own graphics"));

    PSET_WHOLE = shapes::pset;
    PSET = shapes::pset;
    PRESET = shapes::preset;
    POINT_WHOLE = shapes::get_pixel;
    POINT = shapes::get_pixel;
    LAST_POINT = view::get_last_point;
    LINE = |runtime, step1, x1: Option<_>, y1, step2, x2, y2, color, figure: Option<_>, style| {
        let from = x1.zip(y1).map(|(x, y)| PointArgument::new(step1, x, y));
        let figure = [LineShape::Line, LineShape::Box, LineShape::FilledBox][figure.unwrap_or(0) as usize];
        shapes::draw_line(runtime, from, PointArgument::new(step2, x2, y2), color, figure, style)
    };
    CIRCLE = |runtime, step, x, y, radius, color, start, end, aspect| {
        shapes::draw_circle(runtime, PointArgument::new(step, x, y), radius, color, [start, end], aspect)
    };
    PAINT = |runtime, step, x, y, color, border| shapes::paint(runtime, PointArgument::new(step, x, y), color, border);
    PAINT_TILES = |runtime, step, x, y, tile: Option<_>, border, background| {
        shapes::paint_tiles(runtime, PointArgument::new(step, x, y), tile.unwrap_or_default(), border, background)
    };
    DRAW = graphics::draw;

    GET_IMAGE =
        |runtime, step1, x1, y1, step2, x2, y2, image| {
            sprites::get_image(runtime, PointArgument::new(step1, x1, y1), PointArgument::new(step2, x2, y2), image)
        };
    PUT_IMAGE =
        |runtime, step, x, y, image: &mut [u8], action: Option<_>| {
            sprites::put_image(runtime, PointArgument::new(step, x, y), image, Action::from_number(action.unwrap_or(0)))
        };

    VIEW = |runtime, absolute, x1, y1, x2, y2, fill, border| {
        view::set_view(runtime, absolute, [(x1, y1), (x2, y2)], fill, border)
    };
    RESET_VIEW = view::reset_view;
    WINDOW = |runtime, downwards, x1, y1, x2, y2| view::set_window(runtime, downwards, [(x1, y1), (x2, y2)]);
    RESET_WINDOW = view::reset_window;
    PMAP = view::map_coordinate;
});
