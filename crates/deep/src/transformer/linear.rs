//! A dense layer in 8-bit integers, where nearly all of the time goes.
//!
//! A few of DINOv2's features are far larger than the rest, and plain rounding drowns the small
//! ones. So inputs and weights are first balanced against each other, then both are turned by a
//! Hadamard matrix, which spreads each outlier over many features and leaves their product as it was.

use fearless_simd::{Simd, f32x16, prelude::*, u32x16};
use shapeseek_simd::{Level, dispatch, simd};

use super::checkpoint::Dense;
use super::products::{PANEL, Packing, Words};
use super::row::{LANES, ROUNDER, Row, gelu};

/// How many inputs one Hadamard matrix turns.
const TURNED: usize = 128;

/// What becomes of a layer's outputs.
#[derive(Clone, Copy)]
pub enum Then {
    Store,
    StoreGelu,
    Add,
}

/// Quantised weights, packed for one instruction set.
pub struct Linear {
    /// What each input is multiplied by before it is turned.
    balance: Vec<f32>,
    /// By panel, then word of inputs, then output.
    words: Vec<Words>,
    packing: Packing,
    outputs: Vec<Output>,
}

/// What brings one output's integer sum back to a real number.
struct Output {
    step: f32,
    /// The sum of the rounded weights, which multiplies the inputs' offset.
    total: f32,
    bias: f32,
}

impl Linear {
    /// Quantises `dense`. The result must be applied at the same `level`.
    pub fn new(level: Level, dense: &Dense) -> Self {
        dispatch!(level, simd => Self::pack(simd, Packing::best(level), dense))
    }

    #[simd]
    fn pack<S: Simd>(simd: S, packing: Packing, dense: &Dense) -> Self {
        let balance: Vec<f32> = dense.column_norms().map(|norm| norm.max(1e-12).sqrt()).collect();
        let depth = dense.inputs / packing.per_word();
        let mut words = vec![[0; PANEL]; dense.bias.len() / PANEL * depth];
        let mut outputs = Vec::with_capacity(dense.bias.len());
        // Sixteen outputs at a time stand in for tokens, so that weights turn just as inputs do.
        let mut block = vec![Row::default(); dense.inputs];
        let inverse: Vec<f32> = balance.iter().map(|b| 1.0 / (b * TURNED as f32)).collect();
        for weights in dense.weights.chunks(LANES * dense.inputs) {
            for (input, row) in block.iter_mut().enumerate() {
                row.0 = std::array::from_fn(|lane| weights[lane * dense.inputs + input]);
            }
            let (low, high) = turn(simd, &mut block, &inverse);
            let step = high.max(-low).max(1e-30) / 127.0;
            let (first, mut total) = (outputs.len(), f32x16::splat(simd, 0.0));
            for (at, rows) in block.chunks_exact(packing.per_word()).enumerate() {
                let mut word = u32x16::splat(simd, 0);
                for (place, row) in rows.iter().enumerate() {
                    let rounded = row.load(simd) / step + ROUNDER;
                    total += rounded - ROUNDER;
                    word |= packing.field(rounded.bitcast(), place);
                }
                for (output, word) in (first..).zip(word.to_array()) {
                    words[output / PANEL * depth + at][output % PANEL] = word;
                }
            }
            outputs.extend((0..LANES).map(|lane| Output {
                step: step[lane],
                total: total[lane] * step[lane],
                bias: dense.bias[first + lane],
            }));
        }
        Self { balance, words, packing, outputs }
    }

    /// Applies the layer to one block of tokens, using up `input`.
    #[simd]
    pub fn apply<S: Simd>(&self, simd: S, input: &mut [Row], then: Then, output: &mut [Row]) {
        let (low, high) = turn(simd, input, &self.balance);
        let (step, per_word) = ((high - low).max(1e-30) / 255.0, self.packing.per_word());
        let (scale, depth) = (step.recip(), input.len() / per_word);
        for at in 0..depth {
            let mut word = u32x16::splat(simd, 0);
            for (place, row) in input[at * per_word..][..per_word].iter().enumerate() {
                let rounded = (row.load(simd) - low).mul_add(scale, ROUNDER);
                word |= self.packing.field(rounded.bitcast(), place);
            }
            input[at].store(word.bitcast::<f32x16<S>>());
        }
        // As many sums at once as the registers hold.
        match S::f32s::LEN {
            16 => self.multiply::<S, PANEL>(&input[..depth], [step, low], then, output),
            8 => self.multiply::<S, 6>(&input[..depth], [step, low], then, output),
            _ => self.multiply::<S, 3>(&input[..depth], [step, low], then, output),
        }
    }

    /// All the outputs, for inputs that stand for `step × integer + low`.
    #[inline(always)]
    fn multiply<S: Simd, const SUMS: usize>(
        &self,
        input: &[Row],
        [step, low]: [f32x16<S>; 2],
        then: Then,
        rows: &mut [Row],
    ) {
        let simd = step.token();
        let panels = self.words.chunks_exact(input.len()).zip(self.outputs.chunks_exact(PANEL));
        for ((panel, outputs), rows) in panels.zip(rows.chunks_exact_mut(PANEL)) {
            for first in (0..PANEL).step_by(SUMS) {
                let sums = self.packing.sums::<S, SUMS>(simd, input, panel, first);
                let places = outputs[first..].iter().zip(&mut rows[first..]);
                for (sum, (output, row)) in sums.into_iter().zip(places) {
                    let offset = low.mul_add(output.total, output.bias);
                    let value = sum.to_float::<f32x16<S>>().mul_add(step * output.step, offset);
                    row.store(match then {
                        Then::Store => value,
                        Then::StoreGelu => gelu(value),
                        Then::Add => row.load(simd) + value,
                    });
                }
            }
        }
    }
}

/// Multiplies each row by its factor, then each run of rows by a Hadamard matrix. Gives every
/// lane's least and greatest value.
#[inline(always)]
fn turn<S: Simd>(simd: S, block: &mut [Row], factors: &[f32]) -> (f32x16<S>, f32x16<S>) {
    const NEAR: usize = 8;
    const FAR: usize = TURNED / NEAR;
    let zero = f32x16::splat(simd, 0.0);
    let (mut low, mut high) = (zero, zero);
    for (run, factors) in block.chunks_exact_mut(TURNED).zip(factors.chunks_exact(TURNED)) {
        for (rows, factors) in run.chunks_exact_mut(NEAR).zip(factors.chunks_exact(NEAR)) {
            let mut values = [zero; NEAR];
            for i in 0..NEAR {
                values[i] = rows[i].load(simd) * factors[i];
            }
            for (row, value) in rows.iter_mut().zip(hadamard(values)) {
                row.store(value);
            }
        }
        for first in 0..NEAR {
            let mut values = [zero; FAR];
            for i in 0..FAR {
                values[i] = run[first + i * NEAR].load(simd);
            }
            for (i, value) in hadamard(values).into_iter().enumerate() {
                run[first + i * NEAR].store(value);
                (low, high) = (low.min(value), high.max(value));
            }
        }
    }
    (low, high)
}

#[inline(always)]
fn hadamard<S: Simd, const N: usize>(mut values: [f32x16<S>; N]) -> [f32x16<S>; N] {
    for _ in 0..N.ilog2() {
        let before = values;
        for i in 0..N / 2 {
            values[i] = before[2 * i] + before[2 * i + 1];
            values[N / 2 + i] = before[2 * i] - before[2 * i + 1];
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layer_matches_plain_arithmetic_despite_an_outlying_feature() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = |count| (0..count).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
        let (inputs, outputs) = (256, 48);
        let mut dense = Dense { inputs, weights: random(inputs * outputs), bias: random(outputs) };
        let mut block: Vec<_> =
            (0..inputs).map(|_| Row(random(LANES).try_into().unwrap())).collect();
        block[7].0.fill(100.0);
        dense.weights.iter_mut().skip(7).step_by(inputs).for_each(|weight| *weight /= 100.0);

        for (name, level) in shapeseek_simd::levels() {
            let [result, by_halves] = [Packing::best(level), Packing::HALVES].map(|packing| {
                let (mut input, mut result) = (block.clone(), vec![Row::default(); outputs]);
                let linear = dispatch!(level, simd => Linear::pack(simd, packing, &dense));
                dispatch!(level, simd => linear.apply(simd, &mut input, Then::Store, &mut result));
                result
            });
            assert!(result.iter().zip(by_halves).all(|(a, b)| a.0 == b.0), "{name}");
            let mut squares = 0.0;
            for ((weights, bias), row) in dense.weights.chunks(inputs).zip(&dense.bias).zip(result)
            {
                for (lane, value) in row.0.into_iter().enumerate() {
                    let sum: f32 = weights.iter().zip(&block).map(|(w, x)| w * x.0[lane]).sum();
                    squares += (value - sum - bias).powi(2);
                }
            }
            // Outputs are about 1.3, and plain rounding would be out by about 0.5.
            let error = (squares / (outputs * LANES) as f32).sqrt();
            assert!(error < 0.04, "{name}: out by {error}");
        }
    }
}
