//! Routes each event to the model or to a command, and recomputes the derived state afterwards.

mod keys;
mod mouse;
mod notices;
mod program_input;

use crossterm::event::Event as Input;

use crate::editor::model::{Editor, Event, Timer, format_departed_lines};

impl Editor {
    pub fn handle_event(&mut self, event: Event) {
        match event {
            Event::Input(input) if self.is_waiting() => self.queue_input(input),
            Event::Input(Input::Key(key)) => self.on_key(key),
            Event::Input(Input::Paste(text)) => self.on_paste(&text),
            Event::Input(Input::Mouse(mouse)) => self.on_mouse(mouse),
            Event::Input(_) | Event::Terminate(_) => {}
            Event::ScanCode(code, scan_code) => {
                _ = self.keyboard.scan_codes.insert(code, scan_code)
            }
            Event::Probed(abilities) => self.on_probed(abilities),
            Event::Compiler(event) => self.on_compiler_event(event),
            Event::Run(id, event) => self.on_run_event(id, event),
            Event::Disk => self.on_disk_activity(),
            Event::Timer(timer) => self.on_timer(timer),
            Event::WorkerFailed(message) => self.notify_message(message),
        }
    }

    fn on_timer(&mut self, timer: Timer) {
        match timer {
            Timer::Analysis => self.request_analysis(),
            Timer::Build => self.build_if_due(),
            Timer::Diagnostics => self.show_diagnostics(),
            Timer::Recovery => self.store_recovery(),
            Timer::Disk => self.check_disk(|_| {}),
            Timer::Frame => {}
            Timer::OutputFocus => self.on_output_focus_timeout(),
            Timer::Trace => self.on_trace_due(),
            Timer::PauseTimeout => self.on_pause_timeout(),
            Timer::NoticeKey => self.resolve_pending_key(false),
        }
    }

    /// Recomputes all derived state, whatever has changed. It runs after every key, so each step
    /// costs no more than the number of open documents and visible lines unless it has work to do.
    pub fn sync_state(&mut self) {
        if self.sync_documents() {
            self.mark_run_stale();
        }
        format_departed_lines(self);
        self.sync_documents();
        self.sync_recovery();
        self.sync_symbols();
        self.sync_semantics();
        self.sync_breakpoints();
        self.fit_windows();
        self.sync_values();
    }
}
