//! Reads keys and lines, from the keyboard or from redirected input.

use std::time::Duration;

use qbide_abi::{BasicError, Result};
use qbide_host::console_protocol::InputKind;
use qbide_machine::keyboard::Keystroke;

use super::redirected::RedirectedInput;
use super::{Console, OpenFiles, break_request};
use crate::sys::stdio::stdin;
use crate::sys::tick_timer;
use crate::value;

const MAX_LINE_BYTES: usize = 256 << 20;
const DOS_END_OF_FILE: u8 = 0x1A;

impl<F: OpenFiles> Console<F> {
    /// The next key, if one has been typed.
    pub fn poll_key(&mut self) -> Option<&Keystroke> {
        self.service_pending();
        self.take_keyboard();
        if self.machine.keyboard.buffer.is_empty() && !self.type_redirected_key() {
            self.poll_keyboard();
        }
        self.machine.keyboard.buffer.front()
    }

    /// INKEY$. If there is no key, compiled code skips this call until the next tick or wait.
    pub fn take_key(&mut self) -> Vec<u8> {
        self.poll_key();
        if let Some(key) = self.machine.keyboard.buffer.pop_front() {
            self.throttle.record_key_read();
            return key.text;
        }
        if self.key_script.is_empty() && !self.throttle.has_pending_cost() {
            tick_timer::start();
            value::set_has_no_key(tick_timer::is_running());
        }
        Vec::new()
    }

    /// Handles a keyboard poll that found nothing: types the next scripted key if it is due.
    pub fn poll_keyboard(&mut self) {
        self.service_pending();
        self.play_due_steps();
        if !self.key_script.is_empty() && !self.machine.keyboard.is_port_busy(self.now()) {
            self.key_script.record_empty_poll();
        }
        if self.key_script.is_key_due() {
            self.type_scripted_key();
        }
    }

    /// Waits for a key.
    pub fn read_key(&mut self) -> Result<Keystroke> {
        self.service_pending();
        loop {
            self.require_keyboard();
            if let Some(key) = self.machine.keyboard.buffer.pop_front() {
                self.throttle.record_key_read();
                return Ok(key);
            }
            if self.type_scripted_key() {
                continue;
            }
            check_break()?;
            if self.redirected.is_none() {
                self.wait_for(None, |console| {
                    !console.machine.keyboard.buffer.is_empty() || !console.has_keyboard()
                });
            } else if self.wait_for_redirected_input(InputKind::Keys)?.is_empty() {
                return Err(self.handle_end_of_input());
            } else {
                self.type_redirected_key();
            }
        }
    }

    /// INPUT$: reads `count` bytes without echo. An extended key gives CHR$(0) alone.
    pub fn read_keys(&mut self, count: usize) -> Result<Vec<u8>> {
        self.take_keyboard();
        let mut text = Vec::new();
        while text.len() < count {
            let key = self.read_key()?;
            text.extend(if key.text[0] == 0 { &key.text[..1] } else { &key.text });
        }
        if text.len() > count {
            let rest = Keystroke { text: text.split_off(count), scan: 0 };
            self.machine.keyboard.buffer.push_front(rest);
        }
        Ok(text)
    }

    /// Reads a line and echoes it on the screen. With `newline`, the cursor moves to the next row.
    pub fn read_line(&mut self, newline: bool) -> Result<Vec<u8>> {
        self.service_pending();
        self.flush_partial_character()?;
        self.open_window_for_input();
        let is_editable = self.has_display && self.redirected.is_none();
        if is_editable || !self.key_script.is_empty() || !self.machine.keyboard.buffer.is_empty() {
            return self.edit_line(newline);
        }
        let (charset, is_typed) = (self.machine.charset, self.redirected.is_none());
        let mut line =
            if is_typed { self.read_cooked_line() } else { self.read_redirected_line() }?;
        if is_typed || charset.translates_pipes() {
            line = charset.encode_text(line);
        }
        if !self.machine.write_plain(&line) {
            self.machine.write(&line);
        }
        if newline {
            self.machine.newline();
        }
        Ok(line)
    }

    /// With no display, the terminal's canonical mode edits the line.
    fn read_cooked_line(&mut self) -> Result<Vec<u8>> {
        self.terminal.release_keyboard();
        self.redirected = Some(RedirectedInput::default());
        let line = self.read_redirected_line();
        self.redirected = None;
        line
    }

    fn read_redirected_line(&mut self) -> Result<Vec<u8>> {
        let mut line = Vec::new();
        loop {
            let bytes = self.wait_for_redirected_input(InputKind::Line)?;
            let end = memchr::memchr(b'\n', bytes);
            let taken = end.map_or(bytes.len(), |end| end + 1);
            if line.len() + taken > MAX_LINE_BYTES {
                let detail =
                    format_args!("a line of input holds at most {} MB", MAX_LINE_BYTES >> 20);
                return Err(BasicError::OUT_OF_STRING_SPACE.because(detail));
            }
            match &bytes[..end.unwrap_or(taken)] {
                part if line.is_empty() => line = part.to_vec(),
                part => line.extend_from_slice(part),
            }
            self.redirected.iter_mut().for_each(|input| input.consume(taken));
            if taken == 0 {
                line.pop_if(|&mut last| last == DOS_END_OF_FILE);
                if line.is_empty() {
                    return Err(self.handle_end_of_input());
                }
            } else if end.is_none() {
                continue;
            }
            line.pop_if(|&mut last| last == b'\r');
            return Ok(line);
        }
    }

    /// Whether redirected input is exhausted.
    pub fn has_input_ended(&mut self) -> bool {
        self.redirected.is_some()
            && self.key_script.is_empty()
            && self.machine.keyboard.buffer.is_empty()
            && matches!(self.wait_for_redirected_input(InputKind::Line), Ok([] | [DOS_END_OF_FILE]))
    }

    /// Returns the buffered redirected input, waiting for some if necessary. It is empty at the end
    /// of input.
    fn wait_for_redirected_input(&mut self, input_kind: InputKind) -> Result<&[u8]> {
        while let Some(input) = &mut self.redirected {
            input.fill_buffer();
            if !input.needs_data() {
                break;
            }
            check_break()?;
            self.request_notebook_input(input_kind);
            self.wait_until_readable(stdin(), None);
        }
        Ok(self.redirected.as_ref().map_or(&[], RedirectedInput::get_buffer))
    }

    /// Input typed in a notebook answers one request, and must not reach a later one.
    pub(super) fn discard_notebook_input(&mut self) {
        if self.host.is_notebook() {
            self.machine.keyboard.buffer.clear();
            self.redirected = Some(RedirectedInput::default());
        }
    }

    /// Moves one character of redirected input to the keyboard buffer, and returns whether one was
    /// ready. Any line ending is Enter.
    fn type_redirected_key(&mut self) -> bool {
        let (charset, script) = (self.machine.charset, &self.key_script);
        let Some(input) = self.redirected.as_mut().filter(|_| script.is_empty()) else {
            return false;
        };
        input.fill_buffer();
        let bytes = input.get_buffer();
        let (text, length) = match (bytes, decode_first_character(bytes)) {
            ([], _) => return false,
            ([b'\r', b'\n', ..], _) => (vec![b'\r'], 2),
            ([b'\n', ..], _) => (vec![b'\r'], 1),
            (_, Some(character)) if charset.is_utf8() || charset.translates_pipes() => {
                (charset.encode_character(character).to_vec(), character.len_utf8())
            }
            ([byte, ..], _) => (vec![*byte], 1),
        };
        input.consume(length);
        value::set_has_no_key(false);
        self.machine.keyboard.push(&text, 0);
        true
    }

    /// Returns the error for the end of input. Under `--stop-after`, a run that had no input first
    /// waits for the time limit.
    fn handle_end_of_input(&mut self) -> BasicError {
        if self.redirected.as_ref().is_some_and(|input| !input.has_begun())
            && let Some(stop) = self.settings.stop_after
        {
            self.wait_until(stop);
        }
        BasicError::INPUT_PAST_END.because("standard input has no more")
    }

    /// SLEEP: waits for a new key, a trapped event or the deadline. The key stays in the buffer.
    pub fn sleep(&mut self, length: Option<Duration>) {
        self.service_pending();
        // A key may answer a prompt before the program gets this far.
        let keyboard = &self.machine.keyboard;
        let is_unread = self.has_display && !keyboard.buffer.is_empty();
        let presses = if is_unread { self.acknowledged_press_count } else { keyboard.press_count };
        self.take_keyboard();
        let needs_a_key = length.is_none() && !self.type_scripted_key();
        let is_endless =
            self.machine.next_event_time(self.now()).or(self.settings.stop_after).is_none();
        if needs_a_key && is_endless && self.redirected.is_some() {
            // No key can arrive, so more input, or its end, counts as one.
            let _ = self.wait_for_redirected_input(InputKind::Keys);
            return self.discard_notebook_input();
        }
        let deadline = length.map(|length| self.now() + length);
        self.wait_for(deadline, |console| {
            console.machine.keyboard.press_count != presses || console.machine.events.any_due()
        });
        self.acknowledged_press_count = self.machine.keyboard.press_count;
    }
}

/// Under a debugger, Ctrl+C cancels a read. The statement is executed again on resumption.
fn check_break() -> Result<()> {
    if break_request::is_breaking() {
        Err(BasicError::numbered(break_request::BREAK))
    } else {
        Ok(())
    }
}

fn decode_first_character(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}
