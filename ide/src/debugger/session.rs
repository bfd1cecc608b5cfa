//! Starting a debuggee that has no program yet, for the REPL and the Jupyter kernel.

use anyhow::{Context, Result};
use qbide_compiler_core::backend::Backend;
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::{Encoding, SourceFile};

use super::{Build, Debuggee, Event, Snapshot, SpawnOptions, Start, Streams};
use crate::driver::Job;
use crate::project::Project;

/// The settings for compiling and running source text that is in no file.
pub struct SessionLauncher {
    /// The file name that messages give the text, in the current directory.
    pub name: &'static str,
    pub project: Project,
    pub dialect: Dialect,
}

impl SessionLauncher {
    pub fn create_job(&self, source: SourceFile) -> Job {
        let main = std::path::absolute(self.name).unwrap_or_else(|_| self.name.into());
        let buffers = vec![(main.clone(), source)];
        let (project, dialect) = (self.project.clone(), Some(self.dialect));
        Job { main, project, dialect, buffers, fixed_modules: None }
    }

    /// The first event is [`Event::Ended`].
    pub fn spawn_debuggee(
        &self,
        streams: Streams,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Debuggee> {
        let job = self.create_job(SourceFile::from_text(self.name, "", Encoding::Utf8));
        let checked = job.analyze(false)?;
        let program = checked.analysis.program.as_ref().expect("an empty source has no errors");
        let build = Build::new(&mut Backend::default(), Snapshot::of(&job, &checked), program);
        let launcher = job.launcher(build.executable(), &self.project.settings, &[])?;
        let options = SpawnOptions { streams, ..SpawnOptions::default() };
        Debuggee::spawn(build, Start::Idle, &launcher, options, on_event)
            .context("cannot start the program")
    }
}
