//! Opening, saving and closing files, and changes that other programs make to them.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::harness::*;

#[test]
fn a_new_program_is_named_when_it_is_saved_and_replaces_nothing_unasked() {
    let sandbox = Sandbox::new();
    let ide = Harness::start_with_files(sandbox.write("old.bas", "END"), &[]);
    ide.assert_text("Untitled")
        .send_keys("CLS{ctrl+s}old\n")
        .assert_text("old.bas already exists")
        .send_keys("\nnew\n")
        .assert_text("Saved new.bas");
    assert_eq!(
        [fs::read(sandbox.path("old.bas")).unwrap(), fs::read(sandbox.path("new.bas")).unwrap()],
        [b"END", b"CLS"]
    );
}

#[test]
fn the_browser_walks_folders_and_takes_dos_names() {
    let (sandbox, ide) = open_source("");
    sandbox.write("games/GORILLA.BAS", "' bananas").write("games/notes.txt", "plain print");
    ide.send_keys("{ctrl+o}{alt+o}g\n")
        .assert_text("GORILLA.BAS")
        .assert_text_absent("notes.txt")
        .send_keys("gorilla\n")
        .assert_top_lines("' bananas");
    ide.send_keys("{ctrl+o}*.txt\n")
        .assert_text("notes.txt")
        .send_keys("{tab}\n")
        .assert_top_lines("plain print");
}

#[test]
fn several_files_are_switched_merged_closed_and_remembered() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "'a\n").write("b.bas", "'b\n");
    let ide = Harness::start_with_files(&sandbox, &["a.bas", "b.bas"]);
    ide.send_keys("{ctrl+pgdn}")
        .assert_top_lines("'b")
        .send_keys("{alt+l}a.bas\n{alt+f}mb\n")
        .assert_top_lines("'b\n'a");
    ide.send_keys("{ctrl+w}n")
        .assert_top_lines("'b\n")
        .assert_text_absent("a.bas")
        .send_keys("{ctrl+q}");
    assert!(ide.has_quit());
    let ide = Harness::start_with_files(&sandbox, &[]);
    ide.send_keys("{alt+f}r").assert_text("a.bas").send_keys("b.bas\n").assert_top_lines("'b");
}

#[test]
fn with_no_file_the_projects_main_file_opens() {
    let sandbox = Sandbox::new();
    sandbox
        .write("basic.toml", "[project]\nmain = 'game.bas'\ndialect = 'basic64'\n")
        .write("game.bas", "CLS\n");
    Harness::start_with_files(&sandbox, &[]).assert_top_lines("CLS").assert_text("basic64");
}

#[test]
fn a_mak_file_opens_with_its_main_module_in_view() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ALL.MAK", "GAME.BAS\r\nGONE.BAS\r\n")
        .write("game.bas", "'game\n")
        .write("a.bas", "'other\n");
    let ide = Harness::start_with_files(&sandbox, &["ALL.MAK"]);
    ide.assert_top_lines("'game").assert_text("Module not found: GONE.BAS");
    Harness::start(&sandbox).send_keys("{ctrl+o}ALL.MAK\n").assert_top_lines("'game");
}

#[test]
fn a_tiny_terminal_says_so_and_loses_nothing() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("'kept{ctrl+o}")
        .assert_text("Open Program")
        .resize(30, 5)
        .assert_text("too small");
    ide.resize(1, 1)
        .resize(40, 10)
        .assert_text("Open Program")
        .send_keys("{esc}")
        .resize(200, 60)
        .assert_top_lines("'kept");
}

#[test]
fn every_menu_item_works_in_the_smallest_terminal() {
    for (menu, items) in [
        ('f', "norpmsavwc"),
        ('e', "urtcpeamwnysfh"),
        ('v', "sepwmurc"),
        ('s', "fsrwcgdubnptm"),
        ('r', "tcpxm"),
        ('o', "dstloae"),
        ('h', "icthka"),
    ] {
        let (_sandbox, ide) = open_source("x = 1\n");
        ide.resize(40, 10);
        for item in items.chars() {
            ide.send_keys(&format!("{{alt+{menu}}}{item}{{tab}}{{esc 3}}"));
        }
        ide.send_keys("{ctrl+n}'alive").assert_text("'alive");
    }
}

#[test]
fn a_file_keeps_its_bytes_but_for_the_edit() {
    let files: [&[u8]; 4] = [
        b"print \"\xC9\xCD\xBB\"\r\n\tcls  \r\n\x1A",
        b"\xEF\xBB\xBFprint \"\xC3\xA9\"\ncls",
        b"cls\r\nbeep\ncls\r",
        b"cls\rbeep\r",
    ];
    for bytes in files {
        let (sandbox, ide) = open_source(bytes);
        let at = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap();
        assert_eq!(
            ide.send_keys("{down}{up}{end}").paste("'!").save_and_read(&sandbox, "a.bas"),
            [&bytes[..at], b"'!", &bytes[at..]].concat()
        );
    }
}

#[test]
fn a_save_keeps_permissions_and_a_symbolic_link() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("real/b.bas", "").path("real/b.bas");
    fs::set_permissions(&real, Permissions::from_mode(0o751)).unwrap();
    symlink("real/b.bas", sandbox.path("a.bas")).unwrap();
    assert_eq!(
        Harness::start(&sandbox).send_keys("CLS").save_and_read(&sandbox, "real/b.bas"),
        b"CLS"
    );
    assert!(sandbox.path("a.bas").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn a_read_only_file_stays_whole_and_exit_does_not_go_ahead() {
    let (sandbox, ide) = open_source("END");
    fs::set_permissions(sandbox.path("a.bas"), Permissions::from_mode(0o444)).unwrap();
    ide.send_keys("'{ctrl+q}y")
        .assert_text("read-only")
        .send_keys("\n")
        .assert_top_lines("'END")
        .assert_text("a.bas*");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"END");
}

#[test]
fn a_character_that_the_encoding_lacks_brings_a_choice() {
    let (sandbox, ide) = open_source(b"'\xDB");
    ide.send_keys("{end}Ж{ctrl+s}")
        .assert_text("cp437 has no 'Ж'")
        .send_keys("u")
        .assert_text("Saved");
    assert_eq!(fs::read_to_string(sandbox.path("a.bas")).unwrap(), "'█Ж");
}

#[test]
fn an_edited_file_asks_and_neither_answer_loses_text() {
    let (sandbox, ide) = open_source("'");
    ide.send_keys("{end}mine").assert_text("a.bas*");
    sandbox.write("a.bas", "'theirs");
    ide.assert_text("a.bas has changed")
        .send_keys("{alt+k}")
        .assert_text_absent("has changed")
        .assert_top_lines("'mine");
    sandbox.write("a.bas", "'theirs again");
    ide.assert_text("a.bas has changed")
        .send_keys("{alt+l}")
        .assert_top_lines("'theirs again")
        .send_keys("{ctrl+z}")
        .assert_top_lines("'mine");
}

#[test]
fn basic_toml_applies_live_and_a_wrong_one_stops_f5() {
    let (sandbox, ide) = open_source("PRINT 1\n");
    sandbox.write("basic.toml", "[project]\ndialect = 'basic64'\n[editor]\nline-numbers = true\n");
    ide.assert_top_lines("  1 PRINT 1").assert_text("basic64");
    sandbox.write("basic.toml", "[project]\ndialekt = 'basic64'\n");
    ide.assert_text("basic.toml:2:1")
        .send_keys("{f5}")
        .assert_text("< OK >")
        .send_keys("\n{alt+n}")
        .assert_text("dialekt = ");
    ide.send_keys("{right 5}{del}c{ctrl+s}").assert_text_absent("basic.toml:2:1");
}
