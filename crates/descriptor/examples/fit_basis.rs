//! Fits the basis of the `dbs-plus` code on generated shapes, and writes it into the source tree.
//!
//! `cargo run --release -p shapeseek-descriptor --example fit_basis`
//!
//! Each shape comes with a sibling: the same design in other proportions. In each representation the
//! basis keeps the directions in which shapes differ most, measured against how siblings differ.
//!
//! A plain solid has only a few straight edges, so its features swing with where those fall among the
//! pixels. Slightly stretched solids show which directions swing so, and these count against them too.
//!
//! Codes change with the basis, so a new basis needs a new recipe name.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use shapeseek_descriptor::SYMMETRIES;
use shapeseek_descriptor::code::{Basis, Block, Chunk, Irrep, POSE_LEN, Spectrum};
use shapeseek_descriptor::dbs_plus::{Channel, Features};
use shapeseek_mesh::Mesh;
use shapeseek_mesh::glam::{DAffine3, DVec3};
use shapeseek_shapes::{Family, primitive};

/// Half are random assemblies, and half are recognisable things.
const PAIRS: usize = 4000;
/// How far a sibling's proportions stray.
const STRAYING: f64 = 0.3;
/// Pairs of plain solids, the most that a side is stretched between them, and how much their
/// differences count beside those of siblings.
const SOLIDS: usize = 1200;
const STRETCH: f64 = 0.03;
const STEADINESS: f64 = 5.0;
/// Added to every direction's variance among siblings, as a share of the total over all directions.
const RIDGE: f64 = 7e-4;
/// Each direction is divided by its standard deviation to this power.
const WHITENING: f64 = 0.35;

/// One pose's weighted spectrum: a matrix for each representation, with a column for each row of it.
type Parts = [DMatrix<f32>; 10];

/// What the basis is fitted on.
struct Samples {
    shapes: Vec<Parts>,
    /// How each shape's sibling differs from it.
    siblings: Vec<Parts>,
    /// How each plain solid changes when it is stretched.
    stretches: Vec<Parts>,
}

fn main() -> std::io::Result<()> {
    let (shapes, siblings) = (0..PAIRS).into_par_iter().map(shape_and_sibling).unzip();
    let stretches = (0..SOLIDS).into_par_iter().map(stretched_solid).collect();
    let samples = Samples { shapes, siblings, stretches };
    let sibling_variance: f32 = samples.siblings.iter().flatten().map(DMatrix::norm_squared).sum();
    let ridge = RIDGE * f64::from(sibling_variance) / PAIRS as f64;
    let ranked =
        Irrep::ALL.into_par_iter().flat_map_iter(|irrep| ranked_chunks(irrep, &samples, ridge));
    let mut ranked: Vec<(f64, Chunk)> = ranked.collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let (mut chunks, mut room) = (Vec::new(), POSE_LEN);
    for (_, chunk) in ranked {
        if let Some(left) = room.checked_sub(4 * chunk.irrep.dimension()) {
            room = left;
            chunks.push(chunk);
        }
    }
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/src/code/basis.bin"),
        Basis(chunks).to_bytes(),
    )
}

/// A shape, and how its sibling differs from it.
fn shape_and_sibling(index: usize) -> (Parts, Parts) {
    let known = Family::RECOGNISABLE[index / 2 % Family::RECOGNISABLE.len()];
    let (family, seed) =
        (if index.is_multiple_of(2) { Family::Assembly } else { known }, index as u64);
    let pose = index / 2 / Family::RECOGNISABLE.len();
    let shape = parts(&family.mesh(seed), pose);
    let difference = difference(&shape, &parts(&family.sibling(seed, 1, STRAYING), pose));
    (shape, difference)
}

/// How a block, a cylinder or two blocks with a corner in common change when they are stretched.
fn stretched_solid(index: usize) -> Parts {
    let mut random = fastrand::Rng::with_seed(index as u64).fork();
    let mut three = || DVec3::new(random.f64(), random.f64(), random.f64());
    let (size, second) = ((three() * -2.5).exp(), (three() * -3.0).exp());
    let mut stretch = 1.0 + (2.0 * three() - 1.0) * STRETCH;
    let solid = match index % 3 {
        0 => primitive::cuboid(size),
        1 => {
            stretch.y = stretch.x;
            primitive::cylinder(size.x, 2.0 * size.y)
        }
        _ => {
            let blocks = [size, second].map(|size| (primitive::cuboid(size), size / 2.0));
            let placed = blocks.iter().map(|(block, at)| (block, DAffine3::from_translation(*at)));
            Mesh::joined(placed).expect("blocks have area")
        }
    };
    let stretched = solid.transformed(DAffine3::from_scale(stretch)).expect("it is not flattened");
    difference(&parts(&solid, index / 3), &parts(&stretched, index / 3))
}

/// How `other` differs from `shape` once their axes are matched.
fn difference(shape: &Parts, other: &Parts) -> Parts {
    let differences = (0..SYMMETRIES).map(|symmetry| {
        Irrep::ALL.map(|irrep| {
            let (at, d) = (irrep.index(), irrep.dimension());
            let moved = &other[at] * DMatrix::from_column_slice(d, d, irrep.matrix(symmetry));
            (moved - &shape[at]) / 2f32.sqrt()
        })
    });
    let size = |parts: &Parts| parts.iter().map(DMatrix::norm_squared).sum::<f32>();
    differences.min_by(|a, b| size(a).total_cmp(&size(b))).expect("there are symmetries")
}

fn parts(mesh: &Mesh, pose: usize) -> Parts {
    let poses = Features::of(mesh).expect("generated shapes have area");
    let spectrum = Spectrum::of(&poses[pose % poses.len()]);
    Irrep::ALL.map(|irrep| {
        let weights = weights(irrep);
        let rows =
            spectrum.rows(irrep).map(|row| DVector::from_column_slice(row).component_mul(&weights));
        DMatrix::from_columns(&rows.collect::<Vec<_>>())
    })
}

fn weights(irrep: Irrep) -> DVector<f32> {
    Spectrum::channels(irrep).into_iter().map(Channel::weight).collect::<Vec<_>>().into()
}

/// The best directions of one representation, four at a time, each chunk with its variance.
fn ranked_chunks(irrep: Irrep, samples: &Samples, ridge: f64) -> Vec<(f64, Chunk)> {
    let gathered = |all: &Vec<Parts>| {
        let columns = all.iter().flat_map(|parts| parts[irrep.index()].column_iter());
        DMatrix::from_columns(&columns.collect::<Vec<_>>()).cast::<f64>()
    };
    let covariance =
        |samples: &DMatrix<f64>| samples * samples.transpose() / samples.ncols() as f64;
    let [shapes, siblings, stretches] =
        [&samples.shapes, &samples.siblings, &samples.stretches].map(gathered);
    // Over all symmetries, every other representation averages to zero.
    let mean = shapes.column_mean() * f64::from(irrep.index() == 0);
    let among_shapes = covariance(&shapes) - &mean * mean.transpose();
    let identity = DMatrix::identity(mean.len(), mean.len());
    let among_siblings =
        covariance(&siblings) + covariance(&stretches) * STEADINESS + &identity * ridge;
    let root = among_siblings.cholesky().expect("the ridge makes it definite").l();
    let whiten = root.solve_lower_triangular(&identity).expect("the root is invertible");
    let eigen = (&whiten * among_shapes * whiten.transpose()).symmetric_eigen();

    let mut order: Vec<usize> = (0..mean.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let weights = weights(irrep).cast::<f64>();
    let block = |at: usize| {
        let gain = eigen.eigenvalues[at].max(1e-9).powf(-WHITENING / 2.0);
        let direction =
            (whiten.tr_mul(&eigen.eigenvectors.column(at)) * gain).component_mul(&weights);
        // An eigenvector's sign is arbitrary: make its largest weight positive.
        let step = direction[direction.iamax()] / 127.0;
        let rounded = direction.map(|weight| (weight / step).round());
        Block {
            weights: rounded.iter().map(|&weight| weight as i8).collect(),
            scale: step.abs() as f32,
            mean: (rounded.dot(&mean.component_div(&weights)) * step.abs()) as f32,
        }
    };
    let fours = order.as_chunks::<4>().0.iter().take(POSE_LEN / 4 / irrep.dimension());
    let variance = |four: &[usize; 4]| four.iter().map(|&at| eigen.eigenvalues[at]).sum();
    fours.map(|four| (variance(four), Chunk { irrep, blocks: four.map(block) })).collect()
}
