//! The opcodes that no template describes, other than declarations.

use super::line::{Operand, Writer, commas, padded};
use super::version::Version;
use crate::source::binary::reader::Reader;

impl Writer<'_, '_> {
    pub(super) fn irregular(&mut self, opcode: u16) -> Option<()> {
        match opcode {
            0x07 => {
                self.finish(b":")?;
                let column = self.code.word()?;
                self.pad_to(column.into())
            }
            0x0A | 0x21 | 0x22 | 0x97 | 0x99 | 0xA6 | 0xE3 => self.stored_text(opcode),
            0x0C if self.open == Some("CONST") => {
                let text = self.fill("@% = _")?;
                self.item("CONST", &text)
            }
            0x0C => self.statement("@% = _"),
            0x0F => self.element().and_then(|()| self.assign()),
            0x12 => {
                let field = self.fill("_.@%")?;
                self.push(field).and_then(|()| self.assign())
            }
            0x13 => self.field_element(),
            0x14 => self.field_element().and_then(|()| self.assign()),
            0x18 | 0x172 => self.push_operand(Operand::Omitted),
            0x173 => self.push_operand(Operand::Mark),
            0x37 => self.call("CALL "),
            0x38 => self.call(""),
            0x39 => self.call("CALLS "),
            0x49 | 0x4C => self.otherwise(opcode),
            0x67 => self.on_error("ON ERROR"),
            0x199 => self.on_error("ON LOCAL ERROR"),
            0x68 => self.computed_jump("ON _ GOSUB "),
            0x69 => self.computed_jump("ON _ GOTO "),
            0x7D | 0x8F..=0x96 | 0xFF => self.print(opcode),
            0xC3 => self.begin("LPRINT"),
            0xFE => self.begin("WRITE"),
            0x7E..=0x80 => {
                let argument = self.pop()?;
                self.push_operand(Operand::Arc(argument, usize::from(0x80 - opcode)))
            }
            0x83 => self.second_corner("-(_, _)"),
            0x84 => self.second_corner("-STEP(_, _)"),
            0x9F | 0xA0 => self.circle(opcode == 0xA0),
            0xB5 => self.put_image(),
            0xBB..=0xBE => self.draw_line(opcode - 0xBB),
            0x87..=0x89 | 0xB6 | 0xC0 => self.input(opcode),
            0xA1 => self.arguments("CLEAR"),
            0xA2 => self.arguments("CLOSE"),
            0xA4 => self.arguments("COLOR"),
            0xAC if self.version == Version::Pds7 => {
                self.pop().and_then(|array| self.item("ERASE", &array))
            }
            0xAC => self.arguments("ERASE"),
            0xC1 => self.arguments("LOCATE"),
            0xE7 => self.arguments("SCREEN"),
            0xB8 => {
                let setting = self.code.word()?;
                self.statement(choose(&["KEY OFF", "KEY ON", "KEY LIST"], setting)?)
            }
            0xC2 => self.lock("LOCK"),
            0xF2 => self.lock("UNLOCK"),
            0xC9 | 0xCA => self.open_file(opcode == 0xCA),
            0x108 => {
                let functions = ["CINT(_)", "CLNG(_)", "CSNG(_)", "CDBL(_)", "CCUR(_)"];
                let text = self.fill(choose(&functions, self.extra.checked_sub(1)?)?)?;
                self.push(text)
            }
            _ => self.declaration(opcode),
        }
    }

    pub(super) fn push_operand(&mut self, operand: Operand) -> Option<()> {
        self.stack.push(operand);
        Some(())
    }

    /// Comments, metacommands, DATA, and lines that QuickBASIC could not parse.
    fn stored_text(&mut self, opcode: u16) -> Option<()> {
        let mut stored = Reader(padded(self.code)?);
        let first = if matches!(opcode, 0x0A | 0x97 | 0xA6) { stored.word()? } else { 0 };
        let keyword = match opcode {
            0x21 => "$STATIC",
            0x22 => "$DYNAMIC",
            0x97 => self.pad_to(first.into()).map(|()| "'")?,
            0x99 => "$INCLUDE: '",
            0xA6 => "DATA",
            0xE3 => "REM",
            _ => "",
        };
        if matches!(opcode, 0x21 | 0x22) {
            self.scope.defaults.is_dynamic = opcode == 0x22;
        }
        self.finish(keyword.as_bytes())?;
        loop {
            self.write(stored.take_while(|byte| byte != 0 && byte != b'\r'))?;
            if !stored.eat(b"\r") {
                return Some(());
            }
            // A run of one character.
            let [count, byte] = stored.array()?;
            self.write(&[byte].repeat(count.into()))?;
        }
    }

    /// An array element or a function call.
    pub(super) fn element(&mut self) -> Option<()> {
        const NO_PARENTHESES: u16 = 0x8000;
        let count = self.code.word()?;
        let name = self.fill("@%")?;
        if count == NO_PARENTHESES {
            return self.push(name);
        }
        let subscripts = commas(&self.pop_many(count.into())?);
        self.push([&name, &b"("[..], &subscripts, b")"].concat())
    }

    /// An element of an array in a record.
    fn field_element(&mut self) -> Option<()> {
        let record = self.pop()?;
        self.element()?;
        let element = self.pop()?;
        self.push([record, element].join(&b'.'))
    }

    fn assign(&mut self) -> Option<()> {
        let (target, value) = (self.pop()?, self.pop()?);
        self.finish(&[target, value].join(&b" = "[..]))
    }

    fn call(&mut self, keyword: &str) -> Option<()> {
        let count = self.code.word()?;
        let template = match (count, keyword) {
            (0, _) => return self.statement(&format!("{keyword}@")),
            (_, "") => "@ _",
            _ => "@(_)",
        };
        let arguments = self.pop_many(count.into())?;
        self.push(commas(&arguments))?;
        self.statement(&format!("{keyword}{template}"))
    }

    fn otherwise(&mut self, opcode: u16) -> Option<()> {
        if self.text.last().is_some_and(|&last| last != b' ') {
            self.write(b" ")?;
        }
        self.statement(if opcode == 0x49 { "ELSE ~" } else { "ELSE " })
    }

    fn on_error(&mut self, keywords: &str) -> Option<()> {
        let action = if self.code.eat(&[0xFE, 0xFF]) { "RESUME NEXT" } else { "GOTO @" };
        self.statement(&format!("{keywords} {action}"))
    }

    fn computed_jump(&mut self, template: &str) -> Option<()> {
        let count = self.code.word()? / 2;
        let labels = (0..count).map(|_| self.name()).collect::<Option<Vec<_>>>()?;
        self.statement(template)?;
        self.write(&commas(&labels))
    }

    /// A part of PRINT, LPRINT or WRITE. Only PRINT has no opcode of its own.
    fn print(&mut self, opcode: u16) -> Option<()> {
        if self.open.is_none() {
            self.begin("PRINT")?;
        }
        let text = self.fill(match opcode {
            0x7D | 0x94 => " _,",
            0x8F => " SPC(_)",
            0x90 => " TAB(_)",
            // A separator with no expression before it, which includes that after TAB or SPC.
            0x91 | 0x92 => {
                let gap = if self.text.ends_with(b")") { "" } else { " " };
                return self
                    .write([gap, if opcode == 0x91 { "," } else { ";" }].concat().as_bytes());
            }
            0x93 => return self.statement(" "),
            0x95 => " _;",
            0x96 => return self.statement(" _"),
            _ => " USING _;",
        })?;
        self.write(&text)
    }

    /// A part of INPUT or LINE INPUT.
    fn input(&mut self, opcode: u16) -> Option<()> {
        match opcode {
            // The file waits on the stack until it is known which of the two reads it.
            0x87 => self.fill("_,").and_then(|file| self.push(file)),
            0x88 => self.statement(""),
            0x89 => {
                let flags = *padded(self.code)?.first()?;
                self.prompt("INPUT", flags.into())
            }
            0xB6 => {
                let variable = self.pop()?;
                if self.open.is_none() {
                    self.prompt("INPUT", 0)?;
                }
                self.item("INPUT", &variable)
            }
            _ => {
                let (variable, flags) = (self.pop()?, self.code.word()?);
                self.prompt("LINE INPUT", flags)?;
                self.finish(&[b" ", &variable[..]].concat())
            }
        }
    }

    fn prompt(&mut self, keyword: &'static str, flags: u16) -> Option<()> {
        let (has_comma, keeps_line, has_prompt) = (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0);
        self.begin(keyword)?;
        if keeps_line {
            self.write(b" ;")?;
        }
        let text = self.fill(match (has_prompt, has_comma) {
            (true, true) => " _,",
            (true, false) => " _;",
            (false, _) if self.stack.is_empty() => "",
            (false, _) => " _",
        })?;
        self.write(&text)
    }

    fn arguments(&mut self, keyword: &str) -> Option<()> {
        let first = self.stack.len().checked_sub(self.code.word()?.into())?;
        let mut given = self.stack.split_off(first);
        given.retain(|operand| !matches!(operand, Operand::Mark));
        let blanks = vec!["_"; given.len()].join(", ");
        self.stack.append(&mut given);
        self.statement(&format!("{keyword} {blanks}"))
    }

    /// Joins the first corner, if there is one.
    fn second_corner(&mut self, template: &str) -> Option<()> {
        let second = self.fill(template)?;
        let first = if self.stack.is_empty() { Vec::new() } else { self.pop()? };
        self.push([first, second].concat())
    }

    fn circle(&mut self, has_color: bool) -> Option<()> {
        let mut arc = [const { Vec::new() }; 3];
        while let Some(Operand::Arc(argument, place)) =
            self.stack.pop_if(|operand| matches!(operand, Operand::Arc(..)))
        {
            arc[place] = argument;
        }
        self.stack.extend(arc.map(Operand::Text));
        self.statement(if has_color { "CIRCLE _, _, _, _, _, _" } else { "CIRCLE _, _, , _, _, _" })
    }

    fn put_image(&mut self) -> Option<()> {
        let action = match self.code.word()? {
            0xFFFF => "",
            action => choose(&["OR", "AND", "PRESET", "PSET", "XOR"], action)?,
        };
        self.statement(&format!("PUT _, _, {action}"))
    }

    /// Bit 0 of `given` is the colour, and bit 1 the style.
    fn draw_line(&mut self, given: u16) -> Option<()> {
        let [color, style] = [1, 2].map(|bit| if given & bit == 0 { "" } else { "_" });
        let shape = choose(&["", "B", "BF"], self.code.word()?)?;
        self.statement(&format!("LINE _, {color}, {shape}, {style}"))
    }

    fn lock(&mut self, keyword: &str) -> Option<()> {
        let range = match self.code.word()? & !1 {
            0x0000 => "",
            // A first record that was left out is stored as 1.
            0x0002 | 0x4002 => ", _ TO _",
            0x8002 => ", _",
            _ => return None,
        };
        self.statement(&format!("{keyword} _{range}"))
    }

    fn open_file(&mut self, has_length: bool) -> Option<()> {
        let [mode, rights] = self.code.array()?;
        let mode = match mode {
            0x00 => "",
            0x01 => " FOR INPUT",
            0x02 => " FOR OUTPUT",
            0x04 => " FOR RANDOM",
            0x08 => " FOR APPEND",
            0x20 => " FOR BINARY",
            _ => return None,
        };
        let accesses = ["", " ACCESS READ", " ACCESS WRITE", " ACCESS READ WRITE"];
        let locks = ["", " LOCK READ WRITE", " LOCK WRITE", " LOCK READ", " SHARED"];
        let (access, lock) = (choose(&accesses, rights & 15)?, choose(&locks, rights >> 4)?);
        let length = if has_length { " LEN = _" } else { "" };
        self.statement(&format!("OPEN _{mode}{access}{lock} AS _{length}"))
    }
}

pub fn choose(choices: &[&'static str], index: impl Into<usize>) -> Option<&'static str> {
    choices.get(index.into()).copied()
}
