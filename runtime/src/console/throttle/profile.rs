//! The timing of each machine that the throttle emulates.

use std::time::Duration;

use qbide_abi::settings::Speed;

/// Costs in nanoseconds of a 486. The unit of `VmContext::statement_cost` is an operator or operand.
pub const UNIT_COST: u64 = 8333;
pub const EMPTY_ITERATION_COST: u64 = 2 * UNIT_COST;
pub const OUTPUT_STATEMENT_COST: u64 = 50_000;
pub const PIXEL_COST: u64 = 300;
pub const CHARACTER_COST: u64 = 20_000;

pub struct Profile {
    pub speed: Speed,
    /// How many times slower than a 486 it is.
    pub slowdown_factor: u64,
    /// Under `auto`, the least time for a frame of a game that has no wait of its own.
    pub min_frame_time: Duration,
    /// The same for a FOR loop, which on a fast machine more often runs over the objects of a frame.
    pub min_counted_frame_time: Duration,
    /// Under `auto`, the most time that a frame is extended to. It bounds what a computation inside
    /// a frame can lose.
    pub max_frame_time: Duration,
}

const I486: Profile = Profile {
    speed: Speed::I486,
    slowdown_factor: 1,
    min_frame_time: Duration::from_millis(16),
    min_counted_frame_time: Duration::ZERO,
    max_frame_time: Duration::from_millis(50),
};
const I386: Profile = Profile { speed: Speed::I386, slowdown_factor: 4, ..I486 };
const XT: Profile = Profile {
    speed: Speed::Xt,
    slowdown_factor: 60,
    min_frame_time: Duration::from_millis(35),
    min_counted_frame_time: Duration::from_millis(35),
    max_frame_time: Duration::from_millis(85),
};

impl Profile {
    /// Returns `None` unless `speed` names a machine.
    pub fn find(speed: Speed) -> Option<&'static Self> {
        [&XT, &I386, &I486].into_iter().find(|profile| profile.speed == speed)
    }

    /// The time that this machine takes for `cost`.
    pub fn scale(&self, cost: u64) -> Duration {
        Duration::from_nanos(cost.saturating_mul(self.slowdown_factor))
    }
}
