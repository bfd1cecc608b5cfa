//! The emulated terminal screen of a run.
//!
//! A worker thread feeds it, so that a program that floods its terminal cannot stall the editor.

use std::num::NonZeroU16;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ratatui::layout::Size;

const SCROLLBACK_ROWS: usize = 5000;

pub struct OutputScreen {
    parser: Mutex<vt100::Parser>,
    is_dirty: AtomicBool,
}

/// The rows and the columns of `size`, each at least 1.
pub fn to_terminal_size(Size { width, height }: Size) -> (NonZeroU16, NonZeroU16) {
    [height, width].map(|cells| NonZeroU16::new(cells).unwrap_or(NonZeroU16::MIN)).into()
}

impl OutputScreen {
    pub fn new(size: Size) -> Self {
        let (rows, columns) = to_terminal_size(size);
        let parser = Mutex::new(vt100::Parser::new(rows, columns, SCROLLBACK_ROWS));
        Self { parser, is_dirty: AtomicBool::new(false) }
    }

    pub fn lock(&self) -> MutexGuard<'_, vt100::Parser> {
        self.parser.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Interprets `bytes`. Returns whether they are the first since [`Self::mark_drawn`].
    pub fn process(&self, bytes: &[u8]) -> bool {
        self.lock().process(bytes);
        !self.is_dirty.swap(true, Ordering::SeqCst)
    }

    pub fn is_dirty(&self) -> bool {
        self.is_dirty.load(Ordering::SeqCst)
    }

    pub fn mark_drawn(&self) {
        self.is_dirty.store(false, Ordering::SeqCst);
    }

    /// Returns whether the size has changed.
    pub fn resize(&self, size: Size) -> bool {
        let ((rows, columns), mut parser) = (to_terminal_size(size), self.lock());
        let has_changed = parser.screen().size() != (rows, columns);
        if has_changed {
            parser.set_size(rows, columns);
        }
        has_changed
    }
}
