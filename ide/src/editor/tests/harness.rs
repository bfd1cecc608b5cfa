//! Drives the model with scripted input and a fake clock, and asserts on the frames that it draws.
//!
//! Effects are performed synchronously: files are in a temporary directory, the compiler runs on
//! the test's thread, and a test plays the debuggee itself. Time passes only in
//! [`Harness::advance_clock`], and before an assertion, which first lets every timer expire.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::buffer::{self, Buffer};
use ratatui::layout::Rect;

use crate::editor::config::{Depth, Key};
use crate::editor::frame::compose_frame;
use crate::editor::model::{Clock, CompilerTask, DebuggeeEffect, Editor, Effect, Event, RunEvent};
use crate::editor::text::cells;
use crate::editor::workers::compiler::CompilerState;
use crate::editor::workers::disk::{Disk, list_directory};
use crate::editor::workers::recovery::find_orphans;

/// The user's settings file, relative to the working directory.
pub const SETTINGS: &str = "../config/qbide/settings.toml";

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// Resolves `name` against the working directory.
    pub fn path(&self, name: &str) -> PathBuf {
        let root = self.0.path().canonicalize().unwrap();
        name.strip_prefix("../").map_or(root.join("work").join(name), |rest| root.join(rest))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }
}

/// Opens `source` as `a.bas`, in a directory of its own.
pub fn open_source(source: impl AsRef<[u8]>) -> (Sandbox, Harness) {
    let sandbox = Sandbox::new();
    let harness = Harness::start(sandbox.write("a.bas", source));
    (sandbox, harness)
}

struct FakeClock(Cell<Instant>);

impl Clock for FakeClock {
    fn now(&self) -> Instant {
        self.0.get()
    }
}

/// A file's bytes and a directory's entries. The harness compares these instead of using inotify.
type Contents = (Option<Vec<u8>>, Vec<PathBuf>);

fn read_contents(path: &Path) -> Contents {
    (fs::read(path).ok(), list_directory(path))
}

struct State {
    editor: Editor,
    clock: Rc<FakeClock>,
    disk: Rc<Disk>,
    compiler: CompilerState,
    /// A build is run only once a command waits for it.
    deferred_build: Option<CompilerTask>,
    events: VecDeque<Event>,
    watched: HashMap<PathBuf, Contents>,
    debuggee_effects: Vec<DebuggeeEffect>,
    copied_text: String,
    frame: Buffer,
}

impl State {
    /// Handles `event` and everything that follows from it while no time passes.
    fn dispatch(&mut self, event: Event) {
        let mut next_event = Some(event);
        while let Some(event) = next_event {
            self.editor.handle_event(event);
            self.perform_effects();
            self.editor.sync_state();
            self.perform_effects();
            if let Some(task) =
                self.deferred_build.take_if(|_| self.editor.program.is_building_for_run())
            {
                self.run_compiler_task(task);
            }
            next_event = self.editor.take_queued_input().map(Event::Input);
            next_event = next_event.or_else(|| self.events.pop_front());
        }
    }

    fn perform_effects(&mut self) {
        while let Some(effect) = self.editor.take_effect() {
            match effect {
                Effect::File(effect) => self.disk.perform(effect, &mut self.editor),
                Effect::Compiler(task @ CompilerTask::Build(_)) => self.deferred_build = Some(task),
                Effect::Compiler(task) => self.run_compiler_task(task),
                Effect::Debuggee(effect) => self.debuggee_effects.push(effect),
                Effect::Watch(paths) => {
                    self.watched.retain(|path, _| paths.contains(path));
                    for path in paths {
                        self.watched.entry(path).or_insert_with_key(|path| read_contents(path));
                    }
                }
                Effect::CheckWatched(then) => {
                    let changed = self.find_changed_paths();
                    self.watched.extend(changed.iter().map(|it| (it.clone(), read_contents(it))));
                    then(&mut self.editor, changed);
                }
                Effect::Copy(text) => self.copied_text = text,
                Effect::StoreRecovery(_) | Effect::WriteTerminal(_) | Effect::ProbeTerminal => {}
            }
        }
    }

    fn run_compiler_task(&mut self, task: CompilerTask) {
        self.compiler.run_task(task, |event| self.events.push_back(Event::Compiler(event)));
    }

    fn find_changed_paths(&self) -> Vec<PathBuf> {
        let changed = self.watched.iter().filter(|(path, old)| read_contents(path) != **old);
        changed.map(|(path, _)| path.clone()).collect()
    }

    /// Lets the timers expire, in order, that are due within `limit`. Returns the time left over.
    fn run_timers(&mut self, mut limit: Duration) -> Duration {
        if !self.find_changed_paths().is_empty() {
            self.dispatch(Event::Disk);
        }
        while let Some(delay) = self.editor.timers.get_time_until_next().filter(|it| *it <= limit) {
            self.clock.0.update(|now| now + delay);
            limit -= delay;
            let timer = self.editor.timers.take_expired(Duration::ZERO).unwrap();
            self.dispatch(Event::Timer(timer));
        }
        limit
    }

    fn draw(&mut self) {
        self.frame = Buffer::empty(self.editor.screen);
        compose_frame(&mut self.editor, &mut self.frame);
    }
}

pub struct Harness(RefCell<State>);

impl Harness {
    /// Opens `a.bas` on a screen of 80x24.
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_with_files(sandbox, &["a.bas"])
    }

    pub fn start_with_files(sandbox: &Sandbox, files: &[&str]) -> Self {
        let disk = Rc::new(Disk {
            working_directory: sandbox.path(""),
            user_file: Some(sandbox.path(SETTINGS)),
            state_directory: Some(sandbox.path("../state")),
            color_depth: Depth::True,
        });
        let clock = Rc::new(FakeClock(Instant::now().into()));
        let paths = files.iter().map(PathBuf::from).collect();
        let mut editor = Editor::new(disk.clone(), clock.clone(), paths, None).unwrap();
        editor.initialize(Rect::new(0, 0, 80, 24), find_orphans(&disk));
        editor.sync_state();
        let mut state = State {
            editor,
            clock,
            disk,
            compiler: CompilerState::default(),
            deferred_build: None,
            events: VecDeque::new(),
            watched: HashMap::new(),
            debuggee_effects: Vec::new(),
            copied_text: String::new(),
            frame: Buffer::default(),
        };
        state.perform_effects();
        state.run_timers(Duration::ZERO);
        state.draw();
        Self(state.into())
    }

    fn send_inputs(&self, inputs: impl IntoIterator<Item = Input>) -> &Self {
        let mut state = self.0.borrow_mut();
        inputs.into_iter().for_each(|input| state.dispatch(Event::Input(input)));
        state.draw();
        self
    }

    /// Types text, in which `\n` is Enter and a key is written as `{ctrl+s}`, `{f5}` or `{down 3}`.
    pub fn send_keys(&self, script: &str) -> &Self {
        let mut keys = Vec::new();
        for chunk in script.split_inclusive('}') {
            let (text, key) = chunk.split_once('{').unwrap_or((chunk, ""));
            keys.extend(text.chars().map(|character| match character {
                '\n' => KeyEvent::from(KeyCode::Enter),
                '\t' => KeyCode::Tab.into(),
                _ => KeyCode::Char(character).into(),
            }));
            if let Some(key) = key.strip_suffix('}') {
                let (name, count) = key.split_once(' ').unwrap_or((key, "1"));
                let Key { code, modifiers } = name.parse().unwrap();
                keys.extend([KeyEvent::new(code, modifiers)].repeat(count.parse().unwrap()));
            }
        }
        self.send_inputs(keys.into_iter().map(Input::Key))
    }

    pub fn paste(&self, text: &str) -> &Self {
        self.send_inputs([Input::Paste(text.to_owned())])
    }

    pub fn send_mouse(&self, kind: MouseEventKind, (column, row): (u16, u16)) -> &Self {
        self.send_inputs([Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })])
    }

    pub fn click_at(&self, cell: (u16, u16)) -> &Self {
        self.send_mouse(MouseEventKind::Down(MouseButton::Left), cell)
            .send_mouse(MouseEventKind::Up(MouseButton::Left), cell)
    }

    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        self.click_at(self.find_text(text))
    }

    #[track_caller]
    pub fn double_click(&self, text: &str) -> &Self {
        let cell = self.find_text(text);
        self.click_at(cell).click_at(cell)
    }

    pub fn drag(&self, from: (u16, u16), to: (u16, u16)) -> &Self {
        self.send_mouse(MouseEventKind::Down(MouseButton::Left), from)
            .send_mouse(MouseEventKind::Drag(MouseButton::Left), to)
            .send_mouse(MouseEventKind::Up(MouseButton::Left), to)
    }

    pub fn resize(&self, columns: u16, rows: u16) -> &Self {
        self.0.borrow_mut().editor.resize(Rect::new(0, 0, columns, rows));
        self.send_inputs([Input::Resize(columns, rows)])
    }

    /// Reports `event` as the current run's.
    pub fn send_run_event(&self, event: RunEvent) -> &Self {
        let mut state = self.0.borrow_mut();
        let run_id = state.editor.run_count;
        state.dispatch(Event::Run(run_id, event));
        state.draw();
        self
    }

    /// Removes what the model has asked of the debuggee so far.
    pub fn take_debuggee_effects(&self) -> Vec<DebuggeeEffect> {
        std::mem::take(&mut self.0.borrow_mut().debuggee_effects)
    }

    pub fn get_copied_text(&self) -> String {
        self.0.borrow().copied_text.clone()
    }

    pub fn has_quit(&self) -> bool {
        self.0.borrow().editor.is_quitting
    }

    pub fn advance_clock(&self, milliseconds: u64) -> &Self {
        let mut state = self.0.borrow_mut();
        let remainder = state.run_timers(Duration::from_millis(milliseconds));
        state.clock.0.update(|now| now + remainder);
        state.draw();
        self
    }

    /// The rows of the last frame. No time passes.
    pub fn get_rows(&self) -> Vec<String> {
        let frame = &self.0.borrow().frame;
        let read_row = |cells: &[buffer::Cell]| {
            let mut row = String::new();
            for (column, cell) in cells.iter().enumerate() {
                // A wide glyph covers the next cell.
                if cells::width(&row) == column {
                    row += cell.symbol();
                }
            }
            row
        };
        frame.content.chunks(frame.area.width.into()).map(read_row).collect()
    }

    /// The cell at which `text` first starts in the last frame. No time passes.
    pub fn locate_text(&self, text: &str) -> Option<(u16, u16)> {
        let find =
            |(row, y): (&String, u16)| Some((cells::width(&row[..row.find(text)?]) as u16, y));
        self.get_rows().iter().zip(0..).find_map(find)
    }

    /// Lets every timer expire, then asserts `predicate`.
    #[track_caller]
    fn assert_when_idle(&self, expected: &str, predicate: impl Fn() -> bool) -> &Self {
        self.0.borrow_mut().run_timers(Duration::MAX);
        self.0.borrow_mut().draw();
        assert!(predicate(), "expected {expected} in:\n{}", self.get_rows().join("\n"));
        self
    }

    #[track_caller]
    pub fn assert_text(&self, text: &str) -> &Self {
        self.assert_when_idle(&format!("{text:?}"), || self.locate_text(text).is_some())
    }

    #[track_caller]
    pub fn assert_text_absent(&self, text: &str) -> &Self {
        self.assert_when_idle(&format!("no {text:?}"), || self.locate_text(text).is_none())
    }

    #[track_caller]
    pub fn find_text(&self, text: &str) -> (u16, u16) {
        self.assert_text(text).locate_text(text).unwrap()
    }

    /// Asserts `predicate` of the first cell of `text`.
    #[track_caller]
    pub fn assert_style(&self, text: &str, predicate: impl Fn(&buffer::Cell) -> bool) -> &Self {
        let cell = self.find_text(text);
        self.assert_when_idle("another style", || predicate(&self.0.borrow().frame[cell]))
    }

    /// Asserts that the top rows of the editor window are the lines of `text`.
    #[track_caller]
    pub fn assert_top_lines(&self, text: &str) -> &Self {
        self.assert_when_idle(&format!("the lines {text:?}"), || {
            text.split('\n').zip(&self.get_rows()[2..]).all(|(line, row)| {
                let mut inside = row.chars();
                let _frame_edges = (inside.next(), inside.next_back());
                line == inside.as_str().trim_end()
            })
        })
    }

    /// Asserts that the status line shows this position, which counts from 1.
    #[track_caller]
    pub fn assert_cursor(&self, line: usize, column: usize) -> &Self {
        self.assert_text(&format!("{line:05}:{column:03}"))
    }

    /// Saves with Ctrl+S, and reads the file `name`.
    #[track_caller]
    pub fn save_and_read(&self, sandbox: &Sandbox, name: &str) -> Vec<u8> {
        self.send_keys("{ctrl+s}").assert_text("Saved ");
        fs::read(sandbox.path(name)).unwrap()
    }
}
