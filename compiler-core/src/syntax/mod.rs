//! Text to tokens, and tokens to statements.

pub(crate) mod ast;
pub(crate) mod constants;
pub(crate) mod dialect_detection;
mod foreign;
mod labels;
mod lexer;
mod numbering;
mod parse_error;
mod parser;
mod precompiler;
pub(crate) mod script;
#[cfg(test)]
mod tests;

pub use ast::Lines;
pub use dialect_detection::{declared_dialect, declared_strings, has_code};
pub(crate) use foreign::{equivalent, foreign_word};
pub(crate) use labels::{find_bare_labels, find_calls};
pub use lexer::{Lexer, Token, TokenKind, lex};
pub(crate) use numbering::Listing;
pub use numbering::leading_number;
pub(crate) use parse_error::{GIVE_RESULT, ParseError};
pub(crate) use parser::{
    DIRECTIVES, is_opengl_name, line_number, metacommands, parse, parse_expression,
    parse_without_prefixes,
};
pub(crate) use precompiler::Precompiler;

pub use crate::builtins::Keyword;
