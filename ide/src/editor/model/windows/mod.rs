//! Panes, dialogs and notices: which are open, their geometry and the keyboard focus.

mod dialog;
mod focus;
mod help;
mod hit_regions;
mod layout;
mod notices;
mod panes;
mod viewport;

pub use dialog::*;
pub use help::*;
pub use hit_regions::*;
pub use layout::*;
pub use notices::*;
pub use panes::*;
