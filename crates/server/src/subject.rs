//! What an id in a request stands for: a model of the library, or an upload.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use shapeseek::pictures::{Colour, portrait};
use shapeseek::{Described, Descriptor, Library, Model, Query, formats};
use shapeseek_deep::Picture;

use crate::refusal::{Refusal, Result};

/// The memory that a mesh takes, if none of its vertices is shared.
pub(crate) const BYTES_PER_TRIANGLE: usize = 48;

/// What the id of every upload starts with, and that of no model.
pub(crate) const UPLOAD_MARK: char = 'u';

/// The size at which an uploaded picture is shown, in pixels.
const PICTURE_SIZE: [usize; 2] = [768, 576];

pub(crate) enum Subject {
    Indexed(Box<Model>),
    Upload(Arc<Upload>),
}

impl Subject {
    /// Equal for two subjects only if they are the same bytes, or the same part of those.
    pub fn content(&self) -> ([u8; 32], Option<String>) {
        match self {
            Self::Indexed(model) => (model.hash, model.location.part.clone()),
            Self::Upload(upload) => (upload.hash, None),
        }
    }
}

/// A query that was sent to the server. It is held in memory, and never written anywhere.
pub(crate) struct Upload {
    pub id: String,
    pub name: String,
    pub bytes: u64,
    pub content: Content,
    pub thumbnail: Vec<u8>,
    hash: [u8; 32],
    described: Mutex<HashMap<Descriptor, Described>>,
}

pub(crate) enum Content {
    Model(Arc<formats::Model>),
    Picture(Vec<u8>),
}

impl Upload {
    pub fn read(library: &Library, name: String, file: Vec<u8>) -> Result<Self> {
        let (hash, bytes) = (*blake3::hash(&file).as_bytes(), file.len() as u64);
        let (thumbnail, content) = if Picture::recognises(&file) {
            let picture = Picture::decode(&file);
            let picture = picture.map_err(|error| Refusal::unusable(format!("{name}: {error}")))?;
            (picture.fitted(PICTURE_SIZE[0], PICTURE_SIZE[1]), Content::Picture(file))
        } else {
            let model = library.reader().read_bytes(&name, file).map_err(Refusal::unusable)?;
            (portrait(&model, Colour::QUERY), Content::Model(Arc::new(model)))
        };
        // The same file gets the same id again, which brings an old address back to life.
        let id =
            format!("{UPLOAD_MARK}{}", &blake3::keyed_hash(&hash, name.as_bytes()).to_hex()[..24]);
        let (thumbnail, described) = (thumbnail.to_png(), Mutex::default());
        Ok(Self { id, name, bytes, content, thumbnail, hash, described })
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.content, Content::Picture(_))
    }

    /// The upload as a query to `library`. It is described once for each descriptor.
    pub fn described(&self, library: &Library) -> shapeseek::Result<Described> {
        let mut known = self.described.lock();
        if let Some(described) = known.get(&library.descriptor()) {
            return Ok(described.clone());
        }
        let described = library.describe(match &self.content {
            Content::Model(model) => Query::Loaded(model),
            Content::Picture(bytes) => Query::Bytes { name: &self.name, bytes },
        })?;
        known.insert(library.descriptor(), described.clone());
        Ok(described)
    }

    pub fn memory(&self) -> usize {
        self.thumbnail.len()
            + match &self.content {
                Content::Model(model) => model.mesh.triangles().len() * BYTES_PER_TRIANGLE,
                Content::Picture(bytes) => bytes.len(),
            }
    }
}
