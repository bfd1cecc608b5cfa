//! Semantic tokens: the IDE's colours.

use anyhow::Result;
use gen_lsp_types as lsp;
use qbide_compiler_core::services::{Highlight, highlight};

use super::places::units;
use super::workspace::Workspace;

const TYPES: [(Highlight, &str); 9] = [
    (Highlight::Keyword, "keyword"),
    (Highlight::Function, "function"),
    (Highlight::Name, "variable"),
    (Highlight::Number, "number"),
    (Highlight::String, "string"),
    (Highlight::Comment, "comment"),
    (Highlight::Metacommand, "macro"),
    (Highlight::Operator, "operator"),
    (Highlight::Label, "label"),
];

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend::new(TYPES.map(|(_, name)| name.into()).into(), Vec::new())
}

pub fn tokens(
    workspace: &Workspace,
    params: lsp::SemanticTokensParams,
) -> Result<lsp::SemanticTokens> {
    let part = workspace.part(&params.text_document)?;
    let (mut data, mut last_line) = (Vec::new(), 0);
    for (text, line) in part.source().text().split('\n').zip(0..) {
        let mut last_start = 0;
        for (range, color) in highlight(text, part.dialect()) {
            data.push(lsp::SemanticToken {
                delta_line: line - last_line,
                delta_start: units(&text[last_start..range.start]),
                length: units(&text[range.clone()]),
                token_type: TYPES.iter().take_while(|(other, _)| *other != color).count() as u32,
                token_modifiers_bitset: 0,
            });
            (last_line, last_start) = (line, range.start);
        }
    }
    Ok(lsp::SemanticTokens { result_id: None, data })
}
