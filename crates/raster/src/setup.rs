//! Turns a batch of triangles into the edge and depth equations that painting evaluates.
//!
//! Each triangle is widened by a square of half-side `margin`. That sum of shapes is exact (the
//! shifted edges, cut by the widened box), so the area covered does not depend on the meshing.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};
use glam::Affine3A;

use crate::batch::{Batch, LANES, between, cross};
use crate::canvas::{Canvas, TILE};

type Lanes = [f32; LANES];

/// `a·x + b·y + c` for each triangle, as `[a, b, c]`.
pub(crate) type Linear = [Lanes; 3];

/// The equations of sixteen triangles.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Setup {
    /// Distance inside each widened edge, in pixels along the nearer axis.
    pub edges: [Linear; 3],
    pub box_centre: [Lanes; 2],
    pub box_reach: [Lanes; 2],
    pub depth: Linear,
    pub steepness: Lanes,
    pub nearest: Lanes,
    pub farthest: Lanes,
    /// The first and last tile that may be touched, as column and row.
    pub first_tile: [[i32; LANES]; 2],
    pub last_tile: [[i32; LANES]; 2],
}

/// The triangles of a batch that touch the canvas, one bit each.
#[derive(Default)]
pub(crate) struct Visible {
    pub in_one_tile: u64,
    pub larger: u64,
}

impl Setup {
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        transform: &Affine3A,
        margin: f32,
        canvas: &impl Canvas,
    ) -> Visible {
        let a = batch.projected(simd, 0, transform);
        let b = batch.projected(simd, 1, transform);
        let c = batch.projected(simd, 2, transform);
        let boxes = [ends(a[0], b[0], c[0]), ends(a[1], b[1], c[1])];
        let (mut visible, mut in_one_tile) = (canvas.takes(&boxes), u64::MAX);
        if visible as u16 == 0 {
            return Visible::default();
        }
        let grid = canvas.grid();
        for (axis, pixels) in [grid.width, grid.height].into_iter().enumerate() {
            let (low, high) = (boxes[axis][0] - margin, boxes[axis][1] + margin);
            let first = (low - 0.5).ceil().max(0.0);
            let last = (high - 0.5).floor().min(pixels as f32 - 1.0);
            visible &= (first.simd_le(last) & low.simd_le(high)).to_bitmask();
            let first_tile: i32x16<S> = (first * (1.0 / TILE as f32)).to_int();
            let last_tile: i32x16<S> = (last * (1.0 / TILE as f32)).to_int();
            in_one_tile &= first_tile.simd_eq(last_tile).to_bitmask();
            self.first_tile[axis] = first_tile.to_array();
            self.last_tile[axis] = last_tile.to_array();
            self.box_centre[axis] = ((low + high) * 0.5).to_array();
            self.box_reach[axis] = ((high - low) * 0.5).to_array();
        }
        if visible != 0 {
            self.set_equations(simd, [a, b, c], margin);
        }
        Visible { in_one_tile: visible & in_one_tile, larger: visible & !in_one_tile }
    }

    #[inline(always)]
    fn set_equations<S: Simd>(&mut self, simd: S, corners: [[f32x16<S>; 3]; 3], margin: f32) {
        let [a, b, c] = corners;
        let sides = [between(a, b), between(b, c), between(c, a)];
        let normal = cross(sides[0], sides[1]);
        let turn = f32x16::splat(simd, 1.0).copysign(normal[2]);
        for ((edge, side), from) in self.edges.iter_mut().zip(sides).zip(corners) {
            let scale = turn / (side[0].abs() + side[1].abs()).max(1e-20);
            let (along_x, along_y) = (-side[1] * scale, side[0] * scale);
            let offset = -along_x.mul_add(from[0], along_y.mul_add(from[1], -margin));
            *edge = [along_x.to_array(), along_y.to_array(), offset.to_array()];
        }

        // The slope is a ridge regression of depth on the corners. It is the true slope for a
        // triangle of any width that shows, and runs along one that is seen edge-on.
        let ridge = 1e-3 * margin * margin;
        let zero = f32x16::splat(simd, 0.0);
        let (mut spread, mut trend_x, mut trend_y) = (zero, zero, zero);
        for [x, y, z] in sides {
            spread = x.mul_add(x, y.mul_add(y, spread));
            trend_x = x.mul_add(z, trend_x);
            trend_y = y.mul_add(z, trend_y);
        }
        let facing = normal[2] * 3.0;
        let inverse = facing.mul_add(normal[2], (spread + ridge) * ridge).recip();
        let slope_x = (trend_x * ridge - facing * normal[0]) * inverse;
        let slope_y = (trend_y * ridge - facing * normal[1]) * inverse;
        let [x, y, z] = [a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]];
        let offset = (z - slope_x.mul_add(x, slope_y * y)) * (1.0 / 3.0);
        self.depth = [slope_x.to_array(), slope_y.to_array(), offset.to_array()];
        let tilt = normal[0].mul_add(normal[0], normal[1] * normal[1]);
        self.steepness = (tilt / (normal[2] * normal[2])).to_array();
        let [farthest, nearest] = ends(a[2], b[2], c[2]);
        (self.farthest, self.nearest) = (farthest.to_array(), nearest.to_array());
    }
}

#[inline(always)]
fn ends<S: Simd>(a: f32x16<S>, b: f32x16<S>, c: f32x16<S>) -> [f32x16<S>; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}
