//! Calls of runtime functions, and the conversion costs by which overloads are ranked.

use qbide_abi::functions::{interpreted, storage, system};
use qbide_abi::{BasicError, Kind, Parameter, RuntimeFunction};

use super::ExprBuilder;
use crate::builtins::form::{ELEMENT_SIZE, Slot};
use crate::hir::{Argument, ArrayId, Comparison, Expr, ExprKind, NumType, Op, Type};
use crate::sema::types::{as_number, integer_constant, is_integer, loaded_type, string_constant};
use crate::source::Span;
use crate::syntax::ast::Scalar;

/// The cost of passing an INTEGER, LONG, SINGLE or DOUBLE (row) as each of those types (column).
const CONVERSION_COSTS: [[u32; 4]; 4] =
    [[0, 1, 2, 3], [2, 0, 3, 1], [21, 20, 0, 1], [21, 20, 2, 0]];

/// The row for a length or a bound, which was an INTEGER in QuickBASIC.
const COUNT_COSTS: [u32; 4] = [1, 0, 2, 3];

/// A checked argument of a built-in.
pub struct Operand {
    pub slot: &'static Slot,
    pub argument: Argument,
    pub span: Span,
}

pub fn scalar_for(kind: Kind) -> Option<Scalar> {
    match kind {
        Kind::Integer | Kind::Flag => Some(Scalar::Integer),
        Kind::Long => Some(Scalar::Long),
        Kind::UnsignedInteger => Some(Scalar::UnsignedLong),
        Kind::UnsignedLong => Some(Scalar::UnsignedInteger64),
        Kind::Single => Some(Scalar::Single),
        Kind::Double => Some(Scalar::Double),
        Kind::Text => Some(Scalar::String),
        Kind::Bytes | Kind::String | Kind::Array | Kind::Label => None,
    }
}

pub fn parameter_for(function: &RuntimeFunction, operand: &Operand) -> Option<&'static Parameter> {
    function.parameters.iter().find(|parameter| operand.slot.is_named(parameter.name))
}

/// The column of `kind` in [`CONVERSION_COSTS`], if it is numeric.
fn get_cost_column(kind: Kind) -> Option<usize> {
    match kind {
        Kind::Integer | Kind::UnsignedInteger | Kind::Flag => Some(0),
        Kind::Long | Kind::UnsignedLong => Some(1),
        Kind::Single => Some(2),
        Kind::Double => Some(3),
        _ => None,
    }
}

impl ExprBuilder {
    /// The type of a parameter or a result of that `kind`, if it is a value.
    fn get_kind_type(&self, kind: Kind) -> Option<Type> {
        Some(match kind {
            Kind::Integer | Kind::Flag => self.integer_type(),
            Kind::Long if self.wraps() => Type::Num(NumType::I64),
            _ => self.scalar_type(scalar_for(kind)?),
        })
    }

    /// A call of `function`, with numeric arguments converted to its parameter types.
    pub fn runtime_call(
        &self,
        function: &'static RuntimeFunction,
        arguments: impl IntoIterator<Item = Argument>,
    ) -> Expr {
        let pairs = function.parameters.iter().zip(arguments);
        let arguments = pairs.map(|(parameter, argument)| match (argument, parameter.kind) {
            (Argument::Value(value), Kind::Long) if is_integer(value.ty) => value.into(),
            (Argument::Value(value @ Expr { ty: Type::Num(_), .. }), kind) => {
                let ty = self.get_kind_type(kind).unwrap_or(value.ty);
                self.convert(value, ty).into()
            }
            (argument, _) => argument,
        });
        let ty = function.result.and_then(|kind| self.get_kind_type(kind)).unwrap_or(Type::Void);
        Expr { kind: ExprKind::Runtime(function, arguments.collect()), ty }
    }

    /// A call that raises `error`.
    pub fn error_call(&self, error: &BasicError) -> Expr {
        self.runtime_call(&system::ERROR, [integer_constant(error.number.into()).into()])
    }

    /// An operation that raises `error` with its detail.
    pub fn raise_op(&self, error: &BasicError) -> Op {
        let detail = string_constant(error.detail.as_deref().unwrap_or_default().as_bytes());
        let arguments = vec![integer_constant(error.number.into()).into(), Argument::Value(detail)];
        let kind = ExprKind::Runtime(&interpreted::RAISE_DEFERRED_ERROR, arguments);
        Op::Eval(Expr { kind, ty: crate::hir::Type::Void })
    }

    /// Compares the element count of `array` with 0.
    pub fn compare_array_size(&self, comparison: Comparison, array: ArrayId) -> Expr {
        let size = self.runtime_call(&storage::ARRAY_SIZE, [Argument::Array(array)]);
        self.compare(comparison, size, integer_constant(0))
    }

    pub fn find_tracked_loop(&self, key: Argument, missing: &BasicError) -> Expr {
        self.runtime_call(
            &interpreted::LOOP_FIND,
            [key, integer_constant(missing.number.into()).into()],
        )
    }

    /// The total conversion cost, or `None` if `function` cannot take `operands`.
    pub fn overload_cost(&self, function: &RuntimeFunction, operands: &[Operand]) -> Option<u32> {
        let is_given = |parameter: &Parameter| {
            let has_default = parameter.kind == Kind::Flag || parameter.name == ELEMENT_SIZE;
            parameter.optional
                || has_default
                || operands.iter().any(|it| it.slot.is_named(parameter.name))
        };
        let costs = operands
            .iter()
            .map(|it| self.conversion_cost(parameter_for(function, it)?.kind, &it.argument));
        costs.sum::<Option<u32>>().filter(|_| function.parameters.iter().all(is_given))
    }

    pub fn conversion_cost(&self, kind: Kind, argument: &Argument) -> Option<u32> {
        let ty = match (argument, kind) {
            (Argument::Place(place), Kind::String) => {
                return (place.ty == Type::String).then_some(0);
            }
            (Argument::Tail(..), Kind::String) => return None,
            (Argument::Place(place), Kind::Bytes) => {
                return Some((place.ty == Type::String).into());
            }
            (Argument::Place(place), _) => place.ty,
            (Argument::Value(value), _) if self.is_count(value) => {
                return Some(COUNT_COSTS[get_cost_column(kind)?]);
            }
            (Argument::Value(value), _) => value.ty,
            _ => return scalar_for(kind).is_none().then_some(0),
        };
        let expected = self.get_kind_type(kind)?;
        let row = match ty {
            _ if loaded_type(ty) == expected => return Some(0),
            Type::Num(number) if number.is_integer() => {
                usize::from(!as_number(self.integer_type())?.contains(number))
            }
            Type::Num(number) => 3 - usize::from(number.is_single()),
            _ => return None,
        };
        Some(CONVERSION_COSTS[row][get_cost_column(kind)?])
    }

    /// The first byte of the result of VARPTR$.
    pub fn varptr_type_code(&self, ty: Type) -> i64 {
        match self.scalar_of(ty) {
            Some(Scalar::Integer) => 2,
            Some(Scalar::Long) => 20,
            Some(Scalar::Single) => 4,
            Some(Scalar::Double) => 8,
            _ => 3,
        }
    }
}
