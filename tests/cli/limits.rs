//! Each limit of `docs/limits.md`, and sources far larger than people write.

use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::common::{Outcome, Sandbox};
use crate::outcome;

/// Of which the stacks that a program reserves, and hardly touches, take a third.
const MEMORY: u64 = 1 << 30;

/// In seconds of processor time: many times what any case takes unoptimised.
const TIME: u64 = 60;

impl Sandbox {
    fn ask_within_caps(&self, command: &str) -> Outcome {
        let cap = |resource, most| {
            setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })
        };
        let caps = move || Ok(cap(Resource::Data, MEMORY).and(cap(Resource::Cpu, TIME))?);
        let mut qbide = self.qbide();
        // SAFETY: the closure only makes system calls.
        unsafe { qbide.pre_exec(caps) };
        outcome(qbide.args([command, "a.bas"]))
    }
}

fn ask(command: &str, text: &str) -> Outcome {
    Sandbox::with(&[("a.bas", text)]).ask_within_caps(command)
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

/// `source` makes a program with so many of a thing.
#[track_caller]
fn check_limit(most: usize, message: &str, source: impl Fn(usize) -> String) {
    assert!(ask("check", &source(most)).status.success());
    ask("check", &source(most + 1)).fails_with(&[message]);
}

#[test]
fn nesting_has_limits() {
    check_limit(2000, "Blocks nested too deeply", |n| "DO\n".repeat(n) + &"LOOP\n".repeat(n));
    let parentheses = |n: usize| format!("a = {}1{}", "(".repeat(n - 1), ")".repeat(n - 1));
    check_limit(100, "Expression too complex", parentheses);
    ask("check", &parentheses(500_000)).fails_with(&["Expression too complex"]);
    ask("check", &"IF a THEN\n".repeat(100_000)).fails_with(&["Blocks nested too deeply"]);
}

#[test]
fn data_has_limits() {
    check_limit(60, "Too many dimensions", |n| format!("DIM a({})", vec!["0"; n].join(",")));
    check_limit(16 << 20, "Illegal number", |n| format!("DIM a AS STRING * {n}"));
    let record = |n: usize| format!("TYPE T\na AS STRING * {}\nb AS LONG\nEND TYPE", n - 4);
    check_limit(16 << 20, "TYPE too large", record);
    let variables = |n| numbered(n, |i| format!("DIM a{i} AS STRING * {}\n", 1 << 20));
    check_limit(256, "Out of memory", variables);
    check_limit(1, "Out of memory", |n| format!("SUB S\n{}END SUB", variables(n)));
    let doubled = numbered(40, |i| format!("CONST c{i}$ = c{0}$ + c{0}$\n", i - 1));
    ask("check", &format!("CONST c0$ = \"x\"\n{doubled}")).fails_with(&["error"]);
}

#[test]
fn includes_have_limits() {
    for uses in [1, 2] {
        let include = |i| format!("'$INCLUDE: '{i}.bi'\n").repeat(uses);
        let sandbox = Sandbox::with(&[("a.bas", &include(0))]);
        let depth = if uses == 1 { 70 } else { 40 };
        for i in 0..=depth {
            sandbox
                .write(format!("{i}.bi"), if i < depth { include(i + 1) } else { String::new() });
        }
        sandbox.ask_within_caps("check").fails_with(&["Too many files"]);
    }
}

#[test]
fn checking_stops_after_many_errors() {
    let outcome = ask("check", &"NEXT\n".repeat(100_000));
    outcome.fails_with(&["Too many errors"]);
    assert_eq!(outcome.stderr.matches("error: NEXT without FOR").count(), 200);
}

#[test]
fn a_running_program_can_trap_each_limit() {
    let cases = [
        ("REDIM a#(2000000000, 9)", 7),
        ("a$ = SPACE$(1073741825)", 14),
        ("a$ = \"x\": DO: a$ = a$ + a$: LOOP", 14),
        ("Deeper 0", 28),
        ("again: GOSUB again", 28),
        ("OPEN \"f\" FOR OUTPUT AS #256", 52),
        ("OPEN \"f\" FOR RANDOM AS #1 LEN = 16777217", 59),
    ];
    let rest = "END\ntrap: PRINT ERR: END\nSUB Deeper (n&)\nDeeper n& + 1: n& = 0\nEND SUB";
    for (code, error) in cases {
        ask("run", &format!("ON ERROR GOTO trap\n{code}\n{rest}")).prints(&format!(" {error} \n"));
    }
}

#[test]
fn recursion_goes_a_million_deep() {
    let depth = "FUNCTION Depth& (n&)\nIF n& > 0 THEN Depth& = Depth&(n& - 1) + 1\nEND FUNCTION";
    ask("run", &format!("PRINT Depth&(1000000)\n{depth}")).prints(" 1000000 \n");
}

#[test]
fn a_line_may_hold_a_megabyte() {
    ask("run", &format!("PRINT LEN(\"{}\")", "x".repeat(1 << 20))).prints(" 1048576 \n");
    let sandbox =
        Sandbox::with(&[("a.bas", &format!("{}?total", "total=total+1000000:".repeat(53_000)))]);
    sandbox.ask_within_caps("fmt").prints("");
    assert!(sandbox.read("a.bas").ends_with(b"total = total + 1000000: PRINT total"));
}

#[test]
fn a_choice_may_have_ten_thousand_branches() {
    let branches = numbered(10_000, |i| format!("ELSEIF n% = {i} THEN\nfound% = -{i}\n"));
    let text = format!("READ n%: DATA 9999\nIF n% = 0 THEN\n{branches}END IF\nPRINT found%");
    ask("run", &text).prints("-9999 \n");
    let cases = numbered(10_000, |i| format!("CASE {i}: found% = -{i}\n"));
    let text = format!("READ n%: DATA 9999\nSELECT CASE n%\n{cases}END SELECT\nPRINT found%");
    ask("run", &text).prints("-9999 \n");
}

#[test]
fn there_may_be_a_hundred_thousand_labels_and_data_items() {
    let rows = numbered(100_000, |i| format!("row{i}: DATA {i}\n"));
    ask("run", &format!("RESTORE row99999: READ a, b: PRINT a; b\n{rows}"))
        .prints(" 99999  100000 \n");
}

/// Each of these would take minutes, or gigabytes, if its cost grew with the square of its size.
#[test]
fn a_numbered_program_may_repeat_anything() {
    let lines = |from: usize, count: usize, line: fn(usize) -> String| {
        numbered(count, |i| format!("{} {}\n", from + i, line(i)))
    };
    for text in [
        lines(0, 30_000, |i| format!("DEF FNA(X)=X+{i}")),
        lines(0, 3000, |i| format!("A{i}(1)=1")) + &lines(3000, 3000, |_| "OPTION BASE 1".into()),
        format!("1 DIM A(1){}", numbered(30_000, |i| format!(",A{i}(1)"))),
        format!(
            "1 IF A THEN DIM A(5)\n2 ON A GOSUB 3{}\n{}",
            numbered(30_000, |i| format!(",{}", i + 2)),
            lines(2, 30_000, |_| "RETURN".into())
        ),
    ] {
        assert!(ask("check", &text).status.success(), "{text:.40}");
    }
    let crossed =
        lines(0, 20_000, |_| "FOR I=1 TO 2".into()) + &lines(20_000, 20_000, |_| "NEXT J".into());
    ask("check", &crossed).fails_with(&["NEXT without FOR"]);
}

#[test]
fn the_formatter_takes_any_depth_of_parentheses() {
    ask("fmt", &format!("LINE {}1{}", "(".repeat(100_000), ")-1".repeat(100_000))).prints("");
}
