//! PRINT, INPUT and the statements of the text screen.

pub mod coco;
pub mod input;
pub mod print;
pub mod screen;
