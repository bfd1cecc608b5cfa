//! The rows of the language itself, and of the statements and functions that are checked by hand.

use super::{Builtin, Role, Scalar, grammar, special};
use crate::dialect::Vocabulary;
use crate::hir::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Special {
    Statement(SpecialStatement),
    Function(SpecialFunction),
    Extension(super::Extension),
    BlockStatement(BlockStatement),
    BlockFunction(BlockFunction),
    Absolute,
    Sort,
    Using,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecialStatement {
    Swap,
    Overwrite,
    Justify { right: bool },
    Erase,
    Clear,
    Read,
    Restore,
    Close,
    Field,
    Run,
    RunKeepingFiles,
    Chain,
    Trace(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecialFunction {
    Intrinsic(Intrinsic),
    Convert(Scalar),
    Numeric(super::qb64::numbers::NumericFunction),
    Bound { upper: bool },
    Address(Address),
    Embedded,
}

/// The statements of `_MEM`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockStatement {
    Get,
    Put,
    Fill,
    Copy,
    Free,
    /// `_ARRAYCOPY`
    CopyArray,
}

/// The functions of `_MEM`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockFunction {
    Variable,
    Element,
    /// This runtime function fills in the resulting record, which is its first parameter.
    Source(&'static qbide_abi::RuntimeFunction),
    Exists,
    Get,
    Offset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Offset,
    Segment,
    /// VARPTR$
    Reference,
    /// SADD
    Text,
}

const fn statement(form: &'static str, statement: SpecialStatement) -> Builtin {
    special(Role::Statement, form, Special::Statement(statement))
}

const fn function(form: &'static str, function: SpecialFunction) -> Builtin {
    special(Role::Function, form, Special::Function(function))
}

const fn intrinsic(form: &'static str, intrinsic: Intrinsic) -> Builtin {
    function(form, SpecialFunction::Intrinsic(intrinsic))
}

pub(super) const ROWS: &[Builtin] = &[
    grammar("IF condition THEN [statements] [ELSE statements]"),
    grammar("ELSEIF condition THEN"),
    grammar("ELSE"),
    grammar("SELECT CASE value"),
    grammar("CASE {ELSE|value|low TO high|IS > value} [, test]..."),
    grammar("FOR counter = start TO end [STEP step]"),
    grammar("NEXT [counter] [, counter]..."),
    grammar("WHILE condition"),
    grammar("WEND"),
    grammar("DO [{WHILE|UNTIL} condition]"),
    grammar("LOOP [{WHILE|UNTIL} condition]"),
    grammar("EXIT {FOR|DO|SUB|FUNCTION|DEF}"),
    grammar("GOTO label"),
    grammar("GOSUB label"),
    grammar("RETURN [label]"),
    grammar("ON selector {GOTO|GOSUB} label [, label]..."),
    grammar("ON ERROR GOTO {label|0}"),
    grammar("RESUME [NEXT|label]"),
    grammar("LET variable = value"),
    grammar("CONST name = value [, name = value]..."),
    grammar("DIM [SHARED] name[([lower TO] upper, ...)] [AS type] [, name]..."),
    grammar("REDIM [PRESERVE] [SHARED] name([lower TO] upper, ...) [AS type] [, name]..."),
    grammar("SHARED name[()] [AS type] [, name]..."),
    grammar("STATIC name[()] [AS type] [, name]..."),
    grammar("COMMON [SHARED] [/block/] name[()] [AS type] [, name]..."),
    grammar("OPTION BASE {0|1}"),
    grammar("DEFINT letter[-letter] [, letter]..."),
    grammar("DEFLNG letter[-letter] [, letter]..."),
    grammar("DEFSNG letter[-letter] [, letter]..."),
    grammar("DEFDBL letter[-letter] [, letter]..."),
    grammar("DEFSTR letter[-letter] [, letter]..."),
    grammar("TYPE name"),
    grammar("DECLARE {SUB|FUNCTION} name [(parameters)]"),
    grammar("SUB name [(parameters)] [STATIC]"),
    grammar("FUNCTION name [(parameters)] [STATIC]"),
    grammar("DEF FN name[(parameters)] [= value]"),
    grammar("CALL name [(arguments)]"),
    grammar("DATA item [, item]..."),
    grammar("PRINT [#file,] [USING format$;] [value] [{;|,} value]..."),
    grammar("LPRINT [USING format$;] [value] [{;|,} value]..."),
    grammar("WRITE [#file,] [value] [, value]..."),
    grammar("INPUT [#file,|[;] \"prompt\"{;|,}] variable [, variable]..."),
    grammar("LINE INPUT [#file,|[;] \"prompt\";] variable$"),
    statement("SWAP first, second", SpecialStatement::Swap),
    statement("MID$(variable$, start [, count]) = text$", SpecialStatement::Overwrite),
    statement("LSET variable = value", SpecialStatement::Justify { right: false }),
    statement("RSET variable$ = text$", SpecialStatement::Justify { right: true }),
    statement("ERASE array [, array]...", SpecialStatement::Erase),
    statement("CLEAR [memory], [limit], [stack], [video]", SpecialStatement::Clear),
    statement("READ variable [, variable]...", SpecialStatement::Read),
    statement("RESTORE [label]", SpecialStatement::Restore),
    statement("CLOSE [[#]file] [, [#]file]...", SpecialStatement::Close),
    statement("FIELD [#]file [, width AS variable$]...", SpecialStatement::Field),
    statement("RUN [line/file$]", SpecialStatement::Run),
    statement("RUN file$, R", SpecialStatement::RunKeepingFiles)
        .only(&[Vocabulary::GwBasic, Vocabulary::ColorComputer]),
    statement("CHAIN file$", SpecialStatement::Chain),
    statement("TRON", SpecialStatement::Trace(true)),
    statement("TROFF", SpecialStatement::Trace(false)),
    intrinsic("ABS(number)", Intrinsic::Abs),
    intrinsic("INT(number)", Intrinsic::Int),
    intrinsic("FIX(number)", Intrinsic::Fix),
    intrinsic("SQR(number)", Intrinsic::Sqr),
    intrinsic("SGN(number)", Intrinsic::Sgn),
    intrinsic("LEN(text$/variable)", Intrinsic::Len),
    intrinsic("ASC(text$)", Intrinsic::Asc),
    intrinsic("CHR$(code)", Intrinsic::Chr),
    intrinsic("LEFT$(text$, count)", Intrinsic::Left),
    intrinsic("RIGHT$(text$, count)", Intrinsic::Right),
    intrinsic("MID$(text$, start [, count])", Intrinsic::Mid),
    intrinsic("INSTR([start,] text$, pattern$)", Intrinsic::Instr),
    intrinsic("ERR", Intrinsic::Err),
    intrinsic("ERL", Intrinsic::Erl),
    function("CINT(number)", SpecialFunction::Convert(Scalar::Integer)),
    function("CLNG(number)", SpecialFunction::Convert(Scalar::Long)),
    function("CSNG(number)", SpecialFunction::Convert(Scalar::Single)),
    function("CDBL(number)", SpecialFunction::Convert(Scalar::Double)),
    function("LBOUND(array [, dimension])", SpecialFunction::Bound { upper: false }),
    function("UBOUND(array [, dimension])", SpecialFunction::Bound { upper: true }),
    function("VARPTR(variable)", SpecialFunction::Address(Address::Offset)),
    function("VARSEG(variable)", SpecialFunction::Address(Address::Segment)),
    function("VARPTR$(variable)", SpecialFunction::Address(Address::Reference)),
    function("SADD(text$)", SpecialFunction::Address(Address::Text)),
    special(Role::Procedure, "ABSOLUTE([argument,]... offset)", Special::Absolute),
    special(Role::Procedure, "SORT(array(), [descending], [first], [last])", Special::Sort)
        .only(&[Vocabulary::Extended]),
    special(Role::Function, "USING$(format$, value [, value]...)", Special::Using)
        .only(&[Vocabulary::Extended]),
];
