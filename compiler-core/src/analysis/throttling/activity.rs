//! What a call of each runtime function means for the loop that contains it.

use std::sync::LazyLock;

use qbide_abi::functions::qb64::{fonts, images, input as devices, sound as audio, timers, window};
use qbide_abi::functions::{
    files, graphics, input, interpreted, machine, maths, memory, print, screen, sound, system, text,
};
use qbide_abi::{Effects, RuntimeFunction};
use rustc_hash::FxHashMap;

use crate::hir::{Argument, Expr, ExprKind, Intrinsic};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Activity: u16 {
        /// Polls the keyboard or a pointing device.
        const POLLS_INPUT = 1;
        const POLLS_CLOCK = 1 << 1;
        /// Polls the state of a file or a device, which makes a loop a wait and never a frame.
        const POLLS_STATUS = 1 << 2;
        /// Input has an effect other than ending the loop.
        const STEERS = 1 << 3;
        /// Blocks until input arrives or time has passed.
        const WAITS = 1 << 4;
        /// Draws, or moves the cursor to a computed position.
        const MOVES = 1 << 5;
        /// Moves the cursor to a constant position.
        const LOCATES = 1 << 6;
        const PRINTS = 1 << 7;
        const ERASES = 1 << 8;
        /// Computes something that is not needed in order to wait.
        const WORKS = 1 << 9;
        /// Increments a variable.
        const COUNTS = 1 << 10;
        const ASSIGNS = 1 << 11;
        /// Has an inner loop that works, and neither polls nor has output.
        const COMPUTES = 1 << 12;
        /// Has an inner loop that draws.
        const REDRAWS = 1 << 13;
        /// Reaches a RETURN, or the end of its procedure.
        const RETURNS = 1 << 14;
        /// The result is 0 or the empty string while there is no input.
        const IS_EMPTY_WHEN_IDLE = 1 << 15;

        const POLLS = Self::POLLS_INPUT.bits() | Self::POLLS_CLOCK.bits() | Self::POLLS_STATUS.bits();
        const OUTPUTS = Self::MOVES.bits() | Self::LOCATES.bits() | Self::PRINTS.bits();
    }
}

/// A function that is not listed has no activity, except that a statement works.
static TABLE: &[(Activity, &[&RuntimeFunction])] = &[
    (
        Activity::POLLS_INPUT.union(Activity::IS_EMPTY_WHEN_IDLE),
        &[
            &machine::INKEY,
            &devices::KEYHIT,
            &devices::CONSOLE_INPUT,
            &devices::CINP,
            &devices::MOUSEINPUT,
            &devices::DEVICEINPUT,
        ],
    ),
    (
        Activity::POLLS_INPUT,
        &[
            &machine::STRIG,
            &memory::ABSOLUTE,
            &devices::KEYDOWN,
            &devices::MOUSE_BUTTON,
            &devices::DEVICE_BUTTON,
        ],
    ),
    (
        Activity::POLLS_INPUT.union(Activity::STEERS),
        &[
            &machine::STICK,
            &machine::PEN,
            &devices::MOUSE_X,
            &devices::MOUSE_Y,
            &devices::DEVICE_AXIS,
        ],
    ),
    (
        Activity::POLLS_CLOCK,
        &[
            &machine::TIMER,
            &machine::TIMER_PRECISE,
            &machine::TIMER_COCO,
            &machine::TIME,
            &timers::ROUNDED_TIMER,
            &timers::UPTIME,
            &timers::GET_TICKS,
        ],
    ),
    (
        Activity::POLLS_STATUS,
        &[
            &sound::NOTES_WAITING,
            &audio::IS_SOUND_PLAYING,
            &files::EOF,
            &files::LOC,
            &window::EXIT,
            &window::RESIZE,
            &window::WINDOW_HAS_FOCUS,
        ],
    ),
    (
        Activity::WAITS,
        &[
            &window::SCHEDULE_FRAME,
            &timers::WAIT_FOR_EVENT,
            &machine::SLEEP,
            &machine::DELAY,
            &memory::WAIT,
            &input::INPUT_ASK,
            &input::LINE_INPUT,
        ],
    ),
    (Activity::WAITS.union(Activity::WORKS), &[&input::INPUT_BYTES]),
    (
        Activity::MOVES,
        &[
            &graphics::PSET,
            &graphics::PSET_WHOLE,
            &graphics::LINE,
            &graphics::CIRCLE,
            &graphics::PAINT,
            &graphics::PAINT_TILES,
            &graphics::DRAW,
            &graphics::PALETTE,
            &graphics::PALETTE_USING,
            &graphics::LOW_RESOLUTION,
            &images::PLOT,
            &images::PLOT_WHOLE,
            &images::DRAW_LINE,
            &images::DRAW_ELLIPSE,
            &images::PAINT_IMAGE,
            &images::TILE_IMAGE,
            &images::BLIT_IMAGE,
            &images::MAP_TRIANGLE,
            &images::SET_PALETTE_COLOR,
            &fonts::PRINT_STRING,
            &fonts::PRINT_UNICODE,
        ],
    ),
    (
        Activity::MOVES.union(Activity::ERASES),
        &[
            &graphics::PRESET,
            &graphics::PUT_IMAGE,
            &graphics::PCOPY,
            &images::UNPLOT,
            &images::PUT_SPRITE,
            &images::COPY_IMAGE_PAGE,
        ],
    ),
    (Activity::LOCATES, &[&screen::LOCATE, &print::PRINT_AT, &images::LOCATE_ON_IMAGE]),
    (
        Activity::LOCATES.union(Activity::ERASES),
        &[&screen::CLS, &screen::CLS_COCO, &images::CLEAR_IMAGE],
    ),
    (
        Activity::PRINTS,
        &[
            &print::PRINT_TEXT,
            &print::PRINT_LINE,
            &print::PRINT_NEWLINE,
            &print::PRINT_INTEGER,
            &print::PRINT_SINGLE,
            &print::PRINT_DOUBLE,
            &print::PRINT_ZONE,
            &print::PRINT_TAB,
            &print::PRINT_SPC,
            &print::USING_END,
        ],
    ),
    // Statements that a loop may execute and still only wait.
    (
        Activity::empty(),
        &[
            &window::DISPLAY,
            &devices::KEYCLEAR,
            &images::SET_IMAGE_COLORS,
            &screen::COLOR,
            &sound::BEEP,
            &sound::SOUND,
            &sound::SOUND_COCO,
            &sound::PLAY,
            &maths::RANDOMIZE,
            &maths::RANDOMIZE_GW_INTEGER,
            &maths::RANDOMIZE_GW_FLOAT,
            &graphics::REQUIRE_GRAPHICS,
            &machine::SWITCH_KEY,
            &machine::SWITCH_TIMER,
            &machine::SWITCH_STRIG,
            &machine::SWITCH_PEN,
            &machine::SWITCH_PLAY,
            &memory::DEF_SEG,
            &memory::POKE,
            &memory::OUT,
            &memory::MAP_RECORD,
            &memory::ABSOLUTE_VALUE,
            &memory::ABSOLUTE_VARIABLE,
            &memory::ABSOLUTE_STRING,
            &memory::ABSOLUTE_TEMPORARY,
            &interpreted::LOOP_OPEN,
            &interpreted::LOOP_CLOSE,
            &interpreted::LOOP_CALL,
            &interpreted::LOOP_RETURN,
            &system::TRACE,
        ],
    ),
];

static ACTIVITIES: LazyLock<FxHashMap<&RuntimeFunction, Activity>> = LazyLock::new(|| {
    let rows = TABLE.iter();
    rows.flat_map(|&(activity, functions)| functions.iter().map(move |&it| (it, activity)))
        .collect()
});

pub const KEYBOARD_PORT: i64 = 0x60;

/// The activity of an expression itself, without its operands or the procedure that it calls.
pub fn get_call_activity(call: &Expr) -> Activity {
    let (function, arguments) = match &call.kind {
        ExprKind::Runtime(function, _) if function.effects == Effects::Pure => {
            return Activity::empty();
        }
        ExprKind::Runtime(function, arguments) => (*function, &arguments[..]),
        ExprKind::Native(..) => return Activity::WORKS,
        _ => return Activity::empty(),
    };
    let unlisted = if function.result.is_none() { Activity::WORKS } else { Activity::empty() };
    let activity = ACTIVITIES.get(function).copied().unwrap_or(unlisted);
    if activity == Activity::PRINTS {
        get_print_activity(arguments)
    } else if activity == Activity::LOCATES {
        get_locate_activity(arguments)
    } else if activity == Activity::MOVES && draws_in_background_color(function, arguments) {
        activity | Activity::ERASES
    } else {
        get_hardware_activity(function, get_constant(arguments.first())).unwrap_or(activity)
    }
}

/// The value of an `argument` that is a numeric literal.
pub fn get_constant(argument: Option<&Argument>) -> Option<i64> {
    let Argument::Value(value) = argument? else { return None };
    get_literal(value).map(|number| number as i64)
}

pub fn get_literal(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Integer(number) => Some(*number as f64),
        ExprKind::Float(number) => Some(*number),
        ExprKind::Convert(operand) => get_literal(operand),
        _ => None,
    }
}

/// The first of the `arguments` is the file.
fn get_print_activity(arguments: &[Argument]) -> Activity {
    match arguments {
        [Argument::Omitted, Argument::Value(value)] if is_blank(value) => {
            Activity::PRINTS | Activity::ERASES
        }
        [Argument::Omitted, ..] => Activity::PRINTS,
        _ => Activity::WORKS,
    }
}

fn is_blank(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::String(bytes) => !bytes.is_empty() && bytes.iter().all(|&byte| byte == b' '),
        ExprKind::Intrinsic(Intrinsic::Chr, code) => get_literal(&code[0]) == Some(b' '.into()),
        ExprKind::Runtime(function, _) => **function == text::SPACE,
        _ => false,
    }
}

/// The first two `arguments` are the position.
fn get_locate_activity(arguments: &[Argument]) -> Activity {
    let position = arguments.iter().take(2).flat_map(Argument::expressions);
    let get_activity = |coordinate| match get_literal(coordinate) {
        Some(_) => Activity::LOCATES,
        None => Activity::MOVES,
    };
    position.map(get_activity).collect()
}

fn draws_in_background_color(function: &RuntimeFunction, arguments: &[Argument]) -> bool {
    let index = function.parameters.iter().position(|parameter| parameter.name == "color");
    index.is_some_and(|index| get_constant(arguments.get(index)) == Some(0))
}

/// For the functions whose meaning depends on an `address`: an offset, a port or an interrupt. The
/// segment is not known, so an offset is matched in both usual segments of the BIOS's data.
fn get_hardware_activity(function: &RuntimeFunction, address: Option<i64>) -> Option<Activity> {
    Some(if *function == memory::PEEK {
        match address? & !0x400 {
            0x17 | 0x18 | 0x1A | 0x1C => Activity::POLLS_INPUT,
            0x6C..=0x6F => Activity::POLLS_CLOCK,
            _ => return None,
        }
    } else if *function == memory::INP {
        match address {
            Some(KEYBOARD_PORT | 0x64 | 0x201) => Activity::POLLS_INPUT,
            Some(0x40 | 0x71) => Activity::POLLS_CLOCK,
            // The runtime itself waits for the retrace.
            Some(0x3DA) => Activity::WAITS,
            _ => return None,
        }
    } else if *function == memory::POKE && address.is_none()
        || *function == memory::OUT && matches!(address?, 0x3C0..=0x3DF)
    {
        Activity::MOVES
    } else if *function == memory::INTERRUPT || *function == memory::INTERRUPTX {
        match address? {
            0x10 => Activity::MOVES,
            0x15 | 0x28 | 0x2F => Activity::WAITS,
            0x16 => Activity::POLLS_INPUT,
            0x1A => Activity::POLLS_CLOCK,
            0x33 => Activity::POLLS_INPUT | Activity::STEERS,
            _ => return None,
        }
    } else {
        return None;
    })
}
