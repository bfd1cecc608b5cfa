//! `qbide runtime-lib` and `qbide extras`: the files that qbide carries for other tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use qbide_compiler_core::link;

use super::Arguments;
use crate::atomic;

/// Where each shell looks, under a `share` folder.
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/qbide"),
    (Shell::Fish, "fish/vendor_completions.d/qbide.fish"),
    (Shell::Zsh, "zsh/site-functions/_qbide"),
];

#[derive(clap::Args)]
pub struct RuntimeLib {
    /// The folder for libqbrt.a and qbrt.h
    dir: PathBuf,
}

impl RuntimeLib {
    pub fn execute(self) -> Result<ExitCode> {
        for (name, bytes) in link::LIBRARY {
            write(&self.dir.join(name), bytes)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Extras {
    /// A `share` folder, such as ~/.local/share
    dir: PathBuf,
}

impl Extras {
    pub fn execute(self) -> Result<ExitCode> {
        for (shell, name) in COMPLETIONS {
            write(&self.dir.join(name), completions(shell)?.as_bytes())?;
        }
        // clap_mangen would write through a link that has a page's name.
        let pages = tempfile::tempdir().context("cannot create a temporary directory")?;
        clap_mangen::generate_to(Arguments::command(), &pages)?;
        for page in fs::read_dir(&pages)? {
            let page = page?;
            write(&self.dir.join("man/man1").join(page.file_name()), &fs::read(page.path())?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn completions(shell: Shell) -> Result<String> {
    let all = Arguments::command();
    // clap_complete would offer the hidden commands too.
    let commands = all.get_subcommands().filter(|command| !command.is_hide_set());
    // Its zsh script would take a command's name for the first file, and complete nothing after it.
    let arguments = all.get_arguments().filter(|it| shell != Shell::Zsh || !it.is_positional());
    let root = Command::new("qbide").version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    let mut root = root.args(arguments).subcommands(commands);
    clap_complete::generate(shell, &mut root, "qbide", &mut script);
    let script = String::from_utf8(script)?;
    Ok(if shell == Shell::Zsh { with_files_beside_commands(&script) } else { script })
}

fn with_files_beside_commands(zsh: &str) -> String {
    const FIRST_WORD: &str = "case $line[1] in\n";
    zsh.replacen(":: :_qbide_commands", ":: :{_qbide_commands; _files}", 1).replacen(
        FIRST_WORD,
        &format!("{FIRST_WORD}(*.*) _files && ret=0 ;;\n"),
        1,
    )
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(atomic::get_parent_directory(path))
        .and_then(|()| atomic::install(path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}
