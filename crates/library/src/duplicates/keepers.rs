//! Choosing which of several copies to keep.
//!
//! Nobody deletes one member of an archive. So an archive either can go whole, and then keeps
//! nothing, or must stay, and then may as well keep all that it holds.

use std::cmp::Reverse;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_align::Relation;

use super::dependants::Dependants;
use super::groups::{Link, Sides};
use super::shapes::{Shape, on_disk};
use crate::{Address, Format, Model, Result};

/// How far a spare copy may deviate, as a share of its longest side: enough for rounded numbers.
/// What is accepted on curves, or at a user's word, could hide a small mark.
const SPARE_DEVIATION: f64 = 1e-4;

/// Tells for each of `shapes` whether one of its files must stay.
pub fn needed(sides: &Sides, shapes: &[Shape], links: &[Link]) -> Vec<bool> {
    let folders = |at: usize| {
        let folder = |file: &Model| {
            let Address { file: path, member, .. } = on_disk(sides.library_of(at), file);
            (path.join(member.unwrap_or_default()).parent().map(Path::to_owned), file.format)
        };
        Vec::from_iter(shapes[at].files.iter().map(folder))
    };
    let copies = || links.iter().filter(|link| link.is_copy);
    // The shapes that each group has in each folder and format.
    let mut together: FxHashMap<_, FxHashSet<usize>> = FxHashMap::default();
    let mut references = FxHashSet::default();
    for link in copies() {
        let reference = references.insert(link.reference).then_some(link.reference);
        for at in reference.into_iter().chain([link.member]) {
            for folder in folders(at) {
                together.entry((link.reference, folder)).or_default().insert(at);
            }
        }
    }

    let mut is_needed = vec![true; shapes.len()];
    for &Link { reference, member, comparison, .. } in copies() {
        let copy = shapes[member].model();
        let slack = comparison.tolerance.min(SPARE_DEVIATION * copy.size());
        // Other formats may hold colours, textures or a rig.
        let is_bare = matches!(copy.format, Format::Stl | Format::Off);
        // The wheels of a cart, or the eyes of a two-colour print, differ only by their places.
        let is_moved = !comparison.transform.abs_diff_eq(Default::default(), slack.min(1e-3));
        let is_in_set = |folder| together[&(reference, folder)].len() > 1;
        is_needed[member] = comparison.relation != Relation::Identical
            && (!is_bare
                || comparison.max_deviation > slack
                || is_moved && folders(member).into_iter().any(is_in_set));
    }
    is_needed
}

/// What a library's files are worth keeping for.
pub struct Keepers<'a> {
    /// The files that others refer to, as an assembly does to its parts.
    referred_to: FxHashSet<&'a Path>,
    /// Archives that can all go at once, as far as their models tell.
    dispensable: FxHashSet<&'a Path>,
}

impl<'a> Keepers<'a> {
    /// `is_needed` tells, for each of the library's `shapes`, whether one of its files must stay.
    pub fn choose(sides: &Sides, shapes: &'a [Shape], is_needed: &[bool]) -> Result<Self> {
        let library = &sides.library;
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

        let dependants = Dependants::find(sides)?;
        let files = shapes.par_iter().flat_map_iter(|shape| &shape.files);
        let referred_to: FxHashSet<&Path> =
            files.filter(|it| dependants.need(library, it)).map(|it| &*it.location.file).collect();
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
        self.referred_to.contains(&*file.location.file)
    }

    /// Puts the one to keep first.
    pub fn sort(&self, files: &mut [&Model]) {
        files.sort_by_key(|file| {
            let is_loose = file.location.member.is_none();
            (self.dispensable.contains(&*file.location.file), !self.is_referred_to(file), is_loose)
        });
    }
}
