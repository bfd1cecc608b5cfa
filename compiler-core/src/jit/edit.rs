//! Edit and continue: maps each node of a running program to the edited program, or refuses.
//!
//! The statements of each body are compared by a Myers diff of their text hashes. A changed
//! statement maps to the one at its offset in the hunk, and a deleted one to the next. An edit is
//! refused if that mapping would be a guess for an active statement, or if it leaves so little of
//! the program that it is a different one.

use std::hash::BuildHasher;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::call_stack::Call;
use super::storage::{self, Signature};
use super::version::Version;
use crate::analysis::{LinearCfg, is_literal};
use crate::hir::{ExprKind, Op, ProcId, Program, SourceLocation, Storage};

/// What a mapped node is needed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MappingKind {
    /// To identify the node itself.
    Exact,
    /// To resume at. After a call, that is whatever now follows the call.
    Resume,
}

/// For each node of the old text.
pub struct NodeMap(Vec<Option<NodeMapping>>);

#[derive(Clone, Copy)]
struct NodeMapping {
    exact: u32,
    resume_point: u32,
    /// The node at `exact` does the same job.
    is_equivalent: bool,
}

pub struct Edit {
    pub(super) node_map: NodeMap,
    /// The number of nodes in the old program, including immediate statements.
    pub(super) node_count: usize,
}

pub struct Refusal {
    pub reason: String,
    /// In the edited text.
    pub origin: Option<SourceLocation>,
    /// The text is a different program, which can only be run from its start.
    pub is_new_program: bool,
}

impl Refusal {
    fn new(why: impl Into<String>, origin: Option<SourceLocation>) -> Self {
        Self { reason: why.into(), origin, is_new_program: false }
    }
}

impl NodeMap {
    pub fn get(&self, node: usize, kind: MappingKind) -> Option<usize> {
        let found = (*self.0.get(node)?)?;
        Some(if kind == MappingKind::Exact { found.exact } else { found.resume_point } as usize)
    }

    pub fn get_equivalent(&self, node: usize) -> Option<usize> {
        (*self.0.get(node)?).filter(|found| found.is_equivalent).map(|found| found.exact as usize)
    }
}

struct ProgramText<'a> {
    program: &'a Program,
    cfg: &'a LinearCfg<'a>,
    /// The lines of each file.
    lines: Vec<Vec<&'a str>>,
}

struct Statement {
    nodes: Range<usize>,
    /// The first of them that is no label.
    first: usize,
    /// The hash of its text, ignoring spacing and letter case.
    hash: u64,
}

impl<'a> ProgramText<'a> {
    fn new(program: &'a Program, cfg: &'a LinearCfg<'a>) -> Self {
        Self {
            program,
            cfg,
            lines: program.texts.iter().map(|text| text.lines().collect()).collect(),
        }
    }

    /// The last is the node that ends the body.
    fn statements(&self, procedure: Option<ProcId>) -> Vec<Statement> {
        let (nodes, body) = (&self.cfg.nodes, self.cfg.body(procedure));
        let starts: Vec<_> = body
            .clone()
            .filter(|&node_index| nodes[node_index].retry == node_index)
            .chain([body.end])
            .collect();
        let statement = |range: Range<usize>| {
            let first =
                range.clone().find(|&node_index| !matches!(nodes[node_index].op, Op::Label(_)));
            let next = nodes[range.end..body.end].first().map(|next| next.origin);
            let hash = next.map_or(0, |next| self.hash(nodes[range.start].origin, next));
            Statement { first: first.unwrap_or(range.end), nodes: range, hash }
        };
        starts.windows(2).map(|pair| statement(pair[0]..pair[1])).collect()
    }

    /// The hashes of the statements of all bodies, without those that only end a body.
    fn list_hashes(&self) -> Vec<u64> {
        let bodies = self.program.procedures.iter().map(|(id, _)| Some(id)).chain([None]);
        let statements = bodies.flat_map(|body| self.statements(body).into_iter().rev().skip(1));
        statements.map(|statement| statement.hash).collect()
    }

    /// The kind of the first operation of `statement`.
    fn operation_kind(&self, statement: &Statement) -> Option<Discriminant<Op>> {
        self.cfg.nodes[statement.first..statement.nodes.end].first().map(|it| discriminant(it.op))
    }

    fn hash(&self, origin: SourceLocation, next: SourceLocation) -> u64 {
        let line =
            self.lines.get(origin.file as usize).and_then(|it| it.get(origin.line as usize - 1));
        let shares_line =
            (next.file, next.line) == (origin.file, origin.line) && next.column > origin.column;
        let length = if shares_line { (next.column - origin.column) as usize } else { usize::MAX };
        let text =
            line.copied().unwrap_or_default().chars().skip(origin.column as usize - 1).take(length);
        let letters =
            text.filter(|it| !it.is_whitespace() && *it != ':').map(|it| it.to_ascii_uppercase());
        letters.fold(0, |hash, letter| FxBuildHasher.hash_one((hash, letter)))
    }

    /// The name of the label that a statement starts with, if it has one of its own.
    fn label(&self, statement: &Statement) -> Option<String> {
        let label_at = |node_index: usize| self.cfg.nodes[node_index].origin.label;
        let start = statement.nodes.start;
        let label = label_at(start).filter(|&it| start == 0 || label_at(start - 1) != Some(it))?;
        Some(self.program.label_names[label as usize].to_uppercase())
    }

    /// The signatures of what bears each name, among the variables that hold a value now.
    fn declarations(
        &self,
        is_running: impl Fn(Signature) -> bool,
    ) -> FxHashMap<(Option<Signature>, String, bool), Vec<Signature>> {
        let program = self.program;
        let owners = Vec::from_iter(
            program.procedures.values().map(|it| storage::procedure_signature(program, it)),
        );
        let variables = program.variables.values().map(|it| {
            (it.owner, it.storage, &it.name, false, storage::variable_signature(program, it))
        });
        let arrays = program.arrays.values().map(|it| {
            (it.owner, it.storage, &it.name, true, storage::array_signature(program, it))
        });
        let mut found = FxHashMap::<_, Vec<_>>::default();
        for (owner, storage, name, is_array, signature) in variables.chain(arrays) {
            let owner = owner.map(|owner| owners[owner.as_u32() as usize]);
            if !name.is_empty() && (storage == Storage::Static || owner.is_some_and(&is_running)) {
                found
                    .entry((owner, storage::normalize_name(name), is_array))
                    .or_default()
                    .push(signature);
            }
        }
        found
    }
}

struct ProgramDiff<'a> {
    old: ProgramText<'a>,
    new: ProgramText<'a>,
    node_map: NodeMap,
    /// The nodes of each old statement that has no evident counterpart in the new program.
    ambiguous_nodes: Vec<Range<usize>>,
}

impl Version<'_, '_> {
    /// Maps the running program to `edited`, given the active `calls`.
    pub fn map_edit(&self, edited: &Program, calls: &[Call]) -> Result<Edit, Refusal> {
        let (cfg, nodes) = (LinearCfg::new(edited), self.info.cfg.nodes.len());
        let (old, new) =
            (ProgramText::new(self.source_program, &self.info.cfg), ProgramText::new(edited, &cfg));
        let mut diff = ProgramDiff {
            old,
            new,
            node_map: NodeMap(vec![None; nodes]),
            ambiguous_nodes: Vec::new(),
        };
        diff.match_bodies(None, None);
        let signed = |program| move |(id, it)| (storage::procedure_signature(program, it), id);
        let procedures: FxHashMap<_, _> = edited.procedures.iter().map(signed(edited)).collect();
        for (signature, id) in
            self.source_program.procedures.iter().map(signed(self.source_program))
        {
            procedures
                .get(&signature)
                .into_iter()
                .for_each(|&equivalent| diff.match_bodies(Some(id), Some(equivalent)));
        }
        let running = calls
            .iter()
            .map(|call| call.node)
            .filter(|&node_index| !self.info.cfg.nodes[node_index].is_immediate);
        if running.clone().next().is_some() {
            diff.check_similarity()?;
        }
        running
            .clone()
            .try_for_each(|node_index| diff.check_active_node(node_index, self.info.program))?;
        if !calls.is_empty() {
            diff.check_declarations(running)?;
        }
        Ok(Edit { node_map: diff.node_map, node_count: nodes })
    }
}

impl ProgramDiff<'_> {
    fn match_bodies(&mut self, old: Option<ProcId>, new: Option<ProcId>) {
        let (old, new) = (self.old.statements(old), self.new.statements(new));
        let mut input = InternedInput::default();
        input.update_before(old.iter().map(|it| it.hash));
        input.update_after(new.iter().map(|it| it.hash));
        // For each old statement, the new one that it maps to, and whether that replaces it.
        let mut partners = Vec::new();
        let mut next = 0;
        for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
            let (start, end) = (hunk.after.start as usize, hunk.after.end as usize);
            partners.extend((next..start).map(|index| (index, true)));
            partners.extend(
                (start..).take(hunk.before.len()).map(|index| (index.min(end), index < end)),
            );
            next = end;
            let removed = &old[hunk.before.start as usize..hunk.before.end as usize];
            self.record_ambiguous_statements(removed, &new[start..end]);
        }
        partners.extend((next..new.len()).map(|index| (index, true)));

        let labelled = new.iter().filter_map(|it| Some((self.new.label(it)?, it.nodes.start)));
        let labels: FxHashMap<_, _> = labelled.collect();
        let mut after_last = None;
        for (statement, (index, is_same)) in old.iter().zip(partners) {
            let partner = &new[index.min(new.len() - 1)];
            let labelled = self.old.label(statement).and_then(|name| labels.get(&name).copied());
            self.map_nodes(statement, (partner, is_same), labelled, after_last);
            let has_called = self.is_call(statement.nodes.end - 1) && is_same;
            after_last = Some(partner.nodes.end)
                .filter(|&end| has_called && end < new[new.len() - 1].nodes.end);
        }
    }

    /// The first statement of a hunk maps to the start of its replacement, and a deleted one to what
    /// follows. Any other needs a replacement of equal length, with its kind at its offset.
    fn record_ambiguous_statements(&mut self, removed: &[Statement], added: &[Statement]) {
        for (index, statement) in removed.iter().enumerate().skip(1) {
            let is_evident = added.is_empty()
                || added.len() == removed.len()
                    && self.old.operation_kind(statement) == self.new.operation_kind(&added[index]);
            if !is_evident {
                self.ambiguous_nodes.push(statement.nodes.clone());
            }
        }
    }

    /// Refuses an edit that keeps less than half of the statements of the shorter program,
    /// in whichever body or order.
    fn check_similarity(&self) -> Result<(), Refusal> {
        let (old, new) = (self.old.list_hashes(), self.new.list_hashes());
        let mut unmatched_counts = FxHashMap::<u64, isize>::default();
        old.iter().for_each(|&hash| *unmatched_counts.entry(hash).or_default() += 1);
        let is_kept = |hash: &&u64| {
            let count = unmatched_counts.entry(**hash).or_default();
            *count -= 1;
            *count >= 0
        };
        if 2 * new.iter().filter(is_kept).count() >= old.len().min(new.len()) {
            return Ok(());
        }
        let refusal = Refusal::new("most of the program has been replaced", None);
        Err(Refusal { is_new_program: true, ..refusal })
    }

    fn is_call(&self, node_index: usize) -> bool {
        let (cfg, node) = (self.old.cfg, &self.old.cfg.nodes[node_index]);
        !cfg.gosub_targets(node_index).is_empty()
            || node.calls.iter().any(|it| matches!(it.kind, ExprKind::Call(..)))
    }

    /// `labelled` is where the statement's label now is, and `after_call` what now follows the
    /// call that came before it.
    fn map_nodes(
        &mut self,
        old: &Statement,
        (new, is_same): (&Statement, bool),
        labelled: Option<usize>,
        after_call: Option<usize>,
    ) {
        let is_alike = old.nodes.end - old.first == new.nodes.end - new.first;
        for node_index in old.nodes.clone() {
            let (exact, is_equivalent) = match node_index.checked_sub(old.first) {
                None => (labelled.unwrap_or(new.nodes.start), false),
                Some(_) if !is_same => (new.nodes.start, false),
                Some(index) if is_alike || index == 0 => (new.first + index, true),
                Some(_) => (new.nodes.end, false),
            };
            let resume_point =
                after_call.filter(|_| node_index == old.nodes.start).unwrap_or(exact);
            self.node_map.0[node_index] = Some(NodeMapping {
                exact: exact as u32,
                resume_point: resume_point as u32,
                is_equivalent,
            });
        }
    }

    /// An active node needs its procedure, and the limits of the loops around it.
    fn check_active_node(&self, node_index: usize, program: &Program) -> Result<(), Refusal> {
        let procedure = self.old.cfg.nodes[node_index].procedure;
        let Some(moved) = self.node_map.get(node_index, MappingKind::Exact) else {
            let title = procedure.map_or("", |id| &program.procedures[id].title);
            let why = format!("{title} is running, so it must stay, with the same parameters");
            return Err(Refusal::new(why, None));
        };
        let (old, new) = (self.old.cfg, self.new.cfg);
        if self.ambiguous_nodes.iter().any(|nodes| nodes.contains(&node_index)) {
            let why = "a statement in progress has been rewritten together with those before it, so there is no telling where to continue";
            return Err(Refusal::new(why, Some(new.nodes[moved].origin)));
        }
        let stored = |op: &Op| match op {
            Op::For { end, step, .. } => {
                [end, step].map(|limit| (!is_literal(limit)).then_some(limit.ty))
            }
            _ => [None; 2],
        };
        for (end, node) in
            new.nodes.iter().enumerate().take(new.body(new.nodes[moved].procedure).end).skip(moved)
        {
            let Op::Next(id) = *node.op else { continue };
            let (start, needed) = (new.loops[id], stored(new.nodes[new.loops[id]].op));
            let equivalent =
                || old.body(procedure).find(|&it| self.node_map.get_equivalent(it) == Some(start));
            let is_kept = |kept: [_; 2]| {
                needed.iter().zip(kept).all(|(it, kept)| it.is_none() || *it == kept)
            };
            if (start + 1..=end).contains(&moved)
                && !is_kept(equivalent().map_or([None; 2], |it| stored(old.nodes[it].op)))
            {
                let why = "the program is inside this FOR loop, and has not worked out its new end or step";
                return Err(Refusal::new(why, Some(new.nodes[start].origin)));
            }
        }
        Ok(())
    }

    /// A variable that changed its type or bounds would silently lose its value.
    fn check_declarations(&self, running: impl Iterator<Item = usize>) -> Result<(), Refusal> {
        let program = self.old.program;
        let procedures = running.filter_map(|node_index| {
            program.procedures.get(self.old.cfg.nodes[node_index].procedure?)
        });
        let running =
            Vec::from_iter(procedures.map(|it| storage::procedure_signature(program, it)));
        let [old, new] =
            [&self.old, &self.new].map(|text| text.declarations(|it| running.contains(&it)));
        let has_changed = |(name, before): &(_, &Vec<_>)| {
            new.get(*name).is_some_and(|after| {
                before.iter().any(|it| !after.contains(it))
                    && after.iter().any(|it| !before.contains(it))
            })
        };
        match old.iter().filter(has_changed).map(|((_, name, _), _)| name).min() {
            Some(name) => Err(Refusal::new(
                format!("{name} holds a value, so its type and bounds must stay"),
                None,
            )),
            None => Ok(()),
        }
    }
}
