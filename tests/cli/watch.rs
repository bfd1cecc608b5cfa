//! `qbide run --watch` when inotify's watches end or its events are lost.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::common::{Sandbox, TIMEOUT};

struct WatchProcess {
    qbide: Child,
    output_lines: Receiver<String>,
}

impl WatchProcess {
    /// Starts it in the directory `src`, and waits for the first run.
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.write("src/a.bas", "PRINT \"first\"").qbide();
        command.args(["run", "--watch", "a.bas"]).current_dir(sandbox.path("src"));
        let mut qbide = command.spawn().unwrap();
        let (sender, output_lines) = mpsc::channel();
        let mut output = BufReader::new(qbide.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        let process = Self { qbide, output_lines };
        process.wait_for_line("first");
        process
    }

    #[track_caller]
    fn wait_for_line(&self, expected: &str) {
        while self.output_lines.recv_timeout(TIMEOUT).expect(expected) != expected {}
    }

    fn send_signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.qbide), signal).unwrap();
    }
}

impl Drop for WatchProcess {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.qbide), Signal::KILL);
        let _ = self.qbide.wait();
    }
}

#[test]
fn a_directory_that_is_removed_and_recreated_is_still_watched() {
    let sandbox = Sandbox::new();
    let process = WatchProcess::start(&sandbox);
    fs::remove_dir_all(sandbox.path("src")).unwrap();
    for word in ["second", "third"] {
        sandbox.write("src/a.bas", format!("PRINT \"{word}\""));
        process.wait_for_line(word);
    }
}

#[test]
fn a_change_that_overflows_the_event_queue_is_seen() {
    let limit = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    let sandbox = Sandbox::with(&[("src/x", "")]);
    let process = WatchProcess::start(&sandbox);
    process.send_signal(Signal::STOP);
    // Each rename is two events.
    for _ in 0..limit.trim().parse::<usize>().unwrap() / 2 {
        fs::rename(sandbox.path("src/x"), sandbox.path("src/y")).unwrap();
        fs::rename(sandbox.path("src/y"), sandbox.path("src/x")).unwrap();
    }
    sandbox.write("src/a.bas", "PRINT \"second\"");
    process.send_signal(Signal::CONT);
    process.wait_for_line("second");
}
