//! `qbide repl`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::SourceFile;
use qbide_compiler_core::syntax::declared_dialect;
use qbide_host::console_protocol::ScreenSize;

use super::target;
use crate::atomic::get_parent_directory;
use crate::debugger::SessionLauncher;
use crate::project::Project;
use crate::{driver, repl};

#[derive(clap::Args)]
pub struct Repl {
    /// A program to load
    file: Option<PathBuf>,
    /// Make the screen as large as the terminal, in place of 80 by 25
    #[arg(long)]
    full_size: bool,
}

impl Repl {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let file = self.file.as_deref().map(target::file).transpose()?;
        let project = Project::load(file.as_deref().map_or(Path::new("."), get_parent_directory))?;
        let dialect = dialect.or_else(|| declared_in(file.as_deref()?)).unwrap_or(Dialect::Gw);
        let size = if self.full_size { ScreenSize::Terminal } else { ScreenSize::Standard };
        let status = repl::run(
            &SessionLauncher { name: "Program", project, dialect },
            size,
            file.as_deref(),
        )?;
        Ok(status.into())
    }
}

/// By a `$DIALECT` line. If the file cannot be read, loading it will say so.
fn declared_in(file: &Path) -> Option<Dialect> {
    declared_dialect(&SourceFile::from_bytes("", &driver::read(file).ok()?, None)).ok()?
}
