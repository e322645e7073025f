//! The forms in which Python hands over a model.

use std::ffi::OsString;
use std::fmt::{Debug, Display};

use bytemuck::Pod;
use glam::{DVec3, Vec3};
use pyo3::buffer::ElementType::{Float, SignedInteger, UnsignedInteger};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;
use shapeseek::formats::{self, Reader};
use shapeseek::mesh::MeshError;
use shapeseek::{Address, Format, Mesh, ModelId};

use crate::array::Array;
use crate::error::{Raised, Result};
use crate::job::quickly;
use crate::library::Library;

#[derive(FromPyObject)]
pub enum Input {
    Path(OsString),
    /// Vertices and faces, each with three columns, and any unit in millimetres.
    Arrays(Array, Array, Option<f64>),
    /// The model with this id.
    Stored(Py<Library>, u64),
    /// What a file holds.
    Bytes(PyBackedBytes),
    /// The `InputError` of one that Python has refused already.
    Refused {
        args: (String,),
    },
}

impl Input {
    /// What errors call the input that is alone, or has this `place` among many.
    pub fn name(&self, place: Option<usize>) -> String {
        match (self, place) {
            (Self::Path(path), _) => formats::escape_path(path.as_ref()),
            (_, None) => "the model".to_owned(),
            (_, Some(place)) => format!("model {place}"),
        }
    }

    /// Where it is on disk, if anywhere.
    pub fn address(&self) -> Result<Option<Address>> {
        Ok(match self {
            Self::Path(path) => Some(Address::parse(path)),
            Self::Stored(library, id) => {
                let library = &library.get().0;
                let location = library.model(ModelId(*id))?.location;
                Some(Address { file: library.root().join(&location.file), ..location })
            }
            Self::Arrays(..) | Self::Bytes(_) | Self::Refused { .. } => None,
        })
    }

    pub fn read(&self, name: &str) -> Result<formats::Model> {
        Ok(match self {
            Self::Path(path) => Reader::default().open(&Address::parse(path))?,
            Self::Arrays(vertices, faces, millimetres) => {
                // Like arrays, this format holds nothing but triangles.
                let mut model = formats::Model::new(mesh(name, vertices, faces)?, Format::Off);
                model.unit = millimetres.and_then(formats::Unit::of);
                model
            }
            Self::Stored(library, id) => {
                let library = &library.get().0;
                library.read(&library.model(ModelId(*id))?)?
            }
            Self::Bytes(bytes) => Reader::default().read_bytes(name, bytes.to_vec())?,
            Self::Refused { args: (cause,) } => return Err(Raised::input(cause)),
        })
    }
}

type Arrays<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>, Option<&'static str>, f64);

/// A model's vertices as `f64`, its faces as `u32`, and the name and length of its unit.
#[pyfunction]
pub fn read(py: Python<'_>, input: Input) -> Result<Arrays<'_>> {
    let model = quickly(py, move || input.read(&input.name(None)))?;
    let points = model.mesh.points();
    let vertices = PyByteArray::new_with(py, points.len() * size_of::<DVec3>(), |bytes| {
        let places = bytes.as_chunks_mut::<{ size_of::<DVec3>() }>().0;
        places.iter_mut().zip(points).for_each(|(place, point)| *place = bytemuck::cast(point));
        Ok(())
    })?;
    let faces = PyByteArray::new(py, bytemuck::cast_slice(model.mesh.triangles()));
    Ok((vertices, faces, model.unit.map(|unit| unit.name), model.millimetres()))
}

/// Converts each array once, straight into what a mesh keeps.
///
/// A file's bad triangles are left out, but a NaN in an array is its caller's mistake.
fn mesh(name: &str, vertices: &Array, faces: &Array) -> Result<Mesh> {
    let fault = |cause: &dyn Display| Raised::input(format!("{name}: {cause}"));
    let triangles = match faces.element() {
        SignedInteger { bytes: 4 } => triangles::<i32>(faces.as_slice()?),
        SignedInteger { bytes: 8 } => triangles::<i64>(faces.as_slice()?),
        UnsignedInteger { bytes: 4 } => triangles::<u32>(faces.as_slice()?),
        UnsignedInteger { bytes: 8 } => triangles::<u64>(faces.as_slice()?),
        _ => Err("faces must be integers of 32 or 64 bits".to_owned()),
    };
    let triangles = triangles.map_err(|cause| fault(&cause))?;
    let built = match vertices.element() {
        Float { bytes: 4 } => {
            let points: &[Vec3] = vertices.as_slice()?;
            check(points, |point| point.is_finite()).map_err(|cause| fault(&cause))?;
            Mesh::new(DVec3::ZERO, points.to_vec(), triangles)
        }
        Float { bytes: 8 } => {
            let points: &[DVec3] = vertices.as_slice()?;
            check(points, |point| point.as_vec3().is_finite()).map_err(|cause| fault(&cause))?;
            Mesh::from_points(points, triangles)
        }
        _ => return Err(fault(&"vertices must be floats of 32 or 64 bits")),
    };
    built.map_err(|error| match error {
        MeshError::NoSurface => fault(&"no surface: no face has any area"),
        MeshError::IndexOutOfRange { .. } => fault(&format!("an index is out of range: {error}")),
    })
}

fn check<P: Display>(
    points: &[P],
    is_sound: impl Fn(&P) -> bool,
) -> std::result::Result<(), String> {
    let unsound = points.iter().position(|point| !is_sound(point));
    unsound.map_or(Ok(()), |at| {
        Err(format!("vertex {at} is NaN, infinite or too large: {}", points[at]))
    })
}

fn triangles<I: Pod + Debug + TryInto<u32>>(
    faces: &[[I; 3]],
) -> std::result::Result<Vec<[u32; 3]>, String> {
    let mut all_fit = true;
    let mut narrow = |index: I| index.try_into().inspect_err(|_| all_fit = false).unwrap_or(0);
    let triangles = faces.iter().map(|face| face.map(&mut narrow)).collect();
    if all_fit {
        return Ok(triangles);
    }
    let at = faces
        .iter()
        .position(|face| face.iter().any(|&index| index.try_into().is_err()))
        .unwrap_or(0);
    Err(format!("an index is out of range: triangle {at} is {:?}", faces[at]))
}
