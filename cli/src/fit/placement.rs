//! Two ways to choose inducing points: to cover all the data, or to serve most of it best.

use super::data::Reading;
use super::exact::ExactBuffers;
use crate::kernel::{Expression, Point};
use crate::limits::MAX_INPUTS;
use anyhow::Result;
use picogp::{Gp, Model, Noise, Predict};
use std::collections::BinaryHeap;

const LLOYD_ROUNDS: usize = 20;

/// The first `count` points of a shuffled sample, and its outermost along each input.
pub fn candidates(sample: &[Reading], count: usize) -> Vec<Point> {
    let points = || sample.iter().map(|(point, _)| *point);
    let outermost = (0..MAX_INPUTS).flat_map(|input| {
        let order = |a: &Point, b: &Point| a[input].total_cmp(&b[input]);
        [points().min_by(order), points().max_by(order)]
    });
    points().take(count).chain(outermost.flatten()).collect()
}

/// Picks the candidate that those before it explain worst, until each is within a few `jitter`
/// variances. Unlike `SparseGp::place_among` it takes its count at run time.
pub fn covering(
    kernel: &Expression,
    jitter: f64,
    candidates: &[Point],
    count: usize,
) -> Result<Vec<Point>> {
    let mut buffers = Box::new(ExactBuffers::new());
    let mut picked = Gp::new_in(kernel.clone(), Noise::variance(jitter).checked()?, &mut buffers);
    // Variances only fall, so a stale one is an upper bound. They sort as their bits do.
    let mut queue: BinaryHeap<_> =
        (0..candidates.len()).map(|index| (f64::INFINITY.to_bits(), index)).collect();
    while let Some((_, index)) = queue.pop().filter(|_| picked.len() < count) {
        let variance = picked.try_predict(candidates[index])?.variance.abs();
        if queue.peek().is_some_and(|&(next, _)| variance.to_bits() < next) {
            queue.push((variance.to_bits(), index));
        } else if picked.is_empty() || variance > 2.0 * jitter {
            picked.observe(candidates[index], 0.0)?;
        } else {
            break;
        }
    }
    Ok(picked.readings().map(|(point, _)| point).collect())
}

/// The centres of k-means clusters, with distances in lengthscales. `candidates` must be shuffled.
pub fn cluster_centers(lengthscales: &[f64], candidates: &[Point], count: usize) -> Vec<Point> {
    let rates =
        Point::from_fn(|i, _| lengthscales.get(i).map_or(0.0, |lengthscale| lengthscale.recip()));
    let mut centers: Vec<Point> = Vec::new();
    for candidate in candidates {
        if centers.len() < count && !centers.contains(candidate) {
            centers.push(*candidate);
        }
    }
    for _ in 0..LLOYD_ROUNDS {
        let mut clusters = vec![(Point::zeros(), 0.0); centers.len()];
        for candidate in candidates {
            let distance = |center: &Point| {
                (0..lengthscales.len())
                    .map(|i| ((center[i] - candidate[i]) * rates[i]).powi(2))
                    .sum::<f64>()
            };
            let distances = centers.iter().map(distance).zip(&mut clusters);
            if let Some((_, (sum, members))) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                *sum += candidate;
                *members += 1.0;
            }
        }
        centers = clusters
            .iter()
            .filter(|(_, members)| *members > 0.0)
            .map(|(sum, members)| sum / *members)
            .collect();
    }
    centers
}
