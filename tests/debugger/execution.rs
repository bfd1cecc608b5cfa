use std::io::Write;

use qbide::debugger::ResumeMode::{Run, RunTo, StepInto, StepOut, StepOver};
use qbide::debugger::{BreakpointSet, Command, Event, Start};

use crate::session::{Session, create_breakpoint_set};

const CALLS: &str = r#"total = 1
Add total, 2
PRINT Twice(total) + 1
GOSUB shout
END
shout: PRINT "hey"
RETURN
SUB Add (sum, n)
  sum = sum + n
END SUB
FUNCTION Twice (n)
  Twice = n * 2
END FUNCTION
"#;

#[test]
fn steps_go_into_over_and_out_of_calls() {
    let mut session = Session::start_paused(CALLS);
    let paces = [
        StepInto, StepInto, StepOut, StepInto, StepOver, StepOver, StepInto, StepOver, StepOver,
        StepOver,
    ];
    let halts = ["2", "9 < 2", "3", "12 < 3", "13 < 3", "4", "6 < 4", "7 < 4", "5"];
    let expected = halts.map(|it| format!("Step {it}")).into_iter().chain(["Normal(0)".into()]);
    assert_eq!(paces.map(|mode| session.resume(mode)).to_vec(), Vec::from_iter(expected));
    assert_eq!(session.take_output(), "7 hey");

    let session = Session::start_paused(CALLS);
    assert_eq!(
        [StepOver, StepOver, StepOver, StepOver].map(|it| session.resume(it)),
        ["Step 2", "Step 3", "Step 4", "Step 5"]
    );
}

#[test]
fn a_step_stops_only_in_the_branch_that_is_taken() {
    let source = "IF 1 THEN a = 1 ELSE a = 2\nSELECT CASE a\nCASE 0\nb = 1\nCASE 1\nb = 2\nCASE ELSE\nb = 3\nEND SELECT\nc = 1\n";
    let session = Session::start_paused(source);
    assert_eq!(
        [(); 6].map(|()| session.resume(StepInto)),
        [1, 2, 3, 5, 6, 10].map(|it| format!("Step {it}"))
    );
}

#[test]
fn steps_notice_conditions_and_watchpoints() {
    let start = |it: &_| {
        Start::Paused(BreakpointSet {
            watchpoints: vec!["x = 2".into()],
            ..create_breakpoint_set(it, 2, Some("x"))
        })
    };
    let session = Session::start("x = 1\nx = 2\ny = 3\ny = 4\n", start);
    session.wait_for_stop();
    assert_eq!(
        [(); 3].map(|()| session.resume(StepInto)),
        ["Breakpoint 2", "Watchpoint(0) 3", "Step 4"]
    );
}

#[test]
fn run_to_cursor_and_set_next_statement() {
    let mut session = Session::start_paused(CALLS);
    assert_eq!(session.resume(RunTo(session.get_location(12))), "Step 12 < 3");
    assert!(
        session
            .relocate(Command::SetNextStatement(session.get_location(2)))
            .contains("in the procedure")
    );
    assert_eq!(session.resume(RunTo(session.get_location(4))), "Step 4");
    assert_eq!(session.relocate(Command::SetNextStatement(session.get_location(2))), "2");
    assert_eq!(session.resume(Run), "Normal(0)");
    assert_eq!(session.take_output(), "7 11 hey");
}

#[test]
fn a_breakpoint_stops_where_its_condition_holds() {
    let source = "FOR i = 1 TO 100000\n' a remark\nt# = t# + i\nNEXT\nPRINT t#\n";
    let mut session = Session::start(source, |it| {
        Start::Run(create_breakpoint_set(it, 2, Some("i MOD 40000 = 0")))
    });
    for i in ["40000", "80000"] {
        assert_eq!(session.wait_for_stop(), "Breakpoint 3");
        assert_eq!(session.evaluate(0, &["i"]), [i]);
        session.send(Command::Resume(Run));
    }
    assert_eq!(session.wait_for_stop(), "Normal(0)");
    assert_eq!(session.take_output(), "5000050000");
}

#[test]
fn a_condition_that_fails_says_so() {
    for (condition, why) in [("1 / x", "Division by zero"), ("nothing", "Variable not defined")] {
        let session = Session::start("x = 0\nx = 1\n", |it| {
            Start::Run(create_breakpoint_set(it, 2, Some(condition)))
        });
        let halt = session.wait_for_stop();
        assert!(halt.starts_with("BadCondition") && halt.contains(why), "{halt}");
        assert_eq!(session.resume(Run), "Normal(0)");
    }
}

#[test]
fn a_watchpoint_stops_each_time_that_it_turns_true() {
    let stops = BreakpointSet { watchpoints: vec!["x > 1".into()], ..BreakpointSet::default() };
    let session = Session::start("x = 2\nx = 3\nx = 0\nx = 5\nPRINT\n", |_| Start::Run(stops));
    assert_eq!(
        [session.wait_for_stop(), session.resume(Run), session.resume(Run)],
        ["Watchpoint(0) 2", "Watchpoint(0) 5", "Normal(0)"]
    );
}

#[test]
fn a_breakpoint_can_be_set_while_the_program_waits_for_input() {
    let mut session =
        Session::run("OPEN \"ready\" FOR OUTPUT AS 1\nLINE INPUT a$\nb$ = a$\nPRINT b$\n");
    session.wait_for_file("ready");
    session.break_at(4, None);
    // Commands are taken in order, so this answer shows that the breakpoint is set.
    assert_eq!(session.evaluate(0, &["a$"]), ["the program is running"]);
    session.input.as_ref().unwrap().write_all(b"typed\n").unwrap();
    assert_eq!(session.wait_for_stop(), "Breakpoint 4");
    assert_eq!(session.evaluate(0, &["b$"]), ["typed"]);
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "typed".into()));
}

#[test]
fn a_tight_loop_in_a_recursion_is_paused_with_its_variables() {
    let source = r#"PRINT "in"; Down&(3)
FUNCTION Down& (n%)
  IF n% > 0 THEN
    own$ = STRING$(n%, "x")
    Down& = Down&(n% - 1) * 10 + LEN(own$)
  ELSE
    OPEN "spinning" FOR OUTPUT AS #1
    DO: turns# = turns# + 1: LOOP UNTIL done%
    Down& = done%
  END IF
END FUNCTION
"#;
    let mut session = Session::run(source);
    session.wait_for_file("spinning");
    session.send(Command::Pause);
    let halt = session.wait_for_stop();
    assert!(halt.starts_with("Break") && halt.ends_with(" < 5 < 5 < 5 < 1"), "{halt}");
    assert_eq!(session.evaluate(2, &["n%", "own$"]), ["2", "xx"]);
    assert_eq!(session.execute(0, "done% = 7"), "Done");
    assert_eq!(session.execute(1, "own$ = \"four\""), "Done");
    assert_eq!(session.resume(Run), "Normal(0)");
    assert_eq!(session.take_output(), "in 7423");
}

#[test]
fn an_error_pauses_and_the_statement_is_tried_again() {
    let source = "DEF FNr (a) = 10 / a\nFOR i = 2 TO 0 STEP -1\nPRINT FNr(i + d)\nNEXT\n";
    let mut session = Session::run(source);
    assert_eq!(session.wait_for_stop(), "Division by zero 1 < 3");
    assert_eq!(session.evaluate(1, &["i"]), ["0"]);
    assert_eq!(session.execute(0, "a = 4"), "Done");
    assert_eq!(session.resume(Run), "Normal(0)");
    assert_eq!(session.take_output(), "5 10 2.5");
}

#[test]
fn stop_in_a_handler_goes_on_to_resume_in_the_procedure() {
    let source = r#"ON ERROR GOTO mend
FOR i% = 1 TO 2: Work i%: NEXT
END
mend: STOP
RESUME NEXT
SUB Work (n%)
  DIM a(n%)
  a(5) = 1
  PRINT "after"; n%
END SUB
"#;
    let mut session = Session::run(source);
    assert_eq!(session.wait_for_stop(), "Stop 5 < 8 < 2");
    assert_eq!(session.evaluate(1, &["n%", "UBOUND(a)", "ERR"]), ["1", "1", "9"]);
    assert_eq!(
        [StepOver, Run, Run].map(|it| session.resume(it)),
        ["Step 9 < 2", "Stop 5 < 8 < 2", "Normal(0)"]
    );
    assert_eq!(session.take_output(), "after 1 after 2");
}

#[test]
fn break_on_errors_stops_at_the_handler() {
    let stops = BreakpointSet { on_errors: true, ..BreakpointSet::default() };
    let session =
        Session::start("10 ON ERROR GOTO 40\n20 ERROR 5\n30 END\n40 RESUME NEXT\n", |_| {
            Start::Run(stops)
        });
    assert_eq!([session.wait_for_stop(), session.resume(Run)], ["Trapped 4 < 2", "Normal(0)"]);
}

#[test]
fn running_out_of_stack_pauses_with_the_innermost_frames() {
    let session = Session::run("Down 1\nSUB Down (n&)\nDown n& + 1\nPRINT\nEND SUB\n");
    assert!(session.wait_for_stop().starts_with("Out of stack space 3 < 3 < 3"));
    let [inner, outer] =
        [0, 1].map(|frame| session.evaluate(frame, &["n&"])[0].parse::<u32>().unwrap());
    assert_eq!(inner, outer + 1);
}

#[test]
fn the_process_ends_when_it_is_told_to() {
    let session = Session::run("x = 1\n");
    assert_eq!(session.wait_for_stop(), "Normal(0)");
    session.send(Command::Quit);
    assert!(matches!(session.receive_event(), Event::Closed(None)));
    assert!(session.debuggee.process().wait().success());
}

#[test]
fn a_paused_program_can_go_on_to_chain() {
    let source = "COMMON n\nOPEN \"next.bas\" FOR OUTPUT AS 1: PRINT #1, \"COMMON m: PRINT m\": CLOSE\nLeave\nSUB Leave\nSHARED n\nSTOP\nCHAIN \"next\"\nEND SUB\n";
    let mut session = Session::run(source);
    session.wait_for_stop();
    assert_eq!(session.execute(0, "n = 8"), "Done");
    session.send(Command::Resume(Run));
    assert!(matches!(
        [session.receive_event(), session.receive_event()],
        [Event::Chained, Event::Closed(None)]
    ));
    assert_eq!(session.take_output(), "8");
}

#[test]
fn an_event_trap_is_a_frame_above_the_procedure_that_it_interrupts() {
    let source = "ON TIMER(1) GOSUB seen\nTIMER ON\nWork 5\nEND\nseen: STOP\nRETURN\nSUB Work (n)\nDO: LOOP UNTIL n > 5\nPRINT n\nEND SUB\n";
    let mut session = Session::run(source);
    assert_eq!(session.wait_for_stop(), "Stop 6 < 8 < 3");
    assert_eq!(session.execute(1, "n = n + 1"), "Done");
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "6".into()));
}

#[test]
fn a_gosub_that_was_under_way_at_the_first_pause_leaves_the_stack() {
    let session = Session::run(
        "10 GOSUB 40\n20 STOP\n30 END\n40 N=N+1:IF N<2 THEN GOSUB 40\n50 IF N=2 THEN N=3:STOP\n60 RETURN\n",
    );
    assert_eq!([session.wait_for_stop(), session.resume(Run)], ["Stop 6 < 4 < 1", "Stop 3"]);
}

#[test]
fn a_wait_sleeps_in_fragments_so_its_count_fits_an_integer() {
    let session =
        Session::start_paused("t = TIMER\nWHILE ABS(TIMER - t) < .1\nn% = n% + 1\nWEND\n");
    assert_eq!(session.resume(StepInto), "Step 2");
    assert_eq!(session.resume(Run), "Normal(0)");
}
