//! A dialog as a column of controls above a row of buttons, and its key handling.
//!
//! Every dialog is this one type. A command builds it, and gives each button a callback.

use std::rc::Rc;

use crossterm::event::KeyCode;

use crate::editor::config::Key;
use crate::editor::model::Editor;
use crate::editor::widgets::{Field, Item, List, access_letter};

/// What a button does. Its dialog has closed by then; the action may open it again.
pub type Action = Rc<dyn Fn(&mut Editor, Dialog)>;

/// The characters in one row of the ASCII chart.
pub const CHART_COLUMNS: u8 = 32;

pub enum Control {
    Text(String),
    Field(Field),
    Check(bool),
    /// With the rows that it would like.
    List(List, u16),
    /// The code page's characters, with the selected code.
    Chart(u8),
}

pub struct Part {
    pub label: &'static str,
    pub control: Control,
    /// It shares the row of the part before it.
    pub beside: bool,
}

impl Part {
    pub fn is_list(&self) -> bool {
        matches!(self.control, Control::List(..))
    }
}

pub enum Reaction {
    Stay,
    Press(usize),
    Cancel,
}

pub struct Dialog {
    pub title: String,
    /// The columns that it would like for its controls; else as many as its text needs.
    pub width: Option<u16>,
    pub parts: Vec<Part>,
    /// Enter presses the first. One with no action cancels.
    pub buttons: Vec<(&'static str, Option<Action>)>,
    /// Counts through the parts, then the buttons.
    pub focus: usize,
    /// Called after each key or click that leaves it open.
    pub on_change: Option<fn(&mut Editor, &mut Dialog)>,
    pub on_cancel: Option<Action>,
    /// It is about the text at the editor's cursor, which it must not cover.
    pub avoids_cursor: bool,
}

impl Dialog {
    pub fn new(title: impl Into<String>) -> Self {
        let (parts, buttons) = Default::default();
        Self {
            title: title.into(),
            width: None,
            parts,
            buttons,
            focus: 0,
            on_change: None,
            on_cancel: None,
            avoids_cursor: false,
        }
    }

    pub fn message(text: impl Into<String>) -> Self {
        Self::new("").with_text(text).closing_button("OK")
    }

    /// A list to choose from, which typing narrows. `selected` gets the item's index.
    pub fn picker(
        title: impl Into<String>,
        items: impl IntoIterator<Item = Item>,
        selected: impl Fn(&mut Editor, usize) + 'static,
    ) -> Self {
        let list = List::new(items);
        let (width, rows) =
            (list.width().clamp(40, 100) as u16 + 2, list.rows().clamp(5, 25) as u16);
        let pick = move |editor: &mut Editor, dialog: Self| match dialog.list(0).selected() {
            Some(index) => selected(editor, index),
            None => editor.dialogs.push(dialog),
        };
        let dialog = Self::new(title)
            .with_width(width)
            .with_field("&Find:", "")
            .with("", Control::List(list, rows));
        dialog.button("OK", pick).cancel().on_change(|_, dialog| {
            let text = dialog.field(0).to_owned();
            dialog.list_mut(0).filter(&text);
        })
    }

    /// Asks for one line of text.
    pub fn prompt(
        title: &str,
        label: &'static str,
        text: &str,
        answered: impl Fn(&mut Editor, &str) + 'static,
    ) -> Self {
        let dialog = Self::new(title).with_width(56).with_field(label, text);
        dialog.button("OK", move |editor, dialog| answered(editor, dialog.field(0))).cancel()
    }

    pub fn with_width(self, width: u16) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn with(mut self, label: &'static str, control: Control) -> Self {
        self.parts.push(Part { label, control, beside: false });
        self.focus =
            self.parts.iter().take_while(|part| matches!(part.control, Control::Text(_))).count();
        self
    }

    pub fn with_text(self, text: impl Into<String>) -> Self {
        self.with("", Control::Text(text.into()))
    }

    pub fn with_field(self, label: &'static str, text: &str) -> Self {
        self.with(label, Control::Field(Field::new(text)))
    }

    pub fn beside(mut self, label: &'static str, control: Control) -> Self {
        self.parts.push(Part { label, control, beside: true });
        self
    }

    pub fn button(
        mut self,
        label: &'static str,
        action: impl Fn(&mut Editor, Self) + 'static,
    ) -> Self {
        self.buttons.push((label, Some(Rc::new(action))));
        self
    }

    /// A button that does what Esc does.
    pub fn closing_button(mut self, label: &'static str) -> Self {
        self.buttons.push((label, None));
        self
    }

    pub fn cancel(self) -> Self {
        self.closing_button("Cancel")
    }

    pub fn on_change(self, changed: fn(&mut Editor, &mut Self)) -> Self {
        Self { on_change: Some(changed), ..self }
    }

    pub fn on_cancel(self, cancelled: impl Fn(&mut Editor, Self) + 'static) -> Self {
        Self { on_cancel: Some(Rc::new(cancelled)), ..self }
    }

    /// The text of the dialog's `nth` field.
    pub fn field(&self, nth: usize) -> &str {
        self.nth(
            nth,
            |control| if let Control::Field(field) = control { Some(field.text()) } else { None },
        )
    }

    pub fn checked(&self, nth: usize) -> bool {
        self.nth(nth, |control| if let Control::Check(on) = control { Some(*on) } else { None })
    }

    pub fn list(&self, nth: usize) -> &List {
        self.nth(
            nth,
            |control| if let Control::List(list, _) = control { Some(list) } else { None },
        )
    }

    pub fn chart(&self) -> u8 {
        self.nth(0, |control| if let Control::Chart(code) = control { Some(*code) } else { None })
    }

    fn nth<'a, T>(&'a self, nth: usize, of_kind: impl Fn(&'a Control) -> Option<T>) -> T {
        self.parts
            .iter()
            .filter_map(|part| of_kind(&part.control))
            .nth(nth)
            .expect("the dialog was built with it")
    }

    pub fn list_mut(&mut self, nth: usize) -> &mut List {
        self.lists().nth(nth).expect("the dialog was built with it")
    }

    fn lists(&mut self) -> impl Iterator<Item = &mut List> {
        self.parts.iter_mut().filter_map(|part| {
            if let Control::List(list, _) = &mut part.control { Some(list) } else { None }
        })
    }

    pub fn focused(&mut self) -> Option<&mut Control> {
        self.parts.get_mut(self.focus).map(|part| &mut part.control)
    }

    /// The button that Enter presses.
    pub fn default_button(&self) -> usize {
        self.focus.saturating_sub(self.parts.len())
    }

    fn move_focus(&mut self, forward: bool) {
        let count = self.parts.len() + self.buttons.len();
        self.focus = (self.focus + if forward { 1 } else { count - 1 }) % count;
        match self.focused() {
            Some(Control::Text(_)) => self.move_focus(forward),
            Some(Control::Field(field)) => field.select_all(),
            _ => {}
        }
    }

    pub fn handle_key(&mut self, key: Key) -> Reaction {
        if self.handle_control_key(key) {
            return Reaction::Stay;
        }
        let on_button = self.focus >= self.parts.len();
        match key.code {
            KeyCode::Esc => return Reaction::Cancel,
            KeyCode::Enter => return Reaction::Press(self.default_button()),
            KeyCode::Char(' ') if on_button => return Reaction::Press(self.default_button()),
            KeyCode::Char(letter) if !key.control() => return self.handle_access_key(letter),
            KeyCode::Tab => self.move_focus(!key.shift()),
            KeyCode::Down | KeyCode::Right => self.move_focus(true),
            KeyCode::Up | KeyCode::Left => self.move_focus(false),
            _ => {}
        }
        Reaction::Stay
    }

    fn handle_control_key(&mut self, key: Key) -> bool {
        // A picker's field passes navigation keys to its list, so that it keeps the focus.
        let is_navigation =
            matches!(key.code, KeyCode::Up | KeyCode::Down | KeyCode::PageUp | KeyCode::PageDown);
        match self.parts.get_mut(self.focus..).unwrap_or_default() {
            [
                Part { control: Control::Field(_), .. },
                Part { control: Control::List(list, _), .. },
                ..,
            ] if is_navigation => list.handle_key(key),
            [Part { control, .. }, ..] => control.handle_key(key),
            [] => false,
        }
    }

    fn handle_access_key(&mut self, letter: char) -> Reaction {
        let has_it = |label| access_letter(label) == Some(letter.to_ascii_lowercase());
        if let Some(part) = self.parts.iter().position(|part| has_it(part.label)) {
            self.focus = part;
            match &mut self.parts[part].control {
                Control::Check(on) => *on = !*on,
                Control::Field(field) => field.select_all(),
                _ => {}
            }
            return Reaction::Stay;
        }
        self.find_button(letter).map_or(Reaction::Stay, Reaction::Press)
    }

    /// The index of the button whose access letter is `letter`.
    pub fn find_button(&self, letter: char) -> Option<usize> {
        let letter = Some(letter.to_ascii_lowercase());
        self.buttons.iter().position(|(label, _)| access_letter(label) == letter)
    }
}

impl Control {
    fn handle_key(&mut self, key: Key) -> bool {
        match (self, key.plain()) {
            (Self::Field(field), _) => return field.handle_key(key),
            (Self::List(list, _), _) => return list.handle_key(key),
            (Self::Check(on), Some(KeyCode::Char(' '))) => *on = !*on,
            (Self::Chart(code), Some(KeyCode::Left)) => *code = code.wrapping_sub(1),
            (Self::Chart(code), Some(KeyCode::Right)) => *code = code.wrapping_add(1),
            (Self::Chart(code), Some(KeyCode::Up)) => *code = code.wrapping_sub(CHART_COLUMNS),
            (Self::Chart(code), Some(KeyCode::Down)) => *code = code.wrapping_add(CHART_COLUMNS),
            (Self::Chart(code), Some(KeyCode::Char(c))) if c.is_ascii() => *code = c as u8,
            _ => return false,
        }
        true
    }
}
