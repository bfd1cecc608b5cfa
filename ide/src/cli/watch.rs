//! `qbide run --watch`: the program is a child process, which is restarted after each save.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::process::{Child, ExitCode};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{env, iter, thread};

use anyhow::{Context, Result, bail};
use libc::{SIGCHLD, SIGTSTP};
use qbide_compiler_core::backend::Backend;
use qbide_display::sys::signal_queue::{SignalQueue, suspend_with_child};
use rustix::process::{Pid, Signal, kill_process};

use super::run::{CANNOT_START, Run};
use super::{report, target};
use crate::driver::{self, Job};
use crate::project::{PROJECT_FILE, Watcher};

/// An editor's save takes several steps; it is over when no file has changed for this long.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(40);
/// How long a program has to close its files and restore the terminal.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

enum Event {
    FileActivity,
    ChildChanged,
    Suspend,
    Quit(i32),
}

struct Session {
    events: Receiver<Event>,
    watcher: Watcher,
    working_directory: PathBuf,
    /// Every file that a build has read or looked for, by its absolute path.
    files: HashSet<PathBuf>,
    /// When the last build began to read them.
    read_time: SystemTime,
    backend: Backend,
    child: Option<Child>,
    /// The signal that asked qbide to end.
    quit: Option<i32>,
}

pub fn watch(run: &Run, job: &Job) -> Result<ExitCode> {
    // A misspelt name should end the command, not wait for such a file to appear.
    driver::read(&job.main)?;
    let mut session = Session::new()?;
    session.add_files([&*job.main, &job.main.with_file_name(PROJECT_FILE)]);
    loop {
        if let Err(error) = session.start_child(run, job) {
            report::failure(&error);
        }
        session.wait_for_save();
        session.stop_child();
        if let Some(signal) = session.quit {
            return Ok(ExitCode::from(128 + signal as u8));
        }
        report::note("a file has changed; running again");
    }
}

impl Session {
    fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        forward_signals(sender.clone())?;
        let mut watcher = Watcher::new(move || drop(sender.send(Event::FileActivity)));
        if let Some(failure) = watcher.take_failure() {
            bail!(failure);
        }
        let working_directory = env::current_dir().context("cannot find the current directory")?;
        let (files, backend, child, quit) = Default::default();
        let read_time = SystemTime::now();
        Ok(Self { events, watcher, working_directory, files, read_time, backend, child, quit })
    }

    fn add_files(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        let paths = files.into_iter().map(|file| self.working_directory.join(file));
        self.files.extend(paths.flat_map(path::absolute));
    }

    /// Returns whether a change may have preceded its watch.
    fn renew_watches(&mut self) -> bool {
        let may_have_changed = self.watcher.set_paths(self.files.iter().cloned(), self.read_time);
        if let Some(failure) = self.watcher.take_failure() {
            report::warning(&failure);
        }
        may_have_changed
    }

    /// Rereads the settings and the sources, and starts the program if it compiles.
    fn start_child(&mut self, run: &Run, first: &Job) -> Result<()> {
        self.read_time = SystemTime::now();
        self.renew_watches();
        // The directory may have been replaced by another of the same name.
        env::set_current_dir(&self.working_directory).context("the current directory is gone")?;
        let job = target::job(run.file.as_deref(), first.dialect)?;
        self.add_files(job.project.settings_files());
        self.add_files(job.list_modules().iter().chain([&job.main]));
        let checked = job.analyze(false)?;
        self.add_files(checked.paths());
        self.renew_watches();
        if let Some(launcher) = run.compile(&job, &checked, &mut self.backend)? {
            self.child = Some(launcher.command().spawn().context(CANNOT_START)?);
        }
        Ok(())
    }

    fn wait_for_save(&mut self) {
        if self.child.is_none() {
            report::note("waiting for a change; Ctrl+C ends");
        }
        let mut has_changed = false;
        let mut deadline = Some(Instant::now());
        while self.quit.is_none() {
            match self.receive_event(deadline) {
                None => {
                    let is_changing = !self.watcher.take_changed().is_empty();
                    let needs_recheck = self.renew_watches() || is_changing;
                    has_changed |= is_changing;
                    if has_changed && !needs_recheck {
                        return;
                    }
                    deadline = needs_recheck.then(|| Instant::now() + DEBOUNCE_DELAY);
                }
                Some(Event::FileActivity) => {
                    deadline.get_or_insert_with(Instant::now);
                }
                Some(Event::ChildChanged) if self.reap_child() => {
                    report::note("the program has ended; waiting for a change; Ctrl+C ends");
                }
                Some(_) => {}
            }
        }
    }

    fn stop_child(&mut self) {
        let Some(child) = &self.child else { return };
        let _ = kill_process(Pid::from_child(child), Signal::TERM);
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while !self.reap_child() && self.receive_event(Some(deadline)).is_some() {}
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }

    /// Returns whether the child has just ended.
    fn reap_child(&mut self) -> bool {
        self.child.take_if(|child| !matches!(child.try_wait(), Ok(None))).is_some()
    }

    /// `None` if the deadline comes first.
    fn receive_event(&mut self, deadline: Option<Instant>) -> Option<Event> {
        let event = match deadline {
            Some(at) => self.events.recv_timeout(at.checked_duration_since(Instant::now())?).ok(),
            None => self.events.recv().ok(),
        };
        match event {
            Some(Event::Quit(signal)) => self.quit = Some(signal),
            Some(Event::Suspend) => suspend_with_child(self.child.as_ref().map(Pid::from_child)),
            _ => {}
        }
        event
    }
}

fn forward_signals(to: Sender<Event>) -> Result<()> {
    let queue = SignalQueue::open(&[SIGCHLD, SIGTSTP])?;
    let to_event = |signal| match signal {
        SIGCHLD => Event::ChildChanged,
        SIGTSTP => Event::Suspend,
        _ => Event::Quit(signal),
    };
    thread::spawn(move || {
        iter::from_fn(|| queue.receive(None)).try_for_each(|signal| to.send(to_event(signal)))
    });
    Ok(())
}
