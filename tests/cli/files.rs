//! What a program leaves on disk, and the status that it ends with.

mod data_loss;
mod drives;

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Outcome, Sandbox, finish};
use crate::outcome;

const WRITES: &str = "OPEN \"text\" FOR OUTPUT AS 1: PRINT #1, \"kept\";\n\
                      OPEN \"bytes\" FOR BINARY AS 2: n% = &H6B6F: PUT 2, , n%\n\
                      LPRINT \"paper\";\n";

/// `Show` prints the lines of a file or the number of the error, and `Save` writes one line.
const PROCEDURES: &str = r#"
END
failed: errorNumber = ERR: RESUME NEXT
SUB Show (path$)
  SHARED errorNumber
  errorNumber = 0: ON ERROR GOTO failed: OPEN path$ FOR INPUT AS 9: ON ERROR GOTO 0
  IF errorNumber THEN PRINT "error" + STR$(errorNumber): EXIT SUB
  DO UNTIL EOF(9): LINE INPUT #9, text$: PRINT text$; ";"; : LOOP: CLOSE 9: PRINT
END SUB
SUB Save (path$, text$)
  OPEN path$ FOR OUTPUT AS 9: PRINT #9, text$: CLOSE 9
END SUB
"#;

/// Runs `statements`, which may call [`PROCEDURES`], as `a.bas`.
fn run_program(sandbox: &Sandbox, statements: &str) -> Outcome {
    sandbox.write("a.bas", format!("{statements}{PROCEDURES}")).ask("run a.bas")
}

fn read_text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn writing_then(ending: &str) -> Sandbox {
    Sandbox::with(&[("a.bas", &format!("{WRITES}{ending}"))])
}

#[track_caller]
fn assert_written(sandbox: &Sandbox) {
    assert_eq!(
        ["text", "bytes", "LPT1.TXT"].map(|name| sandbox.read(name)).concat(),
        b"keptokpaper"
    );
}

#[test]
fn files_are_written_at_every_ending_and_the_status_is_the_programs() {
    for (ending, status) in [("", 0), ("STOP", 0), ("END 3", 3), ("SYSTEM 4", 4), ("ERROR 5", 1)] {
        let sandbox = writing_then(ending);
        assert_eq!(sandbox.ask("run a.bas").status.code(), Some(status), "{ending}");
        assert_written(&sandbox);
    }
}

#[test]
fn files_are_written_when_a_signal_ends_a_loop() {
    let sandbox = writing_then("PRINT SPACE$(300000)\nDO: x = RND: LOOP");
    sandbox.ask("build a.bas").prints("");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut child = sandbox.command(sandbox.path("a")).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(!finish(child).status.success());
        assert_written(&sandbox);
        fs::remove_file(sandbox.path("LPT1.TXT")).unwrap();
    }
}

#[test]
fn a_disk_that_is_found_full_at_the_end_fails_the_run() {
    let sandbox = Sandbox::with(&[("a.bas", "OPEN \"/dev/full\" FOR OUTPUT AS 1: PRINT #1, 1")]);
    sandbox.ask("run a.bas").fails_with(&["Disk full"]);
}

#[test]
fn drive_c_is_the_programs_directory_wherever_it_runs() {
    let program = "OPEN \"C:\\..\\DATA\\A.TXT\" FOR INPUT AS 1: INPUT #1, a$: PRINT a$";
    let sandbox = Sandbox::with(&[("game/a.bas", program), ("game/data/a.txt", "found")]);
    sandbox.ask("run game/a.bas").prints("found\n");
    sandbox.ask("build game/a.bas -o game/a").prints("");
    sandbox.start("game/a").prints("found\n");
}

#[test]
fn a_file_that_may_not_be_written_can_be_read_as_binary() {
    let program = "OPEN \"data\" FOR BINARY AS 1: PRINT INPUT$(2, 1)";
    let sandbox = Sandbox::with(&[("a.bas", program), ("data", "ok")]);
    fs::set_permissions(sandbox.path("data"), fs::Permissions::from_mode(0o444)).unwrap();
    sandbox.ask("run a.bas").prints("ok\n");
}

#[test]
fn files_lists_names_in_the_columns_of_dos() {
    let files = [("a.bas", "FILES"), ("docs/x", ""), ("long_name.text", ""), (".hidden", "")];
    let listing = String::from_utf8(Sandbox::with(&files).ask("run a.bas").stdout).unwrap();
    let lines: Vec<_> = listing.lines().collect();
    assert_eq!(lines[1].trim_end(), "a       .bas      docs        <DIR> long_name.text");
    assert!(lines[0].ends_with("/work") && lines[2].ends_with(" Bytes free"), "{listing}");
}

#[test]
fn standard_error_is_added_to_even_when_it_is_a_file() {
    let program = "OPEN \"/dev/stderr\" FOR OUTPUT AS 1: PRINT #1, \"new\"";
    let sandbox = Sandbox::with(&[("a.bas", program), ("log", "old\n")]);
    let log = fs::File::options().append(true).open(sandbox.path("log")).unwrap();
    outcome(sandbox.qbide().args(["run", "a.bas"]).stderr(log)).prints("");
    assert_eq!(sandbox.read("log"), b"old\nnew\r\n");
}
