//! What can be searched for.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use shapeseek_deep::{Picture, PictureQuery};
use shapeseek_index::Snapshot;

use crate::descriptor::Columns;
use crate::{Address, Descriptor, Error, Library, Mesh, Model, ModelId, Result, formats, home};

/// Something to search by. Each kind but [`Self::Bytes`] converts into it.
#[derive(Clone, Copy)]
pub enum Query<'a> {
    /// A model, archive member, part or picture on disk, in the library or not.
    Address(&'a Address),
    /// A model of the library. Its file is not read.
    Model(ModelId),
    /// A mesh, taken to be in millimetres.
    Mesh(&'a Mesh),
    /// A model that has been read already, with its unit.
    Loaded(&'a formats::Model),
    /// The bytes of a model file or picture.
    Bytes {
        /// The file's name, for its extension and for messages.
        name: &'a str,
        /// Its content.
        bytes: &'a [u8],
    },
    /// A query that has been described already.
    Described(&'a Described),
}

impl<'a> From<&'a Address> for Query<'a> {
    fn from(address: &'a Address) -> Self {
        Self::Address(address)
    }
}

impl From<ModelId> for Query<'_> {
    fn from(id: ModelId) -> Self {
        Self::Model(id)
    }
}

impl<'a> From<&'a Mesh> for Query<'a> {
    fn from(mesh: &'a Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl<'a> From<&'a formats::Model> for Query<'a> {
    fn from(model: &'a formats::Model) -> Self {
        Self::Loaded(model)
    }
}

impl<'a> From<&'a Described> for Query<'a> {
    fn from(described: &'a Described) -> Self {
        Self::Described(described)
    }
}

/// A query in the form that is compared: small, and good for many searches.
#[derive(Clone)]
pub struct Described {
    pub(super) descriptor: Descriptor,
    pub(super) subject: Subject,
    /// Where it is in the library, if it is there.
    pub(super) location: Option<Address>,
}

#[derive(Clone)]
pub(super) enum Subject {
    Shape { code: Vec<u8>, embedding: Option<Vec<u8>>, radius: f64 },
    Picture(Arc<PictureQuery>),
}

impl Described {
    /// The descriptor that a library must be indexed by to be searched for this.
    /// For a picture it is always [`Descriptor::Deep`].
    pub fn descriptor(&self) -> Descriptor {
        self.descriptor
    }

    /// Its code, unless it is a picture.
    pub fn code(&self) -> Option<&[u8]> {
        match &self.subject {
            Subject::Shape { code, .. } => Some(code),
            Subject::Picture(_) => None,
        }
    }
}

impl Query<'_> {
    /// Whether this is a PNG, JPEG or WebP picture, which only [`Descriptor::Deep`] can search by.
    pub fn is_picture(&self) -> bool {
        match self {
            // Looking into a pipe would use up its first bytes.
            Self::Address(address) if address.file.is_file() => {
                let mut start = Vec::new();
                let file = File::open(&address.file);
                file.and_then(|file| file.take(16).read_to_end(&mut start)).is_ok()
                    && Picture::recognises(&start)
            }
            Self::Bytes { bytes, .. } => Picture::recognises(bytes),
            Self::Described(described) => described.code().is_none(),
            Self::Address(_) | Self::Model(_) | Self::Mesh(_) | Self::Loaded(_) => false,
        }
    }
}

impl Library {
    /// Reads and describes `query`. Only for a [`ModelId`] is the index needed.
    ///
    /// ```
    /// # use shapeseek::{Address, Library, Options, Search};
    /// # let home = tempfile::tempdir()?;
    /// # let options = Options { home: Some(home.path().into()), ..Options::default() };
    /// # std::env::set_current_dir("../../samples")?;
    /// let (mugs, gears) = (Library::open("mug", &options)?, Library::open("gear", &options)?);
    /// let query = mugs.describe(&Address::parse("mug/coffee-cup.stl"))?;
    /// let mut distances = Vec::new();
    /// for library in [mugs, gears] {
    ///     library.refresh()?;
    ///     distances.push(library.search(&query, &Search::top(1))?[0].plain_distance);
    /// }
    /// assert!(distances[0] < distances[1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn describe<'a>(&self, query: impl Into<Query<'a>>) -> Result<Described> {
        match query.into() {
            query @ Query::Model(_) => self.mending(|_| self.describe_unmended(query)),
            query => self.describe_unmended(query),
        }
    }

    pub(super) fn describe_unmended(&self, query: Query) -> Result<Described> {
        match query {
            Query::Described(described) => Ok(described.clone()),
            Query::Model(id) => self.describe_stored(&self.snapshot()?, &self.model(id)?),
            Query::Mesh(mesh) => self.describe_mesh("the query", mesh, 1.0),
            Query::Loaded(model) => {
                self.describe_mesh("the query", &model.mesh, model.millimetres())
            }
            query @ Query::Bytes { name, bytes } if query.is_picture() => {
                self.describe_picture(name, bytes)
            }
            Query::Bytes { name, bytes } => {
                let model = self.reader().read_bytes(name, bytes.to_vec())?;
                self.describe_mesh(name, &model.mesh, model.millimetres())
            }
            query @ Query::Address(address) if query.is_picture() => {
                let bytes = std::fs::read(&address.file).map_err(Error::at(&address.file))?;
                self.describe_picture(&address.to_string(), &bytes)
            }
            Query::Address(address) => {
                let real = home::real_path(&address.file);
                let inside = real.strip_prefix(self.root()).ok();
                let model = self.reader_of(address).open(address)?;
                let location = inside.map(|file| Address { file: file.into(), ..address.clone() });
                let name = address.to_string();
                Ok(Described {
                    location,
                    ..self.describe_mesh(&name, &model.mesh, model.millimetres())?
                })
            }
        }
    }

    /// Loads the deep descriptor's network now, rather than when it is first needed. If it has to
    /// be downloaded, `downloading` is told the bytes done and their total.
    pub fn load_network(&self, downloading: impl Fn(u64, u64)) -> Result<()> {
        self.describer.embedder.load(&downloading).map(drop)
    }

    pub(super) fn describe_stored(&self, snapshot: &Snapshot, model: &Model) -> Result<Described> {
        let descriptor = self.descriptor();
        let columns = Columns::of(descriptor, snapshot)?;
        let subject = Subject::Shape {
            code: columns.code(model.shape)?.ok_or(Error::NotIndexed(descriptor))?.to_vec(),
            embedding: columns.embedding(model.shape)?.map(<[u8]>::to_vec),
            radius: model.signature.spread(),
        };
        Ok(Described { descriptor, subject, location: Some(model.location.clone()) })
    }

    fn describe_mesh(&self, name: &str, mesh: &Mesh, millimetres: f64) -> Result<Described> {
        let coded = self.describer.coded(mesh, None, millimetres);
        let coded = coded.map_err(|e| Error::Query { name: name.into(), cause: e.to_string() })?;
        let (code, radius) = (coded.code, coded.shape.radius.into());
        let subject = Subject::Shape { code, embedding: self.describer.embedding(mesh)?, radius };
        Ok(Described { descriptor: self.descriptor(), subject, location: None })
    }

    fn describe_picture(&self, name: &str, bytes: &[u8]) -> Result<Described> {
        let subject =
            Subject::Picture(Arc::new(self.describer.embedder.embed_picture(name, bytes)?));
        Ok(Described { descriptor: Descriptor::Deep, subject, location: None })
    }
}
