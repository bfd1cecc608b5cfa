//! Execution control: resuming, stepping, tracing and pausing the debuggee.
//!
//! Input is queued during a step, and the screen stays as it is. Only a step that outlasts
//! [`OUTPUT_FOCUS_DELAY`], as INPUT does, gives the program's output the focus. A pause request
//! that times out escalates to SIGINT, and then lets the user kill the process.

use std::time::Duration;

use rustix::process::Signal;

use crate::debugger::{
    Breakpoint, BreakpointSet, Command, Frame, Location, Pause, PauseReason, ResumeMode,
};
use crate::editor::model::{
    Context, DebuggeeEffect, Editor, Immediate, OutputMode, Pane, PauseState, Run, RunState,
    TYPING_TIMEOUT, Timer, Tree, Watches,
};

/// How long a step or an Immediate line may run before its output gets the focus.
const OUTPUT_FOCUS_DELAY: Duration = Duration::from_secs(1);
/// The same once it has printed, which may be a prompt, and for [`ResumeMode::Run`].
const SHORT_OUTPUT_FOCUS_DELAY: Duration = Duration::from_millis(120);
/// How long a trace shows each statement.
const TRACE_STEP_DELAY: Duration = Duration::from_millis(100);
/// The time from a pause request to SIGINT for the process group, and from that to
/// [`PauseState::Unresponsive`].
const PAUSE_TIMEOUT: Duration = Duration::from_millis(500);

/// What the user has asked of the debuggee, which decides what its next pause and output mean.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum DebugState {
    /// It is stopped, or runs until a breakpoint, an error or its end.
    #[default]
    Free,
    /// It is starting, and from its first pause it is to run to this location.
    Starting(Location),
    /// It will pause again by itself, so the keys for stepping are not its input.
    Stepping,
    /// It is stepped on a timer, and each statement is shown.
    Tracing,
    /// The last key ran an Immediate line, so any output is that line's result.
    Immediate,
}

/// The toggles of the Debug and View menus.
#[derive(Default)]
pub struct DebugOptions {
    pub traces: bool,
    pub breaks_on_errors: bool,
    pub hides_variables: bool,
}

/// All but `state` and `stack` outlasts a run.
#[derive(Default)]
pub struct Debugger {
    pub state: DebugState,
    /// It stays in view during a short step.
    pub stack: Option<Stack>,
    pub watches: Watches,
    pub variables: Tree,
    pub immediate: Immediate,
    pub options: DebugOptions,
}

pub struct Stack {
    /// The innermost first.
    pub frames: Vec<Frame>,
    /// Whose names the variables, the watches and the Immediate window use.
    pub selected: usize,
}

impl Debugger {
    pub fn is_tracing(&self) -> bool {
        self.state == DebugState::Tracing
    }

    pub fn shows_immediate_output(&self) -> bool {
        self.state == DebugState::Immediate
    }

    /// Returns to [`DebugState::Free`] if the state is `state`.
    pub fn leave_state(&mut self, state: DebugState) {
        if self.state == state {
            self.state = DebugState::Free;
        }
    }

    pub fn frame(&self) -> usize {
        self.stack.as_ref().map_or(0, |stack| stack.selected)
    }
}

impl Editor {
    pub fn paused_run(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.is_paused())
    }

    /// The paused run, if it is of the program that F5 stands for.
    pub fn can_continue(&self) -> bool {
        self.paused_run().is_some_and(|run| run.main == self.program.main)
    }

    /// The breakpoints and watchpoints, with lines mapped to the text as it was at `version`.
    pub fn collect_breakpoints(&self, version: u64) -> BreakpointSet {
        let mut breakpoints = Vec::new();
        for document in &self.workspace.documents {
            breakpoints.extend(document.breakpoints.all().filter_map(|(line, condition)| {
                Some(Breakpoint {
                    file: document.path.clone(),
                    line: document.journal.line_at(version, line)? as u32 + 1,
                    condition: Some(condition.clone()).filter(|text| !text.is_empty()),
                })
            }));
        }
        let watchpoints = self.debugger.watches.watchpoints().cloned().collect();
        BreakpointSet {
            breakpoints,
            watchpoints,
            on_errors: self.debugger.options.breaks_on_errors,
        }
    }

    pub fn sync_breakpoints(&mut self) {
        let stops = self.run.as_ref().map(|run| self.collect_breakpoints(run.version));
        if let Some((run, stops)) =
            self.run.as_mut().filter(|run| run.connection.is_open()).zip(stops)
        {
            run.connection.set_breakpoints(stops);
        }
    }

    /// Resumes a paused debuggee, which must already have the current text.
    pub fn resume(&mut self, mode: ResumeMode) {
        self.sync_breakpoints();
        self.clear_failure();
        let Some(run) = &mut self.run else { return };
        run.enter(RunState::Running, self.timers.now());
        let is_free_run = mode == ResumeMode::Run;
        self.debugger.state = if is_free_run { DebugState::Free } else { DebugState::Stepping };
        if is_free_run && self.debugger.options.traces {
            run.connection.send(Command::Resume(ResumeMode::StepInto));
            self.begin_trace();
        } else {
            run.connection.send(Command::Resume(mode));
            self.start_output_focus_timer();
            if is_free_run {
                self.shorten_output_focus_timer();
                self.announce_patch();
            }
        }
    }

    pub fn is_between_traced_steps(&self) -> bool {
        self.timers.is_set(Timer::Trace)
    }

    pub fn begin_trace(&mut self) {
        self.debugger.state = DebugState::Tracing;
        self.run.iter_mut().for_each(|run| run.shown = OutputMode::Panel);
        self.focus(Pane::Output);
    }

    pub fn start_output_focus_timer(&mut self) {
        self.input_queue.awaits_debuggee = true;
        self.timers.restart(Timer::OutputFocus, OUTPUT_FOCUS_DELAY);
    }

    pub fn shorten_output_focus_timer(&mut self) {
        self.timers.shorten(Timer::OutputFocus, SHORT_OUTPUT_FOCUS_DELAY);
    }

    pub fn stop_waiting(&mut self) {
        self.input_queue.awaits_debuggee = false;
        self.timers.cancel(Timer::OutputFocus);
    }

    /// The debuggee is still running and may need input, so its output gets the focus.
    pub fn on_output_focus_timeout(&mut self) {
        self.input_queue.awaits_debuggee = false;
        if self.run.as_ref().is_some_and(|run| run.state == RunState::Running) {
            self.set_stack(None);
        }
        self.focus_output();
    }

    pub fn on_trace_due(&mut self) {
        let Some(run) = self.run.as_mut().filter(|run| run.is_running()) else { return };
        match &self.debugger.stack {
            _ if self.debugger.is_tracing() && self.debugger.options.traces => {
                run.connection.send(Command::Resume(ResumeMode::StepInto))
            }
            _ if self.debugger.is_tracing() => self.resume(ResumeMode::Run),
            Some(Stack { frames, .. }) => self.enter_pause(PauseReason::Break, frames.clone()),
            None => {}
        }
    }

    /// Pauses the program. One that cannot pause is ended.
    pub fn break_run(&mut self) {
        self.debugger.leave_state(DebugState::Tracing);
        let is_between_steps = self.is_between_traced_steps();
        match &mut self.run {
            Some(run) if run.connection.pause_state == PauseState::Unresponsive => run.kill(),
            Some(run) if !run.connection.is_open() => run.stop(),
            // Between two steps of a trace it is paused already.
            Some(run) if !is_between_steps => {
                run.connection.send(Command::Pause);
                self.timers.set(Timer::PauseTimeout, PAUSE_TIMEOUT);
            }
            _ => {}
        }
    }

    pub fn on_pause_timeout(&mut self) {
        let Some(run) = self.run.as_mut().filter(|run| run.is_busy()) else { return };
        if run.connection.pause_state == PauseState::Responsive {
            run.connection.pause_state = PauseState::Interrupted;
            run.connection.emit(DebuggeeEffect::Signal(Signal::INT));
            return self.timers.set(Timer::PauseTimeout, PAUSE_TIMEOUT);
        }
        run.connection.pause_state = PauseState::Unresponsive;
        let context = if run.is_running() { Context::Running } else { Context::Editing };
        let key = self.settings.keymap.label(context, "run.break");
        let key = key.as_deref().unwrap_or("Run > Break");
        self.set_status(format!("The program does not answer; {key} again ends it"));
    }

    pub fn on_paused(&mut self, Pause { reason, frames }: Pause) {
        let here = frames.first().and_then(|frame| frame.location.clone());
        if let (PauseReason::Step, DebugState::Starting(goal)) =
            (&reason, self.debugger.state.clone())
            && !self.is_same_position(&goal, &here)
        {
            return self.resume(ResumeMode::RunTo(goal));
        }
        if matches!(reason, PauseReason::Step) && self.debugger.is_tracing() {
            self.timers.set(Timer::Trace, TRACE_STEP_DELAY);
            return self.show_traced(frames);
        }
        self.enter_pause(reason, frames);
    }

    fn enter_pause(&mut self, reason: PauseReason, frames: Vec<Frame>) {
        if !matches!(reason, PauseReason::Step) {
            self.discard_program_input();
        }
        if matches!(reason, PauseReason::Step | PauseReason::Break) {
            self.keyboard.program_keys.clear();
        }
        // Moving the cursor would misdirect what the user is typing.
        let is_unsolicited =
            !self.input_queue.awaits_debuggee && !matches!(reason, PauseReason::Break);
        let keeps_cursor = is_unsolicited && self.is_typing();
        self.enter_stopped_state(RunState::Paused(describe_pause(&reason)));
        self.set_stack(Some(frames));
        self.arrange_output_for_pause();
        if !keeps_cursor {
            self.show_frame(0);
        }
        if let (PauseReason::Stop(Some(stop)), false) = (&reason, keeps_cursor) {
            self.go_to_position(&self.resolve_location(stop));
        }
        self.report_pause_reason(reason);
    }

    /// Whether moving the cursor or the focus now would misdirect what the user is typing.
    pub fn is_typing(&self) -> bool {
        let is_recent =
            self.keyboard.last_text_key_time.is_some_and(|it| self.now() - it < TYPING_TIMEOUT);
        !self.dialogs.is_empty()
            || self.panes.focus.is_editor() && (is_recent || self.document().is_being_typed())
    }

    fn is_same_position(&self, goal: &Location, here: &Option<Location>) -> bool {
        here.as_ref().is_some_and(|here| self.resolve_location(here) == self.resolve_location(goal))
    }

    /// The keyboard stays where it is, with the program or with a user who is editing.
    fn show_traced(&mut self, frames: Vec<Frame>) {
        self.set_stack(Some(frames));
        if self.panes.focus == Pane::Output && !self.output_fills_screen() {
            self.show_frame(0);
            self.focus(Pane::Output);
        }
    }

    /// Resets the stepping state, because the debuggee has paused or ended.
    pub fn enter_stopped_state(&mut self, state: RunState) {
        self.stop_waiting();
        self.timers.cancel(Timer::Trace);
        if !self.debugger.shows_immediate_output() {
            self.debugger.state = DebugState::Free;
        }
        (self.message, self.completion) = (None, None);
        self.invalidate_values();
        self.run.iter_mut().for_each(|run| run.enter(state.clone(), self.timers.now()));
    }

    fn arrange_output_for_pause(&mut self) {
        let shown = if self.panel_shows_pause() { OutputMode::Panel } else { OutputMode::Hidden };
        self.run.iter_mut().for_each(|run| run.shown = shown);
        self.panes.maximized &= self.panes.focus != Pane::Output;
    }

    fn report_pause_reason(&mut self, reason: PauseReason) {
        match reason {
            PauseReason::Step
            | PauseReason::Breakpoint
            | PauseReason::Break
            | PauseReason::Stop(_) => {}
            PauseReason::BadCondition(reason) => {
                self.set_status(format!("The breakpoint's condition: {reason}"))
            }
            PauseReason::Watchpoint(index) => {
                let text = self.debugger.watches.watchpoints().nth(index);
                self.message = text.map(|text| format!("Watchpoint: {text}"));
            }
            PauseReason::Error(failure) => self.show_failure(&failure),
            PauseReason::Trapped => {
                self.set_status("An error has been trapped, and its handler is next")
            }
        }
    }
}

fn describe_pause(reason: &PauseReason) -> &'static str {
    match reason {
        PauseReason::Step | PauseReason::Break => "paused",
        PauseReason::Breakpoint | PauseReason::BadCondition(_) => "paused at a breakpoint",
        PauseReason::Watchpoint(_) => "paused by a watchpoint",
        PauseReason::Stop(_) => "paused by STOP",
        PauseReason::Error(_) | PauseReason::Trapped => "paused by an error",
    }
}
