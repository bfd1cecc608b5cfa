//! Editing by keyboard: selection, the clipboard, undo, find and change, and navigation.

use super::harness::*;

#[test]
fn a_selection_is_cut_and_pasted_and_reaches_the_system_clipboard() {
    let (_sandbox, ide) = open_source("' one two\n");
    ide.send_keys("{end}{ctrl+shift+left}{ctrl+x}").assert_top_lines("' one");
    assert_eq!(ide.get_copied_text(), "two");
    ide.send_keys("{home}{right 2}{ctrl+v}").assert_top_lines("' twoone");
}

#[test]
fn with_nothing_selected_the_clipboard_takes_the_line() {
    let (_sandbox, ide) = open_source("' one\n' two\n");
    ide.send_keys("{down}{right 3}{ctrl+c}{up}{ctrl+v}")
        .assert_top_lines("' two\n' one\n' two")
        .assert_cursor(2, 4);
}

#[test]
fn a_paste_is_one_edit_and_keeps_its_own_layout() {
    let (_sandbox, ide) = open_source("");
    ide.paste("  if a then\r\n\tb=1\rend if\n").assert_top_lines("  if a then\n    b=1\nend if");
    ide.send_keys("{ctrl+z}").assert_top_lines("\n\n").assert_text_absent("a.bas*");
}

#[test]
fn undo_and_redo_go_by_words_and_have_no_limit() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("' one two")
        .send_keys("{ctrl+z}")
        .assert_top_lines("' one")
        .send_keys("{ctrl+y}")
        .assert_top_lines("' one two");
    ide.send_keys(&" x".repeat(300))
        .send_keys("{ctrl+z 400}")
        .assert_top_lines("")
        .assert_cursor(1, 1)
        .assert_text_absent("a.bas*");
    ide.send_keys("{ctrl+y 400}").assert_cursor(1, 610);
}

#[test]
fn overwrite_types_over_and_extends_the_line() {
    let (_sandbox, ide) = open_source("'abc\n'next");
    ide.send_keys("{right 2}{ins}")
        .assert_text("OVR")
        .send_keys("xyz")
        .assert_top_lines("'axyz\n'next");
}

#[test]
fn a_new_line_keeps_the_indentation_and_backspace_takes_a_level() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("{tab 2}CLS\nBEEP\n\n{backspace}END");
    assert_eq!(ide.save_and_read(&sandbox, "a.bas"), b"        CLS\n        BEEP\n\n    END");
}

#[test]
fn a_block_is_indented_commented_and_put_back() {
    let (_sandbox, ide) = open_source("a=1\n\n20 b=2\nc=3\n");
    ide.send_keys("{shift+down 3}{tab}").assert_top_lines("    a=1\n\n    20 b=2\nc=3");
    ide.send_keys("{ctrl+/}").assert_top_lines("    ' a=1\n\n    20 ' b=2\nc=3");
    ide.send_keys("{ctrl+/}{shift+tab}").assert_top_lines("a=1\n\n20 b=2\nc=3");
}

#[test]
fn lines_are_duplicated_and_moved() {
    let (_sandbox, ide) = open_source("'a\n'b\n'c");
    ide.send_keys("{alt+down 3}")
        .assert_top_lines("'b\n'c\n'a")
        .send_keys("{alt+up}{ctrl+d}")
        .assert_top_lines("'b\n'a\n'a\n'c");
}

#[test]
fn up_and_down_keep_their_column_across_short_lines_tabs_and_wide_characters() {
    let (_sandbox, ide) = open_source("'234567\n'\n'\t漢字\n");
    ide.send_keys("{right 6}{down}")
        .assert_cursor(2, 2)
        .send_keys("{down}")
        .assert_cursor(3, 7)
        .send_keys("!")
        .assert_text("漢!字");
}

#[test]
fn find_honours_case_and_whole_words_and_goes_round() {
    let (_sandbox, ide) = open_source("' concat\n' Cat\n' cat\n");
    ide.send_keys("{ctrl+f}cat\n").assert_cursor(1, 9).send_keys("{f3}").assert_cursor(2, 6);
    ide.send_keys("{ctrl+home}{ctrl+f}cat{alt+m}{alt+w}\n")
        .assert_cursor(3, 6)
        .send_keys("{f3}")
        .assert_text("only match");
    ide.send_keys("{ctrl+f}dog\n").assert_text("Match not found: dog");
}

#[test]
fn change_all_is_one_step() {
    let (_sandbox, ide) = open_source("' a a\n' A\n");
    ide.send_keys("{ctrl+h}a{tab}aa{alt+c}")
        .assert_top_lines("' aa aa\n' aa")
        .assert_text("Made 3 changes");
    ide.send_keys("{ctrl+z}").assert_top_lines("' a a\n' A");
}

#[test]
fn change_asks_at_each_match_and_stops_after_one_round() {
    let (_sandbox, ide) = open_source("' x 1\n' x 2\n' x 3\n");
    ide.send_keys("{down}{ctrl+h}x{tab}xx\n")
        .assert_text("< Skip >")
        .send_keys("csc")
        .assert_text("Made 2 changes");
    ide.assert_top_lines("' xx 1\n' xx 2\n' x 3");
}

#[test]
fn go_to_takes_a_line_a_line_number_or_a_label() {
    let (_sandbox, ide) = open_source("CLS\nagain:\n  CLS\n1 END\n");
    ide.send_keys("{ctrl+g}3\n")
        .assert_cursor(3, 3)
        .send_keys("{ctrl+g}AGAIN\n")
        .assert_cursor(2, 1);
    ide.send_keys("{ctrl+g}1\n").assert_cursor(4, 1).send_keys("{ctrl+g}:1\n").assert_cursor(1, 1);
    ide.send_keys("{ctrl+g}nowhere\n").assert_text("Label not found");
}

#[test]
fn the_middle_of_a_line_of_a_megabyte_can_be_edited() {
    let half = "x = 1: ".repeat(70_000);
    let (sandbox, ide) = open_source(format!("{half}here = 2: {half}"));
    ide.send_keys("{ctrl+f}here\nthere").assert_text("x = 1: there = 2: x");
    ide.send_keys("{ctrl+h}1{tab}22{alt+c}")
        .assert_text("Made 140000 changes")
        .send_keys("{ctrl+z}");
    assert!(
        ide.save_and_read(&sandbox, "a.bas")
            .starts_with(format!("{half}there = 2: x = 1").as_bytes())
    );
}

#[test]
fn bookmarks_follow_their_lines() {
    let (_sandbox, ide) = open_source("'a\n'b\n'c\n");
    ide.send_keys("{down}{alt+b}{down}{alt+b}{ctrl+home}\n").assert_text("♦'b");
    ide.send_keys("{alt+j}")
        .assert_cursor(3, 1)
        .send_keys("{alt+j}")
        .assert_cursor(4, 1)
        .send_keys("{alt+j}")
        .assert_cursor(3, 1);
}

#[test]
fn a_split_shows_two_places_in_one_text() {
    let (_sandbox, ide) = open_source(format!("'top\n{}'bottom", "\n".repeat(99)));
    ide.send_keys("{alt+v}p{f6}{ctrl+end}!")
        .assert_text("'top")
        .assert_text("'bottom!")
        .assert_cursor(101, 9);
    ide.send_keys("{shift+f6}").assert_cursor(1, 1).send_keys("\n{f6}").assert_cursor(102, 9);
}

#[test]
fn the_ascii_chart_inserts_a_character_or_its_code() {
    let (_sandbox, ide) = open_source("");
    ide.send_keys("'{alt+e}h{down 4}")
        .assert_text("CHR$(193)")
        .send_keys("\n{alt+e}h{right}{alt+h}")
        .assert_top_lines("'┴CHR$(66)");
}

#[test]
fn the_palette_runs_a_command_by_part_of_its_name() {
    let (_sandbox, ide) = open_source("CLS\n");
    ide.send_keys("{ctrl+p}dupl\n").assert_top_lines("CLS\nCLS");
}
