//! Looking at a paused program: variables, watches, the calls and its screen.

use crate::common::Sandbox;
use crate::pausing::{FACTORIAL, HANDLED, NUMBERED};
use crate::session::{Launch, Session, open_for_debugging, open_source};

const SHIPS: &str = "\
TYPE Ship
    title AS STRING * 4
    fuel AS LONG
END TYPE
DIM fleet(1 TO 2) AS Ship, many(999999) AS LONG
fleet(2).title = \"Argo\": fleet(2).fuel = 77: many(999999) = 5
STOP
PRINT fleet(2).fuel
";

#[test]
fn arrays_and_records_open_however_large() {
    let (_sandbox, ide) = open_for_debugging(SHIPS);
    ide.send_keys("{f5}")
        .wait_for_text("►fleet")
        .send_keys("{f6 2}{right}")
        .wait_for_text("►fleet(2)")
        .send_keys("{down 2}{right}");
    ide.wait_for_row("fuel 77")
        .wait_for_row("title \"Argo\"")
        .send_keys("{home}{left}")
        .wait_for_text_absent("▼");
    ide.click("►many").send_keys("{end}").wait_for_text("999998").wait_for_row("many(999999) 5");
}

#[test]
fn a_string_cannot_act_on_the_terminal_or_fill_the_screen() {
    let (_sandbox, ide) =
        open_source("a$ = CHR$(27) + \"]0;x\" + CHR$(7) + SPACE$(5000000)\nSTOP\n");
    ide.send_keys("{f5}").wait_for_text("\"←]0;x•");
    assert!(!ide.written().contains("\x1b]0"));
}

#[test]
fn watches_follow_the_steps_and_open() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{alt+d}at * 100\n{down 2}{f9}{f5}").wait_for_row("t * 100 100");
    ide.send_keys("{f5}")
        .wait_for_row("t * 100 500")
        .send_keys("{f9}{f5}")
        .wait_for_row("t * 100 1400");

    let (_sandbox, ide) = open_for_debugging(SHIPS);
    ide.send_keys("{alt+d}afleet(2)\n{alt+d}a1 / 0\n{f5}").wait_for_row("1 / 0 Division by zero");
    ide.send_keys("{shift+f6}{right}")
        .wait_for_row("fuel 77")
        .send_keys("{del}{del}")
        .wait_for_text_absent("Watches");
}

#[test]
fn a_watch_can_call_a_function_and_changes_nothing() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{down 4}{f9}{alt+d}aFactorial(n + 3)\n{f5}").wait_for_row("Factorial(n + 3) 24");
    ide.send_keys("{f5}").wait_for_text("got 6");
}

#[test]
fn a_watchpoint_pauses_when_it_turns_true() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{alt+d}wt > 4\n{f5}")
        .wait_for_text("Watchpoint: t > 4")
        .wait_for_cursor(3, 4)
        .wait_for_row("t > 4 true");
    ide.wait_for_row("T 5").send_keys("{f5}").wait_for_text("SUM 14");

    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{alt+d}wn = 2\n{f5}")
        .wait_for_text("Watchpoint: n = 2")
        .wait_for_text("Variables: FUNCTION Factorial");
}

#[test]
fn instant_watch_shows_what_is_at_the_cursor_and_can_keep_it() {
    let (_sandbox, ide) = open_for_debugging(SHIPS);
    ide.send_keys("{f5}")
        .wait_for_pause(7, 1)
        .send_keys("{down}{end}{shift+f9}")
        .wait_for_text("fleet(2).fuel = 77 ");
    ide.wait_for_text("Instant Watch")
        .send_keys("\n")
        .wait_for_text("Watches")
        .wait_for_row("fleet(2).fuel 77");
    ide.send_keys("{home}{ctrl+right}{shift+right 8}{shift+f9}")
        .wait_for_text("fleet(2) AS Ship")
        .wait_for_row("fuel 77");
}

#[test]
fn any_call_can_be_chosen_with_its_own_variables() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{down 4}{f9}{f5}").wait_for_pause(5, 9).wait_for_row("n 1");
    ide.send_keys("{alt+c}")
        .wait_for_text("Calls")
        .send_keys("{down 2}\n")
        .wait_for_pause(7, 9)
        .wait_for_row("n 3");
    ide.send_keys("{f6}n = 10\n{esc}")
        .wait_for_row("n 10")
        .click("a.bas:1")
        .wait_for_row("total 0");
    ide.send_keys("{alt+v}n")
        .wait_for_pause(5, 9)
        .send_keys("{f5}")
        .wait_for_text("got ")
        .wait_for_text("exit status 0");
}

#[test]
fn gosubs_and_handlers_are_among_the_calls() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 5}{f7}").wait_for_row("GOSUB 100 a.bas:6").wait_for_row("a.bas a.bas:2");

    let (_sandbox, ide) = open_for_debugging(HANDLED);
    ide.send_keys("{down 6}{f7}").wait_for_row("error handler a.bas:7").wait_for_row("tries 1");
    ide.click("a.bas:9").wait_for_pause(9, 5).wait_for_row("by 0");
}

#[test]
fn a_very_deep_recursion_can_be_looked_at() {
    let (_sandbox, ide) = open_for_debugging(
        "Dive 1\nSUB Dive (n&)\nIF n& = 20000 THEN STOP ELSE Dive n& + 1\nEND SUB\n",
    );
    ide.send_keys("{f5}")
        .wait_for_row("n& 20000")
        .send_keys("{alt+c}{down}\n")
        .wait_for_row("n& 19999");
}

#[test]
fn f4_shows_the_picture_of_a_paused_program() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "SCREEN 13\nLINE (0, 20)-(319, 199), 4, BF: SLEEP\nSTOP\nCLS\n");
    sandbox.write("basic.toml", "[run]\ndisplay = 'cells'\n");
    let is_red = |screen: &vt100::Screen| {
        let red = vt100::Color::Rgb(0xAA, 0, 0);
        screen.cell(15, 40).is_some_and(|cell| [cell.fgcolor(), cell.bgcolor()].contains(&red))
    };
    let ide = Session::start(&sandbox, Launch::default());
    ide.send_keys("{f5}")
        .wait_for_screen(is_red)
        .send_keys(" ")
        .wait_for_pause(3, 1)
        .send_keys("{f4}")
        .wait_for_screen(is_red)
        .send_keys("x")
        .wait_for_pause(3, 1);
    ide.wait_for_text_absent("a.bas*")
        .send_keys("{f6}LOCATE 1, 1: PRINT 6 * 7\n")
        .wait_for_text("42")
        .wait_for_screen(is_red);
    ide.send_keys(" ").wait_for_text("Execute Line");
}
