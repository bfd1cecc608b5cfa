//! Changing a paused program, and going on.

use crate::common::Sandbox;
use crate::pausing::{FACTORIAL, HANDLED, NUMBERED};
use crate::session::{Launch, Session, open_for_debugging, open_source, pause_buggy_game};

#[test]
fn a_changed_statement_runs_with_the_state_intact() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 2}{f9}{f5}").wait_for_row("T 1").send_keys("{f5}").wait_for_row("T 5");
    ide.send_keys("{f9}{down 2}{end} * 100{f5}").wait_for_text("SUM 905");
}

#[test]
fn new_lines_and_variables_move_the_pause_and_the_breakpoints() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 4}{f9}{f5}")
        .wait_for_pause(5, 5)
        .send_keys("{ctrl+home}{end}\nK = K + 5{f5}");
    ide.wait_for_pause(6, 5)
        .wait_for_row("K 5")
        .wait_for_row("I 2")
        .send_keys("{f9}{f5}")
        .wait_for_text("SUM 14");
}

#[test]
fn every_level_of_a_recursion_takes_the_edit() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{down 4}{f7}")
        .wait_for_pause(5, 9)
        .send_keys("{down 3}{end}\nPRINT \"at\"; n;{f5}");
    ide.wait_for_text("at 1 at 2 at 3 got 6");
}

#[test]
fn a_procedure_can_be_added_and_stepped_into() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f10 2}").wait_for_pause(1, 23).send_keys("{down}{end}\nTwice total{ctrl+end}");
    ide.send_keys("SUB Twice (x)\nPRINT \"twice\"; 2 * x{f8}").wait_for_pause(2, 1);
    ide.send_keys("{f8}")
        .wait_for_pause(3, 1)
        .send_keys("{f8}")
        .wait_for_pause(12, 5)
        .wait_for_row("x 6");
    ide.send_keys("{f5}").wait_for_text("twice 12");
}

#[test]
fn a_failed_statement_can_be_mended_and_so_can_a_handler() {
    let (_sandbox, ide) = open_for_debugging("n = 4\nPRINT \"got\"; SQR(-n)\n");
    ide.send_keys("{f5}")
        .wait_for_text("Illegal function")
        .send_keys("{end}{left 2}{backspace}{f5}")
        .wait_for_text("got 2");

    let (_sandbox, ide) = open_for_debugging(HANDLED);
    ide.send_keys("{down 5}{f7}")
        .wait_for_pause(6, 1)
        .send_keys("{end}0{f5}")
        .wait_for_text("wenton")
        .wait_for_text("done 10");
}

#[test]
fn an_edit_with_an_error_leaves_the_program_paused() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f10 2}")
        .wait_for_pause(1, 23)
        .send_keys("{end} +{f5}")
        .wait_for_text("The program has 1 error");
    ide.send_keys("{end} 1{f5}").wait_for_text("got 7");
}

#[test]
fn an_edit_that_cannot_apply_can_be_taken_back_or_start_the_program_afresh() {
    let source =
        "Show 1\nSUB Show (n)\n    PRINT \"first\"; n: STOP\n    PRINT \"last\"; n\nEND SUB\n";
    let (_sandbox, ide) = open_for_debugging(source);
    ide.send_keys("{f5}").wait_for_text("first 1").wait_for_text(" Paused <");
    ide.send_keys("{ctrl+home}{end}, 2{down}{end}{left}, m{f5}")
        .wait_for_text("cannot go on with this edit");
    ide.send_keys("t")
        .wait_for_top_lines(source.trim_end())
        .send_keys("{f5}")
        .wait_for_text("last 1")
        .wait_for_text("exit status 0");

    ide.send_keys("{f5}")
        .wait_for_text(" Paused <")
        .send_keys("{ctrl+z}{f5}")
        .wait_for_text("< Restart >")
        .send_keys("r");
    ide.wait_for_row("m 2");
}

#[test]
fn a_program_that_is_named_while_it_is_paused_goes_on() {
    let sandbox = Sandbox::new();
    let ide = Session::start(&sandbox, Launch { args: &[], ..Launch::default() });
    ide.send_keys("INPUT n\nSTOP\nPRINT n * 2{f5}21\n").wait_for_pause(2, 1);
    ide.send_keys("{ctrl+s}named.bas\n")
        .wait_for_text("Saved named.bas")
        .send_keys("{f5}")
        .wait_for_text(" 42");
}

#[test]
fn a_replaced_program_starts_afresh() {
    let (_sandbox, ide) = open_for_debugging("DO: PRINT \"x\": STOP: LOOP\n");
    ide.send_keys("{f5}")
        .wait_for_text(" Paused <")
        .send_keys("{ctrl+a}w = 6\nh = 7\nPRINT w * h\n{f5}");
    ide.wait_for_text(" 42").wait_for_text("exit status 0");
}

#[test]
fn an_edit_brings_the_hint_that_shift_f5_restarts() {
    let (_sandbox, ide) = open_source("w = 6\nSTOP\nPRINT w * 7\n");
    ide.send_keys("{f5}")
        .wait_for_text(" Paused <")
        .send_keys("{ctrl+home}{end}0{down}")
        .wait_for_text("<Shift+F5=Restart>");
    ide.send_keys("{f5}")
        .wait_for_text("exit status 0")
        .wait_for_text(" 42 ")
        .wait_for_text("Shift+F5 restarts");
}

#[test]
fn a_rewrite_around_the_pause_is_refused() {
    let (_sandbox, ide) = open_for_debugging("CLS\nBEEP\nCLS\na = 1\nb = 2\nPRINT b\n");
    ide.send_keys("{down 4}{f7}").wait_for_pause(5, 1).send_keys("{up}{ctrl+x}{end}0{f5}");
    ide.wait_for_text("cannot go on with this edit").send_keys("r").wait_for_text(" 20");
}

#[test]
fn a_bug_in_a_game_is_found_and_mended_without_a_restart() {
    let (_sandbox, ide) = pause_buggy_game((100, 50));
    ide.wait_for_row("bricksLeft 77")
        .send_keys("{up}{end}{left 12}{del}+{shift+f7}")
        .wait_for_text("score + DOWN");
    ide.send_keys("{f6}score = 500\n")
        .wait_for_row("score 500")
        .send_keys("{f5}")
        .wait_for_text_absent("File  Edit");
    ide.wait_for_row("Score 501").send_keys("{esc}").wait_for_text("GAME OVER");
}
