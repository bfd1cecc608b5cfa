//! The rows that only `gw` or `coco` has, and those whose meaning differs there. They are tried
//! before the rows of the same name that every dialect has.

use qbide_abi::functions::{graphics, machine, maths, memory, screen, sound, system, text};

use super::{Builtin, function, statement};
use crate::dialect::Vocabulary;

const GW: &[Vocabulary] = &[Vocabulary::GwBasic];
const COCO: &[Vocabulary] = &[Vocabulary::ColorComputer];
const BOTH: &[Vocabulary] = &[Vocabulary::GwBasic, Vocabulary::ColorComputer];

pub(super) static ROWS: &[Builtin] = &[
    function(
        "STR$(number)",
        &[&text::STR_INTEGER, &text::STR_SINGLE_CLASSIC, &text::STR_DOUBLE_CLASSIC],
    )
    .only(BOTH),
    function("HEX$(number)", &[&text::HEX_INTEGER, &text::HEX_DOUBLE]).only(BOTH),
    function("OCT$(number)", &[&text::OCT_INTEGER, &text::OCT_DOUBLE]).only(BOTH),
    function("MKS$(number)", &[&text::MKS_MBF]).only(BOTH),
    function("MKD$(number)", &[&text::MKD_MBF]).only(BOTH),
    function("CVS(string$)", &[&text::CVS_MBF]).only(BOTH),
    function("CVD(string$)", &[&text::CVD_MBF]).only(BOTH),
    // These work in SINGLE, whatever they are given.
    function("ATN(number)", &[&maths::ATN_SINGLE]).only(BOTH),
    function("COS(angle)", &[&maths::COS_SINGLE]).only(BOTH),
    function("LOG(number)", &[&maths::LOG_SINGLE]).only(BOTH),
    function("SIN(angle)", &[&maths::SIN_SINGLE]).only(BOTH),
    function("TAN(angle)", &[&maths::TAN_SINGLE]).only(BOTH),
    function("EXP(number)", &[&maths::EXP_SOFT]).only(BOTH),
    function("POS(dummy/dummy$)", &[&screen::POS, &screen::POS_OF_TEXT]).only(BOTH),
    statement("DEF USR = offset", &[&memory::DEF_USR]).only(BOTH),
    function("USR(number/string$)", &[&memory::USR_NUMBER, &memory::USR_TEXT]).only(BOTH),
    function("VAL(string$)", &[&text::VAL_GW]).only(GW),
    statement("RANDOMIZE [seed]", &[&maths::RANDOMIZE_GW_INTEGER, &maths::RANDOMIZE_GW_FLOAT])
        .only(GW),
    statement("SCREEN [mode], [burst], [active], [visible], [erase]", &[&graphics::SET_SCREEN_GW])
        .only(GW),
    statement("SOUND {ON|OFF}", &[&sound::CHOOSE_SPEAKER]).only(GW),
    statement("BEEP {ON|OFF}", &[&sound::CHOOSE_SPEAKER]).only(GW),
    statement("NOISE source, volume, ticks", &[&sound::NOISE]).only(GW),
    statement("MOTOR [state]", &[&system::IDLE_DEVICE]).only(GW),
    statement("LCOPY [state]", &[&system::IDLE_DEVICE]).only(GW),
    function("EXTERR(what)", &[&system::EXTERR]).only(GW),
    function("RND(n)", &[&maths::RND_COCO]).only(COCO),
    statement("RANDOM", &[&maths::RANDOM]).only(COCO),
    statement("CLS [color]", &[&screen::CLS_COCO]).only(COCO),
    statement("SOUND tone, duration", &[&sound::SOUND_COCO]).only(COCO),
    function("TIMER", &[&machine::TIMER_COCO]).only(COCO),
    statement("TIMER = count", &[&machine::SET_TIMER]).only(COCO),
    function("JOYSTK(axis)", &[&machine::STICK]).only(COCO),
    function("MEM", &[&system::MEM]).only(COCO),
    statement("SET (x, y, [color])", &[&graphics::LOW_RESOLUTION]).only(COCO),
    statement("RESET (x, y)", &[&graphics::LOW_RESOLUTION]).only(COCO),
    function("POINT(x, y)", &[&graphics::LOW_RESOLUTION]).only(COCO),
];
