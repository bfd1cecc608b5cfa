//! INP, OUT and WAIT, and the port map that routes each port to a device.

use std::time::Duration;

use qbide_abi::Result;
use qbide_machine::{TIMER_HERTZ, graphics};

use super::memory::to_word;
use crate::library::Runtime;
use crate::library::process::time::split_time;

const TIMER_COUNT: u16 = 0x40;
const TIMER_CONTROL: u16 = 0x43;
const KEYBOARD: u16 = 0x60;
const CLOCK_INDEX: u16 = 0x70;
const CLOCK_DATA: u16 = 0x71;
/// No Sound Blaster is detected, but a program that assumes one polls this port until it is ready.
const SOUND_CARD_BUSY: u16 = 0x22C;
const VIDEO_STATUS: u16 = 0x3DA;
const UNMAPPED_VALUE: u8 = 0xFF;

const BLANK: u8 = 0x01;
const RETRACE: u8 = 0x08;
/// After this many consecutive reads of the video status, a program is taken to be waiting for the
/// retrace.
const STATUS_READ_THRESHOLD: u8 = 16;

#[derive(Default)]
pub struct Ports {
    /// The high byte of the timer's count, after its low byte was read.
    count_high: Option<u8>,
    clock_index: u8,
    status_reads: u8,
    /// The end of the retrace that WAIT has seen last.
    retrace_end: Duration,
}

impl Runtime {
    pub(super) fn read_port(&mut self, port: u16) -> u8 {
        match port {
            TIMER_COUNT => self.read_timer_counter(),
            KEYBOARD => {
                self.console.require_key_releases();
                self.console.poll_keyboard();
                self.console.machine.keyboard.port(self.console.clock.now())
            }
            CLOCK_DATA => self.read_real_time_clock(),
            SOUND_CARD_BUSY => 0,
            VIDEO_STATUS => self.read_video_status(),
            _ => (self.console.machine.graphics.port_in(port))
                .or_else(|| self.console.machine.speaker.port_in(port))
                .unwrap_or(UNMAPPED_VALUE),
        }
    }

    pub(super) fn write_port(&mut self, port: u16, value: u8) {
        self.console.service_pending();
        self.library.ports.status_reads = 0;
        if self.console.machine.graphics.port_out(port, value) {
            self.console.throttle.add_poke_cost();
            return self.console.use_screen();
        }
        match port {
            TIMER_CONTROL => self.library.ports.count_high = None,
            CLOCK_INDEX => self.library.ports.clock_index = value & 0x7F,
            _ => {}
        }
        let now = self.console.now();
        if self.console.machine.speaker.port_out(port, value, now) {
            self.console.audio.consume_changes(&mut self.console.machine.speaker, now);
        }
    }

    fn read_timer_counter(&mut self) -> u8 {
        self.library.ports.count_high.take().unwrap_or_else(|| {
            let pulses = (self.console.poll_clock().as_secs_f64() * f64::from(TIMER_HERTZ)) as u64;
            let [low, high] = (!pulses as u16).to_le_bytes();
            self.library.ports.count_high = Some(high);
            low
        })
    }

    /// The real-time clock, whose registers are binary-coded decimal.
    fn read_real_time_clock(&mut self) -> u8 {
        let ([hours, minutes, seconds], date) =
            (split_time(self.read_wall_clock()), self.console.clock.date());
        to_bcd(match self.library.ports.clock_index {
            0 => seconds,
            2 => minutes,
            4 => hours,
            6 => self.console.clock.weekday() + 1,
            7 => date.day as u8,
            8 => date.month as u8,
            9 => (date.year % 100) as u8,
            0x32 => (date.year / 100) as u8,
            _ => 0,
        })
    }

    /// Horizontal blanking is too short to wait for, so alternate reads report it.
    fn read_video_status(&mut self) -> u8 {
        self.console.service_pending();
        self.console.machine.graphics.reset_flip_flop();
        let (mut now, reads) =
            (self.console.now(), (self.library.ports.status_reads + 1) % STATUS_READ_THRESHOLD);
        self.library.ports.status_reads = reads;
        if reads == 0 {
            now = graphics::next_retrace_edge(now);
            self.console.delay_until(now);
        }
        if graphics::is_retracing(now) { RETRACE | BLANK } else { reads & BLANK }
    }

    /// A machine of the period could not finish a loop iteration within one retrace, so WAIT sees
    /// each retrace once.
    fn wait_for_retrace(&mut self, is_retracing: bool) {
        self.console.service_pending();
        self.console.machine.graphics.reset_flip_flop();
        let mut time = self.console.now();
        if is_retracing {
            time = time.max(self.library.ports.retrace_end);
        }
        if graphics::is_retracing(time) != is_retracing {
            time = graphics::next_retrace_edge(time);
        }
        if is_retracing {
            self.library.ports.retrace_end = graphics::next_retrace_edge(time);
        }
        self.console.delay_until(time);
    }
}

pub(super) fn to_bcd(number: u8) -> u8 {
    number / 10 * 16 + number % 10
}

pub fn read(runtime: &mut Runtime, port: i64) -> Result<i32> {
    Ok(runtime.read_port(to_word(port)?).into())
}

pub fn write(runtime: &mut Runtime, port: i64, value: i32) -> Result<()> {
    runtime.write_port(to_word(port)?, value as u8);
    Ok(())
}

pub fn wait(runtime: &mut Runtime, port: i64, mask: i32, xor_mask: Option<i32>) -> Result<()> {
    let (port, mask, xor_mask) = (to_word(port)?, mask as u8, xor_mask.unwrap_or(0) as u8);
    if (port, mask) == (VIDEO_STATUS, RETRACE) {
        runtime.wait_for_retrace(xor_mask & RETRACE == 0);
        return Ok(());
    }
    while (runtime.read_port(port) ^ xor_mask) & mask == 0 {
        if port != VIDEO_STATUS {
            runtime.console.pace_wait(false);
        }
    }
    Ok(())
}
