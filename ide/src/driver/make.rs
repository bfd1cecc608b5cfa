//! Building a program into a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use qbide_compiler_core::backend::{Backend, Emit, Options};

use super::chain::Chain;
use super::output::{OutputFormat, PathSource, describe_write_failure};
use super::{Checked, Job};
use crate::atomic;
use crate::project::is_same_file;

impl Job {
    /// Where a build goes unless it is told: as `basic.toml` says, else beside the source.
    pub fn output(&self, emit: Emit) -> PathBuf {
        let project = &self.project;
        let named = || {
            let name = project.name.as_ref().filter(|_| project.main.is_some())?;
            Some(project.file.as_ref()?.with_file_name(name))
        };
        let own = project.output.clone().or_else(named).filter(|_| project.is_main(&self.main));
        let executable = own.unwrap_or_else(|| self.main.with_extension(""));
        match emit {
            Emit::Exe => executable,
            Emit::Obj => executable.with_added_extension("o"),
            Emit::Mir => executable.with_added_extension("mir"),
            Emit::Asm => executable.with_added_extension("s"),
        }
    }

    /// Builds `output`, which replaces only an earlier build. Returns a warning for each CHAIN
    /// target that could not be embedded.
    pub fn make(
        &self,
        checked: &Checked,
        backend: &mut Backend,
        options: Options,
        output: &Path,
    ) -> Result<Vec<String>> {
        checked.check_output(output, OutputFormat::Build(options.emit), PathSource::Default)?;
        self.make_replacing(checked, backend, options, output)
    }

    /// As [`Self::make`], for an `output` that the user named: it may replace any file but a source.
    pub fn make_replacing(
        &self,
        checked: &Checked,
        backend: &mut Backend,
        options: Options,
        output: &Path,
    ) -> Result<Vec<String>> {
        let cannot_write = || describe_write_failure(output);
        checked.check_output(output, OutputFormat::Build(options.emit), PathSource::CommandLine)?;
        let options = Options { line_tables: true, ..options };
        let built = backend.build(checked.program()?, options);
        if options.emit != Emit::Exe {
            atomic::write(output, &built).with_context(cannot_write)?;
            return Ok(Vec::new());
        }
        let chain = Chain::gather(self, options, &checked.analysis, &built);
        if chain.sources.iter().any(|source| is_same_file(source, output)) {
            bail!("{}: it is the source of a program that this one runs", cannot_write());
        }
        atomic::write_executable(output, &chain.bundle.finish()).with_context(cannot_write)?;
        Ok(chain.notes)
    }
}
