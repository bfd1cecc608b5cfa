//! What the parser makes: a flat list of statements, in an arena.
//!
//! Blocks are not nested here. FOR and NEXT are each a statement, which the checker pairs, so a
//! block that is half typed costs only its own message.

use std::hash::{Hash, Hasher};

use qbide_abi::manifest::{ConsoleMode, ResizeMode};

use super::Keyword;
use super::parse_error::ParseError;
use crate::builtins::Row;
pub use crate::builtins::Scalar;
use crate::builtins::form::Slot;
use crate::hir::{BinaryOp, Comparison, DimMode};
use crate::source::{Position, Span};

/// Text that compares in any letter case.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Word<'a>(pub &'a str);

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Hash for Word<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for chunk in self.0.as_bytes().chunks(size_of::<u64>()) {
            state.write_u64(chunk.iter().fold(0, |key, byte| key << 8 | u64::from(byte | 0x20)));
        }
    }
}

/// Also a label, or a line number without its leading zeros.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// Empty if the name is missing.
    pub word: Word<'a>,
    pub suffix: Option<Scalar>,
    /// Without the suffix.
    pub span: Span,
}

impl Name<'_> {
    pub fn is_line_number(&self) -> bool {
        self.word.0.starts_with(|c: char| c.is_ascii_digit() || c == '.')
    }

    /// What follows FN, if the name starts as that of a DEF FN does.
    pub fn after_fn(&self) -> Option<&str> {
        let (start, rest) = self.word.0.split_at_checked(2)?;
        (start.eq_ignore_ascii_case("FN") && !rest.is_empty()).then(|| rest.trim_start())
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.word.0)?;
        self.suffix.map_or(Ok(()), |suffix| f.write_str(&suffix.suffix()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Number(&'a str),
    /// What stands between the quotes.
    String(&'a str),
    Path(&'a Path<'a>),
    Builtin(Keyword, &'a [Expr<'a>]),
    /// In parentheses, which make a variable a value.
    Group(&'a Expr<'a>),
    /// An argument after BYVAL.
    ByValue(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    Operation(&'a Operation<'a>),
    /// An argument of a built-in, as in `_CAST(LONG, x)`.
    Type(&'a TypeName<'a>),
    /// An argument of a built-in function that is left empty.
    Empty,
    Missing,
}

/// Operators that apply from left to right. A list, so that a long sum is not a deep tree.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub first: Expr<'a>,
    pub links: &'a [Link<'a>],
}

/// The number of chained operators after which the checker spills the intermediate value.
pub const MAX_NESTED_OPERATORS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    pub operator: Operator,
    pub span: Span,
    pub operand: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Binary(BinaryOp),
    Compare(Comparison),
}

/// A variable, constant, element or call. Only declarations tell what the dots in a name mean.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub name: Name<'a>,
    pub subscripts: Option<&'a [Expr<'a>]>,
    /// After the subscripts and a dot.
    pub field: Option<&'a Path<'a>>,
}

impl<'a> Path<'a> {
    /// This path, and then each `field`.
    pub fn parts(&self) -> impl Iterator<Item = &Path<'a>> {
        std::iter::successors(Some(self), |part| part.field)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
    pub position: Position,
    /// If present, `kind` holds only what was parsed before this error.
    pub parse_error: Option<&'a ParseError<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Label(Name<'a>),
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Call<'a>),
    Builtin(&'a BuiltinCall<'a>),
    Print(&'a Print<'a>),
    Input(&'a Input<'a>),
    Block(Block<'a>),
    Jump(&'a Jump<'a>),
    Declare(&'a Declaration<'a>),
    Const(&'a [(Name<'a>, Expr<'a>)]),
    Setting(Setting),
    Directive(&'a Directive<'a>),
    ModuleItem(ModuleItem<'a>),
    Function(&'a Function<'a>),
    Chain(&'a Chain<'a>),
    Command(&'a Command<'a>),
    /// Nothing of it could be understood.
    Broken,
}

/// An interpreter's DEF FN, whose body was not read until it was called.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub header: Header<'a>,
    /// If `parse_error` is present, only what was parsed before it.
    pub body: Expr<'a>,
    pub parse_error: Option<&'a ParseError<'a>>,
}

/// An interpreter's CHAIN.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    pub merge: bool,
    pub file: Expr<'a>,
    pub line: Option<Expr<'a>>,
    pub all: bool,
    pub deleted: Option<Lines>,
}

/// Line numbers, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

/// A statement for an interpreter or its machine, rather than for the program.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// LIST or LLIST, with the text of the lines that it names.
    List {
        printer: bool,
        lines: &'a [&'a str],
    },
    Load {
        file: Expr<'a>,
        run: bool,
    },
    New,
    Save,
    /// One that goes back to the prompt, such as EDIT or MERGE.
    Editing(Keyword),
    /// One that needs another machine, such as PMODE.
    Hardware(Keyword),
}

/// What holds from here on in the text.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// DEFINT and its kin, with a bit for each letter from A.
    DefaultType(Scalar, u32),
    Base(u8),
    Dynamic(bool),
}

/// A line of QB64 that starts with `$`, or OPTION EXPLICIT. The loader applies the precompiler's,
/// and moves the others to the start of their module, since they hold for all of it.
#[derive(Clone, Copy, Debug)]
pub enum Directive<'a> {
    /// With the text of its condition.
    If(&'a str),
    ElseIf(&'a str),
    Else,
    EndIf,
    Let {
        flag: &'a str,
        value: &'a str,
    },
    Error(&'a str),
    IncludeOnce,
    NoPrefix,
    Explicit {
        arrays_only: bool,
    },
    Asserts {
        console: bool,
    },
    Colors(ColorNames),
    Console(ConsoleMode),
    Screen {
        is_hidden: bool,
    },
    Resize(ResizeMode),
    Embed {
        file: &'a str,
        handle: &'a str,
    },
    UseLibrary(&'a str),
    Debug,
    /// It changes nothing that a program can observe on Linux, as `$EXEICON` and `$CHECKING`.
    Inert,
}

/// The set of colour constants that `$COLOR` defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorNames {
    Attributes,
    Argb,
}

/// What the checker's first pass collects.
#[derive(Clone, Copy, Debug)]
pub enum ModuleItem<'a> {
    Data(&'a str),
    Include(&'a str),
    Prototype(&'a Header<'a>),
    Procedure(&'a Header<'a>),
    EndProcedure(ProcKind),
    Type(&'a Name<'a>),
    Field(&'a Declared<'a>),
    EndType,
    /// The `Prototype`s up to `EndLibrary` are its functions.
    Library(&'a Library<'a>),
    EndLibrary,
}

/// The first line of a DECLARE LIBRARY block.
#[derive(Clone, Copy, Debug)]
pub struct Library<'a> {
    pub kind: LibraryKind,
    /// Alternatives, with no `lib` and no extension.
    pub names: &'a [&'a str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LibraryKind {
    Plain,
    Dynamic,
    /// Its declarations are exact, so no argument is converted to a C prototype's type.
    CustomType,
}

#[derive(Clone, Copy, Debug)]
pub enum Block<'a> {
    If {
        condition: &'a Expr<'a>,
        one_line: bool,
    },
    ElseIf(&'a Expr<'a>),
    Else {
        one_line: bool,
    },
    /// The parser supplies that of a one-line IF.
    EndIf {
        one_line: bool,
    },
    Select(&'a Expr<'a>),
    /// Every CASE that matches runs.
    SelectEvery(&'a Expr<'a>),
    /// CASE ELSE has no tests.
    Case(&'a [CaseTest<'a>]),
    EndSelect,
    For(&'a For<'a>),
    Next(Option<&'a Expr<'a>>),
    While(&'a Expr<'a>),
    Wend,
    Do(Option<LoopTest<'a>>),
    Loop(Option<LoopTest<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub enum CaseTest<'a> {
    Is(Comparison, Expr<'a>),
    Range(Expr<'a>, Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub counter: Expr<'a>,
    pub start: Expr<'a>,
    pub end: Expr<'a>,
    pub step: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopTest<'a> {
    pub until: bool,
    pub condition: &'a Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Jump<'a> {
    Goto(Name<'a>),
    Gosub(Name<'a>),
    Return(Option<Name<'a>>),
    On { selector: Expr<'a>, targets: &'a [Option<Name<'a>>], gosub: bool },
    OnError(Name<'a>),
    Resume(Option<Name<'a>>),
    ResumeNext,
    ExitFor,
    ExitDo,
    ExitProcedure(ProcKind),
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub name: Name<'a>,
    pub arguments: &'a [Expr<'a>],
    /// Written with CALL.
    pub explicit: bool,
}

/// A statement that matches one row of the table of built-ins.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinCall<'a> {
    pub row: &'static Row,
    pub actuals: &'a [Actual<'a>],
    /// A later row that also matches, used if this one's string arguments turn out to be numbers.
    pub alternative: Option<&'a BuiltinCall<'a>>,
}

/// The argument for one slot of a built-in's form.
#[derive(Clone, Copy, Debug)]
pub struct Actual<'a> {
    pub slot: &'static Slot,
    pub value: ActualValue<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum ActualValue<'a> {
    Expr(Expr<'a>),
    Label(Name<'a>),
    Setting(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Print<'a> {
    /// PRINT, LPRINT or WRITE.
    pub keyword: Keyword,
    pub file: Option<Expr<'a>>,
    pub items: &'a [PrintItem<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum PrintItem<'a> {
    Value(Expr<'a>),
    Using(Expr<'a>),
    Tab(Expr<'a>),
    Spaces(Expr<'a>),
    /// `@ position,`
    At(Expr<'a>),
    Comma,
    Semicolon,
}

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// LINE INPUT
    pub whole_line: bool,
    pub file: Option<Expr<'a>>,
    /// The cursor stays on its line after Enter.
    pub stay: bool,
    pub prompt: Option<Expr<'a>>,
    pub question_mark: bool,
    pub targets: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind<'a>,
    /// SHARED follows the first word.
    pub shared: bool,
    pub items: &'a [Declared<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind<'a> {
    Dim,
    Redim(DimMode),
    Static,
    Shared,
    /// With the name of its block, which is empty for the blank one.
    Common(Word<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    pub name: Name<'a>,
    /// Present for an array.
    pub bounds: Option<&'a [Bounds<'a>]>,
    pub ty: Option<TypeName<'a>>,
    /// A field says _DYNAMIC.
    pub is_dynamic: bool,
    /// What stands before `bounds` in `REDIM name(subscripts).field(bounds)`.
    pub member: Option<&'a Path<'a>>,
}

impl<'a> Declared<'a> {
    pub fn new(name: Name<'a>, bounds: Option<&'a [Bounds<'a>]>, ty: Option<TypeName<'a>>) -> Self {
        Self { name, bounds, ty, is_dynamic: false, member: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds<'a> {
    pub lower: Option<Expr<'a>>,
    pub upper: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeName<'a> {
    Scalar(Scalar),
    FixedString(&'a Expr<'a>),
    Record(Name<'a>),
    Any(Span),
    /// `_MEM`
    Mem(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcKind {
    Sub,
    Function,
    DefFn,
}

impl ProcKind {
    /// The word that opens one, and that follows END and EXIT.
    pub fn keyword(self) -> Keyword {
        [Keyword::SUB, Keyword::FUNCTION, Keyword::DEF][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    pub kind: ProcKind,
    pub name: Name<'a>,
    /// Absent if there are no parentheses.
    pub parameters: Option<&'a [Parameter<'a>]>,
    /// What follows AS after a FUNCTION's parameters.
    pub result: Option<TypeName<'a>>,
    /// Its variables keep their values between calls.
    pub is_static: bool,
    /// It says CDECL, ALIAS, BYVAL or SEG, which QuickBASIC had for routines in other languages.
    pub is_foreign: bool,
    /// What LIB says: the shared library that holds the C function. Empty in a library block.
    pub library: Option<&'a str>,
    /// What ALIAS says: the function's name in C.
    pub alias: Option<&'a str>,
    pub is_cdecl: bool,
    /// From its keyword to the end of its parameters.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// What BYVAL or BYREF says.
    pub by_value: Option<bool>,
    pub declared: Declared<'a>,
}
