//! Frames, the window, the clipboard and dialogs.

use qbide_abi::Result;
use qbide_display::window::{Filter, Position};

use crate::console::Desktop;
use crate::exports::shim::export_graphics_functions;
use crate::library::Runtime;
use crate::library::desktop::{dialogs, window};

/// The rate at which frames are shown, whatever the monitor's is.
const REFRESH_RATE: i32 = 60;

/// The desktop's state, after the input that a tick has announced.
fn get_desktop(runtime: &mut Runtime) -> &mut Desktop {
    runtime.console.service_pending();
    &mut runtime.console.desktop
}

qbide_abi::qb64_window_functions!(export_graphics_functions {
    DISPLAY = |runtime: &mut Runtime| runtime.console.present_frame();
    AUTODISPLAY = |runtime: &mut Runtime| runtime.console.resume_auto_display();
    IS_AUTODISPLAY = |runtime| !get_desktop(runtime).is_display_manual;
    SCHEDULE_FRAME = window::schedule_frame;
    FPS = window::set_refresh_rate;

    SET_TITLE = |runtime: &mut Runtime, text| runtime.console.set_title(text);
    GET_TITLE = |runtime| get_desktop(runtime).title.clone();
    ICON = window::set_icon;
    SET_RESIZE = window::set_resizing;
    RESIZE = window::take_resize_event;
    RESIZE_WIDTH = |runtime: &mut Runtime| window::get_window_size(runtime).0 as i32;
    RESIZE_HEIGHT = |runtime: &mut Runtime| window::get_window_size(runtime).1 as i32;
    SCALED_WIDTH = |runtime: &mut Runtime| window::get_scaled_size(runtime).0 as i32;
    SCALED_HEIGHT = |runtime: &mut Runtime| window::get_scaled_size(runtime).1 as i32;
    WINDOW_SIZE_LIMIT = |runtime, min_width, min_height, max_width, max_height| {
        window::limit_window_size(runtime, Option::zip(min_width, min_height), Option::zip(max_width, max_height));
    };
    SET_FULLSCREEN = window::set_full_screen;
    ALLOW_FULLSCREEN = window::allow_full_screen;
    GET_FULLSCREEN = |runtime| get_desktop(runtime).options.full_screen as i32;
    IS_SMOOTH = |runtime| get_desktop(runtime).options.full_screen_filter == Filter::Smooth;
    SCREEN_MOVE = window::move_window;
    SCREEN_CENTER = |runtime| get_desktop(runtime).options.position.request(Position::Centered);
    SCREEN_X = |runtime| get_desktop(runtime).status.position.0;
    SCREEN_Y = |runtime| get_desktop(runtime).status.position.1;
    SCREEN_HIDE = |runtime| get_desktop(runtime).options.is_hidden = true;
    SCREEN_SHOW = |runtime: &mut Runtime| runtime.console.show_screen();
    IS_SCREEN_HIDDEN = |runtime| get_desktop(runtime).options.is_hidden;
    SCREEN_ICONIFY = |runtime| get_desktop(runtime).options.iconify.request(());
    IS_SCREEN_ICONIFIED = |runtime| get_desktop(runtime).status.is_iconified;
    SCREEN_EXISTS = |runtime| !get_desktop(runtime).is_console_only;
    WINDOW_HAS_FOCUS = |runtime| !get_desktop(runtime).status.lacks_focus;
    WINDOW_HANDLE = |runtime, _| i64::from(get_desktop(runtime).status.handle);
    DESKTOP_WIDTH = |runtime: &mut Runtime| runtime.console.get_desktop_size().0 as i32;
    DESKTOP_HEIGHT = |runtime: &mut Runtime| runtime.console.get_desktop_size().1 as i32;
    DESKTOP_REFRESH_RATE = |_| REFRESH_RATE;
    EXIT = window::take_exit_request;

    SET_CLIPBOARD = |runtime: &mut Runtime, text| runtime.console.write_clipboard(text);
    GET_CLIPBOARD = |runtime: &mut Runtime| runtime.console.read_clipboard();

    NOTIFY_POPUP = dialogs::notify;
    SHOW_MESSAGE = |runtime, title, message, icon| {
        dialogs::show_message(runtime, title, message, None, icon, None).map(drop)
    };
    MESSAGE_BOX = dialogs::show_message;
    INPUT_BOX = dialogs::show_input_box;
    COLOR_DIALOG = dialogs::choose_color;
    OPEN_FILE_DIALOG = dialogs::choose_files;
    SAVE_FILE_DIALOG = dialogs::choose_new_file;
    DIRECTORY_DIALOG = dialogs::choose_directory;
});
