use qbide_abi::dialect::Dialect;

use super::*;

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// The milliseconds of the last of several frames of a game, each of which calls `run_frame`.
fn measure_frame(dialect: Dialect, run_frame: impl Fn(&mut Throttle)) -> u128 {
    let (mut throttle, mut now) = (Throttle::new(None, dialect.config()), ms(1000));
    let mut length = Duration::ZERO;
    for _ in 0..10 {
        run_frame(&mut throttle);
        if throttle.paces_frame(true) {
            length = throttle.end_frame(now, true, false).saturating_sub(now);
            now += length;
        }
    }
    length.as_millis()
}

fn draw_and_execute(unit_count: u64) -> impl Fn(&mut Throttle) {
    move |throttle| {
        throttle.add_cursor_cost();
        throttle.add_statement_cost(unit_count);
    }
}

#[test]
fn a_frame_takes_the_time_of_its_machine_within_limits() {
    let measure =
        |dialect| [10, 120, 1 << 40].map(|it| measure_frame(dialect, draw_and_execute(it)));
    assert_eq!(measure(Dialect::Gw), [35, 62, 85]);
    assert_eq!(measure(Dialect::Qb45), [16, 16, 50]);
    assert_eq!(measure(Dialect::Qb64), [0, 0, 0]);
}

#[test]
fn a_frame_that_draws_nothing_has_no_minimum() {
    assert_eq!(measure_frame(Dialect::Gw, |throttle| throttle.add_statement_cost(10)), 4);
}

#[test]
fn a_frame_that_waits_for_the_retrace_is_not_extended() {
    let run_frame = |throttle: &mut Throttle| {
        draw_and_execute(1 << 20)(throttle);
        throttle.record_wait(OwnTiming::Synchronized);
    };
    assert_eq!(measure_frame(Dialect::Qb45, run_frame), 0);
}

#[test]
fn a_wait_makes_a_thousand_iterations_a_second_at_every_speed() {
    for &speed in Speed::ALL {
        let (mut throttle, mut now) = (Throttle::new(Some(speed), Dialect::Gw.config()), ms(0));
        (0..500).for_each(|_| now = throttle.end_wait_iteration(now, false));
        assert_eq!(now, ms(500));
    }
}

#[test]
fn a_wait_that_has_read_a_key_does_not_sleep() {
    let mut throttle = Throttle::new(None, Dialect::Qb45.config());
    throttle.record_key_read();
    assert_eq!([(); 2].map(|()| throttle.end_wait_iteration(ms(7), true)), [ms(7), ms(8)]);
}

#[test]
fn a_counted_wait_has_a_time_limit() {
    let (mut throttle, mut now) = (Throttle::new(None, Dialect::Qb45.config()), ms(0));
    (0..1_000_000).for_each(|_| now = throttle.end_counted_wait_iteration(now, 6));
    assert_eq!(now.as_secs_f64().round(), 3.0);
}

#[test]
fn only_a_named_machine_charges_for_statements_and_output() {
    for (speed, expected) in [(Speed::Auto, 0), (Speed::I486, 2), (Speed::Xt, 179)] {
        let mut throttle = Throttle::new(Some(speed), Dialect::Qb45.config());
        throttle.add_print_cost(100);
        throttle.add_statement_cost(120);
        assert_eq!(throttle.take_delay().as_millis(), expected);
    }
}

#[test]
fn the_timer_is_exact_for_a_calibration_that_follows_a_frame() {
    let mut throttle = Throttle::new(None, Dialect::Qb45.config());
    throttle.quantize_timer(ms(1));
    throttle.end_frame(ms(50), true, false);
    assert_eq!(throttle.quantize_timer(ms(50)), ms(50));
}

#[test]
fn the_timer_is_quantized_in_a_wait_and_exact_elsewhere() {
    let mut throttle = Throttle::new(None, Dialect::Qb45.config());
    let mut read_in_wait = |time| {
        throttle.end_wait_iteration(ms(time), false);
        throttle.quantize_timer(ms(time)).as_millis()
    };
    assert_eq!([52, 53, 54, 55, 56].map(&mut read_in_wait), [52, 52, 52, 55, 55]);
    assert_eq!([74, 75].map(|time| throttle.quantize_timer(ms(time)).as_millis()), [74, 75]);
}
