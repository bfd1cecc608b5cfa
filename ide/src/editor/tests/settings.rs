//! Themes, keymaps and options.

use std::fs;

use ratatui::buffer::Cell;
use ratatui::style::Color::Rgb;

use super::harness::*;

fn start(sandbox: &Sandbox) -> Harness {
    Harness::start(sandbox.write("a.bas", "PRINT total\n"))
}

#[test]
fn a_theme_is_previewed_and_saved_among_the_users_comments() {
    let sandbox = Sandbox::new();
    let ide = start(sandbox.write(SETTINGS, "# mine\n[editor]\ntheme = 'turbo' # for now\n"));
    let is_dark = |cell: &Cell| cell.bg == Rgb(0x1D, 0x20, 0x27);
    ide.send_keys("{alt+o}d{down}")
        .assert_style("PRINT", is_dark)
        .send_keys("{esc}")
        .assert_style("PRINT", |cell| !is_dark(cell));
    ide.send_keys("{alt+o}d{down}{alt+w}8\n{tab}")
        .assert_cursor(1, 9)
        .assert_style("PRINT", is_dark);
    assert_eq!(
        fs::read_to_string(sandbox.path(SETTINGS)).unwrap(),
        "# mine\n[editor]\ntheme = \"dark\" # for now\ntab-width = 8\n"
    );
}

#[test]
fn an_option_that_the_project_sets_is_saved_there() {
    let sandbox = Sandbox::new();
    let ide = start(sandbox.write("basic.toml", "[editor]\nline-numbers = true\n"));
    ide.assert_top_lines("  1 PRINT total").send_keys("{alt+o}l").assert_top_lines("PRINT total");
    assert_eq!(
        fs::read_to_string(sandbox.path("basic.toml")).unwrap(),
        "[editor]\nline-numbers = false\n"
    );
}

#[test]
fn the_classic_keymap_is_wordstars() {
    let sandbox = Sandbox::new();
    let ide = start(sandbox.write(SETTINGS, "[editor]\nkeymap = 'classic'\n"));
    ide.send_keys("{ctrl+f}{ctrl+d}")
        .assert_cursor(1, 8)
        .send_keys("{ctrl+k}1{ctrl+q}")
        .assert_text("Ctrl+Q 0")
        .send_keys("s")
        .assert_cursor(1, 1);
    ide.send_keys("{ctrl+q}{ctrl+d}")
        .assert_cursor(1, 12)
        .send_keys("{ctrl+q}1{ctrl+q}y")
        .assert_top_lines("PRINT t");
    ide.send_keys("{ctrl+y}{shift+ins 2}")
        .assert_top_lines("PRINT t\nPRINT t")
        .send_keys("{alt+f}")
        .assert_text("Ctrl+K S");
}

#[test]
fn a_mistake_in_a_keymap_is_reported_with_its_line_and_the_rest_applies() {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "[editor]\nkeymap = 'mine'\n");
    sandbox.write(
        "../config/qbide/keymaps/mine.toml",
        "[keys]\nf8 = 'edit.coment'\nf9 = 'edit.comment'\n",
    );
    let ide = start(&sandbox);
    ide.assert_text("mine.toml:2:1")
        .assert_text("did you mean `edit.comment`")
        .send_keys("{f9}")
        .assert_top_lines("' PRINT total");
}

#[test]
fn the_menus_need_no_alt_key() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("{ctrl+k}{right 3}\n")
        .assert_text("Looks for some text")
        .send_keys("{down 4}\n")
        .assert_text("Change To:");
}
