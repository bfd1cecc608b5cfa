//! The state of a DOS mouse driver: a position on a virtual screen 640 wide, and click counts.

/// `[x, y]`.
pub type Point = [i16; 2];

/// The number of presses, or releases, of a button since the last query, and the position of the
/// last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clicks {
    pub count: u16,
    pub position: Point,
}

#[derive(Clone, Debug, Default)]
pub struct Mouse {
    position: Point,
    pub buttons: u8,
    /// The minimum and maximum position, for each axis that the program has limited.
    limits: [Option<(i16, i16)>; 2],
    /// Releases, then presses, for each button.
    clicks: [[Clicks; 3]; 2],
    motion: Point,
    /// Presses that the program has not yet read. A terminal may report the release with them.
    unreported_presses: u8,
}

impl Mouse {
    pub fn reset(&mut self, screen: Point) {
        *self = Self { position: screen.map(|size| size / 2), ..Self::default() };
    }

    /// Records a mouse event. `fraction` is the position from 0 to 1 on `screen`, the virtual size.
    pub fn update(&mut self, fraction: [f32; 2], buttons: u8, screen: Point) {
        let before = self.position;
        self.set_position([0, 1].map(|axis| {
            ((fraction[axis] * f32::from(screen[axis])) as i16).clamp(0, screen[axis] - 1)
        }));
        for (axis, motion) in self.motion.iter_mut().enumerate() {
            *motion = motion.wrapping_add(self.position[axis].wrapping_sub(before[axis]));
        }
        for button in (0..3).filter(|button| (buttons ^ self.buttons) >> button & 1 == 1) {
            let clicks = &mut self.clicks[usize::from(buttons >> button & 1)][button];
            *clicks = Clicks { count: clicks.count.wrapping_add(1), position: self.position };
        }
        self.unreported_presses |= buttons & !self.buttons;
        self.buttons = buttons;
    }

    pub fn position(&self) -> Point {
        self.position
    }

    pub fn set_position(&mut self, position: Point) {
        self.position = [0, 1].map(|axis| match self.limits[axis] {
            Some((minimum, maximum)) => position[axis].clamp(minimum, maximum),
            None => position[axis],
        });
    }

    pub fn set_limits(&mut self, axis: usize, ends: [i16; 2]) {
        self.limits[axis] = Some((ends[0].min(ends[1]), ends[0].max(ends[1])));
        self.set_position(self.position);
    }

    /// The buttons that are down, and any whose whole click fell between two calls.
    pub fn take_buttons(&mut self) -> u8 {
        self.buttons | std::mem::take(&mut self.unreported_presses)
    }

    pub fn take_clicks(&mut self, button: usize, presses: bool) -> Clicks {
        let clicks = &mut self.clicks[usize::from(presses)][button.min(2)];
        Clicks { count: std::mem::take(&mut clicks.count), position: clicks.position }
    }

    pub fn take_motion(&mut self) -> Point {
        std::mem::take(&mut self.motion)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Point = [640, 200];

    #[test]
    fn a_quick_click_is_seen_once() {
        let mut mouse = Mouse::default();
        mouse.update([0.5, 0.25], 1, SCREEN);
        mouse.update([1.0, 1.0], 0, SCREEN);
        assert_eq!([mouse.take_buttons(), mouse.take_buttons()], [1, 0]);
        assert_eq!(mouse.take_clicks(0, true), Clicks { count: 1, position: [320, 50] });
        assert_eq!(mouse.take_clicks(0, true).count, 0);
        assert_eq!(mouse.position(), [639, 199]);
    }

    #[test]
    fn the_pointer_stays_inside_its_limits() {
        let mut mouse = Mouse::default();
        mouse.set_limits(0, [200, 100]);
        mouse.update([0.9, 0.5], 0, SCREEN);
        assert_eq!(mouse.position(), [200, 100]);
    }
}
