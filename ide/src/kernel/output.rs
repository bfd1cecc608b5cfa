//! What a cell prints, on its way from the program's pipe to the notebook.

use std::io::{self, PipeReader};
use std::time::Duration;

use qbide_machine::charset::Charset;
use tokio::net::unix::pipe::Receiver;
use tokio::time::{Instant, sleep_until};

/// A pipe holds 64 KB, and is emptied this often. So a loop that prints for ever is held to a rate
/// that a browser can take, and its lines travel in batches.
const PERIOD: Duration = Duration::from_millis(20);
const PIPE_SIZE: usize = 64 << 10;

pub struct Output {
    pipe: Receiver,
    /// The start of a character whose end has not come.
    unfinished: Vec<u8>,
    next_batch: Instant,
}

impl Output {
    pub fn new(pipe: PipeReader) -> io::Result<Self> {
        let pipe = Receiver::from_owned_fd(pipe.into())?;
        Ok(Self { pipe, unfinished: Vec::new(), next_batch: Instant::now() })
    }

    /// Waits until there may be a batch to take.
    pub async fn ready(&mut self) {
        sleep_until(self.next_batch).await;
        let _ = self.pipe.readable().await;
        // The batch will empty the pipe, so it is not ready again until more is written.
        let _ = self.pipe.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into()));
        self.next_batch = Instant::now() + PERIOD;
    }

    /// All that has been printed so far. A byte that is not UTF-8 is its glyph, as on the screen.
    pub fn take(&mut self) -> String {
        let (mut bytes, charset) = (std::mem::take(&mut self.unfinished), Charset::default());
        bytes.reserve(PIPE_SIZE);
        // An empty pipe is an error here.
        let _ = rustix::io::read(&self.pipe, rustix::buffer::spare_capacity(&mut bytes));
        self.unfinished = bytes.split_off(bytes.len() - charset.count_incomplete_bytes(&bytes));
        charset.decode_glyphs(charset.glyphs(&bytes))
    }
}
