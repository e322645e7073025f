//! The files on disk that can be deleted: loose models, and whole archives.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_align::Relation;

use super::extras::{Extra, unmatched};
use super::groups::Sides;
use super::shapes::{Shape, is_external, on_disk};
use super::{Group, Member};
use crate::{Address, Model};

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

/// The spare members that one file holds, each with the model that is kept in its place.
pub type Held<'a> = Vec<(&'a mut Member, &'a Model)>;

/// The files all of whose models are spare in `groups`, in order of path. Those that can go have
/// their size shared out among their members, as savings.
pub fn spare_files(sides: &Sides, shapes: &[Shape], groups: &mut [Group]) -> Vec<SpareFile> {
    let mut by_file: FxHashMap<PathBuf, (Held, usize)> = FxHashMap::default();
    for Group { reference, members, .. } in groups {
        for member in members.iter_mut().filter(|member| member.spare) {
            let (held, _) = by_file.entry(member.file.location.file.clone()).or_default();
            held.push((member, reference));
        }
    }
    for file in shapes.iter().flat_map(|shape| &shape.files) {
        if let Some((_, models)) = by_file.get_mut(&file.location.file) {
            *models += 1;
        }
    }
    let files = by_file.into_values().filter(|(held, models)| held.len() == *models);
    let mut files: Vec<Held> = files.map(|(held, _)| held).collect();
    files.sort_by_cached_key(|held| {
        let path = &held[0].0.file.location.file;
        (path.file_name().map(|name| name.len()), path.clone())
    });

    let examined: Vec<_> = files.par_iter().map(|held| examine(sides, held)).collect();
    // Of two archives with the same unmatched files, only the first is needed for them.
    let (mut spare_files, mut kept) = (Vec::new(), FxHashSet::default());
    for (held, examined) in files.into_iter().zip(examined) {
        let Some((mut file, mut extras)) = examined else { continue };
        extras.retain(|extra| extra.hash.is_none_or(|hash| kept.insert(hash)));
        file.unmatched = extras.into_iter().map(|extra| extra.name).collect();
        if file.can_go() {
            share_out(file.bytes, held);
        }
        spare_files.push(file);
    }
    spare_files.sort_by(|a, b| a.path.cmp(&b.path));
    spare_files
}

/// Describes the file that holds `held`, and finds what else is in it alone. Gives `None` if it or
/// a file that was to be kept has gone since the last refresh.
fn examine(sides: &Sides, held: &Held) -> Option<(SpareFile, Vec<Extra>)> {
    let (model, home) = (&held[0].0.file, sides.of_references());
    let mut keepers: FxHashMap<&Path, (usize, &Model)> = FxHashMap::default();
    for (_, reference) in held {
        keepers.entry(&reference.location.file).or_insert((0, reference)).0 += 1;
    }
    let mut keepers = Vec::from_iter(keepers.into_values());
    keepers.sort_by_key(|&(count, keeper)| (Reverse(count), &keeper.location.file));
    let keepers: Vec<&Model> = keepers.into_iter().map(|(_, keeper)| keeper).collect();
    if !keepers.iter().all(|it| is_external(it) || on_disk(home, it).file.is_file()) {
        return None;
    }

    let (path, is_archive) = (on_disk(&sides.library, model).file, model.location.member.is_some());
    let remote_size = (is_external(model) && !is_archive).then_some(model.bytes);
    let file = SpareFile {
        path: model.path.file.clone().into(),
        bytes: path.metadata().ok().map(|metadata| metadata.len()).or(remote_size)?,
        models: held.len(),
        relation: held.iter().map(|(member, _)| member.comparison.relation).max()?,
        kept_in: keepers.iter().map(|keeper| keeper.path.file.clone().into()).collect(),
        unmatched: Vec::new(),
    };
    Some((file, if is_archive { unmatched(sides, &path, held, &keepers) } else { Vec::new() }))
}

/// Gives each member its part of `bytes`, by its unpacked size. The parts add up exactly.
fn share_out(mut bytes: u64, held: Held) {
    let mut unpacked: u128 = held.iter().map(|(member, _)| u128::from(member.file.bytes)).sum();
    for (member, _) in held {
        let own = u128::from(member.file.bytes);
        member.saving = (u128::from(bytes) * own / unpacked.max(1)) as u64;
        bytes -= member.saving;
        unpacked -= own;
    }
}
