//! The front end's one entry point: sources in, diagnostics and a typed program out.

use std::cell::OnceCell;

use bumpalo::Bump;
use qbide_abi::manifest::{ChainEntryPoint, Dialect};

use crate::load::{self, Loader};
pub use crate::sema::Analysis;
use crate::sema::session::Session;
use crate::sema::{self, Checked};
use crate::source::{Encoding, FileId, Includes, SourceFile, Sources};
use crate::syntax;
use crate::syntax::ast::{Lines, Stmt};

#[derive(Clone, Debug)]
pub struct Request {
    pub main: SourceFile,
    /// More source files of the same program.
    pub modules: Vec<SourceFile>,
    /// Each module that was not found, and the name of the file that lists it.
    pub missing_modules: Vec<(String, String)>,
    /// For each CHAIN MERGE so far: a file to lay over the main one, and the lines to delete first.
    pub overlays: Vec<(SourceFile, Option<Lines>)>,
    /// How an interpreter's CHAIN enters the program, if one does.
    pub entrance: Option<ChainEntryPoint>,
    /// From `--dialect`; it overrides a `$DIALECT` line.
    pub dialect: Option<Dialect>,
    /// From `basic.toml`; a `$DIALECT` line overrides it.
    pub project_dialect: Option<Dialect>,
    /// From `basic.toml`; the encoding of string values, unless a `$STRINGS` line overrides it.
    pub encoding: Option<Encoding>,
    /// Whether to fill in [`Analysis::symbols`], which a build does not need.
    pub symbols: bool,
}

impl Request {
    pub fn new(main: SourceFile) -> Self {
        Self {
            main,
            modules: Vec::new(),
            missing_modules: Vec::new(),
            overlays: Vec::new(),
            entrance: None,
            dialect: None,
            project_dialect: None,
            encoding: None,
            symbols: false,
        }
    }

    /// Checks the program, and calls `work` with a session for checking more code against it.
    /// If the program cannot run, the error value is its analysis.
    pub fn with_session<T>(
        self,
        includes: &dyn Includes,
        work: impl FnOnce(&mut Session) -> T,
    ) -> Result<T, Box<Analysis>> {
        let (arena, modules) = (Bump::new(), OnceCell::new());
        let checked = check(self, includes, true, &arena, &modules);
        match checked.can_run() {
            true => Ok(work(&mut Session::new(checked, &arena, includes))),
            false => Err(Box::new(checked.into_analysis())),
        }
    }
}

/// Checks a program. Any input gives an analysis.
pub fn analyze(request: Request, includes: &dyn Includes) -> Analysis {
    check(request, includes, false, &Bump::new(), &OnceCell::new()).into_analysis()
}

/// The arena and `modules` start empty, and hold the syntax that the checker refers to.
fn check<'a>(
    request: Request,
    includes: &dyn Includes,
    retains_scopes: bool,
    arena: &'a Bump,
    modules: &'a OnceCell<Vec<Vec<Stmt<'a>>>>,
) -> Checked<'a> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let files = std::iter::once(request.main).chain(request.modules);
    let files: Vec<_> = files.map(|file| sources.add(file)).collect();
    let overlays = request.overlays.into_iter().map(|(file, deleted)| (sources.add(file), deleted));
    let overlays: Vec<_> = overlays.collect();
    let declared = syntax::declared_strings(&sources[FileId::MAIN]).unwrap_or_else(|error| {
        diagnostics.push(*error);
        None
    });
    let missing = request.missing_modules.iter();
    diagnostics.extend(missing.map(|(name, list_name)| load::warn_missing_module(name, list_name)));
    let named = load::Named { flag: request.dialect, project: request.project_dialect };
    let mut loader = Loader::new(arena, &mut sources, includes, &mut diagnostics);
    let (dialect, loaded) = loader.program(&files, &overlays, named);
    let options = sema::Options {
        config: dialect.config(),
        encoding: declared.or(request.encoding),
        collects_symbols: request.symbols,
        retains_scopes,
        entrance: request.entrance,
    };
    sema::check(sources, modules.get_or_init(|| loaded), options, &diagnostics)
}
