//! Finding the codes nearest to a query.

use rayon::prelude::*;
use shapeseek_descriptor::Descriptor;

use crate::segment::Segment;
use crate::shortlist::{FEWEST_ROWS, VERY_NEAREST};
use crate::{Column, Result, ShapeId, ShapeSet};

/// Rows measured at once: few enough that checking a batch leaves it in cache for measuring.
const BATCH: usize = 128;

/// A shortlist is measured in rounds of this many candidates for each shape that is wanted.
const ROUND: usize = 3;

/// A shape and its plain distance from a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The shape.
    pub shape: ShapeId,
    /// How far it is.
    pub distance: f32,
}

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Measure only a shortlist, in segments large enough to have one.
    Shortlist,
    /// Measure every code.
    Exact,
}

impl Column {
    /// The `count` shapes of `among` whose codes are nearest to `query`, nearest first.
    /// Fewer come back only if there are no more.
    pub fn nearest(
        &self,
        descriptor: Descriptor,
        query: &[u8],
        count: usize,
        among: &ShapeSet,
        thoroughness: Thoroughness,
    ) -> Result<Vec<Neighbour>> {
        let matcher = descriptor.matcher(query);
        let may_shortlist =
            thoroughness == Thoroughness::Shortlist && among.count_ones(..) >= FEWEST_ROWS;
        let measure = |_: &[ShapeId], codes: &[&[u8]]| Ok(matcher.distances(codes));
        self.gather(count, |segment| {
            match may_shortlist.then(|| shortlisted(segment, query, count, among)).flatten() {
                Some(shapes) => measured_in_rounds(segment, &shapes, count, &measure),
                None => measured(segment, &rows_among(segment, among), &measure),
            }
        })
    }

    /// The `count` shapes of `among` that `measure` puts nearest, nearest first.
    pub fn scan(
        &self,
        count: usize,
        among: &ShapeSet,
        measure: impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync,
    ) -> Result<Vec<Neighbour>> {
        self.gather(count, |segment| measured(segment, &rows_among(segment, among), &measure))
    }

    fn gather(
        &self,
        count: usize,
        search: impl Fn(&Segment) -> Result<Vec<Neighbour>>,
    ) -> Result<Vec<Neighbour>> {
        let mut found = Vec::new();
        for segment in &self.segments {
            found.extend(search(segment)?);
        }
        Ok(nearest_of(found, count))
    }
}

fn shortlisted(
    segment: &Segment,
    query: &[u8],
    count: usize,
    among: &ShapeSet,
) -> Option<Vec<ShapeId>> {
    let shapes = segment.shortlist()?.candidates(query, count, among);
    if shapes.is_none() {
        segment.discard_shortlist();
    }
    shapes
}

/// Measures `shapes`, likeliest first, until a round adds nothing to the very nearest.
fn measured_in_rounds(
    segment: &Segment,
    shapes: &[ShapeId],
    count: usize,
    measure: &(impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync),
) -> Result<Vec<Neighbour>> {
    let mut found: Vec<Neighbour> = Vec::new();
    for round in shapes.chunks(ROUND * count.max(1)) {
        let bar = found.get(count / VERY_NEAREST).map_or(f32::INFINITY, |near| near.distance);
        let mut rows: Vec<u32> =
            round.iter().filter_map(|&shape| Some(segment.row_of(shape)? as u32)).collect();
        rows.sort_unstable();
        let new = measured(segment, &rows, measure)?;
        let is_fruitless = new.iter().all(|new| new.distance > bar);
        found = nearest_of([found, new].concat(), count);
        if is_fruitless {
            break;
        }
    }
    Ok(found)
}

fn rows_among(segment: &Segment, among: &ShapeSet) -> Vec<u32> {
    let rows = (0..).zip(segment.shapes());
    rows.filter(|&(_, &shape)| among.contains(shape as usize)).map(|(row, _)| row).collect()
}

fn measured(
    segment: &Segment,
    rows: &[u32],
    measure: &(impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync),
) -> Result<Vec<Neighbour>> {
    let mut found = vec![Neighbour { shape: 0, distance: 0.0 }; rows.len()];
    found.par_chunks_mut(BATCH).zip(rows.par_chunks(BATCH)).try_for_each(|(found, rows)| {
        segment.warm(rows);
        let shapes: Vec<ShapeId> = rows.iter().map(|&row| segment.shapes()[row as usize]).collect();
        let codes = rows.iter().map(|&row| segment.code(row as usize));
        let distances = measure(&shapes, &codes.collect::<Result<Vec<_>>>()?)?;
        for ((found, shape), distance) in found.iter_mut().zip(shapes).zip(distances) {
            *found = Neighbour { shape, distance };
        }
        Result::<()>::Ok(())
    })?;
    Ok(found)
}

fn nearest_of(mut found: Vec<Neighbour>, count: usize) -> Vec<Neighbour> {
    let order = |a: &Neighbour, b: &Neighbour| {
        a.distance.total_cmp(&b.distance).then(a.shape.cmp(&b.shape))
    };
    if found.len() > count {
        found.select_nth_unstable_by(count, order);
        found.truncate(count);
        found.shrink_to_fit();
    }
    found.sort_unstable_by(order);
    found
}
