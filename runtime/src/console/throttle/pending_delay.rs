//! Batches the throttle's delays into sleeps that are long enough to be accurate.

use std::time::Duration;

const MIN_SLEEP_SECONDS: f64 = 0.001;
/// The most oversleep that is subtracted from later delays.
const MAX_OVERSLEEP_SECONDS: f64 = 0.004;

#[derive(Default)]
pub struct PendingDelay {
    /// Negative after oversleeping.
    seconds: f64,
}

impl PendingDelay {
    /// Returns the accumulated delay once it is long enough to sleep. The caller then sleeps and
    /// calls [`Self::finish_sleep`].
    pub fn add(&mut self, delay: Duration) -> Option<Duration> {
        self.seconds += delay.as_secs_f64();
        (self.seconds >= MIN_SLEEP_SECONDS).then(|| Duration::from_secs_f64(self.seconds))
    }

    pub fn finish_sleep(&mut self, oversleep: Duration) {
        self.seconds = -oversleep.as_secs_f64().min(MAX_OVERSLEEP_SECONDS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_delays_accumulate_and_oversleep_is_subtracted_up_to_a_limit() {
        let mut pending_delay = PendingDelay::default();
        assert_eq!(pending_delay.add(Duration::from_micros(600)), None);
        assert_eq!(
            pending_delay.add(Duration::from_micros(600)),
            Some(Duration::from_micros(1200))
        );
        pending_delay.finish_sleep(Duration::from_secs(1));
        assert_eq!(pending_delay.add(Duration::from_millis(10)), Some(Duration::from_millis(6)));
    }
}
