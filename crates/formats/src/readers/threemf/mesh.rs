//! The `<vertex>` and `<triangle>` elements that are nearly all of a 3MF file.
//!
//! Those spelt in the usual way are read without being split into attributes.

use glam::DVec3;

use crate::error::Result;
use crate::surface::Surface;
use crate::text::{Text, append, plain_float, read_stretches};
use crate::xml::{Element, Tag, next_tag};

pub(super) fn read(mesh: &Element) -> Result<Surface> {
    let points = read_list(mesh.child("vertices"), b"vertex", plain_vertex, |vertex| {
        let coordinate = |name| vertex.required(name)?.float();
        Ok(DVec3::new(coordinate("x")?, coordinate("y")?, coordinate("z")?))
    })?;
    let count = points.len();
    let plain = |text: &mut Text| plain_triangle(text, count);
    let triangles = read_list(mesh.child("triangles"), b"triangle", plain, |triangle| {
        let corner = |name| triangle.required(name)?.index(count);
        Ok([corner("v1")?, corner("v2")?, corner("v3")?])
    })?;
    Ok(Surface { points, triangles, ..Surface::default() })
}

fn read_list<T: Send>(
    list: Option<&Element>,
    name: &[u8],
    plain: impl Fn(&mut Text) -> Option<T> + Sync,
    general: impl Fn(&Element) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let has_comments =
        std::cell::LazyCell::new(|| memchr::memchr(b'!', list.content.rest()).is_some());
    let may_end = |before: &[u8]| !*has_comments && before.trim_ascii_end().ends_with(b">");
    let mut all = Vec::new();
    read_stretches(
        list.content,
        may_end,
        |_| 0,
        |mut text, _| {
            let mut items = Vec::with_capacity(text.rest().len() / 40);
            loop {
                text.skip_run(0..=b' ');
                let mut ahead = text;
                if let Some(item) = plain(&mut ahead) {
                    items.push(item);
                    text = ahead;
                    continue;
                }
                match next_tag(&mut text)? {
                    Some(Tag::Empty(item) | Tag::Start(item, _)) if item.name == name => {
                        items.push(general(&item)?);
                    }
                    Some(_) => {}
                    None => return Ok(items),
                }
            }
        },
        |next, to_come| append(&mut all, next, to_come),
    )?;
    Ok(all)
}

#[inline(always)]
fn plain_vertex(text: &mut Text) -> Option<DVec3> {
    #[inline(always)]
    fn after<const N: usize>(text: &mut Text, lead: &[u8; N]) -> Option<f64> {
        let (value, length, _) = plain_float(text.rest().strip_prefix(lead)?)?;
        text.at += N + length;
        Some(value)
    }
    let point = [after(text, b"<vertex x=\"")?, after(text, b"\" y=\"")?, after(text, b"\" z=\"")?];
    close(text).map(|()| point.into())
}

#[inline(always)]
fn plain_triangle(text: &mut Text, vertices: usize) -> Option<[u32; 3]> {
    #[inline(always)]
    fn after<const N: usize>(text: &mut Text, lead: &[u8; N], vertices: usize) -> Option<u32> {
        text.rest().strip_prefix(lead)?;
        text.at += N;
        text.digits().filter(|&index| index < vertices as u64).map(|index| index as u32)
    }
    let first = after(text, b"<triangle v1=\"", vertices)?;
    let triangle =
        [first, after(text, b"\" v2=\"", vertices)?, after(text, b"\" v3=\"", vertices)?];
    close(text).map(|()| triangle)
}

/// Passes the last value's quote, any further attributes and the end of the tag.
#[inline(always)]
fn close(text: &mut Text) -> Option<()> {
    text.at += match text.rest() {
        [b'"', b'/', b'>', ..] => 3,
        [b'"', b' ', b'/', b'>', ..] => 4,
        rest @ [b'"', ..] => memchr::memchr(b'>', rest)? + 1,
        _ => return None,
    };
    Some(())
}
