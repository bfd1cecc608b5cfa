//! The display back ends of the virtual machine: a text stream, terminal cells, sixel, kitty,
//! iTerm2 and an X window; and the decoder of terminal input.
//!
//! A back end only reads the machine, and sends the difference from the previous frame. System
//! calls and `unsafe` code are confined to [`sys`].

#![deny(unsafe_code)]

pub mod decode;
pub mod dialog;
pub mod fit;
pub mod frame;
pub mod lines;
pub mod query;
pub mod screen;
pub mod style;
#[allow(unsafe_code)]
pub mod sys;
pub mod window;
