//! Everything that can wake the editor: terminal input, worker threads, signals and timers.

use crossterm::event::Event as Input;
use qbide_display::frame::TerminalCapabilities;
use qbide_machine::input::KeyCode;

use crate::editor::model::{CompilerEvent, RunEvent, Timer};

pub enum Event {
    Input(Input),
    /// The scan code of the key that types a character, if a US keyboard has that character
    /// elsewhere or not at all. It precedes the key's event whenever it changes.
    ScanCode(KeyCode, Option<u8>),
    /// The terminal's graphics capabilities, in reply to [`Effect::ProbeTerminal`].
    Probed(TerminalCapabilities),
    Compiler(CompilerEvent),
    /// From the run with this id.
    Run(u32, RunEvent),
    /// A watched path may have changed.
    Disk,
    Timer(Timer),
    /// A worker has failed in a way that the user must know of.
    WorkerFailed(String),
    /// The IDE must exit now, for this reason.
    Terminate(String),
}
