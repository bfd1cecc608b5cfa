//! Programs on a real X server, a real sound server, an emulated CPU and a hardened kernel.
//!
//! Each test starts its own servers. Those that need other programs are ignored by default.

#[path = "../common/mod.rs"]
pub mod common;
mod keyboard;
mod portability;
mod qb64;
mod sound;
mod window;
mod x_server;

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::{Outcome, Sandbox, finish};

const TIMEOUT: Duration = Duration::from_secs(120);

/// Kills the child when a test ends or fails.
struct ChildGuard(Option<Child>);

impl ChildGuard {
    fn spawn(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"))))
    }

    fn spawn_silently(command: &mut Command) -> Self {
        Self::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()))
    }

    fn get_child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn wait_for_exit(mut self) -> Outcome {
        finish(self.0.take().unwrap())
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

#[track_caller]
fn wait_until(description: &str, mut predicate: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !predicate() {
        assert!(Instant::now() < deadline, "timed out waiting for {description}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Returns the standard output of `command`, which must succeed.
#[track_caller]
fn run_command(command: &mut Command) -> String {
    let outcome = ChildGuard::spawn(command).wait_for_exit();
    assert!(outcome.status.success(), "{command:?}: {}\n{}", outcome.status, outcome.stderr);
    String::from_utf8_lossy(&outcome.stdout).into_owned()
}

/// Builds `source` as `a.bas`, and returns the command that runs the executable.
fn build_program(sandbox: &Sandbox, source: &str) -> Command {
    run_command(sandbox.write("a.bas", source).qbide().args(["build", "a.bas"]));
    sandbox.command(sandbox.path("a"))
}

/// Empty if the file does not exist.
fn read_text(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap_or_default()
}
