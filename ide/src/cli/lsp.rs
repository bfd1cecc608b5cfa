//! `qbide lsp`.

use std::process::ExitCode;

use anyhow::Result;
use qbide_compiler_core::dialect::Dialect;

#[derive(clap::Args)]
pub struct Lsp {
    /// Some editors pass this; there is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        crate::lsp::serve(dialect)?;
        Ok(ExitCode::SUCCESS)
    }
}
