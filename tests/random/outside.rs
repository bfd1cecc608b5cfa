//! Statements that change variables behind the optimiser's back: files, event traps, POKE, and
//! references that alias or outlive their array.

use crate::programs::Generator;

/// Both files start empty, whatever an earlier run left.
const OPEN: &str = "OPEN \"O\", 1, \"bytes\": OPEN \"O\", 2, \"records\": CLOSE: \
    OPEN \"R\", 2, \"records\", 8";

pub const DECLARATIONS: &str = "TYPE Head\nn AS INTEGER\nx AS SINGLE\nEND TYPE\n\
    DECLARE SUB Blend (first AS ANY, second AS ANY)";

pub const PROCEDURES: &str = "SUB Blend (first AS Head, second AS Head)\n\
    first.x = second.x + r.x + 1: second.n = first.n XOR 5\n\
    PRINT first.n; second.x; r.n; cells(1).x\nEND SUB\n\
    SUB Resize (held&, count%)\n\
    held& = 3: IF count% THEN REDIM y&(count%) ELSE ERASE y&\n\
    PRINT held&: held& = held& + 1\nEND SUB";

impl Generator {
    pub fn open_files(&mut self) {
        self.line(OPEN);
        if !self.is_classic {
            self.line("OPEN \"bytes\" FOR BINARY AS 1");
        }
    }

    /// When the timer fires is left to chance, so the trap changes only what is waited for.
    pub fn set_trap(&mut self) -> usize {
        let label = self.new_label();
        self.line(format!("ON TIMER(.002) GOSUB {label}: TIMER ON"));
        label
    }

    pub fn trap(&mut self, label: usize) {
        self.line(format!("{label} ticked% = 1: noise# = SIN(noise# + 1): RETURN"));
    }

    pub fn outside(&mut self) -> String {
        match self.dice.u8(..if self.is_classic { 4 } else { 8 }) {
            0 => self.text_file(),
            1 => self.field(),
            2 if self.has_trap => "ticked% = 0: WHILE ticked% = 0: WEND".into(),
            2 | 3 => self.poke(),
            4 | 5 => self.binary_file(),
            6 => format!("Blend {}, {}", self.record(), self.record()),
            _ => format!("Resize y&({}), {}", self.small(), self.pick(&["0", "7", "900"])),
        }
    }

    fn text_file(&mut self) -> String {
        format!(
            "CLOSE 3: OPEN \"O\", 3, \"text\": WRITE #3, {}, {}: \
             CLOSE 3: OPEN \"I\", 3, \"text\": INPUT #3, {}, {}",
            self.number(1),
            self.text(0),
            self.place(),
            self.text_place()
        )
    }

    fn field(&mut self) -> String {
        match self.dice.u8(..4) {
            0 => "FIELD #2, 3 AS s$, 4 AS t$".into(),
            1 => format!("LSET {} = {}: PUT #2, 1", self.pick(&["s$", "t$"]), self.text(1)),
            2 => format!("GET #2, {}: PRINT s$; ASC(t$ + \"x\")", self.dice.u8(1..3)),
            _ => "CLOSE 2: OPEN \"R\", 2, \"records\", 8".into(),
        }
    }

    fn poke(&mut self) -> String {
        let place = self.pick(&["a%", "v%(1)", "row%(5)"]);
        let segment = if self.is_classic { String::new() } else { format!(" = VARSEG({place})") };
        format!(
            "DEF SEG{segment}: POKE VARPTR({place}), {} AND 7: PRINT {place}; PEEK(VARPTR({place}))",
            self.number(0)
        )
    }

    /// An integer's bytes may come back as any float, even a NaN. A float's come back only as its
    /// own type, since they would show the sign of a zero.
    fn binary_file(&mut self) -> String {
        let (suffix, own) = self.pick(&[('%', 1), ('&', 1), ('$', 9), ('!', 101), ('#', 201)]);
        let Some(place) = self.place_of(suffix) else { return "GET #1, 1, r".into() };
        match self.dice.u8(..3) {
            0 => format!("PUT #1, {own}, {place}"),
            1 => format!("GET #1, {own}, {place}"),
            _ => format!("GET #1, 1, {place}"),
        }
    }

    fn record(&mut self) -> String {
        if self.dice.bool() { "r".into() } else { format!("cells({})", self.small()) }
    }
}
