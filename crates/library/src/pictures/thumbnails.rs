//! Portraits kept beside the index. They are named by content, so copies and moved files share one.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shapeseek_render::Colour;

use super::{Whole, portrait};
use crate::{Error, Filter, Library, Model, Result};

/// Rises whenever portraits come to look different.
const LOOK: u32 = 1;

const KEY_DIGITS: usize = 32;

/// A name that changes whenever the thumbnail of `model` does.
pub fn thumbnail_key(model: &Model) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&model.hash).update(&LOOK.to_le_bytes());
    hasher.update(&model.format.reader_version().to_le_bytes());
    hasher.update(model.location.part.as_deref().unwrap_or_default().as_bytes());
    hasher.finalize().to_hex()[..KEY_DIGITS].to_owned()
}

impl Library {
    /// The portrait of `model` as a PNG file. It is drawn the first time, and then kept.
    pub fn thumbnail(&self, model: &Model) -> Result<Vec<u8>> {
        self.thumbnail_with(model, || self.read_whole(model).map(Arc::new))
    }

    /// As [`Self::thumbnail`], for a caller that may have read the file of `model` already.
    pub fn thumbnail_with(
        &self,
        model: &Model,
        read: impl FnOnce() -> Result<Arc<Whole>>,
    ) -> Result<Vec<u8>> {
        if let Some(png) = self.kept_thumbnail(model) {
            return Ok(png);
        }
        let png = portrait(&*read()?.piece(model)?, Colour::MODEL).to_png();
        // An index that is full or read-only only makes thumbnails slower.
        let _ = self.keep_thumbnail(model, &png);
        Ok(png)
    }

    /// The thumbnail of `model`, if it has been drawn before.
    pub fn kept_thumbnail(&self, model: &Model) -> Option<Vec<u8>> {
        fs::read(self.thumbnail_folder().ok()?.join(file_name(model))).ok()
    }

    /// Deletes the thumbnails that no model uses any longer.
    pub fn prune_thumbnails(&self) -> Result<()> {
        let folder = self.thumbnail_folder()?;
        let Ok(kept) = fs::read_dir(&folder) else { return Ok(()) };
        // The user may have chosen a folder for the index that holds other things too.
        let is_ours = |path: &PathBuf| {
            let key = path.file_stem().unwrap_or_default().as_encoded_bytes();
            key.len() == KEY_DIGITS && key.iter().all(u8::is_ascii_hexdigit)
        };
        let mut unused: FxHashSet<_> = kept.flatten().map(|it| it.path()).filter(is_ours).collect();
        self.with_parts(true).visit_models(&Filter::default(), |model| {
            unused.remove(&folder.join(file_name(&model)));
        })?;
        unused.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::at(path)))
    }

    fn keep_thumbnail(&self, model: &Model, png: &[u8]) -> Result<()> {
        let folder = self.thumbnail_folder()?;
        let write = || {
            fs::create_dir_all(&folder)?;
            // Nobody may see half a file.
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(png)?;
            Ok(file.persist(folder.join(file_name(model))).map(drop)?)
        };
        write().map_err(Error::at(&folder))
    }

    fn thumbnail_folder(&self) -> Result<PathBuf> {
        Ok(self.cache_dir()?.join("thumbnails"))
    }
}

fn file_name(model: &Model) -> String {
    thumbnail_key(model) + ".png"
}
