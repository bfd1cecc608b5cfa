//! `qbide lsp`, spoken to over its standard input and output as an editor would.

pub mod common;

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use common::{Sandbox, TIMEOUT};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const MAIN: &str = "'$INCLUDE: 'my lib.bi'\r\nprint \"😀\";Twice(size)\r\n\
                    FUNCTION Twice (n)\r\n    Twice = n * 2\r\nEND FUNCTION\r\n";
const LIBRARY: &str = "CONST size = 3\n";

struct Editor {
    sandbox: Sandbox,
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
}

impl Editor {
    fn start() -> Self {
        let parameters = json!({ "parameterInformation": { "labelOffsetSupport": true } });
        Self::start_with(json!({ "textDocument": {
            "signatureHelp": { "signatureInformation": parameters },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
        } }))
    }

    fn start_with(capabilities: Value) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("my lib.bi", LIBRARY);
        let mut server = sandbox.qbide().arg("lsp").stdin(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            // An answer whose id is null cannot be read as a message.
            let messages = std::iter::from_fn(|| Message::read(&mut output).transpose());
            messages.flatten().for_each(|message| drop(sender.send(message)));
        });
        let mut editor = Self { input: server.stdin.take().unwrap(), sandbox, server, messages };
        editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    fn with(text: &str) -> Self {
        let mut editor = Self::start();
        editor.open("a.bas", text);
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.sandbox.path(name).display()).replace(' ', "%20")
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn open(&mut self, name: &str, text: &str) {
        let item =
            json!({ "uri": self.uri(name), "languageId": "basic", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    fn wait_for<T>(&self, wanted: impl Fn(Message) -> Option<T>) -> T {
        let mut messages = std::iter::repeat_with(|| self.messages.recv_timeout(TIMEOUT).unwrap());
        messages.find_map(wanted).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(&mut self.input)
            .unwrap();
        self.wait_for(|message| match message {
            Message::Response(it) => Some(it.response_result.map_err(|error| error.message)),
            _ => None,
        })
    }

    /// Asks about a place in `a.bas`.
    fn ask(&mut self, method: &str, [line, character]: [u32; 2]) -> Value {
        self.ask_with(method, json!({ "position": { "line": line, "character": character } }))
            .unwrap()
    }

    fn ask_with(&mut self, method: &str, mut params: Value) -> Result<Value, String> {
        params["textDocument"] = json!({ "uri": self.uri("a.bas") });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The next that are published for a file.
    fn diagnostics(&self, name: &str) -> Value {
        self.wait_for(|message| match message {
            Message::Notification(it) if it.params["uri"] == self.uri(name) => {
                Some(it.params["diagnostics"].clone())
            }
            _ => None,
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn diagnostics_follow_the_unsaved_text_and_count_utf16_units() {
    let mut editor = Editor::with("PRINT \"😀\": n = \"one\": PRINT n");
    let found = editor.diagnostics("a.bas");
    assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range(0, 16, 21), &json!(1)));
    assert_eq!(found[0]["code"], "type-mismatch");
    assert!(found[0]["message"].as_str().unwrap().starts_with("Type mismatch: "));
    editor.change("a.bas", "PRINT 1");
    assert_eq!(editor.diagnostics("a.bas"), json!([]));
}

#[test]
fn an_include_file_is_checked_as_part_of_its_program() {
    let mut editor = Editor::with(MAIN);
    assert_eq!(editor.diagnostics("a.bas"), json!([]));
    editor.open("my lib.bi", "CONST size = \"3\"");
    assert_eq!(editor.diagnostics("a.bas")[0]["range"], range(1, 17, 21));
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("my lib.bi") } }),
    );
    assert_eq!(editor.diagnostics("a.bas"), json!([]));
}

#[test]
fn a_broken_project_file_is_told_and_costs_no_service() {
    let mut editor = Editor::start();
    editor.sandbox.write("basic.toml", "[project]\nmian = 1");
    editor.open("a.bas", MAIN);
    assert!(editor.diagnostics("a.bas")[0]["message"].as_str().unwrap().contains("mian"));
    assert_eq!(editor.ask("definition", [1, 12])["range"], range(2, 9, 14));
}

#[test]
fn a_mak_file_joins_the_modules_whichever_is_open() {
    const FIRST: &str = "SUB First\nSecond\nEND SUB\n";
    for (name, text) in [("a.bas", "\nFirst\n"), ("first.bas", FIRST)] {
        let mut editor = Editor::start();
        (editor.sandbox.write("A.MAK", "A.BAS\r\nFIRST.BAS\r\nSECOND.BAS\r\n"))
            .write("a.bas", "First")
            .write("first.bas", FIRST)
            .write("second.bas", "SUB Second\nEND SUB\n");
        editor.open(name, text);
        assert_eq!(editor.diagnostics(name), json!([]));
    }
}

#[test]
fn names_lead_across_files() {
    let mut editor = Editor::with(MAIN);
    let (main, library) = (editor.uri("a.bas"), editor.uri("my lib.bi"));
    assert_eq!(
        editor.ask("definition", [1, 18]),
        json!({ "uri": library, "range": range(0, 6, 10) })
    );
    let at = json!({ "line": 1, "character": 18 });
    let params = json!({ "position": at, "context": { "includeDeclaration": false } });
    let used = json!([{ "uri": main, "range": range(1, 17, 21) }]);
    assert_eq!(editor.ask_with("references", params), Ok(used));

    let mut rename = |name| editor.ask_with("rename", json!({ "position": at, "newName": name }));
    let changes = json!({
        main: [{ "range": range(1, 17, 21), "newText": "girth" }],
        library: [{ "range": range(0, 6, 10), "newText": "girth" }],
    });
    assert_eq!(rename("girth").unwrap()["changes"], changes);
    assert_eq!(rename("print"), Err("PRINT is a reserved word".into()));
}

#[test]
fn hints_come_from_the_program_and_the_help() {
    let mut editor = Editor::with(MAIN);
    let mut hover = |at| editor.ask("hover", at)["contents"]["value"].as_str().map(str::to_owned);
    assert!(hover([1, 12]).unwrap().starts_with("FUNCTION Twice"));
    assert!(hover([1, 2]).unwrap().starts_with("PRINT"));
    assert_eq!(hover([1, 7]), None);

    let edit = &editor.ask("completion", [1, 14])["items"][0]["textEdit"];
    assert_eq!(edit, &json!({ "range": range(1, 11, 14), "newText": "Twice" }));

    editor.change("a.bas", "LOCATE 1, ");
    let signature = &editor.ask("signatureHelp", [0, 10])["signatures"][0];
    assert!(signature["label"].as_str().unwrap().starts_with("LOCATE [row], [column]"));
    assert_eq!(signature["parameters"], json!([{ "label": [15, 21] }]));
}

#[test]
fn a_whole_file_is_outlined_coloured_and_tidied() {
    let mut editor = Editor::with(MAIN);
    let symbols = editor.ask("documentSymbol", [0, 0]);
    assert_eq!(
        (&symbols[0]["name"], &symbols[0]["range"]["end"]["line"]),
        (&json!("Twice"), &json!(4))
    );
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    let edits = json!([{ "range": range(1, 0, 22), "newText": "PRINT \"😀\"; Twice(size)" }]);
    assert_eq!(editor.ask_with("formatting", options), Ok(edits));

    // These are GW-BASIC's words: LOOP is a name.
    editor.change("a.bas", "10 loop=1\n20 ?\"😀\"x");
    let tokens = [[0, 0, 2, 8], [0, 3, 4, 2], [0, 4, 1, 7], [0, 1, 1, 3]].into_iter().chain([
        [1, 0, 2, 8],
        [0, 3, 1, 0],
        [0, 1, 4, 4],
        [0, 4, 1, 2],
    ]);
    let data: Vec<_> = tokens.flat_map(|token| token.into_iter().chain([0])).collect();
    assert_eq!(editor.ask("semanticTokens/full", [0, 0])["data"], json!(data));
}

#[test]
fn a_wrong_request_is_refused_and_the_server_goes_on_to_a_clean_exit() {
    let mut editor = Editor::start();
    assert!(editor.request("textDocument/hover", json!({ "position": 1 })).is_err());
    assert!(editor.request("workspace/nothing", json!({})).is_err());
    assert_eq!(
        editor.ask_with("documentSymbol", json!({})),
        Err("that document is not open".into())
    );
    editor.open("a.bas", "CLS");
    assert_eq!(editor.ask("definition", [u32::MAX, u32::MAX]), Value::Null);
    editor.input.write_all(b"Content-Length: 5\r\n\r\n{oops").unwrap();
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(editor.ask_with("documentSymbol", json!({})), Err("it is too late for that".into()));
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn an_exit_without_a_shutdown_is_a_failure() {
    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_byte_order_mark_is_a_column_and_is_left_alone() {
    let mut editor = Editor::with("\u{FEFF}cls");
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    let edits = json!([{ "range": range(0, 1, 4), "newText": "CLS" }]);
    assert_eq!(editor.ask_with("formatting", options), Ok(edits));
}

#[test]
fn a_uri_may_lack_its_host_and_an_answer_has_no_dots() {
    let mut editor = Editor::start();
    editor.sandbox.write("src/a.bas", "");
    let uri = editor.uri("src/a.bas").replace("file://", "file:");
    let text = "'$INCLUDE: '../my lib.bi'\nPRINT size";
    let item = json!({ "uri": uri, "languageId": "basic", "version": 1, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let at = json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": 7 } });
    let found = editor.request("textDocument/definition", at).unwrap();
    assert_eq!(found["uri"], editor.uri("my lib.bi"));
}

#[test]
fn every_use_on_a_very_long_line_is_found() {
    let mut editor = Editor::with(&format!("n=1{}", ":n=n+LEN(\"😀\")".repeat(20_000)));
    let at = json!({ "line": 0, "character": 0 });
    let params = json!({ "position": at, "context": { "includeDeclaration": true } });
    let found = editor.ask_with("references", params).unwrap();
    assert_eq!(found[40_000]["range"], range(0, 279_992, 279_993));
}

fn rename_size(editor: &mut Editor) -> Result<Value, String> {
    let params = json!({ "position": { "line": 1, "character": 18 }, "newName": "girth" });
    editor.ask_with("rename", params).map(|edit| edit["changes"].clone())
}

#[test]
fn answers_fit_a_closed_file_that_changed_unannounced() {
    let mut editor = Editor::with(MAIN);
    editor.diagnostics("a.bas");
    editor.sandbox.write("my lib.bi", "CONST gravity = 9, size = 3\n");
    assert_eq!(
        rename_size(&mut editor).unwrap()[editor.uri("my lib.bi")][0]["range"],
        range(0, 19, 23)
    );
    editor.sandbox.write("my lib.bi", "\nCONST size = 3\n");
    assert_eq!(editor.ask("definition", [1, 18])["range"], range(1, 6, 10));
}

#[test]
fn rename_reaches_every_program_that_shares_the_include() {
    const OTHER: &str = "'$INCLUDE: 'my lib.bi'\nPRINT size\n";
    let mut editor = Editor::with(MAIN);
    editor.open("open.bas", OTHER);
    editor.sandbox.write("closed.bas", OTHER).write("unrelated.bas", "size = 1");
    let changes = rename_size(&mut editor).unwrap();
    assert_eq!(changes.as_object().unwrap().len(), 4, "{changes}");
    for (name, line) in [("open.bas", 1), ("closed.bas", 1), ("my lib.bi", 0)] {
        let expected = json!([{ "range": range(line, 6, 10), "newText": "girth" }]);
        assert_eq!(changes[editor.uri(name)], expected);
    }
    editor.change("open.bas", &format!("{OTHER}girth = 1"));
    assert!(rename_size(&mut editor).unwrap_err().contains("already in use"));
}

#[test]
fn file_watchers_are_registered_with_a_client_that_has_them() {
    let watched_files = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    let editor = Editor::start_with(json!({ "workspace": watched_files }));
    let Ok(Message::Request(request)) = editor.messages.recv_timeout(TIMEOUT) else { panic!() };
    assert_eq!(request.method, "client/registerCapability");
    assert_eq!(request.params["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
}

#[test]
fn a_client_without_capabilities_gets_the_basic_forms() {
    let mut editor = Editor::start_with(json!({}));
    editor.open("a.bas", "TYPE Pair\nx AS LONG\nEND TYPE\nLOCATE 1, ");
    let signature = &editor.ask("signatureHelp", [3, 10])["signatures"][0];
    assert_eq!(signature["parameters"], json!([{ "label": "column" }]));
    let symbol = &editor.ask("documentSymbol", [0, 0])[0];
    assert_eq!(symbol["location"]["uri"], editor.uri("a.bas"));
    assert_eq!(symbol["kind"], 5);
}

#[test]
fn rename_does_not_guess_how_the_client_decodes_a_closed_file() {
    let mut editor = Editor::with(MAIN);
    editor.sandbox.write("my lib.bi", b"CONST box$ = \"\xC9\xBB\xCD\", size = 3\n");
    assert!(rename_size(&mut editor).unwrap_err().contains("not UTF-8"));
    editor.open("my lib.bi", "CONST box$ = \"╔╗═\", size = 3\n");
    assert_eq!(
        rename_size(&mut editor).unwrap()[editor.uri("my lib.bi")][0]["range"],
        range(0, 20, 24)
    );
}
