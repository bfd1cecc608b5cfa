//! Serial ports, with one side of a pseudo-terminal as the device and the test at the other.

use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::process::Child;

use pty_process::blocking::{Pts, Pty};

use crate::common::{Sandbox, finish};

/// A running program whose COM1: leads here.
struct Link {
    pty: Pty,
    /// Keeps the pair open until the program has opened its side.
    _device: Pts,
    child: Child,
    _sandbox: Sandbox,
}

impl Link {
    fn to(program: &str) -> Self {
        let (pty, device) = pty_process::blocking::open().unwrap();
        let path = std::fs::read_link(format!("/proc/self/fd/{}", device.as_raw_fd())).unwrap();
        let project = format!("[devices]\ncom1 = {path:?}");
        let sandbox = Sandbox::with(&[("basic.toml", &project), ("a.bas", program)]);
        let child = sandbox.qbide().args(["run", "a.bas"]).spawn().unwrap();
        Self { pty, _device: device, child, _sandbox: sandbox }
    }

    #[track_caller]
    fn exchange(&mut self, expected: &str, answer: &[u8]) {
        let mut sent = vec![0; expected.len()];
        self.pty.read_exact(&mut sent).unwrap();
        assert_eq!(String::from_utf8_lossy(&sent), expected);
        self.pty.write_all(answer).unwrap();
    }
}

#[test]
fn lines_values_and_bytes_go_both_ways() {
    let mut link = Link::to(
        "OPEN \"COM1:9600,N,8,1\" AS #1\nPRINT #1, \"ATI\"\nLINE INPUT #1, a$\nPRINT #1, \"?\";\n\
         INPUT #1, x, y\nPRINT a$; x; y; ASC(INPUT$(1, 1)); ASC(INPUT$(1, 1))",
    );
    link.exchange("ATI\r", b"modem\r");
    link.exchange("?", b"\n3,4\r\n\x1A\x03");
    finish(link.child).prints("modem 3  4  26  3 \n");
}

#[test]
fn loc_and_eof_tell_what_has_come() {
    let mut link = Link::to(
        "10 OPEN \"com1:1200,e,7,1,cs0,lf\" AS 1\n20 PRINT EOF(1); LOC(1): PRINT #1, \"go\"\n\
         30 IF LOC(1) < 3 THEN 30\n40 PRINT EOF(1); INPUT$(LOC(1), 1); EOF(1)",
    );
    link.exchange("go\r\n", b"abc");
    finish(link.child).prints("-1  0 \n 0 abc-1 \n");
}

#[test]
fn on_com_breaks_into_a_loop_and_into_sleep() {
    let mut link = Link::to(
        "OPEN \"COM1:\" AS 1\nON COM(1) GOSUB got\nCOM(1) ON\n\
         PRINT #1, \"1\";\nDO: LOOP UNTIL LEN(a$)\nPRINT #1, \"2\";\n\
         DO UNTIL LEN(a$) = 2: SLEEP 100: LOOP\nPRINT a$\nEND\n\
         got: a$ = a$ + INPUT$(1, 1): RETURN",
    );
    link.exchange("1", b"x");
    link.exchange("2", b"y");
    finish(link.child).prints("xy\n");
}

#[test]
fn a_port_that_hangs_up_is_an_error() {
    let mut link = Link::to("OPEN \"COM1:\" AS 1\nPRINT #1, \"?\";\nLINE INPUT #1, a$");
    link.exchange("?", b"");
    drop(link.pty);
    finish(link.child).fails_with(&["Device I/O error", "a.bas:3"]);
}

#[test]
fn bad_settings_and_a_port_with_no_device_are_refused() {
    let link = Link::to("OPEN \"COM1:9600,Q\" AS 1");
    finish(link.child).fails_with(&["Bad file name"]);
    let sandbox = Sandbox::with(&[("a.bas", "OPEN \"COM2:9600,N,8,1\" AS 1")]);
    sandbox.ask("run a.bas").fails_with(&["Device unavailable", "com2"]);
    sandbox.write("basic.toml", "[devices]\ncom2 = \"a.bas\"");
    sandbox.ask("run a.bas").fails_with(&["Device unavailable", "a.bas"]);
}
