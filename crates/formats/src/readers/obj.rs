//! Wavefront OBJ. Only vertices, faces and names are read; materials are never opened.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use crate::error::{Cause, Result, out_of_range};
use crate::parts::Object;
use crate::surface::Surface;
use crate::text::{Line, Text, read_stretches};
use crate::{Format, Limits, Model};

/// Starts the name of an object that came from a `g` line. No line of the file can hold it.
const GROUP: char = '\n';

const FREE_FORM: &str = "its free-form surfaces cannot be read: export polygons, or STEP";

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    let text = Text::new(bytes);
    let total = OnceLock::new();
    let all_vertices = || *total.get_or_init(|| count_vertices(text));
    let may_end = |before: &[u8]| before.len() > 3 && !before[before.len() - 4..].contains(&b'\\');
    let free_forms = AtomicUsize::new(0);
    let read = |stretch, earlier| read_stretch(stretch, earlier, &all_vertices, &free_forms);
    let mut surface = Surface::default();
    let merge = |next, to_come| surface.append(next, to_come);
    read_stretches(text, may_end, count_vertices, read, merge)?;
    settle_names(&mut surface.objects);
    let lost_faces = free_forms.into_inner();
    if lost_faces > 0 && surface.triangles.is_empty() {
        return Err(Cause::Unsupported(format!("no surface: {FREE_FORM}")));
    }
    let loss = (lost_faces > 0).then(|| FREE_FORM.to_owned());
    Ok(Model { lost_faces, loss, ..surface.into_model(Format::Obj, limits)? })
}

fn count_vertices(mut text: Text) -> usize {
    let mut count = 0;
    while text.skip_to_content() {
        count += usize::from(matches!(text.rest_of_line(), [b'v', b' ' | b'\t' | b'\\', ..]));
    }
    count
}

fn read_stretch(
    mut text: Text,
    earlier: usize,
    all: &impl Fn() -> usize,
    free_forms: &AtomicUsize,
) -> Result<Surface> {
    let (mut surface, mut corners) = (Surface::default(), Vec::new());
    while text.skip_to_content() {
        if let [statement, b' ' | b'\t' | b'\\', ..] = *text.rest() {
            text.at += 1;
            match statement {
                b'v' => surface.points.push(text.leading_point()?),
                b'f' => {
                    let so_far = earlier + surface.points.len();
                    text.at = match plain_face(&text, so_far, &mut surface) {
                        Some(length) => text.at + length,
                        None => read_face(text, so_far, all, &mut surface, &mut corners)?,
                    };
                }
                b'o' | b'g' => {
                    let name = String::from_utf8_lossy(text.rest_of_line());
                    let mark = if statement == b'g' { GROUP } else { ' ' };
                    let (name, first_triangle) = (format!("{mark}{name}"), surface.triangles.len());
                    surface.objects.push(Object { name: name.into(), first_triangle });
                }
                _ => {}
            }
        } else if let [b's', b'u', b'r', b'f', ..=b' ', ..] = text.rest() {
            free_forms.fetch_add(1, Relaxed);
        }
        text.rest_of_line();
    }
    Ok(surface)
}

/// Adds an ordinary triangle or quadrilateral, and returns the length of its line.
#[inline(always)]
fn plain_face(text: &Text, so_far: usize, surface: &mut Surface) -> Option<usize> {
    #[inline(always)]
    fn corner(line: &mut Line, so_far: usize) -> Option<u32> {
        let (number, after) = line.digits()?;
        let index = number.wrapping_sub(1);
        (((index as usize) < so_far) & ((after <= b' ') | (after == b'/'))).then_some(index)
    }
    let line = &mut Line::at::<4>(text).filter(Line::is_whole)?;
    let [a, b, c] = [corner(line, so_far)?, corner(line, so_far)?, corner(line, so_far)?];
    // A backslash glued to the last corner continues the line.
    if text.rest()[line.length - 1] == b'\\' {
        return None;
    } else if line.has_words() {
        surface.add_face(&[a, b, c, corner(line, so_far).filter(|_| !line.has_words())?]);
    } else {
        surface.triangles.push([a, b, c]);
    }
    Some(line.length)
}

/// Adds any face, and returns where it ends.
fn read_face(
    mut text: Text,
    so_far: usize,
    all: &impl Fn() -> usize,
    surface: &mut Surface,
    corners: &mut Vec<u32>,
) -> Result<usize> {
    corners.clear();
    while !text.at_line_end() {
        corners.push(read_corner(&mut text, so_far, all)?);
    }
    if corners.len() < 3 && text.is_done() {
        return Err(text.expected("a vertex index"));
    }
    surface.add_face(corners);
    Ok(text.at)
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from `so_far`.
#[inline(always)]
fn read_corner(text: &mut Text, so_far: usize, all: &impl Fn() -> usize) -> Result<u32> {
    let start = *text;
    let sign = text.peek();
    text.at += usize::from(sign == b'-' || sign == b'+');
    let number = text.digits();
    // Scripts that keep indices in arrays of floats write `7.0`.
    if text.take(b".") {
        text.skip_run(b'0'..=b'0');
    }
    let number = number.filter(|_| matches!(text.peek(), 0..=b' ' | b'/' | b'#' | b'\\'));
    let number = number.ok_or_else(|| start.expected("a vertex index"))? as i64;
    if text.peek() == b'/' {
        text.skip_run(b'-'..=b'9');
    }
    let (written, index) = match sign {
        b'-' => (-number, so_far as i64 - number),
        _ => (number, number - 1),
    };
    match (index as usize) < so_far || (written > 0 && (index as usize) < all()) {
        true => Ok(index as u32),
        false => Err(start.error(out_of_range(written, if written > 0 { all() } else { so_far }))),
    }
}

/// Keeps the `o` names, or else the groups, unless those recur as materials do.
fn settle_names(objects: &mut Vec<Object>) {
    let is_group = |object: &Object| object.name.starts_with(GROUP);
    if objects.iter().filter(|object| !is_group(object)).count() > 1 {
        objects.retain(|object| !is_group(object));
        return;
    }
    // Of several names in a row, the last one has the faces.
    objects.reverse();
    objects.dedup_by_key(|object| object.first_triangle);
    objects.reverse();
    objects.dedup_by(|a, b| a.name == b.name);
    if objects.iter().map(|object| &object.name).collect::<FxHashSet<_>>().len() < objects.len() {
        objects.clear();
    }
}
