//! The result of a search for duplicates.

use std::cmp::Reverse;

use serde::Serialize;
use shapeseek_align::{Comparison, Relation};

use super::keepers::Keepers;
use super::shapes::{Shape, identity};
use super::spare::{SpareFile, spare_files};
use crate::{Format, Library, Model, Result};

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
    /// that is kept, or is a true copy in a format of bare geometry, with curves no smoother than
    /// the reference's. A file that another refers to is never spare.
    pub spare: bool,
    pub(super) saving: u64,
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
    fn new(file: &Model, comparison: Comparison, spare: bool) -> Self {
        Self { file: file.clone(), comparison, spare, saving: 0 }
    }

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
        let mut is_needed = vec![true; shapes.len()];
        for link in links.iter().filter(|link| link.is_copy) {
            let [reference, copy] = [link.reference, link.member].map(|at| shapes[at].model());
            is_needed[link.member] = !adds_nothing(copy, reference, &link.comparison);
        }
        let keepers = Keepers::choose(&sides.library, &shapes[ours..], &is_needed[ours..])?;
        let mut files: Vec<Vec<&Model>> =
            shapes.iter().map(|it| it.files.iter().collect()).collect();
        files[ours..].iter_mut().for_each(|files| keepers.sort(files));

        let mut members: Vec<Vec<Member>> = vec![Vec::new(); shapes.len()];
        let mut is_listed = vec![sides.other.is_some(); shapes.len()];
        for link in links {
            // A relative's own copies are in a group of their own, where they count as spare.
            let listed = if link.is_copy || sides.other.is_some() { usize::MAX } else { 1 };
            is_listed[link.member] |= link.is_copy;
            for (nth, &file) in files[link.member].iter().take(listed).enumerate() {
                let spare = link.is_copy
                    && (nth > 0 || !is_needed[link.member])
                    && !keepers.is_referred_to(file)
                    && !sides.are_linked(files[link.reference][0], file);
                members[link.reference].push(Member::new(file, link.comparison, spare));
            }
        }
        let mut groups = Vec::new();
        for ((files, mut members), is_listed) in files.iter().zip(members).zip(is_listed) {
            for twin in files[1..].iter().filter(|_| !is_listed) {
                members.push(Member::new(
                    twin,
                    Comparison::IDENTICAL,
                    !keepers.is_referred_to(twin),
                ));
            }
            members.sort_by(|a, b| {
                (a.comparison.relation, &a.file.path).cmp(&(b.comparison.relation, &b.file.path))
            });
            if !members.is_empty() {
                groups.push(Group { reference: files[0].clone(), members, saving: 0 });
            }
        }

        let spare_files = spare_files(sides, &shapes[ours..], &mut groups);
        for group in &mut groups {
            group.saving = group.members.iter().map(Member::saving).sum();
        }
        groups.sort_by_cached_key(|Group { reference, members, saving }| {
            (Reverse(*saving), members[0].comparison.relation, reference.path.clone())
        });
        unread.sort();
        unread.dedup();
        Ok(Self { groups, spare_files, unread })
    }
}

/// Whether nothing would be lost with a true `copy` of `reference`.
fn adds_nothing(copy: &Model, reference: &Model, comparison: &Comparison) -> bool {
    // Other formats may hold colours, textures or a rig.
    let is_bare = matches!(copy.format, Format::Stl | Format::Off);
    let is_smoother = copy.triangles > reference.triangles
        && comparison.max_deviation > comparison.tolerance
        && !matches!(reference.format, Format::Step | Format::Iges);
    comparison.relation == Relation::Identical || (is_bare && !is_smoother)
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

    /// The library that the references are in.
    pub fn of_references(&self) -> &Library {
        self.other.as_ref().map_or(&self.library, |(other, _)| other)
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

    /// Whether a model of the other library and one of this are links to one file.
    fn are_linked(&self, reference: &Model, member: &Model) -> bool {
        let theirs = self.other.as_ref().and_then(|(other, _)| identity(other, reference));
        theirs.is_some() && theirs == identity(&self.library, member)
    }
}
