//! The tasks that the model gives the compiler's threads, and their results.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use qbide_compiler_core::hir;

use crate::debugger::{Breakpoint, Build, Snapshot};
use crate::driver::{Checked, Job};

/// Identifies one state of all the inputs of a program.
pub type Revision = u64;

/// What an analysis is to yield besides the diagnostics.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct AnalysisNeeds {
    pub symbols: bool,
    pub code: bool,
}

/// The revision that a build is made from, and the time spent on it so far.
#[derive(Clone, Copy)]
pub struct BuildOrigin {
    pub revision: Revision,
    /// Later edits to the documents have greater versions.
    pub version: u64,
    pub took: Duration,
}

pub struct AnalysisRequest {
    pub origin: BuildOrigin,
    pub job: Job,
    pub needs: AnalysisNeeds,
    /// Code that is built for them runs at full speed up to the first.
    pub breakpoints: Vec<Breakpoint>,
}

pub struct Analysed {
    pub checked: Box<Checked>,
    pub has_symbols: bool,
    /// Whether there is a program. In the classic dialects there may be, in spite of errors.
    pub can_run: bool,
    pub pending_build: Option<Box<PendingBuild>>,
}

pub struct PendingBuild {
    pub origin: BuildOrigin,
    pub snapshot: Snapshot,
    pub program: hir::Program,
    pub source_bytes: usize,
}

#[derive(Clone)]
pub struct Built {
    pub origin: BuildOrigin,
    pub build: Build,
}

pub enum CompilerEvent {
    Analysed(Revision, Result<Analysed>),
    Built(Revision, Result<Built>),
    /// A program that stands in for the user's, for the Immediate window.
    Placeholder(Result<Built>),
    /// The file that Make EXE wrote, and its notes.
    Made(PathBuf, Result<Vec<String>>),
}

pub enum CompilerTask {
    /// It supersedes any earlier analysis that has not started.
    Analyse(Box<AnalysisRequest>),
    /// It supersedes any earlier build that has not started.
    Build(Box<PendingBuild>),
    BuildPlaceholder(BuildOrigin, Box<Job>),
    /// Writes an executable to the path.
    Make(Box<Job>, PathBuf),
    /// Frees a large value, which would take longer than a key may wait.
    Discard(Box<dyn Send>),
}
