//! The DOS commands that SHELL executes itself, with DOS's names, switches and messages.

use std::ffi::OsStr;
use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;

use super::redirection::find_redirections;
use super::{dir, file_commands};
use crate::library::Runtime;
use crate::library::console::print;
use crate::library::files::names::{self, Device, convert_io_error};
use crate::library::files::{PRINTER, directories, whole_file};
use crate::library::strings::text::from_host;

type Action = fn(&mut Runtime, &CommandLine, &mut Vec<u8>) -> Result<()>;

const COMMANDS: &[(&str, Action)] = &[
    ("CD", change_directory),
    ("CHDIR", change_directory),
    ("CLS", |runtime, _, _| runtime.clear_screen(None)),
    ("COPY", file_commands::copy_files),
    ("DEL", file_commands::delete_files),
    ("DIR", dir::print_listing),
    ("ERASE", file_commands::delete_files),
    ("MD", file_commands::create_directories),
    ("MKDIR", file_commands::create_directories),
    ("MOVE", file_commands::move_files),
    ("PAUSE", pause),
    ("RD", file_commands::remove_directories),
    ("REN", file_commands::rename_files),
    ("RENAME", file_commands::rename_files),
    ("RMDIR", file_commands::remove_directories),
    ("TYPE", file_commands::print_file),
];

/// A parsed DOS command line.
pub struct CommandLine<'a> {
    action: Action,
    pub names: Vec<&'a [u8]>,
    /// In upper case, without their slashes.
    pub switches: Vec<Vec<u8>>,
    /// The target of `>` or `>>`.
    redirection: Option<(&'a [u8], Intent)>,
    /// The line has `2>NUL`.
    hides_errors: bool,
}

impl<'a> CommandLine<'a> {
    /// Returns `None` for a line that the host shell must run: any other command, or one with its
    /// syntax.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        if let (Some(_), b"") = paths::split_drive(line) {
            return Some(Self { names: vec![line], ..Self::new(select_drive) });
        }
        let (line, is_confirmed) = match split_at_byte(line, b'|') {
            (echo, Some(rest)) if echo.trim_ascii().eq_ignore_ascii_case(b"ECHO Y") => {
                (rest.trim_ascii(), true)
            }
            (rest, Some(filter)) if filter.trim_ascii().eq_ignore_ascii_case(b"MORE") => {
                (rest, false)
            }
            _ => (line, false),
        };
        let (word, rest) =
            line.split_at(line.iter().take_while(|c| c.is_ascii_alphabetic()).count());
        let &(name, action) =
            COMMANDS.iter().find(|row| row.0.as_bytes().eq_ignore_ascii_case(word))?;
        let ends_word = rest.first().is_none_or(|next| b" \t/\\>".contains(next));
        if !(ends_word || rest.starts_with(b"..")) || is_host_command(word, rest) {
            return None;
        }
        let mut line = Self::new(action);
        let (mut arguments, mut start) = (Vec::new(), 0);
        for redirection in find_redirections(rest) {
            let (text, target) =
                (&rest[start..redirection.span.start], redirection.get_unquoted_target());
            let before_standard_error = text.strip_suffix(b" 2");
            match (before_standard_error, redirection.get_intent()) {
                (_, Intent::Read) => return None,
                (Some(_), _) if target == b"&1" => {}
                (Some(_), _)
                    if names::parse_device(target) == Some(Device::Null)
                        || target == b"/dev/null" =>
                {
                    line.hides_errors = true;
                }
                (None, intent) if !target.starts_with(b"&") => {
                    line.redirection = Some((target, intent));
                }
                _ => return None,
            }
            arguments.push(before_standard_error.unwrap_or(text));
            start = redirection.span.end;
        }
        arguments.push(&rest[start..]);
        for text in arguments {
            for (index, part) in text.split(|&byte| byte == b'"').enumerate() {
                match index % 2 {
                    0 if part.iter().any(|byte| b"|&;`'<".contains(byte)) => return None,
                    0 => part
                        .split(u8::is_ascii_whitespace)
                        .for_each(|word| line.add_word(word, name)),
                    _ => line.names.push(part),
                }
            }
        }
        if is_confirmed {
            line.switches.push(b"Y".into());
        }
        Some(line)
    }

    fn new(action: Action) -> Self {
        let (names, switches) = (Vec::new(), Vec::new());
        Self { action, names, switches, redirection: None, hides_errors: false }
    }

    /// A slash starts a switch, unless the word reads as a path of the host's.
    fn add_word(&mut self, mut word: &'a [u8], command: &str) {
        let get_path = |name| Path::new(OsStr::from_bytes(name));
        while let Some(slash) = memchr::memrchr(b'/', word)
            && is_switch(&word[slash + 1..])
            && !get_path(word).exists()
            && (command == "DIR" || !get_path(&word[..slash]).is_dir())
        {
            self.switches.push(word[slash + 1..].to_ascii_uppercase());
            word = &word[..slash];
        }
        self.names.extend((!word.is_empty()).then_some(word));
    }

    /// Fails on any other switch than `supported`, since it may ask for a prompt or limit the command.
    pub fn check_switches(&self, supported: &[&str]) -> Result<()> {
        let is_supported = |switch: &&Vec<u8>| supported.iter().any(|it| it.as_bytes() == *switch);
        self.switches.iter().find(|switch| !is_supported(switch)).map_or(Ok(()), |switch| {
            let reason = format!("the command has no switch /{}", switch.escape_ascii());
            Err(BasicError::FEATURE_UNAVAILABLE.because(reason))
        })
    }

    /// Continues after an error, and returns the first.
    pub fn for_each_name(&self, action: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
        let results = self.names.iter().copied().map(action);
        results.reduce(Result::and).unwrap_or_else(|| Err(get_argument_error()))
    }

    pub fn has_switch(&self, switch: &str) -> bool {
        self.switches.iter().any(|other| other == switch.as_bytes())
    }

    /// The command's own error is printed, not returned.
    pub fn run(&self, runtime: &mut Runtime) -> Result<()> {
        let mut output = Vec::new();
        let result = (self.action)(runtime, self, &mut output);
        let (target, intent) = self.redirection.unwrap_or((b"CON", Intent::Replace));
        match write_output(runtime, target, &output, intent).and(result) {
            Err(error) if !self.hides_errors => print_error(runtime, &error),
            _ => Ok(()),
        }
    }
}

pub fn print_error(runtime: &mut Runtime, error: &BasicError) -> Result<()> {
    runtime.console.print(&from_host(runtime, error.to_string().as_ref()))?;
    runtime.console.newline()
}

/// The host has `mkdir` and `rmdir` too, and keeps those with options or expansions.
fn is_host_command(word: &[u8], arguments: &[u8]) -> bool {
    let has_option = arguments.array_windows().any(|pair| pair == b" -");
    matches!(word, b"mkdir" | b"rmdir")
        && (has_option || arguments.iter().any(|byte| b"$~{*?[".contains(byte)))
}

pub fn split_at_byte(text: &[u8], delimiter: u8) -> (&[u8], Option<&[u8]>) {
    memchr::memchr(delimiter, text)
        .map_or((text, None), |index| (&text[..index], Some(&text[index + 1..])))
}

/// One letter, or DIR's attributes or order, such as `A:-D` and `OGN`.
fn is_switch(text: &[u8]) -> bool {
    let all_of = |rest: &[u8], allowed: &[u8]| rest.iter().all(|byte| allowed.contains(byte));
    match &*text.to_ascii_uppercase() {
        [b'A', rest @ ..] => all_of(rest, b":-ADHRS"),
        [b'O', rest @ ..] => all_of(rest, b":-DEGNS"),
        [letter] | [b'-', letter] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}

/// Writes to a file or a device.
pub fn write_output(
    runtime: &mut Runtime,
    target: &[u8],
    bytes: &[u8],
    intent: Intent,
) -> Result<()> {
    let file = match names::parse_device(target) {
        Some(Device::Null) => return Ok(()),
        Some(Device::Screen | Device::Console) => None,
        Some(Device::StandardError) => return Ok(std::io::stderr().write_all(bytes)?),
        Some(Device::Printer(_)) => Some(PRINTER),
        Some(Device::Keyboard | Device::Serial(_)) => return Err(BasicError::DEVICE_UNAVAILABLE),
        None => {
            let path = names::locate(runtime, target, intent)?;
            if intent == Intent::Replace {
                return whole_file::write_file(runtime, &path, bytes);
            }
            let file = OpenOptions::new().append(true).create(true).open(&path);
            return file
                .and_then(|mut file| file.write_all(bytes))
                .map_err(|e| convert_io_error(e, &path));
        }
    };
    bytes.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| match line {
        [line @ .., b'\r', b'\n'] | [line @ .., b'\n'] => print::print_line(runtime, file, line),
        _ => print::print_text(runtime, file, line),
    })
}

pub fn get_argument_error() -> BasicError {
    BasicError::SYNTAX_ERROR.because("the command has too few names, or too many")
}

/// Unlike in a host subshell, the change persists after the command.
fn change_directory(runtime: &mut Runtime, line: &CommandLine, output: &mut Vec<u8>) -> Result<()> {
    match *line.names {
        [] => {
            let directory = runtime.library.drives().get_current_directory();
            output.extend(from_host(runtime, directory.as_os_str()));
            Ok(output.write_all(b"\r\n")?)
        }
        [directory] => directories::change_directory(runtime, directory),
        _ => Err(get_argument_error()),
    }
}

fn select_drive(runtime: &mut Runtime, line: &CommandLine, _: &mut Vec<u8>) -> Result<()> {
    runtime.library.drives().select_drive(line.names[0][0]);
    Ok(())
}

fn pause(runtime: &mut Runtime, line: &CommandLine, _: &mut Vec<u8>) -> Result<()> {
    if line.redirection.is_none() {
        runtime.console.print(b"Press any key to continue . . .")?;
        runtime.console.newline()?;
    }
    // At the end of input, the command returns at once.
    runtime.console.read_keys(1).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_parses_into_names_switches_and_a_redirection() {
        let line = CommandLine::parse(br#"dir/b "my files" *.BAS/a:-d >> list.txt"#).unwrap();
        assert_eq!(line.names, [&b"my files"[..], b"*.BAS"]);
        assert!(line.has_switch("B") && line.has_switch("A:-D"));
        assert_eq!(line.redirection, Some((&b"list.txt"[..], Intent::Append)));
        assert_eq!(CommandLine::parse(b"CD..").unwrap().names, [b".."]);
        assert_eq!(CommandLine::parse(b"type /etc/motd | more").unwrap().names, [b"/etc/motd"]);
    }

    #[test]
    fn the_host_shell_keeps_its_own_commands_and_syntax() {
        for line in [
            "dirname a/b",
            "cd build && make",
            "dir | sort",
            "copy.sh",
            "cd-info",
            "mkdir -p a/b",
            "",
        ] {
            assert!(CommandLine::parse(line.as_bytes()).is_none(), "{line}");
        }
    }
}
