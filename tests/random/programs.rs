//! The frame of a random program: its declarations, procedures, routines and error handler.
//!
//! Every loop is short or spends from one count of fuel, so every program ends.

use fastrand::Rng;

#[path = "kernels.rs"]
mod kernels;
#[path = "outside.rs"]
mod outside;
#[path = "sized.rs"]
mod sized;

/// What the code that is being written can name.
#[derive(Clone, Default)]
pub struct Scope {
    pub numbers: Vec<&'static str>,
    pub strings: Vec<&'static str>,
    /// Each with its number of subscripts.
    pub arrays: Vec<(&'static str, usize)>,
    /// The counters of the open FOR loops, which nothing else assigns to.
    pub counters: Vec<String>,
    /// The line numbers that GOSUB may go to.
    pub routines: Vec<usize>,
    /// How many of the procedures it may call.
    pub procedures: usize,
    /// `SUB` or `FUNCTION`.
    pub kind: Option<&'static str>,
    /// Starts the names of its counters.
    pub prefix: String,
}

pub struct Procedure {
    pub name: String,
    /// The name of each, which tells its type.
    pub parameters: Vec<&'static str>,
    pub is_function: bool,
}

pub struct Generator {
    pub dice: Rng,
    pub lines: Vec<String>,
    pub scope: Scope,
    pub procedures: Vec<Procedure>,
    /// In a hundred, how often a value is at the edge of its type or a subscript is unguarded.
    pub wildness: u32,
    /// It keeps to whole numbers, as the programs do whose SINGLEs become integers.
    pub is_whole: bool,
    /// The dialect is `gw` or `coco`, which have no LONGs, records, procedures or blocks.
    pub is_classic: bool,
    /// The dialect is `coco`, which also has no WHILE.
    pub is_coco: bool,
    pub is_qb64: bool,
    /// It uses files, POKE and references that alias, which keep many variables in memory.
    pub looks_outside: bool,
    pub has_trap: bool,
    /// How many runs of statements each body has. Many make a program large enough to be cut up.
    length: usize,
    next_number: usize,
}

const NUMBERS: &[&str] = &["a%", "b%", "c&", "d&", "e!", "f!", "g!", "h#", "k#", "r.n", "r.x"];
const STRINGS: &[&str] = &["s$", "t$", "ch$", "r.t"];
const ARRAYS: &[(&str, usize)] = &[("v%", 1), ("w!", 1), ("m!", 2), ("y&", 1), ("z#", 2)];
const PARAMETERS: &[&str] =
    &["pa%", "pb%", "pc&", "pe!", "pf!", "ph#", "ps$", "pt$", "pw!()", "py&()"];

/// The dialect of each seed, in rotation.
const DIALECTS: &[&str] =
    &["qb45", "gw", "qb45", "coco", "qb45", "gw", "basic64", "qb45", "qb64", "qb64", "qb64"];

/// The keywords that `coco` lacks, each with one that takes the same operands.
const COCO_REPLACEMENTS: [(&str, &str); 7] = [
    (" MOD 8)", " AND 7)"),
    (" MOD ", " \\ "),
    (" XOR ", " OR "),
    (" EQV ", " AND "),
    (" IMP ", " OR "),
    ("SWAP ", "PRINT "),
    ("RANDOMIZE ", "PRINT "),
];

pub fn generate(seed: u64) -> String {
    let selected_dialect = std::env::var("QBIDE_RANDOM_DIALECT").ok();
    let dialect = selected_dialect.as_deref().unwrap_or(DIALECTS[seed as usize % DIALECTS.len()]);
    let mut dice = Rng::with_seed(seed);
    let (wildness, is_whole) = ([0, 1, 3, 10][dice.usize(..4)], dice.bool());
    let length = if dice.u8(..50) == 0 { dice.usize(4..30) } else { 1 };
    let ((lines, scope, procedures), is_classic) =
        (Default::default(), matches!(dialect, "gw" | "coco"));
    let (looks_outside, has_trap) = (dice.u8(..4) == 0, dice.u8(..8) == 0 && dialect != "coco");
    let mut generator = Generator {
        dice,
        lines,
        scope,
        procedures,
        wildness,
        is_whole,
        is_classic,
        is_coco: dialect == "coco",
        is_qb64: dialect == "qb64",
        looks_outside,
        has_trap,
        length,
        next_number: if is_classic { 555_000 } else { 10 },
    };
    if is_classic {
        generator.classic_program(dialect)
    } else {
        generator.program(dialect)
    }
    generator.lines.join("\n") + "\n"
}

/// Gives every variable a distinct name of two characters. In `coco` only the first two count,
/// and a keyword is recognised inside a name. Names are the lowercase words outside quotes.
fn shorten_names(source: &str) -> String {
    const INITIALS: &[u8] = b"JKQVWXYZ";
    let (mut names, mut shortened) = (Vec::new(), String::new());
    let (mut rest, mut is_quoted) = (source, false);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        is_quoted ^= first == '"';
        if first.is_ascii_lowercase() && !is_quoted {
            length = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
            let name = &rest[..length];
            let index = names.iter().position(|&known| known == name).unwrap_or(names.len());
            names.extend((index == names.len()).then_some(name));
            shortened += &format!("{}{}", char::from(INITIALS[index / 10]), index % 10);
        } else {
            shortened.push(first);
        }
        rest = &rest[length..];
    }
    shortened
}

impl Generator {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.dice.usize(..items.len())].clone()
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }

    pub fn new_label(&mut self) -> usize {
        self.next_number += 10;
        self.next_number
    }

    fn some_of<T: Clone>(&mut self, items: &[T], most: usize) -> Vec<T> {
        let count = self.dice.usize(1..=most);
        self.dice.choose_multiple(items.iter().cloned(), count)
    }

    pub fn numbered(&mut self, write: impl FnOnce(&mut Self) -> String) {
        let (label, text) = (self.new_label(), write(self));
        self.line(format!("{label} {text}"));
    }

    fn classic_program(&mut self, dialect: &str) {
        self.line(format!("REM $DIALECT: {}", dialect.to_uppercase()));
        self.line(format!("DIM v%(7), w!(8), m!(7, 7), n$(7), {}", kernels::ARRAYS));
        self.line("DEF FNM!(x!, y!) = x! - INT(x! / y!) * y!");
        let scope = Scope {
            numbers: self.some_of(&["a%", "b%", "e!", "f!", "g!", "h#"], 4),
            strings: vec!["s$", "t$"],
            arrays: self.some_of(&[("v%", 1), ("w!", 1), ("m!", 2)], 2),
            ..Scope::default()
        };
        self.module(scope, "PRINT a%; b%; e!; f!; g!; h#; s$; t$");
        self.number_every_line();
        if self.is_coco {
            let replace = |source: String, &(old, new)| source.replace(old, new);
            let source = COCO_REPLACEMENTS.iter().fold(self.lines.concat(), replace);
            self.lines = vec![shorten_names(&source)];
        }
    }

    /// In their order, as GW-BASIC wants. No other text looks like one of the labels.
    fn number_every_line(&mut self) {
        let (mut text, mut labels) = (String::new(), Vec::new());
        for (number, line) in (1..).zip(self.lines.iter().flat_map(|it| it.lines())) {
            let label = line.split_once(' ').filter(|(first, _)| first.parse::<u32>().is_ok());
            labels.extend(label.map(|(label, _)| (label, number)));
            text += &format!("{number} {}\n", label.map_or(line, |(_, rest)| rest));
        }
        let rename =
            |text: String, (label, number): (&str, u32)| text.replace(label, &number.to_string());
        self.lines = vec![labels.into_iter().fold(text, rename)];
    }

    fn program(&mut self, dialect: &str) {
        self.line(format!(
            "'$DIALECT: {dialect}\nTYPE Cell\nn AS INTEGER\nx AS SINGLE\nt AS STRING * 3\nEND TYPE"
        ));
        self.line(outside::DECLARATIONS);
        self.line("DIM SHARED a%, b%, c&, d&, e!, f!, g!, h#, k#, s$, t$, ch$, fuel%, faults%");
        self.line("DIM SHARED r AS Cell, cells(7) AS Cell, v%(7), w!(-1 TO 8), m!(7, 7), n$(7)");
        self.line("REDIM SHARED y&(7), z#(0 TO 7, 0 TO 8)");
        self.line(format!("DIM SHARED ticked%, {}", kernels::ARRAYS));
        let mut shared = Scope {
            numbers: self.some_of(NUMBERS, 6),
            strings: self.some_of(STRINGS, 3),
            arrays: self.some_of(ARRAYS, 3),
            ..Scope::default()
        };
        if self.is_qb64 {
            self.line(sized::declare_variables());
            shared.numbers.extend(self.some_of(sized::NUMBERS, 6));
            shared.arrays.extend(self.some_of(sized::ARRAYS, 2));
        }
        self.procedures = (0..self.dice.usize(..4)).map(|index| self.signature(index)).collect();
        self.module(
            shared.clone(),
            "PRINT a%; b%; c&; d&; e!; f!; g!; h#; k#; s$; \"|\"; t$; \"|\"; r.n; r.x\n\
             FOR q% = 0 TO 7: PRINT cells(q%).n; cells(q%).x;: NEXT",
        );
        (0..self.procedures.len()).for_each(|index| self.procedure(index, shared.clone()));
        // Only QuickBASIC takes a record of one TYPE for another.
        let head = if dialect == "qb45" { "AS Head" } else { "AS Cell" };
        self.line(outside::PROCEDURES.replace("AS Head", head));
    }

    /// The module's code, which ends with `report`.
    fn module(&mut self, scope: Scope, report: &str) {
        self.line(format!("PRINT \"start\"\n{}", kernels::FILL));
        let data = Vec::from_iter((0..40).map(|_| self.pick(&["0", "1", "3", "7", "-2", "12"])));
        let first = self.pick(&["5", "5", "2.5", "1E30", "&HFFFF", "word"]);
        self.line(format!("DATA {first}, {}", data.join(", ")));
        if self.looks_outside {
            self.open_files();
        }
        let trap = self.has_trap.then(|| self.set_trap());
        let (handler, landing) = (self.chance(60).then(|| self.new_label()), self.new_label());
        self.lines.extend(handler.map(|label| format!("ON ERROR GOTO {label}")));
        let routines = (0..self.dice.usize(..3)).map(|_| self.new_label()).collect();
        self.scope =
            Scope { routines, procedures: self.procedures.len(), prefix: "i".into(), ..scope };
        (0..self.length).for_each(|_| self.statements(4, 3));
        self.line(format!("{landing} REM"));
        self.statements(4, 3);
        self.line(format!("{}\n{report}", kernels::REPORT));
        self.lines.extend(self.is_qb64.then(sized::print_variables));
        self.line("FOR q% = 0 TO 7: PRINT v%(q%); w!(q%); m!(q%, 1); n$(q%);: NEXT\nEND");
        self.routines();
        trap.into_iter().for_each(|label| self.trap(label));
        handler.into_iter().for_each(|label| self.handler(label, landing));
    }

    /// Each may GOSUB to those after it, and while there is fuel to itself.
    fn routines(&mut self) {
        while let Some(label) = self.scope.routines.pop() {
            self.scope.prefix = format!("{}g{label}", self.scope.prefix);
            self.line(format!("{label} REM"));
            self.statements(3, 2);
            if self.chance(25) {
                // A routine that calls itself is not inlined or made a function, nor is its procedure.
                self.line(format!("fuel% = fuel% + 1: IF fuel% < 9 THEN GOSUB {label}"));
            }
            self.line("RETURN");
        }
    }

    fn handler(&mut self, label: usize, landing: usize) {
        let (number, string) =
            (self.pick(&self.scope.numbers.clone()), self.pick(&self.scope.strings.clone()));
        if self.chance(85) {
            let state = kernels::STATE;
            self.line(format!("{label} PRINT \"error\"; ERR; ERL; {number}; {string}; {state}"));
        } else {
            self.line(format!("{label} PRINT ERR; ERL; row!(9); twin!(4); row%(20); w!(2)"));
        }
        self.line("faults% = faults% + 1: IF faults% > 40 THEN END");
        if self.chance(40) {
            let changed = self.pick(&[number, number, "carry!", "most!", "twin!(5)"]);
            self.line(format!("{changed} = faults% MOD 5"));
        }
        match self.dice.u8(..8) {
            0 => self.line("IF faults% MOD 2 THEN RESUME"),
            1 => self.line(format!("IF faults% MOD 3 = 1 THEN RESUME {landing}")),
            2 => self.line("IF faults% = 3 THEN ON ERROR GOTO 0"),
            _ => {}
        }
        self.line("RESUME NEXT");
    }

    fn signature(&mut self, index: usize) -> Procedure {
        let mut suffix = self.pick(&["", "", "%", "&", "!", "#", "$"]);
        let mut parameters = self.some_of(PARAMETERS, 3);
        if self.is_qb64 && self.chance(50) {
            suffix = self.pick(&["", "%%", "~%", "~&", "~&&", "##"]);
            parameters.push(self.pick(sized::PARAMETERS));
        }
        Procedure {
            name: format!("Proc{index}{suffix}"),
            parameters,
            is_function: !suffix.is_empty(),
        }
    }

    fn procedure(&mut self, index: usize, mut scope: Scope) {
        let Procedure { name, parameters, is_function } = &self.procedures[index];
        let (name, parameters, kind) =
            (name.clone(), parameters.clone(), if *is_function { "FUNCTION" } else { "SUB" });
        let declared = parameters.iter().map(|it| match self.chance(15) && !it.ends_with(')') {
            true => format!("BYVAL {it}"),
            false => (*it).to_owned(),
        });
        let declared = Vec::from_iter(declared).join(", ");
        let lasting = if self.chance(10) { " STATIC" } else { "" };
        self.line(format!("{kind} {name} ({declared}){lasting}\nDIM la%, le!, ls$, lv&(7)"));
        self.line(format!("fuel% = fuel% + 1: IF fuel% > 150 THEN EXIT {kind}"));
        for local in parameters.into_iter().chain(["la%", "le!", "ls$", "lv&()"]) {
            match local.strip_suffix("()") {
                Some(array) => scope.arrays.push((array, 1)),
                None if local.ends_with('$') => scope.strings.push(local),
                None => scope.numbers.extend([local; 2]),
            }
        }
        let routines = Vec::from_iter(self.chance(35).then(|| self.new_label()));
        let procedures = index + usize::from(self.chance(25));
        self.scope =
            Scope { routines, procedures, kind: Some(kind), prefix: format!("p{index}"), ..scope };
        (0..self.length).for_each(|_| self.statements(3, 2));
        if kind == "FUNCTION" {
            let value = if name.ends_with('$') { self.short_text() } else { self.number(2) };
            self.line(format!("{name} = {value}"));
        }
        self.line(format!("EXIT {kind}"));
        self.routines();
        self.line(format!("END {kind}"));
    }
}
