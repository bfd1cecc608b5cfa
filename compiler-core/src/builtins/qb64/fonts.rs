//! QB64's rows of fonts, and of text at a pixel.

use qbide_abi::functions::qb64::fonts;

use crate::builtins::{Builtin, function, statement};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("_LOADFONT(path$, size, [requirements$], [index])", &[&fonts::LOAD_FONT]),
    statement("_FREEFONT font", &[&fonts::FREE_FONT]),
    statement("_FONT font, [image]", &[&fonts::SET_FONT]),
    function("_FONT([image])", &[&fonts::GET_FONT]),
    function("_FONTWIDTH([font]) :metric=0", &[&fonts::GET_FONT_METRIC]),
    function("_FONTHEIGHT([font]) :metric=1", &[&fonts::GET_FONT_METRIC]),
    function("_UFONTHEIGHT([font]) :metric=2", &[&fonts::GET_FONT_METRIC]),
    function("_ULINESPACING([font]) :metric=3", &[&fonts::GET_FONT_METRIC]),
    statement("_PRINTSTRING [STEP:step] (x, y), text$, [image]", &[&fonts::PRINT_STRING]),
    statement("_ECHO text$", &[&fonts::ECHO_LINE]),
    function("_PRINTWIDTH(text$, [image])", &[&fonts::MEASURE_STRING]),
    statement(
        "_PRINTMODE {_KEEPBACKGROUND:mode=1|_ONLYBACKGROUND:mode=2|_FILLBACKGROUND:mode=3}, [image]",
        &[&fonts::SET_PRINT_MODE],
    ),
    function("_PRINTMODE([image])", &[&fonts::GET_PRINT_MODE]),
    statement("_CONTROLCHR {ON|OFF:are_printed}", &[&fonts::SET_CONTROL_CHARACTERS]),
    function("_CONTROLCHR", &[&fonts::ARE_CONTROL_CHARACTERS_PRINTED]),
    statement("_BLINK {ON:blinks|OFF}", &[&fonts::SET_BLINKING]),
    function("_BLINK", &[&fonts::IS_BLINKING]),
    statement("_MAPUNICODE character TO code", &[&fonts::SET_BYTE_CHARACTER]),
    function("_MAPUNICODE(code)", &[&fonts::GET_BYTE_CHARACTER]),
    statement(
        "_UPRINTSTRING (x, y), text$, [max_width], [encoding], [font], [image]",
        &[&fonts::PRINT_UNICODE],
    ),
    function("_UPRINTWIDTH(text$, [encoding], [font])", &[&fonts::MEASURE_UNICODE]),
    function(
        "_UCHARPOS(text$, [positions()], [encoding], [font])",
        &[&fonts::COUNT_CHARACTERS, &fonts::LOCATE_CHARACTERS],
    ),
];
