//! A serial port of the host: a terminal device in raw mode, with a receive buffer.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::rc::Rc;

use rustix::fs::OFlags;
use rustix::termios::{self, ControlModes, InputModes, OptionalActions, SpecialCodeIndex, Termios};

use super::io::retry_on_interrupt;

/// The size of the receive buffer. The device is not read while the buffer is full.
pub const RECEIVE_BUFFER_SIZE: usize = 32_767;

/// The line settings of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    pub speed: u32,
    /// The character size, the parity and the stop bits.
    pub modes: ControlModes,
}

pub struct SerialPort {
    pub device: Rc<File>,
    saved_settings: Termios,
    received: Vec<u8>,
    /// How many bytes of `received` the program has read.
    read_offset: usize,
    /// A line has just ended at a CR, so an LF that comes next belongs to it.
    skips_line_feed: bool,
}

impl SerialPort {
    /// Does not wait for the modem control lines.
    pub fn open(path: &Path, framing: Framing) -> io::Result<Self> {
        let flags = libc::O_NOCTTY | libc::O_NONBLOCK;
        let device = OpenOptions::new().read(true).write(true).custom_flags(flags).open(path)?;
        let saved_settings = termios::tcgetattr(&device)?;
        let mut settings = saved_settings.clone();
        settings.make_raw();
        settings.set_speed(framing.speed)?;
        settings.input_modes -= InputModes::IXOFF;
        settings.control_modes -= ControlModes::CSIZE
            | ControlModes::PARODD
            | ControlModes::CMSPAR
            | ControlModes::CSTOPB
            | ControlModes::CRTSCTS;
        settings.control_modes |= framing.modes | ControlModes::CLOCAL | ControlModes::CREAD;
        // Writes block, and reads return at once.
        settings.special_codes[SpecialCodeIndex::VMIN] = 0;
        settings.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
        rustix::fs::fcntl_setfl(&device, OFlags::empty())?;
        Ok(Self {
            device: device.into(),
            saved_settings,
            received: Vec::new(),
            read_offset: 0,
            skips_line_feed: false,
        })
    }

    /// Appends the available input to the buffer without blocking, and returns its byte count.
    pub fn receive(&mut self) -> io::Result<usize> {
        self.received.drain(..std::mem::take(&mut self.read_offset));
        let mut bytes = [0; 4096];
        let limit = bytes.len().min(RECEIVE_BUFFER_SIZE - self.received.len());
        let count = retry_on_interrupt(|| (&*self.device).read(&mut bytes[..limit]))?;
        let is_skipped =
            count > 0 && std::mem::take(&mut self.skips_line_feed) && bytes[0] == b'\n';
        self.received.extend(&bytes[is_skipped.into()..count]);
        Ok(count)
    }

    /// The bytes that the program has not read yet.
    pub fn unread_bytes(&self) -> &[u8] {
        &self.received[self.read_offset..]
    }

    /// The whole buffer, and the read offset for the caller to advance.
    pub fn buffer_and_offset(&mut self) -> (&[u8], &mut usize) {
        (&self.received, &mut self.read_offset)
    }

    /// The program has read a line or a value.
    pub fn finish_line(&mut self) {
        self.skips_line_feed = self.unread_bytes().is_empty() && self.received.ends_with(b"\r");
    }

    pub fn send(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[retry_on_interrupt(|| (&*self.device).write(bytes))?..];
        }
        Ok(())
    }
}

impl Drop for SerialPort {
    fn drop(&mut self) {
        // A device that has been removed has no settings to restore.
        let _ = retry_on_interrupt(|| {
            Ok(termios::tcsetattr(&*self.device, OptionalActions::Drain, &self.saved_settings)?)
        });
    }
}
