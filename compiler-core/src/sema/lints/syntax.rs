//! Lints that inspect a single syntax node.

use super::warning;
use crate::diagnostic::DiagnosticCode;
use crate::dialect::{DialectConfig, RandomArgument};
use crate::hir::Comparison;
use crate::sema::diagnostic_sink::DiagnosticSink;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, For, Link, Operator};

/// Warns once about `RND(6)`, which is a range only in the Tandy dialects. QuickBASIC programs
/// often pass a meaningless number, so there only `INT(RND(6))` is reported.
pub fn lint_rnd_argument(
    config: &DialectConfig,
    function: Keyword,
    arguments: &[ast::Expr],
    diagnostics: &mut DiagnosticSink,
) {
    use ast::ExprKind::{Builtin, Number};
    let (function, arguments) = match arguments {
        _ if config.random_argument == RandomArgument::UpperBound => return,
        _ if config.is_interpreted() => (function, arguments),
        &[ast::Expr { kind: Builtin(inner, arguments), .. }] if function.text() == "INT" => {
            (inner, arguments)
        }
        _ => return,
    };
    let [ast::Expr { kind: Number(digits), span }] = *arguments else { return };
    let is_range = function.text() == "RND" && digits.parse::<u16>().is_ok_and(|limit| limit > 1);
    if is_range && !diagnostics.contains(DiagnosticCode::RndArgumentIgnored) {
        let hint = match config.is_interpreted() {
            true => format!("with --dialect coco, RND({digits}) is from 1 to {digits}"),
            false => format!("INT(RND * {digits}) + 1 is from 1 to {digits}"),
        };
        let warning = warning(DiagnosticCode::RndArgumentIgnored, span);
        diagnostics.add(warning.detail("this sets no range").hint(hint));
    }
}

/// `1 < x < 5` compares -1 or 0 with 5.
pub fn lint_chained_comparison(links: &[Link], diagnostics: &mut DiagnosticSink) {
    let is_ordering = |link: &Link| match link.operator {
        Operator::Compare(Comparison::Equal | Comparison::NotEqual) | Operator::Binary(_) => false,
        Operator::Compare(_) => true,
    };
    if let Some([_, second]) = links.array_windows().find(|pair| pair.iter().all(is_ordering)) {
        let warning = warning(DiagnosticCode::ChainedComparison, second.span)
            .detail("this compares the -1 or 0 of the one before it");
        diagnostics.add(warning.hint("join two comparisons with AND, as in 1 < x AND x < 5"));
    }
}

/// A FOR without STEP whose start exceeds its end. Only literals count, since a named constant may
/// disable the loop on purpose.
pub fn lint_loop_direction(header: &For, diagnostics: &mut DiagnosticSink) {
    let parse_literal = |expr: ast::Expr| match expr.kind {
        ast::ExprKind::Number(digits) => digits.parse::<f64>().ok(),
        _ => None,
    };
    if header.step.is_none()
        && parse_literal(header.end).is_some_and(|end| parse_literal(header.start) > Some(end))
    {
        let warning = warning(DiagnosticCode::LoopNeverRuns, header.start.span.to(header.end.span));
        diagnostics
            .add(warning.detail("it starts above its end").hint("to count down, add STEP -1"));
    }
}
