//! DEFINT and the other DEFtype statements, which take effect when they are executed.
//!
//! A statement whose names may have several types is specialized once per typing, and a hidden
//! variable selects the copy. Letters that every DEFtype treats alike form a group with one
//! variable. The number of typings per statement is limited.

use smallvec::SmallVec;

use super::InterpretedState;
use super::reaching_declarations::{ReachingDeclarations, StateVariable};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::Place;
use crate::sema::Checker;
use crate::sema::resolve::symbol_table::initial_letter;
use crate::syntax::ast::{Name, Scalar, Setting, StmtKind};

/// Indexed by dataflow state, which is also the value of the hidden variable.
const SCALARS: [Scalar; 4] = [Scalar::Single, Scalar::Integer, Scalar::Double, Scalar::String];
const MAX_TYPINGS: usize = 256;

struct Group {
    letters: u32,
    variable: StateVariable,
    hidden: Place,
    /// The statement index of each of its DEFtypes, and the state that it sets.
    settings: Vec<(usize, usize)>,
}

impl Group {
    /// The possible states at a statement. If it is unreachable, as the start line of a CHAIN may
    /// be, the nearest DEFtype above it applies.
    fn possible_states(&self, states: &ReachingDeclarations, index: usize) -> SmallVec<usize, 4> {
        let mut found: SmallVec<_, _> = states.states_at(index, self.variable).collect();
        if found.is_empty() {
            let above =
                &self.settings[..self.settings.partition_point(|setting| setting.0 < index)];
            found.push(above.last().map_or(0, |setting| setting.1));
        }
        found
    }
}

#[derive(Default)]
pub struct DefaultTypes {
    groups: Vec<Group>,
    states: ReachingDeclarations,
    typing_count: usize,
}

/// Checks a statement. The flag is set if its errors are not to be reported.
type Check<'c, 'a> = &'c dyn Fn(&mut Checker<'a>, bool);

fn state_of(scalar: Scalar) -> usize {
    SCALARS.iter().position(|&known| known == scalar).unwrap_or_default()
}

impl DefaultTypes {
    fn group_of(&self, letter: usize) -> Option<&Group> {
        self.groups.iter().find(|group| group.letters >> letter & 1 == 1)
    }
}

impl<'a> Checker<'a> {
    pub fn analyze_default_types(&mut self) {
        let statements = self.interpreted.statements.iter().enumerate();
        let settings = statements.filter_map(|(index, statement)| match statement.kind {
            StmtKind::Setting(Setting::DefaultType(scalar, letters)) => {
                Some((index, scalar, letters))
            }
            _ => None,
        });
        let settings: Vec<_> = settings.collect();
        let mut groups = vec![settings.iter().fold(0, |all, &(.., letters)| all | letters)];
        for &(.., letters) in &settings {
            let halves = groups.iter().flat_map(|group| [group & letters, group & !letters]);
            groups = halves.filter(|&half| half != 0).collect();
        }
        for letters in groups.into_iter().filter(|&letters| letters != 0) {
            let hidden = self.new_hidden_variable(format_args!("type of {letters:x}"));
            let DefaultTypes { groups, states, .. } = &mut self.interpreted.default_types;
            let variable = states.add_variable(SCALARS.len());
            let own = settings.iter().filter(|setting| setting.2 & letters != 0);
            let settings: Vec<_> =
                own.map(|&(index, scalar, _)| (index, state_of(scalar))).collect();
            settings
                .iter()
                .for_each(|&(index, state)| states.add_change(index, variable, state, true));
            groups.push(Group { letters, variable, hidden, settings });
        }
        self.interpreted.default_types.states.solve(&self.interpreted.cfg);
    }

    /// Immediate statements use the default types in effect at the end of the text.
    pub fn clear_default_types(&mut self) {
        self.interpreted.default_types = DefaultTypes::default();
        self.symbols.set_ambiguous_letters(0);
        self.symbols.take_ambiguous_use();
    }

    /// Applies the default types that reach the current statement.
    pub fn apply_default_types(&mut self) {
        let DefaultTypes { groups, states, .. } = &self.interpreted.default_types;
        let mut ambiguous = 0;
        for group in groups {
            let possible = group.possible_states(states, self.interpreted.index);
            self.symbols.context_mut().set_default_type(SCALARS[possible[0]], group.letters);
            ambiguous |= if possible.len() > 1 { group.letters } else { 0 };
        }
        self.symbols.set_ambiguous_letters(ambiguous);
    }

    pub fn check_deftype(&mut self, scalar: Scalar, letters: u32) {
        self.hir.mark_trs80_if(self.is_tandy_8_bit());
        let groups =
            self.interpreted.default_types.groups.iter().filter(|it| it.letters & letters != 0);
        for hidden in groups.map(|group| group.hidden.clone()).collect::<Vec<_>>() {
            self.emit_set_hidden(&hidden, state_of(scalar));
        }
    }

    /// Calls `check` for each combination of default types that the statement depends on.
    pub fn for_each_typing(&mut self, check: Check<'_, 'a>) {
        self.interpreted.default_types.typing_count = 0;
        self.symbols.take_ambiguous_use();
        self.specialize(check, false);
    }

    /// Checks speculatively. If the result depended on an ambiguous letter, discards it and
    /// recurses once for each possible type of that letter.
    fn specialize(&mut self, check: Check<'_, 'a>, is_quiet: bool) {
        let start = self.hir.op_count();
        check(self, is_quiet);
        let defaults = &mut self.interpreted.default_types;
        defaults.typing_count += 1;
        let Some(group) = self.symbols.take_ambiguous_use().and_then(|it| defaults.group_of(it))
        else {
            return;
        };
        if defaults.typing_count > MAX_TYPINGS {
            let error = Diagnostic::error(DiagnosticCode::ExpressionTooComplex, self.span());
            let error = error.detail("its names have too many types, by which DEFtypes have run");
            return self.diagnostics.abort(error.hint("give them suffixes"));
        }
        let (letters, hidden) = (group.letters, group.hidden.clone());
        let states = group.possible_states(&defaults.states, self.interpreted.index);
        self.hir.truncate_ops(start);
        self.symbols.set_ambiguous_letters(self.symbols.ambiguous_letters() & !letters);
        self.emit_cases(&hidden, &states, &|checker, state| {
            checker.symbols.context_mut().set_default_type(SCALARS[state], letters);
            checker.specialize(check, true);
        });
        self.symbols.set_ambiguous_letters(self.symbols.ambiguous_letters() | letters);
    }
}

impl InterpretedState<'_> {
    /// The types that `name` may have at the statement with `index`.
    pub fn possible_types(&self, name: &Name, index: usize) -> SmallVec<Scalar, 4> {
        let defaults = &self.default_types;
        let group = initial_letter(name)
            .filter(|_| name.suffix.is_none())
            .and_then(|it| defaults.group_of(it));
        match group {
            Some(group) => group
                .possible_states(&defaults.states, index)
                .iter()
                .map(|&it| SCALARS[it])
                .collect(),
            None => [name.suffix.unwrap_or_default()].into_iter().collect(),
        }
    }

    pub fn has_ambiguous_types(&self, index: usize) -> bool {
        let DefaultTypes { groups, states, .. } = &self.default_types;
        groups.iter().any(|group| group.possible_states(states, index).len() > 1)
    }
}
