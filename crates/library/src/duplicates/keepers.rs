//! Choosing which of several files with the same bytes to keep.
//!
//! Nobody deletes one member of an archive. So an archive either can go whole, and then keeps
//! nothing, or must stay, and then may as well keep all that it holds.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::Shape;
use crate::formats::{Kind, classify};
use crate::{Library, Model, Result, paths};

/// What a library's files are worth keeping for.
pub struct Keepers<'a> {
    /// The files that others refer to, as an assembly does to its parts.
    referred_to: FxHashSet<PathBuf>,
    /// Archives that can all go at once, as far as their models tell.
    dispensable: FxHashSet<&'a Path>,
}

impl<'a> Keepers<'a> {
    /// `is_needed` tells, for each of the library's `shapes`, whether one of its files must stay.
    pub fn choose(library: &Library, shapes: &'a [Shape], is_needed: &[bool]) -> Result<Self> {
        let mut archives: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
        for (at, shape) in shapes.iter().enumerate() {
            for member in shape.files.iter().filter(|file| file.location.member.is_some()) {
                archives.entry(&member.location.file).or_default().push(at);
            }
        }
        // A pack goes before the bundle that holds it, and `pack (1).zip` before `pack.zip`.
        let mut archives = Vec::from_iter(archives);
        archives.sort_by_cached_key(|&(path, ref held)| {
            let bytes = library.root().join(path).metadata().map_or(0, |found| found.len());
            (held.len(), bytes, Reverse((path.file_name().map(|name| name.len()), path)))
        });

        let mut referred_to = FxHashSet::default();
        for (file, sibling) in library.snapshot()?.siblings()? {
            let [file, sibling] = [file, sibling].map(|it| paths::from_bytes(&it).into_owned());
            // The siblings of an archive are its later volumes, which are nothing without it.
            referred_to.insert(if classify(&file) == Kind::Archive { file } else { sibling });
        }
        let volumes = archives.iter().filter(|(path, _)| is_rar_volume(&library.root().join(path)));
        referred_to.extend(volumes.map(|(path, _)| path.to_path_buf()));
        archives.retain(|(path, _)| !referred_to.contains(*path));

        let mut left: Vec<usize> = shapes.iter().map(|shape| shape.files.len()).collect();
        let mut dispensable = FxHashSet::default();
        for (path, held) in archives {
            let mut twins = held.chunk_by(usize::eq);
            if twins.all(|twins| !is_needed[twins[0]] || left[twins[0]] > twins.len()) {
                held.into_iter().for_each(|at| left[at] -= 1);
                dispensable.insert(path);
            }
        }
        Ok(Self { referred_to, dispensable })
    }

    /// Whether another file would break without this one.
    pub fn is_referred_to(&self, file: &Model) -> bool {
        self.referred_to.contains(&file.location.file)
    }

    /// Puts the one to keep first.
    pub fn sort(&self, files: &mut [&Model]) {
        files.sort_by_key(|file| {
            let is_loose = file.location.member.is_none();
            (self.dispensable.contains(&*file.location.file), !self.is_referred_to(file), is_loose)
        });
    }
}

/// Whether `path` is one of a set, as `a.part2.rar` is, or `a.rar` beside `a.r00`.
fn is_rar_volume(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".rar").is_some_and(|stem| {
        let is_numbered = stem.rsplit_once(".part").is_some_and(|(_, n)| n.parse::<u32>().is_ok());
        is_numbered || ["r00", "R00"].iter().any(|next| path.with_extension(next).exists())
    })
}
