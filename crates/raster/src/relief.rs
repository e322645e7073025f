//! Both sides of a shape in one pass, for descriptors.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::Affine3A;

use crate::batch::Batch;
use crate::canvas::{Canvas, Fragment, Grid, TILE, Tile};
use crate::scan::{self, SEAM_MARGIN};
use crate::sieve::{UnderCentres, Unsettled};

/// A triangle whose depth rises by this much over a pixel is edge-on. Depths are taken to be about 1.
const EDGE_ON: f32 = 1.5;

/// The soft outline of a shape, with its nearest and farthest depth, over a square.
#[derive(Clone)]
pub struct Relief {
    grid: Grid,
    margin: f32,
    is_primed: bool,
    /// Inset, nearest and farthest depth.
    tiles: Vec<[Tile<f32>; 3]>,
}

/// A [`Relief`] row by row. Depths are zero where nothing is covered, or only by sheets seen edge-on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReliefImages {
    /// 1 on the shape, falling to 0 at the margin's distance from it.
    pub cover: Vec<f32>,
    /// The largest depth at each pixel.
    pub near: Vec<f32>,
    /// The smallest.
    pub far: Vec<f32>,
}

impl Relief {
    /// An empty relief, `side` pixels each way (a multiple of 4), whose outline fades over `margin`
    /// pixels (less than 1).
    pub fn new(side: usize, margin: f32) -> Self {
        assert_eq!(side % TILE, 0, "a relief is made of whole tiles");
        let grid = Grid { width: side, height: side };
        let empty = [0.0, f32::MIN, f32::MAX].map(|value| Tile([value; 16]));
        Self { grid, margin, is_primed: false, tiles: vec![empty; grid.tiles()] }
    }

    /// Draws triangles that `transform` moves into pixels.
    pub fn draw(&mut self, batches: &[Batch], transform: &Affine3A) {
        let (level, margin) = (shapeseek_simd::level(), self.margin);
        if self.is_primed {
            scan::draw(level, &mut Unsettled::new(self), batches, transform, margin, 0);
        } else {
            scan::draw(level, self, batches, transform, margin, 0);
        }
    }

    /// Draws just the triangles that may lie under a pixel's centre. Prime with all triangles or
    /// none, and then draw them all. The result is the same, but those that are far smaller than
    /// pixels can mostly be passed over.
    pub fn prime(&mut self, batches: &[Batch], transform: &Affine3A) {
        self.is_primed = true;
        let (level, margin) = (shapeseek_simd::level(), self.margin);
        scan::draw(level, &mut UnderCentres(self), batches, transform, margin, 0);
    }

    /// Whether a triangle has been met at the very centre of a pixel.
    pub(crate) fn has_surface(&self, x: usize, y: usize) -> bool {
        let (tile, at) = self.grid.locate(x, y);
        self.tiles[tile][0].0[at] >= self.margin - SEAM_MARGIN
    }

    /// What has been drawn.
    pub fn images(&self) -> ReliefImages {
        let side = self.grid.width;
        let [mut cover, mut near, mut far] = [(); 3].map(|()| vec![0.0; side * side]);
        let across = self.grid.tiles_across();
        for (at, [Tile(inset), Tile(nearest), Tile(farthest)]) in self.tiles.iter().enumerate() {
            if inset.iter().fold(true, |empty, &value| empty & (value == 0.0)) {
                continue;
            }
            let corner = (at / across * side + at % across) * TILE;
            let if_known = |values: &[f32; 16]| -> [f32; 16] {
                std::array::from_fn(|i| if nearest[i] > f32::MIN { values[i] } else { 0.0 })
            };
            let share = inset.map(|value| (value / self.margin).min(1.0));
            let layers = [share, if_known(nearest), if_known(farthest)];
            for (image, values) in [&mut cover, &mut near, &mut far].into_iter().zip(layers) {
                for (row, values) in values.chunks_exact(TILE).enumerate() {
                    image[corner + row * side..][..TILE].copy_from_slice(values);
                }
            }
        }
        ReliefImages { cover, near, far }
    }
}

impl Canvas for Relief {
    fn grid(&self) -> Grid {
        self.grid
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, tile: usize, fragment: Fragment<S>) {
        let [Tile(inset), Tile(near), Tile(far)] = &mut self.tiles[tile];
        let old_inset = f32x16::load_array_ref(simd, inset);

        // Where a ray truly meets the surface, its depth is the same for every meshing. So triangles
        // that only pass nearby count until one is hit, and not after. One seen edge-on has no one
        // depth along a ray, and never counts.
        let on_surface = self.margin - SEAM_MARGIN;
        let facing = f32x16::splat(simd, fragment.steepness).simd_lt(EDGE_ON * EDGE_ON);
        let hit = facing & fragment.inset.simd_ge(on_surface);
        let hit_before = old_inset.simd_ge(on_surface);
        let first_hit = hit & !hit_before;
        let counts = hit | (facing & fragment.inset.simd_gt(0.0) & !hit_before);
        let passing = fragment.inset.min(on_surface.next_down());
        *inset = hit.select(fragment.inset, passing).max(old_inset).to_array();
        let (old_near, old_far) =
            (f32x16::load_array_ref(simd, near), f32x16::load_array_ref(simd, far));
        let depth = fragment.depth;
        *near = first_hit.select(depth, counts.select(depth.max(old_near), old_near)).to_array();
        *far = first_hit.select(depth, counts.select(depth.min(old_far), old_far)).to_array();
    }
}
