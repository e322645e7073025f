//! Finding the codes nearest to a query.

use rayon::prelude::*;
use shapeseek_descriptor::Descriptor;

use crate::segment::Segment;
use crate::shortlist::FEWEST_ROWS;
use crate::{Column, Result, ShapeId, ShapeSet};

/// Rows measured at once: few enough that checking a batch leaves it in cache for measuring.
const BATCH: usize = 128;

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
        let rows = |segment: &Segment| {
            let shortlisted = may_shortlist.then(|| shortlisted_rows(segment, query, count, among));
            shortlisted.flatten().unwrap_or_else(|| rows_among(segment, among))
        };
        self.nearest_rows(count, rows, |_, codes| Ok(matcher.distances(codes)))
    }

    /// The `count` shapes of `among` that `measure` puts nearest, nearest first.
    pub fn scan(
        &self,
        count: usize,
        among: &ShapeSet,
        measure: impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync,
    ) -> Result<Vec<Neighbour>> {
        self.nearest_rows(count, |segment| rows_among(segment, among), measure)
    }

    fn nearest_rows(
        &self,
        count: usize,
        rows: impl Fn(&Segment) -> Vec<u32>,
        measure: impl Fn(&[ShapeId], &[&[u8]]) -> Result<Vec<f32>> + Sync,
    ) -> Result<Vec<Neighbour>> {
        let mut found = Vec::new();
        for segment in &self.segments {
            found.extend(measured(segment, &rows(segment), &measure)?);
        }
        Ok(nearest_of(found, count))
    }
}

fn shortlisted_rows(
    segment: &Segment,
    query: &[u8],
    count: usize,
    among: &ShapeSet,
) -> Option<Vec<u32>> {
    let Some(shapes) = segment.shortlist()?.candidates(query, count, among) else {
        segment.discard_shortlist();
        return None;
    };
    Some(shapes.into_iter().filter_map(|shape| Some(segment.row_of(shape)? as u32)).collect())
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
