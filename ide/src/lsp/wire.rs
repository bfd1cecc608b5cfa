//! Messages on standard input and output.
//!
//! `lsp_server::Connection` would end the server at one message that it cannot read, or at a late
//! notification between `shutdown` and `exit`. The protocol allows neither.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

/// Each message, or why it cannot be read, until the input ends.
pub fn listen() -> Receiver<io::Result<Message>> {
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        let is_broken = |error: &io::Error| error.kind() != ErrorKind::InvalidData;
        std::iter::from_fn(|| Message::read(&mut input).transpose())
            .take_while(|message| !message.as_ref().is_err_and(is_broken))
            .try_for_each(|message| sender.send(message))
            .ok()
    });
    messages
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The answer's id is null, which a [`Message`] cannot hold.
pub fn refuse_unreadable(why: &io::Error) -> io::Result<()> {
    let message = format!("{:.200}", why.to_string());
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
