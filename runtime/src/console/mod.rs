//! Connects the virtual machine to the user: standard output, the keyboard, sound and time.
//!
//! Statements change the [`Machine`], and the console displays it. A program that only prints and
//! reads behaves as an ordinary command; it switches to the terminal's alternate screen when it
//! first positions text or draws. Every device is opened on first use, so start-up pays for none.

pub mod audio;
pub mod break_request;
pub mod clock;
mod desktop;
mod host;
mod host_requests;
mod input_queue;
mod key_codes;
mod key_script;
mod keys;
mod line_editor;
mod notebook;
mod pacing;
mod print;
mod process_exit;
mod prompt;
mod read;
mod redirected;
mod refresh;
mod screen_editor;
mod subprocess;
mod terminal_graphics;
mod terminal_restore;
pub mod throttle;
mod wait;
mod window;

use std::time::Duration;

use arrayvec::ArrayVec;
use qbide_abi::Result;
use qbide_abi::manifest::Manifest;
use qbide_abi::settings::Settings;
use qbide_display::decode::Decoder;
use qbide_display::lines::LinePrinter;
use qbide_display::sys::output::Output;
use qbide_display::sys::terminal::Terminal;
use qbide_machine::Machine;
use qbide_machine::events::Events;

use self::audio::Audio;
use self::clock::Clock;
pub use self::desktop::{AllowedFullScreen, Desktop, DialogField, DialogRequest};
use self::host::HostConnection;
use self::key_script::KeyScript;
pub use self::process_exit::ExitReason;
use self::redirected::RedirectedInput;
use self::refresh::Screen;
use self::throttle::{PendingDelay, Throttle};
use self::window::ProgramWindow;
use crate::sys::stdio::{is_terminal, stdin, stdout};
use crate::sys::tick_timer;

/// How standard output presents the program's output.
enum OutputView {
    /// The printed text alone.
    Pipe,
    Lines(LinePrinter),
    Screen(Box<Screen>),
}

/// What the console must do with the program's open files, which a higher layer implements.
pub trait OpenFiles {
    /// The program is about to block, and other processes may use its files meanwhile.
    fn prepare_for_wait(&mut self);
    /// Raises the event of each serial port that has input.
    fn poll_serial_ports(&mut self, events: &mut Events);
    fn close_at_exit(&mut self) -> Result<()>;
}

/// The exit status when the environment holds a bad setting.
const USAGE_ERROR_STATUS: i32 = 2;

/// The program's devices. It owns the open `files` too, because any wait may have to flush them
/// or end the process.
pub struct Console<F> {
    pub files: F,
    pub settings: Settings,
    pub machine: Machine,
    pub audio: Audio,
    pub clock: Clock,
    pub desktop: Desktop,
    pub throttle: Throttle,
    view: OutputView,
    output: Output,
    /// The first bytes of a UTF-8 character that is being printed a byte at a time.
    partial_character: ArrayVec<u8, 3>,
    /// The run is interactive, with a window or a terminal that supports full-screen output.
    pub has_display: bool,
    /// Standard output is such a terminal.
    has_terminal_display: bool,
    /// Once it is open it shows the text screen too, since that is where the user is typing.
    window: ProgramWindow,
    terminal: Terminal,
    /// The program reads single keys, so the terminal stays in raw mode between lines.
    reads_single_keys: bool,
    decoder: Decoder,
    /// Standard input, unless it is a terminal whose keys can be read in raw mode.
    redirected: Option<RedirectedInput>,
    key_script: KeyScript,
    /// The keyboard's `press_count` at the last PRINT or SLEEP.
    acknowledged_press_count: u64,
    host: HostConnection,
    /// The clock's reading when the program last waited.
    last_wait: Duration,
    pending_delay: PendingDelay,
    /// While the program counts as throttled: when that ends, unless it is delayed again.
    throttled_until: Option<Duration>,
}

fn exit_if_invalid<T>(setting: std::result::Result<T, String>) -> T {
    setting.unwrap_or_else(|error| {
        process_exit::print_error(&format!("error: {error}"));
        std::process::exit(USAGE_ERROR_STATUS)
    })
}

impl<F: OpenFiles> Console<F> {
    pub fn new(manifest: &Manifest, files: F) -> Self {
        let settings = exit_if_invalid(Settings::from_env(|name| std::env::var_os(name)));
        if settings.stop_after.is_some() {
            tick_timer::start();
        }
        let (is_stdout_terminal, is_interactive) =
            (is_terminal(stdout()), !settings.is_unattended());
        let is_dumb = || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let has_terminal_display = is_stdout_terminal && is_interactive && !is_dumb();
        let mut console = Self {
            files,
            machine: Machine::new(manifest),
            audio: Audio::new(&settings, manifest.dialect.config().sound.has_synthesizer),
            desktop: Desktop::new(manifest),
            clock: Clock::start(settings.stop_after.is_some()),
            throttle: Throttle::new(settings.speed, manifest.dialect.config()),
            view: if is_stdout_terminal {
                OutputView::Lines(LinePrinter::default())
            } else {
                OutputView::Pipe
            },
            output: Output::default(),
            partial_character: ArrayVec::new(),
            has_display: has_terminal_display,
            has_terminal_display,
            window: ProgramWindow::new(),
            terminal: Terminal::default(),
            reads_single_keys: false,
            decoder: Decoder::default(),
            redirected: (!is_interactive || !is_terminal(stdin())).then(RedirectedInput::default),
            key_script: exit_if_invalid(KeyScript::parse(settings.keys.as_deref())),
            acknowledged_press_count: 0,
            host: HostConnection::from_inherited_channel(),
            last_wait: Duration::ZERO,
            pending_delay: PendingDelay::default(),
            throttled_until: None,
            settings,
        };
        if !is_interactive {
            console.machine.keyboard.disable_repeat();
        }
        console.apply_display_setting();
        console.machine.text.is_observable = console.has_display
            || !manifest.ignores_screen
            || console.settings.screenshot.is_some();
        console
    }
}
