//! What other programs do to the files that are open.

use std::fs;

use crate::common::Sandbox;
use crate::session::{Launch, Session, open_source};

/// Saves as many editors do: a new file takes the old one's name.
fn save_by_rename(sandbox: &Sandbox, name: &str, text: &str) {
    fs::rename(sandbox.write("new.tmp", text).path("new.tmp"), sandbox.path(name)).unwrap();
}

#[test]
fn an_unedited_file_reloads_however_it_is_saved() {
    let (sandbox, ide) = open_source("'one\n'same\n");
    ide.send_keys("{down}").wait_for_cursor(2, 1);
    sandbox.write("a.bas", "'two\n'same\n");
    ide.wait_for_top_lines("'two");
    for text in ["'three\n'more\n'same\n", "'four\n'same\n"] {
        save_by_rename(&sandbox, "a.bas", text);
        ide.wait_for_top_lines(text).wait_for_text_absent("a.bas*");
    }
    ide.send_keys("!").wait_for_top_lines("'four\n!'same");
}

#[test]
fn a_deleted_file_counts_as_unsaved_until_it_returns() {
    let (sandbox, ide) = open_source("'only copy");
    fs::remove_file(sandbox.path("a.bas")).unwrap();
    ide.wait_for_text("deleted").wait_for_text("a.bas*");
    sandbox.write("a.bas", "'back");
    ide.wait_for_top_lines("'back").wait_for_text_absent("a.bas*");
}

#[test]
fn an_include_file_applies_as_it_comes_and_changes() {
    let (sandbox, ide) = open_source("'$INCLUDE: 'lib/b.bi'\nPRINT LEN(word)\n");
    ide.wait_for_text("a.bas:1:");
    sandbox.write("lib/b.bi", "CONST word = \"four\"\n");
    ide.wait_for_text_absent(" error");
    sandbox.write("lib/b.bi", "NEXT\n");
    ide.wait_for_text("b.bi:1:1");
}

#[test]
fn a_theme_and_a_keymap_apply_live() {
    let sandbox = Sandbox::new();
    let ide = Session::start(sandbox.write("a.bas", "CLS\n"), Launch::default());
    sandbox.write(
        "../config/qbide/themes/quickbasic.toml",
        "[styles]\n'editor.keyword' = '#123456'\n",
    );
    ide.wait_for_style("CLS", |cell| cell.fgcolor() == vt100::Color::Rgb(0x12, 0x34, 0x56));
    sandbox.write("../config/qbide/keymaps/default.toml", "[keys]\nf7 = 'run.start'\n");
    ide.wait_for_text("<F7=Run>");
}
