//! The samples of a sound in the form that `_MEMSOUND` lets a program edit.

use std::iter;

use qbide_machine::sound::Clip;

use crate::value::blocks::{self, Attributes};
use crate::value::get_free_bytes;

#[derive(Clone, Copy)]
pub enum SampleFormat {
    UnsignedByte,
    Integer,
    Single,
}

impl SampleFormat {
    pub fn from_bit_count(bit_count: i32) -> Option<Self> {
        match bit_count {
            8 => Some(Self::UnsignedByte),
            16 => Some(Self::Integer),
            32 => Some(Self::Single),
            _ => None,
        }
    }

    /// The size of a sample, and its TYPE in a `_MEM`.
    fn get_size_and_type_code(self) -> (usize, i64) {
        match self {
            Self::UnsignedByte => (1, 1 + 128 + 1024),
            Self::Integer => (2, 2 + 128),
            Self::Single => (4, 4 + 256),
        }
    }
}

pub struct SampleBuffer {
    /// It never moves, since blocks refer to it.
    pub bytes: Box<[u8]>,
    format: SampleFormat,
    channel_count: usize,
    sample_rate: u32,
}

impl SampleBuffer {
    /// A silent buffer, or `None` if there is not enough memory.
    pub fn new(
        frame_count: usize,
        channel_count: usize,
        format: SampleFormat,
        sample_rate: u32,
    ) -> Option<Self> {
        let size = frame_count * channel_count * format.get_size_and_type_code().0;
        let silence = if let SampleFormat::UnsignedByte = format { 0x80 } else { 0 };
        let allocate =
            || Self { bytes: vec![silence; size].into(), format, channel_count, sample_rate };
        (size <= get_free_bytes() / 2).then(allocate)
    }

    pub fn from_clip(clip: &Clip) -> Option<Self> {
        let channel_count = clip.channel_count.min(2);
        let mut buffer = Self::new(
            clip.frame_count as usize,
            channel_count,
            SampleFormat::Single,
            clip.sample_rate,
        )?;
        let samples = clip.decode_all().flat_map(|frame| frame.into_iter().take(channel_count));
        buffer
            .bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(samples)
            .for_each(|(bytes, sample)| *bytes = sample.to_le_bytes());
        Some(buffer)
    }

    /// A copy of the present samples.
    pub fn to_clip(&self) -> Clip {
        let samples: Vec<_> = match self.format {
            SampleFormat::UnsignedByte => {
                self.bytes.iter().map(|&byte| (i16::from(byte) - 0x80) << 8).collect()
            }
            SampleFormat::Integer => {
                self.bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect()
            }
            SampleFormat::Single => self
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| (f32::from_le_bytes(bytes) * 32768.0) as i16)
                .collect(),
        };
        let frame_count = (samples.len() / self.channel_count) as u64;
        Clip::new(self.sample_rate, self.channel_count, frame_count, Box::new(iter::once(samples)))
    }

    pub fn get_attributes(&self, handle: i32) -> Attributes {
        let (size, type_code) = self.format.get_size_and_type_code();
        Attributes {
            type_code,
            element_size: (size * self.channel_count) as i64,
            image: 0,
            sound: handle,
        }
    }
}

impl Drop for SampleBuffer {
    fn drop(&mut self) {
        let addresses = self.bytes.as_ptr_range();
        blocks::revoke(addresses.start.addr()..addresses.end.addr());
    }
}
