//! The program's end of the socket to its host: the IDE, the REPL or the notebook kernel.
//!
//! Input and speed changes are handled as they arrive. Other messages are queued until the program
//! is suspended.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use qbide_display::sys::input::is_readable;
use qbide_display::sys::output::is_writable;
use qbide_display::sys::signals::{SIGHUP, get_termination_signal};
use qbide_host::channel;
use qbide_host::channel::{FromProgram, ToProgram};
use qbide_host::console_protocol::ScreenSize;

use super::notebook::Notebook;
use super::{Console, ExitReason, OpenFiles, break_request};
use crate::sys::{socket, tick_timer};

/// Which process is at the other end. A host is the IDE until it requests otherwise.
pub(super) enum HostKind {
    Ide,
    Prompt(ScreenSize),
    Notebook(Notebook),
}

pub(super) struct HostConnection {
    /// `None` without a host, and after an I/O error.
    channel: Option<UnixStream>,
    kind: HostKind,
    /// Messages that only a suspended program handles, oldest first.
    deferred_messages: VecDeque<ToProgram>,
}

impl HostConnection {
    pub fn from_inherited_channel() -> Self {
        let channel = socket::take_inherited_channel();
        Self { channel, kind: HostKind::Ide, deferred_messages: VecDeque::new() }
    }

    pub fn set_kind(&mut self, kind: HostKind) {
        self.kind = kind;
    }

    pub fn is_connected(&self) -> bool {
        self.channel.is_some()
    }

    /// Whether the terminal is a panel of the IDE, which shows the frames and reports the mouse.
    pub fn is_ide(&self) -> bool {
        self.is_connected() && matches!(self.kind, HostKind::Ide)
    }

    pub fn is_prompt(&self) -> bool {
        matches!(self.kind, HostKind::Prompt(_))
    }

    /// Whether the host is a prompt whose screen has the terminal's size.
    pub fn fills_terminal(&self) -> bool {
        matches!(self.kind, HostKind::Prompt(ScreenSize::Terminal))
    }

    pub fn is_notebook(&self) -> bool {
        matches!(self.kind, HostKind::Notebook(_))
    }

    pub fn get_notebook(&mut self) -> Option<&mut Notebook> {
        if let HostKind::Notebook(notebook) = &mut self.kind { Some(notebook) } else { None }
    }

    pub fn get_fd(&self) -> Option<BorrowedFd<'_>> {
        self.channel.as_ref().map(AsFd::as_fd)
    }

    /// Whether [`Self::send`] would block.
    pub fn is_congested(&self) -> bool {
        self.channel.as_ref().is_some_and(|channel| !is_writable(channel))
    }

    /// A failure closes the connection.
    pub fn send(&mut self, message: &FromProgram) {
        self.channel.take_if(|channel| channel::send(channel, message).is_err());
    }

    /// Blocks until a message arrives; `None` if there is no connection.
    fn receive(&mut self) -> Option<io::Result<ToProgram>> {
        self.channel.as_mut().map(channel::receive)
    }
}

impl<F: OpenFiles> Console<F> {
    pub fn send_to_host(&mut self, message: &FromProgram) {
        self.host.send(message);
    }

    /// Blocks a suspended program until the next message. Neither its event traps nor the
    /// terminal's input are processed meanwhile.
    pub fn receive_host_message(&mut self) -> ToProgram {
        loop {
            match self.host.deferred_messages.pop_front() {
                Some(message) => return message,
                None => self.wait_for_host(),
            }
        }
    }

    fn wait_for_host(&mut self) {
        let (Some(channel), None) = (self.host.get_fd(), get_termination_signal()) else {
            self.exit(ExitReason::Interrupted(get_termination_signal().unwrap_or(SIGHUP)));
        };
        if tick_timer::run_paused(|| is_readable(channel, None)) {
            self.read_channel();
        }
    }

    pub(super) fn read_channel(&mut self) {
        match self.host.receive() {
            Some(Ok(ToProgram::Input(input))) => self.handle_input(input),
            Some(Ok(ToProgram::Speed(speed))) => {
                self.end_throttled_state();
                self.throttle.set_speed(speed);
                _ = crate::value::take_statement_cost();
            }
            Some(Ok(message)) => self.host.deferred_messages.push_back(message),
            // A debuggee cannot continue without its debugger.
            Some(Err(_)) if break_request::is_attached() => {
                self.exit(ExitReason::Interrupted(SIGHUP))
            }
            Some(Err(_)) | None => self.host.channel = None,
        }
    }
}
