//! The library as one example sees it: how far each shape is, plainly and as shown.

use rustc_hash::FxHashMap;
use shapeseek_descriptor::rerank::{Distances, Ranking};
use shapeseek_descriptor::{Descriptor as Geometric, Matcher};
use shapeseek_index::{Neighbour, Result, ShapeId, ShapeSet, Snapshot, Thoroughness};

use super::query::{Described, Subject};
use crate::descriptor::Columns;
use crate::embedding;
use crate::{Descriptor, Search};

/// A part counts as this much further off than it is, beyond the distance of a copy. Models have
/// many simple parts, and one of them is near to almost anything.
const PART_HANDICAP: f32 = 0.25;

/// A shape that may be a result.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub shape: ShapeId,
    pub is_part: bool,
    pub plain: f32,
    pub shown: f32,
}

/// Some candidates, among which is every shape whose shown distance is below `horizon`.
pub struct Field {
    pub candidates: Vec<Candidate>,
    pub horizon: f32,
}

pub struct Lens<'a> {
    columns: &'a Columns,
    geometric: Geometric,
    subject: &'a Subject,
    search: &'a Search,
    /// The nearest whole shapes, whatever the filter, and how many were asked for.
    nearby: (Vec<Neighbour>, usize),
    ranking: Ranking,
}

impl<'a> Lens<'a> {
    pub fn new(
        snapshot: &Snapshot,
        columns: &'a Columns,
        example: &'a Described,
        search: &'a Search,
    ) -> Result<Self> {
        let (geometric, subject) = (example.descriptor.geometric(), &example.subject);
        let (nearby, ranking) = Default::default();
        let mut lens = Self { columns, geometric, subject, search, nearby, ranking };
        let is_reranked =
            search.rerank && example.descriptor != Descriptor::Dbs && example.code().is_some();
        let mut count = Ranking::USUAL_CANDIDATES;
        loop {
            let nearby = lens.nearest(false, count, snapshot.wholes())?;
            lens.nearby = (nearby, count);
            if is_reranked {
                lens.rank()?;
            }
            if !lens.ranking.wants_more() || lens.nearby.0.len() < count {
                return Ok(lens);
            }
            count *= 4;
        }
    }

    fn rank(&mut self) -> Result<()> {
        let mut stored = Vec::new();
        for &neighbour in &self.nearby.0 {
            let code = self.columns.code(neighbour.shape)?.unwrap_or_default();
            stored.push((neighbour, code, self.columns.embedding(neighbour.shape)?));
        }
        // Shape ids differ from one build of an index to the next, so they must not break ties.
        stored.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance).then_with(|| a.1.cmp(b.1)));
        let (nearby, codes, embeddings): (Vec<_>, _, _) = stored.into_iter().collect();
        let plain: Vec<f32> = nearby.iter().map(|neighbour| neighbour.distance).collect();
        let between = Between { geometric: self.geometric, codes, embeddings };
        self.ranking = Ranking::new(&plain, &between, self.geometric.copy_distance());
        self.nearby.0 = nearby;
        Ok(())
    }

    /// The `count` nearest of `wholes` and of `parts`. With no `wholes`, those found at the start.
    pub fn field(
        &self,
        count: usize,
        wholes: Option<&ShapeSet>,
        parts: &ShapeSet,
    ) -> Result<Field> {
        let mut field =
            Field { candidates: self.neighbourhood().collect(), horizon: f32::INFINITY };
        let mut add = |is_part, found: &[Neighbour], asked: usize| {
            let candidate =
                |&Neighbour { shape, distance }| self.outsider(shape, is_part, distance);
            if found.len() == asked {
                field.horizon = field.horizon.min(candidate(&found[asked - 1]).shown);
            }
            field.candidates.extend(found.iter().map(candidate));
        };
        match wholes {
            Some(wholes) => add(false, &self.nearest(false, count, wholes)?, count),
            None => add(false, &self.nearby.0, self.nearby.1),
        }
        add(true, &self.nearest(true, count, parts)?, count);
        // The sort is stable, so a shape of the neighbourhood keeps its re-ranked distance.
        field.candidates.sort_by_key(|candidate| candidate.shape);
        field.candidates.dedup_by_key(|candidate| candidate.shape);
        Ok(field)
    }

    /// The same shapes as `candidates`, at their distances from this example.
    pub fn view(&self, candidates: &[Candidate]) -> Result<Vec<Candidate>> {
        let known: FxHashMap<_, _> = self.neighbourhood().map(|near| (near.shape, near)).collect();
        let shapes: Vec<ShapeId> = candidates.iter().map(|candidate| candidate.shape).collect();
        let codes = shapes.iter().map(|&shape| Ok(self.columns.code(shape)?.unwrap_or_default()));
        let plain = self.measurer()(&shapes, &codes.collect::<Result<Vec<_>>>()?)?;
        let seen =
            candidates.iter().zip(plain).map(|(&Candidate { shape, is_part, .. }, plain)| {
                known.get(&shape).copied().unwrap_or_else(|| self.outsider(shape, is_part, plain))
            });
        Ok(seen.collect())
    }

    pub fn is_copy(&self, candidate: &Candidate) -> bool {
        matches!(self.subject, Subject::Shape { .. })
            && candidate.plain < self.geometric.copy_distance()
    }

    fn neighbourhood(&self) -> impl Iterator<Item = Candidate> {
        self.nearby.0.iter().enumerate().map(|(at, &Neighbour { shape, distance: plain })| {
            Candidate { shape, is_part: false, plain, shown: self.ranking.shown(at, plain) }
        })
    }

    fn outsider(&self, shape: ShapeId, is_part: bool, plain: f32) -> Candidate {
        let beyond_copy = (plain - self.geometric.copy_distance()).max(0.0);
        let handicap =
            if is_part && self.search.rerank { PART_HANDICAP * beyond_copy } else { 0.0 };
        Candidate { shape, is_part, plain, shown: self.ranking.placed(plain + handicap) }
    }

    fn nearest(&self, of_parts: bool, count: usize, among: &ShapeSet) -> Result<Vec<Neighbour>> {
        let column = if of_parts { &self.columns.parts } else { &self.columns.wholes };
        let thoroughness =
            if self.search.exact { Thoroughness::Exact } else { Thoroughness::Shortlist };
        match (self.subject, &self.columns.embeddings) {
            _ if column.is_empty() || among.is_clear() => Ok(Vec::new()),
            (Subject::Picture(picture), Some(embeddings)) if !of_parts => {
                embeddings.scan(count, among, |_, embeddings| {
                    Ok(embeddings.iter().map(|it| picture.distance(&embedding::view(it))).collect())
                })
            }
            (Subject::Picture(_), _) => Ok(Vec::new()),
            (Subject::Shape { embedding: Some(_), .. }, _) if !of_parts => {
                column.scan(count, among, self.measurer())
            }
            (Subject::Shape { code, .. }, _) => {
                column.nearest(self.geometric, code, count, among, thoroughness)
            }
        }
    }

    /// Gives the plain distances to some shapes with the given codes.
    fn measurer(&self) -> impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync {
        let matcher: Option<Matcher> = match self.subject {
            Subject::Shape { code, .. } => Some(self.geometric.matcher(code)),
            Subject::Picture(_) => None,
        };
        move |shapes, codes| {
            let by_code =
                matcher.as_ref().map(|matcher| matcher.distances(codes)).unwrap_or_default();
            let distance = |(at, &shape): (usize, &ShapeId)| {
                let theirs = self.columns.embedding(shape)?;
                Ok(match self.subject {
                    Subject::Shape { embedding: ours, .. } => {
                        embedding::joined(ours.as_deref(), theirs, by_code[at])
                    }
                    Subject::Picture(picture) => {
                        theirs.map_or(UNSEEN, |it| picture.distance(&embedding::view(it)))
                    }
                })
            };
            shapes.iter().enumerate().map(distance).collect()
        }
    }
}

/// How far from a picture a shape without an embedding is taken to be: as far as any can be.
const UNSEEN: f32 = 2.0;

/// Distances among the stored codes of some candidates.
pub struct Between<'a> {
    pub geometric: Geometric,
    pub codes: Vec<&'a [u8]>,
    pub embeddings: Vec<Option<&'a [u8]>>,
}

impl Between<'_> {
    fn joined(&self, a: usize, b: usize, plain: f32) -> f32 {
        embedding::joined(self.embeddings[a], self.embeddings[b], plain)
    }
}

impl Distances for Between<'_> {
    fn matrix(&self, count: usize) -> Vec<f32> {
        let mut matrix = self.geometric.distance_matrix(&self.codes[..count]);
        if self.embeddings.iter().any(Option::is_some) {
            for (a, b) in (0..count).flat_map(|a| (a..count).map(move |b| (a, b))) {
                matrix[a * count + b] = self.joined(a, b, matrix[a * count + b]);
                matrix[b * count + a] = matrix[a * count + b];
            }
        }
        matrix
    }

    fn row(&self, from: usize, to: &[usize]) -> Vec<f32> {
        let codes: Vec<&[u8]> = to.iter().map(|&to| self.codes[to]).collect();
        let plain = self.geometric.matcher(self.codes[from]).distances(&codes);
        to.iter().zip(plain).map(|(&to, plain)| self.joined(from, to, plain)).collect()
    }
}
