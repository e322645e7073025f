//! Zip archives, which 3MF packages are too.

use rustc_hash::FxHashMap;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Input;
use super::container::{Entry, Unpack, Visit, encrypted, split};
use super::naming::printed_name;
use crate::allowance::{Allowance, read_entry};
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::names::folded;
use crate::{Format, Kind};

#[derive(Clone)]
pub(crate) struct Zip {
    archive: ZipArchive<Input>,
    pub size: u64,
}

impl Zip {
    pub fn open(input: Input) -> Result<Self> {
        Ok(Self { size: input.size(), archive: ZipArchive::new(input)? })
    }

    /// Opens a zip that is known to start at the start of `input`.
    ///
    /// If it is cut short, the last list of files to be found may be that of a zip stored in it.
    pub fn open_whole(input: Input) -> Result<Self> {
        let zip = Self::open(input)?;
        // Some archivers let offsets wrap around at 4 GiB.
        if zip.archive.offset() as u32 == 0 { Ok(zip) } else { Err(unfinished()) }
    }

    /// A package may keep its model anywhere, so a file `named` 3MF needs only its relationships.
    pub fn is_package(&self, named: Kind) -> bool {
        let has = |name: &[u8]| self.position(name).is_some();
        has(b"3D/3dmodel.model")
            || (has(b"_rels/.rels")
                && (named == Kind::Model(Format::ThreeMf) || self.has_folder("3D")))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        let is_in = |name: &[u8]| {
            name.strip_prefix(folder.as_bytes()).is_some_and(|rest| rest.starts_with(b"/"))
        };
        self.archive.file_names_raw().any(is_in)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let last =
            |name: &[u8]| name.rsplit(|&byte| byte == b'.').next() == Some(extension.as_bytes());
        self.archive.file_names_raw().any(last)
    }

    /// The number of the entry called `name`, or failing that of one called so in another case.
    pub fn position(&self, name: &[u8]) -> Option<usize> {
        let fold = |byte: &u8| if *byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
        let is_it = |stored: &[u8]| {
            stored.strip_prefix(b"/").unwrap_or(stored).iter().map(fold).eq(name.iter().map(fold))
        };
        self.archive
            .index_for_name_raw(name)
            .or_else(|| self.archive.file_names_raw().position(is_it))
    }

    /// The number of each entry under its printed name, and under the folded form of that.
    pub(super) fn positions(&self) -> FxHashMap<String, usize> {
        let names = self.archive.file_names().zip(0..);
        let names = names.filter_map(|(name, at)| Some((printed_name(name.ok()?.as_bytes()), at)));
        let names: Vec<_> = names.collect();
        let mut positions: FxHashMap<_, _> =
            names.iter().rev().map(|(name, at)| (folded(name), *at)).collect();
        positions.extend(names);
        positions
    }

    pub fn read(&self, index: usize, allowance: &Allowance) -> Result<Bytes> {
        self.take(index, allowance)?()
    }

    fn take(&self, index: usize, allowance: &Allowance) -> Result<Unpack> {
        let entry = self.archive.by_index_data(index)?;
        if entry.encrypted() {
            return Err(encrypted());
        }
        let (size, limits, mut archive) = (entry.size(), allowance.limits, self.archive.clone());
        allowance.charge_entry(size, entry.compressed_size().min(self.size))?;
        Ok(Box::new(move || read_entry(archive.by_index(index)?, size, &limits)))
    }

    pub(super) fn for_each(&self, allowance: &Allowance, visit: Visit) -> Result<()> {
        for index in 0..self.archive.len() {
            let entry = self.archive.by_index_data(index)?;
            if !entry.is_file() {
                continue;
            }
            // What is not UTF-8 is taken as code page 437, which gives each byte a character.
            let name = entry.name()?;
            let (name, size) = (name.as_bytes(), entry.size());
            if visit(Entry { name, size, take: &mut || self.take(index, allowance) }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn unfinished() -> Cause {
    Cause::damaged("the zip does not end with its list of files, as in an unfinished download")
}

impl From<ZipError> for Cause {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) if error.kind() == std::io::ErrorKind::Unsupported => {
                Self::Unsupported(error.to_string())
            }
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(why) if why.contains("EOCD") => unfinished(),
            ZipError::InvalidArchive(why) => Self::damaged(why),
            ZipError::UnsupportedArchive(why) if why.contains("disk") => split(),
            other => Self::Unsupported(other.to_string()),
        }
    }
}
