//! Keys, clicks and sizes at random, which must neither fault the IDE nor cost it any text.
//!
//! `QBIDE_MONKEYS=3..100` plays other seeds.

use std::time::Duration;
use std::{env, fs};

use fastrand::Rng;
use rustix::process::Signal;

use crate::common::Sandbox;
use crate::session::{Launch, Session, wait_until};

/// No key here opens a menu or names a file, so nothing outside the sandbox can be reached.
const MOVING: &str = "{left}|{right}|{up}|{down 3}|{home}|{end}|{pgup}|{pgdn}|{backspace}|{del}|{tab}|\n|\n|\
    {esc}|{esc}|{esc}|{ctrl+z}|{ctrl+c}|{f4}|{f6}|{alt+z}|{alt+=}|{alt+-}|{alt+1}|{alt+2}|{alt+3}";
const EDITING: &str = "{ctrl+end}|{ctrl+left}|{shift+left}|{shift+down}|{ctrl+shift+right}|{shift+pgup}|\
    {ctrl+down}|{ctrl+del}|{shift+tab}|{ins}|{ctrl+x}|{ctrl+v}|{ctrl+z 4}|{ctrl+y}|{ctrl+/}|{ctrl+d}|{alt+up}|\
    {alt+down}|{ctrl+space}|{ctrl+e}|{alt+t}|{ctrl+f}|{ctrl+h}|{ctrl+g}|{f1}|{f2}|{shift+f2}|{f3}|{f12}|\
    {shift+f12}|{alt+left}|{alt+n}|{alt+b}|{alt+j}|{alt+4}|{alt+5}|\
    sub é|a|s|c|left$(|.|\"| |漢字|e\u{301}|10 |dra|peg,";
const DEBUGGING: &str = "{f5}|{f5}|{f5}|{shift+f5}|{f8}|{f8 4}|{f10}|{f10 3}|{shift+f8}|{f7}|{shift+f7}|{f9}|\
    {shift+f9}|{alt+c}|{f6}|{f6}{down}{right}|{shift+f6}|{ctrl+c}|{ctrl+z 9}|{ctrl+z 9}|{ctrl+/}|{ctrl+d}|{alt+6}|{alt+7}|\
    {alt+8}crew\n|{alt+8}Sum(n)\n|{alt+9}n > 2\n|{ctrl+f9}n = 1\n|{alt+0}n = 1 / n\n|{alt+0}PRINT \"漢\"; Sum(2)\n|\
    {alt+0}GOTO again\n|{alt+0}SCREEN 1\n|{alt+0}crew(1).name\n|{ins}";
const KEYMAP: &str = "[keys]
'alt+1' = 'view.split'
'alt+2' = 'options.procedure-view'
'alt+3' = 'options.line-numbers'
'alt+4' = 'edit.ascii-chart'
'alt+5' = 'code.renumber'
'alt+6' = 'debug.trace'
'alt+7' = 'debug.break-on-errors'
'alt+8' = 'watch.add'
'alt+9' = 'watch.point'
'alt+0' = 'view.immediate'
'alt+x' = 'run.stop'
# The status line offers a click on whatever has a key.
'ctrl+k' = 'none'
'f11' = 'none'
'ctrl+p' = 'none'
'ctrl+shift+p' = 'none'
[running]
'alt+x' = 'run.stop'
";
const PROGRAM_TO_DEBUG: &str = r#"TYPE Hand
    name AS STRING * 4
    pay AS LONG
END TYPE
DIM SHARED crew(300) AS Hand
again:
FOR n = 1 TO 3
    crew(n).pay = Sum(n): GOSUB show
NEXT
STOP
ON ERROR GOTO trouble
ERROR 5
ON ERROR GOTO 0
CLS: LOCATE 5, 5: INPUT "Name"; crew(1).name
SCREEN 13: CIRCLE (99, 99), 50
crew(301).pay = 0
END
show: PRINT n; "é"; CHR$(27): RETURN
trouble: RESUME NEXT
FUNCTION Sum (n)
    IF n > 0 THEN Sum = n + Sum(n - 1)
END FUNCTION
"#;
const STEPS: usize = 400;

fn seeds() -> std::ops::Range<u64> {
    let seeds = env::var("QBIDE_MONKEYS").unwrap_or("0..3".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn play(seed: u64, source: &str, own_keys: &str) {
    println!("seed {seed}");
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(seed));
    sandbox.write("a.bas", source).write("../config/qbide/keymaps/default.toml", KEYMAP);
    let ide = Session::start(&sandbox, Launch::default());
    let keys: Vec<_> = MOVING.split('|').chain(own_keys.split('|')).collect();
    let mut size = (80, 24);
    for _ in 0..STEPS {
        // The top row is the menu bar.
        let mut cell = || (random.u16(..size.0), random.u16(1..size.1));
        let (from, to) = (cell(), cell());
        match random.u8(..40) {
            0 | 1 => ide.click_at(from),
            2 => ide.drag(from, to),
            3 => ide.send_mouse(random.u8(64..68), from, 'M'),
            4 => ide.paste("\tx\x07\nEND SUB"),
            5 => {
                size = (random.u16(40..100), random.u16(10..40));
                ide.resize(size.0, size.1)
            }
            _ => ide.send_keys(random.choice(&keys).unwrap()),
        };
        ide.watch(Duration::from_millis(1 << random.u8(..5)));
    }
    check_unharmed(&sandbox, &ide, source);
}

fn check_unharmed(sandbox: &Sandbox, ide: &Session, source: &str) {
    // Keys are lost to a program until it has stopped.
    ide.resize(80, 24);
    wait_until("the editor to answer", || {
        ide.send_keys("{alt+x}{esc 3}{ctrl+g}zz\n").watch(Duration::from_millis(200));
        ide.screen().contents().contains("not found: zz")
    });
    // An example that help has run is a second file.
    if !ide.written().contains("example.bas") {
        ide.send_keys("{esc 3}{ctrl+z 999}{ctrl+s}").wait_for_text("Saved a.bas");
        assert_eq!(fs::read_to_string(sandbox.path("a.bas")).unwrap(), source);
    }
    ide.signal(Signal::TERM);
    // After any panic, caught or not, the exit status is 101 instead.
    assert_eq!(ide.wait_for_exit().code(), Some(1), "{}", ide.screen().contents());
}

#[test]
fn undo_brings_the_text_back_from_any_editing() {
    let hanoi = qbide::samples::SAMPLES.iter().find(|sample| sample.file == "hanoi.bas").unwrap();
    seeds().for_each(|seed| play(seed, hanoi.source, EDITING));
}

#[test]
fn the_debugger_takes_any_key_at_any_moment() {
    seeds().for_each(|seed| play(seed, PROGRAM_TO_DEBUG, DEBUGGING));
}
