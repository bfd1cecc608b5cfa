//! QB64's rows of control flow and error handling.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::maths;
use qbide_abi::functions::qb64::{diagnostics, text};

use crate::builtins::{Builtin, QB64, Role, Special, function, grammar, special, statement};

/// A row that `sema/qb64` checks by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    Asc,
    SetAsc,
    Chr,
    Conditional,
    Assert,
    /// Waits until the time that this function computes from the argument.
    Wait(&'static RuntimeFunction),
    Continue,
    ExitWhile,
    ExitSelect,
    ExitCase,
    NewHandler,
    /// An event trap that calls a SUB.
    EventCall(EventKind),
    Unavailable(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventKind {
    Timer,
    Key,
    Button,
}

/// What a keyword that cannot work here does when it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Nothing,
    Number(i8),
    EmptyString,
    /// Error 73.
    Error,
}

pub(super) const fn extension(role: Role, form: &'static str, extension: Extension) -> Builtin {
    special(role, form, Special::Extension(extension)).only(QB64)
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    extension(Role::Function, "ASC(text$ [, position])", Extension::Asc),
    extension(Role::Statement, "ASC(variable$ [, position]) = code", Extension::SetAsc),
    extension(Role::Function, "CHR$(code)", Extension::Chr),
    extension(Role::Function, "_IIF(condition, true_value, false_value)", Extension::Conditional),
    extension(Role::Statement, "_ASSERT condition [, message$]", Extension::Assert),
    extension(Role::Statement, "_CONTINUE", Extension::Continue),
    extension(Role::Statement, "EXIT WHILE", Extension::ExitWhile),
    extension(Role::Statement, "EXIT SELECT", Extension::ExitSelect),
    extension(Role::Statement, "EXIT CASE", Extension::ExitCase),
    grammar("SELECT EVERYCASE value").only(QB64),
    grammar("OPTION {_EXPLICIT|_EXPLICITARRAY}").only(QB64),
    extension(Role::Statement, "ON ERROR GOTO _NEWHANDLER label", Extension::NewHandler),
    statement("ON ERROR GOTO _LASTHANDLER", &[&diagnostics::POP_ERROR_HANDLER]).only(QB64),
    statement("RANDOMIZE USING seed", &[&maths::RANDOMIZE_FROM_START]).only(QB64),
    function("SPC(count)", &[&text::SPACE_CLIPPED]).only(QB64),
    function("_ERRORLINE", &[&diagnostics::ERROR_LINE]),
    function("_INCLERRORLINE", &[&diagnostics::INCLUDED_ERROR_LINE]),
    function("_INCLERRORFILE$", &[&diagnostics::INCLUDED_ERROR_FILE]),
    function("_ERRORMESSAGE$[(number)]", &[&diagnostics::ERROR_MESSAGE]),
    statement("_LOGTRACE message$ :level=1", &[&diagnostics::LOG_MESSAGE]),
    statement("_LOGINFO message$ :level=2", &[&diagnostics::LOG_MESSAGE]),
    statement("_LOGWARN message$ :level=3", &[&diagnostics::LOG_MESSAGE]),
    statement("_LOGERROR message$ :level=4", &[&diagnostics::LOG_MESSAGE]),
    function("_LOGMINLEVEL", &[&diagnostics::MIN_LOG_LEVEL]),
];
