//! Choosing and naming a model's parts.

use std::sync::Arc;

use shapeseek_mesh::{Labels, Mesh};

use super::assemble::things;
use super::measures::{Measures, Signature};
use crate::names::{UniqueNames, escape};
use crate::{Format, Model};

/// A piece is a crumb if its diagonal is under this share of the largest piece's.
const CRUMB: f64 = 0.02;
/// A piece more open than this is a patch of some larger surface.
const PATCH: f64 = 0.5;
/// A piece with more than this share of the area is as good as the whole.
const NEARLY_ALL: f64 = 0.999;

/// How many pieces of a model to keep, and how small.
struct Rule {
    /// The largest are kept.
    most_parts: usize,
    /// A piece with this diagonal is no crumb, whatever it stands beside.
    least_diagonal: f64,
}

/// For the bodies of a mesh and the meshes of an artist's scene, of which most are details.
const DETAILS: Rule = Rule { most_parts: 200, least_diagonal: f64::INFINITY };
/// For the solids of an assembly and the objects of a plate, in millimetres. A screw is a part.
const COMPONENTS: Rule = Rule { most_parts: 1000, least_diagonal: 2.0 };

/// A piece of a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Unique in its model, and the same each time that the file is read.
    pub name: String,
    /// The first instance, where it stands in the model.
    pub mesh: Mesh,
    /// How many times the model holds it.
    pub instances: usize,
}

/// A run of triangles that the file names. It ends where the next begins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    pub name: Arc<str>,
    pub first_triangle: usize,
}

/// The file's own objects where it has several, and otherwise the separate things in its mesh.
pub(crate) fn of(model: &Model) -> Vec<Part> {
    let Model { mesh, objects, .. } = model;
    if objects.len() > 1 {
        let mut of_triangle = Vec::with_capacity(mesh.triangles().len());
        for (label, next) in objects[1..].iter().enumerate() {
            of_triangle.resize(next.first_triangle, label as u32);
        }
        of_triangle.resize(mesh.triangles().len(), objects.len() as u32 - 1);
        let labels = Labels { of_triangle, count: objects.len() };
        let is_engineered = matches!(model.format, Format::Step | Format::ThreeMf);
        let rule = if is_engineered { COMPONENTS } else { DETAILS };
        let parts = select(mesh, &labels, rule, |label| &objects[label].name);
        if !parts.is_empty() {
            return parts;
        }
    }
    let holds_solids = matches!(model.format, Format::Stl | Format::ThreeMf | Format::Step);
    select(mesh, &things(mesh, holds_solids), DETAILS, |_| "")
}

fn select<'a>(
    mesh: &Mesh,
    labels: &Labels,
    rule: Rule,
    name_of: impl Fn(usize) -> &'a str,
) -> Vec<Part> {
    if labels.count < 2 {
        return Vec::new();
    }
    let measures = Measures::of_groups(mesh, labels);
    let area: f64 = measures.iter().map(|piece| piece.area).sum();
    let mut pieces: Vec<_> = (0..labels.count).filter(|&i| measures[i].triangles >= 4).collect();
    pieces.retain(|&i| measures[i].openness() < PATCH);
    let largest = pieces.iter().map(|&i| measures[i].diagonal()).fold(0.0, f64::max);
    pieces.retain(|&i| measures[i].diagonal() >= rule.least_diagonal.min(CRUMB * largest));
    if pieces.len() == 1 && measures[pieces[0]].area > NEARLY_ALL * area {
        return Vec::new();
    }
    pieces.sort_by(|&a, &b| measures[b].area.total_cmp(&measures[a].area));

    let groups = labels.groups();
    let mut distinct: Vec<(Signature, Vec<usize>)> = Vec::new();
    for piece in pieces {
        let signature = Signature::of(mesh, &groups[piece], &measures[piece]);
        match distinct.iter().position(|(known, _)| known.matches(&signature)) {
            Some(at) => distinct[at].1.push(piece),
            None if distinct.len() < rule.most_parts => distinct.push((signature, vec![piece])),
            None => break,
        }
    }

    let first_and_count =
        |(_, copies): &(_, Vec<usize>)| Some((*copies.iter().min()?, copies.len()));
    let mut chosen: Vec<_> = distinct.iter().filter_map(first_and_count).collect();
    chosen.sort_unstable();
    let mut names = UniqueNames::default();
    let part = |(number, (piece, instances)): (usize, (usize, usize))| {
        let name = match name_of(piece).trim() {
            "" => format!("part-{}", number + 1),
            given => escape(given.as_bytes()),
        };
        let mesh = mesh.subset(groups[piece].iter().copied())?;
        Some(Part { name: names.claim(&name, ""), mesh, instances })
    };
    chosen.into_iter().enumerate().filter_map(part).collect()
}
