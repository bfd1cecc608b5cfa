//! Handles the requests that the REPL or the notebook kernel makes of a suspended program's
//! console.
//!
//! The program's process owns the screen and the keyboard throughout, so that typed commands,
//! listings and program output share one screen. Text here is UTF-8, whatever the encoding of the
//! program's strings.

use qbide_host::channel::FromProgram;
use qbide_host::console_protocol::{Reply, Request};
use qbide_machine::charset::Charset;

use super::{Console, OpenFiles, OutputView};

impl<F: OpenFiles> Console<F> {
    /// Executes `request`, and sends its reply if it has one.
    pub fn handle_request(&mut self, request: Request) {
        let unicode = self.machine.charset.with_utf8_strings();
        match request {
            Request::OpenPrompt(size) => self.open_prompt(size),
            Request::OpenNotebook => self.open_notebook(),
            Request::Print(lines) => {
                self.with_charset(unicode, |console| console.print_lines(&lines))
            }
            Request::Lprint(_) => unreachable!("the printer is a file, which the caller prints to"),
            Request::ReadCommand(offer) => {
                let typed = self.with_charset(unicode, |console| console.read_command(&offer));
                self.send_reply(Reply::Command(typed));
            }
        }
    }

    /// Flushes all that the program has printed and drawn, before it is suspended.
    pub fn prepare_for_suspend(&mut self) {
        self.files.prepare_for_wait();
        // A key that goes up meanwhile is not reported.
        self.desktop.devices.release_all_keys();
        // The process outlives a pause and END. At a prompt, music is what the user asked for.
        self.audio.set_music_muted(self.host.is_ide());
        // The next PRINT reports a write error.
        let _ = self.flush_partial_character();
        self.reveal_printed_text();
        if matches!(self.view, OutputView::Screen(_)) {
            self.paint();
        }
        self.output.flush_deferring_error();
        self.end_cell();
    }

    pub fn send_reply(&mut self, reply: Reply) {
        self.send_to_host(&FromProgram::Console(reply));
    }

    fn with_charset<T>(&mut self, charset: Charset, body: impl FnOnce(&mut Self) -> T) -> T {
        let previous = std::mem::replace(&mut self.machine.charset, charset);
        let result = body(self);
        self.machine.charset = previous;
        result
    }
}
