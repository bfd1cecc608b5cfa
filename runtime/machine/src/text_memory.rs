//! The text screen as memory at B800: a character and then its attribute, for each cell.

use crate::Machine;
use crate::charset::Glyph;
use crate::text::Cell;

const START: usize = 0xB8000;

impl Machine {
    /// The stride from one page to the next.
    pub fn text_page_bytes(&self) -> usize {
        let (columns, rows) = self.text.size();
        (2 * columns * rows).next_power_of_two()
    }

    /// The page, row and column at an address.
    fn decode_text_address(&self, address: usize) -> Option<(usize, usize, usize)> {
        let offset = address.checked_sub(START).filter(|_| self.graphics.mode().is_none())?;
        let ((columns, rows), page_bytes) = (self.text.size(), self.text_page_bytes());
        let (page, cell) = (offset / page_bytes, offset % page_bytes / 2);
        let is_on_a_page = page < self.text.page_count() && cell < columns * rows;
        is_on_a_page.then(|| (page, cell / columns, cell % columns))
    }

    pub fn is_text_memory(&self, address: usize) -> bool {
        self.decode_text_address(address).is_some()
    }

    /// `None` if the address is not in the current mode's memory.
    #[inline]
    pub fn read_video(&mut self, address: usize) -> Option<u8> {
        self.graphics.peek(address).or_else(|| {
            let (page, row, column) = self.decode_text_address(address)?;
            let cell = self.text.page(page)[row][column];
            Some(if address.is_multiple_of(2) { cell.byte() } else { cell.attribute() })
        })
    }

    pub fn write_text_memory(&mut self, address: usize, value: u8) {
        let Some((page, row, column)) = self.decode_text_address(address) else { return };
        let cell = &mut self.text.page(page)[row][column];
        *cell = match address % 2 {
            0 => Cell::new(Glyph::Byte(value), cell.attribute()),
            _ => Cell::new(cell.glyph(), value),
        };
    }
}
