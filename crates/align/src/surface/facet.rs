//! The distance from a point to a triangle, for one triangle and for eight at once.

use std::ops::{Add, Mul};

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3A};

/// A triangle in axes of its own, with corners at (0, 0), (`base`, 0) and `apex`.
///
/// The base is the longest edge. These axes stay well conditioned on the slivers that fill CAD
/// meshes, where barycentric coordinates do not.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    origin: Vec3A,
    along: Vec3A,
    across: Vec3A,
    pub normal: Vec3A,
    base: f32,
    apex: Vec2,
}

/// Stands in for a length of zero, so that its square can still be divided by.
const TINY: f32 = 1e-15;

impl Facet {
    pub fn new([a, b, c]: [Vec3A; 3]) -> Self {
        let (ab, bc, ca) = (a.distance_squared(b), b.distance_squared(c), c.distance_squared(a));
        let [origin, end, tip] = match () {
            () if ab >= bc && ab >= ca => [a, b, c],
            () if bc >= ca => [b, c, a],
            () => [c, a, b],
        };
        let (along, base) = (end - origin).normalize_and_length();
        let reach = (tip - origin).dot(along);
        let (normal, height) = along.cross(tip - origin - along * reach).normalize_and_length();
        let normal = if height > TINY { normal } else { along.any_orthonormal_vector() };
        let apex = Vec2::new(reach, height.max(TINY));
        Self { origin, along, across: normal.cross(along), normal, base, apex }
    }

    /// The width at right angles to the longest edge.
    pub fn width(&self) -> f32 {
        self.apex.y
    }

    /// The step from the nearest point of the triangle to `point`, in the facet's axes: `z` is along
    /// the normal, and `x` and `y` are zero over the triangle.
    #[inline]
    pub fn gap(&self, point: Vec3A) -> Vec3A {
        let local = self.local(point);
        let (p, end) = (local.truncate(), Vec2::new(self.base, 0.0));
        let inside = p.y >= 0.0
            && (0.0..=self.base).contains(&p.x)
            && p.perp_dot(self.apex) >= 0.0
            && (self.apex - end).perp_dot(p - end) >= 0.0;
        if inside {
            return Vec3A::Z * local.z;
        }
        let past = |p: Vec2, edge: Vec2| p - edge * (p.dot(edge) / edge.dot(edge)).clamp(0.0, 1.0);
        let shorter = |a: Vec2, b: Vec2| if a.dot(a) <= b.dot(b) { a } else { b };
        let below = Vec2::new(p.x - p.x.clamp(0.0, self.base), p.y);
        let aside = shorter(below, shorter(past(p, self.apex), past(p - end, self.apex - end)));
        Vec3A::new(aside.x, aside.y, local.z)
    }

    /// A step in the facet's axes, in the mesh's.
    pub fn turned_out(&self, step: Vec3A) -> Vec3A {
        self.along * step.x + self.across * step.y + self.normal * step.z
    }

    /// The planes, as an outward normal and a point, that fence in the space over the triangle.
    /// The last two blunt the tips of a sliver.
    pub fn fences(&self) -> [(Vec3A, Vec3A); 5] {
        let end = self.origin + self.along * self.base;
        let outward = |x: f32, y: f32| (self.along * x + self.across * y).normalize_or_zero();
        [
            (-self.across, self.origin),
            (outward(-self.apex.y, self.apex.x), self.origin),
            (outward(self.apex.y, self.base - self.apex.x), end),
            (-self.along, self.origin),
            (self.along, end),
        ]
    }

    #[inline]
    fn local(&self, point: Vec3A) -> Vec3A {
        let step = point - self.origin;
        Vec3A::new(step.dot(self.along), step.dot(self.across), step.dot(self.normal))
    }
}

/// How many facets a [`Pack`] holds.
pub const LANES: usize = 8;

/// Eight facets, a field to a row.
#[derive(Clone, Default)]
#[repr(align(32))]
pub struct Pack {
    /// The origin and the three axes.
    vectors: [[[f32; LANES]; 3]; 4],
    /// The base, and the apex's x and y.
    outline: [[f32; LANES]; 3],
    /// One over the squared length of each edge that meets the apex.
    per_edge: [[f32; LANES]; 2],
}

impl Pack {
    pub fn set(&mut self, lane: usize, facet: &Facet) {
        let Facet { origin, along, across, normal, base, apex } = *facet;
        for (rows, vector) in self.vectors.iter_mut().zip([origin, along, across, normal]) {
            [rows[0][lane], rows[1][lane], rows[2][lane]] = vector.to_array();
        }
        let [bases, xs, ys] = &mut self.outline;
        [bases[lane], xs[lane], ys[lane]] = [base, apex.x, apex.y];
        self.per_edge[0][lane] = apex.length_recip().powi(2);
        self.per_edge[1][lane] = (apex - Vec2::X * base).length_squared().recip();
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Facet {
        let vector = |[x, y, z]: &[[f32; LANES]; 3]| Vec3A::new(x[lane], y[lane], z[lane]);
        let [origin, along, across, normal] = &self.vectors;
        let outline = vector(&self.outline);
        Facet {
            origin: vector(origin),
            along: vector(along),
            across: vector(across),
            normal: vector(normal),
            base: outline.x,
            apex: Vec2::new(outline.y, outline.z),
        }
    }

    /// The squared length of [`Facet::gap`] for each facet.
    #[inline(always)]
    pub fn squared_distances<S: Simd>(&self, simd: S, point: Vec3A) -> f32x8<S> {
        let [origin, along, across, normal] = &self.vectors;
        let [ox, oy, oz] = load(simd, origin);
        let step = [-ox + point.x, -oy + point.y, -oz + point.z];
        let x = dot(step, load(simd, along));
        let y = dot(step, load(simd, across));
        let z = dot(step, load(simd, normal));
        let [base, apex_x, apex_y] = load(simd, &self.outline);
        let (from_end, apex_from_end) = (x - base, apex_x - base);

        let beyond = x - x.max(0.0).min(base);
        let left = past_edge([x, y], [apex_x, apex_y], f32x8::load_array(simd, self.per_edge[0]));
        let per_right = f32x8::load_array(simd, self.per_edge[1]);
        let right = past_edge([from_end, y], [apex_from_end, apex_y], per_right);
        let aside = (beyond * beyond + y * y).min(left).min(right);
        let depth = (x * apex_y - y * apex_x).min(y * apex_from_end - from_end * apex_y);
        let inside = depth.min(y).min(x).min(-from_end).simd_ge(0.0);
        z * z + inside.select(f32x8::splat(simd, 0.0), aside)
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array(simd, *x), f32x8::load_array(simd, *y), f32x8::load_array(simd, *z)]
}

// No fused multiply-add, so that every processor reaches the same verdicts.
#[inline(always)]
pub fn dot<V: Copy + Add<Output = V> + Mul<Output = V>>(a: [V; 3], b: [V; 3]) -> V {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The squared distance from `point` to the segment from zero to `edge`.
#[inline(always)]
fn past_edge<S: Simd>(point: [f32x8<S>; 2], edge: [f32x8<S>; 2], per_edge: f32x8<S>) -> f32x8<S> {
    let share = ((point[0] * edge[0] + point[1] * edge[1]) * per_edge).max(0.0).min(1.0);
    let (x, y) = (point[0] - edge[0] * share, point[1] - edge[1] * share);
    x * x + y * y
}
