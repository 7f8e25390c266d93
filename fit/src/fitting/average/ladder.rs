//! The smallest basis that can stand for the mixture: polynomials of rising degree, and then ever finer splines.

use super::monotone::{is_monotone, nearest_monotone};
use super::probes::Probes;
use super::projection::{Mean, Projection, Projector, tolerances};
use super::shapes::chebyshev;
use crate::error::{Error, Result};
use crate::fitting::rows::Circle;
use crate::model::basis::{Basis, KNOT_COUNTS, Waves};
use crate::statistics::{extent, sort_by_number};
use nalgebra::DVector;

/// The highest degree that is tried. In one input, a higher degree runs wild beyond the rows, where splines go straight
/// on.
const HIGHEST_DEGREE: usize = 6;
/// The rounds in which knots move to where the splines miss.
const KNOT_ROUNDS: usize = 5;
/// When knots are moved, a smaller miss counts as this large, so that it frees no more knots.
const SMALL_MISS: f64 = 0.3;
/// Two knots are placed beyond an end only if at least this many probes lie there.
const LEAST_BEYOND: usize = 4;
/// Where no basis is near enough, a larger basis must be this many times nearer to be worth its size.
const WORTH_GROWING: f64 = 1.4;
/// More knots than this take many kilobytes.
pub const MANY_KNOTS: usize = 32;
/// More than `MANY_KNOTS` are tried only if the best misfit is still this large. The band makes up for a smaller one.
const WORTH_MANY_KNOTS: f64 = 2.5;
/// A polynomial of two inputs is thinned out until it has this many terms, with which its unit fits an Uno's budget.
const FEW_TERMS: usize = 15;
/// The numbers of a circle's waves that are tried.
const WAVE_COUNTS: [usize; 9] = [1, 2, 3, 4, 6, 8, 12, 16, 24];

/// What the curve must be, besides being near to the mixture.
#[derive(Clone, Default)]
pub struct Demands {
    pub waves: Option<Waves>,
    pub circle: Option<Circle>,
    pub most_knots: usize,
    /// Whether the band must allow for a bend, however straight the mean is.
    pub may_bend: bool,
    /// 1 if the curve may only rise within the rows, and −1 if it may only fall.
    pub direction: Option<f64>,
    /// Whether the direction holds beyond the rows too.
    pub is_monotone_everywhere: bool,
    /// The weights of a polynomial that is to be the mean, in place of the mixture's.
    pub mean: Option<Vec<f64>>,
}

/// A projection, and how far it is from the mixture. Up to 1 is near enough.
pub struct Rung {
    pub projection: Projection,
    pub misfit: f64,
    /// The degree of the mean, if that is a polynomial. The band may need a higher one.
    pub degree: Option<usize>,
}

struct Ladder<'a> {
    probes: &'a Probes,
    demands: &'a Demands,
    best: Option<Rung>,
}

pub fn climb(probes: &Probes, demands: &Demands) -> Result<Rung> {
    let mut ladder = Ladder { probes, demands, best: None };
    if let Some(waves) = demands.waves.as_ref().filter(|_| demands.circle.is_some()) {
        let sorted = ladder.strongest_first(waves)?;
        for count in WAVE_COUNTS {
            let frequencies = sorted.iter().copied().take(count).collect();
            ladder.polynomials(Some(&Waves { frequencies, ..*waves }))?;
        }
    } else {
        ladder.polynomials(demands.waves.as_ref())?;
        if probes.inputs[0].len() == 1 && demands.mean.is_none() {
            ladder.splines()?;
        }
        if probes.inputs[0].len() == 2 && demands.mean.is_none() {
            ladder.thin_out()?;
        }
    }
    ladder.best.ok_or(Error::Undetermined)
}

impl Ladder<'_> {
    fn is_done(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.misfit <= 1.0)
    }

    fn offer(&mut self, projection: Projection, of_the_mean: f64, degree: Option<usize>) {
        let misfit = projection.misfit.max(of_the_mean);
        if misfit <= 1.0
            || self.best.as_ref().is_none_or(|best| misfit * WORTH_GROWING < best.misfit)
        {
            self.best = Some(Rung { projection, misfit, degree });
        }
    }

    fn projector<'b>(&self, probes: &'b Probes, basis: &'b Basis) -> Result<Projector<'b>> {
        Projector::new(probes, basis, Circle::free_terms(self.demands.circle, basis).collect())
    }

    /// Tries polynomials of rising degree. The mean keeps the lowest degree that is near enough, so that a line stays a
    /// line however far it is followed.
    fn polynomials(&mut self, waves: Option<&Waves>) -> Result<()> {
        let (probes, demands) = (self.probes, self.demands);
        let inputs = probes.inputs[0].len();
        let (mut kept, lowest) =
            (None::<(Basis, Mean, usize)>, demands.mean.as_ref().map_or(1, |it| it.len() - 1));
        for degree in lowest..=Basis::highest_degree(inputs).min(HIGHEST_DEGREE) {
            if self.is_done() {
                break;
            }
            let basis = Basis::monomials(inputs, degree)?.with_waves(waves)?;
            let projector = self.projector(probes, &basis)?;
            let (mean, misfit, mean_degree) = match &kept {
                Some((lower, mean, degree)) => (widened(mean, lower, &basis), 0.0, *degree),
                None => {
                    let given = |weights: &mut DVector<f64>| {
                        demands.mean.iter().for_each(|it| weights.copy_from_slice(it))
                    };
                    let mean = projector.nearest(&probes.means, given);
                    let misfit = if demands.mean.is_some() {
                        0.0
                    } else {
                        worst(&misses(probes, &mean, &probes.means))
                    };
                    (mean, misfit, degree)
                }
            };
            let inside =
                mean.values.iter().zip(&probes.is_inside).filter(|it| *it.1).map(|it| *it.0);
            let is_in_order =
                demands.direction.is_none_or(|direction| is_monotone(inside, direction));
            if is_in_order && (mean_degree == 1 || !demands.is_monotone_everywhere) {
                let tail = tail(probes, degree).filter(|_| degree > 1 && demands.circle.is_none());
                if degree > 1 || !demands.may_bend {
                    self.offer(projector.around(&mean, tail.as_slice()), misfit, Some(mean_degree));
                }
                kept = kept.or((misfit <= 1.0).then(|| (basis.clone(), mean, degree)));
            }
        }
        Ok(())
    }

    /// Drops the highest terms that the best polynomial can do without. One input often needs a far higher degree than
    /// the other, and the band's numbers grow with the square of the number of terms.
    ///
    /// It first drops the terms that cost nothing, and only then those that cost a misfit too small to be worth their
    /// size.
    fn thin_out(&mut self) -> Result<()> {
        let Some(best) = self.best.as_mut() else { return Ok(()) };
        let basis = best.projection.basis.clone();
        let misfits = [1.0, WORTH_GROWING].map(|least| best.misfit.max(least));
        let (exponents, mut free) = (basis.exponents(), Vec::from_iter(0..basis.len));
        let degree_of = |term: &usize| exponents.get(*term).map_or(0, |it| it.iter().sum::<i32>());
        let highest_first = |allowed| (0..exponents.len()).rev().map(move |term| (term, allowed));
        for (term, allowed) in misfits.into_iter().flat_map(highest_first) {
            // A term stays while a multiple of it does, since each term is computed from a lower one.
            let is_a_multiple =
                |other: &Vec<i32>| other.iter().zip(&exponents[term]).all(|(a, b)| a >= b);
            let mut later =
                free.iter().filter(|&&it| it > term).filter_map(|&it| exponents.get(it));
            if free.len() <= FEW_TERMS || !free.contains(&term) || later.any(is_a_multiple) {
                continue;
            }
            let fewer = Vec::from_iter(free.iter().copied().filter(|&it| it != term));
            let of_the_mean =
                fewer.iter().copied().filter(|it| Some(degree_of(it) as usize) <= best.degree);
            let mean = Projector::new(self.probes, &basis, of_the_mean.collect())?
                .nearest(&self.probes.means, |_| {});
            if worst(&misses(self.probes, &mean, &self.probes.means)) > allowed {
                continue;
            }
            let projection = Projector::new(self.probes, &basis, fewer.clone())?.around(&mean, &[]);
            if projection.misfit <= allowed {
                (best.projection, free) = (projection, fewer);
            }
        }
        Ok(())
    }

    /// Tries splines with ever more knots. Two knots lie beyond each end of the rows. Beyond those knots, splines go
    /// straight on and have a doubt of their own.
    fn splines(&mut self) -> Result<()> {
        let (probes, direction) = (self.probes, self.demands.direction);
        let wanted = direction.map_or(probes.means.clone(), |it| {
            nearest_monotone(&probes.means, &tolerances(probes), it)
        });
        let first = probes.is_inside.iter().position(|&it| it).unwrap_or(0);
        let (last, end) =
            (probes.is_inside.iter().rposition(|&it| it).unwrap_or(0), probes.len() - 1);
        // A transform's domain may end with the rows.
        let below = if first >= LEAST_BEYOND { vec![0, first / 2] } else { Vec::new() };
        let above = if end - last >= LEAST_BEYOND {
            vec![(last + end).div_ceil(2), end]
        } else {
            Vec::new()
        };
        for count in KNOT_COUNTS
            .into_iter()
            .filter(|&count| count <= self.demands.most_knots.max(KNOT_COUNTS[1]))
        {
            if count > MANY_KNOTS
                && self.best.as_ref().is_some_and(|best| best.misfit < WORTH_MANY_KNOTS)
            {
                break;
            }
            // At first the knots are equally many probes apart, so they are dense where the readings are.
            let mut densities = vec![1.0; last - first];
            for _ in 0..KNOT_ROUNDS {
                if self.is_done() {
                    return Ok(());
                }
                let inner = knots_among(&densities, count - below.len() - above.len());
                let at = below
                    .iter()
                    .copied()
                    .chain(inner.iter().map(|probe| first + probe))
                    .chain(above.iter().copied());
                let basis =
                    Basis::splines(&Vec::from_iter(at.map(|probe| probes.inputs[probe][0])))?;
                let basis = basis.with_waves(self.demands.waves.as_ref())?;
                let projector = self.projector(probes, &basis)?;
                // Weights that rise give a curve that rises everywhere.
                let mean = projector.nearest(&wanted, |weights| {
                    if let Some(direction) = direction {
                        *weights =
                            nearest_monotone(weights, &projector.weight_tolerances(), direction);
                    }
                });
                let ends = [(&below, 0), (&above, count - 1)]
                    .into_iter()
                    .filter(|(knots, _)| !knots.is_empty());
                let (tails, misses) = (
                    Vec::from_iter(ends.map(|(_, term)| projector.term(term))),
                    misses(probes, &mean, &wanted),
                );
                self.offer(projector.around(&mean, &tails), worst(&misses), None);
                // A cubic's error goes with the fourth power of its width.
                for pair in inner.windows(2) {
                    let miss = worst(&misses[first + pair[0]..=first + pair[1]]).max(SMALL_MISS);
                    densities[pair[0]..pair[1]]
                        .fill(libm::pow(miss, 0.25) / (pair[1] - pair[0]) as f64);
                }
            }
        }
        Ok(())
    }

    /// Returns the frequencies, sorted by how much each adds to the mean and the band.
    fn strongest_first(&self, waves: &Waves) -> Result<Vec<f64>> {
        let basis = Basis::monomials(self.probes.inputs[0].len(), 1)?.with_waves(Some(waves))?;
        let projector = self.projector(self.probes, &basis)?;
        let curves =
            self.probes.doubts.column_iter().map(DVector::from).chain([self.probes.means.clone()]);
        let squares: DVector<f64> =
            curves.map(|it| projector.nearest(&it, |_| {}).weights.map(|it| it * it)).sum();
        let powers =
            squares.as_slice()[basis.trend_len()..].chunks(2).map(|pair| pair[0] + pair[1]);
        let mut sorted = Vec::from_iter(powers.zip(waves.frequencies.iter().copied()));
        sort_by_number(&mut sorted, |it| -it.0);
        Ok(sorted.into_iter().map(|(_, frequency)| frequency).collect())
    }
}

/// Returns, at the probes, Chebyshev's polynomial of this degree over the fitted range of a lone input. No other
/// polynomial of that degree is as small within the range for its size beyond.
fn tail(probes: &Probes, degree: usize) -> Option<DVector<f64>> {
    let places = || probes.inputs.iter().map(|x| x[0]);
    let (low, high) = extent(places().zip(&probes.is_inside).filter(|it| *it.1).map(|it| it.0));
    let at = |x: f64| chebyshev((2.0 * x - low - high) / (high - low), false)[degree];
    (probes.inputs[0].len() == 1).then(|| DVector::from_iterator(probes.len(), places().map(at)))
}

/// Returns how far a mean is from the `wanted` values at each probe, in units of the tolerance there.
fn misses(probes: &Probes, mean: &Mean, wanted: &DVector<f64>) -> Vec<f64> {
    (&mean.values - wanted)
        .component_div(&tolerances(probes))
        .iter()
        .enumerate()
        .map(|(probe, miss)| probes.weighed(probe, miss.abs()))
        .collect()
}

fn worst(misses: &[f64]) -> f64 {
    misses.iter().copied().fold(0.0, f64::max)
}

/// Returns a `mean` on a basis of a `higher` degree, whose new terms come before the waves.
fn widened(mean: &Mean, lower: &Basis, higher: &Basis) -> Mean {
    let weights = mean.weights.clone().insert_rows(lower.trend_len(), higher.len - lower.len, 0.0);
    Mean { weights, values: mean.values.clone() }
}

/// Returns the indices of `count` probes, such that the `densities` between each and the next have about equal sums.
fn knots_among(densities: &[f64], count: usize) -> Vec<usize> {
    let (total, last) = (densities.iter().sum::<f64>(), densities.len());
    let (mut knots, mut probe, mut reached) = (vec![0], 0, 0.0);
    for knot in 1..count - 1 {
        let (wanted, furthest) =
            (total * knot as f64 / (count - 1) as f64, last - (count - 1 - knot));
        while probe == knots[knot - 1]
            || probe < furthest && reached + densities[probe] / 2.0 < wanted
        {
            (reached, probe) = (reached + densities[probe], probe + 1);
        }
        knots.push(probe);
    }
    knots.push(last);
    knots
}
