use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::common::{Sandbox, TIMEOUT};

#[test]
fn the_program_gets_the_arguments_and_gives_the_status() {
    let sandbox = Sandbox::with(&[("a.bas", "PRINT COMMAND$\nEND 3")]);
    let outcome = sandbox.ask("run a.bas -- 1 --2");
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(3), &b"1 --2\n"[..]));
}

#[test]
fn arguments_need_no_dashes_unless_they_look_like_options() {
    let sandbox = Sandbox::with(&[("a.bas", "PRINT COMMAND$")]);
    sandbox.ask("run a.bas one --speed xt two -- --three").prints("one two --three\n");
}

#[test]
fn a_slip_in_the_name_gets_the_nearest_source() {
    let sandbox = Sandbox::with(&[("old/game.bas", "CLS")]);
    for name in ["old/gaem.bas", "old/GAME.BAS", "old/gam"] {
        sandbox.ask(&format!("run {name}")).fails_with(&["did you mean old/game.bas?"]);
    }
    sandbox.ask("run old/chess").fails_with(&["cannot read old/chess: there is no such file"]);
    sandbox.ask("compile old/game.bas").fails_with(&["did you mean `qbide build`?"]);
}

#[test]
fn the_extension_may_be_left_off_even_beside_the_built_program() {
    let sandbox = Sandbox::with(&[("a.bas", "PRINT 1")]);
    sandbox.ask("build a").prints("");
    sandbox.ask("run a").prints(" 1 \n");
}

#[test]
fn a_run_time_error_names_its_place() {
    let sandbox = Sandbox::with(&[("a.bas", "DIM s(10)\n\n70 s(i + 11) = 1")]);
    sandbox.ask("run a.bas").fails_with(&["Subscript out of range", "a.bas:3", "line 70"]);
}

#[test]
fn a_run_leaves_no_file_behind() {
    let sandbox = Sandbox::with(&[("a.bas", "PRINT 1")]);
    sandbox.ask("run a.bas").prints(" 1 \n");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_run_with_no_display_takes_keys_and_saves_what_it_showed_and_played() {
    let sandbox = Sandbox::with(&[("a.bas", "PRINT INPUT$(2)\nBEEP\nDO: SLEEP 1: LOOP")]);
    let flags = "--keys -y --stop-after 600 --screenshot s.png --record-sound s.wav";
    let outcome = sandbox.ask(&format!("run a.bas {flags}"));
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(0), &b"-y\n"[..]));
    assert_eq!(outcome.stderr, "note: --stop-after stopped the program after 600 s\n");
    assert!(sandbox.read("s.png").starts_with(b"\x89PNG"));
    assert!(sandbox.read("s.wav").starts_with(b"RIFF"));
}

#[test]
fn the_time_follows_a_change_to_summer_time() {
    let program = "DO: SLEEP .05: LOOP UNTIL VAL(MID$(TIME$, 4)) * 60 + VAL(MID$(TIME$, 7)) >= 3\n\
                   PRINT LEFT$(TIME$, 2)";
    let sandbox = Sandbox::with(&[("a.bas", program)]);
    sandbox.ask("build a.bas").prints("");
    // In this zone it is 00:00:00 now, and summer time starts at 00:00:02.
    let second_of_day = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() % 86_400;
    let output = std::process::Command::new("date").args(["-u", "+%j"]).output().unwrap();
    let day = String::from_utf8(output.stdout).unwrap().trim().parse::<u32>().unwrap() - 1;
    let [hours, minutes, seconds] =
        [second_of_day / 3600, second_of_day / 60 % 60, second_of_day % 60];
    let zone = format!("STD{hours}:{minutes}:{seconds}DST,{day}/0:00:02,{day}/23");
    crate::outcome(sandbox.command(sandbox.path("a")).env("TZ", zone)).prints("01\n");
}

/// `qbide run --watch`, and the lines of both its outputs.
struct Watching {
    qbide: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn new(sandbox: &Sandbox) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.qbide();
        command.args(["run", "--watch", "a.bas"]);
        let qbide = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Self { qbide, lines }
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        while !self.lines.recv_timeout(TIMEOUT).expect(text).contains(text) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.qbide), Signal::KILL);
    }
}

#[test]
fn watch_runs_again_on_each_save_and_outlives_errors() {
    let main = "'$INCLUDE: 'b.bi'\nDO: SLEEP 1: LOOP";
    let sandbox = Sandbox::with(&[("a.bas", main), ("b.bi", "PRINT \"first\"")]);
    let mut watching = Watching::new(&sandbox);
    watching.expect("first");

    sandbox.write("b.bi", "PRINT \"second\"");
    watching.expect("second");

    sandbox.write("a.bas", "x = \"text\"");
    watching.expect("Type mismatch");

    sandbox.write("saved", "PRINT \"third\"");
    fs::rename(sandbox.path("saved"), sandbox.path("a.bas")).unwrap();
    watching.expect("third");

    kill_process(Pid::from_child(&watching.qbide), Signal::INT).unwrap();
    assert_eq!(watching.qbide.wait().unwrap().code(), Some(130));
}

#[test]
fn stop_names_its_line_in_a_numbered_program() {
    let sandbox = Sandbox::with(&[("a.bas", "10 PRINT 1\n20 STOP\n30 PRINT 2\n")]);
    let outcome = sandbox.ask("run a.bas");
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(0), &b" 1 \n"[..]));
    assert_eq!(outcome.stderr, "Break in 20\n");
}
