//! Matches block terminators with their openers on a stack, since the parser's output is flat.
//!
//! Error recovery yields one diagnostic per missing or misplaced keyword: a block that is popped
//! without its terminator is counted as abandoned, and a late terminator is then accepted silently.

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Expr, LabelId, LoopId, VarId};
use crate::sema::diagnostic_sink::DiagnosticSink;
use crate::source::Span;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Block, Stmt, StmtKind};

const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    If,
    OneLineIf,
    Select,
    For,
    While,
    Do,
}

impl BlockKind {
    /// The codes for an unmatched opener and for an unmatched terminator.
    fn unmatched_codes(self) -> (DiagnosticCode, DiagnosticCode) {
        use DiagnosticCode as Code;
        match self {
            Self::If | Self::OneLineIf => (Code::BlockIfWithoutEndIf, Code::EndIfWithoutBlockIf),
            Self::Select => (Code::SelectWithoutEndSelect, Code::EndSelectWithoutSelect),
            Self::For => (Code::ForWithoutNext, Code::NextWithoutFor),
            Self::While => (Code::WhileWithoutWend, Code::WendWithoutWhile),
            Self::Do => (Code::DoWithoutLoop, Code::LoopWithoutDo),
        }
    }
}

pub struct OpenBlock<'a> {
    pub kind: BlockKind,
    pub span: Span,
    /// An error involving this block has been reported, so a missing terminator is not.
    pub has_error: bool,
    /// The label after the block.
    pub end: LabelId,
    /// The label before a loop's last statement, once a `_CONTINUE` needs it.
    pub continuation: Option<LabelId>,
    /// In SELECT EVERYCASE, the flag that a CASE has run.
    pub has_matched: Option<VarId>,
    pub state: BlockState<'a>,
}

pub enum BlockState<'a> {
    /// `next` is the jump target if the test of the current branch fails.
    Branches {
        next: Option<LabelId>,
        selector: Option<Box<Expr>>,
        has_branch: bool,
    },
    For {
        id: LoopId,
        counter: &'a ast::Expr<'a>,
    },
    Loop {
        top: LabelId,
        is_tested: bool,
    },
}

#[derive(Default)]
pub struct BlockStack<'a> {
    blocks: Vec<OpenBlock<'a>>,
    has_nested_label: bool,
    /// The physical line of the most recent ELSE.
    else_line: Option<u32>,
    /// The most recent block IF on the same line as an ELSE, probably meant as ELSEIF.
    else_if: Option<Span>,
    /// Indexed by [`BlockKind`].
    abandoned_counts: [u32; 6],
}

impl<'a> BlockStack<'a> {
    /// The open blocks, outermost first.
    pub fn as_slice(&self) -> &[OpenBlock<'a>] {
        &self.blocks
    }

    /// The innermost open block of one of `kinds`.
    pub fn find_innermost(&mut self, kinds: &[BlockKind]) -> Option<&mut OpenBlock<'a>> {
        self.blocks.iter_mut().rfind(|block| kinds.contains(&block.kind))
    }

    pub fn push(
        &mut self,
        kind: BlockKind,
        end: LabelId,
        state: BlockState<'a>,
        span: Span,
        diagnostics: &mut DiagnosticSink,
    ) {
        let (has_error, continuation, has_matched) = (diagnostics.is_muted(), None, None);
        self.blocks.push(OpenBlock {
            kind,
            span,
            has_error,
            end,
            continuation,
            has_matched,
            state,
        });
        if self.blocks.len() > MAX_DEPTH {
            let error = Diagnostic::error(DiagnosticCode::BlocksNestedTooDeeply, span);
            diagnostics.abort(error.detail(format!("blocks may be {MAX_DEPTH} deep")));
        }
    }

    /// Abandons blocks until the innermost one has `kind`, or else reports `unmatched` at `span`.
    /// The search does not leave a one-line IF.
    pub fn unwind_to(
        &mut self,
        kind: BlockKind,
        unmatched: DiagnosticCode,
        span: Span,
        diagnostics: &mut DiagnosticSink,
    ) -> Option<&mut OpenBlock<'a>> {
        let blocks = &self.blocks;
        let nearest =
            blocks.iter().rposition(|it| it.kind == kind || it.kind == BlockKind::OneLineIf);
        let is_innermost = nearest.is_some_and(|depth| depth + 1 == blocks.len());
        let has_abandoned = self.has_abandoned(kind);
        match nearest.filter(|&depth| blocks[depth].kind == kind) {
            Some(depth) if is_innermost || !has_abandoned || kind == BlockKind::OneLineIf => {
                self.abandon_above(depth + 1, Some(span), diagnostics);
                self.blocks.last_mut()
            }
            _ if has_abandoned => None,
            _ => {
                diagnostics.add(self.explain_unmatched(Diagnostic::error(unmatched, span), kind));
                // An unmatched ELSE or CASE will be followed by the rest of its block.
                let is_terminator = unmatched == kind.unmatched_codes().1;
                self.abandoned_counts[kind as usize] += u32::from(!is_terminator);
                None
            }
        }
    }

    fn explain_unmatched(&self, error: Diagnostic, kind: BlockKind) -> Diagnostic {
        match self.blocks.last() {
            Some(_) if self.blocks.iter().any(|block| block.kind == kind) => error
                .detail("a one-line IF cannot hold a part of a block that starts outside it")
                .hint("jump to a label before this statement instead"),
            _ if kind == BlockKind::If => error
                .detail("no block IF is open here")
                .hint("an IF with a statement after its THEN ends with its line"),
            Some(block) => error
                .detail("no such block is open here")
                .label(block.span, "this is the innermost that is"),
            None => error.detail("no block is open here"),
        }
    }

    /// Pops the block that the terminator at `span` closes.
    pub fn pop(
        &mut self,
        kind: BlockKind,
        span: Span,
        diagnostics: &mut DiagnosticSink,
    ) -> Option<OpenBlock<'a>> {
        if self.unwind_to(kind, kind.unmatched_codes().1, span, diagnostics).is_some() {
            return self.blocks.pop();
        }
        if !self.consume_abandoned(kind) {
            // The terminator may be a typo for that of an open block.
            let is_candidate = |block: &&mut OpenBlock| {
                block.kind != BlockKind::OneLineIf && (block.kind == kind || kind != BlockKind::If)
            };
            if let Some(block) = self.blocks.iter_mut().rfind(is_candidate) {
                block.has_error = true;
            }
        }
        None
    }

    /// After a misspelling of `keyword` has been reported, suppresses the error for its partner.
    pub fn recover_from_typo(&mut self, keyword: Option<Keyword>) {
        let kind = match keyword {
            Some(Keyword::IF) => BlockKind::If,
            Some(Keyword::SELECT) => BlockKind::Select,
            Some(Keyword::FOR) => BlockKind::For,
            Some(Keyword::WHILE) => BlockKind::While,
            Some(Keyword::DO) => BlockKind::Do,
            Some(Keyword::END | Keyword::NEXT | Keyword::WEND | Keyword::LOOP) => {
                return self.blocks.last_mut().into_iter().for_each(|it| it.has_error = true);
            }
            _ => return,
        };
        self.abandoned_counts[kind as usize] += 1;
    }

    pub fn has_abandoned(&self, kind: BlockKind) -> bool {
        self.abandoned_counts[kind as usize] > 0
    }

    /// Attributes a terminator to an abandoned block of `kind`. Returns whether there is one.
    pub fn consume_abandoned(&mut self, kind: BlockKind) -> bool {
        let count = &mut self.abandoned_counts[kind as usize];
        count.checked_sub(1).map(|remaining| *count = remaining).is_some()
    }

    /// Pops all but `depth` blocks, and reports each as unterminated before the statement `limit`.
    pub fn abandon_above(
        &mut self,
        depth: usize,
        limit: Option<Span>,
        diagnostics: &mut DiagnosticSink,
    ) {
        while self.blocks.len() > depth
            && let Some(block) = self.blocks.pop()
        {
            self.abandoned_counts[block.kind as usize] += 1;
            if block.has_error {
                continue;
            }
            let error = Diagnostic::error(block.kind.unmatched_codes().0, block.span);
            let error = explain_unterminated(error, limit, "it must be closed before this");
            let is_inside = |span: &mut Span| block.kind == BlockKind::If && block.span < *span;
            diagnostics.add(match self.else_if.take_if(is_inside) {
                Some(span) => error
                    .label(span, "ELSE IF in two words opens a block of its own")
                    .hint("did you mean `ELSEIF`?"),
                None => error,
            });
        }
    }

    /// Reports the first statement between a SELECT CASE and its first CASE.
    pub fn require_case(&mut self, statement: &Stmt, diagnostics: &mut DiagnosticSink) {
        let is_allowed = matches!(
            statement.kind,
            StmtKind::Block(Block::Case(_) | Block::EndSelect) | StmtKind::Label(_)
        );
        if let Some(OpenBlock { span, state: BlockState::Branches { has_branch, .. }, .. }) =
            self.blocks.last_mut()
            && !is_allowed
            && !std::mem::replace(has_branch, true)
        {
            let error = Diagnostic::error(DiagnosticCode::StatementBeforeCase, statement.span);
            let error = error.detail("no CASE is above this");
            diagnostics.add(error.label(*span, "the block starts here"));
        }
    }

    pub fn note_else(&mut self, line: u32) {
        self.else_line = Some(line);
    }

    pub fn note_block_if(&mut self, line: u32, span: Span) {
        if self.else_line == Some(line) {
            self.else_if = Some(span);
        }
    }

    pub fn note_label(&mut self) {
        self.has_nested_label |= !self.blocks.is_empty();
    }

    /// Whether any label was inside a block, so that a jump may enter a loop.
    pub fn has_nested_label(&self) -> bool {
        self.has_nested_label
    }
}

/// Annotates the error for an opener with no terminator. `limit` is where one was required.
pub fn explain_unterminated(error: Diagnostic, limit: Option<Span>, reason: &str) -> Diagnostic {
    let error = error.detail("this is never closed");
    limit.into_iter().fold(error, |error, span| error.label(span, reason))
}
