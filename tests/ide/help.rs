//! Help and the samples.

use crate::session::open_source;

#[test]
fn an_example_can_be_inserted_or_run() {
    let (_sandbox, ide) = open_source("x$ = UCASE$(x$)\n");
    ide.send_keys("{right 6}{f1}")
        .wait_for_text("Help: ")
        .send_keys("{end}")
        .wait_for_text("ROUTE 66")
        .click("◄Insert►")
        .wait_for_text_absent("Help: ")
        .wait_for_text("a.bas*");
    ide.send_keys("{ctrl+z}{f1}{end}")
        .wait_for_text("ROUTE 66")
        .click("◄Run►")
        .wait_for_text("example.bas: exit status 0");
}

#[test]
fn a_sample_opens_unsaved_and_runs() {
    let (sandbox, ide) = open_source("");
    ide.send_keys("{alt+f}pcalendar\n")
        .wait_for_text(" calendar.bas ")
        .send_keys("{f5}")
        .wait_for_text("exit status 0");
    assert!(!sandbox.path("calendar.bas").exists());
}
