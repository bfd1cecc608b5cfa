//! Frames, the window, the clipboard and dialogs.

use crate::function::prelude::*;

declare_functions! {
    qb64_window_functions:
    State DISPLAY() -> ();
    State AUTODISPLAY() -> ();
    State IS_AUTODISPLAY() -> bool;
    /// The value of `UPTIME` at which the next frame is due.
    State SCHEDULE_FRAME(rate: f64) -> Result<f64>;
    State FPS(rate: Option<f64>) -> Result<()>;

    State SET_TITLE(text: &[u8]) -> ();
    State GET_TITLE() -> Vec<u8>;
    State ICON(image: Option<i32>, small_image: Option<i32>) -> Result<()>;
    State SET_RESIZE(on: Option<bool>, smooth: Option<bool>) -> ();
    State RESIZE() -> bool;
    State RESIZE_WIDTH() -> i32;
    State RESIZE_HEIGHT() -> i32;
    State SCALED_WIDTH() -> i32;
    State SCALED_HEIGHT() -> i32;
    State WINDOW_SIZE_LIMIT(
        min_width: Option<i32>, min_height: Option<i32>, max_width: Option<i32>, max_height: Option<i32>,
    ) -> ();
    /// `mode` is what `GET_FULLSCREEN` then returns.
    State SET_FULLSCREEN(mode: Option<i32>, smooth: bool) -> ();
    State ALLOW_FULLSCREEN(mode: Option<i32>, smooth: bool) -> ();
    State GET_FULLSCREEN() -> i32;
    State IS_SMOOTH() -> bool;
    State SCREEN_MOVE(x: i32, y: i32) -> ();
    State SCREEN_CENTER() -> ();
    State SCREEN_X() -> i32;
    State SCREEN_Y() -> i32;
    State SCREEN_HIDE() -> ();
    State SCREEN_SHOW() -> ();
    State IS_SCREEN_HIDDEN() -> bool;
    State SCREEN_ICONIFY() -> ();
    State IS_SCREEN_ICONIFIED() -> bool;
    State SCREEN_EXISTS() -> bool;
    State WINDOW_HAS_FOCUS() -> bool;
    State WINDOW_HANDLE(kind: Option<i32>) -> i64;
    State DESKTOP_WIDTH() -> i32;
    State DESKTOP_HEIGHT() -> i32;
    State DESKTOP_REFRESH_RATE() -> i32;
    State EXIT() -> i32;

    State SET_CLIPBOARD(text: &[u8]) -> ();
    State GET_CLIPBOARD() -> Vec<u8>;

    State NOTIFY_POPUP(title: Option<&[u8]>, message: Option<&[u8]>, icon: Option<&[u8]>) -> ();
    State SHOW_MESSAGE(title: Option<&[u8]>, message: Option<&[u8]>, icon: Option<&[u8]>) -> Result<()>;
    State MESSAGE_BOX(
        title: Option<&[u8]>, message: Option<&[u8]>, kind: Option<&[u8]>, icon: Option<&[u8]>,
        button: Option<i32>,
    ) -> Result<i32>;
    State INPUT_BOX(title: Option<&[u8]>, message: Option<&[u8]>, text: Option<&[u8]>) -> Result<Vec<u8>>;
    State COLOR_DIALOG(title: Option<&[u8]>, color: Option<u32>) -> Result<u32>;
    State OPEN_FILE_DIALOG(
        title: Option<&[u8]>, path: Option<&[u8]>, patterns: Option<&[u8]>, description: Option<&[u8]>,
        several: bool,
    ) -> Result<Vec<u8>>;
    State SAVE_FILE_DIALOG(
        title: Option<&[u8]>, path: Option<&[u8]>, patterns: Option<&[u8]>, description: Option<&[u8]>,
    ) -> Result<Vec<u8>>;
    State DIRECTORY_DIALOG(title: Option<&[u8]>, path: Option<&[u8]>) -> Result<Vec<u8>>;
}
