//! Placements that carry a triangle onto one with the same sides.
//!
//! A revision mostly keeps the triangles of the faces that it leaves alone. They place it exactly,
//! however far the change has moved its centre and its axes.

use glam::Vec3A;

use super::landmarks::frame;
use super::{Overlay, Placement};

/// How many triangles are looked for, and how many likes of each are tried.
const PROBES: usize = 16;
const MOST_LIKES: usize = 6;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]];

/// The placements at the scale of `overlay` under which some triangle fits to within `noise`.
pub fn shared_placements(overlay: &Overlay, noise: f32, mirrored: bool) -> Vec<Placement> {
    let Overlay { from, onto, placement: Placement { scale, .. } } = *overlay;
    let probes: [[Vec3A; 3]; PROBES] = std::array::from_fn(|at| {
        from.corners(from.samples().even[at].triangle).map(|corner| corner * scale)
    });
    let wanted = probes.map(|corners| sorted(sides(corners)));
    let perimeters = wanted.map(Vec3A::element_sum);

    // For each probe, the misfit and the number of its likest triangles.
    let mut likes = [[(noise, None); MOST_LIKES]; PROBES];
    for triangle in 0..onto.triangle_count() {
        let sides = sides(onto.corners(triangle));
        let is_near = |perimeter: &f32| (perimeter - sides.element_sum()).abs() < noise;
        if !perimeters.iter().fold(false, |any, perimeter| any | is_near(perimeter)) {
            continue;
        }
        let sides = sorted(sides);
        for (likes, &wanted) in likes.iter_mut().zip(&wanted) {
            let misfit = (sides - wanted).abs().element_sum();
            if misfit < likes[MOST_LIKES - 1].0 {
                likes[MOST_LIKES - 1] = (misfit, Some(triangle));
                likes.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
    }

    let mut placements = Vec::new();
    for (probe @ [a, b, c], likes) in probes.into_iter().zip(likes) {
        let back = frame(b - a, c - a, mirrored).transpose();
        for like in likes.into_iter().filter_map(|(_, triangle)| triangle) {
            let orders = ORDERS.map(|order| order.map(|at| onto.corners(like)[at]));
            for [p, q, r] in
                orders.into_iter().filter(|&c| sides(c).abs_diff_eq(sides(probe), noise))
            {
                let turn = frame(q - p, r - p, false) * back;
                placements.extend(turn.is_finite().then(|| Placement {
                    turn,
                    scale,
                    shift: p - turn * a,
                }));
            }
        }
    }
    placements
}

#[inline]
fn sides([a, b, c]: [Vec3A; 3]) -> Vec3A {
    Vec3A::new(a.distance(b), b.distance(c), c.distance(a))
}

fn sorted(sides: Vec3A) -> Vec3A {
    let (least, most) = (sides.min_element(), sides.max_element());
    Vec3A::new(least, sides.element_sum() - least - most, most)
}
