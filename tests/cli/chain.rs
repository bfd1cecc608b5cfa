use std::fs;
use std::path::Path;

use crate::common::Sandbox;
use crate::outcome;

const MENU: &str = "COMMON visits\nvisits = visits + 1\nIF visits < 3 THEN CHAIN \"GAMES\\PONG\"";
const PONG: &str = "COMMON n\nPRINT n;\nCHAIN \"menu.bas\"";
const BY_VARIABLE: &str = "next$ = \"b\"\nRUN next$";

#[test]
fn run_compiles_each_target_when_it_is_reached() {
    let sandbox = Sandbox::with(&[("menu.bas", MENU), ("games/pong.bas", PONG)]);
    sandbox.ask("run menu.bas").prints(" 1  2 ");
}

#[test]
fn build_embeds_the_targets_that_are_named_literally() {
    let sandbox = Sandbox::with(&[("menu.bas", MENU), ("games/pong.bas", PONG)]);
    sandbox.ask("build menu.bas -o all").prints("");
    fs::remove_file(sandbox.path("menu.bas")).unwrap();
    fs::remove_dir_all(sandbox.path("games")).unwrap();
    sandbox.start("all").prints(" 1  2 ");
}

#[test]
fn any_other_target_needs_qbide_or_a_built_sibling() {
    let sandbox = Sandbox::with(&[("a.bas", BY_VARIABLE), ("b.bas", "PRINT 2")]);
    sandbox.ask("build a.bas").prints("");
    sandbox.start("a").fails_with(&["b.bas is not built", "a.bas:2"]);

    let folder = Path::new(env!("CARGO_BIN_EXE_qbide")).parent().unwrap();
    outcome(sandbox.command(sandbox.path("a")).env("PATH", folder)).prints(" 2 \n");

    sandbox.ask("build b.bas").prints("");
    sandbox.start("a").prints(" 2 \n");
}

#[test]
fn the_dialect_option_holds_for_the_target_too() {
    let sandbox = Sandbox::with(&[("a.bas", BY_VARIABLE), ("b.bas", "PRINT LEN(n%)")]);
    sandbox.ask("run a.bas --dialect basic64").prints(" 4 \n");
}

#[test]
fn a_target_that_is_missing_or_wrong_is_a_warning_and_then_an_error() {
    let sandbox = Sandbox::with(&[("a.bas", "CHAIN \"b\"")]);
    let built = sandbox.ask("build a.bas");
    assert!(built.status.success() && built.stderr.contains("not embedded"), "{}", built.stderr);
    sandbox.start("a").fails_with(&["File not found", "a.bas:1"]);
    sandbox
        .write("b.bas", "\nWEND")
        .ask("run a.bas")
        .fails_with(&["b.bas:2:1: WEND without WHILE"]);
}

#[test]
fn chain_leaves_handlers_and_calls_behind_again_and_again() {
    let program = "COMMON n\nn = n + 1\nIF n = 300 THEN PRINT n; ERR: END\n\
                   ON ERROR GOTO again\nDeep 3\nagain: CHAIN \"a\"\n\
                   SUB Deep (k)\nREDIM a$(k)\nIF k THEN Deep k - 1 ELSE ERROR 5\nEND SUB";
    let sandbox = Sandbox::with(&[("a.bas", program)]);
    sandbox.ask("build a.bas").prints("");
    sandbox.start("a").prints(" 300  0 \n");
}

#[test]
fn an_executable_that_this_qbide_did_not_build_is_refused() {
    let sandbox = Sandbox::with(&[("a.bas", BY_VARIABLE)]);
    fs::copy("/bin/sh", sandbox.path("b")).unwrap();
    sandbox.ask("run a.bas").fails_with(&["not built by this same qbide", "a.bas:2"]);
}

#[test]
fn numbered_programs_pass_variables_by_name_when_run_and_when_embedded() {
    let menu = "10 COMMON A,N\n20 N=N+1:IF N<3 THEN CHAIN \"PONG\"";
    let pong = "10 COMMON N\n20 PRINT N;:CHAIN \"MENU\"\n30 NEVER REACHED";
    let sandbox = Sandbox::with(&[("menu.bas", menu), ("pong.bas", pong)]);
    sandbox.ask("run menu.bas").prints(" 1  2 ");
    sandbox.ask("build menu.bas -o all").prints("");
    fs::remove_file(sandbox.path("menu.bas")).unwrap();
    fs::remove_file(sandbox.path("pong.bas")).unwrap();
    sandbox.start("all").prints(" 1  2 ");
}

#[test]
fn a_merged_file_replaces_lines_and_its_errors_name_it() {
    let main = "10 A=7:CHAIN MERGE \"PART\",20,ALL,DELETE 30-40\n\
                20 PRINT 2;\n30 PRINT 3;\n40 PRINT 4;\n50 PRINT 5;\n60 PRINT 6;";
    let sandbox = Sandbox::with(&[("a.bas", main), ("part.bas", "50 PRINT A;\n70 ERROR 5")]);
    let outcome = sandbox.ask("run a.bas");
    outcome.fails_with(&["Illegal function call", "part.bas:2"]);
    assert_eq!(String::from_utf8_lossy(&outcome.stdout).trim_end(), " 2  7  6");
}

#[test]
fn common_passes_between_a_numbered_program_and_one_that_is_not() {
    let sandbox = Sandbox::with(&[
        ("a.bas", "COMMON n\nn = 1\nCHAIN \"b\""),
        ("b.bas", "10 COMMON N\n20 N=N+1:CHAIN \"c\""),
        ("c.bas", "COMMON n\nPRINT n"),
    ]);
    sandbox.ask("run a.bas").prints(" 2 \n");
}
