//! What QB64 adds to the console: frames that the program presents, control of its window, event
//! queues for the keyboard and the mouse, the clipboard and dialogs.
//!
//! All of it is state that a display reads when it paints, so it works alike in a window, a terminal
//! or the IDE, and with no display.

mod clipboard;
mod dialogs;
mod frames;
mod polling;
mod window_control;

use std::cell::OnceCell;
use std::time::Duration;

use qbide_abi::manifest::{ConsoleMode, Manifest, ResizeMode};
use qbide_display::dialog::Dialog;
use qbide_display::window::{Filter, FullScreen, WindowOptions};
use qbide_machine::devices::Devices;
use qbide_machine::input::WindowStatus;

use self::clipboard::ProgramClipboard;
pub use self::dialogs::{DialogField, DialogRequest};
use self::frames::Snapshot;
pub use self::window_control::AllowedFullScreen;

#[derive(Default)]
pub struct Desktop {
    pub options: WindowOptions,
    /// Its handle is 0 while there is no window.
    pub status: WindowStatus,
    pub devices: Devices,
    /// As the program gave it.
    pub title: Vec<u8>,
    /// The modes that Alt+Enter selects.
    pub allowed_full_screen: AllowedFullScreen,
    /// The pointer is kept in the window, for a program that reads only its movement.
    pub captures_pointer: bool,
    /// The value of `status.user_resize_count` that the program has seen.
    pub seen_resize_count: u32,
    /// Why the user has asked to end a program that traps that: 1 by the window, 2 by Ctrl+Break.
    pub exit_request: i32,
    /// `_FPS`: the shortest time between two frames.
    pub min_frame_period: Duration,
    /// The screen is shown only as it was at each `_DISPLAY`.
    pub is_display_manual: bool,
    /// That screen, if anything can show it.
    snapshot: Option<Snapshot>,
    /// When the last `_LIMIT` was due.
    limit_time: Option<Duration>,
    /// The state of Caps Lock and Num Lock that the window has reported and the machine lacks.
    unread_locks: Option<[bool; 2]>,
    polls_keys: bool,
    polls_mouse: bool,
    /// `$CONSOLE:ONLY`: the screen is never shown.
    pub is_console_only: bool,
    /// `$CONSOLE`: the program prints on a console beside its screen.
    pub has_console: bool,
    /// The terminal is that console, and a window shows the screen.
    pub is_console_separate: bool,
    /// A modal dialog, or a notification with the time at which it expires.
    dialog: Option<(Dialog, Option<Duration>)>,
    clipboard: ProgramClipboard,
    size: OnceCell<(usize, usize)>,
}

impl Desktop {
    pub fn new(manifest: &Manifest) -> Self {
        let is_console_only = manifest.console == ConsoleMode::Only;
        let options = WindowOptions {
            is_hidden: manifest.starts_hidden || is_console_only,
            is_resizable: !matches!(manifest.resize, ResizeMode::Unset | ResizeMode::Off),
            resize_filter: match manifest.resize {
                ResizeMode::Stretch => Some(Filter::Nearest),
                ResizeMode::Smooth => Some(Filter::Smooth),
                ResizeMode::Unset | ResizeMode::Off | ResizeMode::On => None,
            },
            needs_key_releases: manifest.needs_key_releases,
            ..WindowOptions::default()
        };
        let has_square_pixels = manifest.dialect.config().window.has_square_pixels;
        let mode = has_square_pixels.then_some(FullScreen::SquarePixels);
        let allowed_full_screen = AllowedFullScreen { mode, filter: Filter::Nearest };
        let has_console = manifest.console == ConsoleMode::Shown;
        Self { options, allowed_full_screen, is_console_only, has_console, ..Self::default() }
    }

    pub fn has_window(&self) -> bool {
        self.status.handle != 0
    }
}
