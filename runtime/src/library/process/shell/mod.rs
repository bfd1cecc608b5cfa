//! SHELL. It runs the host's shell, except for the DOS commands that old programs rely on.

mod dir;
mod dos;
mod file_commands;
mod redirection;

use std::process::{Child, Command, Stdio};

use qbide_abi::{BasicError, Result};
use qbide_host::drives::PROGRAM_DRIVE;
use qbide_host::paths;

use super::environment;
use crate::library::Runtime;
use crate::library::strings::text::to_host;

const SHELL: &str = "/bin/sh";

/// The commands that `SHELL _DONTWAIT` started, until they have been reaped.
pub type BackgroundCommands = Vec<Child>;

/// As under DOS, a failing command prints its own message and raises no BASIC error. Returns the exit
/// status of a command that the host ran and that was waited for, and otherwise 0.
pub fn run(runtime: &mut Runtime, line: Option<&[u8]>, is_background: bool) -> Result<i32> {
    let line = line.unwrap_or_default().trim_ascii();
    if line.contains(&0) {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("the command holds a CHR$(0)"));
    }
    runtime.console.files.synchronize()?;
    let result = match dos::CommandLine::parse(line) {
        Some(line) => line.run(runtime).map(|()| 0),
        None => run_on_host(runtime, line, is_background),
    };
    paths::invalidate_listing();
    let synchronized = runtime.console.files.synchronize();
    result.and_then(|status| synchronized.map(|()| status))
}

fn run_on_host(runtime: &mut Runtime, line: &[u8], is_background: bool) -> Result<i32> {
    let mut command = match line {
        [] => Command::new(std::env::var_os("SHELL").unwrap_or(SHELL.into())),
        _ => Command::new(SHELL),
    };
    if !line.is_empty() {
        let script = match redirection::translate_redirections(runtime, line) {
            Ok(script) => [get_existence_check(line), script].concat(),
            Err(error) => return dos::print_error(runtime, &error).map(|()| 1),
        };
        command.arg("-c").arg(to_host(runtime, &script));
    }
    let drives = runtime.library.drives();
    if drives.current_drive() != PROGRAM_DRIVE {
        let directory = drives.get_current_directory();
        std::fs::create_dir_all(&directory)?;
        command.current_dir(directory);
    }
    command.env_clear().envs(environment::get_variables(runtime).iter().cloned());
    if !is_background {
        return Ok(runtime.console.run_command(&mut command)?.code().unwrap_or(-1));
    }
    runtime.console.flush_output();
    let commands = &mut runtime.library.background_commands;
    commands.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
    commands.push(command.stdin(Stdio::null()).spawn()?);
    Ok(0)
}

/// The shell truncates the target of `>` before it finds that a command is missing. For a line that
/// starts with a DOS command in capitals, this prefix ends the script first.
fn get_existence_check(line: &[u8]) -> Vec<u8> {
    let word = line.split(|byte| b" \t<>|".contains(byte)).next().unwrap_or_default();
    let is_dos_name = word.first().is_some_and(u8::is_ascii_uppercase)
        && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte));
    let is_single_pipeline = !line.contains(&b';') && !line.array_windows().any(|it| it == b"||");
    match is_dos_name && is_single_pipeline && line.contains(&b'>') {
        true => [b"command -v ", word, b" >/dev/null || exec ", word, b"; "].concat(),
        false => Vec::new(),
    }
}
