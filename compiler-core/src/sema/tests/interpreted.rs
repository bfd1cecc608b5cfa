//! What the flow analysis proves about numbered programs. What they do is tested in
//! `tests/programs/executed`.

use crate::dialect::Dialect;
use crate::hir::{ExprKind, Op, Program};
use crate::sema::session::Watched;
use crate::source::{Encoding, NoIncludes, SourceFile};
use crate::{Analysis, Request, analyze};

fn request(dialect: Dialect, text: &str) -> Request {
    let file = SourceFile::from_text("main.bas", text.replace('|', "\n"), Encoding::Utf8);
    Request { dialect: Some(dialect), symbols: true, ..Request::new(file) }
}

fn analysis(dialect: Dialect, text: &str) -> Analysis {
    analyze(request(dialect, text), &NoIncludes)
}

fn program(text: &str) -> Program {
    analysis(Dialect::Gw, text).program.expect("its errors are deferred")
}

fn count(program: &Program, predicate: impl Fn(&Op) -> bool) -> usize {
    program.main.iter().flat_map(|statement| &statement.ops).filter(|op| predicate(op)).count()
}

fn plain_loops(dialect: Dialect, text: &str) -> usize {
    count(&analysis(dialect, text).program.unwrap(), |op| matches!(op, Op::Next(_)))
}

#[test]
fn a_loop_is_plain_unless_its_next_can_be_reached_while_it_is_closed() {
    let plain = |text| plain_loops(Dialect::Gw, text);
    assert_eq!(plain("1 FOR I=1 TO N:IF I=2 THEN 4|2 NEXT|3 END|4 PRINT:GOTO 2"), 1);
    assert_eq!(plain("1 FOR I=1 TO N:GOSUB 3:NEXT:END|3 FOR J=1 TO I:NEXT:RETURN"), 2);
    assert_eq!(plain("1 IF N THEN 3|2 FOR I=1 TO 9|3 NEXT"), 0);
    assert_eq!(plain("1 FOR I=1 TO 9|2 NEXT|3 GOTO 2"), 0);
    assert_eq!(plain("1 FOR I=1 TO N:GOSUB 1:NEXT"), 0);
    assert_eq!(plain("1 FOR I=1 TO 9:GOSUB 1:NEXT"), 1);
}

#[test]
fn in_coco_a_stray_next_leaves_plain_only_the_loops_that_nothing_leaves() {
    let loops = "1 FORI=1TO9:IFI=2THEN3|2 NEXTI|3 FORJ=1TO9:NEXT";
    assert_eq!(plain_loops(Dialect::Coco, loops), 2);
    assert_eq!(plain_loops(Dialect::Coco, &format!("{loops}|4 NEXTI")), 1);
}

#[test]
fn an_array_is_static_if_one_constant_dim_precedes_its_uses() {
    let is_static = |text| program(text).arrays.values().all(|array| array.bounds.is_some());
    assert!(is_static("1 GOSUB 4:GOSUB 3:GOSUB 4:A(20)=B(1):END|3 DIM A(20)|4 RETURN"));
    assert!(is_static("1 ON ERROR GOTO 4|2 DIM A(20)|3 A(20)=1:RUN|4 RESUME 3"));
    assert!(is_static("1 OPTION BASE 1:DIM A(20):A(20)=1"));
    assert!(!is_static("1 IF N THEN DIM A(20)|2 A(1)=1"));
    assert!(!is_static("1 DIM A(20):CLEAR:A(1)=1"));
}

#[test]
fn an_array_that_is_made_again_needs_no_test_at_its_uses() {
    let program = program("1 DIM A(9)|2 ERASE A:DIM A(N):A(1)=A(2):GOTO 2");
    assert_eq!(count(&program, |op| matches!(op, Op::Dim { .. })), 2);
}

#[test]
fn a_statement_is_copied_only_for_the_types_that_reach_it() {
    let sums = |text| {
        let is_sum = |op: &Op| matches!(op, Op::Assign { value, .. } if !matches!(value.kind, ExprKind::Integer(_)));
        count(&program(text), is_sum)
    };
    assert_eq!(sums("1 GOTO 3|2 A=B+C:RETURN|3 DEFINT A-Z:GOSUB 2:END"), 1);
    assert_eq!(sums("1 A=B+C:DEFINT A-Z:GOTO 1"), 2);
    assert_eq!(sums("1 A!=B%+C!:DEFINT A-Z:GOTO 1"), 1);
}

#[test]
fn deferred_errors_leave_a_program() {
    let analysis =
        analysis(Dialect::Gw, "1 GOTO 9|2 A=\"\"|3 NEXT|4 DEF FNA=\"\":B=FNA+FNB|5 B=FNA");
    let errors = analysis.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let messages: Vec<_> = errors.map(|error| &*error.message).collect();
    let expected = [
        "Undefined line number",
        "Type mismatch",
        "NEXT without FOR",
        "Type mismatch",
        "Undefined user function",
    ];
    assert_eq!(messages, expected);
    assert!(analysis.program.is_some());
}

#[test]
fn a_session_follows_a_program_with_errors() {
    let request = request(Dialect::Gw, "1 DEF FNA(X)=X*X:DEF FNB=1+|2 DIM A(N):GOTO 9");
    let outcome = request.with_session(&NoIncludes, |session| {
        assert!(session.check_statements(None, "FOR I=1 TO 3:B(I)=FNA(I):NEXT:GOTO 2").is_ok());
        assert!(matches!(session.check_watch(None, "FNA(A(I)+1)"), Ok(Watched::Value(_))));
        assert!(session.check_watch(None, "A(FNB)").is_err());
        assert!(session.check_statements(None, "DEF FNC=1").is_err());
        session.list_variables(None).into_iter().map(|named| named.name).collect::<Vec<_>>()
    });
    assert_eq!(outcome.unwrap(), ["A", "N", "I", "B"]);
}

#[test]
fn a_flood_of_errors_leaves_the_whole_program() {
    let flood: String = (1..1500).map(|number| format!("{number} GOTO 2000: PRINT (|")).collect();
    assert_eq!(program(&format!("{flood}2000 END")).label_names.len(), 1500);
}
