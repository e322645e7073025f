//! Deviation as values on vertices, for pictures.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shapeseek_mesh::Mesh;

use crate::Surface;

/// Splitting stops once it has added this many triangles.
const MOST_ADDED: usize = 200_000;

/// `mesh`, split finely enough to be coloured by vertex in a picture `pixels` wide, and each
/// vertex's distance from `other`.
///
/// The two must be aligned already. A mesh's own vertices would not do: those of a face that covers
/// a hole all lie on the other surface.
pub fn deviation_map(mesh: &Mesh, other: &Surface, pixels: usize) -> (Mesh, Vec<f32>) {
    let mesh = &mesh.welded();
    let mut offsets = mesh.offsets().to_vec();
    let mut middles = FxHashMap::default();
    let (mut open, mut settled) = (mesh.triangles().to_vec(), Vec::new());
    let shortest = (4.0 * mesh.bounds().extents().length() / pixels as f64) as f32;
    while !open.is_empty() && open.len() + settled.len() < mesh.triangles().len() + MOST_ADDED {
        let corners = |triangle: &[u32; 3]| triangle.map(|i| offsets[i as usize]);
        let first = |triangle: &[u32; 3]| edge_to_split(mesh, corners(triangle), other, shortest);
        let edges: Vec<Option<usize>> = open.par_iter().map(first).collect();
        for (mut triangle, edge) in std::mem::take(&mut open).into_iter().zip(edges) {
            let Some(edge) = edge else {
                settled.push(triangle);
                continue;
            };
            triangle.rotate_left(edge);
            let [a, b, c] = triangle;
            let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                offsets.push(offsets[a as usize].midpoint(offsets[b as usize]));
                offsets.len() as u32 - 1
            });
            open.extend([[a, middle, c], [middle, b, c]]);
        }
    }
    settled.append(&mut open);
    let split = Mesh::new(mesh.origin(), offsets, settled).unwrap_or_else(|_| mesh.clone());
    let distance = |offset: &Vec3| other.distance(split.origin() + offset.as_dvec3()) as f32;
    let distances = split.offsets().par_iter().map(distance).collect();
    (split, distances)
}

/// The corner that starts the longest edge, unless the triangle is small or its distance from `other`
/// is linear.
fn edge_to_split(mesh: &Mesh, corners: [Vec3; 3], other: &Surface, shortest: f32) -> Option<usize> {
    let lengths = Vec3::from([0, 1, 2].map(|at| corners[at].distance(corners[(at + 1) % 3])));
    let [a, b, c] = corners.map(|corner| other.localised(mesh.origin() + corner.as_dvec3()));
    if lengths.max_element() < shortest || other.twin([a, b, c], 0, 2e-4, |_| true).is_some() {
        return None;
    }
    // A convex function is linear if its value at the centre is the mean of those at the corners.
    let hit = other.tree().nearest((a + b + c) / 3.0, f32::INFINITY)?;
    let mean = [a, b, c].iter().map(|&corner| hit.facet.gap(corner).length() / 3.0).sum::<f32>();
    (mean > 1.05 * hit.distance + 3e-4).then(|| lengths.max_position())
}
