//! Scroll bars, and the two ways in which the mouse scrolls.

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};

use super::Canvas;
use crate::editor::config::{Key, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Vertical,
    Horizontal,
}

#[derive(Clone, Copy, Debug)]
pub enum Scroll {
    By(isize),
    /// From 0 at the start to 1 at the end.
    To(f64),
}

impl Scroll {
    /// Where a position between 0 and `last` goes.
    pub fn apply(self, at: usize, last: usize) -> usize {
        match self {
            Self::By(steps) => at.saturating_add_signed(steps).min(last),
            Self::To(fraction) => (fraction * last as f64).round() as usize,
        }
    }

    /// What a key asks of a view that shows `page` rows at a time.
    pub fn of_key(key: Key, page: usize) -> Option<Self> {
        let page = page.max(1) as isize;
        Some(match key.plain()? {
            KeyCode::Up => Self::By(-1),
            KeyCode::Down => Self::By(1),
            KeyCode::PageUp => Self::By(-page),
            KeyCode::PageDown => Self::By(page),
            KeyCode::Home => Self::To(0.0),
            KeyCode::End => Self::To(1.0),
            _ => return None,
        })
    }

    /// What pressing at `at` on the scroll bar in `bar` asks for. A drag only moves the thumb.
    pub fn of_bar(bar: Rect, axis: Axis, at: Position, dragging: bool) -> Self {
        let (offset, length) = match axis {
            Axis::Vertical => (at.y.saturating_sub(bar.y), bar.height),
            Axis::Horizontal => (at.x.saturating_sub(bar.x), bar.width),
        };
        match offset {
            0 if !dragging => Self::By(-1),
            _ if !dragging && offset + 1 == length => Self::By(1),
            _ => Self::To(
                (f64::from(offset.saturating_sub(1)) / f64::from(length.max(4) - 3)).min(1.0),
            ),
        }
    }
}

impl<T> Canvas<'_, T> {
    /// Shows a position between 0 and `last`. A bar with no room for its thumb is left out.
    pub fn scroll_bar(&mut self, bar: Rect, axis: Axis, (at, last): (usize, usize), target: T) {
        let (length, [back, forward]) = match axis {
            Axis::Vertical => (usize::from(bar.height), ["↑", "↓"]),
            Axis::Horizontal => (usize::from(bar.width), ["←", "→"]),
        };
        let Some(travel) = length.checked_sub(3) else { return };
        let thumb = 1 + (at.min(last) * travel + last / 2) / last.max(1);
        for (index, cell) in bar.positions().enumerate() {
            let symbol = match index {
                0 => back,
                _ if index + 1 == length => forward,
                _ if index == thumb => "█",
                _ => "░",
            };
            self.put(cell.x, cell.y, symbol, self.theme[Role::ScrollBar]);
        }
        self.target(bar, target);
    }
}
