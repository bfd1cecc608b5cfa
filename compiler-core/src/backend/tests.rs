//! That the passes together have the intended effect on whole programs, and that the code cache
//! is used. `opt/pipeline/tests.rs` shows each pass alone.

use rustc_hash::FxHashSet;

use super::{Backend, Emit, Options};
use crate::frontend::{Request, analyze};
use crate::source::{Encoding, NoIncludes, SourceFile};

/// `n` and `a%()` are unknown to the optimiser, and so is whatever is read from the arrays.
const PRELUDE: &str = "DIM a%(99), b!(99), c!(99): INPUT n%, x!, a%(1), b!(1), c!(1)\n";

fn emit_mir(mut backend: Backend, text: &str, optimize: bool) -> String {
    let source = SourceFile::from_text("main.bas", format!("{PRELUDE}{text}"), Encoding::Utf8);
    let program = analyze(Request::new(source), &NoIncludes).program.unwrap();
    let options = Options { optimize, emit: Emit::Mir, ..Options::default() };
    String::from_utf8(backend.build(&program, options)).unwrap()
}

#[track_caller]
fn assert_count(text: &str, pattern: &str, count: usize) {
    let mir = emit_mir(Backend::default(), text, true);
    assert_eq!(mir.matches(pattern).count(), count, "{pattern} in\n{mir}");
}

/// `pattern` must occur without the optimiser, so that renaming an operation fails the test.
#[track_caller]
fn assert_optimized_away(text: &str, pattern: &str) {
    let unoptimized = emit_mir(Backend::default(), text, false);
    assert!(unoptimized.contains(pattern), "{pattern} is missing from\n{unoptimized}");
    assert_count(text, pattern, 0);
}

#[test]
fn a_short_loop_is_unrolled() {
    assert_count("FOR i% = 1 TO 5: t% = t% XOR a%(i%): NEXT: PRINT t%", "= Xor", 5);
}

#[test]
fn a_loop_over_elements_is_vectorized() {
    assert_count("FOR i% = 0 TO 90: b!(i%) = c!(i%) * x!: NEXT", "Vector(F32) = Multiply", 1);
}

#[test]
fn a_loop_is_vectorized_under_a_handler_too() {
    let text = "ON ERROR GOTO 9: FOR i% = 0 TO 90: b!(i%) = c!(i%) * x!: NEXT: END\n\
        9 PRINT i%: RESUME NEXT";
    assert_count(text, "Vector(F32) = Multiply", 1);
}

#[test]
fn a_running_sum_is_not_vectorized() {
    assert_count("FOR i% = 0 TO 90: x! = x! + c!(i%): b!(i%) = x!: NEXT", "Splat", 0);
    assert_count("FOR i% = 0 TO 90: b!(i%) = x!: NEXT", "Splat", 1);
}

#[test]
fn a_test_for_an_integral_quotient_is_a_remainder() {
    assert_optimized_away("m! = n%: IF m! / 7 = INT(m! / 7) THEN PRINT", "= Divide");
}

#[test]
fn data_bounds_a_variable_under_resume_next_too() {
    let text =
        "10 ON ERROR GOTO 40: READ N: DATA 5, 7 DWARFS\n20 PRINT N * N + N\n30 END\n40 RESUME NEXT";
    let file = SourceFile::from_text("a.bas", text, Encoding::Utf8);
    let program = analyze(Request::new(file), &NoIncludes).program.unwrap();
    let mir = Backend::default().build(&program, Options { emit: Emit::Mir, ..Options::default() });
    assert!(!String::from_utf8(mir).unwrap().contains("F32 = Multiply"));
}

#[test]
fn a_remainder_comes_from_its_quotient() {
    assert_optimized_away("PRINT a%(1) \\ n% + a%(1) MOD n%", "= Remainder");
}

#[test]
fn the_greater_of_two_floats_takes_no_branch() {
    assert_count("IF b!(1) > x! THEN x! = b!(1)\nPRINT x!", "F32 = Select", 1);
}

#[test]
fn a_search_for_the_greatest_is_vectorized() {
    let text = "FOR i% = 0 TO 90\nIF ABS(b!(i%)) > x! THEN x! = ABS(b!(i%))\nNEXT: PRINT x!";
    assert_count(text, "Vector(F32) = Select", 1);
}

#[test]
fn stores_sink_to_the_loop_exits_that_read_them() {
    let text = "ON ERROR GOTO 9: DO: n% = n% XOR a%(n% AND 63): LOOP UNTIL n% = 1: END\n\
        9 PRINT n%: RESUME NEXT";
    let mir = emit_mir(Backend::default(), text, true);
    let body = mir.split("\nb").find(|block| block.contains("= Xor")).unwrap();
    let store = "= StoreSlot(";
    assert!(mir.contains(store) && !body.contains(store), "{mir}");
}

#[test]
fn checks_are_merged_under_a_handler_too() {
    let text = "ON ERROR GOTO 9: FOR i% = 0 TO 90\n\
        y! = b!(i%) * x!: z! = y! * y!: x! = z! + y!: NEXT: END\n9 PRINT y!; z!: RESUME NEXT";
    let mir = emit_mir(Backend::default(), text, true);
    let checks = mir.split("\nb").filter(|it| !it.contains("cold") && it.contains("= Finite"));
    assert_eq!(checks.count(), 1, "{mir}");
}

#[test]
fn the_latch_is_duplicated_for_an_iteration_that_skips_the_body() {
    let text = "FOR i% = 0 TO 90\nIF a%(i%) THEN PRINT i%; n%; x!; b!(i%); c!(i%)\nNEXT";
    assert_count(text, ", 90\n", 2);
}

#[test]
fn a_store_to_one_field_leaves_the_others_loaded() {
    let text = "TYPE Pair\nx AS DOUBLE\ny AS DOUBLE\nEND TYPE\nDIM p(9) AS Pair\n\
        p(n%).y = p(a%(1)).x: p(n%).y = p(a%(1)).x / 2";
    assert_count(text, "F64 = Load", 1);
}

#[test]
fn a_repeated_pure_call_is_made_once() {
    assert_count("b!(2) = SIN(x!): b!(3) = SIN(x!) * 2", "F32 = Call", 3 + 1);
}

#[test]
fn jumps_are_threaded_through_an_inlined_predicate() {
    let text = "FOR i% = 0 TO 90\nIF Small%(i%) THEN PRINT\nNEXT\nFUNCTION Small% (i%)\n\
        SHARED a%()\nIF a%(i%) < 5 THEN Small% = -1\nEND FUNCTION";
    assert_optimized_away(text, "Compare(NotEqual)");
}

#[test]
fn a_table_that_is_filled_by_rows_is_row_major() {
    let text = "DIM t!(50, 50): FOR i% = 0 TO 50: FOR j% = 0 TO 50: t!(i%, j%) = x!: NEXT: NEXT";
    assert_count(text, "Splat", 1);
    assert_count(&format!("{text}: PRINT VARPTR(t!(0, 0))"), "Splat", 0);
}

#[test]
fn only_a_loop_that_may_run_long_or_pause_keeps_its_safepoint() {
    let count_safepoints = |text| {
        let backend = Backend { is_debuggable: true, ..Backend::default() };
        emit_mir(backend, text, true).matches("Volatile").count()
    };
    let none = count_safepoints("");
    assert_eq!(count_safepoints("FOR i% = 0 TO 90: a%(i%) = n%: NEXT"), none);
    assert!(count_safepoints("FOR i% = 0 TO 90: PRINT: NEXT") > none);
    assert!(count_safepoints("WHILE a%(1): a%(1) = a%(1) XOR n%: WEND") > none);
}

#[test]
fn a_check_on_a_sum_narrows_its_range() {
    let text = "INPUT s$: FOR i% = 1 TO n%: PRINT INT(VAL(MID$(s$, i%, 1)) / 3): NEXT";
    assert_optimized_away(text, "= Divide");
}

/// Builds `text`, and returns how many functions had to be compiled.
fn count_compiled(backend: &mut Backend, text: &str) -> usize {
    let request = Request::new(SourceFile::from_text("main.bas", text, Encoding::Utf8));
    let before: FxHashSet<_> = backend.cache.keys().copied().collect();
    backend.build(&analyze(request, &NoIncludes).program.unwrap(), Options::default());
    backend.cache.keys().filter(|digest| !before.contains(digest)).count()
}

#[test]
fn an_edit_compiles_only_what_it_changes() {
    let procedure = |n| {
        format!(
            "SUB Part{n}\nSHARED total{n}\nFOR i = 1 TO total{n}: PRINT i * {n}: NEXT\nEND SUB\n"
        )
    };
    let calls = (0..300).map(|n| format!("total{n} = {n}: Part{n}\n"));
    let text: String = calls.chain((0..300).map(procedure)).collect();
    let mut backend = Backend::default();
    assert!(count_compiled(&mut backend, &text) > 300);
    assert_eq!(count_compiled(&mut backend, &format!("' Every line moves down.\n{text}")), 0);
    assert_eq!(count_compiled(&mut backend, &text.replace("i * 150:", "i + 150:")), 1);
    assert!(count_compiled(&mut backend, &format!("DIM added(9): added(1) = 2\n{text}")) <= 3);
}

#[test]
fn an_edit_elsewhere_leaves_throttled_loops_compiled() {
    let procedure = |n| {
        format!("SUB Part{n}\nDO: PSET (x, {n}): x = x + 2: LOOP WHILE INKEY$ = \"\"\nEND SUB\n")
    };
    let calls = (0..300).map(|n| format!("Part{n}\n"));
    let text: String = calls.chain((0..300).map(procedure)).collect();
    let mut backend = Backend::default();
    assert!(count_compiled(&mut backend, &text) > 300);
    let edited = format!("DO: LOOP UNTIL TIMER > 1\n{text}");
    assert!(count_compiled(&mut backend, &edited) <= 3);
}

#[test]
fn a_key_check_in_a_computation_calls_only_for_a_key() {
    let text = "FOR i% = 0 TO n%: x! = x! / 3: IF INKEY$ = CHR$(27) THEN END\nNEXT: PRINT x!";
    assert_count(text, "ITERATION", 0);
    assert!(emit_mir(Backend::default(), text, true).contains("Volatile"));
    assert_count("DO: LOOP WHILE INKEY$ = \"\"", "WAIT_ITERATION", 1);
}
