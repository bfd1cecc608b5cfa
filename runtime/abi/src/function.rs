//! How a runtime function (a libcall) is described.
//!
//! One row of `declare_functions!` yields the compiler's signature and, through a callback macro, the
//! runtime's `extern "C"` shim. An implementation that disagrees with its row does not compile.

/// The section of the image that lists the runtime functions: each is a self-relative 32-bit offset to
/// the code, then a name ended by NUL.
pub const FUNCTION_TABLE_SECTION: &str = ".qb_entries";

/// The name and the address of each runtime function, from that `section` loaded at `address`.
pub fn parse_function_table(section: &[u8], address: u64) -> impl Iterator<Item = (&[u8], u64)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (distance, named) = section[offset..].split_first_chunk()?;
        let name = &named[..named.iter().position(|&byte| byte == 0)?];
        let code =
            (address + offset as u64).wrapping_add_signed(i32::from_le_bytes(*distance).into());
        offset += distance.len() + name.len() + 1;
        Some((name, code))
    })
}

/// What crosses the boundary. The Rust type of a parameter or result settles its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `i32`: the dialect's INTEGER, or where arithmetic wraps its LONG.
    Integer,
    /// `i64`: the dialect's LONG, or where arithmetic wraps its _INTEGER64.
    Long,
    /// `u32`: an _UNSIGNED LONG.
    UnsignedInteger,
    /// `u64`: an _UNSIGNED _INTEGER64.
    UnsignedLong,
    /// `f32`
    Single,
    /// `f64`
    Double,
    /// `bool`: any non-zero integer going in, an INTEGER -1 or 0 coming out.
    Flag,
    /// `&[u8]` going in; a `View` or an owned buffer coming out.
    Text,
    /// `&mut [u8]` or `RawBytes`: the storage of a variable, or a string's text.
    Bytes,
    /// `&mut Str`: a variable-length string variable itself.
    String,
    /// `Array`: the address of an array descriptor. `RawValue`: that, or the address of a place.
    Array,
    /// `Label`: the address of a label record of module code.
    Label,
}

impl Kind {
    const fn integer_registers(self) -> usize {
        match self {
            Self::Single | Self::Double => 0,
            Self::Text | Self::Bytes => 2,
            _ => 1,
        }
    }
}

/// What the optimiser must assume of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effects {
    /// The result depends on the arguments alone. The function is not given the runtime.
    Pure,
    /// Changes the runtime's state, and no variable but those that it is passed.
    State,
    /// As `State`, and keeps the address of a variable that it is passed (FIELD, VARPTR) until
    /// the variable is released.
    Retains,
    /// As `State`, and reads or writes variables that a `Retains` function was passed (GET, POKE).
    Memory,
    /// Transfers control or runs generated code, which may call other runtime functions. It is
    /// therefore not given the runtime.
    Reentrant,
    /// Does not return, unless it fails. It is not given the runtime.
    Exits,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// The Rust type is an `Option`, and the argument may be left out.
    pub optional: bool,
}

/// A function of the runtime that compiled code can call.
#[derive(Debug)]
pub struct RuntimeFunction {
    /// Unique among runtime functions.
    pub symbol: &'static str,
    pub effects: Effects,
    pub parameters: &'static [Parameter],
    pub result: Option<Kind>,
    pub can_fail: bool,
}

impl RuntimeFunction {
    /// The symbol of the variant that preserves every register.
    pub fn preserving_symbol(&self) -> String {
        format!("{}_preserving", self.symbol)
    }

    /// Compiled code passes a pointer and a length as two arguments. The C ABI agrees with that
    /// unless just one of its six integer registers is left for the pair.
    pub const fn checked(self) -> Self {
        let (mut used, mut index) = (0, 0);
        while index < self.parameters.len() {
            let needed = self.parameters[index].kind.integer_registers();
            assert!(needed < 2 || used != 5, "reorder the parameters: a pair would be split");
            used += needed;
            index += 1;
        }
        self
    }
}

impl PartialEq for RuntimeFunction {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for RuntimeFunction {}

impl std::hash::Hash for RuntimeFunction {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Declares runtime functions, a row each: `Effects NAME(parameter: Type, ...) -> Type;`.
///
/// It also exports the macro `$list`. `$list!(callback { ... })` expands to
/// `callback! { [rows] { ... } }`, in whose scope the rows' type names are resolved again.
macro_rules! declare_functions {
    ($list:ident: $($(#[$doc:meta])* $effects:ident $name:ident($($arg:ident: $ty:ty),* $(,)?) -> $ret:ty;)*) => {
        $(
            $(#[$doc])*
            pub static $name: RuntimeFunction = RuntimeFunction {
                symbol: concat!("qb_", stringify!($name)),
                effects: Effects::$effects,
                parameters: &[$(Parameter {
                    name: stringify!($arg),
                    kind: <$ty as ParameterType>::KIND,
                    optional: <$ty as ParameterType>::OPTIONAL,
                }),*],
                result: <$ret as ResultType>::KIND,
                can_fail: <$ret as ResultType>::CAN_FAIL,
            }
            .checked();
        )*

        #[macro_export]
        macro_rules! $list {
            ($callback:ident $implementations:tt) => {
                $callback! { [$($effects $name($($arg: $ty),*) -> $ret;)*] $implementations }
            };
        }
    };
}

pub(crate) use declare_functions;

/// What a file of rows needs: the macro, and the [`Kind`] of each type that a row may name.
pub(crate) mod prelude {
    use super::Kind;
    pub(crate) use super::declare_functions;
    pub use super::{Effects, Parameter, RuntimeFunction};
    pub use crate::Result;
    pub use crate::decimal::NumberText;
    pub use crate::layout::{ArrayHeader as Array, Label, StringDescriptor as Str};

    pub enum RawBytes {}
    pub enum RawValue {}
    pub type View = &'static [u8];

    pub trait ParameterType {
        const KIND: Kind;
        const OPTIONAL: bool = false;
    }

    impl<T: ParameterType> ParameterType for Option<T> {
        const KIND: Kind = T::KIND;
        const OPTIONAL: bool = true;
    }

    macro_rules! parameter_types {
        ($($ty:ty: $kind:ident),*) => {$(
            impl ParameterType for $ty {
                const KIND: Kind = Kind::$kind;
            }
        )*};
    }

    parameter_types! {
        i32: Integer, i64: Long, u32: UnsignedInteger, u64: UnsignedLong,
        f32: Single, f64: Double, bool: Flag, &[u8]: Text,
        &mut [u8]: Bytes, RawBytes: Bytes, &mut Str: String, Array: Array, RawValue: Array, Label: Label
    }

    pub trait ResultType {
        const KIND: Option<Kind>;
        const CAN_FAIL: bool = false;
    }

    impl ResultType for () {
        const KIND: Option<Kind> = None;
    }

    impl<T: ResultType> ResultType for Result<T> {
        const KIND: Option<Kind> = T::KIND;
        const CAN_FAIL: bool = true;
    }

    macro_rules! result_types {
        (can_fail = $can_fail:literal; $($ty:ty: $kind:ident),*) => {$(
            impl ResultType for $ty {
                const KIND: Option<Kind> = Some(Kind::$kind);
                const CAN_FAIL: bool = $can_fail;
            }
        )*};
    }

    result_types!(can_fail = false; i32: Integer, i64: Long, f32: Single, f64: Double, bool: Flag, View: Text);
    result_types!(can_fail = false; u32: UnsignedInteger, u64: UnsignedLong);
    // Owned text is copied to the scratch stack, which can overflow.
    result_types!(can_fail = true; Vec<u8>: Text, String: Text, NumberText: Text);
}
