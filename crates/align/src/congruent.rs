//! The short way for the commonest copy: the same triangles, moved, scaled or reordered.

use glam::{Mat3A, Vec3A};

use crate::measure::{Deviation, Rule};
use crate::place::{Overlay, in_order_turn, landmark_turns};

/// The most turns that are tried, and the most that may get as far as a full pass.
const MOST_TURNS: usize = 1024;
const MOST_FAILURES: usize = 16;

/// A turn of the centred `overlay` under which the triangles of the two meshes pair off.
///
/// The deviation is how far paired corners are apart, which the surfaces cannot exceed. Mirror
/// images are left to the long way, which can tell whether a turn would fit their surfaces too.
pub fn congruent<'a>(overlay: Overlay<'a>, rule: Rule) -> Option<(Overlay<'a>, Deviation)> {
    if !overlay.has_equal_counts() || (overlay.area_ratio() - 1.0).abs() > 1e-3 {
        return None;
    }
    let within = rule.noise.min(rule.flat);
    let rigid = overlay.true_to_size();
    let resizing = (rigid.placement.scale / overlay.placement.scale - 1.0).abs();
    let sized = match resizing {
        _ if resizing < within / 2.0 => rigid,
        _ if resizing > 2.0 * rule.flat => overlay,
        _ => return None,
    };
    let mut doubtful = Vec::new();
    let landmarks = std::iter::once_with(|| landmark_turns(&overlay, rule.noise, false)).flatten();
    let in_order =
        in_order_turn(&sized, within).filter(|turn| !turn.abs_diff_eq(Mat3A::IDENTITY, within));
    let turns = in_order.into_iter().chain([Mat3A::IDENTITY]).chain(landmarks);
    turns.take(MOST_TURNS).find_map(|turn| {
        let overlay = sized.turned(turn);
        (doubtful.len() < MOST_FAILURES)
            .then(|| pair_off(&overlay, within, &mut doubtful))?
            .map(|found| (overlay, found))
    })
}

/// The deviation if each triangle has a twin of its own. Otherwise one that has none joins the
/// `doubtful`, which the next turn is tried on first.
fn pair_off(overlay: &Overlay, within: f32, doubtful: &mut Vec<u32>) -> Option<Deviation> {
    let Overlay { from, onto, .. } = overlay;
    if !doubtful.iter().rev().all(|&triangle| overlay.has_twin(triangle, within)) {
        return None;
    }
    let mut taken = vec![false; onto.triangle_count() as usize];
    let (mut largest, mut sum, mut likely) = (0.0_f32, 0.0, 0);
    for triangle in 0..from.triangle_count() {
        let free = |twin: u32| !taken[twin as usize];
        let Some((twin, apart)) = overlay.twin(triangle, likely, within, free) else {
            doubtful.push(triangle);
            return None;
        };
        taken[twin as usize] = true;
        likely = twin + 1;
        largest = largest.max(apart);
        sum += f64::from(apart);
    }
    Some(Deviation { largest, furthest: Vec3A::ZERO, mean: (sum / taken.len() as f64) as f32 })
}
