//! The files on disk that can be deleted: loose models, and whole archives.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_align::Relation;

use super::disk::Disk;
use super::extras::{Extra, unmatched};
use super::shapes::{Shape, on_disk};
use crate::{Address, Library, Model, ModelId, Result};

/// A loose model or a whole archive, each of whose models has a true copy in a file that is kept.
#[derive(Clone, Debug, PartialEq)]
pub struct SpareFile {
    /// The file, as in [`Model::path`].
    pub path: Address,
    /// Its size on disk.
    pub bytes: u64,
    /// How many models it holds.
    pub models: usize,
    /// The least close relation between one of them and its copy.
    pub relation: Relation,
    /// The files that hold those copies, the one with most first. None of them is spare.
    pub kept_in: Vec<Address>,
    /// What else an archive holds, such as instructions, that was not found beside those copies.
    pub unmatched: Vec<String>,
}

impl SpareFile {
    /// Whether all that it holds is elsewhere.
    pub fn can_go(&self) -> bool {
        self.unmatched.is_empty()
    }

    /// [`Self::kept_in`] in a few words: the file, the folder of them all, or the first and a count.
    pub fn where_kept(&self) -> String {
        let [first, rest @ ..] = &self.kept_in[..] else { return String::new() };
        let holds_all = |folder: &&Path| rest.iter().all(|other| other.file.starts_with(folder));
        match first.file.parent().filter(holds_all) {
            _ if rest.is_empty() => first.to_string(),
            Some(folder) => Address::from(folder.join("")).to_string(),
            None => format!("{first} and {} more", rest.len()),
        }
    }

    /// [`Self::unmatched`] in a few words.
    pub fn what_is_unmatched(&self) -> String {
        match &self.unmatched[..] {
            [first, rest @ ..] if rest.len() > 1 => format!("{first} and {} more", rest.len()),
            few => few.join(" and "),
        }
    }
}

/// A model, and the copy that is kept in its place.
#[derive(Clone, Copy)]
pub struct Spare<'a> {
    pub model: &'a Model,
    pub keeper: &'a Model,
    /// The library of the keeper.
    pub home: &'a Library,
    pub relation: Relation,
}

impl Spare<'_> {
    /// The keeper's file.
    pub fn kept_in(&self) -> PathBuf {
        on_disk(self.home, self.keeper).file
    }
}

/// What a look at the disk makes of some spare models.
#[derive(Default)]
pub struct Findings {
    /// In order of path.
    pub files: Vec<SpareFile>,
    /// Each model's share of the size of its file, where that can go.
    pub savings: FxHashMap<ModelId, u64>,
    /// The models that could not be confirmed as spare.
    pub doubted: FxHashSet<ModelId>,
}

/// Finds the files of `library` all of whose models are among `spares`.
pub fn spare_files(library: &Library, shapes: &[Shape], spares: &[Spare]) -> Result<Findings> {
    let mut by_file: FxHashMap<&Path, (Vec<Spare>, usize)> = FxHashMap::default();
    for spare in spares {
        by_file.entry(&spare.model.location.file).or_default().0.push(*spare);
    }
    for file in shapes.iter().flat_map(|shape| &shape.files) {
        by_file.entry(&file.location.file).and_modify(|(_, models)| *models += 1);
    }
    let files = by_file.into_values().filter(|(held, models)| held.len() == *models);
    let mut files: Vec<Vec<Spare>> = files.map(|(held, _)| held).collect();
    files.sort_by_cached_key(|held| {
        let path = &held[0].model.location.file;
        (path.file_name().map(|name| name.len()), path)
    });

    let disk = Disk::look_at(library, &files)?;
    let examine = |held: &Vec<Spare>| disk.confirms(held).then(|| describe(library, held));
    let examined: Vec<_> = files.par_iter().map(examine).collect();
    // Of two archives with the same unmatched files, only the first is needed for them.
    let (mut found, mut kept) = (Findings::default(), FxHashSet::default());
    for (held, examined) in files.iter().zip(examined) {
        let Some((mut file, mut extras)) = examined else {
            found.doubted.extend(held.iter().map(|spare| spare.model.id));
            continue;
        };
        extras.retain(|extra| extra.hash.is_none_or(|hash| kept.insert(hash)));
        file.unmatched = extras.into_iter().map(|extra| extra.name).collect();
        if file.can_go() {
            found.savings.extend(shares(file.bytes, held));
        }
        found.files.push(file);
    }
    found.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

/// Describes the file that holds `held`, and finds what else is in it alone.
fn describe(library: &Library, held: &[Spare]) -> (SpareFile, Vec<Extra>) {
    let mut keepers: FxHashMap<&Path, (usize, &Spare)> = FxHashMap::default();
    for spare in held {
        keepers.entry(&spare.keeper.path.file).or_insert((0, spare)).0 += 1;
    }
    let mut keepers = Vec::from_iter(keepers);
    keepers.sort_by_key(|&(path, (count, _))| (Reverse(count), path));
    let keepers: Vec<Spare> = keepers.into_iter().map(|(_, (_, spare))| *spare).collect();

    let model = held[0].model;
    let path = on_disk(library, model).file;
    let file = SpareFile {
        path: model.path.file.clone().into(),
        bytes: path.symlink_metadata().map_or(model.bytes, |metadata| metadata.len()),
        models: held.len(),
        relation: held.iter().map(|spare| spare.relation).fold(Relation::Identical, Ord::max),
        kept_in: keepers.iter().map(|spare| spare.keeper.path.file.clone().into()).collect(),
        unmatched: Vec::new(),
    };
    // A file of another size than its model is packed, and may be an archive under a model's name.
    let is_plain = model.location.member.is_none() && file.bytes == model.bytes;
    (file, if is_plain { Vec::new() } else { unmatched(library, &path, held, &keepers) })
}

/// Each model's part of `bytes`, by its unpacked size. The parts add up exactly.
fn shares(mut bytes: u64, held: &[Spare]) -> impl Iterator<Item = (ModelId, u64)> {
    let mut unpacked: u128 = held.iter().map(|spare| u128::from(spare.model.bytes)).sum();
    held.iter().map(move |Spare { model, .. }| {
        let share = (u128::from(bytes) * u128::from(model.bytes) / unpacked.max(1)) as u64;
        bytes -= share;
        unpacked -= u128::from(model.bytes);
        (model.id, share)
    })
}
