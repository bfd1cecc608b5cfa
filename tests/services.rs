//! Properties of the editor's services, over the samples, the help examples and the program tests.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use qbide::help;
use qbide::samples::SAMPLES;
use qbide_abi::functions::interpreted;
use qbide_compiler_core::hir::{Expr, ExprKind, Op};
use qbide_compiler_core::services::{self, Edit, Location, Position, Signature, View, format};
use qbide_compiler_core::source::{Encoding, FileId, NoIncludes, SourceFile};
use qbide_compiler_core::syntax::{TokenKind, lex};
use qbide_compiler_core::{Analysis, Request, analyze};

/// Real programs, typed badly and often broken: formatting keeps the typed program or its errors,
/// and formatting again changes nothing.
#[test]
fn formatting_is_idempotent_and_keeps_the_meaning() {
    let mut random = Rng::with_seed(1);
    for original in programs() {
        for slips in [0, 0, 1, 3] {
            let typed = retyped(&original, slips, &mut random);
            let dialect = analysis(&typed).dialect;
            let tidied = format(&typed, dialect);
            assert_eq!(format(&tidied, dialect), tidied, "not idempotent on:\n{typed}");
            assert!(meaning(&tidied) == meaning(&typed), "changed:\n{typed}\ninto:\n{tidied}");
        }
    }
}

#[test]
fn renaming_any_symbol_keeps_the_meaning() {
    for text in programs() {
        let (analysis, before) = (analysis(&text), meaning(&text));
        let view = View::new(&analysis, FileId::MAIN);
        let symbols = analysis.symbols.all.values();
        for symbol in symbols.filter(|it| before.is_some() && it.definition.file == FileId::MAIN) {
            // The same first letters keep the type, and the FN of a function.
            let name = format!("{}zz9", analysis.sources.text(symbol.definition));
            let at = Location::of(symbol.definition, &analysis).start;
            if let Ok(edits) = view.rename(at, &name) {
                let renamed = edited(&text, &edits);
                assert!(meaning(&renamed) == before, "{name} changed the meaning of:\n{renamed}");
            }
        }
    }
}

#[test]
fn every_service_works_wherever_the_cursor_is() {
    let mut random = Rng::with_seed(3);
    for original in programs() {
        let text = retyped(&original, 5, &mut random);
        let analysis = analysis(&text);
        for (line, text) in text.lines().enumerate() {
            let column = text.floor_char_boundary(random.usize(..=text.len()));
            ask_everything(&analysis, text, Position { line, column });
        }
    }
}

#[test]
fn every_service_works_on_a_program_that_is_half_typed() {
    let mut random = Rng::with_seed(4);
    for original in programs() {
        let whole = analysis(&original);
        for _ in 0..8 {
            let typed = &original[..original.floor_char_boundary(random.usize(..=original.len()))];
            let (analysis, text) = (analysis(typed), typed.rsplit('\n').next().unwrap());
            let end = Position { line: typed.matches('\n').count(), column: text.len() };
            ask_everything(&analysis, text, end);
            // The editor's analysis may be of another text, in either direction.
            ask_everything(&whole, text, end);
            ask_everything(&analysis, text, Position { line: end.line + 1, ..end });
            let outline = View::new(&analysis, FileId::MAIN).outline();
            assert!(
                outline.iter().all(|it| it.first_line <= it.last_line && it.last_line <= end.line)
            );
            let renumbered = services::renumber(typed, analysis.dialect, Default::default());
            assert!(renumbered.into_iter().all(|it| it.text.matches('\n').count() == end.line));
        }
    }
}

/// Whatever a service says of a place lies within the text that it is of.
fn ask_everything(analysis: &Analysis, text: &str, at: Position) {
    let (view, dialect) = (View::new(analysis, FileId::MAIN), analysis.dialect);
    let mut ranges: Vec<_> =
        services::highlight(text, dialect).into_iter().map(|it| it.0).collect();
    ranges.push(view.complete(text, at).start_column..at.column);
    ranges.push(services::statement_at(text, dialect, at.column));
    ranges.push(services::expression_at(text, dialect, at.column));
    assert!(ranges.into_iter().all(|range| text.get(range).is_some()), "{text}");
    if let Some(Signature { text, active: Some(active) }) = view.signature(text, at) {
        assert!(text.get(active).is_some(), "{text}");
    }
    let mut places = view.references(at);
    assert_eq!(view.describe(at).is_some(), !places.is_empty(), "{text}");
    places.extend(view.definition(at));
    places.extend(view.rename(at, "other").into_iter().flatten().map(|edit| edit.location));
    for Location { file, start, end } in places {
        assert!(
            analysis.sources[file]
                .line(end.line as u32 + 1)
                .get(start.column..end.column)
                .is_some(),
            "{text}"
        );
    }
    let tidied = services::format_line(text, dialect, Some(view));
    assert_eq!(services::format_line(&tidied, dialect, Some(view)), tidied);
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut lines: Vec<_> = text.split('\n').map(String::from).collect();
    for Edit { location: Location { start, end, .. }, text } in edits.iter().rev() {
        lines[start.line].replace_range(start.column..end.column, text);
    }
    lines.join("\n")
}

fn programs() -> impl Iterator<Item = String> {
    let pages = help::subjects().iter().flat_map(|subject| &subject.pages);
    let examples = pages.flat_map(|page| &page.examples).map(|example| example.code.clone());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let cases = ["qb45", "gw"].into_iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap());
    let mut cases: Vec<_> = cases.map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "bas"));
    assert!(!cases.is_empty(), "no program was found in {}", root.display());
    cases.sort();
    let cases = cases.into_iter().filter_map(|path| fs::read_to_string(path).ok());
    SAMPLES.iter().map(|sample| sample.source.to_owned()).chain(examples).chain(cases)
}

/// The text with its letter case and spacing upset, and about that many tokens lost or added.
fn retyped(text: &str, slips: usize, random: &mut Rng) -> String {
    const STRAYS: [&str; 12] = ["-", "(", ")", ",", ";", ":", "\"", "#", "e", ".", " _\n", "?"];
    let tokens: Vec<_> = lex(text, Default::default()).collect();
    let mut typed = String::new();
    for token in &tokens {
        let piece = &text[token.range()];
        if random.usize(..tokens.len()) < slips {
            if random.bool() {
                continue;
            }
            typed += random.choice(STRAYS).unwrap();
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '$';
        let next = &text[token.range().end..];
        let parts_words = typed.ends_with(is_word) && next.starts_with(is_word);
        match token.kind {
            TokenKind::Space if parts_words => typed += &" ".repeat(random.usize(1..3)),
            TokenKind::Space => typed += &" ".repeat(random.usize(..3)),
            TokenKind::Keyword(_) | TokenKind::Name if random.bool() => {
                typed += &piece.to_lowercase()
            }
            TokenKind::Semicolon if random.u8(..8) == 0 => typed += " ",
            _ => typed += piece,
        }
    }
    typed
}

fn analysis(text: &str) -> Analysis {
    let file = SourceFile::from_text("a.bas", text, Encoding::Utf8);
    analyze(Request { symbols: true, ..Request::new(file) }, &NoIncludes)
}

/// The typed program, if there is one, without what only messages show: columns, names and details.
fn meaning(text: &str) -> Option<String> {
    // What LIST prints is the text itself.
    if text.to_uppercase().contains("LIST ") {
        return None;
    }
    let Analysis { program, diagnostics, .. } = analysis(text);
    let mut program = program.filter(|_| !diagnostics.iter().any(|it| it.is_error()))?;
    program.texts.clear();
    let mut names: Vec<_> = program.label_names.iter_mut().collect();
    names.extend(program.variables.values_mut().map(|variable| &mut variable.name));
    names.extend(program.arrays.values_mut().map(|array| &mut array.name));
    let mut statements: Vec<_> = program.main.iter_mut().collect();
    for record in program.records.values_mut() {
        names.extend(record.fields.iter_mut().map(|it| &mut it.name).chain([&mut record.name]));
    }
    for procedure in program.procedures.values_mut() {
        procedure.location.column = 0;
        names.push(&mut procedure.title);
        statements.extend(&mut procedure.body);
    }
    names.into_iter().for_each(String::clear);
    for statement in statements {
        statement.location.column = 0;
        for op in &mut statement.ops {
            if let Op::Eval(Expr { kind: ExprKind::Runtime(entry, arguments), .. }) = op
                && **entry == interpreted::RAISE_DEFERRED_ERROR
            {
                arguments.truncate(1);
            }
        }
    }
    Some(format!("{program:?}"))
}
