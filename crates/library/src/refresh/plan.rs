//! Deciding, from a listing and the catalogue, what to read and what to forget.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_index::Snapshot;

use super::Stamp;
use super::stamp::LackingMark;
use super::walk::{File, Folder, Listing};
use crate::home::ROOT_NOTE;
use crate::{Library, Result, paths};

/// The note in which an index keeps a mark for each folder of its last refresh.
pub const FOLDERS_NOTE: &str = "folders";

const NOT_MOUNTED: &str =
    "not mounted, it seems, so its models are kept: `shapeseek index --prune` removes them";

/// What the catalogue remembers of the folder.
pub struct Known {
    stamps: FxHashMap<Box<[u8]>, Option<i64>>,
    siblings: FxHashMap<Vec<u8>, Vec<Vec<u8>>>,
    marks: BTreeSet<Mark>,
    root: Vec<u8>,
    has_models: bool,
}

/// The work of one refresh.
pub struct Plan {
    /// Files that are new or may have changed.
    pub changed: Vec<File>,
    /// The others.
    pub unchanged: Vec<File>,
    /// Files that are surely gone.
    pub gone: Vec<Box<[u8]>>,
    /// What cannot be seen now, and why. Whatever was indexed at or below it stays.
    pub blocked: BTreeMap<Vec<u8>, String>,
    /// The new value of [`FOLDERS_NOTE`].
    pub marks: Vec<u8>,
}

/// Stands for a folder's path with its inode, or with the fact that it is a mount point.
type Mark = [u8; 6];

fn mark(path: &[u8], inode: Option<u64>) -> Mark {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&inode.unwrap_or(u64::MAX).to_le_bytes()).update(path);
    bytemuck::pod_read_unaligned(&hasher.finalize().as_bytes()[..size_of::<Mark>()])
}

impl Known {
    pub fn load(snapshot: &Snapshot) -> Result<Self> {
        let mut stamps = FxHashMap::default();
        stamps.reserve(snapshot.wholes().count_ones(..));
        snapshot.visit_files(|file| {
            stamps.insert(file.path.into(), file.stamp);
        })?;
        let mut siblings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (path, sibling) in snapshot.siblings()? {
            siblings.entry(path).or_default().push(sibling);
        }
        let marks = snapshot.note(FOLDERS_NOTE)?.as_chunks().0.iter().copied().collect();
        let (root, has_models) = (snapshot.note(ROOT_NOTE)?, !snapshot.wholes().is_clear());
        Ok(Self { stamps, siblings, marks, root, has_models })
    }

    /// With `prune`, whatever is not seen is taken as deleted, however that looks.
    pub fn plan(self, library: &Library, listing: Listing, prune: bool) -> Result<Plan> {
        let Listing { files, folders, blocked, dangling } = listing;
        let lacking = LackingMark::default();
        let known = |file: &File| {
            let old = self.stamps.get(&file.path[..])?;
            Some(old.is_some_and(|old| lacking.agrees(old, self.stamp_now(library, file))))
        };
        let is_same: Vec<Option<bool>> = files.par_iter().map(known).collect();
        let familiar = is_same.iter().flatten().count();
        let mut gone = Vec::new();
        if familiar < self.stamps.len() {
            let seen: FxHashSet<&[u8]> = files.iter().map(|file| &file.path[..]).collect();
            let is_gone = |path: &[u8]| !seen.contains(path) && !paths::is_external(path);
            gone.extend(self.stamps.keys().filter(|path| is_gone(path)).cloned());
        }

        let mut blocked: BTreeMap<_, _> = blocked.into_iter().collect();
        let mut marks = BTreeSet::new();
        if !prune && !gone.is_empty() {
            self.check_is_the_library(library, files.len(), familiar)?;
            for path in self.unmounted(&gone, &folders, &dangling) {
                marks.extend(self.marks.get(&mark(path, None)));
                blocked.entry(path.to_vec()).or_insert_with(|| NOT_MOUNTED.to_owned());
            }
            gone.retain(|path| !paths::ancestors(path).any(|above| blocked.contains_key(above)));
        }
        for folder in folders.iter().filter(|folder| !blocked.contains_key(&folder.path)) {
            marks.insert(mark(&folder.path, Some(folder.inode)));
            marks.extend(folder.is_mount.then(|| mark(&folder.path, None)));
        }

        let (mut changed, mut unchanged) = (Vec::new(), Vec::with_capacity(familiar));
        for (file, is_same) in files.into_iter().zip(is_same) {
            if is_same == Some(true) { &mut unchanged } else { &mut changed }.push(file);
        }
        Ok(Plan { changed, unchanged, gone, blocked, marks: marks.into_iter().flatten().collect() })
    }

    /// Whether the file at `path` is surely as it was when it was indexed.
    pub fn is_unchanged(&self, library: &Library, path: Vec<u8>) -> bool {
        let old = self.stamps.get(&path[..]).copied().flatten();
        let file = File { stamp: stamps_of(library, std::slice::from_ref(&path))[0], path };
        old.is_some_and(|old| LackingMark::is_all_that_differs(old, self.stamp_now(library, &file)))
    }

    fn stamp_now(&self, library: &Library, file: &File) -> i64 {
        let siblings = self.siblings.get(&file.path).map_or(&[][..], Vec::as_slice);
        file.stamp.with_siblings(&stamps_of(library, siblings))
    }

    /// Refuses to empty an index on the word of a bare mount point, or of a mistyped command.
    fn check_is_the_library(&self, library: &Library, files: usize, familiar: usize) -> Result<()> {
        let root = paths::from_bytes(&self.root);
        let reason = if !self.has_models || familiar > 0 {
            return Ok(());
        } else if files == 0 {
            "it has no models now. Is it mounted?".to_owned()
        } else if root != library.place() && root.exists() {
            format!("this index is of another library, {}.", root.display())
        } else {
            return Ok(());
        };
        let way_out = "The index is kept; `shapeseek index --prune` makes it match the folder";
        Err(library.unavailable(format!("{reason} {way_out}")))
    }

    /// The folders above `gone` files that look unmounted. Deleting files leaves their folder's
    /// inode as it was, but unmounting uncovers another folder, or none.
    fn unmounted<'a>(
        &self,
        gone: &'a [Box<[u8]>],
        folders: &[Folder],
        dangling: &[Vec<u8>],
    ) -> Vec<&'a [u8]> {
        let folders: FxHashMap<&[u8], &Folder> = folders.iter().map(|f| (&f.path[..], f)).collect();
        let above: FxHashSet<_> =
            gone.iter().flat_map(|path| paths::ancestors(path).skip(1)).collect();
        let looks_unmounted = |path: &&[u8]| match folders.get(path) {
            Some(now) => now.is_empty && !self.marks.contains(&mark(path, Some(now.inode))),
            None => {
                self.marks.contains(&mark(path, None)) || dangling.iter().any(|link| link == path)
            }
        };
        above.into_iter().filter(looks_unmounted).collect()
    }
}

/// The stamps of some files, given by their paths inside the library.
pub fn stamps_of(library: &Library, files: &[Vec<u8>]) -> Vec<Stamp> {
    let metadata = files.iter().map(|path| library.root().join(paths::from_bytes(path)).metadata());
    metadata.map(|metadata| metadata.map(|found| Stamp::of(&found)).unwrap_or_default()).collect()
}
