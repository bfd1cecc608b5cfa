//! SORT and USING$ of `basic64`, whose arguments no runtime function's signature can describe.

use qbide_abi::functions::extended::{self, ElementKind};

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Argument, Expr, ExprKind, NumType, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::types::{INVALID, flag_argument, integer_constant, is_integer, is_string};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// `SORT array(), [descending], [first], [last]`
    pub fn check_sort(&mut self, arguments: &[ast::Expr<'a>]) -> Expr {
        let array = self.check_array_operand(&arguments[0], Access::Reference);
        let mut numbers: Vec<Argument> =
            arguments[1..].iter().map(|it| self.check_number(it).into()).collect();
        let Some(array) = array else { return INVALID };
        let kind = match self.hir.array(array).element {
            ty if is_integer(ty) => ElementKind::Integer,
            ty if is_string(ty) => ElementKind::Text,
            Type::Num(_) => ElementKind::Float,
            _ => {
                let error = Diagnostic::error(DiagnosticCode::TypeMismatch, arguments[0].span);
                self.report(error.detail("SORT takes an array of numbers or of strings"));
                return INVALID;
            }
        };
        numbers.extend(numbers.is_empty().then(|| flag_argument(false)));
        let actuals = [Argument::Array(array), integer_constant(kind as i64).into()]
            .into_iter()
            .chain(numbers);
        self.exprs.runtime_call(
            &extended::SORT,
            actuals.chain(std::iter::repeat_with(|| Argument::Omitted)),
        )
    }

    /// `USING$(format$, value, ...)`. The values reach the runtime packed into one string.
    pub fn check_using_function(
        &mut self,
        format: &ast::Expr<'a>,
        values: &[ast::Expr<'a>],
    ) -> Expr {
        let format = self.check_string(format);
        let mut packed: Vec<_> = values.iter().map(|value| self.pack_using_value(value)).collect();
        let values = match packed.len() {
            _ if packed.iter().any(|value| value.ty == Type::Invalid) => return INVALID,
            1 => packed.remove(0),
            _ => Expr { kind: ExprKind::Concat(packed), ty: Type::String },
        };
        self.exprs.runtime_call(&extended::USING, [format.into(), values.into()])
    }

    fn pack_using_value(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let value = self.check_expr(expr);
        let function = match value.ty {
            ty if is_integer(ty) => &extended::PACK_INTEGER,
            ty if is_string(ty) => &extended::PACK_TEXT,
            Type::Num(NumType::F32) => &extended::PACK_SINGLE,
            Type::Num(_) => &extended::PACK_DOUBLE,
            ty => return self.report_type_mismatch(Type::String, ty, expr.span),
        };
        self.exprs.runtime_call(function, [value.into()])
    }
}
