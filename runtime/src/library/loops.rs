//! The run-time loop stack of the interpreted dialects, for loops that a program enters or leaves
//! irregularly. Searches are linear, from the top.
//!
//! A key identifies the NEXT statements that may close a loop, and a site is the compiler's index
//! of its FOR.

use qbide_abi::{BasicError, Result};

const MAX_FRAMES: usize = 1 << 22;

#[derive(Clone, Copy)]
enum Frame {
    Loop {
        key: i64,
        site: i64,
        end: f32,
        step: f32,
    },
    /// A GOSUB, whose routine may open a loop of the same key without closing its caller's.
    Call {
        site: i64,
    },
}

#[derive(Default)]
pub struct LoopStack(Vec<Frame>);

impl LoopStack {
    fn push(&mut self, frame: Frame) -> Result<()> {
        self.0.push(frame);
        if self.0.len() > MAX_FRAMES { Err(BasicError::OUT_OF_MEMORY) } else { Ok(()) }
    }

    /// Reopening a loop first closes it and the loops inside it.
    pub fn open(&mut self, key: i64, site: i64, end: f32, step: f32) -> Result<()> {
        let nearest = self.0.iter().rposition(|frame| match *frame {
            Frame::Loop { key: other, .. } => other == key,
            Frame::Call { .. } => true,
        });
        if let Some(index) = nearest.filter(|&index| matches!(self.0[index], Frame::Loop { .. })) {
            self.0.truncate(index);
        }
        self.push(Frame::Loop { key, site, end, step })
    }

    /// Finds the innermost loop with `key`, or with any key, closes those inside it, and returns
    /// its site.
    pub fn unwind_to(&mut self, key: Option<i64>) -> Option<i64> {
        let (index, site) =
            self.0.iter().enumerate().rev().find_map(|(index, frame)| match *frame {
                Frame::Loop { key: other, site, .. } if key.is_none_or(|key| key == other) => {
                    Some((index, site))
                }
                _ => None,
            })?;
        self.0.truncate(index + 1);
        Some(site)
    }

    fn get_end_and_step(&self) -> (f32, f32) {
        match self.0.last() {
            Some(&Frame::Loop { end, step, .. }) => (end, step),
            _ => (0.0, 0.0),
        }
    }

    pub fn step(&self) -> f32 {
        self.get_end_and_step().1
    }

    /// Returns false, and closes the innermost loop, if `counter` is past the end or, with a step
    /// of 0, equal to it.
    pub fn test_counter(&mut self, counter: f32) -> bool {
        let (end, step) = self.get_end_and_step();
        let continues = counter.partial_cmp(&end) != step.partial_cmp(&0.0);
        if !continues {
            self.close();
        }
        continues
    }

    pub fn close(&mut self) {
        self.0.pop();
    }

    pub fn push_call(&mut self, site: i64) -> Result<()> {
        self.push(Frame::Call { site })
    }

    /// RETURN closes the loops that its routine has left open.
    pub fn pop_call(&mut self, site: i64) {
        let is_call =
            |frame: &Frame| matches!(*frame, Frame::Call { site: other } if other == site);
        if let Some(index) = self.0.iter().rposition(is_call) {
            self.0.truncate(index);
        }
    }
}
