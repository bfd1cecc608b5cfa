//! The terminal's graphics capabilities, parsed from its reply to the query, and the choice of back
//! end.

use std::env;

use qbide_abi::settings::Display;

use super::Area;
use crate::sys::terminal::get_cell_size;

/// The names of terminals that support iTerm2's image protocol.
const ITERM2_TERMINALS: [&str; 3] = ["iTerm2", "WezTerm", "mintty"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerminalCapabilities {
    kitty: bool,
    iterm2: bool,
    sixel: bool,
    /// It has kitty's keyboard protocol.
    pub reports_key_releases: bool,
    sixel_register_count: Option<usize>,
    /// The width and height of a cell in pixels.
    cell_size: Option<(usize, usize)>,
}

impl TerminalCapabilities {
    /// Records one control sequence or string of the reply. Returns whether it is the last.
    pub(crate) fn record_reply(&mut self, reply: &[u8]) -> bool {
        let reply = String::from_utf8_lossy(reply);
        let parse_parameters = |prefix, final_byte| {
            let parameters =
                reply.strip_prefix(prefix)?.strip_suffix::<char>(final_byte)?.split(';');
            Some(parameters.map(|it| it.parse::<u16>().map_or(0, usize::from)).collect::<Vec<_>>())
        };
        self.kitty |= reply.starts_with("\x1B_Gi=31;OK");
        self.reports_key_releases |= parse_parameters("\x1B[?", 'u').is_some();
        if let Some(name) = reply.strip_prefix("\x1BP>|") {
            self.iterm2 = ITERM2_TERMINALS.iter().any(|known| name.starts_with(known));
        }
        // XTSMGRAPHICS: item 1 is the register count, and status 0 is success.
        if let Some(&[1, 0, count @ (1..)]) = parse_parameters("\x1B[?", 'S').as_deref() {
            self.sixel_register_count = Some(count);
        }
        if let Some(&[6, height @ 0..256, width @ 0..256]) =
            parse_parameters("\x1B[", 't').as_deref()
        {
            self.cell_size = Some((width, height));
        }
        let Some(attributes) = parse_parameters("\x1B[?", 'c') else { return false };
        self.sixel = attributes[1..].contains(&4);
        true
    }

    /// An area of this terminal. The cell size is read again each time, as it changes with the
    /// font.
    pub fn make_area(self, (column, row): (usize, usize), (columns, rows): (usize, usize)) -> Area {
        let (cell, sixel_register_count) =
            (get_cell_size().or(self.cell_size), self.sixel_register_count);
        Area { column, row, columns, rows, cell, sixel_register_count, aspect_ratio: None }
    }

    /// The back end that `requested` selects in this terminal; never [`Display::Auto`].
    pub fn resolve_display(self, requested: Display, needs_key_releases: bool) -> Display {
        let in_terminal = self.select_terminal_display();
        let prefers_window =
            in_terminal == Display::Cells || (needs_key_releases && !self.reports_key_releases);
        match requested {
            Display::Auto if prefers_window && has_x_display() => Display::Window,
            Display::Auto => in_terminal,
            explicit => explicit,
        }
    }

    /// The best back end that needs no window.
    pub fn select_terminal_display(self) -> Display {
        match self {
            // A terminal with both implements iTerm2's protocol natively and kitty's only in
            // emulation.
            Self { iterm2: true, .. } => Display::Iterm2,
            Self { kitty: true, .. } => Display::Kitty,
            Self { sixel: true, .. } => Display::Sixel,
            _ => Display::Cells,
        }
    }
}

/// Whether `DISPLAY` names an X server.
pub fn has_x_display() -> bool {
    env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::{Decoder, TerminalEvent};

    fn parse_reply(reply: &str) -> Option<TerminalCapabilities> {
        match Decoder::default().decode(reply.as_bytes())[..] {
            [TerminalEvent::Capabilities(capabilities)] => Some(capabilities),
            _ => None,
        }
    }

    fn select_display(reply: &str) -> Option<Display> {
        parse_reply(reply).map(|capabilities| capabilities.resolve_display(Display::Auto, false))
    }

    #[test]
    fn each_terminal_gets_its_own_protocol() {
        assert_eq!(
            select_display("\x1B_Gi=31;OK\x1B\\\x1BP>|kitty(0.26.5)\x1B\\\x1B[?62;c"),
            Some(Display::Kitty)
        );
        assert_eq!(
            select_display("\x1BP>|XTerm(379)\x1B\\\x1B[?1;0;256S\x1B[?63;1;2;4;6c"),
            Some(Display::Sixel)
        );
        assert_eq!(select_display("\x1BP>|iTerm2 3.5\x1B\\\x1B[?62;4c"), Some(Display::Iterm2));
    }

    #[test]
    fn a_terminal_that_reports_releases_keeps_a_game() {
        let kitty = parse_reply("\x1B_Gi=31;OK\x1B\\\x1B[?0u\x1B[?62;c").unwrap();
        assert!(kitty.reports_key_releases);
        assert_eq!(kitty.resolve_display(Display::Auto, true), Display::Kitty);
    }

    #[test]
    fn a_reply_is_incomplete_until_the_attributes_end() {
        assert_eq!(select_display("\x1B[?1;0;256S\x1B[?63;4"), None);
        let plain = parse_reply("\x1B[6;20;9t\x1B[?4;64c").unwrap();
        assert_eq!(
            plain,
            TerminalCapabilities { cell_size: Some((9, 20)), ..TerminalCapabilities::default() }
        );
    }
}
