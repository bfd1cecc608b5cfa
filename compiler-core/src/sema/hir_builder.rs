//! Builds the HIR [`Program`]: allocates ids and storage, and groups operations into statements.
//!
//! Operations collect in a buffer until [`HirBuilder::end_statement`] makes them one [`Statement`],
//! the unit of RESUME and of stepping. Until then the checker may inspect or discard them. The
//! program's tables are append-only, so a [`HirCheckpoint`] is a list of lengths.

use cranelift_entity::PrimaryMap;
use qbide_abi::manifest::{CodePage, Manifest, Strings};

use super::checkpoint::truncate_map;
use super::diagnostic_sink::DiagnosticSink;
use super::resolve::scope::ScopeLevel;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::dialect::Dialect;
use crate::hir::{
    Array, ArrayId, Expr, LabelId, LoopId, Op, Parameter, ProcId, Procedure, Program, Record,
    RecordId, SourceLocation, Statement, Storage, Type, VarId, Variable,
};
use crate::layout;
use crate::source::{FileId, Sources, Span};
use crate::syntax::ParseError;
use crate::syntax::ast::Stmt;

const MAX_LOCAL_BYTES: u64 = 1 << 20;
const MAX_STATIC_BYTES: u64 = 256 << 20;
/// A longer run of labels becomes a statement of its own, which bounds the scan of the buffer.
const MAX_PENDING_LABELS: usize = 16;

/// The body under construction: module-level code by default, or a procedure.
#[derive(Default)]
pub struct BodyBuilder<'a> {
    procedure: Option<ProcId>,
    result: Option<VarId>,
    local_bytes: u64,
    statements: Vec<Statement>,
    /// Pending labels, followed by the operations of the current statement.
    ops: Vec<Op>,
    current_statement: Option<&'a Stmt<'a>>,
    /// The most recent label, as an index into [`Program::label_names`].
    last_label: Option<u32>,
    /// Overrides the line number that ERL reports for the current statement.
    error_line: Option<u32>,
}

impl BodyBuilder<'_> {
    pub fn for_procedure(procedure: ProcId) -> Self {
        Self { procedure: Some(procedure), ..Self::default() }
    }

    pub fn procedure(&self) -> Option<ProcId> {
        self.procedure
    }
}

pub struct HirBuilder<'a> {
    program: Program,
    labels: PrimaryMap<LabelId, ()>,
    loops: PrimaryMap<LoopId, ()>,
    static_bytes: u64,
    chained_files: Vec<String>,
    body: BodyBuilder<'a>,
}

pub struct HirCheckpoint {
    variable_count: usize,
    array_count: usize,
    procedure_count: usize,
    record_count: usize,
    data_length: usize,
    data_lines_length: usize,
    chained_file_count: usize,
    static_bytes: u64,
}

/// The program's tables.
impl HirBuilder<'_> {
    pub fn new(sources: &Sources, dialect: Dialect) -> Self {
        let files = sources.iter().map(|(_, file)| file.name.clone()).collect();
        let texts = sources.iter().map(|(_, file)| file.shared_text()).collect();
        let mut program = Program { files, texts, ..Program::default() };
        program.manifest.dialect = dialect;
        Self {
            program,
            labels: PrimaryMap::new(),
            loops: PrimaryMap::new(),
            static_bytes: 0,
            chained_files: Vec::new(),
            body: BodyBuilder::default(),
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The files that CHAIN and RUN name by a string literal.
    pub fn chained_files(&self) -> &[String] {
        &self.chained_files
    }

    /// Returns the program and its chained files.
    pub fn finish(self) -> (Program, Vec<String>) {
        (self.program, self.chained_files)
    }

    pub fn add_chained_file(&mut self, name: &str) {
        self.chained_files.push(name.into());
    }

    pub fn deduplicate_chained_files(&mut self) {
        self.chained_files.sort_unstable();
        self.chained_files.dedup();
    }

    /// Adds an empty file, to which all code from later source files is attributed.
    pub fn add_session_file(&mut self, name: &str) {
        self.program.files.push(name.into());
        self.program.texts.push("".into());
    }

    pub fn manifest_mut(&mut self) -> &mut Manifest<'static> {
        &mut self.program.manifest
    }

    pub fn set_string_encoding(&mut self, strings: Strings, code_page: CodePage) {
        (self.program.manifest.strings, self.program.manifest.code_page) = (strings, code_page);
    }

    /// Marks the program as written for the TRS-80 rather than the Color Computer.
    pub fn mark_trs80_if(&mut self, condition: bool) {
        self.program.manifest.is_trs80 |= condition;
    }

    pub fn data_length(&self) -> usize {
        self.program.manifest.data.len()
    }

    /// Appends the encoded `items` of one DATA statement.
    pub fn add_data(&mut self, items: Vec<u8>) {
        self.program.manifest.data.to_mut().extend(items.into_iter().chain(*b"\n"));
    }

    /// Records the line number of the next DATA statement.
    pub fn add_data_line(&mut self, line_number: u16) {
        self.program.manifest.data_lines.to_mut().extend(line_number.to_le_bytes());
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels.push(())
    }

    pub fn new_loop(&mut self) -> LoopId {
        self.loops.push(())
    }

    pub fn add_record(&mut self, record: Record) -> RecordId {
        self.program.records.push(record)
    }

    /// Adds a procedure with no parameters and an empty body.
    pub fn add_procedure(&mut self, title: String, origin: SourceLocation) -> ProcId {
        let (parameters, body) = (Vec::new(), Vec::new());
        self.program.procedures.push(Procedure {
            title,
            parameters,
            result: None,
            location: origin,
            body,
        })
    }

    pub fn set_procedure_body(&mut self, procedure: ProcId, body: Vec<Statement>) {
        self.program.procedures[procedure].body = body;
    }

    pub fn append_to_main(&mut self, mut statements: Vec<Statement>) {
        if self.program.main.is_empty() {
            self.program.main = statements;
        } else {
            self.program.main.append(&mut statements);
        }
    }

    pub fn prepend_to_main(&mut self, prologue: Vec<Statement>) {
        self.program.main.splice(..0, prologue);
    }

    fn resolve_storage(&self, level: ScopeLevel) -> (Storage, Option<ProcId>) {
        match level {
            ScopeLevel::Module => (Storage::Static, None),
            ScopeLevel::Procedure(storage) => (storage, self.body.procedure),
        }
    }

    /// Aborts `diagnostics` if the variable exceeds the limit on static or local storage.
    pub fn add_variable(
        &mut self,
        level: ScopeLevel,
        name: String,
        ty: Type,
        diagnostics: &mut DiagnosticSink,
    ) -> VarId {
        let (storage, owner) = self.resolve_storage(level);
        // A parameter is passed by address, or copied to the scratch stack.
        let size = match storage {
            Storage::Parameter => size_of::<usize>() as u64,
            _ => self.storage_size(ty),
        };
        let (used, limit, scope) = match storage {
            Storage::Static => (&mut self.static_bytes, MAX_STATIC_BYTES, "a program"),
            _ => (&mut self.body.local_bytes, MAX_LOCAL_BYTES, "one call of a procedure"),
        };
        *used += size;
        if *used > limit {
            let detail = format!("the variables of {scope} may take {} MB", limit >> 20);
            let error = Diagnostic::error(DiagnosticCode::OutOfMemory, self.span()).detail(detail);
            diagnostics.abort(error.hint("arrays have no such limit"));
        }
        self.program.variables.push(Variable { name, ty, storage, owner })
    }

    /// Adds an array whose rank and bounds are not known yet.
    pub fn add_array(&mut self, level: ScopeLevel, name: String, element: Type) -> ArrayId {
        let (storage, owner) = self.resolve_storage(level);
        self.program.arrays.push(Array { name, element, storage, owner, rank: 0, bounds: None })
    }

    pub fn array(&self, array: ArrayId) -> &Array {
        &self.program.arrays[array]
    }

    pub fn array_count(&self) -> usize {
        self.program.arrays.len()
    }

    pub fn set_array_rank(&mut self, array: ArrayId, rank: u8) {
        self.program.arrays[array].rank = rank;
    }

    /// Fixes the bounds at compile time, so that the array needs no `Op::Dim`.
    pub fn set_array_bounds(&mut self, array: ArrayId, bounds: Vec<(i32, i32)>) {
        self.program.arrays[array].bounds = Some(bounds);
    }

    /// The size in bytes of a variable of type `ty`.
    pub fn storage_size(&self, ty: Type) -> u64 {
        layout::size_of_type(&self.program, ty).into()
    }

    /// The size that LEN reports for `ty`, or 0 for a variable-length string.
    pub fn size_of(&self, ty: Type) -> u32 {
        if ty == Type::String { 0 } else { layout::size_of_type(&self.program, ty) }
    }

    pub fn checkpoint(&self) -> HirCheckpoint {
        let program = &self.program;
        HirCheckpoint {
            variable_count: program.variables.len(),
            array_count: program.arrays.len(),
            procedure_count: program.procedures.len(),
            record_count: program.records.len(),
            data_length: program.manifest.data.len(),
            data_lines_length: program.manifest.data_lines.len(),
            chained_file_count: self.chained_files.len(),
            static_bytes: self.static_bytes,
        }
    }

    pub fn roll_back(&mut self, checkpoint: HirCheckpoint) {
        let program = &mut self.program;
        truncate_map(&mut program.variables, checkpoint.variable_count);
        truncate_map(&mut program.arrays, checkpoint.array_count);
        truncate_map(&mut program.procedures, checkpoint.procedure_count);
        truncate_map(&mut program.records, checkpoint.record_count);
        program.manifest.data.to_mut().truncate(checkpoint.data_length);
        program.manifest.data_lines.to_mut().truncate(checkpoint.data_lines_length);
        self.chained_files.truncate(checkpoint.chained_file_count);
        self.static_bytes = checkpoint.static_bytes;
    }
}

/// The body under construction.
impl<'a> HirBuilder<'a> {
    pub fn replace_body(&mut self, body: BodyBuilder<'a>) -> BodyBuilder<'a> {
        std::mem::replace(&mut self.body, body)
    }

    /// Reopens a finished body for an immediate statement or a watch expression.
    pub fn reopen_body(&mut self) {
        (self.body.last_label, self.body.current_statement) = (None, None);
        self.body.ops.clear();
    }

    /// `None` in module-level code.
    pub fn current_procedure(&self) -> Option<ProcId> {
        self.body.procedure
    }

    /// The variable that holds the current function's return value.
    pub fn result_variable(&self) -> Option<VarId> {
        self.body.result
    }

    /// Sets the parameters and the result variable of the current procedure. A `result` that is one
    /// of the `parameters` is not returned.
    pub fn set_signature(&mut self, parameters: Vec<Parameter>, result: Option<VarId>) {
        let id = self.body.procedure.expect("a procedure body is under construction");
        let returned =
            result.filter(|&it| self.program.variables[it].storage != Storage::Parameter);
        let procedure = &mut self.program.procedures[id];
        (procedure.parameters, procedure.result, self.body.result) = (parameters, returned, result);
    }

    pub fn begin_statement(&mut self, statement: &'a Stmt<'a>) {
        self.body.current_statement = Some(statement);
    }

    pub fn current_statement(&self) -> Option<&'a Stmt<'a>> {
        self.body.current_statement
    }

    /// The parse error of the current statement.
    pub fn parse_error(&self) -> Option<&'a ParseError<'a>> {
        self.body.current_statement?.parse_error
    }

    /// The span of the current statement.
    pub fn span(&self) -> Span {
        let start_of_main = Span { file: FileId::MAIN, start: 0, end: 0 };
        self.body.current_statement.map_or(start_of_main, |statement| statement.span)
    }

    /// The location of the current statement, given the nearest BASIC `line_number` above it.
    pub fn location(&self, line_number: u32) -> SourceLocation {
        let position = self.body.current_statement.map(|statement| statement.position);
        let (line, column) = position.map_or((1, 1), |position| (position.line, position.column));
        let file = self.span().file.as_u32().min(self.program.files.len() as u32 - 1);
        SourceLocation { file, line, column, number: line_number, label: self.body.last_label }
    }

    /// Makes `name` the label that run-time errors report for the following statements.
    pub fn set_label_name(&mut self, name: &str) {
        self.body.last_label = Some(self.program.label_names.len() as u32);
        self.program.label_names.push(name.into());
    }

    /// Attributes run-time errors in the current statement to another line.
    pub fn set_error_line(&mut self, line_number: Option<u32>) {
        self.body.error_line = line_number;
    }

    pub fn emit(&mut self, op: Op) {
        self.body.ops.push(op);
    }

    pub fn emit_all(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.body.ops.extend(ops);
    }

    /// Evaluates `call` for its side effects.
    pub fn emit_eval(&mut self, call: Expr) {
        self.emit(Op::Eval(call));
    }

    /// The operations that are not part of a statement yet.
    pub fn pending_ops(&self) -> &[Op] {
        &self.body.ops
    }

    pub fn op_count(&self) -> usize {
        self.body.ops.len()
    }

    pub fn truncate_ops(&mut self, length: usize) {
        self.body.ops.truncate(length);
    }

    pub fn split_off_ops(&mut self, start: usize) -> Vec<Op> {
        self.body.ops.split_off(start)
    }

    pub fn replace_ops(&mut self, ops: Vec<Op>) -> Vec<Op> {
        std::mem::replace(&mut self.body.ops, ops)
    }

    /// Removes the operations from `start` on, except labels, which may be jump targets.
    pub fn discard_ops(&mut self, start: usize) {
        self.body.ops.extract_if(start.., |op| !matches!(op, Op::Label(_))).for_each(drop);
    }

    /// The finished statements, for the passes that rewrite a whole body.
    pub fn statements_mut(&mut self) -> &mut Vec<Statement> {
        &mut self.body.statements
    }

    /// Makes the pending operations a statement. Labels alone stay pending for the next one.
    pub fn end_statement(&mut self, line_number: u32, resume_next: Option<LabelId>) {
        let ops = &self.body.ops;
        if ops.len() > MAX_PENDING_LABELS || ops.iter().any(|op| !matches!(op, Op::Label(_))) {
            self.flush_ops(line_number, resume_next);
        }
    }

    pub fn end_body(&mut self, line_number: u32) -> Vec<Statement> {
        if !self.body.ops.is_empty() {
            self.flush_ops(line_number, None);
        }
        std::mem::take(&mut self.body.statements)
    }

    #[expect(
        clippy::drain_collect,
        reason = "the buffer keeps its capacity for the next statement"
    )]
    fn flush_ops(&mut self, line_number: u32, resume_next: Option<LabelId>) {
        let line_number = self.body.error_line.take().unwrap_or(line_number);
        let (origin, ops) = (self.location(line_number), self.body.ops.drain(..).collect());
        self.body.statements.push(Statement { location: origin, ops, resume_next });
    }
}
