//! QB64's images and colours, and the classic drawing statements on them.

use qbide_abi::Result;
use qbide_abi::color::{self, MAX_LEVEL, make_argb};
use qbide_machine::graphics::sprite::Action;
use qbide_machine::images::hardware::{Smoothing, TriangleOptions};
use qbide_machine::images::{ImageId, PutOptions, Vertex};

use crate::exports::shim::export_graphics_functions;
use crate::library::Runtime;
use crate::library::graphics::PointArgument;
use crate::library::graphics::images::shapes::{self, EllipseArguments};
use crate::library::graphics::images::{
    colors, composition, files, get_machine, handles, screen, view,
};

#[inline(always)]
fn make_point(step: bool, x: Option<f32>, y: Option<f32>) -> Option<PointArgument> {
    x.zip(y).map(|(x, y)| PointArgument::new(step, x, y))
}

qbide_abi::image_functions!(export_graphics_functions {
    NEW_IMAGE = handles::create_image;
    COPY_IMAGE = handles::copy_image;
    NEW_DESKTOP_IMAGE = |runtime, _, _, _, _| handles::create_desktop_image(runtime);
    FREE_IMAGE = handles::free_image;
    #[uses_codecs]
    LOAD_IMAGE = files::load_image;
    #[uses_codecs]
    SAVE_IMAGE = files::save_image;
    SET_DESTINATION = handles::set_destination;
    SET_SOURCE = handles::set_source;
    GET_DESTINATION = |runtime| get_machine(runtime).images.destination.to_handle();
    GET_SOURCE = |runtime| get_machine(runtime).images.source.to_handle();
    GET_DISPLAYED_IMAGE = |runtime| get_machine(runtime).images.get_displayed().to_handle();
    GET_CONSOLE_IMAGE = |_| ImageId::CONSOLE.to_handle();
    GET_IMAGE_WIDTH = |runtime, image| handles::get_size(runtime, image).map(|size| size.0 as i32);
    GET_IMAGE_HEIGHT = |runtime, image| handles::get_size(runtime, image).map(|size| size.1 as i32);
    GET_PIXEL_SIZE = handles::get_pixel_size;
    SET_IMAGE_SCREEN = |runtime, mode, _, active, visible| screen::set_screen(runtime, mode, active, visible);
    COPY_IMAGE_PAGE = screen::copy_page;

    BLIT_IMAGE = |runtime, step1, x1, y1, step2, x2, y2, source, image, step3, x3, y3, step4, x4, y4, is_smooth| {
        let from = [make_point(step3, x3, y3), make_point(step4, x4, y4)];
        let to = [make_point(step1, x1, y1), make_point(step2, x2, y2)];
        composition::put_image(runtime, (source, from), (image, to), is_smooth)
    };
    MAP_TRIANGLE = |
        runtime, winding: Option<i32>, is_seamless, u1, v1, u2, v2, u3, v3, source,
        x1, y1, z1: Option<f32>, x2, y2, z2, x3, y3, z3, image, smoothing: Option<i32>
    | {
        let vertices = [(u1, v1, x1, y1, z1), (u2, v2, x2, y2, z2), (u3, v3, x3, y3, z3)]
            .map(|(u, v, x, y, z)| Vertex { texel: [u, v], position: [x, y, z.unwrap_or(0.0)] });
        let smoothing = smoothing.unwrap_or(0);
        let options = TriangleOptions {
            has_perspective: z1.or(z2).or(z3).is_some(),
            required_clockwise: winding.map(|winding| winding == 1),
            smoothing: Smoothing { when_shrunk: smoothing & 1 != 0, when_stretched: smoothing & 2 != 0 },
        };
        composition::map_triangle(runtime, (source, image), vertices, options, is_seamless)
    };
    CONTROL_DEPTH_BUFFER = composition::control_depth_buffer;
    SET_DISPLAY_ORDER =
        |runtime, first, second, third, fourth| composition::set_display_order(runtime, [first, second, third, fourth]);

    MAKE_GREY = |grey| make_argb(grey, grey, grey, MAX_LEVEL);
    MAKE_TRANSLUCENT_GREY = |grey, alpha| make_argb(grey, grey, grey, alpha);
    MAKE_RGB = |red, green, blue| make_argb(red, green, blue, MAX_LEVEL);
    MAKE_ARGB = make_argb;
    GET_LEVEL = |argb, shift| color::get_level(argb, shift as u32);
    CONVERT_FROM_HSB = |hue, saturation, brightness, alpha: Option<f64>| {
        color::convert_from_hsb(hue, saturation, brightness, alpha.unwrap_or(100.0))
    };
    CONVERT_TO_HSB = |argb, component| color::convert_to_hsb(argb)[component as usize];
    MATCH_COLOR = |runtime, red, green, blue, alpha: Option<i32>, image| {
        colors::match_color(runtime, make_argb(red, green, blue, alpha.unwrap_or(MAX_LEVEL)), image)
    };
    GET_IMAGE_LEVEL = |runtime, attribute, shift, image| {
        colors::look_up_color(runtime, attribute, image).map(|argb| color::get_level(argb, shift as u32))
    };
    SET_IMAGE_COLORS = colors::set_colors;
    GET_IMAGE_COLOR = colors::get_color;
    GET_PALETTE_COLOR = colors::get_palette_color;
    SET_PALETTE_COLOR = colors::set_palette_color;
    COPY_PALETTE = colors::copy_palette;
    SET_BLENDING = colors::set_blending;
    IS_BLENDING = colors::is_blending;
    SET_CLEAR_COLOR = colors::set_clear_color;
    GET_CLEAR_COLOR = colors::get_clear_color;
    SET_ALPHA = colors::set_alpha;

    PLOT_WHOLE = shapes::plot;
    PLOT = shapes::plot;
    UNPLOT = shapes::unplot;
    READ_PIXEL_WHOLE = shapes::read_pixel;
    READ_PIXEL = shapes::read_pixel;
    GET_IMAGE_LAST_POINT = view::get_last_point;
    DRAW_LINE = |runtime, step1, x1, y1, step2, x2, y2, color, figure, style| {
        shapes::draw_line(runtime, make_point(step1, x1, y1), PointArgument::new(step2, x2, y2), color, figure, style)
    };
    DRAW_ELLIPSE = |runtime, is_step, x, y, radius, color, start, end, aspect, is_seamless| {
        let arguments = EllipseArguments { is_step, center: (x, y), radius, start, end, aspect, is_seamless };
        shapes::draw_ellipse(runtime, arguments, color)
    };
    PAINT_IMAGE = |runtime, step, x, y, color, border| shapes::paint(runtime, PointArgument::new(step, x, y), color, border);
    TILE_IMAGE = |runtime, step, x, y, tile: Option<_>, border, background| {
        shapes::paint_tiles(runtime, PointArgument::new(step, x, y), tile.unwrap_or_default(), border, background)
    };
    GET_SPRITE = |runtime, step1, x1, y1, step2, x2, y2, array, outside| {
        let corners = [PointArgument::new(step1, x1, y1), PointArgument::new(step2, x2, y2)];
        shapes::get_sprite(runtime, corners, array, outside)
    };
    PUT_SPRITE = |runtime: &mut Runtime, step, x, y, array: &mut [u8], clips, action: Option<i32>, mask| {
        let options = PutOptions { action: Action::from_number(action.unwrap_or(0)), clips, mask };
        shapes::put_sprite(runtime, PointArgument::new(step, x, y), array, options)
    };
    SET_IMAGE_VIEW = |runtime, absolute, x1: Option<i32>, y1, x2: Option<i32>, y2, fill, border| {
        view::set_view(runtime, absolute, x1.zip(y1).zip(x2.zip(y2)), fill, border)
    };
    SET_IMAGE_WINDOW = |runtime, downwards, x1: Option<f32>, y1, x2: Option<f32>, y2| {
        view::set_window(runtime, downwards, x1.zip(y1).zip(x2.zip(y2)))
    };
    MAP_IMAGE_COORDINATE = view::map_coordinate;
    CLEAR_IMAGE = screen::clear_image;
    RESIZE_IMAGE = |runtime, columns, rows, _, _| screen::resize(runtime, columns, rows);
    LOCATE_ON_IMAGE = screen::locate;
    READ_IMAGE_CELL = screen::read_cell;
});
