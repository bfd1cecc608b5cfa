//! The help topic of a QB64 word that has no page of its own.

use crate::builtins;
use crate::syntax::{Keyword, constants, is_opengl_name};

/// For a constant, an OpenGL name, or a word that only occurs inside a statement.
pub fn find_help_topic(word: &str) -> Option<&'static str> {
    if !word.starts_with('_') {
        return None;
    }
    if constants::find_constant(word).is_some() {
        return Some("Built-in constants");
    }
    let Some(keyword) = Keyword::find(word) else { return is_opengl_name(word).then_some("_GL") };
    builtins::all().find(|row| row.has_word(keyword)).map(|row| row.first_word())
}
