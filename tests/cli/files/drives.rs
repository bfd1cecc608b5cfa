//! Drives other than `C:`, which are copy-on-write overlays of the program's directory.

use super::{read_text, run_program};
use crate::common::Sandbox;

fn create_ledger() -> Sandbox {
    Sandbox::with(&[("ledger.dat", "old\r\n"), ("DATA/LEVEL.MAP", "map\r\n")])
}

const COPY_LINES: &str = "DO UNTIL EOF(1): LINE INPUT #1, l$: PRINT #2, l$: LOOP: CLOSE";

#[test]
fn a_copy_between_drives_keeps_the_source_in_any_order_of_statements() {
    for (source, target) in [("", "A:"), ("C:", "A:"), ("A:", "C:"), ("A:", ""), ("A:", "B:")] {
        let input = format!("OPEN \"{source}LEDGER.DAT\" FOR INPUT AS 1");
        let output = format!("OPEN \"{target}LEDGER.DAT\" FOR OUTPUT AS 2");
        let kill = format!("KILL \"{target}LEDGER.DAT\"");
        for statements in [
            format!("{input}: {output}: {COPY_LINES}"),
            format!("{output}: {input}: {COPY_LINES}"),
            format!("{kill}: {input}: {output}: {COPY_LINES}"),
            format!("{input}: {kill}: {output}: {COPY_LINES}"),
            format!("SHELL \"COPY {source}LEDGER.DAT {target}LEDGER.DAT > NUL\""),
        ] {
            let sandbox = create_ledger();
            run_program(&sandbox, &statements).prints("");
            let check = format!("Show \"{source}LEDGER.DAT\": Show \"{target}LEDGER.DAT\"");
            run_program(&sandbox, &check).prints("old;\nold;\n");
        }
    }
}

#[test]
fn no_statement_on_drive_a_changes_a_file_of_drive_c() {
    for statements in [
        r#"KILL "A:LEDGER.DAT""#,
        r#"KILL "a:*.*""#,
        r#"KILL "A:\..\..\*.*""#,
        r#"KILL "A:DATA\*.*": RMDIR "A:DATA""#,
        r#"NAME "A:LEDGER.DAT" AS "A:X": NAME "A:DATA" AS "Y""#,
        r#"OPEN "A:LEDGER.DAT" FOR APPEND AS 1: PRINT #1, "new""#,
        r#"OPEN "A:LEDGER.DAT" FOR BINARY AS 1: PUT 1, 1, n%"#,
        r#"BSAVE "A:LEDGER.DAT", 0, 9"#,
        r#"CHDIR "A:\": KILL "*.*""#,
        r#"SHELL "A:": SHELL "DEL *.*": SHELL "echo new > ledger.dat""#,
        r#"SHELL "echo new > A:LEDGER.DAT""#,
        r#"SHELL "REN A:*.DAT *.BAK": SHELL "MOVE A:DATA\*.* A:\""#,
    ] {
        let sandbox = create_ledger();
        run_program(&sandbox, statements).prints("");
        assert_eq!(read_text(&sandbox, "ledger.dat"), "old\r\n", "{statements}");
        assert_eq!(read_text(&sandbox, "DATA/LEVEL.MAP"), "map\r\n", "{statements}");
        assert!(sandbox.path("a.bas").exists(), "{statements}");
    }
}

#[test]
fn a_program_that_lives_on_drive_a_sees_its_newest_data() {
    let sandbox = create_ledger();
    for (statements, expected) in [
        (r#"Show "A:\DATA\level.map""#, "map;\nold;\n"),
        (r#"OPEN "A:LEDGER.DAT" FOR APPEND AS 1: PRINT #1, "2": CLOSE"#, "old;2;\n"),
        (r#"OPEN "A:ledger.dat" AS 1 LEN = 2: n% = &H4C4F: PUT 1, 1, n%: CLOSE"#, "OLd;2;\n"),
        (r#"Save "A:T", "new": KILL "A:LEDGER.DAT": NAME "A:T" AS "A:LEDGER.DAT""#, "new;\n"),
        (r#"KILL "A:LEDGER.DAT""#, "error 53\n"),
        (r#"Save "LEDGER.DAT", "changed""#, "error 53\n"),
    ] {
        run_program(&sandbox, &format!("{statements}: Show \"A:LEDGER.DAT\"")).prints(expected);
    }
}

#[test]
fn an_inherited_file_can_be_replaced_through_a_temporary_file() {
    let sandbox = create_ledger();
    let statements = r#"Save "A:T", "new": KILL "A:LEDGER.DAT": NAME "A:T" AS "LEDGER.DAT""#;
    run_program(&sandbox, statements).prints("");
    run_program(&sandbox, r#"Show "A:LEDGER.DAT": Show "LEDGER.DAT": SHELL "DIR A: /B""#)
        .prints("new;\nold;\na.bas\nDATA\nledger.dat\n");
}

#[test]
fn a_file_of_drive_c_does_not_leak_into_an_archive_on_drive_a() {
    let statements = format!(
        r#"Save "NEW.DAT", "new": Show "A:NEW.DAT"
           OPEN "LEDGER.DAT" FOR INPUT AS 1: OPEN "A:LEDGER.DAT" FOR APPEND AS 2: {COPY_LINES}
           Show "A:LEDGER.DAT": Show "A:MISSING\X""#
    );
    run_program(&create_ledger(), &statements).prints("error 53\nold;\nerror 76\n");
}

#[test]
fn a_drive_letter_without_a_backslash_means_the_current_directory_of_that_drive() {
    let sandbox = create_ledger();
    run_program(&sandbox, r#"CHDIR "DATA": KILL "C:*.*": Show "C:LEDGER.DAT""#).prints("old;\n");
    assert!(sandbox.path("a.bas").exists() && !sandbox.path("DATA/LEVEL.MAP").exists());
}

#[test]
fn direct_mode_saves_to_and_loads_from_another_drive() {
    let sandbox = Sandbox::with(&[("P.BAS", "10 PRINT \"on C\"\n")]);
    let input = "10 PRINT \"on A\"\nSAVE \"A:P\",A\nNEW\nLOAD \"A:P\",R\n";
    let outcome = crate::outcome(sandbox.qbide().arg("repl").stdin(sandbox.input(input)));
    assert!(String::from_utf8_lossy(&outcome.stdout).contains("on A\n"), "{}", outcome.stderr);
    assert_eq!(read_text(&sandbox, "P.BAS"), "10 PRINT \"on C\"\n");
}
