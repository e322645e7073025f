//! How far each triangle may lie from the smooth surface that it stands for.
//!
//! A chord of width w, whose neighbours turn by θ, lies w θ / 8 inside its arc. Summed over a
//! triangle's three edges, that is exact on a cylinder and 12% high on a sphere.

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;
use shapeseek_mesh::Mesh;

use super::Surface;

/// The cosine of the sharpest turn, 37°, that is taken for faceting. A ten-sided hole is round; an
/// octagon or a 45° chamfer is meant.
const SMOOTH: f32 = 0.798;

/// A triangle this many times wider than its neighbour is a flat face beside a fillet.
const FLAT_BESIDE: f32 = 8.0;

/// The estimate is exact for a strip of a cylinder, which bends at one edge. Any other triangle may
/// cut across the curve in a way that its neighbours hide, so its sag is multiplied by this.
const SKEWED: f32 = 2.5;

/// No curve is taken to stray further than this from its facets, in a model of radius 1.
const DEEPEST: f32 = 0.02;

/// What the neighbours of a triangle tell of the surface there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Curvature {
    /// How far the triangle lies from its curve. Zero on a flat face.
    pub sag: f32,
    /// The greatest sag among the triangles that touch it and face its way.
    pub along: f32,
    /// The greatest sag among all that touch it. The rim of a face strays that far to the side.
    pub nearby: f32,
}

/// The curvature of every triangle.
pub struct Faceting {
    pub triangles: Vec<Curvature>,
    /// Each vertex of a curved triangle, once, as an offset of the mesh, with the most curved triangle
    /// that it belongs to.
    pub vertices: Vec<(Vec3, u32)>,
    /// The greatest sag of all.
    pub deepest: f32,
}

impl Faceting {
    pub fn of(surface: &Surface) -> Self {
        let mesh = surface.mesh().welded();
        let (sags, welded) = (sags(surface, &mesh), mesh.triangles());
        let normal = |triangle| surface.spot(triangle, Vec3A::ZERO).normal;
        let normals: Vec<Vec3A> = (0..surface.triangle_count()).map(normal).collect();
        let is_along = |a: u32, b: u32| normals[a as usize].dot(normals[b as usize]).abs() > SMOOTH;

        // The sag and number of each vertex's most curved triangle, and of the most curved one that
        // is across a crease from that.
        let mut at_vertex = vec![[(0.0, 0); 2]; mesh.offsets().len()];
        for (triangle, (&sag, corners)) in (0..).zip(sags.iter().zip(welded)) {
            for &corner in corners {
                let [first, second] = &mut at_vertex[corner as usize];
                if sag > first.0 {
                    *second = if is_along(first.1, triangle) { *second } else { *first };
                    *first = (sag, triangle);
                } else if sag > second.0 && !is_along(first.1, triangle) {
                    *second = (sag, triangle);
                }
            }
        }
        let curvature = |(triangle, (&sag, corners)): (u32, (&f32, &[u32; 3]))| {
            let mut found = Curvature { sag, along: sag, nearby: sag };
            for &(sag, other) in corners.iter().flat_map(|&corner| &at_vertex[corner as usize]) {
                found.nearby = found.nearby.max(sag);
                if sag > found.along && is_along(triangle, other) {
                    found.along = sag;
                }
            }
            found
        };
        let curved = mesh.offsets().iter().zip(&at_vertex).filter(|(_, [(sag, _), _])| *sag > 0.0);
        Self {
            triangles: (0..).zip(sags.iter().zip(welded)).map(curvature).collect(),
            vertices: curved.map(|(&vertex, &[(_, triangle), _])| (vertex, triangle)).collect(),
            deepest: sags.into_iter().fold(0.0, f32::max),
        }
    }
}

/// The sag of each triangle, given the surface's `mesh` welded.
fn sags(surface: &Surface, mesh: &Mesh) -> Vec<f32> {
    let (welded, rounding) = (mesh.triangles(), surface.rounding());
    let (mut sags, mut bends) = (vec![0.0; welded.len()], vec![0_u8; welded.len()]);
    // Neighbours are mostly near in the file, so few edges are open at once, and these stay in cache.
    let mut open = FxHashMap::with_capacity_and_hasher(welded.len().min(4096), Default::default());
    for (triangle, &[a, b, c]) in (0_u32..).zip(welded) {
        for [from, to, tip] in [[a, b, c], [b, c, a], [c, a, b]] {
            let edge = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
            let Some((other, other_tip)) = open.remove(&edge) else {
                open.insert(edge, (triangle, tip));
                continue;
            };
            let hinge =
                [from, to, tip, other_tip].map(|i| surface.point(mesh.offsets()[i as usize]));
            let [near, far] = sags_across(hinge, rounding);
            for (side, sag) in [(triangle, near), (other, far)] {
                sags[side as usize] += sag;
                bends[side as usize] += u8::from(sag > 0.0);
            }
        }
    }
    let stretched =
        |(sag, bends): (f32, u8)| DEEPEST.min(if bends > 1 { SKEWED * sag } else { sag });
    sags.into_iter().zip(bends).map(stretched).collect()
}

/// What the bend at an edge adds to the sag of the triangle on each side. Winding plays no part.
fn sags_across([from, to, tip, other_tip]: [Vec3A; 4], rounding: f32) -> [f32; 2] {
    let edge = (to - from).normalize_or_zero();
    let (near, far) = (edge.cross(tip - from), (other_tip - from).cross(edge));
    let widths = [near.length(), far.length()];
    let product = widths[0] * widths[1];
    let turn = near.cross(far).length() / product;
    let bends = turn * widths[0].min(widths[1]) > 0.5 * rounding;
    if !(bends && near.dot(far) > SMOOTH * product) {
        return [0.0; 2];
    }
    let sag = |own: f32, other: f32| {
        if own > FLAT_BESIDE * other { 0.0 } else { own.min(2.0 * other) * turn / 8.0 }
    };
    [sag(widths[0], widths[1]), sag(widths[1], widths[0])]
}
