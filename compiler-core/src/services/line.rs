//! What the tokens of one line say, with no parse: enough for code that is still being typed.

use crate::builtins::{self, Role};
use crate::dialect::Dialect;
use crate::syntax::{Keyword, Token, TokenKind, constants, lex};

/// The tokens of a line, without its spaces.
pub fn tokens(line: &str, dialect: Dialect) -> Vec<Token> {
    lex(line, dialect).filter(|token| token.kind != TokenKind::Space).collect()
}

/// Whether a statement starts after a token of this kind.
pub fn ends_statement(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Colon | TokenKind::Keyword(Keyword::THEN | Keyword::ELSE))
}

/// The tokens of a line after its line number.
pub fn unnumbered(tokens: &[Token]) -> &[Token] {
    match tokens {
        [Token { kind: TokenKind::Number, .. }, rest @ ..] => rest,
        _ => tokens,
    }
}

/// The last statement among the tokens of a line, or of its beginning.
pub fn last_statement(tokens: &[Token]) -> &[Token] {
    let mut statements = unnumbered(tokens).rsplit(|token| ends_statement(token.kind));
    statements.next().unwrap_or_default()
}

pub fn has_role(keyword: Keyword, role: Role) -> bool {
    builtins::starting_with(keyword).any(|builtin| builtin.role == role)
}

/// Whether `name` is one of the dialect's built-in constants.
pub fn is_constant(name: &str, dialect: Dialect) -> bool {
    name.starts_with('_')
        && Keyword::_BIT.is_in(dialect)
        && constants::find_constant(name).is_some()
}

/// Whether a label follows this keyword, rather than a variable.
pub fn takes_label(keyword: Keyword) -> bool {
    use Keyword as K;
    matches!(keyword, K::GOTO | K::GOSUB | K::RESUME | K::RETURN | K::RESTORE)
}

/// Whether ranges of line numbers follow this keyword.
pub fn takes_lines(keyword: Keyword) -> bool {
    use Keyword as K;
    matches!(keyword, K::LIST | K::LLIST | K::DELETE | K::DEL | K::EDIT)
}

/// Whether the last of a line's tokens so far is the LIB of a DECLARE, which is not reserved.
pub fn is_lib(text: &str, tokens: &[Token]) -> bool {
    /// `DECLARE SUB name CDECL ALIAS "name" LIB`
    const LONGEST: usize = 7;
    let is_among_options = |statement: &[Token]| match statement {
        [head, _kind, _name, options @ .., _] if head.kind == Keyword::DECLARE.into() => {
            options.iter().all(|token| token.kind != TokenKind::Open)
        }
        _ => false,
    };
    tokens.last().is_some_and(|last| text[last.range()].eq_ignore_ascii_case("LIB"))
        && is_among_options(last_statement(&tokens[tokens.len().saturating_sub(LONGEST)..]))
}

/// The tokens before the parenthesis that the last token closes.
pub fn before_parentheses(tokens: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    let open = tokens.iter().rposition(|token| {
        depth += nesting(token.kind);
        depth == 0
    })?;
    Some(&tokens[..open])
}

/// How a token changes the depth of parentheses.
pub fn nesting(kind: TokenKind) -> i32 {
    i32::from(kind == TokenKind::Open) - i32::from(kind == TokenKind::Close)
}

/// The names that `tokens` end with in `a(i).b(j)`, outermost first. They end with a parenthesis.
pub fn find_subscripted_names(mut tokens: &[Token]) -> Vec<Token> {
    let mut names = Vec::new();
    while let Some([before @ .., name]) = before_parentheses(tokens) {
        names.insert(0, *name);
        match before {
            [outer @ .., dot] if dot.kind == TokenKind::Dot => tokens = outer,
            _ => break,
        }
    }
    names
}
