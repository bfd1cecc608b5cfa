//! One snapshot for each pass: a small procedure, and the diff that the pass makes to its MIR.
//!
//! `INSTA_UPDATE=always cargo test --workspace --lib pipeline` rewrites the snapshots. The random
//! programs in `tests/random` check that no pass changes what a program does.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::EntityRef;
use imara_diff::{Algorithm, Diff, InternedInput};
use qbide_abi::layout::VmContext;
use rustc_hash::FxHashMap;

use super::{EARLY_PASSES, LATE_PASSES, Pass, run_early_passes, run_passes};
use crate::analysis::{DataLayout, Mode, ProgramInfo};
use crate::frontend::{Request, analyze};
use crate::hir::{ProcId, Program};
use crate::lower::lower_function;
use crate::mir::FunctionId;
use crate::opt::propagate_ranges;
use crate::source::{Encoding, NoIncludes, SourceFile};

const DECLARATIONS: &str = "TYPE Vector3\nx AS INTEGER\ny AS INTEGER\nz AS INTEGER\nEND TYPE\n\
    DIM SHARED a%(99), points(99) AS Vector3, total%, best!\n";
/// How many unchanged lines a diff shows on each side of a change.
const CONTEXT_LINES: usize = 2;
/// The offsets of the shared variables in the data section.
const GLOBALS: Range<usize> = size_of::<VmContext>()..size_of::<VmContext>() + 1024;

/// Defines a test for each pass, given the mode and the body of `SUB Test (n%, k%, x!)`.
macro_rules! snapshot_tests {
    ($($pass:ident, $mode:ident: $body:literal;)*) => {
        const TESTED_PASSES: &[&str] = &[$(stringify!($pass)),*];
        $(#[test]
        fn $pass() {
            assert_snapshot(stringify!($pass), $body, &diff_pass(stringify!($pass), Mode::$mode, $body));
        })*
    };
}

snapshot_tests! {
    cleanup, Plain: "GOTO 1\n1 GOTO 2\n2 total% = 1";
    store_sinking, Plain: "DO: total% = total% XOR n%: LOOP UNTIL total% = k%";
    mem2reg, Plain: "IF n% THEN t% = 1 ELSE t% = k%\ntotal% = t%";
    gvn, Plain: "total% = (n% XOR k%) AND (n% XOR k%)";
    vrp, Plain: "FOR i = 0 TO 99: a%(i) = 0: NEXT";
    jump_threading, Plain: "IF n% THEN t% = 1 ELSE t% = 0: a%(0) = 0\nIF t% THEN total% = k%";
    unroll, Plain: "FOR i% = 1 TO 3: a%(i%) = 0: NEXT";
    safepoint_elimination, Debuggable: "GOSUB 1: EXIT SUB\n1 total% = 1: RETURN";
    cold_path_splitting, Plain: "FOR i% = 1 TO 99: s$ = s$ + \"x\": NEXT";
    loop_versioning, Plain: "FOR i% = 0 TO n% AND 255: a%(i%) = 0: NEXT";
    dse, Plain: "total% = 1: FOR i% = 1 TO 2: total% = i%: NEXT";
    switch_conversion, Plain: "SELECT CASE n%\nCASE 1, 2, 5: total% = 1\nCASE 3, 4: total% = 2\nEND SELECT";
    if_conversion, Plain: "IF n% > k% THEN t% = n% ELSE t% = k%\ntotal% = t%";
    licm, Plain: "FOR i% = 0 TO 99: a%(i%) = n% XOR k%: NEXT";
    vectorize, Plain: "FOR i% = 0 TO 99: a%(i%) = n%: NEXT";
    loop_load_elimination, Plain: "FOR i% = 1 TO 99: a%(i%) = a%(i% - 1) XOR i%: NEXT";
    div_rem_pairs, Plain: "a%(0) = n% \\ 7: a%(1) = n% MOD 7";
    check_merging, Plain: "y! = x! * x!: best! = y! * y!";
    code_motion, Plain: "t% = n% XOR k%: IF a%(0) THEN a%(1) = t%";
    strength_reduction, Plain: "FOR i% = 0 TO 99: points(i%).x = i%: NEXT";
    increment_sinking, Plain: "DO: j% = i%: i% = i% + 1: a%(j% AND 63) = n%: LOOP WHILE i% < 50";
    exit_value_rewriting, Plain: "DO: last% = i%: i% = i% + 1: LOOP WHILE a%(i% AND 63) AND i% < 99: total% = last%";
    live_range_splitting, Plain: "BEEP: IF k% THEN FOR i% = 0 TO 99: a%(i%) = i% XOR n%: NEXT";
    tail_duplication, Plain: "FOR i% = 0 TO 99\nIF a%(i%) THEN PRINT i%; n%; k%; x!; best!\nNEXT";
}

#[test]
fn every_pass_has_a_snapshot_test() {
    fn collect_names(passes: &[Pass], names: &mut BTreeSet<&str>) {
        for pass in passes {
            let (name, nested) = match *pass {
                Pass::Run(name, _) => (Some(name), &[][..]),
                Pass::RunThen(name, _, nested) => (Some(name), nested),
                Pass::When(_, nested) | Pass::AtLevels(_, nested) => (None, nested),
            };
            names.extend(name);
            collect_names(nested, names);
        }
    }
    let mut names = BTreeSet::new();
    collect_names(EARLY_PASSES, &mut names);
    collect_names(LATE_PASSES, &mut names);
    assert_eq!(names, TESTED_PASSES.iter().copied().collect());
}

#[test]
fn interprocedural_ranges() {
    let body = "best! = (n% AND 7) + 1";
    let program = compile_to_hir(body);
    let info = ProgramInfo::new(
        &program,
        &mut DataLayout::default(),
        true,
        Mode::Plain,
        Default::default(),
    );
    let mut units = [lower_function(&info, FunctionId::Procedure(ProcId::new(0)))];
    // The parameters of a region are unconstrained, where those of an uncalled procedure are empty.
    units[0].function_id = FunctionId::Region(0);
    run_early_passes(&mut units[0].function);
    let before = units[0].function.to_string();
    propagate_ranges(&mut units, &[], &|_| true);
    let diff = format_diff(&before, &units[0].function.to_string());
    assert_snapshot("interprocedural_ranges", body, &diff);
}

fn assert_snapshot(pass: &str, body: &str, diff: &str) {
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(pass, format!("{body}\n\n{}", renumber_entities(diff)));
    });
}

fn compile_to_hir(body: &str) -> Program {
    let text = format!("{DECLARATIONS}SUB Test (n%, k%, x!)\n{body}\nEND SUB\n");
    let source = SourceFile::from_text("main.bas", text, Encoding::Utf8);
    analyze(Request::new(source), &NoIncludes).program.expect("the test program compiles")
}

/// The diff of the first run of `pass` that changes the MIR of `body`.
fn diff_pass(pass: &str, mode: Mode, body: &str) -> String {
    let program = compile_to_hir(body);
    let info =
        ProgramInfo::new(&program, &mut DataLayout::default(), true, mode, Default::default());
    let mut function = lower_function(&info, FunctionId::Procedure(ProcId::new(0))).function;
    let (mut previous, mut diff) = (function.to_string(), None);
    for passes in [EARLY_PASSES, LATE_PASSES] {
        run_passes(passes, &mut function, &mut |name, function| {
            let current = function.to_string();
            if name == pass && current != previous {
                diff.get_or_insert_with(|| format_diff(&previous, &current));
            }
            previous = current;
        });
    }
    diff.unwrap_or_else(|| panic!("{pass} changed nothing in\n{previous}"))
}

fn format_diff(before: &str, after: &str) -> String {
    let diff = Diff::compute(Algorithm::Histogram, &InternedInput::new(before, after));
    let (mut old_lines, mut lines) = ((0..).zip(before.lines()).peekable(), Vec::new());
    for (index, line) in (0..).zip(after.lines()) {
        while let Some((_, removed)) = old_lines.next_if(|&(index, _)| diff.is_removed(index)) {
            lines.push(('-', removed));
        }
        if !diff.is_added(index) {
            old_lines.next();
        }
        lines.push((if diff.is_added(index) { '+' } else { ' ' }, line));
    }
    lines.extend(old_lines.map(|(_, removed)| ('-', removed)));
    let format_line = |(index, (marker, line)): (usize, &(char, &str))| {
        let nearby = lines.iter().take(index + CONTEXT_LINES + 1);
        let is_shown = nearby.skip(index.saturating_sub(CONTEXT_LINES)).any(|it| it.0 != ' ');
        if is_shown { format!("{marker}{}\n", line.trim_end()) } else { "...\n".into() }
    };
    let mut formatted = Vec::from_iter(lines.iter().enumerate().map(format_line));
    formatted.dedup_by(|a, b| a == b && a == "...\n");
    formatted.concat()
}

/// Numbers values and blocks in order of appearance, and makes offsets relative to [`GLOBALS`], so
/// that unrelated changes do not shift them.
fn renumber_entities(text: &str) -> String {
    let mut numbers = FxHashMap::<_, FxHashMap<_, _>>::default();
    let is_separator = |character: char| !character.is_ascii_alphanumeric();
    let tokens = text.split_inclusive(is_separator).map(|token| {
        let word = token.trim_end_matches(is_separator);
        match word.split_at_checked(1) {
            Some((prefix @ ("v" | "b"), digits)) if digits.parse::<u32>().is_ok() => {
                let context = numbers.entry(prefix).or_default();
                let next = context.len();
                format!("{prefix}{}{}", context.entry(digits).or_insert(next), &token[word.len()..])
            }
            _ => match word.parse::<usize>().ok().and_then(|it| it.checked_sub(GLOBALS.start)) {
                Some(offset) if offset < GLOBALS.len() => {
                    format!("globals+{offset}{}", &token[word.len()..])
                }
                _ => token.to_owned(),
            },
        }
    });
    tokens.collect()
}
