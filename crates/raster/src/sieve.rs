//! Passing over the triangles of a dense mesh that cannot change a [`Relief`].
//!
//! Lines through the pixel centres cut a picture into *cells*. A triangle that crosses them only one
//! way lies under no centre, so it can add only to the fringe of its cells' corners. Once surface has
//! been met at all of those, it adds nothing.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};

use crate::batch::LANES;
use crate::canvas::{Boxes, Canvas, Fragment, Grid};
use crate::relief::Relief;
use crate::scan::SEAM_MARGIN;

/// A relief that takes only the triangles that may lie under a pixel's centre.
pub(crate) struct UnderCentres<'a>(pub &'a mut Relief);

/// A relief that has had those, and takes only the others that may change it.
pub(crate) struct Unsettled<'a> {
    relief: &'a mut Relief,
    /// 1 for each cell with surface at all four corners, row by row. Cell `n` ends at pixel `n`.
    settled: Vec<u8>,
}

impl<'a> Unsettled<'a> {
    pub fn new(relief: &'a mut Relief) -> Self {
        let side = relief.grid().width;
        let is_settled = |x: usize, y: usize| {
            let mut corners = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            (1..side).contains(&x)
                && (1..side).contains(&y)
                && corners.all(|(left, up)| relief.has_surface(x - left, y - up))
        };
        let cells = (0..=side).flat_map(|y| (0..=side).map(move |x| (x, y)));
        Self { settled: cells.map(|(x, y)| is_settled(x, y).into()).collect(), relief }
    }
}

impl Canvas for UnderCentres<'_> {
    fn grid(&self) -> Grid {
        self.0.grid()
    }

    #[inline(always)]
    fn takes<S: Simd>(&self, boxes: &Boxes<S>) -> u64 {
        hold_centres(cells(boxes, self.grid()))
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, tile: usize, fragment: Fragment<S>) {
        self.0.paint(simd, tile, fragment);
    }
}

impl Canvas for Unsettled<'_> {
    fn grid(&self) -> Grid {
        self.relief.grid()
    }

    #[inline(always)]
    fn takes<S: Simd>(&self, boxes: &Boxes<S>) -> u64 {
        let cells @ [[left, right], [top, bottom]] = cells(boxes, self.grid());
        let across = (self.grid().width + 1) as f32;
        let first: i32x16<S> = top.mul_add(across, left).to_int();
        let last: i32x16<S> = bottom.mul_add(across, right).to_int();
        let (first, last, mut settled) = (first.to_array(), last.to_array(), 0);
        for lane in 0..LANES {
            let both = self.settled[first[lane] as usize] & self.settled[last[lane] as usize];
            settled |= u64::from(both) << lane;
        }
        let is_in_two_cells = (right - left + bottom - top).simd_le(1.0).to_bitmask();
        !(hold_centres(cells) | settled & is_in_two_cells)
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, tile: usize, fragment: Fragment<S>) {
        self.relief.paint(simd, tile, fragment);
    }
}

#[inline(always)]
fn hold_centres<S: Simd>([[left, right], [top, bottom]]: Boxes<S>) -> u64 {
    (left.simd_lt(right) & top.simd_lt(bottom)).to_bitmask()
}

/// The first and last cell of each box, along each axis.
#[inline(always)]
fn cells<S: Simd>([x, y]: &Boxes<S>, grid: Grid) -> Boxes<S> {
    let (slack, side) = (2.0 * SEAM_MARGIN, grid.width as f32);
    [
        [cell(x[0], -slack, side), cell(x[1], slack, side)],
        [cell(y[0], -slack, side), cell(y[1], slack, side)],
    ]
}

#[inline(always)]
fn cell<S: Simd>(place: f32x16<S>, slack: f32, side: f32) -> f32x16<S> {
    (place + (0.5 + slack)).floor().max_precise(0.0).min(side)
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec3};

    use super::*;
    use crate::Batch;

    #[test]
    fn priming_changes_no_pixel() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point =
            |size: f32| (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * size;
        // A ball of specks, with gaps between them, that runs off the picture on one side.
        let mut points = Vec::new();
        for size in [0.1, 0.5, 0.3, 1.2].into_iter().cycle().take(16_000) {
            let centre = point(1.0).normalize() * 9.0 + Vec3::new(6.0, 12.0, 0.0);
            points.extend([(); 3].map(|()| (centre + point(size)) * Vec3::new(1.0, 1.0, 0.1)));
        }
        let triangles: Vec<_> =
            (0..points.len() as u32 / 3).map(|t| [0, 1, 2].map(|i| 3 * t + i)).collect();
        let batches: Vec<_> =
            triangles.chunks(LANES).map(|some| Batch::gather(&points, some)).collect();

        let (mut plain, mut primed) = (Relief::new(24, 0.95), Relief::new(24, 0.95));
        plain.draw(&batches, &Affine3A::IDENTITY);
        primed.prime(&batches, &Affine3A::IDENTITY);
        assert!(Unsettled::new(&mut primed).settled.iter().filter(|&&cell| cell == 1).count() > 30);
        assert_ne!(primed.images(), plain.images());
        primed.draw(&batches, &Affine3A::IDENTITY);
        assert_eq!(primed.images(), plain.images());
    }
}
