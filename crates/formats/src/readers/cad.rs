//! STEP and IGES, which `shapeseek_step` turns into meshes.

use std::path::Path;
use std::sync::Arc;

use shapeseek_step::{Assembly, Error};

use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::scene::{Node, Scene};
use crate::siblings::{Home, Siblings};
use crate::surface::Surface;
use crate::text::decoded;
use crate::{Format, Limits, Model, Reader, Source, Unit};

/// Whether OpenCASCADE, which reads IGES and some STEP, is installed. Each call starts Python.
pub fn has_opencascade() -> bool {
    shapeseek_step::OpenCascade::shared().is_installed()
}

pub(crate) fn read_step(bytes: &[u8], siblings: &Siblings) -> Result<Model> {
    let assembly = shapeseek_step::read_step(bytes, &mut |path| fetch(siblings, path))?;
    into_model(assembly, Format::Step, &siblings.reader.limits)
}

pub(crate) fn read_iges(bytes: &[u8], limits: &Limits) -> Result<Model> {
    into_model(shapeseek_step::read_iges(bytes)?, Format::Iges, limits)
}

/// Fetches every file that [`read_step`] would.
pub(crate) fn fetch_parts(bytes: &[u8], siblings: &Siblings) -> Result<()> {
    shapeseek_step::fetch_parts(bytes, &mut |path| fetch(siblings, path));
    Ok(())
}

/// A part may be compressed, as the assembly itself may.
fn fetch(siblings: &Siblings, path: &str) -> Result<Vec<u8>, String> {
    let unpacked = |bytes: Arc<Bytes>| {
        // Each of thousands of parts could be a small bomb, so none has much for free.
        let limits = Limits { free_expansion: 1 << 20, ..siblings.reader.limits };
        let reader = Reader { limits, ..Reader::default() };
        let source = Source::new(&reader, Path::new(path).into(), bytes, Home::Nowhere)?;
        Ok(decoded(source.bytes()).into_owned())
    };
    siblings.fetch(path.as_bytes()).and_then(unpacked).map_err(|cause| cause.to_string())
}

fn into_model(assembly: Assembly, format: Format, limits: &Limits) -> Result<Model> {
    let mut scene = Scene::default();
    let mut nodes = Vec::new();
    for solid in &assembly.solids {
        let (points, triangles) = (solid.mesh.points().collect(), solid.mesh.triangles().to_vec());
        let shapes = vec![scene.add_shape(Surface { points, triangles, ..Surface::default() })];
        nodes.push(Node { shapes, ..Node::named(solid.name.as_bytes()) });
    }
    for instance in &assembly.instances {
        scene.add_root(Node { transform: instance.transform, ..nodes[instance.solid].clone() });
    }
    let (unit, Assembly { lost_faces, first_loss: loss, .. }) = (Some(Unit::MILLIMETRE), assembly);
    Ok(Model { unit, lost_faces, loss, is_master: true, ..scene.into_model(format, limits)? })
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        match error {
            Error::NoSurface => Self::NoSurface,
            Error::Damaged(what) => Self::malformed(what),
            Error::TooLarge(what) => Self::OverLimit(what),
            other if other.is_passing() => Self::Lacking(other.to_string()),
            other => Self::Unsupported(other.to_string()),
        }
    }
}
