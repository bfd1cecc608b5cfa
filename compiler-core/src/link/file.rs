//! The bytes of an executable, most of which are the image's.

use object::elf::{FileHeader64, ProgramHeader64};
use object::{LittleEndian as LE, pod};

use super::{PAGE, WELL_FORMED};

/// It borrows the image, since copying that would take a fifth of a small program's `run`.
pub struct Executable {
    image: &'static [u8],
    /// The first page, which has the headers.
    head: Vec<u8>,
    tail: Vec<u8>,
    /// Where the tail is in the file.
    tail_offset: usize,
}

impl Executable {
    /// `image`, cut or padded to `length`.
    pub(super) fn new(image: &'static [u8], length: usize) -> Self {
        let tail_offset = length.min(image.len());
        Self {
            image,
            head: image[..PAGE].to_vec(),
            tail: vec![0; length - tail_offset],
            tail_offset,
        }
    }

    /// The file is these, one after another.
    pub fn parts(&self) -> [&[u8]; 3] {
        [&self.head, &self.image[PAGE..self.tail_offset], &self.tail]
    }

    pub(super) fn header(&mut self) -> &mut FileHeader64<LE> {
        pod::from_bytes_mut(&mut self.head).expect(WELL_FORMED).0
    }

    pub(super) fn segments(&mut self) -> &mut [ProgramHeader64<LE>] {
        let (offset, count) =
            (self.header().e_phoff.get(LE) as usize, self.header().e_phnum.get(LE).into());
        pod::slice_from_bytes_mut(&mut self.head[offset..], count).expect(WELL_FORMED).0
    }

    /// Returns where the bytes start.
    pub(super) fn append(&mut self, bytes: &[u8], alignment: usize) -> usize {
        let offset = (self.tail_offset + self.tail.len()).next_multiple_of(alignment);
        self.tail.resize(offset - self.tail_offset, 0);
        self.tail.extend(bytes);
        offset
    }

    /// Changes bytes that were appended.
    pub(super) fn overwrite(&mut self, offset: usize, bytes: &[u8]) {
        self.tail[offset - self.tail_offset..][..bytes.len()].copy_from_slice(bytes);
    }
}
