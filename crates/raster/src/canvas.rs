//! What the rasteriser paints on.

use fearless_simd::{Simd, f32x16};

/// The side of a tile, in pixels.
pub(crate) const TILE: usize = 4;

/// One value for each pixel of a tile, row by row.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Tile<T>(pub [T; TILE * TILE]);

/// One triangle's share of one tile.
pub(crate) struct Fragment<S: Simd> {
    /// How far inside the widened triangle each pixel centre lies, in pixels; negative outside.
    pub inset: f32x16<S>,
    /// The depth of its plane at each pixel centre, kept within the range of its corners.
    pub depth: f32x16<S>,
    /// How much its depth rises over a pixel, squared. Infinite or NaN if it is seen edge-on.
    pub steepness: f32,
    pub triangle: u32,
}

/// The low and high edges of sixteen triangles, along `x` and `y`.
pub(crate) type Boxes<S> = [[f32x16<S>; 2]; 2];

/// Keeps what it needs of each fragment. Inlining drops the work for the rest.
pub(crate) trait Canvas {
    fn grid(&self) -> Grid;

    /// Which triangles are worth painting, one bit each.
    #[inline(always)]
    fn takes<S: Simd>(&self, _boxes: &Boxes<S>) -> u64 {
        u64::MAX
    }

    fn paint<S: Simd>(&mut self, simd: S, tile: usize, fragment: Fragment<S>);
}

/// The size of a canvas in pixels, and where they lie among its tiles.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    #[inline(always)]
    pub fn tiles_across(self) -> usize {
        self.width.div_ceil(TILE)
    }

    pub fn tiles(self) -> usize {
        self.tiles_across() * self.height.div_ceil(TILE)
    }

    /// The tile that holds a pixel, and its place there.
    #[inline(always)]
    pub fn locate(self, x: usize, y: usize) -> (usize, usize) {
        (y / TILE * self.tiles_across() + x / TILE, y % TILE * TILE + x % TILE)
    }
}
