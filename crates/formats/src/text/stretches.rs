//! Reading a long text on all cores, a stretch of lines to each.

use rayon::prelude::*;

use super::Text;
use crate::error::Result;

/// Texts shorter than two of these stay on the calling thread.
const STRETCH_BYTES: usize = 1 << 20;

/// Reads the rest of `text` in stretches, which end only after lines that `may_end` accepts.
///
/// `read` is told the sum of `count` over the stretches before its own. `merge` is given the results
/// in order, each with how many are to come. The outcome does not depend on the number of threads.
pub(crate) fn read_stretches<'a, T: Send>(
    text: Text<'a>,
    may_end: impl Fn(&[u8]) -> bool,
    count: impl Fn(Text<'a>) -> usize + Sync,
    read: impl Fn(Text<'a>, usize) -> Result<T> + Sync,
    mut merge: impl FnMut(T, usize),
) -> Result<()> {
    if text.rest().len() < 2 * STRETCH_BYTES || rayon::current_num_threads() == 1 {
        return read(text, 0).map(|all| merge(all, 0));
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
    let mut to_come = stretches.len();
    // A few at a time, so that their memory is used again and no second copy of it all is made.
    let wave = 8 * rayon::current_num_threads();
    for (stretches, before) in stretches.chunks(wave).zip(before.chunks(wave)) {
        let results: Vec<_> = stretches.par_iter().zip(before).map(|(&s, &n)| read(s, n)).collect();
        for result in results {
            to_come -= 1;
            merge(result?, to_come);
        }
    }
    Ok(())
}

/// Adds a stretch's items to `all`, making room at once for as many from each stretch `to_come`.
pub(crate) fn append<T>(all: &mut Vec<T>, mut next: Vec<T>, to_come: usize) {
    if all.is_empty() && to_come == 0 {
        *all = next;
        return;
    } else if all.capacity() - all.len() < next.len() {
        _ = all.try_reserve(next.len() + to_come * (next.len() + next.len() / 8));
    }
    all.append(&mut next);
}
