use std::os::unix::fs::symlink;

use crate::common::Sandbox;

const HELLO: &str = "PRINT \"hello\"\n";

#[test]
fn the_executable_lands_beside_its_source_and_stands_alone() {
    let sandbox = Sandbox::with(&[("src/a.bas", HELLO)]);
    sandbox.ask("build src/a.bas").prints("");
    sandbox.ask("build src/a.bas").prints("");
    std::fs::remove_file(sandbox.path("src/a.bas")).unwrap();
    sandbox.start("src/a").prints("hello\n");
}

#[test]
fn each_kind_of_output_can_be_made() {
    let sandbox = Sandbox::with(&[("a.bas", HELLO)]);
    sandbox.ask("build a.bas --emit obj").prints("");
    assert!(sandbox.read("a.o").starts_with(b"\x7FELF"));
    for kind in ["mir", "asm"] {
        sandbox.ask(&format!("build a.bas --emit {kind} -o text")).prints("");
        let text = String::from_utf8(sandbox.read("text")).unwrap();
        assert!(text.lines().count() > 1);
        sandbox.ask(&format!("build a.bas --emit {kind}")).prints(&text);
    }
}

#[test]
fn a_program_with_errors_leaves_the_last_executable_as_it_was() {
    let sandbox = Sandbox::with(&[("a.bas", HELLO)]);
    sandbox.ask("build a.bas").prints("");
    sandbox.write("a.bas", "NEXT").ask("build a.bas").fails_with(&["NEXT without FOR"]);
    sandbox.start("a").prints("hello\n");
}

#[test]
fn no_output_goes_over_a_source() {
    let main = "'$INCLUDE: 'part.inc'\n";
    let sources = [("a.bas", main), ("part.inc", HELLO), ("OTHER.BAS", HELLO), ("plain", HELLO)];
    let sandbox = Sandbox::with(&sources);
    for (link, target) in [("link", "OTHER.BAS"), ("link.bas", "plain"), ("here", ".")] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    std::fs::hard_link(sandbox.path("part.inc"), sandbox.path("twin")).unwrap();
    for output in ["a.bas", "./part.inc", "here/part.inc", "twin", "OTHER.BAS", "link", "link.bas"]
    {
        for command in ["build -o", "build --emit asm -o", "run --screenshot"] {
            sandbox.ask(&format!("{command} {output} a.bas")).fails_with(&["source file"]);
        }
    }
    sandbox.ask("build plain").fails_with(&["source file"]);
    for (name, text) in sources {
        assert_eq!(sandbox.read(name), text.as_bytes());
    }
}

#[test]
fn a_data_file_with_the_programs_name_is_kept() {
    let sandbox = Sandbox::with(&[("scores.bas", HELLO), ("scores", "Ann,12")]);
    sandbox.ask("build scores.bas").fails_with(&["cannot write scores", "not a program"]);
    assert_eq!(sandbox.read("scores"), b"Ann,12");
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::with(&[("a.bas", HELLO), ("a/data", "")]);
    sandbox.ask("build a.bas").fails_with(&["cannot write a: it is a folder"]);
    sandbox.ask("build a.bas -o no/a").fails_with(&["cannot write no/a", "does not exist"]);
    sandbox.ask("build a.bas -o /dev/full").fails_with(&["No space left"]);
}

#[test]
fn the_assembly_stands_under_its_source_lines() {
    let sandbox = Sandbox::with(&[("a.bas", "INPUT n#\nPRINT SQR(n#) ' \x1b[2J\n")]);
    let text = String::from_utf8(sandbox.ask("build a.bas --emit asm").stdout).unwrap();
    let (before, after) = text.split_once("; a.bas:2: PRINT SQR(n#)").unwrap();
    assert!(before.contains("; a.bas:1: INPUT n#") && before.contains("qb_INPUT_DOUBLE"), "{text}");
    assert!(after.contains("sqrtsd") && !after.contains('\x1b'), "{text}");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_shows_procedures_and_lines() {
    let text = "Outer\nSUB Outer\nInner\nEND SUB\nSUB Inner\nPRINT 1\nPRINT 2\nEND SUB\n";
    let sandbox = Sandbox::with(&[("a.bas", text)]);
    for flag in ["", "--no-optimize"] {
        sandbox.ask(&format!("build a.bas {flag}")).prints("");
        let commands = ["-batch", "-nx", "-ex", "break a.bas:7", "-ex", "run", "-ex", "bt", "./a"];
        let shown = crate::outcome(sandbox.command("gdb").args(commands)).stdout;
        let shown = String::from_utf8_lossy(&shown);
        for frame in ["Inner () at a.bas:7", "Outer () at a.bas:3", "module () at a.bas:1"] {
            assert!(shown.contains(frame), "{shown}");
        }
    }
}
