//! Decoders of images, fonts and sound. They do no I/O, and only an executable that loads such an
//! asset contains them.

#![forbid(unsafe_code)]

pub mod font;
pub mod image;
pub mod sound;
