//! Listing the files of a library that may hold models.

use std::collections::HashSet;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use shapeseek_formats::{Cause, Kind, classify};

use super::Stamp;
use crate::home::real_path;
use crate::paths;

pub const LEADS_OUT: &str = "a link that leads out of the library: --follow-links follows it";

/// Of all that can block a path, this alone shows that its model is gone.
pub const TARGET_DELETED: &str = "a link to nothing";

/// Where Linux desktops put deleted files, none of which may be taken for a copy that is kept.
const HOME_BIN: &str = ".local/share/Trash";

/// A file that may hold models.
pub struct File {
    pub path: Vec<u8>,
    pub stamp: Stamp,
}

/// A folder that was listed.
pub struct Folder {
    pub path: Vec<u8>,
    pub inode: u64,
    pub device: u64,
    /// Whether it lies on another device than the folder above it.
    pub is_mount: bool,
    pub is_empty: bool,
}

/// What is in a library. Paths are inside it.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    pub folders: Vec<Folder>,
    /// What could not be looked at or into, and why.
    pub blocked: Vec<(Vec<u8>, String)>,
    /// Links to nothing, which may once have led to a folder.
    pub dangling: Vec<Vec<u8>>,
}

enum Found {
    File(File),
    Folder(Folder),
    /// A link to the folder with this real path, outside the library.
    FolderOutside(Folder, PathBuf),
    Blocked(Vec<u8>, String),
    Dangling(Vec<u8>),
}

pub struct Walk<'a> {
    /// A folder, or a file that is to be listed alone.
    pub root: &'a Path,
    pub follow_links: bool,
    pub cancel: &'a AtomicBool,
    /// Counts the files found.
    pub count: &'a AtomicU64,
}

impl Walk<'_> {
    /// Lists one depth of folders at a time, on all threads. If cancelled, it lists only some.
    pub fn run(&self) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let (mut followed, metadata) = (HashSet::new(), self.root.metadata()?);
        if let Some(name) = self.root.file_name().filter(|_| metadata.is_file()) {
            listing
                .files
                .push(File { path: paths::to_bytes(name.as_ref()), stamp: Stamp::of(&metadata) });
            return Ok(listing);
        }
        let mut depth = vec![folder(Vec::new(), &metadata, None)];
        while !depth.is_empty() && !self.cancel.load(Relaxed) {
            let lists: Vec<_> = depth.par_iter_mut().map(|folder| self.list(folder)).collect();
            let mut below = Vec::new();
            for (folder, list) in depth.into_iter().zip(lists) {
                match list {
                    Err(error) if folder.path.is_empty() => return Err(error),
                    Err(error) => listing.blocked.push((folder.path.clone(), cause(error))),
                    Ok(list) => list.into_iter().for_each(|found| match found {
                        Found::File(file) => listing.files.push(file),
                        Found::Folder(folder) => below.push(folder),
                        Found::FolderOutside(folder, real) => {
                            // Once each, or a loop of links would never end.
                            if !real.ancestors().any(|above| followed.contains(above)) {
                                followed.insert(real);
                                below.push(folder);
                            }
                        }
                        Found::Blocked(path, cause) => listing.blocked.push((path, cause)),
                        Found::Dangling(path) => listing.dangling.push(path),
                    }),
                }
                listing.folders.push(folder);
            }
            depth = below;
        }
        Ok(listing)
    }

    fn list(&self, folder: &mut Folder) -> io::Result<Vec<Found>> {
        let entries = fs::read_dir(self.root.join(paths::from_bytes(&folder.path)))?;
        let entries = entries.collect::<io::Result<Vec<_>>>()?;
        folder.is_empty = entries.iter().all(|entry| classify(entry.file_name()) == Kind::Clutter);
        let entries = entries.par_iter().with_min_len(64).filter(|_| !self.cancel.load(Relaxed));
        let found: Vec<_> = entries.filter_map(|entry| self.look_at(entry, folder)).collect();
        self.count.fetch_add(found.len() as u64, Relaxed);
        Ok(found)
    }

    fn broken_link(&self, link: &DirEntry) -> &'static str {
        let link = link.path();
        let target = link.read_link().map(|target| real_path(&link.with_file_name(target)));
        let is_inside = target.is_ok_and(|target| target.starts_with(self.root));
        if is_inside { TARGET_DELETED } else { "a link to something that is not there now" }
    }

    fn look_at(&self, entry: &DirEntry, parent: &Folder) -> Option<Found> {
        let name = entry.file_name();
        let (kind, file_type) = (classify(&name), entry.file_type().ok());
        let is_link = file_type.is_some_and(|file_type| file_type.is_symlink());
        let is_file = file_type.is_some_and(|file_type| file_type.is_file());
        let is_bin = name == "lost+found" || (name == "Trash" && entry.path().ends_with(HOME_BIN));
        if kind == Kind::Clutter || (kind == Kind::Other && is_file) || is_bin {
            return None;
        }
        let name = paths::to_bytes(name.as_ref());
        let path =
            if parent.path.is_empty() { name } else { [&parent.path[..], &name].join(&b'/') };
        let metadata = match if is_link { entry.path().metadata() } else { entry.metadata() } {
            Ok(metadata) => metadata,
            Err(_) if is_link && kind == Kind::Other => return Some(Found::Dangling(path)),
            Err(_) if is_link => return Some(Found::Blocked(path, self.broken_link(entry).into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => return Some(Found::Blocked(path, cause(error))),
        };
        // Opening a pipe or a device could wait for ever.
        if !metadata.is_dir() && (kind == Kind::Other || !metadata.is_file()) {
            return None;
        }
        let real = is_link.then(|| real_path(&entry.path()));
        let outside = real.filter(|real| !real.starts_with(self.root));
        match (outside, metadata.is_dir()) {
            // A link to a folder in the library, or above it, only leads back to what is listed.
            (None, true) if is_link => None,
            (Some(real), true) if self.root.starts_with(&real) => None,
            (Some(_), _) if !self.follow_links => Some(Found::Blocked(path, LEADS_OUT.into())),
            (Some(real), true) => Some(Found::FolderOutside(folder(path, &metadata, None), real)),
            (None, true) => Some(Found::Folder(folder(path, &metadata, Some(parent)))),
            (_, false) => Some(Found::File(File { path, stamp: Stamp::of(&metadata) })),
        }
    }
}

fn folder(path: Vec<u8>, metadata: &Metadata, parent: Option<&Folder>) -> Folder {
    let (inode, device) = paths::inode_and_device(metadata);
    let is_mount = parent.is_some_and(|parent| parent.device != device);
    Folder { path, inode, device, is_mount, is_empty: false }
}

fn cause(error: io::Error) -> String {
    Cause::from(error).to_string()
}
