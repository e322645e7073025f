//! Looking a triangle up by its corners, which is ten times as fast as a search for the nearest.

use glam::{IVec3, Vec3A};

use super::Surface;

/// The side of a cell, in radii. Corners may be up to half of this apart.
const CELL: f32 = 2e-3;

/// A lookup gives up on a cell after this many triangles.
const LONGEST_CHAIN: usize = 256;

const NONE: u32 = u32::MAX;

/// The triangles of a surface, hashed by the cell that each one's centre is in.
pub struct Twins {
    /// The last triangle in each bucket, and the one before each triangle.
    heads: Vec<u32>,
    earlier: Vec<u32>,
}

impl Twins {
    pub fn of(surface: &Surface) -> Self {
        let count = surface.triangle_count() as usize;
        let heads = vec![NONE; (2 * count).next_power_of_two()];
        let mut twins = Self { heads, earlier: Vec::with_capacity(count) };
        for triangle in 0..surface.triangle_count() {
            let bucket = twins.bucket(cell(centre(surface.corners(triangle))));
            twins.earlier.push(std::mem::replace(&mut twins.heads[bucket], triangle));
        }
        twins
    }

    /// The first answer of `fit` among the triangles whose centres may be `within` a distance of
    /// that of `corners`.
    #[inline]
    pub fn find<T>(
        &self,
        corners: [Vec3A; 3],
        within: f32,
        fit: impl Fn(u32) -> Option<T>,
    ) -> Option<T> {
        let in_cell = |cell: IVec3| {
            let next = |&triangle: &u32| self.earlier.get(triangle as usize).copied();
            let chain = std::iter::successors(Some(self.heads[self.bucket(cell)]), next);
            chain.take_while(|&triangle| triangle != NONE).take(LONGEST_CHAIN).find_map(&fit)
        };
        let centre = centre(corners);
        let own = cell(centre);
        in_cell(own).or_else(|| {
            let (low, high) = (cell(centre - within), cell(centre + within));
            let steps = low.cmpne(high).bitmask();
            let cells = (0..8).filter(|corner| corner & !steps == 0);
            let cells =
                cells.map(|k| IVec3::select([k & 1 > 0, k & 2 > 0, k & 4 > 0].into(), high, low));
            cells.filter(|&cell| cell != own).find_map(in_cell)
        })
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let packed = (cell.x as u64) << 42 ^ (cell.y as u64) << 21 ^ cell.z as u64;
        (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.heads.len().ilog2())) as usize
    }
}

fn cell(point: Vec3A) -> IVec3 {
    // Half a cell keeps the planes of symmetry off the walls.
    (point * CELL.recip() + 2000.5).as_ivec3()
}

pub fn centre([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (a + b + c) * (1.0 / 3.0)
}

/// The furthest that a corner of either triangle is from the corners of the other. No point of
/// either is further from the other.
#[inline]
pub fn apart(first: [Vec3A; 3], [a, b, c]: [Vec3A; 3]) -> f32 {
    let to_each =
        |p: Vec3A| Vec3A::new(p.distance_squared(a), p.distance_squared(b), p.distance_squared(c));
    let [p, q, r] = [to_each(first[0]), to_each(first[1]), to_each(first[2])];
    let one_way = p.min_element().max(q.min_element()).max(r.min_element());
    one_way.max(p.min(q).min(r).max_element()).sqrt()
}
