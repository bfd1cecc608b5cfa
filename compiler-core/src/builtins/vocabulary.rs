//! The words that the interpreters reserved. Those of `qb45` and `basic64` come from the grammar
//! and the table of built-ins.

use crate::source::gw_words;

/// GW-BASIC keeps these as a token and a `$`.
const GW_WITH_DOLLAR: &str = "INPUT$ ENVIRON$ ERDEV$ IOCTL$ VARPTR$";

/// Only the Tandy 1000 and the PCjr reserve these.
const GW_STATEMENTS: &str = "NOISE TERM";

/// The functions of the Color Computer and of the TRS-80, and the statements that both have.
const COCO: &str = "\
    ABS AND ASC ATN CDBL CHR$ CINT CLEAR CLOAD CLOSE CLS CONT COS CSAVE CSNG CVD CVI CVN CVS DATA DEF \
    DIM EDIT ELSE END EOF ERL ERR ERROR EXP FIELD FIX FOR FRE GET GOSUB GOTO HEX$ IF INKEY$ INP \
    INPUT INSTR INT JOYSTK KILL LEFT$ LEN LET LINE LIST LLIST LOAD LOC LOF LOG LSET MEM MERGE MID$ \
    MKD$ MKI$ MKN$ MKS$ NEW NEXT NOT ON OPEN OR PEEK POINT POKE POS PPOINT PRINT PUT READ REM RESET \
    RESTORE RETURN RIGHT$ RND RSET RUN SAVE SET SGN SIN SQR STEP STOP STR$ STRING$ TAB TAN THEN \
    TIME$ TIMER TO TROFF TRON USING USR VAL VARPTR";

/// The statements that only one of them has, so that the other's programs may use them in names.
const COCO_STATEMENTS: &str = "\
    AUDIO AUTO BACKUP CIRCLE CMD COLOR COPY DEFDBL DEFINT DEFSNG DEFSTR DEL DELETE DIR DLOAD DRAW \
    DRIVE DSKINI EXEC FILES LPRINT MOTOR OUT PAINT PCLEAR PCLS PCOPY PLAY PMODE PRESET PSET RANDOM \
    RENAME RENUM RESUME SCREEN SKIPF SOUND SYSTEM UNLOAD VERIFY WRITE";

/// Where a word is a keyword.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reserved {
    #[default]
    Nowhere,
    /// Where a statement starts, unless it is assigned to.
    AsStatement,
    Everywhere,
}

pub fn gw() -> impl Iterator<Item = (&'static str, Reserved)> {
    let tokens = gw_words().map(|word| word.trim_end_matches('('));
    // FN is the beginning of a name here.
    let words = tokens.filter(|word| word.starts_with(char::is_alphabetic) && *word != "FN");
    classes(words.chain(GW_WITH_DOLLAR.split(' ')), GW_STATEMENTS)
}

pub fn coco() -> impl Iterator<Item = (&'static str, Reserved)> {
    classes(COCO.split(' '), COCO_STATEMENTS)
}

/// A word's last class counts.
fn classes(
    words: impl Iterator<Item = &'static str>,
    statements: &'static str,
) -> impl Iterator<Item = (&'static str, Reserved)> {
    let statements = statements.split(' ').map(|word| (word, Reserved::AsStatement));
    words.map(|word| (word, Reserved::Everywhere)).chain(statements)
}
