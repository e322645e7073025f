//! Triangles laid out for vector code.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{Affine3A, Vec3};

/// How many triangles a [`Batch`] holds.
pub const LANES: usize = 16;

/// Sixteen triangles, by corner, then axis, then triangle.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Batch([[[f32; LANES]; 3]; 3]);

impl Batch {
    /// Gathers 1 to 16 triangles. Spare lanes hold one of their corners: no area, nothing new to see.
    #[inline(always)]
    pub fn gather(points: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let spare = [triangles[0][0]; 3];
        let mut lanes = [[[0.0; LANES]; 3]; 3];
        for lane in 0..LANES {
            for (corner, &index) in lanes.iter_mut().zip(triangles.get(lane).unwrap_or(&spare)) {
                [corner[0][lane], corner[1][lane], corner[2][lane]] = points[index as usize].into();
            }
        }
        Self(lanes)
    }

    /// The batch with `centre` moved to zero, then scaled. Subtracting first keeps the detail of a
    /// model that lies far from zero.
    #[inline(always)]
    pub fn normalised(mut self, centre: Vec3, scale: f32) -> Self {
        for corner in &mut self.0 {
            for (lanes, centre) in corner.iter_mut().zip(centre.to_array()) {
                for value in lanes {
                    *value = (*value - centre) * scale;
                }
            }
        }
        self
    }

    /// The `x`, `y` and `z` of one corner of every triangle.
    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, corner: usize) -> [f32x16<S>; 3] {
        let [x, y, z] = &self.0[corner];
        [x, y, z].map(
            #[inline(always)]
            |lanes| f32x16::load_array_ref(simd, lanes),
        )
    }

    /// The three corners of every triangle.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S) -> [[f32x16<S>; 3]; 3] {
        [self.corner(simd, 0), self.corner(simd, 1), self.corner(simd, 2)]
    }

    /// The area of every triangle, and its unit normal, which is zero if it has no area.
    #[inline(always)]
    pub fn area_and_normal<S: Simd>(&self, simd: S) -> (f32x16<S>, [f32x16<S>; 3]) {
        let [a, b, c] = self.corners(simd);
        let [x, y, z] = cross(between(a, b), between(a, c));
        let length = x.mul_add(x, y.mul_add(y, z * z)).sqrt();
        let inverse = length.max(1e-18).recip();
        (length * 0.5, [x * inverse, y * inverse, z * inverse])
    }

    /// One corner of every triangle, moved by `transform`.
    #[inline(always)]
    pub(crate) fn projected<S: Simd>(
        &self,
        simd: S,
        corner: usize,
        transform: &Affine3A,
    ) -> [f32x16<S>; 3] {
        let [x, y, z] = self.corner(simd, corner);
        let (m, shift) = (transform.matrix3, transform.translation);
        [
            x.mul_add(m.x_axis.x, y.mul_add(m.y_axis.x, z.mul_add(m.z_axis.x, shift.x))),
            x.mul_add(m.x_axis.y, y.mul_add(m.y_axis.y, z.mul_add(m.z_axis.y, shift.y))),
            x.mul_add(m.x_axis.z, y.mul_add(m.y_axis.z, z.mul_add(m.z_axis.z, shift.z))),
        ]
    }
}

#[inline(always)]
pub(crate) fn between<S: Simd>(from: [f32x16<S>; 3], to: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

#[inline(always)]
pub(crate) fn cross<S: Simd>(u: [f32x16<S>; 3], v: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

/// The sum of the lanes, which loses nothing more to rounding.
pub fn total<S: Simd>(lanes: f32x16<S>) -> f64 {
    lanes.as_slice().iter().map(|&lane| f64::from(lane)).sum()
}
