//! Event traps, and the joystick and light pen, which are always idle.

use std::time::Duration;

use qbide_abi::error::check_range;
use qbide_abi::layout::Label;
use qbide_abi::{BasicError, Result};
use qbide_machine::events::{EventSource, TrapState};

use super::Runtime;
use crate::sys::tick_timer;
use crate::value;

const MAX_KEY_NUMBER: u8 = 31;

pub fn set_handler(runtime: &mut Runtime, source: EventSource, handler: Option<Label>) {
    runtime.console.machine.events.set_handler(source, handler);
}

/// `state` is 0 for OFF, 1 for ON and 2 for STOP.
pub fn set_state(runtime: &mut Runtime, source: EventSource, state: i32) {
    let switch = [TrapState::Off, TrapState::On, TrapState::Stopped][state as usize];
    runtime.console.machine.events.set_state(source, switch, || runtime.console.clock.now());
    if switch != TrapState::Off {
        tick_timer::start();
        value::request_poll();
        if matches!(source, EventSource::Key(_)) {
            runtime.console.take_keyboard();
        }
    }
}

pub fn set_timer_handler(
    runtime: &mut Runtime,
    seconds: f64,
    handler: Option<Label>,
) -> Result<()> {
    if !(f64::MIN_POSITIVE..=86_400.0).contains(&seconds) {
        let reason = "ON TIMER takes more than 0 seconds, and at most 86400";
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason));
    }
    let interval = Duration::from_secs_f64(seconds).max(Duration::from_millis(1));
    runtime.console.machine.events.set_interval(
        EventSource::Timer(0),
        interval,
        runtime.console.clock.now(),
    );
    set_handler(runtime, EventSource::Timer(0), handler);
    Ok(())
}

pub fn set_play_handler(runtime: &mut Runtime, notes: i32, handler: Option<Label>) -> Result<()> {
    runtime.console.machine.events.note_threshold =
        check_range("ON PLAY's count of notes", notes, 1..=32)?;
    set_handler(runtime, EventSource::Play, handler);
    Ok(())
}

pub fn get_key_source(number: i32) -> Result<EventSource> {
    check_range("a key's number", number, 1..=MAX_KEY_NUMBER.into()).map(EventSource::Key)
}

/// Key 0 means every key.
pub fn set_key_state(runtime: &mut Runtime, number: i32, state: i32) -> Result<()> {
    match number {
        0 => (1..=MAX_KEY_NUMBER)
            .for_each(|number| set_state(runtime, EventSource::Key(number), state)),
        _ => return set_numbered_state(runtime, get_key_source(number), state),
    }
    Ok(())
}

/// As [`set_state`], for a `source` whose number may name no trap.
pub fn set_numbered_state(
    runtime: &mut Runtime,
    source: Result<EventSource>,
    state: i32,
) -> Result<()> {
    match source {
        Err(_) if runtime.dialect().ignores_unknown_traps => Ok(()),
        source => source.map(|source| set_state(runtime, source, state)),
    }
}

pub fn set_button_handler(
    runtime: &mut Runtime,
    button: i32,
    handler: Option<Label>,
) -> Result<()> {
    if runtime.dialect().ignores_unknown_traps && button % 2 != 0 {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("the button is 0, 2, 4 or 6"));
    }
    get_button_source(button).map(|source| set_handler(runtime, source, handler))
}

pub fn get_button_source(number: i32) -> Result<EventSource> {
    check_range("a joystick's button", number, 0..=7).map(EventSource::Strig)
}

pub fn get_port_source(number: i32) -> Result<EventSource> {
    check_range("a serial port", number, 1..=4).map(EventSource::Com)
}

/// STICK, STRIG and PEN. `selector` is from 0 to `max_selector`.
pub fn read_idle_device(runtime: &mut Runtime, selector: i32, max_selector: i64) -> Result<i32> {
    check_range::<u8>("the device's argument", selector, 0..=max_selector)?;
    runtime.console.service_pending();
    Ok(0)
}
