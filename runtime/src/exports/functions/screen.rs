//! The text screen.

use qbide_abi::Result;

use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::console::{coco, screen};

qbide_abi::screen_functions!(export_functions {
    CLS = Runtime::clear_screen;
    CLS_COCO = coco::clear_screen;
    LOCATE = screen::locate;
    COLOR = screen::set_color;
    SCREEN_WIDTH = screen::resize;
    VIEW_PRINT = screen::set_scrolling_rows;
    CSRLIN = |runtime: &mut Runtime| runtime.console.machine.get_destination_text().position().0 as i32 + 1;
    POS = |runtime, _| screen::get_column(runtime);
    POS_OF_TEXT = |runtime, _| screen::get_column(runtime);
    READ_CELL = screen::read_cell;
    DEFINE_KEY = screen::define_key;
    KEY_LINE = screen::show_key_line;
    KEY_LIST = screen::list_keys;
});
