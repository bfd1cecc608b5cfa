//! The drawing thread: it sizes and maps the window, applies the program's options, and draws.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::options::{FullScreen, Placement, Position, WindowOptions, fit_size};
use super::surface::{INITIAL_SIZE, Surface};
use super::{Mailbox, PendingUpdates, Result};
use crate::frame::Frame;

/// The window of a monitor's frames starts as large a multiple of this as fits, so that the VGA's
/// pixels stay even.
const BASE_SIZE: (usize, usize) = (640, 480);
const MAX_SCALE: usize = 3;
/// A program that follows the user's resizing must not resize the window back meanwhile.
const USER_RESIZE_TIMEOUT: Duration = Duration::from_millis(500);

struct Presenter<'a> {
    surface: &'a Surface,
    mailbox: &'a Mailbox,
    options: WindowOptions,
    title_suffix: &'static str,
    size: (usize, usize),
    /// The size that was last derived from a frame.
    preferred_size: Option<(usize, usize)>,
    is_mapped: bool,
    shown: Option<(Arc<Frame>, Placement)>,
}

/// Returns when the [`Window`](super::Window) is dropped. The window is mapped with its first frame.
pub fn run_draw_loop(surface: &Surface, mailbox: &Mailbox) -> Result<()> {
    let mut presenter = Presenter {
        surface,
        mailbox,
        options: WindowOptions::default(),
        title_suffix: "",
        size: INITIAL_SIZE,
        preferred_size: None,
        is_mapped: false,
        shown: None,
    };
    loop {
        let updates = mailbox.wait();
        if mailbox.is_closed.load(Relaxed) {
            return surface.close();
        }
        presenter.update(updates)?;
    }
}

impl Presenter<'_> {
    fn update(&mut self, updates: PendingUpdates) -> Result<()> {
        let PendingUpdates { content, size, is_exposed, title_suffix } = updates;
        self.size = size.unwrap_or(self.size);
        self.title_suffix = title_suffix.unwrap_or(self.title_suffix);
        let shown = self.shown.take();
        let repeated = || Some((shown.as_ref()?.0.clone(), self.options.clone()));
        let Some((frame, options)) = content.or_else(repeated) else { return Ok(()) };
        let earlier = std::mem::replace(&mut self.options, options);
        if shown.is_none() || title_suffix.is_some() || self.options.title != earlier.title {
            self.surface.set_title(self.options.title.as_deref(), self.title_suffix)?;
        }
        self.apply_geometry(&frame, &earlier)?;
        self.apply_appearance(&earlier)?;

        let placement = self.options.place_frame(&frame, self.size);
        self.mailbox.lock_geometry().placement = placement;
        if let Some(position) = self.options.pointer_position.get_new(&earlier.pointer_position) {
            self.surface.warp_pointer(placement, position)?;
        }
        let kept = shown.filter(|shown| shown.1 == placement);
        if kept.is_none() {
            self.surface.clear()?;
        }
        let kept = kept.filter(|_| !is_exposed).map(|shown| shown.0);
        if self.is_mapped && !kept.as_ref().is_some_and(|kept| Arc::ptr_eq(kept, &frame)) {
            self.surface.draw(&frame, kept.as_deref(), placement)?;
        }
        self.shown = Some((frame, placement));
        self.surface.flush()
    }

    fn get_preferred_size(&self, frame: &Frame) -> (usize, usize) {
        let desktop = self.surface.desktop_size;
        match frame.native_size {
            Some(size) if size.0 > desktop.0 || size.1 > desktop.1 => fit_size(size, desktop),
            Some(size) => size,
            None => {
                let multiple = (desktop.1 * 9 / 10 / BASE_SIZE.1)
                    .min(desktop.0 / BASE_SIZE.0)
                    .clamp(1, MAX_SCALE);
                (BASE_SIZE.0 * multiple, BASE_SIZE.1 * multiple)
            }
        }
    }

    /// Sets the window's size and position, and full-screen mode.
    fn apply_geometry(&mut self, frame: &Frame, earlier: &WindowOptions) -> Result<()> {
        let (surface, options) = (self.surface, &self.options);
        let [is_full, was_full] = [options, earlier].map(|it| it.full_screen != FullScreen::Off);
        let position = options.position.get_new(&earlier.position);
        if position.is_some()
            || (options.min_size, options.max_size) != (earlier.min_size, earlier.max_size)
        {
            surface.set_size_hints(options)?;
        }
        if is_full != was_full {
            surface.set_full_screen(is_full, self.is_mapped)?;
        }
        if is_full {
            // With no window manager, nothing else acts on the request.
            if !was_full && !surface.has_window_manager {
                self.resize(surface.desktop_size)?;
                surface.move_to(Position::At(0, 0), self.size)?;
            }
            return Ok(());
        }
        let size = self.get_preferred_size(frame);
        let is_new = self.preferred_size.replace(size) != Some(size) || was_full;
        let resize_time = self.mailbox.lock_geometry().user_resize_time;
        let follows_user = options.is_resizable
            && !was_full
            && resize_time.is_some_and(|time| time.elapsed() < USER_RESIZE_TIMEOUT);
        let must_resize = is_new && !follows_user;
        let stays_centered =
            options.position.get_latest().filter(|&it| must_resize && it == Position::Centered);
        if must_resize {
            self.resize(size)?;
        }
        position.or(stays_centered).map_or(Ok(()), |position| surface.move_to(position, self.size))
    }

    fn resize(&mut self, size: (usize, usize)) -> Result<()> {
        if std::mem::replace(&mut self.size, size) != size {
            self.mailbox.lock_geometry().requested_sizes.push(size);
        }
        self.surface.resize(size)
    }

    fn apply_appearance(&mut self, earlier: &WindowOptions) -> Result<()> {
        let (surface, options) = (self.surface, &self.options);
        if options.icon != earlier.icon {
            surface.set_icon(options.icon.as_deref())?;
        }
        let get_pointer = |it: &WindowOptions| (!it.is_pointer_hidden).then_some(it.pointer_shape);
        if get_pointer(options) != get_pointer(earlier) {
            surface.set_pointer(get_pointer(options))?;
        }
        if self.is_mapped == options.is_hidden {
            self.is_mapped = !options.is_hidden;
            surface.set_mapped(self.is_mapped)?;
        }
        options.iconify.get_new(&earlier.iconify).map_or(Ok(()), |()| surface.iconify())
    }
}
