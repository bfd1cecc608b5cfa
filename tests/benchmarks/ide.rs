//! How quick the IDE is, measured through a pseudo-terminal:
//!
//! ```sh
//! cargo bench --bench ide [-- FILE.bas...]
//! ```
//!
//! Without files it makes programs of 1,000, 10,000 and 50,000 lines. `QBIDE` names another binary
//! to measure. Times are wall times; a unit is one gcc hello world, compiled, linked and run.

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../ide/session.rs"]
pub mod session;

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use common::{Sandbox, finish};
use session::{Launch, Session};

const RUNS: usize = 11;
const STEPS: usize = 50;
const KEYS: usize = 500;
/// Quick typing. Every tenth key is Enter, which starts an analysis at once.
const BETWEEN_KEYS: Duration = Duration::from_millis(15);
const IDLE: Duration = Duration::from_secs(3);

fn program(lines: usize) -> String {
    let function = |n: usize| {
        format!(
            "FUNCTION Step{n}& (seed AS LONG)\n    DIM i AS INTEGER, sum AS LONG, text AS STRING\n    \
             FOR i = 1 TO {}\n        sum = (sum * 31 + seed + table(i)) MOD 10007\n        \
             IF sum MOD 3 = 0 THEN text = text + CHR$(65 + i) ELSE table(i) = sum\n    NEXT i\n    \
             Step{n}& = sum + LEN(text) + {n}\nEND FUNCTION\n\n",
            5 + n % 20
        )
    };
    let calls = (0..lines / 10).map(|n| format!("total& = Step{n}&(total&)\n"));
    let head = ["DIM SHARED table(30) AS LONG\n".to_owned()].into_iter().chain(calls);
    head.chain(["PRINT total&\n".to_owned()]).chain((0..lines / 10).map(function)).collect()
}

fn timed(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

fn percentile(times: impl Iterator<Item = f64>, percent: usize) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) * percent / 100]
}

fn gcc_hello_world() -> f64 {
    let sandbox = Sandbox::new();
    sandbox.write("hello.c", "#include <stdio.h>\nint main(void) { puts(\"Hello\"); }\n");
    let once = || {
        assert!(
            finish(sandbox.command("sh").args(["-c", "gcc hello.c && ./a.out"]).spawn().unwrap())
                .status
                .success()
        )
    };
    percentile((0..RUNS).map(|_| timed(once)), 50)
}

/// Milliseconds on a processor so far, by all its threads.
fn processor_time(ide: &Session) -> f64 {
    let threads = fs::read_dir(format!("/proc/{}/task", ide.id())).unwrap().flatten();
    let nanoseconds =
        |path: PathBuf| fs::read_to_string(path).ok()?.split(' ').next()?.parse::<f64>().ok();
    threads.filter_map(|thread| nanoseconds(thread.path().join("schedstat"))).sum::<f64>() / 1e6
}

fn peak_megabytes(ide: &Session) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", ide.id())).unwrap();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
    });
    kilobytes.unwrap() / 1024.0
}

/// Waits until the IDE has done what it does while the user pauses.
fn pause(ide: &Session) {
    let mut before = 0.0;
    while std::mem::replace(&mut before, processor_time(ide)) != before {
        thread::sleep(Duration::from_millis(600));
    }
}

/// Types lines of comment, and then takes them back.
fn key_to_paint(ide: &Session) -> Vec<f64> {
    let press = |key: usize| {
        thread::sleep(BETWEEN_KEYS);
        let before = ide.screen().cursor_position();
        timed(|| {
            _ = ide
                .send_keys(["'", "a", "b", "\n"][[0, 1, 2, 1, 2, 1, 2, 1, 2, 3][key % 10]])
                .wait_for_screen(|screen| screen.cursor_position() != before)
        })
    };
    let times = (0..KEYS).map(press).collect();
    ide.send_keys("{ctrl+shift+home}{del}").wait_for_cursor(1, 1);
    times
}

/// Changes what the first line prints, presses F5, and waits to see it.
fn f5(ide: &Session, number: usize, pauses: bool) -> f64 {
    ide.send_keys(&format!("{{end}}{{backspace 3}}{number:03}"))
        .wait_for_text(&format!("; 1{number:03}"));
    if pauses {
        pause(ide);
    }
    let time = timed(|| _ = ide.send_keys("{f5}").wait_for_text(&format!("first 1{number:03}")));
    ide.wait_for_text("Press any key").send_keys(" ").wait_for_text_absent("Press any key");
    time
}

/// Times steps from the program's start, each until its statement is marked.
fn steps(ide: &Session) -> Vec<f64> {
    ide.send_keys("{f8}").wait_for_pause(1, 1);
    let place = |screen: &vt100::Screen| screen.rows(70, 10).last();
    let step = |_| {
        let before = place(&ide.screen());
        timed(|| _ = ide.send_keys("{f8}").wait_for_screen(|screen| place(screen) != before))
    };
    (0..STEPS).map(step).collect()
}

/// Times a line of the Immediate window until its output shows.
fn immediate_line(ide: &Session, number: usize) -> f64 {
    ide.send_keys(&format!("PRINT \"line\"; {number} + 1000"))
        .wait_for_text(&format!("; {number} + 1000"));
    timed(|| _ = ide.send_keys("\n").wait_for_text(&format!("line {}", number + 1000)))
}

fn measure(name: &str, source: &str, unit: f64) {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", format!("PRINT \"first\"; 1000\n{source}"));
    let program =
        env::var_os("QBIDE").map_or_else(|| Launch::default().program.to_owned(), PathBuf::from);
    let start = || Session::start(&sandbox, Launch { program: &program, ..Launch::default() });
    let report =
        |what: &str, time: f64| println!("  {what:32}{time:9.2} ms {:7.2} units", time / unit);
    println!("{name}");

    let mut started = None;
    let mut restart = |_| {
        drop(started.take());
        timed(|| started = Some(start()))
    };
    report("start to first paint", percentile((0..RUNS).map(&mut restart), 50));
    let ide = started.unwrap();
    let keys = key_to_paint(&ide);
    report("key to paint, median", percentile(keys.iter().copied(), 50));
    report("key to paint, 99th percentile", percentile(keys.iter().copied(), 99));
    pause(&ide);
    let before = processor_time(&ide);
    thread::sleep(IDLE);
    report(&format!("processor time in {} s idle", IDLE.as_secs()), processor_time(&ide) - before);
    println!("  {:32}{:9.1} MB", "peak memory, editing", peak_megabytes(&ide));
    f5(&ide, 0, true);
    report("F5 straight after an edit", percentile((1..=RUNS).map(|run| f5(&ide, run, false)), 50));
    report("F5 after a pause", percentile((1..=RUNS).map(|run| f5(&ide, RUNS + run, true)), 50));
    pause(&ide);
    let steps = steps(&ide);
    report("a step, median", percentile(steps.iter().copied(), 50));
    report("a step, slowest", percentile(steps.iter().copied(), 100));
    ide.send_keys("{alt+v}i");
    let lines: Vec<_> = (0..RUNS).map(|run| immediate_line(&ide, run)).collect();
    report("an Immediate line, median", percentile(lines.iter().copied(), 50));
    report("an Immediate line, slowest", percentile(lines.iter().copied(), 100));
    println!("  {:32}{:9.1} MB", "peak memory, running too", peak_megabytes(&ide));
}

fn main() {
    let unit = gcc_hello_world();
    println!("One unit is {unit:.1} ms");
    let files: Vec<_> =
        env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for file in &files {
        measure(file, &fs::read_to_string(file).unwrap(), unit);
    }
    for lines in [1_000, 10_000, 50_000].into_iter().filter(|_| files.is_empty()) {
        measure(&format!("{lines} lines"), &program(lines), unit);
    }
}
