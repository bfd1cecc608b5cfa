//! `qbide kernel`, through its sockets.

#![cfg(feature = "kernel")]

mod client;
#[path = "../common/mod.rs"]
pub mod common;
mod protocol;

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use client::Client;
use common::{Sandbox, finish};
use jupyter_protocol::{
    CommOpen, CompleteRequest, ExecuteRequest, InspectRequest, IsCompleteRequest, JupyterMessage,
    ShutdownRequest,
};
use serde_json::{Value, json};

/// Runs cells in order, and compares all that they print and report.
async fn check(arguments: &[&str], cells: &[&str], expected: &str) {
    let (mut client, mut printed) = (Client::start(arguments).await, String::new());
    for code in cells {
        let shown = client.run(code).await;
        printed += &shown.text;
        printed.extend(shown.traceback.iter().flat_map(|line| [line, "\n"]));
    }
    assert_eq!(printed, expected);
}

#[tokio::test]
async fn variables_and_declarations_last_between_cells() {
    let cells = [
        "DEFINT I: CONST n = 3: x = 1.5: s$ = \"é漢\"\nTYPE P\n v AS LONG\nEND TYPE",
        "DIM SHARED a(n) AS P: k = 4: REDIM d(k): d(4) = 8: i = 2.6",
        "FUNCTION Last&\nLast& = a(n).v\nEND FUNCTION",
        "a(3).v = 7: DATA 5, 6\nREAD first",
        "READ second: PRINT x; s$; Last&; d(k); i; first; second",
    ];
    check(&[], &cells, " 1.5 é漢 7  8  3  5  6 \n").await;
}

#[tokio::test]
async fn a_cell_may_be_changed_and_run_again() {
    let arrays = "n = 2: DIM a(5), b(n): a(1) = a(1) + 1: b(1) = b(1) + 1: PRINT a(1); b(1)";
    check(&[], &[arrays, arrays], " 1  1 \n 1  1 \n").await;
    let inner = |text| format!("SUB Inner\nPRINT \"{text}\"\nEND SUB");
    let cells = [&inner("old"), "SUB Outer\nInner\nEND SUB", "Outer", &inner("new"), "Outer"];
    check(&[], &cells, "old\nnew\n").await;
}

#[tokio::test]
async fn a_file_stays_open_between_cells() {
    let cells = [
        "OPEN \"f\" FOR OUTPUT AS 1",
        "PRINT #1, 42: CLOSE",
        "OPEN \"f\" FOR INPUT AS 1: INPUT #1, n: PRINT n",
    ];
    check(&[], &cells, " 42 \n").await;
}

#[tokio::test]
async fn an_error_shows_its_lines_and_costs_no_variable() {
    let cells = ["x = 5\nSUB Fail\nERROR 6\nEND SUB", "\nFail", "x = 6: y = \"a\"", "PRINT x"];
    let mut client = Client::start(&[]).await;
    client.run(cells[0]).await;
    let traceback = client.run(cells[1]).await.traceback;
    assert_eq!(traceback, ["Overflow", "  In [1], line 3: ERROR 6", "  In [2], line 2: Fail"]);
    let traceback = client.run(cells[2]).await.traceback;
    assert!(traceback[0].starts_with("Type mismatch"), "{traceback:?}");
    assert_eq!(traceback[1], "  In [3], line 1: x = 6: y = \"a\"");
    assert_eq!(client.run(cells[3]).await.text, " 5 \n");
}

#[tokio::test]
async fn a_handler_traps_the_errors_of_its_own_cell_only() {
    let cells = ["ON ERROR GOTO h\nERROR 5\nPRINT 1\nEND\nh: RESUME NEXT", "ERROR 6"];
    check(&[], &cells, " 1 \nOverflow\n  In [2], line 1: ERROR 6\n").await;
}

#[tokio::test]
async fn a_trap_ends_with_its_cell() {
    let first = "ON TIMER(1) GOSUB t: TIMER ON\nGOTO done\nt: PRINT \"tick\": RETURN\ndone:";
    check(&[], &[first, "SLEEP 2: PRINT 1\nPRINT 2"], " 1 \n 2 \n").await;
}

#[tokio::test]
async fn a_comm_is_closed_at_once() {
    let mut client = Client::start(&[]).await;
    let open = JupyterMessage::from(CommOpen::default());
    client.shell.send(open.clone()).await.unwrap();
    for expected in ["status", "comm_close", "status"] {
        assert_eq!(client.next_about(&open).await.message_type(), expected);
    }
}

#[tokio::test]
async fn gw_basic_cells_keep_their_functions_and_arrays() {
    let cells = ["10 DEF FNA(X)=X*2:DIM B(20):B(20)=4", "10 GOTO 30\n20 STOP\n30 PRINT FNA(B(20))"];
    check(&["--dialect", "gw"], &cells, " 8 \n").await;
}

#[tokio::test]
async fn input_asks_in_the_notebook() {
    let mut client = Client::start(&[]).await;
    let code = "INPUT \"Name\"; n$: k$ = INPUT$(1): LINE INPUT l$: PRINT n$; k$; l$";
    assert_eq!(client.answer(code, &["Zoë", "y", "z"]).await.text, "[Name? ][][]Zoëyz\n");
    let refused = client.execute(ExecuteRequest::new("INPUT a".into()), &[]).await;
    assert_eq!(refused.traceback, ["Input past end of file: this client cannot ask for input"]);
}

#[tokio::test]
async fn an_interrupt_stops_a_loop_or_a_wait_and_keeps_the_variables() {
    let mut client = Client::start(&[]).await;
    for wait in ["DO: LOOP", "SLEEP 1000", "INPUT a", "DO: PRINT 1: LOOP"] {
        let start = if wait.starts_with("INPUT") { "" } else { "PRINT \"interrupt\"" };
        let shown = client.run(&format!("n = n + 1: {start}\n{wait}")).await;
        assert_eq!(shown.traceback[0], "Break", "{wait}");
    }
    assert_eq!(client.run("PRINT n").await.text, " 4 \n");
}

#[tokio::test]
async fn a_picture_is_shown_when_it_has_changed() {
    let mut client = Client::start(&[]).await;
    let shown = client.run("SCREEN 13: PSET (1, 0), 4").await;
    let png = BASE64_STANDARD.decode(shown.pictures.last().unwrap()["image/png"].as_str().unwrap());
    let mut reader = png::Decoder::new(std::io::Cursor::new(png.unwrap())).read_info().unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().data()[..3], [0, 4, 0]);
    assert!(client.run("x = 1").await.pictures.is_empty());
}

#[tokio::test]
async fn a_crash_costs_no_procedure() {
    let mut client = Client::start(&[]).await;
    client.run("SUB Hi\nPRINT \"hi\"\nEND SUB").await;
    assert!(
        client.run("SHELL \"kill -9 $PPID\"").await.traceback[0]
            .starts_with("The program has ended")
    );
    assert_eq!(client.run("Hi").await.text, "hi\n");
}

#[tokio::test]
async fn cells_queued_behind_an_error_are_not_run() {
    let mut client = Client::start(&[]).await;
    for code in ["SLEEP 1: ERROR 5", "x = 1"] {
        client.shell.send(ExecuteRequest::new(code.into()).into()).await.unwrap();
    }
    assert_eq!(
        [&client.reply().await["status"], &client.reply().await["status"]],
        ["error", "aborted"]
    );
    assert_eq!(client.run("PRINT x").await.text, " 0 \n");
}

#[tokio::test]
async fn a_message_with_the_wrong_signature_is_dropped() {
    let mut client = Client::start(&[]).await;
    let key = client.shell.mac.take();
    client.shell.send(ExecuteRequest::new("x = 1".into()).into()).await.unwrap();
    client.shell.mac = key;
    assert_eq!(client.run("PRINT x").await.text, " 0 \n");
}

#[tokio::test]
async fn the_editors_services_see_earlier_cells() {
    let mut client = Client::start(&[]).await;
    client.run("DIM total AS LONG").await;
    let reply = client.ask(CompleteRequest { code: "? \"é\"; tot".into(), cursor_pos: 10 }).await;
    assert_eq!((&reply["matches"], &reply["cursor_start"]), (&json!(["total"]), &json!(7)));
    let reply =
        client.ask(InspectRequest { code: "BEEP".into(), cursor_pos: 2, detail_level: None }).await;
    assert!(reply["data"]["text/plain"].as_str().unwrap().starts_with("BEEP"));
    assert_eq!(client.ask(IsCompleteRequest { code: "DO".into() }).await["status"], "incomplete");
}

#[tokio::test]
async fn shutting_down_writes_out_open_files() {
    let mut client = Client::start(&[]).await;
    client.run("OPEN \"f\" FOR OUTPUT AS 1: PRINT #1, \"kept\";").await;
    client.control.send(ShutdownRequest { restart: false }.into()).await.unwrap();
    assert_eq!(client.control.read().await.unwrap().message_type(), "shutdown_reply");
    assert!(client.kernel.wait().unwrap().success());
    assert_eq!(fs::read_to_string(client.sandbox.path("f")).unwrap(), "kept");
}

#[test]
fn install_writes_a_spec_where_jupyter_looks() {
    let sandbox = Sandbox::new();
    let outcome =
        finish(sandbox.qbide().args(["kernel", "--install", "--dialect", "gw"]).spawn().unwrap());
    assert!(outcome.status.success(), "{}", outcome.stderr);
    let spec =
        fs::read(sandbox.path("../.local/share/jupyter/kernels/qbide-gw/kernel.json")).unwrap();
    let spec: Value = serde_json::from_slice(&spec).unwrap();
    assert_eq!(
        spec["argv"],
        json!([env!("CARGO_BIN_EXE_qbide"), "kernel", "--dialect", "gw", "{connection_file}"])
    );
}
