use qbide::debugger::ResumeMode::Run;

use crate::session::Session;

const GAME: &str = r#"DIM SHARED score
last = 3
FOR turn = 1 TO last
  Bat turn
NEXT
PRINT score
SUB Bat (n)
  bonus = n * 100
  IF n = 2 THEN STOP
  score = score - n
END SUB
"#;

#[test]
fn an_edit_applies_to_the_frames_that_are_running() {
    let mut session = Session::run(GAME);
    assert_eq!(session.wait_for_stop(), "Stop 10 < 4");
    let edited = GAME
        .replace("  Bat turn\n", "  Bat turn\n  seen$ = seen$ + Mark$(turn)\n")
        .replace("PRINT score", "PRINT score; seen$")
        .replace("  score = score - n", "  extra = bonus + 1\n  score = score + extra")
        + "FUNCTION Mark$ (n)\nMark$ = CHR$(64 + n)\nEND FUNCTION\n";
    assert_eq!(session.replace(&format!("' A remark\n{edited}")), "12 < 5");
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "501 BC".into()));
}

#[test]
fn an_edit_that_cannot_apply_changes_nothing() {
    let mut session = Session::run(GAME);
    session.wait_for_stop();
    for (old, new, why) in [
        ("SUB Bat (n)", "SUB Bat (BYVAL n AS DOUBLE)", "SUB Bat is running"),
        ("SHARED score", "SHARED score AS LONG", "SCORE holds a value"),
        ("TO last", "TO last STEP last", "inside this FOR loop"),
        ("PRINT score", "PRINT score +", "main.bas:6"),
    ] {
        let refusal = session.replace(&GAME.replace(old, new));
        assert!(refusal.contains(why), "{refusal}");
    }
    assert_eq!((session.resume(Run), session.take_output()), ("Normal(0)".into(), "-6".into()));
}

#[test]
fn gosubs_handlers_and_data_follow_an_edit() {
    let source = "10 ON ERROR GOTO 90:READ A\n20 GOSUB 50\n30 READ B:PRINT A;B:ERROR 5\n40 END\n50 STOP\n60 RETURN\n70 DATA 1,2\n90 RESUME NEXT\n";
    let mut session = Session::run(source);
    assert_eq!(session.wait_for_stop(), "Stop 6 < 2");
    let edited = source.replace("30 READ", "25 PRINT \"NEW\"\n30 READ").replace("1,2", "1000,3");
    assert_eq!(session.replace(&edited), "7 < 2");
    assert_eq!(session.replace(&edited.replace("90 RESUME", "90 PRINT ERL\n95 RESUME")), "7 < 2");
    assert_eq!(
        (session.resume(Run), session.take_output()),
        ("Normal(0)".into(), "NEW 1 3 30".into())
    );
}

#[test]
fn variables_outlast_a_text_that_does_not_name_them() {
    let mut session = Session::run("a$ = \"kept\": DIM b(3): b(3) = 4\n");
    session.wait_for_stop();
    assert_eq!(session.execute(0, "c% = 5"), "Done");
    assert_eq!(session.replace("PRINT\n"), "");
    assert_eq!(session.replace("DIM b(3)\n"), "");
    assert_eq!(session.execute(0, "PRINT A$; b(3); c%: CLEAR: PRINT A$; b(3); c%"), "Done");
    assert_eq!(session.take_output(), "kept 4 5 0 0");
}

#[test]
fn an_edit_that_would_make_a_fixed_array_dynamic_is_refused() {
    let source = "10 DIM B(20):B(15)=1\n20 STOP\n30 PRINT B(15)\n";
    let session = Session::run(source);
    session.wait_for_stop();
    let refusal = session.replace(&format!("{source}40 ERASE B:DIM B(5)\n"));
    assert!(refusal.starts_with("B holds a value"), "{refusal}");
}
