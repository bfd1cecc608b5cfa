//! The language server: the IDE's services, for other editors.
//!
//! One thread does everything. Checking is quick enough to do on demand, so no answer is ever of
//! older text than the editor's, and no request waits long enough to be cancelled. Nothing is run,
//! loaded or written.

mod capabilities;
mod colors;
mod diagnostics;
mod handlers;
mod places;
mod references;
mod wire;
mod workspace;

use std::io;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Result, ensure};
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use qbide_compiler_core::dialect::Dialect;
use serde_json::{from_value, json};

use self::capabilities::ClientCapabilities;
use self::diagnostics::Published;
use self::workspace::Workspace;

/// How long the client must be idle before its files are checked.
const DIAGNOSTICS_DELAY: Duration = Duration::from_millis(50);

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve(dialect: Option<Dialect>) -> Result<()> {
    let mut server = Server {
        messages: wire::listen(),
        stage: Stage::Uninitialized,
        workspace: Workspace::new(dialect),
        published: Published::default(),
    };
    server.run()?;
    ensure!(server.stage == Stage::ShutDown, "the editor left without shutting the server down");
    Ok(())
}

fn build_initialize_result() -> serde_json::Value {
    json!({
        "serverInfo": { "name": "qbide", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": {
                "openClose": true,
                "change": lsp::TextDocumentSyncKind::Full,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["."] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", ",", " "] },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "semanticTokensProvider": { "legend": colors::legend(), "full": true },
        },
    })
}

/// Asks the client to report changes to source and settings files.
fn build_watcher_registration() -> Request {
    const METHOD: &str = "workspace/didChangeWatchedFiles";
    let patterns = ["**/*.{bas,BAS,bi,BI,bm,BM,inc,INC,mak,MAK}", "**/basic.toml"];
    let options = json!({ "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) });
    let registration = json!({ "id": METHOD, "method": METHOD, "registerOptions": options });
    let params = json!({ "registrations": [registration] });
    Request::new(METHOD.to_owned().into(), "client/registerCapability".into(), params)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

struct Server {
    messages: Receiver<io::Result<Message>>,
    stage: Stage,
    workspace: Workspace,
    published: Published,
}

impl Server {
    fn run(&mut self) -> Result<()> {
        while let Some(message) = self.next_message()? {
            match message {
                Ok(Message::Request(request)) => wire::send(self.handle_request(&request))?,
                Ok(Message::Notification(it)) if it.method == "exit" => break,
                Ok(Message::Notification(it)) if it.method == "initialized" => {
                    if self.workspace.client.can_watch_files() {
                        wire::send(build_watcher_registration())?;
                    }
                }
                Ok(Message::Notification(it)) if self.stage == Stage::Serving => {
                    if let Err(error) = self.handle_notification(it) {
                        eprintln!("qbide: a notification was not understood: {error}");
                    }
                }
                Ok(Message::Notification(_) | Message::Response(_)) => {}
                Err(reason) => wire::refuse_unreadable(&reason)?,
            }
        }
        Ok(())
    }

    /// Publishes the diagnostics if there is a pause.
    fn next_message(&mut self) -> Result<Option<io::Result<Message>>> {
        if let Ok(message) = self.messages.recv_timeout(DIAGNOSTICS_DELAY) {
            return Ok(Some(message));
        }
        if self.stage == Stage::Serving {
            self.workspace.refresh();
            for mut params in self.published.changes(&self.workspace) {
                if !self.workspace.client.has_related_information() {
                    params.diagnostics.iter_mut().for_each(|it| it.related_information = None);
                }
                let method = lsp::LspNotificationMethod::TextDocumentPublishDiagnostics.into();
                wire::send(Notification::new(method, params))?;
            }
        }
        Ok(self.messages.recv().ok())
    }

    fn handle_notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        use lsp::LspNotificationMethod as Method;
        use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
        match Method::from(method.as_str()) {
            Method::TextDocumentDidOpen => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.set(opened.uri, opened.version, &opened.text);
            }
            Method::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params)?;
                if let Some(Whole(whole)) = content_changes.last() {
                    let uri = text_document.text_document_identifier.uri;
                    self.workspace.set(uri, text_document.version, &whole.text);
                }
            }
            Method::TextDocumentDidClose => {
                let closed = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                self.workspace.close(&closed.uri);
            }
            Method::TextDocumentDidSave | Method::WorkspaceDidChangeWatchedFiles => {
                self.workspace.forget_programs();
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_request(&mut self, request: &Request) -> Response {
        use lsp::LspRequestMethod as Method;
        match (self.stage, Method::from(request.method.as_str())) {
            (Stage::Uninitialized, Method::Initialize) => {
                self.stage = Stage::Serving;
                self.workspace.client = ClientCapabilities::new(&request.params);
                Response::new_ok(request.id.clone(), build_initialize_result())
            }
            (Stage::Uninitialized, _) => build_error_response(
                request,
                ErrorCode::ServerNotInitialized,
                "`initialize` comes first",
            ),
            (Stage::Serving, Method::Shutdown) => {
                self.stage = Stage::ShutDown;
                Response::new_ok(request.id.clone(), ())
            }
            (Stage::Serving, Method::Initialize) | (Stage::ShutDown, _) => {
                build_error_response(request, ErrorCode::InvalidRequest, "it is too late for that")
            }
            (Stage::Serving, _) => self.dispatch_request(request),
        }
    }

    fn dispatch_request(&mut self, request: &Request) -> Response {
        use lsp::LspRequestMethod as Method;
        // Edits must fit the disk even if a change has left a file's stamp as it was.
        if matches!(Method::from(request.method.as_str()), Method::TextDocumentRename) {
            self.workspace.forget_programs();
        }
        self.workspace.refresh();
        let context = RequestContext { workspace: &self.workspace, request };
        match Method::from(request.method.as_str()) {
            Method::TextDocumentCompletion => context.respond_with(handlers::complete),
            Method::TextDocumentHover => context.respond_with(handlers::describe),
            Method::TextDocumentSignatureHelp => context.respond_with(handlers::find_signature),
            Method::TextDocumentDefinition => context.respond_with(handlers::find_definition),
            Method::TextDocumentReferences => context.respond_with(references::find_references),
            Method::TextDocumentRename => context.respond_with(references::rename_symbol),
            Method::TextDocumentDocumentSymbol => context.respond_with(handlers::list_symbols),
            Method::TextDocumentFormatting => context.respond_with(handlers::format_document),
            Method::TextDocumentSemanticTokensFull => context.respond_with(colors::tokens),
            _ => build_error_response(
                request,
                ErrorCode::MethodNotFound,
                format!("no {} here", request.method),
            ),
        }
    }
}

struct RequestContext<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
}

impl RequestContext<'_> {
    fn respond_with<P: serde::de::DeserializeOwned, R: serde::Serialize>(
        self,
        handler: fn(&Workspace, P) -> Result<R>,
    ) -> Response {
        match P::deserialize(&self.request.params).map(|params| handler(self.workspace, params)) {
            Ok(Ok(result)) => Response::new_ok(self.request.id.clone(), result),
            Ok(Err(reason)) => {
                build_error_response(self.request, ErrorCode::RequestFailed, format!("{reason:#}"))
            }
            Err(reason) => build_error_response(self.request, ErrorCode::InvalidParams, reason),
        }
    }
}

fn build_error_response(request: &Request, code: ErrorCode, reason: impl ToString) -> Response {
    Response::new_err(request.id.clone(), code as i32, reason.to_string())
}
