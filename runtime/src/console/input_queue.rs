//! The queue of input events from other threads to the program's thread. Each push sets the wake-up
//! eventfd, which ends a blocking poll.

use std::sync::Mutex;

use qbide_machine::input::Input;

use crate::sys::poll::{reset_wake_fd, set_wake_fd};

static INPUTS: Mutex<Vec<Input>> = Mutex::new(Vec::new());

pub fn push(input: Input) {
    INPUTS.lock().into_iter().for_each(|mut inputs| inputs.push(input));
    set_wake_fd();
}

/// Resets the eventfd first, so that a concurrent [`push`] is never left without a wake-up.
pub fn take_all() -> Vec<Input> {
    reset_wake_fd();
    INPUTS.lock().map(|mut inputs| std::mem::take(&mut *inputs)).unwrap_or_default()
}
