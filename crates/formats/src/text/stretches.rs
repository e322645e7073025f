//! Reading a long text on all cores, a stretch of lines to each.

use rayon::prelude::*;

use super::Text;
use crate::error::Result;

/// Texts shorter than two of these stay on the calling thread.
const STRETCH_BYTES: usize = 1 << 20;

/// Reads the rest of `text` in stretches, which end only after lines that `may_end` accepts.
///
/// `read` is told the sum of `count` over the stretches before its own. The result, and which
/// error is reported, do not depend on the number of threads.
pub(crate) fn read_stretches<'a, T: Send>(
    text: Text<'a>,
    may_end: impl Fn(&[u8]) -> bool,
    count: impl Fn(Text<'a>) -> usize + Sync,
    read: impl Fn(Text<'a>, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if text.rest().len() < 2 * STRETCH_BYTES || rayon::current_num_threads() == 1 {
        return Ok(vec![read(text, 0)?]);
    }
    let (mut stretches, mut at) = (Vec::new(), text.at);
    while at < text.bytes.len() {
        let from = (at + STRETCH_BYTES).min(text.bytes.len());
        let mut ends = memchr::memchr_iter(b'\n', &text.bytes[from..]).map(|end| from + end + 1);
        let end = ends.find(|&end| may_end(&text.bytes[..end])).unwrap_or(text.bytes.len());
        stretches.push(Text { bytes: &text.bytes[..end], at });
        at = end;
    }
    let mut before: Vec<_> = stretches.par_iter().map(|&stretch| count(stretch)).collect();
    before.iter_mut().fold(0, |sum, own| sum + std::mem::replace(own, sum));
    let results: Vec<_> = stretches.into_par_iter().zip(before).map(|(s, n)| read(s, n)).collect();
    results.into_iter().collect()
}
