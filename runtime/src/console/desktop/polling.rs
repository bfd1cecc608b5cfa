//! Fills the event queues from the user's input, and prepares each poll of them. A poll makes no
//! system call: input is read at each tick and during waits.

use qbide_machine::devices::Devices;
use qbide_machine::input::{Key, Stroke};

use crate::console::{Console, OpenFiles};

/// The size of QB64's buffer for INKEY$. A program that reads the event queues may never read that
/// one, and its next INPUT must not receive every key of a game.
const MAX_UNREAD_KEYS: usize = 15;
/// The bits of the shift state for Caps Lock and Num Lock.
const LOCK_BITS: [u8; 2] = [0x40, 0x20];

impl<F: OpenFiles> Console<F> {
    /// Called after the machine has handled the key.
    pub(in crate::console) fn queue_key_event(&mut self, key: Key, stroke: Stroke) {
        self.release_tapped_keys();
        if stroke == Stroke::Up || !self.has_modal_dialog() {
            self.desktop.devices.handle_key(key, stroke, self.machine.charset);
        }
        // A paste consists of taps, and is kept whole.
        if self.desktop.polls_keys && stroke == Stroke::Down {
            let buffer = &mut self.machine.keyboard.buffer;
            buffer.drain(..buffer.len().saturating_sub(MAX_UNREAD_KEYS));
        }
    }

    pub(in crate::console) fn queue_mouse_event(&mut self, position: (f32, f32), buttons: u8) {
        if self.has_modal_dialog() {
            return self.click_dialog(position, buttons);
        }
        self.desktop.devices.handle_mouse(position, buttons, self.machine.get_screen_size());
        let is_off_center = [position.0, position.1].iter().any(|it| (it - 0.5).abs() > 0.25);
        if self.desktop.captures_pointer && is_off_center && self.desktop.has_window() {
            self.move_pointer((0.5, 0.5));
        }
    }

    #[inline]
    fn release_tapped_keys(&mut self) {
        if self.desktop.devices.has_tapped_key() {
            let (now, keyboard) = (self.clock.now(), &mut self.machine.keyboard);
            self.desktop.devices.release_tapped_keys(|scan| keyboard.is_tap_held(scan, now));
        }
    }

    #[inline]
    fn prepare_key_poll(&mut self) {
        self.service_pending();
        self.open_window_for_input();
        if !self.desktop.polls_keys {
            self.desktop.polls_keys = true;
            self.require_key_releases();
        }
        self.release_tapped_keys();
    }

    /// Prepares to take a key event, of which `is_empty` says that there is none.
    #[inline]
    pub fn poll_key_events(&mut self, is_empty: impl Fn(&Devices) -> bool) -> &mut Devices {
        self.prepare_key_poll();
        if !self.key_script.is_empty() && is_empty(&self.desktop.devices) {
            self.poll_keyboard();
        }
        &mut self.desktop.devices
    }

    /// Prepares to ask which keys are held. A scripted key is not typed while the last is held.
    #[inline]
    pub fn poll_held_keys(&mut self) -> &mut Devices {
        self.poll_key_events(|devices| !devices.has_tapped_key())
    }

    /// Prepares to take a mouse event.
    #[inline]
    pub fn poll_mouse_events(&mut self) -> &mut Devices {
        self.service_pending();
        if !self.desktop.polls_mouse && !self.desktop.options.is_hidden {
            self.desktop.polls_mouse = true;
            self.use_mouse();
            self.open_window_for_input();
        }
        self.play_due_steps();
        &mut self.desktop.devices
    }

    /// The pixels or the text cells that the mouse's position counts, and the number of the first.
    #[inline]
    pub fn get_mouse_grid(&self) -> ((usize, usize), i32) {
        match self.machine.get_screen_cell_size() {
            Some(_) => (self.machine.text.size(), 1),
            None => (self.machine.get_screen_size(), 0),
        }
    }

    /// Maps the centre of that pixel or cell to coordinates that are from 0 to 1 on the screen.
    pub fn normalize_mouse_position(&self, x: f64, y: f64) -> (f32, f32) {
        let ((columns, rows), first) = self.get_mouse_grid();
        let normalize =
            |index: f64, count: usize| ((index - f64::from(first) + 0.5) / count as f64) as f32;
        (normalize(x, columns), normalize(y, rows))
    }

    /// Moves the pointer to `position`, from 0 to 1 across and down the screen. Only a window can
    /// move the real one.
    pub fn move_pointer(&mut self, position: (f32, f32)) {
        let size = self.desktop.has_window().then(|| self.machine.get_screen_size());
        self.desktop.devices.move_mouse(position, size);
        self.desktop.options.pointer_position.request(position);
    }

    /// The BIOS's shift state, with the lock keys as the window last reported them.
    pub fn read_lock_state(&mut self) -> u8 {
        self.service_pending();
        let mut state = self.machine.keyboard.shift_state(self.clock.now());
        if let Some(locks) = self.desktop.unread_locks.take() {
            for (bit, is_on) in LOCK_BITS.into_iter().zip(locks) {
                state = if is_on { state | bit } else { state & !bit };
            }
            self.machine.keyboard.set_shift_state(state);
        }
        state
    }
}
