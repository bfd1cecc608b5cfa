//! QuickBASIC's `.MAK` module lists.

use std::fs;

use crate::common::Sandbox;

const MAIN: &str = "DECLARE SUB Greet ()\r\nGreet\r\n";
const MODULE: &str = "SUB Greet\r\nPRINT \"hello\"\r\nEND SUB\r\n";
const LIST: &str = "GAME.BAS\r\nGREET.BAS\r\n";

fn create_project(list_name: &str, list: &str) -> Sandbox {
    Sandbox::with(&[("game.bas", MAIN), ("Greet.bas", MODULE), (list_name, list)])
}

#[test]
fn every_command_loads_the_modules_from_either_name() {
    let sandbox = create_project("GAME.MAK", LIST);
    for name in ["game.bas", "GAME.MAK"] {
        sandbox.ask(&format!("check {name}")).prints("");
        sandbox.ask(&format!("run {name}")).prints("hello\n");
        sandbox.ask(&format!("build {name}")).prints("");
        sandbox.start("game").prints("hello\n");
        fs::remove_file(sandbox.path("game")).unwrap();
    }
}

#[test]
fn a_list_is_read_as_dos_saved_it() {
    for list in [
        "GAME.BAS\r\nGREET.BAS\r\n\x1Astale = text",
        "GAME.BAS\r\nGREET.BAS\r\n\0stale = text",
        "\u{FEFF}\r\n  game.bas \r\n\r\ngreet\r\n",
        "C:\\QB45\\GAME.BAS\r\nD:\\QB45\\LIB\\GREET.BAS\r\n",
        "A:GAME.BAS\rB:GREET.BAS",
        "GAME.BAS\n..\\TOOLS\\GREET.BAS\nGREET.BAS\nGAME.BAS\nQB.BI\n",
    ] {
        create_project("Game.Mak", list).ask("run game.bas").prints("hello\n");
    }
}

#[test]
fn a_module_is_found_by_the_longest_suffix_of_its_path() {
    let sandbox = create_project("GAME.MAK", "GAME.BAS\r\nC:\\QB45\\LIB\\GREET.BAS\r\n");
    sandbox.write("lib/greet.bas", "SUB Greet\nPRINT \"lib\"\nEND SUB");
    sandbox.ask("run game.bas").prints("lib\n");
}

#[test]
fn a_makefile_or_another_programs_list_is_ignored() {
    for list in [
        "",
        "GAME.EXE : GAME.BAS\r\n\tBC GAME;\r\n",
        "GAME.BAS: BAD.BAS\r\n",
        "GAME.BAS\r\nBAD.BAS\r\nProjWinSize=1,2\r\n",
        "BAD.BAS\r\nGAME.BAS\r\n",
    ] {
        let files = [("GAME.BAS", "PRINT 1"), ("BAD.BAS", "NEXT"), ("GAME.MAK", list)];
        Sandbox::with(&files).ask("run GAME.BAS").prints(" 1 \n");
    }
}

#[test]
fn a_named_list_applies_whatever_its_name() {
    let sandbox = create_project("DEMO.MAK", LIST);
    sandbox.ask("run DEMO.MAK").prints("hello\n");
    assert!(sandbox.ask("check game.bas").stderr.contains("no module defines `Greet`"));
}

#[test]
fn a_named_list_that_is_unusable_says_why() {
    let run = |list| create_project("GAME.MAK", list).ask("run GAME.MAK");
    run("all: game.exe\n").fails_with(&["GAME.MAK is not a QuickBASIC module list"]);
    run("GONE.BAS\n").fails_with(&["the main module GONE.BAS, which does not exist"]);
}

#[test]
fn a_missing_module_is_a_warning() {
    let outcome = create_project("GAME.MAK", &format!("{LIST}GONE.BAS\r\n")).ask("run game.bas");
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(0), &b"hello\n"[..]));
    for expected in ["Module not found: GONE.BAS", "GAME.MAK lists it"] {
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn the_project_file_wins_only_if_it_lists_modules() {
    let sandbox = create_project("GAME.MAK", LIST);
    sandbox.write("basic.toml", "project.main = 'game.bas'").ask("run").prints("hello\n");
    sandbox.write("other.bas", "SUB Greet\nPRINT \"other\"\nEND SUB");
    sandbox.write("basic.toml", "project = { main = 'game.bas', modules = ['other.bas'] }");
    sandbox.ask("run").prints("other\n");
}

#[test]
fn a_chain_target_has_its_modules() {
    let sandbox = create_project("GAME.MAK", LIST);
    sandbox.write("menu.bas", "CHAIN \"GAME\"").ask("run menu.bas").prints("hello\n");
    sandbox.ask("build menu.bas").prints("");
    fs::remove_file(sandbox.path("Greet.bas")).unwrap();
    sandbox.start("menu").prints("hello\n");
}

#[test]
fn nothing_is_written_outside_the_directory_of_the_list() {
    let sandbox = Sandbox::with(&[
        ("basic.toml", ""),
        ("outside.bas", "cls"),
        ("game/a.bas", "cls"),
        ("game/b.bas", "cls"),
        ("game/A.MAK", "A.BAS\nB.BAS\n..\\OUTSIDE.BAS\n"),
        ("game/B.MAK", "..\\OUTSIDE.BAS\n"),
    ]);
    assert!(sandbox.ask("fmt game/A.MAK").stderr.contains("outside the project"));
    let contents = ["game/a.bas", "game/b.bas", "outside.bas"].map(|name| sandbox.read(name));
    assert_eq!(contents, [b"CLS", b"CLS", b"cls"]);
    sandbox.ask("build game/B.MAK").fails_with(&["does not exist"]);
    sandbox.ask("build game/a.bas -o game/A.MAK").fails_with(&["a source file of this program"]);
}
