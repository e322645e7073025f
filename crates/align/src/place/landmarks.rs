//! Turns that carry two unusual vertices onto their likes.
//!
//! They need no axes, so they place gears, dice and balls, as long as the meshes share vertices.

use glam::{Mat3A, Vec3A};

use super::Overlay;
use crate::surface::{Surface, centre};

/// The most vertices that one landmark is tried against.
const MOST_MATCHES: usize = 400;

/// The turns, mirroring or not, that could carry `from` onto `onto` to within `noise`.
pub fn landmark_turns(
    overlay: &Overlay,
    noise: f32,
    mirrored: bool,
) -> impl Iterator<Item = Mat3A> {
    let landmarks = choose(overlay, noise);
    let onto = overlay.onto;
    landmarks.into_iter().flat_map(move |[first, second]| {
        let seconds = at_radius(onto, second.length(), noise);
        let (span, back) = (first.distance(second), frame(first, second, mirrored).transpose());
        at_radius(onto, first.length(), noise).into_iter().flat_map(move |like_first| {
            let spans = seconds.iter().filter(|p| (p.distance(like_first) - span).abs() < noise);
            let turns = spans.map(|&like_second| frame(like_first, like_second, false) * back);
            turns.filter(Mat3A::is_finite).collect::<Vec<_>>()
        })
    })
}

/// The turn that carries the triangles of `from` to `within` a distance of those in the same places
/// in the list of `onto`, going by a few. The lists must be equally long.
pub fn in_order_turn(overlay: &Overlay, within: f32) -> Option<Mat3A> {
    let count = overlay.from.triangle_count();
    let pairs: Vec<[Vec3A; 2]> = ((0..count).step_by(1 + count as usize / 32))
        .map(|at| [overlay.from, overlay.onto].map(|surface| centre(surface.corners(at))))
        .map(|[from, onto]| [from * overlay.placement.scale, onto])
        .collect();
    let best = |lever: &dyn Fn(Vec3A) -> f32| {
        pairs.iter().max_by(|a, b| lever(a[0]).total_cmp(&lever(b[0])))
    };
    let first = best(&Vec3A::length)?;
    let second = best(&|point| point.cross(first[0]).length())?;
    let [from, onto] = [0, 1].map(|side| frame(first[side], second[side], false));
    let turn = onto * from.transpose();
    pairs.iter().all(|&[a, b]| b.distance(turn * a) < within).then_some(turn)
}

/// Two vertices of `from`, well out of line with the centre, whose radii are rare in `onto`.
fn choose(overlay: &Overlay, noise: f32) -> Option<[Vec3A; 2]> {
    let per_bin = noise.recip();
    let mut counts = vec![0_u32; per_bin as usize + 4];
    for point in overlay.onto.points() {
        let bin = (point.length() * per_bin) as usize;
        counts[bin..bin + 3].iter_mut().for_each(|count| *count += 1);
    }
    let best = |lever: &dyn Fn(Vec3A) -> f32| {
        let scored = overlay.from.points().filter_map(|point| {
            let point = point * overlay.placement.scale;
            let count = *counts.get((point.length() * per_bin) as usize + 1)?;
            let lever = lever(point);
            (count > 0 && lever > 0.02).then(|| (point, lever * lever / count as f32))
        });
        scored.reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(point, _)| point)
    };
    let first = best(&Vec3A::length)?;
    let axis = first.normalize();
    Some([first, best(&|point| point.cross(axis).length())?])
}

fn at_radius(surface: &Surface, radius: f32, noise: f32) -> Vec<Vec3A> {
    let mut found = Vec::new();
    for point in surface.points().filter(|point| (point.length() - radius).abs() < noise) {
        if found.len() == MOST_MATCHES {
            break;
        } else if !found.contains(&point) {
            found.push(point);
        }
    }
    found
}

/// Axes whose `x` is along `first`, with `second` in their `xy` plane.
pub(super) fn frame(first: Vec3A, second: Vec3A, mirrored: bool) -> Mat3A {
    let (x, z) = (first.normalize(), first.cross(second).normalize());
    Mat3A::from_cols(x, z.cross(x), if mirrored { -z } else { z })
}
