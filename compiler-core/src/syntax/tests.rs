//! Which dialect a text is taken for, and what is said of one in the wrong dialect.

use crate::dialect::Dialect::{self, Gw, Qb45, Qb64};
use crate::source::{Encoding, NoIncludes, SourceFile, tokenize};
use crate::{Analysis, Request, analyze};

fn file(text: &str) -> SourceFile {
    SourceFile::from_text("a.bas", text, Encoding::Utf8)
}

fn analysis(text: &str, dialect: Option<Dialect>) -> Analysis {
    analyze(Request { dialect, ..Request::new(file(text)) }, &NoIncludes)
}

#[track_caller]
fn check_choice(expected: Dialect, texts: &[&str]) {
    for text in texts {
        assert_eq!(analysis(text, None).dialect, expected, "{text}");
    }
}

#[test]
fn numbered_lines_are_gw() {
    check_choice(
        Gw,
        &[
            "10 PRINT 1\n\n  20 END\n",
            "\u{A0}10\u{A0}GO\u{A0}TO 10",
            "#!/usr/bin/env -S qbide run\n10 CLS",
            "' note\n10 CLS\nREM x",
            "10 FOR LOOP=1 TO 3:BASE=2:NEXT",
            "10 INPUT COMMAND$\n20 PRINT COMMAND$\n30 PRINT COMMAND$",
            "10 DEF SEG=0:OPEN \"A\" FOR OUTPUT AS 1",
            "10 COLOR 7,\n20 GOTO X\n30 RESTORE Y",
            "10 READ BINARY$",
            "10 PRNT 1\n20 THIS IS A NOTE",
            "10 SLEEP 1\n20 LIST\n30 SAVE \"A\"",
        ],
    );
}

#[test]
fn what_only_quickbasic_has_makes_a_file_qb45() {
    check_choice(
        Qb45,
        &[
            "'$DYNAMIC\n10 CLS",
            "",
            "10 CLS\nEND",
            "10 CLS\n70000 END",
            "10 IF A THEN\n20 END IF",
            "10 DO\n20 LOOP",
            "10 PRINT UCASE$(\"a\")",
            "10 NAME$=\"A\"",
            "10 A&=1",
            "10 SLEEP 1",
            "10 top: GOTO top",
            "10 DIM A(1 TO 2)",
            "10 Hi\n20 SUB Hi\n30 END SUB",
            "10 OPEN \"A\" FOR BINARY AS 1",
            "10 CALL ABSOLUTE(0)",
            "10 '$DYNAMIC",
        ],
    );
}

#[test]
fn an_underscore_keyword_a_directive_or_a_library_makes_a_file_qb64() {
    check_choice(
        Qb64,
        &[
            "DIM n AS _Unsigned LONG",
            "CLS\n  $Console:Only",
            "10 CLS\n$IF WIN THEN\n$END IF",
            "Declare Dynamic Library \"m\"\nEND DECLARE",
        ],
    );
    check_choice(
        Qb45,
        &[
            "PRINT \"_BYTE\" ' _BYTE\nDATA _BYTE",
            "my_byte = 1 + _\n2",
            "_unknown = 1",
            "'$CONSOLE",
            "DECLARE SUB Library ()",
            "OPTION EXPLICIT",
        ],
    );
}

#[test]
fn a_tokenized_file_is_gw_whatever_it_holds() {
    let file = SourceFile::from_bytes("a.bas", &tokenize(b"10 SLEEP 1").unwrap(), None);
    assert_eq!(analyze(Request::new(file), &NoIncludes).dialect, Gw);
}

#[test]
fn an_error_names_the_dialect_that_would_cure_it() {
    let cure = |text, dialect| {
        let error = analysis(text, dialect).diagnostics.into_iter().find(|it| it.is_error());
        let hint = error.expect("an error").hint.unwrap_or_default();
        hint.split_once("--dialect ").map(|(_, rest)| rest.split(',').next().unwrap().to_owned())
    };
    for (text, dialect, expected) in [
        ("10 FORI=1TO9:PRINTI:NEXTI", None, Some("coco")),
        ("10 PRINT @32,\"A\"", Some(Qb45), Some("coco")),
        ("10 LOOP=1", Some(Qb45), Some("gw")),
        ("10 FOR I=1 TO 2:NEXT\n20 NEXT", Some(Qb45), Some("gw")),
        ("10 SLEEP 1", Some(Gw), Some("qb45")),
        ("10 PRNT 1", None, None),
        ("LOOP=1", None, None),
    ] {
        assert_eq!(cure(text, dialect).as_deref(), expected, "{text}");
    }
}

#[test]
fn a_replaced_line_is_pointed_out_and_not_checked() {
    let diagnostics = analysis("10 PRNT\n20 END\n10 CLS", None).diagnostics;
    let said: Vec<_> = diagnostics.iter().map(|it| (&*it.message, it.is_error())).collect();
    assert_eq!(said, [("Duplicate line number", false)]);
}

#[test]
fn listing_everything_on_every_line_is_refused() {
    let text: String = (1..500).map(|number| format!("{number} LIST\n")).collect();
    let mut details = analysis(&text, None).diagnostics.into_iter().filter_map(|it| it.detail);
    assert!(details.any(|detail| detail.contains("1 MB")));
}

#[test]
fn a_strings_metacommand_sets_the_encoding_of_string_values() {
    let box_drawing = "PRINT CHR$(205)";
    assert_ne!(analysis(box_drawing, None).encoding, Encoding::Utf8);
    assert_eq!(
        analysis(&format!("'$STRINGS: utf-8\n{box_drawing}"), None).encoding,
        Encoding::Utf8
    );
    assert_eq!(analysis("'$STRINGS: cp437\nCLS", None).encoding.name(), "cp437");
    assert!(analysis("'$STRINGS: ebcdic\nCLS", None).program.is_none());
}
