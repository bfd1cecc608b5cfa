//! QB64's view of the keyboard and the mouse: queues of events, which are separate from the BIOS's
//! buffer and the DOS mouse driver.
//!
//! Every queue is bounded, and drops its oldest event when it is full.

mod controllers;
mod key_events;
mod mouse_events;

use std::collections::VecDeque;

pub use self::controllers::{Controller, ControllerState, Controllers};
use self::key_events::HeldKey;
pub use self::mouse_events::MouseEvent;

const MAX_EVENTS: usize = 4096;

#[derive(Default)]
pub struct Devices {
    /// What `_KEYHIT` returns: a key's code, negated for a release.
    pub key_hits: VecDeque<i32>,
    /// The same events as scan codes, for `_CINP`.
    pub scan_codes: VecDeque<i32>,
    held_keys: Vec<HeldKey>,
    mouse_events: VecDeque<MouseEvent>,
    /// The event that `_MOUSEINPUT` took last.
    pub mouse: MouseEvent,
    /// The position and the buttons after every queued event.
    latest_mouse: MouseEvent,
    /// The pixel from which the next movement is measured.
    pointer_pixel: Option<(i32, i32)>,
    pub controllers: Controllers,
}

fn push_bounded<T>(queue: &mut VecDeque<T>, event: T) {
    if queue.len() == MAX_EVENTS {
        queue.pop_front();
    }
    queue.push_back(event);
}
