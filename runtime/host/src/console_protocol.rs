//! The requests that the REPL or a notebook makes of a stopped debuggee's console, and the replies.
//!
//! Text here is UTF-8, whatever the program's strings hold.

use serde::{Deserialize, Serialize};

/// The maximum length in bytes of a command, or of a program line that commands create.
pub const MAX_LINE_LENGTH: usize = 32 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// The first request of the REPL.
    OpenPrompt(ScreenSize),
    /// The first request of a notebook.
    OpenNotebook,
    /// Prints whole lines.
    Print(Vec<String>),
    /// Prints whole lines on the printer. The reply is [`Reply::Printed`].
    Lprint(Vec<String>),
    /// The reply is [`Reply::Command`].
    ReadCommand(InitialText),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScreenSize {
    /// 80 by 25.
    Standard,
    Terminal,
}

/// The initial text of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum InitialText {
    #[default]
    Empty,
    /// AUTO's line number, with the cursor after it.
    LineNumber(String),
    /// A line to edit, and the cursor's index in characters. With no screen it is only printed.
    Line(String, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Command(CommandInput),
    /// With the message, if the printer failed.
    Printed(Option<String>),
    /// Unsolicited: a notebook's program is about to block on standard input, with this prompt.
    InputRequired(InputKind, String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommandInput {
    Line(String),
    /// Longer than [`MAX_LINE_LENGTH`].
    TooLong,
    /// Ctrl+C.
    Break,
    /// Ctrl+D on an empty line of the screen.
    Quit,
    /// The end of standard input.
    EndOfInput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputKind {
    Line,
    Keys,
}
