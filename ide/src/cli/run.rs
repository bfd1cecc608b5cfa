//! `qbide run`. qbide becomes the program, so signals and the exit status need no passing on.

use std::ffi::OsString;
use std::mem;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use qbide_abi::settings;
use qbide_abi::settings::{Display, Settings, Speed};
use qbide_compiler_core::backend::Backend;
use qbide_compiler_core::dialect::Dialect;

use super::{report, target, watch};
use crate::driver::{Checked, Job, Launcher};

pub const CANNOT_START: &str = "cannot start the program";

#[derive(clap::Args)]
pub struct Run {
    /// The program [default: the project's main file]
    pub file: Option<PathBuf>,
    /// What COMMAND$ gives the program
    args: Vec<OsString>,
    /// More of the same, which may look like options
    #[arg(last = true, value_name = "MORE")]
    more_args: Vec<OsString>,
    /// Run it again whenever one of its files is saved
    #[arg(long)]
    watch: bool,
    /// Leave the optimiser off
    #[arg(long)]
    no_optimize: bool,
    /// The machine whose pace it keeps [default: auto, or full for qb64]
    #[arg(long, value_parser = PossibleValuesParser::new(Speed::NAMES).try_map(|it| it.parse::<Speed>()))]
    speed: Option<Speed>,
    /// Where its graphics are shown
    #[arg(long, value_parser = PossibleValuesParser::new(Display::NAMES).try_map(|it| it.parse::<Display>()))]
    display: Option<Display>,
    /// Type these keys, each when the program next waits for one
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = TESTS)]
    keys: Option<String>,
    /// Skip every wait, and end when the program's clock reads this
    #[arg(long, value_name = "SECONDS", value_parser = settings::parse_seconds, help_heading = TESTS)]
    stop_after: Option<Duration>,
    /// Save the last screen
    #[arg(long, value_name = "OUT.png", help_heading = TESTS)]
    screenshot: Option<PathBuf>,
    /// Save all that was played
    #[arg(long, value_name = "OUT.wav", help_heading = TESTS)]
    record_sound: Option<PathBuf>,
}

const TESTS: &str = "Running with no display";

impl Run {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let job = target::job(self.file.as_deref(), dialect)?;
        if self.watch {
            return watch::watch(&self, &job);
        }
        // The process is about to be replaced, so freeing any of this would only cost time.
        let mut backend = mem::ManuallyDrop::new(Backend::default());
        let checked = job.analyze(false)?;
        let Some(launcher) = self.compile(&job, &checked, &mut backend)? else {
            return Ok(ExitCode::FAILURE);
        };
        Err(launcher.command().exec()).context(CANNOT_START)
    }

    /// Shows the program's errors, and readies it to start if it has none.
    pub fn compile(
        &self,
        job: &Job,
        checked: &Checked,
        backend: &mut Backend,
    ) -> Result<Option<Launcher>> {
        let Some(program) = report::program(&checked.analysis, true) else { return Ok(None) };
        for output in self.screenshot.iter().chain(&self.record_sound) {
            checked.check_recording_path(output)?;
        }
        let settings = self.settings(job);
        backend.speed = settings.speed;
        let executable = backend.build_executable(program, !self.no_optimize);
        let args = [&self.args[..], &self.more_args].concat();
        job.launcher(&executable, &settings, &args).map(Some).context(CANNOT_START)
    }

    fn settings(&self, job: &Job) -> Settings {
        Settings {
            speed: self.speed.or(job.project.settings.speed),
            display: self.display.unwrap_or(job.project.settings.display),
            keys: self.keys.clone(),
            stop_after: self.stop_after,
            screenshot: self.screenshot.clone(),
            record_sound: self.record_sound.clone(),
            ..job.project.settings.clone()
        }
    }
}
