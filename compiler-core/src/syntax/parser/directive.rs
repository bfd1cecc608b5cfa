//! QB64's lines that start with `$`, and OPTION EXPLICIT.

use qbide_abi::manifest::{ConsoleMode, ResizeMode};

use super::{Keyword, ParseErrorKind, Parser};
use crate::diagnostic::find_closest_word;
use crate::syntax::ast::{ColorNames, Directive, StmtKind, Word};

/// The name of each directive, and how it is written.
pub const DIRECTIVES: &[(&str, &str)] = &[
    ("$Asserts", "$ASSERTS[:CONSOLE]"),
    ("$Checking", "$CHECKING:{ON|OFF}"),
    ("$Color", "$COLOR:{0|32}"),
    ("$Console", "$CONSOLE[:ONLY]"),
    ("$Debug", "$DEBUG"),
    ("$Else", "$ELSE"),
    ("$ElseIf", "$ELSEIF condition THEN"),
    ("$Embed", "$EMBED:'file','handle'"),
    ("$End", "$END IF"),
    ("$EndIf", "$END IF"),
    ("$Error", "$ERROR message"),
    ("$ErrorLocation", "$ERRORLOCATION:{ON|OFF}"),
    ("$ExeIcon", "$EXEICON:'file'"),
    ("$If", "$IF condition THEN"),
    ("$IncludeOnce", "$INCLUDEONCE"),
    ("$Let", "$LET flag = value"),
    ("$MidiSoundFont", "$MIDISOUNDFONT:{DEFAULT|\"file\"}"),
    ("$NoPrefix", "$NOPREFIX"),
    ("$Resize", "$RESIZE:{ON|OFF|STRETCH|SMOOTH}"),
    ("$ScreenHide", "$SCREENHIDE"),
    ("$ScreenShow", "$SCREENSHOW"),
    ("$Unstable", "$UNSTABLE:feature"),
    ("$UseLibrary", "$USELIBRARY:'author/library'"),
    ("$VersionInfo", "$VERSIONINFO:key=value"),
];

/// QuickBASIC's metacommands, which may also stand outside a comment.
const METACOMMANDS: [&str; 3] = ["$INCLUDE", "$STATIC", "$DYNAMIC"];

/// Splits a `line` that starts with `$` after its first word.
fn split_name(line: &str) -> (Word<'_>, &str) {
    let length = line.bytes().skip(1).take_while(u8::is_ascii_alphabetic).count();
    let (name, rest) = line.split_at(1 + length);
    (Word(name), rest.trim())
}

fn find_usage(name: Word) -> Option<&'static str> {
    DIRECTIVES.iter().find(|(known, _)| Word(known) == name).map(|&(_, usage)| usage)
}

/// Whether `line`, which starts with `$`, names a directive that only QB64 has.
pub fn is_known_directive(line: &str) -> bool {
    find_usage(split_name(line).0).is_some()
}

/// The text before a closing THEN.
fn parse_condition(text: &str) -> Option<&str> {
    let (condition, last) = text.rsplit_once([' ', '\t'])?;
    (Word(last) == Word("THEN")).then_some(condition)
}

fn parse_directive<'a>(name: Word, rest: &'a str) -> Option<Directive<'a>> {
    let mut quoted = rest.split('\'').skip(1).step_by(2).map(str::trim).filter(|it| !it.is_empty());
    let code = rest.split('\'').next().unwrap_or_default().trim_end();
    let option = code.strip_prefix(':').unwrap_or(code).trim_start().to_ascii_uppercase();
    Some(match (name.0.to_ascii_uppercase().as_str(), option.as_str()) {
        ("$IF", _) => Directive::If(parse_condition(code)?),
        ("$ELSEIF", _) => Directive::ElseIf(parse_condition(code)?),
        ("$ELSE", "") => Directive::Else,
        ("$ELSE", other) if other.starts_with("IF ") => {
            Directive::ElseIf(parse_condition(code.split_once(' ')?.1)?)
        }
        ("$END", "IF") | ("$ENDIF", "") => Directive::EndIf,
        ("$LET", _) => {
            let (flag, value) = code.split_once('=').filter(|(flag, _)| !flag.is_empty())?;
            Directive::Let { flag: flag.trim(), value: value.trim().trim_matches('"') }
        }
        ("$ERROR", _) => Directive::Error(rest.trim_matches('\'')),
        ("$INCLUDEONCE", "") => Directive::IncludeOnce,
        ("$NOPREFIX", "") => Directive::NoPrefix,
        ("$ASSERTS", "") => Directive::Asserts { console: false },
        ("$ASSERTS", "CONSOLE") => Directive::Asserts { console: true },
        ("$COLOR", "0") => Directive::Colors(ColorNames::Attributes),
        ("$COLOR", "32") => Directive::Colors(ColorNames::Argb),
        ("$CONSOLE", "") => Directive::Console(ConsoleMode::Shown),
        ("$CONSOLE", "ONLY") => Directive::Console(ConsoleMode::Only),
        ("$SCREENHIDE", "") => Directive::Screen { is_hidden: true },
        ("$SCREENSHOW", "") => Directive::Screen { is_hidden: false },
        ("$RESIZE", "OFF") => Directive::Resize(ResizeMode::Off),
        ("$RESIZE", "ON") => Directive::Resize(ResizeMode::On),
        ("$RESIZE", "STRETCH") => Directive::Resize(ResizeMode::Stretch),
        ("$RESIZE", "SMOOTH") => Directive::Resize(ResizeMode::Smooth),
        ("$EMBED", _) => Directive::Embed { file: quoted.next()?, handle: quoted.next()? },
        ("$USELIBRARY", _) => Directive::UseLibrary(quoted.next()?),
        ("$DEBUG", "") => Directive::Debug,
        ("$CHECKING" | "$ERRORLOCATION", "ON" | "OFF") => Directive::Inert,
        ("$EXEICON" | "$MIDISOUNDFONT" | "$UNSTABLE" | "$VERSIONINFO", _) if !rest.is_empty() => {
            Directive::Inert
        }
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    /// `$name [text]`
    pub(super) fn directive(&mut self) {
        let token = self.bump();
        let (name, rest) = split_name(self.text_of(token));
        if METACOMMANDS.map(Word).contains(&name) {
            return self.metacommand(token);
        }
        let kind = match parse_directive(name, rest) {
            Some(directive) => {
                self.omits_prefixes |= matches!(directive, Directive::NoPrefix);
                StmtKind::Directive(self.alloc(directive))
            }
            None => {
                let known = DIRECTIVES.iter().map(|&(known, _)| known);
                let closest = find_closest_word(name.0, known).and_then(|it| find_usage(Word(it)));
                self.at = self.start;
                self.broken(match (find_usage(name), closest) {
                    (Some(usage), _) => {
                        ParseErrorKind::Other("this metacommand is malformed", usage)
                    }
                    (None, usage) => ParseErrorKind::Other(
                        "QB64 has no such metacommand",
                        usage.unwrap_or("a comment starts with an apostrophe"),
                    ),
                })
            }
        };
        self.push(kind);
    }

    /// `OPTION {BASE {0|1}|EXPLICIT|_EXPLICIT|_EXPLICITARRAY}`
    pub(super) fn option(&mut self) -> StmtKind<'a> {
        let arrays_only = self.eat(Keyword::_EXPLICITARRAY);
        let is_explicit = arrays_only
            || self.eat(Keyword::_EXPLICIT)
            || !self.config.is_interpreted() && self.eat_word("EXPLICIT");
        match is_explicit {
            true => StmtKind::Directive(self.alloc(Directive::Explicit { arrays_only })),
            false => self.option_base(),
        }
    }
}
