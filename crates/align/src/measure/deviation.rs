//! The deviation between two aligned surfaces, taken both ways.

use glam::Vec3;

use super::{Rule, sweep};
use crate::place::{Overlay, Side};
use crate::surface::{Hit, Spot};

/// In radii of the overlay's `onto`.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    pub largest: f32,
    pub mean: f32,
}

impl Deviation {
    /// The deviation, however large.
    pub fn measure(overlay: &Overlay, rule: Rule) -> Self {
        let mut deviation = Self::sample(overlay);
        for side in Side::BOTH {
            let length = length(overlay, side);
            let (known, resolution) = (deviation.largest / length, rule.resolution());
            deviation.largest =
                length * sweep::largest(&overlay.seen_from(side), known, resolution);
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
        let (mut largest, mut mean) = (0.0_f32, 0.0);
        for side in Side::BOTH {
            let (view, length) = (overlay.seen_from(side), length(overlay, side));
            let distance =
                |spot: &Spot| length * view.onto.nearest(view.place(spot).point).distance;
            let samples = view.from.samples();
            for distance in samples.even.iter().map(distance) {
                largest = largest.max(distance);
                mean += distance / (2 * samples.even.len()) as f32;
            }
            largest = samples.detailed[..32].iter().map(distance).fold(largest, f32::max);
        }
        Self { largest, mean }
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
