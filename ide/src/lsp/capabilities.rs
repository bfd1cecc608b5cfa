//! The client's optional capabilities. The protocol forbids a feature that it did not declare.

use gen_lsp_types::{CompletionItemKind, SymbolKind};
use serde::Serialize;
use serde_json::{Value, json};

/// A client that declares no `valueSet` knows the symbol and completion kinds up to this one.
const MAX_BASIC_KIND: u64 = 18;

/// They are looked up by JSON pointer, so an unknown or malformed one cannot fail `initialize`.
#[derive(Default)]
pub struct ClientCapabilities(Value);

impl ClientCapabilities {
    pub fn new(initialize_params: &Value) -> Self {
        Self(initialize_params["capabilities"].clone())
    }

    pub fn can_watch_files(&self) -> bool {
        self.is_enabled("/workspace/didChangeWatchedFiles/dynamicRegistration")
    }

    pub fn has_label_offsets(&self) -> bool {
        self.is_enabled(
            "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
        )
    }

    pub fn has_hierarchical_symbols(&self) -> bool {
        self.is_enabled("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport")
    }

    pub fn has_related_information(&self) -> bool {
        self.is_enabled("/textDocument/publishDiagnostics/relatedInformation")
    }

    /// `kind`, or one that every client knows.
    pub fn select_symbol_kind(&self, kind: SymbolKind) -> SymbolKind {
        match kind {
            _ if self.knows_kind("/textDocument/documentSymbol/symbolKind/valueSet", &kind) => kind,
            SymbolKind::Struct => SymbolKind::Class,
            _ => SymbolKind::Constant,
        }
    }

    /// `kind`, or one that every client knows.
    pub fn select_completion_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        const VALUE_SET: &str = "/textDocument/completion/completionItemKind/valueSet";
        match kind {
            _ if self.knows_kind(VALUE_SET, &kind) => kind,
            CompletionItemKind::Struct => CompletionItemKind::Class,
            _ => CompletionItemKind::Value,
        }
    }

    /// A client that declares a `valueSet` also promises to tolerate kinds outside it.
    fn knows_kind(&self, value_set: &str, kind: &impl Serialize) -> bool {
        self.0.pointer(value_set).is_some_and(Value::is_array)
            || json!(kind).as_u64().is_some_and(|number| number <= MAX_BASIC_KIND)
    }

    fn is_enabled(&self, pointer: &str) -> bool {
        self.0.pointer(pointer) == Some(&Value::Bool(true))
    }
}
