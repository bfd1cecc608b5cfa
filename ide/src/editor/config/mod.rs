//! Keys, colours and themes, and the stacks of files that themes and keymaps are read from.

mod key;
mod layers;
mod palette;
mod theme;

pub use key::Key;
pub use layers::{Entry, Kind};
pub use palette::Depth;
pub use theme::{Role, THEMES, Theme};
