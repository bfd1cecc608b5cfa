//! A program that has been checked, and the files that it was read from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, ensure};
use qbide_compiler_core::diagnostic::DiagnosticCode;
use qbide_compiler_core::hir::Program;
use qbide_compiler_core::source::{FileId, NoIncludes, SourceFile};
use qbide_compiler_core::{Analysis, Request, analyze, services};

#[derive(Debug)]
pub struct Checked {
    pub analysis: Analysis,
    /// The first so many sources are modules, and the rest are included or merged files.
    pub(super) module_count: usize,
    /// By the names that messages give them. Files that were looked for in vain are here too.
    pub(super) paths: BTreeMap<String, PathBuf>,
    /// See [`super::Job::get_root`].
    pub(super) root: PathBuf,
}

impl Checked {
    /// In `gw` and `coco` there may be a program all the same, which raises each when reached.
    pub fn has_errors(&self) -> bool {
        self.analysis.diagnostics.iter().any(|diagnostic| diagnostic.is_error())
    }

    /// The program, or its first error in one line.
    pub fn program(&self) -> Result<&Program> {
        self.analysis.program.as_ref().ok_or_else(|| first_error(&self.analysis))
    }

    /// Formats `text`, which is one of the program's files. Fails if the result would be taken for
    /// another dialect, as a TRS-80 listing can be once its keywords are spaced.
    pub fn format_text(&self, text: &str) -> Result<String> {
        let Analysis { dialect, encoding, diagnostics, .. } = &self.analysis;
        let formatted = services::format(text, *dialect);
        if diagnostics.iter().any(|diagnostic| diagnostic.code == DiagnosticCode::Trs80Listing) {
            let request = Request::new(SourceFile::from_text("", &*formatted, *encoding));
            ensure!(
                analyze(request, &NoIncludes).dialect == *dialect,
                "the result would not be read as a TRS-80 listing; first add a line '$DIALECT: coco"
            );
        }
        Ok(formatted)
    }

    /// A built-in include file has none.
    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.paths.get(&self.analysis.sources[file].name).map(PathBuf::as_path)
    }

    /// The modules other than the main one.
    pub fn list_modules(&self) -> Vec<PathBuf> {
        let modules = self.analysis.sources.iter().take(self.module_count).skip(1);
        modules.filter_map(|(file, _)| Some(self.path(file)?.to_owned())).collect()
    }

    /// The files whose change, or arrival, would change the program.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values().map(PathBuf::as_path)
    }
}

/// In one line.
pub fn first_error(analysis: &Analysis) -> Error {
    let Some(error) = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
        return anyhow!("the program has errors");
    };
    let (file, at) =
        (&analysis.sources[error.span.file].name, analysis.sources.position(error.span));
    anyhow!("{file}:{}:{}: {}", at.line, at.column, error.message)
}
