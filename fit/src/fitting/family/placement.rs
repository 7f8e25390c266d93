//! Chooses where inducing points may go, and places them by k-means, which serves most of the data best. The other
//! placement, which covers all of the data, is in the library.

use crate::fitting::data::ScaledRow;
use crate::kernel::Point;
use crate::limits::MAX_INPUTS;

const LLOYD_ROUNDS: usize = 20;

/// Returns the first `count` points of a shuffled sample, and the sample's outermost points along each input.
pub fn candidates(sample: &[ScaledRow], count: usize) -> Vec<Point> {
    let points = || sample.iter().map(|reading| reading.x);
    let outermost = (0..MAX_INPUTS).flat_map(|input| {
        let order = |a: &Point, b: &Point| a[input].total_cmp(&b[input]);
        [points().min_by(order), points().max_by(order)]
    });
    points().take(count).chain(outermost.flatten()).collect()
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
