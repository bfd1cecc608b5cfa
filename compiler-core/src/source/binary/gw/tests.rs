//! The tokens here are those of PC-BASIC's technical reference and of real files.

use super::*;
use crate::source::binary::tests::listed;

pub const PROGRAM: &str = "\
0 REM zero
10 DEF FNA(X)=X^2+USR0(1):OPTION BASE 1
20 IF A$=\"\" THEN 20 ELSE PRINT TAB(3);LEFT$(A$,2) ' note: \"
30 WHILE X<1.5 OR Y#=.07#:X=&HB800+&O17+32768!+1E+10+1D-20:WEND
40 DATA print,\"a:b\", 1.50 :ON ERL GOSUB 10,20
50 OPEN \"F\" FOR INPUT AS #1:PRINT \"open
";

pub fn protected(tokenized: &[u8]) -> Vec<u8> {
    let cipher = |(at, &plain)| (0..=255).find(|&byte| decipher(at, byte) == plain).unwrap();
    [PROTECTED].into_iter().chain(tokenized[1..].iter().enumerate().map(cipher)).collect()
}

/// Lines 10, 20 and so on.
fn file(lines: &[&[u8]]) -> Vec<u8> {
    let line = |(tokens, index): (&&[u8], u8)| [&[1, 1, 10 * index, 0], *tokens, &[0]].concat();
    [vec![TOKENIZED], lines.iter().zip(1..).flat_map(line).collect(), vec![0, 0]].concat()
}

#[track_caller]
fn check_both_ways(text: &str, tokens: &[u8]) {
    assert_eq!(listed(&file(&[tokens])), format!("10 {text}\n"));
    check_tokens(text, tokens);
}

#[track_caller]
fn check_tokens(text: &str, tokens: &[u8]) {
    let file = tokenize(format!("10 {text}").as_bytes()).unwrap();
    assert_eq!(
        file[5..file.len() - 4].escape_ascii().to_string(),
        tokens.escape_ascii().to_string()
    );
}

#[test]
fn words_and_constants_have_the_tokens_of_the_original() {
    check_both_ways("PRINT CHR$(9);10;256", b"\x91 \xFF\x96(\x1A);\x0F\x0A;\x1C\x00\x01");
    check_both_ways("A=.5+1#", b"A\xE7\x1D\0\0\0\x80\xE9\x1F\0\0\0\0\0\0\0\x81");
    check_both_ways("IF A THEN 5 ELSE GOTO 300", b"\x8B A \xCD \x0E\x05\0 :\xA1 \x89 \x0E\x2C\x01");
    check_both_ways("WHILE A'if", b"\xB1\xE9 A:\x8F\xD9if");
    check_both_ways("NOISE 1:TERM=NOISE", b"\xFE\xA4 \x12:TERM\xE7NOISE");
}

#[test]
fn text_is_tokenized_as_load_reads_it() {
    check_tokens("?total:go to 1", b"\x91TOTAL:\x89 \x0E\x01\0");
    check_tokens("A=1ELSE", b"A\xE7\x12:\xA1");
    check_tokens("A=16777216", b"A\xE7\x1F\0\0\0\0\0\0\0\x99");
    let sorted = tokenize(b"30 END\n\n 10 CLS\n20 BEEP\n10 STOP\n20\n").unwrap();
    assert_eq!(sorted, b"\xFF\x74\x12\x0A\0\x90\0\x7A\x12\x1E\0\x81\0\0\0\x1A");
}

#[test]
fn a_program_comes_back_from_both_forms() {
    let tokenized = tokenize(PROGRAM.as_bytes()).unwrap();
    assert_eq!(listed(&tokenized), PROGRAM);
    assert_eq!(listed(&protected(&tokenized)), PROGRAM);
}

#[test]
fn a_file_that_pc_basic_protected_is_listed() {
    assert_eq!(
        listed(
            b"\xFE\xD0\xA9\xBF\x54\xE2\x12\xBD\x30\x69\x66\x08\x93\x00\x3E\xA3\xC3\xB2\x67\x13\x1A"
        ),
        "10 PRINT \"A secret\"\n"
    );
}

#[test]
fn crunched_tokens_get_blanks() {
    assert_eq!(listed(&file(&[b"\x82I\xE7\x12\xCCN\xCF\x13"])), "10 FOR I=1 TO N STEP 2\n");
}

#[test]
fn a_name_that_text_would_make_a_keyword_gains_a_period() {
    assert_eq!(listed(&file(&[b"VIEW\xE7DATE:DATE$\xE7A$"])), "10 VIEW.=DATE:DATE.$=A$\n");
    assert_eq!(listed(&file(&[b"PALETTE:A\xE7VIEW"])), "10 PALETTE:A=VIEW.\n");
}

#[test]
fn bytes_in_strings_comments_and_data_are_not_tokens() {
    assert_eq!(
        listed(&file(&[b"\x91\"\x18\x91\":\x84 \xEA:\x8F \x1A"])),
        "10 PRINT\"\x18\u{91}\":DATA \u{EA}:REM \x1A\n"
    );
}

#[test]
fn a_line_feed_inside_a_line_does_not_end_it() {
    let listing = listed(&file(&[b"\x91 \"a\nb\":\n\x85 \"c\nd\";A:\x8F e\nf"]));
    assert_eq!(listing, "10 PRINT \"a\"+CHR$(10)+\"b\": INPUT \"c d\";A:REM e f\n");
}

#[test]
fn other_machines_are_told_apart() {
    let trs_80: &[&[u8]] = &[b"\xB2\"HI\"", b"\x8D10"];
    let cp_m: &[&[u8]] = &[b"\x91 A", b"A\xF0\x12"];
    let msx: &[&[u8]] = &[b"\x8B A\xEF\x12 \xDA \x91"];
    let color_computer = b"\xFF\x00\x0B\x26\x0B\x00\x0A\x87\x22A\x22\x00\x00\x00".to_vec();
    for foreign in [file(trs_80), file(cp_m), file(msx), color_computer] {
        assert!(listed(&foreign).contains("another machine"), "{}", listed(&foreign));
    }
}

#[test]
fn damage_is_placed() {
    let message = "this tokenized GW-BASIC file is damaged after its first 2 lines";
    assert_eq!(listed(&file(&[b"\xC0", b"\xC0", b"\xE0"])), message);
}

#[test]
fn a_file_that_the_interpreter_loaded_is_listed() {
    let sound = "10 CLS\n20 CLS\n30 CLS\n40 CLS\n";
    let with_last_line = |last: &[u8]| file(&[b"\xC0", b"\xC0", b"\xC0", b"\xC0", last]);
    let whole = with_last_line(b"\xC0");
    assert_eq!(listed(&with_last_line(b"\x91 \xE0")), format!("{sound}50 PRINT ~\n"));
    assert_eq!(listed(&[&whole[..], &[b'x'; 200]].concat()), format!("{sound}50 CLS\n"));
    assert_eq!(listed(&whole[..whole.len() - 2]), format!("{sound}50 CLS\n"));
    assert_eq!(listed(&whole[..whole.len() - 3]), format!("{sound}50 ~\n"));
}

#[test]
fn text_that_does_not_fit_is_refused_with_its_line() {
    let long: String = (1..400).map(|number| format!("{number} REM {:200}\n", "")).collect();
    for (text, line, message) in [
        ("10 CLS\nEND", 2, "no number"),
        ("65530 END", 1, "65529"),
        ("10 A=1E39", 1, "too large"),
        ("10 A=&H10000", 1, "too large"),
        ("10 Ä=1", 1, "taken for a token"),
        (&format!("10 REM {:250}", ""), 1, "255"),
        (&long, 294, "64 KB"),
    ] {
        let error = tokenize(text.as_bytes()).unwrap_err();
        assert!(error.line == line && error.to_string().contains(message), "{error:?}");
    }
}
