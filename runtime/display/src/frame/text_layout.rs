//! Keeps a frame's text legible among block characters, by drawing it as terminal text.
//!
//! The frame is scaled but characters cannot be, so each row and phrase starts as near to its
//! scaled position as it can without overlapping another.

use qbide_machine::graphics::font;

use super::pixels::COLOR_MASK;
use super::{Area, Frame, TextCell};

/// `pixels` are those of `frame`, in true colour.
pub fn erase_text(frame: &Frame, text_cells: &[TextCell], pixels: &mut [u32]) {
    for text_cell in text_cells {
        for line in frame.cell_pixel_ranges(text_cell.row.into(), text_cell.column.into()) {
            let strokes = pixels[line].iter_mut().filter(|it| **it & COLOR_MASK == text_cell.color);
            strokes.for_each(|pixel| *pixel = text_cell.background);
        }
    }
}

/// The row and column in `area` of each character, when the frame covers `image_area` within it.
pub fn lay_out_text(
    frame: &Frame,
    text_cells: &[TextCell],
    image_area: Area,
    area: Area,
) -> Vec<(usize, usize, TextCell)> {
    let lines: Vec<_> = text_cells.chunk_by(|a, b| a.row == b.row).collect();
    let middle =
        |line: &[TextCell]| usize::from(line[0].row) * frame.glyph_height + frame.glyph_height / 2;
    let spans = lines
        .iter()
        .map(|line| (image_area.row + middle(line) * image_area.rows / frame.height, 1));
    let mut placed = Vec::with_capacity(text_cells.len());
    for (line, row) in lines.iter().zip(resolve_overlaps(spans.collect(), area.rows)) {
        let phrases: Vec<_> =
            line.chunk_by(|a, b| b.column - a.column <= 2).map(insert_spaces).collect();
        let spans = phrases.iter().map(|phrase| {
            let left = usize::from(phrase[0].column) * font::WIDTH;
            (image_area.column + left * image_area.columns / frame.width, phrase.len() + 1)
        });
        for (phrase, start) in
            phrases.iter().zip(resolve_overlaps(spans.collect(), area.columns + 1))
        {
            placed.extend(
                phrase
                    .iter()
                    .zip(start..area.columns)
                    .map(|(&text_cell, column)| (row, column, text_cell)),
            );
        }
    }
    placed.retain(|&(row, ..)| row < area.rows);
    placed
}

fn insert_spaces(phrase: &[TextCell]) -> Vec<TextCell> {
    let mut spaced = Vec::<TextCell>::new();
    for &text_cell in phrase {
        if spaced.last().is_some_and(|last| last.column + 1 < text_cell.column) {
            spaced.push(TextCell { character: ' ', ..text_cell });
        }
        spaced.push(text_cell);
    }
    spaced
}

/// Returns the start of each span, given its preferred start and its length. The spans stay ordered
/// and disjoint, and end by `limit` if they all fit.
fn resolve_overlaps(spans: Vec<(usize, usize)>, limit: usize) -> impl Iterator<Item = usize> {
    let (mut next_free, mut remaining) = (0, spans.iter().map(|&(_, length)| length).sum());
    spans.into_iter().map(move |(start, length)| {
        let start = start.min(limit.saturating_sub(remaining)).max(next_free);
        (next_free, remaining) = (start + length, remaining - length);
        start
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_avoid_each_other_and_the_limit() {
        let starts =
            |spans: &[(usize, usize)]| resolve_overlaps(spans.to_vec(), 10).collect::<Vec<_>>();
        assert_eq!(starts(&[(1, 3), (2, 2), (9, 2)]), [1, 4, 8]);
        assert_eq!(starts(&[(6, 3), (9, 3)]), [4, 7]);
        assert_eq!(starts(&[(2, 8), (5, 8)]), [0, 8]);
    }
}
