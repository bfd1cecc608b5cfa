//! Decodes the terminal's input into keys, mouse reports, pastes and replies, for programs and for
//! the IDE. A reply never becomes keys, wherever reads split it.

mod framing;
mod kitty;
#[cfg(test)]
mod tests;

use std::io;
use std::time::{Duration, Instant};

use memchr::memmem;
use qbide_machine::input::{Input, Key, KeyCode, KeyModifiers, Stroke};
use terminput::{Event, KeyEventKind, MouseButton, MouseEvent, MouseEventKind, ScrollDirection};

use self::framing::{ESCAPE, Token, find_token};
use crate::frame::TerminalCapabilities;
use crate::query;
use crate::sys::input::{read_input, wait_for_input};

const BACKSPACE: u8 = 0x08;
const PASTE_START: &[u8] = b"\x1B[200~";
const PASTE_END: &[u8] = b"\x1B[201~";
/// How long Alt and a character that introduces a sequence waits for the rest of one.
const INTRODUCER_TIMEOUT: Duration = Duration::from_millis(50);
/// How long such a key, or Esc, waits while a reply is outstanding.
const SPLIT_REPLY_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerminalEvent {
    Key(Key, Stroke),
    /// `buttons` are all those held: 1 left, 2 right, 4 middle.
    Mouse {
        event: MouseEvent,
        buttons: u8,
    },
    Paste(String),
    /// The reply to [`query::send`] is complete.
    Capabilities(TerminalCapabilities),
}

impl TerminalEvent {
    /// Converts a key report. A mouse report needs the screen's layout, so it gives `None`.
    pub fn into_input(self) -> Option<Input> {
        if let Self::Key(key, stroke) = self { Some(Input::Key { key, stroke }) } else { None }
    }
}

/// The input for a mouse report of this `kind`, if it is a step of the wheel.
pub fn to_wheel_input(kind: MouseEventKind) -> Option<Input> {
    let MouseEventKind::Scroll(direction) = kind else { return None };
    let (right, down) = match direction {
        ScrollDirection::Up => (0, -1),
        ScrollDirection::Down => (0, 1),
        ScrollDirection::Left => (-1, 0),
        ScrollDirection::Right => (1, 0),
    };
    Some(Input::Wheel { right, down })
}

/// The default decodes for a BASIC program: line feed is Enter, and `^H` is Backspace.
#[derive(Default)]
pub struct Decoder {
    /// Set by [`Self::for_raw_mode`].
    erase_character: Option<u8>,
    /// The start of a token whose end has not arrived.
    pending: Vec<u8>,
    capabilities: TerminalCapabilities,
    reports_releases: bool,
    buttons: u8,
}

impl Decoder {
    /// Decodes for an editor. Control characters are keys with Ctrl and can be combined with Alt,
    /// except that `^H` is Backspace if it is the terminal's `erase_character`. A bracketed paste
    /// is one report.
    pub fn for_raw_mode(erase_character: u8) -> Self {
        Self { erase_character: Some(erase_character), ..Self::default() }
    }

    /// The terminal reports releases from now on, so even the first key is held until its own.
    pub fn expect_releases(&mut self) {
        self.reports_releases = true;
    }

    /// Reads standard input, which must be readable. Fails when the terminal has hung up.
    pub fn read(&mut self) -> io::Result<Vec<TerminalEvent>> {
        let (mut reports, mut buffer) = (Vec::new(), [0; 4096]);
        let mut has_waited = false;
        loop {
            let bytes = read_input(&mut buffer)?;
            // Esc and a later key are two keys, not one with Alt.
            if has_waited
                && self.pending == [ESCAPE]
                && !matches!(bytes, [b'[' | b'_' | b'P' | b']', ..])
            {
                reports.extend(self.flush());
            }
            let decoded = self.decode(bytes).into_iter();
            reports.extend(decoded.filter(|report| {
                !matches!(report, TerminalEvent::Capabilities(_)) || query::mark_answered()
            }));
            if !self.is_ambiguous() {
                return Ok(reports);
            }
            let timeout = match self.pending.len() {
                _ if query::is_recent() => SPLIT_REPLY_TIMEOUT,
                1 => Duration::ZERO,
                _ => INTRODUCER_TIMEOUT,
            };
            has_waited = !timeout.is_zero();
            if !wait_for_input(Instant::now() + timeout) {
                reports.extend(self.flush());
                return Ok(reports);
            }
        }
    }

    /// Keeps an incomplete or ambiguous end of `bytes` for the next call, or for [`Self::flush`].
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<TerminalEvent> {
        let (mut input, mut reports) = (std::mem::take(&mut self.pending), Vec::new());
        // A long paste is not searched again at each read.
        let mut search_start = input.len().saturating_sub(PASTE_END.len());
        input.extend(bytes);
        let mut start = 0;
        while let rest @ [_, ..] = &input[start..] {
            if self.erase_character.is_some() && rest.starts_with(PASTE_START) {
                search_start = search_start.max(start + PASTE_START.len());
                let Some(offset) = memmem::find(&input[search_start..], PASTE_END) else { break };
                let text = &input[start + PASTE_START.len()..search_start + offset];
                reports.push(TerminalEvent::Paste(String::from_utf8_lossy(text).into()));
                start = search_start + offset + PASTE_END.len();
                continue;
            }
            start += match find_token(rest) {
                Token::Complete(length) => {
                    self.parse_token(&rest[..length], &mut reports);
                    length
                }
                Token::Invalid(length) => length,
                Token::Ambiguous | Token::Incomplete => break,
            };
        }
        input.drain(..start);
        self.pending = input;
        reports
    }

    /// No more input follows, so a pending Esc, or Alt and a character, is that key.
    pub fn flush(&mut self) -> Option<TerminalEvent> {
        if !self.is_ambiguous() {
            return None;
        }
        let key = match std::mem::take(&mut self.pending)[..] {
            [_, character] => Key::new(KeyCode::Char(character.into()), KeyModifiers::ALT),
            _ => KeyCode::Esc.into(),
        };
        Some(self.report_key(key, KeyEventKind::Press))
    }

    fn is_ambiguous(&self) -> bool {
        matches!(self.pending.len(), 1 | 2) && find_token(&self.pending) == Token::Ambiguous
    }

    fn parse_token(&mut self, token: &[u8], reports: &mut Vec<TerminalEvent>) {
        let is_for_program = self.erase_character.is_none();
        let is_erase = is_for_program || self.erase_character == Some(BACKSPACE);
        match token {
            // The line discipline has translated Enter.
            [b'\n'] if is_for_program => self.parse_token(b"\r", reports),
            [ESCAPE, control @ ..b' '] if is_for_program => {
                self.parse_token(&[ESCAPE], reports);
                self.parse_token(&[*control], reports);
            }
            [alt @ .., BACKSPACE] if is_erase => {
                self.parse_token(&[alt, b"\x7F"].concat(), reports)
            }
            [ESCAPE, b'[', b'?' | b'>' | b'=', ..]
            | [ESCAPE, b'[', .., b't']
            | [ESCAPE, b'P' | b'_' | b']', _, ..] => {
                if self.capabilities.record_reply(token) {
                    reports
                        .push(TerminalEvent::Capabilities(std::mem::take(&mut self.capabilities)));
                }
            }
            // Konsole and older versions of xterm and VTE send modifiers in SS3.
            [ESCAPE, b'O', .., modifiers @ b'0'..=b'9', key] => {
                self.parse_token(&[ESCAPE, b'[', b'1', b';', *modifiers, *key], reports)
            }
            // A cursor position report. On row 1 it is F3 with modifiers: qbide never requests one.
            [ESCAPE, b'[', _, .., b'R'] if !token.starts_with(b"\x1B[1;") => {}
            [ESCAPE, b'[', parameters @ .., b'u'] if parameters.first() != Some(&b'M') => {
                if let Some((keys, kind)) = kitty::parse_keys(&String::from_utf8_lossy(parameters))
                {
                    reports.extend(keys.into_iter().map(|key| self.report_key(key, kind)));
                }
            }
            _ => match Event::parse_from(token) {
                Ok(Some(Event::Key(event))) => {
                    reports.push(self.report_key(Key::new(event.code, event.modifiers), event.kind))
                }
                Ok(Some(Event::Mouse(event))) => reports.push(self.report_mouse(event)),
                _ => {}
            },
        }
    }

    fn report_key(&mut self, key: Key, kind: KeyEventKind) -> TerminalEvent {
        self.reports_releases |= kind == KeyEventKind::Release;
        let stroke = match kind {
            KeyEventKind::Release => Stroke::Up,
            _ if self.reports_releases => Stroke::Down,
            _ => Stroke::Tap,
        };
        TerminalEvent::Key(key, stroke)
    }

    fn report_mouse(&mut self, event: MouseEvent) -> TerminalEvent {
        match event.kind {
            MouseEventKind::Down(button) => self.buttons |= get_button_bit(button),
            MouseEventKind::Up(button) => self.buttons &= !get_button_bit(button),
            _ => {}
        }
        TerminalEvent::Mouse { event, buttons: self.buttons }
    }
}

fn get_button_bit(button: MouseButton) -> u8 {
    match button {
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        MouseButton::Middle => 4,
        MouseButton::Unknown => 0,
    }
}
