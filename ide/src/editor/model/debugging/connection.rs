//! The model's end of the connection to a debuggee: outgoing effects, and requests that await a
//! reply. Replies arrive in the order of their requests, so the callbacks form a queue.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::Arc;

use qbide_abi::settings::Settings;
use qbide_display::frame::Frame;
use qbide_display::window::WindowOptions;
use qbide_machine::input::Input;
use ratatui::layout::Size;
use rustix::process::Signal;

use crate::debugger::{BreakpointSet, Build, Command, Event, Start};
use crate::editor::model::{Callback, Editor, OutputScreen};

pub struct LaunchRequest {
    pub run_id: u32,
    pub build: Build,
    pub start: Start,
    pub settings: Settings,
    /// They replace the project's.
    pub arguments: Option<Vec<OsString>>,
    pub size: Size,
    pub screen: Arc<OutputScreen>,
}

pub enum DebuggeeEffect {
    /// Starts a process on a pseudo-terminal of its own. The other effects apply to it.
    Launch(Box<LaunchRequest>),
    /// Ends the process, and closes its terminal and its window.
    Terminate,
    Send(Command),
    /// Signals its process group.
    Signal(Signal),
    /// Writes to its terminal's input.
    Type(Vec<u8>),
    Resize(Size),
    OpenWindow,
    ShowInWindow(Arc<Frame>, Box<WindowOptions>),
    CloseWindow,
}

pub enum RunEvent {
    LaunchFailed(anyhow::Error),
    /// Its screen has changed. Sent once until the screen is next drawn.
    Printed,
    Debugger(Event),
    /// The user did something in its window.
    Window(Input),
    /// Its window could not be opened, for this reason.
    WindowFailed(String),
    /// The process has exited, and its output has been read.
    Exited(ExitStatus),
}

/// How the debuggee has responded to a pause request.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PauseState {
    #[default]
    Responsive,
    /// Not within the timeout. It may be waiting for a SHELL command, so it has been sent SIGINT.
    Interrupted,
    Unresponsive,
}

#[derive(Default)]
pub struct Connection {
    /// The debuggee has closed its channel or chained to another program, and takes no commands.
    is_closed: bool,
    pub pause_state: PauseState,
    /// As the debuggee was last sent them.
    breakpoints: Option<BreakpointSet>,
    callbacks: VecDeque<Callback<Event>>,
    effects: VecDeque<DebuggeeEffect>,
}

impl Connection {
    pub fn is_open(&self) -> bool {
        !self.is_closed
    }

    pub fn emit(&mut self, effect: DebuggeeEffect) {
        self.effects.push_back(effect);
    }

    pub fn take_effect(&mut self) -> Option<DebuggeeEffect> {
        self.effects.pop_front()
    }

    pub fn send(&mut self, command: Command) {
        self.emit(DebuggeeEffect::Send(command));
    }

    /// Sends `command`, and calls `then` with its reply.
    pub fn request(&mut self, command: Command, then: impl FnOnce(&mut Editor, Event) + 'static) {
        self.callbacks.push_back(Box::new(then));
        self.send(command);
    }

    pub fn has_pending_request(&self) -> bool {
        !self.callbacks.is_empty()
    }

    pub fn take_callback(&mut self) -> Option<Callback<Event>> {
        self.callbacks.pop_front()
    }

    /// Sends `breakpoints` unless the debuggee has them.
    pub fn set_breakpoints(&mut self, breakpoints: BreakpointSet) {
        if self.breakpoints.as_ref() != Some(&breakpoints) {
            self.send(Command::SetBreakpoints(breakpoints.clone()));
            self.breakpoints = Some(breakpoints);
        }
    }

    pub fn invalidate_breakpoints(&mut self) {
        self.breakpoints = None;
    }

    pub fn close(&mut self) {
        self.is_closed = true;
        self.callbacks.clear();
    }
}
