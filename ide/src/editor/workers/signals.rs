//! The thread that turns signals into events.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use crossterm::event::Event as Input;
use libc::{SIGTTOU, SIGWINCH, SIGXFSZ};
use qbide_display::sys::signal_queue::SignalQueue;
use qbide_display::sys::terminal::Size;
use qbide_display::sys::{signals, tty};
use signal_hook::low_level::signal_name;

use crate::editor::model::Event;

/// How long the IDE runs when it is continued in the background, before it stops again. `kill %1`
/// sends SIGTERM and SIGCONT, and the former must be received first.
const BACKGROUND_STOP_DELAY: Duration = Duration::from_millis(200);

static IS_TERMINATING: AtomicBool = AtomicBool::new(false);

/// Whether a fatal signal has been received.
pub fn is_terminating() -> bool {
    IS_TERMINATING.load(SeqCst)
}

pub fn forward_signals(events: Sender<Event>) -> io::Result<()> {
    // Catching SIGXFSZ turns a save past the file size limit into an ordinary failed save.
    let queue = SignalQueue::open(&[SIGWINCH, SIGXFSZ])?;
    thread::spawn(move || {
        loop {
            let must_stop = || tty::is_suspended() && !is_terminating();
            let timeout = must_stop().then_some(BACKGROUND_STOP_DELAY);
            match queue.receive(timeout) {
                // `tty` raises this too, for a repaint after a suspension.
                Some(SIGWINCH) => {
                    let Size { columns, rows } = Size::query_terminal();
                    let _ = events.send(Event::Input(Input::Resize(columns as u16, rows as u16)));
                }
                Some(SIGXFSZ) => {}
                Some(signal) => {
                    IS_TERMINATING.store(true, SeqCst);
                    let name = signal_name(signal).unwrap_or("a signal");
                    let _ = events.send(Event::Terminate(format!("ended by {name}")));
                }
                None if timeout.is_none() || !must_stop() => {}
                None if tty::is_in_background() => signals::raise_default(SIGTTOU),
                // A shell sends no SIGCONT to a job that is running when it gets the terminal.
                None => tty::resume(),
            }
        }
    });
    Ok(())
}
