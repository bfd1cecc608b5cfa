//! The statement-level control-flow graph of a line-numbered program, in compressed sparse row
//! form.
//!
//! The reachability queries are depth-first searches with a shared budget, so together they are
//! linear in the program. A query that exhausts the budget returns a fixed answer.

use std::ops::Range;

use super::block_pairs::BlockPairs;
use crate::builtins::{Meaning, Special, SpecialStatement};
use crate::syntax::ast::{self, ActualValue, Block, BuiltinCall, Jump, Name, Stmt, StmtKind, Word};
use crate::syntax::line_number;

/// The search budget per statement.
const BUDGET_PER_NODE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeKind {
    Direct,
    /// From a GOSUB to its subroutine.
    Call,
    /// From a GOSUB to the statement after it.
    Return,
    /// From ON ERROR or an event trap to its handler, which may start at any later time.
    Trap,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
}

/// Edges in compressed sparse row form, indexed by one endpoint.
#[derive(Default)]
struct Adjacency {
    edges: Vec<Edge>,
    starts: Vec<u32>,
}

impl Adjacency {
    fn new(edges: &[Edge], nodes: usize, end: impl Fn(&Edge) -> u32) -> Self {
        let mut starts = vec![0; nodes + 2];
        edges.iter().for_each(|edge| starts[end(edge) as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sorted = edges.to_vec();
        for edge in edges {
            let free = &mut starts[end(edge) as usize + 1];
            sorted[*free as usize] = *edge;
            *free += 1;
        }
        Self { edges: sorted, starts }
    }

    fn of(&self, nodes: Range<usize>) -> &[Edge] {
        &self.edges[self.starts[nodes.start] as usize..self.starts[nodes.end] as usize]
    }
}

/// A node is a statement index. One extra node represents the end, and every undefined line.
#[derive(Default)]
pub struct Cfg {
    outgoing: Adjacency,
    incoming: Adjacency,
    pub returns: Vec<usize>,
    /// CLEAR and RUN, in order. They undo every declaration and close every loop.
    pub resets: Vec<usize>,
    /// A RETURN or a RESUME names a line, so a subroutine may return through another one's RETURN.
    pub has_return_to_line: bool,
    /// For each node, the number of the last search that visited it.
    visits: Vec<u32>,
    searches: u32,
    budget: usize,
}

struct Builder<'b, 'a> {
    statements: &'b [Stmt<'a>],
    pairs: &'b BlockPairs,
    find: &'b dyn Fn(Word<'a>) -> Option<usize>,
    edges: Vec<Edge>,
    cfg: Cfg,
}

impl Cfg {
    /// `find` maps a line number to its statement index.
    pub fn new<'a>(
        statements: &[Stmt<'a>],
        pairs: &BlockPairs,
        find: &dyn Fn(Word<'a>) -> Option<usize>,
    ) -> Self {
        let nodes = statements.len() + 1;
        let edges = Vec::with_capacity(nodes + nodes / 4);
        let mut builder = Builder { statements, pairs, find, edges, cfg: Self::default() };
        for index in 0..statements.len() {
            if builder.add_statement(index) {
                builder.add(index, index + 1, EdgeKind::Direct);
            }
        }
        Self {
            outgoing: Adjacency::new(&builder.edges, nodes, |edge| edge.from),
            incoming: Adjacency::new(&builder.edges, nodes, |edge| edge.to),
            visits: vec![0; nodes],
            budget: nodes * BUDGET_PER_NODE,
            ..builder.cfg
        }
    }

    pub fn node_count(&self) -> usize {
        self.visits.len()
    }

    pub fn outgoing(&self, index: usize) -> &[Edge] {
        self.outgoing.of(index..index + 1)
    }

    pub fn incoming(&self, index: usize) -> &[Edge] {
        self.incoming.of(index..index + 1)
    }

    /// Whether the statements up to `last` are straight-line code that runs once, before any other.
    pub fn is_straight_line_until(&self, last: usize) -> bool {
        let is_step = |edges: &[Edge]| matches!(edges, [Edge { kind: EdgeKind::Direct, from, to }] if from + 1 == *to);
        self.incoming(0).is_empty()
            && (0..last)
                .all(|index| is_step(self.outgoing(index)) && is_step(self.incoming(index + 1)))
    }

    /// Whether the loop's `last` statement is reachable while the loop is inactive. True if the
    /// budget runs out.
    pub fn has_side_entry(&mut self, first: usize, last: usize) -> bool {
        let is_own = |edge: &Edge| [first, last].contains(&(edge.from as usize));
        let found = self.search(vec![last], |cfg, index, next| {
            let edges = cfg.incoming(index).iter();
            let mut edges = edges.filter(|edge| index != first + 1 || !is_own(edge));
            index == 0 && first != 0
                || cfg.resets.binary_search(&index).is_ok()
                || edges.any(|edge| {
                    next.push(edge.from as usize);
                    is_own(edge)
                })
                || index == first
        });
        found.unwrap_or(true)
    }

    /// Whether a GOSUB in the loop can reach its `first` statement before returning. False if the
    /// budget runs out.
    pub fn is_recursive(&mut self, first: usize, last: usize) -> bool {
        let Some(edges) = self.edges_within(first + 1..last) else { return false };
        let calls = edges.iter().filter(|edge| edge.kind == EdgeKind::Call);
        let routines = calls.map(|edge| edge.to as usize).collect();
        let found = self.search(routines, |cfg, index, next| {
            let edges = cfg.outgoing(index).iter().filter(|edge| edge.kind != EdgeKind::Trap);
            next.extend(edges.map(|edge| edge.to as usize));
            index == first
        });
        found.unwrap_or(false)
    }

    /// Whether a jump leaves the loop. True if the budget runs out.
    pub fn has_side_exit(&mut self, first: usize, last: usize) -> bool {
        let leads_out = |edge: &Edge| {
            edge.kind == EdgeKind::Direct && !(first + 1..=last).contains(&(edge.to as usize))
        };
        self.edges_within(first + 1..last).is_none_or(|edges| edges.iter().any(leads_out))
    }

    fn edges_within(&mut self, nodes: Range<usize>) -> Option<&[Edge]> {
        self.budget = self.budget.checked_sub(nodes.len())?;
        Some(self.outgoing.of(nodes))
    }

    /// Depth-first search until `visit` returns true. `visit` pushes the nodes to explore next.
    /// Returns `None` if the budget runs out.
    fn search(
        &mut self,
        mut pending: Vec<usize>,
        visit: impl Fn(&Self, usize, &mut Vec<usize>) -> bool,
    ) -> Option<bool> {
        self.searches += 1;
        while let Some(index) = pending.pop() {
            self.budget = self.budget.checked_sub(1)?;
            let is_new = std::mem::replace(&mut self.visits[index], self.searches) != self.searches;
            if is_new && visit(self, index, &mut pending) {
                return Some(true);
            }
        }
        Some(false)
    }
}

impl<'a> Builder<'_, 'a> {
    fn add(&mut self, from: usize, to: usize, kind: EdgeKind) {
        self.edges.push(Edge { from: from as u32, to: to as u32, kind });
    }

    /// Returns whether `line` is defined.
    fn add_line(&mut self, from: usize, line: Word<'a>, kind: EdgeKind) -> bool {
        let to = (self.find)(line);
        self.add(from, to.unwrap_or(self.statements.len()), kind);
        to.is_some()
    }

    /// Adds the statement's jump edges, and returns whether control may fall through. After a parse
    /// error it may, by RESUME NEXT.
    fn add_statement(&mut self, index: usize) -> bool {
        let statement = &self.statements[index];
        let falls_through = match statement.kind {
            StmtKind::Block(block) => self.add_block(index, block),
            StmtKind::Jump(jump) => self.add_jump(index, jump),
            StmtKind::Builtin(call) if statement.parse_error.is_none_or(|it| it.is_trailing) => {
                self.add_builtin(index, call)
            }
            _ => true,
        };
        falls_through || statement.parse_error.is_some()
    }

    fn add_block(&mut self, index: usize, block: Block) -> bool {
        let Some(partner) = self.pairs.partner(index) else { return true };
        self.add(
            index,
            if matches!(block, Block::Wend) { partner } else { partner + 1 },
            EdgeKind::Direct,
        );
        !matches!(block, Block::Wend | Block::Else { .. })
    }

    fn add_jump(&mut self, index: usize, jump: &Jump<'a>) -> bool {
        match *jump {
            Jump::Goto(line) => !self.add_line(index, line.word, EdgeKind::Direct),
            Jump::Gosub(line) => {
                let exists = self.add_line(index, line.word, EdgeKind::Call);
                self.add(index, index + 1, EdgeKind::Return);
                !exists
            }
            Jump::On { targets, gosub, .. } => {
                for line in targets.iter().flatten() {
                    self.add_line(
                        index,
                        line.word,
                        if gosub { EdgeKind::Call } else { EdgeKind::Direct },
                    );
                }
                if gosub {
                    self.add(index, index + 1, EdgeKind::Return);
                }
                true
            }
            Jump::Return(None) => {
                self.cfg.returns.push(index);
                false
            }
            Jump::Return(Some(line)) | Jump::Resume(Some(line)) => {
                self.cfg.has_return_to_line = true;
                !self.add_line(index, line.word, EdgeKind::Direct)
            }
            Jump::OnError(line) => {
                self.add_trap(index, line);
                true
            }
            Jump::Resume(None) | Jump::ResumeNext => false,
            Jump::ExitFor | Jump::ExitDo | Jump::ExitProcedure(_) => true,
        }
    }

    /// The edge starts after the declarations that directly follow, which the handler is assumed
    /// not to guard.
    fn add_trap(&mut self, index: usize, line: Name<'a>) {
        use StmtKind::{Declare, Function, Label, ModuleItem, Setting};
        let declares = |statement: &&Stmt| {
            matches!(
                statement.kind,
                Label(_) | Setting(_) | Declare(_) | Function(_) | ModuleItem(_)
            )
        };
        let skipped = self.statements[index + 1..].iter().take_while(declares).count();
        if line.word != Word("0") {
            self.add_line(index + skipped, line.word, EdgeKind::Trap);
        }
    }

    fn add_builtin(&mut self, index: usize, call: &BuiltinCall<'a>) -> bool {
        let builtin = call.row.builtin;
        let first = call.actuals.first().map(|actual| actual.value);
        match builtin.meaning {
            Meaning::Special(Special::Statement(SpecialStatement::Run)) => {
                match first {
                    None => self.add(index, 0, EdgeKind::Direct),
                    Some(ActualValue::Expr(ast::Expr {
                        kind: ast::ExprKind::Number(line),
                        ..
                    })) => {
                        self.add_line(index, line_number(line), EdgeKind::Direct);
                    }
                    Some(_) => return true,
                }
                self.cfg.resets.push(index);
                return false;
            }
            Meaning::Special(Special::Statement(SpecialStatement::Clear)) => {
                self.cfg.resets.push(index);
            }
            Meaning::Entries(_) => {
                for actual in call.actuals {
                    if let ActualValue::Label(line) = actual.value {
                        self.add_trap(index, line);
                    }
                }
            }
            Meaning::Special(_) | Meaning::Grammar => {}
        }
        !builtin.ends_program()
    }
}
