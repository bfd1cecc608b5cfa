//! QB64's rows of frames, the window, the clipboard and dialogs.

use qbide_abi::functions::qb64::window;

use super::syntax::{Extension, extension};
use crate::builtins::{Builtin, Role, function, statement};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    statement("_DISPLAY", &[&window::DISPLAY]),
    statement("_AUTODISPLAY", &[&window::AUTODISPLAY]),
    function("_AUTODISPLAY", &[&window::IS_AUTODISPLAY]),
    extension(Role::Statement, "_LIMIT rate", Extension::Wait(&window::SCHEDULE_FRAME)),
    statement("_FPS {_AUTO|rate}", &[&window::FPS]),
    statement("_TITLE text$", &[&window::SET_TITLE]),
    function("_TITLE$", &[&window::GET_TITLE]),
    statement("_ICON [image], [small_image]", &[&window::ICON]),
    statement(
        "_RESIZE [ON:on=1|OFF:on=0], [_STRETCH:smooth=0|_SMOOTH:smooth=1]",
        &[&window::SET_RESIZE],
    ),
    function("_RESIZE", &[&window::RESIZE]),
    function("_RESIZEWIDTH", &[&window::RESIZE_WIDTH]),
    function("_RESIZEHEIGHT", &[&window::RESIZE_HEIGHT]),
    function("_SCALEDWIDTH", &[&window::SCALED_WIDTH]),
    function("_SCALEDHEIGHT", &[&window::SCALED_HEIGHT]),
    statement(
        "_WINDOWSIZELIMIT [(min_width, min_height)] [-(max_width, max_height)]",
        &[&window::WINDOW_SIZE_LIMIT],
    ),
    statement(
        "_FULLSCREEN [_STRETCH:mode=1|_SQUAREPIXELS:mode=2|_OFF:mode=0|OFF:mode=0], [_SMOOTH:smooth]",
        &[&window::SET_FULLSCREEN],
    ),
    function("_FULLSCREEN", &[&window::GET_FULLSCREEN]),
    function("_SMOOTH", &[&window::IS_SMOOTH]),
    statement(
        "_ALLOWFULLSCREEN [_STRETCH:mode=1|_SQUAREPIXELS:mode=2|_ALL|_OFF:mode=0|OFF:mode=0], \
         [_SMOOTH:smooth|_ALL|_OFF|OFF]",
        &[&window::ALLOW_FULLSCREEN],
    ),
    statement("_SCREENMOVE _MIDDLE", &[&window::SCREEN_CENTER]),
    statement("_SCREENMOVE x, y", &[&window::SCREEN_MOVE]),
    function("_SCREENX", &[&window::SCREEN_X]),
    function("_SCREENY", &[&window::SCREEN_Y]),
    statement("_SCREENHIDE", &[&window::SCREEN_HIDE]),
    function("_SCREENHIDE", &[&window::IS_SCREEN_HIDDEN]),
    statement("_SCREENSHOW", &[&window::SCREEN_SHOW]),
    statement("_SCREENICON", &[&window::SCREEN_ICONIFY]),
    function("_SCREENICON", &[&window::IS_SCREEN_ICONIFIED]),
    function("_SCREENEXISTS", &[&window::SCREEN_EXISTS]),
    function("_WINDOWHASFOCUS", &[&window::WINDOW_HAS_FOCUS]),
    function("_WINDOWHANDLE[(kind)]", &[&window::WINDOW_HANDLE]),
    function("_DESKTOPWIDTH", &[&window::DESKTOP_WIDTH]),
    function("_DESKTOPHEIGHT", &[&window::DESKTOP_HEIGHT]),
    function("_DESKTOPREFRESHRATE", &[&window::DESKTOP_REFRESH_RATE]),
    function("_EXIT", &[&window::EXIT]),
    statement("_CLIPBOARD$ = text$", &[&window::SET_CLIPBOARD]),
    function("_CLIPBOARD$", &[&window::GET_CLIPBOARD]),
    statement("_NOTIFYPOPUP [title$], [message$], [icon$]", &[&window::NOTIFY_POPUP]),
    statement("_MESSAGEBOX [title$], [message$], [icon$]", &[&window::SHOW_MESSAGE]),
    function(
        "_MESSAGEBOX[([title$], [message$], [kind$], [icon$], [button])]",
        &[&window::MESSAGE_BOX],
    ),
    function("_INPUTBOX$[([title$], [message$], [text$])]", &[&window::INPUT_BOX]),
    function("_COLORCHOOSERDIALOG[([title$], [color])]", &[&window::COLOR_DIALOG]),
    function(
        "_OPENFILEDIALOG$[([title$], [path$], [patterns$], [description$], [several])]",
        &[&window::OPEN_FILE_DIALOG],
    ),
    function(
        "_SAVEFILEDIALOG$[([title$], [path$], [patterns$], [description$])]",
        &[&window::SAVE_FILE_DIALOG],
    ),
    function("_SELECTFOLDERDIALOG$[([title$], [path$])]", &[&window::DIRECTORY_DIALOG]),
];
