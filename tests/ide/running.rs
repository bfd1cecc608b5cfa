//! F5, and Make EXE.

use std::path::Path;

use crate::common::{Sandbox, finish};
use crate::session::{Launch, Session, locate_text, open_source, wait_until};

const GAME: &str = "\
CLS
LOCATE 1, 1: PRINT \"top\"; \"left\"
LOCATE 25, 70: PRINT \"bottom\"; \"right\";
DO: k$ = INKEY$: LOOP WHILE k$ = \"\"
LOCATE 12, 1: PRINT \"code\"; ASC(RIGHT$(k$, 1))
";

#[test]
fn the_unsaved_text_runs_and_its_output_stays_until_a_key() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("color 14: ? 6*7{f5}")
        .wait_for_style(" 42", |cell| cell.fgcolor() != vt100::Color::Rgb(0xAA, 0xAA, 0xAA));
    ide.wait_for_text("exit status 0, compiled in ")
        .wait_for_text("Press any key")
        .send_keys("x")
        .wait_for_text_absent(" 42")
        .wait_for_top_lines("COLOR 14: PRINT 6 * 7");
    ide.send_keys("{f4}")
        .wait_for_text_absent("File  Edit")
        .wait_for_text(" 42")
        .send_keys(" ")
        .wait_for_text("File  Edit");
    assert_eq!(std::fs::read(sandbox.path("a.bas")).unwrap(), b"");
}

#[test]
fn the_modules_follow_the_mak_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.bas", "Report\n")
        .write("A.MAK", "A.BAS\r\nOLD.BAS\r\n")
        .write("old.bas", "SUB Report\nPRINT 111 * 2\nEND SUB\n")
        .write("new.bas", "SUB Report\nPRINT 111 * 3\nEND SUB\n");
    let ide = Session::start(&sandbox, Launch::default());
    ide.send_keys("{f5}").wait_for_text(" 222").wait_for_text("Press any key").send_keys(" ");
    sandbox.write("A.MAK", "A.BAS\r\nNEW.BAS\r\n");
    ide.send_keys("{f5}").wait_for_text(" 333");
}

#[test]
fn keys_typed_straight_after_f5_go_to_the_program() {
    let (_sandbox, ide) = open_source("INPUT \"Name\"; n$\nPRINT UCASE$(n$)\nEND 3\n");
    ide.send_keys("{f5}adx{backspace}a\n")
        .wait_for_text("ADA")
        .wait_for_text("exit status 3")
        .wait_for_text_absent("a.bas*");
}

#[test]
fn ctrl_c_pauses_a_program_that_prints_without_pause() {
    let (_sandbox, ide) = open_source("DO: PRINT \"again\"; n#: n# = n# + 1: LOOP\n");
    ide.send_keys("{f5}")
        .wait_for_text("again 1")
        .send_keys("{f6}{down}'typed")
        .wait_for_text("'typed")
        .send_keys("{f6}{ctrl+c}")
        .wait_for_text("a.bas: paused")
        .send_keys("{alt+r}t")
        .wait_for_text("stopped");
}

#[test]
fn the_editor_is_scrolled_as_it_was_once_the_panel_has_gone() {
    let (_sandbox, ide) = open_source(format!("'first{}'last", "\n".repeat(15)));
    ide.send_keys("{ctrl+end}{f5}")
        .wait_for_text("Press any key")
        .wait_for_text("'last")
        .wait_for_text_absent("'first")
        .send_keys(" ")
        .wait_for_top_lines("'first");
}

#[test]
fn output_scrolls_back() {
    let (_sandbox, ide) = open_source("FOR i = 1 TO 300: PRINT \"row\"; i; \"of many\": NEXT\n");
    ide.send_keys("{f5}")
        .wait_for_text("exit status 0")
        .wait_for_text("row 300 of")
        .send_keys("{home}")
        .wait_for_text("row 1 of")
        .send_keys("{pgdn}")
        .wait_for_text_absent("row 1 of");
}

#[test]
fn the_programs_terminal_follows_the_panel() {
    let (_sandbox, ide) = open_source("DO: SHELL \"stty size\": LINE INPUT a$: LOOP\n");
    ide.send_keys("{f5}")
        .wait_for_text("10 80")
        .resize(100, 30)
        .wait_for_screen(|screen| locate_text(screen, "Help").is_some_and(|(x, _)| x > 90));
    ide.send_keys("\n")
        .wait_for_text("13 100")
        .send_keys("{f4}")
        .wait_for_text_absent("File  Edit")
        .send_keys("\n")
        .wait_for_text("29 100");
}

#[test]
fn a_program_that_needs_the_screen_gets_it_and_the_arrow_keys() {
    let sandbox = Sandbox::new();
    let ide = Session::start(
        sandbox.write("a.bas", GAME),
        Launch { size: (80, 25), ..Launch::default() },
    );
    ide.send_keys("{f5}").wait_for_screen(|screen| {
        locate_text(screen, "topleft") == Some((0, 0))
            && locate_text(screen, "bottomright") == Some((69, 24))
    });
    ide.send_keys("{ctrl+\\}")
        .wait_for_text("Pace: full")
        .send_keys("{up}")
        .wait_for_text("code 72")
        .wait_for_text("Press any key")
        .send_keys(" ")
        .wait_for_top_lines("CLS");
}

#[test]
fn a_large_terminal_shows_the_game_below_its_code() {
    let sandbox = Sandbox::new();
    let ide = Session::start(
        sandbox.write("a.bas", GAME),
        Launch { size: (200, 60), ..Launch::default() },
    );
    ide.send_keys("{f5}")
        .wait_for_text("bottomright")
        .wait_for_text("topleft")
        .wait_for_top_lines("CLS")
        .send_keys("{ctrl+]}{f4}")
        .wait_for_text("code 62");
}

#[test]
fn a_picture_whose_window_cannot_open_gets_the_screen() {
    let sandbox = Sandbox::new();
    sandbox.write("basic.toml", "[run]\ndisplay = 'window'\n");
    sandbox.write("a.bas", "SCREEN 13: PRINT \"sco\"; \"re\": SLEEP");
    Session::start(&sandbox, Launch::default())
        .send_keys("{f5}")
        .wait_for_text_absent("File  Edit")
        .wait_for_text("score");
}

#[test]
fn a_picture_fills_the_screen() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.bas",
        "SCREEN 13\nLINE (0, 20)-(319, 199), 4, BF\nPRINT \"sco\"; \"re\"\nk$ = INPUT$(1)\n",
    );
    let ide = Session::start(
        sandbox.write("basic.toml", "[run]\ndisplay = 'cells'\n"),
        Launch::default(),
    );
    let is_red = |cell: &vt100::Cell| {
        [cell.fgcolor(), cell.bgcolor()].contains(&vt100::Color::Rgb(0xAA, 0, 0))
    };
    ide.send_keys("{f5}")
        .wait_for_screen(|screen| screen.cell(15, 40).is_some_and(is_red))
        .wait_for_text("score")
        .wait_for_text_absent("File  Edit");
    ide.send_keys(" ")
        .wait_for_text("Press any key")
        .send_keys("x")
        .wait_for_top_lines("SCREEN 13");
}

#[test]
fn a_run_time_error_leads_to_its_statement() {
    let (_sandbox, ide) = open_source("DIM a(3)\nPRINT \"so\"; \"far\"\ni = 4: a(i) = 1\n");
    ide.send_keys("{f5}")
        .wait_for_text("a.bas:3:8  Subscript out of range")
        .wait_for_cursor(3, 8)
        .send_keys("{f4}")
        .wait_for_text("sofar");
    ide.send_keys("{f4}{left 2}{backspace}3")
        .wait_for_text_absent("Subscript")
        .send_keys("{shift+f5}")
        .wait_for_text("exit status 0");
}

#[test]
fn an_included_file_runs_its_program_with_unsaved_changes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.bas", "'$INCLUDE: 'b.bi'\nPRINT \"got\"; limit\n")
        .write("b.bi", "CONST limit = 4");
    let ide = Session::start(&sandbox, Launch::default());
    ide.send_keys("{down}{end}{f12}")
        .wait_for_top_lines("CONST limit = 4")
        .send_keys("{end}2{f5}")
        .wait_for_text("got 42");
}

#[test]
fn the_main_module_runs_whichever_file_is_in_view() {
    let (_sandbox, ide) = open_source("PRINT 6 * 7\n");
    ide.send_keys("{alt+r}m{ctrl+n}PRINT 5 * 5{f5}")
        .wait_for_text(" 42")
        .wait_for_text("a.bas: exit status 0");
}

#[test]
fn the_main_module_stays_so_under_a_new_name() {
    let (_sandbox, ide) = open_source("PRINT 6 * 7");
    ide.send_keys("{alt+r}m{alt+f}ab.bas\n")
        .wait_for_text("Saved b.bas")
        .send_keys("{home}'{f5}")
        .wait_for_text("b.bas: exit");
}

#[test]
fn a_program_runs_beside_its_data() {
    let sandbox = Sandbox::new();
    sandbox
        .write("game/a.bas", "OPEN \"best.txt\" FOR INPUT AS 1: INPUT #1, best: PRINT best * 2\n")
        .write("game/best.txt", "21");
    Session::start(&sandbox, Launch { args: &["game/a.bas"], ..Launch::default() })
        .send_keys("{f5}")
        .wait_for_text(" 42");
}

#[test]
fn arguments_come_from_the_project_or_the_dialog() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.bas", "PRINT \"<\"; LCASE$(COMMAND$); \">\"\n")
        .write("basic.toml", "[run]\nargs = ['one']\n");
    let ide = Session::start(&sandbox, Launch::default());
    ide.send_keys("{f5}")
        .wait_for_text("<one>")
        .wait_for_text("Press any key")
        .send_keys("{alt+r}c{end} two\n{f5}")
        .wait_for_text("<one two>");
}

#[test]
fn make_exe_writes_a_program_that_stands_alone() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("PRINT \"made\"{alt+r}xa.bas\n")
        .wait_for_text("not a program")
        .send_keys("\n{alt+r}x\n")
        .wait_for_text("Made a");
    assert_eq!(finish(sandbox.command(sandbox.path("a")).spawn().unwrap()).stdout, b"made\n");
}

#[test]
fn leaving_ends_the_program() {
    let (sandbox, ide) =
        open_source("SHELL \"echo $PPID > pid\": PRINT \"wait\"; \"ing\"\nDO: SLEEP: LOOP\n");
    ide.send_keys("{f5}").wait_for_text("waiting").send_keys("{f6}{ctrl+q}");
    assert!(ide.wait_for_exit().success());
    let pid = std::fs::read_to_string(sandbox.path("pid")).unwrap();
    wait_until("the program to end", || !Path::new("/proc").join(pid.trim()).exists());
}

#[test]
fn the_title_says_while_a_program_is_throttled() {
    let (_sandbox, ide) = open_source(
        "DO: PRINT TAB(x + 1); \"*\": k$ = INKEY$\nIF k$ = \"a\" THEN x = x + 1\nLOOP UNTIL k$ = \"q\"\nINPUT n$\n",
    );
    ide.send_keys("{f5}")
        .wait_for_text("running, throttled to 486 speed")
        .send_keys("q")
        .wait_for_text("running, compiled in");
}
