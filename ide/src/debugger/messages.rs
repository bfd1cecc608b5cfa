//! The debugger's interface to its clients: commands, events and their data.

use std::ops::Range;
use std::path::PathBuf;

use qbide_abi::error::Report;
use qbide_host::channel::{FromProgram, ToProgram};

use crate::driver::Job;

/// Where a statement starts. The line, and the character in it, count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

/// It stops before the first statement on or after its line, within that procedure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    pub file: PathBuf,
    pub line: u32,
    pub condition: Option<String>,
}

/// What pauses a program, besides STOP, Ctrl+C and an error that nothing traps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BreakpointSet {
    /// Their lines are those of the text that is running.
    pub breakpoints: Vec<Breakpoint>,
    /// Each pauses the program when it turns true, wherever its names are in scope.
    pub watchpoints: Vec<String>,
    /// Pause at the start of the error handler.
    pub on_errors: bool,
}

/// How far a resumed program runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResumeMode {
    Run,
    /// One statement, into any call.
    StepInto,
    /// One statement, with all that it calls.
    StepOver,
    /// Until the procedure or the GOSUB returns.
    StepOut,
    /// To the first statement that starts at or after this.
    RunTo(Location),
}

/// A `frame` counts from the innermost of the last [`Pause::frames`]. After the end, 0 is the
/// module's code. A command with an answer gets exactly one, in order, also if it fails.
#[derive(Debug)]
pub enum Command {
    /// These two act at any time. The others need a program that is paused or has ended.
    SetBreakpoints(BreakpointSet),
    Pause,
    Resume(ResumeMode),
    /// Answered by [`Event::Relocated`]. After the end, it names the module code to resume at.
    SetNextStatement(Location),
    /// Runs any number of lines. Answered by [`Event::Executed`].
    Execute {
        frame: usize,
        text: String,
    },
    /// Answered by [`Event::Values`], a row for each text.
    Evaluate {
        frame: usize,
        texts: Vec<String>,
    },
    /// The variables in scope, or the children of the watch `text`; then, for each index of `path`,
    /// the children of that row. Answered by [`Event::Values`].
    Expand {
        frame: usize,
        text: Option<String>,
        path: Vec<usize>,
        range: Range<usize>,
    },
    /// Hot reload, with edited source. Variables are kept by name and type, also those that the
    /// source no longer has. Answered by [`Event::Relocated`]; breakpoints must then be set again.
    Replace(Box<Job>),
    /// Unwinds the stack, as if the program had ended. Variables stay.
    Unwind,
    /// Forwarded to the program, in order with the other commands.
    Forward(ToProgram),
    /// Ends the process cleanly.
    Quit,
}

#[derive(Debug)]
pub enum Event {
    Paused(Pause),
    /// The process lives on, with its variables.
    Ended(ExitReason),
    /// The frames as they now are, or why nothing has changed.
    Relocated(Result<Vec<Frame>, Refusal>),
    Executed(Outcome),
    /// The rows that were asked for, and how many there are in all.
    Values {
        rows: Vec<Row>,
        total: usize,
    },
    /// CHAIN or RUN has started another program, which cannot be paused.
    Chained,
    /// Any message of the side channel that is not for the debugger.
    Message(FromProgram),
    /// The last event, with the cause unless the process has simply closed its channel.
    Closed(Option<String>),
}

#[derive(Clone, Debug)]
pub struct Pause {
    pub reason: PauseReason,
    /// The innermost first. Of a very deep recursion, only the innermost are listed.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug)]
pub enum PauseReason {
    /// A step has been taken, or the cursor reached.
    Step,
    Breakpoint,
    /// A breakpoint's condition could not be evaluated.
    BadCondition(String),
    /// By its index.
    Watchpoint(usize),
    /// Ctrl+C, or [`Command::Pause`].
    Break,
    /// The STOP statement, which is here. The program stands after it.
    Stop(Option<Location>),
    /// Nothing trapped it. Resuming retries the statement.
    Error(Report),
    /// The error handler is about to run.
    Trapped,
}

#[derive(Clone, Debug)]
pub enum ExitReason {
    /// END or the last line, with the exit status.
    Normal(u8),
    System(u8),
    /// An error that the program cannot continue from.
    Failed(Report),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// `SUB Name`, `GOSUB 100`, `error handler`, `event trap`, or the main file's name.
    pub name: String,
    /// Of its next statement, or of the one that waits for a call. An immediate statement has none.
    pub location: Option<Location>,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub message: String,
    pub location: Option<Location>,
    /// The edited text is a different program, which can only be run from its start.
    pub is_new_program: bool,
}

impl Refusal {
    pub fn new(message: impl Into<String>, location: Option<Location>) -> Self {
        Self { message: message.into(), location, is_new_program: false }
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// The program is where it was.
    Done,
    /// It was not run. The line and the character in the text count from 1.
    Refused { message: String, detail: Option<String>, line: u32, column: u32 },
    /// The program is where it was. The text's own frames have the file `Immediate`.
    Failed(Report),
    /// Ctrl+C has aborted it.
    Interrupted,
    /// It has jumped into the program, paused in a call, or ended: [`Event::Paused`] or
    /// [`Event::Ended`] follows.
    Resumed,
}

/// A variable, an element, a field or a watch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub name: String,
    /// As a declaration names it, with an array's bounds.
    pub ty: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// As PRINT shows it, without the spaces.
    Number(String),
    /// The start of a string, and its whole length in bytes.
    String { start: String, length: usize },
    /// An array or a record, with that many elements or fields.
    Aggregate(usize),
    /// Why it has none.
    Error(String),
}
