use crate::common::Sandbox;

#[test]
fn a_dos_file_keeps_its_encoding_line_ends_and_tail() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", b"?\"\xC9\xCD\"\r\nx=1\r\n\x1Astale").ask("fmt a.bas").prints("");
    assert_eq!(sandbox.read("a.bas"), b"PRINT \"\xC9\xCD\"\r\nx = 1\r\n\x1Astale");
}

#[test]
fn check_lists_the_untidy_files_and_changes_none() {
    let sandbox = Sandbox::with(&[("a.bas", "cls"), ("b.bas", "CLS")]);
    let outcome = sandbox.ask("fmt --check a.bas b.bas");
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(1), &b"a.bas is not tidy\n"[..]));
    assert_eq!(sandbox.read("a.bas"), b"cls");
    sandbox.ask("fmt --check b.bas").prints("");
}

#[test]
fn a_file_that_is_not_basic_is_left_alone() {
    let sandbox = Sandbox::with(&[("notes.txt", "read this or else"), ("script", "cls")]);
    sandbox.ask("fmt notes.txt script").fails_with(&["notes.txt: it does not seem to be BASIC"]);
    assert_eq!(sandbox.read("notes.txt"), b"read this or else");
    assert_eq!(sandbox.read("script"), b"CLS");
}

#[test]
fn the_words_are_those_of_the_programs_dialect() {
    let sandbox = Sandbox::with(&[
        ("a.bas", "?using$(f$,1)"),
        ("b.bas", "?using$(f$,2)"),
        ("c.bas", "?using$(f$,3)"),
    ]);
    sandbox.ask("fmt --dialect basic64 c").prints("");
    assert_eq!(sandbox.read("c.bas"), b"PRINT USING$(f$, 3)");

    sandbox.write("basic.toml", "project = { main = 'a.bas', modules = ['b.bas'] }");
    sandbox.write("a.bas", "'$DIALECT: basic64\n?using$(f$,1)").ask("fmt").prints("");
    assert_eq!(sandbox.read("a.bas"), b"'$DIALECT: basic64\nPRINT USING$(f$, 1)");
    assert_eq!(sandbox.read("b.bas"), b"PRINT USING$(f$, 2)");
}
