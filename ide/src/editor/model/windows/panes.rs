//! The panes between the menu bar and the status line, and the division of the rows among them.

use ratatui::layout::Rect;

/// In their order down the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pane {
    Help,
    Watches,
    /// The editor, which gets the rows that the others leave.
    #[default]
    Upper,
    /// The second editor of a split view.
    Lower,
    Errors,
    Immediate,
    Output,
    Variables,
}

impl Pane {
    pub const ALL: [Self; 8] = [
        Self::Help,
        Self::Watches,
        Self::Upper,
        Self::Lower,
        Self::Errors,
        Self::Immediate,
        Self::Output,
        Self::Variables,
    ];

    pub fn is_tree(self) -> bool {
        matches!(self, Self::Watches | Self::Variables)
    }

    pub fn is_editor(self) -> bool {
        matches!(self, Self::Upper | Self::Lower)
    }
}

/// A title and one row.
const MIN_HEIGHT: u16 = 2;
const MIN_EDITOR_HEIGHT: u16 = 5;

#[derive(Default)]
pub struct Panes {
    pub focus: Pane,
    /// The window that had the focus before a program's output took it.
    pub before_output: Pane,
    /// The focused window is the only one.
    pub maximized: bool,
    /// The heights that the user has selected, by pane.
    user_heights: [Option<u16>; Pane::ALL.len()],
}

impl Panes {
    /// Divides `area` among the `open` panes, given the preferred height of each.
    pub fn compute_layout(&self, area: Rect, open: &[(Pane, u16)]) -> Vec<(Pane, Rect)> {
        if self.maximized {
            return vec![(self.focus, area)];
        }
        let height = |&(pane, requested): &(Pane, u16)| match pane {
            Pane::Upper => MIN_EDITOR_HEIGHT,
            _ => self.user_heights[pane as usize]
                .unwrap_or(requested)
                .clamp(MIN_HEIGHT, area.height.max(MIN_HEIGHT)),
        };
        let mut heights: Vec<u16> = open.iter().map(height).collect();
        while heights.iter().sum::<u16>() > area.height {
            // The tallest gives way, but the one with the keyboard may stay twice as tall.
            let weight = |pane| if pane == self.focus { 1 } else { 2 };
            let all = heights.iter_mut().zip(open);
            let tallest = all.max_by_key(|(height, (pane, _))| **height * weight(*pane));
            *tallest.expect("the editor is open").0 -= 1;
        }
        let slack = area.height - heights.iter().sum::<u16>();
        let mut y = area.y;
        let assign_area = |(&(pane, _), height): (&(Pane, u16), u16)| {
            let height = height + if pane == Pane::Upper { slack } else { 0 };
            y += height;
            (pane, Rect { y: y - height, height, ..area })
        };
        open.iter().zip(heights).map(assign_area).collect()
    }

    /// Moves `rows` from pane `from` to pane `to`, as far as both keep their minimum height.
    pub fn transfer(
        &mut self,
        (from, from_area): (Pane, Rect),
        (to, to_area): (Pane, Rect),
        rows: i16,
    ) {
        let slack = |area: Rect| area.height.saturating_sub(MIN_HEIGHT) as i16;
        let rows = rows.clamp(-slack(to_area), slack(from_area));
        self.user_heights[from as usize] = Some(from_area.height.saturating_add_signed(-rows));
        self.user_heights[to as usize] = Some(to_area.height.saturating_add_signed(rows));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_windows_always_fill_the_area_exactly() {
        let open = [(Pane::Help, 30), (Pane::Upper, 0), (Pane::Lower, 9), (Pane::Errors, 3)];
        for height in 0..70 {
            let layout = Panes::default().compute_layout(Rect::new(0, 1, 80, height), &open);
            assert!(layout.windows(2).all(|pair| pair[0].1.bottom() == pair[1].1.y));
            assert_eq!(layout[3].1.bottom(), height + 1);
        }
    }
}
