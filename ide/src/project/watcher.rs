//! Detecting changes that other programs make to a set of files.
//!
//! An inotify watch follows an inode, not a path, and ends when the inode is deleted. So each file
//! is watched together with all its ancestor directories, and a path is watched again after an
//! event that may have rebound it: an inode number proves nothing, since file systems reuse them.
//! An event, a queue overflow included, is only a reason to compare the files' [`Stamp`]s.
//!
//! Cost: one watch for each file and distinct ancestor, and no polling.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
use std::mem;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

use super::Identity;
use crate::atomic::{follow_links, get_parent_directory};

/// The metadata that changes when a file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stamp {
    Missing,
    Present { inode: u64, length: u64, change_time: SystemTime },
}

impl Stamp {
    pub fn read(path: &Path) -> Self {
        let Ok(file) = path.metadata() else { return Self::Missing };
        let since_epoch = Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32);
        let change_time = SystemTime::UNIX_EPOCH + since_epoch;
        Self::Present { inode: file.ino(), length: file.len(), change_time }
    }

    fn is_newer_than(self, time: SystemTime) -> bool {
        matches!(self, Self::Present { change_time, .. } if change_time >= time)
    }
}

/// The state that notify's thread shares with the owner.
#[derive(Default)]
struct EventFilter {
    /// The requested paths and the targets of those that are links. Some may be directories.
    targets: HashSet<PathBuf>,
    /// The targets and their ancestors, existing or not.
    ancestors: HashSet<PathBuf>,
    /// The watches at and below these paths may have ended.
    invalidated: HashSet<PathBuf>,
    /// The owner has been notified, and has not yet compared the stamps.
    is_notified: bool,
}

impl EventFilter {
    /// Returns whether the owner must be notified.
    fn record(&mut self, event: notify::Result<Event>) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.invalidated.insert("/".into());
            return !mem::replace(&mut self.is_notified, true);
        };
        let is_same_inode =
            matches!(event.kind, EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)));
        let mut is_relevant = false;
        for path in event.paths {
            let is_ancestor = self.ancestors.contains(&path);
            is_relevant |= is_ancestor || self.targets.contains(get_parent_directory(&path));
            if is_ancestor && !is_same_inode {
                self.invalidated.insert(path);
            }
        }
        is_relevant && !mem::replace(&mut self.is_notified, true)
    }
}

fn lock_filter(filter: &Mutex<EventFilter>) -> MutexGuard<'_, EventFilter> {
    filter.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Watcher {
    inotify: Option<RecommendedWatcher>,
    filter: Arc<Mutex<EventFilter>>,
    /// The file that each path led to when it was watched.
    watches: HashMap<PathBuf, Identity>,
    /// `None` if the file may have changed between being read and being watched.
    stamps: HashMap<PathBuf, Option<Stamp>>,
    failure: Option<String>,
    has_reported_failure: bool,
}

impl Watcher {
    /// `on_event` is called on another thread, at most once for each [`Self::take_changed`].
    pub fn new(on_event: impl Fn() + Send + 'static) -> Self {
        let filter = Arc::new(Mutex::default());
        let shared_filter = Arc::clone(&filter);
        let handle_event = move |event| {
            let must_notify = lock_filter(&shared_filter).record(event);
            if must_notify {
                on_event();
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let inotify = RecommendedWatcher::new(handle_event, config);
        let failure = inotify.as_ref().err().map(describe_failure);
        let (inotify, watches, stamps) = (inotify.ok(), HashMap::new(), HashMap::new());
        Self { inotify, filter, watches, stamps, failure, has_reported_failure: false }
    }

    /// Watches these absolute `paths` and no others. They need not exist. A path that is new here
    /// counts as changed if it was written after `read_time`.
    ///
    /// Call it again after each [`Self::take_changed`], to renew the watches that have ended.
    /// Returns whether a change may have preceded its watch, in which case no event will come.
    pub fn set_paths(
        &mut self,
        paths: impl IntoIterator<Item = PathBuf>,
        read_time: SystemTime,
    ) -> bool {
        let with_stamp = |path: PathBuf| {
            let read_first = || Some(Stamp::read(&path)).filter(|it| !it.is_newer_than(read_time));
            let stamp = self.stamps.get(&path).copied().unwrap_or_else(read_first);
            (path, stamp)
        };
        self.stamps = paths.into_iter().map(with_stamp).collect();
        self.renew_watches() || self.stamps.values().any(Option::is_none)
    }

    /// Returns whether it added a watch.
    fn renew_watches(&mut self) -> bool {
        let Some(inotify) = &mut self.inotify else { return false };
        let resolve = |path: &PathBuf| {
            [Ok(path.clone()), path.canonicalize().or_else(|_| follow_links(path))]
        };
        let targets: HashSet<_> = self.stamps.keys().flat_map(resolve).flatten().collect();
        let ancestors: HashSet<_> =
            targets.iter().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();
        let invalidated = {
            let mut filter = lock_filter(&self.filter);
            (filter.targets, filter.ancestors) = (targets, ancestors.clone());
            mem::take(&mut filter.invalidated)
        };
        let is_obsolete = |path: &PathBuf, identity: &mut Identity| {
            !ancestors.contains(path)
                || path.ancestors().any(|ancestor| invalidated.contains(ancestor))
                || *identity != Identity::of(path)
        };
        for (path, _) in self.watches.extract_if(is_obsolete) {
            // The kernel may have removed it already.
            let _ = inotify.unwatch(&path);
        }
        // Parents come first, so that a child that appears meanwhile is reported.
        let mut unwatched =
            Vec::from_iter(ancestors.into_iter().filter(|it| !self.watches.contains_key(it)));
        unwatched.sort();
        let old_count = self.watches.len();
        for path in unwatched {
            let identity @ Identity::Stored { .. } = Identity::of(&path) else { continue };
            match inotify.watch(&path, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watches.insert(path, identity)),
                Err(error) if is_reported_by_parent(&error) => {}
                Err(error) => self.failure = Some(describe_failure(&error)),
            }
        }
        self.watches.len() > old_count
    }

    /// The paths whose stamps have changed since the last call.
    pub fn take_changed(&mut self) -> Vec<PathBuf> {
        lock_filter(&self.filter).is_notified = false;
        let update_stamp = |(path, old): (&PathBuf, &mut Option<Stamp>)| {
            let new = Stamp::read(path);
            (old.replace(new) != Some(new)).then(|| path.clone())
        };
        self.stamps.iter_mut().filter_map(update_stamp).collect()
    }

    /// Why changes may go unnoticed, as a message for the user. It is returned only once.
    pub fn take_failure(&mut self) -> Option<String> {
        let failure = self.failure.take().filter(|_| !self.has_reported_failure);
        self.has_reported_failure |= failure.is_some();
        failure
    }
}

/// The path has vanished or is unreadable; its parent's watch reports when that changes.
fn is_reported_by_parent(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}

fn describe_failure(error: &notify::Error) -> String {
    let cause = match &error.kind {
        ErrorKind::MaxFilesWatch => "the limit fs.inotify.max_user_watches is reached".into(),
        ErrorKind::Io(error) if error.raw_os_error() == Some(libc::EMFILE) => {
            "the limit fs.inotify.max_user_instances, or that of open files, is reached".into()
        }
        _ => error.to_string(),
    };
    format!("cannot watch files for changes: {cause}")
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc::{self, Receiver};

    use notify::event::Flag;

    use super::*;

    struct Fixture {
        root: tempfile::TempDir,
        watcher: Watcher,
        events: Receiver<()>,
    }

    impl Fixture {
        const FILE: &str = "outer/inner/a.bas";

        fn new() -> Self {
            let (sender, events) = mpsc::channel();
            let watcher = Watcher::new(move || _ = sender.send(()));
            let mut fixture = Self { root: tempfile::tempdir().unwrap(), watcher, events };
            fixture.write_file("");
            fixture.drain_changes();
            fixture
        }

        fn get_path(&self, name: &str) -> PathBuf {
            self.root.path().join(name)
        }

        fn write_file(&self, text: &str) {
            fs::create_dir_all(self.get_path("outer/inner")).unwrap();
            fs::write(self.get_path(Self::FILE), text).unwrap();
        }

        fn drain_changes(&mut self) -> bool {
            let mut has_changed = !self.watcher.take_changed().is_empty();
            while self.watcher.set_paths([self.get_path(Self::FILE)], SystemTime::now()) {
                has_changed |= !self.watcher.take_changed().is_empty();
            }
            has_changed
        }

        #[track_caller]
        fn wait_for_change(&mut self) {
            loop {
                self.events.recv_timeout(Duration::from_secs(60)).expect("no event");
                if self.drain_changes() {
                    return;
                }
            }
        }
    }

    #[test]
    fn a_file_is_followed_when_its_directories_are_replaced() {
        let mut fixture = Fixture::new();
        fs::remove_dir_all(fixture.get_path("outer/inner")).unwrap();
        fixture.write_file("1");
        fixture.wait_for_change();
        fixture.write_file("22");
        fixture.wait_for_change();

        fs::rename(fixture.get_path("outer"), fixture.get_path("old")).unwrap();
        fixture.wait_for_change();
        fixture.write_file("333");
        fixture.wait_for_change();
    }

    #[test]
    fn a_write_through_another_hard_link_is_seen() {
        let mut fixture = Fixture::new();
        let elsewhere = tempfile::tempdir().unwrap();
        let link = elsewhere.path().join("b.bas");
        fs::hard_link(fixture.get_path(Fixture::FILE), &link).unwrap();
        fixture.drain_changes();
        fs::write(link, "1").unwrap();
        fixture.wait_for_change();
    }

    #[test]
    fn an_overflow_notifies_and_invalidates_every_watch() {
        let mut filter = EventFilter::default();
        assert!(!filter.record(Ok(Event::new(EventKind::Any).add_path("/other".into()))));
        assert!(filter.record(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan))));
        assert!(filter.invalidated.contains(Path::new("/")));
    }
}
