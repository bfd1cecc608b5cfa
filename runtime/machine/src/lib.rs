//! The virtual PC that statements act on: screen, keyboard, mouse, sound and event traps.
//!
//! Nothing here does I/O or reads a clock. Display back ends only read the machine, so PRINT,
//! SCREEN() and PEEK agree with each other on every display, and with none.

#![forbid(unsafe_code)]

pub mod address;
pub mod charset;
pub mod cpu;
pub mod devices;
pub mod events;
pub mod graphics;
pub mod images;
pub mod input;
mod key_line;
pub mod keyboard;
mod keys;
pub mod mouse;
pub mod screen;
pub mod sound;
mod teletype;
pub mod text;
mod text_memory;
mod video;

use std::time::Duration;

use charset::Charset;
use events::{EventSource, Events};
use graphics::font::LoadedGlyphs;
use graphics::{Graphics, Mode};
use images::Images;
use input::{Key, Stroke};
use keyboard::Keyboard;
use mouse::Mouse;
use qbide_abi::dialect::{Dialect, Platform};
use qbide_abi::manifest::Manifest;
use sound::Speaker;
use text::TextScreen;

/// The input clock of the programmable interval timer, which it divides to make a tone.
pub const TIMER_HERTZ: f32 = 1_193_182.0;
/// One period of the PC's 18.2 Hz timer.
pub const TIMER_TICK: Duration = Duration::from_nanos(54_925_493);

/// How often a waiting program polls the serial ports that ON COM traps.
const SERIAL_POLL_INTERVAL: Duration = Duration::from_millis(10);
const COCO_ROWS: usize = 16;

pub struct Machine {
    pub dialect: Dialect,
    /// The program has used something that only the Tandy 1000 and the PCjr have.
    pub is_tandy: bool,
    pub charset: Charset,
    pub text: TextScreen,
    pub graphics: Graphics,
    pub images: Images,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub speaker: Speaker,
    pub events: Events,
}

impl Machine {
    pub fn new(manifest: &Manifest) -> Self {
        let mut machine = Self {
            dialect: manifest.dialect,
            is_tandy: false,
            charset: Charset::new(manifest.code_page, manifest.strings),
            text: TextScreen::default(),
            graphics: Graphics::default(),
            images: Images::default(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            speaker: Speaker::default(),
            events: Events::default(),
        };
        machine.graphics.loaded_glyphs = LoadedGlyphs::new(manifest.code_page);
        let config = manifest.dialect.config();
        if config.has_command_keys {
            machine.keyboard.define_commands();
        }
        if config.platform == Platform::Tandy8Bit {
            machine.text.set_size(if manifest.is_trs80 { 64 } else { 32 }, COCO_ROWS, 1);
            machine.text.view = Some(0..COCO_ROWS);
        }
        machine
    }

    /// Resets what CLEAR and RUN reset. The screen stays as it is.
    pub fn restart(&mut self) {
        self.events = Events::default();
    }

    /// Resets the screen to a size that `mode` supports. The colours are kept if it stays in text
    /// mode.
    pub fn resize(&mut self, mode: Option<&'static Mode>, columns: usize, rows: usize) {
        let kept =
            (mode.is_none() && self.graphics.mode().is_none()).then_some(self.text.attribute);
        self.set_video_mode(mode);
        let attribute = kept.unwrap_or(self.text.attribute);
        let view = self.text.view.is_some().then_some(0..rows);
        self.text.set_size(columns, rows, self.text.page_count());
        (self.text.attribute, self.text.view) = (attribute, view);
        if let Some(height) = mode.and_then(|mode| mode.glyph_height(rows)) {
            self.graphics.set_glyph_height(height);
        }
        self.describe_video_mode();
        self.draw_key_line();
    }

    /// The BIOS number of the current video mode.
    pub fn bios_mode(&self) -> u8 {
        let text_mode = if self.text.size().0 == 40 { 1 } else { 3 };
        self.graphics.mode().map_or(text_mode, |mode| mode.bios)
    }

    /// Signals the timed events that are due at `now`.
    pub fn advance(&mut self, now: Duration) {
        self.events.advance(now, self.speaker.count_queued_notes(now));
    }

    /// The earliest time at which a timed event can occur.
    pub fn next_event_time(&self, now: Duration) -> Option<Duration> {
        let traps_play = self.events.has_armed_trap(|source| source == EventSource::Play);
        let next_note = self.speaker.next_note_end(now).filter(|_| traps_play);
        let traps_port = self.events.has_armed_trap(|source| matches!(source, EventSource::Com(_)));
        let next_poll = traps_port.then_some(now + SERIAL_POLL_INTERVAL);
        next_note.into_iter().chain(next_poll).chain(self.events.timer_deadline()).min()
    }

    /// The size of the screen in the mouse driver's units.
    pub fn mouse_screen_size(&self) -> mouse::Point {
        let height = self.graphics.mode().map_or(self.text.size().1 * 8, |mode| mode.height);
        [640, height as i16]
    }

    /// Handles a press or a release. An armed trap for `key` consumes it.
    pub fn handle_key(&mut self, key: Key, stroke: Stroke, now: Duration) {
        let scan = key.scan_code;
        self.keyboard.record_stroke(key, scan, stroke, now);
        if stroke == Stroke::Up {
            return;
        }
        let mut traps = self.keyboard.trap_numbers(scan);
        if !traps.any(|number| self.events.signal(EventSource::Key(number))) {
            self.keyboard.buffer_key(key, scan, self.charset);
        }
    }
}
