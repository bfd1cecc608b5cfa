//! A private Xvfb, and the tools that drive it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::Sandbox;
use crate::{ChildGuard, run_command, wait_until};

pub struct XServer {
    process: ChildGuard,
    pub display: String,
    pub sandbox: Sandbox,
}

impl XServer {
    /// A program's window fills the screen, so it is under the pointer and receives the keys.
    pub fn start(depth: u8) -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        let mut process =
            ChildGuard::spawn(command.arg(format!("640x480x{depth}")).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(process.get_child().stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { process, display: format!(":{}", number.trim()), sandbox }
    }

    pub fn send_signal(&mut self, signal: Signal) {
        kill_process(Pid::from_child(self.process.get_child()), signal).unwrap();
    }

    /// The command for `qbide run` on `source`, with `options`.
    pub fn create_run_command(&self, source: &str, options: &[&str]) -> Command {
        let mut command = self.sandbox.write("a.bas", source).qbide();
        command.args(["run", "a.bas"]).args(options).env("DISPLAY", &self.display);
        command
    }

    fn create_client_command(&self, command_line: &str) -> Command {
        let mut words = command_line.split(' ');
        let mut command = self.sandbox.command(words.next().unwrap());
        command.args(words).env("DISPLAY", &self.display);
        command
    }

    /// Runs an X client. Spaces separate its arguments.
    #[track_caller]
    pub fn run_client(&self, command_line: &str) -> String {
        run_command(&mut self.create_client_command(command_line))
    }

    /// Whether a program's window is mapped.
    pub fn has_window(&self) -> bool {
        let mut search = self.create_client_command("xdotool search --onlyvisible --class qbide");
        search.output().unwrap().status.success()
    }

    #[track_caller]
    pub fn wait_for_window(&self) {
        wait_until("a window", || self.has_window());
    }

    /// Waits until the middle of the screen has `color`, as in `FF0000`.
    #[track_caller]
    pub fn wait_for_color(&self, color: &str) {
        let capture = "import -silent -window root -crop 1x1+320+240 -depth 8 txt:-";
        wait_until(color, || self.run_client(capture).contains(&format!("#{color}")));
    }
}

impl Drop for XServer {
    /// Xvfb removes its socket on SIGTERM.
    fn drop(&mut self) {
        self.send_signal(Signal::CONT);
        self.send_signal(Signal::TERM);
        _ = self.process.get_child().wait();
    }
}
