//! Finding the candidates that matter. There are far too many to try them all, but the likely ones are neighbours.

use super::candidates::{Candidate, Candidates};
use super::evidence::Amplitude;
use super::shapes::Family;
use std::collections::BTreeMap;

/// The search stops at candidates whose log evidence is this far below the best. They have 0.2% of its weight.
const DEPTH: f64 = 6.0;
/// The multiplications that may go into the neighbours of likely candidates: about a tenth of a second.
const BUDGET: usize = 100_000_000;
/// The curve and its errors explain each other away, so they are scanned in turns.
const TURNS: usize = 2;
/// Every frame is scanned with the line, and with two smooth shapes that are this far apart in the list of shapes.
const SHAPES_APART: usize = 3;
/// Up to this cost, a candidate's neighbours include every law.
const CHEAP: usize = 100_000;

/// The amplitudes of each candidate that was tried, with the whole prior in their evidence.
pub type Tried = BTreeMap<Candidate, Vec<Amplitude>>;

pub struct Search<'s, 'a> {
    candidates: &'s mut Candidates<'a>,
    on_step: &'s mut dyn FnMut(),
    tried: Tried,
    scores: BTreeMap<Candidate, f64>,
    top_score: f64,
    /// The candidates whose neighbours have not been tried yet, each with its score.
    unexpanded: Vec<(f64, Candidate)>,
    spent: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(candidates: &'s mut Candidates<'a>, on_step: &'s mut dyn FnMut()) -> Self {
        Self {
            candidates,
            on_step,
            tried: Tried::new(),
            scores: BTreeMap::new(),
            top_score: f64::NEG_INFINITY,
            unexpanded: Vec::new(),
            spent: 0,
        }
    }

    /// Tries just enough candidates for a first guess at the curve.
    pub fn quickly(mut self) -> Tried {
        self.scan_forms(Candidate::default());
        self.tried
    }

    pub fn thoroughly(mut self) -> Tried {
        let mut errors = Candidate::default();
        for _ in 0..TURNS {
            self.scan_forms(errors);
            // A wander can pass for a bend or a cycle, so each stiffer form must also be tried with a wander.
            let is_smooth =
                |it: &Candidate| self.candidates.shapes[it.shape].family == Family::Smooth;
            let forms = [
                self.best(|it| it.shape == 0 && it.extras == 0),
                self.best(|it| is_smooth(it) && it.extras == 0),
                self.best(is_smooth),
            ];
            forms.into_iter().for_each(|form| self.scan_errors(form));
            errors = self.best(|_| true);
        }
        self.spent = 0;
        while let Some((score, next)) = self.take_best_unexpanded() {
            let is_worthwhile =
                score == self.top_score || self.spent < BUDGET && score > self.top_score - DEPTH;
            if !is_worthwhile {
                break;
            }
            self.neighbours(next).into_iter().for_each(|it| self.try_one(it));
            (self.on_step)();
        }
        self.tried
    }

    fn take_best_unexpanded(&mut self) -> Option<(f64, Candidate)> {
        let each = self.unexpanded.iter().enumerate();
        let (index, _) = each.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        Some(self.unexpanded.swap_remove(index))
    }

    fn best(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Candidate {
        let wanted = self.scores.iter().filter(|(it, _)| is_wanted(it));
        wanted.max_by(|a, b| a.1.total_cmp(b.1)).map_or(Candidate::default(), |(&it, _)| it)
    }

    fn try_one(&mut self, it: Candidate) {
        if self.scores.contains_key(&it) {
            return;
        }
        let Some(log_chance) = self.candidates.log_chance(it) else { return };
        self.spent += self.candidates.cost(it);
        // A candidate that cannot be solved only drops out.
        let mut amplitudes =
            self.candidates.solve(it, false).map_or(Vec::new(), |solved| solved.amplitudes);
        amplitudes.iter_mut().for_each(|amplitude| amplitude.log_evidence += log_chance);
        let top = amplitudes.iter().map(|it| it.log_evidence).fold(f64::NEG_INFINITY, f64::max);
        let score =
            top + libm::log(amplitudes.iter().map(|it| libm::exp(it.log_evidence - top)).sum());
        self.scores.insert(it, score);
        self.top_score = self.top_score.max(score);
        self.unexpanded.extend(score.is_finite().then_some((score, it)));
        self.tried.insert(it, amplitudes);
    }

    /// Tries every frame, every set of extras and every shape, with the law and the sharing of `errors`.
    fn scan_forms(&mut self, errors: Candidate) {
        let Candidates { extras, shapes, .. } = &self.candidates;
        let (frames, extras, shapes) = (self.candidates.frames().len(), extras.len(), shapes.len());
        let is_smooth = |&shape: &usize| self.candidates.shapes[shape].family == Family::Smooth;
        let some_shapes = Vec::from_iter(
            (0..shapes.min(2 * SHAPES_APART + 1)).step_by(SHAPES_APART).filter(is_smooth),
        );
        for (frame, extras) in
            (0..frames).map(|frame| (frame, 0)).chain((1..extras).map(|set| (0, set)))
        {
            some_shapes
                .iter()
                .for_each(|&shape| self.try_one(Candidate { frame, extras, shape, ..errors }));
            (self.on_step)();
        }
        let best = self
            .best(|it| (it.law, it.ratio, it.memory) == (errors.law, errors.ratio, errors.memory));
        for (frame, extras) in [(0, 0), (best.frame, best.extras)] {
            (0..shapes)
                .for_each(|shape| self.try_one(Candidate { frame, extras, shape, ..errors }));
        }
    }

    /// Tries every law, and then a spread of sharings, with the frame, the extras and the shape of `form`.
    fn scan_errors(&mut self, form: Candidate) {
        (0..self.candidates.laws.len()).for_each(|law| self.try_one(Candidate { law, ..form }));
        let best = self
            .best(|it| (it.frame, it.extras, it.shape) == (form.frame, form.extras, form.shape));
        let [ratios, memories] = self.candidates.sharings.counts();
        for (ratio, memory) in
            (0..ratios).step_by(2).flat_map(|ratio| (0..memories).map(move |it| (ratio, it)))
        {
            // A misfit can pass for a noise that varies, so the constant law is tried again.
            [best.law, 0]
                .into_iter()
                .for_each(|law| self.try_one(Candidate { law, ratio, memory, ..form }));
        }
        (self.on_step)();
    }

    fn neighbours(&self, it: Candidate) -> Vec<Candidate> {
        let near = |index: usize| [index.wrapping_sub(1), index, index + 1, 0];
        let is_cheap = self.candidates.cost(it) <= CHEAP;
        let frames = self.candidates.frames().len();
        let laws = (0..self.candidates.laws.len())
            .filter(|law| is_cheap || near(it.law).contains(law) || it.law == 0 && law % 3 == 0);
        let mut neighbours = Vec::from_iter(laws.map(|law| Candidate { law, ..it }));
        neighbours.extend((0..frames).map(|frame| Candidate { frame, ..it }));
        neighbours.extend((0..self.candidates.shapes.len()).map(|shape| Candidate { shape, ..it }));
        neighbours.extend(near(it.extras).map(|extras| Candidate { extras, ..it }));
        for ratio in near(it.ratio).into_iter().chain([it.ratio + 3]) {
            neighbours.extend(near(it.memory).map(|memory| Candidate { ratio, memory, ..it }));
        }
        neighbours
    }
}
