//! The side effects that the model requests. The event loop performs them in order, and calls their
//! callbacks, before it takes the next event.

use std::io;
use std::path::PathBuf;

use toml_edit::Value;

use crate::editor::model::{CompilerTask, DebuggeeEffect, Editor, RecoverySnapshot};

/// Continues a command with the result of an effect or a request.
pub type Callback<T> = Box<dyn FnOnce(&mut Editor, T)>;

pub enum Effect {
    File(FileEffect),
    Compiler(CompilerTask),
    Debuggee(DebuggeeEffect),
    /// Replaces the set of watched paths, which are absolute.
    Watch(Vec<PathBuf>),
    /// Finds the watched paths that have changed since the last check.
    CheckWatched(Callback<Vec<PathBuf>>),
    StoreRecovery(RecoverySnapshot),
    /// Puts text on the system clipboard.
    Copy(String),
    /// Sends escape sequences to the terminal, ahead of the next frame.
    WriteTerminal(Vec<u8>),
    /// Queries the terminal's graphics capabilities.
    ProbeTerminal,
}

pub enum FileEffect {
    /// Replaces a file atomically.
    Write {
        path: PathBuf,
        bytes: Vec<u8>,
        then: Callback<io::Result<()>>,
    },
    /// Stores `[editor]` keys: each in `project_file` if that has it, else in the user's settings.
    WriteOptions {
        project_file: Option<PathBuf>,
        options: Vec<(&'static str, Value)>,
        then: Callback<anyhow::Result<()>>,
    },
    CreateDirectory(PathBuf, Callback<io::Result<()>>),
    AddRecentFile(PathBuf),
    RemoveRecoveryCopy(PathBuf),
}

impl Editor {
    pub fn emit(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    /// Removes the next effect. A run's own effects come last, and so after its launch.
    pub fn take_effect(&mut self) -> Option<Effect> {
        let take_from_run = || self.run.as_mut()?.connection.take_effect().map(Effect::Debuggee);
        self.effects.pop_front().or_else(take_from_run)
    }
}
