//! A command in a terminal of its own, seen as its user sees it.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::Pty;
use rustix::process::{Pid, Signal, kill_process_group};
use rustix::termios::{LocalModes, tcgetattr, tcgetpgrp};

use super::TIMEOUT;

const SCROLLBACK: usize = 1000;

pub struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    chunks: mpsc::Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Every byte that the command has written.
    pub written: Vec<u8>,
}

impl Terminal {
    /// Takes the program, arguments, environment and folder of `command`.
    pub fn start(command: &Command, columns: u16, rows: u16) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(rows, columns)).unwrap();
        let child = pty_process::blocking::Command::new(command.get_program())
            .args(command.get_args())
            .current_dir(command.get_current_dir().unwrap())
            .env_clear()
            .env("TERM", "xterm-256color")
            .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .spawn(pts)
            .unwrap();
        let (pty, (sender, chunks)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut chunk)
                && sender.send(chunk[..count].to_vec()).is_ok()
            {}
        });
        let parser = vt100::Parser::new(nonzero(rows), nonzero(columns), SCROLLBACK);
        Self { pty, child, chunks, parser, written: Vec::new() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The rows without the blanks at their ends, and without the empty ones at the bottom.
    pub fn text(&self) -> String {
        let rows = self.screen().rows(0, u16::MAX).map(|row| row.trim_end().to_owned());
        rows.collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    pub fn send(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        (&*self.pty).write_all(keys.as_ref()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.set_size(nonzero(rows), nonzero(columns));
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process_group(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// The process group that has the terminal.
    pub fn get_foreground_job(&self) -> Pid {
        tcgetpgrp(&*self.pty).unwrap()
    }

    pub fn is_raw(&self) -> bool {
        !tcgetattr(&*self.pty).unwrap().local_modes.contains(LocalModes::ICANON)
    }

    pub fn has_written(&self, text: &str) -> bool {
        self.written.windows(text.len()).any(|part| part == text.as_bytes())
    }

    /// Tells whether there was more before the deadline.
    fn take_output(&mut self, deadline: Instant) -> bool {
        let left = deadline.checked_duration_since(Instant::now());
        let Some(chunk) = left.and_then(|left| self.chunks.recv_timeout(left).ok()) else {
            return false;
        };
        self.parser.process(&chunk);
        self.written.extend(chunk);
        true
    }

    /// Takes all that is written in that time.
    pub fn watch(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while self.take_output(deadline) {}
    }

    #[track_caller]
    pub fn wait_until(&mut self, shown: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        while !shown(self) {
            assert!(self.take_output(deadline), "waited in vain, at:\n{}", self.text());
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|terminal| terminal.text().contains(text))
    }

    /// Waits for the command to end, and checks that it has given the terminal back.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let deadline = Instant::now() + TIMEOUT;
        while self.take_output(deadline) {}
        assert!(Instant::now() < deadline, "it did not end, at:\n{}", self.text());
        let (screen, modes) = (self.screen(), tcgetattr(&*self.pty).unwrap().local_modes);
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON), "the keyboard is raw");
        assert!(!screen.alternate_screen() && !screen.hide_cursor(), "the screen is taken");
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!([screen.fgcolor(), screen.bgcolor()], [vt100::Color::Default; 2]);
        self.child.wait().unwrap()
    }
}

fn nonzero(size: u16) -> NonZeroU16 {
    size.try_into().unwrap()
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
