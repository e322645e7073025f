//! Reading a stated number of records, as OFF and PLY have them.

use super::{Text, read_stretches};
use crate::error::Result;
use crate::surface::Surface;

/// Reads `total` records, one to a line, passing over blank lines and comments.
///
/// `read` is given the text at a record, and that record's number.
pub(crate) fn read_records(
    text: Text,
    total: usize,
    room: (usize, usize),
    read: impl Fn(&mut Text, usize, &mut Surface, &mut Vec<u32>) -> Result<()> + Sync,
) -> Result<Surface> {
    let count = |mut stretch: Text| {
        std::iter::from_fn(|| stretch.skip_to_content().then(|| stretch.rest_of_line())).count()
    };
    let (mut all, mut found) = (Surface::default(), 0);
    read_stretches(
        text,
        |_| true,
        count,
        |mut stretch, mut record| {
            let (mut surface, mut corners) = (Surface::default(), Vec::new());
            // No record takes under six bytes, so a false count cannot claim much memory.
            let most = stretch.rest().len() / 6;
            surface.points.reserve(room.0.min(most));
            surface.triangles.reserve(room.1.min(most));
            while record < total && stretch.skip_to_content() {
                read(&mut stretch, record, &mut surface, &mut corners)?;
                stretch.rest_of_line();
                record += 1;
            }
            Ok((surface, record))
        },
        |(next, records), to_come| {
            all.append(next, to_come);
            found = records;
        },
    )?;
    if found < total {
        let what = format!("cut short: it claims {total} vertices and faces, but holds {found}");
        return Err(Text { at: text.bytes.trim_ascii_end().len(), ..text }.error(what));
    }
    Ok(all)
}

/// Reads `total` records whatever their lines, as both formats allow and few writers do.
///
/// With no lines to go by, only a text that is used up exactly shows that it was read aright.
pub(crate) fn read_run_on(
    mut text: Text,
    total: usize,
    read: impl Fn(&mut Text, usize, &mut Surface, &mut Vec<u32>) -> Result<()>,
) -> Option<Surface> {
    let mut line = Vec::new();
    line.try_reserve_exact(text.rest().len() + 1).ok()?;
    while text.skip_to_content() {
        line.extend(text.word());
        line.push(b' ');
    }
    let (mut text, mut surface, mut corners) = (Text::new(&line), Surface::default(), Vec::new());
    (0..total).try_for_each(|record| read(&mut text, record, &mut surface, &mut corners)).ok()?;
    (!text.skip_to_content()).then_some(surface)
}
