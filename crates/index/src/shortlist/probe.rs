//! Scanning the cells nearest to a query.

use std::cmp::Ordering;

use rayon::prelude::*;
use shapeseek_descriptor::code::POSE_LEN;

use super::{Shortlist, VERY_NEAREST, centres};
use crate::{ShapeId, ShapeSet};

/// For each pose, a query reads sketches in rounds of about this many cells' worth: 20 √n of them.
const ROUND_CELLS: usize = 20;
const MOST_ROUNDS: usize = 6;
/// The most candidates to measure exactly, for each shape that is wanted: one for every so many cells,
/// since the more crowded a library is, the less sketches can tell.
const CELLS_TO_A_CANDIDATE: usize = 40;
const FEWEST_CANDIDATES: usize = 5;

/// A shape and how like the query its sketch is.
type Sketched = (f32, ShapeId);

impl Shortlist {
    /// Shapes of `among`, likeliest first, that very likely include the `count` nearest to `code`.
    /// There are at least `count`, if the segment has as many. `None` means that a cell is damaged.
    pub fn candidates(&self, code: &[u8], count: usize, among: &ShapeSet) -> Option<Vec<ShapeId>> {
        let poses = code.par_chunks(POSE_LEN).enumerate();
        let found = poses.map(|(pose, code)| self.likest(pose, code, count, among));
        let mut found = found.collect::<Option<Vec<_>>>()?.concat();
        found.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(b.0.total_cmp(&a.0)));
        found.dedup_by_key(|&mut (_, shape)| shape);
        found.sort_unstable_by(likest_first);
        found.truncate(self.most_candidates(count));
        Some(found.into_iter().map(|(_, shape)| shape).collect())
    }

    fn most_candidates(&self, count: usize) -> usize {
        count * (self.cells() / CELLS_TO_A_CANDIDATE).max(FEWEST_CANDIDATES)
    }

    /// Reads one pose's cells, nearest first, until a round adds nothing to the very likest.
    fn likest(
        &self,
        pose: usize,
        code: &[u8],
        count: usize,
        among: &ShapeSet,
    ) -> Option<Vec<Sketched>> {
        let mut cells: Vec<(f32, usize)> =
            centres::distances(self.centres(pose), code).zip(0..).collect();
        cells.sort_unstable_by_key(|&(distance, cell)| (distance.to_bits(), cell));

        let mut reader = self.steps().reader(code);
        let keep = self.most_candidates(count);
        let round = (ROUND_CELLS * cells.len()).max(2 * count);
        let (mut cells, mut found) = (cells.into_iter(), Vec::new());
        // The likeness that it takes to be kept, and to be among the very likest.
        let (mut bar, mut mark) = (f32::MIN, f32::MIN);
        for _ in 0..MOST_ROUNDS {
            // Counting only shapes that pass makes a filtered search look further.
            let (mut seen, earlier) = (0, found.len());
            while seen < round
                && let Some((_, cell)) = cells.next()
            {
                for (shapes, sketches) in self.cell(pose, cell)? {
                    for (&shape, likeness) in shapes.iter().zip(reader.likeness(sketches)) {
                        let passes = among.contains(shape as usize);
                        seen += usize::from(passes);
                        if likeness >= bar && passes {
                            found.push((likeness, shape));
                        }
                    }
                }
            }
            if found[earlier..].iter().all(|&(likeness, _)| likeness < mark) {
                break;
            }
            bar = likeness_at(&mut found, keep);
            found.truncate(keep);
            mark = likeness_at(&mut found, count / VERY_NEAREST);
        }
        Some(found)
    }
}

fn likest_first(a: &Sketched, b: &Sketched) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

/// The likeness of the shape that ranks at `place`, if there is one. The likelier move before it.
fn likeness_at(found: &mut [Sketched], place: usize) -> f32 {
    if found.len() <= place {
        return f32::MIN;
    }
    found.select_nth_unstable_by(place, likest_first).1.0
}
