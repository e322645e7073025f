//! Scanning the cells nearest to a query.

use rayon::prelude::*;
use shapeseek_descriptor::code::POSE_LEN;

use super::{Shortlist, centres};
use crate::{ShapeId, ShapeSet};

/// For each pose, a query reads about this many cells' worth of sketches: 120 √n of them.
const CELLS_READ: usize = 120;
/// The candidates to measure exactly, for each shape that is wanted: one for every so many cells,
/// since the more crowded a library is, the less sketches can tell.
const CELLS_TO_A_CANDIDATE: usize = 40;
const FEWEST_CANDIDATES: usize = 5;

/// A shape and how like the query its sketch is.
type Sketched = (f32, ShapeId);

impl Shortlist {
    /// Shapes of `among`, in rising order, that very likely include the `count` nearest to `code`.
    /// There are at least `count`, if the segment has as many. `None` means that a cell is damaged.
    pub fn candidates(&self, code: &[u8], count: usize, among: &ShapeSet) -> Option<Vec<ShapeId>> {
        let keep = count * (self.cells() / CELLS_TO_A_CANDIDATE).max(FEWEST_CANDIDATES);
        let poses = code.par_chunks(POSE_LEN).enumerate();
        let found = poses.map(|(pose, code)| self.likest(pose, code, keep, among));
        let mut found = found.collect::<Option<Vec<_>>>()?.concat();
        found.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(b.0.total_cmp(&a.0)));
        found.dedup_by_key(|&mut (_, shape)| shape);
        keep_likest(&mut found, keep);
        let mut shapes: Vec<ShapeId> = found.into_iter().map(|(_, shape)| shape).collect();
        shapes.sort_unstable();
        Some(shapes)
    }

    fn likest(
        &self,
        pose: usize,
        code: &[u8],
        keep: usize,
        among: &ShapeSet,
    ) -> Option<Vec<Sketched>> {
        let mut cells: Vec<(f32, usize)> =
            centres::distances(self.centres(pose), code).zip(0..).collect();
        cells.sort_unstable_by_key(|&(distance, cell)| (distance.to_bits(), cell));

        let mut reader = self.steps().reader(code);
        // Counting only shapes that pass makes a filtered search look further.
        let mut to_see = (CELLS_READ * cells.len()).max(2 * keep);
        let (mut found, mut bar) = (Vec::new(), f32::MIN);
        for (_, cell) in cells {
            for (shapes, sketches) in self.cell(pose, cell)? {
                for (&shape, likeness) in shapes.iter().zip(reader.likeness(sketches)) {
                    let passes = among.contains(shape as usize);
                    to_see = to_see.saturating_sub(usize::from(passes));
                    if likeness >= bar && passes {
                        found.push((likeness, shape));
                    }
                }
            }
            if to_see == 0 {
                break;
            }
            if found.len() > 2 * keep {
                bar = keep_likest(&mut found, keep);
            }
        }
        keep_likest(&mut found, keep);
        Some(found)
    }
}

/// Cuts `found` to its best, and gives the likeness that is needed to join them.
fn keep_likest(found: &mut Vec<Sketched>, keep: usize) -> f32 {
    if found.len() <= keep {
        return f32::MIN;
    }
    let (_, &mut (bar, _), _) =
        found.select_nth_unstable_by(keep, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    found.truncate(keep);
    bar
}
