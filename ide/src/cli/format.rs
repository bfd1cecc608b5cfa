//! `qbide fmt`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source;

use super::{report, target};
use crate::atomic;
use crate::driver::{self, Job};
use crate::project::is_within;

#[derive(clap::Args)]
pub struct Format {
    /// The files to tidy [default: the project's main file and modules]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: list the files that are not tidy, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Format {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        if self.files.is_empty() {
            let program = target::job(None, dialect)?;
            return Ok(self.format_modules(&program, program.get_root()));
        }
        Ok(super::for_each(&self.files, |name| {
            let job = target::job(Some(name), dialect)?;
            if driver::is_mak_file(name) {
                let directory = atomic::get_parent_directory(name);
                return Ok(self.format_modules(&job, directory) == ExitCode::SUCCESS);
            }
            // A module is in the dialect of its program.
            let program = Job { main: job.project.main_for(&job.main).into(), ..job.clone() };
            self.format_file(&job.main, &program, name.is_dir().then_some(name))
        }))
    }

    fn format_modules(&self, program: &Job, project_root: &Path) -> ExitCode {
        let modules = [vec![program.main.clone()], program.list_modules()].concat();
        super::for_each(&modules, |file| self.format_file(file, program, Some(project_root)))
    }

    /// Formats a `file` of `program`, and returns false if `--check` finds it unformatted.
    /// `project_root` is given if a project named the file, which must then be within it.
    fn format_file(&self, file: &Path, program: &Job, project_root: Option<&Path>) -> Result<bool> {
        let bytes = driver::read(file)?;
        let cannot = || format!("cannot format {}", file.display());
        let document = source::decode(&bytes, program.project.encoding).with_context(cannot)?;
        if let Some(form) = document.format.binary {
            bail!("{}: it is a {form} file; `qbide convert` writes it as text", cannot());
        }
        let checked = program.analyze(false)?;
        // `qbide fmt *` must not put the words of a README in capitals.
        let target = file.canonicalize().with_context(cannot)?;
        if !driver::is_named_as_source(&target) && checked.has_errors() {
            let why =
                driver::first_error(&checked.analysis).context("it does not seem to be BASIC");
            return Err(why.context(cannot()));
        }
        let tidied = checked.format_text(&document.text).with_context(cannot)?;
        if tidied == document.text {
            return Ok(true);
        }
        if self.check {
            report::line(&format!("{} is not tidy", file.display()))?;
            return Ok(false);
        }
        if project_root.is_some_and(|root| !is_within(file, root)) {
            let message = "is outside the project; name it to format it";
            report::warning(&format!("{} {message}", file.display()));
            return Ok(true);
        }
        let bytes = document.format.encode(&tidied).with_context(cannot)?;
        atomic::write(file, &bytes).with_context(cannot)?;
        Ok(true)
    }
}
