//! Breakpoints, steps, and every other way in which a program pauses.

use vt100::Color;

use crate::common::Sandbox;
use crate::session::{Launch, Session, open_for_debugging, open_source};

pub const FACTORIAL: &str = "\
total = Factorial(3): PRINT \"got\"; total
PRINT \"the\"; \"end\"
FUNCTION Factorial (n)
    IF n <= 1 THEN
        Factorial = 1
    ELSE
        Factorial = n * Factorial(n - 1)
    END IF
END FUNCTION
";

pub const NUMBERED: &str = "\
10 FOR I = 1 TO 3
20 GOSUB 100: T = T + S
30 NEXT
40 PRINT \"SUM\"; T: END
100 S = I * I
110 RETURN
";

pub const HANDLED: &str = "\
ON ERROR GOTO mend
Divide 0
PRINT \"done\"; tries
END
mend:
tries = tries + 1
RESUME NEXT
SUB Divide (by)
    share = 6 / by
    PRINT \"went\"; \"on\"
END SUB
";

const RED: Color = Color::Rgb(0xAA, 0, 0);
const YELLOW: Color = Color::Rgb(0xFF, 0xFF, 0x55);

#[test]
fn a_step_is_one_statement_and_marks_the_next() {
    let (_sandbox, ide) = open_source("a = 1: b = 2\nIF a THEN PRINT a + b ELSE BEEP\n");
    ide.send_keys("{f8}")
        .wait_for_pause(1, 1)
        .wait_for_style("a = 1", |cell| cell.bgcolor() == YELLOW);
    ide.send_keys("{f8}")
        .wait_for_pause(1, 8)
        .wait_for_style("a = 1", |cell| cell.bgcolor() != YELLOW);
    ide.send_keys("{f8 2}")
        .wait_for_pause(2, 11)
        .wait_for_style("ELSE", |cell| cell.bgcolor() != YELLOW);
    ide.send_keys("{f8}").wait_for_text("exit status 0").wait_for_row("3");
}

#[test]
fn steps_go_into_over_and_out_of_a_recursion() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f8 2}").wait_for_pause(4, 5).wait_for_row("n 3");
    ide.send_keys("{f10}")
        .wait_for_pause(7, 9)
        .send_keys("{f8}")
        .wait_for_pause(4, 5)
        .wait_for_row("n 2");
    ide.send_keys("{f10}")
        .wait_for_pause(7, 9)
        .send_keys("{f10}")
        .wait_for_text_absent("00007:009")
        .wait_for_row("n 2");
    ide.send_keys("{shift+f8}")
        .wait_for_row("n 3")
        .send_keys("{shift+f8}")
        .wait_for_pause(1, 23)
        .wait_for_row("total 6");
    ide.send_keys("{shift+f5}")
        .wait_for_text("theend")
        .wait_for_text("Press any key")
        .send_keys(" {f10 2}")
        .wait_for_pause(1, 23);
}

#[test]
fn steps_go_into_over_and_out_of_a_gosub() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.wait_for_text(" gw ")
        .send_keys("{f8 2}")
        .wait_for_pause(2, 4)
        .send_keys("{f8}")
        .wait_for_pause(5, 5);
    ide.send_keys("{shift+f8}").wait_for_pause(2, 15).send_keys("{f10 2}").wait_for_pause(2, 4);
    ide.send_keys("{f10}")
        .wait_for_pause(2, 15)
        .wait_for_row("S 4")
        .send_keys("{f5}")
        .wait_for_text("SUM 14");
}

#[test]
fn a_step_that_asks_for_input_gets_the_keyboard_and_gives_it_back() {
    let (_sandbox, ide) = open_source("INPUT \"Your age\"; age\nPRINT age\n");
    ide.send_keys("{f8 2}")
        .wait_for_text("Your age?")
        .wait_for_text("=Pause>")
        .send_keys("{f8}42\n")
        .wait_for_pause(2, 1);
    ide.wait_for_row("age 42").wait_for_text_absent("a.bas*");
}

#[test]
fn a_breakpoint_follows_edits_and_pauses_every_time() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{down 3}{f9}").wait_for_style("IF n <=", |cell| cell.bgcolor() == RED);
    ide.send_keys("{ctrl+home}' one\n' two\n{f5}")
        .wait_for_pause(6, 5)
        .wait_for_text("paused at a breakpoint");
    ide.wait_for_row("n 3")
        .send_keys("{f5}")
        .wait_for_row("n 2")
        .send_keys("{f9}{f5}")
        .wait_for_text("got 6")
        .wait_for_text("exit status 0");
}

#[test]
fn a_line_without_a_statement_takes_no_breakpoint() {
    let (_sandbox, ide) = open_source("' nothing\nPRINT 6 * 7\n");
    ide.send_keys("{f9}")
        .wait_for_text("no statement")
        .send_keys("{down}{f9}{alt+d}c{f5}")
        .wait_for_text("exit status 0");
}

#[test]
fn a_condition_chooses_the_turn() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 4}{ctrl+f9}i = 3\n{f5}")
        .wait_for_pause(5, 5)
        .wait_for_row("I 3")
        .wait_for_row("T 5");
    ide.send_keys("{ctrl+f9}i = \"x\"\n{shift+f5}").wait_for_text("condition: Type mismatch");
}

#[test]
fn a_breakpoint_can_be_set_while_the_program_runs() {
    let (_sandbox, ide) = open_source("PRINT \"go\"; \"ing\"\nDO\n    n# = n# + 1\nLOOP\n");
    ide.send_keys("{f5}")
        .wait_for_text("going")
        .send_keys("{f6}' new\n{down 2}{f9}")
        .wait_for_pause(4, 5);
}

#[test]
fn a_pause_leaves_the_cursor_with_someone_who_is_typing() {
    let source = "PRINT \"go\"; \"ing\"\nSHELL \"until [ -e go ]; do sleep .1; done\"\nERROR 5\n";
    let (sandbox, ide) = open_source(source);
    ide.send_keys("{f5}").wait_for_text("going").send_keys("{f6}\n{up}'one").wait_for_text("'one");
    sandbox.write("go", "");
    ide.wait_for_text("a.bas:4:1").send_keys(" two").wait_for_top_lines("'one two");
}

#[test]
fn a_breakpoint_in_an_included_file_is_shown_there() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.bas", "x = 1\n'$INCLUDE: 'b.bi'\nPRINT \"got\"; x\n")
        .write("b.bi", "\nx = 2\n");
    let ide = Session::start(&sandbox, Launch::default());
    ide.send_keys("{f8 2}")
        .wait_for_pause(2, 1)
        .wait_for_text("b.bi")
        .send_keys("{f9}{f5}")
        .wait_for_text("got 2");
    ide.send_keys("{shift+f5}").wait_for_pause(2, 1).wait_for_row("x 1");
}

#[test]
fn f7_runs_to_the_cursors_statement() {
    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down}{end}{f7}").wait_for_pause(2, 15).wait_for_row("S 1");
    ide.send_keys("{down 2}{end}{f7}").wait_for_pause(4, 20).wait_for_text("SUM 14");
}

#[test]
fn the_next_statement_can_be_set_within_its_procedure() {
    let (_sandbox, ide) = open_for_debugging(FACTORIAL);
    ide.send_keys("{f8 2}")
        .wait_for_pause(4, 5)
        .send_keys("{up 2}{shift+f7}")
        .wait_for_text("< OK >")
        .send_keys("\n");
    ide.send_keys("{down 3}{shift+f7}")
        .wait_for_pause(5, 9)
        .send_keys("{f5}")
        .wait_for_text("got 1");

    let (_sandbox, ide) = open_for_debugging(NUMBERED);
    ide.send_keys("{down 3}{f7}")
        .wait_for_pause(4, 4)
        .send_keys("{ctrl+home}{shift+f7}{f5}")
        .wait_for_text("SUM 28");
}

#[test]
fn a_trace_marks_each_statement_until_it_is_paused() {
    let (_sandbox, ide) = open_source("10 N = N + 1\n20 GOTO 10\n");
    let is_marked = |cell: &vt100::Cell| cell.bgcolor() == YELLOW;
    ide.send_keys("{alt+d}t{f5}")
        .wait_for_style("GOTO", is_marked)
        .wait_for_style("N = N", is_marked)
        .wait_for_row("N 3");
    ide.send_keys("{ctrl+c}")
        .wait_for_text(" Paused <")
        .send_keys("{alt+d}t{f5}")
        .wait_for_text("running")
        .wait_for_text_absent("Variables");
}

#[test]
fn stop_pauses_and_f5_goes_on() {
    for source in ["x = 6\nSTOP\nPRINT x * 7\n", "10 x = 6\n20 STOP\n30 PRINT x * 7\n"] {
        let (_sandbox, ide) = open_source(source);
        ide.send_keys("{f5}")
            .wait_for_text("paused by STOP")
            .wait_for_text("00002:")
            .send_keys("{f5}")
            .wait_for_text(" 42");
    }
}

#[test]
fn ctrl_c_pauses_a_tight_loop_at_its_line() {
    let qb45 = "PRINT \"go\"; \"ing\": Spin\nSUB Spin\n    DO: n& = n& XOR 1: LOOP\nEND SUB\n";
    for source in [qb45, "10 PRINT \"go\"; \"ing\"\n20 REM\n30 GOTO 30\n"] {
        let (_sandbox, ide) = open_source(source);
        ide.send_keys("{f5}").wait_for_text("going");
        for _ in 0..2 {
            ide.send_keys("{ctrl+c}")
                .wait_for_text(" Paused <")
                .wait_for_text("00003:")
                .send_keys("{f5}")
                .wait_for_text("=Pause>");
        }
    }
}

#[test]
fn ctrl_c_pauses_a_program_that_waits() {
    let (_sandbox, ide) = open_source("INPUT \"Age\"; age\nPRINT \"next\"; age + 1\nSLEEP\n");
    ide.send_keys("{f5}").wait_for_text("Age?").send_keys("{ctrl+c}").wait_for_pause(1, 1);
    ide.send_keys("{f5}")
        .wait_for_text("=Pause>")
        .send_keys("41\n")
        .wait_for_text("next 42")
        .send_keys("{ctrl+c}")
        .wait_for_text(" Paused <");
}

#[test]
fn ctrl_c_ends_a_shell_command_and_pauses_after_it() {
    let (_sandbox, ide) = open_source("SHELL \"echo be''gun; sleep 999\"\nPRINT\n");
    ide.send_keys("{f5}")
        .wait_for_text("begun")
        .send_keys("{ctrl+c}")
        .wait_for_text("a.bas: paused");
}

#[test]
fn shift_f5_starts_afresh() {
    let (_sandbox, ide) = open_source("DO: n = n + 1: STOP: LOOP\n");
    ide.send_keys("{f5}")
        .wait_for_row("n 1")
        .send_keys("{f5}")
        .wait_for_row("n 2")
        .send_keys("{shift+f5}")
        .wait_for_row("n 1");
}

#[test]
fn an_untrapped_error_pauses_with_its_variables_and_is_tried_again() {
    let (_sandbox, ide) = open_for_debugging(HANDLED.replace("ON ERROR GOTO mend", ""));
    ide.send_keys("{f5}")
        .wait_for_text("Division by zero")
        .wait_for_pause(9, 5)
        .wait_for_row("by 0");
    ide.send_keys("{f6}by = 2\n{f5}").wait_for_text("wenton").wait_for_text("exit status 0");

    let (_sandbox, ide) =
        open_for_debugging("10 DIM A(3): I = 4\n20 A(I) = 7\n30 PRINT \"GOT\"; A(3)\n");
    ide.send_keys("{f5}")
        .wait_for_text("Subscript out of range")
        .wait_for_pause(2, 4)
        .wait_for_row("I 4");
    ide.send_keys("{f6}I = 3\n{f5}").wait_for_text("GOT 7");
}

#[test]
fn help_on_an_error_has_the_room_of_the_debuggers_windows() {
    let (_sandbox, ide) = open_source("PRINT 1 / 0\n");
    ide.send_keys("{f5}")
        .wait_for_text("Variables")
        .send_keys("{f1}")
        .wait_for_text("Help: Division")
        .wait_for_text_absent("Variables");
    ide.send_keys("{esc}").wait_for_text("Variables");
}

#[test]
fn break_on_errors_pauses_in_the_handler_and_steps_resume() {
    let (_sandbox, ide) = open_for_debugging(HANDLED);
    ide.send_keys("{f5}").wait_for_text("done 1").wait_for_text("exit status 0");
    ide.send_keys("{alt+d}e{f5}").wait_for_text("has been trapped").wait_for_cursor(6, 1);
    ide.wait_for_text("error handler")
        .wait_for_text("SUB Divide ")
        .send_keys("{f8 2}")
        .wait_for_pause(10, 5);
    ide.send_keys("{f5}").wait_for_text("done 1");

    let (_sandbox, ide) =
        open_for_debugging("10 ON ERROR GOTO 40\n20 ERROR 5\n30 END\n40 E = ERL\n50 RESUME 30\n");
    ide.send_keys("{alt+d}e{f5}")
        .wait_for_cursor(4, 4)
        .send_keys("{f8}")
        .wait_for_row("E 20")
        .send_keys("{f8}")
        .wait_for_pause(3, 4);
}
