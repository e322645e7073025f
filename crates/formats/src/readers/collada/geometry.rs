//! The faces of a COLLADA `<geometry>`.

use glam::DVec3;

use crate::error::Result;
use crate::limits::check;
use crate::polygon::{MOST_CORNERS, Triangulator};
use crate::surface::Surface;
use crate::text::Text;
use crate::xml::Element;

/// Splines, lines and boundary representations give an empty surface.
pub(super) fn read(geometry: &Element) -> Result<Surface> {
    let mut surface = Surface::default();
    let Some(mesh) = geometry.child("mesh") else { return Ok(surface) };
    let has_faces = |e: &&Element| {
        matches!(e.name, b"triangles" | b"polylist" | b"polygons" | b"tristrips" | b"trifans")
    };
    let mut primitives = mesh
        .children
        .iter()
        .filter(has_faces)
        .filter(|e| e.child("p").or(e.child("ph")).is_some())
        .peekable();
    if primitives.peek().is_some() {
        surface.points = read_positions(mesh)?;
    }
    primitives.try_for_each(|primitive| read_faces(primitive, &mut surface))?;
    Ok(surface)
}

fn input<'a>(parent: &'a Element<'a>, semantic: &str) -> Result<&'a Element<'a>> {
    let found =
        parent.all("input").find(|input| input.attribute("semantic") == semantic.as_bytes());
    found.ok_or_else(|| parent.error(format_args!("a mesh has no {semantic} input")))
}

fn read_positions(mesh: &Element) -> Result<Vec<DVec3>> {
    let vertices =
        mesh.child("vertices").ok_or_else(|| mesh.error("a mesh has no `<vertices>`"))?;
    let url = input(vertices, "POSITION")?.attribute("source");
    let source = mesh
        .all("source")
        .find(|source| source.attribute("id") == url.strip_prefix(b"#").unwrap_or(url));
    let source =
        source.ok_or_else(|| vertices.error("a mesh lacks the source of its positions"))?;
    let array = source.child("float_array").or(source.child("int_array"));
    let mut text =
        array.ok_or_else(|| source.error("a source of positions has no numbers"))?.content;

    let accessor =
        source.child("technique_common").and_then(|technique| technique.child("accessor"));
    let setting = |name, default| match accessor.and_then(|accessor| accessor.value(name)) {
        Some(mut value) => value.unsigned("a whole number"),
        None => Ok(default),
    };
    let (stride, mut to_skip) = (setting("stride", 3)?.max(3), setting("offset", 0)?);
    let mut points = Vec::with_capacity(text.rest().len() / 24);
    loop {
        skip_words(&mut text, to_skip);
        if text.is_done() {
            return Ok(points);
        }
        points.push(text.floats()?.into());
        to_skip = stride - 3;
    }
}

/// Skips `count` numbers, and the space around them.
#[inline(always)]
fn skip_words(text: &mut Text, count: usize) {
    text.skip_space();
    for _ in 0..count {
        if text.is_done() {
            return;
        }
        text.skip_run(b'!'..=0x7F);
        text.at += 1;
        text.skip_space();
    }
}

/// Each corner in a `<p>` has `stride` indices, of which the one at `offset` is its position's.
struct Corners {
    offset: usize,
    stride: usize,
    vertices: usize,
}

impl Corners {
    fn append(&self, list: &Element, corners: &mut Vec<u32>) -> Result<()> {
        let mut text = list.content;
        skip_words(&mut text, self.offset);
        while !text.is_done() {
            corners.push(text.index(self.vertices)?);
            skip_words(&mut text, self.stride - 1);
        }
        Ok(())
    }
}

fn read_faces(primitive: &Element, surface: &mut Surface) -> Result<()> {
    let offset_of = |input: &Element| input.unsigned("offset").unwrap_or(0);
    let stride = primitive.all("input").map(offset_of).max().unwrap_or(0).saturating_add(1);
    let layout = Corners {
        offset: offset_of(input(primitive, "VERTEX")?),
        stride,
        vertices: surface.points.len(),
    };
    let (counts, mut corners) = (primitive.child("vcount"), Vec::new());
    for list in primitive.all("p") {
        corners.clear();
        layout.append(list, &mut corners)?;
        match (primitive.name, counts) {
            (b"polylist", Some(counts)) => add_polygons(counts.content, &corners, surface)?,
            (b"polygons", _) => surface.add_face(&corners),
            (b"tristrips", _) => surface.add_strips(&corners),
            (b"trifans", _) => surface.add_fan(&corners),
            _ => surface.triangles.extend(corners.as_chunks().0),
        }
    }
    let mut triangulator = Triangulator::default();
    for holed in primitive.all("ph") {
        corners.clear();
        let mut starts = Vec::new();
        for ring in holed.all("p").chain(holed.all("h")) {
            starts.push(corners.len() as u32);
            layout.append(ring, &mut corners)?;
        }
        check(corners.len() as u64, MOST_CORNERS as u64, "corners in one face")?;
        starts.dedup();
        starts.retain(|&start| start > 0 && (start as usize) < corners.len());
        surface.triangles.extend(triangulator.clip(&surface.points, &corners, &starts));
    }
    Ok(())
}

fn add_polygons(mut counts: Text, mut corners: &[u32], surface: &mut Surface) -> Result<()> {
    while counts.skip_to_content() {
        let face = corners.split_off(..counts.unsigned("a number of corners")?);
        surface.add_face(face.ok_or_else(|| {
            counts.error("cut short: `<vcount>` claims more corners than `<p>` has")
        })?);
    }
    Ok(())
}
