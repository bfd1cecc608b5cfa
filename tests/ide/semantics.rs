//! The dialect and the string encoding that a program runs with, and a notice on a real terminal.

use std::fs;

use crate::session::open_source;

#[test]
fn typing_passes_a_notice_and_the_save_asks() {
    let (sandbox, ide) = open_source("'");
    ide.send_keys("{end}mine").wait_for_text("a.bas*");
    sandbox.write("a.bas", "'theirs");
    ide.wait_for_text("a.bas has changed")
        .send_keys(" look\n'k{ctrl+s}")
        .wait_for_text("lacks that change");
    ide.send_keys("rest")
        .wait_for_top_lines("'mine look\n'krest")
        .wait_for_text("lacks that change");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'theirs");
    ide.click("< Replace >").wait_for_text("Saved a.bas");
    assert_eq!(fs::read(sandbox.path("a.bas")).unwrap(), b"'mine look\n'krest");
}

#[test]
fn a_comment_line_does_not_change_the_dialect() {
    let (_sandbox, ide) = open_source("10 PRINT CINT(2.5) * 111\n");
    ide.wait_for_text(" gw ").send_keys("' comment\nREM more\n{f5}").wait_for_text(" 333");
}

#[test]
fn an_edit_that_changes_the_dialect_offers_to_pin_it() {
    let (_sandbox, ide) = open_source("10 PRINT CINT(2.5) * 111\n");
    ide.wait_for_text(" gw ").send_keys("CLS\n").wait_for_text("It was gw and is now qb45");
    ide.send_keys("{ctrl+z 2}")
        .wait_for_text_absent("has changed")
        .send_keys("{ctrl+y 2}")
        .wait_for_text("has changed");
    ide.send_keys("{alt+i}")
        .wait_for_top_lines("'$DIALECT: gw\nCLS")
        .send_keys("{f5}")
        .wait_for_text(" 333");
}

#[test]
fn an_edit_that_changes_the_string_encoding_offers_to_pin_it() {
    let (_sandbox, ide) = open_source("PRINT LEN(\"é\") * 111\n");
    ide.wait_for_text(" utf-8 ")
        .send_keys("a$ = CHR$(205)\n")
        .wait_for_text("It was utf-8 and is now cp437");
    ide.send_keys("{alt+i}")
        .wait_for_top_lines("'$STRINGS: utf-8")
        .send_keys("{f5}")
        .wait_for_text(" 222");
}
