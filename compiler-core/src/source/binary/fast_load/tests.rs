//! Files are assembled here from opcodes, in the order in which real files have them.

use crate::source::binary::tests::listed;

const NAMES: [&str; 6] = ["a", "b", "Point", "Show", "Area", "FNx"];

/// Code is hexadecimal words. `$name` refers to a name, `$10` to that line number, and `'text` is
/// bytes, in which `_` is a blank. `[` and `]` count the bytes between them.
fn assemble(code: &str) -> Vec<u8> {
    let (mut bytes, mut counted_from) = (Vec::new(), 0);
    for item in code.split_whitespace() {
        match item.split_at(1) {
            ("$", name) => bytes.extend(names().1(name).to_le_bytes()),
            ("'", text) => bytes.extend(text.replace('_', " ").bytes()),
            ("[", _) => {
                bytes.extend([0, 0]);
                counted_from = bytes.len();
            }
            ("]", _) => {
                bytes[counted_from - 2] = (bytes.len() - counted_from) as u8;
                bytes.resize(bytes.len().next_multiple_of(2), b' ');
            }
            _ => bytes.extend(u16::from_str_radix(item, 16).unwrap().to_le_bytes()),
        }
    }
    bytes
}

/// The table, and where each name is in it.
fn names() -> (Vec<u8>, impl Fn(&str) -> u16) {
    let mut table = vec![0; 86];
    let mut offsets = vec![("10", table.len())];
    table.extend([0, 0, 6, 2, 10, 0]);
    for name in NAMES {
        offsets.push((name, table.len()));
        table.extend([&[0, 0, 0, name.len() as u8], name.as_bytes()].concat());
    }
    (table, move |name| offsets.iter().find(|entry| entry.0 == name).unwrap().1 as u16)
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

fn section(lines: &[&str]) -> Vec<u8> {
    let code = assemble(&format!("{} 9 8", lines.join(" ")));
    [&counted(&code)[..], &[0xFF; 8], &[lines.len() as u8, 0, 0, 0, 0, 0, 2, 1]].concat()
}

fn procedure(name: &str, flags: u8, lines: &[&str]) -> Vec<u8> {
    [vec![0], counted(name.as_bytes()), vec![0, 0, flags], section(lines)].concat()
}

fn module(lines: &[&str]) -> Vec<u8> {
    [vec![0xFC, 0, 1], vec![0; 23], counted(&names().0), section(lines)].concat()
}

pub fn program() -> Vec<u8> {
    let main = module(&[
        "0 97 [ 0 ] 22 [ ]",
        "0 1B FFFF FFC1 FFFF",
        "0 44 [ $Show 100 1 $a 2400 $Point ]",
        "0 97 [ 0 ] 99 [ 'X.BI' ]",
        "2 1 23 564 C $b",
        "4 FFFF $10 16D [ 'hi ] 95 564 90 92 B $a 96",
    ]);
    let show = ["0 1B FFFF FFC1 FFFF", "0 97 [ 0 '_Shows ]", "0 76 [ $Show 100 0 ]", "0 51"];
    let area = ["0 58 [ $Area 284 1 $a 200 1 ]", "1000 55 0", "0 51"];
    [main, procedure("Show", 0xB8, &show), procedure("Area", 0x38, &area)].concat()
}

#[track_caller]
fn check(code: &str, text: &str) {
    assert_eq!(listed(&module(&[&format!("0 {code}")])), format!("{text}\n"));
}

#[test]
fn procedures_are_sorted_and_keep_their_own_default_types() {
    let expected = "\
'$DYNAMIC
DEFINT A-Z
DECLARE SUB Show (a() AS Point)
'$INCLUDE: 'X.BI'
10 PRINT \"hi\"; TAB(1); a

REM $STATIC
DEFSNG A-Z
FUNCTION Area# (a%)
    EXIT FUNCTION
END FUNCTION

DEFINT A-Z
' Shows
SUB Show STATIC
END SUB
";
    assert_eq!(listed(&program()), expected);
    assert_eq!(listed(&[program(), b"\r\n".into()].concat()), expected);
}

#[test]
fn expressions_keep_their_parentheses_and_their_types() {
    check("564 964 100 16E 40B $b 178 170 80C $a", "a& = (1 + 2) * -b%");
    check("166 5 0 168 FFFF 0 101 16C 0 0 0 4000 176 508 C $a", "a = CINT(5& AND &HFFFF& ^ 2#)");
    check("16B 0 3F00 564 964 F 2 $a", "a(1, 2) = .5");
    check("164 564 E 1 $a 11 $b 412 $b", "a(1).b.b% = 0");
    check("564 964 140B $b 140B $a C6", "MID$(a$, 1, 2) = b$");
}

#[test]
fn declarations_are_lists() {
    check(
        "1A 17D 0 18 2964 564 964 16 1 0 10 4 $a 140D $b",
        "DIM SHARED a(10, 1 TO 2) AS INTEGER, b$",
    );
    check("18 564 17C 6 8 10 E 2 $a 1C 18 964 E 2 $b 1C", "REDIM a(1)      AS STRING * 8, b(2)");
    check("1A A5 0 $b 10 0 $a", "COMMON SHARED /b/ a()");
    check("23 564 C $a 964 C $b", "CONST a = 1, b = 2");
    check("19 $a 15 $Point 4", "a   AS Point");
    check("1B FFFF 45 E000", "DEFSTR A-C, Z");
    check("45 [ 0 $FNx 300 1 $a 0 3 ] B $a 26 2 0", "DEF FNx (a) = a");
    check("44 [ $Show 8D00 1 $a 1200 2 'abc ]", "DECLARE SUB Show CDECL ALIAS \"abc\" (BYVAL a&)");
}

#[test]
fn arguments_may_be_left_out() {
    check("172 173 564 C1 3 6 173 A3", "LOCATE , 1: CLS");
    check("564 964 84 BB 2", "LINE -STEP(1, 2), , BF");
    check("564 964 81 D64 172 80 1164 7E 9F", "CIRCLE (1, 2), 3, , , , 4");
    check("564 964 81 E 8000 $a B5 FFFF", "PUT (1, 2), a");
    check(
        "140B $a 564 8A 964 CA 4304",
        "OPEN a$ FOR RANDOM ACCESS READ WRITE SHARED AS #1 LEN = 2",
    );
}

#[test]
fn input_and_output_come_in_parts() {
    check("16D [ 'x ] 89 [ 7 ] B $a B6 B $b B6 88", "INPUT ; \"x\", a, b");
    check("564 8A 87 B $a B6 B $b B6 88", "INPUT #1, a, b");
    check("564 8A 87 140B $a C0 0", "LINE INPUT #1, a$");
    check("FE 564 8A 7D B $a 94 B $b 96", "WRITE #1, a, b");
    check("C3 140B $a FF B $b 95 93", "LPRINT USING a$; b;");
}

#[test]
fn control_flow_and_stored_text() {
    check("B $a 5D 0 59 $b 8C 3C6A 49 0 67 FFFF", "IF a THEN GOSUB b ELSE ON ERROR GOTO 0");
    check("B $a 69 4 $10 $b", "ON a GOTO 10, b");
    check("564 3B 964 3F 6 B $a 66 0 0 B $b 66 0 0", "CASE 1, IS > 2: NEXT a, b");
    check("9A 97 [ 8 40D '*! ]", "BEEP    '****!");
    check("A6 [ FFFF '_1,_x 0 ]", "DATA 1, x");
    check("A [ 0 'IF_THEN ]", "IF THEN");
}

/// Lists one line of a file that starts with `signature`, and whose header has `size` bytes.
#[track_caller]
fn check_version(signature: [u8; 3], size: usize, code: &str, text: &str) {
    let file = [signature.into(), vec![0; size - 5], counted(&names().0), section(&[code])];
    assert_eq!(listed(&file.concat()), format!("{text}\n"));
}

#[test]
fn quickbasic_4_0_numbers_its_opcodes_differently() {
    let check = |code, text| check_version([0xFC, 0x13, 0], 14, code, text);
    check("400 C $b 19A 1A6 19B 20 129 133 13 $a", "  a& = CINT(b% * 10 + 32)");
    check("0 40 3E 191 29 2 $a 44 3C 8008 0 17 $b 42", "DIM SHARED a(1), b AS STRING * 8");
    check("0 3E 29 8000 $b 183 2A 2 $a 45", "REDIM a%(UBOUND(b))");
    check("0 CE 0 FFFF 29 0 $a 1C $b", "COMMON a(), b$");
    check("0 191 192 AA 29 8000 $a DE 3", "PUT (1, 2), a, PSET");
    check("0 3F $a 3B $Point 4", "a   AS Point");
}

#[test]
fn pds_7_has_another_type_and_more_statements() {
    let check = |code, text| check_version([0xFC, 2, 1], 29, code, text);
    check("0 140B $b 151 180C $a", "a$ = STR$(b@)");
    check("0 44 [ $Show 100 1 $a 2000 6 0 ]", "DECLARE SUB Show (a AS STRING)");
    check("0 18 564 10 2 $a 1A8", "REDIM PRESERVE a(1)");
    check("0 E 8000 $a AC E 8000 $b AC 6 67 FFFE", "ERASE a, b: ON ERROR RESUME NEXT");
    check("0 964 564 B $a 14 1 $b", "a.b(1) = 2");
}

#[test]
fn code_that_quickbasic_cannot_have_written_is_damage() {
    let deep = format!("0 564 {} C $a", "16E ".repeat(3000));
    for line in ["0 100", "0 564", "0 3FF", "0 5B 1", "0 9A 0", "0 51", &deep] {
        let message = listed(&module(&["0 9A", line]));
        assert!(message.contains("fast-load file is damaged after its first"), "{message}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_listing() {
    let blanks = procedure("Show", 0, &["1 FFF"; 255]);
    assert!(listed(&[module(&[]), blanks.repeat(9)].concat()).contains("damaged"));
}
