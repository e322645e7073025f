//! Sums of products of 8-bit integers. Every kernel here is exact, so all give the same sums.

use fearless_simd::{Simd, i16x32, i32x16, prelude::*, u32x16};
use shapeseek_simd::Level;

use super::row::Row;

/// How many outputs have their weights stored together.
pub const PANEL: usize = 24;

/// A word of weights for each output of a panel.
pub type Words = [u32; PANEL];

/// How integers share a 32-bit word. Only [`Self::HALVES`] suits every processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    per_word: usize,
}

impl Packing {
    pub const HALVES: Self = Self { per_word: 2 };
    #[cfg(target_arch = "x86_64")]
    const BYTES: Self = Self { per_word: 4 };

    /// Bytes where one instruction multiplies and sums four without saturating.
    pub fn best(level: Level) -> Self {
        match level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => Self::BYTES,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) if is_x86_feature_detected!("avxvnni") => Self::BYTES,
            _ => Self::HALVES,
        }
    }

    pub fn per_word(self) -> usize {
        self.per_word
    }

    /// The low bits of `integers`, moved to their `place` in a word.
    #[inline(always)]
    pub fn field<S: Simd>(self, integers: u32x16<S>, place: usize) -> u32x16<S> {
        let bits = 32 / self.per_word as u32;
        (integers & ((1 << bits) - 1)) << (bits * place as u32)
    }

    /// The dot products of the unsigned `input` with the signed weights of `SUMS` outputs of
    /// `panel`, from the `first`.
    #[inline(always)]
    pub fn sums<S: Simd, const SUMS: usize>(
        self,
        simd: S,
        input: &[Row],
        panel: &[Words],
        first: usize,
    ) -> [i32x16<S>; SUMS] {
        let mut sums = [i32x16::splat(simd, 0); SUMS];
        #[cfg(target_arch = "x86_64")]
        if self == Self::BYTES && matches!(simd.level(), Level::Avx2(_)) {
            assert!(is_x86_feature_detected!("avxvnni"));
            #[allow(unsafe_code, reason = "fearless_simd has no level for AVX-VNNI")]
            // SAFETY: the level has AVX2, and AVX-VNNI was just detected.
            let found = unsafe { by_avx_vnni::<SUMS>(input, panel, first) };
            for (sum, found) in sums.iter_mut().zip(found) {
                *sum = i32x16::load_array(simd, bytemuck::cast(found));
            }
            return sums;
        }
        for (row, words) in input.iter().zip(panel) {
            let inputs = row.load(simd).bitcast();
            for (sum, &word) in sums.iter_mut().zip(&words[first..first + SUMS]) {
                *sum = add_products(*sum, inputs, u32x16::splat(simd, word));
            }
        }
        sums
    }
}

/// Under AVX-512 either packing gives the right sum, as the high byte of a half is 0 in `inputs`.
#[inline(always)]
fn add_products<S: Simd>(sums: i32x16<S>, inputs: u32x16<S>, weights: u32x16<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx512(avx512) = sums.token().level() {
        use std::arch::x86_64::{__m512i, _mm512_dpbusd_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn vnni(avx512: Avx512, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
                _mm512_dpbusd_epi32(sums, inputs, weights)
            }
        );
        return vnni(avx512, sums.into(), inputs.into(), weights.into()).simd_into(sums.token());
    }
    sums + inputs.bitcast::<i16x32<S>>().pairwise_dot_product(weights.bitcast::<i16x32<S>>())
}

/// For Intel's processors since 2021, most of which lack AVX-512.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,avxvnni")]
fn by_avx_vnni<const SUMS: usize>(
    input: &[Row],
    panel: &[Words],
    first: usize,
) -> [[std::arch::x86_64::__m256i; 2]; SUMS] {
    use std::arch::x86_64::*;

    let mut sums = [[_mm256_setzero_si256(); 2]; SUMS];
    for (row, words) in input.iter().zip(panel) {
        let inputs: [__m256i; 2] = bytemuck::cast(*row);
        for (sum, &word) in sums.iter_mut().zip(&words[first..first + SUMS]) {
            let weights = _mm256_set1_epi32(word as i32);
            sum[0] = _mm256_dpbusd_avx_epi32(sum[0], inputs[0], weights);
            sum[1] = _mm256_dpbusd_avx_epi32(sum[1], inputs[1], weights);
        }
    }
    sums
}
