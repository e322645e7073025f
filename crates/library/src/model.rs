//! What a library knows of each model, and of each file that it could not read.

use std::fmt;

use shapeseek_align::Signature;
use shapeseek_index::{Listing, Problem, ShapeId};

use crate::{Address, Format, Library, ModelId, Result, paths};

/// A model in a library, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Its number, which lasts as long as its path does. [`ModelId::whole`] gives a part's whole.
    pub id: ModelId,
    /// The path to show: the library's folder as it was given, joined with [`Self::location`].
    pub path: Address,
    /// Where it is inside the library.
    pub location: Address,
    /// The format that its content has.
    pub format: Format,
    /// A hash of all the bytes that it was read from. A part has its whole's.
    pub hash: [u8; 32],
    /// The size of its file or archive member, unpacked.
    pub bytes: u64,
    /// When its file was modified, in seconds since 1970.
    pub modified: i64,
    /// How many triangles it has.
    pub triangles: u64,
    /// The size of its bounding box along the file's axes, in [`Self::unit`]s.
    pub extents: [f64; 3],
    /// The unit that the file states, if any.
    pub unit: Option<String>,
    /// The length of one unit. Numbers with no stated unit are taken as millimetres.
    pub millimetres: f64,
    /// Whether the file holds work that a mesh cannot: exact CAD surfaces, or a slicer project.
    pub is_master: bool,
    /// Moments that copies of it share.
    pub signature: Signature,
    pub(crate) shape: ShapeId,
}

impl Model {
    /// Whether it is a part of a larger model.
    pub fn is_part(&self) -> bool {
        self.location.part.is_some()
    }

    /// The longest of its extents, in millimetres.
    pub fn size(&self) -> f64 {
        self.extents.into_iter().fold(0.0, f64::max) * self.millimetres
    }
}

/// A file or archive member that cannot be searched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// Where it is, as in [`Model::path`].
    pub path: Address,
    /// What went wrong or, if it is unsupported, the name of its format.
    pub cause: String,
    /// Whether it is in a model format that has no reader.
    pub is_unsupported: bool,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tail = if self.is_unsupported { " files cannot be read" } else { "" };
        write!(f, "{}: {}{tail}", self.path, self.cause)
    }
}

impl Library {
    pub(crate) fn model_from(&self, listing: Listing) -> Result<Model> {
        let Listing { id, path, member, modified, content, shape_id, shape } = listing;
        let damaged = || shapeseek_index::Error::DamagedCatalogue;
        let location = Address { file: paths::from_bytes(&path).into(), member, part: shape.part };
        Ok(Model {
            id,
            path: Address { file: self.shown_path(&path), ..location.clone() },
            location,
            format: content.format.parse().map_err(|_| damaged())?,
            hash: content.hash,
            bytes: content.bytes,
            modified,
            triangles: shape.triangles,
            extents: shape.extents,
            unit: content.unit,
            millimetres: content.millimetres,
            is_master: content.is_master,
            signature: bytemuck::try_pod_read_unaligned(&shape.signature).map_err(|_| damaged())?,
            shape: shape_id,
        })
    }

    pub(crate) fn skipped_from(&self, path: &[u8], problem: Problem) -> Skipped {
        let Problem { member, cause, is_unsupported } = problem;
        Skipped {
            path: Address { file: self.shown_path(path), member, part: None },
            cause,
            is_unsupported,
        }
    }

    fn shown_path(&self, path: &[u8]) -> std::path::PathBuf {
        let inside = paths::from_bytes(path);
        match paths::is_external(path) {
            true => inside.into(),
            false if self.is_archive() => self.folder().to_owned(),
            false => self.folder().join(inside),
        }
    }
}
