//! QB64's rows of `_MEM`.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::qb64::memory;

use crate::builtins::{BlockFunction, BlockStatement, Builtin, Role, Special, special};

const fn function(form: &'static str, function: BlockFunction) -> Builtin {
    special(Role::Function, form, Special::BlockFunction(function))
}

const fn statement(form: &'static str, statement: BlockStatement) -> Builtin {
    special(Role::Statement, form, Special::BlockStatement(statement))
}

/// A function that gives a `_MEM` record. `source` takes that record, and then the numbers of `form`.
pub(in crate::builtins) const fn block(
    form: &'static str,
    source: &'static RuntimeFunction,
) -> Builtin {
    function(form, BlockFunction::Source(source))
}

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("_MEM(variable)", BlockFunction::Variable),
    block("_MEM(offset, size)", &memory::VIEW_BLOCK),
    function("_MEMELEMENT(variable)", BlockFunction::Element),
    block("_MEMNEW(size)", &memory::NEW_BLOCK),
    block("_MEMIMAGE[(image)]", &memory::LEND_IMAGE),
    function("_MEMEXISTS(block)", BlockFunction::Exists),
    function("_MEMGET(block, offset, type)", BlockFunction::Get),
    function("_OFFSET(variable)", BlockFunction::Offset),
    statement("_MEMGET block, offset, variable", BlockStatement::Get),
    statement("_MEMPUT block, offset, value [AS type]", BlockStatement::Put),
    statement("_MEMFILL block, offset, size, value [AS type]", BlockStatement::Fill),
    statement("_MEMCOPY source, offset, size TO target, offset", BlockStatement::Copy),
    statement("_MEMFREE block", BlockStatement::Free),
    statement(
        "_ARRAYCOPY source_array([lower TO upper] [, lower TO upper]...) \
         TO target_array([start] [, start]...)",
        BlockStatement::CopyArray,
    ),
];
