use qbide::debugger::{Command, ResumeMode};

use crate::session::{Session, format_row};

const DATA: &str = r#"TYPE Ball
  x AS INTEGER
  tag AS STRING * 3
END TYPE
DIM SHARED balls(1 TO 2, 5 TO 6) AS Ball
REDIM big&(999999)
big&(999999) = 7: half = .5: balls(2, 5).tag = "red"
Show balls(2, 5), big&()
SUB Show (b AS Ball, list&())
  b.x = 4
  STOP
END SUB
FUNCTION Spin
  DO: LOOP
END FUNCTION
"#;

fn expand(session: &Session, frame: usize, path: &[usize], first: usize) -> (Vec<String>, usize) {
    session.send(Command::Expand { frame, text: None, path: path.into(), range: first..first + 4 });
    let (rows, total) = session.receive_rows();
    (
        rows.iter().map(|row| format!("{} {}: {}", row.name, row.ty, format_row(row))).collect(),
        total,
    )
}

#[test]
fn arrays_and_records_open_a_page_at_a_time() {
    let session = Session::run(DATA);
    assert_eq!(session.wait_for_stop(), "Stop 12 < 8");
    let names = [
        "b Ball: 2 parts",
        "list&() LONG (0 TO 999999): 1000000 parts",
        "balls() Ball (1 TO 2, 5 TO 6): 4 parts",
    ];
    assert_eq!(expand(&session, 0, &[], 0), (names.map(String::from).into(), 3));
    let last = ["list&(999998) LONG: 0", "list&(999999) LONG: 7"];
    assert_eq!(expand(&session, 0, &[1], 999_998), (last.map(String::from).into(), 1_000_000));
    assert_eq!(expand(&session, 0, &[2], 2).0[0], "balls(2, 5) Ball: 2 parts");
    assert_eq!(expand(&session, 0, &[2, 2], 0).0, ["x INTEGER: 4", "tag STRING * 3: red"]);
    assert_eq!(expand(&session, 1, &[], 2).0, ["half SINGLE: .5"]);
}

#[test]
fn a_watch_that_fails_costs_the_others_nothing() {
    let session = Session::run(DATA);
    session.wait_for_stop();
    let values = session
        .evaluate(1, &["half * 3", "big&(-1)", "nothing", "1 +", "balls(2, 5).tag + \"!\"", "ERR"]);
    let starts = ["1.5", "Subscript out of range", "Variable not defined", "", "red!", "0"];
    assert!(values.iter().zip(starts).all(|(value, start)| value.starts_with(start)), "{values:?}");
    assert_eq!(session.resume(ResumeMode::Run), "Normal(0)");
    assert_eq!(session.evaluate(0, &["balls(2, 5).x"]), ["4"]);
}

#[test]
fn a_watch_that_never_ends_can_be_broken() {
    let session =
        Session::run(&DATA.replace("  DO: LOOP", "  OPEN \"spinning\" FOR OUTPUT AS 1: DO: LOOP"));
    session.wait_for_stop();
    session.send(Command::Evaluate { frame: 0, texts: vec!["Spin".into()] });
    session.wait_for_file("spinning");
    session.send(Command::Pause);
    assert_eq!(format_row(&session.receive_rows().0[0]), "Break");
    assert_eq!(session.resume(ResumeMode::Run), "Normal(0)");
}

#[test]
fn a_watch_that_ends_the_program_is_still_answered() {
    let session = Session::run(&DATA.replace("DO: LOOP", "END"));
    session.wait_for_stop();
    assert_eq!(session.evaluate(0, &["b.x", "Spin", "b.x"]), ["Break"; 3]);
    assert_eq!(session.wait_for_stop(), "Normal(0)");
}

#[test]
fn qb64_types_show_with_their_own_range() {
    let session = Session::run(
        "DIM top AS _UNSIGNED _INTEGER64, nibble AS _BIT * 4, wide AS _FLOAT
top = -1: nibble = 9: wide = 2
level~%% = 255
PRINT Halved~&(top)
FUNCTION Halved~& (value AS _UNSIGNED _INTEGER64)
  STOP
  Halved~& = value \\ 2
END FUNCTION
",
    );
    session.wait_for_stop();
    let rows = [
        "top _UNSIGNED _INTEGER64: 18446744073709551615",
        "nibble _BIT * 4: -7",
        "wide _FLOAT: 2",
        "level~%% _UNSIGNED _BYTE: 255",
    ];
    assert_eq!(expand(&session, 1, &[], 0).0, rows);
    let values = session.evaluate(1, &["level~%% + 1", "top > 1", "SQR(2)", "wide / 0"]);
    assert_eq!(values, ["256", "-1", "1.414214", "inf"]);
}
