//! Lines and watches that are checked against a finished program.

use crate::Request;
use crate::diagnostic::Diagnostic;
use crate::hir::{ExprKind, Op, ProcId, Storage};
use crate::sema::session::{Session, Watched};
use crate::source::{Encoding, NoIncludes, SourceFile};

const PROGRAM: &str = "\
TYPE Spot
  x AS INTEGER
END TYPE
DIM SHARED hero AS Spot, scores(5)
lives = 3
DEFINT L
level = 1
again: PRINT Twice(lives!)
FUNCTION Twice (n)
  extra$ = \"\"
  Twice = n * 2
END FUNCTION
";

fn in_session(work: impl FnOnce(&mut Session, Option<ProcId>)) {
    let request = Request::new(SourceFile::from_text("main.bas", PROGRAM, Encoding::Utf8));
    let outcome = request.with_session(&NoIncludes, |session| {
        let function = session.program().procedures.keys().next();
        work(session, function);
    });
    outcome.expect("the program has no errors");
}

fn message<T: std::fmt::Debug>(outcome: Result<T, Vec<Diagnostic>>) -> String {
    outcome.expect_err("this is an error").remove(0).message
}

fn names(session: &mut Session, scope: Option<ProcId>) -> Vec<String> {
    session.list_variables(scope).into_iter().map(|named| named.name).collect()
}

#[test]
fn a_scope_lists_what_is_in_sight_by_names_that_reach_it() {
    in_session(|session, function| {
        assert_eq!(names(session, None), ["hero", "scores", "lives!", "level"]);
        assert_eq!(names(session, function), ["Twice", "n", "extra$", "hero", "scores"]);
    });
}

#[test]
fn a_lines_variables_last_and_are_known_to_later_lines() {
    in_session(|session, function| {
        session.check_statements(function, "DIM spare AS Spot: total = n").unwrap();
        let added = session.program().variables.values().next_back().unwrap();
        assert_eq!((&*added.name, added.storage), ("total", Storage::Static));
        assert!(matches!(session.check_watch(function, "spare"), Ok(Watched::Record(_))));
        assert_eq!(message(session.check_watch(None, "total")), "Variable not defined");
    });
}

#[test]
fn an_error_leaves_the_session_as_it_was() {
    in_session(|session, _| {
        let before = format!("{:?}", session.program());
        let wrong = "DEFSTR A-Z: DIM a(3) AS Spot, b\nSUB Own: END SUB\nlevel% = \"x\"";
        assert_eq!(message(session.check_statements(None, wrong)), "Type mismatch");
        assert_eq!(format!("{:?}", session.program()), before);
        session.check_statements(None, "DIM a(2, 2) AS LONG: b = 1\nSUB Own (n): END SUB").unwrap();
    });
}

#[test]
fn a_line_has_labels_of_its_own_and_sees_the_programs() {
    in_session(|session, function| {
        let target = |session: &mut Session, text| {
            let statements = session.check_statements(None, text).unwrap();
            let Some(&Op::Goto(label)) = statements[0].ops.last() else { panic!("no jump") };
            label
        };
        let outer = target(session, "GOTO again");
        assert_ne!(target(session, "again: GOTO again"), outer);
        assert_eq!(target(session, "GOTO again"), outer);
        assert_eq!(message(session.check_statements(function, "GOTO again")), "Label not defined");
    });
}

#[test]
fn a_watch_tells_arrays_and_results_from_calls() {
    in_session(|session, function| {
        for text in ["scores()", "scores"] {
            assert!(matches!(session.check_watch(None, text), Ok(Watched::Array(_))));
        }
        let mut kind = |text| match session.check_watch(function, text) {
            Ok(Watched::Value(value)) => value.kind,
            other => panic!("{other:?}"),
        };
        assert!(matches!(kind("Twice"), ExprKind::Load(_)));
        assert!(matches!(kind("Twice((hero.x))"), ExprKind::Call(..)));
        assert_eq!(message(session.check_watch(None, "1 +")), "Syntax error");
    });
}
