//! Where the files of a missing DOS directory, such as `C:\GAME`, are stored.
//!
//! A read of `C:\GAME\X` falls back to `X` beside the program. A write cannot do the same, because
//! `C:\BACKUP\X` would then replace `X`. So a write only ever changes a file that was created for
//! that DOS path: `X` if the name is free, and otherwise `GAME-X`. An index file in the program's
//! directory records the pairs, so that they hold in later runs.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io, process};

use crate::paths;

/// Each line has a DOS path, a tab, and the stored file, which is empty after a deletion.
const INDEX_NAME: &str = ".dos-paths";

/// The index of one program directory. Each `path` parameter is a nominal path below `root`.
pub struct Relocations<'a> {
    root: &'a Path,
    /// From a DOS path in lower case to a stored file. Both are relative to `root`.
    entries: BTreeMap<String, PathBuf>,
}

impl<'a> Relocations<'a> {
    /// Skips a malformed line, and one whose file is outside `root`.
    pub fn load(root: &'a Path) -> Self {
        let text = fs::read(root.join(INDEX_NAME)).unwrap_or_default();
        let entries = text.split(|byte| b"\r\n".contains(byte)).filter_map(|line| {
            let tab = memchr::memchr(b'\t', line)?;
            let stored = Path::new(OsStr::from_bytes(&line[tab + 1..]));
            let is_inside = stored.components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then(|| (String::from_utf8_lossy(&line[..tab]).into(), stored.to_owned()))
        });
        Self { root, entries: entries.collect() }
    }

    fn save(&self) -> io::Result<()> {
        let index = self.root.join(INDEX_NAME);
        if self.entries.is_empty() {
            return fs::remove_file(index);
        }
        let lines = self.entries.iter().flat_map(|(key, stored)| {
            [key.as_bytes(), b"\t", stored.as_os_str().as_bytes(), b"\n"].concat()
        });
        let temporary = index.with_added_extension(process::id().to_string());
        fs::write(&temporary, Vec::from_iter(lines))?;
        fs::rename(temporary, index)
    }

    fn get_relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.root).unwrap_or(path)
    }

    fn make_key(&self, path: &Path) -> String {
        paths::fold_case(self.get_relative(path).as_os_str())
    }

    /// The key of the DOS path for which the host path `file` was created.
    fn find_owner(&self, file: &Path) -> Option<&String> {
        let relative = self.get_relative(file);
        self.entries.iter().find_map(|(key, stored)| (stored == relative).then_some(key))
    }

    /// The host paths of the files that are stored under another name than their own.
    pub fn list_renamed(&self) -> HashSet<PathBuf> {
        let is_renamed = |(key, stored): &(&String, &PathBuf)| {
            stored.file_name().is_some_and(|name| !Path::new(key).ends_with(paths::fold_case(name)))
        };
        self.entries.iter().filter(is_renamed).map(|(_, stored)| self.root.join(stored)).collect()
    }

    /// The file that a write to `path` created, if it still exists.
    pub fn find_written(&self, path: &Path) -> Option<PathBuf> {
        let stored = self.root.join(self.entries.get(&self.make_key(path))?);
        stored.is_file().then_some(stored)
    }

    /// The file that came with the program and that `path` stands for until it is written.
    fn find_installed(&self, path: &Path) -> Option<PathBuf> {
        let name = [b"\\", self.get_relative(path).as_os_str().as_bytes()].concat();
        paths::find_installed(OsStr::from_bytes(&name), self.root)
            .filter(|file| self.find_owner(file).is_none())
    }

    /// The file that a read of `path` opens.
    pub fn find_file(&self, path: &Path) -> Option<PathBuf> {
        match self.entries.get(&self.make_key(path)) {
            Some(stored) if stored.as_os_str().is_empty() => None,
            _ => self.find_written(path).or_else(|| self.find_installed(path)),
        }
    }

    /// Whether a file in the directory of `path` has been written or deleted.
    pub fn knows_directory(&self, path: &Path) -> bool {
        let key = self.make_key(path);
        self.entries.keys().any(|other| Path::new(other).parent() == Path::new(&key).parent())
    }

    /// The file that a write to `path` opens. With `keeps_contents`, a new one starts as a copy of
    /// the file that a read opens.
    pub fn prepare_write(&mut self, path: &Path, keeps_contents: bool) -> io::Result<PathBuf> {
        if let Some(stored) = self.find_written(path) {
            return Ok(stored);
        }
        let source = self.find_file(path).filter(|_| keeps_contents);
        self.entries.remove(&self.make_key(path));
        let stored = self.find_free_name(path);
        if let Some(source) = source {
            // Not `fs::copy`, which would keep the source's read-only permission.
            let mut copy = fs::File::create_new(&stored)?;
            fs::File::open(source)
                .and_then(|mut source| io::copy(&mut source, &mut copy))
                .inspect_err(|_| drop(fs::remove_file(&stored)))?;
        }
        self.entries.insert(self.make_key(path), self.get_relative(&stored).to_owned());
        self.save().map(|()| stored)
    }

    /// A host path that no file has in any letter case. As for a read, the leading directories of
    /// `path` are dropped until the rest exists.
    fn find_free_name(&self, path: &Path) -> PathBuf {
        let relative = self.get_relative(path);
        let (directories, name) =
            (relative.parent().unwrap_or(relative), relative.file_name().unwrap_or_default());
        let mut suffixes = (1..directories.iter().count()).map(|count| {
            paths::resolve(PathBuf::from_iter(directories.iter().skip(count)), self.root, self.root)
        });
        let directory = suffixes.find(|it| it.is_dir()).unwrap_or_else(|| self.root.to_owned());
        let qualify = |number: usize| {
            let mut qualified = OsString::from(directories.file_name().unwrap_or_default());
            qualified.push(if number == 1 { "-".into() } else { format!("-{number}-") });
            qualified.push(name);
            qualified
        };
        let get_candidate = |number| {
            let name = if number == 0 { name.to_owned() } else { qualify(number) };
            directory.join(paths::find_spelling(&directory, name.as_bytes()))
        };
        let is_free =
            |file: &PathBuf| file.symlink_metadata().is_err() && self.find_owner(file).is_none();
        (0..).map(get_candidate).find(is_free).expect("the candidates are endless")
    }

    /// Records that `path` no longer exists. The caller has removed or renamed its written file.
    pub fn record_removal(&mut self, path: &Path) -> io::Result<()> {
        match self.find_installed(path) {
            Some(_) => self.entries.insert(self.make_key(path), PathBuf::new()),
            None => self.entries.remove(&self.make_key(path)),
        };
        self.save()
    }

    /// Makes the written file of `path` an ordinary one, which `path` no longer names.
    pub fn release(&mut self, path: &Path) -> io::Result<()> {
        self.entries.insert(self.make_key(path), PathBuf::new());
        self.save()
    }

    /// Call before the host path `file` is changed under its own name. If it was created for a DOS
    /// path, that path gets another file with the same contents.
    pub fn detach(&mut self, file: &Path) -> io::Result<()> {
        let Some(key) = self.find_owner(file).cloned() else { return Ok(()) };
        if !file.is_file() {
            self.entries.remove(&key);
            return self.save();
        }
        let mut path = self.root.join(&key);
        path.set_file_name(file.file_name().unwrap_or_default());
        // A descriptor that was opened through the DOS path follows the rename.
        let moved = self.find_free_name(&path);
        fs::rename(file, &moved)?;
        self.entries.insert(key, self.get_relative(&moved).to_owned());
        self.save()?;
        fs::copy(moved, file).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_run_writes_the_same_file() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path();
        fs::write(root.join("old.dat"), "installed").unwrap();
        for (name, expected) in [("GAME/NEW.DAT", "NEW.DAT"), ("GAME/OLD.DAT", "GAME-OLD.DAT")] {
            for spelling in [name.to_owned(), name.to_lowercase()] {
                let stored = Relocations::load(root).prepare_write(&root.join(spelling), false);
                assert_eq!(stored.unwrap(), root.join(expected));
                fs::write(root.join(expected), "written").unwrap();
            }
        }
        assert_eq!(fs::read(root.join("old.dat")).unwrap(), b"installed");
    }

    #[test]
    fn the_index_cannot_name_a_file_outside_the_root() {
        let directory = tempfile::tempdir().unwrap();
        let (root, outside) = (directory.path().join("game"), directory.path().join("outside"));
        fs::create_dir(&root).unwrap();
        fs::write(&outside, "").unwrap();
        let index = format!("a/x\t../outside\nb/x\t{}\n", outside.display());
        fs::write(root.join(INDEX_NAME), index).unwrap();
        let actual = ["A/X", "B/X"].map(|it| Relocations::load(&root).find_written(&root.join(it)));
        assert_eq!(actual, [None, None]);
    }
}
