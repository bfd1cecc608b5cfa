//! Running the real `qbide` in a folder of its own, away from the user's settings.

pub mod terminal;

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

/// Only ends a hang: no test depends on how long anything takes.
pub const TIMEOUT: Duration = Duration::from_secs(120);
/// A program that prints for ever must not fill the memory.
const MAX_OUTPUT: u64 = 16 << 20;

pub struct Sandbox {
    root: tempfile::TempDir,
}

pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self { root: tempfile::tempdir().unwrap() };
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// A path in the working folder. The user's settings are in `../config/qbide`.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// `program` with no display or sound, and pipes for its output.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", self.root.path())
            .env("XDG_CONFIG_HOME", self.root.path().join("config"))
            .env("PULSE_SERVER", self.root.path().join("no-sound-server"))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0);
        command
    }

    pub fn qbide(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_qbide"))
    }

    /// Standard input that holds `bytes`.
    pub fn input(&self, bytes: impl AsRef<[u8]>) -> File {
        self.write("../input", bytes);
        File::open(self.path("../input")).unwrap()
    }
}

/// Waits for a child of [`Sandbox::command`], and kills it if it hangs.
pub fn finish(mut child: Child) -> Outcome {
    let group = Pid::from_child(&child);
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let (done, waiting) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            if waiting.recv_timeout(TIMEOUT) == Err(mpsc::RecvTimeoutError::Timeout) {
                let _ = kill_process_group(group, Signal::KILL);
            }
        });
        let stderr = scope.spawn(|| drain(stderr));
        let stdout = drain(stdout);
        let stderr = String::from_utf8_lossy(&stderr.join().unwrap()).into_owned();
        let status = child.wait().unwrap();
        drop(done);
        Outcome { status, stdout, stderr }
    })
}

fn drain(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_OUTPUT).read_to_end(&mut bytes).unwrap();
    }
    bytes
}
