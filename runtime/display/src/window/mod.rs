//! Shows frames in an X window, and reports its keys and mouse.
//!
//! One thread draws and another reads events, so a slow server drops frames and never blocks the
//! program. The X11 protocol is implemented in Rust, so an executable needs no shared library for
//! it.

mod clipboard;
mod compose;
mod events;
mod keymap;
mod options;
mod pixel_format;
mod presenter;
mod properties;
mod surface;

use std::error::Error;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{env, io};

use qbide_machine::input::Input;
use x11rb::connection::Connection;
use x11rb::rust_connection::RustConnection;

pub use self::clipboard::{Clipboard, MAX_CLIPBOARD_BYTES};
use self::keymap::Keymap;
use self::options::Placement;
pub use self::options::{
    Filter, FullScreen, ICON_SIZE, PointerShape, Position, WindowOptions, fit_size,
};
use self::surface::Surface;
use crate::frame::Frame;
use crate::sys::signals;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// How long the server may take to accept the connection and create the window.
const OPEN_TIMEOUT: Duration = Duration::from_secs(3);
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What the drawing thread has yet to do.
#[derive(Default)]
struct PendingUpdates {
    content: Option<(Arc<Frame>, WindowOptions)>,
    /// The window's width and height, as the server last reported them.
    size: Option<(usize, usize)>,
    is_exposed: bool,
    title_suffix: Option<&'static str>,
}

/// What the event thread and the drawing thread know of each other's part in the window's layout.
#[derive(Default)]
struct Geometry {
    placement: Placement,
    /// The sizes that the drawing thread has asked for and the server has yet to report.
    requested_sizes: Vec<(usize, usize)>,
    /// When the window last got any other size.
    user_resize_time: Option<Instant>,
}

#[derive(Default)]
struct Mailbox {
    updates: Mutex<PendingUpdates>,
    posted: Condvar,
    geometry: Mutex<Geometry>,
    /// The [`Window`] has been dropped.
    is_closed: AtomicBool,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, PendingUpdates> {
        self.updates.lock().expect("no thread panics with the lock")
    }

    fn lock_geometry(&self) -> MutexGuard<'_, Geometry> {
        self.geometry.lock().expect("no thread panics with the lock")
    }

    fn post(&self, change: impl FnOnce(&mut PendingUpdates)) {
        change(&mut self.lock());
        self.posted.notify_one();
    }

    fn wait(&self) -> PendingUpdates {
        let idle = |updates: &mut PendingUpdates| {
            matches!(
                updates,
                PendingUpdates { content: None, size: None, is_exposed: false, title_suffix: None }
            ) && !self.is_closed.load(Relaxed)
        };
        std::mem::take(
            &mut self.posted.wait_while(self.lock(), idle).expect("no thread panics with the lock"),
        )
    }
}

/// Closes when it is dropped.
pub struct Window {
    mailbox: Arc<Mailbox>,
}

impl Window {
    /// Opens on the display that `DISPLAY` names. `report` is called from another thread.
    /// The error names the display and the cause. The window appears with its first frame.
    pub fn open(report: impl Fn(Input) + Send + 'static) -> io::Result<Self> {
        let (surface, keymap) = connect_with_timeout(open_surface).map_err(|cause| {
            let display = env::var_os("DISPLAY").unwrap_or_default();
            let cause = cause.to_string().replace(char::is_control, " ");
            io::Error::other(if display.is_empty() {
                "cannot open a window: DISPLAY is not set".to_owned()
            } else {
                format!("cannot open a window on DISPLAY {display:?}: {}", cause.trim_end())
            })
        })?;
        let surface = Arc::new(surface);
        let window = Self { mailbox: Arc::default() };
        let (drawn, mailbox) = (surface.clone(), window.mailbox.clone());
        // The event thread reports a broken connection.
        signals::spawn(move || _ = presenter::run_draw_loop(&drawn, &mailbox))?;
        let mailbox = window.mailbox.clone();
        signals::spawn(move || {
            _ = events::run_event_loop(&surface, keymap, &mailbox, &report);
            // The connection broke, or another client destroyed the window.
            if !mailbox.is_closed.load(Relaxed) {
                report(Input::Closed);
            }
        })?;
        Ok(window)
    }

    /// Returns at once. The frame replaces one that is still waiting to be drawn.
    pub fn show(&self, frame: Arc<Frame>, options: WindowOptions) {
        self.mailbox.post(|updates| updates.content = Some((frame, options)));
    }

    /// Shows `suffix` after the title.
    pub fn set_title_suffix(&self, suffix: &'static str) {
        self.mailbox.post(|updates| updates.title_suffix = Some(suffix));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.mailbox.post(|_| self.mailbox.is_closed.store(true, Relaxed));
    }
}

/// x11rb has no timeouts, so a thread connects. If it succeeds too late, it drops the connection.
/// It passes `open` the connection and the index of its screen.
fn connect_with_timeout<T: Send + 'static>(
    open: fn(RustConnection, usize) -> Result<T>,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let connect = move || {
        let (connection, screen_index) = x11rb::connect(None)?;
        open(connection, screen_index)
    };
    signals::spawn(move || _ = sender.send(connect()))?;
    let deadline = Instant::now() + OPEN_TIMEOUT;
    while Instant::now() < deadline && signals::get_termination_signal().is_none() {
        match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            result => return result?,
        }
    }
    Err(format!("the X server did not reply within {} seconds", OPEN_TIMEOUT.as_secs()).into())
}

fn open_surface(connection: RustConnection, screen_index: usize) -> Result<(Surface, Keymap)> {
    keymap::enable_xkb(&connection)?;
    let keymap = Keymap::read(&connection)?;
    Ok((Surface::open(connection, screen_index)?, keymap))
}

/// The width and height of the screen that `DISPLAY` names, if it can be reached.
pub fn query_desktop_size() -> Option<(usize, usize)> {
    let size = connect_with_timeout(|connection, screen_index| {
        let screen = &connection.setup().roots[screen_index];
        Ok((screen.width_in_pixels.into(), screen.height_in_pixels.into()))
    });
    size.ok()
}
