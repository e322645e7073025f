//! What goes into the catalogue and comes out of it.

/// Numbers a shape. A number is never used twice.
pub type ShapeId = u32;

/// A hash of all the bytes that a model was read from.
pub type Hash = [u8; 32];

/// Numbers a model or a part at one path, for as long as that path is indexed.
/// A number is never used for another path, and is below 2⁵³.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct ModelId(pub u64);

impl ModelId {
    /// An id is its entry times this, plus its part's number.
    const PARTS: u64 = 100_000;

    /// The most parts that one model can have.
    pub const MOST_PARTS: usize = Self::PARTS as usize - 1;

    pub(super) fn new(entry: u64, part: u64) -> Self {
        Self(entry * Self::PARTS + part)
    }

    pub(super) fn split(self) -> (u64, u64) {
        (self.0 / Self::PARTS, self.0 % Self::PARTS)
    }

    /// The whole model that this is, or is a part of.
    pub fn whole(self) -> Self {
        Self::new(self.split().0, 0)
    }
}

impl std::fmt::Display for ModelId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// What holds for a model's bytes, wherever they are found.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    /// Their hash.
    pub hash: Hash,
    /// The version of the reader that read them.
    pub reader: u32,
    /// The name of their format.
    pub format: String,
    /// How many there are.
    pub bytes: u64,
    /// The unit that they state, if any.
    pub unit: Option<String>,
    /// The length of one unit.
    pub millimetres: f64,
    /// Whether they hold more than a mesh does, as a CAD file or a slicer project can.
    pub is_master: bool,
}

/// The measurements of a whole model or of one part.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// A part's name.
    pub part: Option<String>,
    /// How many triangles it has.
    pub triangles: u64,
    /// The size of its bounding box, in its own units.
    pub extents: [f64; 3],
    /// A size that no pose changes, in millimetres.
    pub radius: f32,
    /// Moments for finding copies.
    pub signature: Vec<u8>,
}

/// The shapes that the catalogue has for one content.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    /// The content.
    pub content: Content,
    /// The whole, then its parts in order.
    pub shapes: Vec<(ShapeId, Shape)>,
    /// Whether the parts have been listed.
    pub is_split: bool,
}

/// A model or part, where it lies in the library.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// Its number.
    pub id: ModelId,
    /// The path of its file.
    pub path: Vec<u8>,
    /// Its path inside that file, if the file is an archive.
    pub member: Option<String>,
    /// When the file was modified, in seconds since 1970.
    pub modified: i64,
    /// Its content, or its whole's.
    pub content: Content,
    /// Its shape's number.
    pub shape_id: ShapeId,
    /// Its shape.
    pub shape: Shape,
}

/// Why a file, or a member of an archive, is not searchable.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Problem {
    /// The member.
    pub member: Option<String>,
    /// What went wrong, or the name of the unsupported format.
    pub cause: String,
    /// Whether it is in a format that has no reader.
    pub is_unsupported: bool,
}

/// How a file was when it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileState {
    /// Its path inside the library, with `/` between folders.
    pub path: Vec<u8>,
    /// When it was modified, in seconds since 1970.
    pub modified: i64,
    /// A number that changes if it may have. Without one, it is read again at each refresh.
    pub stamp: Option<i64>,
    /// Other files that were read, or looked for, in reading it.
    pub siblings: Vec<Vec<u8>>,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

/// What a refresh needs in order to tell whether a file has changed.
#[derive(Clone, Copy, Debug)]
pub struct KnownFile<'a> {
    /// See [`FileState::path`].
    pub path: &'a [u8],
    /// See [`FileState::stamp`].
    pub stamp: Option<i64>,
}

/// Counts of what the catalogue lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Whole models, counting each copy.
    pub models: u64,
    /// Their parts.
    pub parts: u64,
}
