//! The search for a placement under which two surfaces agree everywhere.
//!
//! Samples cannot tell which of a symmetric part's poses puts its one small mark in the right place.
//! So each spot that fails a full check is kept as a witness, and later poses must pass on it first.

use crate::measure::{Deviation, Rule};
use crate::place::{Effort, Fit, Guess, Overlay, Placement, Side, Sizing, promising, refine};
use crate::surface::{Spot, Surface};

/// Spreads that differ by less than this share may differ by faceting alone.
const SAME_SIZE: f64 = 0.02;

/// Spreads that differ by less than this share may be those of revisions at one scale.
const LIKE_SIZE: f64 = 0.25;

/// Facets narrow a shape's spread along an axis by less than this share of their sag.
const SAG_IN_SPREAD: f32 = 0.6;

/// They also take area from small, round features, which shifts the spreads by up to this, in radii.
const UNEVEN: f32 = 0.004;

/// The most full checks that may fail before the search gives up.
const MOST_WITNESSES: usize = 32;

/// A probe further off than this, after a rough fit, is beyond any faceting.
const HOPELESS: f32 = 0.05;

/// A rough fit with this share of its probes exact has settled on faces that the models share.
const SETTLED: f32 = 0.6;

/// With this share exact, no finer fit and no other scale can do better.
const NEARLY_ALL: f32 = 0.95;

/// A rough fit of this cost is not worth refining.
const UNLIKE: f32 = 0.5;

/// The most misfit that a revision shows where it truly lies.
const REVISION: f32 = 0.045;

/// The state of the search for one pair.
pub struct Search<'a> {
    centred: Overlay<'a>,
    rule: Rule,
    tried: Vec<Placement>,
    least_misfit: f32,
    /// Whether the two are so alike in area and moments that they may well be copies.
    is_thorough: bool,
    fits: Vec<Fit<'a>>,
    witnesses: Vec<(Side, Spot)>,
}

type Proof<'a> = (Overlay<'a>, Deviation);

impl<'a> Search<'a> {
    pub fn new(centred: Overlay<'a>, rule: Rule) -> Self {
        let (tried, fits, witnesses) = (Vec::new(), Vec::new(), Vec::new());
        Self { centred, rule, tried, least_misfit: f32::MAX, is_thorough: false, fits, witnesses }
    }

    /// A placement that obeys the rule everywhere: a rigid one if there is one, and a mirroring one
    /// only if there is no other.
    pub fn exact(&mut self) -> Option<Proof<'a>> {
        let Overlay { from, onto, .. } = self.centred;
        rayon::join(|| (from.tree(), from.samples()), || (onto.tree(), onto.samples()));
        let areas = self.centred.area_ratio();
        let moments = (from.axes().moments - onto.axes().moments).abs().max_element();
        self.is_thorough =
            (areas.ln().abs() as f32).max(3.0 * moments) < 0.02 + 4.0 * self.rule.flat;
        self.exact_if(false).or_else(|| self.exact_if(true))
    }

    /// The best of the placements that [`Self::exact`] tried.
    pub fn closest(&self) -> Fit<'a> {
        // Mirroring or scaling has to earn its place.
        let cost = |fit: &Fit| {
            let liberties = [fit.overlay.placement.mirrors(), fit.sizing == Sizing::Free];
            liberties
                .into_iter()
                .fold(fit.cost + 0.002, |cost, is_taken| cost * if is_taken { 1.4 } else { 1.0 })
        };
        match self.fits.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))) {
            None => refine(self.centred, Sizing::Kept, Effort::ROUGH, self.rule.noise, &[]),
            Some(best) if best.exact > SETTLED || best.cost > UNLIKE => *best,
            Some(best) => refine(best.overlay, best.sizing, Effort::FINE, self.rule.noise, &[]),
        }
    }

    fn exact_if(&mut self, mirrored: bool) -> Option<Proof<'a>> {
        let first = self.fits.len();
        let guesses = match (self.is_thorough, mirrored) {
            (true, _) => &[Guess::Landmarks, Guess::Axes, Guess::Spin][..],
            (false, false) => &[Guess::Axes, Guess::Spin, Guess::Shared],
            (false, true) => &[Guess::Axes, Guess::Shared],
        };
        for &guess in guesses {
            let starts = self.starts(guess, mirrored);
            // A large addition makes the true placement look worse than one that spreads it about.
            let best =
                if guess == Guess::Shared { &mut { REVISION } } else { &mut self.least_misfit };
            for start in promising(starts, best, self.is_thorough) {
                let sizing = if self.is_resized(&start) { Sizing::Free } else { Sizing::Kept };
                let fit = refine(start, sizing, Effort::ROUGH, self.rule.noise, &[]);
                if let Some(proof) = self.attempt(fit) {
                    return Some(proof);
                }
            }
        }
        // A copy scaled by a percent or two was started at its true size.
        let hopeless = HOPELESS + self.rule.flat;
        let is_close = |fit: &Fit| {
            fit.sizing == Sizing::Kept && fit.worst < hopeless && fit.exact < NEARLY_ALL
        };
        let close: Vec<Fit> = self.fits[first..].iter().copied().filter(is_close).collect();
        close.into_iter().find_map(|fit| {
            let fit = refine(fit.overlay, Sizing::Free, Effort::ROUGH, self.rule.noise, &[]);
            if self.is_resized(&fit.overlay) { self.attempt(fit) } else { None }
        })
    }

    /// The placements of one kind that have not been tried.
    fn starts(&mut self, guess: Guess, mirrored: bool) -> Vec<Overlay<'a>> {
        let change = self.centred.growth().ln().abs() - 2.0 * f64::from(self.rule.flat);
        let rigid = (change < LIKE_SIZE).then(|| self.centred.true_to_size());
        let resized = (change > SAME_SIZE).then_some(self.centred);
        let stored = rigid.filter(|_| self.tried.is_empty()).map(Overlay::as_stored);
        let sizes: Vec<Overlay> = rigid.into_iter().chain(resized).collect();
        let guessed = guess.starts(&self.centred, &sizes, self.rule.noise, mirrored);
        let is_new = |start: &Overlay| {
            let is_new = self.tried.iter().all(|tried| tried.distance(&start.placement) > 0.004);
            self.tried.extend(is_new.then_some(start.placement));
            is_new
        };
        let stored = stored.filter(|stored| stored.placement.shift.length() < 1.0);
        stored.into_iter().chain(guessed).filter(is_new).collect()
    }

    fn is_resized(&self, overlay: &Overlay) -> bool {
        (overlay.growth() - 1.0).abs() > f64::from(self.rule.noise) / 2.0
    }

    /// Whether the proportions differ by more than faceting explains. On a round shape, a slight
    /// stretch can hide within the sag of every single facet, but not in the sum over them all.
    fn is_stretched(&self) -> bool {
        let Overlay { from, onto, .. } = self.centred;
        let (sag, other_sag) = rayon::join(|| from.faceting().deepest, || onto.faceting().deepest);
        let spreads = |surface: &Surface| surface.axes().moments.abs().map(f32::sqrt);
        let changes = (spreads(from) - spreads(onto)) * onto.spread();
        let unevenness = changes.max_element() - changes.min_element();
        // One tessellation narrows both alike.
        let narrowing =
            if self.centred.has_equal_counts() { 0.0 } else { SAG_IN_SPREAD * sag.max(other_sag) };
        unevenness > (self.rule.flat + narrowing).max(UNEVEN)
    }

    /// Keeps a rough fit, and tries to prove it exact unless it is known already.
    fn attempt(&mut self, mut fit: Fit<'a>) -> Option<Proof<'a>> {
        if fit.sizing == Sizing::Free && !self.is_resized(&fit.overlay) {
            fit = Fit { overlay: fit.overlay.true_to_size(), sizing: Sizing::Kept, ..fit };
        }
        let placement = fit.overlay.placement;
        if self
            .fits
            .iter()
            .any(|known| known.overlay.placement.distance(&placement) < self.rule.noise)
        {
            return None;
        }
        self.fits.push(fit);
        if fit.worst > HOPELESS + self.rule.flat {
            return None;
        }
        // Equal counts mean one tessellation. Faceting must not pass a stretch of it off as a scaling.
        let is_one_mesh = fit.sizing == Sizing::Free && fit.overlay.has_equal_counts();
        let allows_facets = self.rule.allows_facets && !is_one_mesh && !self.is_stretched();
        let rule = Rule { allows_facets, ..self.rule };
        let bar = 1.5 * rule.widest(&fit.overlay) + 0.002;
        if fit.worst > bar {
            return None;
        }
        for round in 0..3 {
            let overlay = fit.overlay;
            let is_near =
                |(side, spot): &(Side, Spot)| overlay.seen_from(*side).nearest(spot, bar).is_some();
            if self.witnesses.len() == MOST_WITNESSES || !self.witnesses.iter().all(is_near) {
                return None;
            }
            if round > 0 || fit.exact < NEARLY_ALL || !self.satisfies_witnesses(&overlay, rule) {
                // Witnesses join the fit, in case one is all that fixes some slide or spin.
                fit = refine(overlay, fit.sizing, Effort::FINE, self.rule.noise, &self.witnesses);
                if !self.satisfies_witnesses(&fit.overlay, rule) {
                    return None;
                }
            }
            match Deviation::within(&fit.overlay, rule) {
                Ok(deviation) => return Some((fit.overlay, deviation)),
                Err(witness) => self.witnesses.push(witness),
            }
        }
        None
    }

    fn satisfies_witnesses(&self, overlay: &Overlay, rule: Rule) -> bool {
        self.witnesses.iter().all(|&(side, spot)| {
            rule.seen_from(side, overlay).accepts(&overlay.seen_from(side), &spot)
        })
    }
}
