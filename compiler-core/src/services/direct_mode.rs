//! The grammar of direct mode's commands, such as LIST and RENUM, which act on the listing.
//!
//! The REPL has them in every dialect, also where their names are not keywords, so their arguments
//! are parsed here, over the lexer. Everything else on a line is left to the statement parser.
//! Cost: linear in the text.

use std::ops::{Range, RangeInclusive};

use bumpalo::Bump;

use crate::dialect::Dialect;
use crate::source::{FileId, LAST_LINE};
use crate::syntax::{Keyword, TokenKind, leading_number, lex, parse};

const LAST_NUMBER: u16 = LAST_LINE as u16;

const COMMANDS: [Keyword; 11] = {
    use Keyword as K;
    [
        K::AUTO,
        K::DELETE,
        K::EDIT,
        K::LIST,
        K::LLIST,
        K::LOAD,
        K::MERGE,
        K::NEW,
        K::RENUM,
        K::RUN,
        K::SAVE,
    ]
};

/// A file's name is a string expression, as typed.
#[derive(Debug, PartialEq, Eq)]
pub enum DirectCommand<'a> {
    Auto { first: Option<u16>, step: Option<u16> },
    Cont,
    Delete(RangeInclusive<u16>),
    Edit(u16),
    List { lines: RangeInclusive<u16>, file: Option<&'a str> },
    Llist(RangeInclusive<u16>),
    Load { file: &'a str, run: bool },
    Merge(&'a str),
    New,
    Renum { first: Option<u16>, from: Option<u16>, step: Option<u16> },
    Save { file: &'a str, form: SaveFormat },
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveFormat {
    Tokenized,
    Text,
    Protected,
}

/// A command has arguments that are not of its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidArguments;

/// A line up to its first command, as in `CLS: LIST`.
#[derive(Debug, PartialEq, Eq)]
pub struct CommandSplit<'a> {
    pub statements: &'a str,
    pub command: Option<Result<DirectCommand<'a>, InvalidArguments>>,
    pub rest: &'a str,
}

/// `current` is the line that a dot stands for.
pub fn split_command(line: &str, current: u16, dialect: Dialect) -> CommandSplit<'_> {
    let mut start = 0;
    for statement in split_at_separator(line, TokenKind::Colon, dialect) {
        let end = start + statement.len();
        if let Some(command) = parse_command(statement.trim(), current, dialect) {
            let (statements, rest) = (&line[..start.saturating_sub(1)], line.get(end + 1..));
            return CommandSplit {
                statements,
                command: Some(command),
                rest: rest.unwrap_or_default(),
            };
        }
        // What follows an IF depends on it.
        if lex(statement, dialect).any(|token| token.kind == TokenKind::Keyword(Keyword::IF)) {
            break;
        }
        start = end + 1;
    }
    CommandSplit { statements: line, command: None, rest: "" }
}

/// What the REPL does for a statement of a running program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostAction {
    /// With the statement's text.
    Command(String),
    End,
}

/// The commands and END statements of `text`, in order, also those after THEN and ELSE. SYSTEM is
/// an ordinary statement here.
fn find_host_actions(text: &str, dialect: Dialect) -> Vec<(Range<usize>, HostAction)> {
    let arena = Bump::new();
    let spans = parse(FileId::MAIN, text, &arena, dialect).into_iter().map(|it| it.span);
    let classify = |range: Range<usize>| {
        let statement = &text[range.clone()];
        let mut tokens = lex(statement, dialect);
        let action = match tokens.next()?.kind.keyword()? {
            Keyword::END if tokens.next().is_none() => HostAction::End,
            keyword if COMMANDS.contains(&keyword) => parse_command(statement, 0, dialect)
                .map(|_| HostAction::Command(statement.into()))?,
            _ => return None,
        };
        Some((range, action))
    };
    let mut actions =
        Vec::from_iter(spans.filter_map(|it| classify(it.start as usize..it.end as usize)));
    actions.dedup_by_key(|(range, _)| range.start);
    actions
}

/// Whether `statements` has a command, as after THEN.
pub fn contains_command(statements: &str, dialect: Dialect) -> bool {
    find_host_actions(statements, dialect).iter().any(|(_, action)| *action != HostAction::End)
}

/// Rewrites a listing so that it returns control to the REPL.
///
/// Compiled code has no listing to act on, so each command gets a STOP before it. END becomes a
/// STOP too, so that CONT can continue. Returns the text, and the offset and action of each STOP.
pub fn instrument_listing(
    listing: &str,
    is_traced: bool,
    dialect: Dialect,
) -> (String, Vec<(usize, HostAction)>) {
    // Only a program that has a TRON is compiled to trace its lines.
    let mut text = String::from(if is_traced { "IF 0 THEN TRON\n" } else { "" });
    let (mut actions, mut copied) = (Vec::new(), 0);
    if dialect.config().is_interpreted() {
        for (range, action) in find_host_actions(listing, dialect) {
            text += &listing[copied..range.start];
            // A command stays, for when the REPL leaves it to the compiled code.
            copied = if action == HostAction::End { range.end } else { range.start };
            actions.push((text.len(), action));
            text += "STOP:";
        }
    }
    (text + &listing[copied..], actions)
}

/// The value of an `expression` that is one plain string literal, closed or not.
pub fn parse_string_literal(expression: &str) -> Option<&str> {
    let is_literal = lex(expression, Dialect::Gw).map(|it| it.kind).eq([TokenKind::String]);
    is_literal.then(|| expression.trim_matches('"')).filter(|text| !text.contains('"'))
}

/// Whether statements may use the program's variables, lines or DATA.
pub fn reaches_program(statements: &str, dialect: Dialect) -> bool {
    lex(statements, dialect).any(|token| token.kind == TokenKind::Name)
        || enters_program(statements, dialect)
}

pub fn enters_program(statements: &str, dialect: Dialect) -> bool {
    use Keyword as K;
    let words =
        [K::RUN, K::GOTO, K::GOSUB, K::IF, K::RETURN, K::RESUME, K::READ, K::RESTORE, K::CHAIN];
    lex(statements, dialect).any(|token| words.map(TokenKind::Keyword).contains(&token.kind))
}

pub fn starts_tracing(statements: &str, dialect: Dialect) -> bool {
    lex(statements, dialect).any(|token| statements[token.range()].eq_ignore_ascii_case("TRON"))
}

/// The text between separators that are in no string or brackets, up to any comment.
fn split_at_separator(text: &str, separator: TokenKind, dialect: Dialect) -> Vec<&str> {
    let (mut parts, mut start, mut end, mut depth) = (Vec::new(), 0, text.len(), 0);
    for token in lex(text, dialect) {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            TokenKind::Comment | TokenKind::Metacommand => end = token.range().start,
            kind if kind == separator && depth == 0 => {
                parts.push(&text[start..token.range().start]);
                start = token.range().end;
            }
            _ => {}
        }
    }
    parts.push(&text[start..end]);
    parts
}

fn parse_command(
    statement: &str,
    current: u16,
    dialect: Dialect,
) -> Option<Result<DirectCommand<'_>, InvalidArguments>> {
    let (word, rest) =
        statement.split_at(statement.bytes().take_while(u8::is_ascii_alphabetic).count());
    let items =
        split_at_separator(rest, TokenKind::Comma, dialect).into_iter().map(str::trim).collect();
    let arguments = Arguments { items, current };
    let command = match word.to_ascii_uppercase().as_str() {
        "AUTO" => {
            arguments.parse_numbers().map(|[first, step]| DirectCommand::Auto { first, step })
        }
        "CONT" => rest.is_empty().then_some(DirectCommand::Cont),
        "DELETE" => arguments.parse_only_range().map(DirectCommand::Delete),
        "EDIT" => arguments.parse_numbers().and_then(|[line]| line).map(DirectCommand::Edit),
        "LIST" => arguments.parse_list(),
        "LLIST" => arguments.parse_only_range().map(DirectCommand::Llist),
        "LOAD" => arguments
            .parse_file(&["", "R"])
            .map(|(file, option)| DirectCommand::Load { file, run: option > 0 }),
        "MERGE" => arguments.parse_file(&[""]).map(|(file, _)| DirectCommand::Merge(file)),
        "NEW" => rest.is_empty().then_some(DirectCommand::New),
        "RENUM" => arguments.parse_numbers().map(|[first, from, step]| DirectCommand::Renum {
            first,
            from,
            step,
        }),
        "RUN" if rest.contains(['"', '$']) => arguments
            .parse_file(&["", "R"])
            .map(|(file, _)| DirectCommand::Load { file, run: true }),
        "SAVE" => arguments.parse_file(&["", "A", "P"]).map(|(file, option)| DirectCommand::Save {
            file,
            form: [SaveFormat::Tokenized, SaveFormat::Text, SaveFormat::Protected][option],
        }),
        "SYSTEM" if rest.is_empty() => Some(DirectCommand::System),
        _ => return None,
    };
    // `LIST1 = 5` and `NEW$ = "x"` are assignments.
    let is_assignment = lex(rest, dialect).any(|token| token.kind == TokenKind::Equal);
    (!is_assignment).then(|| command.ok_or(InvalidArguments))
}

/// Each method gives `None` if the arguments are not of its form.
struct Arguments<'a> {
    items: Vec<&'a str>,
    current: u16,
}

impl<'a> Arguments<'a> {
    /// A line number that may be left out.
    fn parse_number(&self, text: &str) -> Option<Option<u16>> {
        match text.trim() {
            "" => Some(None),
            "." => Some(Some(self.current)),
            text => {
                let (number, digits) = leading_number(text)?;
                (digits.end == text.len() && number <= LAST_LINE).then_some(Some(number as u16))
            }
        }
    }

    /// `[number] [, [number]]...`
    fn parse_numbers<const N: usize>(&self) -> Option<[Option<u16>; N]> {
        let mut numbers = [None; N];
        for (index, item) in self.items.iter().enumerate() {
            *numbers.get_mut(index)? = self.parse_number(item)?;
        }
        Some(numbers)
    }

    /// `[first] [- [last]]`
    fn parse_range(&self, text: &str) -> Option<RangeInclusive<u16>> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(
            self.parse_number(first)?.unwrap_or(0)
                ..=self.parse_number(last)?.unwrap_or(LAST_NUMBER),
        )
    }

    fn parse_only_range(&self) -> Option<RangeInclusive<u16>> {
        let [lines] = self.items[..] else { return None };
        self.parse_range(lines)
    }

    /// `range [, file]`
    fn parse_list(&self) -> Option<DirectCommand<'a>> {
        let ([lines] | [lines, _]) = self.items[..] else { return None };
        Some(DirectCommand::List {
            lines: self.parse_range(lines)?,
            file: self.items.get(1).copied(),
        })
    }

    /// `file [, letter]`, with the letter's index in `letters`.
    fn parse_file(&self, letters: &[&str]) -> Option<(&'a str, usize)> {
        let ([file] | [file, _]) = self.items[..] else { return None };
        let letter = self.items.get(1).unwrap_or(&"");
        let index = letters.iter().position(|known| known.eq_ignore_ascii_case(letter))?;
        (!file.is_empty()).then_some((file, index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(line: &str) -> Option<Result<DirectCommand<'_>, InvalidArguments>> {
        split_command(line, 70, Dialect::Gw).command
    }

    #[test]
    fn ranges_may_lack_either_end() {
        let ranges = [("", 0..=65529), ("5", 5..=5), (" -.", 0..=70), (" 5 -", 5..=65529)];
        for (text, lines) in ranges {
            assert_eq!(parse_line(&format!("llist{text}")), Some(Ok(DirectCommand::Llist(lines))));
        }
    }

    #[test]
    fn arguments_are_split_outside_strings_and_brackets() {
        let file = r#"LEFT$("a,b:c",3)"#;
        assert_eq!(
            parse_line(&format!("SAVE {file},a")),
            Some(Ok(DirectCommand::Save { file, form: SaveFormat::Text }))
        );
        let renum = DirectCommand::Renum { first: Some(100), from: None, step: Some(5) };
        assert_eq!(parse_line("RENUM 100,,5 ' neater"), Some(Ok(renum)));
    }

    #[test]
    fn wrong_arguments_are_a_syntax_error() {
        for line in
            ["LIST a", "NEW 5", "EDIT", "SAVE", "LOAD \"a\",X", "AUTO 1,2,3", "DELETE 65530"]
        {
            assert_eq!(parse_line(line), Some(Err(InvalidArguments)), "{line}");
        }
    }

    #[test]
    fn commands_and_end_return_to_the_repl() {
        let listing = "10 IF A THEN LIST 10 ELSE END\n20 PRINT \"END\":RUN 10 'NEW\n";
        let (text, actions) = instrument_listing(listing, false, Dialect::Gw);
        assert_eq!(text, listing.replace("LIST", "STOP:LIST").replace("E END", "E STOP:"));
        assert_eq!(actions, [(13, HostAction::Command("LIST 10".into())), (31, HostAction::End)]);
    }

    #[test]
    fn only_a_statement_of_its_own_is_a_command() {
        for line in
            ["LIST1=5", "PRINT \":LIST\"", "REM :NEW", "IF 0 THEN CLS:NEW", "RUN 10", "LISTS"]
        {
            assert_eq!(parse_line(line), None, "{line}");
        }
        let expected =
            CommandSplit { statements: "CLS", command: Some(Ok(DirectCommand::New)), rest: "BEEP" };
        assert_eq!(split_command("CLS:NEW:BEEP", 0, Dialect::Gw), expected);
    }
}
