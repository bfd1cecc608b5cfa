//! QB64's rows of the keyboard, the mouse and the numbered devices.

use qbide_abi::functions::qb64::input;

use crate::builtins::{Builtin, function, statement};

pub(in crate::builtins) static ROWS: &[Builtin] = &[
    function("_KEYHIT", &[&input::KEYHIT]),
    function("_KEYDOWN(code)", &[&input::KEYDOWN]),
    statement("_KEYCLEAR [buffer]", &[&input::KEYCLEAR]),
    function("_CONSOLEINPUT", &[&input::CONSOLE_INPUT]),
    function("_CINP[(signed)]", &[&input::CINP]),
    function("_CAPSLOCK", &[&input::IS_CAPS_LOCK_ON]),
    function("_NUMLOCK", &[&input::IS_NUM_LOCK_ON]),
    function("_SCROLLLOCK", &[&input::IS_SCROLL_LOCK_ON]),
    statement("_CAPSLOCK {ON:on=1|OFF:on=0|_TOGGLE} :bit=64", &[&input::SET_LOCK]),
    statement("_NUMLOCK {ON:on=1|OFF:on=0|_TOGGLE} :bit=32", &[&input::SET_LOCK]),
    statement("_SCROLLLOCK {ON:on=1|OFF:on=0|_TOGGLE} :bit=16", &[&input::SET_LOCK]),
    function("_MOUSEINPUT", &[&input::MOUSEINPUT]),
    function("_MOUSEX", &[&input::MOUSE_X]),
    function("_MOUSEY", &[&input::MOUSE_Y]),
    function("_MOUSEBUTTON(number)", &[&input::MOUSE_BUTTON]),
    function("_MOUSEWHEEL[(horizontal)]", &[&input::MOUSE_WHEEL]),
    function("_MOUSEMOVEMENTX", &[&input::MOUSE_MOVEMENT_X]),
    function("_MOUSEMOVEMENTY", &[&input::MOUSE_MOVEMENT_Y]),
    statement("_MOUSEMOVE x, y", &[&input::MOUSE_MOVE]),
    statement("_MOUSEHIDE [_HIDE|_DISABLE:captures]", &[&input::MOUSE_HIDE]),
    statement("_MOUSESHOW [style$]", &[&input::MOUSE_SHOW]),
    function("_MOUSEHIDDEN", &[&input::IS_MOUSE_HIDDEN]),
    function("_MOUSEDISABLED", &[&input::IS_MOUSE_DISABLED]),
    function("_DEVICES", &[&input::DEVICE_COUNT]),
    function("_DEVICE$[(device)]", &[&input::DEVICE_NAME]),
    function("_DEVICEINPUT[(device)]", &[&input::DEVICEINPUT]),
    function("_LASTBUTTON[(device)]", &[&input::LAST_BUTTON]),
    function("_LASTAXIS[(device)]", &[&input::LAST_AXIS]),
    function("_LASTWHEEL[(device)]", &[&input::LAST_WHEEL]),
    function("_BUTTON[(number)]", &[&input::DEVICE_BUTTON]),
    function("_BUTTONCHANGE[(number)]", &[&input::DEVICE_BUTTON_CHANGE]),
    function("_AXIS[(number)]", &[&input::DEVICE_AXIS]),
    function("_WHEEL[(number)]", &[&input::DEVICE_WHEEL]),
];
