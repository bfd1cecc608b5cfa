//! The root of the model.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context as _, Result};
use qbide_abi::settings::Speed;
use qbide_compiler_core::dialect::Dialect;
use qbide_display::frame::TerminalCapabilities;
use ratatui::layout::Rect;

use crate::atomic::get_parent_directory;
use crate::editor::model::{
    Clipboard, Clock, Completion, Debugger, Dialog, Document, EditorOptions, Effect, FileEffect,
    FilePosition, FileReader, HelpWindow, InputQueue, Keyboard, Mouse, Notices, OpenMenu, Orphan,
    Panes, Problem, Problems, Program, Run, SemanticsByProgram, Settings, Target, Timers,
    Workspace,
};
use crate::editor::text::Search;

pub struct Editor {
    pub workspace: Workspace,
    pub settings: Settings,
    pub program: Program,
    pub problems: Problems,
    pub semantics: SemanticsByProgram,
    pub panes: Panes,
    pub help: Option<HelpWindow>,
    pub menu: Option<OpenMenu>,
    /// The modal dialogs. The last is on top.
    pub dialogs: Vec<Dialog>,
    pub notices: Notices,
    pub completion: Option<Completion>,
    /// Shown in the status line until the next key.
    pub message: Option<String>,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub input_queue: InputQueue,
    pub clipboard: Clipboard,
    pub search: Search,
    pub replacement: String,
    /// The positions that Go Back returns to, the latest last.
    pub jump_list: Vec<FilePosition>,
    /// The running program, or the last one.
    pub run: Option<Run>,
    pub run_count: u32,
    /// The error that paused or ended the run.
    pub run_error: Option<Problem>,
    pub debugger: Debugger,
    /// The user's overrides of the project's settings.
    pub arguments: Option<Vec<OsString>>,
    pub speed: Option<Speed>,
    pub screen: Rect,
    /// The terminal's graphics capabilities, once a picture has caused a query.
    pub abilities: Option<TerminalCapabilities>,
    /// The hit regions of the last frame. A later one covers an earlier.
    pub targets: Vec<(Rect, Target)>,
    /// The document versions in the last recovery snapshot.
    pub stored_versions: Vec<u64>,
    pub is_quitting: bool,
    pub timers: Timers,
    pub files: Rc<dyn FileReader>,
    pub(super) effects: VecDeque<Effect>,
}

impl Editor {
    /// Opens `paths`, or with none the project's main file. A `.MAK` file opens after its main
    /// module. `dialect` overrides every program's.
    pub fn new(
        files: Rc<dyn FileReader>,
        clock: Rc<dyn Clock>,
        mut paths: Vec<PathBuf>,
        dialect: Option<Dialect>,
    ) -> Result<Self> {
        if paths.is_empty() {
            let project = files.load_project(files.get_working_directory());
            paths.extend(project.ok().and_then(|project| project.main));
        }
        let mut documents: Vec<Document> = Vec::new();
        let with_main = |path: PathBuf| files.find_main_module(&path).into_iter().chain([path]);
        let paths = paths.iter().map(|path| files.make_absolute(path)).flat_map(with_main);
        for path in paths.map(|path| files.make_absolute(&path)) {
            if documents.iter().all(|open| !files.is_same_file(&open.path, &path)) {
                let describe = || format!("cannot open {}", files.shorten(&path).display());
                documents.push(Document::open(&*files, &path).with_context(describe)?);
            }
        }
        let workspace = Workspace::new(Rc::clone(&files), documents);
        Ok(Self {
            settings: Settings::load(&*files, get_parent_directory(&workspace.documents[0].path)),
            workspace,
            program: Program::new(dialect),
            problems: Problems::default(),
            semantics: SemanticsByProgram::default(),
            panes: Panes::default(),
            help: None,
            menu: None,
            dialogs: Vec::new(),
            notices: Notices::default(),
            completion: None,
            message: None,
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            input_queue: InputQueue::default(),
            clipboard: Clipboard::default(),
            search: Search::default(),
            replacement: String::new(),
            jump_list: Vec::new(),
            run: None,
            run_count: 0,
            run_error: None,
            debugger: Debugger::default(),
            arguments: None,
            speed: None,
            screen: Rect::ZERO,
            abilities: None,
            targets: Vec::new(),
            stored_versions: Vec::new(),
            is_quitting: false,
            timers: Timers::new(clock),
            files,
            effects: VecDeque::new(),
        })
    }

    /// Prepares the first frame, which offers the recovery copies `orphans`.
    pub fn initialize(&mut self, screen: Rect, orphans: Vec<Orphan>) {
        self.screen = screen;
        if self.document().has_path && !self.document().has_file() {
            self.set_status(format!("{} is a new file", self.document().name()));
        } else if !self.document().has_path && self.files.list_recent_files().is_empty() {
            self.set_status("New here? Alt+F, P lists samples to try, and Alt+H, C the lessons");
        }
        self.refresh_problems();
        self.offer_recovery(orphans);
        self.watch_files();
        let opened = self.workspace.documents.iter().rev().filter(|it| it.has_file());
        self.effects
            .extend(opened.map(|it| Effect::File(FileEffect::AddRecentFile(it.path.clone()))));
    }

    pub fn now(&self) -> Instant {
        self.timers.now()
    }

    /// The document in the active editor window.
    pub fn document(&self) -> &Document {
        &self.workspace.documents[self.workspace.current]
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.workspace.documents[self.workspace.current]
    }

    pub fn get_cursor_position(&self) -> FilePosition {
        FilePosition { path: self.document().path.clone(), pos: self.document().cursor() }
    }

    pub fn options(&self) -> &EditorOptions {
        &self.settings.project.editor
    }

    pub fn tab_width(&self) -> usize {
        self.options().tab_width.into()
    }

    pub fn set_status(&mut self, message: impl Into<String>) {
        self.message = Some(message.into());
    }

    /// Shows `message` in a modal dialog, in response to a command.
    pub fn alert(&mut self, message: impl Into<String>) {
        self.dialogs.push(Dialog::message(message));
    }
}

/// An error with its causes, as a dialog words it.
pub fn format_error(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    text.strip_prefix("cannot ").map_or_else(|| text.clone(), |rest| format!("Cannot {rest}"))
}
