use super::*;
use crate::frontend::{Request, analyze};
use crate::source::{Encoding, NoIncludes, SourceFile};

const KEY_WAIT: LoopClass = LoopClass::Wait { is_for_input: true };
const TIMED_WAIT: LoopClass = LoopClass::Wait { is_for_input: false };
const GAME: LoopClass = LoopClass::Frame { is_game: true, is_counted: false };
const COUNTED_GAME: LoopClass = LoopClass::Frame { is_game: true, is_counted: true };
const DRAWING: LoopClass = LoopClass::Frame { is_game: false, is_counted: false };

/// A `|` in `text` stands for a line break.
fn compile(text: &str) -> Program {
    let source = SourceFile::from_text("main.bas", text.replace('|', "\n"), Encoding::Utf8);
    analyze(Request::new(source), &NoIncludes).program.expect("the test program compiles")
}

/// `expected` has the class of each loop that is no computation, in the order of their anchors.
#[track_caller]
fn check_classes(text: &str, expected: &[LoopClass]) {
    let program = compile(text);
    let throttling = Throttling::new(&program, &LinearCfg::new(&program), Metering::Frames);
    let mut classes = Vec::from_iter(throttling.classes);
    classes.sort_unstable_by_key(|&(node_index, _)| node_index);
    assert_eq!(Vec::from_iter(classes.into_iter().map(|(_, class)| class)), expected, "{text}");
}

fn list_metered_lines(text: &str, metering: Metering) -> Vec<u32> {
    let program = compile(text);
    let cfg = LinearCfg::new(&program);
    let block_costs = Throttling::new(&program, &cfg, metering).block_costs;
    let mut lines = Vec::from_iter(block_costs.keys().map(|&it| cfg.nodes[it].origin.line));
    lines.sort_unstable();
    lines.dedup();
    lines
}

#[test]
fn a_loop_that_only_polls_is_a_wait() {
    for text in [
        r#"DO: LOOP WHILE INKEY$ = """#,
        r#"WHILE k$ = "": k$ = UCASE$(INKEY$): WEND"#,
        r#"10 A$=INKEY$:IF A$="" THEN 10"#,
        r#"DO: seed% = (seed% + 1) MOD 32000: x = RND: LOOP UNTIL LEN(INKEY$)"#,
        r#"DO: LOOP UNTIL INP(&H60) = 1"#,
        r#"10 IF INKEY$="" THEN R=(R+511) MOD 32003:GOTO 10"#,
        r#"10 Q$=MKI$(0)|20 WHILE CVI(Q$)=0:MID$(Q$,1)=INKEY$:WEND"#,
        r#"DEF SEG = 0: DO: POKE 1050, PEEK(1052): LOOP UNTIL PEEK(&H417) AND 3"#,
    ] {
        check_classes(text, &[KEY_WAIT]);
    }
    for text in [
        "t = TIMER: DO: n% = n% + 1: LOOP UNTIL TIMER - t >= .5",
        "t = TIMER: DO: LOOP UNTIL TIMER - t > 1 OR TIMER < t",
        "t = TIMER|DO|now = TIMER|IF now < t THEN t = t - 86400|LOOP WHILE now - t < 1",
        r#"DO: LOCATE 1, 1: PRINT TIME$: LOOP UNTIL INKEY$ <> """#,
        "WHILE PLAY(0) > 1: WEND",
        "10 ON TIMER(1) GOSUB 30: TIMER ON|20 GOTO 20|30 RETURN",
    ] {
        check_classes(text, &[TIMED_WAIT]);
    }
}

#[test]
fn a_loop_that_acts_only_on_a_key_or_a_timeout_is_a_wait() {
    check_classes(
        r#"10 A$=INKEY$:IF A$="" THEN 10|20 X=X+1:LOCATE 1,X:PRINT A$:GOTO 10"#,
        &[KEY_WAIT],
    );
    check_classes(
        r#"DO|SELECT CASE INKEY$|CASE "a": x = x + 2: PSET (x, 1)|CASE "q": END|END SELECT|LOOP"#,
        &[KEY_WAIT],
    );
    check_classes(
        "DO|IF TIMER > t THEN t = TIMER + .1: x = x + 2: PRESET (x, 1)|LOOP",
        &[TIMED_WAIT],
    );
}

#[test]
fn a_loop_that_drains_the_keyboard_is_not_throttled() {
    check_classes(r#"WHILE INKEY$ <> "": WEND"#, &[]);
}

#[test]
fn a_limited_number_of_polls_is_a_counted_wait() {
    check_classes(
        r#"FOR i = 1 TO 500|IF INKEY$ <> "" THEN EXIT FOR|NEXT"#,
        &[LoopClass::CountedWait],
    );
    check_classes(
        r#"DO: n = n + 1: LOOP UNTIL n > 500 OR INKEY$ <> """#,
        &[LoopClass::CountedWait],
    );
    check_classes("FOR i& = 1 TO 5000000: k$ = INKEY$: NEXT", &[]);
}

#[test]
fn a_poll_that_can_only_end_a_computation_does_not_throttle_it() {
    for text in [
        "t = TIMER: DO: n = n + 1: s = s + SQR(n): LOOP UNTIL TIMER - t >= 1",
        "t = TIMER: DO: n = n + 1: y = n * n: LOOP UNTIL TIMER - t >= 1",
        "t = TIMER: DO: n = n + 1: PSET (n MOD 300, 1): LOOP UNTIL TIMER - t >= 1",
        "t = TIMER: DO: n = n + 1: x = RND: LOOP UNTIL TIMER - t >= 1",
        "t = TIMER: DO: FOR i = 1 TO 9: x = i: NEXT: LOOP UNTIL TIMER - t >= 1",
        r#"DO|IF RND < .5 THEN heads = heads + 1|LOOP WHILE INKEY$ = """#,
        r#"DO: n = n + 1: PRINT n: LOOP UNTIL INKEY$ <> """#,
        r#"FOR y = 0 TO 199: FOR x = 0 TO 319: PSET (x, y), x|IF INKEY$ <> "" THEN END|NEXT x, y"#,
        r#"DO|x = x + d: PSET (x, y)|IF INKEY$ = "q" THEN done = 1|LOOP UNTIL done OR x > 9"#,
        r#"DO: n = n + 2|FOR d = 3 TO n: r = n MOD d: NEXT|LOCATE 1, 1: PRINT n|LOOP WHILE INKEY$ = """#,
        r#"10 FOR X=0 TO 319:PSET(X,X*Z):IF INKEY$="+" THEN Z=Z*2:GOTO 10|20 NEXT"#,
        r#"FOR x = 0 TO 319: PSET (x, 1): Check: NEXT|SUB Check|IF INKEY$ <> "" THEN END|END SUB"#,
    ] {
        check_classes(text, &[]);
    }
}

#[test]
fn an_unbounded_loop_that_draws_is_a_frame() {
    check_classes(r#"DO: PSET (RND * 300, RND * 200): LOOP WHILE INKEY$ = """#, &[DRAWING]);
    check_classes(r#"DO: PRESET (x, 1): x = x + 2: PSET (x, 1): LOOP WHILE INKEY$ = """#, &[GAME]);
}

#[test]
fn a_steered_loop_is_a_frame_even_if_it_is_counted_or_only_prints() {
    check_classes(
        r#"FOR x = 0 TO 319: PSET (x, y)|IF INKEY$ = "a" THEN y = y - 1|NEXT"#,
        &[COUNTED_GAME],
    );
    check_classes(r#"10 PRINT TAB(X);"*":A$=INKEY$:IF A$="a" THEN X=X-1|20 GOTO 10"#, &[GAME]);
    check_classes(r#"DO: x = x + (INKEY$ = "a"): PRINT TAB(x); "*": LOOP"#, &[GAME]);
}

#[test]
fn calls_and_gosubs_are_looked_through() {
    check_classes(
        r#"10 GOSUB 30:GOSUB 50|20 GOTO 10|30 K$=INKEY$:IF K$="a" THEN X=X-1|40 RETURN|50 LOCATE 1,X:RETURN"#,
        &[GAME],
    );
    check_classes(
        r#"DO: Move x: LOOP|SUB Move (x)|IF INKEY$ = "a" THEN x = x - 1|PSET (x, 1)|END SUB"#,
        &[GAME],
    );
    check_classes(
        r#"DO: LOOP UNTIL Pressed|FUNCTION Pressed: Pressed = LEN(INKEY$): END FUNCTION"#,
        &[KEY_WAIT],
    );
}

#[test]
fn a_wait_does_not_make_the_loop_around_it_a_frame() {
    check_classes(
        r#"DO: LOCATE 1, x: k$ = ""|WHILE k$ = "": k$ = INKEY$: WEND|x = x + 1: LOOP"#,
        &[KEY_WAIT],
    );
}

#[test]
fn a_choice_from_a_menu_does_not_steer_a_plot() {
    let menu = r#"DO: choice$ = INKEY$: LOOP WHILE choice$ = ""|m = VAL(choice$)"#;
    let plot = r#"FOR x = 0 TO 319|IF m = 1 THEN y = x * x|PSET (x, y): k$ = INKEY$|IF LEN(k$) THEN END|NEXT"#;
    check_classes(&format!("{menu}|{plot}"), &[KEY_WAIT]);
}

#[test]
fn a_routine_that_handles_every_queued_key_polls_for_its_caller() {
    let routine = "30 D$=INKEY$:IF D$=L$ THEN P=P-5:GOTO 30|40 RETURN";
    check_classes(&format!("10 GOSUB 30:PRESET(P,1)|20 GOTO 10|{routine}"), &[GAME]);
}

#[test]
fn the_functions_of_qb64_poll_and_draw() {
    check_classes("DO: LOOP UNTIL _KEYHIT", &[KEY_WAIT]);
    check_classes("DO|WHILE _MOUSEINPUT: WEND|x = _MOUSEX|LOOP UNTIL _MOUSEBUTTON(1)", &[KEY_WAIT]);
    check_classes("DO: CLS: x = x + 2: PSET (x, 1): _DISPLAY: LOOP UNTIL _KEYDOWN(27)", &[GAME]);
}

#[test]
fn a_key_trap_makes_an_animation_a_frame() {
    check_classes(
        r#"10 ON KEY(11) GOSUB 40:KEY(11) ON|20 LOCATE Y,1:PRINT " ":IF Y THEN 20|30 END|40 Y=0:RETURN"#,
        &[GAME],
    );
}

#[test]
fn only_frames_are_metered_unless_a_machine_is_named() {
    let text = r#"x = 1|DO: PSET (x, 1)|FOR i = 1 TO 9|s = s + i|NEXT|IF INKEY$ = "a" THEN x = x + 1|LOOP"#;
    assert_eq!(list_metered_lines(text, Metering::Frames), [2, 6, 7]);
    assert_eq!(list_metered_lines(text, Metering::AllStatements), [1, 2, 4, 6, 7]);
}
