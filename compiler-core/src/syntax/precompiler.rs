//! QB64's conditional compilation. It filters parsed statements, so the parse errors of an inactive
//! branch are dropped with it. Flags are text in upper case, and operators have no precedence.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::ast::{Directive, Stmt, StmtKind};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::source::Span;

/// The flag whose value is compared part by part.
const VERSION: &str = "VERSION";

const PREDEFINED_FLAGS: &[(&str, &str)] = &[
    ("WIN", "0"),
    ("WINDOWS", "0"),
    ("LINUX", "-1"),
    ("MAC", "0"),
    ("MACOSX", "0"),
    ("32BIT", "0"),
    ("64BIT", "-1"),
    (VERSION, "4.8.1"),
    ("_QB64PE_", "-1"),
    ("_ARM_", "0"),
    ("_ASSERTS_", "0"),
    ("_CONSOLE_", "0"),
    ("_DEBUG_", "0"),
    ("_EXPLICIT_", "0"),
    ("_EXPLICITARRAY_", "0"),
    ("_SOCKETS_", "0"),
];

/// An open `$IF` block.
struct Conditional {
    span: Span,
    is_active: bool,
    /// No later branch can be active.
    is_decided: bool,
    has_else: bool,
}

#[derive(Default)]
pub struct Precompiler {
    /// These override [`PREDEFINED_FLAGS`].
    flags: FxHashMap<String, String>,
    open: Vec<Conditional>,
}

impl Precompiler {
    /// Applies `statement`, and returns whether it remains in the program.
    pub fn visit(&mut self, statement: &Stmt, diagnostics: &mut Vec<Diagnostic>) -> bool {
        let StmtKind::Directive(directive) = statement.kind else { return self.is_active() };
        self.apply(*directive, statement.span).unwrap_or_else(|error| {
            diagnostics.push(*error);
            false
        })
    }

    /// Reports the innermost block that is still open at the end of a module.
    pub fn finish(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let error =
            |block: Conditional| Diagnostic::error(DiagnosticCode::UnclosedConditional, block.span);
        diagnostics.extend(self.open.drain(..).next_back().map(error));
    }

    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|block| block.is_active)
    }

    fn apply(&mut self, directive: Directive, span: Span) -> Result<bool, Box<Diagnostic>> {
        match directive {
            Directive::If(condition) => {
                let is_decided = !self.is_active();
                self.open.push(Conditional { span, is_active: false, is_decided, has_else: false });
                self.enter_branch(Some(condition), span)?;
            }
            Directive::ElseIf(condition) => self.enter_branch(Some(condition), span)?,
            Directive::Else => self.enter_branch(None, span)?,
            Directive::EndIf => _ = self.open.pop().ok_or_else(|| unmatched_error(span))?,
            _ if !self.is_active() => {}
            Directive::Let { flag, value } => self.set_flag(flag, value),
            Directive::Error(message) => {
                let error = Diagnostic::error(DiagnosticCode::CompilationCheckFailed, span);
                return Err(error.argument(format_args!("{message:.200}")).into());
            }
            _ => {
                self.set_option_flags(directive);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn enter_branch(&mut self, condition: Option<&str>, span: Span) -> Result<(), Box<Diagnostic>> {
        let holds = condition.map_or(Some(true), |text| self.evaluate(&text.to_ascii_uppercase()));
        let block = self.open.last_mut().filter(|block| !block.has_else);
        let block = block.ok_or_else(|| unmatched_error(span))?;
        block.has_else = condition.is_none();
        block.is_active = !block.is_decided && holds == Some(true);
        block.is_decided |= block.is_active;
        holds.map(drop).ok_or_else(|| {
            let detail = "expected flags, or comparisons of a flag, joined by AND, OR or XOR";
            Diagnostic::error(DiagnosticCode::SyntaxError, span).detail(detail).into()
        })
    }

    fn set_flag(&mut self, flag: &str, value: &str) {
        self.flags.insert(flag.to_ascii_uppercase(), value.to_ascii_uppercase().replace(' ', ""));
    }

    fn set_option_flags(&mut self, directive: Directive) {
        match directive {
            Directive::Console(mode) => self.set_flag("_CONSOLE_", &(mode as u8).to_string()),
            Directive::Debug => self.set_flag("_DEBUG_", "1"),
            Directive::Asserts { console } => {
                self.set_flag("_ASSERTS_", "1");
                if console {
                    self.set_flag("_CONSOLE_", "1");
                }
            }
            Directive::Explicit { arrays_only } => {
                self.set_flag("_EXPLICITARRAY_", "1");
                if !arrays_only {
                    self.set_flag("_EXPLICIT_", "1");
                }
            }
            _ => {}
        }
    }

    fn get_flag(&self, flag: &str) -> Option<&str> {
        let predefined = || PREDEFINED_FLAGS.iter().find(|it| it.0 == flag).map(|it| it.1);
        self.flags.get(flag).map(String::as_str).or_else(predefined)
    }

    /// `term [{AND|OR|XOR} term]...`, or `None` if `condition` is not that.
    fn evaluate(&self, condition: &str) -> Option<bool> {
        let words: Vec<_> = condition.split_whitespace().collect();
        let is_operator = |word: &&str| matches!(*word, "AND" | "OR" | "XOR");
        let mut terms = words.split(is_operator).map(|term| self.evaluate_term(&term.join(" ")));
        let mut result = terms.next()??;
        for (operator, term) in words.iter().copied().filter(is_operator).zip(terms) {
            result = match operator {
                "AND" => result & term?,
                "OR" => result | term?,
                _ => result ^ term?,
            };
        }
        Some(result)
    }

    /// `{number|flag|flag comparison value}`
    fn evaluate_term(&self, term: &str) -> Option<bool> {
        const SIGNS: [char; 3] = ['<', '=', '>'];
        let is_word = |text: &&str| !text.is_empty() && !text.contains([' ', '<', '=', '>']);
        let Some((start, end)) = term.find(SIGNS).zip(term.rfind(SIGNS)) else {
            let word = Some(term).filter(is_word)?;
            let is_set = || self.get_flag(word).is_some_and(|value| !matches!(value, "" | "0"));
            return Some(parse_number(word).map_or_else(is_set, |number| number != 0.0));
        };
        let flag = Some(term[..start].trim()).filter(is_word)?;
        let expected = Some(term[end + 1..].trim()).filter(is_word)?;
        let signs = Some(&term[start..=end]).filter(|it| it.replace(' ', "").len() <= 2)?;
        let Some(value) = self.get_flag(flag) else {
            return Some(signs.contains('=') && expected == "UNDEFINED");
        };
        let sign = match compare_values(flag, value, expected) {
            Ordering::Less => '<',
            Ordering::Equal => '=',
            Ordering::Greater => '>',
        };
        Some(signs.contains(sign) || signs.contains('=') && expected == "DEFINED")
    }
}

fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| !text.contains(char::is_alphabetic))
}

fn compare_values(flag: &str, value: &str, expected: &str) -> Ordering {
    if flag == VERSION {
        let parse_part = |part: &str| part.parse::<u32>().unwrap_or_default();
        return value.split('.').map(parse_part).cmp(expected.split('.').map(parse_part));
    }
    match parse_number(value).zip(parse_number(expected)) {
        Some((value, expected)) => value.total_cmp(&expected),
        None => value.cmp(expected),
    }
}

fn unmatched_error(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(DiagnosticCode::UnmatchedConditional, span);
    error.detail("no $IF is open here, or it has had its $ELSE").into()
}
