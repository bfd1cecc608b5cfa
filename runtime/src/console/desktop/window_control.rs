//! The window's status, the keys that control it, and its part in the end of a program.

use qbide_display::frame::has_x_display;
use qbide_display::window::{Filter, FullScreen, query_desktop_size};
use qbide_machine::input::{Key, KeyCode, KeyModifiers, WindowStatus};

use crate::console::{Console, OpenFiles};

/// The size of the desktop where there is none.
const DEFAULT_DESKTOP_SIZE: (usize, usize) = (1280, 800);
/// In characters. The rest of a title is not shown.
const MAX_TITLE_LENGTH: usize = 256;

/// What Alt+Enter switches a window to.
#[derive(Clone, Copy, Default)]
pub struct AllowedFullScreen {
    /// With none, the program receives the key.
    pub mode: Option<FullScreen>,
    pub filter: Filter,
}

impl<F: OpenFiles> Console<F> {
    pub(in crate::console) fn record_window_status(&mut self, status: WindowStatus) {
        let previous = std::mem::replace(&mut self.desktop.status, status);
        if previous.locks != status.locks {
            self.desktop.unread_locks = Some(status.locks);
        }
    }

    /// Switches between full screen and a window if `key` is Alt+Enter. Returns whether it did.
    pub(in crate::console) fn toggle_full_screen(&mut self, key: Key) -> bool {
        let is_toggle = key.code == KeyCode::Enter && key.modifiers == KeyModifiers::ALT;
        let AllowedFullScreen { mode, filter } = self.desktop.allowed_full_screen;
        let Some(mode) = mode.filter(|_| is_toggle && self.desktop.has_window()) else {
            return false;
        };
        let options = &mut self.desktop.options;
        options.full_screen =
            if options.full_screen == FullScreen::Off { mode } else { FullScreen::Off };
        options.full_screen_filter = filter;
        true
    }

    /// `_TITLE`
    pub fn set_title(&mut self, title: &[u8]) {
        let charset = self.machine.charset;
        let text = charset.decode_glyphs(charset.glyphs(title).take(MAX_TITLE_LENGTH));
        self.desktop.options.title = Some(text.replace(char::is_control, " "));
        title.clone_into(&mut self.desktop.title);
    }

    /// `_SCREENSHOW`
    pub fn show_screen(&mut self) {
        let can_show = !self.desktop.is_console_only;
        if can_show
            && std::mem::take(&mut self.desktop.options.is_hidden)
            && self.machine.is_graphics()
        {
            self.use_screen();
        }
    }

    /// Whether the run may use the X server, which an unattended one never does.
    pub(super) fn may_use_desktop(&self) -> bool {
        !self.settings.is_unattended() && has_x_display()
    }

    /// In pixels.
    pub fn get_desktop_size(&self) -> (usize, usize) {
        let query = || self.may_use_desktop().then(query_desktop_size).flatten();
        *self.desktop.size.get_or_init(|| query().unwrap_or(DEFAULT_DESKTOP_SIZE))
    }

    /// Called at END and the last line, and with `is_system` at SYSTEM.
    pub fn finish_program(&mut self, is_system: bool) {
        self.desktop.options.traps_close = false;
        if !is_system {
            self.resume_auto_display();
        } else if self.machine.dialect.config().window.waits_after_end {
            self.desktop.options.is_hidden = true;
        }
    }
}
