//! The compiler's two threads: one analyses, and one generates code and keeps the code cache.
//!
//! Each skips a task that a later one supersedes, and turns a panic into an error.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use qbide_compiler_core::backend::{Backend, Options};
use qbide_compiler_core::hir::Program;

use super::terminal::last_panic;
use crate::debugger::{Build, Snapshot};
use crate::driver::{Checked, Job};
use crate::editor::model::{
    Analysed, AnalysisNeeds, AnalysisRequest, BuildOrigin, Built, CompilerEvent, CompilerTask,
    Event, PendingBuild,
};

/// As much as the command line has on its main thread.
const STACK_SIZE: usize = 8 << 20;
/// About 20,000 lines. Below it, memory is cheaper than getting it afresh for each F5.
const LARGE_SOURCE_BYTES: usize = 500_000;
const MMAP_THRESHOLD_BYTES: libc::c_int = 1 << 20;

pub struct Compiler {
    analyser: Sender<CompilerTask>,
    builder: Sender<CompilerTask>,
}

impl Compiler {
    pub fn start(events: &Sender<Event>) -> Self {
        Self { analyser: spawn_thread(events.clone()), builder: spawn_thread(events.clone()) }
    }

    pub fn submit(&self, task: CompilerTask) {
        let is_for_analyser = matches!(task, CompilerTask::Analyse(_) | CompilerTask::Discard(_));
        let _ = if is_for_analyser { &self.analyser } else { &self.builder }.send(task);
    }
}

fn spawn_thread(events: Sender<Event>) -> Sender<CompilerTask> {
    let (sender, tasks) = mpsc::channel();
    let serve = move || {
        let mut state = CompilerState::default();
        for task in std::iter::from_fn(|| receive_tasks(&tasks)).flatten() {
            state.run_task(task, |event| drop(events.send(Event::Compiler(event))));
        }
    };
    thread::Builder::new().stack_size(STACK_SIZE).spawn(serve).expect("a thread can be started");
    sender
}

/// Waits for tasks, and returns all that have arrived, without those that a later one supersedes.
fn receive_tasks(tasks: &Receiver<CompilerTask>) -> Option<Vec<CompilerTask>> {
    let supersedes = |task: &_| matches!(task, CompilerTask::Analyse(_) | CompilerTask::Build(_));
    let all: Vec<_> = [tasks.recv().ok()?].into_iter().chain(tasks.try_iter()).collect();
    let last = all.iter().rposition(supersedes);
    let keep = |(task, index)| (!supersedes(&task) || Some(index) == last).then_some(task);
    Some(all.into_iter().zip(0..).filter_map(keep).collect())
}

fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!(last_panic())))
}

/// Returns freed memory to the system after a large program. The allocator would keep it, and grow
/// with each revision.
fn trim_memory(source_bytes: usize) {
    if source_bytes > LARGE_SOURCE_BYTES {
        crate::sys::trim_heap();
    }
}

/// Keeps a large program's long lists out of the heap, where they leave holes as they grow.
fn map_large_blocks(job: &Job) {
    if job.buffers.iter().map(|(_, file)| file.text().len()).sum::<usize>() > LARGE_SOURCE_BYTES {
        crate::sys::set_mmap_threshold(MMAP_THRESHOLD_BYTES);
    }
}

fn source_bytes(checked: &Checked) -> usize {
    checked.analysis.sources.iter().map(|(_, file)| file.text().len()).sum()
}

fn analyse(
    AnalysisRequest { origin, job, needs, breakpoints }: AnalysisRequest,
) -> Result<Analysed> {
    let started = Instant::now();
    map_large_blocks(&job);
    let mut checked = Box::new(job.analyze(needs.symbols)?);
    let program = checked.analysis.program.take();
    let can_run = program.is_some();
    let pending_build = program.filter(|_| needs.code).map(|program| {
        let snapshot = Snapshot::of(&job, &checked).with_breakpoints(breakpoints);
        let origin = BuildOrigin { took: started.elapsed(), ..origin };
        Box::new(PendingBuild { origin, snapshot, program, source_bytes: source_bytes(&checked) })
    });
    Ok(Analysed { checked, has_symbols: needs.symbols, can_run, pending_build })
}

fn build(
    backend: &mut Backend,
    origin: BuildOrigin,
    snapshot: Snapshot,
    program: &Program,
) -> Built {
    let started = Instant::now();
    let build = Build::new(backend, snapshot, program);
    Built { origin: BuildOrigin { took: origin.took + started.elapsed(), ..origin }, build }
}

/// It has a cache of its own, so that the program's is not emptied.
fn build_placeholder(origin: BuildOrigin, job: Job) -> Result<Built> {
    let needs = AnalysisNeeds { symbols: false, code: true };
    let analysed = analyse(AnalysisRequest { origin, job, needs, breakpoints: Vec::new() })?;
    let PendingBuild { origin, snapshot, program, .. } =
        *analysed.pending_build.context("it has errors")?;
    Ok(build(&mut Backend::default(), origin, snapshot, &program))
}

/// What one compiler thread keeps between tasks.
#[derive(Default)]
pub struct CompilerState {
    /// It caches machine code. A panic drops it, since the cache may be what is wrong.
    backend: Option<Backend>,
    /// The size of the last program's sources.
    source_bytes: usize,
}

impl CompilerState {
    /// Calls `report` with the result, before it frees what the task has left.
    pub fn run_task(&mut self, task: CompilerTask, report: impl FnOnce(CompilerEvent)) {
        match task {
            CompilerTask::Discard(value) => drop(value),
            CompilerTask::Analyse(request) => {
                let revision = request.origin.revision;
                let analysed = catch_panic(|| analyse(*request));
                self.source_bytes = analysed.as_ref().map_or(0, |it| source_bytes(&it.checked));
                report(CompilerEvent::Analysed(revision, analysed));
            }
            CompilerTask::Build(pending_build) => {
                let PendingBuild { origin, snapshot, program, source_bytes } = *pending_build;
                let built = self.with_backend(|it| Ok(build(it, origin, snapshot, &program)));
                self.source_bytes = source_bytes;
                report(CompilerEvent::Built(origin.revision, built));
            }
            CompilerTask::BuildPlaceholder(origin, job) => {
                report(CompilerEvent::Placeholder(catch_panic(|| build_placeholder(origin, *job))))
            }
            CompilerTask::Make(job, output) => {
                let notes = self.with_backend(|backend| {
                    job.make(&job.analyze(false)?, backend, Options::default(), &output)
                });
                report(CompilerEvent::Made(output, notes));
            }
        }
        trim_memory(self.source_bytes);
    }

    fn with_backend<T>(&mut self, work: impl FnOnce(&mut Backend) -> Result<T>) -> Result<T> {
        catch_panic(|| {
            let mut backend = self.backend.take().unwrap_or_default();
            let outcome = work(&mut backend);
            self.backend = Some(backend);
            outcome
        })
    }
}
