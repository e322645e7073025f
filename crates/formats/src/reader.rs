//! The way in: from an address or from bytes to a model.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::allowance::Allowance;
use crate::archive::{Archive, Input, Walk, find, unpacked};
use crate::bytes::Bytes;
use crate::error::{Cause, Result, without_panic};
use crate::kind::is_first_volume;
use crate::siblings::Home;
use crate::{Address, Error, Kind, Limits, Member, Model, Source, classify};

/// Reads the model file at `path` with the default [`Reader`].
pub fn read(path: impl AsRef<Path>) -> Result<Model, Error> {
    Reader::default().open(&path.as_ref().into())
}

/// The settings for reading.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reader {
    /// How much a file may ask for.
    pub limits: Limits,
    /// The folder that a model's references to other files must stay in. By default, its own.
    pub root: Option<PathBuf>,
    /// Whether to follow references out of that folder. URLs are never followed.
    pub follow_outside: bool,
}

impl Reader {
    /// Reads the model or part at `address`. An archive of one model stands for that model.
    pub fn open(&self, address: &Address) -> Result<Model, Error> {
        let model = self.load(address)?.into_model()?;
        match &address.part {
            Some(name) => model.part_named(name).map_err(|cause| cause.in_model(address)),
            None => Ok(model),
        }
    }

    /// Reads a model from memory. `name` serves for its extension and for messages.
    ///
    /// The disk is never touched, whatever the bytes refer to.
    pub fn read_bytes(&self, name: &str, bytes: Vec<u8>) -> Result<Model, Error> {
        let address = Address::from(Path::new(name));
        let source =
            without_panic(|| Source::new(self, address.clone(), Bytes::from(bytes), Home::Nowhere));
        source.map_err(|cause| cause.in_model(&address))?.into_model()
    }

    /// Fetches the bytes of the whole model at `address`.
    pub fn load(&self, address: &Address) -> Result<Source, Error> {
        let address = address.whole();
        without_panic(|| self.load_whole(&address)).map_err(|cause| cause.in_model(&address))
    }

    /// Visits the models in the archive at `path`, and in the archives in it, once and in order.
    ///
    /// A bad member is shown to `visit` as an error, and the walk goes on. A file that proves to be
    /// a model, whatever its name, is its own only member.
    pub fn walk(
        &self,
        path: &Path,
        mut visit: impl FnMut(Result<Member<'_>, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.walk_files(path, |member| match member {
            Ok(Member { kind: Kind::Other | Kind::Clutter, .. }) => ControlFlow::Continue(()),
            member => visit(member),
        })
    }

    /// As [`Self::walk`], but with the files that are no models too, and the clutter.
    pub fn walk_files(
        &self,
        path: &Path,
        mut visit: impl FnMut(Result<Member<'_>, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let address = Address::from(path);
        let mut walk = || {
            let Some(archive) =
                open_archive(path)?.filter(|archive| !archive.is_package(address.kind()))
            else {
                let kind = Kind::Model(self.load_whole(&address)?.format());
                let (size, home) = (path.metadata()?.len(), Home::Disk(path.to_owned()));
                let take = &mut || self.read_file(path).map(unpacked);
                let address = address.clone();
                return Ok(visit(Ok(Member { address, kind, size, take, reader: self, home })));
            };
            let allowance = &Arc::new(Allowance::new(&self.limits, archive.size()));
            Walk { reader: self, allowance, visit: &mut visit }.run(&archive, &address, 0)
        };
        without_panic(&mut walk).map(drop).map_err(|cause| {
            match cause {
                Cause::Malformed { what, .. } if is_first_volume(path) => {
                    Cause::Lacking(format!("{what}; one of its volumes may be missing"))
                }
                other => other,
            }
            .in_model(&address)
        })
    }

    fn load_whole(&self, address: &Address) -> Result<Source> {
        let is_archive = address.member.is_some() || address.kind() == Kind::Archive;
        let archive = if is_archive { open_archive(&address.file)? } else { None };
        let (bytes, home) = match (archive, &address.member) {
            (Some(archive), Some(member)) => {
                let allowance = Allowance::new(&self.limits, archive.size());
                find(archive, member, Arc::new(allowance))?
            }
            (None, Some(_)) => return Err(Cause::not_an_archive()),
            (Some(archive), None) if !archive.is_package(address.kind()) => {
                return Source::only_model_in(self, &archive, address, None);
            }
            _ => (self.read_file(&address.file)?, Home::Disk(address.file.clone())),
        };
        Source::new(self, address.clone(), bytes, home)
    }

    fn read_file(&self, path: &Path) -> Result<Bytes> {
        Bytes::of_file(File::open(path)?, &self.limits)
    }

    /// A pipe or a device could be read for ever, so only a user may name one.
    pub(crate) fn read_regular_file(&self, path: &Path) -> Result<Bytes> {
        match path.metadata()?.is_file() {
            true => self.read_file(path),
            false => Err(Cause::NoSuchModel("not a file".to_owned())),
        }
    }
}

fn open_archive(path: &Path) -> Result<Option<Archive>> {
    Archive::open(Input::disk(path)?, classify(path))
}
