//! Commands and statements, with no terminal.

use crate::common::{Sandbox, finish};
use crate::{check, run_repl};

#[test]
fn ok_follows_what_is_run_and_system_gives_the_status() {
    let sandbox = Sandbox::new();
    let typed = sandbox.input("10 PRINT 1;\n\nRUN\nSYSTEM 3\nPRINT 2\n");
    let outcome = finish(sandbox.qbide().arg("repl").stdin(typed).spawn().unwrap());
    assert_eq!((outcome.status.code(), outcome.stdout), (Some(3), b"Ok\n 1 \nOk\n".into()));
}

#[test]
fn lines_are_stored_replaced_deleted_and_listed() {
    check("20 end\n10 ?x\n15 cls\n20 rem Done\n15\nlist\n", "10 PRINT X\n20 REM Done\n");
    check("1 A\n2 B\n3 C\n4 D\nLIST -2\nLIST .\nDELETE 2-3\nLIST 2-\n", "1 A\n2 B\n2 B\n4 D\n");
    check("10 A\nNEW\nLIST\n", "");
}

#[test]
fn a_missing_line_is_named_as_gw_basic_named_it() {
    check("25\nEDIT 7\nGOTO 9\n", &"Undefined line number\n".repeat(3));
    check("DELETE 5\n70000 END\n", "Illegal function call\nSyntax error\n");
}

#[test]
fn variables_last_until_run_or_an_edit() {
    check("A=6:DIM B$(20):B$(20)=\"x\"\nPRINT A*7;B$(20)\n", " 42 x\n");
    check(
        "10 PRINT A:A=A+1\nA=5\nGOTO 10\nPRINT A\nRUN\n20 END\nPRINT A\n",
        " 5 \n 6 \n 0 \n 0 \n",
    );
}

#[test]
fn a_stopped_program_is_looked_at_changed_and_continued() {
    let program = "10 FOR I=1 TO 2\n20 GOSUB 50\n30 NEXT\n40 END\n50 STOP:PRINT I;X:RETURN\nRUN\n";
    let typed = format!("{program}X=I+6\nCONT\nCONT\n");
    check(&typed, "Break in 50\n 1  7 \nBreak in 50\n 2  7 \n");
    check(&format!("{program}60 REM\nCONT\n"), "Break in 50\nCan't continue\n");
}

#[test]
fn cont_goes_on_after_end_which_has_closed_the_files() {
    check("10 PRINT 1:END:PRINT 2\n20 PRINT 3\nRUN\nPRINT 0\nCONT\n", " 1 \n 0 \n 2 \n 3 \n");
    let calls =
        "10 FOR I=1 TO 2:GOSUB 50:NEXT:END\n50 IF I THEN END ELSE STOP\n60 PRINT I:RETURN\n";
    check(&format!("{calls}RUN\nCONT\nCONT\n"), " 1 \n 2 \n");
    check("10 OPEN \"O\",1,\"F\":END\nRUN\nPRINT#1,5\n", "Bad file number\n");
}

#[test]
fn end_leaves_an_error_handler() {
    check("10 ON ERROR GOTO 30\n20 ERROR 5\n30 PRINT ERR:END\nRUN\nGOTO 10\n", " 5 \n 5 \n");
}

#[test]
fn a_typed_line_may_call_the_program() {
    check(
        "10 PRINT \"sub\";:RETURN\n20 DATA 4\nGOSUB 10:PRINT \"back\"\nREAD A:PRINT A\n",
        "subback\n 4 \n",
    );
    check("10 PRINT 1\n20 PRINT 2\nRUN 20\n", " 2 \n");
}

#[test]
fn an_error_names_its_line_and_keeps_the_variables() {
    check("10 A=3\n20 B(11)=1\nRUN\nPRINT A\n", "Subscript out of range in 20\n 3 \n");
    check("10 PRINT 1:PRNT\nRUN\n", " 1 \nSyntax error in 10\n10 PRINT 1:PRNT\n");
    check("PRNT\nPRINT \"a\"+1\nRETURN\n", "Syntax error\nType mismatch\nRETURN without GOSUB\n");
}

#[test]
fn input_takes_the_next_line() {
    check("10 INPUT A:PRINT A+1\nRUN\n41\nPRINT A\n", "?  42 \n 41 \n");
}

#[test]
fn renum_mends_references_and_reports_those_it_cannot() {
    let listed = "Undefined line 9 in 2\n100 GOTO 105\n105 GOSUB 9\n";
    check("1 GOTO 2\n2 GOSUB 9\nRENUM 100,,5\nLIST\n", listed);
    check("1 A\n2 B\nRENUM 1,2\n", "Illegal function call\n");
}

#[test]
fn auto_numbers_lines_and_stars_those_that_are_taken() {
    check("15 OLD\nAUTO 10,5\nA\nB\n\nLIST\n", "10 \n15*\n20 \n10 A\n15 B\n");
}

#[test]
fn a_command_may_share_its_line_with_statements() {
    check("10 REM\nPRINT 1:LIST:PRINT 2\n", " 1 \n10 REM\n 2 \n");
}

#[test]
fn a_program_may_give_commands() {
    check("10 PRINT \"é\":IF 1 THEN LIST 20 ELSE NEW\n20 PRINT 2\nRUN\n", "é\n20 PRINT 2\n");
    check("10 NEW\nRUN\nLIST\n", "");
}

#[test]
fn tron_traces_a_program_from_its_start_or_from_a_stop() {
    check("10 A=1\n20 PRINT\nTRON\nRUN\nTROFF\nRUN\n", "[10][20]\n\n");
    check("10 A=1:STOP\n20 PRINT A\nRUN\nTRON\nCONT\n", "Break in 10\n[20] 1 \n");
}

#[test]
fn a_typed_line_sees_the_program_as_it_stands() {
    check("10 PRINT B(5)\nB(5)=1\nGOTO 10\n", " 1 \n");
    check("10 DEFINT A\nRUN\nNEW\nA=1.5:PRINT A\n", " 1.5 \n");
}

#[test]
fn a_dos_text_file_may_be_piped_in() {
    check("\u{FEFF}10 PRINT \"é漢\"\r\nRUN\r\n\x1A", "é漢\n");
}

#[test]
fn a_line_that_is_too_long_is_refused() {
    check(&format!("10 REM {}\nLIST\n", "x".repeat(40_000)), "Line buffer overflow\n");
}

#[test]
fn a_crash_costs_no_line() {
    let printed =
        run_repl(&Sandbox::new(), &[], "10 PRINT 7\nSHELL \"kill -9 $PPID\"\n20 PRINT 8\nRUN\n");
    assert!(
        printed.starts_with("The program died") && printed.ends_with(" 7 \n 8 \n"),
        "{printed}"
    );
}

#[test]
fn another_dialect_has_its_procedures_at_the_prompt() {
    let typed = "10 FUNCTION Twice(n)\n20 Twice = 2 * n\n30 END FUNCTION\nPRINT Twice(4)\n\
                 40 WEND\nPRINT 1\nRUN\n";
    let printed = run_repl(&Sandbox::new(), &["--dialect", "qb45"], typed);
    assert_eq!(printed, " 8 \n 1 \nWEND without WHILE in 40\n");
}
