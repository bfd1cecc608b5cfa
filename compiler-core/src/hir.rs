//! The high-level IR: the typed program that the checker hands to the back end.
//!
//! Names are ids, every conversion is a node, and blocks are already jumps between labels, as they
//! were in QuickBASIC, where GOTO and RESUME may enter any of them. A built-in is either an
//! [`Intrinsic`] or calls of runtime functions, so that most need nothing from the back end.

mod num_type;

use std::cmp::Ordering;

use cranelift_entity::PrimaryMap;
use qbide_abi::RuntimeFunction;
pub use qbide_abi::functions::storage::DimMode;
use qbide_abi::manifest::Manifest;

pub use self::num_type::NumType;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

pub(crate) use ids;

ids! {
    VarId "var"
    ArrayId "array"
    RecordId "record"
    ProcId "proc"
    /// Unique in the program, and placed by exactly one [`Op::Label`].
    LabelId "label"
    /// Pairs an [`Op::For`] with its [`Op::Next`]. Unique in the program.
    LoopId "loop"
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub manifest: Manifest<'static>,
    /// The names of the source files, as run-time errors show them.
    pub files: Vec<String>,
    /// The text of each of the `files`, for listings.
    pub texts: Vec<std::sync::Arc<str>>,
    /// The names of line numbers and labels, for [`SourceLocation::label`].
    pub label_names: Vec<String>,
    pub records: PrimaryMap<RecordId, Record>,
    pub variables: PrimaryMap<VarId, Variable>,
    pub arrays: PrimaryMap<ArrayId, Array>,
    pub procedures: PrimaryMap<ProcId, Procedure>,
    /// The module-level code. Running off its end ends the program.
    pub main: Vec<Statement>,
}

impl Program {
    /// The type of `parameter`, or of its elements.
    pub fn parameter_type(&self, parameter: Parameter) -> Type {
        match parameter {
            Parameter::Value(id) | Parameter::Reference(id) => self.variables[id].ty,
            Parameter::Array(id) => self.arrays[id].element,
        }
    }

    /// What `ty` describes, if it is the type of a member array.
    pub fn as_member_array(&self, ty: Type) -> Option<&MemberArray> {
        if let Type::Record(record) = ty { self.records[record].array.as_ref() } else { None }
    }

    /// The type of the elements of a member array of type `ty`. Any other type is returned as it is.
    pub fn element_type(&self, ty: Type) -> Type {
        self.as_member_array(ty).map_or(ty, |array| array.element)
    }

    /// Whether `place` is inside the elements of a dynamic member array.
    pub fn is_in_dynamic_member(&self, place: &Place) -> bool {
        let Root::Member(element) = &place.root else { return false };
        self.as_member_array(element.array.ty).is_some_and(|array| array.is_dynamic)
            || self.is_in_dynamic_member(&element.array)
    }

    /// Whether a place has the type that it was declared with, which AS ANY can change.
    pub fn is_as_declared(&self, place: &Place) -> bool {
        let root = match place.root {
            Root::Variable(variable) => self.variables[variable].ty,
            Root::Element(array, _) => self.arrays[array].element,
            Root::Member(ref element) => self.element_type(element.array.ty),
        };
        let field = |&(ty, offset): &(Type, u32)| {
            let Type::Record(record) = ty else { return None };
            let field = self.records[record].fields.iter().rfind(|field| field.offset <= offset)?;
            Some((field.ty, offset - field.offset))
        };
        std::iter::successors(Some((root, place.offset)), field).any(|it| it == (place.ty, 0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Num(NumType),
    String,
    /// Only places have this type: loading one gives a `String`. It starts as NUL bytes.
    FixedString(u32),
    Record(RecordId),
    /// The type of a SUB call, or of a runtime function with no result.
    Void,
    /// Already reported; silences later checks, and never reaches the back end.
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// Fields are packed, except that one which owns storage is aligned to a word, and then so is
    /// the size.
    pub size: u32,
    /// Present if this is the type of a member array, which has no fields.
    pub array: Option<MemberArray>,
    /// Its encoded [`TypeDescriptor`](qbide_abi::type_descriptor::TypeDescriptor).
    pub descriptor: Vec<u8>,
}

/// A field that is an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberArray {
    pub element: Type,
    /// The lower and upper bounds. A dynamic member starts with these.
    pub bounds: Vec<(i32, i32)>,
    /// The field is an array descriptor. Otherwise it is the elements.
    pub is_dynamic: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: u32,
}

/// How long a variable or an array lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// For the whole run: a module's, or a procedure's STATIC.
    Static,
    /// For one call of its procedure; it starts as zero or empty.
    Local,
    /// Listed in its procedure's `parameters`.
    Parameter,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As the user wrote it; empty for one that the checker made, such as SELECT CASE's value.
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// The procedure that declares it, if any.
    pub owner: Option<ProcId>,
}

#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub element: Type,
    pub storage: Storage,
    pub owner: Option<ProcId>,
    /// The number of subscripts. A parameter's is checked when it is indexed, so it is ignored.
    pub rank: u8,
    /// The lower and upper bounds of a static array, which exists from the start of its program
    /// or procedure and has no [`Op::Dim`]. Without them, it is empty until one runs.
    pub bounds: Option<Vec<(i32, i32)>>,
}

/// A SUB, a FUNCTION or a DEF FN.
#[derive(Clone, Debug)]
pub struct Procedure {
    /// As a run-time error shows it: `SUB Name`.
    pub title: String,
    pub parameters: Vec<Parameter>,
    /// The `Local` variable whose value a function returns.
    pub result: Option<VarId>,
    pub location: SourceLocation,
    /// Running off its end returns.
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Value(VarId),
    Reference(VarId),
    Array(ArrayId),
}

/// A C function that a DECLARE names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Native {
    /// Without one, the function is in a C object that the program is linked with.
    pub library: Option<String>,
    pub name: String,
    /// For each argument: a number is passed itself, and not the address of a copy.
    pub by_value: Vec<bool>,
}

/// The position of a statement, as a run-time error reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceLocation {
    /// An index into [`Program::files`].
    pub file: u32,
    /// The physical line, from 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// What ERL gives: the nearest line number at or above it, else 0.
    pub number: u32,
    /// The nearest line number or label at or above it in its body, in [`Program::label_names`].
    pub label: Option<u32>,
}

/// The unit that RESUME runs again and RESUME NEXT skips.
#[derive(Clone, Debug)]
pub struct Statement {
    pub location: SourceLocation,
    pub ops: Vec<Op>,
    /// Where RESUME NEXT goes on, if not at the following statement.
    pub resume_next: Option<LabelId>,
}

/// Labels are in the same body, except where module code is named.
#[derive(Clone, Debug)]
pub enum Op {
    Label(LabelId),
    /// The value has the place's type; a fixed string takes a `String`, and pads or cuts it.
    Assign {
        place: Place,
        value: Expr,
    },
    /// Two places of one type, or any two strings.
    Swap(Place, Place),
    /// The MID$ statement: the start, and the count if there is one, are integers.
    Overwrite {
        place: Place,
        start: Box<Expr>,
        count: Option<Box<Expr>>,
        value: Box<Expr>,
    },
    /// A call whose result, if any, is dropped.
    Eval(Expr),
    Goto(LabelId),
    /// Jumps if the number's being non-zero equals `when`.
    Branch {
        condition: Expr,
        when: bool,
        target: LabelId,
    },
    /// The three values have one type, in which the loop counts: the counter's, or in a dialect
    /// that wraps a wider one. The body follows; `exit` stands after NEXT.
    For {
        id: LoopId,
        counter: Place,
        start: Box<Expr>,
        end: Box<Expr>,
        step: Box<Expr>,
        exit: LabelId,
    },
    Next(LoopId),
    Gosub(LabelId),
    /// The label is in module code, and so is a RETURN that has one.
    Return(Option<LabelId>),
    /// The selector is an integer from 0 to 255; 0, a gap or one past the list goes on.
    On {
        selector: Expr,
        targets: Vec<Option<LabelId>>,
        gosub: bool,
    },
    /// Names module code; `None` is ON ERROR GOTO 0.
    OnError(Option<LabelId>),
    Resume(Resume),
    /// The bounds are integers.
    Dim {
        array: ArrayId,
        bounds: Vec<(Expr, Expr)>,
        mode: DimMode,
    },
    /// Clears a static array and frees a dynamic one.
    Erase(ArrayId),
    /// Resets every `Static` variable and array, the GOSUB stack and the error handler.
    Clear,
    /// Abandons every running procedure and handler, and goes to module code, or to its start.
    Restart(Option<LabelId>),
    /// Returns from the procedure.
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Retry,
    Next,
    /// Names module code.
    At(LabelId),
}

/// A variable or an element, or a field at some depth inside one.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    /// Of the field, in bytes.
    pub offset: u32,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Root {
    Variable(VarId),
    /// The subscripts are integers of any width.
    Element(ArrayId, Box<[Expr]>),
    Member(Box<MemberElement>),
}

/// An element of a member array.
#[derive(Clone, Debug)]
pub struct MemberElement {
    /// The whole member. Its own subscripts are never evaluated.
    pub array: Place,
    /// A copy of the subscripts of `array`, and then those of the element.
    pub subscripts: Box<[Expr]>,
}

impl Root {
    pub fn as_variable(&self) -> Option<VarId> {
        if let Self::Variable(variable) = self { Some(*variable) } else { None }
    }

    pub fn subscripts(&self) -> &[Expr] {
        match self {
            Self::Variable(_) => &[],
            Self::Element(_, subscripts) => subscripts,
            Self::Member(element) => &element.subscripts,
        }
    }

    /// The element with these `subscripts` of the member `array`.
    pub fn in_member(array: Place, subscripts: impl IntoIterator<Item = Expr>) -> Self {
        let subscripts = array.root.subscripts().iter().cloned().chain(subscripts).collect();
        Self::Member(Box::new(MemberElement { array, subscripts }))
    }

    /// The variable or the element of an array variable that contains it.
    pub fn outermost(&self) -> &Self {
        if let Self::Member(element) = self { element.array.root.outermost() } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer(i64),
    /// Already rounded to the expression's type.
    Float(f64),
    /// In the program's own encoding.
    String(Box<[u8]>),
    Load(Place),
    /// From one numeric type to the expression's; rounds, and checks that the value fits or
    /// wraps it, as the dialect says.
    Convert(Box<Expr>),
    Negate(Box<Expr>),
    /// Of an integer.
    Not(Box<Expr>),
    /// Both operands have the expression's type.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Two numbers of one type, or two strings. The result is an integer, -1 or 0.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// A number, and two values of the expression's type. Only the first value is evaluated if the
    /// number is not 0, and otherwise only the second.
    Conditional(Box<[Expr; 3]>),
    /// Two or more strings.
    Concat(Vec<Expr>),
    Intrinsic(Intrinsic, Vec<Expr>),
    /// LBOUND or UBOUND. The dimension is an integer, from 1.
    Bound {
        upper: bool,
        array: ArrayId,
        dimension: Box<Expr>,
    },
    /// One argument for each parameter of the runtime function. An integer result is checked
    /// against the expression's type, which may be any integer type.
    Runtime(&'static RuntimeFunction, Vec<Argument>),
    /// One argument for each parameter: `Value` makes a copy even for a reference parameter.
    Call(ProcId, Vec<Argument>),
    /// One argument for each parameter. A number's `Value` has the parameter's type, a `Place` is
    /// passed by address, and an array is a `Tail` with no subscripts.
    Native(Box<Native>, Vec<Argument>),
    /// Already reported; never reaches the back end.
    Invalid,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// Of the parameter's type. A runtime function's integer or flag takes any integer type.
    Value(Expr),
    /// By reference. A fixed string passed to a string parameter is copied in and out. For
    /// `Kind::Bytes` it is the place's storage, or a variable-length string's text.
    Place(Place),
    /// For a procedure's array parameter, or for `Kind::Array`, which also takes a `Place`.
    Array(ArrayId),
    /// For `Kind::Bytes`: an array's storage from an element, or with no subscripts from its
    /// start, to its end. The elements are not variable-length strings.
    Tail(ArrayId, Vec<Expr>),
    /// For `Kind::Label`: the module code that handles an event. A program that has one polls.
    Label(LabelId),
    /// For an optional parameter of a runtime function.
    Omitted,
}

impl Argument {
    /// Its value, or its subscripts.
    pub fn expressions(&self) -> &[Expr] {
        match self {
            Self::Value(value) => std::slice::from_ref(value),
            Self::Place(place) => place.root.subscripts(),
            Self::Tail(_, subscripts) => subscripts,
            Self::Array(_) | Self::Label(_) | Self::Omitted => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Floats only.
    Divide,
    /// Floats only.
    Power,
    /// This and the rest: integers only.
    IntegerDivide,
    Modulo,
    And,
    Or,
    Xor,
    Eqv,
    Imp,
}

impl BinaryOp {
    /// Whether it takes numbers of any type: `+`, `-` or `*`.
    pub(crate) fn is_sum_or_product(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    /// The same test, for the operands in the other order.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

/// A built-in function that becomes machine code in place. Counts and positions are integers of
/// any width, and an integer result may have any integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// This and the next three: one number, of the result's type.
    Abs,
    Int,
    Fix,
    /// Floats only.
    Sqr,
    /// One number of any type.
    Sgn,
    /// Of a string.
    Len,
    Asc,
    Chr,
    Left,
    Right,
    /// The text, the start, and optionally the count.
    Mid,
    /// The start, the text and the pattern.
    Instr,
    Err,
    Erl,
    /// An integer, which is error 5 unless it lies from the one constant to the other.
    Within,
    /// A conversion to INTEGER, LONG or SINGLE that is checked even in a dialect that wraps.
    CheckedConvert,
    /// This and the next two take numbers of the result's type.
    Min,
    Max,
    /// The value, and two limits in either order.
    Clamp,
    /// This and the next two take an unsigned integer of the result's type, and a count that is
    /// taken modulo its number of bits. For a shift that is 64.
    ShiftLeft,
    ShiftRight,
    RotateLeft,
}
