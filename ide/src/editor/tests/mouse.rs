//! Clicks, drags and the wheel.

use crossterm::event::MouseButton::{Left, Right};
use crossterm::event::MouseEventKind::{Down, Drag, ScrollDown, Up};

use super::harness::*;

fn numbered_lines() -> String {
    (1..=200).map(|line| format!("' line {line}.\n")).collect()
}

#[test]
fn clicks_and_drags_place_the_cursor_and_select() {
    let (_sandbox, ide) = open_source("' one two three\n' four\n");
    ide.click("two")
        .assert_cursor(1, 7)
        .double_click("three")
        .send_keys("3")
        .assert_top_lines("' one two 3");
    ide.drag(ide.find_text("one"), ide.find_text("four"))
        .send_keys("{del}")
        .assert_top_lines("' four");
}

#[test]
fn the_wheel_and_the_scroll_bar_scroll_without_moving_the_cursor() {
    let (_sandbox, ide) = open_source(numbered_lines());
    ide.send_mouse(ScrollDown, (9, 9))
        .assert_top_lines("' line 4.")
        .click("↓")
        .assert_top_lines("' line 5.");
    ide.drag((79, 4), (79, 10)).assert_top_lines("' line 101.").assert_cursor(1, 1);
    ide.click("→")
        .assert_top_lines(" line 101.")
        .send_keys("{right}{left}")
        .assert_top_lines("' line 1.");
}

#[test]
fn menus_work_by_clicks_and_by_one_drag() {
    let (_sandbox, ide) = open_source("CLS\n");
    ide.click("Options").click("Line Numbers").assert_top_lines("  1 CLS");
    ide.send_mouse(Down(Left), ide.find_text("Options"));
    let item = ide.find_text("•Line Numbers");
    ide.send_mouse(Drag(Left), item).send_mouse(Up(Left), item).assert_top_lines("CLS");
    ide.click("Edit")
        .assert_text("Undo")
        .click_at((70, 15))
        .assert_text_absent("Undo")
        .assert_cursor(1, 1);
}

#[test]
fn dialogs_and_the_status_line_take_clicks() {
    let (sandbox, ide) = open_source("' cat concat\n");
    ide.send_keys("{ctrl+h}cat")
        .click("Whole Word")
        .click_at((30, ide.find_text("Change To").1))
        .send_keys("dog");
    ide.click("< Change All >").assert_top_lines("' dog concat");
    sandbox.write("more/b.bas", "' second\n");
    ide.send_keys("{ctrl+o}")
        .double_click("more/")
        .double_click("b.bas")
        .assert_top_lines("' second");
    ide.click("a.bas*").assert_top_lines("' dog concat").click("<F2=Subs>").assert_text("SUBs");
}

#[test]
fn a_title_drags_to_resize_and_its_button_maximizes() {
    let (_sandbox, ide) = open_source(numbered_lines());
    ide.assert_text("' line 17.")
        .drag(ide.find_text("Immediate"), (40, 10))
        .assert_text_absent("' line 9.");
    ide.click("' line 2.")
        .assert_cursor(2, 1)
        .assert_text("=Help>")
        .click("┤↑├")
        .assert_text("' line 20.")
        .assert_text_absent("Immediate");
}

#[test]
fn a_right_click_explains_a_keyword() {
    let (_sandbox, ide) = open_source("CLS: BEEP\n");
    ide.send_mouse(Down(Right), ide.find_text("BEEP")).assert_text("Help: BEEP");
}
