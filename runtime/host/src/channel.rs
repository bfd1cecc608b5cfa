//! The side channel between a running program and its host: the IDE, the prompt or a notebook.
//!
//! Text and ordinary keys go through the program's terminal. What a terminal cannot carry goes
//! through an inherited stream socket, whose descriptor [`VARIABLE`] names. A message is its
//! length in four bytes, then its postcard encoding; both ends come from the same build.

use std::io::{self, Read, Write};
use std::sync::Arc;

use qbide_abi::debugger::{DebuggeeEvent, DebuggerCommand};
use qbide_abi::error::Report;
use qbide_abi::settings::Speed;
use qbide_display::frame::Frame;
use qbide_display::window::{WindowOptions, fit_size};
use qbide_machine::input::Input;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::console_protocol::{Reply, Request};

pub const VARIABLE: &str = qbide_abi::settings::CHANNEL;

/// A larger frame is scaled down to fit this width and height before it is sent.
const MAX_FRAME_SIZE: (usize, usize) = (2560, 2048);
/// More than the largest frame needs. It bounds the allocation for a corrupt length.
const MAX_MESSAGE_SIZE: usize = 32 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub enum FromProgram {
    /// The program is ending with this error, which it also writes to its terminal.
    Failed(Report),
    /// The program addresses a screen of this size, so a panel is too small for it. Sent again when
    /// the size changes, and when text follows graphics frames.
    ScreenRequired {
        columns: u16,
        rows: u16,
    },
    /// The screen of a graphics mode, whenever it has changed.
    Frame(#[serde(with = "shared_frame")] Arc<Frame>),
    /// Sent before a frame, whenever they have changed.
    WindowOptions(Box<WindowOptions>),
    /// Text for the clipboard, from a program that has no X server.
    Copy(String),
    /// The machine whose time the program is being delayed to, whenever that starts or stops.
    Throttled(Option<Speed>),
    Debugger(DebuggeeEvent),
    Console(Reply),
}

impl FromProgram {
    /// The message for a `frame` of any size.
    pub fn from_frame(frame: Arc<Frame>) -> Self {
        let size = (frame.width, frame.height);
        let fits = size.0 <= MAX_FRAME_SIZE.0 && size.1 <= MAX_FRAME_SIZE.1;
        Self::Frame(if fits { frame } else { frame.resize(fit_size(size, MAX_FRAME_SIZE)).into() })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToProgram {
    /// The mouse, or a key whose release the IDE can see. It must not go to the terminal as well.
    Input(Input),
    Speed(Speed),
    Debugger(DebuggerCommand),
    /// Only for a debuggee that is stopped.
    Console(Request),
}

mod shared_frame {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Frame, Serialize};

    pub fn serialize<S: Serializer>(frame: &Frame, serializer: S) -> Result<S::Ok, S::Error> {
        frame.serialize(serializer)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<Frame>, D::Error> {
        Frame::deserialize(deserializer).map(Arc::new)
    }
}

pub fn send(writer: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = vec![0; 4];
    postcard::to_extend(message, &mut bytes).map_err(to_invalid_data)?;
    let length = u32::try_from(bytes.len() - 4).map_err(to_invalid_data)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    writer.write_all(&bytes)
}

/// Blocks until the next message. A closed channel gives [`io::ErrorKind::UnexpectedEof`].
pub fn receive<T: DeserializeOwned>(reader: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    reader.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_MESSAGE_SIZE {
        return Err(to_invalid_data("the message is too long"));
    }
    let mut bytes = vec![0; length];
    reader.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(to_invalid_data)
}

fn to_invalid_data(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_arrive_in_order_and_then_eof() {
        let mut wire = Vec::new();
        send(&mut wire, &ToProgram::Speed(Speed::Xt)).unwrap();
        send(&mut wire, &ToProgram::Input(Input::Closed)).unwrap();
        let mut wire = wire.as_slice();
        assert!(matches!(receive(&mut wire), Ok(ToProgram::Speed(Speed::Xt))));
        assert!(matches!(receive(&mut wire), Ok(ToProgram::Input(Input::Closed))));
        let end = receive::<ToProgram>(&mut wire).unwrap_err();
        assert_eq!(end.kind(), io::ErrorKind::UnexpectedEof);
    }

    #[test]
    fn a_corrupt_length_is_rejected() {
        let error = receive::<FromProgram>(&mut [0xFF; 8].as_slice()).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::InvalidData);
    }
}
