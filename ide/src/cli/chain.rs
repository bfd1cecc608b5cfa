//! The hidden command by which a running program has another compiled, for CHAIN and RUN.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use qbide_abi::manifest::ChainEntryPoint;
use qbide_abi::settings::Settings;
use qbide_compiler_core::backend::{Backend, Options};
use qbide_compiler_core::dialect;
use qbide_compiler_core::syntax::Lines;
use qbide_host::launch;

use super::report;
use crate::driver::{ChainEntry, Job};

#[derive(clap::Args)]
pub struct CompileForChain {
    /// It takes variables from the program that chains to it
    #[arg(long)]
    chained: bool,
    /// The line that it starts at
    #[arg(long)]
    line: Option<u16>,
    /// Lines to delete, and then a file to lay over it
    #[arg(long, value_name = "[FIRST-LAST]:FILE")]
    merge: Vec<OsString>,
    file: PathBuf,
}

impl CompileForChain {
    pub fn execute(self) -> Result<ExitCode> {
        let dialect =
            env::var(launch::DIALECT).ok().and_then(|name| dialect::Dialect::from_name(&name));
        let merges = self.merge.iter().map(|it| merge(it).context("--merge is malformed"));
        let entrance = self.chained.then_some(ChainEntryPoint { line: self.line });
        let arrival = ChainEntry { entrance, merges: merges.collect::<Result<_>>()? };
        let checked = Job::new(&self.file, dialect)?.analyze_chained(&arrival)?;
        let mut backend = Backend::default();
        backend.speed = Settings::from_env(|name| env::var_os(name)).ok().and_then(|it| it.speed);
        report::output(&backend.build(checked.program()?, Options::default()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn merge(argument: &OsStr) -> Option<(PathBuf, Option<Lines>)> {
    let mut parts = argument.as_bytes().splitn(2, |&byte| byte == b':');
    let (range, file) = (str::from_utf8(parts.next()?).ok()?, OsStr::from_bytes(parts.next()?));
    let deleted = match range.split_once('-') {
        Some((first, last)) => Some(Lines { first: first.parse().ok()?, last: last.parse().ok()? }),
        None => None,
    };
    Some((file.into(), deleted))
}
