//! Maps a key, or a chord of two keys, to a command. A look-up is a linear search of the bindings.

use crate::editor::config::Key;
use crate::editor::model::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Editing,
    /// A running program has the keyboard, and gets every key that is not bound here.
    Running,
}

pub struct Binding {
    pub context: Context,
    pub first: Key,
    pub second: Option<Key>,
    /// `None` takes a key away from the files below.
    pub command: Option<&'static Command>,
}

impl Binding {
    fn hides(&self, other: &Self) -> bool {
        let same_chord =
            self.second.is_none() || other.second.is_none() || self.second == other.second;
        self.context == other.context && self.first == other.first && same_chord
    }

    pub fn label(&self) -> String {
        match self.second {
            Some(second) => format!("{} {second}", self.first),
            None => self.first.to_string(),
        }
    }
}

/// The bindings of the top file come first, so a menu shows the key that the user chose.
#[derive(Default)]
pub struct Keymap(Vec<Binding>);

impl Keymap {
    /// Adds `binding` below those so far, unless one of them hides it.
    pub fn push(&mut self, binding: Binding) {
        if !self.0.iter().any(|above| above.hides(&binding)) {
            self.0.push(binding);
        }
    }

    pub fn in_context(&self, context: Context) -> impl Iterator<Item = &Binding> {
        self.0.iter().filter(move |binding| binding.context == context && binding.command.is_some())
    }

    pub fn command(
        &self,
        context: Context,
        first: Key,
        second: Option<Key>,
    ) -> Option<&'static Command> {
        let keys = (first, second.map(Key::as_second));
        self.in_context(context).find(|binding| (binding.first, binding.second) == keys)?.command
    }

    pub fn starts_chord(&self, context: Context, key: Key) -> bool {
        self.in_context(context).any(|binding| binding.first == key && binding.second.is_some())
    }

    /// The keys that run a command, as they are shown; the preferred one first.
    pub fn labels<'a>(
        &'a self,
        context: Context,
        id: &'a str,
    ) -> impl Iterator<Item = String> + 'a {
        self.in_context(context)
            .filter(move |binding| binding.command.is_some_and(|c| c.id == id))
            .map(Binding::label)
    }

    pub fn label(&self, context: Context, id: &str) -> Option<String> {
        self.labels(context, id).next()
    }
}
