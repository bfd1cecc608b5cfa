//! Request handlers, each a call of one of the compiler's services.

use std::ops::Range;

use anyhow::Result;
use gen_lsp_types::{self as lsp, CompletionItemKind};
use qbide_compiler_core::services::{self, CompletionKind, Highlight, Position};
use qbide_compiler_core::symbols::SymbolKind;
use serde_json::json;

use super::places::{self, units};
use super::workspace::{Part, Workspace};
use crate::help;

/// How wide a help page is laid out for a hover.
const HELP_WIDTH: usize = 72;

/// The document, the cursor and the text of its line.
pub fn resolve_position<'a>(
    workspace: &'a Workspace,
    params: &lsp::TextDocumentPositionParams,
) -> Result<(Part<'a>, Position, &'a str)> {
    let part = workspace.part(&params.text_document)?;
    let position = places::position(part.source(), params.position);
    Ok((part, position, places::line(part.source(), position.line)))
}

pub fn complete(
    workspace: &Workspace,
    params: lsp::CompletionParams,
) -> Result<lsp::CompletionList> {
    let (part, position, line) =
        resolve_position(workspace, &params.text_document_position_params)?;
    let found = part.view().complete(line, position);
    let [start, end] = [found.start_column, position.column]
        .map(|column| places::point(part.source(), Position { column, ..position }));
    let items = found.items.into_iter().enumerate().map(|(index, item)| lsp::CompletionItem {
        label: item.text.clone(),
        kind: Some(match item.kind {
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::Symbol(kind) => {
                workspace.client.select_completion_kind(get_lsp_kinds(kind).0)
            }
        }),
        detail: Some(item.detail),
        sort_text: Some(format!("{index:04}")),
        text_edit: Some(lsp::TextEdit::new(lsp::Range::new(start, end), item.text).into()),
        ..Default::default()
    });
    // A long list is cut short, so another letter may bring other items.
    Ok(lsp::CompletionList { is_incomplete: true, items: items.collect(), ..Default::default() })
}

fn get_lsp_kinds(kind: SymbolKind) -> (CompletionItemKind, lsp::SymbolKind) {
    use CompletionItemKind as Item;
    use lsp::SymbolKind as Symbol;
    match kind {
        SymbolKind::Variable => (Item::Variable, Symbol::Variable),
        SymbolKind::Array => (Item::Variable, Symbol::Array),
        SymbolKind::Constant => (Item::Constant, Symbol::Constant),
        SymbolKind::Sub | SymbolKind::Function => (Item::Function, Symbol::Function),
        SymbolKind::Type => (Item::Struct, Symbol::Struct),
        SymbolKind::Field => (Item::Field, Symbol::Field),
        SymbolKind::Label => (Item::Reference, Symbol::Key),
    }
}

/// A name's declaration, or a keyword's help.
pub fn describe(workspace: &Workspace, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
    let (part, position, line) =
        resolve_position(workspace, &params.text_document_position_params)?;
    let help = || {
        let mut colors = services::highlight(line, part.dialect()).into_iter();
        let (_, color) = colors.find(|(range, _)| range.contains(&position.column))?;
        let has_page = matches!(color, Highlight::Keyword | Highlight::Function);
        help::at_cursor(line, position.column).filter(|_| has_page).map(summary)
    };
    let plain = |text| lsp::MarkupContent::new(lsp::MarkupKind::PlainText, text).into();
    Ok(part.view().describe(position).or_else(help).map(|text| lsp::Hover::new(plain(text), None)))
}

/// A page up to its first example.
fn summary(page: &help::Page) -> String {
    let lines = page.lines(HELP_WIDTH).into_iter().take_while(|line| line.example.is_none());
    let text = |line: help::Line| line.spans.into_iter().map(|span| span.text).collect::<String>();
    format!("{}\n\n{}", page.title, lines.map(text).collect::<Vec<_>>().join("\n").trim_end())
}

pub fn find_signature(
    workspace: &Workspace,
    params: lsp::SignatureHelpParams,
) -> Result<Option<lsp::SignatureHelp>> {
    let (part, position, line) =
        resolve_position(workspace, &params.text_document_position_params)?;
    Ok(part.view().signature(line, position).map(|services::Signature { text, active }| {
        // The argument that is due is the only one that needs naming.
        let build_label = |range: Range<usize>| match workspace.client.has_label_offsets() {
            true => (units(&text[..range.start]), units(&text[..range.end])).into(),
            false => text[range].into(),
        };
        let active_index = active.as_ref().map(|_| 0.into());
        let parameters =
            active.map(|it| vec![lsp::ParameterInformation::new(build_label(it), None)]);
        let signature = lsp::SignatureInformation::new(text, None, parameters, None);
        lsp::SignatureHelp::new(vec![signature], Some(0), active_index)
    }))
}

pub fn find_definition(
    workspace: &Workspace,
    params: lsp::DefinitionParams,
) -> Result<Option<lsp::Location>> {
    let (part, position, _) = resolve_position(workspace, &params.text_document_position_params)?;
    Ok(part
        .view()
        .definition(position)
        .and_then(|found| workspace.locator(part.checked).locate(found)))
}

pub fn list_symbols(
    workspace: &Workspace,
    params: lsp::DocumentSymbolParams,
) -> Result<Vec<serde_json::Value>> {
    let (part, client) = (workspace.part(&params.text_document)?, &workspace.client);
    let symbol = |item: services::Item| {
        let [range, heading] = [item.last_line, item.first_line]
            .map(|last| places::whole_lines(part.source(), item.first_line, last));
        let (detail, kind) =
            (Some(item.description), client.select_symbol_kind(get_lsp_kinds(item.kind).1));
        if client.has_hierarchical_symbols() {
            json!(lsp::DocumentSymbol::new(
                item.name, detail, kind, None, None, range, heading, None
            ))
        } else {
            let location = lsp::Location::new(params.text_document.uri.clone(), range);
            json!({ "name": item.name, "kind": kind, "location": location })
        }
    };
    Ok(part.view().outline().into_iter().map(symbol).collect())
}

/// An edit for each line that changes, from its first change on, so that line ends and marks stay as they are.
pub fn format_document(
    workspace: &Workspace,
    params: lsp::DocumentFormattingParams,
) -> Result<Vec<lsp::TextEdit>> {
    let part = workspace.part(&params.text_document)?;
    let (file, text) = (part.source(), part.source().text());
    let formatted = part.checked.format_text(text)?;
    let lines = text.split('\n').zip(formatted.split('\n')).enumerate();
    let edit = |(line, (old, new)): (usize, (&str, &str))| {
        let common_length =
            old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let start = old.floor_char_boundary(common_length);
        let [from, to] =
            [start, old.len()].map(|column| places::point(file, Position { line, column }));
        (old != new).then(|| lsp::TextEdit::new(lsp::Range::new(from, to), new[start..].into()))
    };
    Ok(lines.filter_map(edit).collect())
}
