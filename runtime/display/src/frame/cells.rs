//! Writes block characters to a terminal, skipping the cells that are unchanged.

use qbide_machine::graphics::Rgb;

use super::{Area, Block};
use crate::screen::move_to;
use crate::style::write_color_parameters;

/// `shown` is empty if the terminal has none of them.
pub fn paint(blocks: &[Block], shown: &[Block], area: Area, true_color: bool, out: &mut Vec<u8>) {
    let (mut next, mut foreground, mut background) = (None, None, None);
    for (index, block) in
        blocks.iter().enumerate().filter(|&(index, block)| shown.get(index) != Some(block))
    {
        if next != Some(index) || index % area.columns == 0 {
            move_to(area.row + index / area.columns, area.column + index % area.columns, out);
        }
        if block.character != ' ' && foreground.replace(block.foreground) != Some(block.foreground)
        {
            write_color(38, block.foreground, true_color, out);
        }
        if background.replace(block.background) != Some(block.background) {
            write_color(48, block.background, true_color, out);
        }
        out.extend(block.character.encode_utf8(&mut [0; 4]).bytes());
        // The terminal may give a letter of another script a width of its own.
        next = (block.character < '\u{2600}').then_some(index + 1);
    }
}

fn write_color(base_code: u8, color: Rgb, true_color: bool, out: &mut Vec<u8>) {
    out.extend(b"\x1B[");
    write_color_parameters(base_code, color, true_color, out);
    out.push(b'm');
}
