//! Changing the video mode, which concerns both the text screen and the adapter.

use qbide_abi::dialect::Rounding;

use crate::Machine;
use crate::graphics::Mode;

const TEXT_ROWS: usize = 25;
const TEXT_PAGES: usize = 8;

impl Machine {
    /// Sets `mode` and resets the screen. `None` is text mode, which keeps the previous mode's
    /// width.
    pub fn set_video_mode(&mut self, mode: Option<&'static Mode>) {
        // The Tandy keeps scrolling its bottom row, if VIEW PRINT had included it.
        let scrolls_all = self.is_tandy && self.text.scrolling_rows().end == self.text.size().1;
        self.attach_video_mode(mode);
        self.graphics.set_mode(mode);
        if self.dialect.config().rounding != Rounding::HalfToEven {
            self.graphics.view.round_halves_away();
        }
        self.graphics.view.clamps_window_points = self.dialect.config().screen.clamps_window_points;
        match mode {
            Some(mode) => {
                // Only the Tandy had memory for more than one page of the CGA's modes.
                let pages = if mode.screen > 2 || self.dialect.config().has_cga_pages {
                    mode.pages
                } else {
                    1
                };
                self.text.set_size(mode.columns(), mode.rows, pages);
                (self.text.attribute, self.text.cursor_visible) = (mode.foreground(), false);
            }
            None => self.text.set_size(self.text.size().0.max(40), TEXT_ROWS, TEXT_PAGES),
        }
        self.text.view = scrolls_all.then(|| 0..self.text.size().1);
        self.text.has_pixels = mode.is_some();
        self.describe_video_mode();
    }
}
