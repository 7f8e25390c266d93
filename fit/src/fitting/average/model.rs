//! From the mixture to a model.

use super::Average;
use super::extras::Extra;
use super::ladder::{self, Demands, MANY_KNOTS, Rung};
use super::monotone::is_monotone;
use super::noise::{self, Sample};
use super::probes::Probes;
use crate::error::{Error, Result};
use crate::fitting::rows::Rows;
use crate::fitting::transforms::Transforms;
use crate::model::basis::{Kind, MAX_WAVES, Waves};
use crate::model::{Column, Description, Posterior};
use crate::statistics::{mean, root_mean_square, sort_by_number, sorted};

/// A frame is tried for the model if it holds this share of the mixture. The user's own frame is always tried.
const LEAST_SHARE: f64 = 0.15;
/// When models are ranked by size, a transform counts as this many numbers, for its code, its time and its narrower
/// domain.
const NUMBERS_FOR_A_TRANSFORM: usize = 8;

/// The most knots for each reading. With this many, splines can pass through every reading and swell between them.
const KNOTS_FOR_A_READING: usize = 4;

/// A function that gives the mean, as the weights of a polynomial in this scaled input and for this scaled target.
type GivenMean<'a> = &'a dyn Fn(&Column, &Column) -> Result<Vec<f64>>;

/// What the user asks of the curve.
#[derive(Default)]
pub struct Wishes<'a> {
    /// Whether the curve must never turn back, whatever the readings do.
    pub is_monotone: bool,
    pub mean: Option<GivenMean<'a>>,
}

/// The mixture as one model, in one frame.
pub struct Projected {
    pub model: Description,
    /// The degree and the weights of the mean, if that is a polynomial.
    pub polynomial: Option<(usize, Vec<f64>)>,
    /// The raw inputs at which the curve is least certain, relative to the noise.
    pub least_certain: Vec<f64>,
    misfit: f64,
}

impl Average {
    /// Returns the smallest model that is near enough to the mixture, or else the nearest.
    pub fn project(&self, rows: &Rows, wishes: &Wishes) -> Result<Projected> {
        let share_of = |frame: &Transforms| {
            let own = self.mixture.parts.iter().filter(|part| part.form.frame.transforms == *frame);
            own.map(|part| part.share).sum::<f64>()
        };
        let heaviest = &self.mixture.parts[0].form;
        let frames = self.menu.transforms.iter().map(|(frame, _)| frame).enumerate().filter(
            |&(index, frame)| {
                index == 0
                    || heaviest.extras.is_empty()
                        && (*frame == heaviest.frame.transforms || share_of(frame) >= LEAST_SHARE)
            },
        );
        let rank = |(frame, it): &(&Transforms, Projected)| {
            let len = it.model.posterior.weight_count();
            let size = len * (len + 3) / 2 + NUMBERS_FOR_A_TRANSFORM * frame.count();
            (it.misfit.max(1.0), size)
        };
        let all = frames
            .filter_map(|(_, frame)| Some((frame, self.project_on(rows, frame, wishes).ok()?)));
        let best =
            all.min_by(|a, b| rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.cmp(&rank(b).1)));
        Ok(best.ok_or(Error::Undetermined)?.1)
    }

    fn project_on(&self, rows: &Rows, frame: &Transforms, wishes: &Wishes) -> Result<Projected> {
        let (inputs, target) = frame.columns(rows);
        let probes = Probes::new(&self.mixture, &self.noise(), &self.readings, &inputs, &target);
        crate::error::ensure(
            probes.is_inside.iter().filter(|&&it| it).count() > crate::model::basis::MAX_KNOTS,
            Error::Undetermined,
        )?;
        let waves = self.waves(&inputs).filter(|_| !wishes.is_monotone);
        let demands = Demands {
            circle: self.menu.circle.filter(|_| !wishes.is_monotone),
            direction: self
                .direction(&inputs, &target, wishes)
                .filter(|_| waves.is_none() && wishes.mean.is_none()),
            most_knots: (KNOTS_FOR_A_READING * self.readings.len())
                .min(self.readings.len().max(MANY_KNOTS)),
            may_bend: self.menu.may_bend && inputs.len() == 1 && self.menu.circle.is_none(),
            is_monotone_everywhere: wishes.is_monotone,
            mean: wishes.mean.map(|mean| mean(&inputs[0], &target)).transpose()?,
            waves,
        };
        let Rung { projection, misfit, degree } = ladder::climb(&probes, &demands)?;
        let (weights, basis) = (projection.weights()?, &projection.basis);
        let (knots, waves) = (basis.knots().to_vec(), basis.waves.clone());
        let posterior = match basis.kind {
            Kind::Monomials { degree, .. } => Posterior::Polynomial { degree, waves, weights },
            Kind::Splines { .. } if demands.direction.is_some() => {
                Posterior::Monotone { knots, weights }
            }
            Kind::Splines { .. } => Posterior::Spline { knots, waves, weights },
        };
        let uncertainty = probes.deviations.component_div(&probes.noises);
        let inside = (0..probes.len()).filter(|&probe| probes.is_inside[probe]);
        let least_certain =
            inside.max_by(|&a, &b| uncertainty[a].total_cmp(&uncertainty[b])).unwrap_or(0);
        let least_certain =
            inputs.iter().zip(&probes.inputs[least_certain]).map(|(it, &x)| it.raw(x)).collect();

        let mut model = Description::new(inputs, target, rows.len(), posterior);
        model.degrees_of_freedom = self.degrees_of_freedom();
        self.give_noise(&mut model, &projection.probed);
        model.validate().map_err(Error::UnusableFit)?;
        let polynomial =
            degree.map(|degree| (degree, projection.mean.as_slice()[..basis.trend_len()].to_vec()));
        Ok(Projected { model, polynomial, least_certain, misfit })
    }

    /// Gives the `model` its noise, which takes in whatever doubt the basis cannot express. With several inputs, that
    /// extra part is spread evenly.
    fn give_noise(&self, model: &mut Description, probed: &[(Vec<f64>, bool, f64, f64)]) {
        let noise = self.noise();
        let sample = |(x, is_inside, mean, with_the_rest): &(Vec<f64>, bool, f64, f64)| {
            let raw = Vec::from_iter(model.inputs.iter().zip(x).map(|(column, &x)| column.raw(x)));
            let own = noise.at(&raw) * self.mixture.spans.target.scale;
            let factor = with_the_rest * model.target.stretch(model.target.raw(*mean)) / own;
            let factor = if *is_inside && factor > 1.01 { factor } else { 1.0 };
            (Sample { inputs: x.clone(), mean: *mean, noise: own, is_inside: *is_inside }, factor)
        };
        let (mut samples, factors): (Vec<_>, Vec<_>) = probed.iter().map(sample).unzip();
        let at_readings = root_mean_square(
            factors.iter().copied().take(self.readings.len().min(super::probes::AT_READINGS)),
        );
        for (sample, factor) in samples.iter_mut().zip(factors) {
            sample.noise *= if model.inputs.len() == 1 { factor } else { at_readings };
        }
        noise::describe(model, &samples, noise.input);
    }

    /// Returns the heaviest form's cycles and harmonics, as the waves of a model with these inputs.
    fn waves(&self, inputs: &[Column]) -> Option<Waves> {
        let form = &self.mixture.parts[0].form;
        let cycles = form.extras.iter().filter_map(|extra| match *extra {
            Extra::Cycle { input, frequency } => Some((input, frequency)),
            _ => None,
        });
        let input = self
            .menu
            .circle
            .map(|circle| circle.input)
            .or(cycles.clone().next().map(|(input, _)| input))?;
        let along = cycles.filter(|&(own, _)| own == input).map(|(_, frequency)| frequency);
        let ratio = inputs[input].scale / form.frame.inputs[input].scale;
        let mut frequencies = sorted(along.chain(form.bends.harmonics()).map(|it| it * ratio));
        frequencies.dedup_by(|next, before| *next < *before * (1.0 + 1e-9));
        frequencies.truncate(MAX_WAVES);
        Some(Waves { input, frequencies })
    }

    /// Returns 1 if the readings rise in a model's scaled units and −1 if they fall, provided that they never turn back
    /// or that the user asks for a monotone curve.
    fn direction(&self, inputs: &[Column], target: &Column, wishes: &Wishes) -> Option<f64> {
        let [input] = inputs else { return None };
        let mut points = Vec::from_iter(
            self.readings
                .all
                .iter()
                .map(|it| (input.scaled(it.inputs[0]), target.scaled(it.target))),
        );
        sort_by_number(&mut points, |it| it.0);
        let middle = mean(points.iter().map(|point| point.0));
        let direction = points.iter().map(|(x, y)| (x - middle) * y).sum::<f64>().signum();
        let never_turns =
            !target.is_constant() && is_monotone(points.iter().map(|point| point.1), direction);
        (wishes.is_monotone || never_turns).then_some(direction)
    }
}
