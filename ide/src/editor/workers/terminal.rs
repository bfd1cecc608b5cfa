//! The user's terminal: taken over, sent only what has changed, and given back however qbide ends.

use std::io;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType};
use qbide_display::query;
use qbide_display::sys::tty;
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use rustix::termios::tcgetattr;

use crate::editor::config::Depth;

/// The alternate screen, bracketed paste, and mouse buttons and drags in the SGR form. crossterm's
/// own mouse command asks for every movement too, which would wake an idle IDE.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1006h";
/// The same in reverse, with the keyboard flags, the colours and the cursor as they were.
const LEAVE: &[u8] = b"\x1b[<u\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[0m\x1b[0 q\x1b[?25h\x1b[?1049l";
/// Makes xterm send Esc and a letter for Alt and that letter, rather than a letter with an accent,
/// and DEL for Backspace, rather than Ctrl+H. The second sequence restores both settings.
const XTERM_KEYS: [&[u8]; 2] = [b"\x1b[?67;1036s\x1b[?67l\x1b[?1036h", b"\x1b[?67;1036r"];
/// kitty's keyboard flags "disambiguate" and "alternate keys", which has the base layout key.
const EDITOR_INPUT: &[u8] = b"\x1b[>5u\x1b[?1003l\x1b[?1002h";
/// All of kitty's keyboard flags, for releases and modifier keys, and every movement of the mouse.
const FULL_SCREEN_INPUT: &[u8] = b"\x1b[>31u\x1b[?1003h";
const POP_KEYBOARD_FLAGS: &[u8] = b"\x1b[<u";

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// What the latest panic said. Printed when it happened, it would have been lost with the screen.
pub fn last_panic() -> String {
    format!("qbide has a fault: {}", LAST_PANIC.lock().map(|text| text.clone()).unwrap_or_default())
}

pub fn has_panicked() -> bool {
    LAST_PANIC.lock().is_ok_and(|text| !text.is_empty())
}

/// What a frame asks of the terminal apart from its cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Modes {
    pub block_cursor: bool,
    /// A game wants key releases and every movement of the mouse.
    pub game: bool,
}

impl Modes {
    fn get_input_sequence(self) -> &'static [u8] {
        if self.game { FULL_SCREEN_INPUT } else { EDITOR_INPUT }
    }

    fn get_cursor_sequence(self) -> &'static [u8] {
        if self.block_cursor { b"\x1b[1 q" } else { b"\x1b[0 q" }
    }

    /// Records how to enter and leave these modes around a suspension, and returns the former.
    fn record(self) -> Vec<u8> {
        let xterm_keys = XTERM_KEYS.map(for_xterm);
        let enter_sequence = [ENTER, xterm_keys[0], self.get_input_sequence()].concat();
        let cursor = if self.block_cursor { self.get_cursor_sequence() } else { &[] };
        tty::record_modes([&enter_sequence, cursor].concat(), [LEAVE, xterm_keys[1]].concat());
        enter_sequence
    }
}

pub struct Terminal {
    shown: Buffer,
    next: Buffer,
    cursor: Option<Position>,
    modes: Modes,
    /// Goes out with the next frame, in one write.
    pub pending: Vec<u8>,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        if !tty::wait_for_foreground(super::signals::is_terminating) {
            return Err(io::Error::other("another job has the terminal"));
        }
        let original = tcgetattr(io::stdin())?;
        super::input::set_erase_character(&original);
        std::panic::set_hook(Box::new(|panic| {
            if let Ok(mut last) = LAST_PANIC.lock() {
                *last = panic.to_string().replace('\n', " ");
            }
        }));
        let (columns, rows) = terminal::size()?;
        let mut raw = original.clone();
        raw.make_raw();
        tty::set_attributes(original, raw);
        let (shown, next, cursor, modes, pending) = Default::default();
        let mut terminal = Self { shown, next, cursor, modes, pending };
        write_bytes(&modes.record())?;
        terminal.resize(columns, rows);
        Ok(terminal)
    }

    pub fn area(&self) -> Rect {
        self.next.area
    }

    /// Starts again from a blank screen. A line that has no size, as a serial one, counts as 80x24.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        let area = if columns == 0 || rows == 0 {
            Rect::new(0, 0, 80, 24)
        } else {
            Rect::new(0, 0, columns, rows)
        };
        (self.shown, self.next) = (Buffer::empty(area), Buffer::empty(area));
        let _ = queue!(self.pending, Clear(ClearType::All));
    }

    /// A blank frame to draw in.
    pub fn frame(&mut self) -> &mut Buffer {
        self.next.reset();
        &mut self.next
    }

    /// Shows the frame, with `overlay` written after its cells.
    pub fn present(
        &mut self,
        cursor: Option<Position>,
        modes: Modes,
        depth: Depth,
        overlay: &[u8],
    ) -> io::Result<()> {
        self.set_modes(modes);
        let changes = self.shown.diff(&self.next);
        if changes.is_empty()
            && overlay.is_empty()
            && self.pending.is_empty()
            && cursor == self.cursor
        {
            return Ok(());
        }
        let mut cells = Vec::new();
        CrosstermBackend::new(&mut cells).draw(changes.into_iter())?;
        queue!(self.pending, terminal::BeginSynchronizedUpdate, Hide)?;
        self.pending.extend(if depth == Depth::Sixteen { classic_colors(&cells) } else { cells });
        self.pending.extend(overlay);
        if let Some(Position { x, y }) = cursor {
            queue!(self.pending, MoveTo(x, y), Show)?;
        }
        queue!(self.pending, terminal::EndSynchronizedUpdate)?;
        self.cursor = cursor;
        std::mem::swap(&mut self.shown, &mut self.next);
        self.flush()
    }

    fn set_modes(&mut self, modes: Modes) {
        let old = std::mem::replace(&mut self.modes, modes);
        if old == modes {
            return;
        }
        if old.block_cursor != modes.block_cursor {
            self.pending.extend(modes.get_cursor_sequence());
        }
        if old.game != modes.game {
            self.pending.extend([POP_KEYBOARD_FLAGS, modes.get_input_sequence()].concat());
        }
        modes.record();
    }

    fn flush(&mut self) -> io::Result<()> {
        write_bytes(&std::mem::take(&mut self.pending))
    }
}

fn write_bytes(bytes: &[u8]) -> io::Result<()> {
    tty::write(bytes).map_err(|error| io::Error::other(error.to_string()))
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // The input thread takes an outstanding reply, which the shell would read as keys.
        while query::get_deadline(query::DRAIN_TIMEOUT).is_some_and(|end| Instant::now() < end) {
            std::thread::sleep(Duration::from_millis(5));
        }
        // The terminal may be gone, and then there is nothing to restore.
        let _ = self.flush();
        tty::suspend();
        tty::record_modes(Vec::new(), Vec::new());
        tty::reset_attributes();
        drop(std::panic::take_hook());
    }
}

fn for_xterm(escapes: &[u8]) -> &[u8] {
    if std::env::var_os("XTERM_VERSION").is_some() { escapes } else { &[] }
}

/// crossterm writes even the first sixteen colours as `38;5;N`, which a terminal that has only
/// those does not know.
fn classic_colors(escapes: &[u8]) -> Vec<u8> {
    let classic = |piece: &str| {
        let (mut rest, text) =
            piece.strip_prefix('[')?.split_at_checked(piece.find(char::is_alphabetic)? - 1)?;
        let mut codes = Vec::new();
        while text.starts_with('m') && !rest.is_empty() {
            let base = [("38;5;", 30), ("48;5;", 40)]
                .into_iter()
                .find(|(start, _)| rest.starts_with(start));
            rest = &rest[base.map_or(0, |(start, _)| start.len())..];
            let (code, more) = rest.split_once(';').unwrap_or((rest, ""));
            let code: u16 = code.parse().ok()?;
            codes.push(base.map_or(code, |(_, base)| base + code % 8 + code / 8 * 60).to_string());
            rest = more;
        }
        text.starts_with('m').then(|| format!("[{}{text}", codes.join(";")))
    };
    let escapes = String::from_utf8_lossy(escapes);
    let spans =
        escapes.split('\x1b').map(|piece| classic(piece).unwrap_or_else(|| piece.to_owned()));
    spans.collect::<Vec<_>>().join("\x1b").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_rewritten_and_text_is_not() {
        let escapes = b"\x1b[38;5;5H\x1b[38;5;15;48;5;4m38;5;1m\x1b[39;48;5;9m";
        assert_eq!(classic_colors(escapes), b"\x1b[38;5;5H\x1b[97;44m38;5;1m\x1b[39;101m");
    }
}
