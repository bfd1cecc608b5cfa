//! The first pass over a module. In one scan it separates procedures from module-level code,
//! reports parse errors, and defines what may be used before its definition: labels, DATA,
//! constants, TYPEs and procedure signatures.

use super::symbol_table::{CallableId, Context, ModuleScope};
use crate::builtins::{Meaning, Special, SpecialStatement};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::sema::Checker;
use crate::sema::stmt::block_stack::explain_unterminated;
use crate::source::Span;
use crate::syntax::ast::{
    DeclarationKind, Declared, Header, Jump, Library, ModuleItem, Name, ProcKind, Stmt, StmtKind,
};

/// Consecutive statements of one body, with the context at the first.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub statements: &'a [Stmt<'a>],
    pub context: Context,
}

/// A procedure definition including its header, or a DECLARE.
pub struct Definition<'a> {
    pub header: &'a Header<'a>,
    pub segment: Segment<'a>,
    pub callable: CallableId,
}

#[derive(Default)]
pub struct ModuleContents<'a> {
    pub main: Vec<Segment<'a>>,
    pub prototypes: Vec<Definition<'a>>,
    /// The names in the DECLAREs that the dialect ignores.
    pub ignored_prototypes: Vec<Name<'a>>,
    pub definitions: Vec<Definition<'a>>,
}

struct Collector<'a> {
    statements: &'a [Stmt<'a>],
    contents: ModuleContents<'a>,
    /// The statement index and the context at which the current segment starts.
    start: (usize, Context),
    procedure: Option<(&'a Header<'a>, CallableId)>,
    record: Option<(&'a Name<'a>, Span, Vec<&'a Declared<'a>>)>,
    library: Option<&'a Library<'a>>,
    /// Error recovery has closed a procedure or a TYPE, so the next unmatched END is not reported.
    expects_stray_end: bool,
}

impl Collector<'_> {
    fn end_segment(&mut self, end: usize, next_context: Context) {
        let (start, context) = std::mem::replace(&mut self.start, (end, next_context));
        let segment = Segment { statements: &self.statements[start..end], context };
        match self.procedure.take() {
            Some((header, callable)) => {
                self.contents.definitions.push(Definition { header, segment, callable });
            }
            None if start < end => self.contents.main.push(segment),
            None => {}
        }
    }
}

impl<'a> Checker<'a> {
    pub fn collect_module_declarations(
        &mut self,
        statements: &'a [Stmt<'a>],
    ) -> (ModuleScope<'a>, ModuleContents<'a>) {
        *self.symbols.context_mut() = Context::default();
        let data_start = self.hir.data_length();
        let labels = statements.iter().filter(|it| matches!(it.kind, StmtKind::Label(_)));
        self.symbols.reserve_labels(labels.count());
        let items = self.collect_declarations(statements);
        self.symbols.set_data_range(data_start..self.hir.data_length());
        (self.symbols.replace_module(ModuleScope::default()), items)
    }

    pub fn collect_declarations(&mut self, statements: &'a [Stmt<'a>]) -> ModuleContents<'a> {
        let mut collector = Collector {
            statements,
            contents: ModuleContents::default(),
            start: (0, *self.symbols.context()),
            procedure: None,
            record: None,
            library: None,
            expects_stray_end: false,
        };
        for (index, statement) in statements.iter().enumerate() {
            if self.diagnostics.is_aborted() {
                break;
            }
            self.collect_statement(&mut collector, index, statement);
        }
        self.diagnostics.set_muted(false);
        self.abandon_record(&mut collector, None);
        self.abandon_procedure(&mut collector, statements.len(), None);
        collector.end_segment(statements.len(), *self.symbols.context());
        let (contents, context) = (collector.contents, *self.symbols.context());
        for definition in contents.definitions.iter().chain(&contents.prototypes) {
            *self.symbols.context_mut() = definition.segment.context;
            self.check_signature(definition);
            self.one_line_functions.add(definition);
        }
        for name in &contents.ignored_prototypes {
            let defined = self.symbols.find_definition(name.word);
            self.symbols.add_reference(defined.and_then(|id| self.symbols[id].symbol), name.span);
        }
        self.diagnostics.set_muted(false);
        *self.symbols.context_mut() = context;
        contents
    }

    fn collect_statement(
        &mut self,
        collector: &mut Collector<'a>,
        index: usize,
        statement: &'a Stmt<'a>,
    ) {
        self.begin_statement(statement);
        // A call's parse error depends on whether its name is a SUB, which the second pass knows.
        match (statement.parse_error, statement.kind) {
            (Some(_), _) if self.config.is_interpreted() && self.diagnostics.is_full() => {}
            (Some(parse_error), _) if self.config.is_interpreted() => {
                self.diagnostics.add_deferred(parse_error.to_diagnostic())
            }
            (None, _) | (_, StmtKind::Call(_)) => {}
            (Some(parse_error), _) => {
                self.diagnostics.add_unsuppressed(parse_error.to_diagnostic())
            }
        }
        let is_part_of_type = matches!(
            statement.kind,
            StmtKind::ModuleItem(ModuleItem::Field(_) | ModuleItem::EndType) | StmtKind::Label(_)
        );
        if !is_part_of_type && statement.parse_error.is_none() {
            self.abandon_record(collector, Some(statement.span));
        }
        self.symbols.context_mut().apply(statement);
        let owner =
            collector.procedure.map(|(_, callable)| callable).or(self.symbols.current_callable());
        match statement.kind {
            StmtKind::Label(name) => {
                if let Some(error) = self.symbols.define_label(&mut self.hir, &name, owner, index) {
                    self.report(error);
                }
            }
            StmtKind::Const(constants) if owner.is_none() => self.check_constants(constants),
            StmtKind::Directive(directive) => self.apply_directive(*directive),
            StmtKind::Jump(Jump::OnError(_)) => self.one_line_functions.has_error_handler = true,
            StmtKind::ModuleItem(item) => self.collect_item(collector, index, item),
            StmtKind::Declare(declaration)
                if declaration.shared || matches!(declaration.kind, DeclarationKind::Shared) =>
            {
                self.symbols.mark_explicit_scoping();
            }
            StmtKind::Builtin(call) => {
                const TRON: Special = Special::Statement(SpecialStatement::Trace(true));
                self.has_tron |= matches!(call.row.builtin.meaning, Meaning::Special(TRON));
            }
            _ => {}
        }
    }

    fn collect_item(&mut self, collector: &mut Collector<'a>, index: usize, item: ModuleItem<'a>) {
        let span = self.span();
        match item {
            ModuleItem::Data(items) => {
                if self.config.is_interpreted() {
                    self.hir.add_data_line(self.symbols.context().line_number as u16);
                }
                let items = self.encode_text(items, span);
                self.hir.add_data(items);
            }
            ModuleItem::Include(_) => {}
            ModuleItem::Library(library) => collector.library = Some(library),
            ModuleItem::EndLibrary => collector.library = None,
            ModuleItem::Prototype(header)
                if self.config.syntax.ignores_prototypes
                    && !header.is_foreign
                    && header.library.is_none() =>
            {
                collector.contents.ignored_prototypes.push(header.name);
            }
            ModuleItem::Prototype(header) => {
                self.symbols.mark_explicit_scoping();
                let segment = Segment {
                    statements: &collector.statements[index..=index],
                    context: *self.symbols.context(),
                };
                let callable = self.symbols.add_prototype(header, collector.library);
                collector.contents.prototypes.push(Definition { header, segment, callable });
            }
            ModuleItem::Procedure(header) => {
                self.abandon_procedure(collector, index, Some(span));
                collector.end_segment(index, *self.symbols.context());
                collector.procedure = Some((header, self.define_procedure(header)));
            }
            ModuleItem::EndProcedure(kind) => self.end_procedure(collector, index, kind),
            ModuleItem::Type(name) => collector.record = Some((name, span, Vec::new())),
            ModuleItem::Field(field) => match &mut collector.record {
                Some((.., fields)) => fields.push(field),
                None if collector.expects_stray_end => {}
                None => self.report(
                    Diagnostic::error(DiagnosticCode::IllegalOutsideType, span)
                        .hint(format!("to declare a variable, write DIM {} AS ...", field.name)),
                ),
            },
            ModuleItem::EndType => match collector.record.take() {
                Some((name, start, fields)) => self.end_record(name, &fields, start.to(span)),
                None => self.report_unmatched_end(collector, DiagnosticCode::EndTypeWithoutType),
            },
        }
    }

    fn end_record(&mut self, name: &Name<'a>, fields: &[&Declared<'a>], extent: Span) {
        let has_error =
            name.word.0.is_empty() || fields.is_empty() && self.diagnostics.has_errors();
        let was_muted = self.diagnostics.set_muted(has_error);
        self.define_record(name, fields, extent);
        self.diagnostics.set_muted(was_muted);
    }

    fn abandon_record(&mut self, collector: &mut Collector<'a>, limit: Option<Span>) {
        let Some((name, start, fields)) = collector.record.take() else { return };
        if !name.word.0.is_empty() {
            let error = Diagnostic::error(DiagnosticCode::TypeWithoutEndType, start);
            self.report(explain_unterminated(
                error,
                limit,
                "this is not a field, so END TYPE belongs above it",
            ));
        }
        self.end_record(name, &fields, start);
        collector.expects_stray_end = true;
    }

    fn end_procedure(&mut self, collector: &mut Collector<'a>, index: usize, kind: ProcKind) {
        let (_, code) = unmatched_codes(kind);
        let Some((header, _)) = collector.procedure else {
            return self.report_unmatched_end(collector, code);
        };
        if header.kind != kind && !self.config.syntax.has_loose_declarations {
            let own = header.kind.keyword().text();
            let error = Diagnostic::error(code, self.span());
            let error = error.label(header.span, format!("this is a {own}"));
            self.report(error.hint(format!("write END {own}")));
        }
        collector.end_segment(index + 1, *self.symbols.context());
    }

    fn abandon_procedure(
        &mut self,
        collector: &mut Collector<'a>,
        index: usize,
        limit: Option<Span>,
    ) {
        let Some((header, _)) = collector.procedure else { return };
        let (code, _) = unmatched_codes(header.kind);
        let error = Diagnostic::error(code, header.span);
        if collector.statements[collector.start.0].parse_error.is_none() {
            self.report(explain_unterminated(
                error,
                limit,
                "one procedure cannot start inside another",
            ));
        }
        collector.end_segment(index, *self.symbols.context());
        collector.expects_stray_end = true;
    }

    fn report_unmatched_end(&mut self, collector: &mut Collector<'a>, code: DiagnosticCode) {
        if !std::mem::take(&mut collector.expects_stray_end) {
            self.report(Diagnostic::error(code, self.span()).detail("nothing is open here"));
        }
    }
}

/// The codes for a procedure header without its END, and for an END without its header.
fn unmatched_codes(kind: ProcKind) -> (DiagnosticCode, DiagnosticCode) {
    match kind {
        ProcKind::Sub => (DiagnosticCode::SubWithoutEndSub, DiagnosticCode::EndSubWithoutSub),
        ProcKind::Function => {
            (DiagnosticCode::FunctionWithoutEndFunction, DiagnosticCode::EndFunctionWithoutFunction)
        }
        ProcKind::DefFn => (DiagnosticCode::DefWithoutEndDef, DiagnosticCode::EndDefWithoutDef),
    }
}
