//! RND and RANDOMIZE, which reproduce the sequences of QuickBASIC and GW-BASIC exactly.

use qbide_abi::dialect::{Dialect, NegativeSeed, RandomRules};
use qbide_abi::{Result, mbf};

use crate::library::Runtime;
use crate::library::console::input;

const MODULUS: u32 = 1 << 24;

/// A 24-bit linear congruential generator.
#[derive(Default)]
pub struct Generator {
    state: u32,
    multiplier: u32,
    increment: u32,
}

impl Generator {
    pub fn new(dialect: Dialect) -> Self {
        let RandomRules { initial_state, multiplier, increment, .. } = dialect.config().random;
        Self { state: initial_state, multiplier, increment }
    }

    #[inline]
    fn advance(&mut self) {
        self.state =
            self.state.wrapping_mul(self.multiplier).wrapping_add(self.increment) % MODULUS;
    }

    /// The state's low byte stays, so the same seed twice does not repeat a sequence.
    fn reseed(&mut self, seed: u16) {
        self.state = u32::from(seed) << 8 | self.state & 0xFF;
    }
}

/// RND: the next number. A negative `argument` reseeds first, and 0 may repeat the previous number.
#[inline]
pub fn rnd(runtime: &mut Runtime, argument: Option<f32>) -> f32 {
    let advances =
        argument.filter(|&argument| argument <= 0.0).is_none_or(|seed| apply_seed(runtime, seed));
    let generator = &mut runtime.library.generator;
    if advances {
        generator.advance();
    }
    generator.state as f32 / MODULUS as f32
}

/// Handles an argument of RND that is 0 or negative. Returns whether the generator then advances.
#[cold]
fn apply_seed(runtime: &mut Runtime, seed: f32) -> bool {
    let (rules, bits) = (&runtime.dialect().random, seed.to_bits());
    if seed == 0.0 {
        return !rules.zero_repeats;
    }
    runtime.library.generator.state = match rules.negative_seed {
        NegativeSeed::Mantissa => bits | (MODULUS / 2),
        NegativeSeed::FoldedExponent => bits.wrapping_add(bits >> 24),
    };
    true
}

/// An integer from 1 to `upper_bound`, or a new fraction if that is below 1.
pub fn rnd_bounded(runtime: &mut Runtime, upper_bound: f32) -> f32 {
    let fraction = rnd(runtime, Some(upper_bound).filter(|&seed| seed < 0.0));
    match f64::from(upper_bound.floor()) {
        upper_bound @ 1.0.. => (f64::from(fraction) * upper_bound).floor() as f32 + 1.0,
        _ => fraction,
    }
}

pub fn randomize(runtime: &mut Runtime, seed: Option<f64>) -> Result<()> {
    let read_seed = || {
        input::prompt_for_items(
            runtime,
            b"Random-number seed (-32768 to 32767)",
            b"#",
            true,
            false,
        )?;
        input::read_number(runtime, None)
    };
    let high = (seed.map_or_else(read_seed, Ok)?.to_bits() >> 32) as u32;
    runtime.library.generator.reseed((high ^ high >> 16) as u16);
    Ok(())
}

/// RANDOMIZE USING, after which the sequence depends on `seed` alone.
pub fn randomize_from_start(runtime: &mut Runtime, seed: f64) -> Result<()> {
    runtime.library.generator = Generator::new(runtime.dialect().dialect);
    randomize(runtime, Some(seed))
}

pub fn randomize_with_integer(runtime: &mut Runtime, seed: Option<i64>) -> Result<()> {
    let read_seed = || {
        input::prompt_for_items(
            runtime,
            b"Random number seed (-32768 to 32767)",
            b"%",
            true,
            false,
        )?;
        input::read_number(runtime, None)
    };
    let seed = seed.map_or_else(read_seed, Ok)?;
    runtime.library.generator.reseed(seed as u16);
    runtime.library.generator.advance();
    Ok(())
}

/// The seed is derived from the number's bytes in Microsoft Binary Format.
pub fn randomize_with_mbf(runtime: &mut Runtime, seed: Option<f64>) -> Result<()> {
    let bytes = seed.map(mbf::encode).transpose()?.map(u32::from_le_bytes);
    randomize_with_integer(runtime, bytes.map(|bytes| (bytes ^ bytes >> 16).into()))
}

/// The TRS-80's RANDOM.
pub fn randomize_by_clock(runtime: &mut Runtime) {
    let microseconds = runtime.console.clock.time_of_day(runtime.console.now()) * 1e6;
    runtime.library.generator.reseed(microseconds as u64 as u16);
}
