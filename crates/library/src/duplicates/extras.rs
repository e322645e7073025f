//! What an archive holds besides its models, and whether that is kept elsewhere too.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::spare::Spare;
use crate::Library;
use crate::formats::{self, Kind, unescape_path};

/// Clutter that is a record of work, unlike the thumbnails and settings that desktops leave.
const HISTORIES: &[&str] = &[".git", ".hg", ".svn", ".stversions"];

/// How many archives are looked through for the other files of one whose models they hold.
const MOST_ARCHIVES_SEARCHED: usize = 3;

/// A file in an archive is held in memory to be compared. A larger one is taken to be unique.
const LARGEST_COMPARED: u64 = 1 << 30;

/// A file in an archive that is none of its models.
pub struct Extra {
    pub name: String,
    size: u64,
    /// `None` if it could not be read.
    pub hash: Option<blake3::Hash>,
}

/// The files of the archive at `path` that are neither `held` nor to be found with the `keepers`.
pub fn unmatched(library: &Library, path: &Path, held: &[Spare], keepers: &[Spare]) -> Vec<Extra> {
    let models: FxHashSet<_> = held.iter().map(|it| &it.model.location.member).collect();
    let mut extras = files_in(library, path, |it| !models.contains(&it.address.member));
    // An archive under a model's name is indexed as its one model, whose member has no name there.
    extras.retain(|extra| extra.hash != Some(held[0].model.hash.into()));

    if let Some(spare) = held.iter().find(|spare| spare.keeper.location.member.is_none()) {
        let (name, copy) = (spare.model.location.member.as_deref(), spare.kept_in());
        extras.retain(|extra| !is_extracted(extra, name.unwrap_or_default(), &copy));
    }
    let archives = keepers.iter().filter(|spare| spare.keeper.location.member.is_some());
    for archive in archives.take(MOST_ARCHIVES_SEARCHED) {
        let sizes: FxHashSet<u64> = extras.iter().map(|extra| extra.size).collect();
        if !sizes.is_empty() {
            let theirs = files_in(archive.home, &archive.kept_in(), |it| sizes.contains(&it.size));
            let theirs: FxHashSet<_> = theirs.into_iter().filter_map(|file| file.hash).collect();
            extras.retain(|extra| extra.hash.is_none_or(|hash| !theirs.contains(&hash)));
        }
    }
    extras
}

/// The files that are `wanted` of the archive at `path`, and whatever of it cannot be read.
fn files_in(
    library: &Library,
    path: &Path,
    wanted: impl Fn(&formats::Member) -> bool,
) -> Vec<Extra> {
    let unread = |error: formats::Error| {
        let name = error.address.member.unwrap_or_else(|| error.cause.to_string());
        Extra { name, size: 0, hash: None }
    };
    let mut files = Vec::new();
    let walked = library.reader().walk_files(path, |file| {
        match file {
            Ok(file) if matters(&file) && wanted(&file) => {
                let (name, size) = (file.address.member.clone().unwrap_or_default(), file.size);
                let bytes = (size <= LARGEST_COMPARED).then(|| file.bytes().ok()).flatten();
                files.push(Extra { name, size, hash: bytes.map(|bytes| blake3::hash(&bytes)) });
            }
            Ok(_) => {}
            Err(error) => files.push(unread(error)),
        }
        ControlFlow::Continue(())
    });
    files.extend(walked.err().map(unread));
    files
}

fn matters(file: &formats::Member) -> bool {
    let mut names = file.address.member.iter().flat_map(|path| path.split(['/', '!']));
    file.kind != Kind::Clutter || names.any(|name| HISTORIES.contains(&name))
}

/// Whether `extra` lies where it would if the archive's `member` had been extracted to `copy`.
fn is_extracted(extra: &Extra, member: &str, copy: &Path) -> bool {
    let [ours, theirs] = [&extra.name[..], member].map(|name| Vec::from_iter(name.split('/')));
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let folder = copy.ancestors().nth(theirs.len() - shared).filter(|_| !ours.contains(&".."));
    let path = folder.map(|folder| folder.join(unescape_path(&ours[shared..].join("/"))));
    let is_alike =
        |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.len() == extra.size);
    let bytes = path.filter(|path| extra.hash.is_some() && is_alike(path)).map(std::fs::read);
    matches!(bytes, Some(Ok(bytes)) if Some(blake3::hash(&bytes)) == extra.hash)
}
