//! Variables, constants, types and the headers of procedures.

use super::{Keyword, ParseErrorKind, Parser, TokenKind};
use crate::hir::DimMode;
use crate::syntax::ast::{
    Bounds, Declaration, DeclarationKind, Declared, Expr, ExprKind, Header, ModuleItem, Name,
    Parameter, Path, ProcKind, Setting, StmtKind, TypeName, Word,
};

impl<'a> Parser<'a> {
    /// `{DIM|REDIM [PRESERVE]|STATIC|SHARED|COMMON} [SHARED] [/block/] [AS type] declared [, declared]...`
    pub(super) fn declaration(&mut self) -> StmtKind<'a> {
        let keyword = self.tokens[self.start].kind;
        let mut preserve = self.preserve_mode();
        let is_local = [Keyword::STATIC.into(), Keyword::SHARED.into()].contains(&keyword);
        let shared = !is_local && self.eat(Keyword::SHARED);
        preserve = preserve.or_else(|| self.preserve_mode());
        let redim = DeclarationKind::Redim(preserve.unwrap_or(DimMode::Redim));
        let kind = match keyword {
            TokenKind::Keyword(Keyword::REDIM) => redim,
            _ if preserve.is_some() => {
                let problem =
                    ParseErrorKind::Other("only REDIM can preserve", "write REDIM PRESERVE");
                self.fail_at(self.start, problem);
                redim
            }
            TokenKind::Keyword(Keyword::STATIC) => DeclarationKind::Static,
            TokenKind::Keyword(Keyword::SHARED) => DeclarationKind::Shared,
            TokenKind::Keyword(Keyword::COMMON) => DeclarationKind::Common(self.common_block()),
            _ => DeclarationKind::Dim,
        };
        let leading_type = self.leading_type();
        if self.peek() == Keyword::AS.into() {
            let detail = "a type before the names is FreeBASIC's and QB64's form";
            self.fail(ParseErrorKind::Other(
                detail,
                "put it after each name: DIM count AS INTEGER",
            ));
        }
        let items = match self.config.is_interpreted() {
            true => self.interpreted_declared(),
            false => self.independent_list(|p| p.declared_as(leading_type)),
        };
        if self.peek() == TokenKind::Equal {
            let hint = "assign the value in a statement of its own";
            self.fail(ParseErrorKind::Other("a declaration cannot give a value", hint));
        }
        StmtKind::Declare(self.alloc(Declaration { kind, shared, items }))
    }

    /// `[PRESERVE|_PRESERVE|_RETAIN]`
    fn preserve_mode(&mut self) -> Option<DimMode> {
        match () {
            _ if self.eat(Keyword::_PRESERVE) => Some(DimMode::KeepPositions),
            _ if self.eat(Keyword::_RETAIN) => Some(DimMode::KeepSubscripts),
            _ => self.eat_modifier("PRESERVE").then_some(DimMode::Preserve),
        }
    }

    /// An interpreter's DIM takes effect item by item, and it passed over COMMON.
    fn interpreted_declared(&mut self) -> &'a [Declared<'a>] {
        if self.at_end() && self.tokens[self.start].kind == Keyword::COMMON.into() {
            return &[];
        }
        match (self.list(Self::declared), &mut self.failure) {
            ([whole @ .., _], Some(failure)) if !whole.is_empty() => {
                failure.is_trailing = true;
                whole
            }
            (items, _) => items,
        }
    }

    /// Takes a word that is not reserved, where what follows shows that it is not a name.
    fn eat_modifier(&mut self, word: &str) -> bool {
        matches!(self.peek_at(1), TokenKind::Name | TokenKind::Keyword(Keyword::SHARED))
            && !self.config.is_interpreted()
            && self.eat_word(word)
    }

    fn common_block(&mut self) -> Word<'a> {
        if !self.eat(TokenKind::Slash) {
            return Word("");
        }
        let name = self.name("the name of a block");
        self.expect(TokenKind::Slash, "/");
        name.word
    }

    /// `name [([bounds [, bounds]...])] [AS type]`
    fn declared(&mut self) -> Declared<'a> {
        self.declared_as(None)
    }

    /// As [`Self::declared`], but with no AS if there is a `leading_type`.
    fn declared_as(&mut self, leading_type: Option<TypeName<'a>>) -> Declared<'a> {
        let name = self.name("a variable");
        let is_member = self.config.syntax.has_owning_records
            && self.first_keyword() == Some(Keyword::REDIM)
            && self.at_member_subscripts();
        let member = is_member.then(|| self.path(name, true, 0));
        let bounds = self.rank_markers().or_else(|| self.parenthesized(Self::bounds));
        let ty = leading_type.or_else(|| self.eat(Keyword::AS).then(|| self.type_name()));
        if is_member && bounds.is_none() {
            self.fail(ParseErrorKind::Expected("the bounds of the array"));
        }
        Declared { member, ..Declared::new(name, bounds, ty) }
    }

    /// `(, [,]...)`, by which QB64 may show the rank of an array parameter.
    fn rank_markers(&mut self) -> Option<&'a [Bounds<'a>]> {
        let is_ahead = (self.peek(), self.peek_at(1)) == (TokenKind::Open, TokenKind::Comma);
        self.bump_if(is_ahead && self.config.syntax.has_empty_arguments).then(|| {
            while self.eat(TokenKind::Comma) {}
            self.expect(TokenKind::Close, ")");
            &[][..]
        })
    }

    /// `[lower TO] upper`
    fn bounds(&mut self) -> Bounds<'a> {
        let first = self.expression();
        if !self.config.is_interpreted() && self.eat(Keyword::TO) {
            Bounds { lower: Some(first), upper: self.expression() }
        } else {
            Bounds { lower: None, upper: first }
        }
    }

    /// `CONST name = expression [, name = expression]...`
    pub(super) fn constants(&mut self) -> StmtKind<'a> {
        StmtKind::Const(self.independent_list(|p| {
            let name = p.name("the name of a constant");
            p.expect(TokenKind::Equal, "=");
            (name, p.expression())
        }))
    }

    /// `OPTION BASE {0|1}`
    pub(super) fn option_base(&mut self) -> StmtKind<'a> {
        // An interpreter's BASE is not reserved, so it may touch its digit.
        if let Some(base) = (0..2).find(|&base| self.eat_word(["BASE0", "BASE1"][base])) {
            return StmtKind::Setting(Setting::Base(base as u8));
        }
        self.expect_keyword(Keyword::BASE);
        match self.text_of(self.tokens[self.at]) {
            digit @ ("0" | "1") if self.eat(TokenKind::Number) => {
                StmtKind::Setting(Setting::Base((digit == "1").into()))
            }
            _ => self.broken(ParseErrorKind::Expected("0 or 1")),
        }
    }

    /// `DEFtype letter [- letter] [, letter [- letter]]...`, or the same after _DEFINE with
    /// `AS type`
    pub(super) fn default_type(&mut self) -> StmtKind<'a> {
        let ranges = self.list(|p| {
            let first = p.letter();
            let last = if p.eat(TokenKind::Minus) { p.letter() } else { first };
            if p.failure.is_some() { 0 } else { (2 << first.max(last)) - (1 << first.min(last)) }
        });
        let scalar = self
            .first_keyword()
            .and_then(Keyword::default_type)
            .unwrap_or_else(|| self.suffix_type());
        StmtKind::Setting(Setting::DefaultType(scalar, ranges.iter().fold(0, |all, it| all | it)))
    }

    /// QuickBASIC takes a whole name, and keeps its first letter.
    fn letter(&mut self) -> u8 {
        if self.config.is_interpreted() && self.tokens[self.at].range().len() != 1 {
            self.fail(ParseErrorKind::Expected("a letter"));
        }
        let name = self.name("a letter");
        name.word.0.bytes().next().map_or(0, |letter| letter.to_ascii_uppercase() - b'A')
    }

    /// `TYPE name`
    pub(super) fn type_header(&mut self) -> StmtKind<'a> {
        let name = self.record_name("the name of a type");
        StmtKind::ModuleItem(ModuleItem::Type(self.alloc(name)))
    }

    pub(super) fn at_field(&self) -> bool {
        match self.peek() {
            TokenKind::Name | TokenKind::Keyword(_) if self.peek_at(1) == Keyword::AS.into() => {
                self.peek() == TokenKind::Name || self.is_in_type()
            }
            TokenKind::Keyword(Keyword::AS) => self.config.has_sized_types && self.is_in_type(),
            TokenKind::Keyword(Keyword::_STATIC | Keyword::_DYNAMIC) => self.is_in_type(),
            TokenKind::Keyword(_) if self.peek_at(1) == TokenKind::Open => {
                self.config.syntax.has_owning_records && self.is_in_type()
            }
            TokenKind::Name => self.is_in_type() && !self.at_assignment(),
            _ => false,
        }
    }

    fn is_in_type(&self) -> bool {
        let mut earlier = self.statements.iter().rev().map(|statement| statement.kind);
        let last =
            earlier.find(|kind| !matches!(kind, StmtKind::Label(_) | StmtKind::Directive(_)));
        matches!(last, Some(StmtKind::ModuleItem(ModuleItem::Type(_) | ModuleItem::Field(_))))
    }

    /// `name AS type | AS type name [, name]...`. Each name becomes a statement, of which this
    /// returns the last.
    pub(super) fn fields(&mut self) -> StmtKind<'a> {
        let is_dynamic = self.eat_array_kind();
        let is_named_as = self.peek_at(1) == Keyword::AS.into();
        let leading_type = if is_named_as { None } else { self.leading_type() };
        loop {
            let field =
                StmtKind::ModuleItem(ModuleItem::Field(self.field(leading_type, is_dynamic)));
            if leading_type.is_none() || self.failure.is_some() || !self.eat(TokenKind::Comma) {
                return field;
            }
            self.push(field);
        }
    }

    /// `[_STATIC|_DYNAMIC]`. Returns whether it is `_DYNAMIC`.
    fn eat_array_kind(&mut self) -> bool {
        !self.eat(Keyword::_STATIC) && self.eat(Keyword::_DYNAMIC)
    }

    /// The name may be a reserved word. With `is_dynamic`, the statement starts with `_DYNAMIC`.
    fn field(
        &mut self,
        leading_type: Option<TypeName<'a>>,
        mut is_dynamic: bool,
    ) -> &'a Declared<'a> {
        is_dynamic |= self.eat_array_kind();
        let name = match self.peek() {
            TokenKind::Name | TokenKind::Keyword(_) => self.take_name(),
            _ => self.missing_name("the name of a field"),
        };
        if self.peek() == TokenKind::Open && !self.config.syntax.has_owning_records {
            let detail = "an array in a TYPE needs QuickBASIC 7 (PDS)";
            self.fail(ParseErrorKind::Other(detail, "keep the array outside the record"));
        }
        let bounds = self.parenthesized(Self::bounds);
        is_dynamic |= bounds.is_some() && self.eat_array_kind();
        let ty = leading_type.or_else(|| {
            self.expect_keyword(Keyword::AS);
            Some(self.type_name())
        });
        self.alloc(Declared { is_dynamic, ..Declared::new(name, bounds, ty) })
    }

    /// `DECLARE {SUB|FUNCTION} header`
    pub(super) fn prototype(&mut self) -> StmtKind<'a> {
        if let Some(library) = self.library_header() {
            return library;
        }
        match [ProcKind::Sub, ProcKind::Function].into_iter().find(|it| self.eat(it.keyword())) {
            Some(kind) => StmtKind::ModuleItem(ModuleItem::Prototype(self.header(kind))),
            None => self.broken(ParseErrorKind::Expected("SUB or FUNCTION")),
        }
    }

    /// Whether QB64's `STATIC {SUB|FUNCTION}` is ahead.
    pub(super) fn at_static_procedure(&self) -> bool {
        self.config.syntax.has_owning_records
            && matches!(self.peek_at(1), TokenKind::Keyword(Keyword::SUB | Keyword::FUNCTION))
    }

    pub(super) fn static_procedure(&mut self) -> StmtKind<'a> {
        let is_sub = self.bump().kind == Keyword::SUB.into();
        let header = *self.header(if is_sub { ProcKind::Sub } else { ProcKind::Function });
        StmtKind::ModuleItem(ModuleItem::Procedure(
            self.alloc(Header { is_static: true, ..header }),
        ))
    }

    pub(super) fn procedure(&mut self, kind: ProcKind) -> StmtKind<'a> {
        StmtKind::ModuleItem(ModuleItem::Procedure(self.header(kind)))
    }

    /// `name [CDECL] [LIB "file"] [ALIAS "name"] [([parameter [, parameter]...])] [AS type] [STATIC]`
    pub(super) fn header(&mut self, kind: ProcKind) -> &'a Header<'a> {
        let start = self.at - 1;
        let name = self.name("the name of a procedure");
        let (mut library, mut alias, mut is_cdecl) = (None, None, false);
        loop {
            match () {
                _ if self.eat(Keyword::CDECL) => is_cdecl = true,
                _ if self.eat(Keyword::ALIAS) => alias = self.alias_name(),
                _ if self.eat_word("LIB") => library = self.library(),
                _ => break,
            }
        }
        let parameters = self.parenthesized(Self::parameter);
        let is_static = self.peek_at(1) == Keyword::AS.into() && self.eat(Keyword::STATIC);
        let has_result = kind == ProcKind::Function
            && self.config.syntax.has_owning_records
            && self.eat(Keyword::AS);
        let result = has_result.then(|| self.type_name());
        let span = self.span_from(start);
        if kind == ProcKind::Function && self.peek() == Keyword::AS.into() {
            let hint = "a suffix gives a function its type: FUNCTION Count% (text$)";
            self.fail(ParseErrorKind::Other("AS after a function is FreeBASIC's form", hint));
        }
        let is_static = is_static || self.eat(Keyword::STATIC);
        let marks = [Keyword::CDECL, Keyword::ALIAS, Keyword::BYVAL, Keyword::SEG].map(Into::into);
        let is_foreign = self.tokens[start..self.at].iter().any(|it| marks.contains(&it.kind));
        self.alloc(Header {
            kind,
            name,
            parameters,
            result,
            is_static,
            is_foreign,
            library,
            alias,
            is_cdecl,
            span,
        })
    }

    fn library(&mut self) -> Option<&'a str> {
        if self.tokens[self.start].kind != Keyword::DECLARE.into() {
            let hint = "write DECLARE before it, and give it no body";
            self.fail_at(self.at - 1, ParseErrorKind::Other("LIB belongs in a DECLARE", hint));
        }
        self.quoted_name()
    }

    pub(super) fn quoted_name(&mut self) -> Option<&'a str> {
        if self.peek() != TokenKind::String {
            self.fail(ParseErrorKind::Expected("a name in quotes"));
            return None;
        }
        Some(self.quoted())
    }

    /// `[BYVAL|BYREF|SEG] declared`
    fn parameter(&mut self) -> Parameter<'a> {
        let by_value = match () {
            _ if self.eat(Keyword::BYVAL) => Some(true),
            _ if self.eat(Keyword::SEG) || self.eat_modifier("BYREF") => Some(false),
            _ => None,
        };
        Parameter { by_value, declared: self.declared() }
    }

    /// `DEF FNname [(parameters)] [= expression]`. The one-line form becomes the other.
    pub(super) fn def_fn(&mut self) -> StmtKind<'a> {
        let header = self.header(ProcKind::DefFn);
        if header.name.after_fn().is_none() {
            self.failure = None;
            self.fail_at(
                self.start + 1,
                ParseErrorKind::Expected("SEG, or a name that starts with FN"),
            );
            return StmtKind::Broken;
        }
        if self.config.is_interpreted() {
            return self.function_body(*header);
        }
        let opening = StmtKind::ModuleItem(ModuleItem::Procedure(header));
        if self.failure.is_none() && self.at_end() {
            return opening;
        }
        self.expect(TokenKind::Equal, "=");
        let is_broken = self.failure.is_some();
        self.push(opening);
        if !is_broken {
            let result = self.alloc(self.path_to(header.name));
            self.finish(|p| StmtKind::Assign(result, p.boxed_expression()));
        }
        StmtKind::ModuleItem(ModuleItem::EndProcedure(ProcKind::DefFn))
    }

    fn path_to(&self, name: Name<'a>) -> Expr<'a> {
        let path = self.alloc(Path { name, subscripts: None, field: None });
        Expr { kind: ExprKind::Path(path), span: name.span }
    }
}
