//! The opcodes that declare variables, types and procedures.

use super::Names;
use super::line::{Operand, Writer, commas, padded, peek_opcode};
use super::statements::choose;
use super::version::{DIM_ITEM, Version};
use crate::source::binary::reader::Reader;

const TYPES: [&str; 7] = ["ANY", "INTEGER", "LONG", "SINGLE", "DOUBLE", "STRING", "CURRENCY"];
const DEFTYPES: [&str; 6] = ["DEFINT", "DEFLNG", "DEFSNG", "DEFDBL", "DEFSTR", "DEFCUR"];

/// What DEFtype, `$STATIC` and `$DYNAMIC` have set.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// For each letter, an index into [`DEFTYPES`].
    types: [usize; 26],
    pub is_dynamic: bool,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { types: [2; 26], is_dynamic: false }
    }
}

impl Defaults {
    /// The lines that turn `before` into these settings. `$DYNAMIC` is never a hidden line.
    pub fn changes_from(self, before: Self) -> impl Iterator<Item = Vec<u8>> {
        let storage = (before.is_dynamic && !self.is_dynamic).then(|| b"REM $STATIC".to_vec());
        storage.into_iter().chain((0..DEFTYPES.len()).filter_map(move |kind| {
            deftype(kind, |letter| self.types[letter] == kind && before.types[letter] != kind)
        }))
    }
}

/// `None` if there is no such type, or no letter is `chosen`.
fn deftype(kind: usize, chosen: impl Fn(usize) -> bool) -> Option<Vec<u8>> {
    let letters: Vec<_> = (b'A'..=b'Z').filter(|letter| chosen((letter - b'A').into())).collect();
    let range = |run: &[u8]| match *run {
        [first, .., last] => vec![first, b'-', last],
        _ => run.to_vec(),
    };
    let ranges: Vec<_> = letters.chunk_by(|one, next| one + 1 == *next).map(range).collect();
    let keyword = DEFTYPES.get(kind).filter(|_| !ranges.is_empty())?;
    Some([keyword.as_bytes(), b" ", &commas(&ranges)].concat())
}

impl Writer<'_, '_> {
    pub(super) fn declaration(&mut self, opcode: u16) -> Option<()> {
        match opcode {
            0x0D if self.peek_after(1) == Some(DIM_ITEM) => self.variable("DIM", false),
            0x0D => self.variable(self.open?, false),
            0x0E | 0x10 => match self.peek_after(2)? {
                DIM_ITEM => self.variable("DIM", true),
                0x1C => self.variable("REDIM", true),
                0x1A8 => self.variable("REDIM PRESERVE", true),
                // QuickBASIC 4.0 also has 0x10 for an array that is an operand.
                _ if opcode == 0x10 && self.is_declaring() => self.variable(self.open?, true),
                _ => self.element(),
            },
            0x15 | 0x16 | 0x17C => {
                let operand = self.as_type(opcode)?;
                self.push_operand(operand)
            }
            0x19 => {
                self.statement("@")?;
                let opcode = self.read_opcode()?;
                let declared = self.as_type(opcode)?;
                self.write_type(Some(declared))
            }
            0x1A => {
                self.is_shared = true;
                Some(())
            }
            0x1B => self.default_type(),
            // The item has just been written.
            0x1C | 0x1A8 | DIM_ITEM => self.open.map(drop),
            // An array in a TYPE.
            0x17E => {
                let count = self.code.word()?;
                let bounds = commas(&self.pop_bounds(count)?);
                self.push(bounds)?;
                self.statement("@(_)")?;
                let opcode = self.read_opcode()?;
                let declared = self.as_type(opcode)?;
                self.write_type(Some(declared))
            }
            0x1E => self.code.word().and_then(|_| self.begin("SHARED")),
            0x1F => self.code.word().and_then(|_| self.begin("STATIC")),
            0x17D => self.code.word().and_then(|_| self.begin("DIM")),
            0x23 => self.begin("CONST"),
            0xA5 => self.common(),
            0x44 | 0x45 | 0x58 | 0x76 => self.header(opcode),
            0x51 => self.statement(&format!("END {}", self.scope.procedure?)),
            0x55 => self.statement(&format!("EXIT {}~", self.scope.procedure.unwrap_or("DEF"))),
            _ => None,
        }
    }

    pub(super) fn variable(&mut self, keyword: &'static str, is_array: bool) -> Option<()> {
        let declared = self.pop_type();
        let count = if is_array { Some(self.code.word()?) } else { None };
        let mut text = self.fill("@%")?;
        if let Some(count) = count {
            let mut inside = match keyword {
                "COMMON" | "SHARED" | "STATIC" => self.pop_many(count.into())?,
                _ => self.pop_bounds(count)?,
            };
            // COMMON, SHARED and STATIC give at most the number of dimensions.
            inside.retain(|operand| !operand.is_empty());
            text.extend([b"(", &commas(&inside)[..], b")"].concat());
        }
        self.item(keyword, &text)?;
        self.write_type(declared)
    }

    /// `count` operands, as pairs of a lower and an upper bound.
    fn pop_bounds(&mut self, count: u16) -> Option<Vec<Vec<u8>>> {
        self.pop_many(count.into())?.chunks(2).map(bounds).collect()
    }

    /// Whether an opcode has started a statement whose items are declarations.
    fn is_declaring(&self) -> bool {
        self.version != Version::QuickBasic40
            || matches!(self.open, Some("COMMON" | "SHARED" | "STATIC"))
    }

    /// The opcode that follows the next `word_count` words.
    fn peek_after(&self, word_count: usize) -> Option<u16> {
        peek_opcode(Reader(self.code.0.get(2 * word_count..)?), self.version)
    }

    fn as_type(&mut self, opcode: u16) -> Option<Operand> {
        /// In QuickBASIC 4.0, the other bits are the length of a fixed string.
        const HAS_LENGTH: u16 = 0x8000;
        // The only other length that a fixed string can have is a constant's name.
        let numeral_length = if self.version == Version::Pds7 { 7 } else { 6 };
        let number = self.code.word()?;
        let name = match opcode {
            0x16 if number & HAS_LENGTH != 0 => format!("STRING * {}", number - HAS_LENGTH).into(),
            0x15 | 0x16 => self.type_name(number)?,
            0x17C if number == numeral_length => format!("STRING * {}", self.code.word()?).into(),
            0x17C => [b"STRING * ", &self.name()?[..]].concat(),
            _ => return None,
        };
        Some(Operand::Type(name, self.code.word()?))
    }

    fn type_name(&self, number: u16) -> Option<Vec<u8>> {
        choose(&TYPES, self.version.renumber_type(number))
            .map(Vec::from)
            .or_else(|| self.names.get(number))
    }

    fn pop_type(&mut self) -> Option<Operand> {
        self.stack.pop_if(|operand| matches!(operand, Operand::Type(..)))
    }

    fn write_type(&mut self, declared: Option<Operand>) -> Option<()> {
        let Some(Operand::Type(name, column)) = declared else { return Some(()) };
        self.pad_to(usize::from(column).max(self.text.len() + 1))?;
        self.write(&[b"AS ", &name[..]].concat())
    }

    /// A is the top bit of a long word, whose lowest bits give the type.
    fn default_type(&mut self) -> Option<()> {
        self.code.word()?;
        let bits = self.code.long()?;
        let kind = usize::from(self.version.renumber_type(bits as u16 & 0x3F)).checked_sub(1)?;
        let chosen = |letter: usize| bits << letter >> 31 == 1;
        self.finish(&deftype(kind, chosen)?)?;
        for letter in (0..26).filter(|&letter| chosen(letter)) {
            self.scope.defaults.types[letter] = kind;
        }
        Some(())
    }

    fn common(&mut self) -> Option<()> {
        self.code.word()?;
        self.begin("COMMON")?;
        match self.code.word()? {
            Names::NONE => Some(()),
            block => self.write(&[b" /", &self.names.get(block)?[..], b"/"].concat()),
        }
    }

    /// DECLARE, DEF FN, FUNCTION or SUB.
    fn header(&mut self, opcode: u16) -> Option<()> {
        const NO_LIST: u16 = 0xFFFF;
        let (is_declare, is_def) = (opcode == 0x44, opcode == 0x45);
        let mut fields = Reader(padded(self.code)?);
        fields.take(if is_def { 2 } else { 0 })?;
        let (name, [result, flags], count) = (fields.word()?, fields.array()?, fields.word()?);
        let keyword = choose(&["SUB", "FUNCTION", "DEF"], (flags & 3).checked_sub(1)?)?;
        let listed = 0..if count == NO_LIST { 0 } else { count };
        let parameters: Vec<_> =
            listed.map(|_| self.parameter(&mut fields)).collect::<Option<_>>()?;

        let mut text = format!("{}{keyword} ", when(is_declare, "DECLARE ")).into_bytes();
        text.extend(self.names.get(name)?);
        if result & 0x80 != 0 {
            text.extend(self.get_suffix((result & 7).into())?.bytes());
        }
        if is_declare {
            text.extend(when(flags & 0x80 != 0, " CDECL").bytes());
            if let alias @ [_, ..] = fields.take(usize::from(flags >> 2 & 0x1F))? {
                text.extend([b" ALIAS \"", alias, b"\""].concat());
            }
        }
        if !parameters.is_empty() || (is_declare && count == 0) {
            text.extend([b" (", &commas(&parameters)[..], b")"].concat());
        }
        if !is_declare && !is_def {
            self.scope.procedure = Some(keyword);
            text.extend(when(self.scope.is_static, " STATIC").bytes());
        }
        self.finish(&text)
    }

    fn parameter(&self, fields: &mut Reader) -> Option<Vec<u8>> {
        let (name, mode, type_number) = (fields.word()?, fields.word()?, fields.word()?);
        fields.take(if self.version == Version::Pds7 { 2 } else { 0 })?;
        let has = |bit: u16| mode & bit != 0;
        let mut text =
            [when(has(0x1000), "BYVAL "), when(has(0x800), "SEG ")].concat().into_bytes();
        text.extend(self.names.get(name)?);
        if has(0x200) {
            text.extend(self.get_suffix(type_number)?.bytes());
        }
        text.extend(when(has(0x400), "()").bytes());
        if has(0x2000) {
            text.extend([b" AS ", &self.type_name(type_number)?[..]].concat());
        }
        Some(text)
    }
}

/// A lower bound, perhaps left out, and an upper one.
fn bounds(pair: &[Vec<u8>]) -> Option<Vec<u8>> {
    match pair {
        [lower, upper] if lower.is_empty() => Some(upper.clone()),
        [_, _] => Some(pair.join(&b" TO "[..])),
        _ => None,
    }
}

fn when(is_wanted: bool, text: &str) -> &str {
    if is_wanted { text } else { "" }
}
