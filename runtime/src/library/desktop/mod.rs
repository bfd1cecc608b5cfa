//! QB64's statements for frames, the window, input devices and dialogs.

pub mod dialogs;
pub mod input;
pub mod window;
