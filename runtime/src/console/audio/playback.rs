//! Feeds the sound server from a thread of its own, which reconnects whenever the server is lost.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use qbide_display::sys::signals;
use qbide_machine::sound::{SAMPLE_RATE, Synth, ToneChange};

use super::renderer::Renderer;
use super::server::{LATENCY, Server};

/// How far the samples are kept behind the program's clock, so that no change comes too late.
const TARGET_LAG: Duration = Duration::from_millis(30);
/// Samples that are further behind than this catch up.
const MAX_LAG: Duration = Duration::from_millis(200);
/// A batch without changes only reports the program's clock, and is sent at most this often.
const CLOCK_REPORT_INTERVAL: Duration = Duration::from_millis(50);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(500);

struct Batch {
    changes: Vec<ToneChange>,
    /// The program's clock and the host's when the batch was sent.
    program_time: Duration,
    sent_at: Instant,
}

pub struct Playback {
    batches: Sender<Batch>,
    /// The program's clock from which a batch without changes is sent again.
    next_report_time: Duration,
    /// The last attempt to connect has failed.
    is_unavailable: Arc<AtomicBool>,
}

impl Playback {
    pub fn start(renderer: Renderer, now: Duration) -> Self {
        let last_batch_time = (now, Instant::now());
        let (batches, queue) = mpsc::channel();
        let is_unavailable = Arc::new(AtomicBool::new(false));
        let thread_flag = is_unavailable.clone();
        let spawned =
            signals::spawn(move || Player { queue, renderer, last_batch_time }.run(&thread_flag));
        is_unavailable.fetch_or(spawned.is_err(), Relaxed);
        Self { batches, next_report_time: Duration::ZERO, is_unavailable }
    }

    pub fn play(&mut self, changes: Vec<ToneChange>, now: Duration) {
        if changes.is_empty() && now < self.next_report_time {
            return;
        }
        self.next_report_time = now + CLOCK_REPORT_INTERVAL;
        _ = self.batches.send(Batch { changes, program_time: now, sent_at: Instant::now() });
    }

    /// Waits until the `remaining` sound has been played, if there is a server to play it.
    pub fn finish(self, remaining: Duration) {
        let end = Instant::now() + remaining + TARGET_LAG + LATENCY;
        while Instant::now() < end
            && signals::get_termination_signal().is_none()
            && !self.is_unavailable.load(Relaxed)
        {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

struct Player {
    queue: Receiver<Batch>,
    renderer: Renderer,
    last_batch_time: (Duration, Instant),
}

impl Player {
    /// Returns when the [`Playback`] is dropped.
    fn run(mut self, is_unavailable: &AtomicBool) -> Option<()> {
        loop {
            let server = Server::connect();
            is_unavailable.store(server.is_none(), Relaxed);
            self.receive_batches()?;
            // Skip what was due while there was no server. Taking a sample frees those changes.
            self.synchronize_position();
            self.renderer.synth.next_sample();
            if let Some(mut server) = server {
                // The first request fills the server's buffer, and must end before the present.
                let lag = (Duration::from_secs(server.requested_count.into()) / SAMPLE_RATE)
                    .max(TARGET_LAG);
                let now = self.read_program_clock();
                thread::sleep(lag.saturating_sub(now));
                self.renderer.synth.position = Synth::time_to_position(now.saturating_sub(lag));
                while server.play_frames(&mut self.renderer).is_ok() {
                    self.receive_batches()?;
                    self.synchronize_position();
                }
            }
            thread::sleep(RECONNECT_INTERVAL);
        }
    }

    /// `None` if the [`Playback`] has been dropped.
    fn receive_batches(&mut self) -> Option<()> {
        loop {
            let batch = match self.queue.try_recv() {
                Err(TryRecvError::Empty) => return Some(()),
                batch => batch.ok()?,
            };
            self.last_batch_time = (batch.program_time, batch.sent_at);
            self.renderer.synth.schedule(&batch.changes);
        }
    }

    fn read_program_clock(&self) -> Duration {
        let (program_time, sent_at) = self.last_batch_time;
        program_time + sent_at.elapsed()
    }

    /// The program's clock and the server's drift apart.
    fn synchronize_position(&mut self) {
        let now = self.read_program_clock();
        let get_position = |lag| Synth::time_to_position(now.saturating_sub(lag));
        let position = &mut self.renderer.synth.position;
        if !(get_position(MAX_LAG)..=get_position(Duration::ZERO)).contains(position) {
            *position = get_position(TARGET_LAG);
        }
    }
}
