//! Text STL.

use glam::DVec3;
use shapeseek_mesh::Mesh;

use crate::error::{Cause, Result};
use crate::surface::Surface;
use crate::text::{Line, Text, find_letter, read_stretches};
use crate::{Format, Limits, Model};

/// Whether the start of a text holds STL's keywords.
pub(crate) fn has_facets(start: &[u8]) -> bool {
    let start = start.to_ascii_lowercase();
    ["facet", "loop", "vertex"].iter().all(|w| memchr::memmem::find(&start, w.as_bytes()).is_some())
}

pub(super) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    let may_end = |before: &[u8]| {
        let last = before[before.len().saturating_sub(16)..].trim_ascii_end();
        last.last_chunk::<8>().is_some_and(|word| word.eq_ignore_ascii_case(b"endfacet"))
    };
    let (mut surface, mut is_ended) = (Surface::default(), true);
    let merge = |(mut next, ends): (Surface, Option<bool>), to_come| {
        let earlier = surface.points.len() as u32;
        next.triangles.as_flattened_mut().iter_mut().for_each(|index| *index += earlier);
        surface.append(next, to_come);
        is_ended = ends.unwrap_or(is_ended);
    };
    read_stretches(Text::new(bytes), may_end, |_| 0, |stretch, _| read_facets(stretch), merge)?;
    if surface.points.is_empty() && !Text::new(bytes.trim_ascii_start()).take(b"solid") {
        return Err(Cause::malformed("not an STL file: it is text without `solid` or facets"));
    }
    let model = surface.into_model(Format::Stl, limits)?;
    // Some writers leave out `endsolid`. A closed surface shows that nothing else is missing.
    if !is_ended && !is_closed(&model.mesh) {
        return Err(Text { bytes, at: bytes.len() }.expected("`endsolid`"));
    }
    Ok(model)
}

/// Also tells whether `endsolid` came after the last facet, if the stretch holds either.
fn read_facets(mut text: Text) -> Result<(Surface, Option<bool>)> {
    let (mut surface, mut corners, mut is_ended) = (Surface::default(), Vec::new(), None);
    surface.points.reserve(text.rest().len() / 64);
    // Of the keywords only `vertex` has an x and only `solid` an s, so normals are never parsed.
    while let Some(found) = find_letter(text.rest(), *b"xs") {
        text.at += found;
        let before = &text.bytes[..text.at];
        if text.peek() | 0x20 == b'x' && (before.ends_with(b"verte") || ends_with(before, b"verte"))
        {
            text.at -= b"verte".len();
            corners.clear();
            while text.take(b"vertex") {
                corners.push(surface.points.len() as u32);
                surface.points.push(read_vertex(&mut text)?);
                text.skip_run(0..=b' ');
            }
            if corners.len() < 3 {
                if !text.take(b"endloop") {
                    return Err(text.expected("`vertex`"));
                }
                // A facet that has collapsed to a line is counted as having no area.
                corners.resize(3, corners[0]);
            }
            surface.add_face(&corners);
            is_ended = Some(false);
        } else if text.take(b"solid") {
            let name = read_name(text);
            text.at += name.len();
            match ends_with(before.trim_ascii_end(), b"end") {
                true => is_ended = Some(true),
                false => surface.begin_object(name),
            }
        } else {
            text.at += 1;
        }
    }
    Ok((surface, is_ended))
}

#[inline(always)]
fn read_vertex(text: &mut Text) -> Result<DVec3> {
    if let Some(mut line) = Line::at::<4>(text).filter(Line::is_whole)
        && let Some(point) = line.point().filter(|_| !line.has_words())
    {
        text.at += line.length;
        return Ok(point);
    }
    text.floats().map(DVec3::from)
}

/// The rest of the line, unless the first facet is on it too.
fn read_name(mut text: Text<'_>) -> &[u8] {
    let start = text.at;
    loop {
        let mut ahead = text;
        let word = ahead.word();
        if word.is_empty()
            || (word.eq_ignore_ascii_case(b"facet") && { ahead }
                .word()
                .eq_ignore_ascii_case(b"normal"))
        {
            return &text.bytes[start..text.at];
        }
        text = ahead;
    }
}

fn ends_with(text: &[u8], word: &[u8]) -> bool {
    text.len() >= word.len() && text[text.len() - word.len()..].eq_ignore_ascii_case(word)
}

/// Whether each edge has an even number of triangles.
fn is_closed(mesh: &Mesh) -> bool {
    let sides = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)].map(|(p, q)| (p.min(q), p.max(q)));
    let mut edges: Vec<_> = mesh.welded().triangles().iter().flat_map(sides).collect();
    edges.sort_unstable();
    edges.chunk_by(|a, b| a == b).all(|same| same.len() % 2 == 0)
}
