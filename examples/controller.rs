//! Tunes the two gains of a PI controller by Bayesian optimisation, beside random search with the same
//! number of trials.

use picogp::acquisition::{Acquisition, Goal};
use picogp::prelude::*;
use rand_distr::{Distribution, StandardUniform};
use rand_xoshiro::{Xoshiro128PlusPlus, rand_core::SeedableRng};

const TRIALS: usize = 20;
const FIRST_RANDOM: usize = 4;
const SEEDS: u64 = 20;

/// Two knobs from 0 to 1, which set each gain over three decades.
type Knobs = [f32; 2];

/// The integrated error of a step response. The plant is two lags and a delay, behind a limited actuator.
fn cost(knobs: Knobs) -> f32 {
    const STEP: f32 = 0.02;
    let [proportional, integral] = knobs.map(|knob| 0.02 * 1000.0_f32.powf(knob));
    let (mut delay, mut first, mut output, mut sum, mut cost) = ([0.0; 15], 0.0, 0.0, 0.0, 0.0);
    for tick in 0..1000 {
        let error: f32 = 1.0 - output;
        sum += error * STEP;
        let command = (proportional * error + integral * sum).clamp(-5.0, 5.0);
        first += (std::mem::replace(&mut delay[tick % 15], command) - first) * STEP / 2.0;
        output += (first - output) * STEP / 0.4;
        cost += error.abs() * STEP;
    }
    cost
}

fn random_knobs(seed: u64) -> impl Iterator<Item = Knobs> {
    StandardUniform.sample_iter(Xoshiro128PlusPlus::seed_from_u64(seed))
}

/// The lowest cost that Bayesian optimisation finds. It models the cost's logarithm.
fn optimise(seed: u64) -> picogp::Result<f32> {
    let process = kernel::Matern52::new(0.3).with_variance(1.0).with_mean(1.5);
    let mut gp = Gp::<_, TRIALS>::new(process, Noise::std_dev(0.01));
    let (mut candidates, mut best) = (random_knobs(seed), f32::MAX);
    while !gp.is_full() {
        let choices = if gp.len() < FIRST_RANDOM { 1 } else { 1000 };
        let improvement = Acquisition::ExpectedImprovement { best: best.ln() };
        let knobs =
            improvement.choose(Goal::Minimize, &gp, candidates.by_ref().take(choices))?.candidate;
        let cost = cost(knobs);
        gp.observe(knobs, cost.ln())?;
        best = best.min(cost);
    }
    Ok(best)
}

fn main() -> picogp::Result<()> {
    let (mut bayesian, mut random, mut wins) = (0.0, 0.0, 0);
    for seed in 0..SEEDS {
        let (ours, theirs) =
            (optimise(seed)?, random_knobs(seed).take(TRIALS).map(cost).fold(f32::MAX, f32::min));
        (bayesian, random) = (bayesian + ours / SEEDS as f32, random + theirs / SEEDS as f32);
        wins += u64::from(ours < theirs);
    }
    let exhaustive = random_knobs(0).take(5000).map(cost).fold(f32::MAX, f32::min);
    println!("The lowest cost after {TRIALS} trials, as the mean of {SEEDS} seeds:");
    println!("  Bayesian optimisation  {bayesian:.3}, and better on {wins} of the seeds");
    println!("  random search          {random:.3}");
    println!("  5,000 random trials    {exhaustive:.3}");
    assert!(bayesian < random && 2 * wins > SEEDS, "Bayesian optimisation must win");
    Ok(())
}
