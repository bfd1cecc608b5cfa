//! Any input compiles or is refused. These are seeded and quick; `fuzz/` looks harder.

use fastrand::Rng;

use crate::backend::{Backend, Emit, Options};
use crate::builtins::{self, Builtin, Role};
use crate::dialect::{self, Dialect};
use crate::source::{Encoding, NoIncludes, SourceFile};
use crate::syntax::{Keyword, lex};
use crate::{Analysis, Request, analyze};

const QUICK: &str = include_str!("program.bas");
const QB64: &str = include_str!("qb64.bas");
const INTERPRETED: &str = include_str!("interpreted.bas");

const ROUNDS: usize = 200;
const MARKS: &str =
    "a|b$|c%|FNd|e.f|10|1.5|1E|&H|.|\"s\"|\"|(|(|)|)|,|,|;|:|=|=|-|^|<|#|@|'$|_|é|\n|\n20";
const DECLARATIONS: &str =
    "TYPE R\nn AS LONG\ns AS STRING * 4\nEND TYPE\nDIM r AS R, q(3) AS R, a(9), t$(9)\n";
const OPERANDS: &str =
    "10|10|-1|1D99|n|n%|n#|s$|s$|\"s\"|a|a()|a(n)|t$()|t$(1)|r|r.s|(r)|q()|q(1).n";
const INTERPRETED_OPERANDS: &str = "10|10|-1|1D99|n|n%|n#|s$|s$|\"s\"|a(n)|t$(1)|FNa(1)|(n)";

/// Every place that the analysis names is in its text, and a program that it gives compiles.
#[track_caller]
fn check(text: &str, dialect: Dialect) -> bool {
    let file = SourceFile::from_text("a.bas", text, Encoding::Utf8);
    let request = Request { dialect: Some(dialect), symbols: true, ..Request::new(file) };
    let outcome = std::panic::catch_unwind(|| {
        let Analysis { sources, diagnostics, symbols, program, .. } = analyze(request, &NoIncludes);
        let labels = diagnostics.iter().flat_map(|it| &it.labels).map(|it| it.span);
        let mentions = symbols.all.values().flat_map(|it| it.references.clone());
        for span in diagnostics.iter().map(|it| it.span).chain(labels).chain(mentions) {
            assert!(sources[span.file].text().get(span.range()).is_some());
        }
        let is_refused =
            diagnostics.iter().any(|it| it.is_error()) && !dialect.config().is_interpreted();
        assert_eq!(program.is_none(), is_refused);
        let options = Options { optimize: false, emit: Emit::Mir, ..Options::default() };
        program.is_some_and(|program| !Backend::default().build(&program, options).is_empty())
    });
    outcome.unwrap_or_else(|_| panic!("in {dialect:?}:\n{text}"))
}

fn samples() -> impl Iterator<Item = (&'static str, Dialect)> {
    dialect::ALL.iter().map(|row| match row.dialect {
        Dialect::Qb64 => (QB64, row.dialect),
        _ => (if row.is_interpreted() { INTERPRETED } else { QUICK }, row.dialect),
    })
}

#[test]
fn a_program_may_be_cut_anywhere() {
    for (sample, dialect) in samples() {
        assert!(check(sample, dialect));
        for (end, _) in sample.char_indices().step_by(7) {
            check(&sample[..end], dialect);
        }
    }
}

#[test]
fn tokens_may_be_lost_or_replaced() {
    let mut random = Rng::with_seed(1);
    for (sample, dialect) in samples() {
        let tokens: Vec<_> = lex(sample, dialect).map(|token| &sample[token.range()]).collect();
        for _ in 0..ROUNDS {
            let mut mutant = tokens.clone();
            for _ in 0..1 << random.u8(..5) {
                let other = tokens[random.usize(..tokens.len())];
                mutant[random.usize(..tokens.len())] = ["", other, other][random.usize(..3)];
            }
            check(&mutant.concat(), dialect);
        }
    }
}

#[test]
fn words_and_marks_may_come_in_any_order() {
    let mut random = Rng::with_seed(2);
    let marks: Vec<_> = MARKS.split('|').collect();
    for row in dialect::ALL {
        let keywords: Vec<_> = Keyword::of(row.dialect).map(Keyword::text).collect();
        for _ in 0..4 * ROUNDS {
            let piece = |_| {
                let pieces = if random.bool() { &keywords } else { &marks };
                [pieces[random.usize(..pieces.len())], ["", " ", " "][random.usize(..3)]]
            };
            check(&(0..12).flat_map(piece).collect::<String>(), row.dialect);
        }
    }
}

#[test]
fn a_built_in_may_be_given_anything() {
    let mut random = Rng::with_seed(3);
    for row in dialect::ALL {
        let (declarations, operands) = if row.is_interpreted() {
            ("", INTERPRETED_OPERANDS)
        } else {
            (DECLARATIONS, OPERANDS)
        };
        let operands: Vec<_> = operands.split('|').collect();
        for builtin in
            builtins::all().filter(|it| it.is_in(row.dialect)).flat_map(|it| [it; ROUNDS / 100])
        {
            let statement = filled(builtin, &operands, &mut random);
            check(&format!("{declarations}10 {statement}"), row.dialect);
        }
    }
}

/// The statement or the call that a form shows, with operands for its arguments.
fn filled(builtin: &Builtin, operands: &[&str], random: &mut Rng) -> String {
    let mut text = String::from(if builtin.role == Role::Function { "PRINT " } else { "" });
    // For each bracket that is open: the current branch, and the one that is taken.
    let (form, mut open) = (builtin.signature().replace("...", "").replace("()", ""), Vec::new());
    let is_in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "/$".contains(c);
    let mut characters = form.chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '[' | '{' => open.push((0, random.u8(..2))),
            ']' | '}' => drop(open.pop()),
            '|' => open.last_mut().unwrap().0 += 1,
            _ if open.iter().any(|(branch, taken)| branch != taken) => {}
            'a'..='z' => {
                while characters.next_if(|&c| is_in_name(c)).is_some() {}
                text += random.choice(operands).unwrap();
            }
            _ => text.push(c),
        }
    }
    text
}
