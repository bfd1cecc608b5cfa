//! Decides what the displays show: the live screen or the one that `_DISPLAY` presented, with any
//! dialog over it. Also the frame limit.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use qbide_display::frame::Frame;
use qbide_machine::text::TextScreen;

use crate::console::{Console, OpenFiles};

/// A program that is later than this for a frame does not try to catch up.
const MAX_FRAME_LATENESS: Duration = Duration::from_millis(32);

pub(super) struct Snapshot {
    /// `None` for graphics.
    text: Option<TextScreen>,
    /// `None` for text that nothing shows as pixels.
    frame: Option<Arc<Frame>>,
    /// The cursor's position when the program was first suspended after this frame.
    suspended_cursor: Option<(usize, usize)>,
}

impl<F: OpenFiles> Console<F> {
    /// `_DISPLAY`
    pub fn present_frame(&mut self) {
        self.service_pending();
        if self.desktop.options.is_hidden {
            return;
        }
        self.machine.present();
        self.desktop.is_display_manual = true;
        self.take_snapshot();
        self.refresh_if_due();
    }

    /// `_AUTODISPLAY`
    pub fn resume_auto_display(&mut self) {
        (self.desktop.is_display_manual, self.desktop.snapshot) = (false, None);
    }

    /// Shows the live screen during `body`, and afterwards as `body` left it.
    pub(in crate::console) fn with_auto_display<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.desktop.snapshot = None;
        let result = body(self);
        if self.desktop.is_display_manual {
            self.take_snapshot();
        }
        result
    }

    /// A suspended program keeps showing its frame, until a step or an immediate statement prints.
    pub(in crate::console) fn reveal_printed_text(&mut self) {
        let cursor = self.machine.text.position();
        self.desktop.snapshot.take_if(|it| *it.suspended_cursor.get_or_insert(cursor) != cursor);
    }

    fn take_snapshot(&mut self) {
        let is_captured = self.settings.screenshot.is_some() || self.host.is_notebook();
        // The allocator reuses the memory of the previous frame.
        self.desktop.snapshot = None;
        if !self.has_display && !is_captured {
            return;
        }
        let is_graphics = self.machine.is_graphics();
        let needs_pixels = is_graphics || is_captured || self.window.is_open();
        let frame = needs_pixels.then(|| Arc::new(Frame::capture(&self.machine)));
        let text = (!is_graphics).then(|| copy_without_history(&mut self.machine.text));
        self.desktop.snapshot = Some(Snapshot { text, frame, suspended_cursor: None });
    }

    fn refresh_if_due(&mut self) {
        if self.has_display {
            self.refresh_display(self.now(), Duration::ZERO);
        }
    }

    /// `_LIMIT`: returns when the frame is due, which is `period` after the previous one was.
    pub fn schedule_frame(&mut self, period: Duration) -> Duration {
        let now = self.now();
        let due = self.desktop.limit_time.map_or(now, |previous| previous + period);
        self.desktop.limit_time = Some(if now > due + MAX_FRAME_LATENESS { now } else { due });
        // A frame that is late has no wait in which to be shown.
        if due <= now {
            self.refresh_if_due();
        }
        due
    }

    /// Whether the screen that is shown needs pixels.
    pub(in crate::console) fn shows_graphics(&self) -> bool {
        let snapshot = self.desktop.snapshot.as_ref();
        snapshot.map_or_else(|| self.machine.is_graphics(), |snapshot| snapshot.text.is_none())
    }

    /// The screen that is shown, without a dialog.
    pub(super) fn capture_background(&self) -> Arc<Frame> {
        let presented = self.desktop.snapshot.as_ref().and_then(|snapshot| snapshot.frame.clone());
        presented.unwrap_or_else(|| Arc::new(Frame::capture(&self.machine)))
    }

    /// The screen that is shown.
    pub(in crate::console) fn capture_frame(&self) -> Arc<Frame> {
        let background = self.capture_background();
        match &self.desktop.dialog {
            Some((dialog, _)) => Arc::new(background.with_dialog(dialog, &self.machine)),
            None => background,
        }
    }
}

impl super::Desktop {
    /// The text screen that is shown, where `live` is the machine's.
    pub(in crate::console) fn get_shown_text<'a>(
        &'a self,
        live: &'a TextScreen,
    ) -> Cow<'a, TextScreen> {
        let presented = self.snapshot.as_ref().and_then(|snapshot| snapshot.text.as_ref());
        let mut text = Cow::Borrowed(presented.unwrap_or(live));
        if let Some((dialog, _)) = &self.dialog {
            let (layout, page) = (dialog.lay_out(text.size()), text.selected_pages().1);
            text.to_mut().cursor_visible = false;
            let rows = text.to_mut().page(page);
            layout.list_cells().for_each(|(row, column, cell)| rows[row][column] = cell);
        }
        text
    }
}

fn copy_without_history(text: &mut TextScreen) -> TextScreen {
    let history = text.history.take();
    let copy = text.clone();
    text.history = history;
    copy
}
