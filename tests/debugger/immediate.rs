use qbide::debugger::ResumeMode::{Run, StepOut};
use qbide::debugger::Start;

use crate::session::Session;

#[test]
fn lines_run_with_no_program_and_keep_what_they_make() {
    let mut session = Session::start("", |_| Start::Idle);
    assert_eq!(session.wait_for_stop(), "Normal(0)");
    let lines = [
        "n = 3: DIM a$(n)",
        "FOR i = 1 TO n: a$(i) = a$(i - 1) + \"x\": NEXT",
        "FUNCTION Sq (x)\nSq = x * x\nEND FUNCTION",
        "PRINT a$(3); Sq(n)",
    ];
    assert_eq!(lines.map(|line| session.execute(0, line)), ["Done"; 4]);
    assert_eq!(session.take_output(), "xxx 9");
}

#[test]
fn a_mistake_costs_nothing() {
    let source =
        "ON ERROR GOTO mend\nx = 1\nSTOP\nPRINT x; ERR\nEND\nmend: PRINT \"handler\": END\n";
    let mut session = Session::run(source);
    session.wait_for_stop();
    assert!(session.execute(0, "x = \"one\"").starts_with("Type mismatch"));
    assert_eq!(session.execute(0, "x = 2: x = 1 / 0"), "Division by zero");
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "2 0".into()));
}

#[test]
fn a_line_can_call_gosub_and_jump() {
    let mut session = Session::run("10 A=1:STOP\n20 PRINT \"B\";A:END\n30 A=A*5:RETURN\n");
    assert_eq!(session.wait_for_stop(), "Stop 2");
    assert_eq!(session.execute(0, "GOSUB 30:GOSUB 30:PRINT A"), "Done");
    assert_eq!(session.execute(0, "A=A+1:GOTO 20"), "Resumed");
    assert_eq!(session.wait_for_stop(), "Normal(0)");
    assert_eq!(session.execute(0, "RUN 20"), "Resumed");
    assert_eq!(session.wait_for_stop(), "Normal(0)");
    assert_eq!(session.take_output(), "25 B 26 B 0");
}

#[test]
fn a_call_from_a_line_can_pause_or_fail() {
    let mut session = Session::run("STOP\nPRINT \"end\"\nSUB Show (n)\nPRINT 6 / n\nEND SUB\n");
    session.wait_for_stop();
    assert_eq!(session.execute(0, "Show 0"), "Division by zero");
    session.break_at(4, None);
    assert_eq!(session.execute(0, "Show 2: PRINT \"back\""), "Resumed");
    assert_eq!(
        [session.wait_for_stop(), session.resume(StepOut), session.resume(Run)],
        ["Breakpoint 4 < typed < 2", "Step 2", "Normal(0)"]
    );
    assert_eq!(session.take_output(), "3 back end");
}

/// The code that was built knows that `i%` is 1, and that the function leaves the rest alone.
#[test]
fn a_waiting_statement_survives_what_is_typed_under_it() {
    let source = r#"DIM SHARED i%, s$
REDIM SHARED a%(1), b%(200000)
DIM t%(1)
i% = 1: s$ = STRING$(300000, "k"): b%(200000) = 5
PRINT RIGHT$(s$, 2) + STR$(Pause%(b%(200000))); t%(i%)
FUNCTION Pause% (n%)
  STOP
  Pause% = n%
END FUNCTION
"#;
    let mut session = Session::run(source);
    assert_eq!(session.wait_for_stop(), "Stop 8 < 5");
    assert_eq!(session.execute(1, "i% = 30000: s$ = s$ + SPACE$(9000000): ERASE b%"), "Done");
    assert!(session.resume(Run).starts_with("Subscript out of range: t%(30000)"));
    assert_eq!(session.take_output(), "kk 5");
}
