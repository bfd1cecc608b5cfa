//! QB64's DECLARE LIBRARY blocks.

use super::{Keyword, ParseErrorKind, Parser, TokenKind};
use crate::syntax::ast::{Header, Library, LibraryKind, ModuleItem, ProcKind, StmtKind};

const KINDS: [(&str, LibraryKind); 3] = [
    ("DYNAMIC", LibraryKind::Dynamic),
    ("CUSTOMTYPE", LibraryKind::CustomType),
    ("STATIC", LibraryKind::Plain),
];

impl<'a> Parser<'a> {
    /// What follows DECLARE in `DECLARE [DYNAMIC|CUSTOMTYPE|STATIC] LIBRARY ["name" [, "name"]...]`,
    /// if that is ahead.
    pub(super) fn library_header(&mut self) -> Option<StmtKind<'a>> {
        let start = self.at;
        let kind = KINDS.into_iter().find(|(word, _)| self.eat_word(word));
        if !self.config.syntax.has_library_blocks || !self.eat_word("LIBRARY") {
            self.at = start;
            return None;
        }
        let names =
            if self.at_end() { &[] } else { self.list(|p| p.quoted_name().unwrap_or_default()) };
        self.is_in_library = true;
        let kind = kind.map_or(LibraryKind::Plain, |(_, kind)| kind);
        Some(StmtKind::ModuleItem(ModuleItem::Library(self.alloc(Library { kind, names }))))
    }

    /// A statement between DECLARE LIBRARY and END DECLARE.
    pub(super) fn library_member(&mut self) -> StmtKind<'a> {
        if self.peek() == Keyword::END.into() && self.peek_at(1) == Keyword::DECLARE.into() {
            (self.at, self.is_in_library) = (self.at + 2, false);
            return StmtKind::ModuleItem(ModuleItem::EndLibrary);
        }
        // Each branch of an $IF may open the block.
        if let Some(header) = self.eat(Keyword::DECLARE).then(|| self.library_header()).flatten() {
            return header;
        }
        let Some(kind) =
            [ProcKind::Sub, ProcKind::Function].into_iter().find(|it| self.eat(it.keyword()))
        else {
            self.is_in_library = false;
            self.fail(ParseErrorKind::Expected("SUB, FUNCTION or END DECLARE"));
            return StmtKind::ModuleItem(ModuleItem::EndLibrary);
        };
        let header = Header { library: Some(""), is_foreign: true, ..*self.header(kind) };
        StmtKind::ModuleItem(ModuleItem::Prototype(self.alloc(header)))
    }

    /// What follows ALIAS. In a library block it needs no quotes.
    pub(super) fn alias_name(&mut self) -> Option<&'a str> {
        if self.is_in_library && matches!(self.peek(), TokenKind::Name | TokenKind::Keyword(_)) {
            let token = self.bump();
            return Some(self.text_of(token));
        }
        self.quoted_name()
    }
}
