//! Random statements.

use crate::programs::Generator;

const SPEND: &str = "fuel% = fuel% + 1";

impl Generator {
    pub fn statements(&mut self, most: usize, depth: u32) {
        for _ in 0..self.dice.usize(1..=most) {
            if depth > 0 && self.chance(40) {
                self.compound(depth - 1);
            } else {
                self.numbered(Self::simple);
            }
        }
    }

    fn simple(&mut self) -> String {
        match self.dice.u8(..24) {
            _ if self.is_qb64 && self.chance(10) => self.sized_kernel(),
            0..=2 => {
                let variable = self.variable();
                format!(
                    "{variable} = {variable} {} {}",
                    self.pick(&["+", "+", "-", "*"]),
                    self.number(0)
                )
            }
            3 | 4 => format!("PRINT {}; {}", self.number(2), self.text(1)),
            5..=7 => self.text_statement(),
            8 => {
                let suffix = self.pick(&['%', '!', '&', '$']);
                let places = self.place_of(suffix).zip(self.place_of(suffix));
                let other = if self.is_classic { "SWAP a%, v%(1)" } else { "SWAP r, cells(1)" };
                // Several of qb64's suffixes end alike, and a sized name has two letters or more.
                let is_classic_name =
                    |place: &str| !self.is_qb64 || place.find(['%', '&', '!', '$']) == Some(1);
                let places = places.filter(|(a, b)| is_classic_name(a) && is_classic_name(b));
                places.map_or(other.into(), |(a, b)| format!("SWAP {a}, {b}"))
            }
            9 | 10 if !self.scope.routines.is_empty() => {
                let [first, second] = [(); 2].map(|()| self.pick(&self.scope.routines.clone()));
                if self.chance(75) {
                    format!("GOSUB {first}")
                } else {
                    format!("ON {} GOSUB {first}, {second}", self.small())
                }
            }
            11..=13 if !self.is_classic => {
                let call = self.call(|name| name.ends_with(|last: char| last.is_ascii_digit()));
                call.map_or_else(
                    || format!("cells({}) = r", self.small()),
                    |(name, with)| format!("CALL {name}({with})"),
                )
            }
            14 => format!("IF {} THEN {} = {}", self.condition(1), self.variable(), self.number(1)),
            15 if !self.is_classic && self.chance(40) => self.rare(),
            16 if self.chance(40) => format!("READ {}", self.place()),
            17 if !self.scope.counters.is_empty() => {
                let (counter, (array, rank)) = (
                    self.scope.counters[self.scope.counters.len() - 1].clone(),
                    self.pick(&self.scope.arrays.clone()),
                );
                let (first, neighbour) =
                    (if rank == 2 { "1, " } else { "" }, self.pick(&["- 1", "- 1", "+ 1"]));
                format!(
                    "{array}({first}{counter}) = {array}({first}{counter} {neighbour}) + {}",
                    self.number(1)
                )
            }
            23 if self.chance(40) => self.observe_sign_of_zero(),
            21 | 22 if self.looks_outside => self.outside(),
            11..=13 | 18..=20 if self.scope.counters.len() < 2 => self.kernel(),
            _ => format!("{} = {}", self.place(), self.number(3)),
        }
    }

    /// A statement whose result would depend on the sign of a zero, if that were visible.
    fn observe_sign_of_zero(&mut self) -> String {
        let product = format!("({} AND 1) * -3!", self.variable());
        match self.dice.u8(..3) {
            0 => format!("RANDOMIZE {product}: PRINT RND(1)"),
            1 => format!("PRINT ({product}) ^ -1"),
            _ => format!("PRINT ASC(RIGHT$(MKS$({product}), 1))"),
        }
    }

    fn text_statement(&mut self) -> String {
        match (self.dice.u8(..5), self.text_place()) {
            (_, place) if place == "ch$" => format!("ch$ = {}", self.short_text()),
            (0, place) => {
                format!("MID$({place}, {} + 1, {}) = {}", self.small(), self.small(), self.text(1))
            }
            (1, place) => format!("{place} = {place} + {}", self.short_text()),
            (2, place) => format!(
                "IF LEN({place}) < 40 THEN {place} = {place} + {} + {}",
                self.text(0),
                self.text(1)
            ),
            (_, place) => format!("{place} = LEFT$({}, 30)", self.text(2)),
        }
    }

    fn rare(&mut self) -> String {
        match self.dice.u8(..6) {
            0 => format!("REDIM PRESERVE y&(5 + ({} AND 3))", self.variable()),
            1 => format!("ERASE {}", self.pick(&["v%", "w!", "y&", "n$"])),
            2 => "REDIM y&(1 TO 9)".into(),
            3 => format!("IF {} THEN ERROR 50", self.condition(0)),
            4 => format!("PRINT CVL(MKS$({}))", self.variable()),
            _ => format!("r = cells({})", self.small()),
        }
    }

    fn compound(&mut self, depth: u32) {
        let (label, condition) = (self.new_label(), self.condition(2));
        match self.dice.u8(..10) {
            0..=3 => self.for_loop(depth),
            4 | 5 if self.is_classic => {
                let end = self.new_label();
                self.line(format!("IF {condition} THEN {label}"));
                self.statements(2, depth);
                self.line(format!("GOTO {end}\n{label} REM"));
                self.statements(2, depth);
                self.line(format!("{end} REM"));
            }
            4 | 5 => {
                self.line(format!("{label} IF {condition} THEN"));
                self.statements(2, depth);
                self.line("ELSE");
                self.statements(2, depth);
                self.line("END IF");
            }
            6 if self.is_coco => self.tangle(label, &condition, depth),
            6 if self.is_classic => {
                self.line(format!("WHILE {condition}\n{SPEND}: IF fuel% > 100 THEN {label}"));
                self.statements(3, depth);
                self.line(format!("WEND\n{label} REM"));
            }
            6 => {
                self.line(format!(
                    "{label} DO WHILE {condition}\n{SPEND}: IF fuel% > 100 THEN EXIT DO"
                ));
                self.statements(3, depth);
                self.line("LOOP");
            }
            7 => self.tangle(label, &condition, depth),
            8 if !self.is_classic => {
                let selector = self.small();
                self.line(format!("SELECT CASE {selector}"));
                for case in ["0", "1, 5", "2 TO 3", "IS > 6", "4", "ELSE"] {
                    self.line(format!("CASE {case}"));
                    self.statements(1, 0);
                }
                self.line("END SELECT");
            }
            _ => {
                let (end, selector) = (self.new_label(), self.small());
                self.line(format!("ON {selector} GOTO {label}, {end}"));
                self.statements(2, depth);
                self.line(format!("{label} REM"));
                self.statements(1, depth);
                self.line(format!("{end} REM"));
            }
        }
    }

    /// A loop made of GOTOs, which may also be entered in the middle.
    fn tangle(&mut self, top: usize, condition: &str, depth: u32) {
        let middle = self.new_label();
        if self.chance(50) {
            let entering = self.condition(0);
            self.line(format!("IF {entering} THEN {middle}"));
        }
        self.line(format!("{top} REM"));
        self.statements(2, depth);
        self.line(format!("{middle} {SPEND}"));
        self.statements(1, depth);
        self.line(format!("IF fuel% < 60 AND {condition} THEN {top}"));
    }

    fn for_loop(&mut self, depth: u32) {
        let suffix =
            self.pick(&["&", "#", "%", "%", "!", "!"][if self.is_classic { 2 } else { 0 }..]);
        let counter = format!("{}c{}{suffix}", self.scope.prefix, self.scope.counters.len());
        let bounded = format!("({} AND 7)", self.variable());
        let (range, is_short) = match self.dice.u8(..10) {
            0 => (format!("{bounded} TO 1 STEP -1"), true),
            1 | 2 => (format!("1 TO {bounded} + {}", self.dice.u8(..3)), true),
            3 => {
                (format!("{} TO {} STEP {}", self.number(0), self.number(1), self.number(0)), false)
            }
            4 if self.wildness > 1 => {
                (self.pick(&["32765 TO 32767", "-32766 TO -32768 STEP -2"]).into(), true)
            }
            5 => (format!("0 TO {}", self.variable()), false),
            _ => (format!("{} TO {}", self.dice.u8(..3), self.dice.u8(2..7)), true),
        };
        self.line(format!("FOR {counter} = {range}"));
        // A failed FOR, or another call of a STATIC procedure, can leave a counter anywhere.
        let end = self.new_label();
        if !is_short || self.scope.kind.is_some() {
            let leave = if self.is_classic { end.to_string() } else { "EXIT FOR".into() };
            self.line(format!("{SPEND}: IF fuel% > 120 THEN {leave}"));
        }
        self.scope.counters.push(counter);
        self.statements(3, depth);
        self.scope.counters.pop();
        self.line(format!("NEXT\n{end} REM"));
    }
}
