//! Every form against damage. The tests of each form's own listing are beside its code.

use fastrand::Rng;

use super::*;

/// The listing, or the message.
pub fn listed(file: &[u8]) -> String {
    match list(file).expect("a binary file") {
        Ok((_, text)) => text.into_iter().map(char::from).collect(),
        Err(why) => why.to_string(),
    }
}

fn samples() -> [Vec<u8>; 3] {
    let tokenized = tokenize(gw::tests::PROGRAM.as_bytes()).unwrap();
    [gw::tests::protected(&tokenized), tokenized, fast_load::tests::program()]
}

#[test]
fn a_file_that_is_cut_short_never_lists_part_of_a_line() {
    for file in samples() {
        let whole = listed(&file);
        for length in 1..file.len() {
            match list(&file[..length]).unwrap() {
                // A line of GW-BASIC that is cut off becomes a syntax error.
                Ok(_) => assert!(
                    listed(&file[..length])
                        .lines()
                        .all(|line| line.ends_with(" ~") || whole.lines().any(|one| one == line))
                ),
                Err(why) => assert!(why.to_string().contains("damaged"), "{why} at {length}"),
            }
        }
    }
}

#[test]
fn a_changed_file_is_listed_in_bounded_lines_or_refused() {
    let mut random = Rng::with_seed(1983);
    for original in samples() {
        let mut refused = 0;
        for _ in 0..3000 {
            let mut file = original.clone();
            for _ in 0..=random.usize(..3) {
                let (at, byte) = (1 + random.usize(..file.len() - 1), random.u8(..));
                match random.usize(..4) {
                    0 => drop(file.remove(at)),
                    1 => file.insert(at, byte),
                    _ => file[at] = byte,
                }
            }
            match list(&file).unwrap() {
                Ok((_, text)) => assert!(!text.contains(&b'\r') && text.len() < 50_000, "{file:?}"),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 100, "only {refused} were refused");
    }
}

#[test]
fn noise_after_a_first_byte_is_refused() {
    let mut random = Rng::with_seed(1988);
    for start in [&[0xFF][..], &[0xFE], &[0xFC], &[0xFC, 0, 1]] {
        for _ in 0..500 {
            let noise = (0..100 + random.usize(..2000)).map(|_| random.u8(..));
            let file: Vec<_> = start.iter().copied().chain(noise).collect();
            assert!(list(&file).unwrap().is_err(), "{file:?}");
        }
    }
}

#[test]
fn any_text_is_tokenized_or_refused_and_then_lists_to_the_same_tokens() {
    let words = [
        "IF", "ELSE", "GOTO", "go to", "DATA", "REM", "FN", "TAB(", "A", "E", "1", "40000", "2.5",
        "&H", "1E",
    ];
    let marks = ["\"", "'", ":", " ", " ", "=", ",", "$", "#", "%", ")", "\n20 ", "\n5 "];
    let mut random = Rng::with_seed(1981);
    for _ in 0..3000 {
        let mut pick = |from: &[&'static str]| from[random.usize(..from.len())];
        let text: String = (0..6).flat_map(|_| [pick(&words), pick(&marks)]).collect();
        let Ok(file) = tokenize(format!("10 A={text}").as_bytes()) else { continue };
        let Some(Ok((_, listing))) = list(&file) else { continue };
        assert_eq!(listed(&tokenize(&listing).unwrap()), listed(&file), "{text}");
    }
}

#[test]
fn what_is_not_a_program_is_named() {
    for (file, message) in [
        (&b"\xFD\x00\xB8\x00\x00\xA0\x0F"[..], "a memory image that BSAVE wrote"),
        (b"\xFC\x08\x01\x00", "a binary file of Visual Basic for DOS"),
        (b"\xFF\xD8\xFF\xE0\x00\x10JFIF\x00\x01", "is damaged or is not a program"),
    ] {
        assert!(listed(file).contains(message), "{}", listed(file));
    }
    assert_eq!(list(b"10 END"), None);
}
