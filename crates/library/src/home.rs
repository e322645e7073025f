//! The per-user data folder, and finding a library's index in it.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use shapeseek_index::Index;

use crate::{Error, Result, paths};

/// The note in which an index keeps its library's real path.
pub const ROOT_NOTE: &str = "root";

/// How many files must be in their places for a library to be taken as moved.
const SAMPLE: u32 = 64;
/// How many other indexes are looked through.
const MOST_NEIGHBOURS: usize = 16;

/// The folder that holds a user's indexes and own data.
pub struct Home(Option<PathBuf>);

impl Home {
    pub fn new(chosen: Option<&Path>) -> Self {
        let named = std::env::var_os("SHAPESEEK_HOME").filter(|path| !path.is_empty());
        let usual = || Some(dirs::data_local_dir()?.join("shapeseek"));
        let folder = chosen.map(Path::to_owned).or(named.map(PathBuf::from)).or_else(usual);
        Self(folder.and_then(|folder| std::path::absolute(folder).ok()))
    }

    pub fn join(&self, name: &str) -> Result<PathBuf> {
        let unknown =
            || Error::Other("there is no per-user data folder: set SHAPESEEK_HOME".into());
        Ok(self.0.as_ref().ok_or_else(unknown)?.join(name))
    }

    /// The index of the library whose real path is `root`. If the library has been moved there, the
    /// index that it had is moved too.
    pub fn index_of(&self, root: &Path) -> Result<Index> {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let hash = blake3::hash(&paths::to_bytes(root)).to_hex();
        let index = Index::new(self.join("indexes")?.join(format!("{name}-{}", &hash[..16])));
        if !index.exists() {
            let mut neighbours = self.neighbours(&index).into_iter();
            if let Some(old) = neighbours.find(|old| has_moved(old, root).unwrap_or(false)) {
                let from = old.folder().to_owned();
                drop(old);
                // If this fails, the first refresh still takes the codes from it.
                let _ = fs::rename(from, index.folder());
            }
        }
        Ok(index)
    }

    /// All the indexes here, most lately changed first.
    pub fn indexes(&self) -> impl Iterator<Item = Index> + use<> {
        let entries = self.join("indexes").into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        folders.sort_by_cached_key(|folder| {
            Reverse(folder.join("segments").metadata().and_then(|m| m.modified()).ok())
        });
        folders.into_iter().map(Index::new).filter(Index::exists)
    }

    /// The latest of the indexes beside `index`.
    pub fn neighbours(&self, index: &Index) -> Vec<Index> {
        self.indexes()
            .filter(|other| other.folder() != index.folder())
            .take(MOST_NEIGHBOURS)
            .collect()
    }
}

/// Whether the library of `old` is gone from its place, and its files are at `root`.
fn has_moved(old: &Index, root: &Path) -> Result<bool> {
    let snapshot = old.snapshot()?;
    if paths::from_bytes(&snapshot.note(ROOT_NOTE)?).exists() {
        return Ok(false);
    }
    let sample = snapshot.sample_files(SAMPLE)?;
    let is_there = |(path, modified): &(Vec<u8>, i64)| {
        let metadata = root.join(paths::from_bytes(path)).metadata();
        metadata.is_ok_and(|metadata| crate::refresh::Stamp::of(&metadata).modified == *modified)
    };
    Ok(!sample.is_empty() && sample.iter().all(is_there) && old.try_writer()?.is_some())
}

/// `folder` with links resolved, as far as it exists.
pub fn real_path(folder: &Path) -> PathBuf {
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let resolved = absolute.ancestors().find_map(|ancestor| {
        let rest = absolute.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or(absolute)
}
