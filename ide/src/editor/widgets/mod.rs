//! Reusable screen elements. Each holds what it shows, and knows nothing of the model.

mod canvas;
mod field;
mod list;
mod picture;
mod scroll;

pub use canvas::{Canvas, access_letter, code_page_glyph, label_width, row, without_marker};
pub use field::Field;
pub use list::{Item, List};
pub use picture::PictureView;
pub use scroll::{Axis, Scroll};
