//! Parses each module, with the statements of every `$INCLUDE` in its place and without those that
//! `$IF` excludes, and settles the dialect on the way.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::dialect::Dialect;
use crate::source::{Encoding, FileId, Includes, MAX_BYTES, SourceFile, Sources, Span};
use crate::syntax::ast::{Directive, ModuleItem, Stmt, StmtKind};
use crate::syntax::{
    Lines, Listing, Precompiler, declared_dialect, dialect_detection, find_bare_labels, find_calls,
    parse, parse_without_prefixes,
};

const QB_BI: &str = include_str!("qb.bi");
const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 10_000;

/// What names a dialect from outside the source.
#[derive(Clone, Copy)]
pub struct Named {
    /// It overrides a `$DIALECT` line.
    pub flag: Option<Dialect>,
    /// A `$DIALECT` line overrides it.
    pub project: Option<Dialect>,
}

/// A file that CHAIN MERGE lays over the main one, after deleting some lines.
pub type Overlay = (FileId, Option<Lines>);

/// A module, as its files are read.
struct Expansion<'a> {
    dialect: Dialect,
    directives: Vec<Stmt<'a>>,
    statements: Vec<Stmt<'a>>,
}

pub struct Loader<'a, 'l> {
    arena: &'a Bump,
    sources: &'l mut Sources,
    includes: &'l dyn Includes,
    diagnostics: &'l mut Vec<Diagnostic>,
    /// The files being read, outermost first.
    open: Vec<FileId>,
    precompiler: Precompiler,
    /// A `$NOPREFIX` has been read.
    omits_prefixes: bool,
    /// The files with `$INCLUDEONCE` that have been read.
    included_once: FxHashSet<FileId>,
    included_files: usize,
    included_bytes: usize,
    embedded_bytes: usize,
}

impl<'a, 'l> Loader<'a, 'l> {
    pub fn new(
        arena: &'a Bump,
        sources: &'l mut Sources,
        includes: &'l dyn Includes,
        diagnostics: &'l mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            arena,
            sources,
            includes,
            diagnostics,
            open: Vec::new(),
            precompiler: Precompiler::default(),
            omits_prefixes: false,
            included_once: FxHashSet::default(),
            included_files: 0,
            included_bytes: 0,
            embedded_bytes: 0,
        }
    }

    /// The dialect, and the statements of each of the `files`, of which the first is the main one.
    pub fn program(
        &mut self,
        files: &[FileId],
        overlays: &[Overlay],
        named: Named,
    ) -> (Dialect, Vec<Vec<Stmt<'a>>>) {
        let declared = declared_dialect(&self.sources[FileId::MAIN]).unwrap_or_else(|unknown| {
            self.diagnostics.push(*unknown);
            None
        });
        // Only QuickBASIC has modules, and only an interpreter merges.
        let implied = (files.len() > 1).then_some(Dialect::Qb45);
        let implied = implied.or(overlays.first().map(|_| Dialect::Gw));
        let selected = named.flag.or(declared).or(named.project).or(implied);
        let diagnostic_count = self.diagnostics.len();
        let (dialect, main) = match selected {
            Some(dialect) => (dialect, self.parse(FileId::MAIN, dialect)),
            None => {
                let text = self.text(FileId::MAIN);
                dialect_detection::detect_dialect(
                    (FileId::MAIN, &self.sources[FileId::MAIN]),
                    text,
                    self.arena,
                    self.diagnostics,
                )
            }
        };
        let mut modules = vec![self.finish(FileId::MAIN, main, overlays, dialect)];
        let mut included = self.sources.iter().skip(1).map(|(_, file)| file.text());
        if selected.is_none()
            && dialect == Dialect::Qb45
            && included.any(dialect_detection::indicates_qb64)
        {
            drop(included);
            self.diagnostics.truncate(diagnostic_count);
            let mut loader = Loader::new(self.arena, self.sources, self.includes, self.diagnostics);
            return (Dialect::Qb64, vec![loader.module(FileId::MAIN, Dialect::Qb64)]);
        }
        drop(included);
        modules.extend(files[1..].iter().map(|&file| self.module(file, dialect)));
        (dialect, modules)
    }

    pub fn module(&mut self, file: FileId, dialect: Dialect) -> Vec<Stmt<'a>> {
        let parsed = self.parse(file, dialect);
        self.finish(file, parsed, &[], dialect)
    }

    fn text(&mut self, file: FileId) -> &'a str {
        let source = &self.sources[file];
        if let Some(why) = &source.unreadable {
            let span = Span { file, start: 0, end: 0 };
            self.diagnostics
                .push(Diagnostic::error(DiagnosticCode::NotBasicSource, span).argument(why));
        }
        self.arena.alloc_str(source.text())
    }

    fn parse(&mut self, file: FileId, dialect: Dialect) -> Vec<Stmt<'a>> {
        let parse = if self.omits_prefixes { parse_without_prefixes } else { parse };
        parse(file, self.text(file), self.arena, dialect)
    }

    fn finish(
        &mut self,
        file: FileId,
        parsed: Vec<Stmt<'a>>,
        overlays: &[Overlay],
        dialect: Dialect,
    ) -> Vec<Stmt<'a>> {
        if dialect.config().is_interpreted() {
            return self.by_number(parsed, overlays, dialect);
        }
        let mut statements = self.expand_module(file, parsed, dialect);
        find_calls(&mut statements, self.arena);
        find_bare_labels(&mut statements, self.arena, dialect);
        statements
    }

    fn by_number(
        &mut self,
        parsed: Vec<Stmt<'a>>,
        overlays: &[Overlay],
        dialect: Dialect,
    ) -> Vec<Stmt<'a>> {
        if overlays.is_empty() && Listing::is_in_order(&parsed) {
            return parsed;
        }
        let merged: Vec<_> = overlays.iter().map(|&(file, _)| self.parse(file, dialect)).collect();
        let mut listing = Listing::default();
        listing.enter(&parsed, self.diagnostics);
        for (statements, &(_, deleted)) in merged.iter().zip(overlays) {
            deleted.inspect(|&lines| listing.delete(lines));
            listing.enter(statements, self.diagnostics);
        }
        listing.statements()
    }

    /// The module's directives, and then its active statements with those of its includes.
    fn expand_module(
        &mut self,
        file: FileId,
        parsed: Vec<Stmt<'a>>,
        dialect: Dialect,
    ) -> Vec<Stmt<'a>> {
        let needs_expansion = |statement: &Stmt| {
            matches!(
                statement.kind,
                StmtKind::Directive(_) | StmtKind::ModuleItem(ModuleItem::Include(_))
            )
        };
        if !parsed.iter().any(needs_expansion) {
            return parsed;
        }
        let statements = Vec::with_capacity(parsed.len());
        let mut module = Expansion { dialect, directives: Vec::new(), statements };
        self.expand_file(file, parsed, &mut module);
        self.precompiler.finish(self.diagnostics);
        module.statements.splice(..0, module.directives);
        module.statements
    }

    fn expand_file(&mut self, file: FileId, parsed: Vec<Stmt<'a>>, module: &mut Expansion<'a>) {
        self.open.push(file);
        for statement in parsed {
            if !self.precompiler.visit(&statement, self.diagnostics) {
                continue;
            }
            match statement.kind {
                StmtKind::Directive(Directive::IncludeOnce) => {
                    self.included_once.insert(file);
                }
                StmtKind::Directive(Directive::Embed { file, handle }) => {
                    let error = self.embed_file(file, handle, statement.span).err();
                    self.diagnostics.extend(error.map(|it| *it));
                }
                StmtKind::Directive(Directive::NoPrefix) => self.omits_prefixes = true,
                StmtKind::Directive(_) => module.directives.push(statement),
                StmtKind::ModuleItem(ModuleItem::Include(name)) => {
                    match self.include(name, statement.span, module.dialect) {
                        Ok(file) => {
                            let parsed = self.parse(file, module.dialect);
                            self.expand_file(file, parsed, module);
                        }
                        Err(diagnostic) => self.diagnostics.extend(diagnostic.map(|it| *it)),
                    }
                }
                _ => module.statements.push(statement),
            }
        }
        self.open.pop();
    }

    /// Fails with no diagnostic past a limit that has been reported, and for a file that
    /// `$INCLUDEONCE` excludes.
    fn include(
        &mut self,
        name: &str,
        span: Span,
        dialect: Dialect,
    ) -> Result<FileId, Option<Box<Diagnostic>>> {
        let error = |code, detail| Some(Box::new(Diagnostic::error(code, span).detail(detail)));
        if self.is_over_limit() {
            return Err(None);
        }
        let found = self.includes.read(name, &self.sources[span.file]);
        let source = found.or_else(|why| built_in(name).ok_or(why));
        let source =
            source.map_err(|why| error(DiagnosticCode::FileNotFound, format!("{name}: {why}")))?;
        let known = self.sources.iter().find(|(_, known)| known.name == source.name).map(|it| it.0);
        if known.is_some_and(|file| self.included_once.contains(&file)) {
            return Err(None);
        }
        self.included_files += 1;
        self.included_bytes += source.text().len();
        // With directives a file may be entered again, and end the recursion by an `$IF`.
        let open_count = self.open.iter().filter(|&&file| Some(file) == known).count();
        if open_count > usize::from(dialect.config().syntax.has_directives) {
            let detail = format!("{} includes itself, so this is a cycle", source.name);
            return Err(error(DiagnosticCode::IncludeCycle, detail));
        }
        if self.is_over_limit() || self.open.len() > MAX_DEPTH {
            let detail = format!(
                "a program may include {MAX_INCLUDES} files, {MAX_DEPTH} deep, of {} MB in all",
                MAX_BYTES >> 20
            );
            return Err(error(DiagnosticCode::TooManyFiles, detail));
        }
        Ok(known.unwrap_or_else(|| self.sources.add(source)))
    }

    fn embed_file(&mut self, name: &str, handle: &str, span: Span) -> Result<(), Box<Diagnostic>> {
        let error = |code, detail| Box::new(Diagnostic::error(code, span).detail(detail));
        if self.sources.embedded_files.contains_key(handle) {
            let detail = format!("another $EMBED has the handle '{handle}'");
            return Err(error(DiagnosticCode::DuplicateDefinition, detail));
        }
        let contents = match self.embedded_bytes {
            ..=MAX_BYTES => self.includes.read_bytes(name, &self.sources[span.file]),
            _ => Ok(Vec::new()),
        };
        // The handle is defined even after an error, so that its uses report no second one.
        let stored = self.sources.embedded_files.entry(handle.into()).or_default();
        let contents = contents
            .map_err(|why| error(DiagnosticCode::FileNotFound, format!("{name}: {why}")))?;
        self.embedded_bytes += contents.len();
        if self.embedded_bytes > MAX_BYTES {
            let detail = format!("a program may embed {} MB in all", MAX_BYTES >> 20);
            return Err(error(DiagnosticCode::OutOfMemory, detail));
        }
        *stored = contents.into();
        Ok(())
    }

    fn is_over_limit(&self) -> bool {
        self.included_files > MAX_INCLUDES || self.included_bytes > MAX_BYTES
    }
}

/// It is only a warning, since the program may call nothing in the module `name`.
pub fn warn_missing_module(name: &str, list_name: &str) -> Diagnostic {
    let span = Span { file: FileId::MAIN, start: 0, end: 0 };
    Diagnostic::new(Severity::Caution, DiagnosticCode::ModuleNotFound, span)
        .argument(name)
        .detail(format!("{list_name} lists it as a module of this program"))
        .hint(format!("put the file beside {list_name}, or delete its line there"))
}

/// QB.BI came with QuickBASIC, so programs name it by wherever that was installed.
fn built_in(path: &str) -> Option<SourceFile> {
    let name = path.rsplit(['\\', '/', ':']).next()?;
    let is_known = ["QB.BI", "QBX.BI"].iter().any(|known| known.eq_ignore_ascii_case(name));
    is_known.then(|| SourceFile::from_text("QB.BI", QB_BI, Encoding::Utf8))
}
