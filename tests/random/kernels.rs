//! Loops of the shapes that particular passes look for, each on one line that any dialect takes.

use crate::programs::Generator;

/// The arrays that these loops use, which are long enough for several vectors.
pub const ARRAYS: &str = "row%(40), row!(40), twin!(40), row#(40), grid!(12, 12)";
pub const FILL: &str = "FOR q% = 0 TO 40: row%(q%) = q% * 3: row!(q%) = 50 - q%: \
    twin!(q%) = q% MOD 7: row#(q%) = q% * q%: NEXT";
pub const REPORT: &str = "FOR q% = 0 TO 40: \
    PRINT row%(q%); row!(q%); twin!(q%); row#(q%); grid!(q% MOD 13, q% MOD 11);: NEXT: \
    PRINT carry!; carry#; most!; part!; tally%; n%; n!; o%";
/// What these loops keep in registers, for an error handler to show.
pub const STATE: &str = "n%; n!; o%; carry!; most!; part!; tally%";

const ROWS: &[&str] = &["row%", "row!", "twin!", "row#"];

impl Generator {
    pub fn kernel(&mut self) -> String {
        let counter = self.pick(&["n%", "n!"]);
        let body = match self.dice.u8(..18) {
            0..=3 => self.elementwise(counter),
            4 => format!("{}: {}", self.elementwise(counter), self.elementwise(counter)),
            5 | 6 => self.long_division(counter),
            7 => return self.table(counter),
            8 | 9 => return self.search(counter),
            10..=13 => {
                Vec::from_iter((0..self.dice.u8(2..6)).map(|_| self.step(counter))).join(": ")
            }
            14 => return self.nest(counter),
            15 | 16 => return self.extreme(counter),
            _ => format!("most! = most! + SIN({}) * VAL({})", self.variable(), self.digit(counter)),
        };
        format!("FOR {counter} = {}: {body}: NEXT", self.span())
    }

    fn span(&mut self) -> String {
        let end = self.pick(&["4", "9", "20", "35", "35", "41"]);
        let start = format!("2 + ({} AND 3)", self.variable());
        match self.dice.u8(..5) {
            0 => format!("{end} TO 2 STEP -1"),
            1 => format!("{end} TO {start} STEP -1"),
            2 => format!("{start} TO {end}"),
            3 => format!("{start} TO {start} + 2"),
            _ => format!("2 TO {end}"),
        }
    }

    fn near(&mut self, array: &str, counter: &str) -> String {
        format!("{array}({counter}{})", self.pick(&["", "", "", " - 1", " + 1", " - 2", " + 4"]))
    }

    fn elementwise(&mut self, counter: &str) -> String {
        let array = self.pick(ROWS);
        let other = if array.ends_with('!') { self.pick(&["row!", "twin!"]) } else { array };
        let [target, a, b] = [array, other, array].map(|it| self.near(it, counter));
        let factor = self.pick(&["2", "3", "1E+18", "1E+37", "most!"]);
        match self.dice.u8(..7) {
            0 => format!("{target} = {}", self.number(0)),
            1 => format!("{target} = {a}"),
            2 => format!("SWAP {target}, {a}"),
            3 => format!("carry! = {a} * {factor}: {target} = carry!"),
            4 => format!("{target} = {b} + {a} * {factor}"),
            _ => format!("{target} = {a} {} {b}", self.pick(&["+", "-", "*", "AND", "XOR"])),
        }
    }

    fn long_division(&mut self, counter: &str) -> String {
        let (digits, carry) =
            self.pick(&[("row!", "carry!"), ("twin!", "carry!"), ("row#", "carry#")]);
        let (base, variable) =
            (self.pick(&["10", "100", "4093", "1000000", "(-7)"]), self.variable());
        let (digit, divisor) = (
            format!("{digits}({counter})"),
            self.pick(&["7", "10", "239", counter, &variable]).to_owned(),
        );
        match self.dice.bool() {
            true => format!(
                "{carry} = {carry} * {base} + {digit}: {digit} = INT({carry} / {divisor}): \
                 {carry} = {carry} - {digit} * {divisor}"
            ),
            false => format!(
                "{carry} = {carry} + {digit} * {base}: \
                 {digit} = {carry} - INT({carry} / {divisor}) * {divisor}: \
                 {carry} = INT({carry} / {divisor})"
            ),
        }
    }

    /// One of a run of statements whose floats soon overflow, and whose checks may be merged.
    fn step(&mut self, counter: &str) -> String {
        let array = self.pick(ROWS);
        let element = self.near(array, counter);
        let terms = ["carry!", "most!", "part!", "carry#", &element, &element, "1E+12", counter];
        let [target, a, b] = [self.pick(&terms[..6]), self.pick(&terms[..6]), self.pick(&terms)];
        match self.dice.u8(..10) {
            0 => format!("tally% = tally% + {}", self.pick(&["1", "3000", "row%(tally% AND 63)"])),
            1 => format!("{target} = SQR({a}) - {b}"),
            2 => format!("{target} = {b} / {a}"),
            3 => format!("{target} = {a} * {a} + {b} * 1E+12"),
            4 => format!("{target} = ABS({a} - {b})"),
            _ => format!("{target} = {a} {} {b}", self.pick(&["+", "-", "*", "*"])),
        }
    }

    /// Loops inside another, which has work of its own between them.
    fn nest(&mut self, counter: &str) -> String {
        let (span, first, inner, last) =
            (self.span(), self.step("o%"), self.step(counter), self.step("o%"));
        format!("FOR o% = 2 TO 5: {first}: FOR {counter} = {span}: {inner}: NEXT: {last}: NEXT")
    }

    fn table(&mut self, counter: &str) -> String {
        let cell =
            if self.dice.bool() { format!("o%, {counter}") } else { format!("{counter}, o%") };
        let (end, value) = (self.pick(&["3", "11", "12", "13"]), self.number(1));
        let neighbour = self.pick(&["", " - 1"]);
        format!(
            "FOR o% = 1 TO 3: FOR {counter} = 1 TO {end}: \
             grid!({cell}) = grid!({cell}{neighbour}) + {value}: NEXT: NEXT"
        )
    }

    /// Its IF takes the rest of a line, so NEXT has one of its own.
    fn search(&mut self, counter: &str) -> String {
        let array = self.pick(ROWS);
        let (element, variable) = (self.near(array, counter), self.variable());
        let choice = match self.dice.u8(..8) {
            3 => {
                let (divisor, test) = (self.pick(&["3", "10"]), self.pick(&[">= 0", "< 9"]));
                format!(
                    "tally% {test} THEN {element} = tally% \\ {divisor} \
                     ELSE {element} = tally% MOD {divisor}"
                )
            }
            4 => {
                let steps = [(); 3].map(|()| self.step(counter));
                format!("{element} > 9 THEN {}", steps.join(": "))
            }
            5 => format!("carry! >= {element} THEN carry! = carry! - {element}: tally% = -20"),
            0 => {
                format!("{element} / {counter} = INT({element} / {counter}) THEN most! = most! + 1")
            }
            1 => format!("{counter} > 3 THEN {variable} = {array}({counter} - 4)"),
            2 => format!("{element} > 5 THEN carry! = twin!({variable} AND 63)"),
            _ => format!("{element} {} most! THEN most! = {element}", self.pick(&["<", ">", ">="])),
        };
        format!("FOR {counter} = {}: IF {choice}\n{} NEXT", self.span(), self.new_label())
    }

    /// A search for the least or greatest float, perhaps of those that it has just stored.
    fn extreme(&mut self, counter: &str) -> String {
        let (array, best) = self.pick(&[("row!", "most!"), ("twin!", "most!"), ("row#", "carry#")]);
        let [target, a, b] = [array; 3].map(|it| self.near(it, counter));
        let work = match self.dice.u8(..3) {
            0 => format!("{target} = -{a} * {}", self.pick(&[".5", "3", "1E+36"])),
            1 => format!("{target} = ABS({a} - {b})"),
            _ => "tally% = 1".into(),
        };
        let (span, candidate) = (self.span(), self.pick(&[format!("ABS({target} - {b})"), a]));
        let (comparison, label) = (self.pick(&["<", ">"]), self.new_label());
        format!(
            "{best} = 20: FOR {counter} = {span}: {work}: \
             IF {candidate} {comparison} {best} THEN {best} = {candidate}\n{label} NEXT: PRINT {best}"
        )
    }

    fn digit(&mut self, counter: &str) -> String {
        format!("MID$(\"0914 .-a&7\", {counter} - 1, 1)")
    }
}
