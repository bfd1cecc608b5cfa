//! QB64's rows of timers and other event traps.

use qbide_abi::functions::qb64::timers;

use super::syntax::{EventKind, Extension, extension};
use crate::builtins::{Builtin, QB64, Role, function, statement};

const fn event_call(form: &'static str, kind: EventKind) -> Builtin {
    extension(Role::Statement, form, Extension::EventCall(kind))
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("TIMER(accuracy)", &[&timers::ROUNDED_TIMER]).only(QB64),
    function("_UPTIME", &[&timers::UPTIME]),
    extension(Role::Statement, "_DELAY seconds", Extension::Wait(&timers::COMPUTE_DEADLINE)),
    function("_FREETIMER", &[&timers::ALLOCATE_TIMER]),
    statement("TIMER[(timer)] {ON:state=1|OFF:state=0|STOP:state=2}", &[&timers::SET_TIMER_STATE])
        .only(QB64),
    statement("TIMER(timer) FREE", &[&timers::FREE_TIMER]).only(QB64),
    statement("ON TIMER(timer, seconds) GOSUB label", &[&timers::SET_TIMER_HANDLER]).only(QB64),
    statement("ON TIMER(seconds) GOSUB label", &[&timers::SET_TIMER_HANDLER]).only(QB64),
    event_call("ON TIMER(timer, seconds) sub [argument]", EventKind::Timer),
    event_call("ON TIMER(seconds) sub [argument]", EventKind::Timer),
    function("STICK(selector [, device])", &[&timers::READ_CONTROLLER]).only(QB64),
    function("STRIG(selector [, device])", &[&timers::READ_CONTROLLER]).only(QB64),
    event_call("ON KEY(number) sub [argument]", EventKind::Key),
    statement("ON STRIG(button [, device]) GOSUB label", &[&timers::SET_BUTTON_HANDLER]).only(QB64),
    event_call("ON STRIG(button [, device]) sub [argument]", EventKind::Button),
    statement(
        "STRIG(button [, device]) {ON:state=1|OFF:state=0|STOP:state=2}",
        &[&timers::SET_BUTTON_STATE],
    )
    .only(QB64),
];
