//! The queue that `_MOUSEINPUT` reads.

use super::{Devices, push_bounded};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MouseEvent {
    /// From 0 to 1 across and down the screen, so that it stays valid when the screen is resized.
    pub position: (f32, f32),
    /// In pixels.
    pub movement: (i32, i32),
    /// 1 left, 2 right, 4 middle.
    pub buttons: u8,
    /// Right, then down.
    pub wheel: (i8, i8),
}

impl MouseEvent {
    /// The pixel or the cell, counted from 0, on a screen that has `columns` by `rows` of them.
    pub fn locate(&self, (columns, rows): (usize, usize)) -> (i32, i32) {
        let locate = |fraction: f32, count: usize| {
            ((fraction * count as f32) as i32).min(count as i32 - 1).max(0)
        };
        (locate(self.position.0, columns), locate(self.position.1, rows))
    }
}

impl Devices {
    /// Queues a movement, and then a change of the buttons. `screen_size` is in pixels.
    pub fn handle_mouse(&mut self, position: (f32, f32), buttons: u8, screen_size: (usize, usize)) {
        let moved = MouseEvent { position, ..self.latest_mouse };
        let (x, y) = moved.locate(screen_size);
        let before = self.pointer_pixel.replace((x, y));
        if before != Some((x, y)) {
            let movement = before.map_or((0, 0), |before| (x - before.0, y - before.1));
            self.queue_mouse_event(MouseEvent { movement, ..moved });
        }
        if buttons != moved.buttons {
            self.queue_mouse_event(MouseEvent { buttons, ..moved });
        }
    }

    pub fn handle_wheel(&mut self, right: i8, down: i8) {
        self.queue_mouse_event(MouseEvent { wheel: (right, down), ..self.latest_mouse });
    }

    /// Queues a jump to `position`, which is not a movement. If the real pointer jumps too, pass the
    /// `screen_size` in pixels.
    pub fn move_mouse(&mut self, position: (f32, f32), screen_size: Option<(usize, usize)>) {
        let event = MouseEvent { position, ..self.latest_mouse };
        self.pointer_pixel = screen_size.map(|size| event.locate(size)).or(self.pointer_pixel);
        self.queue_mouse_event(event);
    }

    /// A movement or a step of the wheel is followed by an event without it, so a program that
    /// empties the queue does not see it again in each frame.
    fn queue_mouse_event(&mut self, event: MouseEvent) {
        self.latest_mouse = MouseEvent { movement: (0, 0), wheel: (0, 0), ..event };
        let at_rest = (event != self.latest_mouse).then_some(self.latest_mouse);
        for event in [event].into_iter().chain(at_rest) {
            push_bounded(&mut self.mouse_events, event);
            self.controllers.set_mouse(event);
        }
    }

    /// The position and the buttons after every queued event.
    pub fn get_latest_mouse(&self) -> MouseEvent {
        self.latest_mouse
    }

    /// `_MOUSEINPUT`
    #[inline]
    pub fn take_mouse_event(&mut self) -> bool {
        self.mouse_events.pop_front().map(|event| self.mouse = event).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_movement_is_followed_by_rest_and_then_the_click() {
        let mut devices = Devices::default();
        devices.handle_mouse((0.0, 0.0), 0, (100, 50));
        devices.handle_mouse((0.255, 1.0), 1, (100, 50));
        let take_event = || {
            let event = devices.take_mouse_event().then_some(devices.mouse)?;
            Some((event.locate((100, 50)), event.movement, event.buttons))
        };
        let expected = [
            ((0, 0), (0, 0), 0),
            ((25, 49), (25, 49), 0),
            ((25, 49), (0, 0), 0),
            ((25, 49), (0, 0), 1),
        ];
        assert_eq!(std::iter::from_fn(take_event).collect::<Vec<_>>(), expected);
    }
}
