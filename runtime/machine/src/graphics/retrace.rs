//! The timing of the vertical retrace, as the status port reports it. Programs wait for it to limit
//! their frame rate.

use std::time::Duration;

/// A VGA shows 70 frames a second.
const FRAME_PERIOD: Duration = Duration::from_nanos(14_268_000);
/// The end of each frame, in which the beam returns to the top.
const RETRACE_DURATION: Duration = Duration::from_nanos(1_400_000);

fn time_into_frame(now: Duration) -> Duration {
    Duration::from_nanos((now.as_nanos() % FRAME_PERIOD.as_nanos()) as u64)
}

pub fn is_retracing(now: Duration) -> bool {
    time_into_frame(now) >= FRAME_PERIOD - RETRACE_DURATION
}

/// When the retrace next starts or ends.
pub fn next_retrace_edge(now: Duration) -> Duration {
    now - time_into_frame(now)
        + if is_retracing(now) { FRAME_PERIOD } else { FRAME_PERIOD - RETRACE_DURATION }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_retrace_comes_seventy_times_a_second() {
        let edges =
            std::iter::successors(Some(Duration::ZERO), |&now| Some(next_retrace_edge(now)));
        let edges = edges.take_while(|now| now.as_secs() < 1);
        assert_eq!(edges.filter(|&now| is_retracing(now)).count(), 70);
    }
}
