//! A folder of models with its index.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shapeseek_formats::{Kind, Reader, Source, classify};
use shapeseek_index::{Index, ShapeSet, Snapshot};

use crate::browse::Order;
use crate::bulk::Describer;
use crate::descriptor::Columns;
use crate::home::{self, Home};
use crate::memo::Memo;
use crate::{Address, Descriptor, Error, Filter, Model, ModelId, Result, formats};

/// How to open a [`Library`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder to keep the index in. By default, one in the per-user data folder.
    pub index: Option<PathBuf>,
    /// The per-user data folder. By default `SHAPESEEK_HOME`, or else the platform's.
    pub home: Option<PathBuf>,
    /// The descriptor to index and search by.
    pub descriptor: Descriptor,
    /// Whether the parts of models are indexed and found too, as they are by default.
    pub parts: bool,
    /// Whether to follow links and references that lead out of the library.
    pub follow_links: bool,
    /// A folder with the deep descriptor's weights. By default they are downloaded once.
    pub weights: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let (index, home, descriptor, weights) = Default::default();
        Self { index, home, descriptor, parts: true, follow_links: false, weights }
    }
}

/// A folder of models with its index.
///
/// Clones are cheap and share everything. Any thread may search while another refreshes.
#[derive(Clone)]
pub struct Library {
    pub(crate) shared: Arc<Shared>,
    pub(crate) describer: Describer,
}

pub(crate) struct Shared {
    folder: PathBuf,
    place: PathBuf,
    root: PathBuf,
    pub home: Home,
    pub index: Index,
    /// Whether the index lies among the user's others, rather than where it was asked to.
    pub is_at_home: bool,
    /// The list last browsed, by generation, filter and order.
    pub sorted: Memo<(u64, Filter, Order), Vec<ModelId>>,
    /// The shapes that passed the last narrow search, by generation, filter and size.
    pub passing: Memo<(u64, Filter, RangeInclusive<f64>), ShapeSet>,
}

impl Library {
    /// Opens the library in `folder`, or in a lone archive, reading no models. One that is missing
    /// can still be opened and searched if it has an index.
    pub fn open(folder: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let (place, home) = (home::real_path(&folder), Home::new(options.home.as_deref()));
        let is_archive = classify(&place) == Kind::Archive && !place.is_dir();
        let root = place.parent().filter(|_| is_archive).unwrap_or(&place).to_owned();
        let index = match &options.index {
            Some(path) if path.is_file() => {
                return Err(Error::Invalid(format!("{}: an index is a folder", path.display())));
            }
            Some(path) => Index::new(home::real_path(path)),
            None => home.index_of(&place)?,
        };
        let describer = Describer::within(Some(root.clone()), options);
        let (is_at_home, sorted, passing) = (options.index.is_none(), Memo::new(), Memo::new());
        let shared =
            Arc::new(Shared { folder, place, root, home, index, is_at_home, sorted, passing });
        let library = Self { shared, describer };
        if !library.shared.index.exists() {
            library.check_folder()?;
        } else if let Some(error) = library.snapshot().err().filter(|error| !error.is_damage()) {
            return Err(error);
        }
        Ok(library)
    }

    /// The same library, indexed and searched by another descriptor.
    pub fn with_descriptor(&self, descriptor: Descriptor) -> Self {
        Self { describer: Describer { descriptor, ..self.describer.clone() }, ..self.clone() }
    }

    /// The same library, with or without the parts of its models.
    pub fn with_parts(&self, parts: bool) -> Self {
        Self { describer: Describer { parts, ..self.describer.clone() }, ..self.clone() }
    }

    /// The descriptor in use.
    pub fn descriptor(&self) -> Descriptor {
        self.describer.descriptor
    }

    /// Whether the parts of models are indexed and found.
    pub fn has_parts(&self) -> bool {
        self.describer.parts
    }

    /// The folder or archive, as it was given.
    pub fn folder(&self) -> &Path {
        &self.shared.folder
    }

    /// The absolute path of the folder or archive, with links resolved.
    pub fn place(&self) -> &Path {
        &self.shared.place
    }

    pub(crate) fn is_archive(&self) -> bool {
        self.place() != self.root()
    }

    /// The folder that [locations](Model::location) start from: [`Self::place`], or that of an archive.
    pub fn root(&self) -> &Path {
        &self.shared.root
    }

    /// The folder that holds the index.
    pub fn index_dir(&self) -> &Path {
        self.shared.index.folder()
    }

    /// A folder for what can be made again, such as thumbnails. It is made if need be.
    pub(crate) fn cache_dir(&self) -> Result<PathBuf> {
        made(self.index_dir().join("cache"))
    }

    /// A folder for what the user has decided, which outlives every index. It is made if need be.
    pub(crate) fn user_data_dir(&self) -> Result<PathBuf> {
        made(self.shared.home.join("user")?)
    }

    /// The reader of the library's files, whose references must stay inside it.
    pub fn reader(&self) -> &Reader {
        &self.describer.reader
    }

    /// The reader of a query. One from elsewhere may refer to the files beside it.
    pub(crate) fn reader_of(&self, query: &Address) -> Reader {
        let is_inside = home::real_path(&query.file).starts_with(self.root());
        Reader { root: is_inside.then(|| self.root().to_owned()), ..self.reader().clone() }
    }

    /// A number that rises whenever the index changes. It is 0 until the first refresh.
    pub fn generation(&self) -> Result<u64> {
        if self.shared.index.exists() { Ok(self.snapshot()?.generation()) } else { Ok(0) }
    }

    /// The model or part with `id`.
    pub fn model(&self, id: ModelId) -> Result<Model> {
        self.model_from(self.snapshot()?.listing(id)?.ok_or(Error::NoSuchModel(id))?)
    }

    /// Reads a model or part from its file.
    pub fn read(&self, model: &Model) -> Result<formats::Model> {
        Ok(self.reader().open(&self.address_on_disk(model)?)?)
    }

    /// The bytes of a model's file or archive member. For a part, those of its whole.
    pub fn source(&self, model: &Model) -> Result<Source> {
        Ok(self.reader().load(&self.address_on_disk(model)?)?)
    }

    /// A model's file as it was saved, even if that is compressed, or else its archive member.
    pub fn file(&self, model: &Model) -> Result<Vec<u8>> {
        let Address { file, member: None, .. } = self.address_on_disk(model)? else {
            return Ok(self.source(model)?.bytes().to_vec());
        };
        std::fs::read(&file).map_err(Error::at(&file))
    }

    /// The code of each of `models`, or `None` where it has none yet.
    pub(crate) fn codes<'a>(
        &self,
        models: impl IntoIterator<Item = &'a Model> + Clone,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        self.mending(|snapshot| {
            let columns = Columns::of(self.descriptor(), snapshot)?;
            let code = |model: &Model| Ok(columns.code(model.shape)?.map(<[u8]>::to_vec));
            models.clone().into_iter().map(code).collect()
        })
    }

    /// The file may have been swapped for a link since it was indexed.
    fn address_on_disk(&self, model: &Model) -> Result<Address> {
        let file = self.root().join(&model.location.file);
        let may_leave = self.reader().follow_outside || model.location.file.has_root();
        if !may_leave && !home::real_path(&file).starts_with(self.root()) {
            return Err(Error::Invalid(format!("{}: {}", model.path, crate::refresh::LEADS_OUT)));
        }
        Ok(Address { file, ..model.location.clone() })
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot<'_>> {
        Ok(self.shared.index.snapshot()?)
    }

    pub(crate) fn check_folder(&self) -> Result<()> {
        let opened = match self.is_archive() {
            true => self.place().metadata().map(drop),
            false => std::fs::read_dir(self.root()).map(drop),
        };
        opened.map_err(|error| {
            self.unavailable(match error.kind() {
                std::io::ErrorKind::NotFound if self.is_archive() => "no such archive".to_owned(),
                std::io::ErrorKind::NotFound => "no such folder".to_owned(),
                std::io::ErrorKind::NotADirectory => {
                    "a library is a folder or an archive: give the folder that holds this file"
                        .to_owned()
                }
                _ => error.to_string(),
            })
        })
    }

    pub(crate) fn unavailable(&self, reason: impl Into<String>) -> Error {
        Error::Unavailable { folder: self.folder().to_owned(), reason: reason.into() }
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Library").field(&self.folder()).field(&self.descriptor()).finish()
    }
}

fn made(folder: PathBuf) -> Result<PathBuf> {
    std::fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
    Ok(folder)
}
