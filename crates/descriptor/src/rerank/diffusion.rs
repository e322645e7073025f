//! Re-ranks a query's nearest models by diffusion among them, with no stored graph.
//!
//! Two models are alike if the same others are near both. Distances are first scaled by how crowded
//! each model's surroundings are, and give affinities A and a graph S of near neighbours. With
//! F = Σ (αS)ᵏ, the likeness of two models is their normalised entry in F A F.

use fearless_simd::{Simd, f32x16, prelude::*};
use shapeseek_simd::{dispatch, level, simd};

use crate::exp2;

/// With fewer distinct models, neighbours say nothing that the plain distances do not.
const FEWEST: usize = 30;
/// A model's own scale is its mean distance to this many neighbours, or to a tenth of a small set.
const SCALE_NEIGHBOURS: usize = 20;
/// It is joined in the graph to this share of as many.
const JOINED: f32 = 0.6;
/// The weight of an edge that only one of its ends chose.
const ONE_SIDED: f32 = 0.1;
/// Affinity halves this many times over one unit of scaled distance.
const SHARPNESS: f32 = 17.0;
/// Scaled distances below this count alike, so that close relatives do not drown out the rest.
const CLOSEST: f32 = 0.8;
/// α: the share of likeness that passes on at each step through the graph.
const SPREAD: f32 = 0.92;
const STEPS: usize = 14;
/// The share of its plain distance that even the likest model keeps. A near copy therefore stays
/// ahead of models that are merely of the same kind.
const KEPT: f32 = 0.1;

/// The distances to show and sort by, given the rows of plain distances among a query (row 0) and
/// its nearest, no two of which are within `copy_distance`. Each lies between that and its plain one.
pub fn diffused(rows: Vec<Vec<f32>>, copy_distance: f32) -> Vec<f32> {
    let plain = rows[0][1..].to_vec();
    if rows.len() < FEWEST {
        return plain;
    }
    let likeness = dispatch!(level(), simd => likeness_to_first(simd, rows));
    let shown = plain.iter().zip(&likeness[1..]).map(|(plain, likeness)| {
        let share = KEPT + (1.0 - KEPT) * (1.0 - likeness).max(0.0);
        copy_distance + (plain - copy_distance) * share
    });
    shown.collect()
}

/// Columns that are spread together: few enough to stay in the cache through every step.
const STRIP: usize = 64;

/// For each model, its neighbours with the weights of αS.
type Graph = Vec<Vec<(usize, f32)>>;

#[simd]
fn likeness_to_first<S: Simd>(simd: S, mut rows: Vec<Vec<f32>>) -> Vec<f32> {
    let count = rows.len();
    let neighbours = SCALE_NEIGHBOURS.min(count / 10);
    let scales: Vec<f32> = (rows.iter().enumerate())
        .map(|(own, row)| {
            nearest(row, own, neighbours).iter().map(|&other| row[other]).sum::<f32>()
        })
        .map(|sum| (neighbours as f32 / sum).sqrt())
        .collect();
    let mut chosen = Vec::with_capacity(count);
    for (own, row) in rows.iter_mut().enumerate() {
        row.iter_mut().zip(&scales).for_each(|(distance, scale)| *distance *= scales[own] * scale);
        chosen.push(nearest(row, own, (neighbours as f32 * JOINED).round() as usize));
        row.resize(count.next_multiple_of(STRIP), f32::MAX);
        for some in row.chunks_exact_mut(16) {
            exp2((f32x16::from_slice(simd, some).max(CLOSEST) - CLOSEST) * -SHARPNESS)
                .store_slice(some);
        }
    }
    let graph = graph(&chosen, &rows);
    spread(simd, &graph, &mut rows);
    for i in 1..count {
        let (above, rest) = rows.split_at_mut(i);
        above
            .iter_mut()
            .zip(&mut rest[0])
            .for_each(|(row, value)| std::mem::swap(&mut row[i], value));
    }
    spread(simd, &graph, &mut rows);
    (0..count).map(|j| rows[0][j] / (rows[0][0] * rows[j][j]).sqrt()).collect()
}

/// The places of the `wanted` smallest distances but `own`, nearest first.
#[inline(always)]
fn nearest(row: &[f32], own: usize, wanted: usize) -> Vec<usize> {
    // Floats that are not negative order as their bits do, and whole numbers sort faster.
    let mut keys: Vec<u64> =
        (0..).zip(row).map(|(at, d)| u64::from(d.to_bits()) << 32 | at).collect();
    keys.swap_remove(own);
    let least = keys.select_nth_unstable(wanted).0;
    least.sort_unstable();
    least.iter().map(|&key| key as u32 as usize).collect()
}

fn graph(chosen: &[Vec<usize>], affinity: &[Vec<f32>]) -> Graph {
    let mut graph: Graph = vec![Vec::new(); chosen.len()];
    for (i, neighbours) in chosen.iter().enumerate() {
        for &j in neighbours {
            if chosen[j].contains(&i) {
                graph[i].push((j, affinity[i][j]));
            } else {
                graph[i].push((j, affinity[i][j] * ONE_SIDED));
                graph[j].push((i, affinity[i][j] * ONE_SIDED));
            }
        }
    }
    let root_degree =
        |edges: &Vec<(usize, f32)>| edges.iter().map(|edge| edge.1).sum::<f32>().sqrt();
    let roots: Vec<f32> = graph.iter().map(root_degree).collect();
    for (edges, root) in graph.iter_mut().zip(&roots) {
        edges.iter_mut().for_each(|(other, weight)| *weight *= SPREAD / (root * roots[*other]));
    }
    graph
}

/// Multiplies `rows` by F from the left.
#[simd]
fn spread<S: Simd>(simd: S, graph: &Graph, rows: &mut [Vec<f32>]) {
    for first in (0..rows[0].len()).step_by(STRIP) {
        let mut start = vec![[f32x16::splat(simd, 0.0); STRIP / 16]; rows.len()];
        for (vectors, row) in start.iter_mut().zip(&*rows) {
            for (vector, some) in vectors.iter_mut().zip(row[first..].chunks_exact(16)) {
                *vector = f32x16::from_slice(simd, some);
            }
        }
        let (mut state, mut next) = (start.clone(), start.clone());
        for _ in 0..STEPS {
            for ((next, &start), edges) in next.iter_mut().zip(&start).zip(graph) {
                let mut sums = start;
                for &(other, weight) in edges {
                    for (sum, theirs) in sums.iter_mut().zip(&state[other]) {
                        *sum = theirs.mul_add(weight, *sum);
                    }
                }
                *next = sums;
            }
            std::mem::swap(&mut state, &mut next);
        }
        for (vectors, row) in state.iter().zip(&mut *rows) {
            for (vector, some) in vectors.iter().zip(row[first..].chunks_exact_mut(16)) {
                vector.store_slice(some);
            }
        }
    }
}
