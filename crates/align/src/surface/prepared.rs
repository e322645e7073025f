//! A mesh, centred and scaled to a radius of 1, with the tables that comparisons need.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3, Mat3A, Vec3, Vec3A};
use shapeseek_descriptor::Poses;
use shapeseek_mesh::Mesh;

use super::{Faceting, Hit, Samples, Spot, Tree, Twins, apart};
use crate::contains::Body;
use crate::signature::Mass;

/// A mesh made ready for comparing. Keep it to compare one model with many.
///
/// Each table is built when it is first needed. Inside this crate, lengths are in radii: the
/// distance from the centroid to the farthest vertex is 1.
pub struct Surface<'a> {
    mesh: &'a Mesh,
    millimetres: f64,
    mass: Mass,
    radius: f64,
    /// The centroid among the mesh's offsets, and one over the radius. Vertices are moved as they
    /// are read, since a copy of them would be as large as the mesh.
    centre: Vec3A,
    per_radius: f32,
    axes: OnceLock<Axes>,
    tree: OnceLock<Tree>,
    twins: OnceLock<Twins>,
    samples: OnceLock<Samples>,
    faceting: OnceLock<Faceting>,
    bodies: OnceLock<Vec<Body>>,
}

/// The two sets of axes that a shape suggests, as columns.
pub(crate) struct Axes {
    pub principal: Mat3A,
    /// The share of the second moment along each principal axis.
    pub moments: Vec3A,
    /// The axes that the faces are squarest to.
    pub facing: Mat3A,
}

impl<'a> Surface<'a> {
    /// Prepares a mesh that is in millimetres, or states no unit.
    pub fn new(mesh: &'a Mesh) -> Self {
        Self::with_unit(mesh, 1.0)
    }

    /// Prepares a mesh whose unit is `millimetres` long.
    pub fn with_unit(mesh: &'a Mesh, millimetres: f64) -> Self {
        let mass = Mass::of(mesh);
        let centre = mass.centroid.as_vec3a();
        let squared = |offset: &Vec3| offset.as_dvec3().distance_squared(centre.as_dvec3());
        let radius = mesh.offsets().iter().map(squared).fold(0.0, f64::max).sqrt();
        Self {
            mesh,
            millimetres,
            mass,
            radius,
            centre,
            per_radius: (radius.recip() as f32).min(f32::MAX),
            axes: OnceLock::new(),
            tree: OnceLock::new(),
            twins: OnceLock::new(),
            samples: OnceLock::new(),
            faceting: OnceLock::new(),
            bodies: OnceLock::new(),
        }
    }

    /// The mesh that was prepared.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    /// The distance from `point` to the surface, both in the mesh's own coordinates.
    pub fn distance(&self, point: DVec3) -> f64 {
        let hit = self.tree().nearest(self.localised(point), f32::INFINITY);
        hit.map_or(f64::INFINITY, |hit| f64::from(hit.distance) * self.radius)
    }

    pub(crate) fn localised(&self, point: DVec3) -> Vec3A {
        ((point - self.centroid()) / self.radius).as_vec3a()
    }

    /// From radii to the mesh's own coordinates.
    pub(crate) fn to_model(&self) -> DAffine3 {
        DAffine3::from_translation(self.centroid())
            * DAffine3::from_scale(DVec3::splat(self.radius))
    }

    pub(crate) fn centroid(&self) -> DVec3 {
        self.mesh.origin() + self.centre.as_dvec3()
    }

    pub(crate) fn millimetres(&self) -> f64 {
        self.millimetres
    }

    /// The radius in millimetres.
    pub(crate) fn size(&self) -> f64 {
        self.radius * self.millimetres
    }

    /// The area in square millimetres.
    pub(crate) fn area(&self) -> f64 {
        self.mass.area * self.millimetres.powi(2)
    }

    /// The root-mean-square distance from the centroid, which meshing hardly changes.
    pub(crate) fn spread(&self) -> f32 {
        (self.mass.spread / self.radius) as f32
    }

    /// How far a vertex may have moved in being written with six digits, or six decimals.
    pub(crate) fn rounding(&self) -> f32 {
        let largest = self.centroid().abs().max_element() + self.radius;
        // A model that is very far out must have been stored with more digits than that.
        ((8.7e-6 * largest.max(0.1) / self.radius) as f32).min(5e-4)
    }

    /// One of the mesh's offsets, in radii from the centroid.
    #[inline]
    pub(crate) fn point(&self, offset: Vec3) -> Vec3A {
        (Vec3A::from(offset) - self.centre) * self.per_radius
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3A> {
        self.mesh.offsets().iter().map(|&offset| self.point(offset))
    }

    pub(crate) fn triangle_count(&self) -> u32 {
        self.mesh.triangles().len() as u32
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: u32) -> [Vec3A; 3] {
        let [a, b, c] = self.mesh.corners(&self.mesh.triangles()[triangle as usize]);
        [self.point(a), self.point(b), self.point(c)]
    }

    /// A `free` triangle with these `corners`, to `within` that distance, and how far apart the
    /// farthest two are. The table of twins is needed only if it is not the `likely` one.
    #[inline]
    pub(crate) fn twin(
        &self,
        corners: [Vec3A; 3],
        likely: u32,
        within: f32,
        free: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let fit = |triangle: u32| {
            let apart = free(triangle).then(|| apart(corners, self.corners(triangle)))?;
            (apart <= within).then_some((triangle, apart))
        };
        let twins = || self.twins.get_or_init(|| Twins::of(self));
        fit(likely.min(self.triangle_count() - 1)).or_else(|| twins().find(corners, within, fit))
    }

    pub(crate) fn spot(&self, triangle: u32, point: Vec3A) -> Spot {
        let [a, b, c] = self.corners(triangle);
        Spot { point, normal: (b - a).cross(c - a).normalize_or_zero(), triangle, is_vertex: false }
    }

    /// The triangle nearest to `point`, which must be finite.
    pub(crate) fn nearest(&self, point: Vec3A) -> Hit {
        self.tree().nearest(point, f32::INFINITY).expect("a mesh has a triangle")
    }

    pub(crate) fn axes(&self) -> &Axes {
        once(&self.axes, || {
            let Poses { principal, moments, normal_aligned, .. } = Poses::of(self.mesh);
            let [principal, facing] =
                [principal, normal_aligned].map(|turn| turn.transpose().into());
            Axes { principal, moments: moments.as_vec3a(), facing }
        })
    }

    pub(crate) fn tree(&self) -> &Tree {
        once(&self.tree, || {
            Tree::new(self.triangle_count(), |at| self.corners(at), self.axes().facing)
        })
    }

    pub(crate) fn samples(&self) -> &Samples {
        once(&self.samples, || Samples::of(self))
    }

    pub(crate) fn faceting(&self) -> &Faceting {
        once(&self.faceting, || Faceting::of(self))
    }

    pub(crate) fn bodies(&self) -> &[Body] {
        once::<Vec<_>>(&self.bodies, || Body::all(self.mesh, self.millimetres))
    }
}

/// Like [`OnceLock::get_or_init`], but holding no lock meanwhile. `make` may use rayon, whose thread
/// could then take up a job that waits for this very cell.
#[inline]
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}
