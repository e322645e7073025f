//! Telling a format from content, since extensions lie.

use memchr::memmem::find;

use crate::error::{Cause, Result};
use crate::readers::{off, stl};
use crate::text::{Text, decoded};
use crate::{Format, Kind};

/// How much of a file is looked at.
const START: usize = 2048;

/// The format of `bytes`. What its name says, `named`, settles only what the content leaves open.
pub(crate) fn format_of(bytes: &[u8], named: Kind) -> Result<Format> {
    if bytes.is_empty() {
        return Err(Cause::malformed("the file is empty"));
    }
    let start = decoded(&bytes[..bytes.len().min(START)]);
    if let Some(format) = binary_format(bytes, named).or_else(|| text_format(&start)) {
        return Ok(format);
    }
    let is_binary = start.trim_ascii().iter().take(256).any(|&byte| byte == 0);
    let opening = start.trim_ascii_start().to_ascii_lowercase();
    let what = match named {
        _ if opening.starts_with(b"version https://git-lfs") => {
            "a Git LFS pointer in place of the model: fetch it with `git lfs pull`".to_owned()
        }
        _ if opening.starts_with(b"<!doctype html") || opening.starts_with(b"<html") => {
            "a web page in place of the model: the download may have failed".to_owned()
        }
        Kind::Model(Format::Obj) if is_binary => {
            "binary data, not a Wavefront OBJ model".to_owned()
        }
        Kind::Model(format) => return Ok(format),
        Kind::Unreadable(name) => format!("{name} files cannot be read: export STEP, 3MF or STL"),
        Kind::Archive => return Err(Cause::not_an_archive()),
        Kind::Clutter | Kind::Other => "not a model in any format that can be read".to_owned(),
    };
    Err(Cause::Unsupported(what))
}

fn binary_format(bytes: &[u8], named: Kind) -> Option<Format> {
    match bytes {
        _ if stl::has_binary_length(bytes) => Some(Format::Stl),
        _ if named == Kind::Model(Format::Stl) && stl::has_binary_facet(bytes) => Some(Format::Stl),
        [b'g', b'l', b'T', b'F', _, 0, 0, 0, ..] => Some(Format::Gltf),
        _ if bytes.starts_with(b"Kaydara FBX Binary") => Some(Format::Fbx),
        // The main chunk, then the version or the editor's chunk.
        [0x4D, 0x4D, _, _, _, _, 2, 0, 10, 0, ..] | [0x4D, 0x4D, _, _, _, _, 0x3D, 0x3D, ..] => {
            Some(Format::ThreeDs)
        }
        _ => None,
    }
}

fn text_format(start: &[u8]) -> Option<Format> {
    let has = |needle: &str| find(start, needle.as_bytes()).is_some();
    let mut text = Text::new(start);
    text.skip_to_content();
    let word = { text }.word();
    let first_line = Text::new(start).rest_of_line();
    Some(match word {
        _ if word.eq_ignore_ascii_case(b"ply") => Format::Ply,
        _ if off::keyword_position(word).is_some() && !start.contains(&0) => Format::Off,
        [b'{', ..] if ["\"asset\"", "\"accessors\"", "\"scene"].into_iter().any(has) => {
            Format::Gltf
        }
        [b'<', ..] if has("<COLLADA") => Format::Collada,
        _ if has("ISO-10303-21;") && !has("FILE_SCHEMA(('IFC") => Format::Step,
        _ if has("FBXHeaderExtension:") => Format::Fbx,
        _ if { text }.take(b"solid") && stl::has_facets(start) => Format::Stl,
        _ if first_line.len() == 80 && first_line[72] == b'S' && first_line[79] == b'1' => {
            Format::Iges
        }
        _ if has_obj_vertex(text) => Format::Obj,
        _ => return None,
    })
}

/// Whether a vertex comes before anything that is not an OBJ statement.
fn has_obj_vertex(mut text: Text) -> bool {
    while text.skip_to_content() {
        match text.word() {
            b"v" | b"vn" | b"vt" => return text.float().is_ok(),
            b"mtllib" | b"usemtl" | b"o" | b"g" | b"s" => _ = text.rest_of_line(),
            _ => break,
        }
    }
    false
}
