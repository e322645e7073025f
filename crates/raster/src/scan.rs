//! Walks the tiles that each triangle touches.

use fearless_simd::{Level, Simd, f32x16, prelude::*};
use glam::Affine3A;
use shapeseek_simd::{dispatch, simd};

use crate::batch::{Batch, LANES};
use crate::canvas::{Canvas, Fragment, TILE};
use crate::setup::{Linear, Setup};

/// The pixel centres of a tile, from its corner.
const CENTRES_X: [f32; 16] =
    [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5];
const CENTRES_Y: [f32; 16] =
    [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5, 2.5, 2.5, 2.5, 2.5, 3.5, 3.5, 3.5, 3.5];

/// In pixels: just enough that rounding opens no crack between neighbours.
pub(crate) const SEAM_MARGIN: f32 = 1.0 / 256.0;

/// Past this many tiles across, finding a row's span is cheaper than painting the whole box.
const WIDE: i32 = 4;

/// Paints `batches`, moved into pixels by `transform` and widened by `margin` pixels. Triangles are
/// numbered from `first_triangle`.
pub(crate) fn draw(
    level: Level,
    canvas: &mut impl Canvas,
    batches: &[Batch],
    transform: &Affine3A,
    margin: f32,
    first_triangle: u32,
) {
    dispatch!(level, simd => scan(simd, canvas, batches, transform, margin, first_triangle));
}

#[simd]
fn scan<S: Simd, C: Canvas>(
    simd: S,
    canvas: &mut C,
    batches: &[Batch],
    transform: &Affine3A,
    margin: f32,
    first_triangle: u32,
) {
    let across = canvas.grid().tiles_across();
    let mut setup = Setup::default();
    for (batch, first) in batches.iter().zip((first_triangle..).step_by(LANES)) {
        let mut visible = setup.prepare(simd, batch, transform, margin, canvas);
        // Most triangles are tiny. A loop of their own spares them the mispredicted tile loops.
        while let Some(lane) = take_lowest(&mut visible.in_one_tile) {
            let [column, row] = [setup.first_tile[0][lane], setup.first_tile[1][lane]];
            let fragment = fragment(simd, &setup, lane, [column, row], first);
            canvas.paint(simd, row as usize * across + column as usize, fragment);
        }
        while let Some(lane) = take_lowest(&mut visible.larger) {
            let columns = [setup.first_tile[0][lane], setup.last_tile[0][lane]];
            for row in setup.first_tile[1][lane]..setup.last_tile[1][lane] + 1 {
                let wide = columns[1] - columns[0] >= WIDE;
                let [from, to] = if wide { span(&setup, lane, row, columns) } else { columns };
                for column in from..to + 1 {
                    let fragment = fragment(simd, &setup, lane, [column, row], first);
                    canvas.paint(simd, row as usize * across + column as usize, fragment);
                }
            }
        }
    }
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> Option<usize> {
    let lane = (*bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
    *bits &= *bits - 1;
    Some(lane)
}

/// The part of `columns` that lies inside all three edges somewhere in this row of tiles.
#[inline(always)]
fn span(setup: &Setup, lane: usize, row: i32, columns: [i32; 2]) -> [i32; 2] {
    let side = TILE as f32;
    let middle = (row as f32 + 0.5) * side;
    let (mut from, mut to) = (columns[0] as f32, columns[1] as f32);
    for [a, b, c] in &setup.edges {
        let (a, b, c) = (a[lane], b[lane], c[lane]);
        let crossing = -(b * middle + b.abs() * (side - 1.0) / 2.0 + c) / (a * side);
        from = if a > 0.0 && crossing > from { crossing } else { from };
        to = if a < 0.0 && crossing < to { crossing } else { to };
    }
    // One short of the first column leaves the span empty without overflowing.
    [from as i32, to.max(columns[0] as f32 - 1.0) as i32]
}

#[inline(always)]
fn fragment<S: Simd>(
    simd: S,
    setup: &Setup,
    lane: usize,
    [column, row]: [i32; 2],
    first_triangle: u32,
) -> Fragment<S> {
    let x = f32x16::load_array(simd, CENTRES_X) + (column * TILE as i32) as f32;
    let y = f32x16::load_array(simd, CENTRES_Y) + (row * TILE as i32) as f32;
    let outside_x = (x - setup.box_centre[0][lane]).abs() - setup.box_reach[0][lane];
    let outside_y = (y - setup.box_centre[1][lane]).abs() - setup.box_reach[1][lane];
    let mut inset = -outside_x.max(outside_y);
    for edge in &setup.edges {
        inset = inset.min(evaluate(edge, lane, x, y));
    }
    let depth = evaluate(&setup.depth, lane, x, y);
    let depth = depth.max(setup.farthest[lane]).min(setup.nearest[lane]);
    Fragment {
        inset,
        depth,
        steepness: setup.steepness[lane],
        triangle: first_triangle + lane as u32,
    }
}

#[inline(always)]
fn evaluate<S: Simd>([a, b, c]: &Linear, lane: usize, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    x.mul_add(a[lane], y.mul_add(b[lane], c[lane]))
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::canvas::Grid;

    const GRID: Grid = Grid { width: 70, height: 45 };

    /// Keeps the depth of every covered pixel.
    struct Record(Vec<[Option<f32>; 16]>);

    impl Canvas for Record {
        fn grid(&self) -> Grid {
            GRID
        }

        fn paint<S: Simd>(&mut self, _: S, tile: usize, fragment: Fragment<S>) {
            for at in (0..16).filter(|&at| fragment.triangle == 0 && fragment.inset[at] >= 0.0) {
                self.0[tile][at] = Some(fragment.depth[at]);
            }
        }
    }

    /// How far the square around `centre` must grow to touch the triangle, by separating axes.
    fn gap(corners: [Vec3; 3], centre: Vec2) -> f32 {
        let flat = corners.map(|corner| corner.truncate() - centre);
        let normals = (0..3).map(|i| (flat[(i + 1) % 3] - flat[i]).perp());
        let axes = normals.chain([Vec2::X, Vec2::Y]).flat_map(|axis| [axis, -axis]);
        axes.map(|axis| {
            let nearest = flat.map(|p| p.dot(axis)).into_iter().fold(f32::MAX, f32::min);
            nearest / axis.abs().element_sum()
        })
        .fold(f32::MIN, f32::max)
    }

    #[test]
    fn covers_what_a_plain_overlap_test_does_at_the_right_depth() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..150 {
            let mut point = |size: f32| Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * size;
            let (centre, size) = (point(80.0) + Vec2::new(35.0, 22.0), [1.0, 9.0, 150.0][case % 3]);
            let height = |p: Vec2| 0.3 * p.x - 0.2 * p.y;
            let corners = [(); 3].map(|()| centre + point(size)).map(|p| p.extend(height(p)));
            let margin = [0.004, 0.5][case % 2];
            for (name, level) in shapeseek_simd::levels() {
                let mut record = Record(vec![[None; 16]; GRID.tiles()]);
                let batch = Batch::gather(&corners, &[[0, 1, 2]]);
                draw(level, &mut record, &[batch], &Affine3A::IDENTITY, margin, 0);
                for (x, y) in (0..GRID.height).flat_map(|y| (0..GRID.width).map(move |x| (x, y))) {
                    let centre = Vec2::new(x as f32, y as f32) + 0.5;
                    let (tile, at) = GRID.locate(x, y);
                    let (drawn, slack) = (record.0[tile][at], margin - gap(corners, centre));
                    assert!(
                        slack.abs() < 1e-3 || drawn.is_some() == (slack > 0.0),
                        "{name} {case}"
                    );
                    if let Some(depth) = drawn {
                        assert!((depth - height(centre)).abs() < 0.02 + margin, "{name} {case}");
                    }
                }
            }
        }
    }
}
