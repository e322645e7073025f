//! Zip archives, which 3MF packages are too.

use zip::ZipArchive;
use zip::result::ZipError;

use super::Input;
use super::container::{Entry, Unpack, Visit, encrypted, split};
use crate::allowance::{Allowance, read_entry};
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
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
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name()?.into_owned(),
            };
            let (name, size) = (name.as_bytes(), entry.size());
            if visit(Entry { name, size, take: &mut || self.take(index, allowance) }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl From<ZipError> for Cause {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) if error.kind() == std::io::ErrorKind::Unsupported => {
                Self::Unsupported(error.to_string())
            }
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(why) if why.contains("EOCD") => {
                Self::damaged("the zip's list of files is missing from its end")
            }
            ZipError::InvalidArchive(why) => Self::damaged(why),
            ZipError::UnsupportedArchive(why) if why.contains("disk") => split(),
            other => Self::Unsupported(other.to_string()),
        }
    }
}
