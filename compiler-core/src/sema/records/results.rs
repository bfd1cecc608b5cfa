//! Calls that need operations around them.
//!
//! A FUNCTION returns a record or a fixed-length string through a last, hidden parameter, which is a
//! temporary variable of its caller. A member array is passed as a copy, which is copied back.

use qbide_abi::functions::qb64::records;

use crate::hir::{Argument, Expr, ExprKind, Op, ProcId, Type};
use crate::sema::Checker;
use crate::sema::resolve::scope::Access;
use crate::sema::resolve::symbol_table::CallableId;
use crate::sema::types::{is_returned_by_reference, load};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// A call of `procedure`, which has as many parameters as there are `arguments`.
    pub fn check_procedure_call(
        &mut self,
        id: CallableId,
        procedure: ProcId,
        arguments: &[ast::Expr<'a>],
    ) -> Expr {
        let (ty, mut copies_back) = (self.symbols[id].result, Vec::new());
        let checked = arguments.iter().enumerate().map(|(index, expr)| {
            let copy = self.copy_member_argument(id, index, expr, &mut copies_back);
            copy.unwrap_or_else(|| self.check_argument(id, index, expr))
        });
        let mut checked: Vec<_> = checked.collect();
        if is_returned_by_reference(ty) {
            let result = self.new_temporary(ty);
            let reset = [Argument::Place(result.clone()), self.make_type_argument(ty)];
            self.emit_runtime_call(&records::RESET_RECORD, reset);
            checked.push(Argument::Place(result.clone()));
            self.hir.emit_eval(Expr { kind: ExprKind::Call(procedure, checked), ty: Type::Void });
            self.hir.emit_all(copies_back.into_iter().map(Op::Eval));
            return load(result);
        }
        let call = Expr { kind: ExprKind::Call(procedure, checked), ty };
        let Some(last) = copies_back.pop() else { return call };
        if ty == Type::Void {
            self.hir.emit_all([call].into_iter().chain(copies_back).map(Op::Eval));
            return last;
        }
        let result = self.spill(call);
        self.hir.emit_all(copies_back.into_iter().chain([last]).map(Op::Eval));
        result
    }

    /// If `expr` is a member array that suits parameter `index`, copies it to a temporary array.
    fn copy_member_argument(
        &mut self,
        id: CallableId,
        index: usize,
        expr: &ast::Expr<'a>,
        copies_back: &mut Vec<Expr>,
    ) -> Option<Argument> {
        let formal = self.symbols[id].formals.as_ref()?[index];
        if !formal.is_array || self.symbols.predict_member_element(expr) != Some(formal.ty) {
            return None;
        }
        let member = self.check_place(expr, Access::Reference)?;
        let rank = self.hir.program().as_member_array(member.ty)?.bounds.len();
        let (member, copy) =
            (self.spill_subscripts(member), self.new_temporary_array(formal.ty, rank));
        let [member, array] = [self.describe_member(member), self.describe_array(copy)];
        self.hir.emit_eval(self.make_array_copy(array.clone(), member.clone(), true));
        copies_back.push(self.make_array_copy(member, array, true));
        Some(Argument::Array(copy))
    }
}
