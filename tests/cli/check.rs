use qbide::help;
use qbide_compiler_core::diagnostic::DiagnosticCode;

use crate::common::Sandbox;

#[test]
fn a_diagnostic_has_its_place_its_message_and_the_marked_line() {
    let sandbox = Sandbox::with(&[("a.bas", "CLS\nPRINT \"é\";: n = \"one\": PRINT n\n")]);
    let marked = "2 | PRINT \"é\";: n = \"one\": PRINT n\n  |             -   ^^^^^";
    sandbox.ask("check a.bas").fails_with(&["error: Type mismatch\n --> a.bas:2:17\n", marked]);
}

#[test]
fn a_block_that_is_closed_too_late_is_marked_at_both_ends_however_far_apart() {
    let text = format!("DO\nFOR i = 1 TO 2\n{}LOOP", "CLS\n".repeat(5000));
    let marks = ["--> a.bas:2:1", "5003 | LOOP"];
    Sandbox::with(&[("a.bas", &text)]).ask("check a.bas").fails_with(&marks);
}

#[test]
fn every_file_is_checked_whatever_the_others_hold() {
    let sandbox = Sandbox::with(&[("a.bas", "WEND\nGOTO 5"), ("b.bas", "CLS"), ("c.bas", "NEXT")]);
    let places = ["a.bas:1:1", "a.bas:2:6", "cannot read none.bas", "c.bas:1:1"];
    sandbox.ask("check a.bas none.bas c.bas b.bas").fails_with(&places);
    sandbox.ask("check b.bas").prints("");
}

#[test]
fn warnings_fail_nothing_and_run_keeps_quiet_about_them() {
    let sandbox = Sandbox::with(&[("a.bas", "score = 1: PRINT score; scroe")]);
    let checked = sandbox.ask("check a.bas");
    assert!(checked.status.success() && checked.stderr.starts_with("warning: "));
    sandbox.ask("run a.bas").prints(" 1  0 \n");
}

#[test]
fn run_warns_of_a_variable_that_was_meant_to_be_shared() {
    let sandbox = Sandbox::with(&[("a.bas", "n = 1: Show\nSUB Show\nPRINT n\nEND SUB")]);
    let outcome = sandbox.ask("run a.bas");
    assert!(outcome.status.success() && outcome.stderr.contains("SHARED"), "{}", outcome.stderr);
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    let sandbox = Sandbox::with(&[("a.bas", "'$INCLUDE: 'INC\\B.BI'"), ("inc/b.bi", "\nWEND")]);
    sandbox.ask("check a.bas").fails_with(&["inc/b.bi:2:1"]);
}

#[test]
fn an_include_cycle_is_an_error_by_any_path() {
    let sandbox = Sandbox::with(&[("a.bas", "'$INCLUDE: 'd/b'"), ("d/b", "'$INCLUDE: '../a.bas'")]);
    sandbox.ask("check a.bas").fails_with(&["d/b:1:"]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let sandbox = Sandbox::with(&[("a.bas", &"WEND\n".repeat(5000))]);
    let outcome = sandbox.ask("check a.bas");
    outcome.fails_with(&["a.bas:1:1", "Too many errors"]);
    assert!(outcome.stderr.lines().count() < 5000);
}

#[test]
fn json_holds_every_finding_of_every_file() {
    let sandbox =
        Sandbox::with(&[("a.bas", "PRINT \"é\": n = \"one\": PRINT n"), ("b.bas", "CLS")]);
    let outcome = sandbox.ask("check --format json a.bas b.bas none.bas");
    assert_eq!((outcome.status.code(), &*outcome.stderr), (Some(1), ""));
    let found: serde_json::Value = serde_json::from_slice(&outcome.stdout).unwrap();
    let summary = |at: usize| {
        let keys = ["file", "line", "column", "end_column", "severity", "code", "message"];
        keys.map(|key| found[at][key].to_string()).join(" ")
    };
    assert_eq!(summary(0), r#""a.bas" 1 16 21 "error" "type-mismatch" "Type mismatch""#);
    assert_eq!(found[0]["related"][0]["column"], 12);
    assert!(summary(1).starts_with(r#""none.bas" null null null "error" null "cannot read"#));
    sandbox.ask("check --format json b.bas").prints("[]\n");
}

const WRONG_LATER: &str = "10 PRINT \"one\"\n20 IF X THEN PRNT 2\n30 PRINT \"two\";1+\n";

#[test]
fn an_interpreters_mistake_fails_check_and_build_but_runs_until_it_is_reached() {
    let sandbox = Sandbox::with(&[("a.bas", WRONG_LATER)]);
    sandbox.ask("check a.bas").fails_with(&["a.bas:2:14", "did you mean `PRINT`?", "a.bas:3:18"]);
    sandbox.ask("build a.bas").fails_with(&["a.bas:2:14", "--defer-errors"]);
    assert!(!sandbox.path("a").exists());

    let run = sandbox.ask("run a.bas");
    run.fails_with(&["a.bas:2:14: Syntax error, if it is reached", "Missing operand"]);
    assert!(sandbox.ask("build a.bas --defer-errors").status.success());
    let built = sandbox.start("a");
    built.fails_with(&["Missing operand", "a.bas:3"]);
    assert_eq!([run.stdout, built.stdout], [b"one\ntwo"; 2]);
}

#[test]
fn a_program_may_include_thousands_of_files() {
    let (sandbox, mut main) = (Sandbox::new(), String::new());
    for number in 1..=9000 {
        sandbox.write(format!("{number}.bi"), if number == 9000 { "WEND" } else { "CLS" });
        main += &format!("'$INCLUDE: '{number}.bi'\n");
    }
    sandbox.write("a.bas", main).ask("check a.bas").fails_with(&["9000.bi:1:1"]);
}

#[test]
fn the_help_lists_every_diagnostic_code_and_has_its_page() {
    let format_row = |code: &DiagnosticCode| {
        let topic = code.help_topic();
        assert!(help::find(topic).is_some(), "{code:?} has no help page {topic:?}");
        let number = code.runtime_error().map(|error| format!("{} ", error.number));
        format!("| `{}` | [{topic}] | {}|\n", code.id(), number.unwrap_or_default())
    };
    let rows: String = DiagnosticCode::ALL.iter().map(format_row).collect();
    let table = format!("| Code | Help page | ERR |\n|---|---|---|\n{rows}\n");
    let page = include_str!("../../ide/help/messages.md");
    assert!(page.contains(&table), "messages.md should have this table:\n{table}");
}
