//! Words of other BASICs and other languages, so that a program that has one is told so.

use crate::builtins;
use crate::dialect::Dialect;

const WORDS: &[(&str, &str)] = &[
    (
        "FreeBASIC",
        "ANDALSO ORELSE SHL SHR NAMESPACE ENUM UNION SCOPE EXTERN VAR PTR POINTER CAST UBYTE BYTE \
         SHORT USHORT UINTEGER ULONG LONGINT ULONGINT ZSTRING WSTRING BOOLEAN SCREENRES SCREENLOCK \
         SCREENUNLOCK SCREENSET MULTIKEY GETMOUSE WINDOWTITLE CONSTRUCTOR DESTRUCTOR PROPERTY \
         OPERATOR IIF CONTINUE WITH PRIVATE PUBLIC EXPLICIT",
    ),
    ("QuickBASIC 7 (PDS)", "CURRENCY DEFCUR CCUR CHDRIVE DIR$ CURDIR$ SSEG SSEGADD STACK"),
    ("PowerBASIC", "INCR DECR MTIMER DWORD WORD QUAD ITERATE"),
    ("GW-BASIC", "AUTO CONT DELETE EDIT LIST LLIST LOAD MERGE NEW RENUM SAVE USR LCOPY MOTOR"),
];

/// Words that people expect of any language, and what stands for them here.
const EXPECTED: &[(&str, &str)] = &[
    ("ROUND", "CINT(x) and CLNG(x) round to a whole number"),
    ("FLOOR", "INT(x) rounds down"),
    ("CEIL CEILING", "-INT(-x) rounds up"),
    ("MAX MIN", "compare the values with IF"),
    ("SQRT", "a square root is SQR(x)"),
    ("POW POWER", "a power is x ^ y"),
    ("LN", "the natural logarithm is LOG(x)"),
    ("ATAN", "an arctangent is ATN(x)"),
    ("RAND RANDINT", "INT(RND * n) + 1 is a random number from 1 to n"),
    ("LENGTH", "LEN(text$) is a string's length, and UBOUND(a) an array's last subscript"),
    ("TRIM TRIM$", "write LTRIM$(RTRIM$(text$))"),
    ("UPPER UPPER$", "write UCASE$(text$)"),
    ("LOWER LOWER$", "write LCASE$(text$)"),
    ("TRUE", "write CONST TRUE = -1, FALSE = 0"),
    ("PI", "write CONST PI = 3.141592653589793#"),
    ("BOOL BOOLEAN", "an INTEGER holds true as -1 and false as 0"),
    ("FLOAT REAL", "write SINGLE or DOUBLE"),
    ("BREAK", "EXIT DO and EXIT FOR leave a loop"),
    ("DEFAULT", "write CASE ELSE"),
    ("ELIF ELSIF", "write ELSEIF"),
    ("DELAY", "SLEEP waits for whole seconds"),
];

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// What to write for a word that other languages have.
pub fn equivalent(word: &str) -> Option<&'static str> {
    EXPECTED.iter().find(|(words, _)| is_among(word, words)).map(|&(_, advice)| advice)
}

fn is_of_basic64(word: &str) -> bool {
    let rows = || builtins::all().filter(|row| row.name().eq_ignore_ascii_case(word));
    rows().any(|row| row.is_in(Dialect::Basic64)) && !rows().any(|row| row.is_in(Dialect::Qb45))
}

/// Says which BASIC a word belongs to, if it is a keyword of another.
pub fn foreign_word(word: &str) -> Option<String> {
    Some(match word.as_bytes() {
        _ if is_among(word, "$INCLUDE $STATIC $DYNAMIC $DIALECT $STRINGS") => {
            format!("a metacommand stands in a comment: '{word}")
        }
        [b'_', b'_', ..] => return None,
        [b'_', _, ..] => format!("`{word}` starts with _, as a QB64 keyword does and no name may"),
        [b'$', _, ..] => format!("`{word}` is a metacommand of another BASIC, such as QB64"),
        [b'#', _, ..] => format!("`{word}` is a directive of another BASIC, such as FreeBASIC"),
        _ if is_of_basic64(word) => format!("`{word}` is built into the dialect basic64 only"),
        _ => {
            let (basic, _) = WORDS.iter().find(|(_, words)| is_among(word, words))?;
            format!("`{word}` is a {basic} keyword, which QuickBASIC 4.5 does not have")
        }
    })
}
