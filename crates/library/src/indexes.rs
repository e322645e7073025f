//! The indexes in a user's data folder, whether or not their libraries are still there.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use shapeseek_index::Index;

use crate::home::{Home, ROOT_NOTE};
use crate::{Options, Result, paths};

/// The note in which an index keeps [`marks_above`] its library.
pub(crate) const ABOVE_NOTE: &str = "above";

/// Stands for one folder, and for no other that is later found at its path.
type Mark = [u8; 8];

/// What has become of an index's library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It is in its place.
    Present,
    /// It is not, though a folder that held it is: it has been deleted or moved.
    Gone,
    /// It cannot be seen, but may be on a drive that is not mounted.
    Offline,
    /// The index does not say where it is.
    Unknown,
}

/// An index in the per-user data folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptIndex {
    /// The folder that holds it.
    pub folder: PathBuf,
    /// The real path of its library, unless it is damaged, of a newer format or not yet written.
    pub library: Option<PathBuf>,
    /// Whether the library is still there.
    pub presence: Presence,
    /// The whole models in it.
    pub models: u64,
    /// The space that it takes, caches aside.
    pub bytes: u64,
}

impl KeptIndex {
    /// Those in the data folder of `options`, most lately changed first.
    pub fn all(options: &Options) -> Vec<Self> {
        let kept = |index: Index| {
            let read = index.snapshot().and_then(|it| {
                Ok((it.note(ROOT_NOTE)?, it.note(ABOVE_NOTE)?, it.totals()?.models))
            });
            let (root, above, models) = read.unwrap_or_default();
            let library = (!root.is_empty()).then(|| paths::from_bytes(&root).into_owned());
            let presence = library.as_ref().map_or(Presence::Unknown, |it| presence(it, &above));
            Self { folder: index.folder().into(), library, presence, models, bytes: index.bytes() }
        };
        Home::new(options.home.as_deref()).indexes().map(kept).collect()
    }

    /// Deletes it with its caches. Gives `false`, and does nothing, while it is being refreshed.
    pub fn delete(&self) -> Result<bool> {
        if !Index::new(&self.folder).discard()? {
            return Ok(false);
        }
        std::fs::remove_dir_all(&self.folder).map_err(crate::Error::at(&self.folder))?;
        Ok(true)
    }
}

/// The marks of the folders that hold `library`, as far up as they are on its drive.
pub(crate) fn marks_above(library: &Path) -> Vec<u8> {
    let device = |path: &Path| Some(paths::inode_and_device(&path.metadata().ok()?).1);
    let above = library.ancestors().skip(1).take_while(|folder| device(folder) == device(library));
    above.filter_map(mark).flatten().collect()
}

/// Drives share inode numbers, so a folder with no time of birth has no mark.
fn mark(folder: &Path) -> Option<Mark> {
    let metadata = folder.metadata().ok()?;
    let born = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    let mut hasher = blake3::Hasher::new();
    hasher.update(&paths::inode_and_device(&metadata).0.to_le_bytes());
    hasher.update(&born.as_nanos().to_le_bytes()).finalize().as_bytes().first_chunk().copied()
}

fn presence(library: &Path, marks_above: &[u8]) -> Presence {
    let is_old = |mark: Mark| marks_above.as_chunks().0.contains(&mark);
    let is_lost = |path: &&Path| {
        path.symlink_metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    };
    match library.ancestors().find(|path| !is_lost(path)) {
        _ if library.exists() => Presence::Present,
        Some(nearest) if mark(nearest).is_some_and(is_old) => Presence::Gone,
        _ => Presence::Offline,
    }
}
