//! A child process that any thread can signal or wait for.
//!
//! Invariant: the process is signalled and reaped under one lock, so a signal can never reach
//! another process that has reused its id. Cost: one thread, blocked in `waitid`.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid,
    waitpid,
};

use crate::sys::{self, SpawnRequest, Streams};

pub struct Process {
    pid: Pid,
    is_group_leader: bool,
    /// `None` until the process is reaped.
    status: Mutex<Option<ExitStatus>>,
    exited: Condvar,
}

impl Process {
    pub(super) fn spawn(request: SpawnRequest) -> io::Result<Arc<Self>> {
        let is_group_leader = !matches!(request.streams, Streams::Inherited);
        let (pid, (status, exited)) = (sys::spawn_process(request)?, Default::default());
        let process = Arc::new(Self { pid, is_group_leader, status, exited });
        let reaped = Arc::clone(&process);
        thread::Builder::new().spawn(move || reaped.reap()).inspect_err(|_| {
            process.signal(Signal::KILL);
            process.reap();
        })?;
        Ok(process)
    }

    fn reap(&self) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| waitid(WaitId::Pid(self.pid), options));
        let mut status = self.lock_status();
        let reaped = retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
        *status = Some(ExitStatus::from_raw(reaped.ok().flatten().map_or(0, |it| it.1.as_raw())));
        self.exited.notify_all();
    }

    fn lock_status(&self) -> MutexGuard<'_, Option<ExitStatus>> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn id(&self) -> Pid {
        self.pid
    }

    /// Signals the process alone, unless it has exited.
    pub fn signal(&self, signal: Signal) {
        let status = self.lock_status();
        if status.is_none() {
            let _ = kill_process(self.pid, signal);
        }
    }

    /// As [`Self::signal`], and also its descendants if it leads a process group.
    pub fn signal_group(&self, signal: Signal) {
        let kill = if self.is_group_leader { kill_process_group } else { kill_process };
        let status = self.lock_status();
        if status.is_none() {
            let _ = kill(self.pid, signal);
        }
    }

    pub fn wait(&self) -> ExitStatus {
        let status = self.exited.wait_while(self.lock_status(), |status| status.is_none());
        status.unwrap_or_else(PoisonError::into_inner).unwrap_or_default()
    }

    /// `None` if the process is still running after `timeout`.
    pub fn wait_timeout(&self, timeout: Duration) -> Option<ExitStatus> {
        let result = self.exited.wait_timeout_while(self.lock_status(), timeout, |it| it.is_none());
        *result.unwrap_or_else(PoisonError::into_inner).0
    }
}
