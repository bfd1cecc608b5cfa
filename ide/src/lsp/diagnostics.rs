//! Errors and warnings, sent for each file whose own have changed.

use std::collections::HashMap;

use gen_lsp_types::{self as lsp, DiagnosticSeverity, Uri};
use qbide_compiler_core::diagnostic::{Diagnostic, Label};
use qbide_compiler_core::services::Location;

use super::workspace::Workspace;
use crate::driver::Checked;

/// What the editor was last told of each file, and the version that it was told of.
#[derive(Default)]
pub struct Published(HashMap<Uri, (Option<i32>, Vec<lsp::Diagnostic>)>);

impl Published {
    pub fn changes(&mut self, workspace: &Workspace) -> Vec<lsp::PublishDiagnosticsParams> {
        let now = Self::of(workspace);
        let before = std::mem::replace(self, now).0;
        let none = (None, Vec::new());
        let cleared = before.keys().filter(|uri| !self.0.contains_key(uri)).map(|uri| (uri, &none));
        let changed = self.0.iter().filter(|&(uri, now)| before.get(uri) != Some(now));
        let params = |(uri, (version, all)): (&Uri, &(_, Vec<_>))| {
            lsp::PublishDiagnosticsParams::new(uri.clone(), *version, all.clone())
        };
        changed.chain(cleared).map(params).collect()
    }

    fn of(workspace: &Workspace) -> Self {
        let mut files = HashMap::new();
        for document in &workspace.documents {
            let trouble = document.trouble.iter().map(|why| plain(why.clone(), true));
            files.insert(document.uri.clone(), (Some(document.version), trouble.collect()));
        }
        for checked in &workspace.programs {
            let diagnostics = checked.analysis.diagnostics.iter();
            for (uri, diagnostic) in diagnostics.filter_map(|it| convert(it, checked, workspace)) {
                let (_, all): &mut (_, Vec<_>) = files.entry(uri).or_default();
                // Two programs may include one file.
                if !all.contains(&diagnostic) {
                    all.push(diagnostic);
                }
            }
        }
        Self(files)
    }
}

fn plain(message: String, is_error: bool) -> lsp::Diagnostic {
    let severity = if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
    let (severity, source) = (Some(severity), Some("qbide".into()));
    lsp::Diagnostic { severity, source, message: message.into(), ..Default::default() }
}

fn convert(
    diagnostic: &Diagnostic,
    checked: &Checked,
    workspace: &Workspace,
) -> Option<(Uri, lsp::Diagnostic)> {
    let mut locator = workspace.locator(checked);
    let mut locate = |span| locator.locate(Location::of(span, &checked.analysis));
    let related = |Label { span, text }: &Label| {
        Some(lsp::DiagnosticRelatedInformation::new(locate(*span)?, text.clone()))
    };
    let related_information = Some(diagnostic.labels.iter().filter_map(related).collect());
    let mut message = diagnostic.message.clone();
    message.extend(diagnostic.detail.iter().flat_map(|detail| [": ", detail]));
    message.extend(diagnostic.hint.iter().flat_map(|hint| ["\n", hint]));
    let lsp::Location { uri, range } = locate(diagnostic.span)?;
    let plain = plain(message, diagnostic.is_error());
    let code = Some(lsp::Code::String(diagnostic.code.id().into()));
    Some((uri, lsp::Diagnostic { range, code, related_information, ..plain }))
}
