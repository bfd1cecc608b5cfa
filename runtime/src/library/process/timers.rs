//! QB64's timers, `_DELAY`, and the traps of its game controllers.

use std::time::Duration;

use qbide_abi::error::check_range;
use qbide_abi::layout::Label;
use qbide_abi::{BasicError, Result};
use qbide_machine::events::EventSource;

use super::time::to_duration;
use crate::library::{Runtime, events};

/// The shortest interval of a timer, and the shortest wait while a due trap cannot run.
const MIN_INTERVAL: Duration = Duration::from_millis(1);

/// TIMER, rounded to a multiple of `accuracy` seconds.
pub fn read_rounded_timer(runtime: &mut Runtime, accuracy: f64) -> Result<f64> {
    if accuracy <= 0.0 {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("TIMER's accuracy must be above 0"));
    }
    let steps_per_second = (1.0 / accuracy).min(1e6);
    // An accuracy that was written as a SINGLE, such as .001, is slightly off.
    let is_integral = (steps_per_second / steps_per_second.round() - 1.0).abs() < 1e-6;
    let steps_per_second = if is_integral { steps_per_second.round() } else { steps_per_second };
    Ok((runtime.read_precise_timer() * steps_per_second).round() / steps_per_second)
}

pub fn compute_deadline(runtime: &mut Runtime, seconds: f64) -> Result<f64> {
    if seconds < 0.0 {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("_DELAY takes 0 seconds or more"));
    }
    Ok((runtime.console.now() + to_duration(seconds)).as_secs_f64())
}

/// A trap that is due on entry cannot run, as in an error handler, so the wait does not end at once.
pub fn wait_for_event(runtime: &mut Runtime, deadline: f64) -> bool {
    let (console, deadline) = (&mut runtime.console, to_duration(deadline));
    if console.machine.events.any_due() {
        console.wait_until(deadline.min(console.now() + MIN_INTERVAL));
    }
    console.wait_for(Some(deadline), |console| console.machine.events.any_due())
        && console.now() < deadline
}

pub fn allocate_timer(runtime: &mut Runtime) -> Result<i32> {
    let timer = runtime.console.machine.events.allocate_timer();
    timer.map(Into::into).ok_or_else(|| BasicError::OUT_OF_MEMORY.because("no timer is free"))
}

/// Timer 0 always exists.
fn find_timer(runtime: &Runtime, number: Option<i32>) -> Result<EventSource> {
    let number = number.unwrap_or_default();
    let timer = u16::try_from(number).ok().map(EventSource::Timer);
    timer.filter(|&it| number == 0 || runtime.console.machine.events.has_trap(it)).ok_or_else(
        || {
            BasicError::ILLEGAL_FUNCTION_CALL
                .because(format!("timer {number} is not from _FREETIMER"))
        },
    )
}

pub fn free_timer(runtime: &mut Runtime, number: i32) -> Result<()> {
    if number == 0 {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("timer 0 cannot be freed"));
    }
    let timer = find_timer(runtime, Some(number))?;
    runtime.console.machine.events.remove_trap(timer);
    Ok(())
}

pub fn set_timer_handler(
    runtime: &mut Runtime,
    number: Option<i32>,
    seconds: f64,
    handler: Option<Label>,
) -> Result<()> {
    let (timer, interval) = (find_timer(runtime, number)?, to_duration(seconds).max(MIN_INTERVAL));
    runtime.console.machine.events.set_interval(timer, interval, runtime.console.clock.now());
    events::set_handler(runtime, timer, handler);
    Ok(())
}

/// Unlike QuickBASIC's, a handler that turns its own timer on is not entered again.
pub fn set_timer_state(runtime: &mut Runtime, number: Option<i32>, state: i32) -> Result<()> {
    let timer = find_timer(runtime, number)?;
    events::set_state(runtime, timer, state);
    runtime.console.machine.events.mask_if_running(timer);
    Ok(())
}

/// No controller is ever connected, so the buttons of all of them can share their traps.
fn find_button(button: i32, device: Option<i32>) -> Result<EventSource> {
    check_range::<u8>("a controller's number", device.unwrap_or(1), 1..=255)?;
    let button: u16 = check_range("a controller's button", button, 0..=1023)?;
    Ok(EventSource::Strig(button as u8))
}

pub fn set_button_handler(
    runtime: &mut Runtime,
    button: i32,
    device: Option<i32>,
    handler: Option<Label>,
) -> Result<()> {
    find_button(button, device).map(|button| events::set_handler(runtime, button, handler))
}

pub fn set_button_state(
    runtime: &mut Runtime,
    button: i32,
    device: Option<i32>,
    state: i32,
) -> Result<()> {
    find_button(button, device).map(|button| events::set_state(runtime, button, state))
}
