//! The command line: what each command takes, and which function does it.
//!
//! A command that cannot do its job says why in one message and exits with 1; a wrong command line
//! exits with 2.

mod build;
mod chain;
mod check;
mod convert;
mod format;
mod install;
#[cfg(feature = "kernel")]
mod kernel;
mod lsp;
mod new;
mod repl;
mod report;
mod run;
mod script;
mod target;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use qbide_compiler_core::diagnostic::find_closest_word;
use qbide_compiler_core::dialect::{self, Dialect};
use qbide_host::launch;

use crate::editor;

const MORE_HELP: &str = "\
In the IDE, F5 runs the program, F1 explains the word at the cursor, and Ctrl+Q quits.

Settings come from the nearest basic.toml, and then from ~/.config/qbide/settings.toml.

The exit status is 0 for success, 1 for an error in a program or a file, and 2 for a wrong command line.";

/// A QuickBASIC-style IDE with its own native compiler.
#[derive(Parser)]
#[command(name = "qbide", version, after_long_help = MORE_HELP)]
#[command(override_usage = "qbide [FILE]...\n       qbide <COMMAND>")]
struct Arguments {
    /// The files to open in the IDE [default: the project's main file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The BASIC that the program is written in: qb45 is QuickBASIC and QBasic, gw is GW-BASIC
    #[arg(long, global = true, ignore_case = true, value_parser = dialects())]
    dialect: Option<Dialect>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a program and run it here
    Run(run::Run),
    /// Make a standalone executable
    Build(build::Build),
    /// Show the errors and warnings of each file
    Check(check::Check),
    /// Tidy source files as the editor does
    Fmt(format::Format),
    /// Write a binary source as text, or GW-BASIC text as a tokenized file
    Convert(convert::Convert),
    /// Start a project in a new folder
    New(new::New),
    /// Type BASIC at GW-BASIC's Ok prompt
    Repl(repl::Repl),
    /// Serve another editor, by the Language Server Protocol
    Lsp(lsp::Lsp),
    /// Serve a Jupyter notebook
    #[cfg(feature = "kernel")]
    Kernel(kernel::Kernel),
    /// Write the runtime as a static library, with its C header
    RuntimeLib(install::RuntimeLib),
    /// Write the man pages and the shell completions
    Extras(install::Extras),
    #[command(name = launch::COMPILE_COMMAND, hide = true)]
    CompileForChain(chain::CompileForChain),
}

pub fn main() -> ExitCode {
    let words = script::separate_arguments(std::env::args_os().collect());
    let Arguments { files, dialect, command } = Arguments::parse_from(words);
    let outcome = match command {
        None => edit(&files, dialect),
        Some(Command::Run(command)) => command.execute(dialect),
        Some(Command::Build(command)) => command.execute(dialect),
        Some(Command::Check(command)) => command.execute(dialect),
        Some(Command::Fmt(command)) => command.execute(dialect),
        Some(Command::Convert(command)) => command.execute(),
        Some(Command::New(command)) => command.execute(dialect),
        Some(Command::Repl(command)) => command.execute(dialect),
        Some(Command::Lsp(command)) => command.execute(dialect),
        #[cfg(feature = "kernel")]
        Some(Command::Kernel(command)) => command.execute(dialect),
        Some(Command::RuntimeLib(command)) => command.execute(),
        Some(Command::Extras(command)) => command.execute(),
        Some(Command::CompileForChain(command)) => command.execute(),
    };
    outcome.unwrap_or_else(|error| {
        report::failure(&error);
        ExitCode::FAILURE
    })
}

fn edit(files: &[PathBuf], dialect: Option<Dialect>) -> Result<ExitCode> {
    let files: Vec<_> = files.iter().map(|name| target::file(name)).collect::<Result<_>>()?;
    // `qbide biuld a.bas` does not mean a new file called `biuld`.
    let word = files.first().filter(|first| !first.exists() && first.extension().is_none());
    if let Some(word) = word.and_then(|word| word.to_str())
        && let Some(meant) = command_meant_by(word)
    {
        bail!("there is no command or file `{word}`; did you mean `qbide {meant}`?");
    }
    editor::run(editor::Launch { files, dialect })?;
    Ok(ExitCode::SUCCESS)
}

/// By a slip, or by its name in another tool.
fn command_meant_by(word: &str) -> Option<String> {
    let all = Arguments::command();
    let meant = match word {
        "compile" | "make" => "build",
        "format" => "fmt",
        "init" => "new",
        "version" => "--version",
        _ => find_closest_word(word, all.get_subcommands().map(clap::Command::get_name))?,
    };
    Some(meant.into())
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let names = dialect::ALL.iter().map(|row| PossibleValue::new(row.name).aliases(row.aliases));
    PossibleValuesParser::new(names)
        .map(|name| dialect::Dialect::from_name(&name).unwrap_or_default())
}

/// Does a job for every file, whatever becomes of the others. `job` says whether all was well.
fn for_each(files: &[PathBuf], job: impl Fn(&Path) -> Result<bool>) -> ExitCode {
    let is_well = |file: &&PathBuf| job(file).inspect_err(report::failure).unwrap_or(false);
    let all_well = files.iter().filter(is_well).count() == files.len();
    if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
