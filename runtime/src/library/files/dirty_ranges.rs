//! The bytes of a file buffer that have been modified and not yet written back.
//!
//! Sequential writes extend one range in constant time. Any other write moves that range to a
//! per-byte map.
//!
//! A flush writes one span, from the first dirty byte to the last. The clean gaps are reread just
//! before, which preserves what another process has written there.

use std::ops::Range;

#[derive(Default)]
pub struct DirtyRanges {
    /// The most recent run of contiguous writes. Most files have no other.
    pub last_run: Range<usize>,
    /// The span of all earlier runs.
    earlier_extent: Range<usize>,
    /// For each byte of the buffer, whether an earlier run covers it.
    is_dirty: Vec<bool>,
}

impl DirtyRanges {
    #[inline(always)]
    pub fn add(&mut self, span: Range<usize>) {
        if span.start != self.last_run.end {
            self.retire_last_run();
            self.last_run.start = span.start;
        }
        self.last_run.end = span.end;
    }

    #[inline(never)]
    fn retire_last_run(&mut self) {
        if !self.last_run.is_empty() {
            if self.is_dirty.len() < self.last_run.end {
                self.is_dirty.resize(self.last_run.end, false);
            }
            self.earlier_extent = self.extent();
            self.is_dirty[self.last_run.clone()].fill(true);
        }
    }

    /// The span from the first dirty byte to the last.
    #[inline]
    pub fn extent(&self) -> Range<usize> {
        match (self.earlier_extent.clone(), self.last_run.clone()) {
            (empty, span) | (span, empty) if empty.is_empty() => span,
            (earlier_extent, last_run) => {
                earlier_extent.start.min(last_run.start)..earlier_extent.end.max(last_run.end)
            }
        }
    }

    pub fn may_have_gaps(&self) -> bool {
        !self.earlier_extent.is_empty()
    }

    /// Copies the clean gaps from `current`, the file's bytes for the extent, and makes
    /// [`Self::last_run`] the whole extent. `current` is shorter if the file ends early.
    pub fn fill_gaps(&mut self, buffer: &mut [u8], current: &[u8]) {
        self.retire_last_run();
        self.last_run = std::mem::take(&mut self.earlier_extent);
        let flags = &mut self.is_dirty[self.last_run.clone()];
        for ((buffered, &stored), &is_modified) in
            buffer[self.last_run.clone()].iter_mut().zip(current).zip(&*flags)
        {
            *buffered = if is_modified { *buffered } else { stored };
        }
        flags.fill(false);
    }
}
