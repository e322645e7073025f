//! Sorting shapes into groups, in rounds of pairs that can be verified anywhere.
//!
//! Shapes are taken richest first. Each joins the first of its candidates' references that it is
//! verified against, or else becomes a reference. A round guesses at the verdicts that it lacks and
//! asks for them; the last one guesses nothing, so the groups do not depend on how work was shared.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_align::{Comparison, Relation, Tolerance};

use super::candidates::{Tier, candidates, plates};
use super::groups::{Link, Sides};
use super::shapes::{Shape, shapes};
use super::verdicts::{self, Verdicts};
use super::verify::{Outcome, batches};
use super::{Duplicates, Pair, Verdict, verify};
use crate::{Error, Library, Result};

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// How closely copies must agree.
    pub tolerance: Tolerance,
    /// Another library to find each model's reference in. Copies within either are then left out.
    pub against: Option<&'a Library>,
    /// Whether to find scaled, mirrored, variant and containing models as well as true copies, as
    /// is the default.
    pub relatives: bool,
    /// Whether to leave out the pairs that the user has dismissed, as is the default.
    pub dismissals: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { tolerance: Tolerance::Facets, against: None, relatives: true, dismissals: true }
    }
}

impl Library {
    /// Finds the copies in the library, as it was last refreshed.
    ///
    /// `report` is told how many pairs are verified and how many are known to need it. If it breaks,
    /// the verdicts so far are kept and the result is [`Error::Cancelled`].
    pub fn duplicates(
        &self,
        options: &Options,
        mut report: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Duplicates> {
        let (mut finder, mut done) = (Finder::new(self, options)?, 0);
        loop {
            let pairs = finder.pending();
            if pairs.is_empty() {
                return finder.finish();
            }
            let total = done + pairs.len() as u64;
            for batch in batches(&pairs) {
                if report(done, total).is_break() {
                    return Err(Error::Cancelled);
                }
                finder.record(verify(batch));
                done += batch.len() as u64;
            }
        }
    }
}

/// A search for duplicates, in steps.
///
/// Call [`Self::pending`], pass its pairs to [`verify`] in any order and on any machine that sees the
/// same paths, and [`Self::record`] the verdicts. When no pairs are pending, [`Self::finish`].
pub struct Finder {
    sides: Sides,
    shapes: Vec<Shape>,
    tolerance: Tolerance,
    dismissed: FxHashSet<[[u8; 32]; 2]>,
    verdicts: Verdicts,
    unread: Vec<String>,
    links: Vec<Link>,
    /// The tiers to go, the current one last.
    tiers: Vec<Tier>,
    /// The shapes that take part in the current tier, and the candidates of each by its place there.
    seats: Vec<usize>,
    candidates: Vec<Vec<u32>>,
    /// Whether the current tier has had a round.
    has_guessed: bool,
    /// Pairs of a plate and a shape that may be on it.
    plates: Vec<[usize; 2]>,
}

impl Finder {
    /// Reads what it needs from the index, and no models.
    pub fn new(library: &Library, options: &Options) -> Result<Self> {
        let Options { tolerance, against, relatives, dismissals } = *options;
        if matches!(tolerance, Tolerance::Fixed(distance) if !(0.0..f64::INFINITY).contains(&distance))
        {
            return Err(Error::Invalid("a tolerance is a distance, of 0 or more".into()));
        }
        let dismissed = if dismissals { library.dismissed()? } else { Vec::new() };
        let (shapes, fixed) = match against {
            None => (shapes(library, None, &dismissed)?, None),
            Some(other) if other.place() == library.place() => {
                return Err(Error::Invalid("a library cannot be checked against itself".into()));
            }
            Some(other) => {
                // Where one folder is inside the other, its files belong to it alone.
                let apart = |one: &Library, other: &Library| {
                    shapes(one, Some(other.place()).filter(|it| it.starts_with(one.place())), &[])
                };
                let mut all = apart(&other.with_descriptor(library.descriptor()), library)?;
                let fixed = all.len();
                all.extend(apart(library, other)?);
                (all, Some(fixed))
            }
        };
        let mut finder = Self {
            sides: Sides { library: library.clone(), other: against.cloned().zip(fixed) },
            seats: (0..shapes.len()).collect(),
            shapes,
            tolerance,
            dismissed: dismissed.into_iter().map(|dismissal| dismissal.hashes).collect(),
            verdicts: Verdicts::open(library),
            unread: Vec::new(),
            links: Vec::new(),
            tiers: Tier::ALL
                .into_iter()
                .take(if relatives { Tier::ALL.len() } else { 1 })
                .rev()
                .collect(),
            candidates: Vec::new(),
            has_guessed: false,
            plates: Vec::new(),
        };
        finder.begin_tier();
        Ok(finder)
    }

    /// The pairs to verify next, with those of one reference together. None once the work is done.
    pub fn pending(&mut self) -> Vec<Pair> {
        loop {
            let (links, mut wanted) = match self.tiers.last() {
                Some(&tier) => self.round(tier),
                None => self.round_of_plates(),
            };
            self.has_guessed = true;
            if wanted.is_empty() {
                self.links.extend(links);
                if self.tiers.pop().is_none() {
                    self.plates.clear();
                    return Vec::new();
                }
                self.begin_tier();
                continue;
            }
            wanted.sort_unstable();
            let keys: Vec<_> = wanted.iter().map(|&pair| self.key(pair)).collect();
            self.verdicts.recall(keys.iter().copied());
            let side = |at: usize| (self.sides.library_of(at), self.shapes[at].model());
            let unknown =
                wanted.iter().zip(keys).filter(|(_, key)| self.verdicts.get(key).is_none());
            let pairs: Vec<_> =
                unknown.map(|(pair, key)| Pair::new(key, pair.map(side), self.tolerance)).collect();
            if !pairs.is_empty() {
                return pairs;
            }
        }
    }

    /// Takes in verdicts, and caches them for later runs.
    pub fn record(&mut self, verdicts: impl IntoIterator<Item = Verdict>) {
        let mut kept = Vec::new();
        for Verdict { key, outcome } in verdicts {
            match outcome {
                Outcome::Related(comparison) => kept.push((key, Some(*comparison))),
                Outcome::Different => kept.push((key, None)),
                Outcome::Unread(cause) => {
                    self.verdicts.pass_over(key);
                    self.unread.push(cause);
                }
            }
        }
        self.verdicts.keep(&kept);
    }

    /// The groups. It is an error if any pairs are pending.
    pub fn finish(mut self) -> Result<Duplicates> {
        if !self.pending().is_empty() {
            return Err(Error::Invalid("some pairs have not been verified yet".into()));
        }
        Duplicates::gather(&self.sides, &self.shapes, &self.links, self.unread)
    }

    fn begin_tier(&mut self) {
        let Some(&tier) = self.tiers.last() else { return };
        let (mut followers, mut is_member) =
            (vec![0; self.shapes.len()], vec![false; self.shapes.len()]);
        for link in &self.links {
            followers[link.reference] += self.shapes[link.member].files.len();
            is_member[link.member] = true;
        }
        self.seats.retain(|&at| !is_member[at]);
        if tier != Tier::Copies && self.sides.other.is_none() {
            // A model with copies makes the better reference: then one group can hold them all.
            self.seats.sort_by_key(|&at| Reverse(followers[at] + self.shapes[at].files.len()));
        }
        let seated: Vec<&Shape> = self.seats.iter().map(|&at| &self.shapes[at]).collect();
        let (fixed, descriptor) = (self.sides.fixed(), self.sides.library.descriptor().geometric());
        self.candidates = candidates(tier, &seated, fixed, descriptor, self.tolerance);
        self.has_guessed = false;
        if tier == Tier::Images {
            self.plates =
                plates(&seated).iter().map(|pair| pair.map(|seat| self.seats[seat])).collect();
        }
    }

    /// The links of a tier as far as verdicts go, and the pairs that it lacks.
    fn round(&self, tier: Tier) -> (Vec<Link>, Vec<[usize; 2]>) {
        let (mut links, mut wanted) = (Vec::new(), Vec::new());
        let mut references = self.seats.clone();
        // A signature cannot tell a left hand from a right, so copies of one may fill the list of
        // candidates. Each reference therefore leads on to its mirror image.
        let mut images: FxHashMap<usize, usize> = FxHashMap::default();
        for (seat, &member) in self.seats.iter().enumerate() {
            let direct =
                self.candidates[seat].iter().map(|&candidate| references[candidate as usize]);
            let mut image = None;
            let mut tried = direct.flat_map(|reference| {
                [reference].into_iter().chain(images.get(&reference).copied())
            });
            let joined = tried.find_map(|reference| match self.verdict([reference, member]) {
                Some(Some(comparison)) if tier.accepts(comparison.relation) => {
                    links.push(Link {
                        reference,
                        member,
                        comparison,
                        is_copy: tier == Tier::Copies,
                    });
                    Some(reference)
                }
                Some(found) => {
                    let is_image = found.is_some_and(|found| found.relation == Relation::Mirrored);
                    image = image.or(is_image.then_some(reference));
                    None
                }
                // Guessing yes verifies a crowd of copies in one round. Guessing no from then on
                // keeps a crowd of near misses from taking a round each.
                None => {
                    wanted.push([reference, member]);
                    Some(if self.has_guessed || tier == Tier::Variants {
                        member
                    } else {
                        reference
                    })
                }
            });
            references[seat] = joined.unwrap_or(member);
            if let (None, Some(image)) = (joined, image) {
                images.entry(image).or_insert(member);
                images.insert(member, image);
            }
        }
        (links, wanted)
    }

    fn round_of_plates(&self) -> (Vec<Link>, Vec<[usize; 2]>) {
        let (mut links, mut wanted) = (Vec::new(), Vec::new());
        for &[plate, part] in &self.plates {
            let Some([reference, member]) = self.sides.across([part, plate]) else { continue };
            // The plate is verified as A, so that it is read once for all its parts.
            match self.verdict([plate, part]) {
                Some(Some(mut comparison)) if comparison.relation == Relation::Contains => {
                    if reference == part {
                        comparison.transform = comparison.transform.inverse();
                    }
                    links.push(Link { reference, member, comparison, is_copy: false });
                }
                Some(_) => {}
                None => wanted.push([plate, part]),
            }
        }
        (links, wanted)
    }

    /// `None` if the pair needs verifying. A dismissed pair counts as different.
    fn verdict(&self, pair: [usize; 2]) -> Option<Option<Comparison>> {
        let [a, b] = pair.map(|at| self.shapes[at].model().hash);
        if self.dismissed.contains(&[a.min(b), a.max(b)]) {
            Some(None)
        } else if a == b {
            Some(Some(Comparison::IDENTICAL))
        } else {
            self.verdicts.get(&self.key(pair)).map(|found| found.copied())
        }
    }

    fn key(&self, [a, b]: [usize; 2]) -> verdicts::Key {
        verdicts::key(self.shapes[a].model(), self.shapes[b].model(), self.tolerance)
    }
}
