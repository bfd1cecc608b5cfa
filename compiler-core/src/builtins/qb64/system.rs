//! QB64's files, directories, environment, command line and console.

use qbide_abi::functions::qb64::system;

use crate::builtins::{
    Builtin, QB64, Role, Special, SpecialFunction, function, special, statement,
};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("_FILEEXISTS(path$)", &[&system::FILE_EXISTS]),
    function("_DIREXISTS(path$)", &[&system::DIRECTORY_EXISTS]),
    function("_FILELEN(path$)", &[&system::GET_FILE_LENGTH]),
    function("_GETATTR(path$)", &[&system::GET_FILE_ATTRIBUTES]),
    function("_FILEDATETIME$(path$)", &[&system::GET_FILE_TIME]),
    function("_FULLPATH$(path$)", &[&system::GET_FULL_PATH]),
    function("_FILES$([pattern$])", &[&system::GET_NEXT_FILE]),
    function("_CWD$", &[&system::GET_CURRENT_DIRECTORY]),
    function("_STARTDIR$", &[&system::GET_START_DIRECTORY]),
    function("_DIR$(kind$)", &[&system::GET_KNOWN_DIRECTORY]),
    function("_READFILE$(path$)", &[&system::READ_WHOLE_FILE]),
    statement("_WRITEFILE path$, contents$", &[&system::WRITE_WHOLE_FILE]),
    function("COMMAND$(index)", &[&system::GET_ARGUMENT]).only(QB64),
    function("_COMMANDCOUNT", &[&system::COUNT_ARGUMENTS]),
    function("_ENVIRONCOUNT", &[&system::COUNT_ENVIRONMENT_VARIABLES]),
    function("_OS$", &[&system::GET_OPERATING_SYSTEM]),
    function("_COMPILERVERSION$", &[&system::GET_COMPILER_VERSION]),
    function("_COMPILEDATE$ :is_date", &[&system::GET_BUILD_TIME]),
    function("_COMPILETIME$", &[&system::GET_BUILD_TIME]),
    statement(
        "SHELL [_HIDE:is_hidden] [_DONTWAIT:is_background] [_HIDE:is_hidden] [command$]",
        &[&system::START_COMMAND],
    )
    .only(QB64),
    function("SHELL(command$)", &[&system::GET_COMMAND_STATUS]).only(QB64),
    function("_SHELLHIDE(command$)", &[&system::GET_COMMAND_STATUS]),
    special(Role::Function, "_EMBEDDED$(handle$)", Special::Function(SpecialFunction::Embedded)),
];
