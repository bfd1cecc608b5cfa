//! The names of types.

use super::{Keyword, ParseErrorKind, Parser, TokenKind};
use crate::syntax::ast::{Expr, ExprKind, Name, Scalar, TypeName};

/// The type that `keyword` names on its own.
fn find_scalar(keyword: Keyword) -> Option<Scalar> {
    Some(match keyword {
        Keyword::INTEGER => Scalar::Integer,
        Keyword::LONG => Scalar::Long,
        Keyword::SINGLE => Scalar::Single,
        Keyword::DOUBLE => Scalar::Double,
        Keyword::STRING => Scalar::String,
        Keyword::_BIT => Scalar::Bit(1),
        Keyword::_BYTE => Scalar::Byte,
        Keyword::_INTEGER64 => Scalar::Integer64,
        Keyword::_OFFSET => Scalar::Offset,
        Keyword::_FLOAT => Scalar::Float,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    /// `scalar | STRING * length | ANY | record`
    pub(super) fn type_name(&mut self) -> TypeName<'a> {
        match self.scalar_name() {
            Some(Scalar::String) if self.eat(TokenKind::Star) => {
                TypeName::FixedString(self.boxed_expression())
            }
            Some(scalar) => TypeName::Scalar(scalar),
            None if self.eat(Keyword::_MEM) => TypeName::Mem(self.span_from(self.at - 1)),
            None if self.eat(Keyword::ANY) => TypeName::Any(self.span_from(self.at - 1)),
            None => {
                if self.peek() != TokenKind::Name && !self.at_keyword_as_record() {
                    self.fail(ParseErrorKind::Expected(
                        "INTEGER, LONG, SINGLE, DOUBLE, STRING or a TYPE",
                    ));
                }
                TypeName::Record(self.record_name("a type"))
            }
        }
    }

    /// Whether a keyword is ahead that QB64 allows as the name of a TYPE, such as POINT.
    fn at_keyword_as_record(&self) -> bool {
        let is_free =
            |it: Keyword| !it.is_grammar() || [Keyword::LINE, Keyword::LIST].contains(&it);
        self.config.syntax.has_owning_records
            && self.peek_keyword().is_some_and(|it| is_free(it) && !it.has_underscore())
    }

    pub(super) fn record_name(&mut self, what: &'static str) -> Name<'a> {
        if self.at_keyword_as_record() { self.take_name() } else { self.name(what) }
    }

    /// `[_UNSIGNED] keyword`, where `_BIT` may be followed by `* count`.
    fn scalar_name(&mut self) -> Option<Scalar> {
        let is_unsigned = self.eat(Keyword::_UNSIGNED);
        let mut scalar = self.peek().keyword().and_then(find_scalar);
        if is_unsigned {
            scalar = scalar.and_then(Scalar::to_unsigned);
            if scalar.is_none() {
                self.fail(ParseErrorKind::Expected("an integer type after _UNSIGNED"));
            }
        }
        let scalar = scalar?;
        self.at += 1;
        Some(if scalar == Scalar::String { scalar } else { self.with_literal_size(scalar) })
    }

    /// `[* size]`, after a type that takes one.
    fn with_literal_size(&mut self, scalar: Scalar) -> Scalar {
        if scalar.with_size(1).is_none() || !self.eat(TokenKind::Star) {
            return scalar;
        }
        let size = self.text_of(self.tokens[self.at]).parse().ok();
        match size.and_then(|size| scalar.with_size(size)) {
            Some(sized) if self.eat(TokenKind::Number) => return sized,
            _ if scalar == Scalar::String => {
                self.fail(ParseErrorKind::Expected("a length from 1 to 65535"))
            }
            _ => self.fail(ParseErrorKind::Expected("a number of bits from 1 to 64")),
        }
        scalar
    }

    /// `AS type`, where the type is one that a suffix can give.
    pub(super) fn suffix_type(&mut self) -> Scalar {
        self.expect_keyword(Keyword::AS);
        let Some(scalar) = self.scalar_name() else {
            self.fail(ParseErrorKind::Expected("a numeric type or STRING"));
            return Scalar::default();
        };
        self.with_literal_size(scalar)
    }

    /// `AS type`, if the dialect allows that before a list of names.
    pub(super) fn leading_type(&mut self) -> Option<TypeName<'a>> {
        (self.config.has_sized_types && self.eat(Keyword::AS)).then(|| self.type_name())
    }

    /// The argument of a built-in, if it is the name of a scalar type.
    pub(super) fn type_argument(&mut self) -> Option<Expr<'a>> {
        let (start, keyword) = (self.at, self.peek().keyword()?);
        let is_type = keyword == Keyword::_UNSIGNED || find_scalar(keyword).is_some();
        // _OFFSET is also a function.
        if !self.config.has_sized_types || !is_type || self.peek_at(1) == TokenKind::Open {
            return None;
        }
        let name = self.type_name();
        Some(Expr { kind: ExprKind::Type(self.alloc(name)), span: self.span_from(start) })
    }
}
