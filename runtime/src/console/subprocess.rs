//! Releases the terminal to a child process (SHELL) or to the parent shell (Ctrl+Z), and reacquires
//! it.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use qbide_display::query;
use qbide_display::sys::tty;
use qbide_display::sys::tty::is_in_background;
use qbide_machine::charset::Charset;
use qbide_machine::text::DEFAULT_ATTRIBUTE;

use super::{Console, OpenFiles, OutputView, break_request};
use crate::sys::tick_timer;

/// How often the child is checked for exit while a descendant keeps its output pipe open.
const CHILD_POLL_INTERVAL: Duration = Duration::from_millis(50);

impl<F: OpenFiles> Console<F> {
    /// Runs `command` and waits for it. In full-screen mode its output is printed on the machine's
    /// screen, unless it has no arguments and so is an interactive shell.
    pub fn run_command(&mut self, command: &mut Command) -> io::Result<ExitStatus> {
        self.files.prepare_for_wait();
        self.wait_for_reply(query::DRAIN_TIMEOUT);
        if !self.is_full_screen() || command.get_args().len() == 0 {
            return self.run_with_terminal_released(|| command.status());
        }
        let (output, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        self.terminal.release_keyboard();
        let child = command.spawn();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let status = child.and_then(|child| self.print_child_output(child, output));
        self.take_keyboard();
        self.invalidate_screen();
        status
    }

    fn print_child_output(
        &mut self,
        mut child: Child,
        mut output: PipeReader,
    ) -> io::Result<ExitStatus> {
        let (mut text, mut chunk) = (Vec::new(), [0; 4096]);
        loop {
            let status = child.try_wait()?;
            if self.wait_until_readable(output.as_fd(), Some(self.now() + CHILD_POLL_INTERVAL)) {
                match output.read(&mut chunk)? {
                    0 => return tick_timer::run_paused(|| child.wait()),
                    count => text.extend(&chunk[..count]),
                }
                let complete_length = text.len() - Charset::default().count_incomplete_bytes(&text);
                let printed =
                    self.machine.charset.encode_text(text.drain(..complete_length).collect());
                self.machine.write(&printed);
            } else if let Some(status) = status {
                return Ok(status);
            } else if break_request::is_breaking() {
                // The wait no longer blocks. The child has received the signal too.
                std::thread::sleep(CHILD_POLL_INTERVAL);
            }
        }
    }

    /// Stops the job for Ctrl+Z. Returns when it is continued.
    pub(super) fn suspend(&mut self) {
        self.files.prepare_for_wait();
        self.wait_for_reply(query::DRAIN_TIMEOUT);
        self.reset_display();
        self.output.flush_deferring_error();
        tty::stop_process_group();
    }

    /// Removes the images and colours that leaving the terminal's modes would not reset.
    fn reset_display(&mut self) {
        self.invalidate_screen();
        if let OutputView::Lines(lines) = &mut self.view {
            lines.set_attribute(DEFAULT_ATTRIBUTE, &mut self.output);
        }
    }

    fn run_with_terminal_released<T>(&mut self, body: impl FnOnce() -> T) -> T {
        self.reset_display();
        let modes = self.terminal.disable_all(&mut self.output.buffer);
        let had_keyboard = self.terminal.has_keyboard();
        self.output.flush_deferring_error();
        self.terminal.release_keyboard();

        let result = tick_timer::run_paused(body);

        // Only a program that has set no terminal mode can continue in the background.
        if had_keyboard && !(modes.is_empty() && is_in_background()) {
            self.terminal.take_keyboard();
        }
        modes.into_iter().for_each(|mode| self.terminal.enable(mode, &mut self.output.buffer));
        self.output.flush_deferring_error();
        result
    }

    pub(super) fn invalidate_screen(&mut self) {
        if let OutputView::Screen(screen) = &mut self.view {
            screen.erase(&mut self.output.buffer);
        }
    }
}
