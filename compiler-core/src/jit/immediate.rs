//! Code that is not part of the program: immediate statements, watches, and breakpoint conditions.

use qbide_abi::RuntimeFunction;
use qbide_abi::functions::flow;
use qbide_abi::functions::qb64::numbers;
use qbide_abi::functions::qb64::records;

use super::version::{OutOfAddressSpace, Version};
use super::watch::WatchItem;
use crate::diagnostic::Diagnostic;
use crate::hir::{
    Argument, Comparison, Expr, ExprKind, NumType, Op, ProcId, SourceLocation, Statement, Type,
};
use crate::layout::encode_type;
use crate::lower::Fragment;
use crate::session::Watched;

impl Version<'_, '_> {
    /// Returns the first node of the immediate statements in `text`, or their first error.
    pub fn add_immediate_statements(
        &mut self,
        scope: Option<ProcId>,
        text: &str,
    ) -> Result<Result<usize, Diagnostic>, OutOfAddressSpace> {
        let statements = match self.session.check_statements(scope, text) {
            Ok(statements) => statements,
            Err(mut errors) => return Ok(Err(errors.swap_remove(0))),
        };
        // A name may mean something else now.
        self.expression_nodes.clear();
        let start = self.append(scope, statements);
        self.sync_declarations()?;
        Ok(Ok(start))
    }

    fn append(&mut self, scope: Option<ProcId>, statements: Vec<Statement>) -> usize {
        self.info.cfg.append(self.storage.bodies.alloc(statements), scope, true).start
    }

    /// Whether the lines that start at a node may continue in the program, other than by a call.
    pub fn jumps_out(&self, start: usize) -> bool {
        let cfg = &self.info.cfg;
        let mut nodes =
            (start..cfg.nodes.len()).take_while(|&node_index| cfg.nodes[node_index].is_immediate);
        nodes.any(|node_index| {
            matches!(cfg.nodes[node_index].op, Op::Return(_))
                || cfg.successors(node_index).iter().any(|&to| to < start)
        })
    }

    fn make_call_statement(
        &self,
        entry: &'static RuntimeFunction,
        arguments: Vec<Argument>,
    ) -> Statement {
        let call = Expr { kind: ExprKind::Runtime(entry, arguments), ty: Type::Void };
        let origin = SourceLocation {
            file: self.source_program.files.len() as u32 - 1,
            ..SourceLocation::default()
        };
        Statement { location: origin, ops: vec![Op::Eval(call)], resume_next: None }
    }

    /// The first of a run of nodes, each of which shows one subject. A record shows a 0.
    pub fn add_watch_nodes(&mut self, scope: Option<ProcId>, subjects: &[WatchItem]) -> usize {
        let names = subjects.iter().map(|subject| format!("{}\n", subject.path));
        let key = (scope, names.collect());
        if let Some(&start) = self.expression_nodes.get(&key) {
            return start;
        }
        let statements = subjects.iter().map(|subject| {
            let (program, mut arguments) = (self.info.program, Vec::new());
            let (entry, argument) = match &subject.watched {
                Watched::Record(place) if program.as_member_array(place.ty).is_some() => {
                    arguments.push(Argument::Place(place.clone()));
                    let kind = ExprKind::String(encode_type(program, place.ty).into());
                    (
                        &records::WATCH_MEMBER_BOUNDS,
                        Argument::Value(Expr { kind, ty: Type::String }),
                    )
                }
                Watched::Array(array) => (&flow::WATCH_BOUNDS, Argument::Array(*array)),
                Watched::Record(_) => {
                    (&flow::WATCH_INTEGER, Argument::Value(make_zero(NumType::I16)))
                }
                Watched::Value(value) if value.ty == Type::Num(NumType::WideF32) => {
                    let kind = ExprKind::Convert(value.clone().into());
                    (
                        &flow::WATCH_SINGLE,
                        Argument::Value(Expr { kind, ty: Type::Num(NumType::F32) }),
                    )
                }
                Watched::Value(value) => {
                    (select_show_function(value.ty), Argument::Value(value.clone()))
                }
            };
            arguments.push(argument);
            self.make_call_statement(entry, arguments)
        });
        let start = self.append(scope, statements.collect());
        self.expression_nodes.insert(key, start);
        start
    }

    /// Compiles a fragment that stops the program if the truth of `condition` equals `expected`.
    pub fn compile_condition(
        &mut self,
        scope: Option<ProcId>,
        condition: &str,
        expected: bool,
    ) -> Result<Result<u32, String>, OutOfAddressSpace> {
        let key = (scope, format!("{expected} {condition}"));
        let start = match self.expression_nodes.get(&key) {
            Some(&start) => start,
            None => {
                let (value, number) = match self.parse_watch(scope, condition).map(|it| it.watched)
                {
                    Ok(Watched::Value(value @ Expr { ty: Type::Num(number), .. })) => {
                        (value, number)
                    }
                    Ok(_) => return Ok(Err("Type mismatch: a condition is true or false".into())),
                    Err(why) => return Ok(Err(why)),
                };
                let test = if expected { Comparison::NotEqual } else { Comparison::Equal };
                let kind = ExprKind::Compare(test, value.into(), make_zero(number).into());
                let holds = Argument::Value(Expr { kind, ty: Type::Num(NumType::I16) });
                let start =
                    self.append(scope, vec![self.make_call_statement(&flow::STOP_IF, vec![holds])]);
                *self.expression_nodes.entry(key).or_insert(start)
            }
        };
        self.get_or_compile(Fragment { start, span: start..start + 2, ..Fragment::default() })
            .map(Ok)
    }
}

fn make_zero(ty: NumType) -> Expr {
    let kind = if ty.is_integer() { ExprKind::Integer(0) } else { ExprKind::Float(0.0) };
    Expr { kind, ty: Type::Num(ty) }
}

fn select_show_function(ty: Type) -> &'static RuntimeFunction {
    match ty {
        Type::Num(NumType::F32) => &flow::WATCH_SINGLE,
        Type::Num(NumType::F64 | NumType::Float) => &flow::WATCH_DOUBLE,
        Type::Num(number) if number.prints_unsigned_64() => &numbers::WATCH_UNSIGNED,
        Type::Num(_) => &flow::WATCH_INTEGER,
        _ => &flow::WATCH_TEXT,
    }
}
