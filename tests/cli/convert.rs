//! Binary sources, and `qbide convert`.

use crate::common::Sandbox;

const TEXT: &[u8] = b"10 PRINT \"\xC9\xCD\";2.5\r\n";
const TOKENIZED: &[u8] = b"\xFF\x7F\x12\x0A\0\x91 \"\xC9\xCD\";\x1D\0\0\x20\x82\0\0\0\x1A";

#[test]
fn convert_goes_both_ways() {
    let sandbox = Sandbox::with(&[("utf8.bas", "10 ? \"╔═\";2.5\n")]);
    sandbox.ask("convert utf8.bas old.bas").prints("");
    assert_eq!(sandbox.read("old.bas"), TOKENIZED);
    sandbox.ask("convert old.bas text.bas").prints("");
    assert_eq!(sandbox.read("text.bas"), TEXT);
    sandbox.ask("convert --to text text.bas same.bas").prints("");
    assert_eq!(sandbox.read("same.bas"), TEXT);
}

#[test]
fn text_is_utf8_where_dos_text_would_be_taken_for_it() {
    let sandbox = Sandbox::with(&[("corner.bas", "10 REM ─┐\n")]);
    sandbox.ask("convert corner.bas old.bas").prints("");
    sandbox.ask("convert old.bas text.bas").prints("");
    assert_eq!(sandbox.read("text.bas"), "10 REM ─┐\r\n".as_bytes());
}

#[test]
fn nothing_replaces_a_binary_original() {
    let sandbox = Sandbox::new();
    sandbox.write("old.bas", TOKENIZED);
    sandbox.ask("convert old.bas ./old.bas").fails_with(&["another file"]);
    sandbox.ask("fmt old.bas").fails_with(&["tokenized GW-BASIC", "qbide convert"]);
    assert_eq!(sandbox.read("old.bas"), TOKENIZED);
}

#[test]
fn another_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::with(&[("mine.bas", "PRINT 1")]);
    sandbox.write("old.bas", TOKENIZED).ask("convert old.bas mine.bas").fails_with(&["--force"]);
    assert_eq!(sandbox.read("mine.bas"), b"PRINT 1");
    sandbox.ask("convert old.bas mine.bas --force").prints("");
    assert_eq!(sandbox.read("mine.bas"), TEXT);
    sandbox.ask("convert old.bas mine.bas").prints("");
}

#[test]
fn what_cannot_be_converted_is_named_and_writes_nothing() {
    let sandbox = Sandbox::with(&[("qb.bas", "10 CLS\nEND\n"), ("wide.bas", "10 ? \"語\"\n")]);
    sandbox.write("cut.bas", &TOKENIZED[..9]);
    sandbox.ask("convert qb.bas out.bas").fails_with(&["qb.bas", "line 2", "no number"]);
    sandbox.ask("convert wide.bas out.bas").fails_with(&["cp437 has no '語'"]);
    sandbox.ask("convert cut.bas out.bas").fails_with(&["cut.bas", "its end is missing"]);
    assert!(!sandbox.path("out.bas").exists());
}

#[test]
fn a_binary_source_runs_and_can_be_included_and_chained_to() {
    let sandbox = Sandbox::with(&[
        ("main.bas", "'$INCLUDE: 'part.bi'\nCHAIN \"old\"\n"),
        ("part.txt", "10 PRINT \"included\"\n"),
    ]);
    sandbox.write("OLD.BAS", TOKENIZED).ask("convert part.txt PART.BI").prints("");
    assert_eq!(sandbox.ask("run OLD.BAS").stdout, b"\xC9\xCD 2.5 \n");
    assert_eq!(sandbox.ask("run main.bas").stdout, b"included\n\xC9\xCD 2.5 \n");
}
