//! Checking what the index says of spare files against the disk, before anyone deletes them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use file_id::{FileId, get_file_id};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_align::Relation;

use super::shapes::on_disk;
use super::spare::Spare;
use crate::formats::Source;
use crate::refresh::{Known, Stamp};
use crate::{Format, Library, Model, Result, paths};

/// The state of the files that some spare models are kept in.
pub struct Disk<'a> {
    library: &'a Library,
    known: Known,
    /// The files that still hold their copies.
    sound: FxHashSet<PathBuf>,
    ids: FxHashSet<FileId>,
    /// The device of each, by its stamp.
    devices: FxHashMap<Stamp, u64>,
}

impl<'a> Disk<'a> {
    /// Looks at the keepers of `files`, which are in `library` or in one other.
    pub fn look_at(library: &'a Library, files: &[Vec<Spare>]) -> Result<Self> {
        let mut keepers: FxHashMap<PathBuf, (&Library, Vec<&Model>)> = FxHashMap::default();
        for spare in files.iter().flatten() {
            keepers.entry(spare.kept_in()).or_insert((spare.home, Vec::new())).1.push(spare.keeper);
        }
        let is_other = |home: &Library| home.place() != library.place();
        let known = Known::load(&library.snapshot()?)?;
        let other = keepers.values().find(|(home, _)| is_other(home));
        let theirs = other.map(|(other, _)| Known::load(&other.snapshot()?)).transpose()?;
        let sound = keepers.into_par_iter().filter(|(_, (home, models))| {
            let known = theirs.as_ref().filter(|_| is_other(home)).unwrap_or(&known);
            is_unchanged(home, known, models[0]) || holds(home, models, |_, _| true)
        });
        let sound: FxHashSet<PathBuf> = sound.map(|(path, _)| path).collect();
        let ids = sound.par_iter().filter_map(|path| get_file_id(path).ok()).collect();
        let devices = sound.par_iter().filter_map(|path| stamp_and_device(path)).collect();
        Ok(Self { library, known, sound, ids, devices })
    }

    /// Whether the file of `held` and those of its keepers are distinct, and as they were indexed.
    pub fn confirms(&self, held: &[Spare]) -> bool {
        let models = Vec::from_iter(held.iter().map(|spare| spare.model));
        let remade = held.iter().filter(|spare| spare.relation != Relation::Identical);
        let remade: FxHashSet<_> = remade.map(|spare| spare.model.id).collect();
        let is_bare = |model: &Model, source: &Source| {
            !remade.contains(&model.id) || !has_colours(source.format(), source.bytes())
        };
        held.iter().all(|spare| self.sound.contains(&spare.kept_in()))
            && !self.is_kept(&on_disk(self.library, models[0]).file)
            && ((remade.is_empty() && is_unchanged(self.library, &self.known, models[0]))
                || holds(self.library, &models, is_bare))
    }

    /// Whether `path` is a keeper under another name: by a link, or on a drive that is mounted twice.
    fn is_kept(&self, path: &Path) -> bool {
        let is_mounted_twice =
            |(stamp, device)| self.devices.get(&stamp).is_some_and(|&other| other != device);
        get_file_id(path).is_ok_and(|id| self.ids.contains(&id))
            || stamp_and_device(path).is_some_and(is_mounted_twice)
    }
}

/// Only for a stamp that no copy would share.
fn stamp_and_device(path: &Path) -> Option<(Stamp, u64)> {
    let metadata = path.metadata().ok()?;
    let stamp = Some(Stamp::of(&metadata)).filter(Stamp::is_telling)?;
    Some((stamp, paths::inode_and_device(&metadata).1))
}

/// A file at a URL cannot be looked at, so the word of whoever merged it is taken.
fn is_unchanged(library: &Library, known: &Known, model: &Model) -> bool {
    let path = paths::to_bytes(&model.location.file);
    path.contains_str("://") || known.is_unchanged(library, path)
}

/// Reads the one file of `models`, and tells whether it has each as indexed, and each `fits`.
fn holds(library: &Library, models: &[&Model], fits: impl Fn(&Model, &Source) -> bool) -> bool {
    let mut unseen: FxHashMap<_, _> =
        models.iter().map(|&model| (model.location.member.clone(), model)).collect();
    library.describer.visit(&on_disk(library, models[0]).file, 0, |met| {
        if let Some(model) = unseen.get(&met.member) {
            let source = met.loader.and_then(|take| take()?.load());
            if !source.is_ok_and(|it| it.content().hash == model.hash && fits(model, &it)) {
                return ControlFlow::Break(());
            }
            unseen.remove(&met.member);
        }
        if unseen.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    unseen.is_empty()
}

/// Whether an STL or OFF file is painted, as few are.
fn has_colours(format: Format, bytes: &[u8]) -> bool {
    if format == Format::Stl {
        let (facets, rest) = bytes.get(84..).unwrap_or_default().as_chunks::<50>();
        let is_text = bytes.is_ascii() || !rest.is_empty() && !bytes.contains(&0);
        return !is_text && facets.iter().any(|facet| facet[48..] != facets[0][48..]);
    }
    let mut lines = bytes.lines().filter(|line| !matches!(line.trim_ascii(), [] | [b'#', ..]));
    let has_more_than_corners = |face: &[u8]| {
        let words = Vec::from_iter(face.to_str().unwrap_or_default().split_whitespace());
        words.first().and_then(|count| count.parse().ok()) != words.len().checked_sub(1)
    };
    lines
        .next()
        .is_some_and(|keyword| keyword.contains_str("COFF") || keyword.contains_str("CNOFF"))
        || lines.next_back().is_some_and(has_more_than_corners)
}
