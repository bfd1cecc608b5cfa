//! Stores recovery copies on a thread, and finds those that a dead IDE has left.
//!
//! Each IDE has a private directory, which it keeps locked, so a directory whose lock is free
//! belongs to one that has died. A copy is named by its document's version, and holds the
//! document's path, a NUL, a tag and the text. The tags are:
//!
//! | Tag | The text derives from |
//! |---|---|
//! | `U` | No file |
//! | `B` and eight bytes | The file contents with that digest |
//! | `N` | Nothing that the file is known to hold |
//! | `F` | The file at some time before the copy was written. Only version 0.1.0 wrote it |

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::disk::{Disk, list_directory};
use crate::atomic;
use crate::editor::model::{Digest, Event, Orphan, RecoverySnapshot, TextBase, UnsavedText};
use crate::project::create_private_directory;

fn encode_copy(UnsavedText { path, base, text }: &UnsavedText) -> Vec<u8> {
    let tag: &[u8] = match base {
        TextBase::Untitled => b"U",
        TextBase::Contents(Digest(digest)) => &[&b"B"[..], &digest.to_le_bytes()].concat(),
        TextBase::Unrelated => b"N",
    };
    [path.as_os_str().as_bytes(), b"\0", tag, text.as_bytes()].concat()
}

fn read_copy(disk: &Disk, copy: &Path) -> Option<UnsavedText> {
    let bytes = fs::read(copy).ok()?;
    let (path, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
    let path = PathBuf::from(OsStr::from_bytes(path));
    let (base, text) = match rest[1..].split_first()? {
        (b'B', rest) => {
            let (digest, text) = rest.split_first_chunk()?;
            (TextBase::Contents(Digest(u64::from_le_bytes(*digest))), text)
        }
        (b'N', text) => (TextBase::Unrelated, text),
        (b'F', text) => (infer_base(disk, &path, copy).unwrap_or(TextBase::Unrelated), text),
        (_, text) => (TextBase::Untitled, text),
    };
    Some(UnsavedText { path, base, text: String::from_utf8(text.to_vec()).ok()? })
}

/// The contents of the file at `path`, unless it has changed since `copy` was written. Its change
/// time also reveals an older file that has been moved over it.
fn infer_base(disk: &Disk, path: &Path, copy: &Path) -> Option<TextBase> {
    let (file, copy) = (path.metadata().ok()?, copy.metadata().ok()?);
    let is_unchanged = (file.ctime(), file.ctime_nsec()) <= (copy.mtime(), copy.mtime_nsec());
    Digest::of_file(disk, path).filter(|_| is_unchanged).map(TextBase::Contents)
}

/// Dropping it waits until the last snapshot has been stored.
pub struct RecoveryWriter(Option<(Sender<RecoverySnapshot>, JoinHandle<()>)>);

impl RecoveryWriter {
    pub fn start(root: Option<PathBuf>, events: Sender<Event>) -> Self {
        let (sender, snapshots) = mpsc::channel();
        let writer = Writer { root, directory: None, pending_copies: Vec::new() };
        Self(Some((sender, thread::spawn(move || writer.serve(&snapshots, &events)))))
    }

    pub fn store(&self, snapshot: RecoverySnapshot) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(snapshot);
        }
    }
}

impl Drop for RecoveryWriter {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

pub fn find_orphans(disk: &Disk) -> Vec<Orphan> {
    let directories = disk.get_recovery_directory().into_iter().flat_map(|it| list_directory(&it));
    directories.filter_map(|directory| find_orphans_in(disk, &directory)).flatten().collect()
}

/// None while the directory's IDE lives.
fn find_orphans_in(disk: &Disk, directory: &Path) -> Option<Vec<Orphan>> {
    let lock = Rc::new(File::open(directory).ok().filter(|lock| lock.try_lock().is_ok())?);
    let (mut copies, half_written): (Vec<_>, Vec<_>) =
        list_directory(directory).into_iter().partition(|copy| parse_version(copy).is_some());
    half_written.iter().for_each(|copy| remove_copy(copy));
    // An IDE that died between writing a version and removing the one before leaves both.
    copies.sort_by_key(|copy| Reverse(parse_version(copy)));
    let mut found: Vec<Orphan> = Vec::new();
    for copy in copies {
        let Some(unsaved) = read_copy(disk, &copy) else { continue };
        match found.iter().any(|newer| newer.unsaved.path == unsaved.path) {
            true => remove_copy(&copy),
            false => found.push(Orphan { copy, unsaved, _lock: lock.clone() }),
        }
    }
    Some(found)
}

fn parse_version(copy: &Path) -> Option<u64> {
    copy.file_name()?.to_str()?.parse().ok()
}

/// Removes a copy, and its directory if that was the last.
pub fn remove_copy(copy: &Path) {
    let _ = (fs::remove_file(copy), fs::remove_dir(atomic::get_parent_directory(copy)));
}

struct Writer {
    root: Option<PathBuf>,
    /// With its lock. It is there only while it holds a copy.
    directory: Option<(PathBuf, File)>,
    /// What a failure has left to be tried again.
    pending_copies: Vec<(u64, UnsavedText)>,
}

impl Writer {
    fn serve(mut self, queue: &Receiver<RecoverySnapshot>, events: &Sender<Event>) {
        let mut has_warned = false;
        for RecoverySnapshot { documents, adopted_copy } in queue {
            match self.store(documents) {
                Ok(()) => adopted_copy.iter().for_each(|copy| remove_copy(copy)),
                Err(error) if !std::mem::replace(&mut has_warned, true) => {
                    let message = format!("No recovery copy can be kept, so save often: {error}");
                    let _ = events.send(Event::WorkerFailed(message));
                }
                Err(_) => {}
            }
            self.directory.take_if(|(directory, _)| fs::remove_dir(directory).is_ok());
        }
    }

    fn store(&mut self, snapshot: Vec<(u64, Option<UnsavedText>)>) -> io::Result<()> {
        let versions: Vec<_> = snapshot.iter().map(|(version, _)| *version).collect();
        self.pending_copies.retain(|(version, _)| versions.contains(version));
        self.pending_copies.extend(
            snapshot.into_iter().filter_map(|(version, unsaved)| Some((version, unsaved?))),
        );
        while let Some((version, bytes)) =
            self.pending_copies.last().map(|(version, unsaved)| (*version, encode_copy(unsaved)))
        {
            atomic::write_private(&self.directory()?.join(version.to_string()), &bytes)?;
            self.pending_copies.pop();
        }
        let copies = self.directory.iter().flat_map(|(directory, _)| list_directory(directory));
        copies
            .filter(|copy| parse_version(copy).is_none_or(|version| !versions.contains(&version)))
            .try_for_each(fs::remove_file)
    }

    fn directory(&mut self) -> io::Result<&Path> {
        let made = match self.directory.take().filter(|(directory, _)| directory.is_dir()) {
            Some(made) => made,
            None => {
                let root = self
                    .root
                    .as_ref()
                    .ok_or_else(|| io::Error::other("there is no home directory"))?;
                create_private_directory(root)?;
                let directory = tempfile::Builder::new().prefix("").tempdir_in(root)?.keep();
                let lock = File::open(&directory)?;
                lock.lock()?;
                (directory, lock)
            }
        };
        Ok(&self.directory.insert(made).0)
    }
}
