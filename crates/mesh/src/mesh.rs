//! An indexed triangle mesh that is always fit to measure.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::Bounds;
use crate::weld::weld;

/// Triangles for one thread to check at a time. Smaller meshes stay on the calling thread.
const BATCH: usize = 1 << 16;

/// Triangles over shared vertices.
///
/// There is at least one triangle, each is finite and has some area, and every vertex is used.
/// Nothing is promised of winding, closedness or welding.
///
/// Vertices are `f32` offsets from an `f64` origin, so a small model far from zero keeps its detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    origin: DVec3,
    offsets: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    dropped: Dropped,
    /// Where the dropped triangles stood among those given, in rising order.
    gaps: Vec<u32>,
}

/// Counts of the triangles that were left out of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    /// Triangles of no area. No surface went with them.
    pub degenerate: usize,
    /// Triangles with a NaN or infinite corner. Real surface may have gone with them.
    pub non_finite: usize,
}

/// Why some vertices and triangles make no mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// No triangle has any area.
    #[error("no surface")]
    NoSurface,
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {index}, but there are only {vertices}")]
    IndexOutOfRange {
        /// The triangle, counted from 0.
        triangle: usize,
        /// The vertex that it names.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
}

impl Mesh {
    /// Builds a mesh from offsets to `origin`, leaving out bad triangles and unused vertices.
    pub fn new(
        origin: DVec3,
        mut offsets: Vec<Vec3>,
        mut triangles: Vec<[u32; 3]>,
    ) -> Result<Self, MeshError> {
        check_indices(&triangles, offsets.len())?;
        let (dropped, gaps) = remove_bad_triangles(&offsets, &mut triangles);
        if triangles.is_empty() {
            return Err(MeshError::NoSurface);
        }
        remove_unused(&mut offsets, &mut triangles);
        Ok(Self { origin, offsets, triangles, dropped, gaps })
    }

    /// Builds a mesh from points in full precision, with its origin in their midst.
    pub fn from_points(points: &[DVec3], triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        let origin = Bounds::of_used(points, &triangles).centre();
        Self::new(origin, points.iter().map(|&p| (p - origin).as_vec3()).collect(), triangles)
    }

    /// One mesh that holds all of `meshes`, each moved by its transform.
    pub fn joined<'a>(
        meshes: impl IntoIterator<Item = (&'a Mesh, DAffine3)>,
    ) -> Result<Self, MeshError> {
        let (mut points, mut triangles, mut earlier) = (Vec::new(), Vec::new(), Dropped::default());
        for (mesh, transform) in meshes {
            let first = points.len() as u32;
            triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|i| first + i)));
            points.extend(mesh.points().map(|point| transform.transform_point3(point)));
            earlier.degenerate += mesh.dropped.degenerate;
            earlier.non_finite += mesh.dropped.non_finite;
        }
        let mut joined = Self::from_points(&points, triangles)?;
        joined.dropped.degenerate += earlier.degenerate;
        joined.dropped.non_finite += earlier.non_finite;
        Ok(joined)
    }

    /// This mesh moved by `transform`. It fails only if that flattens all of it.
    pub fn transformed(&self, transform: DAffine3) -> Result<Self, MeshError> {
        Self::joined([(self, transform)])
    }

    /// The point that [`Self::offsets`] are measured from.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The vertices, relative to [`Self::origin`].
    pub fn offsets(&self) -> &[Vec3] {
        &self.offsets
    }

    /// The vertices, in the model's own coordinates.
    pub fn points(&self) -> impl ExactSizeIterator<Item = DVec3> + '_ {
        self.offsets.iter().map(|offset| self.origin + offset.as_dvec3())
    }

    /// The vertex indices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The corners of `triangle`, relative to [`Self::origin`].
    #[inline]
    pub fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|i| self.offsets[i as usize])
    }

    /// What was left out in building the mesh.
    pub fn dropped(&self) -> Dropped {
        self.dropped
    }

    /// How many of the first `given` triangles that the mesh was built from are still in it.
    pub fn kept_of_first(&self, given: usize) -> usize {
        given - self.gaps.partition_point(|&gap| (gap as usize) < given)
    }

    /// The mesh of the chosen triangles alone, or `None` if there are none.
    pub fn subset(&self, chosen: impl IntoIterator<Item = usize>) -> Option<Self> {
        let mut triangles: Vec<_> = chosen.into_iter().map(|i| self.triangles[i]).collect();
        // Neighbouring triangles mostly use a short run of vertices, so only that run is copied.
        let indices = triangles.as_flattened_mut();
        let (first, last) = (*indices.iter().min()?, *indices.iter().max()?);
        indices.iter_mut().for_each(|index| *index -= first);
        let mut offsets = self.offsets[first as usize..=last as usize].to_vec();
        remove_unused(&mut offsets, &mut triangles);
        offsets.shrink_to_fit();
        let (origin, dropped, gaps) = (self.origin, Dropped::default(), Vec::new());
        Some(Self { origin, offsets, triangles, dropped, gaps })
    }

    /// The same triangles, in the same order, with one vertex for each distinct position.
    pub fn welded(&self) -> Self {
        let (offsets, new_index) = weld(&self.offsets, self.triangles.len());
        let triangles = self.triangles.iter().map(|t| t.map(|i| new_index[i as usize])).collect();
        Self { offsets, triangles, gaps: self.gaps.clone(), ..*self }
    }

    /// The volume enclosed, if the mesh is closed. It is negative if the triangles face inwards.
    pub fn volume(&self) -> f64 {
        let apex = self.offsets[0].as_dvec3();
        let cone = |triangle| {
            let corners = self.corners(triangle);
            area_vector(corners).dot(corners[0].as_dvec3() - apex) / 3.0
        };
        self.triangles.iter().map(cone).sum()
    }

    /// The total area of the triangles.
    pub fn area(&self) -> f64 {
        self.triangles.iter().map(|triangle| area_vector(self.corners(triangle)).length()).sum()
    }

    /// The box around the mesh, in the model's own coordinates.
    pub fn bounds(&self) -> Bounds {
        let start = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (min, max) = self.offsets.iter().fold(start, |b, &p| (b.0.min(p), b.1.max(p)));
        Bounds { min: self.origin + min.as_dvec3(), max: self.origin + max.as_dvec3() }
    }
}

/// A triangle's normal, as long as its area. In `f64`, since areas overflow and vanish in `f32`.
#[inline]
pub fn area_vector(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a) / 2.0
}

fn check_indices(triangles: &[[u32; 3]], vertices: usize) -> Result<(), MeshError> {
    let indices = triangles.as_flattened();
    let highest = indices.iter().fold(0, |highest, &index| highest.max(index));
    if (highest as usize) < vertices {
        return Ok(());
    }
    match indices.iter().position(|&index| index as usize >= vertices) {
        Some(at) => {
            Err(MeshError::IndexOutOfRange { triangle: at / 3, index: indices[at], vertices })
        }
        None => Ok(()),
    }
}

/// Returns what was removed, and where it stood.
fn remove_bad_triangles(offsets: &[Vec3], triangles: &mut Vec<[u32; 3]>) -> (Dropped, Vec<u32>) {
    let size = |&[a, b, c]: &[u32; 3]| {
        area_vector([offsets[a as usize], offsets[b as usize], offsets[c as usize]])
            .length_squared()
    };
    let bad_in = |(batch, triangles): (usize, &[[u32; 3]])| {
        let mut bad = Vec::new();
        for (i, size) in triangles.iter().map(size).enumerate() {
            if !(size > 0.0 && size < f64::INFINITY) {
                bad.push((batch * BATCH + i) as u32);
            }
        }
        bad
    };
    let gaps = match triangles.len() > BATCH {
        true => triangles.par_chunks(BATCH).enumerate().flat_map_iter(bad_in).collect(),
        false => bad_in((0, triangles)),
    };
    let degenerate = gaps.iter().filter(|&&gap| size(&triangles[gap as usize]) == 0.0).count();
    for (earlier, &gap) in gaps.iter().enumerate() {
        let end = gaps.get(earlier + 1).map_or(triangles.len(), |&next| next as usize);
        triangles.copy_within(gap as usize + 1..end, gap as usize - earlier);
    }
    triangles.truncate(triangles.len() - gaps.len());
    (Dropped { degenerate, non_finite: gaps.len() - degenerate }, gaps)
}

/// Marks the vertices that `triangles` use. Indices out of range are passed over.
pub(crate) fn used_vertices(triangles: &[[u32; 3]], vertices: usize) -> Vec<bool> {
    let mut used = vec![false; vertices];
    for &index in triangles.as_flattened() {
        if let Some(mark) = used.get_mut(index as usize) {
            *mark = true;
        }
    }
    used
}

fn remove_unused(offsets: &mut Vec<Vec3>, triangles: &mut [[u32; 3]]) {
    let used = used_vertices(triangles, offsets.len());
    if used.iter().fold(true, |all, &is_used| all & is_used) {
        return;
    }
    let mut new_index = Vec::with_capacity(used.len());
    let mut kept = 0;
    for (old, &is_used) in used.iter().enumerate() {
        new_index.push(kept as u32);
        offsets[kept] = offsets[old];
        kept += usize::from(is_used);
    }
    offsets.truncate(kept);
    for index in triangles.as_flattened_mut() {
        *index = new_index[*index as usize];
    }
}
