//! The terminal's raw mode and escape-sequence modes: setting them, and restoring the original
//! state.

use std::panic;
use std::sync::Once;

use rustix::stdio::{stdin, stdout};
use rustix::termios::{self, InputModes, LocalModes, QueueSelector, SpecialCodeIndex, Termios};

use super::signals::get_termination_signal;
use super::tty;
use crate::style::RESET;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    /// The size of standard output's terminal, or 80 by 24 if that is unknown.
    pub fn query_terminal() -> Self {
        let size = termios::tcgetwinsize(stdout()).ok();
        let known = size.filter(|size| size.ws_col > 0 && size.ws_row > 0);
        let (columns, rows) = known.map_or((80, 24), |size| (size.ws_col, size.ws_row));
        Self { columns: columns.into(), rows: rows.into() }
    }
}

/// The width and height of a cell in pixels, if the terminal's driver knows them.
pub fn get_cell_size() -> Option<(usize, usize)> {
    let size = termios::tcgetwinsize(stdout()).ok()?;
    let width = size.ws_xpixel.checked_div(size.ws_col).filter(|&width| width > 0)?;
    Some((width.into(), size.ws_ypixel.checked_div(size.ws_row)?.into()))
}

pub fn has_true_color() -> bool {
    std::env::var_os("COLORTERM").is_some_and(|depth| depth == "truecolor" || depth == "24bit")
}

/// A mode that escape sequences switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The alternate screen.
    Screen,
    Mouse,
    /// The kitty keyboard protocol, which other terminals ignore.
    KeyReleases,
    /// The window's title is saved, so that it can be replaced.
    Title,
}

impl Mode {
    fn enable_sequence(self) -> &'static [u8] {
        match self {
            Self::Screen => b"\x1B[?1049h\x1B[?25l",
            Self::Mouse => b"\x1B[?1003h\x1B[?1006h",
            Self::KeyReleases => b"\x1B[>31u",
            Self::Title => b"\x1B[22;2t",
        }
    }

    fn disable_sequence(self) -> &'static [u8] {
        match self {
            Self::Screen => b"\x1B[0 q\x1B[?25h\x1B[?1049l",
            Self::Mouse => b"\x1B[?1006l\x1B[?1003l",
            Self::KeyReleases => b"\x1B[<u",
            Self::Title => b"\x1B[23;2t",
        }
    }
}

#[derive(Default)]
pub struct Terminal {
    is_raw: bool,
    modes: Vec<Mode>,
}

impl Terminal {
    pub fn has_keyboard(&self) -> bool {
        self.is_raw && !tty::is_suspended()
    }

    /// Enters raw mode: keys arrive as they are typed, without echo. Ctrl+C still sends its signal.
    /// A background job is stopped until it is in the foreground.
    pub fn take_keyboard(&mut self) {
        if self.has_keyboard() {
            return;
        }
        if !tty::wait_for_foreground(|| get_termination_signal().is_some()) || self.is_raw {
            return;
        }
        let Ok(before) = termios::tcgetattr(stdin()) else { return };
        let mut raw = before.clone();
        raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::IEXTEN;
        raw.input_modes -= InputModes::IXON;
        raw.special_codes[SpecialCodeIndex::VMIN] = 1;
        raw.special_codes[SpecialCodeIndex::VTIME] = 0;
        // Ctrl+Z is read as a key, so the terminal is restored before any process of the job stops.
        raw.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
        raw.special_codes[SpecialCodeIndex::VQUIT] = libc::_POSIX_VDISABLE;
        install_panic_hook();
        self.is_raw = true;
        tty::set_attributes(before, raw);
    }

    pub fn release_keyboard(&mut self) {
        if std::mem::take(&mut self.is_raw) {
            tty::reset_attributes();
        }
    }

    /// Discards unread keys and mouse reports, which the shell would otherwise receive.
    pub fn discard_input(&self) {
        if self.has_keyboard() {
            let _ = termios::tcflush(stdin(), QueueSelector::IFlush);
        }
    }

    pub fn enable(&mut self, mode: Mode, out: &mut Vec<u8>) {
        if self.modes.contains(&mode) {
            return;
        }
        // Each of the two screens has keyboard modes of its own.
        let earlier = if mode == Mode::Screen { self.disable_all(out) } else { Vec::new() };
        for mode in [mode].into_iter().chain(earlier) {
            if !tty::is_suspended() {
                out.extend(mode.enable_sequence());
            }
            self.modes.push(mode);
        }
        let enter_sequence =
            self.modes.iter().flat_map(|mode| mode.enable_sequence()).copied().collect();
        tty::record_modes(enter_sequence, self.build_leave_sequence());
    }

    pub fn has_mode(&self, mode: Mode) -> bool {
        self.modes.contains(&mode)
    }

    pub fn has_modes(&self) -> bool {
        !self.modes.is_empty()
    }

    /// Returns the modes that were on, in the order in which to enable them again.
    pub fn disable_all(&mut self, out: &mut Vec<u8>) -> Vec<Mode> {
        if self.has_modes() {
            if !tty::is_suspended() {
                out.extend(self.build_leave_sequence());
            }
            tty::record_modes(Vec::new(), Vec::new());
        }
        std::mem::take(&mut self.modes)
    }

    fn build_leave_sequence(&self) -> Vec<u8> {
        let reset = if self.modes.contains(&Mode::Screen) { RESET } else { &[] };
        reset
            .iter()
            .chain(self.modes.iter().rev().flat_map(|mode| mode.disable_sequence()))
            .copied()
            .collect()
    }
}

/// Makes a panic in the runtime restore the terminal.
fn install_panic_hook() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            tty::suspend();
            report(panic);
        }));
    });
}

/// Restores `attributes` and resets every mode, for a program that died without doing so.
pub fn restore(attributes: &Termios) {
    tty::apply_attributes(attributes);
    if termios::isatty(stdout()) {
        let modes = [Mode::KeyReleases, Mode::Mouse, Mode::Screen].map(Mode::disable_sequence);
        let _ = rustix::io::write(stdout(), &[RESET, &modes.concat()].concat());
    }
}
