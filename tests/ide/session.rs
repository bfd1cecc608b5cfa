//! The real `qbide` on a pseudo-terminal, used as a person uses it: keys in, a screen out.
//!
//! No test relies on a fixed wait. A step waits until the screen shows what it expects.

use std::cell::RefCell;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::Signal;
use terminput::{Encoding, Event, KeyCode, KeyEvent, KeyModifiers, KittyFlags};
use vt100::{Cell, Screen};

use crate::common::terminal::Terminal;
use crate::common::{Sandbox, TIMEOUT};

/// What ends each of the IDE's frames.
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

pub struct Launch<'a> {
    pub program: &'a Path,
    pub args: &'a [&'a str],
    /// Columns and rows.
    pub size: (u16, u16),
    pub env: &'a [(&'a str, &'a str)],
}

impl Default for Launch<'_> {
    fn default() -> Self {
        let program = Path::new(env!("CARGO_BIN_EXE_qbide"));
        Self { program, args: &["a.bas"], size: (80, 24), env: &[] }
    }
}

pub struct Session(RefCell<Terminal>);

/// Opens `source` as `a.bas` in a folder of its own.
pub fn open_source(source: impl AsRef<[u8]>) -> (Sandbox, Session) {
    let sandbox = Sandbox::new();
    let session = Session::start(sandbox.write("a.bas", source), Launch::default());
    (sandbox, session)
}

/// The same, with room for all of the debugger's windows.
pub fn open_for_debugging(source: impl AsRef<[u8]>) -> (Sandbox, Session) {
    let (sandbox, launch) = (Sandbox::new(), Launch { size: (100, 50), ..Launch::default() });
    let session = Session::start(sandbox.write("a.bas", source), launch);
    (sandbox, session)
}

impl Session {
    /// Waits for the first frame.
    pub fn start(sandbox: &Sandbox, launch: Launch) -> Self {
        let session = Self::spawn(sandbox, launch);
        session.wait_for_screen(|screen| !screen.contents().is_empty());
        session
    }

    pub fn spawn(
        sandbox: &Sandbox,
        Launch { program, args, size: (columns, rows), env }: Launch,
    ) -> Self {
        let mut command = sandbox.command(program);
        command.args(args).env("COLORTERM", "truecolor").envs(env.iter().copied());
        Self(Terminal::start(&command, columns, rows).into())
    }

    pub fn id(&self) -> u32 {
        self.0.borrow().id()
    }

    pub fn send(&self, bytes: impl AsRef<[u8]>) -> &Self {
        self.0.borrow_mut().send(bytes);
        self
    }

    /// Types text, in which `\n` is Enter and a key is written as `{ctrl+s}`, `{f5}` or `{down 3}`.
    pub fn send_keys(&self, script: &str) -> &Self {
        let mut bytes = Vec::new();
        for piece in script.split_inclusive('}') {
            let (text, key) = piece.split_once('{').unwrap_or((piece, ""));
            bytes.extend(text.replace('\n', "\r").bytes());
            if let Some(key) = key.strip_suffix('}') {
                let (name, times) = key.split_once(' ').unwrap_or((key, "1"));
                bytes.extend(encode(name).repeat(times.parse().unwrap()));
            }
        }
        self.send(bytes)
    }

    pub fn paste(&self, text: &str) -> &Self {
        self.send(format!("\x1b[200~{text}\x1b[201~"))
    }

    /// One report in xterm's SGR form: `M` presses or moves, and `m` releases.
    pub fn send_mouse(&self, button: u8, (x, y): (u16, u16), end: char) -> &Self {
        self.send(format!("\x1b[<{button};{};{}{end}", x + 1, y + 1))
    }

    pub fn click_at(&self, at: (u16, u16)) -> &Self {
        self.send_mouse(0, at, 'M').send_mouse(0, at, 'm')
    }

    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        self.click_at(self.find(text))
    }

    /// Both clicks go in one write, so that a loaded machine cannot come between them.
    #[track_caller]
    pub fn double_click(&self, text: &str) -> &Self {
        let (x, y) = self.find(text);
        self.send(format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1).repeat(2))
    }

    pub fn drag(&self, from: (u16, u16), to: (u16, u16)) -> &Self {
        self.send_mouse(0, from, 'M').send_mouse(32, to, 'M').send_mouse(0, to, 'm')
    }

    pub fn resize(&self, columns: u16, rows: u16) -> &Self {
        self.0.borrow_mut().resize(columns, rows);
        self
    }

    /// Lets time pass, for a test that holds whatever happens in it.
    pub fn watch(&self, time: Duration) -> &Self {
        self.0.borrow_mut().watch(time);
        self
    }

    /// Half a frame shows nothing for certain, so only whole ones are looked at.
    #[track_caller]
    pub fn wait_for_screen(&self, predicate: impl Fn(&Screen) -> bool) -> &Self {
        self.0.borrow_mut().wait_until(|terminal| {
            terminal.written.ends_with(END_OF_FRAME) && predicate(terminal.screen())
        });
        self
    }

    /// Waits for some text, and gives the cell at which it first starts.
    #[track_caller]
    pub fn find(&self, text: &str) -> (u16, u16) {
        locate_text(self.wait_for_text(text).0.borrow().screen(), text).unwrap()
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) -> &Self {
        self.wait_for_screen(|screen| locate_text(screen, text).is_some())
    }

    #[track_caller]
    pub fn wait_for_text_absent(&self, text: &str) -> &Self {
        self.wait_for_screen(|screen| locate_text(screen, text).is_none())
    }

    /// Waits until the first cell of some text has a look.
    #[track_caller]
    pub fn wait_for_style(&self, text: &str, predicate: impl Fn(&Cell) -> bool) -> &Self {
        self.wait_for_screen(|screen| {
            locate_text(screen, text).and_then(|(x, y)| screen.cell(y, x)).is_some_and(&predicate)
        })
    }

    /// Waits until the editor's top rows are these lines.
    #[track_caller]
    pub fn wait_for_top_lines(&self, text: &str) -> &Self {
        self.wait_for_screen(|screen| {
            let shown = screen.rows(1, screen.size().1.get() - 2).skip(2);
            text.split('\n').zip(shown).all(|(line, row)| line == row.trim_end())
        })
    }

    /// Waits until the status line gives this place, both from 1.
    #[track_caller]
    pub fn wait_for_cursor(&self, line: usize, column: usize) -> &Self {
        self.wait_for_text(&format!("{line:05}:{column:03}"))
    }

    /// Waits until the program is paused, with the cursor at this place.
    #[track_caller]
    pub fn wait_for_pause(&self, line: usize, column: usize) -> &Self {
        self.wait_for_screen(|screen| {
            [" Paused <F5=", &format!("{line:05}:{column:03}")]
                .iter()
                .all(|text| locate_text(screen, text).is_some())
        })
    }

    /// Waits for a row that has these words, however far apart they are.
    #[track_caller]
    pub fn wait_for_row(&self, words: &str) -> &Self {
        let has_them = |row: String| {
            let own: Vec<_> =
                row.split([' ', '│', '►', '▼']).filter(|word| !word.is_empty()).collect();
            format!(" {} ", own.join(" ")).contains(&format!(" {words} "))
        };
        self.wait_for_screen(|screen| screen.rows(0, u16::MAX).any(has_them))
    }

    /// Waits until the IDE has written these bytes.
    #[track_caller]
    pub fn wait_for_output(&self, bytes: &str) -> &Self {
        self.0
            .borrow_mut()
            .wait_until(|terminal| String::from_utf8_lossy(&terminal.written).contains(bytes));
        self
    }

    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.0.borrow().written).into_owned()
    }

    pub fn screen(&self) -> Screen {
        self.0.borrow().screen().clone()
    }

    /// Saves with Ctrl+S, and reads the file.
    #[track_caller]
    pub fn save_and_read(&self, sandbox: &Sandbox, name: &str) -> Vec<u8> {
        self.send_keys("{ctrl+s}").wait_for_text("Saved ");
        fs::read(sandbox.path(name)).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        self.0.borrow_mut().signal(signal);
    }

    /// Waits for the end, and checks that the terminal has been given back.
    #[track_caller]
    pub fn wait_for_exit(&self) -> ExitStatus {
        self.0.borrow_mut().finish()
    }
}

pub fn locate_text(screen: &Screen, text: &str) -> Option<(u16, u16)> {
    let in_row = |(row, y): (String, u16)| {
        Some((unicode_width::UnicodeWidthStr::width(&row[..row.find(text)?]) as u16, y))
    };
    screen.rows(0, u16::MAX).zip(0..).find_map(in_row)
}

/// As xterm sends a key. Esc, which a following key could turn into Alt, goes in kitty's form.
fn encode(name: &str) -> Vec<u8> {
    let (held, name) = name.rsplit_once('+').unwrap_or(("", name));
    let modifiers =
        [("ctrl", KeyModifiers::CTRL), ("alt", KeyModifiers::ALT), ("shift", KeyModifiers::SHIFT)];
    let modifiers = modifiers
        .into_iter()
        .filter(|(word, _)| held.contains(word))
        .map(|(_, flag)| flag)
        .collect();
    let code = match name {
        "up" => KeyCode::Up,
        "down" => KeyCode::Down,
        "left" => KeyCode::Left,
        "right" => KeyCode::Right,
        "home" => KeyCode::Home,
        "end" => KeyCode::End,
        "pgup" => KeyCode::PageUp,
        "pgdn" => KeyCode::PageDown,
        "ins" => KeyCode::Insert,
        "del" => KeyCode::Delete,
        "backspace" => KeyCode::Backspace,
        "tab" => KeyCode::Tab,
        "esc" => KeyCode::Esc,
        "space" => KeyCode::Char(' '),
        _ => name
            .parse()
            .map(KeyCode::Char)
            .unwrap_or_else(|_| KeyCode::F(name[1..].parse().unwrap())),
    };
    let (event, mut bytes) = (Event::Key(KeyEvent::new(code).modifiers(modifiers)), [0; 16]);
    let classic =
        (code != KeyCode::Esc).then(|| event.encode(&mut bytes, Encoding::Xterm).ok()).flatten();
    let length = classic
        .unwrap_or_else(|| event.encode(&mut bytes, Encoding::Kitty(KittyFlags::all())).unwrap());
    bytes[..length].to_vec()
}

/// Waits for something that no screen shows.
#[track_caller]
pub fn wait_until(what: &str, predicate: impl Fn() -> bool) {
    let started = Instant::now();
    while !predicate() {
        assert!(started.elapsed() < TIMEOUT, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// The Bricks sample, paused where it scores the wrong way.
pub fn pause_buggy_game(size: (u16, u16)) -> (Sandbox, Session) {
    let sample = qbide::samples::SAMPLES.iter().find(|sample| sample.file == "bricks.bas").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("bricks.bas", sample.source.replace("score + DOWN", "score - DOWN"));
    sandbox.write("basic.toml", "[run]\ndisplay = 'cells'\n");
    let ide = Session::start(&sandbox, Launch { args: &["bricks.bas"], size, ..Launch::default() });
    ide.send_keys("{alt+d}wscore < 0\n{f5}")
        .wait_for_text("Watchpoint: score < 0")
        .wait_for_row("score < 0 true");
    (sandbox, ide)
}
