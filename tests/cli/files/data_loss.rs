//! Statements and commands that must not delete, truncate or replace a file by accident.

use std::io::Read;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use super::{read_text, run_program};
use crate::common::{Sandbox, finish};

#[test]
fn a_wildcard_changes_nothing_outside_the_programs_directory() {
    for statements in [
        r#"KILL "..\DOCUMENTS\*.*""#,
        r#"KILL "../Documents/*.txt""#,
        r#"CHDIR "..\DOCUMENTS": KILL "*.*""#,
        r#"KILL "C:\LINK\*.*""#,
        r#"SHELL "DEL ..\DOCUMENTS\*.*""#,
        r#"SHELL "REN ..\DOCUMENTS\*.TXT *.BAK""#,
        r#"SHELL "MOVE ..\DOCUMENTS\*.* .""#,
        r#"Save "cv.txt", "x": SHELL "COPY *.TXT ..\DOCUMENTS""#,
    ] {
        let sandbox = Sandbox::with(&[("../Documents/cv.txt", "mine")]);
        symlink("../Documents", sandbox.path("link")).unwrap();
        let outcome = run_program(&sandbox, statements);
        let messages = String::from_utf8_lossy(&outcome.stdout) + &*outcome.stderr;
        assert!(messages.contains("outside the program's directory"), "{statements}: {messages}");
        assert_eq!(read_text(&sandbox, "../Documents/cv.txt"), "mine", "{statements}");
    }
}

#[test]
fn a_wildcard_deletes_the_programs_own_files_and_those_of_an_absolute_path() {
    let sandbox = Sandbox::with(&[("../other/x.log", "")]);
    let directory = sandbox.path("../other").canonicalize().unwrap();
    let statements = format!(
        r#"Save "..\OTHER\A.TMP", "": KILL "..\OTHER\*.TMP": KILL "{}/*.log""#,
        directory.display()
    );
    run_program(&sandbox, &statements).prints("");
    assert_eq!(directory.read_dir().unwrap().count(), 0);
}

#[test]
fn dos_commands_delete_and_rename_without_creating_a_file_named_nul() {
    let sandbox = Sandbox::with(&[("x.dat", "old"), ("X.TMP", "new"), ("2", "kept")]);
    let statements = r#"SHELL "DEL X.DAT > NUL": SHELL "REN X.TMP X.DAT": Show "X.DAT"
        SHELL "MD SUB": SHELL "move x.dat sub": Show "SUB\X.DAT": SHELL "erase sub\*.* >nul 2>&1"
        SHELL "RD SUB": SHELL "del missing 2>nul": SHELL "echo hidden >NUL": SHELL "DIR /B"
        SHELL "echo 'a > NUL'""#;
    run_program(&sandbox, statements).prints("new;\nnew;\n2\na.bas\na > NUL\n");
}

#[test]
fn del_asks_before_it_empties_the_programs_directory() {
    let sandbox = Sandbox::with(&[("x.dat", "")]);
    assert!(run_program(&sandbox, r#"SHELL "DEL *.*""#).status.success());
    assert!(sandbox.path("x.dat").exists());
    run_program(&sandbox, r#"SHELL "ECHO Y | DEL *.*""#).prints("");
    assert!(!sandbox.path("x.dat").exists());
}

#[test]
fn a_command_replaces_only_the_file_that_it_names_as_its_target() {
    for command in [
        "COPY A.TXT + B.TXT",
        "COPY A.TXT B.TXT B.TXT",
        "COPY B.TXT B.TXT",
        "COPY ?.TXT B.*",
        "MOVE A.TXT B.TXT",
        "MOVE /Y B.TXT B.TXT",
        "DEL /P B.TXT",
        "MISSING.EXE < A.TXT > B.TXT",
    ] {
        let sandbox = Sandbox::with(&[("A.TXT", "a"), ("B.TXT", "b")]);
        assert!(run_program(&sandbox, &format!("SHELL \"{command}\"")).status.success());
        assert_eq!(read_text(&sandbox, "B.TXT"), "b", "{command}");
        let expected = if command.contains('+') { "ab" } else { "a" };
        assert_eq!(read_text(&sandbox, "A.TXT"), expected, "{command}");
    }
}

#[test]
fn basic64_matches_letter_case_when_it_changes_a_file() {
    for statements in [
        r#"OPEN "readme.md" FOR OUTPUT AS 1"#,
        r#"OPEN "readme.md" FOR APPEND AS 1: PRINT #1, 1"#,
        r#"OPEN "readme.md" FOR BINARY AS 1: PUT 1, 1, n%"#,
        r#"KILL "readme.md""#,
        r#"KILL "*.MD""#,
        r#"NAME "readme.md" AS "x""#,
        r#"SHELL "COPY a.bas readme.md""#,
    ] {
        let program =
            format!("OPEN \"readme.md\" FOR INPUT AS 2: PRINT INPUT$(4, 2): CLOSE\n{statements}");
        let sandbox = Sandbox::with(&[("a.bas", &program), ("README.md", "text")]);
        assert!(sandbox.ask("run a.bas --dialect basic64").stdout.starts_with(b"text\n"));
        assert_eq!(read_text(&sandbox, "README.md"), "text", "{statements}");
    }
}

#[test]
fn a_second_program_cannot_write_a_file_that_is_open_without_shared() {
    let holder = "OPEN \"D\" AS 1 LEN = 2: n% = 7: PUT 1, 1, n%: PRINT \"open\": LINE INPUT l$";
    let sandbox = Sandbox::with(&[("holder.bas", holder), ("gw.bas", "10 OPEN \"R\",1,\"D\",2")]);
    let mut command = sandbox.qbide();
    let mut child = command.args(["run", "holder.bas"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    for statements in [
        r#"OPEN "D" AS 1"#,
        r#"OPEN "D" FOR BINARY SHARED AS 1"#,
        r#"OPEN "D" FOR OUTPUT AS 1"#,
        r#"KILL "D""#,
    ] {
        run_program(&sandbox, statements).fails_with(&["error 70", "another program"]);
    }
    sandbox.ask("run gw.bas").fails_with(&["error 70"]);
    run_program(&sandbox, r#"OPEN "D" FOR INPUT AS 1: PRINT LOF(1)"#).prints(" 2 \n");
    drop(child.stdin.take());
    finish(child);
    run_program(&sandbox, r#"OPEN "D" AS 1 LEN = 2: GET 1, 1, n%: PRINT n%"#).prints(" 7 \n");
}

#[test]
fn only_the_dos_dialects_end_a_text_file_at_ctrl_z() {
    let program = "OPEN \"t\" FOR APPEND AS 1: PRINT #1, \"c\": CLOSE: OPEN \"t\" FOR INPUT AS 1\n\
                   DO UNTIL EOF(1): LINE INPUT #1, l$: PRINT LEN(l$);: LOOP: PRINT";
    for (dialect, expected) in [("basic64", " 1  3 \n"), ("qb45", " 1  1 \n")] {
        let sandbox = Sandbox::with(&[("a.bas", program), ("t", "a\r\n\x1A\x1A")]);
        sandbox.ask(&format!("run a.bas --dialect {dialect}")).prints(expected);
    }
}

#[test]
fn a_formatted_number_is_read_whole_or_is_an_error() {
    let program = "OPEN \"t\" FOR INPUT AS 1: INPUT #1, a#, b: PRINT a#; b";
    let read = |dialect: &str, contents: &[u8]| {
        let sandbox = Sandbox::with(&[("a.bas", program), ("gw.bas", &format!("10 {program}"))]);
        let file = if dialect == "gw" { "gw.bas" } else { "a.bas" };
        sandbox.write("t", contents).ask(&format!("run {file} --dialect {dialect}"))
    };
    read("qb45", br#""1,250.5","-1,000,000""#).prints(" 1250.5 -1000000 \n");
    for field in ["1,250", "12,5", "1.250,5", "$5", "12%"] {
        read("qb45", format!("\"{field}\",1").as_bytes()).fails_with(&["Type mismatch", field]);
    }
    read("basic64", b"12;7.25,1").fails_with(&["Type mismatch", "12;7.25"]);
    read("gw", br#""1,250.5",1"#).fails_with(&["Type mismatch", "comma"]);
    for dialect in ["qb45", "gw"] {
        for (mark, encode) in
            [("\u{FEFF}", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("", u16::to_be_bytes)]
        {
            let bytes: Vec<_> =
                format!("{mark}12,7.25\r\n").encode_utf16().flat_map(encode).collect();
            read(dialect, &bytes).fails_with(&["UTF-16"]);
        }
    }
}
