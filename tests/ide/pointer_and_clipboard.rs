//! Mouse reports, bracketed paste and OSC 52, as a terminal carries them.

use crate::session::open_source;

const WHEEL_DOWN: u8 = 65;
const RIGHT_BUTTON: u8 = 2;

#[test]
fn mouse_reports_reach_the_editor() {
    let (_sandbox, ide) = open_source("' one two three\n' four\nBEEP\n' last\n");
    ide.click("two")
        .wait_for_cursor(1, 7)
        .double_click("three")
        .send_keys("3")
        .wait_for_top_lines("' one two 3");
    ide.drag(ide.find("one"), ide.find("four")).send_keys("{del}").wait_for_top_lines("' four");
    ide.send_mouse(WHEEL_DOWN, (9, 9), 'M').wait_for_text_absent("four").send_keys("{home}");
    ide.send_mouse(RIGHT_BUTTON, ide.find("BEEP"), 'M').wait_for_text("Help: BEEP");
}

#[test]
fn pasted_text_arrives_whole_and_cut_text_reaches_the_system_clipboard() {
    let (_sandbox, ide) = open_source("");
    ide.paste("cls\r' one two").wait_for_top_lines("cls\n' one two");
    ide.send_keys("{ctrl+shift+left}{ctrl+x}").wait_for_output("\x1b]52;c;dHdv");
}
