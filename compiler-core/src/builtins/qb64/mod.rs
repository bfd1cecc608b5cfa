//! The rows that only QB64 has, by subject.

mod constant_colors;
pub(super) mod fonts;
pub(super) mod images;
pub(super) mod input;
pub(super) mod memory;
pub(super) mod numbers;
pub(super) mod sound;
pub(super) mod syntax;
pub(super) mod system;
pub(super) mod text;
pub(super) mod timers;
pub(super) mod unavailable;
pub(super) mod window;
