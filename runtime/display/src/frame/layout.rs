//! Positions a frame in the terminal's grid of cells.

use super::{ASPECT_RATIO, Frame};

/// The size of a cell in a terminal that does not report it.
const DEFAULT_CELL_SIZE: (usize, usize) = (10, 20);

/// A block of a terminal's cells, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub column: usize,
    pub row: usize,
    pub columns: usize,
    pub rows: usize,
    /// The width and height of a cell in pixels, if they are known.
    pub cell: Option<(usize, usize)>,
    /// How many colours a sixel image can have, if the terminal has reported that.
    pub sixel_register_count: Option<usize>,
    /// The aspect ratio of the frame that it shows, unless that is the monitor's.
    pub aspect_ratio: Option<(usize, usize)>,
}

impl Area {
    pub fn with_shape_of(self, frame: &Frame) -> Self {
        Self { aspect_ratio: frame.native_size, ..self }
    }

    pub(super) fn cell_size(self) -> (usize, usize) {
        self.cell.filter(|&(width, height)| width > 0 && height > 0).unwrap_or(DEFAULT_CELL_SIZE)
    }

    /// The largest centred part that has the frame's aspect ratio and is at most `max_width`
    /// pixels wide.
    pub(super) fn fit_to_width(self, max_width: usize) -> Self {
        let (cell_width, cell_height) = self.cell_size();
        let (across, down) = self.aspect_ratio.unwrap_or(ASPECT_RATIO);
        let width = max_width.min(self.columns * cell_width);
        let rows = self.rows.min(width * down / (across * cell_height));
        let columns =
            self.columns.min((rows * cell_height * across / down + cell_width / 2) / cell_width);
        let (column, row) =
            (self.column + (self.columns - columns) / 2, self.row + (self.rows - rows) / 2);
        Self { column, row, columns, rows, ..self }
    }

    /// The part that block characters fill.
    pub fn fit_to_aspect_ratio(self) -> Self {
        self.fit_to_width(usize::MAX)
    }

    pub(super) fn is_empty(self) -> bool {
        self.columns == 0 || self.rows == 0
    }

    /// Maps the centre of a cell to coordinates from 0 to 1 within the area.
    pub fn normalize_position(self, column: usize, row: usize) -> (f32, f32) {
        let normalize = |index: usize, start: usize, count: usize| {
            ((index as f32 + 0.5 - start as f32) / count.max(1) as f32).clamp(0.0, 1.0)
        };
        (normalize(column, self.column, self.columns), normalize(row, self.row, self.rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(columns: usize, rows: usize, cell: Option<(usize, usize)>) -> [usize; 4] {
        let area = Area { columns, rows, cell, ..Area::default() }.fit_to_aspect_ratio();
        [area.column, area.row, area.columns, area.rows]
    }

    #[test]
    fn a_frame_is_centred_and_keeps_its_shape() {
        assert_eq!(fitted(80, 24, None), [8, 0, 64, 24]);
        assert_eq!(fitted(80, 50, Some((8, 16))), [0, 10, 80, 30]);
        assert_eq!(fitted(80, 24, Some((10, 10))), [24, 0, 32, 24]);
        let wide =
            Area { columns: 80, rows: 24, aspect_ratio: Some((800, 200)), ..Area::default() };
        assert_eq!(wide.fit_to_aspect_ratio(), Area { row: 7, rows: 10, ..wide });
        assert_eq!(fitted(1, 0, Some((0, 0))), [0, 0, 0, 0]);
    }
}
