//! Requests to the window manager, as ICCCM and EWMH specify them, and the pointer's shape.

use x11rb::connection::Connection;
use x11rb::properties::{WmHints, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux,
    ConnectionExt, EventMask, PropMode,
};
use x11rb::wrapper::ConnectionExt as _;

use super::Result;
use super::options::{ICON_SIZE, Placement, PointerShape, Position, WindowOptions};
use super::surface::Surface;

/// The value of `WM_STATE` for a minimised window.
const ICONIC_STATE: u32 = 3;
/// Says that a `_NET_WM_STATE` request comes from an application, and not from a pager.
const APPLICATION_SOURCE: u32 = 1;
const FULL_INTENSITY: u16 = u16::MAX;

impl Surface {
    /// Gives the window manager the window's class, and asks it for the focus and for close requests.
    pub(super) fn set_initial_properties(&self) -> Result<()> {
        let Self { connection, window, atoms, .. } = self;
        WmHints { input: Some(true), ..WmHints::new() }.set(connection, *window)?;
        let (mode, class) = (PropMode::REPLACE, b"qbide\0qbide\0");
        connection.change_property8(mode, *window, AtomEnum::WM_CLASS, AtomEnum::STRING, class)?;
        self.set_words(atoms.WM_PROTOCOLS, AtomEnum::ATOM, &[atoms.WM_DELETE_WINDOW])
    }

    fn set_words(&self, property: Atom, kind: AtomEnum, words: &[u32]) -> Result<()> {
        self.connection.change_property32(PropMode::REPLACE, self.window, property, kind, words)?;
        Ok(())
    }

    fn send_to_window_manager(&self, message: Atom, data: [u32; 5]) -> Result<()> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let event = ClientMessageEvent::new(32, self.window, message, data);
        self.connection.send_event(false, self.root, mask, event)?;
        Ok(())
    }

    /// Shows `title`, or else the program's name, followed by `suffix`.
    pub fn set_title(&self, title: Option<&str>, suffix: &str) -> Result<()> {
        let program = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let text = [title.unwrap_or(&name), suffix].concat();
        let Self { connection, window, atoms, .. } = self;
        for property in [AtomEnum::WM_NAME.into(), atoms._NET_WM_NAME] {
            let (mode, kind) = (PropMode::REPLACE, atoms.UTF8_STRING);
            connection.change_property8(mode, *window, property, kind, text.as_bytes())?;
        }
        Ok(())
    }

    pub fn set_icon(&self, pixels: Option<&[u32]>) -> Result<()> {
        let words = pixels.map(|pixels| [&[ICON_SIZE as u32; 2], pixels].concat());
        self.set_words(self.atoms._NET_WM_ICON, AtomEnum::CARDINAL, &words.unwrap_or_default())
    }

    /// A window manager ignores the position of a window that it has yet to map, unless the hints
    /// say that it was chosen.
    pub fn set_size_hints(&self, options: &WindowOptions) -> Result<()> {
        let position =
            options.position.get_latest().map(|_| (WmSizeHintsSpecification::UserSpecified, 0, 0));
        let (min_size, max_size) = (options.min_size, options.max_size);
        let hints = WmSizeHints { position, min_size, max_size, ..WmSizeHints::new() };
        hints.set_normal_hints(&self.connection, self.window)?;
        Ok(())
    }

    pub fn resize(&self, (width, height): (usize, usize)) -> Result<()> {
        let size = ConfigureWindowAux::new().width(width as u32).height(height as u32);
        self.connection.configure_window(self.window, &size)?;
        Ok(())
    }

    /// `size` is the window's.
    pub fn move_to(&self, position: Position, size: (usize, usize)) -> Result<()> {
        let center = |desktop: usize, length: usize| (desktop.saturating_sub(length) / 2) as i32;
        let (x, y) = match position {
            Position::At(x, y) => (x, y),
            Position::Centered => {
                (center(self.desktop_size.0, size.0), center(self.desktop_size.1, size.1))
            }
        };
        self.connection.configure_window(self.window, &ConfigureWindowAux::new().x(x).y(y))?;
        Ok(())
    }

    pub fn set_full_screen(&self, is_full: bool, is_mapped: bool) -> Result<()> {
        let (property, state) = (self.atoms._NET_WM_STATE, self.atoms._NET_WM_STATE_FULLSCREEN);
        if is_mapped {
            self.send_to_window_manager(property, [is_full.into(), state, 0, APPLICATION_SOURCE, 0])
        } else {
            self.set_words(property, AtomEnum::ATOM, is_full.then_some(state).as_slice())
        }
    }

    pub fn set_mapped(&self, is_mapped: bool) -> Result<()> {
        match is_mapped {
            true => self.connection.map_window(self.window)?,
            false => self.connection.unmap_window(self.window)?,
        };
        Ok(())
    }

    pub fn iconify(&self) -> Result<()> {
        self.send_to_window_manager(self.atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0])
    }

    pub fn is_iconified(&self) -> Result<bool> {
        let state = self.atoms.WM_STATE;
        let reply =
            self.connection.get_property(false, self.window, state, state, 0, 1)?.reply()?;
        Ok(reply.value32().and_then(|mut words| words.next()) == Some(ICONIC_STATE))
    }

    /// `None` hides the pointer.
    pub fn set_pointer(&self, shape: Option<PointerShape>) -> Result<()> {
        let connection = &self.connection;
        let (font, cursor) = (connection.generate_id()?, connection.generate_id()?);
        // The next glyph of the cursor font is the mask. A space masks every pixel.
        let (name, glyph, mask) = match shape {
            Some(shape) => ("cursor", shape as u16, shape as u16 + 1),
            None => ("fixed", b' '.into(), b' '.into()),
        };
        connection.open_font(font, name.as_bytes())?;
        let white = FULL_INTENSITY;
        connection
            .create_glyph_cursor(cursor, font, font, glyph, mask, 0, 0, 0, white, white, white)?;
        // With no cursor of its own, the window has the desktop's themed arrow.
        let selected = if shape == Some(PointerShape::Arrow) { x11rb::NONE } else { cursor };
        let attributes = ChangeWindowAttributesAux::new().cursor(selected);
        connection.change_window_attributes(self.window, &attributes)?;
        connection.free_cursor(cursor)?;
        connection.close_font(font)?;
        Ok(())
    }

    /// Moves the pointer to (`x`, `y`), from 0 to 1 within the frame, if it is in the window.
    pub(super) fn warp_pointer(&self, placement: Placement, (x, y): (f32, f32)) -> Result<()> {
        let x = placement.left as f32 + x * placement.scaling.width as f32;
        let y = placement.top as f32 + y * placement.scaling.height as f32;
        self.connection.warp_pointer(self.window, self.window, 0, 0, 0, 0, x as i16, y as i16)?;
        Ok(())
    }
}
