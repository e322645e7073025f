//! What reading a file gives.

use shapeseek_mesh::Mesh;

use crate::error::{Cause, Result};
use crate::parts::{self, Object};
use crate::{Format, Part};

/// A model as its file shows it, with scene transforms applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The whole surface, in [`Self::unit`]s.
    pub mesh: Mesh,
    /// The format that the content turned out to have.
    pub format: Format,
    /// The unit of the mesh's numbers, where the file states one.
    pub unit: Option<Unit>,
    /// Faces of a CAD model that could not be turned into triangles.
    pub lost_faces: usize,
    /// Why the first of those was lost, and what would recover it.
    pub loss: Option<String>,
    /// Whether the file holds work that a mesh cannot: exact CAD surfaces, or a slicer project.
    pub is_master: bool,
    /// What a slicer project cuts away when it prints, in the coordinates of the mesh.
    pub negatives: Option<Mesh>,
    /// The runs of triangles that the file itself names.
    pub(crate) objects: Vec<Object>,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// Its symbol, such as `mm` or `in`, or `custom`.
    pub name: &'static str,
    /// Its length in millimetres.
    pub millimetres: f64,
}

impl Unit {
    /// The millimetre.
    pub const MILLIMETRE: Self = Self { name: "mm", millimetres: 1.0 };
    /// The metre.
    pub const METRE: Self = Self { name: "m", millimetres: 1000.0 };

    /// The unit that is `millimetres` long, if that is a length at all.
    pub fn of(millimetres: f64) -> Option<Self> {
        const KNOWN: [(&str, f64); 9] = [
            ("µm", 1e-3),
            ("mm", 1.0),
            ("cm", 10.0),
            ("in", 25.4),
            ("dm", 100.0),
            ("ft", 304.8),
            ("yd", 914.4),
            ("m", 1e3),
            ("km", 1e6),
        ];
        // Files often hold the factor in single precision.
        let known = KNOWN.into_iter().find(|known| (millimetres / known.1 - 1.0).abs() < 1e-5);
        let (name, millimetres) = known.unwrap_or(("custom", millimetres));
        (millimetres.is_normal() && millimetres > 0.0).then_some(Self { name, millimetres })
    }
}

impl Model {
    /// A model that is nothing but `mesh`.
    pub fn new(mesh: Mesh, format: Format) -> Self {
        let (unit, loss, negatives, objects) = (None, None, None, Vec::new());
        Self { mesh, format, unit, lost_faces: 0, loss, is_master: false, negatives, objects }
    }

    /// `objects` count the triangles that `mesh` was built from, some of which it has dropped.
    pub(crate) fn with_objects(mesh: Mesh, format: Format, mut objects: Vec<Object>) -> Self {
        for object in &mut objects {
            object.first_triangle = mesh.kept_of_first(object.first_triangle);
        }
        if objects.first().is_some_and(|first| first.first_triangle > 0) {
            objects.insert(0, Object { name: "".into(), first_triangle: 0 });
        }
        Self { objects, ..Self::new(mesh, format) }
    }

    /// Millimetres in one of the mesh's units. Numbers with no stated unit are taken as millimetres.
    pub fn millimetres(&self) -> f64 {
        self.unit.map_or(1.0, |unit| unit.millimetres)
    }

    /// Whether real surface may be missing from the mesh.
    pub fn lost_surface(&self) -> bool {
        self.lost_faces > 0 || self.mesh.dropped().non_finite > 0
    }

    /// The pieces that are worth finding on their own, in the file's order. They are made anew
    /// on each call, and a model of one piece has none.
    pub fn parts(&self) -> Vec<Part> {
        parts::of(self)
    }

    /// One of [`Self::parts`] as a model, with the negative volumes that reach it.
    pub fn part_model(&self, part: Part) -> Self {
        let bounds = part.mesh.bounds();
        let negatives = self.negatives.as_ref().and_then(|all| {
            let reaches = |group: &Vec<usize>| {
                let body = all.subset(group.iter().copied());
                body.is_some_and(|body| body.bounds().touches(&bounds, 0.0))
            };
            all.subset(all.body_labels().groups().into_iter().filter(reaches).flatten())
        });
        let lost_faces = self.lost_faces + self.mesh.dropped().non_finite;
        let (loss, objects) = (self.loss.clone(), Vec::new());
        Self { mesh: part.mesh, negatives, lost_faces, loss, objects, ..*self }
    }

    pub(crate) fn part_named(&self, name: &str) -> Result<Self> {
        let mut parts = self.parts();
        if let Some(at) = parts.iter().position(|part| part.name == name) {
            return Ok(self.part_model(parts.swap_remove(at)));
        }
        let names: Vec<_> = parts.iter().take(5).map(|part| part.name.as_str()).collect();
        Err(Cause::NoSuchModel(match parts.len() {
            0 => "no such part: the model is in one piece".to_owned(),
            1..=5 => format!("no such part: the model has {}", names.join(", ")),
            all => format!("no such part: the model has {} and {} more", names.join(", "), all - 5),
        }))
    }
}
