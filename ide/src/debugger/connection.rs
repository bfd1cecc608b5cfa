//! The engine's connection to the debuggee and to the client, merged into one message queue.
//!
//! A reader thread decodes the side channel, and a writer thread feeds it, since a debuggee that is
//! computing does not read. Invariant: commands reach the engine in the order in which they were
//! sent, except that a pause may overtake those that wait for a reply from the debuggee.

use std::collections::VecDeque;
use std::io::{self, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{fmt, thread};

use anyhow::{Result, bail};
use qbide_abi::debugger::{ATTENTION, Addresses, DebuggeeEvent, DebuggerCommand};
use qbide_host::channel;
use qbide_host::channel::{FromProgram, ToProgram};
use rustix::process::Signal;

use super::{Command, Event, Process};

pub enum Message {
    Command(Command),
    Debuggee(DebuggeeEvent),
    Closed(io::Error),
}

/// The debuggee or the client has closed the side channel.
#[derive(Debug)]
pub struct Disconnected;

impl fmt::Display for Disconnected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the program has disconnected")
    }
}

impl std::error::Error for Disconnected {}

type EventHandler = Arc<dyn Fn(Event) + Send + Sync>;

pub struct Connection {
    inbox: Receiver<Message>,
    /// These arrived while a reply from the debuggee was awaited.
    deferred: VecDeque<Message>,
    outbox: Sender<Vec<u8>>,
    on_event: EventHandler,
    process: Arc<Process>,
    /// The debuggee has installed its signal handlers.
    is_initialized: bool,
    /// The debuggee is in its command loop.
    pub is_suspended: bool,
}

impl Connection {
    pub fn open(
        channel: &UnixStream,
        process: Arc<Process>,
        (messages, inbox): (Sender<Message>, Receiver<Message>),
        on_event: EventHandler,
    ) -> io::Result<Self> {
        let (outbox, queue) = mpsc::channel::<Vec<u8>>();
        let (mut writer, mut reader) = (channel.try_clone()?, BufReader::new(channel.try_clone()?));
        thread::Builder::new()
            .spawn(move || queue.iter().try_for_each(|it| writer.write_all(&it)))?;
        let forward = Arc::clone(&on_event);
        thread::Builder::new().spawn(move || {
            loop {
                match channel::receive(&mut reader) {
                    Ok(FromProgram::Debugger(event)) => {
                        drop(messages.send(Message::Debuggee(event)))
                    }
                    Ok(other) => forward(Event::Message(other)),
                    Err(error) => return drop(messages.send(Message::Closed(error))),
                }
            }
        })?;
        let (deferred, is_initialized, is_suspended) = Default::default();
        Ok(Self { inbox, deferred, outbox, on_event, process, is_initialized, is_suspended })
    }

    pub fn emit(&self, event: Event) {
        (self.on_event)(event);
    }

    fn send_messages(&self, messages: impl IntoIterator<Item = ToProgram>) {
        let mut bytes = Vec::new();
        if messages.into_iter().try_for_each(|it| channel::send(&mut bytes, &it)).is_ok() {
            let _ = self.outbox.send(bytes);
        }
    }

    pub fn send_orders(&self, orders: impl IntoIterator<Item = DebuggerCommand>) {
        self.send_messages(orders.into_iter().map(ToProgram::Debugger));
    }

    /// Makes a running debuggee report at its next safepoint.
    pub fn request_safepoint(&self) {
        self.process.signal(Signal::from_named_raw(ATTENTION).expect("it is a standard signal"));
    }

    fn receive(&mut self) -> Result<Message> {
        match self.inbox.recv() {
            Ok(Message::Closed(error)) if error.kind() == io::ErrorKind::InvalidData => {
                bail!("the program has sent a malformed message: {error}")
            }
            Ok(Message::Closed(_)) | Err(_) => Err(Disconnected.into()),
            Ok(message) => Ok(message),
        }
    }

    pub fn receive_handshake(&mut self) -> Result<Addresses> {
        let DebuggeeEvent::Hello(addresses) = self.receive_reply()? else {
            bail!("the program has not sent its handshake")
        };
        self.is_initialized = true;
        Ok(addresses)
    }

    /// The next message for the engine. Commands that need no compiler are executed here.
    pub fn receive_message(&mut self) -> Result<Message> {
        loop {
            match self.deferred.pop_front().map_or_else(|| self.receive(), Ok)? {
                Message::Command(Command::Forward(message)) => self.send_messages([message]),
                Message::Command(Command::Pause) if self.is_suspended => {}
                Message::Command(Command::Pause) => self.process.signal(Signal::INT),
                Message::Command(Command::Quit) if self.is_suspended => {
                    self.send_orders([DebuggerCommand::Quit]);
                }
                Message::Command(Command::Quit) => self.process.signal(Signal::TERM),
                message => return Ok(message),
            }
        }
    }

    /// Makes `message` the next that [`Self::receive_message`] returns.
    pub fn push_front(&mut self, message: Message) {
        self.deferred.push_front(message);
    }

    /// The debuggee's next message. Commands are deferred, except a pause, which may be needed to
    /// get that message.
    pub fn receive_reply(&mut self) -> Result<DebuggeeEvent> {
        loop {
            match self.receive()? {
                Message::Debuggee(event) => return Ok(event),
                Message::Command(Command::Pause) if self.is_initialized => {
                    self.process.signal(Signal::INT);
                }
                other => self.deferred.push_back(other),
            }
        }
    }
}
