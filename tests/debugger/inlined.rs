//! Pauses inside a FUNCTION that the AOT code has inlined, in the middle of an expression.

use qbide::debugger::ResumeMode::{Run, StepOut};

use crate::session::Session;

const DRAWS: &str = r#"DIM SHARED draws
FOR turn = 1 TO 3
  total = total + Draw1(1) * 100 + Draw1(Draw1(2))
NEXT
PRINT total; draws
FUNCTION Draw1 (n)
  draws = draws + 1
  IF draws = 5 THEN STOP
  Draw1 = n + draws
END FUNCTION
"#;

#[test]
fn the_rest_of_the_statement_makes_no_call_twice() {
    let mut session = Session::run(DRAWS);
    assert_eq!(session.wait_for_stop(), "Stop 9 < 3");
    assert_eq!(session.evaluate(1, &["turn", "total"]), ["2", "207"]);
    assert_eq!(session.execute(1, "total = 0"), "Done");
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "1539 9".into()));
}

#[test]
fn the_waiting_statement_ends_as_it_was_written_and_takes_the_edited_result() {
    let mut session = Session::run(DRAWS);
    session.wait_for_stop();
    let edited = DRAWS.replace("n + draws", "0").replace("total + Draw1(1) * 100 +", "total +");
    assert_eq!(session.replace(&edited), "9 < 3");
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "707 8".into()));
}

#[test]
fn a_variable_that_the_function_changes_is_not_read_again() {
    let source = DRAWS
        .replace("total + Draw1(1) * 100 + Draw1(Draw1(2))", "total + draws + Draw1(0) + Draw1(0)");
    let mut session = Session::run(&source);
    session.wait_for_stop();
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "27 6".into()));
}

#[test]
fn a_recursion_is_left_call_by_call() {
    let source = "PRINT Fib(12)\nFUNCTION Fib (n)\nIF n < 2 THEN\nFib = n / Once\nELSE\n\
        Fib = Fib(n - 1) + Fib(n - 2)\nEND IF\nEND FUNCTION\n";
    let mut session = Session::run(&format!("DIM SHARED Once\n{source}"));
    assert!(session.wait_for_stop().contains(&format!("5{} < 2", " < 7".repeat(11))));
    session.execute(0, "Once = 1");
    assert!(session.resume(StepOut).starts_with("Step "));
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "144".into()));
}
