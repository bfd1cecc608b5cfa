//! The rows of graphics and sound.

use qbide_abi::functions::{graphics, sound};

use super::{Builtin, function, statement};

pub(super) static ROWS: &[Builtin] = &[
    statement("SCREEN [mode], [burst], [active], [visible]", &[&graphics::SET_SCREEN]),
    statement("PCOPY from, to", &[&graphics::PCOPY]),
    statement("PALETTE USING colors()", &[&graphics::PALETTE_USING]),
    statement("PALETTE attribute, color", &[&graphics::PALETTE]),
    statement("PALETTE", &[&graphics::RESET_PALETTE]),
    statement("PSET [STEP:step] (x, y), [color]", &[&graphics::PSET_WHOLE, &graphics::PSET]),
    statement("PRESET [STEP:step] (x, y), [color]", &[&graphics::PRESET]),
    function("POINT(x, y)", &[&graphics::POINT_WHOLE, &graphics::POINT]),
    function("POINT(what)", &[&graphics::LAST_POINT]),
    statement(
        "LINE [[STEP:step1] (x1, y1)]-[STEP:step2] (x2, y2), [color], [B F:figure=2|B:figure=1|BF:figure=2], [style]",
        &[&graphics::LINE],
    ),
    statement(
        "CIRCLE [STEP:step] (x, y), radius, [color], [start], [end], [aspect]",
        &[&graphics::CIRCLE],
    ),
    statement(
        "PAINT [STEP:step] (x, y), [color/tile$], [border], [background$]",
        &[&graphics::PAINT, &graphics::PAINT_TILES],
    ),
    statement("DRAW commands$", &[&graphics::DRAW]),
    statement("GET [STEP:step1] (x1, y1)-[STEP:step2] (x2, y2), image()", &[&graphics::GET_IMAGE]),
    statement(
        "PUT [STEP:step] (x, y), image(), [PSET:action=1|PRESET:action=2|AND:action=3|OR:action=4|XOR:action=0]",
        &[&graphics::PUT_IMAGE],
    ),
    statement("VIEW [SCREEN:absolute] (x1, y1)-(x2, y2), [fill], [border]", &[&graphics::VIEW]),
    statement("VIEW", &[&graphics::RESET_VIEW]),
    statement("WINDOW [SCREEN:downwards] (x1, y1)-(x2, y2)", &[&graphics::WINDOW]),
    statement("WINDOW", &[&graphics::RESET_WINDOW]),
    function("PMAP(coordinate, how)", &[&graphics::PMAP]),
    statement("BEEP", &[&sound::BEEP]),
    statement("SOUND frequency, ticks, [volume], [voice]", &[&sound::SOUND]),
    statement("PLAY tune$, [second$], [third$]", &[&sound::PLAY]),
    function("PLAY(voice)", &[&sound::NOTES_WAITING]),
];
