//! How well one candidate explains the readings, and what it then knows of its weights.
//!
//! This is the weight view. A reading is the trend's features times free weights, plus the bends' features times
//! weights whose prior deviation is ρσ, plus noise of deviation σ. The free weights and σ are integrated out in closed
//! form. One singular value decomposition then serves every ρ.

use crate::algebra::decompose;
use crate::error::{Error, Result, ensure};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::{LN_2, LN_10, PI, TAU};

/// ρ runs over these powers of two.
const POWERS: std::ops::RangeInclusive<i32> = -16..=32;
/// A bend's amplitude ρσ is equally likely in any decade from the least usual amplitude up to this many spans, and ever
/// rarer outside.
const LARGEST_USUAL: f64 = 0.4;
/// The least usual amplitude is this share of the shape's ratio: a curve whose higher terms are strong is seldom nearly
/// straight.
const LEAST_USUAL: f64 = 0.015;
/// The decades of usual amplitudes that the simplest shape spans. The other shapes have the same density over fewer
/// decades, and so less chance in all.
const DECADES: f64 = 3.0;
/// The powers of the amplitude with which its chance falls below the usual range, and above it.
const TAPERS: [f64; 2] = [1.0, 1.5];
/// The least noise, in spans. Readings that a formula made have no noise, and this keeps their evidence finite.
const LEAST_NOISE: f64 = 1e-10;
/// Nobody calibrates a sensor whose noise is more than this many spans, so such a misfit is more often a bend.
const LARGE_NOISE: f64 = 0.06;
/// The powers with which the chance falls beyond `LARGE_NOISE`: for the whole noise, and for an error that repeats
/// share.
const NOISE_TAPERS: [f64; 2] = [0.7, 2.5];
/// Readings that never turn back are seldom mostly noise, so for them a noise beyond this many spans is rarer still.
const LARGE_NOISE_IN_ORDER: f64 = 0.1;
/// The further power with which the chance of a noise falls beyond `LARGE_NOISE_IN_ORDER`.
const TAPER_IN_ORDER: f64 = 4.0;
/// With no reading to spare, the noise is guessed to be this many spans, with one degree of freedom.
const GUESSED_NOISE: f64 = 0.01;
/// The logarithms of the odds against a known noise being only the scatter of repeats, and against its being too small.
const ODDS_AGAINST: [f64; 2] = [0.7, 6.0];
/// Logarithms are slow, so variances are multiplied until their product is this large, which is far from overflow.
const LARGE_PRODUCT: f64 = 1e100;

/// The readings and the features, after whitening.
pub struct Problem {
    /// The free features, the bends' features times their prior deviations, and last the targets.
    pub columns: DMatrix<f64>,
    pub free: usize,
    /// How many independent numbers the rows hold.
    pub count: f64,
    /// The sum of squares of the rows' scatter within their readings.
    pub scatter: f64,
    /// The logarithm of the volume that whitening took out.
    pub log_volume: f64,
    /// The share of the noise's variance that repeats have in common, if it does not wander.
    pub steady_share: f64,
    /// The ratio by which the prior deviations of the bends fall.
    pub shape_ratio: f64,
    /// If the noise is known, the value of σ in case the user gave only the scatter of repeats, without the error that
    /// they share. Otherwise a known noise has σ = 1.
    pub known_scatter: Option<f64>,
    /// The noise's typical size in spans, for σ = 1.
    pub typical_noise: f64,
    /// The noise's root mean square in spans for σ = 1, if the readings never turn back.
    pub noise_in_order: Option<f64>,
}

/// One value of ρ.
#[derive(Clone, Copy)]
pub struct Amplitude {
    pub ratio: f64,
    /// The logarithm of the evidence, which includes the prior chance of this ρ.
    pub log_evidence: f64,
    pub sigma: f64,
    /// The degrees of freedom of σ, or `None` if the noise is as the user said.
    pub degrees_of_freedom: Option<f64>,
}

pub struct Solved {
    pub amplitudes: Vec<Amplitude>,
    /// The rows of the QR factor that belong to the free features.
    top: DMatrix<f64>,
    /// The bends' singular values, and the targets' parts along them.
    singular_values: DVector<f64>,
    parts: DVector<f64>,
    /// The bends' singular directions among the weights, as rows.
    directions: DMatrix<f64>,
}

impl Problem {
    /// Finds the evidence for each ρ. Without `for_weights` the result cannot give the weights, and takes half the
    /// time.
    pub fn solve(mut self, for_weights: bool) -> Result<Solved> {
        let (free, last) = (self.free, self.columns.ncols() - 1);
        ensure(self.columns.nrows() >= free, Error::Undetermined)?;
        let factor = std::mem::take(&mut self.columns).qr().r();
        let (bends, targets) =
            (factor.view_range(free.., free..last), factor.view_range(free.., last));
        let mut solved = Solved {
            amplitudes: Vec::new(),
            top: factor.rows(0, free).into(),
            singular_values: DVector::zeros(0),
            parts: DVector::zeros(0),
            directions: DMatrix::zeros(0, last - free),
        };
        let mut unexplained = targets.norm_squared();
        if !bends.is_empty() {
            let svd = decompose(bends.into(), true, for_weights)?;
            let axes = svd.u.ok_or(Error::Undetermined)?;
            solved.parts = axes.tr_mul(&targets);
            unexplained = (targets - axes * &solved.parts).norm_squared();
            (solved.singular_values, solved.directions) =
                (svd.singular_values, svd.v_t.unwrap_or_default());
        }
        self.log_volume += (0..free).map(|i| libm::log(factor[(i, i)].abs())).sum::<f64>();

        let at = |ratio: f64| {
            let (mut squares, mut log_volume) = (unexplained + self.scatter, self.log_volume);
            let mut spare = (self.count - (free + solved.parts.len()) as f64).max(0.0);
            let mut product = 1.0;
            for (value, part) in solved.singular_values.iter().zip(&solved.parts) {
                let variance = 1.0 + (ratio * value).powi(2);
                (squares, product) = (squares + part * part / variance, product * variance);
                spare += 1.0 / variance;
                if product > LARGE_PRODUCT {
                    (log_volume, product) = (log_volume + libm::log(product) / 2.0, 1.0);
                }
            }
            log_volume += libm::log(product) / 2.0;
            let (log_density, sigma, degrees_of_freedom) = self.over_noises(squares);
            let mut log_chance = if ratio > 0.0 {
                log_chance_of(ratio * sigma * self.typical_noise, self.shape_ratio)
            } else {
                0.0
            };
            if self.known_scatter.is_none() {
                let [whole, steady] =
                    [1.0, self.steady_share].map(|share| sigma * self.typical_noise * share.sqrt());
                log_chance += [whole, steady]
                    .into_iter()
                    .zip(NOISE_TAPERS)
                    .map(|(size, power)| power * libm::log((LARGE_NOISE / size).min(1.0)))
                    .sum::<f64>();
                log_chance += self.noise_in_order.map_or(0.0, |noise| {
                    TAPER_IN_ORDER * libm::log((LARGE_NOISE_IN_ORDER / (sigma * noise)).min(1.0))
                });
            }
            // A curve through every reading fits any smaller noise equally well, and those fits must not add up in its
            // favour.
            if self.known_scatter.is_none() && !solved.parts.is_empty() {
                log_chance += libm::log(spare.min(1.0)) / 2.0;
            }
            Amplitude {
                ratio,
                log_evidence: log_density - log_volume + log_chance,
                sigma,
                degrees_of_freedom,
            }
        };
        let ratios = if last > free {
            Vec::from_iter(POWERS.map(|power| 2_f64.powi(power)))
        } else {
            vec![0.0]
        };
        solved.amplitudes =
            ratios.into_iter().map(at).filter(|it| it.log_evidence.is_finite()).collect();
        ensure(!solved.amplitudes.is_empty(), Error::Undetermined)?;
        Ok(solved)
    }

    /// Returns the log density of residuals with this sum of `squares`, then σ, and then σ's degrees of freedom.
    fn over_noises(&self, squares: f64) -> (f64, f64, Option<f64>) {
        let spare = self.count - self.free as f64;
        let (degrees, floor) =
            if spare >= 1.0 { (spare, LEAST_NOISE) } else { (1.0, GUESSED_NOISE) };
        let floored = squares + degrees * (floor / self.typical_noise).powi(2);
        let estimated = (
            libm::lgamma(degrees / 2.0) - degrees / 2.0 * libm::log(PI * floored),
            (floored / degrees).sqrt(),
        );
        let Some(of_scatter) = self.known_scatter else {
            return (estimated.0, estimated.1, Some(degrees));
        };
        let known = |sigma: f64, odds: f64| {
            (
                -(squares / (sigma * sigma) + spare * libm::log(TAU)) / 2.0
                    - spare * libm::log(sigma)
                    - odds,
                sigma,
                None,
            )
        };
        let larger = (spare >= 1.0 && estimated.1 > 1.0).then_some((
            estimated.0 - ODDS_AGAINST[1],
            estimated.1,
            Some(degrees),
        ));
        let others = [Some(known(of_scatter, ODDS_AGAINST[0])), larger].into_iter().flatten();
        others.fold(known(1.0, 0.0), |best, other| if other.0 > best.0 { other } else { best })
    }
}

/// Returns the logarithm of the prior chance of one step of the grid of amplitudes.
fn log_chance_of(amplitude: f64, shape_ratio: f64) -> f64 {
    let ([low, high], [below, above]) = ([LEAST_USUAL * shape_ratio, LARGEST_USUAL], TAPERS);
    let total = DECADES * LN_10 + 1.0 / below + 1.0 / above;
    libm::log(LN_2 / total)
        + (below * libm::log(amplitude / low)).min(above * libm::log(high / amplitude)).min(0.0)
}

impl Solved {
    /// Returns the weights' mean, and a root of their covariance. The free weights come first.
    pub fn weights(
        &self,
        &Amplitude { ratio, sigma, .. }: &Amplitude,
    ) -> Result<(DVector<f64>, DMatrix<f64>)> {
        let (free, bends) = (self.top.nrows(), self.directions.ncols());
        let variances = self.singular_values.map(|value| 1.0 + (ratio * value).powi(2));
        let along =
            self.parts.zip_zip_map(&self.singular_values, &variances, |part, value, variance| {
                ratio * ratio * value * part / variance
            });
        let mut learnt = self.directions.clone();
        for (mut row, variance) in learnt.row_iter_mut().zip(&variances) {
            row *= 1.0 - variance.sqrt().recip();
        }
        // The first column is the mean, and the others are the root.
        let mut all = DMatrix::zeros(free + bends, 1 + free + bends);
        all.view_range_mut(free.., 0).copy_from(&self.directions.tr_mul(&along));
        let root =
            (DMatrix::identity(bends, bends) - self.directions.tr_mul(&learnt)) * (ratio * sigma);
        all.view_range_mut(free.., 1 + free..).copy_from(&root);

        // The free weights fit whatever the bends leave.
        let mut rest = -(self.top.columns(free, bends) * all.rows(free, bends));
        rest.column_mut(0).axpy(1.0, &self.top.column(free + bends), 1.0);
        rest.view_range_mut(.., 1..=free).fill_diagonal(sigma);
        let solved =
            self.top.columns(0, free).solve_upper_triangular(&rest).ok_or(Error::Undetermined)?;
        all.rows_mut(0, free).copy_from(&solved);
        Ok((all.column(0).into(), all.columns_range(1..).into()))
    }
}
