//! QB64's keywords that cannot work here. Each compiles with a warning.

use super::syntax::{Extension, Outcome, extension};
use crate::builtins::{Builtin, Role};

const fn statement(form: &'static str, outcome: Outcome) -> Builtin {
    extension(Role::Statement, form, Extension::Unavailable(outcome))
}

const fn function(form: &'static str, outcome: Outcome) -> Builtin {
    extension(Role::Function, form, Extension::Unavailable(outcome))
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    // The parser reads every other word that starts with `_GL` as this one.
    statement("_GL [argument] [, argument]...", Outcome::Error),
    function("_GL[(argument [, argument]...)]", Outcome::Number(0)),
    statement("_GLRENDER {_BEHIND|_ONTOP|_ONLY}", Outcome::Nothing),
    function("_OPENHOST(address$)", Outcome::Number(0)),
    function("_OPENCLIENT(address$)", Outcome::Number(0)),
    function("_OPENCONNECTION(host)", Outcome::Number(0)),
    function("_CONNECTED(connection)", Outcome::Number(0)),
    function("_CONNECTIONADDRESS$(connection)", Outcome::EmptyString),
    function("_CONNECTIONADDRESS(connection)", Outcome::EmptyString),
    function("_STATUSCODE(connection)", Outcome::Error),
    function("_WHATISMYIP$", Outcome::EmptyString),
    statement("_SCREENCLICK x, y, [button]", Outcome::Nothing),
    statement("_SCREENPRINT text$", Outcome::Nothing),
    function("_CLIPBOARDIMAGE", Outcome::Number(-1)),
    statement("_CLIPBOARDIMAGE = image", Outcome::Nothing),
    statement("_MOUSECURSOR image [, (x, y)]", Outcome::Nothing),
    statement("_ACCEPTFILEDROP [ON|OFF]", Outcome::Nothing),
    function("_ACCEPTFILEDROP", Outcome::Number(0)),
    function("_TOTALDROPPEDFILES", Outcome::Number(0)),
    function("_DROPPEDFILE$[(index)]", Outcome::EmptyString),
    function("_DROPPEDFILE[(index)]", Outcome::EmptyString),
    statement("_FINISHDROP", Outcome::Nothing),
    statement("_PRINTIMAGE image", Outcome::Error),
    statement("_MIDISOUNDBANK file$, [capabilities$]", Outcome::Nothing),
    statement("_CONSOLE {ON|OFF}", Outcome::Nothing),
    statement("_CONSOLETITLE title$", Outcome::Nothing),
    statement("_CONSOLEFONT name$, size", Outcome::Nothing),
    statement("_CONSOLECURSOR [_SHOW|_HIDE], [size]", Outcome::Nothing),
];
