//! The latest frame of a program in a graphics mode, and the display that shows it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use qbide_abi::settings::Display;
use qbide_display::frame::{Frame, TerminalCapabilities};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::editor::widgets::PictureView;

/// The shortest time between two pictures in the panel while a window shows them all.
const PREVIEW_INTERVAL: Duration = Duration::from_millis(200);

pub struct Pictures {
    latest: Arc<Frame>,
    /// The picture in the panel, and when it was put there.
    preview: (Arc<Frame>, Instant),
    /// No frame has had `preview` yet.
    is_new: bool,
    /// None until the terminal has said what it can show.
    view: Option<PictureView>,
    /// What the settings ask for, and what that comes to with `abilities`.
    requested_display: Display,
    display: Display,
    abilities: TerminalCapabilities,
    needs_key_releases: bool,
    /// The window has been opened. It shows the picture, and the panel an approximation.
    is_window_open: bool,
}

impl Pictures {
    pub fn new(first: Arc<Frame>, display: Display, now: Instant) -> Self {
        let (requested_display, abilities) = (display, TerminalCapabilities::default());
        Self {
            preview: (first.clone(), now),
            latest: first,
            is_new: true,
            view: None,
            requested_display,
            display,
            abilities,
            needs_key_releases: false,
            is_window_open: false,
        }
    }

    pub fn update(&mut self, picture: Arc<Frame>, now: Instant) {
        self.latest = picture;
        if !self.is_window_open || now >= self.preview.1 + PREVIEW_INTERVAL {
            self.preview.1 = now;
            self.show_latest();
        }
    }

    /// Brings the panel up to date.
    pub fn show_latest(&mut self) {
        (self.preview.0, self.is_new) = (self.latest.clone(), true);
    }

    pub fn needs_redraw(&self) -> bool {
        self.is_new && self.view.is_some()
    }

    /// Selects the display for a terminal with `abilities`. Returns whether it may have changed.
    pub fn select_display(
        &mut self,
        abilities: TerminalCapabilities,
        needs_key_releases: bool,
    ) -> bool {
        // A late reply from the terminal replaces block characters, but not an open window.
        let has_changed =
            (abilities, needs_key_releases) != (self.abilities, self.needs_key_releases);
        let is_first = self.view.is_none() || !self.is_window_open && has_changed;
        if is_first {
            (self.abilities, self.needs_key_releases) = (abilities, needs_key_releases);
            self.display = abilities.resolve_display(self.requested_display, needs_key_releases);
            self.view = Some(PictureView::new(self.display, abilities));
            self.is_new = true;
        }
        is_first
    }

    /// Returns whether the window must be opened now. For a video mode it opens only once there is
    /// something to see, because programs try out modes that they then leave.
    pub fn claim_window(&mut self) -> bool {
        let is_worth_showing = || self.latest.native_size.is_some() || !self.latest.is_blank();
        let must_open = self.has_window() && !self.is_window_open && is_worth_showing();
        self.is_window_open |= must_open;
        must_open
    }

    /// Also while it is yet to open.
    pub fn has_window(&self) -> bool {
        self.display == Display::Window
    }

    pub fn fall_back_to_cells(&mut self) {
        (self.display, self.is_window_open) = (Display::Cells, false);
        self.show_latest();
    }

    /// The latest picture, if a window is open.
    pub fn get_for_window(&self) -> Option<Arc<Frame>> {
        self.is_window_open.then(|| self.latest.clone())
    }

    /// Draws the cells in `area`, and returns the escape sequences for the pixels.
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) -> Vec<u8> {
        let Some(view) = &mut self.view else { return Vec::new() };
        self.is_new = false;
        view.draw(&self.preview.0, area, buffer)
    }

    /// The escape sequences that erase the pixels from the terminal. A window keeps them.
    pub fn hide(&mut self) -> Vec<u8> {
        self.is_new = false;
        self.view.as_mut().map(PictureView::hide).unwrap_or_default()
    }

    pub fn get_fraction_at(&self, at: Position) -> Option<(f32, f32)> {
        self.view.as_ref()?.get_fraction_at(at.x, at.y)
    }
}
