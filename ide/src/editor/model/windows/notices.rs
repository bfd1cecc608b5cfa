//! Non-modal dialogs, for questions and messages that the user did not ask for.
//!
//! A notice never takes the keyboard by itself, so typing goes where it went before.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

use crate::editor::config::Key;
use crate::editor::model::{Dialog, Editor, TYPING_TIMEOUT};

/// What a notice is about. A newer notice replaces one with the same topic.
#[derive(Clone, PartialEq, Eq)]
pub enum Topic {
    /// An open document and its file.
    File(PathBuf),
    /// The dialect and the string encoding of the program with this main file.
    Semantics(PathBuf),
}

pub struct Notice {
    pub dialog: Dialog,
    pub topic: Option<Topic>,
    /// The document that its buttons act on, which must then be the one in view.
    pub document: Option<PathBuf>,
    /// From when a plain key may answer it. `None` once a key has gone elsewhere.
    pub armed_at: Option<Instant>,
    /// A plain key that answers it unless text follows.
    pub pending_key: Option<Key>,
}

/// Only the first is shown.
#[derive(Default)]
pub struct Notices(pub VecDeque<Notice>);

impl Notices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn withdraw(&mut self, topic: &Topic) {
        self.0.retain(|notice| notice.topic.as_ref() != Some(topic));
    }

    /// Stops plain keys from answering the notices that are open.
    pub fn disarm(&mut self) {
        self.0.iter_mut().for_each(|notice| notice.armed_at = None);
    }

    fn insert(&mut self, index: usize, dialog: Dialog, topic: Option<Topic>, armed_at: Instant) {
        topic.iter().for_each(|topic| self.withdraw(topic));
        let dialog = Dialog { avoids_cursor: true, ..dialog };
        let notice =
            Notice { dialog, topic, document: None, armed_at: Some(armed_at), pending_key: None };
        self.0.insert(index.min(self.0.len()), notice);
    }
}

impl Editor {
    /// Queues a notice of something that happened in the background.
    pub fn notify(&mut self, dialog: Dialog, topic: Option<Topic>) {
        let armed_at =
            self.keyboard.last_text_key_time.map_or(self.timers.now(), |it| it + TYPING_TIMEOUT);
        self.notices.insert(usize::MAX, dialog, topic, armed_at);
    }

    pub fn notify_message(&mut self, message: impl Into<String>) {
        self.notify(Dialog::message(message), None);
    }

    /// Shows a notice about the document in view at once, in response to a command that normally
    /// asks nothing.
    pub fn notify_now(&mut self, dialog: Dialog) {
        let path = self.document().path.clone();
        self.notices.insert(0, dialog, Some(Topic::File(path.clone())), self.timers.now());
        self.notices.0[0].document = Some(path);
    }

    /// A notice waits while a modal dialog, a menu or the program has the keyboard.
    pub fn visible_notice(&self) -> Option<&Dialog> {
        let is_hidden = !self.dialogs.is_empty()
            || self.menu.is_some()
            || self.program_has_keyboard()
            || self.is_too_small();
        self.notices.0.front().filter(|_| !is_hidden).map(|notice| &notice.dialog)
    }
}
