//! Random expressions.

use crate::programs::Generator;

const EDGES: &[&str] = &[
    "32767",
    "32766",
    "(-32767 - 1)",
    "255",
    "256",
    "65536",
    "2147483647",
    "(-2147483647 - 1)",
    "16777215!",
    "16777216!",
    "16777217",
    "8388607.5",
    "4294967296!",
    "1E+38",
    "3E+38",
    "1D+308",
    "9007199254740992#",
    "1E-38",
    "32767.5",
    "(-32768.5)",
    "2147483647.5#",
    "9.2D+18",
];
const COMPARISONS: &[&str] = &["=", "<>", "<", "<=", ">", ">="];

impl Generator {
    fn is_wild(&mut self) -> bool {
        self.chance(self.wildness)
    }

    fn constant(&mut self) -> String {
        match self.dice.u8(..10) {
            _ if self.is_qb64 && self.is_wild() => self.sized_edge(),
            _ if self.is_wild() => self.pick(EDGES).to_owned(),
            0 if !self.is_whole => {
                self.pick(&[".5", "2.5", "1.25", ".1", "(-1.5)", "3.5#"]).to_owned()
            }
            1 => format!("(-{})", self.dice.u8(1..9)),
            2 => self.pick(&["31", "100", "253", "1000!", "4096", "40000"]).to_owned(),
            _ => self.dice.u8(..9).to_string(),
        }
    }

    /// A whole number that is mostly from 0 to 7.
    pub fn small(&mut self) -> String {
        match (self.dice.u8(..8), self.scope.counters.clone()) {
            _ if self.is_wild() => self.number(1),
            (0..=3, counters) if !counters.is_empty() => {
                self.pick(&counters) + self.pick(&["", "", " + 1", " - 1"])
            }
            (4, _) => format!("({} AND 7)", self.number(1)),
            (5, _) => format!("ABS({} MOD 8)", self.variable()),
            (6, _) => {
                let x = self.variable();
                format!("{x} - INT({x} / 7) * 7")
            }
            _ => self.dice.u8(..8).to_string(),
        }
    }

    pub fn variable(&mut self) -> String {
        self.pick(&self.scope.numbers.clone()).to_owned()
    }

    pub fn element(&mut self, (array, rank): (&str, usize)) -> String {
        format!("{array}({})", Vec::from_iter((0..rank).map(|_| self.small())).join(", "))
    }

    pub fn place(&mut self) -> String {
        match self.dice.u8(..12) {
            0 if !self.is_classic => format!("cells({}).{}", self.small(), self.pick(&["n", "x"])),
            1..=3 => {
                let array = self.pick(&self.scope.arrays.clone());
                self.element(array)
            }
            _ => self.variable(),
        }
    }

    /// A place with the type that a suffix stands for, if the scope has one.
    pub fn place_of(&mut self, suffix: char) -> Option<String> {
        if suffix == '$' {
            return Some(self.text_place());
        }
        let is_it =
            |place: &String| place.split('(').next().is_some_and(|name| name.ends_with(suffix));
        (0..6).map(|_| self.place()).find(is_it)
    }

    pub fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(25) {
            return match self.dice.u8(..8) {
                0..=2 => self.constant(),
                3 if !self.scope.counters.is_empty() => self.pick(&self.scope.counters.clone()),
                4 if depth > 0 => self.place(),
                _ => self.variable(),
            };
        }
        // A constant operand could make an error at compile time.
        let (a, b) =
            (format!("({} + {})", self.variable(), self.number(depth - 1)), self.number(depth - 1));
        let a = if self.chance(70) { self.place() } else { a };
        let divisor = if self.chance(15) {
            self.variable()
        } else {
            self.pick(&["2", "3", "4", "7", "10", "256", "(-1)"]).into()
        };
        match self.dice.u8(..20) {
            _ if self.is_qb64 && self.chance(25) => self.sized_operation(&a, &b),
            0..=4 => format!("({a} {} {b})", self.pick(&["+", "-"])),
            5 => format!("({b} {} {a})", self.pick(&["+", "-", "*"])),
            6 => format!("({a} * {b})"),
            7 | 8 => format!("({a} {} {divisor})", self.pick(&["\\", "MOD"])),
            9 => format!("{}({a} / {divisor})", self.pick(&["INT", "INT", "FIX"])),
            10 => format!("({a} - INT({a} / {divisor}) * {divisor})"),
            11 => format!("({a} {} {b})", self.pick(&["AND", "AND", "OR", "XOR", "EQV", "IMP"])),
            12 => {
                let functions = ["CLNG", "ABS", "SGN", "-", "CINT", "CSNG", "CDBL", "INT"];
                format!("{}({a})", self.pick(&functions[usize::from(self.is_classic)..]))
            }
            13 => format!("({})", self.condition(depth - 1)),
            14 if !self.is_whole => format!("({a} {})", self.pick(&["/ 4", "/ 3", "^ 2", "* .5"])),
            15 if !self.is_whole => format!("SQR(ABS({a} / {divisor}))"),
            16 => self.measure(depth - 1),
            17 if self.is_classic => format!("FNM!({a}, {divisor})"),
            17 | 18 => self
                .call(|name| name.ends_with(['%', '&', '!', '#']))
                .map_or(a, |(name, with)| format!("{name}({with})")),
            _ => format!("(NOT {a})"),
        }
    }

    fn measure(&mut self, depth: u32) -> String {
        match self.dice.u8(..if self.is_classic { 5 } else { 6 }) {
            0 => format!("LEN({})", self.text(depth)),
            1 => format!("ASC({} + \"x\")", self.text(depth)),
            2 => format!("ASC(MID$({}, {} + 1, 1))", self.text_place(), self.small()),
            3 => format!("INSTR(\"abc\", {})", self.short_text()),
            4 => format!("INSTR({} + 1, {}, {})", self.small(), self.text(depth), self.text(0)),
            _ => format!(
                "{}({})",
                self.pick(&["LBOUND", "UBOUND"]),
                self.pick(&self.scope.arrays.clone()).0
            ),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let comparison = self.pick(COMPARISONS);
        match self.dice.u8(..10) {
            0 | 1 if depth > 0 => {
                format!(
                    "({} {} {})",
                    self.condition(depth - 1),
                    self.pick(&["AND", "OR"]),
                    self.condition(depth - 1)
                )
            }
            2 if depth > 0 => format!("(NOT {})", self.condition(depth - 1)),
            3 => format!("{} {comparison} {}", self.text(depth), self.text(0)),
            4 => format!("{} {comparison} {}", self.short_text(), self.short_text()),
            5 => self.number(depth),
            _ => format!("{} {comparison} {}", self.variable(), self.number(depth)),
        }
    }

    pub fn text_place(&mut self) -> String {
        if self.chance(20) {
            format!("n$({})", self.small())
        } else {
            self.pick(&self.scope.strings.clone()).to_owned()
        }
    }

    /// At most one character.
    pub fn short_text(&mut self) -> String {
        match self.dice.u8(..6) {
            5 if !self.is_classic => {
                format!("{}({})", self.pick(&["UCASE$", "LCASE$"]), self.short_text())
            }
            0 => format!("CHR$(97 + {})", self.small()),
            1 => format!("{}({}, 1)", self.pick(&["LEFT$", "RIGHT$"]), self.text_place()),
            2 => self.pick(&["\"\"", "\"a\"", "\"c\""]).to_owned(),
            _ => format!("MID$({}, {} + 1, 1)", self.text_place(), self.small()),
        }
    }

    pub fn text(&mut self, depth: u32) -> String {
        match self.dice.u8(..if depth == 0 { 5 } else { 11 }) {
            0 => self.pick(&["\"ab\"", "\"abc\"", "\"cabbage\"", "\"abcabcabcabc\""]).to_owned(),
            1 => self.short_text(),
            2..=4 => self.text_place(),
            5 | 6 => format!("{} + {}", self.text(depth - 1), self.text(depth - 1)),
            7 => format!(
                "{}({}, {})",
                self.pick(&["LEFT$", "RIGHT$"]),
                self.text(depth - 1),
                self.small()
            ),
            8 => format!("MID$({}, {} + 1, {})", self.text(depth - 1), self.small(), self.small()),
            9 => format!("MID$(STR$({}), 2)", self.number(depth - 1)),
            _ => self
                .call(|name| name.ends_with('$'))
                .map_or("\"b\"".into(), |(name, with)| format!("{name}({with})")),
        }
    }

    /// The name of a procedure, and arguments for it, which often alias.
    pub fn call(&mut self, wanted: fn(&str) -> bool) -> Option<(String, String)> {
        let callable =
            (0..self.scope.procedures).filter(|&index| wanted(&self.procedures[index].name));
        let index = self.dice.choice(Vec::from_iter(callable))?;
        let arguments =
            self.procedures[index].parameters.clone().into_iter().map(|parameter| {
                match (parameter.strip_prefix('p').unwrap(), parameter.chars().last().unwrap()) {
                    (array, ')') => {
                        if array == "y&()" && self.scope.kind.is_some() && self.chance(50) {
                            "lv&()"
                        } else {
                            array
                        }
                        .to_owned()
                    }
                    (_, '$') if self.chance(40) => format!("({})", self.text(1)),
                    (_, suffix) => {
                        let place =
                            self.place_of(suffix).filter(|_| suffix == '$' || self.chance(70));
                        place.unwrap_or_else(|| {
                            format!("({} + {})", self.variable(), self.dice.u8(..3))
                        })
                    }
                }
            });
        let arguments = Vec::from_iter(arguments).join(", ");
        Some((self.procedures[index].name.clone(), arguments))
    }
}
