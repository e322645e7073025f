//! From a file to its descriptions, with no index involved.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use shapeseek_align::Signature;
use shapeseek_descriptor::DescribeError;
use shapeseek_formats::{Cause, Kind, Reader, Source, classify};
use shapeseek_index::{Content, Hash, Problem, Shape};

use crate::description::{Coded, Description};
use crate::embedding::Embedder;
use crate::{Descriptor, Format, Mesh, Options, Result, formats};

/// Describes models without a library, as the workers of a cluster do.
///
/// ```
/// use shapeseek::bulk::Describer;
/// use shapeseek::{Library, Options, Search};
///
/// # let folder = tempfile::tempdir()?;
/// # let home = tempfile::tempdir()?;
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let options = Options::default();
/// # let options = Options { home: Some(home.path().into()), ..options };
/// let (path, name) = ("samples/mug/mug-01.off".as_ref(), "s3://shop/mug.off".as_ref());
/// let report = Describer::new(&options).report(path, name, None)?;
///
/// let library = Library::open(&folder, &options)?;
/// library.merge_shards([vec![report]])?;
/// let hits = library.search(&shapeseek::Address::parse("samples/mug/coffee-cup.stl"), &Search::top(1))?;
/// assert_eq!(hits[0].model.path.to_string(), "s3://shop/mug.off");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Describer {
    pub(crate) descriptor: Descriptor,
    pub(crate) parts: bool,
    pub(crate) reader: Reader,
    pub(crate) embedder: Arc<Embedder>,
}

/// Why one model of a file gave no description.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Read(Cause),
    /// It is in the named format, which has no reader.
    Unsupported(&'static str),
    /// It will fail in the same way as long as it and the program stay as they are.
    Lasting(String),
    /// It is a CAD model that lacks OpenCASCADE, or a file that it refers to.
    Lacking(String),
    /// It may not fail next time.
    Passing(String),
}

impl Failure {
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Passing(_)) || matches!(self, Self::Read(cause) if cause.is_passing())
    }

    /// Whether the bytes could not be seen, so that they may well be what they were.
    pub fn hides_content(&self) -> bool {
        matches!(self, Self::Read(Cause::Io { .. }) | Self::Passing(_))
    }

    pub fn problem(&self, member: Option<String>) -> Problem {
        let cause = match self {
            Self::Read(cause) => cause.to_string(),
            Self::Unsupported(format) => (*format).to_owned(),
            Self::Lasting(cause) | Self::Lacking(cause) | Self::Passing(cause) => cause.clone(),
        };
        Problem { member, cause, is_unsupported: matches!(self, Self::Unsupported(_)) }
    }
}

impl From<formats::Error> for Failure {
    fn from(error: formats::Error) -> Self {
        Self::Read(error.cause)
    }
}

/// A model met in a file, not yet in memory.
pub(crate) struct Met<'a> {
    pub member: Option<String>,
    /// Roughly the most memory that reading it takes.
    pub memory: u64,
    pub loader: Result<Loader<'a>, Failure>,
}

/// Does the work that must be done in the file's own order.
type Loader<'a> = Box<dyn FnOnce() -> Result<Taken, Failure> + 'a>;

/// A model that any thread can go on with.
pub(crate) enum Taken {
    Loose(Source),
    Member(formats::Packed),
}

impl Taken {
    pub fn load(self) -> Result<Source, Failure> {
        match self {
            Self::Loose(source) => Ok(source),
            Self::Member(packed) => Ok(packed.load()?),
        }
    }
}

impl Met<'_> {
    fn failed(member: Option<String>, failure: Failure) -> Self {
        Self { member, memory: 0, loader: Err(failure) }
    }
}

impl Describer {
    /// A describer by the descriptor, parts, links and weights of `options`.
    pub fn new(options: &Options) -> Self {
        Self::within(None, options)
    }

    /// As [`Self::new`], but a model may refer to any file under `root`, not just in its own folder.
    pub fn within(root: Option<PathBuf>, options: &Options) -> Self {
        Self {
            descriptor: options.descriptor,
            parts: options.parts,
            reader: Reader { root, follow_outside: options.follow_links, ..Reader::default() },
            embedder: Arc::new(Embedder::new(options.weights.clone())),
        }
    }

    /// Visits the model that the file at `path` is, or each that it holds.
    pub(crate) fn visit(
        &self,
        path: &Path,
        size: u64,
        mut visit: impl FnMut(Met) -> ControlFlow<()>,
    ) {
        let last = match classify(path) {
            Kind::Unreadable(format) => Met::failed(None, Failure::Unsupported(format)),
            Kind::Archive => {
                let walked = surviving(|| {
                    Ok(self.reader.walk(path, |member| visit(met_in_archive(member)))?)
                });
                let Err(failure) = walked else { return };
                Met::failed(None, failure)
            }
            kind => {
                let load = || surviving(|| Ok(Taken::Loose(self.reader.load(&path.into())?)));
                Met { member: None, memory: kind.memory_needed(size), loader: Ok(Box::new(load)) }
            }
        };
        let _ = visit(last);
    }

    /// Reads and describes `source`, whose content has `hash`.
    pub(crate) fn describe(&self, source: Source, hash: Hash) -> Result<Description, Failure> {
        surviving(|| {
            let (bytes, reader) = (source.bytes().len() as u64, source.format().reader_version());
            let model = read(source)?;
            let content = Content {
                hash,
                reader,
                format: model.format.name().to_owned(),
                bytes,
                unit: model.unit.map(|unit| unit.name.to_owned()),
                millimetres: model.millimetres(),
                is_master: model.is_master,
            };
            let whole = self.coded(&model.mesh, None, content.millimetres);
            let whole = whole.map_err(|error| Failure::Lasting(error.to_string()))?;
            let parts = self.parts.then(|| {
                let parts = model.parts().into_par_iter();
                let coded = parts.map(|p| self.coded(&p.mesh, Some(p.name), content.millimetres));
                coded.filter_map(Result::ok).collect()
            });
            let embedding = self.embedding(&model.mesh);
            let embedding = embedding.map_err(|error| Failure::Passing(error.to_string()))?;
            Ok(Description { content, whole, parts, embedding })
        })
    }

    pub(crate) fn coded(
        &self,
        mesh: &Mesh,
        part: Option<String>,
        millimetres: f64,
    ) -> Result<Coded, DescribeError> {
        let code = self.descriptor.geometric().describe(mesh)?;
        let signature = Signature::of(mesh, millimetres);
        let shape = Shape {
            part,
            triangles: mesh.triangles().len() as u64,
            extents: mesh.bounds().extents().to_array(),
            radius: signature.spread() as f32,
            signature: bytemuck::bytes_of(&signature).to_vec(),
        };
        Ok(Coded { shape, code })
    }

    /// The embedding of `mesh`, if the descriptor has one.
    pub(crate) fn embedding(&self, mesh: &Mesh) -> Result<Option<Vec<u8>>> {
        (self.descriptor == Descriptor::Deep).then(|| self.embedder.embed(mesh)).transpose()
    }
}

fn read(source: Source) -> Result<formats::Model, Failure> {
    // A file on disk that could not be read may be readable later. Nothing in an archive will be.
    let is_member = source.address().member.is_some();
    if matches!(source.format(), Format::Step | Format::Iges) {
        return source.read().map_err(|error| match error.cause {
            Cause::Lacking(cause) if is_member || source.content().siblings.is_empty() => {
                Failure::Lacking(cause)
            }
            cause => Failure::Read(cause),
        });
    }
    source.into_model().map_err(|error| match error.cause {
        Cause::Lacking(cause) if is_member => Failure::Lasting(cause),
        cause => Failure::Read(cause),
    })
}

fn met_in_archive(member: Result<formats::Member, formats::Error>) -> Met {
    match member {
        Err(error) => Met::failed(error.address.member.clone(), error.into()),
        Ok(member) => match (member.address.member.clone(), member.kind) {
            (name, Kind::Unreadable(format)) => Met::failed(name, Failure::Unsupported(format)),
            (name, kind) => Met {
                member: name,
                memory: kind.memory_needed(member.size),
                loader: Ok(Box::new(|| Ok(Taken::Member(member.take()?)))),
            },
        },
    }
}

/// One bad file never ends a run, even if it finds a fault in a reader.
pub(crate) fn surviving<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    let fault = || Failure::Lasting("shapeseek failed on this file: please report it".into());
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(fault()))
}
