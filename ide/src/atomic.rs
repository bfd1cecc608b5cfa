//! Crash-safe file replacement.
//!
//! The new contents go to a temporary file in the same directory, which is then renamed over the
//! target. A rename installs a new inode, so a text file's owner, mode, ACL and extended attributes
//! are copied first. If that is impossible, or the file has other hard links, the file is
//! overwritten in place, and the synced temporary file is kept until that has succeeded.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::buffer::spare_capacity;
use rustix::fs::{Access, XattrFlags, access, fgetxattr, flistxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;
use tempfile::NamedTempFile;

/// The most symbolic links that Linux follows in one path.
const MAX_LINKS: usize = 40;
/// Linux's limit for the list of attribute names, and for one value.
const MAX_XATTR_SIZE: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Text,
    Private,
    Executable,
}

/// Writes a text file. An existing one keeps its owner, mode, ACL, extended attributes and links;
/// a read-only one is refused.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, FileKind::Text)
}

/// Writes a file that only the user can read.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, FileKind::Private)
}

/// Writes a program, with the permissions of a new executable.
pub fn write_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, FileKind::Executable)
}

/// Replaces the directory entry `path`, as `install(1)` does: if it is a link, the file that it
/// leads to is left alone. For generated files whose names the user did not choose.
pub fn install(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_temporary(path, bytes, 0o666)?.persist(path).map(drop).map_err(|failure| failure.error)
}

fn replace(path: &Path, bytes: &[u8], kind: FileKind) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    match &old {
        // A device or a pipe takes the bytes; a rename would destroy it.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        // A rename needs only the directory's permission, so the file's is checked here.
        Some(old) if old.permissions().readonly() || is_write_denied(path) => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        _ => {}
    }
    let path = follow_links(path)?;
    let old = old.filter(|_| kind == FileKind::Text);
    let mode = match kind {
        FileKind::Text if old.is_none() => 0o666,
        FileKind::Text | FileKind::Private => 0o600,
        FileKind::Executable => 0o777,
    };
    let temporary = create_temporary(&path, bytes, mode)?;
    // An executable can be built again, so it is not worth an fsync.
    if kind == FileKind::Executable {
        return temporary.persist(path).map(drop).map_err(|failure| failure.error);
    }
    let needs_same_inode = old.is_some_and(|old| {
        old.nlink() > 1 || copy_metadata(&path, &old, temporary.as_file()).is_err()
    });
    temporary.as_file().sync_all()?;
    if needs_same_inode {
        return overwrite(&path, bytes, temporary);
    }
    match temporary.persist(&path) {
        Ok(_) => sync_directory(get_parent_directory(&path)),
        // The file is a mount point, as a container's bind-mounted file is.
        Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => {
            overwrite(&path, bytes, failure.file)
        }
        Err(failure) => Err(failure.error),
    }
}

fn create_temporary(target: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix(".qbide-")
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(get_parent_directory(target))
        .map_err(strip_temporary_name)?;
    file.write_all(bytes).map_err(strip_temporary_name)?;
    Ok(file)
}

/// Writes `bytes` into the existing inode. `backup` holds the same bytes, and outlives a failure.
fn overwrite(path: &Path, bytes: &[u8], mut backup: NamedTempFile) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    let old_length = file.metadata()?.len();
    let (head, tail) = bytes.split_at(bytes.len().min(old_length as usize));
    // The file grows first, so that a full disk is met before any old byte has changed.
    if let Err(error) = file.write_all_at(tail, old_length) {
        file.set_len(old_length)?;
        return Err(error);
    }
    sync_directory(get_parent_directory(path))?;
    let written = file.write_all_at(head, 0).and_then(|()| file.set_len(bytes.len() as u64));
    written.and_then(|()| file.sync_all()).map_err(|error| {
        backup.disable_cleanup(true);
        let message = format!("{error}; the new text is in {}", backup.path().display());
        io::Error::new(error.kind(), message)
    })
}

/// Gives `new` the owner, extended attributes and mode of `path`. An ACL is such an attribute.
fn copy_metadata(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    let (expected, inherited) = (read_xattrs(&File::open(path)?)?, read_xattrs(new)?);
    fchown(new, Some(old.uid()), Some(old.gid()))?;
    for name in inherited.keys().filter(|&name| !expected.contains_key(name)) {
        fremovexattr(new, &name[..])?;
    }
    for (name, value) in expected.iter().filter(|&(name, it)| inherited.get(name) != Some(it)) {
        fsetxattr(new, &name[..], value, XattrFlags::empty())?;
    }
    new.set_permissions(old.permissions())
}

fn read_xattrs(file: &File) -> io::Result<BTreeMap<Vec<u8>, Vec<u8>>> {
    let mut names = Vec::with_capacity(MAX_XATTR_SIZE);
    match flistxattr(file, spare_capacity(&mut names)) {
        Ok(_) | Err(Errno::NOTSUP) => {}
        Err(error) => return Err(error.into()),
    }
    let read_value = |name: &[u8]| {
        let mut value = Vec::with_capacity(MAX_XATTR_SIZE);
        fgetxattr(file, name, spare_capacity(&mut value))?;
        Ok((name.to_vec(), value))
    };
    names.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(read_value).collect()
}

/// Makes a rename durable, unless the directory is unreadable or its file system has no such call.
fn sync_directory(directory: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(directory).and_then(|directory| directory.sync_all()) {
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

fn is_write_denied(path: &Path) -> bool {
    access(path, Access::WRITE_OK) == Err(Errno::ACCESS)
}

/// The directory that holds `path`, never the empty path.
pub fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = get_parent_directory(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(Errno::LOOP.into())
}

fn strip_temporary_name(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
        ErrorKind::PermissionDenied => io::Error::new(error.kind(), "its folder is read-only"),
        ErrorKind::StorageFull => io::Error::new(error.kind(), "the disk is full"),
        kind @ (ErrorKind::ReadOnlyFilesystem
        | ErrorKind::QuotaExceeded
        | ErrorKind::FileTooLarge
        | ErrorKind::NotADirectory) => kind.into(),
        _ => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_permissions_and_its_link() {
        let directory = tempfile::tempdir().unwrap();
        let (file, link) = (directory.path().join("a.bas"), directory.path().join("link.bas"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink("a.bas", &link).unwrap();

        write(&link, b"new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[test]
    fn every_hard_link_sees_longer_and_shorter_contents() {
        let directory = tempfile::tempdir().unwrap();
        let (file, link) = (directory.path().join("a.bas"), directory.path().join("b.bas"));
        fs::write(&file, "old").unwrap();
        fs::hard_link(&file, &link).unwrap();
        for text in ["much longer", "s", ""] {
            write(&file, text.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&link).unwrap(), text);
        }
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_read_only_file_stays_whole() {
        let directory = tempfile::tempdir().unwrap();
        let file = directory.path().join("a.bas");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();

        assert_eq!(write(&file, b"new").unwrap_err().kind(), ErrorKind::PermissionDenied);
        assert_eq!(fs::read(&file).unwrap(), b"old");
    }
}
