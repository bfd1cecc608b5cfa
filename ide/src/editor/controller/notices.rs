//! The keys that answer a notice.
//!
//! Alt with a button's letter and Esc always do, and the next-window key makes it modal. A plain key
//! answers only if it cannot be typing: it is the first since the notice opened, the user had
//! stopped typing before it, and no text follows within [`LOOKAHEAD_DELAY`].

use std::time::Duration;

use crossterm::event::KeyCode;

use crate::editor::config::Key;
use crate::editor::model::{Editor, Notice, Timer};

const LOOKAHEAD_DELAY: Duration = Duration::from_millis(400);

impl Editor {
    /// Turns the first notice into a modal dialog.
    pub fn focus_notice(&mut self) {
        let Some(Notice { dialog, document, .. }) = self.notices.0.pop_front() else { return };
        if let Some(path) = document {
            self.open(&path);
        }
        self.dialogs.push(dialog);
    }

    /// Returns whether the visible notice has consumed `key`.
    pub fn handle_notice_key(&mut self, key: Key) -> bool {
        self.resolve_pending_key(key.typed().is_some());
        let Some(dialog) = self.visible_notice() else { return false };
        let is_access_letter = |letter| dialog.find_button(letter).is_some();
        let is_completing = self.completion.as_ref().is_some_and(|it| it.list.rows() > 0);
        let is_answer = key.with_alt().is_some_and(is_access_letter)
            || key.code == KeyCode::Esc && !is_completing;
        let may_be_answer = key.typed().is_some_and(is_access_letter)
            || matches!(key.plain(), Some(KeyCode::Enter | KeyCode::Tab));
        if self.keyboard.prefix.is_some() || self.keyboard.literal {
            return false;
        } else if is_answer {
            self.answer_notice(key);
        } else if self
            .find_bound_command(key)
            .is_some_and(|command| command.id == "view.next-window")
        {
            self.focus_notice();
        } else if may_be_answer
            && self.notices.0[0].armed_at.is_some_and(|it| it <= self.timers.now())
        {
            self.notices.0[0].pending_key = Some(key);
            self.timers.restart(Timer::NoticeKey, LOOKAHEAD_DELAY);
        } else {
            return false;
        }
        true
    }

    /// Delivers the plain key that was held back: as text if `is_typing`, else as the answer.
    pub fn resolve_pending_key(&mut self, is_typing: bool) {
        let Some(key) = self.notices.0.front_mut().and_then(|it| it.pending_key.take()) else {
            return;
        };
        if is_typing { self.dispatch_key(key) } else { self.answer_notice(key) }
    }

    fn answer_notice(&mut self, key: Key) {
        self.focus_notice();
        if let Some(dialog) = self.dialogs.pop() {
            self.handle_dialog_key(dialog, key);
        }
    }
}
