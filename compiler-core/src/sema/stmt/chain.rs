//! CHAIN, and the other transfers of variables through the runtime.
//!
//! CHAIN passes blank COMMON by position, or in an interpreted dialect by name. DRAW and PLAY
//! strings also refer to variables by name. Such a statement first calls a generated sender
//! procedure, whose body is emitted last, when every variable is known. Only a program that is
//! compiled as the target of an interpreted CHAIN receives by name, so in others variables are
//! known to start as zero.

use qbide_abi::functions::system::{
    self, CHAIN_WITH, COMMON_SEND_ARRAY, COMMON_SEND_BYTES, COMMON_SEND_STRING, COMMON_TAKE_ARRAY,
    COMMON_TAKE_BYTES, COMMON_TAKE_STRING, SEND_ARRAY, SEND_BYTES, SEND_STRING, TAKE_ARRAY,
    TAKE_BYTES, TAKE_STRING,
};
use qbide_abi::functions::{graphics, sound};
use qbide_abi::manifest::ChainEntryPoint;
use qbide_abi::{BasicError, RuntimeFunction};
use rustc_hash::FxHashSet;

use super::senders::VariableSet;
use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{Argument, Expr, ExprKind, Op, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::{EntityId, EntityKind};
use crate::sema::types::{flag_argument, integer_constant, string_constant, variable_place};
use crate::syntax::ast::{self, Scalar, Word};
use crate::syntax::script::{all_mentions, mentions};

/// The runtime functions that transfer a fixed-size value, a string and an array.
type TransferFunctions = [&'static RuntimeFunction; 3];

impl<'a> Checker<'a> {
    pub fn check_chain(&mut self, file: &ast::Expr<'a>) {
        let name = self.check_program_name(file);
        let name = self.spill(name);
        if self
            .commons
            .blank_members()
            .into_iter()
            .any(|it| self.is_owning_record(self.symbols[it].ty))
        {
            let caution = Diagnostic::new(
                Severity::Caution,
                DiagnosticCode::StatementNotAvailable,
                self.span(),
            );
            let caution = caution.argument("CHAIN of a record that has variable-length fields");
            self.report(caution.detail("such a COMMON variable starts empty in the next program"));
        }
        self.emit_send(VariableSet::CommonByPosition);
        self.emit_runtime_call(&system::CHAIN, [name.into()]);
    }

    pub fn check_program_name(&mut self, file: &ast::Expr<'a>) -> Expr {
        if let ast::ExprKind::String(name) = file.kind {
            self.hir.add_chained_file(name);
        }
        self.check_string(file)
    }

    /// The program first receives the variables of a program that chained to it.
    pub fn emit_chain_prologue(&mut self) {
        self.transfer_common([&COMMON_TAKE_BYTES, &COMMON_TAKE_STRING, &COMMON_TAKE_ARRAY]);
        if let Some(entrance) = self.entrance {
            self.emit_chain_entry(entrance);
        }
        let prologue = self.end_body();
        self.hir.prepend_to_main(prologue);
        self.emit_senders();
    }

    pub fn emit_senders(&mut self) {
        for (set, sender) in self.senders.take() {
            let by_name = [&SEND_BYTES, &SEND_STRING, &SEND_ARRAY];
            match set {
                VariableSet::CommonByPosition => {
                    self.transfer_common([
                        &COMMON_SEND_BYTES,
                        &COMMON_SEND_STRING,
                        &COMMON_SEND_ARRAY,
                    ]);
                }
                VariableSet::CommonByName => {
                    self.transfer_named(self.name_entities(self.commons.blank_members()), by_name)
                }
                VariableSet::All => {
                    self.transfer_named(self.name_entities(self.symbols.entity_ids()), by_name)
                }
                VariableSet::InMacros => self.transfer_named(self.find_macro_variables(), by_name),
            }
            let body = self.end_body();
            self.hir.set_procedure_body(sender, body);
        }
    }

    /// Sends or receives each member of blank COMMON.
    fn transfer_common(&mut self, functions: TransferFunctions) {
        for member in self.commons.blank_members() {
            if let Some((function, item)) = self.transfer_call(member, functions) {
                self.emit_runtime_call(function, [item]);
            }
        }
    }

    /// The runtime function and the argument that transfer a module-level variable or array.
    fn transfer_call(
        &self,
        entity: EntityId,
        [bytes, string, array]: TransferFunctions,
    ) -> Option<(&'static RuntimeFunction, Argument)> {
        let ty = self.symbols[entity].ty;
        match self.symbols[entity].kind {
            _ if self.is_owning_record(ty) => None,
            EntityKind::Array(id) => Some((array, Argument::Array(id))),
            EntityKind::Variable(id) if self.hir.program().variables[id].owner.is_none() => Some((
                if ty == Type::String { string } else { bytes },
                Argument::Place(variable_place(id, ty)),
            )),
            EntityKind::Variable(_) | EntityKind::Constant(_) | EntityKind::Function(_) => None,
        }
    }

    pub fn check_interpreted_chain(&mut self, chain: &ast::Chain<'a>) {
        let is_embedded = !chain.merge && chain.line.is_none();
        let name = if is_embedded {
            self.check_program_name(&chain.file)
        } else {
            self.check_string(&chain.file)
        };
        let name = self.spill(name);
        let line = chain.line.as_ref().map(|line| self.check_number(line));
        let line = line.map_or(Argument::Omitted, |line| self.spill(line).into());
        self.emit_send(VariableSet::CommonByPosition);
        self.emit_send(if chain.all { VariableSet::All } else { VariableSet::CommonByName });
        let deleted = chain.deleted.map(|lines| [lines.first, lines.last.min(u16::MAX.into())]);
        let [first, last] = deleted.map_or([Argument::Omitted, Argument::Omitted], |it| {
            it.map(|it| integer_constant(it.into()).into())
        });
        self.emit_runtime_call(
            &CHAIN_WITH,
            [name.into(), flag_argument(chain.merge), flag_argument(chain.all), line, first, last],
        );
    }

    /// Before a DRAW or PLAY `call`, sends the variables that its string may refer to.
    pub fn send_macro_variables(&mut self, call: &Expr) {
        let ExprKind::Runtime(function, arguments) = &call.kind else { return };
        let may_mention = |argument: &Argument| match argument {
            Argument::Value(Expr { kind: ExprKind::String(script), .. }) => {
                !mentions(script).is_empty()
            }
            argument => !matches!(argument, Argument::Omitted),
        };
        let reads_script = [&graphics::DRAW, &sound::PLAY].contains(function);
        if reads_script && self.config.macro_variables && arguments.iter().any(may_mention) {
            self.emit_send(VariableSet::InMacros);
        }
    }

    fn emit_send(&mut self, set: VariableSet) {
        let sender = self.senders.get(set).unwrap_or_else(|| {
            let is_positional = set == VariableSet::CommonByPosition;
            let title = if is_positional { "CHAIN" } else { "CHAIN, DRAW or PLAY" };
            let sender = self.new_procedure(title.into());
            self.senders.add(set, sender);
            sender
        });
        self.hir.emit_eval(Expr { kind: ExprKind::Call(sender, Vec::new()), ty: Type::Void });
    }

    /// Receives variables by name, and jumps to the start line of an interpreted CHAIN.
    fn emit_chain_entry(&mut self, entrance: ChainEntryPoint) {
        let variables = self.name_entities(self.symbols.entity_ids());
        self.transfer_named(variables, [&TAKE_BYTES, &TAKE_STRING, &TAKE_ARRAY]);
        let Some(line) = entrance.line else { return };
        match self.find_main_label(Word(&line.to_string())) {
            Some(label) => self.hir.emit(Op::Goto(label)),
            None => self.hir.emit_eval(self.exprs.error_call(&BasicError::LABEL_NOT_DEFINED)),
        }
    }

    fn transfer_named(
        &mut self,
        variables: Vec<(Vec<u8>, EntityId)>,
        functions: TransferFunctions,
    ) {
        for (name, entity) in variables {
            if let Some((function, item)) = self.transfer_call(entity, functions) {
                self.emit_runtime_call(function, [string_constant(name).into(), item]);
            }
        }
    }

    /// Pairs each entity with its name and type suffix, so that programs with different DEFtypes
    /// agree.
    fn name_entities(
        &self,
        entities: impl IntoIterator<Item = EntityId>,
    ) -> Vec<(Vec<u8>, EntityId)> {
        entities.into_iter().filter_map(|id| Some((self.suffixed_name(id)?, id))).collect()
    }

    fn suffixed_name(&self, entity: EntityId) -> Option<Vec<u8>> {
        let entity = &self.symbols[entity];
        let name = format!("{}{}", entity.name.word.0, self.exprs.scalar_of(entity.ty)?.suffix());
        Some(name.to_ascii_uppercase().into())
    }

    /// The variables that any string or DATA item refers to. An unsuffixed reference is to the
    /// variable that the program also writes unsuffixed, or else to the SINGLE.
    fn find_macro_variables(&self) -> Vec<(Vec<u8>, EntityId)> {
        let texts = self.sources.iter().map(|(_, file)| file.text());
        let referenced: FxHashSet<_> =
            texts.flat_map(|it| all_mentions(it, self.config.dialect)).collect();
        let (mut singles, mut exact_matches) = (Vec::new(), Vec::new());
        for (name, id) in self.name_entities(self.symbols.entity_ids()) {
            let entity = &self.symbols[id];
            let is_referenced = |name: &[u8]| {
                referenced.contains(&(name.into(), matches!(entity.kind, EntityKind::Array(_))))
            };
            let bare = &name[..name.len() - 1];
            match entity.name.suffix {
                None if is_referenced(bare) => exact_matches.push((bare.into(), id)),
                Some(Scalar::Single) if is_referenced(bare) => singles.push((bare.into(), id)),
                _ => {}
            }
            exact_matches.extend(is_referenced(&name).then_some((name, id)));
        }
        // If two have the same name, the later one takes precedence.
        [singles, exact_matches].concat()
    }
}
