//! The hunt for cycles and steps. No grid could hold every frequency and position, so they are looked for in the
//! residuals of a smooth curve, and then weighed by their evidence like any other candidate.

use super::extras::{Extra, Extras};
use super::shapes::wave;
use crate::algebra::{column_of, matrix_of, side_by_side};
use crate::statistics::{median, sort_by_number, sorted};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

const MOST_EXTRAS: usize = 8;
/// Each cycle or step needs this many readings to spare.
const READINGS_FOR_AN_EXTRA: usize = 8;
/// A step has at least this many readings on either side. Fewer are bad rows.
const LEAST_BESIDE_A_STEP: usize = 4;
/// Fewer cycles over the range are a bend, and need not repeat.
const LEAST_CYCLES: f64 = 2.5;
/// The search for cycles makes use of at most this many gaps between readings in a scaled unit.
const MOST_STEPS: f64 = 750.0;
/// A cycle must span this many wide gaps between readings. Nothing is known of a faster cycle between the readings.
const STEPS_IN_A_CYCLE: f64 = 2.5;
/// A wide gap between readings is wider than this share of all the gaps.
const WIDE_STEP: f64 = 0.85;
/// With several inputs, any misfit has peaks. A cycle must then explain this share of what is left.
const LEAST_SHARE_OF_SEVERAL: f64 = 0.2;
/// A drift never looks much like one step or corner, so beside a drift these must explain this share of what is left.
const LEAST_SHARE_BESIDE_A_DRIFT: f64 = 0.7;
/// Frequencies tried within the width of one peak.
const OVERSAMPLING: usize = 4;
/// A peak must be this many times the usual power around it. A wander's power is high all around.
const LEAST_PROMINENCE: f64 = 8.0;
/// The usual power is taken within this many cycles of a peak.
const NEIGHBOURHOOD: usize = 12;
/// The steps that refine a frequency or a place. Each shrinks the interval of the search by a factor of 0.618.
const REFINEMENTS: usize = 26;
/// The chance of one more extra somewhere, with an amplitude of the size that was found.
pub const CHANCE: f64 = 0.03;

/// Scaled readings, and what is known of the curve through them.
pub struct Hunt<'a> {
    pub inputs: &'a [Vec<f64>],
    pub targets: DVector<f64>,
    /// The features of a smooth curve.
    pub smooth: DMatrix<f64>,
    /// Whether there is a lone input, along which the curve may have steps and corners.
    pub may_break: bool,
    /// Whether a drift in time may pass for a part of the curve, as it does in one long sweep.
    pub may_drift: bool,
    /// The input that goes round, and the frequency of one cycle in a turn.
    pub circle: Option<(usize, f64)>,
}

/// The readings, less their least-squares fit on some features.
pub struct Rest {
    /// An orthonormal basis of those features.
    axes: DMatrix<f64>,
    residuals: DVector<f64>,
}

impl Rest {
    /// By how much some more features would lower the sum of squares.
    pub fn gain(&self, features: DMatrix<f64>) -> f64 {
        let new = &features - &self.axes * self.axes.tr_mul(&features);
        // A wave at the highest frequency has only one feature that the readings can see.
        let gram = new.tr_mul(&new) + DMatrix::identity(new.ncols(), new.ncols()) * 1e-3;
        let along = new.tr_mul(&self.residuals);
        gram.cholesky().map_or(0.0, |factor| along.dot(&factor.solve(&along)))
    }

    /// Returns whether a `gain` is worth a candidate. A real extra may only stand out once a second has been taken
    /// away too, so this test asks for little.
    pub fn is_clear(&self, gain: f64) -> bool {
        let (count, squares) = (self.residuals.len() as f64, self.residuals.norm_squared());
        let log_odds = -count / 2.0 * libm::log(1.0 - (gain / squares).min(1.0));
        squares > 0.0 && log_odds > libm::log(count) + 2.0
    }

    /// Returns the size of an extra with this `gain`, in deviations of its own weight.
    pub fn signal(&self, gain: f64) -> f64 {
        let left = (self.residuals.norm_squared() - gain).max(f64::MIN_POSITIVE);
        (gain / left * self.residuals.len() as f64).sqrt()
    }
}

impl Hunt<'_> {
    /// Returns the clearest cycle or step, then the clearest two, and so on.
    pub fn cycles_and_steps(&self) -> Vec<Extras> {
        let (mut extras, mut log_chances) = (Vec::new(), Vec::new());
        let count = self.inputs.len() as f64;
        let room = self.inputs.len().saturating_sub(self.smooth.ncols()) / READINGS_FOR_AN_EXTRA;
        while extras.len() < room.min(MOST_EXTRAS) {
            let rest = self.rest(&extras);
            let cycles = (0..self.inputs[0].len()).filter_map(|input| self.cycle(&rest, input));
            let with_gain = |it| (it, rest.gain(self.features(&[it])));
            let step =
                self.step(&rest, &extras).map(with_gain).filter(|it| self.is_a_break(&rest, it.1));
            let found = cycles.map(with_gain).chain(step);
            let Some((extra, gain)) = found.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let is_minor = self.inputs[0].len() > 1
                && self.circle.is_none()
                && gain < LEAST_SHARE_OF_SEVERAL * rest.residuals.norm_squared();
            if is_minor || !rest.is_clear(gain) {
                break;
            }
            extras.push(extra);
            log_chances.push(self.log_chance(extra, gain / count, rest.signal(gain)));
            self.refine_all(&mut extras);
        }
        self.refine_all(&mut extras);
        let first = |count: usize| Extras {
            all: extras[..count].into(),
            log_chance: log_chances[..count].iter().sum(),
        };
        (1..=extras.len()).map(first).collect()
    }

    /// Whether a step or a corner with this `gain` stands out from the noise, and from any drift.
    pub fn is_a_break(&self, rest: &Rest, gain: f64) -> bool {
        let least_share = if self.may_drift { LEAST_SHARE_BESIDE_A_DRIFT } else { 0.0 };
        rest.is_clear(gain) && gain > least_share * rest.residuals.norm_squared()
    }

    /// Returns the logarithm of the prior of an extra that explains this mean `square`, and whose size is `signal`
    /// times its own deviation.
    fn log_chance(&self, extra: Extra, square: f64, signal: f64) -> f64 {
        let places = self.inputs.len() as f64;
        match extra {
            // The clearer a cycle is, the narrower is the range of frequencies that fit it.
            Extra::Cycle { .. } => {
                let frequencies =
                    places / 2.0 * if self.circle.is_some() { 1.0 } else { signal.max(1.0) };
                libm::log(CHANCE / frequencies / (TAU * square))
            }
            // A smooth curve takes up most of a step, so the step is some ten times what is left of it.
            _ => libm::log(CHANCE / places / (10.0 * (TAU * square).sqrt())),
        }
    }

    fn features(&self, extras: &[Extra]) -> DMatrix<f64> {
        matrix_of(self.inputs.iter().map(|x| extras.iter().flat_map(|extra| extra.at(x)).collect()))
    }

    pub fn rest(&self, extras: &[Extra]) -> Rest {
        let axes = side_by_side(&[&self.smooth, &self.features(extras)]).qr().q();
        Rest { residuals: &self.targets - &axes * axes.tr_mul(&self.targets), axes }
    }

    /// Finds the cycle at the highest peak of an input's periodogram that stands out from its surroundings.
    fn cycle(&self, rest: &Rest, input: usize) -> Option<Extra> {
        let mut places = sorted(self.inputs.iter().map(|x| x[input]));
        places.dedup();
        let steps = sorted(places.windows(2).map(|pair| pair[1] - pair[0]));
        let wide_step = steps.get((WIDE_STEP * steps.len() as f64) as usize)?;
        // A scaled range is 2 wide.
        let highest =
            (1.0 / wide_step).min(places.len() as f64 / 2.0).min(MOST_STEPS) / STEPS_IN_A_CYCLE;
        let (spacing, first, reach) = match self.circle {
            Some((angle, turns)) => (angle == input).then_some((turns, 1, NEIGHBOURHOOD))?,
            None => {
                let first = (LEAST_CYCLES * OVERSAMPLING as f64) as usize;
                (0.5 / OVERSAMPLING as f64, first, NEIGHBOURHOOD * OVERSAMPLING)
            }
        };
        let mut sums = vec![[0.0; 2]; (highest / spacing) as usize + 2];
        for (x, residual) in self.inputs.iter().zip(&rest.residuals) {
            // Each frequency's wave is the one before, turned a little further.
            let ([sine, cosine], mut now) = (wave(spacing * x[input]), [0.0, *residual]);
            for sum in &mut sums {
                *sum = [sum[0] + now[0], sum[1] + now[1]];
                now = [now[0] * cosine + now[1] * sine, now[1] * cosine - now[0] * sine];
            }
        }
        let powers =
            Vec::from_iter(sums.iter().map(|[sines, cosines]| sines * sines + cosines * cosines));
        let is_a_peak = |&index: &usize| {
            let around =
                &powers[index.saturating_sub(reach).max(first)..powers.len().min(index + reach)];
            let is_highest =
                self.circle.is_some() || powers[index] >= powers[index - 1].max(powers[index + 1]);
            is_highest && powers[index] > LEAST_PROMINENCE * median(around.iter().copied())
        };
        let peak = (first..powers.len() - 1)
            .filter(is_a_peak)
            .max_by(|&a, &b| powers[a].total_cmp(&powers[b]))?;
        Some(self.refined(rest, Extra::Cycle { input, frequency: peak as f64 * spacing }))
    }

    /// Moves a cycle to the best frequency near its own. Around a circle, the frequency is exact already.
    fn refined(&self, rest: &Rest, extra: Extra) -> Extra {
        let (Extra::Cycle { input, frequency }, None) = (extra, self.circle) else { return extra };
        let gain = |frequency| rest.gain(self.features(&[Extra::Cycle { input, frequency }]));
        let reach = 0.5 / OVERSAMPLING as f64;
        Extra::Cycle { input, frequency: highest(frequency - reach, frequency + reach, gain) }
    }

    /// Refines every frequency again, since each was found while the later cycles still disturbed it.
    fn refine_all(&self, extras: &mut [Extra]) {
        for index in (0..extras.len()).filter(|_| self.circle.is_none()) {
            let others = [&extras[..index], &extras[index + 1..]].concat();
            extras[index] = self.refined(&self.rest(&others), extras[index]);
        }
    }

    /// Finds the step along a lone input that explains the most, and is not too near to an end or to a step among the
    /// `extras`.
    fn step(&self, rest: &Rest, extras: &[Extra]) -> Option<Extra> {
        let mut order = Vec::from_iter((0..self.inputs.len()).filter(|_| self.may_break));
        sort_by_number(&mut order, |&it| self.inputs[it][0]);
        let readings_before = |extra: &Extra| match *extra {
            Extra::Step { to, .. } => Some(order.partition_point(|&it| self.inputs[it][0] < to)),
            _ => None,
        };
        let edges =
            Vec::from_iter(extras.iter().filter_map(readings_before).chain([0, order.len()]));
        let both = side_by_side(&[&column_of(&rest.residuals), &rest.axes]);
        let mut sums = both.row(0) * 0.0;
        let gains = order.windows(2).zip(1..).filter_map(|(pair, before)| {
            sums += both.row(pair[0]);
            let [from, to] = [pair[0], pair[1]].map(|reading| self.inputs[reading][0]);
            let unexplained = before as f64 - sums.columns_range(1..).norm_squared();
            let is_inside = edges.iter().all(|edge| edge.abs_diff(before) >= LEAST_BESIDE_A_STEP);
            (is_inside && from < to && unexplained > 1e-3)
                .then(|| (Extra::Step { from, to }, sums[0].powi(2) / unexplained))
        });
        gains.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(step, _)| step)
    }
}

/// Returns the place between `near` and `far` at which a `gain` with one peak is highest, by golden sections.
pub fn highest(mut near: f64, mut far: f64, gain: impl Fn(f64) -> f64) -> f64 {
    let golden = (5_f64.sqrt() - 1.0) / 2.0;
    let mut best = (near + golden * (far - near), gain(near + golden * (far - near)));
    for _ in 0..REFINEMENTS {
        let other = far + golden * (near - far);
        match gain(other) {
            higher if higher > best.1 => (far, best) = (best.0, (other, higher)),
            _ => (near, far) = (far, other),
        }
    }
    best.0
}
