//! Programs whose lines are numbered.

use crate::session::open_source;

#[test]
fn f5_shows_a_bad_statement_once_and_then_goes_ahead() {
    let (_sandbox, ide) = open_source("10 PRINT 6 * 7\n20 PRNT 1\n");
    ide.send_keys("{f5}")
        .wait_for_text("F5 again runs it")
        .wait_for_text("00002:")
        .send_keys("{f5}")
        .wait_for_text(" 42");
    ide.wait_for_text("Run-time error").wait_for_text("Syntax error");
    ide.send_keys("{ctrl+home}{end}0{shift+f5}").wait_for_text(" 420");
}
