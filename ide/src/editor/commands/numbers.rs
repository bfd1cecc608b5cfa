//! Line numbers: supplying the next one, and renumbering.

use qbide_compiler_core::services::{self, Renumbered, Renumbering, line_number};
use qbide_compiler_core::source::LAST_LINE;

use super::{code, is_basic, text};
use crate::editor::model::{Command, Dialog, Editor, FilePosition, is_bare};
use crate::editor::text::{Buffer, Pos, format_count};

pub static COMMANDS: &[Command] = &[text(
    "code.renumber",
    "Renum&ber...",
    "Numbers the lines afresh, and mends every reference to them",
    |editor| editor.when_analysed(prompt_for_renumbering),
)
.when(is_basic)];

/// The number for a new line below `line`: the next ten, or else halfway to the line after it.
/// A lone number among lines that have none is only a label, and starts no numbering.
pub fn next_number(buffer: &Buffer, line: usize) -> Option<u32> {
    let is_filled = |text: &&String| !text.trim().is_empty();
    let (above, below) = (&buffer.lines()[..line], &buffer.lines()[line + 1..]);
    let (last, _) = line_number(buffer.line(line)).filter(|_| !is_bare(buffer.line(line)))?;
    if above.iter().rfind(is_filled).is_some_and(|text| line_number(text).is_none()) {
        return None;
    }
    let round = (last / 10 * 10).saturating_add(10);
    let following = below.iter().find(is_filled).and_then(|text| line_number(text));
    let next = match following {
        Some((next, _)) if next > last && next <= round => last.midpoint(next),
        _ => round,
    };
    (next > last && next <= LAST_LINE).then_some(next)
}

fn prompt_for_renumbering(editor: &mut Editor) {
    let Renumbering { first, from, step } = Renumbering::default();
    let dialog = Dialog::new("Renumber")
        .with_width(40)
        .with_field("&First new number:", &first.to_string())
        .with_field("&Step:", &step.to_string())
        .with_field("From &old number:", &from.to_string());
    editor.dialogs.push(dialog.button("OK", renumber_lines).cancel());
}

fn renumber_lines(editor: &mut Editor, dialog: Dialog) {
    let (text, dialect) =
        (editor.document().buffer().text(), editor.get_dialect(editor.document()));
    let renumbered = match [0, 1, 2].map(|field| dialog.field(field).trim().parse()) {
        [Ok(first), Ok(step), Ok(from)] => {
            services::renumber(&text, dialect, Renumbering { first, from, step })
        }
        _ => Err(format!("Each must be a number from 0 to {LAST_LINE}")),
    };
    let Renumbered { text, undefined } = match renumbered {
        Ok(renumbered) => renumbered,
        Err(reason) => {
            editor.dialogs.push(dialog);
            return editor.alert(reason);
        }
    };
    let count = code::rewrite_lines(editor.document_mut(), &text);
    editor.set_status(format!("Changed {}", format_count(count, "line")));
    if let Some(first) = undefined.first() {
        editor.jump_to_position(&FilePosition {
            pos: Pos::new(first.line, 0),
            ..editor.get_cursor_position()
        });
        editor.alert(format!(
            "{} to a missing line kept the old number. The first, to {}, is at the cursor.",
            format_count(undefined.len(), "reference"),
            first.number
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_line_gets_a_number_between_its_neighbours() {
        let number = |text, line| next_number(&Buffer::new(text), line).unwrap_or(0);
        assert_eq!(
            [number("10 CLS", 0), number("15 CLS\n90 END", 0), number("10 CLS\n\n20 END", 0)],
            [20, 20, 15]
        );
        let none =
            [("10 CLS\n11 END", 0), ("CLS", 0), ("20 ", 0), ("CLS\n10 CLS", 1), ("65529 END", 0)];
        assert_eq!(none.map(|(text, line)| number(text, line)), [0; 5]);
    }
}
