//! A few numbers that copies of a shape share, whatever their pose or meshing.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DMat3, DVec3};
use nalgebra::Matrix3;
use shapeseek_descriptor::Surface;
use shapeseek_mesh::Mesh;
use shapeseek_raster::{Batch, total};
use shapeseek_simd::{dispatch, level, simd};

use crate::surface::dot;

/// Integrals over a surface that no turn or mirroring changes.
///
/// They need no choice of axes, so they hold for shapes with equal moments or a free spin. Each is
/// exact for flat triangles, and a change of 1% in the shape moves it by about 0.01 or less.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Signature {
    /// The logarithm of the surface's root-mean-square distance from its centroid.
    pub size: f32,
    /// The numbers that scaling does not change. The first is half the logarithm of the area, in
    /// units of that distance.
    pub form: [f32; 11],
}

impl Signature {
    /// The signature of `mesh`, whose unit is `millimetres` long.
    pub fn of(mesh: &Mesh, millimetres: f64) -> Self {
        let mass = Mass::of(mesh);
        let (centre, scale) = (mass.centroid.as_vec3(), mass.spread.recip() as f32);
        let runs = Surface { mesh, centre, scale }
            .map_runs(|run| dispatch!(level(), simd => integrate(simd, run)));
        let area = mass.area / mass.spread.powi(2);
        let mean = |at: usize| runs.iter().map(|sums| sums[at]).sum::<f64>() / area;
        let matrix = |first: usize| {
            DMat3::from_cols_array(&[0, 3, 4, 3, 1, 5, 4, 5, 2].map(|entry| mean(first + entry)))
        };
        let (points, normals) = (matrix(POINTS) / 12.0, matrix(NORMALS));
        let skew = DVec3::from([0, 1, 2].map(|axis| mean(SKEW + axis))) / 60.0;
        let root = |value: f64| value.max(0.0).sqrt();
        let [thinnest, middle, longest] = eigenvalues(points).map(root);
        let [rarest, _, commonest] = eigenvalues(normals);
        let form = [
            area.ln() / 2.0,
            thinnest,
            middle,
            longest,
            rarest,
            commonest,
            (0..3).map(|i| points.col(i).dot(normals.col(i))).sum(),
            root(mean(PLANES)),
            skew.length(),
            root(skew.dot(points * skew)),
            root(mean(FOURTH) / 360.0).ln(),
        ];
        Self { size: (mass.spread * millimetres).ln() as f32, form: form.map(|x| x as f32) }
    }

    /// The surface's root-mean-square distance from its centroid.
    pub fn spread(&self) -> f64 {
        f64::from(self.size).exp()
    }

    /// The surface's area.
    pub fn area(&self) -> f64 {
        (2.0 * f64::from(self.size + self.form[0])).exp()
    }
}

/// Where a surface lies and how large it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub area: f64,
    /// Relative to the mesh's origin.
    pub centroid: DVec3,
    /// The root-mean-square distance from the centroid.
    pub spread: f64,
}

impl Mass {
    pub fn of(mesh: &Mesh) -> Self {
        // Sums taken about a vertex do not cancel, wherever the origin is.
        let base = mesh.offsets()[0].as_dvec3();
        let (mut weight, mut first, mut second) = (0.0, DVec3::ZERO, 0.0);
        for triangle in mesh.triangles() {
            let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3() - base);
            let (twice_area, sum) = ((b - a).cross(c - a).length(), a + b + c);
            weight += twice_area;
            first += sum * twice_area;
            second += (a.dot(a) + b.dot(b) + c.dot(c) + sum.dot(sum)) * twice_area;
        }
        let mean = first / (3.0 * weight);
        let spread = (second / (12.0 * weight) - mean.dot(mean)).max(f64::MIN_POSITIVE).sqrt();
        Self { area: weight / 2.0, centroid: base + mean, spread }
    }
}

/// Where each of the sums of [`integrate`] starts: of 12 p pᵀ, n nᵀ, 60 |p|² p, (p · n)² and 360 |p|⁴.
const POINTS: usize = 0;
const NORMALS: usize = 6;
const SKEW: usize = 12;
const PLANES: usize = 15;
const FOURTH: usize = 16;

/// The entries that a symmetric matrix is kept as.
const ENTRIES: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];

/// Area-weighted sums over triangles, for a point p with unit normal n.
///
/// Over a triangle, the mean of a linear function to the power k is the complete symmetric
/// polynomial of its corner values, divided by (k + 1)(k + 2) / 2. Written in power sums, that gives
/// the terms below, with divisors of 12, 60 and 360.
#[simd]
fn integrate<S: Simd>(simd: S, run: &[Batch]) -> [f64; FOURTH + 1] {
    let mut sums = [f32x16::splat(simd, 0.0); FOURTH + 1];
    for batch in run {
        let ([a, b, c], (area, normal)) = (batch.corners(simd), batch.area_and_normal(simd));
        let sum = [a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]];
        for (entry, (i, j)) in ENTRIES.into_iter().enumerate() {
            let squares = a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j];
            sums[POINTS + entry] += squares * area;
            sums[NORMALS + entry] += normal[i] * normal[j] * area;
        }
        sums[PLANES] += dot(a, normal) * dot(a, normal) * area;

        let own = [dot(a, a), dot(b, b), dot(c, c)];
        let mixed = [dot(b, c), dot(c, a), dot(a, b)];
        let with_sum = [dot(a, sum), dot(b, sum), dot(c, sum)];
        let both = own[0] + own[1] + own[2] + dot(sum, sum);
        let mut weights = own;
        for at in 0..3 {
            weights[at] = (own[at] + with_sum[at]) * 2.0 + both;
        }
        for axis in 0..3 {
            sums[SKEW + axis] += dot([a[axis], b[axis], c[axis]], weights) * area;
        }
        let fourth = both * both
            + (dot(with_sum, with_sum) + dot(mixed, mixed)) * 4.0
            + (dot(with_sum, own) + dot(own, own)) * 8.0;
        sums[FOURTH] += fourth * area;
    }
    sums.map(total)
}

/// The eigenvalues of a symmetric matrix, smallest first.
fn eigenvalues(matrix: DMat3) -> [f64; 3] {
    let matrix = Matrix3::from_column_slice(&matrix.to_cols_array());
    let mut values: [f64; 3] = matrix.symmetric_eigenvalues().into();
    values.sort_by(f64::total_cmp);
    values
}
