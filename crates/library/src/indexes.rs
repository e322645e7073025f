//! The indexes in a user's data folder, whether or not their libraries are still there.

use std::path::PathBuf;

use shapeseek_index::Index;

use crate::home::{Home, ROOT_NOTE};
use crate::{Options, Result, paths};

/// An index in the per-user data folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptIndex {
    /// The folder that holds it.
    pub folder: PathBuf,
    /// The real path of its library, unless it is damaged, of a newer format or not yet written.
    pub library: Option<PathBuf>,
    /// The whole models in it.
    pub models: u64,
    /// The space that it takes, caches aside.
    pub bytes: u64,
}

impl KeptIndex {
    /// Those in the data folder of `options`, most lately changed first.
    pub fn all(options: &Options) -> Vec<Self> {
        let kept = |index: Index| {
            let read =
                index.snapshot().and_then(|it| Ok((it.note(ROOT_NOTE)?, it.totals()?.models)));
            let (root, models) = read.unwrap_or_default();
            let library = (!root.is_empty()).then(|| paths::from_bytes(&root).into());
            Self { folder: index.folder().into(), library, models, bytes: index.bytes() }
        };
        Home::new(options.home.as_deref()).indexes().map(kept).collect()
    }

    /// Whether its library is missing: deleted, moved, or on a drive that is not mounted.
    pub fn is_orphan(&self) -> bool {
        self.library.as_ref().is_some_and(|library| matches!(library.try_exists(), Ok(false)))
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
