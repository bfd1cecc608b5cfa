//! Recognising a TRS-80 listing with no `--dialect`.

use crate::common::Sandbox;

const LISTING: &str =
    "10 FORI=1TO3\n20 IFI=2THENPRINT\"TWO\"\n30 IFI=3THENPRINT\"THREE\"\n40 NEXT\n";
const WARNING: &str = "Read as a TRS-80 listing";

/// `LISTING`, followed by `count` numbered copies of `statement`.
fn extend_listing(statement: &str, count: usize) -> String {
    (0..count).fold(LISTING.into(), |text, index| format!("{text}{} {statement}\n", 100 + index))
}

fn is_recognised(source: &str) -> bool {
    Sandbox::with(&[("a.bas", source)]).ask("check a.bas").stderr.contains(WARNING)
}

#[test]
fn a_listing_runs_as_coco_and_says_so() {
    let outcome = Sandbox::with(&[("a.bas", LISTING)]).ask("run a.bas");
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(0), &b"TWO\nTHREE\n"[..]));
    assert!(outcome.stderr.contains(WARNING), "{}", outcome.stderr);
}

#[test]
fn a_named_dialect_wins_and_has_no_warning() {
    let sandbox = Sandbox::with(&[("a.bas", LISTING)]);
    sandbox.ask("run a.bas --dialect coco").prints("TWO\nTHREE\n");
    sandbox.ask("run a.bas --dialect gw").fails_with(&["Syntax error"]);
}

#[test]
fn stray_lines_do_not_decide() {
    assert!(!is_recognised("10 PRINT @1,A\n20 PRINT @2,A\n"));
    assert!(!is_recognised("10 END\n20 A NOTE\n30 A NOTE\n40 A NOTE\n"));
    assert!(!is_recognised(&format!("1 ON ERROR GOTO 40\n{LISTING}")));
    assert!(is_recognised(&extend_listing("A=1", 56)));
    assert!(!is_recognised(&extend_listing("A=1", 57)));
    assert!(is_recognised(&extend_listing("DATA 1", 200)));
}

#[test]
fn ten_lines_decide_in_a_file_of_any_length() {
    let create_source = |count: usize| {
        let lines =
            (1..=500).map(|n| format!("{n} PRINT {}A\n", if n <= count { "@1," } else { "" }));
        lines.collect::<String>()
    };
    assert_eq!([9, 10].map(|count| is_recognised(&create_source(count))), [false, true]);
}

#[test]
fn misused_gw_keywords_do_not_decide() {
    for statement in ["CIRCLE (1,1)", "LINE (0,0)", "COLOR 1,1,1,1", "PRINT PMAP", "KEY=1"] {
        let lines = (1..=9).map(|number| format!("{number} {statement}\n"));
        assert!(!is_recognised(&lines.collect::<String>()), "{statement}");
    }
}

#[test]
fn lines_that_only_gw_reads_count_against_coco() {
    assert!(!is_recognised(&extend_listing("KEY OFF", 1)));
    assert!(is_recognised(&(extend_listing("PRINT @1,A", 1) + "200 KEY OFF\n")));
}

#[test]
fn fmt_never_changes_the_dialect() {
    let sandbox = Sandbox::with(&[("a.bas", LISTING)]);
    sandbox.ask("fmt a.bas").fails_with(&["'$DIALECT: coco"]);
    assert_eq!(sandbox.read("a.bas"), LISTING.as_bytes());
    sandbox.write("a.bas", "10 SET(1,1)\n20 SET(2,2)\n30 SET(3,3)\n").ask("fmt a.bas").prints("");
    assert!(sandbox.read("a.bas").starts_with(b"10 SET"));
    assert!(sandbox.ask("check a.bas").stderr.contains(WARNING));
}
