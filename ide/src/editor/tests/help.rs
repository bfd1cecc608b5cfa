//! The help window and the list of keys.

use super::harness::*;

#[test]
fn f1_explains_a_keyword_and_links_lead_on_and_back() {
    let (_sandbox, ide) = open_source("LOCATE 1, 1\n");
    ide.send_keys("{f1}")
        .assert_text("Help: LOCATE")
        .send_keys("{tab 2}\n")
        .assert_text("Help: Help index");
    ide.send_keys("z{backspace}")
        .assert_text("Help: LOCATE")
        .click("◄Contents►")
        .assert_text("Help: Help contents");
    ide.send_keys("{esc}").assert_text_absent("Help: ").assert_top_lines("LOCATE 1, 1");
}

#[test]
fn f1_explains_the_error_that_f5_found() {
    let (_sandbox, ide) = open_source("NEXT\n");
    ide.send_keys("{f5}")
        .assert_text("1 error")
        .send_keys("{f1}")
        .assert_text("Help: NEXT without FOR");
}

#[test]
fn the_list_of_keys_is_the_live_keymap() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("{alt+h}kundo")
        .assert_text("Ctrl+Z, Alt+Backspace")
        .send_keys("{esc}{alt+h}a")
        .assert_text(env!("CARGO_PKG_VERSION"));
}
