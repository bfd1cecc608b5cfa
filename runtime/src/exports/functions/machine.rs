//! The clock, the keyboard and event traps.

use qbide_abi::Result;
use qbide_abi::layout::Label;
use qbide_machine::events::EventSource;

use crate::exports::shim::export_functions;
use crate::library::console::coco;
use crate::library::process::time;
use crate::library::{Runtime, events};

qbide_abi::machine_functions!(export_functions {
    EMPTY_LOOP = |runtime: &mut Runtime, iterations: i64| runtime.console.throttle.add_empty_loop_cost(iterations.max(0) as u64);
    TIMER = Runtime::read_timer;
    TIMER_PRECISE = Runtime::read_precise_timer;
    TIMER_COCO = coco::read_timer;
    SET_TIMER = coco::set_timer;
    DELAY = time::delay;
    DATE = time::format_date;
    TIME = time::format_time;
    SET_DATE = time::set_date;
    SET_TIME = time::set_time;
    SLEEP = time::sleep;

    INKEY = |runtime: &mut Runtime| runtime.console.take_key();
    STICK = |runtime, axis| events::read_idle_device(runtime, axis, 3);
    STRIG = |runtime, button| events::read_idle_device(runtime, button, 7);
    PEN = |runtime, selector| events::read_idle_device(runtime, selector, 9);

    ON_TIMER = events::set_timer_handler;
    ON_PLAY = events::set_play_handler;
    ON_KEY = |runtime, number, label| events::get_key_source(number).map(|key| events::set_handler(runtime, key, label));
    ON_STRIG = events::set_button_handler;
    ON_COM = |runtime, port, label| events::get_port_source(port).map(|port| events::set_handler(runtime, port, label));
    ON_PEN = |runtime, label| events::set_handler(runtime, EventSource::Pen, label);
    ON_UEVENT = |runtime, label| events::set_handler(runtime, EventSource::User, label);

    SWITCH_TIMER = |runtime, state| events::set_state(runtime, EventSource::Timer(0), state);
    SWITCH_PLAY = |runtime, state| events::set_state(runtime, EventSource::Play, state);
    SWITCH_KEY = events::set_key_state;
    SWITCH_STRIG = |runtime, button: Option<i32>, state| {
        button.map_or(Ok(()), |button| events::set_numbered_state(runtime, events::get_button_source(button), state))
    };
    SWITCH_COM = |runtime, port, state| events::set_numbered_state(runtime, events::get_port_source(port), state);
    SWITCH_PEN = |runtime, state| events::set_state(runtime, EventSource::Pen, state);
    SWITCH_UEVENT = |runtime, state| events::set_state(runtime, EventSource::User, state);
    SET_UEVENT = |runtime: &mut Runtime| {
        runtime.console.machine.events.signal(EventSource::User);
        crate::value::request_poll();
    };
});
