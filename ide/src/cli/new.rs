//! `qbide new`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use qbide_compiler_core::dialect::Dialect;
use toml_edit::Value;

use super::report;
use crate::project::PROJECT_FILE;

const FIRST_PROGRAM: &str = "' Press F5 to run this program.\nPRINT \"Hello, world!\"\n";
const FIRST_LISTING: &str = "10 ' Press F5 to run this program.\n20 PRINT \"Hello, world!\"\n";

#[derive(clap::Args)]
pub struct New {
    /// The folder to make; its last part names the program
    name: PathBuf,
}

impl New {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let folder = self.name.display();
        let main = self
            .create(dialect.unwrap_or_default())
            .with_context(|| format!("cannot create {folder}"))?;
        report::line(&format!("Created {}. To edit it, start qbide in {folder}.", main.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Returns the main file.
    fn create(&self, dialect: Dialect) -> Result<PathBuf> {
        let folder = self.name.canonicalize().unwrap_or_else(|_| self.name.clone());
        let name = folder.file_name().and_then(|name| name.to_str());
        let name = name.filter(|name| !name.contains('\\')).context("it is not a usable name")?;
        let main = format!("{name}.bas");
        let settings = format!(
            "[project]\nname = {}\nmain = {}\ndialect = {}\n",
            Value::from(name),
            Value::from(&main),
            Value::from(dialect.config().name),
        );
        let program = if dialect.config().is_interpreted() { FIRST_LISTING } else { FIRST_PROGRAM };
        let files = [(PROJECT_FILE, settings.as_str()), (&main, program)];
        if folder.is_file() {
            bail!("a file has that name");
        }
        if let Some((name, _)) =
            files.iter().find(|(name, _)| folder.join(name).symlink_metadata().is_ok())
        {
            bail!("it has a {name} already");
        }
        fs::create_dir_all(&folder)?;
        for (name, text) in files {
            fs::File::create_new(folder.join(name))?.write_all(text.as_bytes())?;
        }
        Ok(self.name.join(main))
    }
}
