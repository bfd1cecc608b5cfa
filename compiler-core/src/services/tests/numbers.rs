use super::ask;
use crate::dialect::Dialect::{self, Coco, Gw, Qb45};
use crate::services::{Renumbering, Undefined, renumber};

#[track_caller]
fn check(dialect: Dialect, text: &str, expected: &str) {
    assert_eq!(renumber(text, dialect, Renumbering::default()).unwrap().text, expected);
}

#[test]
fn every_kind_of_reference_is_mended() {
    check(
        Gw,
        "1 IF A THEN 2 ELSE 1:ON A GOSUB 1,,2:RESTORE 2:RUN 1:go to 2\n\
         2 IF ERL<>1 THEN RESUME 2 ELSE RETURN 1:LIST 1-2:ON KEY(1) GOSUB 2\n",
        "10 IF A THEN 20 ELSE 10:ON A GOSUB 10,,20:RESTORE 20:RUN 10:go to 20\n\
         20 IF ERL<>10 THEN RESUME 20 ELSE RETURN 10:LIST 10-20:ON KEY(1) GOSUB 20\n",
    );
    check(Coco, "1IFA=1THEN1ELSEGOSUB1", "10IFA=1THEN10ELSEGOSUB10");
    check(Qb45, "7 x = _\n7\nON x GO TO top, 7\n1 CLS", "10 x = _\n7\nON x GO TO top, 10\n20 CLS");
}

#[test]
fn other_numbers_stay() {
    let rest = r#"FOR I=1 TO 1:PRINT "GOTO 1";ERL+1:DATA 1:ON ERROR GOTO 0:RESUME 0' GOTO 1"#;
    check(Gw, &format!("0 GOTO 0\n1 {rest}"), &format!("10 GOTO 10\n20 {rest}"));
}

#[test]
fn an_interpreters_lines_keep_their_order_by_number() {
    check(Gw, "5 END\n3 GOTO 5\n5 STOP", "20 END\n10 GOTO 20\n20 STOP");
}

#[test]
fn a_missing_line_is_reported_and_left() {
    let how = Renumbering { first: 100, from: 2, step: 5 };
    let renumbered = renumber("1 GOTO 3\n2 GOTO 9\n3 GOTO 1", Gw, how).unwrap();
    assert_eq!(renumbered.text, "1 GOTO 105\n100 GOTO 9\n105 GOTO 1");
    assert_eq!(renumbered.undefined, [Undefined { number: 9, line: 1, in_line: Some(2) }]);
}

#[test]
fn numbers_that_would_reorder_or_overflow_are_refused() {
    for (first, from, step) in [(10, 20, 10), (65529, 0, 1), (10, 0, 0)] {
        assert!(renumber("10 CLS\n20 END", Gw, Renumbering { first, from, step }).is_err());
    }
}

#[test]
fn a_line_number_leads_to_its_line() {
    let found = ask("10 GOSUB 3‸0\n20 END\n30 RETURN", |view, _, at| view.definition(at));
    assert_eq!(found.map(|at| at.start.line), Some(2));
}
