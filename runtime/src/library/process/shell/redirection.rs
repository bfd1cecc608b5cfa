//! Redirections in a SHELL command line, and their translation from DOS names for `/bin/sh`.

use std::ops::Range;

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;

use crate::library::Runtime;
use crate::library::files::names::{self, Device};
use crate::library::files::open::PRINTER_FILE;
use crate::library::strings::text::from_host;

pub struct Redirection<'a> {
    /// From the operator to the end of the target.
    pub span: Range<usize>,
    /// `<`, `>` or `>>`.
    pub operator: &'a [u8],
    /// As written, with any quotes. `&1` duplicates a descriptor.
    pub target: &'a [u8],
}

impl<'a> Redirection<'a> {
    pub fn get_intent(&self) -> Intent {
        match self.operator {
            b"<" => Intent::Read,
            b">" => Intent::Replace,
            _ => Intent::Append,
        }
    }

    pub fn get_unquoted_target(&self) -> &'a [u8] {
        let inner = self.target.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        inner.unwrap_or(self.target)
    }
}

/// The index of the first byte of `delimiters` at or after `index` that is not quoted or escaped.
fn find_unquoted(line: &[u8], mut index: usize, delimiters: &[u8]) -> usize {
    while let Some(byte) = line.get(index).filter(|byte| !delimiters.contains(byte)) {
        index += match (byte, &line[index + 1..]) {
            (b'"' | b'\'', rest) => memchr::memchr(*byte, rest).map_or(1, |length| length + 2),
            (b'\\', [b'"' | b'\'' | b'<' | b'>', ..]) => 2,
            _ => 1,
        };
    }
    index
}

pub fn find_redirections(line: &[u8]) -> Vec<Redirection<'_>> {
    let mut redirections = Vec::new();
    let mut start = find_unquoted(line, 0, b"<>");
    // The text of a here-document is data.
    while start < line.len() && !line[start..].starts_with(b"<<") {
        let operator = &line[start..start + if line[start..].starts_with(b">>") { 2 } else { 1 }];
        let rest = line[start + operator.len()..].trim_ascii_start();
        let target_start = line.len() - rest.len();
        let name_start = target_start + usize::from(rest.starts_with(b"&"));
        let end = find_unquoted(line, name_start, b" \t\n;|&<>()`");
        redirections.push(Redirection {
            span: start..end,
            operator,
            target: &line[target_start..end],
        });
        start = find_unquoted(line, end, b"<>");
    }
    redirections
}

/// A drive letter, or a backslash where the host's shell would have nothing to escape.
fn is_dos_path(name: &[u8]) -> bool {
    paths::split_drive(name).0.is_some()
        || name.array_windows().any(|&[byte, next]| byte == b'\\' && next.is_ascii_alphanumeric())
}

fn quote_for_shell(text: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = text.split(|&byte| byte == b'\'').collect();
    [b"'", &*parts.join(&br"'\''"[..]), b"'"].concat()
}

/// `line`, with each redirection to a DOS device or path rewritten for `/bin/sh`.
pub fn translate_redirections(runtime: &mut Runtime, line: &[u8]) -> Result<Vec<u8>> {
    let (mut script, mut copied_length) = (Vec::new(), 0);
    for redirection in find_redirections(line) {
        let (operator, name) = (redirection.operator, redirection.get_unquoted_target());
        let mut redirect_to_file = |operator: &[u8], name: &[u8], intent| -> Result<Vec<u8>> {
            let path = names::locate(runtime, name, intent)?;
            Ok([operator, &quote_for_shell(&from_host(runtime, path.as_os_str()))].concat())
        };
        let replacement = match names::parse_device(name).filter(|_| !name.starts_with(b"/")) {
            Some(Device::Null) => [operator, b"/dev/null"].concat(),
            Some(Device::Console | Device::Keyboard) if operator == b"<" => b"<&0".into(),
            Some(Device::Console | Device::Screen) => b">&1".into(),
            Some(Device::Printer(_)) => {
                redirect_to_file(b">>", PRINTER_FILE.as_bytes(), Intent::Append)?
            }
            Some(_) => return Err(BasicError::DEVICE_UNAVAILABLE.because(name.escape_ascii())),
            None if is_dos_path(name) => {
                redirect_to_file(operator, name, redirection.get_intent())?
            }
            None => continue,
        };
        script.extend(&line[copied_length..redirection.span.start]);
        script.extend(replacement);
        copied_length = redirection.span.end;
    }
    script.extend(&line[copied_length..]);
    Ok(script)
}
