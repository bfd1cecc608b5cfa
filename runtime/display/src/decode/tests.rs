use super::KeyCode::{Backspace, Char, Enter, Esc, F, Up};
use super::*;

const NONE: KeyModifiers = KeyModifiers::NONE;
const SHIFT: KeyModifiers = KeyModifiers::SHIFT;
const CTRL: KeyModifiers = KeyModifiers::CTRL;
const ALT: KeyModifiers = KeyModifiers::ALT;

fn decode_keys(mut decoder: Decoder, chunks: &[&[u8]]) -> Vec<Key> {
    let mut reports: Vec<_> = chunks.iter().flat_map(|chunk| decoder.decode(chunk)).collect();
    reports.extend(decoder.flush());
    let get_key = |report| if let TerminalEvent::Key(key, _) = report { Some(key) } else { None };
    reports.into_iter().filter_map(get_key).collect()
}

#[track_caller]
fn check_keys(decoder: Decoder, input: &str, expected: &[(KeyCode, KeyModifiers)]) {
    let keys = decode_keys(decoder, &[input.as_bytes()]);
    assert_eq!(keys.iter().map(|key| (key.code, key.modifiers)).collect::<Vec<_>>(), expected);
}

#[test]
fn keys_in_one_read_are_separated() {
    let expected = [Char('a'), Up, F(1), Enter, Char('é'), Esc, Enter, Esc, Esc];
    let input = "a\x1B[A\x1BOP\né\x1B\r\x1B\x1B";
    check_keys(Decoder::default(), input, &expected.map(|code| (code, NONE)));
}

#[test]
fn replies_are_not_keys_wherever_they_are_split() {
    let input = "a\x1B_Gi=31;OK\x1B\\\x1BP>|XTerm(379)\x1B\\\x1B[?1;0;256Sя\x1B[6;20;9t\x1B[?1u\
                 \x1B]11;rgb:00/00/00\x07\x1B]lTitle\x1B\\\x1B[>41;379;0c\x1B[?2026;2$y\x1B[12;5R\
                 \x1BP1$r0m\x1B\\\x1B[0n\x1B[?62;4c\x1B[15~";
    for chunk_size in 1..=input.len() {
        let chunks: Vec<_> = input.as_bytes().chunks(chunk_size).collect();
        let expected = [Char('a'), Char('я'), F(5)].map(Key::from);
        assert_eq!(decode_keys(Decoder::default(), &chunks), expected, "{chunk_size}");
    }
}

#[test]
fn malformed_input_does_not_hide_the_next_key() {
    let keys = decode_keys(Decoder::default(), &[b"\xC3x\x1B]11;rgb\r\x1B[1;\x1B[A\x1B[u"]);
    assert_eq!(keys, [Char('x'), Enter, Up].map(Key::from));
}

#[test]
fn introducers_are_keys_with_alt_unless_a_reply_follows() {
    let expected = [(Char('_'), ALT), (Char('x'), NONE), (Char(']'), ALT)];
    check_keys(Decoder::default(), "\x1B_x\x1B]", &expected);
}

#[test]
fn f3_has_modifiers_in_each_encoding() {
    let expected = [(F(3), SHIFT), (F(3), CTRL), (F(3), SHIFT), (F(3), SHIFT)];
    check_keys(Decoder::default(), "\x1B[1;2R\x1B[1;5R\x1BO2R\x1B[13;2~", &expected);
}

#[test]
fn control_h_is_backspace_if_it_is_the_erase_character() {
    let expected = [(Backspace, NONE), (Backspace, ALT), (Char('h'), CTRL)];
    check_keys(Decoder::for_raw_mode(0x08), "\x08\x1B\x08\x1B[104;5u", &expected);
    check_keys(Decoder::for_raw_mode(0x7F), "\x08", &[(Char('h'), CTRL)]);
}

#[test]
fn shortcuts_use_the_base_layout_only_for_non_latin_keys() {
    // Russian Ctrl+ы, the same with Shift and with Caps Lock, and Dvorak Ctrl+s.
    let input = "\x1B[1099::115;5u\x1B[1099:1067:115;6u\x1B[1099::115;69u\x1B[115::59;5u";
    let expected = [CTRL, CTRL | SHIFT, CTRL, CTRL].map(|modifiers| (Char('s'), modifiers));
    check_keys(Decoder::default(), input, &expected);
}

#[test]
fn text_keys_have_their_character_and_the_scan_code_of_their_position() {
    // Russian ц; the same with Caps Lock; Shift+a; the same with Caps Lock; German AltGr+q.
    let input = b"\x1B[1094::119u\x1B[1094::119;65u\x1B[97:65;2u\x1B[97:65;66u\x1B[113;;64u";
    let keys = decode_keys(Decoder::default(), &[input]);
    let expected = [('ц', 17), ('Ц', 17), ('A', 30), ('a', 30), ('@', 16)];
    assert_eq!(
        keys.iter().map(|key| (key.code, key.scan_code)).collect::<Vec<_>>(),
        expected.map(|(character, scan_code)| (Char(character), scan_code))
    );
}

#[test]
fn presses_last_once_a_release_has_been_seen() {
    let reports = Decoder::default().decode(b"\x1B[97u\x1B[97;1:3u\x1B[97u");
    let strokes = [Stroke::Tap, Stroke::Up, Stroke::Down];
    assert_eq!(reports, strokes.map(|stroke| TerminalEvent::Key(Char('a').into(), stroke)));
}

#[test]
fn a_paste_is_one_report_wherever_it_is_split() {
    let input = b"\x1B[200~a\x1B[Ab\x1B[201~\x1B[200~\x1B[201~";
    for chunk_size in 1..=input.len() {
        let mut decoder = Decoder::for_raw_mode(0x7F);
        let reports: Vec<_> = input.chunks(chunk_size).flat_map(|it| decoder.decode(it)).collect();
        assert_eq!(reports, ["a\x1B[Ab", ""].map(|text| TerminalEvent::Paste(text.into())));
    }
}

#[test]
fn a_drag_keeps_its_button() {
    let reports = Decoder::default().decode(b"\x1B[<2;1;1M\x1B[<34;9;3M");
    let TerminalEvent::Mouse { event, buttons } = reports[1] else { panic!("{reports:?}") };
    assert_eq!((event.column, event.row, buttons), (8, 2, 2));
}
