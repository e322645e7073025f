//! First guesses at how one shape is turned from another.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3, Vec3A};
use shapeseek_descriptor::Symmetry;

use super::shared::shared_placements;
use super::{Overlay, Side, landmark_turns};
use crate::surface::{Axes, Spot, scatter};

/// Two moments this near, as a share of their sum, leave the axes between them to chance.
const EQUAL_MOMENTS: f32 = 0.04;

/// How many angles a free spin is tried at.
const SPIN_STEPS: usize = 240;

/// A probe counts as no further off than this, so that a changed region does not drown the rest.
const FAR: f32 = 0.1;

/// The misfit of a copy that is turned a degree or so from its place.
const NEAR_COPY: f32 = 0.008;

/// A way of guessing placements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// Axes onto axes, in each of their orders and directions.
    Axes,
    /// Unusual vertices onto their likes.
    Landmarks,
    /// Each angle about an axis that the moments leave free.
    Spin,
    /// Triangles onto those with the same sides.
    Shared,
}

impl Guess {
    /// The placements of this kind for a centred `overlay`, at each of its `sizes`.
    pub fn starts<'a>(
        self,
        overlay: &Overlay,
        sizes: &[Overlay<'a>],
        noise: f32,
        mirrored: bool,
    ) -> Vec<Overlay<'a>> {
        let (from, onto) = (overlay.from.axes(), overlay.onto.axes());
        let mut free = (0..3).filter(|&axis| spins_freely(from, axis) || spins_freely(onto, axis));
        let turns = match self {
            Self::Axes => between_axes(from, onto, mirrored),
            Self::Landmarks if free.next().is_none() => Vec::new(),
            Self::Landmarks => landmark_turns(overlay, noise, mirrored).take(32).collect(),
            Self::Spin => free.flat_map(|axis| spins(overlay, axis, mirrored)).collect(),
            Self::Shared => {
                let Some(&sized) = sizes.first() else { return Vec::new() };
                let placements = shared_placements(&sized, noise, mirrored).into_iter();
                return placements.map(|placement| Overlay { placement, ..sized }).collect();
            }
        };
        sizes.iter().flat_map(|sized| turns.iter().map(|&turn| sized.turned(turn))).collect()
    }
}

/// The `starts` that are worth refining, best first. `best` is the least misfit seen so far.
///
/// Each symmetry of a near copy may be the one that fits, so a `thorough` search keeps them all.
/// Otherwise a start has to improve on earlier ones.
pub fn promising<'a>(starts: Vec<Overlay<'a>>, best: &mut f32, thorough: bool) -> Vec<Overlay<'a>> {
    let (earlier, near_copy) = (0.8 * *best, if thorough { NEAR_COPY } else { 0.0 });
    let bar = |best: f32| near_copy.max(earlier.min(1.4 * best + 0.002));
    let mut scored = Vec::new();
    for start in starts {
        let misfit = misfit(&start, &start.onto.samples().even[..24], bar(*best));
        *best = best.min(misfit);
        scored.push((misfit, start));
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    let worth = |&(rank, (misfit, _)): &(usize, (f32, _))| {
        misfit <= near_copy.min(2.0 * *best + 0.002) || (rank < 2 && misfit <= bar(*best))
    };
    scored.into_iter().enumerate().take_while(worth).map(|(_, (_, start))| start).collect()
}

/// The mean distance to `from` of some `probes` on `onto`, or anything above `bar` if it is that.
fn misfit(overlay: &Overlay, probes: &[Spot], bar: f32) -> f32 {
    let (back, mut mean) = (overlay.seen_from(Side::Onto), 0.0);
    for probe in probes {
        mean += back.nearest(probe, FAR).map_or(FAR, |hit| hit.distance) / probes.len() as f32;
        if mean > bar {
            return f32::INFINITY;
        }
    }
    mean
}

fn between_axes(from: &Axes, onto: &Axes, mirrored: bool) -> Vec<Mat3A> {
    let inertia = |axes: &Axes, turn: Mat3A| {
        let principal = turn * axes.principal;
        principal * Mat3A::from_diagonal(axes.moments.into()) * principal.transpose()
    };
    let target = inertia(onto, Mat3A::IDENTITY);
    let unlikeness = |turn: Mat3A| {
        (inertia(from, turn) - target).to_cols_array().iter().map(|x| x * x).sum::<f32>().sqrt()
    };
    let mut turns = vec![Mat3A::IDENTITY];
    for (from, onto) in [(from.facing, onto.facing), (from.principal, onto.principal)] {
        turns.extend(
            Symmetry::all()
                .iter()
                .map(|change| onto * Mat3A::from(change.matrix()) * from.transpose()),
        );
    }
    turns.retain(|turn| (turn.determinant() < 0.0) == mirrored);
    let least = turns.iter().copied().map(unlikeness).fold(f32::MAX, f32::min);
    turns.retain(|&turn| unlikeness(turn) < 1.5 * least + 0.06);
    turns
}

fn spins_freely(axes: &Axes, axis: usize) -> bool {
    let (a, b) = (axes.moments[(axis + 1) % 3], axes.moments[(axis + 2) % 3]);
    (a - b).abs() <= EQUAL_MOMENTS * (a + b)
}

/// The best angles about a principal axis, judged on the faces that a spin would move.
fn spins(overlay: &Overlay, axis: usize, mirrored: bool) -> Vec<Mat3A> {
    let (from, onto) = (overlay.from.axes().principal, overlay.onto.axes().principal);
    let pole = onto.col(axis);
    let probes = scatter(overlay.onto, 16, |[a, b, c]| {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        let facing = normal.dot(pole.cross(a + b + c).normalize_or_zero()).abs();
        // The facets of a round wall face up to 18° along the way that they spin.
        if facing > 0.33 { area.sqrt() } else { 0.0 }
    });
    if probes.is_empty() {
        return Vec::new();
    }
    let mut dips = Vec::new();
    for end in [1.0, -1.0] {
        let mut signs = Vec3A::ONE;
        signs[axis] = end;
        signs[(axis + 1) % 3] = if mirrored { -end } else { end };
        let start = onto * Mat3A::from_diagonal(signs.into()) * from.transpose();
        let tried: Vec<(f32, Mat3A)> = (0..SPIN_STEPS)
            .map(|step| {
                Mat3A::from_axis_angle(Vec3::from(pole), TAU * step as f32 / SPIN_STEPS as f32)
            })
            .map(|spin| (misfit(&overlay.turned(spin * start), &probes, 0.02), spin * start))
            .collect();
        let at = |step: usize| tried[step % SPIN_STEPS].0;
        let is_dip =
            |&step: &usize| at(step) < at(step + 1) && at(step) <= at(step + SPIN_STEPS - 1);
        dips.extend((0..SPIN_STEPS).filter(is_dip).map(|step| tried[step]));
    }
    dips.sort_by(|a, b| a.0.total_cmp(&b.0));
    dips.into_iter().take(24).map(|(_, turn)| turn).collect()
}
