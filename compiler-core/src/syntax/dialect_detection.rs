//! Infers a file's dialect from its text, reads the metacommands that override the inference, and
//! suggests a dialect that accepts an erroneous line. A numbered file is parsed as GW-BASIC, and if
//! that is inconclusive as QuickBASIC. Only a file with many lines that both reject and `coco`
//! accepts is parsed a third time.

use std::ops::Range;

use bumpalo::Bump;
use qbide_abi::BasicError;
use rustc_hash::FxHashSet;

use super::ast::{Command, Jump, ModuleItem, ProcKind, Stmt, StmtKind, Word};
use super::constants;
use super::labels::targets;
use super::lexer::starts_line;
use super::parse_error::ParseError;
use super::parser::{Parsed, is_known_directive, is_opengl_name, parse_noting};
use super::{Keyword, TokenKind, leading_number, lex, metacommands, parse};
use crate::builtins;
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity, find_closest_word};
use crate::dialect::{self, Dialect, DialectConfig};
use crate::source::{Binary, Encoding, FileId, LAST_LINE, SourceFile, Sources, Span};

/// The lines that only `coco` can read make a TRS-80 listing if they are this percentage of a file,
const COCO_PERCENT: usize = 5;
/// with the required count clamped to these bounds,
const COCO_LINE_BOUNDS: (usize, usize) = (3, 10);
/// and if they are this many times the lines that only `gw` can read.
const COCO_TO_GW_RATIO: usize = 4;

/// A file is `gw` if it is tokenized, or if its lines are numbered and it uses nothing that only
/// QuickBASIC has. A TRS-80 listing is `coco`, and adds a warning to `diagnostics`. Any other file
/// is `qb45`, unless it indicates `qb64`. `text` is the file's text in `arena`.
pub fn detect_dialect<'a>(
    (id, file): (FileId, &SourceFile),
    text: &'a str,
    arena: &'a Bump,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Dialect, Vec<Stmt<'a>>) {
    let parsed_as = |dialect| (dialect, parse(id, text, arena, dialect));
    match file.binary {
        Some(Binary::GwTokenized | Binary::GwProtected) => return parsed_as(Dialect::Gw),
        None if is_numbered(file) => {}
        None if indicates_qb64(text) => return parsed_as(Dialect::Qb64),
        None | Some(Binary::FastLoad) => return parsed_as(Dialect::Qb45),
    }
    let Parsed { statements, has_quickbasic_words } = parse_noting(id, text, arena, Dialect::Gw);
    // A missing or extra operand is no evidence of QuickBASIC.
    let is_syntax_error = |it: &&Stmt| {
        first_error(it).is_some_and(|it| it.runtime_error() == BasicError::SYNTAX_ERROR)
    };
    let gw_errors = line_set(statements.iter().filter(is_syntax_error));
    if gw_errors.is_empty() && !has_quickbasic_words {
        return (Dialect::Gw, statements);
    }
    // One unknown word in an old program is not conclusive, so compare the lines that only one
    // dialect parses.
    let qb = parsed_as(Dialect::Qb45);
    let qb_errors = find_error_lines(&qb.1);
    let rejected_lines: Vec<_> = gw_errors.intersection(&qb_errors).copied().collect();
    if let Some(coco_lines) = find_coco_lines(file, &statements, rejected_lines) {
        let coco = parsed_as(Dialect::Coco);
        let coco_errors = find_error_lines(&coco.1);
        let only_gw_count = coco_errors.difference(&find_error_lines(&statements)).count();
        if coco_lines.len() >= coco_errors.len().max(COCO_TO_GW_RATIO * only_gw_count) {
            diagnostics.push(warn_trs80_listing((id, file), &coco_lines));
            return coco;
        }
    }
    let only_qb_count = gw_errors.difference(&qb_errors).count();
    let is_qb =
        only_qb_count > qb_errors.len() || has_quickbasic_words && qb_errors.is_subset(&gw_errors);
    if is_qb { qb } else { (Dialect::Gw, statements) }
}

/// Whether `text` has a known `_` keyword, a directive or DECLARE LIBRARY. Each is an error in
/// `qb45`. Only the lines that may have one are lexed.
pub fn indicates_qb64(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_at = |offset: usize, word: &str| {
        text.get(offset..offset + word.len()).map(Word) == Some(Word(word))
    };
    let underscores = memchr::memchr2_iter(b'_', b'$', bytes).filter(|&at| match bytes[at] {
        b'$' => starts_line(text, at),
        _ => !bytes[..at].last().is_some_and(u8::is_ascii_alphabetic),
    });
    let libraries = memchr::memchr2_iter(b'Y', b'y', bytes)
        .filter(|&at| at.checked_sub("LIBRAR".len()).is_some_and(|start| is_at(start, "LIBRARY")));
    let has_mark = |offsets: &mut dyn Iterator<Item = usize>| {
        let mut line = 0..0;
        for at in offsets {
            if at >= line.end {
                line = find_line_range(text, at);
                if has_qb64_mark(&text[line.clone()]) {
                    return true;
                }
            }
        }
        false
    };
    has_mark(&mut { underscores }) || has_mark(&mut { libraries })
}

fn has_qb64_mark(line: &str) -> bool {
    let mut declared_index = None;
    let tokens = lex(line, Dialect::Qb64).filter(|token| token.kind != TokenKind::Space);
    tokens.enumerate().any(|(index, token)| match (token.kind, &line[token.range()]) {
        (TokenKind::Directive, text) => is_known_directive(text),
        (TokenKind::Keyword(Keyword::DECLARE), _) => {
            declared_index = Some(index);
            false
        }
        (TokenKind::Keyword(keyword), _) => {
            if matches!(keyword, Keyword::SUB | Keyword::FUNCTION) {
                declared_index = None;
            }
            keyword.has_underscore()
        }
        (TokenKind::Name, word) if word.starts_with('_') => {
            is_opengl_name(word) || constants::find_constant(word).is_some()
        }
        (TokenKind::Name, word) => {
            declared_index.is_some_and(|first| index <= first + 2) && Word(word) == Word("LIBRARY")
        }
        _ => false,
    })
}

/// The line of `text` that contains `offset`, without its end.
fn find_line_range(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// Those of `lines` that indicate `coco`, in order, if they are enough for a TRS-80 listing.
fn find_coco_lines(
    file: &SourceFile,
    gw_statements: &[Stmt],
    mut lines: Vec<u32>,
) -> Option<Vec<u32>> {
    // DATA reads the same in every dialect, so it is no evidence against one.
    let is_data = |it: &&Stmt| matches!(it.kind, StmtKind::ModuleItem(ModuleItem::Data(_)));
    let data_line_count = line_set(gw_statements.iter().filter(is_data)).len();
    let line_count =
        file.text().lines().filter(|line| has_code(line)).count().saturating_sub(data_line_count);
    let min_count =
        (line_count * COCO_PERCENT).div_ceil(100).clamp(COCO_LINE_BOUNDS.0, COCO_LINE_BOUNDS.1);
    // A GW-BASIC program that traps errors can work despite reaching invalid lines.
    let traps_errors =
        gw_statements.iter().any(|it| matches!(it.kind, StmtKind::Jump(Jump::OnError(_))));
    let min_count = if traps_errors { COCO_LINE_BOUNDS.1 } else { min_count };
    if lines.len() < min_count {
        return None;
    }
    let arena = Bump::new();
    lines.retain(|&line| indicates_coco(file.line(line), &arena));
    lines.sort_unstable();
    (lines.len() >= min_count).then_some(lines)
}

fn warn_trs80_listing((id, file): (FileId, &SourceFile), coco_lines: &[u32]) -> Diagnostic {
    let range = file.line_range(coco_lines[0]);
    let span = Span { file: id, start: range.start as u32, end: range.end as u32 };
    let count = coco_lines.len();
    Diagnostic::new(Severity::Caution, DiagnosticCode::Trs80Listing, span)
        .detail(format!("the first of {count} lines that only the dialect coco can read"))
        .hint("to choose the dialect yourself, use --dialect, or a line '$DIALECT: coco")
}

/// Whether `coco` parses `line`, other than by taking a misused GW-BASIC keyword for a name or by
/// skipping its operands.
fn indicates_coco(line: &str, arena: &Bump) -> bool {
    let mut gw_keywords = lex(line, Dialect::Gw).filter_map(|token| token.kind.keyword());
    if !gw_keywords.all(|keyword| keyword.is_in(Dialect::Coco)) {
        return false;
    }
    let statements = parse(FileId::MAIN, line, arena, Dialect::Coco);
    let skips_gw_operands = |statement: &Stmt| match statement.kind {
        StmtKind::Command(Command::Hardware(keyword)) => keyword.is_in(Dialect::Gw),
        _ => false,
    };
    find_error_lines(&statements).is_empty() && !statements.iter().any(skips_gw_operands)
}

/// Whether there are code lines, and each has a number that GW-BASIC accepts. Blank lines and
/// comment lines do not count.
fn is_numbered(file: &SourceFile) -> bool {
    let is_code = |line: &&str| !line.starts_with("#!") && has_code(line);
    let mut lines = (1..=file.line_count()).map(|line| file.line(line)).filter(is_code).peekable();
    lines.peek().is_some()
        && lines.all(|line| leading_number(line).is_some_and(|(number, _)| number <= LAST_LINE))
}

/// Whether `line` has anything but white space and a comment. `$INCLUDE`, `$STATIC` and `$DYNAMIC`
/// are code.
pub fn has_code(line: &str) -> bool {
    let text = line.trim_start();
    let may_be_comment = text.starts_with('\'') || text.get(..3).map(Word) == Some(Word("REM"));
    if !may_be_comment {
        return !text.is_empty();
    }
    lex(text, Dialect::Qb45).any(|token| match token.kind {
        TokenKind::Comment => false,
        TokenKind::Metacommand => metacommands(text)
            .any(|(name, _)| ["INCLUDE", "STATIC", "DYNAMIC"].map(Word).contains(&name)),
        _ => true,
    })
}

fn first_error<'a>(statement: &Stmt<'a>) -> Option<&'a ParseError<'a>> {
    match statement.kind {
        StmtKind::Function(function) => function.parse_error,
        _ => statement.parse_error,
    }
}

fn line_set<'s, 'a: 's>(statements: impl Iterator<Item = &'s Stmt<'a>>) -> FxHashSet<u32> {
    statements.map(|statement| statement.position.line).collect()
}

/// The lines with a parse error. In QuickBASIC most invalid text parses as a call of an undefined
/// SUB or a jump to an undefined label, so those count too.
fn find_error_lines(statements: &[Stmt]) -> FxHashSet<u32> {
    let has_subs = statements.iter().any(|statement| match statement.kind {
        StmtKind::ModuleItem(ModuleItem::Procedure(it) | ModuleItem::Prototype(it)) => {
            it.kind == ProcKind::Sub && statement.parse_error.is_none()
        }
        _ => false,
    });
    let labels: FxHashSet<_> = (statements.iter())
        .filter_map(|it| if let StmtKind::Label(name) = it.kind { Some(name.word) } else { None })
        .collect();
    let has_error = |statement: &&Stmt| match statement.kind {
        _ if first_error(statement).is_some() => true,
        StmtKind::Call(call) => {
            !call.explicit && !has_subs && builtins::library_procedure(call.name.word.0).is_none()
        }
        _ => targets(statement).iter().any(|it| !it.is_line_number() && !labels.contains(&it.word)),
    };
    line_set(statements.iter().filter(has_error))
}

/// Another dialect in which `line` does not have the error `code`.
fn find_accepting_dialect(line: &str, code: DiagnosticCode, current: Dialect) -> Option<Dialect> {
    /// Compile-time errors in QuickBASIC that an interpreter may never raise.
    const STRUCTURAL: [DiagnosticCode; 4] = [
        DiagnosticCode::NextWithoutFor,
        DiagnosticCode::WendWithoutWhile,
        DiagnosticCode::DuplicateLabel,
        DiagnosticCode::ArrayAlreadyDimensioned,
    ];
    /// Bounds the cost of reparsing a line for each of its errors.
    const MAX_LINE_LENGTH: usize = 4096;
    if line.len() > MAX_LINE_LENGTH {
        return None;
    }
    let (arena, is_numbered) = (Bump::new(), leading_number(line).is_some());
    let parses = |dialect| find_error_lines(&parse(FileId::MAIN, line, &arena, dialect)).is_empty();
    if parses(current) {
        let is_strict = is_numbered && !current.config().is_interpreted();
        return (is_strict && STRUCTURAL.contains(&code) && parses(Dialect::Gw))
            .then_some(Dialect::Gw);
    }
    let others = dialect::ALL.iter().filter(|row| !row.is_interpreted() || is_numbered);
    others.map(|row| row.dialect).find(|&other| parses(other))
}

/// Adds a hint to each error that another dialect would not have.
pub fn suggest_dialects(diagnostics: &mut [Diagnostic], sources: &Sources, current: Dialect) {
    for error in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
        let file = &sources[error.span.file];
        let line = file.line(file.line_of(error.span.start));
        if let Some(other) = find_accepting_dialect(line, error.code, current) {
            let DialectConfig { name, title, .. } = other.config();
            let hint =
                format!("{title} takes this: use --dialect {name}, or a line '$DIALECT: {name}");
            error.add_hint(&hint);
        }
    }
}

/// The dialect that the main file's first `$DIALECT` line names. It is found before parsing,
/// which depends on it.
pub fn declared_dialect(main: &SourceFile) -> Result<Option<Dialect>, Box<Diagnostic>> {
    let Some((name, span)) = find_metacommand(main.text(), Word("DIALECT")) else {
        return Ok(None);
    };
    let names = || dialect::ALL.iter().map(|row| row.name);
    let unknown = || {
        let detail = format!("the dialects are {}", names().collect::<Vec<_>>().join(", "));
        let error = Diagnostic::error(DiagnosticCode::UnknownDialect, span)
            .argument(format_args!("{name:.40}"));
        Box::new(error.detail(detail).suggest(find_closest_word(name, names())))
    };
    dialect::Dialect::from_name(name).map(Some).ok_or_else(unknown)
}

/// The encoding of string values that the main file's first `$STRINGS` line names.
pub fn declared_strings(main: &SourceFile) -> Result<Option<Encoding>, Box<Diagnostic>> {
    let Some((name, span)) = find_metacommand(main.text(), Word("STRINGS")) else {
        return Ok(None);
    };
    let encoding = Encoding::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
    encoding.map(Some).ok_or_else(|| {
        let names = Encoding::ALL.map(Encoding::name).join(", ");
        let error = Diagnostic::error(DiagnosticCode::SyntaxError, span);
        Box::new(error.detail(format!("$STRINGS takes one of {names}")))
    })
}

/// The argument and the span of the first metacommand in `text` that is called `keyword`.
fn find_metacommand<'a>(text: &'a str, keyword: Word) -> Option<(&'a str, Span)> {
    let mut line = 0..0;
    memchr::memchr_iter(b'$', text.as_bytes()).find_map(|at| {
        if at < line.end || text.get(at + 1..=at + keyword.0.len()).map(Word) != Some(keyword) {
            return None;
        }
        line = find_line_range(text, at);
        let comment = lex(&text[line.clone()], Dialect::Qb45)
            .find(|token| token.kind == TokenKind::Metacommand)?;
        let start = line.start as u32 + comment.start;
        let span = Span { file: FileId::MAIN, start, end: line.end as u32 };
        let (_, name) = metacommands(&text[span.range()]).find(|&(name, _)| name == keyword)?;
        Some((name.trim_matches('"'), span))
    })
}
