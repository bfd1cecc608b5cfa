//! The bytes that stand for GW-BASIC's reserved words and for its constants.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub const OCTAL: u8 = 0x0B;
pub const HEXADECIMAL: u8 = 0x0C;
pub const LINE_NUMBER: u8 = 0x0E;
pub const BYTE: u8 = 0x0F;
/// The numbers up to ten have a token each, though GW-BASIC writes ten as a byte.
pub const ZERO: u8 = 0x11;
pub const TEN: u8 = 0x1B;
pub const INTEGER: u8 = 0x1C;
pub const SINGLE: u8 = 0x1D;
pub const DOUBLE: u8 = 0x1F;

/// Each run of consecutive tokens: the first token, and the words. A token above FF is two bytes,
/// the high one first.
const RUNS: &[(u16, &str)] = &[
    (0x81, "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM"),
    (0x90, "STOP PRINT CLEAR LIST NEW ON WAIT DEF POKE CONT"),
    (0x9C, "OUT LPRINT LLIST"),
    (0xA0, "WIDTH ELSE TRON TROFF SWAP ERASE EDIT ERROR RESUME DELETE AUTO RENUM"),
    (0xAC, "DEFSTR DEFINT DEFSNG DEFDBL LINE WHILE WEND CALL"),
    (0xB7, "WRITE OPTION RANDOMIZE OPEN CLOSE LOAD MERGE SAVE COLOR"),
    (0xC0, "CLS MOTOR BSAVE BLOAD SOUND BEEP PSET PRESET SCREEN KEY LOCATE"),
    (0xCC, "TO THEN TAB( STEP USR FN SPC( NOT ERL ERR STRING$ USING INSTR '"),
    (0xDA, "VARPTR CSRLIN POINT OFF INKEY$"),
    (0xE6, "> = < + - * / ^ AND OR XOR EQV IMP MOD \\"),
    (0xFD81, "CVI CVS CVD MKI$ MKS$ MKD$"),
    (0xFD8B, "EXTERR"),
    (0xFE81, "FILES FIELD SYSTEM NAME LSET RSET KILL PUT GET RESET COMMON CHAIN DATE$ TIME$"),
    (0xFE8F, "PAINT COM CIRCLE DRAW PLAY TIMER ERDEV IOCTL CHDIR MKDIR RMDIR SHELL ENVIRON"),
    (0xFE9C, "VIEW WINDOW PMAP PALETTE LCOPY CALLS"),
    (0xFEA4, "NOISE PCOPY TERM LOCK UNLOCK"),
    (0xFF81, "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE"),
    (0xFF90, "INP POS LEN STR$ VAL ASC CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX"),
    (0xFFA0, "PEN STICK STRIG EOF LOC LOF"),
];

fn pairs() -> impl Iterator<Item = (u16, &'static str)> {
    RUNS.iter().flat_map(|&(first, words)| (first..).zip(words.split(' ')))
}

/// Every reserved word and operator.
pub fn words() -> impl Iterator<Item = &'static str> {
    pairs().map(|(_, word)| word)
}

/// Reserved on the Tandy 1000 and the PCjr, and free names elsewhere.
pub fn is_tandy_only(word: &[u8]) -> bool {
    matches!(word, b"NOISE" | b"TERM")
}

/// Whether a byte is the first of a two-byte token.
pub fn is_prefix(byte: u8) -> bool {
    byte >= 0xFD
}

pub fn word(token: u16) -> Option<&'static str> {
    static WORDS: LazyLock<FxHashMap<u16, &str>> = LazyLock::new(|| pairs().collect());
    WORDS.get(&token).copied()
}

/// The token of a word in capitals.
pub fn token(word: &[u8]) -> Option<u16> {
    static TOKENS: LazyLock<FxHashMap<&[u8], u16>> =
        LazyLock::new(|| pairs().map(|(token, word)| (word.as_bytes(), token)).collect());
    TOKENS.get(word).copied()
}
