//! A debuggable executable, and a snapshot of the source that it was built from.

use std::path::Path;
use std::sync::Arc;

use qbide_compiler_core::backend::Backend;
use qbide_compiler_core::hir::Program;
use qbide_compiler_core::jit::AotDebugInfo;
use qbide_compiler_core::link::Executable;

use super::{Breakpoint, BreakpointSet};
use crate::driver::{Checked, Job};
use crate::project::is_same_file;

/// A job with every one of its sources in a buffer, so that later changes to the files cannot
/// affect it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) job: Job,
    breakpoints: Vec<Breakpoint>,
}

impl Snapshot {
    pub fn of(job: &Job, checked: &Checked) -> Self {
        let sources = checked.analysis.sources.iter();
        let buffers =
            sources.filter_map(|(id, file)| Some((checked.path(id)?.to_owned(), file.clone())));
        let (main, project) = (job.main.clone(), job.project.clone());
        let (buffers, fixed_modules) = (buffers.collect(), Some(checked.list_modules()));
        let job = Job { main, project, dialect: job.dialect, buffers, fixed_modules };
        Self { job, breakpoints: Vec::new() }
    }

    /// A build that knows the breakpoints runs at full speed until it comes to one.
    pub fn with_breakpoints(self, breakpoints: Vec<Breakpoint>) -> Self {
        Self { breakpoints, ..self }
    }

    /// The path of the file that messages call `name`.
    pub(super) fn find_path(&self, name: &str) -> Option<&Path> {
        self.job.buffers.iter().find(|(_, file)| file.name == name).map(|(path, _)| path.as_path())
    }

    pub(super) fn find_name(&self, path: &Path) -> Option<&str> {
        self.job
            .buffers
            .iter()
            .find(|(known, _)| is_same_file(known, path))
            .map(|(_, file)| &*file.name)
    }
}

#[derive(Clone)]
pub struct Build {
    executable: Arc<Executable>,
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) built: Arc<AotDebugInfo>,
}

impl Build {
    /// `program` is that of the snapshot.
    pub fn new(backend: &mut Backend, snapshot: Snapshot, program: &Program) -> Self {
        let lines = snapshot.breakpoints.iter().filter_map(|Breakpoint { file, line, .. }| {
            let name = snapshot.find_name(file)?;
            Some((program.files.iter().position(|it| it == name)? as u32, *line))
        });
        backend.speed = snapshot.job.project.settings.speed;
        let (executable, built) = backend.build_debuggable(program, &Vec::from_iter(lines));
        Self { executable: executable.into(), snapshot: snapshot.into(), built: built.into() }
    }

    pub fn executable(&self) -> &Executable {
        &self.executable
    }

    pub fn job(&self) -> &Job {
        &self.snapshot.job
    }

    /// Whether its code traps wherever any of these could pause it.
    pub(super) fn has_traps_for(&self, breakpoint_set: &BreakpointSet) -> bool {
        let is_known = |requested: &Breakpoint| {
            self.snapshot
                .breakpoints
                .iter()
                .any(|it| (&it.file, it.line) == (&requested.file, requested.line))
        };
        breakpoint_set.watchpoints.is_empty()
            && !breakpoint_set.on_errors
            && breakpoint_set.breakpoints.iter().all(is_known)
    }
}
