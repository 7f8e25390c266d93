//! Timing that holds up on a busy machine.

use std::time::{Duration, Instant};

const ROUNDS: usize = 200;
/// Long enough to hide the clock, and short enough that many samples run undisturbed.
const SAMPLE: Duration = Duration::from_micros(500);

/// The microseconds that one call of `operation` takes on each subject.
///
/// The subjects take turns, so that a slow spell hits them alike. Noise only ever adds time, so
/// each keeps its fastest sample.
pub fn fastest<T>(subjects: &mut [T], operation: impl Fn(&mut T)) -> Vec<f64> {
    let sample = |subject: &mut T, calls: u32| {
        // Refills the caches after the previous subject.
        operation(subject);
        let start = Instant::now();
        for _ in 0..calls {
            operation(subject);
        }
        start.elapsed()
    };

    let mut calls = vec![1; subjects.len()];
    let mut best = vec![f64::INFINITY; subjects.len()];
    for _ in 0..ROUNDS {
        for ((subject, calls), best) in subjects.iter_mut().zip(&mut calls).zip(&mut best) {
            let mut elapsed = sample(subject, *calls);
            while elapsed < SAMPLE {
                *calls *= 2;
                elapsed = sample(subject, *calls);
            }
            *best = best.min(elapsed.as_secs_f64() * 1e6 / f64::from(*calls));
        }
    }
    best
}
