//! The result of a search for duplicates.

use std::cmp::Reverse;

use serde::Serialize;
use shapeseek_align::{Comparison, Relation};

use super::keepers::{Keepers, needed};
use super::shapes::Shape;
use super::spare::{Findings, Spare, SpareFile, spare_files};
use crate::{Library, Model, Result};

/// The groups of a library, largest saving first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Duplicates {
    /// A file is a true copy in one group at most. It can be the reference of one group and a
    /// relative in others.
    pub groups: Vec<Group>,
    /// The files all of whose models are spare, in order of path. All those that
    /// [can go](SpareFile::can_go) can go at once.
    pub spare_files: Vec<SpareFile>,
    /// Why some models could not be verified, each with its path.
    pub unread: Vec<String>,
}

/// A model, and those that were each verified against it.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The richest of its copies: the one to keep.
    pub reference: Model,
    /// True copies first, then relatives.
    pub members: Vec<Member>,
    /// The sum of its members' savings.
    pub saving: u64,
}

/// A model that is related to its group's reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The model.
    pub file: Model,
    /// How it, as B, stands to the reference, as A.
    pub comparison: Comparison,
    /// Whether it holds nothing that its group would lack without it: it has the bytes of a file
    /// that is kept, or the very surface of one in a format of bare geometry. A file that another
    /// depends on is never spare.
    pub spare: bool,
    saving: u64,
}

/// A pair, as commands print it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// The group, counted from 1. A lone comparison has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// The path of the first model, which is the reference in a group.
    pub a: String,
    /// The path of the second.
    pub b: String,
    /// How the second stands to the first.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The mix-up of units that would explain the scale.
    pub unit_mix_up: Option<String>,
    /// In a group, the second's [`Member::saving`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving: Option<u64>,
}

impl Row {
    /// The row of a lone comparison.
    pub fn new(a: impl ToString, b: impl ToString, comparison: Comparison) -> Self {
        let unit_mix_up = comparison.unit_mix_up().map(|[a, b]| format!("A in {a}, B in {b}"));
        Self {
            group: None,
            a: a.to_string(),
            b: b.to_string(),
            comparison,
            unit_mix_up,
            saving: None,
        }
    }
}

impl Member {
    /// The space on disk that it takes, if its file [can go](SpareFile::can_go), and otherwise 0.
    pub fn saving(&self) -> u64 {
        self.saving
    }
}

impl Duplicates {
    /// A row for each member of each group.
    pub fn rows(&self) -> Vec<Row> {
        let rows = self.groups.iter().zip(1..).flat_map(|(group, number)| {
            group.members.iter().map(move |member| Row {
                group: Some(number),
                saving: Some(member.saving()),
                ..Row::new(&group.reference.path, &member.file.path, member.comparison)
            })
        });
        rows.collect()
    }

    /// The space on disk of all the files that can go.
    pub fn saving(&self) -> u64 {
        self.groups.iter().map(|group| group.saving).sum()
    }

    /// How many true copies there are, and how many relatives.
    pub fn counts(&self) -> [usize; 2] {
        let members = || self.groups.iter().flat_map(|group| &group.members);
        let copies = members().filter(|member| member.comparison.relation.is_copy()).count();
        [copies, members().count() - copies]
    }

    pub(super) fn gather(
        sides: &Sides,
        shapes: &[Shape],
        links: &[Link],
        mut unread: Vec<String>,
    ) -> Result<Self> {
        let ours = sides.fixed().unwrap_or(0);
        let is_needed = needed(sides, shapes, links);
        let keepers = Keepers::choose(sides, &shapes[ours..], &is_needed[ours..])?;
        let mut files: Vec<Vec<&Model>> =
            shapes.iter().map(|it| it.files.iter().collect()).collect();
        files[ours..].iter_mut().for_each(|files| keepers.sort(files));

        let mut spares = Vec::new();
        // The member for a model, given any shape whose first file stands in for it.
        let mut member =
            |model, comparison, stand_in: Option<(usize, Relation)>| {
                let spare =
                    stand_in.filter(|_| !keepers.is_referred_to(model)).map(|(at, relation)| {
                        Spare { model, keeper: files[at][0], home: sides.library_of(at), relation }
                    });
                spares.extend(spare);
                Member { file: model.clone(), comparison, spare: spare.is_some(), saving: 0 }
            };
        let mut members: Vec<Vec<Member>> = vec![Vec::new(); shapes.len()];
        let mut is_listed = vec![sides.other.is_some(); shapes.len()];
        for link in links {
            // A relative's own copies are in a group of their own, where they count as spare.
            let listed = if link.is_copy || sides.other.is_some() { usize::MAX } else { 1 };
            is_listed[link.member] |= link.is_copy;
            for (nth, &file) in files[link.member].iter().take(listed).enumerate() {
                let stand_in = match is_needed[link.member] {
                    true => (link.is_copy && nth > 0).then_some((link.member, Relation::Identical)),
                    false => link.is_copy.then_some((link.reference, link.comparison.relation)),
                };
                members[link.reference].push(member(file, link.comparison, stand_in));
            }
        }
        let mut groups = Vec::new();
        for (at, mut members) in members.into_iter().enumerate() {
            for &twin in files[at][1..].iter().filter(|_| !is_listed[at]) {
                members.push(member(twin, Comparison::IDENTICAL, Some((at, Relation::Identical))));
            }
            members.sort_by(|a, b| {
                (a.comparison.relation, &a.file.path).cmp(&(b.comparison.relation, &b.file.path))
            });
            if !members.is_empty() {
                groups.push(Group { reference: files[at][0].clone(), members, saving: 0 });
            }
        }

        let Findings { files: spare_files, savings, doubted } =
            spare_files(&sides.library, &shapes[ours..], &spares)?;
        for group in &mut groups {
            for member in group.members.iter_mut().filter(|member| member.spare) {
                member.spare = !doubted.contains(&member.file.id);
                member.saving = savings.get(&member.file.id).copied().unwrap_or(0);
                group.saving += member.saving;
            }
        }
        groups.sort_by_cached_key(|Group { reference, members, saving }| {
            (Reverse(*saving), members[0].comparison.relation, reference.path.clone())
        });
        unread.sort();
        unread.dedup();
        Ok(Self { groups, spare_files, unread })
    }
}

/// A verified pair of shapes that goes into a group.
pub(super) struct Link {
    pub reference: usize,
    pub member: usize,
    pub comparison: Comparison,
    /// Whether the member is a true copy, and so takes no further part.
    pub is_copy: bool,
}

/// The library that is searched, and any that it is checked against.
pub(super) struct Sides {
    pub library: Library,
    /// With the number of its shapes, which come first.
    pub other: Option<(Library, usize)>,
}

impl Sides {
    pub fn fixed(&self) -> Option<usize> {
        self.other.as_ref().map(|&(_, fixed)| fixed)
    }

    pub fn library_of(&self, shape: usize) -> &Library {
        self.other
            .as_ref()
            .filter(|(_, fixed)| shape < *fixed)
            .map_or(&self.library, |(other, _)| other)
    }

    /// Two shapes as a reference and a member, if they may be that.
    pub fn across(&self, [a, b]: [usize; 2]) -> Option<[usize; 2]> {
        match self.fixed() {
            None => Some([a, b]),
            Some(fixed) => (a.min(b) < fixed && fixed <= a.max(b)).then_some([a.min(b), a.max(b)]),
        }
    }
}
