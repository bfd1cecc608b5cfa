//! QB64's rows of images, colours and palettes, and of the classic statements that act on an image.

use qbide_abi::color::{MAX_LEVEL, expand_levels, get_level, make_argb};
use qbide_abi::functions::print;
use qbide_abi::functions::qb64::images;

use super::constant_colors::{fold_image_level, fold_match};
use crate::builtins::{Builtin, QB64, function, statement};

fn fold_color(levels: &[i64]) -> i64 {
    let [red, green, blue, alpha] = expand_levels(levels, MAX_LEVEL.into()).map(|it| it as i32);
    make_argb(red, green, blue, alpha).into()
}

fn fold_level(arguments: &[i64]) -> i64 {
    get_level(arguments[0] as u32, arguments[1] as u32).into()
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("_NEWIMAGE(width, height, [mode])", &[&images::NEW_IMAGE]),
    function("_COPYIMAGE(image, [mode])", &[&images::COPY_IMAGE]),
    function("_SCREENIMAGE([x1], [y1], [x2], [y2])", &[&images::NEW_DESKTOP_IMAGE]),
    statement("_FREEIMAGE [image]", &[&images::FREE_IMAGE]),
    function("_LOADIMAGE(path$, [mode], [requirements$])", &[&images::LOAD_IMAGE]),
    statement("_SAVEIMAGE path$, [image], [requirements$]", &[&images::SAVE_IMAGE]),
    statement("_DEST image", &[&images::SET_DESTINATION]),
    statement("_SOURCE image", &[&images::SET_SOURCE]),
    function("_DEST", &[&images::GET_DESTINATION]),
    function("_SOURCE", &[&images::GET_SOURCE]),
    function("_DISPLAY", &[&images::GET_DISPLAYED_IMAGE]),
    function("_CONSOLE", &[&images::GET_CONSOLE_IMAGE]),
    function("_WIDTH([image])", &[&images::GET_IMAGE_WIDTH]),
    function("_HEIGHT([image])", &[&images::GET_IMAGE_HEIGHT]),
    function("_PIXELSIZE([image])", &[&images::GET_PIXEL_SIZE]),
    statement(
        "_PUTIMAGE [[STEP:step1] (x1, y1)[-[STEP:step2] (x2, y2)]], [source], [image], [[STEP:step3] (x3, y3)[-[STEP:step4] (x4, y4)]], [_SMOOTH:is_smooth]",
        &[&images::BLIT_IMAGE],
    ),
    statement(
        "_MAPTRIANGLE [_CLOCKWISE:winding=1|_ANTICLOCKWISE:winding=0] [_SEAMLESS:is_seamless] (u1, v1)-(u2, v2)-(u3, v3)[, source] TO (x1, y1[, z1])-(x2, y2[, z2])-(x3, y3[, z3]), [image], [_SMOOTH:smoothing=3|_SMOOTHSHRUNK:smoothing=1|_SMOOTHSTRETCHED:smoothing=2]",
        &[&images::MAP_TRIANGLE],
    ),
    statement(
        "_DEPTHBUFFER {ON:action=0|OFF:action=1|LOCK:action=2|_CLEAR:action=3}, [image]",
        &[&images::CONTROL_DEPTH_BUFFER],
    ),
    statement(
        "_DISPLAYORDER [_SOFTWARE:first=0|_HARDWARE:first=1|_HARDWARE1:first=2|_GLRENDER:first=3], [_SOFTWARE:second=0|_HARDWARE:second=1|_HARDWARE1:second=2|_GLRENDER:second=3], [_SOFTWARE:third=0|_HARDWARE:third=1|_HARDWARE1:third=2|_GLRENDER:third=3], [_SOFTWARE:fourth=0|_HARDWARE:fourth=1|_HARDWARE1:fourth=2|_GLRENDER:fourth=3]",
        &[&images::SET_DISPLAY_ORDER],
    ),
    function("_RGB32(red, green, blue)", &[&images::MAKE_RGB]).folded_by(fold_color),
    function("_RGB32(red, green, blue, alpha)", &[&images::MAKE_ARGB]).folded_by(fold_color),
    function("_RGB32(grey)", &[&images::MAKE_GREY]).folded_by(fold_color),
    function("_RGB32(grey, alpha)", &[&images::MAKE_TRANSLUCENT_GREY]).folded_by(fold_color),
    function("_RGBA32(red, green, blue, alpha)", &[&images::MAKE_ARGB]).folded_by(fold_color),
    function("_RED32(color) :shift=16", &[&images::GET_LEVEL]).folded_by(fold_level),
    function("_GREEN32(color) :shift=8", &[&images::GET_LEVEL]).folded_by(fold_level),
    function("_BLUE32(color) :shift=0", &[&images::GET_LEVEL]).folded_by(fold_level),
    function("_ALPHA32(color) :shift=24", &[&images::GET_LEVEL]).folded_by(fold_level),
    function("_HSB32(hue, saturation, brightness)", &[&images::CONVERT_FROM_HSB]),
    function("_HSBA32(hue, saturation, brightness, alpha)", &[&images::CONVERT_FROM_HSB]),
    function("_HUE32(color) :component=0", &[&images::CONVERT_TO_HSB]),
    function("_SAT32(color) :component=1", &[&images::CONVERT_TO_HSB]),
    function("_BRI32(color) :component=2", &[&images::CONVERT_TO_HSB]),
    function("_SATURATION32(color) :component=1", &[&images::CONVERT_TO_HSB]),
    function("_BRIGHTNESS32(color) :component=2", &[&images::CONVERT_TO_HSB]),
    function("_RGB(red, green, blue, [image])", &[&images::MATCH_COLOR]).folded_in_constant_by(fold_match),
    function("_RGBA(red, green, blue, alpha, [image])", &[&images::MATCH_COLOR]).folded_in_constant_by(fold_match),
    function("_RED(color, [image]) :shift=16", &[&images::GET_IMAGE_LEVEL]).folded_in_constant_by(fold_image_level),
    function("_GREEN(color, [image]) :shift=8", &[&images::GET_IMAGE_LEVEL]).folded_in_constant_by(fold_image_level),
    function("_BLUE(color, [image]) :shift=0", &[&images::GET_IMAGE_LEVEL]).folded_in_constant_by(fold_image_level),
    function("_ALPHA(color, [image]) :shift=24", &[&images::GET_IMAGE_LEVEL]).folded_in_constant_by(fold_image_level),
    function("_DEFAULTCOLOR([image])", &[&images::GET_IMAGE_COLOR]),
    function("_BACKGROUNDCOLOR([image]) :is_background", &[&images::GET_IMAGE_COLOR]),
    function("_PALETTECOLOR(attribute, [image])", &[&images::GET_PALETTE_COLOR]),
    statement("_PALETTECOLOR attribute, color, [image]", &[&images::SET_PALETTE_COLOR]),
    statement("_COPYPALETTE [source], [image]", &[&images::COPY_PALETTE]),
    statement("_BLEND [image] :blends", &[&images::SET_BLENDING]),
    statement("_DONTBLEND [image]", &[&images::SET_BLENDING]),
    function("_BLEND([image])", &[&images::IS_BLENDING]),
    statement("_CLEARCOLOR {_NONE|color}, [image]", &[&images::SET_CLEAR_COLOR]),
    function("_CLEARCOLOR([image])", &[&images::GET_CLEAR_COLOR]),
    statement("_SETALPHA alpha, [first [TO last]], [image]", &[&images::SET_ALPHA]),
    statement("SCREEN [mode], [burst], [active], [visible]", &[&images::SET_IMAGE_SCREEN]).only(QB64),
    statement("PCOPY from, to", &[&images::COPY_IMAGE_PAGE]).only(QB64),
    statement("COLOR [foreground], [background], [border], [image]", &[&images::SET_IMAGE_COLORS]).only(QB64),
    statement("CLS [what], [color], [image]", &[&images::CLEAR_IMAGE]).only(QB64),
    // This one must precede the next, as it does in the other dialects.
    statement("WIDTH device$, columns", &[&print::DEVICE_WIDTH]).only(QB64),
    statement("WIDTH [columns], [rows], [buffer_columns], [buffer_rows]", &[&images::RESIZE_IMAGE]).only(QB64),
    statement("LOCATE [row], [column], [visible], [top], [bottom]", &[&images::LOCATE_ON_IMAGE]).only(QB64),
    function("SCREEN(row, column, [colors])", &[&images::READ_IMAGE_CELL]).only(QB64),
    statement("PSET [STEP:step] (x, y), [color]", &[&images::PLOT_WHOLE, &images::PLOT]).only(QB64),
    statement("PRESET [STEP:step] (x, y), [color]", &[&images::UNPLOT]).only(QB64),
    function("POINT(x, y)", &[&images::READ_PIXEL_WHOLE, &images::READ_PIXEL]).only(QB64),
    function("POINT(what)", &[&images::GET_IMAGE_LAST_POINT]).only(QB64),
    statement(
        "LINE [[STEP:step1] (x1, y1)]-[STEP:step2] (x2, y2), [color], [B:figure=1|BF:figure=2|_SEAMLESS:figure=3], [style]",
        &[&images::DRAW_LINE],
    )
    .only(QB64),
    statement(
        "CIRCLE [STEP:step] (x, y), radius, [color], [start], [end], [aspect], [_SEAMLESS:is_seamless]",
        &[&images::DRAW_ELLIPSE],
    )
    .only(QB64),
    statement(
        "PAINT [STEP:step] (x, y), [color/tile$], [border], [background$]",
        &[&images::PAINT_IMAGE, &images::TILE_IMAGE],
    )
    .only(QB64),
    statement("GET [STEP:step1] (x1, y1)-[STEP:step2] (x2, y2), array(), [outside]", &[&images::GET_SPRITE]).only(QB64),
    statement(
        "PUT [STEP:step] (x, y), array(), [_CLIP:clips] [PSET:action=1|PRESET:action=2|AND:action=3|OR:action=4|XOR:action=0], [mask]",
        &[&images::PUT_SPRITE],
    )
    .only(QB64),
    statement("VIEW [[SCREEN:absolute] (x1, y1)-(x2, y2), [fill], [border]]", &[&images::SET_IMAGE_VIEW]).only(QB64),
    statement("WINDOW [[SCREEN:downwards] (x1, y1)-(x2, y2)]", &[&images::SET_IMAGE_WINDOW]).only(QB64),
    function("PMAP(coordinate, how)", &[&images::MAP_IMAGE_COORDINATE]).only(QB64),
];
