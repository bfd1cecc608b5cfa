//! The text screen.

use crate::function::prelude::*;

declare_functions! {
    screen_functions:
    State CLS(what: Option<i32>) -> Result<()>;
    State CLS_COCO(color: Option<i32>) -> Result<()>;
    State LOCATE(
        row: Option<i32>, column: Option<i32>, visible: Option<i32>, top: Option<i32>, bottom: Option<i32>,
    ) -> Result<()>;
    State COLOR(foreground: Option<i32>, background: Option<i32>, border: Option<i32>) -> Result<()>;
    State SCREEN_WIDTH(columns: Option<i32>, rows: Option<i32>) -> Result<()>;
    State VIEW_PRINT(top: Option<i32>, bottom: Option<i32>) -> Result<()>;
    State CSRLIN() -> i32;
    State POS(dummy: f64) -> i32;
    State POS_OF_TEXT(dummy: &[u8]) -> i32;
    State READ_CELL(row: i32, column: i32, colors: bool) -> Result<i32>;
    State DEFINE_KEY(number: i32, text: &[u8]) -> Result<()>;
    State KEY_LINE(shown: bool) -> ();
    State KEY_LIST() -> Result<()>;
}

/// Whether `function` can expose the screen's contents to the program, or to one that it chains to.
pub fn reads_screen(function: &RuntimeFunction) -> bool {
    use super::memory::{ABSOLUTE, BSAVE, INTERRUPT, INTERRUPTX, PEEK};
    use super::qb64::images::{
        BLIT_IMAGE, COPY_IMAGE, COPY_IMAGE_PAGE, READ_IMAGE_CELL, SAVE_IMAGE,
    };
    use super::system::{CHAIN, CHAIN_WITH, LOAD_RUN, RUN_FILE};
    [&READ_CELL, &PEEK, &BSAVE, &INTERRUPT, &INTERRUPTX, &ABSOLUTE].contains(&function)
        || [&READ_IMAGE_CELL, &COPY_IMAGE, &COPY_IMAGE_PAGE, &BLIT_IMAGE, &SAVE_IMAGE]
            .contains(&function)
        || [&CHAIN, &CHAIN_WITH, &RUN_FILE, &LOAD_RUN].contains(&function)
}
