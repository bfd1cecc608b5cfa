//! Microsoft's BASICs for other machines start their files with the same byte and lay out their
//! lines alike, but number the tokens differently. Only what the lines say can tell them apart.

use super::scan::Piece;

/// The signs for and against GW-BASIC in the lines so far.
#[derive(Default)]
pub struct Evidence {
    native: usize,
    foreign: usize,
    lines: usize,
}

impl Evidence {
    pub fn weigh(&mut self, line: &[Piece]) {
        self.lines += 1;
        let line: Vec<_> = line.iter().filter(|&piece| *piece != Piece::Char(b' ')).collect();
        for statement in
            line.split(|&piece| matches!(piece, Piece::Char(b':') | Piece::Word("ELSE")))
        {
            if statement.contains(&&Piece::Word("=")) {
                self.native += 1;
            } else if is_foreign(statement) {
                self.foreign += 1;
            }
        }
    }

    /// A stray line, such as a note with no REM, is not enough.
    pub fn is_foreign(&self) -> bool {
        self.foreign > self.native && self.foreign * 20 > self.lines
    }
}

/// For a statement that has no `=`.
fn is_foreign(statement: &[&Piece]) -> bool {
    let first_word = statement.iter().find(|piece| matches!(piece, Piece::Word(_)));
    match (statement, first_word) {
        // The TRS-80's PRINT.
        ([Piece::Word("WEND"), next, ..], _) => **next != Piece::Word("'"),
        // The `=` of an assignment on the TRS-80, under CP/M and on MSX.
        ([Piece::Name(_), ..], Some(Piece::Word("ERR" | "XOR" | "OR"))) => true,
        ([Piece::Word("FOR"), ..], _) => true,
        ([Piece::Word("IF"), ..], _) => {
            !statement.iter().any(|piece| matches!(piece, Piece::Word("THEN" | "GOTO")))
        }
        // The older BASICs keep numbers as they were typed.
        _ => statement
            .windows(2)
            .any(|two| matches!(two, [Piece::Word(_), Piece::Char(b'0'..=b'9')])),
    }
}

/// The Color Computer and the Dragon put the program's length first, with the high byte first.
pub fn is_color_computer(program: &[u8]) -> bool {
    let Some((&length, rest)) = program.split_first_chunk() else { return false };
    rest.len() == usize::from(u16::from_be_bytes(length)) && rest.ends_with(&[0, 0, 0])
}
