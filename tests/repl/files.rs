//! LOAD, SAVE, MERGE and LLIST.

use std::fs;

use crate::common::Sandbox;
use crate::{check, run_repl};

#[test]
fn a_program_is_saved_as_tokens_or_as_text_and_loads_again() {
    let sandbox = Sandbox::new();
    let typed = "10 PRINT \"╔\"\nSAVE\"one\nF$=\"TW\":SAVE F$+\"O\",A\nNEW\nLOAD \"ONE\"\nLIST\nRUN \"two\"\n";
    assert_eq!(run_repl(&sandbox, &[], typed), "10 PRINT \"╔\"\n╔\n");
    assert_eq!(fs::read(sandbox.path("one.bas")).unwrap()[0], 0xFF);
    assert_eq!(fs::read_to_string(sandbox.path("TWO.BAS")).unwrap(), "10 PRINT \"╔\"\n");
}

#[test]
fn a_dos_file_is_saved_as_it_was_loaded() {
    let (sandbox, bytes) = (Sandbox::new(), b"10 print \"\xC9\"\r\n20 end\r\n\x1A");
    run_repl(sandbox.write("dos.bas", bytes), &["dos"], "SAVE \"copy\",A\n");
    assert_eq!(fs::read(sandbox.path("copy.bas")).unwrap(), bytes);
}

#[test]
fn the_first_file_may_name_its_dialect() {
    let sandbox = Sandbox::new();
    sandbox.write("tandy.bas", "1 '$DIALECT: coco\n2 FORI=1TO2:PRINTI;:NEXT\n");
    assert_eq!(run_repl(&sandbox, &["tandy"], "RUN\n"), " 1  2 \n");
}

#[test]
fn merge_replaces_lines_by_number() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/more.bas", "20 NEW20\n30 NEW30\n");
    let typed = "10 OLD10\n20 OLD20\nCHDIR \"sub\"\nMERGE \"more\"\nLIST\n";
    assert_eq!(run_repl(&sandbox, &[], typed), "10 OLD10\n20 NEW20\n30 NEW30\n");
}

#[test]
fn a_program_saves_itself_and_runs_another() {
    let sandbox = Sandbox::new();
    sandbox.write("next.bas", "5 PRINT 2:STOP\n");
    let program =
        "10 ON ERROR GOTO 30:SAVE \"me\",A:RUN \"none\"\n30 PRINT ERR:F$=\"next\":RUN F$\n";
    let printed = run_repl(&sandbox, &[], &format!("{program}RUN\nLIST\n"));
    assert_eq!(printed, " 53 \n 2 \nBreak in 5\n5 PRINT 2:STOP\n");
    assert_eq!(fs::read_to_string(sandbox.path("me.bas")).unwrap(), program);
}

#[test]
fn a_file_that_cannot_be_loaded_leaves_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("modern.bas", "CLS\n");
    let printed = run_repl(&sandbox, &[], "10 END\nLOAD \"none\"\nLOAD \"modern\"\nLIST\n");
    assert_eq!(printed, "File not found\nDirect statement in file: line 1 of the file\n10 END\n");
}

#[test]
fn what_cannot_be_saved_says_why() {
    check(
        "SAVE \"\"\nSAVE \"no/such\"\nSAVE 5\n",
        "Bad file name\nPath not found\nType mismatch\n",
    );
    check(
        "10 REM 漢\nSAVE \"a\"\n",
        "Bad file mode: cp437 has no '漢'; SAVE it with ,A\n10 REM 漢\n",
    );
}

#[test]
fn listings_go_to_the_printer_or_to_a_file() {
    let sandbox = Sandbox::new();
    run_repl(&sandbox, &[], "1 A\n2 B\nLLIST 2\nLIST 1,\"LPT1:\"\nLIST 2-,\"part\"\n");
    assert_eq!(fs::read_to_string(sandbox.path("LPT1.TXT")).unwrap(), "2 B\r\n1 A\r\n");
    assert_eq!(fs::read_to_string(sandbox.path("part.bas")).unwrap(), "2 B\n");
}
