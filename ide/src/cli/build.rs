//! `qbide build`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use qbide_compiler_core::backend::{self, Backend, Options};
use qbide_compiler_core::diagnostic::DiagnosticCode;
use qbide_compiler_core::dialect::Dialect;

use super::{report, target};

#[derive(clap::Args)]
pub struct Build {
    /// The program [default: the project's main file]
    file: Option<PathBuf>,
    /// The file to write [default: the program's name without .bas]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to make
    #[arg(long, value_enum, default_value = "exe")]
    emit: Emit,
    /// In gw and coco, build despite bad statements, which raise their errors when reached
    #[arg(long)]
    defer_errors: bool,
    /// Leave the optimiser off
    #[arg(long)]
    no_optimize: bool,
    /// Make the code that F5 runs, to measure or to read it
    #[arg(long, hide = true)]
    debuggable: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// An executable
    Exe,
    /// An object file, for cc to link with the library that `qbide runtime-lib` writes
    Obj,
    /// The compiler's intermediate code, to standard output unless -o is given
    Mir,
    /// Assembly language, to standard output unless -o is given
    Asm,
}

impl Build {
    pub fn execute(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let job = target::job(self.file.as_deref(), dialect)?;
        let mut checked = job.analyze(false)?;
        if matches!(self.emit, Emit::Obj) {
            checked.analysis.diagnostics.retain(|it| it.code != DiagnosticCode::CFunctionNotLinked);
        }
        let Some(program) = report::program(&checked.analysis, self.defer_errors) else {
            return Ok(ExitCode::FAILURE);
        };
        let (options, mut backend) = (self.options(), Backend::default());
        backend.is_debuggable = self.debuggable;
        backend.speed = job.project.settings.speed;
        if self.output.is_none() && matches!(self.emit, Emit::Mir | Emit::Asm) {
            report::output(&backend.build(program, options))?;
        } else {
            let warnings = match &self.output {
                Some(output) => job.make_replacing(&checked, &mut backend, options, output)?,
                None => job.make(&checked, &mut backend, options, &job.output(options.emit))?,
            };
            warnings.iter().for_each(|warning| report::warning(warning));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn options(&self) -> Options {
        let emit = match self.emit {
            Emit::Exe => backend::Emit::Exe,
            Emit::Obj => backend::Emit::Obj,
            Emit::Mir => backend::Emit::Mir,
            Emit::Asm => backend::Emit::Asm,
        };
        Options { optimize: !self.no_optimize, emit, line_tables: true }
    }
}
