//! What only `qb64` has: its integer types, wrapping and unsigned arithmetic, and the bit functions.

use crate::programs::Generator;

pub const NUMBERS: &[&str] =
    &["sb%%", "ub~%%", "us~%", "ul~&", "sq&&", "uq~&&", "of%&", "fl##", "sf`5", "uf~`11", "wf`40"];
pub const ARRAYS: &[(&str, usize)] = &[("bytes~%%", 1), ("words~&", 1), ("quads&&", 1)];
pub const PARAMETERS: &[&str] = &["pu~&", "pq&&", "pb~%%"];
const ROWS: &[&str] = &["bytes~%%", "signed%%", "halves~%", "words~&", "quads&&", "flags~`3"];
const EDGES: &[&str] = &[
    "127%%",
    "(-128)",
    "65535~%",
    "&HFFFFFFFF",
    "&H80000000",
    "4294967295~&",
    "4294967296",
    "9007199254740993",
    "9223372036854775807",
    "&H8000000000000000",
    "18446744073709551615",
    "1.8D+19",
    "(1 / 0)",
];
const TYPES: &[&str] = &[
    "_BYTE",
    "_UNSIGNED _BYTE",
    "_UNSIGNED INTEGER",
    "LONG",
    "_UNSIGNED LONG",
    "_INTEGER64",
    "_UNSIGNED _INTEGER64",
    "SINGLE",
];

pub fn declare_variables() -> String {
    let rows = Vec::from_iter(ROWS.iter().map(|row| format!("{row}(40)")));
    format!("DIM SHARED {}, {}", NUMBERS.join(", "), rows.join(", "))
}

pub fn print_variables() -> String {
    let elements = Vec::from_iter(ROWS.iter().map(|row| format!("{row}(q%)")));
    format!("PRINT {}\nFOR q% = 0 TO 40: PRINT {};: NEXT", NUMBERS.join("; "), elements.join("; "))
}

impl Generator {
    pub fn sized_edge(&mut self) -> String {
        self.pick(EDGES).to_owned()
    }

    /// An operation on `a` and `b`.
    pub fn sized_operation(&mut self, a: &str, b: &str) -> String {
        let count = if self.chance(60) { self.dice.u8(..66).to_string() } else { self.variable() };
        match self.dice.u8(..10) {
            0 | 1 => format!("{}({a}, {count})", self.pick(&["_SHL", "_SHR"])),
            2 => format!("{}({a}, {count})", self.pick(&["_ROL", "_ROR"])),
            3 => {
                let function = self.pick(&["_READBIT", "_SETBIT", "_RESETBIT", "_TOGGLEBIT"]);
                format!("{function}({a}, {count})")
            }
            4 => format!("{}({a}, {b})", self.pick(&["_MIN", "_MAX"])),
            5 => format!("_CLAMP({a}, {b}, {})", self.dice.u8(..9)),
            6 => format!("_CAST({}, {a})", self.pick(TYPES)),
            7 => format!("{}({a})", self.pick(&["_ROUND", "_CEIL"])),
            _ => {
                let operator = self.pick(&["+", "-", "*", "\\", "MOD", "<", ">=", "XOR"]);
                format!("({a} {operator} {})", self.sized_edge())
            }
        }
    }

    /// A loop whose subscripts or elements wrap.
    pub fn sized_kernel(&mut self) -> String {
        let counter = self.pick(&["kb%%", "kb~%%", "kw~%", "kl&", "kl&", "kl~&", "kq&&", "ks!"]);
        let (row, other) = (self.pick(ROWS), self.pick(ROWS));
        let (variable, base) = (self.variable(), self.pick(&["sb%%", "ul~&", "c&", "a%"]));
        let span = match self.dice.u8(..4) {
            0 => "35 TO 0 STEP -1".to_owned(),
            1 => format!("({variable} AND 3) TO ({variable} AND 31) + 5"),
            _ => format!("0 TO {}", self.pick(&["9", "35", "41"])),
        };
        let subscript = match self.dice.u8(..6) {
            3 => format!("{variable} * {base} + {counter}"),
            0 => format!("{counter} + {base}"),
            1 => format!("{counter} * 2 - {base}"),
            2 => format!("_CAST(INTEGER, {counter} * 65537 + {base})"),
            _ => counter.to_owned(),
        };
        let value = match self.dice.u8(..4) {
            0 => format!("{row}({counter}) * {}", self.pick(&["3", "1103515245", "(-7)"])),
            1 => format!("({row}({counter}) + {base}) XOR 200"),
            2 => format!("{other}({counter}) - {counter}"),
            _ => self.sized_operation(&format!("{other}({counter})"), &variable),
        };
        format!("FOR {counter} = {span}: {row}({subscript}) = {value}: NEXT")
    }
}
