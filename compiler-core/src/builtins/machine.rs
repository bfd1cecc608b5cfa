//! The rows of the text screen, the keyboard, the clock, event traps, memory and ports.

use qbide_abi::functions::{machine, memory, screen};

use super::{Builtin, LEGACY, function, procedure, statement};
use crate::dialect::Vocabulary;

/// The statement that turns a kind of event on and off.
macro_rules! switch {
    ($event:literal, $entry:ident) => {
        statement(concat!($event, " {ON:state=1|OFF:state=0|STOP:state=2}"), &[&machine::$entry])
    };
}

pub(super) static ROWS: &[Builtin] = &[
    statement("CLS [what]", &[&screen::CLS]),
    statement("LOCATE [row], [column], [visible], [top], [bottom]", &[&screen::LOCATE]),
    statement("COLOR [foreground], [background], [border]", &[&screen::COLOR]),
    statement("WIDTH [columns], [rows]", &[&screen::SCREEN_WIDTH]),
    statement("VIEW PRINT [top TO bottom]", &[&screen::VIEW_PRINT]),
    function("CSRLIN", &[&screen::CSRLIN]),
    function("POS(dummy)", &[&screen::POS]),
    function("SCREEN(row, column, [colors])", &[&screen::READ_CELL]),
    statement("KEY {ON:shown|OFF}", &[&screen::KEY_LINE]),
    statement("KEY LIST", &[&screen::KEY_LIST]),
    switch!("KEY(number)", SWITCH_KEY),
    statement("KEY number, text$", &[&screen::DEFINE_KEY]),
    function("INKEY$", &[&machine::INKEY]),
    function("STICK(axis)", &[&machine::STICK]),
    function("STRIG(button)", &[&machine::STRIG]),
    function("PEN(what)", &[&machine::PEN]),
    function("TIMER", &[&machine::TIMER_PRECISE]).only(&[Vocabulary::Extended]),
    procedure("DELAY(seconds)", &[&machine::DELAY]).only(&[Vocabulary::Extended]),
    function("TIMER", &[&machine::TIMER]),
    function("DATE$", &[&machine::DATE]),
    function("TIME$", &[&machine::TIME]),
    statement("DATE$ = text$", &[&machine::SET_DATE]),
    statement("TIME$ = text$", &[&machine::SET_TIME]),
    statement("SLEEP [seconds]", &[&machine::SLEEP]),
    statement("ON TIMER(seconds) GOSUB label", &[&machine::ON_TIMER]),
    statement("ON KEY(number) GOSUB label", &[&machine::ON_KEY]),
    statement("ON PLAY(notes) GOSUB label", &[&machine::ON_PLAY]),
    statement("ON STRIG(button) GOSUB label", &[&machine::ON_STRIG]),
    statement("ON PEN GOSUB label", &[&machine::ON_PEN]),
    statement("ON COM(port) GOSUB label", &[&machine::ON_COM]),
    statement("ON UEVENT GOSUB label", &[&machine::ON_UEVENT]).only(LEGACY),
    switch!("TIMER", SWITCH_TIMER),
    switch!("PLAY", SWITCH_PLAY),
    switch!("STRIG(button)", SWITCH_STRIG),
    statement("STRIG {ON:state=1|OFF:state=0}", &[&machine::SWITCH_STRIG]),
    switch!("PEN", SWITCH_PEN),
    switch!("COM(port)", SWITCH_COM),
    switch!("UEVENT", SWITCH_UEVENT).only(LEGACY),
    procedure("SETUEVENT", &[&machine::SET_UEVENT]).only(LEGACY),
    statement("DEF SEG [= segment]", &[&memory::DEF_SEG]),
    function("PEEK(offset)", &[&memory::PEEK]),
    statement("POKE offset, byte", &[&memory::POKE]),
    statement("BSAVE file$, offset, length", &[&memory::BSAVE]),
    statement("BLOAD file$, [offset]", &[&memory::BLOAD]),
    function("INP(port)", &[&memory::INP]),
    statement("OUT port, byte", &[&memory::OUT]),
    statement("WAIT port, mask, [flip]", &[&memory::WAIT]),
    procedure("INTERRUPT(number, before, after)", &[&memory::INTERRUPT]),
    procedure("INTERRUPTX(number, before, after)", &[&memory::INTERRUPTX]),
    procedure("INT86OLD(number, before(), after())", &[&memory::INTERRUPT]),
    procedure("INT86XOLD(number, before(), after())", &[&memory::INTERRUPTX]),
];
