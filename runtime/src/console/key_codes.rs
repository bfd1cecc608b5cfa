//! The codes of the editing keys, as INKEY$ returns them.

pub const CTRL_B: u8 = 2;
pub const CTRL_C: u8 = 3;
pub const CTRL_D: u8 = 4;
pub const CTRL_E: u8 = 5;
pub const CTRL_F: u8 = 6;
pub const BACKSPACE: u8 = 8;
pub const CTRL_K: u8 = 11;
pub const CTRL_L: u8 = 12;
pub const CTRL_N: u8 = 14;
pub const CTRL_R: u8 = 18;
pub const CTRL_T: u8 = 20;
pub const CTRL_U: u8 = 21;
pub const CTRL_W: u8 = 23;
pub const ESCAPE: u8 = 27;
pub const CTRL_BACKSPACE: u8 = 127;

// Extended codes, which follow CHR$(0).
pub const HOME: u8 = 71;
pub const UP: u8 = 72;
pub const LEFT: u8 = 75;
pub const RIGHT: u8 = 77;
pub const END: u8 = 79;
pub const DOWN: u8 = 80;
pub const INSERT: u8 = 82;
pub const DELETE: u8 = 83;
pub const CTRL_LEFT: u8 = 115;
pub const CTRL_RIGHT: u8 = 116;
pub const CTRL_END: u8 = 117;
pub const CTRL_HOME: u8 = 119;
