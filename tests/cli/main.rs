//! The commands, through the real binary.

mod assets;
mod bad_input;
mod build;
mod chain;
mod check;
#[path = "../common/mod.rs"]
pub mod common;
mod convert;
mod files;
mod format;
mod graphics;
mod install;
mod limits;
mod mak;
mod native;
mod overwrite;
mod project;
mod run;
mod serial;
mod trs80;
mod watch;

use std::process::Command;

use common::{Outcome, Sandbox, finish};

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    /// Runs qbide with the arguments that spaces separate.
    fn ask(&self, arguments: &str) -> Outcome {
        outcome(self.qbide().args(arguments.split_whitespace()))
    }

    /// Runs a built program where no qbide can be found.
    fn start(&self, name: &str) -> Outcome {
        outcome(self.command(self.path(name)).env("PATH", ""))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}

fn outcome(command: &mut Command) -> Outcome {
    finish(command.spawn().unwrap())
}

impl Outcome {
    #[track_caller]
    fn prints(&self, expected: &str) {
        assert_eq!((self.status.code(), &*self.stderr), (Some(0), ""));
        assert_eq!(String::from_utf8_lossy(&self.stdout), expected);
    }

    #[track_caller]
    fn fails_with(&self, parts: &[&str]) {
        assert!(matches!(self.status.code(), Some(1..100)), "{}\n{}", self.status, self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        }
    }
}
