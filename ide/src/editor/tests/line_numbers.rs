//! Programs whose lines are numbered.

use super::harness::*;

#[test]
fn enter_supplies_the_next_number_and_a_typed_one_replaces_it() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("10 cls\nbeep\n50 end{up}{end}\nstop{ctrl+end}\n");
    assert_eq!(ide.save_and_read(&sandbox, "a.bas"), b"10 CLS\n20 BEEP\n30 STOP\n50 END\n");
    ide.send_keys("{alt+o}a60 cls\nend")
        .assert_top_lines("10 CLS\n20 BEEP\n30 STOP\n50 END\n60 CLS\nend");
}

#[test]
fn renumbering_mends_every_reference_and_is_one_step() {
    let source = "1 ON X GOTO 2,3:GOSUB 3\n2 IF X THEN 1 ELSE 3\n3 PRINT \"GOTO 1\";2:RESTORE 2";
    let (_sandbox, ide) = open_source(source);
    ide.send_keys("{alt+e}b100\t5\n").assert_top_lines(
        "100 ON X GOTO 105,110:GOSUB 110\n105 IF X THEN 100 ELSE 110\n110 PRINT \"GOTO 1\";2:RESTORE 105",
    );
    ide.send_keys("{ctrl+z}")
        .assert_top_lines(source)
        .send_keys("{alt+e}b65529\n")
        .assert_text("< OK >")
        .assert_top_lines(source);
}

#[test]
fn renumbering_points_to_a_reference_that_leads_nowhere() {
    let (_sandbox, ide) = open_source("1 CLS\n2 GOTO 7\n");
    ide.send_keys("{alt+e}b\n")
        .assert_text("missing line")
        .send_keys("\n")
        .assert_top_lines("10 CLS\n20 GOTO 7")
        .assert_cursor(2, 1);
}

#[test]
fn a_line_number_has_a_definition() {
    let (_sandbox, ide) = open_source("10 GOSUB 300\n20 END\n300 RETURN\n");
    ide.assert_text(" gw ").send_keys("{end}{f12}").assert_cursor(3, 1);
}
