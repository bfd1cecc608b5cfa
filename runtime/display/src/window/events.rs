//! Turns the window's events into the program's input.

use std::collections::BTreeMap;
use std::time::Instant;

use qbide_machine::input::{Input, Key, KeyCode, Stroke, WindowStatus};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, KeyButMask, Keycode};

use super::compose::DeadKey;
use super::keymap::{Keymap, Symbol, read_locks};
use super::options::Placement;
use super::surface::{INITIAL_SIZE, Surface};
use super::{Mailbox, Result};

/// X's left, middle and right buttons, and the bit that a DOS driver gives each.
const BUTTONS: [(KeyButMask, u8); 3] =
    [(KeyButMask::BUTTON1, 1), (KeyButMask::BUTTON2, 4), (KeyButMask::BUTTON3, 2)];
/// X reports a step of the wheel as a click of one of four buttons, from this one on.
const FIRST_WHEEL_BUTTON: u8 = 4;
/// Right, then down.
const WHEEL_STEPS: [(i8, i8); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

struct KeyboardState<'a, F> {
    report: &'a F,
    /// A key's release reports the same `Key` as its press, even if Shift has changed since.
    held: BTreeMap<Keycode, Key>,
    pending_dead_key: Option<DeadKey>,
}

impl<F: Fn(Input)> KeyboardState<'_, F> {
    fn press_key(&mut self, keycode: Keycode, symbol: Symbol) {
        let key = match (symbol, self.pending_dead_key.take()) {
            (Symbol::Dead(dead_key), pending) => {
                pending.into_iter().for_each(|pending| self.type_accent(pending));
                self.pending_dead_key = (pending != Some(dead_key)).then_some(dead_key);
                return;
            }
            (Symbol::Key(key), Some(pending)) => self.apply_dead_key(pending, key),
            (Symbol::Key(key), None) => key,
        };
        self.held.insert(keycode, key);
        (self.report)(Input::Key { key, stroke: Stroke::Down });
    }

    /// A modifier leaves `dead_key` pending, and any other key that types no text cancels it.
    fn apply_dead_key(&mut self, dead_key: DeadKey, mut key: Key) -> Key {
        match key.code {
            KeyCode::Modifier(..) | KeyCode::CapsLock => self.pending_dead_key = Some(dead_key),
            KeyCode::Char(base) if !key.is_shortcut() => match dead_key.compose(base) {
                Some(composed) => key.code = KeyCode::Char(composed),
                None => self.type_accent(dead_key),
            },
            _ => {}
        }
        key
    }

    fn type_accent(&self, dead_key: DeadKey) {
        let key = KeyCode::Char(dead_key.get_spacing_accent()).into();
        for stroke in [Stroke::Down, Stroke::Up] {
            (self.report)(Input::Key { key, stroke });
        }
    }

    fn release_key(&mut self, keycode: Keycode) -> Option<Key> {
        let key = self.held.remove(&keycode)?;
        (self.report)(Input::Key { key, stroke: Stroke::Up });
        Some(key)
    }

    fn release_all_keys(&mut self) {
        self.pending_dead_key = None;
        while let Some((&keycode, _)) = self.held.first_key_value() {
            self.release_key(keycode);
        }
    }
}

/// Returns when the window is destroyed.
pub fn run_event_loop(
    surface: &Surface,
    mut keymap: Keymap,
    mailbox: &Mailbox,
    report: &impl Fn(Input),
) -> Result<()> {
    let connection = &surface.connection;
    let mut keyboard = KeyboardState { report, held: BTreeMap::new(), pending_dead_key: None };
    let (mut status, mut reported_status) = (WindowStatus::default(), None);
    (status.handle, status.size) = (surface.window, INITIAL_SIZE);
    status.locks = read_locks(connection)?;
    let report_mouse = |position, state, changed| {
        let placement = mailbox.lock_geometry().placement;
        report(make_mouse_input(placement, position, state, changed));
    };
    loop {
        if reported_status.replace(status) != Some(status) {
            report(Input::Window(status));
        }
        match connection.wait_for_event()? {
            Event::KeyPress(event) => {
                if let Some(symbol) = keymap.translate(event.detail, event.state) {
                    keyboard.press_key(event.detail, symbol);
                }
            }
            Event::KeyRelease(event) => {
                let code = keyboard.release_key(event.detail).map(|key| key.code);
                if let Some(KeyCode::CapsLock | KeyCode::NumLock) = code {
                    status.locks = read_locks(connection)?;
                }
            }
            Event::FocusIn(_) => {
                (status.lacks_focus, status.locks) = (false, read_locks(connection)?)
            }
            Event::FocusOut(_) => {
                keyboard.release_all_keys();
                status.lacks_focus = true;
            }
            Event::XkbMapNotify(_) | Event::XkbNewKeyboardNotify(_) => {
                keymap = Keymap::read(connection)?;
            }
            Event::MotionNotify(it) => report_mouse((it.event_x, it.event_y), it.state, 0),
            Event::EnterNotify(it) => report_mouse((it.event_x, it.event_y), it.state, 0),
            Event::ButtonPress(event) if event.detail >= FIRST_WHEEL_BUTTON => {
                let step = WHEEL_STEPS.get(usize::from(event.detail - FIRST_WHEEL_BUTTON));
                step.into_iter().for_each(|&(right, down)| report(Input::Wheel { right, down }));
            }
            Event::ButtonPress(it) | Event::ButtonRelease(it) if it.detail < FIRST_WHEEL_BUTTON => {
                report_mouse((it.event_x, it.event_y), it.state, it.detail);
            }
            Event::ConfigureNotify(event) => {
                record_size(&mut status, (event.width.into(), event.height.into()), mailbox);
                // The event's own position is within the window manager's frame.
                let cookie =
                    connection.translate_coordinates(surface.window, surface.root, 0, 0)?;
                if let Ok(origin) = cookie.reply() {
                    status.position = (origin.dst_x.into(), origin.dst_y.into());
                }
            }
            Event::PropertyNotify(event) if event.atom == surface.atoms.WM_STATE => {
                status.is_iconified = surface.is_iconified().unwrap_or(false);
            }
            Event::Expose(event) if event.count == 0 => mailbox.post(|it| it.is_exposed = true),
            Event::ClientMessage(message)
                if message.data.as_data32()[0] == surface.atoms.WM_DELETE_WINDOW =>
            {
                report(Input::Closed)
            }
            Event::DestroyNotify(_) => {
                keyboard.release_all_keys();
                return Ok(());
            }
            _ => {}
        }
    }
}

/// A new `size` that the drawing thread has not asked for is the user's.
fn record_size(status: &mut WindowStatus, size: (usize, usize), mailbox: &Mailbox) {
    let mut geometry = mailbox.lock_geometry();
    let is_new = std::mem::replace(&mut status.size, size) != size;
    match geometry.requested_sizes.iter().position(|&requested| requested == size) {
        Some(index) => drop(geometry.requested_sizes.drain(..=index)),
        None if is_new => {
            geometry.requested_sizes.clear();
            geometry.user_resize_time = Some(Instant::now());
            status.user_resize_count += 1;
        }
        None => {}
    }
    mailbox.post(|updates| updates.size = Some(size));
}

/// `state` is from before the button numbered `changed` went down or up.
fn make_mouse_input(
    placement: Placement,
    position: (i16, i16),
    state: KeyButMask,
    changed: u8,
) -> Input {
    let (x, y) = placement.normalize_position(position);
    let down = (1..)
        .zip(BUTTONS)
        .filter(|&(number, (mask, _))| state.contains(mask) != (number == changed));
    Input::Mouse { x, y, buttons: down.map(|(_, (_, bit))| bit).sum() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Scaling;

    #[test]
    fn the_mouse_counts_from_the_frame_and_not_its_margins() {
        let scaling = Scaling { width: 10, height: 1, is_smooth: false };
        let placement = Placement { left: 100, top: 0, scaling };
        let right_goes_down = make_mouse_input(placement, (102, 600), KeyButMask::BUTTON1, 3);
        assert_eq!(right_goes_down, Input::Mouse { x: 0.25, y: 1.0, buttons: 3 });
        let left_goes_up = make_mouse_input(placement, (0, 0), KeyButMask::BUTTON1, 1);
        assert_eq!(left_goes_up, Input::Mouse { x: 0.0, y: 0.5, buttons: 0 });
    }
}
