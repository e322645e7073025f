//! The deviation between two aligned surfaces, taken both ways.

use glam::{Vec3, Vec3A};

use super::{Rule, sweep};
use crate::place::{Overlay, Side};
use crate::surface::{Hit, Samples, Spot};

/// In radii of the overlay's `onto`.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    pub largest: f32,
    /// Where the largest was met, for surfaces that differ.
    pub furthest: Vec3A,
    pub mean: f32,
}

impl Deviation {
    /// The deviation, however large.
    pub fn measure(overlay: &Overlay, rule: Rule) -> Self {
        let mut deviation = Self::sample(overlay);
        for side in Side::BOTH {
            let (known, resolution) =
                (deviation.largest / length(overlay, side), rule.resolution());
            if let Some((distance, point)) =
                sweep::largest(&overlay.seen_from(side), known, resolution)
            {
                deviation.meet(overlay, side, distance, point);
            }
        }
        deviation
    }

    /// The deviation if every point of both surfaces obeys `rule`, or else a spot that does not.
    pub fn within(overlay: &Overlay, rule: Rule) -> Result<Self, (Side, Spot)> {
        let views =
            Side::BOTH.map(|side| (side, overlay.seen_from(side), rule.seen_from(side, overlay)));
        // Samples find most faults at once, so they go first.
        for (side, view, rule) in &views {
            let samples = view.from.samples();
            let spots = samples.detailed.iter().chain(&samples.even[..64]).copied();
            let fault =
                spots.chain(curved_vertices(view, rule)).find(|spot| !rule.accepts(view, spot));
            fault.map_or(Ok(()), |spot| Err((*side, spot)))?;
        }
        let mut largest = 0.0_f32;
        for (side, view, rule) in views {
            let met = sweep::check(&view, rule).map_err(|spot| (side, spot))?;
            largest = largest.max(met * length(overlay, side));
        }
        if !rule.allows_facets {
            // A wide tolerance lets the check pass over what lies within it.
            return Ok(Self::measure(overlay, rule));
        }
        let sampled = Self::sample(overlay);
        Ok(Self { largest: sampled.largest.max(largest), ..sampled })
    }

    /// The mean, and a lower bound on the largest.
    fn sample(overlay: &Overlay) -> Self {
        let mut deviation = Self { largest: 0.0, furthest: Vec3A::ZERO, mean: 0.0 };
        for side in Side::BOTH {
            let view = overlay.seen_from(side);
            let Samples { even, detailed } = view.from.samples();
            let mut meet = |spot: &Spot| {
                let point = view.place(spot).point;
                deviation.meet(overlay, side, view.onto.nearest(point).distance, point)
            };
            let sum: f32 = even.iter().map(&mut meet).sum();
            for spot in &detailed[..32] {
                meet(spot);
            }
            deviation.mean += sum / (2 * even.len()) as f32;
        }
        deviation
    }

    /// Notes the `distance` at a `point`, both as seen from `side`. Gives it in radii of `onto`.
    fn meet(&mut self, overlay: &Overlay, side: Side, distance: f32, point: Vec3A) -> f32 {
        let distance = distance * length(overlay, side);
        if distance > self.largest {
            self.largest = distance;
            self.furthest = if side == Side::From { point } else { overlay.placement.apply(point) };
        }
        distance
    }
}

/// Whether at least a `share` of each surface lies `within` a distance of the other, and faces its way.
pub fn shares_surface(overlay: &Overlay, within: f32, share: f32) -> bool {
    const SPOTS: usize = 192;
    Side::BOTH.into_iter().all(|side| {
        let view = overlay.seen_from(side);
        let is_apart = |spot: &&Spot| {
            let Spot { point, normal, .. } = view.place(spot);
            let facing = |hit: &Hit| hit.facet.normal.dot(normal).abs() > 0.5;
            view.onto.tree().nearest_of(point, within, &facing).is_none()
        };
        let may_be_apart = ((1.0 - share) * SPOTS as f32) as usize;
        view.from.samples().even[..SPOTS].iter().filter(is_apart).nth(may_be_apart).is_none()
    })
}

/// The length, in radii of `onto`, of a unit of `overlay.seen_from(side)`.
fn length(overlay: &Overlay, side: Side) -> f32 {
    if side == Side::From { 1.0 } else { overlay.placement.scale }
}

/// The vertices of `from` where the rule leaves much room for faceting.
fn curved_vertices<'a>(view: &'a Overlay, rule: &'a Rule) -> impl Iterator<Item = Spot> + 'a {
    let faceting = view.from.faceting();
    let is_coarse = |&&(_, triangle): &&(Vec3, u32)| {
        faceting.triangles[triangle as usize].sag > rule.flat && !view.has_twin(triangle, rule.flat)
    };
    faceting.vertices.iter().filter(is_coarse).map(|&(vertex, triangle)| {
        let spot = view.from.spot(triangle, view.from.point(vertex));
        Spot { is_vertex: true, ..spot }
    })
}
