//! A plain Kalman filter over a tracker's terms. In `f64` it needs no factor, and a fit runs it thousands of times.

use super::terms::{Part, Start, Terms};
use serde::{Deserialize, Serialize};

/// What is known of the states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Belief {
    /// The time of this belief in ticks, or `None` before the first reading.
    pub time: Option<f64>,
    pub mean: Vec<f64>,
    /// The states' covariance matrix, row by row.
    pub covariance: Vec<f64>,
}

impl Belief {
    pub fn variance(&self, state: usize) -> f64 {
        self.covariance[state * (self.mean.len() + 1)].max(0.0)
    }
}

/// How one state moves in a step, or a pair of states in which the second drives the first.
struct Motion {
    first: usize,
    is_a_pair: bool,
    fade: f64,
    /// The share of the second state that is added to the first, before both fade.
    push: f64,
    /// What the step adds to the first state's variance, to the pair's covariance and to the second state's variance.
    noise: [f64; 3],
}

impl Terms {
    /// Fills `motions` with how the states move in this many ticks.
    fn motions(&self, ticks: f64, motions: &mut Vec<Motion>) {
        let gaps = ticks / f64::from(self.gap);
        let alone = |first, fade, noise| Motion {
            first,
            is_a_pair: false,
            fade,
            push: 0.0,
            noise: [noise, 0.0, 0.0],
        };
        let fading = |first, size: f64, tau: f64| {
            alone(first, libm::exp(-tau), -size * size * libm::expm1(-2.0 * tau))
        };
        motions.clear();
        for (part, states) in self.parts() {
            let (first, is_a_pair) = (states.start, states.len() == 2);
            match part {
                Part::Level => {
                    let [level, rise] = self.drifts().map(|drift| drift * drift * gaps);
                    let noise = [level + rise * gaps * gaps / 3.0, rise * gaps / 2.0, rise];
                    motions.push(Motion { first, is_a_pair, fade: 1.0, push: gaps, noise });
                }
                Part::Disturbance(it) if !is_a_pair => {
                    motions.push(fading(first, it.size, ticks * it.frequency()))
                }
                Part::Disturbance(it) => {
                    // After so long nothing is left, and a longer time would give ∞ · 0.
                    let tau = (ticks * it.frequency()).min(400.0);
                    let left = [1.0 + 2.0 * tau * (1.0 + tau), 1.0 + 2.0 * tau, 2.0]
                        .map(|it| it * libm::exp(-2.0 * tau));
                    let noise = [1.0 - left[0], 1.0 - left[1], 2.0 - left[2]]
                        .map(|share| share.max(0.0) * it.size * it.size);
                    motions.push(Motion {
                        first,
                        is_a_pair,
                        fade: libm::exp(-tau),
                        push: tau,
                        noise,
                    });
                }
                Part::Curve => {
                    let Some(drift) = self.ageing else { continue };
                    motions.extend(states.map(|state| alone(state, 1.0, drift * drift * gaps)));
                }
                Part::Cycle(it) => {
                    let Some(lengthscale) = it.lengthscale else { continue };
                    let Motion { fade, noise, .. } = fading(first, it.size, ticks / lengthscale);
                    motions.extend(states.map(|state| alone(state, fade, noise[0])));
                }
            }
        }
    }

    /// The belief before any reading.
    pub fn prior(&self, start: &Start) -> Belief {
        let len = self.len();
        let (mut mean, mut covariance) = (vec![0.0; len], vec![0.0; len * len]);
        for (part, states) in self.parts() {
            for (own, state) in states.clone().enumerate() {
                let deviation;
                [mean[state], deviation] = match part {
                    Part::Level => {
                        [[start.level, start.level_std_dev], [0.0, start.rise_std_dev]][own]
                    }
                    Part::Disturbance(it) => [0.0, it.size * [1.0, 2.0_f64.sqrt()][own]],
                    Part::Curve => start.weights[own],
                    Part::Cycle(it) => [0.0, it.size],
                };
                covariance[state * len + state] = deviation * deviation;
            }
            if let (Part::Disturbance(it), 2, first) = (part, states.len(), states.start) {
                covariance[first * len + first + 1] = it.size * it.size;
                covariance[(first + 1) * len + first] = it.size * it.size;
            }
        }
        Belief { time: None, mean, covariance }
    }
}

pub struct Filter<'a> {
    pub terms: &'a Terms,
    pub belief: Belief,
    /// The last step's motions and its length in ticks. They are cached, since most steps are alike.
    motions: Vec<Motion>,
    ticks: f64,
    /// The last forecast's time, its loadings (what each state is multiplied by), and its covariance with each state.
    time: f64,
    pub loadings: Vec<f64>,
    cross: Vec<f64>,
}

impl<'a> Filter<'a> {
    pub fn new(terms: &'a Terms, belief: Belief) -> Self {
        let zeros = vec![0.0; terms.len()];
        Self {
            terms,
            belief,
            motions: Vec::new(),
            ticks: 0.0,
            time: 0.0,
            loadings: zeros.clone(),
            cross: zeros,
        }
    }

    /// Moves on to a time that is not past, and gives the mean and the variance there, without the noise.
    pub fn forecast(&mut self, time: f64, inputs: &[f64]) -> [f64; 2] {
        self.move_to(time);
        self.terms.loadings(time, inputs, &mut self.loadings);
        for (cross, row) in
            self.cross.iter_mut().zip(self.belief.covariance.chunks_exact(self.loadings.len()))
        {
            *cross = dot(row, &self.loadings);
        }
        [dot(&self.belief.mean, &self.loadings), dot(&self.cross, &self.loadings).max(0.0)]
    }

    fn move_to(&mut self, time: f64) {
        self.time = time;
        let Belief { time: Some(last), mean, covariance } = &mut self.belief else { return };
        let (ticks, len) = (time - std::mem::replace(last, time), mean.len());
        if ticks != self.ticks {
            self.terms.motions(ticks, &mut self.motions);
            self.ticks = ticks;
        }
        for &Motion { first, is_a_pair, fade, push, noise } in &self.motions {
            let apply = |numbers: &mut [f64], own: usize, next: usize| {
                if is_a_pair {
                    numbers[own] += push * numbers[next];
                    numbers[next] *= fade;
                }
                numbers[own] *= fade;
            };
            if is_a_pair || fade != 1.0 {
                apply(mean, first, first + 1);
                (0..len)
                    .for_each(|row| apply(covariance, row * len + first, row * len + first + 1));
                (0..len).for_each(|column| {
                    apply(covariance, first * len + column, (first + 1) * len + column)
                });
            }
            let corner = first * len + first;
            covariance[corner] += noise[0];
            if is_a_pair {
                covariance[corner + 1] += noise[1];
                covariance[corner + len] = covariance[corner + 1];
                covariance[corner + len + 1] += noise[2];
            }
        }
    }

    /// Learns a reading that differs from the last forecast by `error`, where `variance` was predicted for the reading.
    pub fn learn(&mut self, error: f64, variance: f64) {
        let Belief { time, mean, covariance } = &mut self.belief;
        *time = Some(self.time);
        let (rows, precision) = (covariance.chunks_exact_mut(self.cross.len()), 1.0 / variance);
        for ((mean, row), &own) in mean.iter_mut().zip(rows).zip(&self.cross) {
            *mean += own * precision * error;
            row.iter_mut()
                .zip(&self.cross)
                .for_each(|(entry, &other)| *entry -= own * other * precision);
        }
    }

    /// Learns a reading whose `error` is a step in the level. The level moves by the error, and gains `freedom` in
    /// variance.
    pub fn learn_a_step(&mut self, error: f64, variance: f64, freedom: f64) {
        self.belief.mean[0] += error;
        self.belief.covariance[0] += freedom;
        self.cross[0] += freedom;
        self.learn(0.0, variance + freedom);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
