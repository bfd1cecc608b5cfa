//! One line of p-code, as text.
//!
//! Operands wait on a stack, and a statement goes on to the line as soon as its opcode comes.
//! `None` always means code that QuickBASIC cannot have written.

use qbide_abi::decimal::Number;

use super::opcodes::{self, Form};
use super::statements::choose;
use super::version::Version;
use super::{Names, Scope};
use crate::source::binary::literal;
use crate::source::binary::reader::Reader;

/// Far above the editor's 255, since `_` joins lines. It bounds the work that one opcode can ask.
const MAX_LENGTH: usize = 4096;
const END_OF_CODE: u16 = 0x09;

pub struct Line {
    pub text: Vec<u8>,
    /// A copy of a line of an `$INCLUDE` file.
    pub is_included: bool,
}

pub(super) enum Operand {
    Text(Vec<u8>),
    /// An argument that was left out, as the first of `LOCATE , 5`.
    Omitted,
    /// The same; but LOCATE and its kin put one before each argument that is there.
    Mark,
    /// `AS type`, and the column that it was typed in.
    Type(Vec<u8>, u16),
    /// One of CIRCLE's last three arguments, and which.
    Arc(Vec<u8>, usize),
}

pub(super) struct Writer<'a, 'b> {
    pub code: &'b mut Reader<'a>,
    pub version: Version,
    pub names: Names<'a>,
    pub scope: &'b mut Scope,
    pub text: Vec<u8>,
    pub stack: Vec<Operand>,
    /// The keyword of a statement that takes a list, while more items may come.
    pub open: Option<&'static str>,
    /// Whether that list has an item yet.
    pub has_item: bool,
    /// SHARED comes before the DIM, REDIM or COMMON that it follows in text.
    pub is_shared: bool,
    /// The current opcode's parameter.
    pub extra: u16,
}

pub fn peek_opcode(mut code: Reader, version: Version) -> Option<u16> {
    version.read_opcode(&mut code).map(|(opcode, _)| opcode)
}

impl Line {
    pub(super) fn read<'a>(
        code: &mut Reader<'a>,
        version: Version,
        names: Names<'a>,
        scope: &mut Scope,
    ) -> Option<Self> {
        let (text, stack) = (Vec::new(), Vec::new());
        let mut writer = Writer {
            code,
            version,
            names,
            scope,
            text,
            stack,
            open: None,
            has_item: false,
            is_shared: false,
            extra: 0,
        };
        let is_included = writer.start()?;
        while !matches!(
            peek_opcode(*writer.code, version)?,
            0x00..=0x05 | 0x34 | 0x35 | END_OF_CODE
        ) {
            let opcode = writer.read_opcode()?;
            writer.step(opcode)?;
        }
        let mut text = writer.text;
        if !text.trim_ascii().is_empty() {
            text.truncate(text.trim_ascii_end().len());
        }
        let is_whole = writer.stack.is_empty() && !text.iter().any(|byte| b"\r\n".contains(byte));
        is_whole.then_some(Self { text, is_included })
    }

    /// Whether a section has no more lines. Watch expressions may follow.
    pub(super) fn is_last(code: Reader, version: Version) -> bool {
        peek_opcode(code, version) == Some(END_OF_CODE)
    }
}

impl Writer<'_, '_> {
    /// Sets [`Self::extra`] too.
    pub fn read_opcode(&mut self) -> Option<u16> {
        let opcode;
        (opcode, self.extra) = self.version.read_opcode(self.code)?;
        Some(opcode)
    }

    /// Types are numbered INTEGER, LONG, SINGLE, DOUBLE, STRING and CURRENCY, from 1.
    pub fn get_suffix(&self, type_number: u16) -> Option<&'static str> {
        choose(&["", "%", "&", "!", "#", "$", "@"], self.version.renumber_type(type_number))
    }

    /// The label and the indentation. Tells whether the line is an included one.
    fn start(&mut self) -> Option<bool> {
        let kind = self.read_opcode()?;
        match kind {
            0x00 | 0x01 => {}
            0x02 | 0x03 => drop(self.code.word()?),
            0x04 | 0x05 | 0x34 | 0x35 => {
                self.code.word()?;
                self.text = self.name()?;
                let is_number = matches!(self.text[0], b'0'..=b'9' | b'.');
                self.write(if is_number { b" " } else { b": " })?;
            }
            _ => return None,
        }
        let blanks = if kind & 1 == 1 { self.code.word()? } else { self.extra };
        self.pad_to(self.text.len() + usize::from(blanks))?;
        Some(matches!(kind, 0x02 | 0x03 | 0x34 | 0x35))
    }

    fn step(&mut self, opcode: u16) -> Option<()> {
        match opcodes::form(opcode) {
            Some(Form::Value(template)) => {
                let text = self.fill(template)?;
                self.push(text)
            }
            Some(Form::Statement(template)) => self.statement(template),
            Some(Form::Store(template)) => {
                let first = self.stack.len().checked_sub(template.matches('_').count())?;
                self.stack[first..].rotate_right(1);
                self.statement(template)
            }
            Some(Form::Item(keyword, template)) => {
                let text = self.fill(template)?;
                self.item(keyword, &text)
            }
            None => match opcode {
                0x164..=0x16D => self.constant(opcode),
                _ => self.irregular(opcode),
            },
        }
    }

    fn constant(&mut self, opcode: u16) -> Option<()> {
        let code = &mut *self.code;
        // A LONG needs its suffix only if it would fit an INTEGER.
        let suffix = |value: u32, limit: u32| if value <= limit { "&" } else { "" };
        let text = match opcode {
            0x164 => self.extra.to_string(),
            0x165 => code.word()?.cast_signed().to_string(),
            0x166 => code.long().map(|v| format!("{}{}", v.cast_signed(), suffix(v, 0x7FFF)))?,
            0x167 => format!("&H{:X}", code.word()?),
            0x168 => code.long().map(|v| format!("&H{v:X}{}", suffix(v, 0xFFFF)))?,
            0x169 => format!("&O{:o}", code.word()?),
            0x16A => code.long().map(|v| format!("&O{v:o}{}", suffix(v, 0xFFFF)))?,
            0x16B => float(Number::Single(f32::from_le_bytes(code.array()?)))?,
            0x16C => float(Number::Double(f64::from_le_bytes(code.array()?)))?,
            _ => {
                let string = [b"\"", padded(code)?, b"\""].concat();
                return self.push(string);
            }
        };
        self.push(text.into())
    }

    /// Fills in a template, as [`opcodes`] describes.
    pub fn fill(&mut self, template: &str) -> Option<Vec<u8>> {
        let mut operands = self.pop_many(template.matches('_').count())?.into_iter();
        let mut text = Vec::new();
        for byte in template.bytes() {
            match byte {
                b'_' => text.extend(operands.next()?),
                b'@' => text.extend(self.name()?),
                b'%' => text.extend(self.get_suffix(self.extra)?.bytes()),
                b'~' => drop(self.code.word()?),
                _ => text.push(byte),
            }
        }
        Some(text)
    }

    pub fn name(&mut self) -> Option<Vec<u8>> {
        self.names.get(self.code.word()?)
    }

    pub fn push(&mut self, text: Vec<u8>) -> Option<()> {
        (text.len() <= MAX_LENGTH).then(|| self.stack.push(Operand::Text(text)))
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        match self.stack.pop()? {
            Operand::Text(text) => Some(text),
            Operand::Omitted | Operand::Mark => Some(Vec::new()),
            Operand::Type(..) | Operand::Arc(..) => None,
        }
    }

    /// In the order that they were pushed.
    pub fn pop_many(&mut self, count: usize) -> Option<Vec<Vec<u8>>> {
        let mut operands = (0..count).map(|_| self.pop()).collect::<Option<Vec<_>>>()?;
        operands.reverse();
        Some(operands)
    }

    pub fn write(&mut self, text: &[u8]) -> Option<()> {
        self.text.extend(text);
        (self.text.len() <= MAX_LENGTH).then_some(())
    }

    pub fn pad_to(&mut self, column: usize) -> Option<()> {
        self.write(&b" ".repeat(column.saturating_sub(self.text.len())))
    }

    pub fn statement(&mut self, template: &str) -> Option<()> {
        let text = self.fill(template)?;
        self.finish(&text)
    }

    /// Writes the end of a statement, less the commas of any last arguments that were left out.
    pub fn finish(&mut self, mut text: &[u8]) -> Option<()> {
        while let Some(shorter) = text.strip_suffix(b", ") {
            text = shorter;
        }
        self.open = None;
        self.write(text)
    }

    /// Starts a statement that takes a list.
    pub fn begin(&mut self, keyword: &'static str) -> Option<()> {
        (self.open, self.has_item) = (Some(keyword), false);
        let shared = if std::mem::take(&mut self.is_shared) { " SHARED" } else { "" };
        self.write([keyword, shared].concat().as_bytes())
    }

    /// Adds to the open list, or to a new statement of `keyword` if there is none.
    pub fn item(&mut self, keyword: &'static str, text: &[u8]) -> Option<()> {
        if self.open.is_none() {
            self.begin(keyword)?;
        }
        let comma: &[u8] = if std::mem::replace(&mut self.has_item, true) { b", " } else { b" " };
        self.write(&[comma, text].concat())
    }
}

fn float(number: Number) -> Option<String> {
    number.as_double().is_finite().then(|| literal::exact(number))
}

/// Counted bytes, which are padded to whole words.
pub fn padded<'a>(code: &mut Reader<'a>) -> Option<&'a [u8]> {
    let bytes = code.counted()?;
    code.take(bytes.len() % 2)?;
    Some(bytes)
}

pub fn commas(items: &[Vec<u8>]) -> Vec<u8> {
    items.join(&b", "[..])
}
