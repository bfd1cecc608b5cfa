//! Creates the X window and uploads frames to it.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateGCAux, CreateWindowAux, EventMask, Gcontext, ImageFormat,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::Result;
use super::options::Placement;
use super::pixel_format::PixelFormat;
use crate::frame::Frame;

/// The size of a window until its first frame, when it is mapped.
pub const INITIAL_SIZE: (usize, usize) = (640, 480);
/// The rows that are compared and sent together.
const BAND_HEIGHT: usize = 24;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        UTF8_STRING, WM_CHANGE_STATE, WM_DELETE_WINDOW, WM_PROTOCOLS, WM_STATE,
        _NET_SUPPORTING_WM_CHECK, _NET_WM_ICON, _NET_WM_NAME, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN,
    }
}

pub struct Surface {
    pub connection: RustConnection,
    pub window: Window,
    pub root: Window,
    pub atoms: Atoms,
    pub desktop_size: (usize, usize),
    pub has_window_manager: bool,
    context: Gcontext,
    format: PixelFormat,
}

impl Surface {
    pub fn open(connection: RustConnection, screen_index: usize) -> Result<Self> {
        let screen = &connection.setup().roots[screen_index];
        let format = PixelFormat::from_screen(connection.setup(), screen)
            .ok_or("the screen is not TrueColor with at least 16 bits a pixel")?;
        let events = EventMask::EXPOSURE
            | EventMask::STRUCTURE_NOTIFY
            | EventMask::PROPERTY_CHANGE
            | EventMask::FOCUS_CHANGE
            | EventMask::KEY_PRESS
            | EventMask::KEY_RELEASE
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::ENTER_WINDOW
            | EventMask::POINTER_MOTION;
        let values = CreateWindowAux::new().background_pixel(screen.black_pixel).event_mask(events);
        let (window, context) = (connection.generate_id()?, connection.generate_id()?);
        let (width, height, root) = (INITIAL_SIZE.0 as u16, INITIAL_SIZE.1 as u16, screen.root);
        let (depth, class, visual) = (format.depth, WindowClass::INPUT_OUTPUT, screen.root_visual);
        connection
            .create_window(depth, window, root, 0, 0, width, height, 0, class, visual, &values)?
            .check()?;
        connection.create_gc(context, window, &CreateGCAux::new())?;
        let atoms = Atoms::new(&connection)?.reply()?;
        let check = atoms._NET_SUPPORTING_WM_CHECK;
        let reply = connection.get_property(false, root, check, AtomEnum::WINDOW, 0, 1)?.reply()?;
        let surface = Self {
            desktop_size: (screen.width_in_pixels.into(), screen.height_in_pixels.into()),
            has_window_manager: !reply.value.is_empty(),
            connection,
            window,
            root,
            atoms,
            context,
            format,
        };
        surface.set_initial_properties()?;
        Ok(surface)
    }

    /// Draws what differs from the frame that is `shown` with the same placement.
    pub(super) fn draw(
        &self,
        frame: &Frame,
        shown: Option<&Frame>,
        placement: Placement,
    ) -> Result<()> {
        let Placement { left, top, scaling } = placement;
        let max_row_count = self.connection.maximum_request_bytes() / (4 * scaling.width);
        let band = BAND_HEIGHT.min(max_row_count.saturating_sub(1)).max(1);
        for rows in (0..scaling.height).step_by(band).map(|y| y..scaling.height.min(y + band)) {
            if shown.is_some_and(|shown| frame.has_equal_scaled_rows(shown, scaling, &rows)) {
                continue;
            }
            let (y, row_count) = ((top + rows.start) as i16, rows.len() as u16);
            self.connection.put_image(
                ImageFormat::Z_PIXMAP,
                self.window,
                self.context,
                scaling.width as u16,
                row_count,
                left as i16,
                y,
                0,
                self.format.depth,
                &self.format.encode_rows(&frame.render_rows(scaling, rows), scaling.width),
            )?;
        }
        Ok(())
    }

    pub fn clear(&self) -> Result<()> {
        self.connection.clear_area(false, self.window, 0, 0, 0, 0)?;
        Ok(())
    }

    pub fn flush(&self) -> Result<()> {
        Ok(self.connection.flush()?)
    }

    pub fn close(&self) -> Result<()> {
        self.connection.destroy_window(self.window)?;
        self.flush()
    }
}
