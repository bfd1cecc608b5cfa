//! The program being edited, and the scheduling of its background analysis and build.
//!
//! Every change makes a new revision, which is analysed and compiled after a debounce delay. A
//! result for an older revision serves completion and navigation, but never diagnostics or a run. A
//! command that needs the current revision registers a continuation, and input is queued until it
//! has run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use qbide_abi::dialect::Dialect;
use qbide_compiler_core::services::View;
use qbide_compiler_core::source::FileId;

use crate::debugger::Breakpoint;
use crate::driver::{Checked, Job};
use crate::editor::model::{
    Analysed, AnalysisNeeds, AnalysisRequest, BuildOrigin, Built, CompilerEvent, CompilerTask,
    Document, Editor, Effect, PendingBuild, Problem, Revision, Timer, format_error,
    format_typed_lines, new_version, recase_formatted_lines, refresh_completion,
};

/// The debounce delay between the last edit and the start of an analysis or a build.
const ANALYSIS_DELAY: Duration = Duration::from_millis(120);
/// The further delay before a new diagnostic is shown while a line is being typed.
const DIAGNOSTICS_DELAY: Duration = Duration::from_millis(600);
/// A larger program is built speculatively only after its first run, so that viewing it costs
/// little.
const MAX_LINES_AHEAD: usize = 20_000;

struct PendingCommand {
    /// It needs a build of this revision or a later one. With `None` it needs only an analysis.
    build: Option<Revision>,
    then: Box<dyn FnOnce(&mut Editor)>,
}

pub struct Program {
    pub main: PathBuf,
    /// The main file that the user has selected, whichever file is in view.
    pub pinned: Option<PathBuf>,
    /// From `--dialect`.
    pub dialect: Option<Dialect>,
    /// It may be of an earlier revision.
    pub checked: Option<Box<Checked>>,
    /// The absolute path of each of its files.
    files: Vec<(FileId, PathBuf)>,
    has_symbols: bool,
    pub diagnostics: Vec<Problem>,
    pub can_run: bool,
    /// The text of each line whose error a failed attempt to run has shown.
    pub acknowledged_errors: HashSet<String>,
    /// It waits for the debounce delay, because a build uses every core.
    pending_build: Option<Box<PendingBuild>>,
    /// The latest revision whose build is finished or pending.
    built_revision: Option<Revision>,
    pub built: Option<Built>,
    revision: Revision,
    analysed: Option<Revision>,
    /// The revision that the compiler was last given, and what was asked of it.
    requested: Option<(Revision, AnalysisNeeds)>,
    /// The documents that `revision` stands for, the one in view then, and their breakpoints.
    versions: Vec<u64>,
    viewed: PathBuf,
    breakpoints: Vec<Breakpoint>,
    has_run: bool,
    waiting: Option<PendingCommand>,
}

impl Program {
    pub fn new(dialect: Option<Dialect>) -> Self {
        Self {
            main: PathBuf::new(),
            pinned: None,
            dialect,
            checked: None,
            files: Vec::new(),
            has_symbols: true,
            diagnostics: Vec::new(),
            can_run: false,
            acknowledged_errors: HashSet::new(),
            pending_build: None,
            built_revision: None,
            built: None,
            revision: 0,
            analysed: None,
            requested: None,
            versions: Vec::new(),
            viewed: PathBuf::new(),
            breakpoints: Vec::new(),
            has_run: false,
            waiting: None,
        }
    }

    pub fn is_current(&self) -> bool {
        self.analysed == Some(self.revision)
    }

    /// Whether the analysis is of the current revision and has symbols.
    pub fn is_known(&self) -> bool {
        self.is_current() && self.has_symbols
    }

    pub fn origin(&self) -> BuildOrigin {
        BuildOrigin { revision: self.revision, version: new_version(), took: Duration::ZERO }
    }

    pub fn is_awaited(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn is_building_for_run(&self) -> bool {
        self.waiting.as_ref().is_some_and(|waiting| waiting.build.is_some())
    }

    pub fn stop_waiting(&mut self) {
        self.waiting = None;
    }

    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.files.iter().find(|(id, _)| *id == file).map(|(_, path)| path.as_path())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, path)| path.as_path())
    }

    /// The editor's services for a file, if the last analysis read it.
    pub fn view(&self, path: &Path) -> Option<View<'_>> {
        let (file, _) = self.files.iter().find(|(_, own)| own == path)?;
        Some(View::new(&self.checked.as_ref()?.analysis, *file))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|problem| problem.is_error)
    }
}

impl Editor {
    /// Starts a new revision if a document or a breakpoint has changed. Returns whether a document
    /// has.
    pub fn sync_documents(&mut self) -> bool {
        let versions: Vec<_> = self.workspace.documents.iter().map(Document::version).collect();
        let has_changed = versions != self.program.versions;
        let was_added_or_closed = versions.len() != self.program.versions.len();
        self.program.versions = versions;
        let breakpoints = self.collect_breakpoints(new_version()).breakpoints;
        if has_changed || breakpoints != self.program.breakpoints {
            self.program.breakpoints = breakpoints;
            self.invalidate();
        }
        if was_added_or_closed || self.program.viewed != self.document().path {
            self.program.viewed = self.document().path.clone();
            self.sync_settings_directory();
            self.select_main_file();
            self.watch_files();
            self.show_diagnostics();
        }
        has_changed
    }

    /// Starts a new revision, and schedules its analysis and build.
    pub fn invalidate(&mut self) {
        self.program.revision += 1;
        let pending_build = self.program.pending_build.take();
        self.discard(pending_build);
        self.timers.cancel(Timer::Diagnostics);
        self.timers.restart(Timer::Build, ANALYSIS_DELAY);
        self.analyse_after(if self.program.is_awaited() { Duration::ZERO } else { ANALYSIS_DELAY });
    }

    fn discard(&mut self, value: Option<Box<impl Send + 'static>>) {
        if let Some(value) = value {
            self.emit(Effect::Compiler(CompilerTask::Discard(value)));
        }
    }

    pub fn analyse_after(&mut self, pause: Duration) {
        self.timers.restart(Timer::Analysis, pause);
    }

    /// Schedules a second analysis if the last one skipped the symbols to start a run sooner.
    pub fn sync_symbols(&mut self) {
        if !self.program.has_symbols && !self.program.is_awaited() {
            self.timers.set(Timer::Analysis, ANALYSIS_DELAY);
        }
    }

    /// Gives the compiler the present revision, unless it has it already.
    pub fn request_analysis(&mut self) {
        self.timers.cancel(Timer::Analysis);
        let (program, revision) = (&self.program, self.program.revision);
        let lines: usize =
            self.workspace.documents.iter().map(|document| document.buffer().lines().len()).sum();
        let needs = AnalysisNeeds {
            symbols: !program.is_building_for_run() && !program.is_known(),
            code: (program.has_run || lines <= MAX_LINES_AHEAD)
                && program.built_revision != Some(revision),
        };
        let requested =
            program.requested.filter(|(requested, _)| *requested == revision).unwrap_or_default().1;
        if needs.symbols <= requested.symbols && needs.code <= requested.code {
            return;
        }
        self.program.requested = Some((revision, needs));
        let (origin, breakpoints) = (self.program.origin(), self.program.breakpoints.clone());
        match self.create_job() {
            Ok(mut job) if self.main_is_basic() => {
                job.project.settings.speed = self.speed.or(job.project.settings.speed);
                let request = AnalysisRequest { origin, job, needs, breakpoints };
                self.emit(Effect::Compiler(CompilerTask::Analyse(request.into())))
            }
            Ok(_) => self.on_analysed(revision, Err(anyhow!("This file is not a BASIC program"))),
            Err(error) => self.on_analysed(revision, Err(error.into())),
        }
    }

    /// Calls `then` once the current revision has been analysed.
    pub fn when_analysed(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.sync_documents();
        if self.program.is_known() && self.program.checked.is_some() {
            return then(self);
        }
        self.wait(PendingCommand { build: None, then: Box::new(then) });
    }

    /// Calls `then` once the current revision has been built, or shows the errors that prevent it.
    pub fn when_built(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        format_typed_lines(self, None);
        self.check_disk(|editor| editor.await_build(then));
    }

    fn await_build(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.sync_documents();
        self.program.has_run = true;
        match &self.program.built {
            _ if self.program.is_current()
                && self.program.has_errors()
                && self.is_blocked_by_errors() =>
            {
                self.show_errors()
            }
            Some(built) if built.origin.revision == self.program.revision => then(self),
            _ => self
                .wait(PendingCommand { build: Some(self.program.revision), then: Box::new(then) }),
        }
    }

    fn wait(&mut self, waiting: PendingCommand) {
        self.program.waiting = Some(waiting);
        self.request_analysis();
        self.build_if_due();
    }

    pub fn build_if_due(&mut self) {
        let is_due = self.program.is_building_for_run() || !self.timers.is_set(Timer::Build);
        if let Some(pending_build) = self.program.pending_build.take_if(|_| is_due) {
            self.emit(Effect::Compiler(CompilerTask::Build(pending_build)));
        }
    }

    pub fn make(&mut self, job: Job, output: PathBuf) {
        self.set_status(format!("Making {}...", self.files.shorten(&output).display()));
        self.emit(Effect::Compiler(CompilerTask::Make(job.into(), output)));
    }

    pub fn on_compiler_event(&mut self, event: CompilerEvent) {
        match event {
            CompilerEvent::Analysed(revision, analysed) => self.on_analysed(revision, analysed),
            CompilerEvent::Built(revision, built) => self.on_built(revision, built),
            CompilerEvent::Placeholder(built) => self.on_placeholder_built(built),
            CompilerEvent::Made(_, Err(error)) => {
                self.message = None;
                self.notify_message(format_error(&error));
            }
            CompilerEvent::Made(path, Ok(notes)) => {
                self.set_status(format!("Made {}", self.files.shorten(&path).display()));
                if !notes.is_empty() {
                    self.notify_message(notes.join("\n\n"));
                }
            }
        }
    }

    /// Keeps an analysis, even an outdated one, for the editor's services.
    fn store_analysis(&mut self, analysed: Option<Analysed>, revision: Revision) {
        self.program.has_symbols = analysed.as_ref().is_none_or(|it| it.has_symbols);
        self.program.can_run = analysed.as_ref().is_some_and(|it| it.can_run);
        let (checked, pending_build) = analysed.map(|it| (it.checked, it.pending_build)).unzip();
        match pending_build.flatten() {
            Some(pending_build) if revision == self.program.revision => {
                (self.program.pending_build, self.program.built_revision) =
                    (Some(pending_build), Some(revision));
                self.build_if_due();
            }
            outdated => self.discard(outdated),
        }
        let files = checked.iter().flat_map(|checked| {
            checked.analysis.sources.iter().filter_map(|(id, _)| Some((id, checked.path(id)?)))
        });
        self.program.files = files.map(|(id, path)| (id, self.normalize_path(path))).collect();
        let previous = std::mem::replace(&mut self.program.checked, checked);
        self.discard(previous);
    }

    fn on_analysed(&mut self, revision: Revision, analysed: anyhow::Result<Analysed>) {
        let (analysed, failure) = match analysed {
            Ok(analysed) => (Some(analysed), None),
            Err(error) => (None, Some(error)),
        };
        self.store_analysis(analysed, revision);
        if revision != self.program.revision {
            return;
        }
        self.program.analysed = Some(revision);
        self.program.diagnostics = self.collect_diagnostics();
        let is_worse = self.program.diagnostics.len() > self.problems.all.len();
        if is_worse && self.document().is_being_typed() && !self.program.is_awaited() {
            self.timers.set(Timer::Diagnostics, DIAGNOSTICS_DELAY);
        } else {
            self.show_diagnostics();
        }
        self.watch_files();
        match failure {
            Some(error) => self.on_failure(&error),
            None => self.resume_after_analysis(),
        }
        if self.program.has_symbols {
            recase_formatted_lines(self);
            self.sync_documents();
            refresh_completion(self);
        }
    }

    fn resume_after_analysis(&mut self) {
        let (is_blocked_by_errors, has_symbols) =
            (self.is_blocked_by_errors(), self.program.has_symbols);
        let is_over = |waiting: &mut PendingCommand| {
            waiting.build.map_or(has_symbols, |_| is_blocked_by_errors)
        };
        match self.program.waiting.take_if(is_over) {
            Some(PendingCommand { build: None, then }) => then(self),
            Some(_) => self.show_errors(),
            None => {}
        }
    }

    fn on_built(&mut self, revision: Revision, built: anyhow::Result<Built>) {
        let is_requested = |waiting: &mut PendingCommand| {
            waiting.build.is_some_and(|requested| revision >= requested)
        };
        match built {
            Ok(built) => {
                self.program.built = Some(built);
                if let Some(waiting) = self.program.waiting.take_if(is_requested) {
                    (waiting.then)(self);
                }
            }
            Err(error) if revision == self.program.revision => self.on_failure(&error),
            Err(_) => {}
        }
    }

    /// Reports `error` only if a command is waiting. The next request retries.
    fn on_failure(&mut self, error: &anyhow::Error) {
        (self.program.requested, self.program.built_revision) = (None, None);
        if self.program.waiting.take().is_some() {
            self.discard_program_input();
            self.alert(format_error(error));
        }
    }
}
