//! The DOS commands that read or change files, under the rules of the BASIC statements.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use qbide_abi::{BasicError, Result};
use qbide_host::drives::Intent;
use qbide_host::paths;
use qbide_host::paths::split_extension;

use super::dos::{CommandLine, get_argument_error, split_at_byte, write_output};
use crate::library::Runtime;
use crate::library::files::directories;
use crate::library::files::disk::END_OF_TEXT;
use crate::library::files::names::{self, Device, convert_io_error};
use crate::library::files::open::get_identity;

fn read_files(runtime: &mut Runtime, paths: &[PathBuf], as_text: bool) -> Result<Vec<u8>> {
    let ends_at_ctrl_z = as_text && runtime.console.files.recognizes_text_end_marker();
    let mut contents = Vec::new();
    for path in paths {
        let path = names::prepare(runtime, path, Intent::Read)?;
        let bytes = fs::read(&path).map_err(|error| convert_io_error(error, &path))?;
        contents.extend(if ends_at_ctrl_z { split_at_byte(&bytes, END_OF_TEXT).0 } else { &bytes });
    }
    Ok(contents)
}

/// TYPE
pub fn print_file(runtime: &mut Runtime, line: &CommandLine, output: &mut Vec<u8>) -> Result<()> {
    let [name] = *line.names else { return Err(get_argument_error()) };
    let paths = directories::find_files(runtime, name, Intent::Read)?;
    *output = read_files(runtime, &paths, true)?;
    Ok(())
}

/// DEL. As in DOS, `*.*` needs confirmation, but here only in the program's own directory.
pub fn delete_files(runtime: &mut Runtime, line: &CommandLine, _: &mut Vec<u8>) -> Result<()> {
    line.check_switches(&["Q", "F", "Y"])?;
    line.for_each_name(|name| {
        let pattern = names::resolve_pattern(runtime, name, Intent::Replace)?;
        let directory = Path::new(".").join(pattern.parent().unwrap_or(&pattern));
        let deletes_program = pattern.ends_with("*.*")
            && directory.canonicalize().is_ok_and(|it| it == runtime.library.drives().root());
        if deletes_program && !line.has_switch("Q") && !line.has_switch("Y") {
            runtime
                .console
                .print(b"All files in directory will be deleted! Are you sure (Y/N)?")?;
            let answer = runtime.console.read_line(false).unwrap_or_default();
            if !answer.trim_ascii().eq_ignore_ascii_case(b"Y") {
                return Ok(());
            }
        }
        directories::kill(runtime, name)
    })
}

/// MD
pub fn create_directories(
    runtime: &mut Runtime,
    line: &CommandLine,
    _: &mut Vec<u8>,
) -> Result<()> {
    line.check_switches(&[])?;
    line.for_each_name(|name| directories::create_directory(runtime, name))
}

/// RD
pub fn remove_directories(
    runtime: &mut Runtime,
    line: &CommandLine,
    _: &mut Vec<u8>,
) -> Result<()> {
    line.check_switches(&["Q"])?;
    line.for_each_name(|name| directories::remove_directory(runtime, name))
}

type Argument<'a> = &'a [u8];

/// The sources of COPY, which `+` joins with or without blanks around it, and its target.
fn split_copy_arguments<'a>(
    names: &[Argument<'a>],
) -> Result<(Vec<Argument<'a>>, Option<Argument<'a>>)> {
    let is_joined = |left: &&[u8], right: &&[u8]| left.ends_with(b"+") || right.starts_with(b"+");
    let (sources, target) = match *names.chunk_by(is_joined).collect::<Vec<_>>() {
        [sources] => (sources, None),
        [sources, &[target]] => (sources, Some(target)),
        _ => return Err(get_argument_error()),
    };
    let sources = sources.iter().flat_map(|word| word.split(|&byte| byte == b'+'));
    Ok((sources.filter(|source| !source.is_empty()).collect(), target))
}

/// COPY. Several files that go to one name are concatenated; `A+B` with no target appends to `A`.
pub fn copy_files(runtime: &mut Runtime, line: &CommandLine, output: &mut Vec<u8>) -> Result<()> {
    let (patterns, target) = split_copy_arguments(&line.names)?;
    let target = match (target, &*patterns) {
        (_, []) => return Err(get_argument_error()),
        (Some(target), _) => target,
        (None, [_]) => b".",
        (None, [first, ..]) => first,
    };
    let mut sources = Vec::new();
    for pattern in patterns.iter().filter(|name| names::parse_device(name) != Some(Device::Null)) {
        sources.extend(directories::find_files(runtime, pattern, Intent::Read)?);
    }
    let template = resolve_target(runtime, target)?;
    let concatenates = sources.len() != 1 && !has_wildcard_name(&template);
    if patterns.len() > 1 && !concatenates && sources.len() > 1 {
        return Err(BasicError::BAD_FILE_NAME.because("files that + joins need one target file"));
    }
    if concatenates || names::parse_device(target).is_some() {
        let contents = read_files(runtime, &sources, !line.has_switch("B"))?;
        write_output(runtime, target, &contents, Intent::Replace)?;
    } else {
        let targets = get_targets(runtime, &sources, &template)?;
        if patterns.iter().chain([&target]).any(|name| paths::has_wildcards(name)) {
            let existing: Vec<_> = targets.iter().filter(|path| path.exists()).cloned().collect();
            directories::check_wildcard_scope(runtime, target, &existing)?;
        }
        for (source, target) in sources.iter().zip(&targets) {
            copy_file(runtime, source, target)?;
        }
    }
    Ok(write!(output, "{:9} file(s) copied\r\n", if concatenates { 1 } else { sources.len() })?)
}

fn has_wildcard_name(path: &Path) -> bool {
    paths::has_wildcards(path.file_name().unwrap_or_default().as_bytes())
}

/// The template for the targets of COPY or MOVE. A directory stands for `*.*` in it.
fn resolve_target(runtime: &mut Runtime, target: &[u8]) -> Result<PathBuf> {
    let path = names::resolve_pattern(runtime, target, Intent::Replace)?;
    let is_directory = target.ends_with(b"\\")
        || target.ends_with(b"/")
        || runtime.library.drives().is_directory(&path);
    Ok(if is_directory { path.join("*.*") } else { path })
}

/// The target of each source. Fails if one would replace another target or another source.
fn get_targets(
    runtime: &mut Runtime,
    sources: &[PathBuf],
    template: &Path,
) -> Result<Vec<PathBuf>> {
    let case = names::get_case(runtime, Intent::Replace);
    let drives = runtime.library.drives();
    let mut targets = Vec::new();
    for source in sources {
        let directory = template.parent().unwrap_or(template);
        let name = fill_template(source, template);
        let target = directory.join(drives.spell_name(directory, &name, case));
        if targets.contains(&target) || target != *source && sources.contains(&target) {
            return Err(names::add_path(BasicError::FILE_ALREADY_EXISTS, &target));
        }
        targets.push(target);
    }
    Ok(targets)
}

fn copy_file(runtime: &mut Runtime, source: &Path, target: &Path) -> Result<()> {
    if source == target || get_identity(source).is_some_and(|it| Some(it) == get_identity(target)) {
        let reason = "a file cannot be copied onto itself";
        return Err(BasicError::PATH_FILE_ACCESS_ERROR.because(reason));
    }
    // If an overlay inherits `source` from `target`, this read makes the next call copy it up.
    names::prepare(runtime, source, Intent::Read)?;
    let target = names::prepare(runtime, target, Intent::Replace)?;
    let source = names::prepare(runtime, source, Intent::Read)?;
    if get_identity(&source) == get_identity(&target) {
        // The two are hard links, or one is a symbolic link to the other.
        return Ok(());
    }
    runtime.console.files.check_closed(&target)?;
    fs::copy(source, &target).map(drop).map_err(|error| convert_io_error(error, &target))
}

/// REN
pub fn rename_files(runtime: &mut Runtime, line: &CommandLine, _: &mut Vec<u8>) -> Result<()> {
    let [old, new] = *line.names else { return Err(get_argument_error()) };
    let sources = directories::find_files(runtime, old, Intent::Replace)?;
    let new = names::resolve_pattern(runtime, new, Intent::Replace)?;
    let template = sources[0].with_file_name(new.file_name().unwrap_or_default());
    let targets = get_targets(runtime, &sources, &template)?;
    sources
        .iter()
        .zip(&targets)
        .try_for_each(|(old, new)| directories::move_file(runtime, old, new))
}

/// MOVE. It replaces a file only with `/Y`, since DOS asked first.
pub fn move_files(runtime: &mut Runtime, line: &CommandLine, _: &mut Vec<u8>) -> Result<()> {
    line.check_switches(&["Y", "-Y"])?;
    let [old, new] = *line.names else { return Err(get_argument_error()) };
    let path = names::resolve_pattern(runtime, old, Intent::Replace)?;
    let sources = match runtime.library.drives().is_directory(&path) {
        true => vec![path],
        false => directories::find_files(runtime, old, Intent::Replace)?,
    };
    let template = resolve_target(runtime, new)?;
    for (source, target) in sources.iter().zip(get_targets(runtime, &sources, &template)?) {
        let is_same = *source == target || get_identity(source) == get_identity(&target);
        let drives = runtime.library.drives();
        if line.has_switch("Y")
            && !is_same
            && drives.exists(&target)
            && !drives.is_directory(source)
        {
            if paths::has_wildcards(old) {
                directories::check_wildcard_scope(runtime, new, std::slice::from_ref(&target))?;
            }
            runtime.console.files.check_closed(source)?;
            names::prepare(runtime, source, Intent::Update)?;
            directories::remove_files(runtime, std::slice::from_ref(&target))?;
        }
        directories::move_file(runtime, source, &target)?;
    }
    Ok(())
}

/// The last part of `template`, with each wildcard filled from the same index in that of `old`.
fn fill_template(old: &Path, template: &Path) -> Vec<u8> {
    let [old, template] =
        [old, template].map(|path| path.file_name().map_or(&[][..], OsStr::as_bytes));
    if !paths::has_wildcards(template) {
        return template.into();
    }
    let (old, template) = (split_extension(old), split_extension(template));
    match (fill_part(template.0, old.0), fill_part(template.1, old.1)) {
        (stem, extension) if extension.is_empty() => stem,
        (stem, extension) => [stem, extension].join(&b'.'),
    }
}

fn fill_part(template: &[u8], old: &[u8]) -> Vec<u8> {
    let (start, star) = split_at_byte(template, b'*');
    let start = start.iter().enumerate().filter_map(|(index, &byte)| match byte {
        b'?' => old.get(index).copied(),
        _ => Some(byte),
    });
    let mut name: Vec<_> = start.collect();
    name.extend(star.and(old.get(name.len()..)).unwrap_or_default());
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_in_a_new_name_come_from_the_old() {
        let fill = |old, template| fill_template(Path::new(old), Path::new(template));
        assert_eq!(fill("in/score.dat", "out/*.bak"), b"score.bak");
        assert_eq!(fill("level1", "x?x*.*"), b"xexel1");
    }
}
