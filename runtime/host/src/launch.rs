//! The environment through which qbide starts a program, and the lookup of the program that CHAIN
//! or RUN names. `qbide build` finds the programs to embed by the same rules.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use qbide_abi::manifest::ChainEntryPoint;
use qbide_abi::{BasicError, Result};

use crate::{bundle, paths};

/// The qbide that started the program, which compiles what it chains to.
pub const COMPILER: &str = "QBIDE_COMPILER";
/// The `--dialect` that this qbide was given.
pub const DIALECT: &str = "QBIDE_DIALECT";
/// The source file that this qbide compiled.
pub const PROGRAM: &str = "QBIDE_PROGRAM";
/// The commands that a program starts must not inherit these.
pub const VARIABLES: [&str; 3] = [COMPILER, DIALECT, PROGRAM];

/// The running executable, even if it has no name or has been replaced.
pub const OWN_EXECUTABLE: &str = "/proc/self/exe";

/// The hidden command of qbide that writes a file's executable to standard output.
pub const COMPILE_COMMAND: &str = "compile-for-chain";

/// The directory of the source file or executable that the user started.
pub fn get_program_directory() -> PathBuf {
    let program = env::var_os(PROGRAM).map(PathBuf::from).or_else(|| env::current_exe().ok());
    program.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")).to_owned()
}

/// One CHAIN MERGE.
#[derive(Clone, PartialEq, Eq)]
pub struct Merge {
    /// The inclusive range of line numbers that is deleted before `file` is merged.
    pub deleted: Option<(u16, u16)>,
    pub file: PathBuf,
}

/// The source files of a program.
#[derive(Clone)]
pub struct Sources {
    /// Absent if only the executable is known.
    pub base: Option<PathBuf>,
    pub merges: Vec<Merge>,
}

impl Sources {
    /// The sources of the program that the user started. A built one may have its source beside it.
    pub fn for_initial_program() -> Self {
        let find_sibling_source = || {
            let program = env::current_exe().ok()?;
            let (name, directory) = (program.file_name()?.to_str()?, program.parent()?);
            find_source(name, |name| Some(paths::resolve(name, directory, directory)))
        };
        Self {
            base: env::var_os(PROGRAM).map(PathBuf::from).or_else(find_sibling_source),
            merges: Vec::new(),
        }
    }

    /// A repeated merge overwrites all of its earlier lines, so it replaces the earlier entry and
    /// the list stays bounded.
    pub fn add_merge(&mut self, merge: Merge) {
        self.merges.retain(|earlier| *earlier != merge);
        self.merges.push(merge);
    }

    pub fn compile(&self, entrance: Option<ChainEntryPoint>) -> Result<Vec<u8>> {
        let unavailable = |reason: &str| BasicError::FEATURE_UNAVAILABLE.because(reason);
        let base = self.base.as_ref().ok_or(unavailable("the program's source was not found"))?;
        let mut command = Command::new(env::var_os(COMPILER).unwrap_or("qbide".into()));
        command.arg(COMPILE_COMMAND).args(entrance.map(|_| "--chained"));
        command.args(entrance.and_then(|it| it.line).map(|line| format!("--line={line}")));
        for Merge { deleted, file } in &self.merges {
            let range = deleted.map_or(String::new(), |(first, last)| format!("{first}-{last}"));
            let mut argument = OsString::from(format!("--merge={range}:"));
            argument.push(file);
            command.arg(argument);
        }
        let output = command.arg("--").arg(base).stdin(Stdio::null()).output().map_err(|_| {
            let base = base.display();
            unavailable(&format!(
                "{base} is not built, and there is no qbide on the PATH to compile it"
            ))
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let reason = String::from_utf8_lossy(&output.stderr);
        Err(BasicError::SYNTAX_ERROR.because(reason.trim().trim_start_matches("error: ")))
    }
}

/// The executable that CHAIN or RUN calls `name`. `on_disk` finds the file at a DOS path.
///
/// Under qbide, a source comes first. A built executable prefers what `build` embedded in it, then
/// a built sibling, and only then looks for a qbide on the PATH. Starting at a line always takes
/// a source.
pub fn find_executable(
    name: &str,
    on_disk: impl Fn(&str) -> Option<PathBuf>,
    entrance: Option<ChainEntryPoint>,
) -> Result<Vec<u8>> {
    let base = find_source(name, &on_disk);
    let has_line = entrance.is_some_and(|entrance| entrance.line.is_some());
    let built = || {
        let embedded = std::fs::read(OWN_EXECUTABLE).map(|file| bundle::extract(&file, name));
        let sibling = || {
            let mut paths =
                [name, paths::strip_program_extension(name)].into_iter().filter_map(&on_disk);
            std::fs::read(paths.find(|path| is_executable(path))?).ok()
        };
        embedded.ok().flatten().or_else(sibling)
    };
    let compiles = has_line || base.is_some() && env::var_os(COMPILER).is_some();
    match if compiles { None } else { built() } {
        Some(executable) => Ok(executable),
        None if base.is_some() => Sources { base, merges: Vec::new() }.compile(entrance),
        None => Err(BasicError::FILE_NOT_FOUND.because(name)),
    }
}

/// The source file of the program that CHAIN or RUN calls `name`.
pub fn find_source(name: &str, on_disk: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    let as_written = (!paths::has_extension(name, ".EXE")).then_some(name);
    let names =
        [&format!("{}.BAS", paths::strip_program_extension(name)), as_written.unwrap_or_default()];
    let paths = names.into_iter().filter(|name| !name.is_empty()).filter_map(on_disk);
    paths.into_iter().find(|path| path.is_file() && !is_executable(path))
}

/// Whether `path` is an ELF file.
pub fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"\x7FELF"
}
