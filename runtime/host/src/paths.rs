//! DOS names for the host's files: backslashes, drive letters, any letter case, and wildcards.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

/// A directory with fewer entries is not cached.
const MIN_CACHED_ENTRIES: usize = 64;
const LISTING_TTL: Duration = Duration::from_secs(1);

/// A cache of the names in a large directory, keyed by lower case. Without it, creating many files
/// would list the directory once for each.
struct Listing {
    directory: PathBuf,
    names: HashMap<String, OsString>,
    created_at: Instant,
}

thread_local! {
    static LISTING: RefCell<Option<Listing>> = const { RefCell::new(None) };
}

/// Call when the current directory changes, or another program may have created files.
pub fn invalidate_listing() {
    LISTING.take();
}

/// The host path of `name`. Parts that exist take their spelling from the disk, and others keep
/// their own. A drive letter or a leading backslash starts at `drive`, and never leaves it.
pub fn resolve(name: impl AsRef<OsStr>, current: &Path, drive: &Path) -> PathBuf {
    match split_drive(name.as_ref().as_bytes()) {
        (Some(_), rest) | (None, rest @ [b'\\', ..]) => {
            join_parts(drive.to_owned(), rest, Some(drive), find_spelling)
        }
        (None, rest @ [b'/', ..]) => join_parts("/".into(), rest, None, find_spelling),
        (None, rest) => join_parts(current.to_owned(), rest, None, find_spelling),
    }
}

/// Whether names that differ only in letter case are different files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Sensitive,
    Insensitive,
}

/// The drive letter as a capital, and the rest of `name`, without blanks at either end.
pub fn split_drive(name: &[u8]) -> (Option<u8>, &[u8]) {
    match name.trim_ascii() {
        [letter, b':', rest @ ..] if letter.is_ascii_alphabetic() => {
            (Some(letter.to_ascii_uppercase()), rest)
        }
        rest => (None, rest),
    }
}

/// Appends each part of `name` to `path`, as `spell` spells it. `..` never leaves `root`.
pub(super) fn join_parts(
    mut path: PathBuf,
    name: &[u8],
    root: Option<&Path>,
    spell: impl Fn(&Path, &[u8]) -> OsString,
) -> PathBuf {
    for part in name.split(|byte| b"\\/".contains(byte)) {
        match part {
            b"" | b"." => {}
            b".." if root == Some(&path) => {}
            b".." if root.is_some() => drop(path.pop()),
            _ => match spell(&path, part) {
                // Padding, as in `.. `, must not become a path traversal out of `root`.
                name if name == ".." && root.is_some() => path.push(OsStr::from_bytes(part)),
                name => path.push(name),
            },
        }
    }
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Finds a file that a program names from the root of a drive, through the directories that it was
/// once installed in. It is beside the program, or in an ancestor directory that `name` mentions.
pub fn find_installed(name: impl AsRef<OsStr>, drive: &Path) -> Option<PathBuf> {
    let mut rest = match name.as_ref().as_bytes().trim_ascii() {
        [_, b':', rest @ ..] | [b'\\', rest @ ..] => rest,
        _ => return None,
    };
    std::iter::from_fn(|| {
        let directory = OsStr::from_bytes(&rest[..memchr::memchr2(b'\\', b'/', rest)?]);
        rest = &rest[directory.len() + 1..];
        let is_named =
            |path: &&Path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(directory));
        let root = drive.ancestors().find(is_named).unwrap_or(drive);
        Some(resolve(OsStr::from_bytes(&[b"\\", rest].concat()), root, root))
    })
    .find(|path| path.is_file())
}

pub(super) fn find_spelling(directory: &Path, part: &[u8]) -> OsString {
    let exists = |name: &OsStr| directory.join(name).symlink_metadata().is_ok();
    if exists(OsStr::from_bytes(part)) || has_wildcards(part) {
        return OsStr::from_bytes(part).into();
    }
    let expected = strip_padding(part);
    let expected = OsStr::from_bytes(&expected);
    LISTING.with_borrow_mut(|cache| {
        let is_valid = |listing: &Listing| {
            let fresh = listing.names.len() >= MIN_CACHED_ENTRIES
                && listing.created_at.elapsed() < LISTING_TTL;
            fresh && listing.directory == directory
        };
        let listing = cache.take().filter(is_valid).unwrap_or_else(|| Listing::read(directory));
        // A missing name is cached as well, since it may be about to be created.
        let name = cache
            .insert(listing)
            .names
            .entry(fold_case(expected))
            .or_insert_with(|| expected.into());
        if name != expected && (exists(expected) || !exists(name)) {
            expected.clone_into(name);
        }
        name.clone()
    })
}

/// DOS takes `NAME    .EXT`, as FILES shows it, for `NAME.EXT`, and `NAME.` for `NAME`.
fn strip_padding(part: &[u8]) -> Vec<u8> {
    match split_extension(part) {
        (stem, []) => stem.trim_ascii_end().to_vec(),
        (stem, extension) => [stem.trim_ascii_end(), extension].join(&b'.'),
    }
}

/// The stem and the extension, split at the last dot unless `name` starts with that dot.
pub fn split_extension(name: &[u8]) -> (&[u8], &[u8]) {
    match memchr::memrchr(b'.', name) {
        Some(dot @ 1..) if name != b".." => (&name[..dot], &name[dot + 1..]),
        _ => (name, &[]),
    }
}

pub(super) fn fold_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

pub(super) fn list_names(directory: &Path) -> io::Result<impl Iterator<Item = OsString> + use<>> {
    Ok(fs::read_dir(Path::new(".").join(directory))?.flatten().map(|entry| entry.file_name()))
}

impl Listing {
    fn read(directory: &Path) -> Self {
        let names =
            list_names(directory).into_iter().flatten().map(|name| (fold_case(&name), name));
        Self { directory: directory.to_owned(), names: names.collect(), created_at: Instant::now() }
    }
}

pub fn has_wildcards(name: &[u8]) -> bool {
    memchr::memchr2(b'*', b'?', name).is_some()
}

/// The `names` that `pattern` matches, in order. Wildcards never match a name that starts with a
/// dot, as DOS skipped hidden files.
pub(super) fn filter_matches(
    names: impl IntoIterator<Item = OsString>,
    pattern: &OsStr,
    case: Case,
) -> Vec<OsString> {
    let normalize = |name: &OsStr| match case {
        Case::Sensitive => name.as_bytes().to_vec(),
        Case::Insensitive => fold_case(name).into_bytes(),
    };
    let pattern = normalize(pattern);
    let mut names: Vec<_> = names.into_iter().map(|name| (normalize(&name), name)).collect();
    names.retain(|(name, _)| !name.starts_with(b".") && matches_pattern(&pattern, name));
    names.sort();
    names.into_iter().map(|(_, name)| name).collect()
}

/// Whether `pattern` matches `name` in any letter case, with a dot as an ordinary character.
pub fn matches_whole_name(pattern: &OsStr, name: &OsStr) -> bool {
    matches_part(fold_case(pattern).as_bytes(), fold_case(name).as_bytes())
}

/// As in DOS, a name and its extension match separately: `*.*` is every file, and `*` only those
/// with no extension.
fn matches_pattern(pattern: &[u8], name: &[u8]) -> bool {
    let (pattern, name) = (split_extension(pattern), split_extension(name));
    matches_part(pattern.0.trim_ascii_end(), name.0) && matches_part(pattern.1, name.1)
}

/// A `?` at the end also matches nothing.
fn matches_part(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut after_star = None;
    while let [first, rest @ ..] = name {
        match (pattern, after_star) {
            ([b'*', more @ ..], _) => (pattern, after_star) = (more, Some((more, rest))),
            ([expected, more @ ..], _) if expected == first || *expected == b'?' => {
                (pattern, name) = (more, rest);
            }
            (_, Some((more, later))) => {
                (pattern, name) = (more, later);
                after_star = later.get(1..).map(|later| (more, later));
            }
            (_, None) => return false,
        }
    }
    pattern.iter().all(|byte| b"*?".contains(byte))
}

pub(crate) fn has_extension(name: &str, extension: &str) -> bool {
    let end = name.len().checked_sub(extension.len()).and_then(|index| name.get(index..));
    end.is_some_and(|end| end.eq_ignore_ascii_case(extension))
}

/// A program's name without the extension that its source or its DOS executable has.
pub(crate) fn strip_program_extension(name: &str) -> &str {
    let name = name.trim();
    let known = [".BAS", ".EXE", "."].into_iter().find(|known| has_extension(name, known));
    &name[..name.len() - known.unwrap_or_default().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dos_name_finds_the_file_as_the_disk_spells_it() {
        let root = tempfile::tempdir().unwrap();
        let (drive, current) = (root.path(), root.path().join("Games"));
        fs::create_dir(&current).unwrap();
        fs::write(current.join("Höhe.dat"), "").unwrap();
        for (name, expected) in [
            ("HÖHE.DAT  ", "Games/Höhe.dat"),
            ("höhe    .dat", "Games/Höhe.dat"),
            (r"c:\GAMES\New.", "Games/New"),
            (r"A:games/.\x", "Games/x"),
            (r"\..\..\games\..\x", "x"),
            (r"..\games", "Games/../Games"),
        ] {
            assert_eq!(resolve(name, &current, drive), drive.join(expected), "{name}");
        }
    }

    #[test]
    fn a_name_from_the_root_finds_what_was_installed_with_the_program() {
        let root = tempfile::tempdir().unwrap();
        let (suite, drive) = (root.path().join("Suite"), root.path().join("Suite/prog"));
        fs::create_dir_all(&drive).unwrap();
        let (beside, above) = (drive.join("a.dat"), suite.join("b.dat"));
        [&beside, &above].into_iter().for_each(|path| fs::write(path, "").unwrap());
        assert_eq!(find_installed(r"C:\GAMES\OLD\A.DAT", &drive), Some(beside));
        assert_eq!(find_installed(r"\SUITE\B.DAT", &drive), Some(above));
        assert_eq!(
            [r"\OTHER\B.DAT", r"GAMES\A.DAT"].map(|name| find_installed(name, &drive)),
            [None, None]
        );
    }

    #[test]
    fn a_cached_listing_tracks_created_and_removed_files() {
        let directory = tempfile::tempdir().unwrap();
        let path = |name: &str| resolve(name, directory.path(), directory.path());
        (0..2 * MIN_CACHED_ENTRIES).for_each(|n| fs::write(path(&format!("File{n}")), "").unwrap());
        assert!(path("FILE100").ends_with("File100"));
        fs::remove_file(path("file100")).unwrap();
        assert!(path("FILE100").ends_with("FILE100"));
    }

    #[test]
    fn wildcards_match_as_in_dos() {
        for (pattern, name, expected) in [
            ("*.*", "readme", true),
            ("*", "a.txt", false),
            ("*.", "readme", true),
            ("????????.bas", "go.bas", true),
            ("a?c.*", "ac.x", false),
            ("*ab.t*", "aaab.txt", true),
            ("*ab.txt", "aba.txt", false),
            ("*.bas", "a.b.bas", true),
        ] {
            assert_eq!(matches_pattern(pattern.as_bytes(), name.as_bytes()), expected, "{pattern}");
        }
    }
}
