//! Embedding in an executable the programs that it chains to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use qbide_abi::manifest::ChainEntryPoint;
use qbide_compiler_core::Analysis;
use qbide_compiler_core::backend::{Backend, Options};
use qbide_host::bundle::Bundle;
use qbide_host::launch;

use super::files::locate;
use super::{ChainEntry, Job};
use crate::atomic::get_parent_directory;
use crate::project::is_same_file;

/// A program as CHAIN or RUN names it, and how it is entered.
type Target = (String, Option<ChainEntryPoint>);

fn targets(analysis: &Analysis) -> Vec<Target> {
    let entrance = analysis.dialect.config().is_interpreted().then(ChainEntryPoint::default);
    analysis.chained_files.iter().map(|name| (name.clone(), entrance)).collect()
}

/// The programs that CHAIN and RUN can reach by literal names, from the main one on.
pub struct Chain<'a> {
    job: &'a Job,
    options: Options,
    pub bundle: Bundle,
    /// Each main file that was found, how it is entered, and its number in the bundle if it compiled.
    programs: Vec<(PathBuf, Option<ChainEntryPoint>, Option<usize>)>,
    /// All the files that the other programs were read from.
    pub sources: Vec<PathBuf>,
    /// Which of them could not go in, and why.
    pub notes: Vec<String>,
}

impl<'a> Chain<'a> {
    /// `built` is the executable that `analysis` has become.
    pub fn gather(job: &'a Job, options: Options, analysis: &Analysis, built: &[u8]) -> Self {
        let mut bundle = Bundle::default();
        let programs = vec![(job.main.clone(), None, Some(bundle.add_program(built)))];
        let (sources, notes) = Default::default();
        let mut chain = Self { job, options, bundle, programs, sources, notes };
        chain.embed(targets(analysis));
        chain
    }

    fn embed(&mut self, mut targets: Vec<Target>) {
        let mut seen = HashSet::new();
        let folder = get_parent_directory(&self.job.main);
        while let Some((name, entrance)) = targets.pop() {
            if !seen.insert(name.to_uppercase()) {
                continue;
            }
            let Some(source) = launch::find_source(&name, |name| Some(locate(name, folder))) else {
                self.leave_out(&name, "its source was not found");
                continue;
            };
            let mut entered = self.programs.iter().filter(|program| program.1 == entrance);
            let known = entered.find(|(known, ..)| is_same_file(known, &source));
            let number = known.map(|&(.., number)| number).unwrap_or_else(|| {
                let added = self.add(&source, entrance, &mut targets);
                let number = added.map_err(|why| self.leave_out(&name, &format!("{why:#}"))).ok();
                self.programs.push((source, entrance, number));
                number
            });
            if let Some(number) = number {
                self.bundle.add_name(number, &name);
            }
        }
    }

    /// Compiles a program into the bundle, and adds to `more` those that it chains to.
    fn add(
        &mut self,
        source: &Path,
        entrance: Option<ChainEntryPoint>,
        more: &mut Vec<Target>,
    ) -> Result<usize> {
        let buffers = self.job.buffers.clone();
        let job = Job { buffers, ..Job::new(source, self.job.dialect)? };
        let checked = job.analyze_chained(&ChainEntry { entrance, merges: Vec::new() })?;
        self.sources.extend(checked.paths().map(Path::to_owned));
        let built = Backend::default().build(checked.program()?, self.options);
        more.extend(targets(&checked.analysis));
        Ok(self.bundle.add_program(&built))
    }

    fn leave_out(&mut self, name: &str, why: &str) {
        self.notes.push(format!("\"{name}\", which CHAIN or RUN names, is not embedded: {why}"));
    }
}
