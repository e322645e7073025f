//! The kinds of archive, behind one way of listing them.

use std::io::Read;
use std::ops::ControlFlow;

use super::{Compression, Input, Zip, rar, seven_zip, tar};
use crate::Kind;
use crate::allowance::Allowance;
use crate::bytes::Bytes;
use crate::error::{Cause, Result};

#[derive(Clone)]
pub(crate) enum Archive {
    Zip(Zip),
    SevenZip(Input),
    Rar(Input),
    Tar(Input, Option<Compression>),
}

/// A file in an archive.
pub(super) struct Entry<'a> {
    pub name: &'a [u8],
    pub size: u64,
    /// Pays for it, and does as much of the unpacking as must be done in the archive's order.
    pub take: &'a mut dyn FnMut() -> Result<Unpack>,
}

/// The rest of an entry's unpacking, which any thread can do.
pub(crate) type Unpack = Box<dyn FnOnce() -> Result<Bytes> + Send>;

pub(crate) fn unpacked(bytes: impl Into<Bytes>) -> Unpack {
    let bytes = bytes.into();
    Box::new(|| Ok(bytes))
}

impl Entry<'_> {
    pub fn read(self) -> Result<Bytes> {
        (self.take)()?()
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Entry) -> ControlFlow<()>;

impl Archive {
    /// Opens `input` if its content is an archive.
    pub fn open(input: Input, named: Kind) -> Result<Option<Self>> {
        let mut start = Vec::with_capacity(tar::BLOCK);
        input.clone().take(tar::BLOCK as u64).read_to_end(&mut start)?;
        let is_spanned = || input.path().is_some_and(|path| path.with_extension("z01").exists());
        Ok(match (&start[..], Compression::of(&start)) {
            _ if tar::is_header(&start) => Some(Self::Tar(input, None)),
            ([b'P', b'K', 3, 4, ..], _) => Some(Self::Zip(Zip::open_whole(input)?)),
            ([b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..], _) => {
                Some(Self::Zip(Zip::open(input)?))
            }
            _ if start.starts_with(seven_zip::MAGIC) => Some(Self::SevenZip(input)),
            _ if start.starts_with(rar::MAGIC) => Some(Self::Rar(input)),
            (_, Some(compression)) => {
                tar::is_in(&input, compression)?.then_some(Self::Tar(input, Some(compression)))
            }
            _ if named == Kind::Archive && is_spanned() => return Err(split()),
            // A zip is found from its end, and anything may stand before it.
            _ if named == Kind::Archive => match Zip::open(input) {
                Err(Cause::Malformed { .. }) => None,
                zip => Some(Self::Zip(zip?)),
            },
            _ => None,
        })
    }

    /// Visits the files in their stored order. Folders and links are passed over.
    pub(super) fn for_each(&self, allowance: &Allowance, visit: Visit) -> Result<()> {
        match self {
            Self::Zip(zip) => zip.for_each(allowance, visit),
            Self::SevenZip(input) => seven_zip::for_each(input.clone(), allowance, visit),
            Self::Rar(input) => rar::for_each(input.clone(), allowance, visit),
            Self::Tar(input, compression) => tar::for_each(input, *compression, allowance, visit),
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Zip(zip) => zip.size,
            Self::SevenZip(input) | Self::Rar(input) | Self::Tar(input, _) => input.size(),
        }
    }

    /// Whether this is a 3MF package, which is a model and no archive.
    pub fn is_package(&self, named: Kind) -> bool {
        matches!(self, Self::Zip(zip) if zip.is_package(named))
    }
}

pub(super) fn encrypted() -> Cause {
    Cause::Unsupported("it is locked with a password".to_owned())
}

pub(super) fn split() -> Cause {
    Cause::Unsupported("it is split over several volumes: unpack them".to_owned())
}
