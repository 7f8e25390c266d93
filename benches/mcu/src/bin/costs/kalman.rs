//! The peer of the dynamic view: a Kalman filter on dense matrices, which checks nothing.
//!
//! It is given the matrices of one even step for nothing. It computes only half of each symmetric product, and a forecast
//! moves the loadings back in time, which is far cheaper than to move the covariance on.

#![allow(clippy::needless_range_loop, reason = "indices read as the formulas do")]

use core::array::from_fn;

pub type Matrix<const S: usize> = [[f32; S]; S];

pub struct Kalman<const S: usize> {
    pub transition: Matrix<S>,
    pub drift: Matrix<S>,
    pub covariance: Matrix<S>,
    pub mean: [f32; S],
    pub noise: f32,
}

#[inline(always)]
fn dot<const S: usize>(a: &[f32; S], b: &[f32; S]) -> f32 {
    (1..S).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

/// xᵀAx, from the lower half of A.
#[inline(always)]
fn quadratic<const S: usize>(matrix: &Matrix<S>, x: &[f32; S]) -> f32 {
    let mut half = -0.0;
    // The compiler does not unroll a triangle by itself.
    macro_rules! rows {
        ($($i:literal)*) => {$(
            if let (Some(row), Some(own)) = (matrix.get($i), x.get($i)) {
                half += own * row.iter().zip(x).take($i).fold(0.5 * row[$i % S] * own, |sum, (a, b)| sum + a * b);
            }
        )*};
    }
    const { assert!(S <= 13) };
    rows!(0 1 2 3 4 5 6 7 8 9 10 11 12);
    half + half
}

impl<const S: usize> Kalman<S> {
    /// The mean and the variance one step on.
    pub fn predict(&self, loadings: &[f32; S]) -> [f32; 2] {
        let mut earlier = [-0.0; S];
        for (row, loading) in self.transition.iter().zip(loadings) {
            earlier.iter_mut().zip(row).for_each(|(sum, entry)| *sum += entry * loading);
        }
        [
            dot(&earlier, &self.mean),
            quadratic(&self.covariance, &earlier) + quadratic(&self.drift, loadings),
        ]
    }

    pub fn observe(&mut self, loadings: &[f32; S], y: f32) {
        let mut half = [[0.0; S]; S];
        for (row, own) in half.iter_mut().zip(&self.transition) {
            row.iter_mut()
                .zip(&self.covariance)
                .for_each(|(entry, column)| *entry = dot(own, column));
        }
        for (i, row) in half.iter().enumerate() {
            for j in 0..=i {
                let entry = dot(row, &self.transition[j]) + self.drift[i][j];
                (self.covariance[i][j], self.covariance[j][i]) = (entry, entry);
            }
        }
        let mean: [f32; S] = from_fn(|i| dot(&self.transition[i], &self.mean));
        let cross: [f32; S] = from_fn(|i| dot(&self.covariance[i], loadings));
        let (error, precision) =
            (y - dot(&mean, loadings), 1.0 / (dot(&cross, loadings) + self.noise));
        for i in 0..S {
            let gain = cross[i] * precision;
            self.mean[i] = mean[i] + gain * error;
            for j in 0..=i {
                let entry = self.covariance[i][j] - gain * cross[j];
                (self.covariance[i][j], self.covariance[j][i]) = (entry, entry);
            }
        }
    }
}
