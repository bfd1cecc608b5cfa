//! The console of a notebook kernel's program. Text goes through pipes; the host is notified when
//! the program needs input, and is sent each frame that has changed.

use std::sync::Arc;
use std::time::Duration;

use qbide_display::frame::Frame;
use qbide_host::channel::FromProgram;
use qbide_host::console_protocol::{InputKind, Reply};

use super::host::HostKind;
use super::{Console, OpenFiles};
use crate::sys::tick_timer;

/// Long, because each frame is encoded as a PNG and sent to a browser.
const NOTEBOOK_FRAME_PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Notebook {
    sent_frame: Option<Arc<Frame>>,
    next_frame_time: Duration,
}

impl<F: OpenFiles> Console<F> {
    pub(super) fn open_notebook(&mut self) {
        self.host.set_kind(HostKind::Notebook(Notebook::default()));
        self.machine.text.is_observable = true;
        tick_timer::start();
    }

    /// As [`Self::refresh_display`].
    pub(super) fn refresh_notebook(&mut self, now: Duration) -> Option<Duration> {
        let shows_graphics = self.shows_graphics();
        let notebook = self.host.get_notebook().filter(|_| shows_graphics)?;
        if now < notebook.next_frame_time {
            return Some(notebook.next_frame_time);
        }
        notebook.next_frame_time = now + NOTEBOOK_FRAME_PERIOD;
        self.send_notebook_frame();
        None
    }

    fn send_notebook_frame(&mut self) {
        self.output.flush_deferring_error();
        let frame = self.shows_graphics().then(|| self.capture_frame());
        let Some(notebook) = self.host.get_notebook() else { return };
        let Some(frame) = frame else { return notebook.sent_frame = None };
        if frame.is_blank() {
            notebook.sent_frame = None;
        } else if notebook.sent_frame.as_ref() != Some(&frame) {
            notebook.sent_frame = Some(frame.clone());
            self.send_to_host(&FromProgram::from_frame(frame));
        }
    }

    /// Asks the host for input. The unterminated last line of buffered output becomes the prompt.
    pub(super) fn request_notebook_input(&mut self, input_kind: InputKind) {
        if self.host.is_notebook() {
            let printed = &mut self.output.buffer;
            let prompt =
                printed.split_off(memchr::memrchr(b'\n', printed).map_or(0, |end| end + 1));
            let charset = self.machine.charset;
            self.send_notebook_frame();
            self.send_reply(Reply::InputRequired(
                input_kind,
                charset.decode_glyphs(charset.glyphs(&prompt)),
            ));
        }
    }

    pub(super) fn end_cell(&mut self) {
        if self.host.is_notebook() {
            self.send_notebook_frame();
            self.discard_notebook_input();
        }
    }
}
