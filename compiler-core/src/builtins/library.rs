//! The rows of the library: maths, strings, files and the system.

use qbide_abi::functions::{files, input, maths, print, system, text};

use super::{Builtin, LEGACY, function, statement};

pub(super) static MATHS: &[Builtin] = &[
    function("ATN(number)", &[&maths::ATN_SINGLE, &maths::ATN_DOUBLE]),
    function("COS(angle)", &[&maths::COS_SINGLE, &maths::COS_DOUBLE]),
    function("EXP(number)", &[&maths::EXP_SINGLE, &maths::EXP_DOUBLE]),
    function("LOG(number)", &[&maths::LOG_SINGLE, &maths::LOG_DOUBLE]),
    function("SIN(angle)", &[&maths::SIN_SINGLE, &maths::SIN_DOUBLE]),
    function("TAN(angle)", &[&maths::TAN_SINGLE, &maths::TAN_DOUBLE]),
    function("RND[(n)]", &[&maths::RND]),
    statement("RANDOMIZE [seed]", &[&maths::RANDOMIZE]),
];

pub(super) static STRINGS: &[Builtin] = &[
    function("UCASE$(string$)", &[&text::UCASE]),
    function("LCASE$(string$)", &[&text::LCASE]),
    function("LTRIM$(string$)", &[&text::LTRIM]),
    function("RTRIM$(string$)", &[&text::RTRIM]),
    function("SPACE$(count)", &[&text::SPACE]),
    function("STRING$(count, code/string$)", &[&text::REPEAT_CODE, &text::REPEAT_FIRST]),
    function("STR$(number)", &[&text::STR_INTEGER, &text::STR_SINGLE, &text::STR_DOUBLE]),
    function("VAL(string$)", &[&text::VAL]),
    function("HEX$(number)", &[&text::HEX_INTEGER, &text::HEX_LONG, &text::HEX_DOUBLE]),
    function("OCT$(number)", &[&text::OCT_INTEGER, &text::OCT_LONG, &text::OCT_DOUBLE]),
    function("MKI$(number)", &[&text::MKI]),
    function("MKL$(number)", &[&text::MKL]),
    function("MKS$(number)", &[&text::MKS]),
    function("MKD$(number)", &[&text::MKD]),
    function("MKSMBF$(number)", &[&text::MKS_MBF]),
    function("MKDMBF$(number)", &[&text::MKD_MBF]),
    function("CVI(string$)", &[&text::CVI]),
    function("CVL(string$)", &[&text::CVL]),
    function("CVS(string$)", &[&text::CVS]),
    function("CVD(string$)", &[&text::CVD]),
    function("CVSMBF(string$)", &[&text::CVS_MBF]),
    function("CVDMBF(string$)", &[&text::CVD_MBF]),
];

pub(super) static FILES: &[Builtin] = &[
    statement(
        "OPEN name$ [FOR {INPUT:mode=1|OUTPUT:mode=2|RANDOM:mode=4|APPEND:mode=8|BINARY:mode=32}] \
         [ACCESS {READ WRITE:access=3|READ:access=1|WRITE:access=2}] \
         [SHARED:lock=0|LOCK {READ WRITE:lock=3|READ:lock=1|WRITE:lock=2}] \
         AS [#]file [LEN = size]",
        &[&files::OPEN],
    ),
    statement("OPEN letter$, [#]file, name$, [size]", &[&files::OPEN_BY_LETTER]),
    statement("RESET", &[&files::CLOSE_ALL]),
    function("FREEFILE", &[&files::FREEFILE]),
    function("FILEATTR(file, what)", &[&files::FILEATTR]),
    function("EOF(file)", &[&files::EOF]),
    function("LOF(file)", &[&files::LOF]),
    function("LOC(file)", &[&files::LOC]),
    function("SEEK(file)", &[&files::SEEK_TELL]),
    statement("SEEK [#]file, position", &[&files::SEEK]),
    statement("LOCK [#]file, [first] [TO last]", &[&files::LOCK]),
    statement("UNLOCK [#]file, [first] [TO last]", &[&files::UNLOCK]),
    statement("GET [#]file, [position]", &[&files::GET_FIELDS]),
    statement("PUT [#]file, [position]", &[&files::PUT_FIELDS]),
    statement("GET [#]file, [position], variable", &[&files::GET_STRING, &files::GET_BYTES]),
    statement("PUT [#]file, [position], variable", &[&files::PUT_STRING, &files::PUT_BYTES]),
    function("INPUT$(count, [[#]file])", &[&input::INPUT_BYTES]),
    statement("WIDTH #file, columns", &[&print::FILE_WIDTH]),
    statement("WIDTH LPRINT columns", &[&print::PRINTER_WIDTH]),
    statement("WIDTH device$, columns", &[&print::DEVICE_WIDTH]),
    function("LPOS(printer)", &[&print::LPOS]),
    statement("KILL pattern$", &[&files::KILL]),
    statement("NAME old$ AS new$", &[&files::NAME]),
    statement("FILES [pattern$]", &[&files::FILES]),
    statement("MKDIR folder$", &[&files::MKDIR]),
    statement("CHDIR folder$", &[&files::CHDIR]),
    statement("RMDIR folder$", &[&files::RMDIR]),
];

pub(super) static SYSTEM: &[Builtin] = &[
    statement("END [status]", &[&system::END]),
    statement("STOP [status]", &[&system::STOP]),
    statement("SYSTEM [status]", &[&system::SYSTEM]),
    statement("ERROR number", &[&system::ERROR]),
    function("COMMAND$", &[&system::COMMAND]),
    statement("ENVIRON setting$", &[&system::ENVIRON_SET]),
    function("ENVIRON$(name$/number)", &[&system::ENVIRON_BY_NAME, &system::ENVIRON_BY_NUMBER]),
    statement("SHELL [command$]", &[&system::SHELL]),
    function("FRE(number/string$)", &[&system::FRE_NUMBER, &system::FRE_STRING]),
    function("SETMEM(change)", &[&system::SETMEM]).only(LEGACY),
    statement("IOCTL [#]file, text$", &[&system::IOCTL_SEND]),
    function("IOCTL$([#]file)", &[&system::IOCTL_RECEIVE]),
    function("ERDEV", &[&system::ERDEV_CODE]),
    function("ERDEV$", &[&system::ERDEV_NAME]),
];
