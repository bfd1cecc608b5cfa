//! Deciding whether an output file may replace what is at its path.
//!
//! A downloaded project controls `basic.toml` and its own symbolic links, so a path from either
//! is no proof of the user's intent. Such a path replaces only an earlier output of the same
//! format, which is recognised by its contents.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path};

use anyhow::{Result, bail};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectKind, ObjectSymbol, ReadCache};
use qbide_compiler_core::backend::Emit;

use super::{Checked, is_named_as_source};
use crate::project::{PROJECT_FILE, is_same_file, is_within, shorten_path};

/// Holds the compiled BASIC code of an executable, and survives `strip`.
const CODE_SECTION: &str = ".qb_text";
/// Starts the name of the symbol by which an object file requires its runtime library.
const RUNTIME_SYMBOL_PREFIX: &str = "libqbrt_of_qbide_";

#[derive(Clone, Copy)]
pub(super) enum OutputFormat {
    Build(Emit),
    /// A screenshot or a sound recording.
    Recording,
}

/// Who chose an output path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathSource {
    CommandLine,
    /// The source file's name or `basic.toml`, or a dialog that proposed those.
    Default,
}

impl OutputFormat {
    fn matches_file(self, path: &Path) -> bool {
        // Opening a FIFO would block.
        let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
            return false;
        };
        let mut header = Vec::new();
        let _ = (&file).take(12).read_to_end(&mut header);
        let contents = ReadCache::new(file);
        let parse_elf = || ElfFile64::<Endianness, _>::parse(&contents);
        match self {
            Self::Build(Emit::Exe) => {
                parse_elf().is_ok_and(|elf| elf.section_by_name(CODE_SECTION).is_some())
            }
            Self::Build(Emit::Obj) => parse_elf().is_ok_and(|elf| {
                let mut names = elf.symbols().filter_map(|symbol| symbol.name().ok());
                elf.kind() == ObjectKind::Relocatable
                    && names.any(|name| name.starts_with(RUNTIME_SYMBOL_PREFIX))
            }),
            Self::Build(Emit::Mir | Emit::Asm) => header.starts_with(b"module.part"),
            Self::Recording => header.starts_with(b"\x89PNG") || header.get(8..) == Some(b"WAVE"),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Build(Emit::Exe) => "a program that qbide built",
            Self::Build(Emit::Obj) => "an object file that qbide built",
            Self::Build(Emit::Mir | Emit::Asm) => "a listing that qbide wrote",
            Self::Recording => "a PNG or WAV file",
        }
    }
}

impl Checked {
    /// Refuses a path for a screenshot or a sound recording that would destroy another file.
    pub fn check_recording_path(&self, output: &Path) -> Result<()> {
        self.check_output(output, OutputFormat::Recording, PathSource::CommandLine)
    }

    pub(super) fn check_output(
        &self,
        output: &Path,
        format: OutputFormat,
        source: PathSource,
    ) -> Result<()> {
        match self.find_conflict(output, format, source) {
            Some(reason) => bail!("{}: {reason}", describe_write_failure(output)),
            None => Ok(()),
        }
    }

    fn find_conflict(
        &self,
        output: &Path,
        format: OutputFormat,
        source: PathSource,
    ) -> Option<String> {
        let target = output.canonicalize().unwrap_or_else(|_| output.to_owned());
        let is_source_name = |path: &Path| is_named_as_source(path) || path.ends_with(PROJECT_FILE);
        if self.paths().any(|path| is_same_file(path, output)) {
            return Some("it is a source file of this program".into());
        }
        if [output, &target].into_iter().any(is_source_name) {
            return Some("that is the name of a source file".into());
        }
        let existing = output.metadata().ok()?;
        if existing.is_dir() {
            return Some("it is a folder".into());
        }
        let (is_inside, expected) = (is_within(output, &self.root), format.describe());
        let is_empty = existing.is_file() && existing.len() == 0;
        match source {
            _ if is_empty && is_inside || format.matches_file(output) => None,
            PathSource::Default => Some(format!(
                "it exists and is not {expected}; move it away, or choose another name"
            )),
            PathSource::CommandLine if !is_inside && self.passes_through_root(output) => {
                let target = target.display();
                Some(format!("a symbolic link leads to {target}, which is not {expected}"))
            }
            PathSource::CommandLine => None,
        }
    }

    /// Whether `path` is spelt as a descendant of the project's directory.
    fn passes_through_root(&self, path: &Path) -> bool {
        let Ok(path) = path::absolute(path) else { return false };
        // Below the root directory, links such as /dev/stdout are the system's.
        let is_root = |it: &&Path| it.parent().is_some() && is_same_file(it, &self.root);
        let rest = path.ancestors().find(is_root).and_then(|root| path.strip_prefix(root).ok());
        rest.is_some_and(|rest| !rest.starts_with(".."))
    }
}

pub(super) fn describe_write_failure(output: &Path) -> String {
    format!("cannot write {}", shorten_path(output).display())
}
