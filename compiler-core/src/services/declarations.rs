//! The module-level declarations of a notebook cell.
//!
//! It parses and does not check, since a cell alone need not be a valid program. A statement with
//! a syntax error declares nothing. Cost: one parse of the cell.

use std::ops::Range;

use bumpalo::Bump;

use crate::dialect::Dialect;
use crate::source::{FileId, Span};
use crate::syntax::ast::{self, Block, Directive, ModuleItem, Name, Setting, Stmt, StmtKind};
use crate::syntax::parse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    /// CONST, TYPE, OPTION BASE and `$INCLUDE`, which later declarations may depend on.
    Definition,
    /// DEFtype, `$STATIC` and `$DYNAMIC`.
    Setting,
    Prototype,
    Procedure,
    Variable,
    Array,
    /// An array of REDIM, which may have been declared before.
    Redim,
    Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// In capitals. A later declaration of the same kind and name replaces this one.
    pub name: String,
    /// The start of its statement, as in `DIM SHARED`, if it is one item of a list.
    pub head: Range<usize>,
    pub body: Range<usize>,
    /// Executing it allocates an array. COMMON only declares one.
    pub allocates: bool,
}

/// In the order of the text.
pub fn find_declarations(code: &str, dialect: Dialect) -> Vec<Declaration> {
    let arena = Bump::new();
    let statements = parse(FileId::MAIN, code, &arena, dialect);
    let (mut rest, mut declarations) = (statements.iter(), Vec::<Declaration>::new());
    let mut is_conditional = false;
    while let Some(statement) = rest.next() {
        if let StmtKind::ModuleItem(
            ModuleItem::Procedure(_) | ModuleItem::Type(_) | ModuleItem::Library(_),
        ) = statement.kind
        {
            let Some(last) = rest.find(|it| is_definition_end(it)) else { break };
            let body = to_range(statement.span.to(last.span));
            declarations
                .extend(describe_whole(statement, code).map(|it| Declaration { body, ..it }));
        } else if statement.parse_error.is_none() && !is_conditional {
            declarations.extend(describe_items(statement, code));
            declarations.extend(describe_whole(statement, code));
        }
        is_conditional = matches!(
            statement.kind,
            StmtKind::Block(Block::If { one_line: true, .. } | Block::Else { one_line: true })
        );
    }
    // The metacommands of one comment share its range.
    declarations.dedup_by(|later, first| {
        let is_same = later.body == first.body;
        if is_same && later.kind == DeclarationKind::Definition {
            first.kind = later.kind;
        }
        is_same
    });
    declarations
}

/// Whether a procedure, a TYPE or another block of `code` lacks its terminator.
pub fn has_open_block(code: &str, dialect: Dialect) -> bool {
    let get_depth_change = |statement: &Stmt| match statement.kind {
        StmtKind::ModuleItem(
            ModuleItem::Procedure(_) | ModuleItem::Type(_) | ModuleItem::Library(_),
        ) => 1,
        StmtKind::Block(block) => match block {
            Block::If { .. }
            | Block::Select(_)
            | Block::SelectEvery(_)
            | Block::For(_)
            | Block::While(_)
            | Block::Do(_) => 1,
            Block::EndIf { .. }
            | Block::EndSelect
            | Block::Next(_)
            | Block::Wend
            | Block::Loop(_) => -1,
            Block::ElseIf(_) | Block::Else { .. } | Block::Case(_) => 0,
        },
        _ => -isize::from(is_definition_end(statement)),
    };
    parse(FileId::MAIN, code, &Bump::new(), dialect).iter().map(get_depth_change).sum::<isize>() > 0
}

fn is_definition_end(statement: &Stmt) -> bool {
    matches!(
        statement.kind,
        StmtKind::ModuleItem(
            ModuleItem::EndProcedure(_) | ModuleItem::EndType | ModuleItem::EndLibrary
        )
    )
}

fn to_range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// The declaration that a statement is as a whole.
fn describe_whole(statement: &Stmt, code: &str) -> Option<Declaration> {
    use DeclarationKind as Kind;
    let body = to_range(statement.span);
    let text = &code[body.clone()];
    let (kind, name) = match statement.kind {
        StmtKind::ModuleItem(ModuleItem::Procedure(header)) => {
            (Kind::Procedure, header.name.word.0)
        }
        StmtKind::Function(function) => (Kind::Procedure, function.header.name.word.0),
        StmtKind::ModuleItem(ModuleItem::Prototype(header)) => {
            (Kind::Prototype, header.name.word.0)
        }
        StmtKind::ModuleItem(ModuleItem::Data(_)) => (Kind::Data, ""),
        StmtKind::ModuleItem(
            ModuleItem::Type(_) | ModuleItem::Include(_) | ModuleItem::Library(_),
        ) => (Kind::Definition, text),
        StmtKind::Setting(Setting::Base(_)) => (Kind::Definition, "OPTION BASE"),
        StmtKind::Directive(Directive::Colors(_) | Directive::Asserts { .. }) => {
            (Kind::Definition, text)
        }
        StmtKind::Setting(_) => (Kind::Setting, text),
        _ => return None,
    };
    let name = Vec::from_iter(name.split_whitespace()).join(" ").to_ascii_uppercase();
    Some(Declaration { kind, name, head: 0..0, body, allocates: false })
}

/// The declarations of a list: `DIM SHARED a, b(5)` has two.
fn describe_items(statement: &Stmt, code: &str) -> Vec<Declaration> {
    use DeclarationKind as Kind;
    let (items, is_common): (Vec<(Kind, Name)>, _) = match statement.kind {
        StmtKind::Const(constants) => {
            let describe = |&(name, _)| (Kind::Definition, Name { suffix: None, ..name });
            (constants.iter().map(describe).collect(), false)
        }
        StmtKind::Declare(&ast::Declaration { kind, items, .. }) => {
            let get_kind = |item: &ast::Declared| match kind {
                ast::DeclarationKind::Static | ast::DeclarationKind::Shared => None,
                ast::DeclarationKind::Redim(_) => Some(Kind::Redim),
                _ => Some(if item.bounds.is_some() { Kind::Array } else { Kind::Variable }),
            };
            let items = items.iter().filter_map(|item| Some((get_kind(item)?, item.name)));
            (items.collect(), matches!(kind, ast::DeclarationKind::Common(_)))
        }
        _ => return Vec::new(),
    };
    let whole = to_range(statement.span);
    let get_start = |index: usize| items.get(index).map(|(_, name)| name.span.start as usize);
    let head = whole.start..code[..get_start(0).unwrap_or(whole.end)].trim_end_matches(' ').len();
    let describe = |(index, &(kind, name)): (usize, &(Kind, Name))| {
        // Only blanks stand between a separator and the next name.
        let separator = get_start(index + 1).and_then(|next| code[..next].rfind(','));
        Declaration {
            kind,
            name: name.to_string().to_ascii_uppercase(),
            head: head.clone(),
            body: name.span.start as usize..separator.unwrap_or(whole.end),
            allocates: matches!(kind, Kind::Array | Kind::Redim) && !is_common,
        }
    };
    items.iter().enumerate().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe_all(code: &str) -> Vec<String> {
        let found = find_declarations(code, Dialect::Qb45).into_iter();
        found
            .map(|it| format!("{:?} {}: {}|{}", it.kind, it.name, &code[it.head], &code[it.body]))
            .collect()
    }

    #[test]
    fn each_item_of_a_list_is_a_declaration() {
        let expected = [
            "Array A: DIM SHARED|a(1, 2) AS LONG",
            "Variable B$: DIM SHARED|b$",
            "Definition N: CONST|n% = 2",
        ];
        assert_eq!(
            describe_all("x = 1: DIM SHARED a(1, 2) AS LONG, b$ ' two\n10 CONST n% = 2"),
            expected
        );
    }

    #[test]
    fn modifiers_are_part_of_the_head() {
        let expected = ["Redim A: REDIM PRESERVE|a(9)", "Variable B: COMMON SHARED /x/|b"];
        assert_eq!(describe_all("REDIM PRESERVE a(9): COMMON SHARED /x/ b"), expected);
    }

    #[test]
    fn a_procedure_takes_its_own_declarations_with_it() {
        let code = "DEF SEG = 0\nsub Go (n)\nDIM a\nend sub\nDEF FNa (x) = x";
        let expected =
            ["Procedure GO: |sub Go (n)\nDIM a\nend sub", "Procedure FNA: |DEF FNa (x) = x"];
        assert_eq!(describe_all(code), expected);
    }

    #[test]
    fn a_block_without_its_end_is_open() {
        let is_open = |code| has_open_block(code, Dialect::Qb45);
        assert!(
            ["SUB a", "FOR i = 1 TO 2", "IF x THEN ' why", "DO: DO: LOOP"].map(is_open)
                == [true; 4]
        );
        assert!(
            ["IF x THEN END", "FOR i = 1 TO 2: FOR j = 1 TO 2: NEXT j, i"].map(is_open)
                == [false; 2]
        );
    }
}
