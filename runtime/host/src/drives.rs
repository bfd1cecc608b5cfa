//! DOS drives on the host's file system.
//!
//! `C:` is the program's directory. Every other drive is a copy-on-write overlay of it: reads fall
//! through to the program's directory, writes go to `drive-a` (for `A:`), and a deletion leaves a
//! whiteout there. So a program that lives on `A:` finds its files, and cannot change those of `C:`.
//!
//! The reverse holds too. Before a file of `C:` changes, it is copied to each overlay that has read
//! it, and its contents are kept in memory for an overlay that reads it later in the run.
//!
//! [`Drives::resolve`] gives a *nominal* path, which for an overlay is in its own directory and need
//! not exist. [`Drives::prepare`] turns that into the path to open. It does the same for a file in
//! a missing directory that the program assumes, through [`Relocations`].

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, process};

use crate::paths;
use crate::paths::Case;
use crate::relocations::Relocations;

/// The letter of the drive that is the program's directory.
pub const PROGRAM_DRIVE: u8 = b'C';
const OVERLAY_PREFIX: &str = "drive-";
/// In each directory of an overlay, holds an empty file for each name that was deleted.
const WHITEOUT_DIRECTORY: &str = ".deleted";
/// The capacity of a floppy disk, in bytes.
const MAX_SNAPSHOT_SIZE: u64 = 1440 << 10;
const MAX_TOTAL_SNAPSHOT_SIZE: u64 = 4 << 20;

/// What is about to be done to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Read,
    Append,
    /// Read and write in place.
    Update,
    /// Create, truncate or delete.
    Replace,
}

/// The state of a file of `C:` before this run first changed it.
enum Snapshot {
    Absent,
    Contents(Vec<u8>),
    /// Too large, or unreadable.
    Unavailable,
}

#[derive(Default)]
pub struct Drives {
    /// The program's directory, canonical.
    root: PathBuf,
    /// The process's working directory, which is the current directory of `C:`.
    working_directory: PathBuf,
    current_drive: u8,
    /// The nominal path that CHDIR last chose on each drive.
    current_directories: HashMap<u8, PathBuf>,
    /// The keys of this map and the next two are absolute paths on `C:` or the host.
    snapshots: HashMap<PathBuf, Snapshot>,
    accessed_files: HashSet<PathBuf>,
    /// The nominal paths through which overlays have read a file.
    overlay_readers: HashMap<PathBuf, BTreeSet<PathBuf>>,
    total_snapshot_size: u64,
    /// The nominal paths of the directories that names from the root of a drive have mentioned.
    assumed_directories: HashSet<PathBuf>,
    /// Those that RMDIR has removed, which the program cannot assume.
    removed_directories: HashSet<PathBuf>,
}

impl Drives {
    pub fn new(root: &Path) -> Self {
        Self {
            root: Path::new(".").join(root).canonicalize().unwrap_or_else(|_| root.to_owned()),
            working_directory: env::current_dir().unwrap_or_default(),
            current_drive: PROGRAM_DRIVE,
            ..Self::default()
        }
    }

    /// A copy that resolves names in the same way, without the record of accesses.
    pub fn clone_resolver(&self) -> Self {
        Self {
            root: self.root.clone(),
            working_directory: self.working_directory.clone(),
            current_drive: self.current_drive,
            current_directories: self.current_directories.clone(),
            ..Self::default()
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn current_drive(&self) -> u8 {
        self.current_drive
    }

    pub fn select_drive(&mut self, letter: u8) {
        self.current_drive = letter.to_ascii_uppercase();
    }

    /// The nominal path of the root directory of drive `letter`, a capital.
    pub fn get_drive_root(&self, letter: u8) -> PathBuf {
        match letter {
            PROGRAM_DRIVE => self.root.clone(),
            _ => self.root.join(format!("{OVERLAY_PREFIX}{}", letter.to_ascii_lowercase() as char)),
        }
    }

    /// The drive letter and the path from that drive's root, if `path` is on an overlay.
    pub fn split_overlay<'a>(&self, path: &'a Path) -> Option<(u8, &'a Path)> {
        let mut components = path.strip_prefix(&self.root).ok()?.components();
        match components.next()?.as_os_str().as_bytes().strip_prefix(OVERLAY_PREFIX.as_bytes())? {
            &[letter @ (b'a' | b'b' | b'd'..=b'z')] => {
                Some((letter.to_ascii_uppercase(), components.as_path()))
            }
            _ => None,
        }
    }

    pub fn is_on_overlay(&self, path: &Path) -> bool {
        self.split_overlay(path).is_some()
    }

    /// The nominal path of a DOS name.
    pub fn resolve(&self, name: &OsStr, case: Case) -> PathBuf {
        let (letter, rest) = paths::split_drive(name.as_bytes());
        let spell = |directory: &Path, part: &[u8]| self.spell_name(directory, part, case);
        let drive = letter.unwrap_or(self.current_drive);
        let root = self.get_drive_root(drive);
        match (letter, rest.first()) {
            (None, Some(b'/')) => paths::join_parts("/".into(), rest, None, spell),
            (_, Some(b'\\' | b'/')) => paths::join_parts(root.clone(), rest, Some(&root), spell),
            (None, _) if drive == PROGRAM_DRIVE => {
                paths::join_parts(PathBuf::new(), rest, None, spell)
            }
            _ => {
                let start = self.current_directories.get(&drive).unwrap_or(&root);
                paths::join_parts(start.clone(), rest, Some(&root), spell)
            }
        }
    }

    /// The name that `part` has in `directory`, or would get there.
    pub fn spell_name(&self, directory: &Path, part: &[u8], case: Case) -> OsString {
        if case == Case::Sensitive {
            return OsStr::from_bytes(part).into();
        }
        let own = paths::find_spelling(directory, part);
        let Some((_, relative)) = self.split_overlay(directory) else { return own };
        if directory.join(&own).symlink_metadata().is_ok() {
            return own;
        }
        let (lower, folded) = (self.root.join(relative), paths::fold_case(&own));
        let saved = self.list_snapshots(&lower).find(|name| paths::fold_case(name) == folded);
        saved.unwrap_or_else(|| paths::find_spelling(&lower, part))
    }

    fn list_snapshots(&self, directory: &Path) -> impl Iterator<Item = OsString> {
        self.snapshots.iter().filter_map(move |(path, snapshot)| {
            let is_listed =
                matches!(snapshot, Snapshot::Contents(_)) && path.parent() == Some(directory);
            is_listed.then(|| path.file_name().map(OsString::from))?
        })
    }

    /// The file or directory of `C:` that shows through at `path`, a nominal path on an overlay.
    fn find_inherited(&self, path: &Path) -> Option<PathBuf> {
        let (_, relative) = self.split_overlay(path)?;
        let source = self.root.join(relative);
        let exists = match self.snapshots.get(&source) {
            Some(snapshot) => matches!(snapshot, Snapshot::Contents(_)),
            None => source.exists() && !self.is_on_overlay(&source),
        };
        let mut ancestors = path.ancestors().take(relative.components().count());
        (exists && !ancestors.any(|path| get_whiteout_path(path).exists())).then_some(source)
    }

    /// Lets the files of `directory`, a nominal path, be read and written even if it is missing.
    pub fn assume_directory(&mut self, directory: &Path) {
        if directory.starts_with(&self.root) {
            self.assumed_directories.insert(directory.to_owned());
        }
    }

    /// The index that locates `path`, if its directory is assumed and missing, or was when the file
    /// was written.
    fn load_relocations(&self, path: &Path) -> Option<Relocations<'_>> {
        let directory = path.parent().filter(|it| self.assumed_directories.contains(*it))?;
        let is_removed = directory.ancestors().any(|it| self.removed_directories.contains(it));
        let name = path.strip_prefix(&self.root).ok()?.as_os_str().as_bytes();
        let is_malformed = paths::has_wildcards(name) || name.iter().any(u8::is_ascii_control);
        if is_removed || is_malformed || self.exists_on_drive(path) {
            return None;
        }
        let relocations = Relocations::load(&self.root);
        (!self.exists_on_drive(directory) || relocations.find_written(path).is_some())
            .then_some(relocations)
    }

    pub fn is_relocated(&self, path: &Path) -> bool {
        self.load_relocations(path).is_some()
    }

    fn exists_on_drive(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok() || self.find_inherited(path).is_some()
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self.load_relocations(path) {
            Some(relocations) => relocations.find_file(path).is_some(),
            None => self.exists_on_drive(path),
        }
    }

    /// The host path at which the file or directory at a nominal path is stored.
    pub fn find_stored(&self, path: &Path) -> PathBuf {
        let inherited = self.find_inherited(path).filter(|_| path.symlink_metadata().is_err());
        inherited.unwrap_or_else(|| path.to_owned())
    }

    pub fn is_directory(&self, path: &Path) -> bool {
        Path::new(".").join(self.find_stored(path)).is_dir()
    }

    pub fn get_metadata(&mut self, path: &Path) -> io::Result<fs::Metadata> {
        match self.is_on_overlay(path) || self.is_relocated(path) {
            true => self.prepare(path, Intent::Read)?.metadata(),
            false => path.metadata(),
        }
    }

    /// The error for a missing `path`. DOS tells a missing directory from a missing file.
    fn get_missing_error(&self, path: &Path) -> io::Error {
        let has_directory = path.parent().is_none_or(|parent| self.is_directory(parent))
            || self.load_relocations(path).is_some_and(|it| it.knows_directory(path));
        match has_directory {
            true => ErrorKind::NotFound.into(),
            false => ErrorKind::NotADirectory.into(),
        }
    }

    /// The host path to open for `intent`. Makes the copies that keep the drives independent.
    pub fn prepare(&mut self, path: &Path, intent: Intent) -> io::Result<PathBuf> {
        if let Some(mut relocations) = self.load_relocations(path) {
            let stored = match intent {
                Intent::Read => {
                    return relocations.find_file(path).ok_or_else(|| self.get_missing_error(path));
                }
                _ => relocations.prepare_write(path, intent != Intent::Replace)?,
            };
            return self.record_access(&stored, intent).map(|()| stored);
        }
        if !self.is_on_overlay(path) {
            if intent != Intent::Read {
                Relocations::load(&self.root).detach(&self.make_absolute(path))?;
            }
            self.record_access(path, intent)?;
            return Ok(path.to_owned());
        }
        if path.symlink_metadata().is_ok() {
            return Ok(path.to_owned());
        }
        match (self.find_inherited(path), intent) {
            (Some(source), Intent::Read) if !self.snapshots.contains_key(&source) => {
                self.overlay_readers.entry(source.clone()).or_default().insert(path.to_owned());
                return Ok(source);
            }
            (Some(source), _) if source.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            (None, Intent::Read) => return Err(self.get_missing_error(path)),
            (None, _) | (_, Intent::Replace) => self.create_parent(path)?,
            // The program treats the file as that of `C:`, and is appending it to an archive.
            (Some(source), Intent::Append)
                if self.accessed_files.contains(&source)
                    && !self.overlay_readers.contains_key(&source) =>
            {
                self.create_parent(path)?;
            }
            (Some(source), _) => self.copy_up(&source, path)?,
        }
        Ok(path.to_owned())
    }

    /// `path` without `..`, from the host's root.
    fn make_absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = self.working_directory.clone();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(absolute.pop()),
                _ => absolute.push(component),
            }
        }
        absolute
    }

    /// Call before an access to `path`, which is not on an overlay.
    fn record_access(&mut self, path: &Path, intent: Intent) -> io::Result<()> {
        let source = self.make_absolute(path);
        if intent != Intent::Read && !self.snapshots.contains_key(&source) {
            let snapshot = match path.metadata() {
                Ok(metadata) if metadata.is_file() => {
                    self.take_snapshot(&source, metadata.len())?
                }
                Ok(_) => return Ok(()),
                Err(_) => Snapshot::Absent,
            };
            self.snapshots.insert(source.clone(), snapshot);
        }
        self.accessed_files.insert(source);
        Ok(())
    }

    fn take_snapshot(&mut self, source: &Path, size: u64) -> io::Result<Snapshot> {
        for reader in self.overlay_readers.get(source).into_iter().flatten() {
            if self.find_stored(reader) == source {
                self.copy_up(source, reader)?;
            }
        }
        let max_size = MAX_SNAPSHOT_SIZE.min(MAX_TOTAL_SNAPSHOT_SIZE - self.total_snapshot_size);
        if size > max_size || !source.starts_with(&self.root) {
            return Ok(Snapshot::Unavailable);
        }
        self.total_snapshot_size += size;
        Ok(fs::read(source).map_or(Snapshot::Unavailable, Snapshot::Contents))
    }

    /// Creates the overlay's own directory for `path`, if the drive has that directory.
    fn create_parent(&self, path: &Path) -> io::Result<()> {
        let parent = path.parent().filter(|parent| self.is_directory(parent));
        fs::create_dir_all(parent.ok_or(ErrorKind::NotADirectory)?)
    }

    /// Gives an overlay its own copy of the file `source`. A partial copy never gets the name `path`.
    fn copy_up(&self, source: &Path, path: &Path) -> io::Result<()> {
        self.create_parent(path)?;
        let temporary = path.with_file_name(format!(".copy-{}", process::id()));
        let copied = match self.snapshots.get(source) {
            Some(Snapshot::Contents(contents)) => fs::write(&temporary, contents),
            _ => fs::copy(source, &temporary).map(drop),
        };
        let result = copied.and_then(|()| rename_without_replacing(&temporary, path));
        let _ = fs::remove_file(&temporary);
        // Another process may have made its copy first.
        result.or_else(|error| if path.exists() { Ok(()) } else { Err(error) })
    }

    /// Prepares `path`, and all that it holds if it is a directory, to be renamed.
    fn prepare_tree(&mut self, path: &Path) -> io::Result<()> {
        if !self.is_on_overlay(path) || !self.is_directory(path) {
            return self.prepare(path, Intent::Update).map(drop);
        }
        fs::create_dir_all(path)?;
        self.list_names(path)?.iter().try_for_each(|name| self.prepare_tree(&path.join(name)))
    }

    pub fn list_names(&self, directory: &Path) -> io::Result<BTreeSet<OsString>> {
        let Some((_, relative)) = self.split_overlay(directory) else {
            let absolute = self.make_absolute(directory);
            let names = paths::list_names(directory)?;
            return Ok(names.filter(|name| !self.is_on_overlay(&absolute.join(name))).collect());
        };
        let lower = self.root.join(relative);
        let stored = [directory, &lower].into_iter().flat_map(paths::list_names).flatten();
        let names = stored.chain(self.list_snapshots(&lower));
        Ok(names
            .filter(|name| name != WHITEOUT_DIRECTORY && self.exists(&directory.join(name)))
            .collect())
    }

    /// The nominal paths that `pattern` matches, in order. Its last part may have wildcards.
    pub fn expand(&self, pattern: &Path, case: Case) -> io::Result<Vec<PathBuf>> {
        let name = pattern.file_name().filter(|name| paths::has_wildcards(name.as_bytes()));
        let matches: Vec<_> = match (pattern.parent(), name) {
            (Some(directory), Some(name)) if self.is_directory(directory) => {
                let names = paths::filter_matches(self.list_names(directory)?, name, case);
                let renamed = Relocations::load(&self.root).list_renamed();
                let is_listed = |path: &PathBuf| {
                    renamed.is_empty()
                        || !renamed.contains(&self.make_absolute(&self.find_stored(path)))
                };
                names.into_iter().map(|name| directory.join(name)).filter(is_listed).collect()
            }
            _ => self.exists(pattern).then(|| pattern.to_owned()).into_iter().collect(),
        };
        if matches.is_empty() { Err(self.get_missing_error(pattern)) } else { Ok(matches) }
    }

    /// Whether `path` is in the program's directory tree once symbolic links to directories are
    /// followed, or this run created it.
    pub fn is_owned_by_program(&self, path: &Path) -> bool {
        let directory = Path::new(".").join(path.parent().unwrap_or(path));
        let resolved = directory.ancestors().find_map(|directory| directory.canonicalize().ok());
        resolved.is_some_and(|directory| directory.starts_with(&self.root))
            || matches!(self.snapshots.get(&self.make_absolute(path)), Some(Snapshot::Absent))
    }

    /// Hides whatever `C:` has, or later gets, at `path`, if that is on an overlay.
    fn add_whiteout(&self, path: &Path) -> io::Result<()> {
        if self.is_on_overlay(path) {
            fs::create_dir_all(path.with_file_name(WHITEOUT_DIRECTORY))?;
            fs::write(get_whiteout_path(path), "")?;
        }
        Ok(())
    }

    pub fn remove_file(&mut self, path: &Path) -> io::Result<()> {
        if let Some(mut relocations) = self.load_relocations(path) {
            relocations.find_written(path).map_or(Ok(()), fs::remove_file)?;
            return relocations.record_removal(path);
        }
        self.prepare(path, Intent::Replace)?;
        let is_inherited = self.is_on_overlay(path) && path.symlink_metadata().is_err();
        self.add_whiteout(path)?;
        if is_inherited { Ok(()) } else { fs::remove_file(path) }
    }

    /// Never replaces `new`.
    pub fn rename(&mut self, old: &Path, new: &Path) -> io::Result<()> {
        if let Some(mut relocations) = self.load_relocations(old)
            && relocations.find_written(old) == Some(self.make_absolute(new))
        {
            return relocations.release(old);
        }
        if self.exists(new) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.check_not_drive_root(old)?;
        if self.is_relocated(new) && self.is_directory(old) {
            return Err(ErrorKind::NotADirectory.into());
        }
        let new = self.prepare(new, Intent::Replace)?;
        if self.is_relocated(old) {
            rename_without_replacing(&self.prepare(old, Intent::Update)?, &new)?;
            return Relocations::load(&self.root).record_removal(old);
        }
        self.prepare_tree(old)?;
        self.add_whiteout(old)?;
        rename_without_replacing(old, &new)
    }

    fn check_not_drive_root(&self, path: &Path) -> io::Result<()> {
        let is_root = self.split_overlay(path).is_some_and(|(_, rest)| rest == Path::new(""));
        if is_root { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    }

    pub fn create_directory(&mut self, path: &Path) -> io::Result<()> {
        if self.exists(path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if self.is_relocated(path) {
            return Err(ErrorKind::NotADirectory.into());
        }
        fs::create_dir(self.prepare(path, Intent::Replace)?)
    }

    pub fn remove_directory(&mut self, path: &Path) -> io::Result<()> {
        self.remove_empty_directory(path)?;
        self.removed_directories.insert(self.make_absolute(path));
        Ok(())
    }

    fn remove_empty_directory(&self, path: &Path) -> io::Result<()> {
        if !self.is_on_overlay(path) || !self.is_directory(path) {
            return fs::remove_dir(path);
        }
        self.check_not_drive_root(path)?;
        if !self.list_names(path)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.add_whiteout(path)?;
        // Only whiteouts are left in it.
        if path.exists() { fs::remove_dir_all(path) } else { Ok(()) }
    }

    /// Also makes the drive of `path` the current one.
    pub fn change_directory(&mut self, path: &Path) -> io::Result<()> {
        let (drive, directory) = match self.split_overlay(path) {
            Some((letter, _)) if self.is_directory(path) => (letter, path.to_owned()),
            Some(_) => return Err(ErrorKind::NotFound.into()),
            None => {
                env::set_current_dir(path)?;
                paths::invalidate_listing();
                self.working_directory = env::current_dir()?;
                let is_inside = self.working_directory.starts_with(&self.root);
                let directory = if is_inside { &self.working_directory } else { &self.root };
                (PROGRAM_DRIVE, directory.clone())
            }
        };
        self.current_directories.insert(drive, directory);
        self.current_drive = drive;
        Ok(())
    }

    /// The absolute nominal path of the current directory of the current drive.
    pub fn get_current_directory(&self) -> PathBuf {
        self.make_absolute(&self.resolve(OsStr::new("."), Case::Sensitive))
    }
}

fn get_whiteout_path(path: &Path) -> PathBuf {
    let name = paths::fold_case(path.file_name().unwrap_or_default());
    path.with_file_name(WHITEOUT_DIRECTORY).join(name)
}

/// `RENAME_NOREPLACE` would close the race, but NFS and many FUSE file systems reject it.
fn rename_without_replacing(old: &Path, new: &Path) -> io::Result<()> {
    match new.symlink_metadata() {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(old, new),
    }
}
