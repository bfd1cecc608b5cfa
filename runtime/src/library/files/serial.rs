//! Serial ports: parses `OPEN "COM1:9600,N,8,1"`, and waits for received bytes.

use std::os::fd::AsFd;

use qbide_abi::{BasicError, Result};
use qbide_machine::events::{EventSource, Events};

use super::Files;
use super::file::Medium;
use crate::library::Runtime;
use crate::sys::line_settings::{LineSettings, Parity};
use crate::sys::serial::{RECEIVE_BUFFER_SIZE, SerialPort};

/// Options, each with an optional number, for the modem control lines and DOS's buffer sizes. They
/// are accepted and ignored.
const IGNORED_OPTIONS: [&str; 10] = ["RS", "CS", "DS", "CD", "OP", "PE", "RB", "TB", "BIN", "ASC"];

pub struct Serial {
    pub port: SerialPort,
    /// From 1.
    pub number: u8,
    /// What PRINT # ends a line with.
    pub line_end: &'static [u8],
}

/// `[speed], [parity], [size], [stop bits]`, and then options in any order.
fn parse_settings(text: &[u8]) -> Option<(LineSettings, &'static [u8])> {
    let text = str::from_utf8(text).ok()?.to_ascii_uppercase().replace(' ', "");
    let is_option = |item: &&str| {
        *item == "LF"
            || IGNORED_OPTIONS.contains(&item.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    let (options, mut items): (Vec<_>, Vec<_>) = text.split(',').partition(is_option);
    items.resize(items.len().max(4), "");
    let baud_rate =
        if items[0].is_empty() { 300 } else { items[0].parse().ok().filter(|&it| it > 0)? };
    let parity = match items[1] {
        "N" => Parity::None,
        "E" | "" => Parity::Even,
        "O" => Parity::Odd,
        "S" => Parity::Space,
        "M" => Parity::Mark,
        _ => return None,
    };
    let data_bits = match items[2].as_bytes() {
        [] => 7,
        [digit @ b'5'..=b'8'] => digit - b'0',
        _ => return None,
    };
    let stop_bits = match items[3] {
        "" if baud_rate <= 110 => 2,
        "1" | "" => 1,
        "1.5" | "2" => 2,
        _ => return None,
    };
    let line_end: &[u8] = if options.contains(&"LF") { b"\r\n" } else { b"\r" };
    let settings = LineSettings { baud_rate, parity, data_bits, stop_bits };
    items[4..].concat().is_empty().then_some((settings, line_end))
}

pub(super) fn open(runtime: &mut Runtime, number: u8, name: &[u8]) -> Result<Serial> {
    let unavailable = |reason: String| BasicError::DEVICE_UNAVAILABLE.because(reason);
    let path = runtime.console.settings.serial_ports[usize::from(number) - 1].as_ref();
    let path =
        path.ok_or_else(|| unavailable(format!("basic.toml names no com{number} in [devices]")))?;
    let text = name.splitn(2, |&byte| byte == b':').nth(1).unwrap_or_default();
    let (settings, line_end) = parse_settings(text).ok_or_else(|| {
        BasicError::BAD_FILE_NAME.because("a serial port's settings go as in \"COM1:9600,N,8,1\"")
    })?;
    if runtime
        .console
        .files
        .iter_mut()
        .any(|file| matches!(&file.medium, Medium::Serial(it) if it.number == number))
    {
        return Err(BasicError::FILE_ALREADY_OPEN.because(format_args!("COM{number}:")));
    }
    let port = SerialPort::open(path, settings.into())
        .map_err(|reason| unavailable(format!("{}: {reason}", path.display())))?;
    Ok(Serial { port, number, line_end })
}

fn get_port(runtime: &mut Runtime, file: i64) -> Result<&mut SerialPort> {
    match &mut runtime.console.files.get(file)?.medium {
        Medium::Serial(serial) => Ok(&mut serial.port),
        _ => Err(BasicError::BAD_FILE_MODE),
    }
}

/// The number of bytes that can be read without blocking. A loop that polls an empty port yields
/// the processor.
pub(super) fn count_received(runtime: &mut Runtime, file: i32) -> Result<usize> {
    if get_port(runtime, file.into())?.unread_bytes().is_empty() {
        runtime.console.pace_wait(false);
    }
    let port = get_port(runtime, file.into())?;
    match port.receive() {
        Err(error) if port.unread_bytes().is_empty() => Err(error.into()),
        _ => Ok(port.unread_bytes().len()),
    }
}

/// Blocks until the received bytes satisfy `predicate`.
pub fn wait_for_bytes(
    runtime: &mut Runtime,
    file: i64,
    predicate: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    while !predicate(get_port(runtime, file)?.unread_bytes()) {
        let (device, waiting) =
            get_port(runtime, file).map(|it| (it.device.clone(), it.unread_bytes().len()))?;
        if waiting == RECEIVE_BUFFER_SIZE {
            return Err(BasicError::COMMUNICATION_BUFFER_OVERFLOW);
        }
        runtime.console.wait_until_readable(device.as_fd(), None);
        let port = get_port(runtime, file)?;
        // ON COM may already have received the bytes that were ready.
        if port.receive()? == 0 && port.unread_bytes().len() == waiting {
            return Err(BasicError::DEVICE_IO_ERROR.because("the serial port has hung up"));
        }
    }
    Ok(())
}

impl Files {
    /// Signals the event of each port that ON COM watches, while it has something to read.
    pub(super) fn signal_port_events(&mut self, events: &mut Events) {
        if !events.has_armed_trap(|source| matches!(source, EventSource::Com(_))) {
            return;
        }
        for file in self.iter_mut() {
            if let Medium::Serial(Serial { port, number, .. }) = &mut file.medium {
                // An error recurs when the program next reads.
                let _ = port.receive();
                events.set_level(EventSource::Com(*number), !port.unread_bytes().is_empty());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_have_defaults_and_options() {
        let parse = |text: &str| {
            let (it, line_end) = parse_settings(text.as_bytes())?;
            Some((it.baud_rate, it.parity, it.data_bits, it.stop_bits, line_end.len()))
        };
        assert_eq!(parse(""), Some((300, Parity::Even, 7, 1, 1)));
        assert_eq!(parse("115200, n, 8, 1, cs0, DS, LF"), Some((115_200, Parity::None, 8, 1, 2)));
        assert_eq!(parse("110,N,8,,RS"), Some((110, Parity::None, 8, 2, 1)));
        assert_eq!(["fast", "9600,X", "9600,N,9", "9600,N,8,1,ZZ", "0"].map(parse), [None; 5]);
    }
}
