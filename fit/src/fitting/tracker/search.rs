//! Which terms a log supports. Each term is added, taken out or exchanged in turn, and a change stays if it raises the
//! likelihood by more than its price.

use super::likelihood::{Sample, Scored};
use crate::model::tracking::{Cycle, Disturbance, Terms};
use crate::spectrum::{Peak, peaks};

/// What a tuned number must add to the log likelihood. Chance adds that much to about one log in 300.
const PRICE_OF_A_NUMBER: f64 = 3.5;
/// What a weight must add to the log likelihood. It is low because a weight's vague prior charges most of the price.
const PRICE_OF_A_WEIGHT: f64 = 0.5;
/// The peaks of the periodogram that are tried as a cycle.
const PEAKS: usize = 2;
/// Factors on the sizes of the terms that move at random. Such terms follow most of a slow cycle, so cycles are also
/// sought in the errors of stiffer terms.
const STIFFER: [f64; 2] = [1.0, 0.03];
/// With more inputs, their products are too many to try.
const MOST_MULTIPLIED: usize = 4;

/// A change to the terms, given as the sets of terms from which a climb may start. It is empty if it does not apply.
type Change = Vec<Terms>;

pub struct Search<'a> {
    pub sample: Sample<'a>,
    /// All the good rows, whose errors show the cycles.
    pub all: Sample<'a>,
    pub best: Scored,
}

impl Search<'_> {
    /// Tries every change once, and returns whether any has stayed. Cycles come before the terms that could mimic them.
    pub fn sweep(&mut self, on_step: &mut dyn FnMut()) -> bool {
        let kinds: [fn(&Self) -> Vec<Change>; 9] = [
            Self::curves,
            Self::new_cycles,
            Self::trends,
            Self::new_cycles,
            Self::other_cycles,
            Self::disturbances,
            Self::drifts,
            Self::curves,
            Self::removals,
        ];
        let mut has_changed = false;
        for kind in kinds {
            // After a change is kept, the changes of that kind are tried again from the new terms.
            loop {
                let changes = kind(self).into_iter().inspect(|_| on_step());
                let tried = changes.filter_map(|change| self.attempt(change));
                let Some(best) = self.worthiest(tried) else { break };
                (self.best, has_changed) = (best, true);
            }
        }
        has_changed
    }

    /// Climbs from a change's likeliest start, and returns the result if it is worth more than the present terms.
    fn attempt(&self, change: Change) -> Option<Scored> {
        let start = self.worthiest(change.into_iter().map(|terms| self.sample.score(terms)))?;
        // The margin keeps two equal sets of terms from taking turns.
        let to_beat = self.worth(&self.best) + self.price(&start.terms) + PRICE_OF_A_WEIGHT / 2.0;
        Some(self.sample.climb(start, to_beat)).filter(|top| top.log_likelihood > to_beat)
    }

    fn worthiest(&self, all: impl Iterator<Item = Scored>) -> Option<Scored> {
        all.max_by(|a, b| self.worth(a).total_cmp(&self.worth(b)))
    }

    fn worth(&self, scored: &Scored) -> f64 {
        scored.log_likelihood - self.price(&scored.terms)
    }

    fn price(&self, terms: &Terms) -> f64 {
        let drifts = [terms.wander, terms.trend, terms.ageing]
            .into_iter()
            .flatten()
            .filter(|&drift| drift > 0.0);
        let changing = terms.cycles.iter().filter(|cycle| cycle.lengthscale.is_some());
        let numbers = drifts.count()
            + 2 * terms.disturbance.iter().len()
            + terms.cycles.len()
            + changing.count();
        // A cycle is the best of about as many frequencies as there are rows.
        let of_periods = terms.cycles.len() as f64 * libm::log(self.all.len() as f64);
        PRICE_OF_A_NUMBER * numbers as f64 + PRICE_OF_A_WEIGHT * terms.len() as f64 + of_periods
    }

    fn changed(&self, change: impl FnOnce(&mut Terms)) -> Terms {
        let mut terms = self.best.terms.clone();
        change(&mut terms);
        terms
    }

    /// Returns starts with the term that `add` adds. A new term may take over from the noise and the drifts, so most of
    /// the starts make those smaller.
    fn beside_less(&self, add: impl Fn(&mut Terms)) -> Change {
        let error = self.best.error;
        let starts = [
            (1.0, None),
            (0.3, None),
            (0.3, Some(0.5 * error)),
            (0.03, Some(0.5 * error)),
            (0.1, Some(0.1 * error)),
        ];
        let start = |(share, noise): (f64, Option<f64>)| {
            self.changed(|terms| {
                shrink(terms, share);
                terms.noise = noise.unwrap_or(terms.noise);
                add(terms);
            })
        };
        starts.map(start).into()
    }

    /// Returns the starts of [`beside_less`](Self::beside_less) for each of the `values` that `set` may give a term.
    fn for_each_of<T: Copy>(
        &self,
        values: impl IntoIterator<Item = T>,
        set: impl Fn(&mut Terms, T),
    ) -> Change {
        values.into_iter().flat_map(|value| self.beside_less(|terms| set(terms, value))).collect()
    }

    /// Returns drifts that add up to one error in 1, 10, 100 and so on gaps, if they grow with this
    /// `power` of the time.
    fn drift_sizes(&self, power: f64) -> impl Iterator<Item = f64> + use<> {
        let (error, all_gaps) = (self.best.error, self.sample.log.all_gaps());
        (0..)
            .map(|decade| 10_f64.powi(decade))
            .take_while(move |&gaps| gaps < 3.0 * all_gaps)
            .map(move |gaps| error / libm::pow(gaps, power))
    }

    fn trends(&self) -> Vec<Change> {
        let straight = self.beside_less(|terms| terms.trend = Some(0.0));
        let bending = self.for_each_of(self.drift_sizes(1.5), |terms, it| terms.trend = Some(it));
        match self.best.terms.trend {
            None => vec![straight, bending],
            Some(0.0) => vec![bending],
            Some(_) => Vec::new(),
        }
    }

    fn drifts(&self) -> Vec<Change> {
        let Terms { wander, ageing, curve, .. } = &self.best.terms;
        let of = |set: fn(&mut Terms, f64)| self.for_each_of(self.drift_sizes(0.5), set);
        let wandering = wander.is_none().then(|| of(|terms, it| terms.wander = Some(it)));
        let may_age = ageing.is_none() && !curve.is_empty();
        let ageing = may_age.then(|| of(|terms, it| terms.ageing = Some(it)));
        wandering.into_iter().chain(ageing).collect()
    }

    fn disturbances(&self) -> Vec<Change> {
        let (error, log) = (self.best.error, self.sample.log);
        let starts = |is_smooth: bool| {
            let lengths = [2.0_f64, 10.0, 50.0, 250.0]
                .into_iter()
                .filter(|gaps| gaps * f64::from(log.gap) < log.span() / 5.0);
            let each = lengths.flat_map(|gaps| {
                [0.5, 0.4 * gaps.sqrt()].map(|share| (share * error, gaps * f64::from(log.gap)))
            });
            let all = each.map(|(size, lengthscale)| Disturbance { size, lengthscale, is_smooth });
            self.for_each_of(all, |terms, it| terms.disturbance = Some(it))
        };
        match self.best.terms.disturbance {
            None => vec![starts(false), starts(true)],
            Some(it) => {
                let lengthscale = it.lengthscale * if it.is_smooth { 3.0 } else { 0.3 };
                let other = Some(Disturbance { is_smooth: !it.is_smooth, lengthscale, ..it });
                vec![vec![self.changed(|terms| terms.disturbance = other)]]
            }
        }
    }

    /// Returns the change that adds one term to the curve: an input, or one of the curve's terms times an input.
    fn curves(&self) -> Vec<Change> {
        let (curve, inputs) = (&self.best.terms.curve, self.sample.log.inputs.len() - 1);
        let mut further = Vec::new();
        for (lower, input) in curve
            .iter()
            .chain([&vec![0; inputs]])
            .flat_map(|lower| (0..inputs).map(move |it| (lower, it)))
        {
            let mut powers = lower.clone();
            powers[input] += 1;
            let degree: u8 = powers.iter().sum();
            let is_simple = degree == powers[input] || degree == 2 && inputs <= MOST_MULTIPLIED;
            if is_simple
                && degree <= Terms::HIGHEST_POWER
                && !curve.contains(&powers)
                && !further.contains(&powers)
            {
                further.push(powers);
            }
        }
        let starts = further.into_iter().filter(|_| curve.len() < Terms::MOST_WEIGHTS);
        vec![starts.map(|powers| self.changed(|terms| terms.curve.push(powers))).collect()]
    }

    fn new_cycles(&self) -> Vec<Change> {
        let log = self.sample.log;
        let mut found = Vec::<Peak>::new();
        for share in
            STIFFER.into_iter().filter(|_| self.best.terms.cycles.len() < Terms::MOST_CYCLES)
        {
            let mut errors = Vec::new();
            self.all.run(&self.changed(|terms| shrink(terms, share)), |place, error, variance| {
                errors.push((log.row(place).0, error / variance.sqrt()));
            });
            // White errors give peaks whose power is about the logarithm of their number. Far lower ones are not worth a climb.
            let count = errors.len() as f64;
            let stands_out =
                |peak: &Peak| peak.amplitude.powi(2) * count / 4.0 > libm::log(count) - 1.0;
            let highest =
                peaks(&errors, [2.05 * log.short_gap, log.span() / 2.0]).into_iter().take(PEAKS);
            for peak in highest.filter(stands_out) {
                let cycles_apart =
                    |other: &Peak| (log.span() / other.period - log.span() / peak.period).abs();
                found.extend(found.iter().all(|other| cycles_apart(other) > 0.5).then_some(peak));
            }
        }
        let starts = |Peak { period, amplitude }: Peak| {
            // The other terms have followed a part of the cycle, so the errors show only the rest.
            let sizes = [1.0, 4.0, 16.0].map(|factor| factor * amplitude * self.best.error);
            let cycles = sizes.map(|size| Cycle { period, harmonics: 1, size, lengthscale: None });
            self.for_each_of(cycles, |terms, cycle| terms.cycles.push(cycle))
        };
        found.into_iter().map(starts).collect()
    }

    fn other_cycles(&self) -> Vec<Change> {
        let log = self.sample.log;
        let mut changes = Vec::new();
        for (index, &own) in self.best.terms.cycles.iter().enumerate() {
            // The peak may have been a harmonic of a longer cycle, which then replaces the other cycles
            // that are its harmonics.
            let shaped = |times: usize, harmonics: usize| {
                let cycle = Cycle { period: own.period * times as f64, harmonics, ..own };
                let is_its_harmonic = |other: &Cycle| {
                    let ratio = cycle.period / other.period;
                    (ratio - ratio.round()).abs() < cycle.period / log.span()
                        && ratio.round() <= harmonics as f64
                };
                let is_resolved = cycle.period > 2.0 * log.short_gap * harmonics as f64
                    && cycle.period <= log.span() / 2.0;
                let starts = self.beside_less(|terms| {
                    terms.cycles.remove(index);
                    terms.cycles.retain(|other| !is_its_harmonic(other));
                    terms.cycles.push(cycle);
                });
                starts.into_iter().take(if is_resolved { 2 } else { 0 })
            };
            let others = (1..=Terms::MOST_HARMONICS).filter(|&count| count != own.harmonics);
            changes.push(others.flat_map(|count| shaped(1, count)).collect());
            let longer =
                |times| (times..=Terms::MOST_HARMONICS).flat_map(move |count| shaped(times, count));
            changes.push([2, 3].into_iter().flat_map(longer).collect());
            let lengthscales = match own.lengthscale {
                Some(_) => vec![None],
                None => [0.1, 1.0, 10.0]
                    .map(|share| Some((share * log.span()).max(2.0 * own.period)))
                    .into(),
            };
            changes.push(
                self.for_each_of(lengthscales, |terms, it| terms.cycles[index].lengthscale = it),
            );
        }
        changes
    }

    fn removals(&self) -> Vec<Change> {
        let (now, error) = (&self.best.terms, self.best.error);
        let mut without = vec![
            self.changed(|terms| terms.wander = None),
            self.changed(|terms| terms.trend = None),
            self.changed(|terms| terms.trend = terms.trend.and(Some(0.0))),
            self.changed(|terms| terms.disturbance = None),
            self.changed(|terms| terms.ageing = None),
        ];
        without.extend(
            (0..now.cycles.len()).map(|index| self.changed(|terms| _ = terms.cycles.remove(index))),
        );
        without.retain(|terms| terms != now);
        // The remaining terms must take over, so they also start with a larger noise or a level that wanders more.
        let starts = |terms: Terms| {
            let wanders = |drift| Terms { wander: terms.wander.and(Some(drift)), ..terms.clone() };
            let mut starts = Vec::from_iter(
                self.drift_sizes(0.5).filter(|_| terms.wander.is_some()).map(wanders),
            );
            starts.extend([Terms { noise: error, ..terms.clone() }, terms]);
            starts
        };
        let mut changes = Vec::from_iter(without.into_iter().map(starts));

        // A term of the curve stays while a higher one builds on it.
        let is_highest = |&index: &usize| {
            let builds_on_it = |other: &&Vec<u8>| {
                other.iter().zip(&now.curve[index]).all(|(other, own)| other >= own)
            };
            now.curve.iter().filter(builds_on_it).count() == 1
        };
        let lower = |index| {
            self.changed(|terms| {
                terms.curve.remove(index);
                terms.ageing = terms.ageing.filter(|_| !terms.curve.is_empty());
            })
        };
        changes.push((0..now.curve.len()).filter(is_highest).map(lower).collect());
        changes
    }
}

/// Multiplies the size of all that moves at random.
fn shrink(terms: &mut Terms, share: f64) {
    let sizes = terms.disturbance.iter_mut().map(|it| &mut it.size);
    let drifts = [&mut terms.wander, &mut terms.trend, &mut terms.ageing].into_iter().flatten();
    drifts.chain(sizes).for_each(|size| *size *= share);
}
