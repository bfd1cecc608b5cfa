//! `qbide kernel`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use qbide_compiler_core::dialect::Dialect;

use super::report;
use crate::kernel;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Kernel {
    /// The file in which Jupyter says where to listen
    #[arg(value_name = "CONNECTION_FILE", required_unless_present = "install")]
    connection: Option<PathBuf>,
    /// Make the kernel known to Jupyter, for this user
    #[arg(long, conflicts_with = "connection")]
    install: bool,
    /// Install it under this folder instead, such as a Python environment
    #[arg(long, value_name = "FOLDER", conflicts_with = "connection")]
    prefix: Option<PathBuf>,
}

impl Kernel {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        if let Some(connection) = &self.connection {
            kernel::serve(connection, Project::load(Path::new("."))?, dialect)?;
        } else {
            let folder = kernel::install(dialect, self.prefix.as_deref())?;
            report::line(&format!("Installed the kernel in {}", folder.display()))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
