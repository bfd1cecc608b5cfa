//! Calls of the C functions in a DECLARE LIBRARY block.
//!
//! QB64 gives a block without a name to a C++ compiler, which converts each number to the type in
//! the function's real prototype. A table of common prototypes does the same here.

use qbide_abi::functions::qb64::{numbers, timers};

use crate::diagnostic::{Diagnostic, DiagnosticCode, Severity};
use crate::hir::{Argument, Comparison, Expr, ExprKind, Native, NumType, Type};
use crate::sema::Checker;
use crate::sema::resolve::symbol_table::{Callable, CallableId, Formal};
use crate::sema::types::{integer_constant, load};
use crate::source::Span;
use crate::syntax::ast::{Library, LibraryKind, Word};

use NumType::{F32, F64, I32, I64};

/// A handle of this also finds the symbols of libc, which it depends on.
const C_LIBRARY: &str = "libm.so.6";
const C_HEADERS: &str = "ctype math stdio stdlib string time unistd";
const WINDOWS_LIBRARIES: &str = "advapi32 comctl32 comdlg32 dwmapi gdi32 kernel32 msvcrt ntdll ole32 \
    opengl32 psapi shell32 shlwapi urlmon user32 wininet winmm ws2_32";
/// How the lower-case names of QB64's own runtime and of OpenGL start.
const RUNTIME_PREFIXES: [&str; 5] = ["func_", "sub_", "qbg_", "qbs_", "libqb_"];

/// Variadic functions, whose SINGLE arguments are promoted to DOUBLE.
const VARIADIC_FUNCTIONS: &str = "dprintf fprintf printf snprintf sprintf";

/// The types of the result and of the parameters, and the functions that have them. With the suffix
/// `f`, each `F64` is an `F32`.
const PROTOTYPES: &[(NumType, &[NumType], &str)] = &[
    (
        F64,
        &[F64],
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma \
         log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
    ),
    (F64, &[F64, F64], "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    (F64, &[F64, F64, F64], "fma"),
    (F64, &[F64, I32], "ldexp scalbn"),
    (F64, &[], "atof drand48"),
    (I64, &[F64], "llrint llround lrint lround"),
    (I64, &[I64], "labs llabs"),
    (I64, &[], "atol atoll clock random strlen time"),
    (
        I32,
        &[I32],
        "abs isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper \
         isxdigit putchar srand tolower toupper usleep",
    ),
    (I32, &[], "atoi getchar getpid getppid memcmp rand strcasecmp strcmp strncasecmp strncmp"),
];

/// The result type of the C function `name`, and the types of its leading numeric parameters.
fn find_prototype(name: &str) -> Option<(NumType, Vec<NumType>)> {
    let find =
        |name: &str| PROTOTYPES.iter().find(|(.., names)| names.split(' ').any(|it| it == name));
    if let Some(&(result, parameters, _)) = find(name) {
        return Some((result, parameters.into()));
    }
    let &(result, parameters, _) =
        find(name.strip_suffix('f')?).filter(|it| it.1.contains(&F64))?;
    let narrow = |&ty: &NumType| if ty == F64 { F32 } else { ty };
    Some((narrow(&result), parameters.iter().map(narrow).collect()))
}

fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| Word(it) == Word(name))
}

/// Whether the functions of `library` are those of the C library.
fn is_c_library(library: &Library) -> bool {
    library.names.iter().all(|name| name.is_empty() || is_listed(C_HEADERS, name))
}

/// The files that `name` may stand for: `dir/m:6` is `dir/libm.so.6`, or `dir/m.so.6`.
fn list_file_names(name: &str) -> [String; 2] {
    let name = name.replace('\\', "/");
    let (directory, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, version) =
        file.split_once(':').map_or((file, String::new()), |(stem, it)| (stem, format!(".{it}")));
    ["lib", ""].map(|prefix| format!("{directory}{prefix}{stem}.so{version}"))
}

/// Why a call of the function `name` of `library` is likely to fail.
fn explain_absence(library: &Library, name: &str) -> Option<String> {
    let first = library.names.first().copied().unwrap_or_default();
    if is_c_library(library) {
        let is_c_name = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        let is_own = !is_c_name || RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        is_own.then(|| format!("`{name}` is not a function of the C library"))
    } else if is_listed(WINDOWS_LIBRARIES, first) {
        Some(format!("{first} is a library of Windows"))
    } else {
        let file = &list_file_names(first)[0];
        (library.kind != LibraryKind::Dynamic)
            .then(|| format!("a header or an archive is not compiled, so this needs {file}"))
    }
}

/// The value of `argument`, if it is a number.
fn get_number(argument: &Argument) -> Option<Expr> {
    let value = match argument.clone() {
        Argument::Place(place) => load(place),
        Argument::Value(value) => value,
        _ => return None,
    };
    matches!(value.ty, Type::Num(_)).then_some(value)
}

impl<'a> Checker<'a> {
    /// Whether `id` is in a library block, and has a parameter or a result that C cannot be given.
    pub fn has_unsupported_signature(&self, id: CallableId) -> bool {
        let Callable { header, formals, result, library: Some(library), .. } = &self.symbols[id]
        else {
            return false;
        };
        let is_converted = is_c_library(library)
            && find_prototype(header.alias.unwrap_or(header.name.word.0)).is_some();
        let needs_long_double = |ty| ty == Type::Num(NumType::Float) && !is_converted;
        let is_unsupported = |formal: &Formal| match formal.ty {
            Type::String => formal.is_array,
            Type::Record(_) => formal.by_value || self.is_owning_record(formal.ty),
            ty => needs_long_double(ty),
        };
        matches!(result, Type::Record(_) | Type::FixedString(_))
            || needs_long_double(*result)
            || formals.iter().flatten().any(is_unsupported)
    }

    /// The call of a function that QB64's runtime or its C++ compiler provides, if `name` is one.
    fn make_intrinsic_call(&self, name: &str, arguments: &[Argument]) -> Option<Expr> {
        match (name, arguments) {
            ("GetTicks", []) => Some(self.exprs.runtime_call(&timers::GET_TICKS, [])),
            ("__builtin_bswap16" | "__builtin_bswap32" | "__builtin_bswap64", [argument]) => {
                let bit_count = name.trim_start_matches("__builtin_bswap").parse().ok()?;
                let number = self.exprs.convert(get_number(argument)?, Type::Num(I64));
                let arguments = [number.into(), integer_constant(bit_count).into()];
                Some(self.exprs.runtime_call(&numbers::REVERSE_BYTE_ORDER, arguments))
            }
            _ => None,
        }
    }

    /// The call of `native`, which is function `id` of `library`.
    pub fn make_library_call(
        &mut self,
        (id, library): (CallableId, &Library),
        mut native: Native,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let Callable { header, result: ty, .. } = self.symbols[id];
        native.name = native.name.trim_start_matches("::").trim_start_matches("std::").into();
        if is_c_library(library)
            && matches!(ty, Type::Num(_))
            && let Some(call) = self.make_intrinsic_call(&native.name, &arguments)
        {
            return self.exprs.convert(call, ty);
        }
        if let Some(reason) = explain_absence(library, &native.name)
            && !self.diagnostics.is_muted()
            && self.symbols.mark_reported(id)
        {
            let caution =
                Diagnostic::new(Severity::Caution, DiagnosticCode::CFunctionNotLinked, span);
            self.report(
                caution.detail(reason).label(header.span, "a call fails if this is not found"),
            );
        }
        let files = library.names.iter().flat_map(|name| list_file_names(name));
        let files = files.filter(|_| !is_c_library(library)).chain([C_LIBRARY.into()]);
        native.library = Some(Vec::from_iter(files).join("\n"));

        let is_converted = is_c_library(library) && library.kind != LibraryKind::CustomType;
        if is_converted && is_listed(VARIADIC_FUNCTIONS, &native.name) {
            for (argument, by_value) in arguments.iter_mut().zip(&native.by_value) {
                let single = get_number(argument).filter(|it| it.ty == Type::Num(F32));
                if *by_value && let Some(value) = single {
                    *argument = self.exprs.convert(value, Type::Num(F64)).into();
                }
            }
        }
        let Some((result, parameters)) = find_prototype(&native.name).filter(|_| is_converted)
        else {
            return Expr { kind: ExprKind::Native(Box::new(native), arguments), ty };
        };
        for ((argument, by_value), parameter) in
            arguments.iter_mut().zip(&native.by_value).zip(parameters)
        {
            if *by_value && let Some(value) = get_number(argument) {
                *argument = self.exprs.convert(value, Type::Num(parameter)).into();
            }
        }
        // A C++ compiler expands this one function in place, to give 0 or 1.
        let is_predicate = native.name == "isdigit";
        let mut call = Expr { kind: ExprKind::Native(Box::new(native), arguments), ty };
        if let Type::Num(_) = ty {
            call.ty = Type::Num(result);
            if is_predicate {
                let holds = self.exprs.compare(Comparison::NotEqual, call, integer_constant(0));
                call = Expr { ty: holds.ty, kind: ExprKind::Negate(Box::new(holds)) };
            }
            call = self.exprs.convert(call, ty);
        }
        call
    }
}
