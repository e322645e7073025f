//! Covers every point of one surface with the facets of another, so that no feature is too small.
//!
//! The distance to one triangle is a convex function. A polygon whose corners are all near one facet
//! is therefore near it everywhere. Each triangle is cut, along the edges of the facets beneath it,
//! until that holds for every piece or some point is found that no facet accounts for.

use std::ops::Range;

use glam::Vec3A;
use rayon::prelude::*;

use super::polygon::Polygon;
use super::tolerance::{Allowance, Rule};
use crate::place::Overlay;
use crate::surface::{Hit, Spot, apart};

/// Triangles to a job. It is fixed, so that results do not depend on the number of threads.
const JOB: u32 = 1024;

/// The largest deviation is found to within this factor.
const ACCURACY: f32 = 1.02;

/// Checks every point of `from` against `rule`. Gives the largest deviation met on the way, or a
/// spot that breaks the rule.
pub fn check(overlay: &Overlay, rule: Rule) -> Result<f32, Spot> {
    let start = Sweep::new(overlay, Goal::Obey(rule), 0.0);
    let run = |triangles| start.clone().run(triangles);
    let mut largest = 0.0_f32;
    let jobs: Vec<_> = jobs(overlay).collect();
    for batch in jobs.chunks(rayon::current_num_threads()) {
        for result in batch.par_iter().cloned().map(run).collect::<Vec<_>>() {
            largest = largest.max(result?);
        }
    }
    Ok(largest)
}

/// The largest distance from a placed point of `from` to `onto`, with that point, if it is above what
/// is `known`. Distances below `resolution` are not told apart.
pub fn largest(overlay: &Overlay, known: f32, resolution: f32) -> Option<(f32, Vec3A)> {
    let start = Sweep::new(overlay, Goal::Measure { resolution }, known);
    let run = |triangles| {
        let mut sweep = start.clone();
        // Measuring fails only by running out of budget, and then what was met still stands.
        let _ = sweep.run(triangles);
        Some((sweep.largest, sweep.furthest?))
    };
    jobs(overlay)
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(run)
        .max_by(|a, b| a.0.total_cmp(&b.0))
}

fn jobs(overlay: &Overlay) -> impl Iterator<Item = Range<u32>> {
    let count = overlay.from.triangle_count();
    (0..count).step_by(JOB as usize).map(move |first| first..count.min(first + JOB))
}

#[derive(Clone, Copy)]
enum Goal {
    Obey(Rule),
    Measure { resolution: f32 },
}

impl Goal {
    fn resolution(self) -> f32 {
        match self {
            Self::Obey(rule) => rule.resolution(),
            Self::Measure { resolution } => resolution,
        }
    }
}

#[derive(Clone)]
struct Sweep<'a> {
    overlay: &'a Overlay<'a>,
    goal: Goal,
    largest: f32,
    /// Where that was met, if this sweep has raised it.
    furthest: Option<Vec3A>,
    /// Whether enough triangles have twins to make looking for them pay.
    has_twins: bool,
    /// The facet that covered the latest piece.
    last: Option<Hit>,
    /// The pieces of the current triangle that are not yet covered, each with how often it was cut.
    pieces: Vec<(Polygon, u32)>,
    /// How many more pieces may be looked at. Running out counts as a fault, never as agreement.
    budget: u64,
}

impl<'a> Sweep<'a> {
    fn new(overlay: &'a Overlay, goal: Goal, largest: f32) -> Self {
        let budget = 400_000 + 32 * u64::from(overlay.onto.triangle_count());
        let is_twinned = |spot: &Spot| {
            let hit = overlay.nearest(spot, goal.resolution());
            let (own, corners) = (overlay.corners(spot.triangle), |t| overlay.onto.corners(t));
            hit.is_some_and(|hit| apart(own, corners(hit.triangle)) <= goal.resolution())
        };
        let has_twins = overlay.from.samples().detailed[..16].iter().any(is_twinned);
        Self {
            overlay,
            goal,
            largest,
            furthest: None,
            has_twins,
            last: None,
            pieces: Vec::new(),
            budget,
        }
    }

    fn run(&mut self, triangles: Range<u32>) -> Result<f32, Spot> {
        let Overlay { from, placement, .. } = self.overlay;
        let mut likely = triangles.start;
        for triangle in triangles {
            if self.has_twins
                && let Some((twin, _)) =
                    self.overlay.twin(triangle, likely, self.resolution(), |_| true)
            {
                likely = twin + 1;
                continue;
            }
            let corners = self.overlay.corners(triangle);
            let normal =
                (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
            let placed = Spot { point: corners[0], normal, triangle, is_vertex: false };
            if self.last_facet_covers(corners, &placed) {
                continue;
            }
            let mut next = Some((Polygon::triangle(corners), 0));
            while let Some((piece, depth)) = next {
                if let Err(point) = self.settle(piece, depth, placed) {
                    let point =
                        placement.turn.transpose() * (point - placement.shift) / placement.scale;
                    return Err(from.spot(triangle, point));
                }
                next = self.pieces.pop();
            }
        }
        Ok(self.largest)
    }

    /// Neighbours in a file are mostly neighbours in space, so this often saves a search.
    fn last_facet_covers(&self, corners: [Vec3A; 3], placed: &Spot) -> bool {
        self.last.is_some_and(|hit| {
            let near = Allowance::round(self.resolution().max(ACCURACY * self.largest));
            let gaps = corners.iter().map(|&corner| hit.facet.gap(corner));
            gaps.clone().all(|gap| near.admits(gap))
                && match self.goal {
                    Goal::Measure { .. } => true,
                    Goal::Obey(rule) => {
                        let allowance = rule.allowance(self.overlay, placed, &hit);
                        gaps.clone().all(|gap| allowance.admits(gap))
                    }
                }
        })
    }

    /// Covers a piece of the `placed` triangle, or replaces it with smaller ones.
    fn settle(&mut self, mut piece: Polygon, depth: u32, placed: Spot) -> Result<(), Vec3A> {
        let middle = piece.middle();
        self.budget = self.budget.checked_sub(1).ok_or(middle)?;
        let (hit, allowance) = self.cover(Spot { point: middle, ..placed })?;
        self.last = Some(hit);
        let mut stray = self.stray_corner(&piece, &hit, allowance);
        if stray.is_none() {
            return Ok(());
        }
        if let Some(halves) = piece.simplified() {
            self.pieces.extend(halves.map(|half| (half, depth)));
            return Ok(());
        }
        if self.trim(&mut piece, &hit, allowance, depth) {
            stray = self.stray_corner(&piece, &hit, allowance);
        }
        let Some(corner) = stray else { return Ok(()) };

        let (other, wider) = self.cover(Spot { point: corner, ..placed })?;
        if piece.corners().iter().all(|&corner| wider.admits(other.facet.gap(corner))) {
            return Ok(());
        }
        // Cutting where the two facets are equally near follows a ridge in one step. Halving in
        // between makes sure that pieces shrink.
        let nearer = |p| hit.facet.gap(p).length() - other.facet.gap(p).length();
        let at_ridge = if depth.is_multiple_of(2) && other.triangle != hit.triangle {
            piece.cut(nearer)
        } else {
            None
        };
        let parts = at_ridge.or_else(|| piece.halved(self.resolution() / 2.0));
        self.pieces.extend(parts.into_iter().flatten().map(|part| (part, depth + 1)));
        Ok(())
    }

    fn cover(&mut self, placed: Spot) -> Result<(Hit, Allowance), Vec3A> {
        let nearest = self.overlay.onto.nearest(placed.point);
        if nearest.distance > self.largest {
            (self.largest, self.furthest) = (nearest.distance, Some(placed.point));
        }
        match self.goal {
            Goal::Obey(rule) => rule.cover(self.overlay, &placed, nearest).ok_or(placed.point),
            Goal::Measure { resolution } => {
                Ok((nearest, Allowance::round(resolution.max(ACCURACY * self.largest))))
            }
        }
    }

    /// The farthest corner that `allowance` does not admit.
    fn stray_corner(&mut self, piece: &Polygon, hit: &Hit, allowance: Allowance) -> Option<Vec3A> {
        let (mut stray, mut farthest) = (None, 0.0);
        let (mut highest, mut height) = (None, self.resolution().max(ACCURACY * self.largest));
        for &corner in piece.corners() {
            let gap = hit.facet.gap(corner);
            if !allowance.admits(gap) && gap.length_squared() >= farthest {
                (stray, farthest) = (Some(corner), gap.length_squared());
            }
            if gap.z.abs() > height {
                (highest, height) = (Some(corner), gap.z.abs());
            }
        }
        // Deviation peaks at the corners of covered pieces.
        if let (None, Some(corner), Goal::Obey(_)) = (stray, highest, self.goal) {
            self.largest = self.largest.max(self.overlay.onto.nearest(corner).distance);
        }
        stray
    }

    /// Sets aside the parts of `piece` that overhang the facet. Tells whether there were any.
    fn trim(&mut self, piece: &mut Polygon, hit: &Hit, allowance: Allowance, depth: u32) -> bool {
        // A fence stands a little outside its edge, so that no thin strips are left along it.
        let spare = 0.5 * (allowance.distance.powi(2) - hit.distance.powi(2)).max(0.0).sqrt();
        let (middle, before) = (piece.middle(), self.pieces.len());
        for (outward, post) in hit.facet.fences() {
            let overhang = |point: Vec3A| (point - post).dot(outward) - spare;
            let least = 0.2 * spare + 0.05 * self.resolution();
            if overhang(middle) < 0.0
                && piece.corners().iter().any(|&corner| overhang(corner) > least)
                && let Some([inside, outside]) = piece.cut(overhang)
            {
                *piece = inside;
                self.pieces.push((outside, depth));
            }
        }
        self.pieces.len() > before
    }

    fn resolution(&self) -> f32 {
        self.goal.resolution()
    }
}
