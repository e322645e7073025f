//! Exact integrals over a surface, which are therefore alike for every meshing of it.
//!
//! The covariance is that of continuous PCA: Vranić, "3D Model Retrieval", 2004.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DMat3, DVec3};
use shapeseek_raster::{Batch, total};
use shapeseek_simd::{dispatch, level, simd};

use super::normal_frame::{DEGREE, NormalMoments, TERMS};
use crate::Surface;

/// The area-weighted means of a surface.
pub(super) struct Moments {
    pub area: f64,
    pub centroid: DVec3,
    pub covariance: DMat3,
    pub normals: NormalMoments,
}

impl Moments {
    pub fn of(surface: &Surface) -> Self {
        let runs = surface.map_runs(|run| dispatch!(level(), simd => integrate(simd, run)));
        let area = runs.iter().map(|run| run.area).sum::<f64>().max(f64::MIN_POSITIVE);
        let centroid: DVec3 = runs.iter().map(|run| run.centroid * (run.area / area)).sum();
        let mut whole = Self { area, centroid, covariance: DMat3::ZERO, normals: [0.0; TERMS] };
        for run in &runs {
            let (share, shift) = (run.area / area, run.centroid - centroid);
            let shifted = DMat3::from_cols(shift * shift.x, shift * shift.y, shift * shift.z);
            whole.covariance += (run.covariance + shifted) * share;
            whole.normals.iter_mut().zip(run.normals).for_each(|(sum, term)| *sum += term * share);
        }
        whole
    }
}

/// Two passes, since a covariance taken about anything but the centroid cancels in `f32`.
#[simd]
fn integrate<S: Simd>(simd: S, run: &[Batch]) -> Moments {
    let zero = f32x16::splat(simd, 0.0);
    let (mut area, mut first, mut normals) = (zero, [zero; 3], [zero; TERMS]);
    for batch in run {
        let [a, b, c] = batch.corners(simd);
        let (weight, normal) = batch.area_and_normal(simd);
        area += weight;
        for axis in 0..3 {
            first[axis] = weight.mul_add(a[axis] + b[axis] + c[axis], first[axis]);
        }
        add_monomials(&mut normals, weight, normal);
    }
    let area = total(area);
    let mean = |sum| total(sum) / area.max(f64::MIN_POSITIVE);
    let centroid = DVec3::from(first.map(mean)) / 3.0;

    let centre = centroid.as_vec3();
    let mut second = [[zero; 3]; 3];
    for batch in run {
        let batch = batch.normalised(centre, 1.0);
        let [a, b, c] = batch.corners(simd);
        let (weight, _) = batch.area_and_normal(simd);
        let sum = [a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]];
        for (i, j) in [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)] {
            let squares =
                a[i].mul_add(a[j], b[i].mul_add(b[j], c[i].mul_add(c[j], sum[i] * sum[j])));
            second[i][j] = weight.mul_add(squares, second[i][j]);
        }
    }
    let entry = |i: usize, j: usize| mean(second[i.min(j)][i.max(j)]) / 12.0;
    let covariance = DMat3::from_cols_array(&std::array::from_fn(|at| entry(at / 3, at % 3)));
    Moments { area, centroid, covariance, normals: normals.map(mean) }
}

type Vector<S> = [f32x16<S>; 3];

/// Adds `weight · xⁱ yʲ zᵏ` for every `i + j + k = 8`, by `i` and then `j`.
#[inline(always)]
fn add_monomials<S: Simd>(sums: &mut [f32x16<S>; TERMS], weight: f32x16<S>, [x, y, z]: Vector<S>) {
    let mut z_powers = [f32x16::splat(weight.simd, 1.0); DEGREE + 1];
    for k in 1..DEGREE + 1 {
        z_powers[k] = z_powers[k - 1] * z;
    }
    let (mut term, mut x_part) = (0, weight);
    for i in 0..DEGREE + 1 {
        let mut xy_part = x_part;
        for j in 0..DEGREE + 1 - i {
            sums[term] = xy_part.mul_add(z_powers[DEGREE - i - j], sums[term]);
            xy_part *= y;
            term += 1;
        }
        x_part *= x;
    }
}
