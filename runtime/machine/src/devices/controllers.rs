//! The keyboard and the mouse as the numbered devices of `_DEVICEINPUT`, with buttons, axes and
//! wheels.

use std::collections::VecDeque;

use super::{MouseEvent, push_bounded};
use crate::input::{Key, KeyCode, ModifierDirection, ModifierKeyCode};

const KEYBOARD: usize = 0;
const MOUSE: usize = 1;
/// Added to the scan code of a key that the PC prefixes with E0h.
const EXTENDED_KEY_OFFSET: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ControllerState {
    buttons: [u64; 8],
    /// From -1 to 1.
    pub axes: [f32; 2],
    pub wheels: [f32; 4],
}

impl ControllerState {
    /// `index` counts from 0.
    pub fn is_pressed(&self, index: usize) -> bool {
        self.buttons[index / 64] >> (index % 64) & 1 == 1
    }

    fn set_pressed(&mut self, index: usize, is_pressed: bool) {
        let (word, shift) = (&mut self.buttons[index / 64], index % 64);
        *word = *word & !(1 << shift) | u64::from(is_pressed) << shift;
    }
}

#[derive(Default)]
pub struct Controller {
    pub name: &'static str,
    pub button_count: usize,
    pub axis_count: usize,
    pub wheel_count: usize,
    /// The state after the event that was taken last, and before it.
    pub current: ControllerState,
    pub previous: ControllerState,
    latest: ControllerState,
    /// Each with its serial number among the events of all controllers.
    events: VecDeque<(u64, ControllerState)>,
}

pub struct Controllers {
    pub all: [Controller; 2],
    /// The index of the one that the last `_DEVICEINPUT` read.
    pub selected: Option<usize>,
    event_count: u64,
}

impl Default for Controllers {
    fn default() -> Self {
        let keyboard =
            Controller { name: "[KEYBOARD][BUTTON]", button_count: 512, ..Controller::default() };
        let (name, button_count, axis_count, wheel_count) =
            ("[MOUSE][BUTTON][AXIS][WHEEL]", 8, 2, 4);
        let mouse =
            Controller { name, button_count, axis_count, wheel_count, ..Controller::default() };
        Self { all: [keyboard, mouse], selected: None, event_count: 0 }
    }
}

impl Controllers {
    pub(super) fn set_key(&mut self, key: Key, is_down: bool) {
        let is_extended = match key.code {
            KeyCode::Modifier(ModifierKeyCode::Shift, _) | KeyCode::KeypadBegin => false,
            KeyCode::Modifier(_, side) => side == ModifierDirection::Right,
            // From Home to Delete.
            _ => (71..=83).contains(&key.scan_code),
        };
        let offset = if is_extended { EXTENDED_KEY_OFFSET } else { 0 };
        let mut state = self.all[KEYBOARD].latest;
        state.set_pressed(usize::from(key.scan_code) + offset, is_down);
        self.queue_state(KEYBOARD, state);
    }

    pub(super) fn set_mouse(
        &mut self,
        MouseEvent { position, movement, buttons, wheel }: MouseEvent,
    ) {
        let mut state = ControllerState {
            axes: [position.0, position.1].map(|fraction| 2.0 * fraction - 1.0),
            wheels: [movement.0 as f32, movement.1 as f32, wheel.1.into(), wheel.0.into()],
            ..ControllerState::default()
        };
        // Here the middle button precedes the right one.
        for (index, bit) in [1, 4, 2].into_iter().enumerate() {
            state.set_pressed(index, buttons & bit != 0);
        }
        self.queue_state(MOUSE, state);
    }

    fn queue_state(&mut self, index: usize, state: ControllerState) {
        let controller = &mut self.all[index];
        if std::mem::replace(&mut controller.latest, state) != state {
            self.event_count += 1;
            push_bounded(&mut controller.events, (self.event_count, state));
        }
    }

    /// The index of the controller with the oldest event.
    pub fn find_oldest_event(&self) -> Option<usize> {
        let get_first = |index: usize| Some((self.all[index].events.front()?.0, index));
        (0..self.all.len()).filter_map(get_first).min().map(|(_, index)| index)
    }
}

impl Controller {
    /// Makes the oldest event current. Returns false if there is none.
    pub fn take_event(&mut self) -> bool {
        let Some((_, state)) = self.events.pop_front() else { return false };
        self.previous = std::mem::replace(&mut self.current, state);
        true
    }
}
