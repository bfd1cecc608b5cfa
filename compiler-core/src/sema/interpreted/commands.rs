//! Statements for the interpreter's editor or for the original hardware.

use qbide_abi::functions::{print, system};

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::Argument;
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{integer_constant, string_constant};
use crate::syntax::ast::{self, Call, Command, Path, Scalar};

impl<'a> Checker<'a> {
    pub fn check_command(&mut self, command: &Command<'a>) {
        match *command {
            Command::List { printer, lines } => {
                for line in lines {
                    let file = if printer {
                        integer_constant(print::PRINTER).into()
                    } else {
                        Argument::Omitted
                    };
                    let line = string_constant(self.encode_text(line, self.span()));
                    self.emit_runtime_call(&print::PRINT_LINE, [file, line.into()]);
                }
            }
            Command::Load { file, run: true } => return self.check_load_and_run(&file),
            Command::Load { file, run: false } => {
                self.check_string(&file);
                self.warn_unavailable(
                    "LOAD without R",
                    "there is no prompt to load a program at, so this one ends",
                );
            }
            Command::New => {}
            Command::Save => {
                return self
                    .warn_unavailable("SAVE", "a compiled program saves nothing, and goes on");
            }
            Command::Editing(keyword) => {
                self.warn_unavailable(
                    keyword.text(),
                    "there is no prompt to go back to, so the program ends",
                );
            }
            Command::Hardware(keyword) => return self.emit_unavailable(keyword.text()),
        }
        self.emit_runtime_call(&system::END, [Argument::Omitted]);
    }

    /// Like RUN, but files stay open.
    pub fn check_load_and_run(&mut self, file: &ast::Expr<'a>) {
        let name = self.check_program_name(file);
        self.emit_runtime_call(&system::LOAD_RUN, [name.into()]);
    }

    pub fn emit_unavailable(&mut self, what: &str) {
        self.warn_unavailable(what, "this needs the original machine, so it raises error 73");
        self.emit_runtime_call(&system::UNAVAILABLE, [string_constant(what.as_bytes()).into()]);
    }

    fn warn_unavailable(&mut self, what: &str, detail: &str) {
        let caution =
            Diagnostic::new(Severity::Caution, DiagnosticCode::StatementNotAvailable, self.span());
        self.report(caution.argument(what).detail(detail));
    }

    /// The operand of CALL is a variable that holds the offset of machine code.
    pub fn check_machine_call(&mut self, call: &'a Call<'a>) {
        for argument in call.arguments {
            self.check_place(argument, Access::Reference);
        }
        let path = Path { name: call.name, subscripts: None, field: None };
        let offset = self.check_path(&path, Access::Read, call.name.span);
        let offset = self.coerce(offset, self.exprs.scalar_type(Scalar::Long), call.name.span);
        let call = self.call_machine_code(call.arguments, offset);
        self.hir.emit_eval(call);
    }
}
