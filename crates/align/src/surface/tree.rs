//! The nearest triangle to a point, from a tree of boxes with eight branches to a node.

use fearless_simd::{f32x8, prelude::*};
use glam::{Mat3A, Vec3A};
use rayon::prelude::*;
use shapeseek_simd::{Level, dispatch, level, simd};

use super::facet::{Facet, LANES, Pack, dot, load};

/// A distance that `f32` cannot tell from zero in a model of radius 1. Finding it ends a search.
const TOUCHING: f32 = 1e-6;

/// Building fewer triangles than this is not worth a second thread.
const SERIAL: usize = 4096;

/// Every branch is full but the last, so a child's place follows from its parent's.
pub struct Tree {
    /// Into the axes that the boxes follow.
    turn: Mat3A,
    /// The first level holds the boxes of packs, and the last holds one node.
    levels: Vec<Vec<Node>>,
    packs: Vec<Pack>,
    /// The triangle in each lane of each pack.
    triangles: Vec<u32>,
    level: Level,
}

/// A triangle found near a point.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub triangle: u32,
    pub facet: Facet,
    pub distance: f32,
}

type Filter<'a> = Option<&'a dyn Fn(&Hit) -> bool>;

impl Tree {
    /// A tree of `count` triangles, whose boxes follow the columns of `axes`. They are tightest along
    /// the model's faces.
    pub fn new(count: u32, corners: impl Fn(u32) -> [Vec3A; 3] + Sync, axes: Mat3A) -> Self {
        let turn = axes.transpose();
        let extent = |[a, b, c]: [Vec3A; 3]| {
            let [a, b, c] = [turn * a, turn * b, turn * c];
            Extent { min: a.min(b).min(c), max: a.max(b).max(c) }
        };
        let all = (0..count).into_par_iter().with_min_len(SERIAL);
        let boxes: Vec<Extent> = all.map(|triangle| extent(corners(triangle))).collect();
        let mut order: Vec<u64> = (0..count.into()).collect();
        arrange(&mut order, &boxes);
        let mut order: Vec<u32> = order.into_iter().map(|entry| entry as u32).collect();
        order.resize(order.len().next_multiple_of(LANES), order[order.len() - 1]);

        let pack = |members: &[u32]| {
            let mut pack = Pack::default();
            for (lane, &member) in members.iter().enumerate() {
                pack.set(lane, &Facet::new(corners(member)));
            }
            (pack, Extent::around(members.iter().map(|&member| boxes[member as usize])))
        };
        let (packs, mut extents): (Vec<_>, Vec<_>) =
            order.par_chunks(LANES).with_min_len(SERIAL / LANES).map(pack).unzip();
        let mut levels = Vec::new();
        while levels.is_empty() || extents.len() > 1 {
            levels.push(extents.chunks(LANES).map(Node::new).collect());
            extents = extents.chunks(LANES).map(|e| Extent::around(e.iter().copied())).collect();
        }
        Self { turn, levels, packs, triangles: order, level: level() }
    }

    /// The triangle nearest to `point`, if there is one `within` that distance.
    pub fn nearest(&self, point: Vec3A, within: f32) -> Option<Hit> {
        dispatch!(self.level, simd => descend(simd, self, point, within, None))
    }

    /// The same among the triangles that `wanted` accepts.
    pub fn nearest_of(
        &self,
        point: Vec3A,
        within: f32,
        wanted: &dyn Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        dispatch!(self.level, simd => descend(simd, self, point, within, Some(wanted)))
    }

    #[inline]
    fn hit(&self, slot: usize, squared: f32) -> Hit {
        let facet = self.packs[slot / LANES].get(slot % LANES);
        Hit { triangle: self.triangles[slot], facet, distance: squared.sqrt() }
    }
}

/// Depth first, taking the nearest box that is left at each level.
#[simd]
fn descend<S: Simd>(
    simd: S,
    tree: &Tree,
    point: Vec3A,
    within: f32,
    wanted: Filter,
) -> Option<Hit> {
    let turned = tree.turn * point;
    let (mut best, mut slot) = (within * within, None);
    let root = tree.levels.len() - 1;
    let (mut height, mut node) = (root, 0);
    let mut left = [f32x8::splat(simd, 0.0); 10];
    left[root] = tree.levels[root][0].squared_distances(simd, turned);
    loop {
        let Some((lane, _)) = take_least(&mut left[height], best) else {
            if height == root {
                break;
            }
            (height, node) = (height + 1, node / LANES);
            continue;
        };
        let child = node * LANES + lane;
        if height > 0 {
            (height, node) = (height - 1, child);
            left[height] = tree.levels[height][node].squared_distances(simd, turned);
            continue;
        }
        let mut distances = tree.packs[child].squared_distances(simd, point);
        while let Some((lane, squared)) = take_least(&mut distances, best) {
            if wanted.is_none_or(|wanted| wanted(&tree.hit(child * LANES + lane, squared))) {
                (best, slot) = (squared, Some(child * LANES + lane));
                break;
            }
        }
        if slot.is_some() && best < TOUCHING * TOUCHING {
            break;
        }
    }
    slot.map(|slot| tree.hit(slot, best))
}

/// Strikes out the least of `values`, if it is `below` that, and gives its lane.
#[inline(always)]
fn take_least<S: Simd>(values: &mut f32x8<S>, below: f32) -> Option<(usize, f32)> {
    if !values.simd_lt(below).any_true() {
        return None;
    }
    let least = values.reduce_min();
    let lane = values.simd_eq(least).to_bitmask().trailing_zeros() as usize % LANES;
    let lanes = f32x8::load_array(values.simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    *values = lanes.simd_eq(lane as f32).select(f32x8::splat(values.simd, f32::INFINITY), *values);
    Some((lane, least))
}

/// Orders triangles, numbered in the low half of each entry, so that each branch is compact.
///
/// A box counts as a point in six dimensions, which keeps long slivers apart from small triangles.
fn arrange(order: &mut [u64], boxes: &[Extent]) {
    if order.len() <= LANES {
        return;
    }
    let extent = |entry: &u64| boxes[*entry as u32 as usize];
    let sample = || order.iter().step_by(1 + order.len() / 64).map(extent);
    let lows = Extent::around(sample().map(|e| Extent { min: e.min, max: e.min }));
    let highs = Extent::around(sample().map(|e| Extent { min: e.max, max: e.max }));
    let (lows, highs) = (lows.max - lows.min, highs.max - highs.min);
    let by_lows = lows.max_element() >= highs.max_element();
    let axis = if by_lows { lows } else { highs }.max_position();
    for entry in order.iter_mut() {
        let Extent { min, max } = extent(entry);
        // Positive floats sort as their bits do.
        let key = 2.0 + if by_lows { min[axis] } else { max[axis] };
        *entry = u64::from(key.to_bits()) << 32 | u64::from(*entry as u32);
    }
    let branch = LANES.pow((order.len() - 1).ilog(LANES));
    let middle = order.len().div_ceil(branch) / 2 * branch;
    order.select_nth_unstable(middle);
    let (low, high) = order.split_at_mut(middle);
    if middle < SERIAL {
        arrange(low, boxes);
        arrange(high, boxes);
    } else {
        rayon::join(|| arrange(low, boxes), || arrange(high, boxes));
    }
}

#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

impl Extent {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn around(extents: impl Iterator<Item = Self>) -> Self {
        extents.fold(Self::EMPTY, |a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }
}

/// The boxes of eight branches. A missing branch is infinitely far from every point.
#[repr(align(32))]
struct Node {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
}

impl Node {
    fn new(branches: &[Extent]) -> Self {
        let rows = |corner: fn(&Extent) -> Vec3A| {
            let value = |axis, lane| corner(branches.get(lane).unwrap_or(&Extent::EMPTY))[axis];
            [0, 1, 2].map(|axis| std::array::from_fn(|lane| value(axis, lane)))
        };
        Self { min: rows(|extent| extent.min), max: rows(|extent| extent.max) }
    }

    #[inline(always)]
    fn squared_distances<S: Simd>(&self, simd: S, point: Vec3A) -> f32x8<S> {
        let (min, max) = (load(simd, &self.min), load(simd, &self.max));
        let outside = [
            (min[0] - point.x).max(-max[0] + point.x).max(0.0),
            (min[1] - point.y).max(-max[1] + point.y).max(0.0),
            (min[2] - point.z).max(-max[2] + point.z).max(0.0),
        ];
        dot(outside, outside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least distance to a fine grid of points on the triangle.
    fn by_grid([a, b, c]: [Vec3A; 3], point: Vec3A) -> f32 {
        let grid = (0..=100).flat_map(|i| (0..=100 - i).map(move |j| (i as f32, j as f32)));
        let on_triangle = grid.map(|(i, j)| a + ((b - a) * i + (c - a) * j) / 100.0);
        on_triangle.map(|p| p.distance(point)).fold(f32::MAX, f32::min)
    }

    #[test]
    fn every_kernel_finds_what_a_plain_search_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || Vec3A::new(random.f32(), random.f32(), random.f32()) - 0.5;
        for count in [1, 8, 9, 65, 700] {
            let mut points = Vec::new();
            for width in [0.2, 1e-3, 1e-7, 0.0].into_iter().cycle().take(count) {
                let (a, step) = (point(), point() * 0.3);
                points.extend([a, a + step, a + step * point().x + point() * width]);
            }
            let corners = |at: u32| points.as_chunks().0[at as usize];
            let mut tree = Tree::new(count as u32, corners, Mat3A::from_rotation_x(0.4));
            for query in std::iter::repeat_with(&mut point).take(50) {
                let distance = |t: &[Vec3A; 3]| Facet::new(*t).gap(query).length();
                let plain = points.as_chunks().0.iter().map(distance).fold(f32::MAX, f32::min);
                for (name, level) in shapeseek_simd::levels() {
                    tree.level = level;
                    let hit = tree.nearest(query, f32::INFINITY).unwrap();
                    assert!((hit.distance - plain).abs() < 1e-6, "{name}");
                    assert!(
                        (-1e-6..4e-3).contains(&(by_grid(corners(hit.triangle), query) - plain))
                    );
                    assert!(tree.nearest(query, plain * 0.99).is_none());
                }
            }
        }
    }
}
