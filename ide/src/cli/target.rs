//! Which program the words of a command line mean.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use qbide_compiler_core::diagnostic::find_closest_word;
use qbide_compiler_core::dialect::Dialect;
use qbide_host::launch;

use crate::atomic::get_parent_directory;
use crate::driver::{Job, is_mak_file, is_named_as_source};
use crate::project::{PROJECT_FILE, Project};

/// The named file or the main module that it lists, else the main file of the project in the named
/// or the current directory.
pub fn job(name: Option<&Path>, dialect: Option<Dialect>) -> Result<Job> {
    let path = name.map_or(".".into(), with_implied_extension);
    if name.is_none() || is_project(&path) {
        return main_job(&path, dialect);
    }
    if is_mak_file(&path) && path.exists() {
        return Job::from_mak_file(&path, dialect);
    }
    if !path.exists()
        && let Some(meant) = source_named_like(&path)
    {
        bail!("there is no file {}; did you mean {}?", path.display(), meant.display());
    }
    Ok(Job::new(&path, dialect)?)
}

/// The file to open for a name. It need not exist yet.
pub fn file(name: &Path) -> Result<PathBuf> {
    let path = with_implied_extension(name);
    if is_project(&path) { Ok(main_job(&path, None)?.main) } else { Ok(path) }
}

fn is_project(path: &Path) -> bool {
    path.join(PROJECT_FILE).exists()
}

/// `hello` means `hello.bas`, as it did in QuickBASIC, unless it is a source file itself.
fn with_implied_extension(file: &Path) -> PathBuf {
    if file.extension().is_some() || file.is_file() && !launch::is_executable(file) {
        return file.to_owned();
    }
    let mut implied = ["bas", "BAS"].into_iter().map(|extension| file.with_extension(extension));
    implied.find(|path| path.is_file()).unwrap_or_else(|| file.to_owned())
}

fn main_job(folder: &Path, dialect: Option<Dialect>) -> Result<Job> {
    let project = Project::load(folder)?;
    let main = project.main.clone().with_context(|| match &project.file {
        Some(file) => format!("name a file, or set `main` under [project] in {}", file.display()),
        None => format!("name a file: there is no {PROJECT_FILE} here or above to name one"),
    })?;
    Ok(Job { main, project, dialect, ..Job::default() })
}

/// A source in the same folder whose name differs by a slip, or in letter case.
fn source_named_like(missing: &Path) -> Option<PathBuf> {
    let paths =
        fs::read_dir(get_parent_directory(missing)).ok()?.flatten().map(|entry| entry.path());
    let sources: Vec<_> = paths.filter(|path| is_named_as_source(path) && path.is_file()).collect();
    let stems = sources.iter().filter_map(|path| path.file_stem()?.to_str());
    let stem = find_closest_word(missing.file_stem()?.to_str()?, stems)?;
    let source = sources.iter().find(|path| path.file_stem().is_some_and(|it| it == stem))?;
    Some(missing.with_file_name(source.file_name()?))
}
