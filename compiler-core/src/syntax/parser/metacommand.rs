//! Comments that start with `$`.

use super::{ParseErrorKind, Parser, Token};
use crate::syntax::ast::{ModuleItem, Setting, StmtKind, Word};

/// The name and the argument of each metacommand in a comment: `'$DYNAMIC $INCLUDE: 'a.bi'`.
pub fn metacommands(comment: &str) -> impl Iterator<Item = (Word<'_>, &str)> {
    let mut rest = comment;
    std::iter::from_fn(move || {
        let (_, command) = rest.split_once('$')?;
        let length = command.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(command.len());
        let (name, after) = command.split_at(length);
        let after = after.trim_start_matches([' ', '\t', ':']);
        let argument;
        (argument, rest) = match after.strip_prefix('\'') {
            Some(quoted) => quoted.split_once('\'').unwrap_or((quoted, "")),
            None => after.split_at(after.find([' ', '\t', '$']).unwrap_or(after.len())),
        };
        Some((Word(name), argument.trim()))
    })
}

impl<'a> Parser<'a> {
    /// Any other name is only a comment, or is for the listing that QuickBASIC's compiler printed.
    pub(super) fn metacommand(&mut self, comment: Token) {
        let (text, span) = (self.text_of(comment), self.span_of(comment));
        for (name, argument) in metacommands(text) {
            let (kind, parse_error) = match name.0.to_ascii_uppercase().as_str() {
                "STATIC" => (StmtKind::Setting(Setting::Dynamic(false)), None),
                "DYNAMIC" => (StmtKind::Setting(Setting::Dynamic(true)), None),
                "INCLUDE" if argument.is_empty() => {
                    let problem =
                        ParseErrorKind::Other("no file is named", "write '$INCLUDE: 'name.bi'");
                    let parse_error = self.make_error_at(comment, problem);
                    (StmtKind::Broken, Some(self.alloc(parse_error)))
                }
                "INCLUDE" => {
                    (StmtKind::ModuleItem(ModuleItem::Include(argument.trim_matches('"'))), None)
                }
                _ => continue,
            };
            if self.config.is_interpreted() {
                self.has_quickbasic_words = true;
            } else {
                self.push_at(kind, span, parse_error);
            }
        }
    }
}
