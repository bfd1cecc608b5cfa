//! Tells calls from labels, which takes all of a module's names.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::TokenKind;
use super::ast::{ActualValue, Call, Jump, ModuleItem, Name, ProcKind, Stmt, StmtKind, Word};
use super::parse_error::{ParseError, ParseErrorKind};
use crate::dialect::Dialect;

/// `Pause: PRINT` calls the SUB, unless something jumps to `Pause`.
pub fn find_calls<'a>(statements: &mut [Stmt<'a>], arena: &'a Bump) {
    let leads_line = |pair: &[Stmt]| {
        matches!(pair[0].kind, StmtKind::Label(name) if !name.is_line_number())
            && pair[0].position.line == pair[1].position.line
    };
    if !statements.windows(2).any(leads_line) {
        return;
    }
    let mut calls: FxHashSet<_> = statements.iter().filter_map(plain_sub).collect();
    for statement in statements.iter() {
        for target in targets(statement) {
            calls.remove(&target.word);
        }
    }
    for index in 1..statements.len() {
        if let StmtKind::Label(name) = statements[index - 1].kind
            && leads_line(&statements[index - 1..])
            && calls.contains(&name.word)
        {
            let call = arena.alloc(Call { name, arguments: &[], explicit: false });
            statements[index - 1].kind = StmtKind::Call(call);
        }
    }
}

/// A word that stands alone, is jumped to and names nothing is a label that lacks its colon.
pub fn find_bare_labels<'a>(statements: &mut [Stmt<'a>], arena: &'a Bump, dialect: Dialect) {
    let bare = |statement: &Stmt<'a>| match statement.kind {
        StmtKind::Call(&Call { name, arguments: [], explicit: false })
            if statement.parse_error.is_none() =>
        {
            Some(name)
        }
        _ => None,
    };
    let mut unknown: FxHashSet<_> = statements.iter().filter_map(bare).map(|it| it.word).collect();
    for statement in statements.iter() {
        let label = if let StmtKind::Label(name) = statement.kind { Some(name.word) } else { None };
        label.or_else(|| plain_sub(statement)).map(|word| unknown.remove(&word));
    }
    if unknown.is_empty() {
        return;
    }
    let referenced = statements.iter().flat_map(targets).map(|target| target.word);
    let mut referenced: FxHashSet<_> = referenced.filter(|word| unknown.contains(word)).collect();
    for statement in statements {
        if let Some(name) = bare(statement).filter(|name| referenced.remove(&name.word)) {
            let problem =
                ParseErrorKind::Other("this is not a statement", "a label ends in a colon");
            let parse_error =
                ParseError::new(problem, TokenKind::Name, name.word.0, name.span, dialect);
            (statement.kind, statement.parse_error) =
                (StmtKind::Label(name), Some(&*arena.alloc(parse_error)));
        }
    }
}

/// The name of a SUB that has no parameters.
fn plain_sub<'a>(statement: &Stmt<'a>) -> Option<Word<'a>> {
    let StmtKind::ModuleItem(ModuleItem::Procedure(header) | ModuleItem::Prototype(header)) =
        statement.kind
    else {
        return None;
    };
    let is_plain = header.kind == ProcKind::Sub && header.parameters.is_none_or(<[_]>::is_empty);
    is_plain.then_some(header.name.word)
}

/// The labels that a statement names.
pub(super) fn targets<'a>(statement: &Stmt<'a>) -> Vec<Name<'a>> {
    match statement.kind {
        StmtKind::Jump(jump) => match *jump {
            Jump::Goto(name) | Jump::Gosub(name) | Jump::OnError(name) => vec![name],
            Jump::Return(name) | Jump::Resume(name) => name.into_iter().collect(),
            Jump::On { targets, .. } => targets.iter().flatten().copied().collect(),
            Jump::ResumeNext | Jump::ExitFor | Jump::ExitDo | Jump::ExitProcedure(_) => Vec::new(),
        },
        StmtKind::Builtin(call) => (call.actuals.iter())
            .filter_map(
                |it| if let ActualValue::Label(name) = it.value { Some(name) } else { None },
            )
            .collect(),
        _ => Vec::new(),
    }
}
