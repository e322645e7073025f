//! OFF: counts, then vertices, then faces.

use crate::error::{Cause, Result};
use crate::text::{Text, read_records, read_run_on};
use crate::{Format, Limits, Model};

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    let mut text = Text::new(bytes);
    let is_homogeneous = read_keyword(&mut text)?;
    let mut count = |what| {
        text.skip_to_content();
        text.unsigned(what)
    };
    let (vertices, faces) = (count("the number of vertices")?, count("the number of faces")?);
    limits.check_triangles(faces as u64)?;
    if faces == 0 {
        return Err(Cause::NoSurface);
    }
    let mut after_counts = text;
    text.rest_of_line();

    let total = vertices.saturating_add(faces);
    let by_line = read_records(text, total, (vertices, faces), |text, record, surface, corners| {
        if record < vertices {
            let point =
                if is_homogeneous { text.point()? / text.float()? } else { text.leading_point()? };
            surface.points.push(point);
            Ok(())
        } else {
            surface.read_leading_face(text, vertices, corners)
        }
    });
    let surface = by_line.or_else(|fault| {
        after_counts.skip_to_content();
        let _edges = after_counts.word();
        let run_on =
            read_run_on(after_counts, total, |text, record, surface, corners| {
                match record < vertices {
                    true => text.point().map(|point| surface.points.push(point)),
                    false => surface.read_face(text, vertices, corners),
                }
            });
        run_on.ok_or(fault)
    })?;
    surface.into_model(Format::Off, limits)
}

/// Takes the optional `[ST][C][N][4]OFF`, and tells whether vertices have a fourth coordinate.
///
/// The other letters announce data after each vertex, which the end of the line passes over.
fn read_keyword(text: &mut Text) -> Result<bool> {
    text.skip_to_content();
    let word = { *text }.word();
    let Some(at) = keyword_position(word) else { return Ok(false) };
    text.at += at + b"OFF".len();
    if word[..at].ends_with(b"n") && text.skip_to_content() && text.unsigned("a dimension")? != 3 {
        return Err(Cause::Unsupported("an OFF model that is not three-dimensional".to_owned()));
    }
    if { *text }.word() == b"BINARY" {
        return Err(Cause::Unsupported("binary OFF is obsolete, and cannot be read".to_owned()));
    }
    Ok(word[..at].contains(&b'4'))
}

/// Where `OFF` stands in a first word that is the format's keyword. Counts may be glued to it.
pub(crate) fn keyword_position(word: &[u8]) -> Option<usize> {
    let at = word.iter().position(|letter| !b"STCN4n".contains(letter))?;
    let (keyword, glued) = word[at..].split_at_checked(3)?;
    let is_it = keyword.eq_ignore_ascii_case(b"OFF");
    (is_it && matches!(glued, [] | [b'0'..=b'9' | b'#', ..])).then_some(at)
}
