//! The thread that reads the terminal. It uses the runtime's decoder, since crossterm's types the
//! text of a reply, drops the base layout key, and takes Shift+F3 for a cursor position report.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crossterm::event::Event as Input;
use qbide_display::decode::{Decoder, TerminalEvent};
use qbide_display::frame::TerminalCapabilities;
use qbide_display::query;
use qbide_display::sys::output::is_ready;
use qbide_display::sys::tty;
use qbide_machine::input::{Key, KeyCode, Stroke};
use rustix::event::PollFlags;
use rustix::termios::{SpecialCodeIndex, Termios};
use terminput::{KeyEvent, KeyEventKind};
use terminput_crossterm::{to_crossterm_key, to_crossterm_mouse};

use crate::editor::model::Event;

/// How often input that is meant for another job is polled again.
const SUSPENDED_POLL_INTERVAL: Duration = Duration::from_millis(20);

static ERASE_CHARACTER: OnceLock<u8> = OnceLock::new();
/// Present once the terminal is read, until [`probe_terminal`] takes it.
static PROBE_EVENTS: Mutex<Option<Sender<Event>>> = Mutex::new(None);

/// Records what Backspace sends, from the terminal's `original` attributes.
pub fn set_erase_character(original: &Termios) {
    ERASE_CHARACTER.get_or_init(|| original.special_codes[SpecialCodeIndex::VERASE]);
}

pub fn forward_input(events: Sender<Event>) {
    *PROBE_EVENTS.lock().unwrap() = Some(events.clone());
    thread::spawn(move || {
        let mut decoder = Decoder::for_raw_mode(ERASE_CHARACTER.get().copied().unwrap_or_default());
        let mut scan_codes = HashMap::new();
        loop {
            if !is_ready(rustix::stdio::stdin(), PollFlags::IN, None) {
                continue;
            }
            if tty::is_suspended() {
                thread::sleep(SUSPENDED_POLL_INTERVAL);
                continue;
            }
            match decoder.read() {
                Ok(reports) => {
                    for report in reports {
                        if let TerminalEvent::Key(key, _) = report {
                            report_scan_code(key, &mut scan_codes, &events);
                        }
                        convert_report(report).into_iter().for_each(|event| _ = events.send(event));
                    }
                }
                Err(error) => {
                    return drop(
                        events.send(Event::Terminate(format!("the terminal is gone: {error}"))),
                    );
                }
            }
        }
    });
}

fn convert_report(report: TerminalEvent) -> Option<Event> {
    Some(Event::Input(match report {
        TerminalEvent::Capabilities(abilities) => return Some(Event::Probed(abilities)),
        TerminalEvent::Paste(text) => Input::Paste(text),
        TerminalEvent::Mouse { event, .. } => Input::Mouse(to_crossterm_mouse(event).ok()?),
        TerminalEvent::Key(key, stroke) => {
            let kind =
                if stroke == Stroke::Up { KeyEventKind::Release } else { KeyEventKind::Press };
            Input::Key(to_crossterm_key(
                KeyEvent::new(key.code).modifiers(key.modifiers).kind(kind),
            ))
        }
    }))
}

/// Reports the scan code of `key` if it differs from the one that the editor has for its character.
/// crossterm's events have no field for it.
fn report_scan_code(key: Key, known: &mut HashMap<KeyCode, Option<u8>>, events: &Sender<Event>) {
    let scan_code = Some(key.scan_code).filter(|&it| it != Key::from(key.code).scan_code);
    if known.insert(key.code, scan_code).flatten() != scan_code {
        let _ = events.send(Event::ScanCode(key.code, scan_code));
    }
}

/// Queries the terminal, once. [`Event::Probed`] follows when it replies, and with no capabilities
/// before that if it is slow.
pub fn probe_terminal() {
    let Some(events) = PROBE_EVENTS.lock().unwrap().take() else { return };
    let is_sent = query::send();
    thread::spawn(move || {
        if is_sent {
            thread::sleep(query::REPLY_TIMEOUT);
        }
        let report_none = || drop(events.send(Event::Probed(TerminalCapabilities::default())));
        if is_sent { query::run_if_unanswered(report_none) } else { report_none() }
    });
}
