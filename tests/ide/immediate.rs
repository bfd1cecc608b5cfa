//! The Immediate window.

use crate::pausing::{FACTORIAL, HANDLED, NUMBERED};
use crate::session::{open_for_debugging, open_source};

#[test]
fn it_needs_no_program_and_keeps_its_variables() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("{f6}a = 6: b$ = \"x\"\nFOR i = 1 TO 7: t = t + a: NEXT\n? b$; t\n")
        .wait_for_text("x 42");
    ide.send_keys("t / 4\n").wait_for_text("= 10.5").wait_for_text_absent("a.bas*");
}

#[test]
fn it_calls_the_procedures_of_a_program_that_has_not_run() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f6}PRINT Factorial(5)\n").wait_for_text(" 120").wait_for_text_absent("theend");
    ide.send_keys("{esc}{down 4}{end}0{f6}{up}\n").wait_for_text(" 1200");
}

#[test]
fn it_works_beside_a_program_that_has_errors() {
    let (_sandbox, ide) = open_source("NEXT\n");
    ide.send_keys("{f6}PRINT 6 * 7\n").wait_for_text(" 42");
}

#[test]
fn it_reads_and_sets_the_variables_of_a_paused_procedure() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f8 2}")
        .wait_for_pause(4, 5)
        .send_keys("{f6}n = n + 1: PRINT \"now\"; Factorial(n + 1)\n");
    ide.wait_for_text("now 120").wait_for_row("n 4").send_keys("{f5}").wait_for_text("got 24");
}

#[test]
fn it_sees_what_an_ended_program_has_left() {
    let (_sandbox, ide) = open_source(NUMBERED);
    ide.send_keys("{f5}").wait_for_text("exit status 0").send_keys("{f6}J = I\nI = 9: GOSUB 100\n");
    ide.send_keys("PRINT \"LEFT\"; T; J; S: T = 1: GOTO 40\n").wait_for_text("LEFT 14  4  81");
    ide.wait_for_text("SUM 1 ").wait_for_text("exit status 0");
}

#[test]
fn a_mistake_costs_nothing() {
    let (_sandbox, ide) = open_for_debugging(HANDLED);
    ide.send_keys("{down 5}{f7}")
        .wait_for_pause(6, 1)
        .send_keys("{f6}tries = \"many\"\n")
        .wait_for_text("Type mismatch");
    ide.send_keys("PRINT SQR(-1)\n")
        .wait_for_text("Illegal function call")
        .send_keys("PRINT (\n")
        .wait_for_text("expected an expression");
    ide.send_keys("ERR\n")
        .wait_for_text("= 11")
        .send_keys("{f5}")
        .wait_for_text("wenton")
        .wait_for_text("done 1");
}

#[test]
fn run_shows_the_errors_of_a_program_that_cannot() {
    let (_sandbox, ide) = open_for_debugging("CLS\nNEXT\n");
    ide.send_keys("{f6}RUN\n").wait_for_text("The program has 1 error").wait_for_cursor(2, 1);
}

#[test]
fn a_line_can_ask_for_input_and_can_be_broken() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 3}{f7}").wait_for_pause(4, 4).send_keys("{f6}INPUT \"NEW\"; T\n");
    ide.wait_for_text("NEW?")
        .wait_for_text("=Pause>")
        .send_keys("99\n")
        .wait_for_row("T 99")
        .wait_for_text("Execute Line");
    ide.send_keys("WHILE 1: WEND\n")
        .wait_for_text("=Pause>")
        .send_keys("{ctrl+c}")
        .wait_for_text("  Break");
    ide.send_keys("{f5}").wait_for_text("SUM 99");
}

#[test]
fn earlier_lines_come_back() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("{f6}n = n + 20\nPRINT \"is\"; n\n{up 2}{end}{backspace}2\n{up 2}\n")
        .wait_for_text("is 42");
}

#[test]
fn its_keys_never_change_the_text() {
    let (_sandbox, ide) = open_source("CLS\n");
    ide.send_keys("{ctrl+c}{f6}{tab}{ctrl+d}{ctrl+x}{ctrl+v}{home}").paste("PRINT 6 * 7 '");
    ide.send_keys("\n").wait_for_text(" 42").wait_for_text_absent("a.bas*");
}
