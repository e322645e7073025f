//! The parts of a glTF document that bear on its shape. All else is skipped unread.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::binary::Binary;
use crate::error::{Cause, Place, Result};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document<'a> {
    pub scene: Option<usize>,
    pub scenes: Option<Vec<SceneEntry>>,
    #[serde(borrow)]
    pub nodes: Vec<NodeEntry<'a>>,
    #[serde(borrow)]
    pub meshes: Vec<MeshEntry<'a>>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    #[serde(borrow)]
    pub buffers: Vec<Buffer<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SceneEntry {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeEntry<'a> {
    #[serde(borrow)]
    pub name: Option<Name<'a>>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

/// A string that is only copied if it has escapes.
#[derive(Deserialize)]
pub(super) struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MeshEntry<'a> {
    #[serde(borrow)]
    pub name: Option<Name<'a>>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

/// Accessors, or the ids of attributes in a Draco stream.
#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub position: Option<usize>,
    pub joints_0: Option<usize>,
    pub weights_0: Option<usize>,
    pub joints_1: Option<usize>,
    pub weights_1: Option<usize>,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

/// Also the indices and values of a sparse accessor, which have some of the same fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    pub byte_offset: usize,
    pub component_type: u32,
    pub normalized: bool,
    pub count: usize,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: Accessor,
    pub values: Accessor,
}

/// Also a meshopt stream, which is a view with a few fields more.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub extensions: ViewExtensions,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub ext_meshopt: Option<Box<View>>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub khr_meshopt: Option<Box<View>>,
}

#[derive(Deserialize)]
pub(super) struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Option<Name<'a>>,
}

/// The JSON of a file, and the binary chunk if it is a GLB.
pub(super) fn split(bytes: &[u8]) -> Result<(Cow<'_, str>, &[u8])> {
    let mut chunks = [bytes, &[]];
    if bytes.starts_with(b"glTF") {
        let mut file = Binary::new(bytes, 4);
        let (version, _length) = (file.u32()?, file.u32()?);
        if version != 2 {
            return Err(other_version(version));
        }
        for chunk in &mut chunks {
            if file.rest().len() >= 8 {
                let (length, _kind) = (file.u32()?, file.u32()?);
                *chunk = file.take(length as usize)?;
            }
        }
    }
    // Some writers pad the JSON with zeros.
    let json = &chunks[0][..chunks[0].iter().rposition(|&byte| byte > b' ').map_or(0, |at| at + 1)];
    let json = str::from_utf8(json).map_or_else(|_| String::from_utf8_lossy(json), Cow::from);
    Ok((json, chunks[1]))
}

impl<'a> Document<'a> {
    pub fn parse(json: &'a str) -> Result<Self> {
        serde_json::from_str(json).or_else(|error| {
            let mut value: Value = serde_json::from_str(&without_nan(json)).map_err(bad_json)?;
            // Version 1 has maps where version 2 has lists.
            if value["meshes"].is_object() {
                return Err(other_version(1));
            }
            tidy(&mut value);
            Self::deserialize(value).map_err(|later| match error.is_syntax() {
                true => Cause::malformed(format_args!(
                    "NaN or infinity may stand for a needed number: {later}"
                )),
                false => bad_json(error),
            })
        })
    }
}

/// Python writes `NaN` and `Infinity`, mostly in bounds that are not needed. They become `null`.
fn without_nan(json: &str) -> String {
    let (mut plain, mut is_string) = (String::with_capacity(json.len()), false);
    for piece in json.split_inclusive('"') {
        if is_string {
            plain += piece;
            // A quote after an odd number of backslashes is part of the string.
            is_string = piece.bytes().rev().skip(1).take_while(|&b| b == b'\\').count() % 2 == 1;
        } else {
            let words = ["NaN", "-Infinity", "Infinity"];
            plain += &words.iter().fold(piece.to_owned(), |text, word| text.replace(word, "null"));
            is_string = true;
        }
    }
    plain
}

/// glTF allows `4.0` for a whole number, and some writers put `null` or -1 for what they leave out.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && *field != -1);
            fields.values_mut().for_each(tidy);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| number as u64 as f64 == number) {
                *value = (whole as u64).into();
            }
        }
    }
}

fn bad_json(error: serde_json::Error) -> Cause {
    let message = error.to_string();
    let what = message.split(" at line ").next().unwrap_or_default();
    let kind = if error.is_eof() { "cut short" } else { "bad JSON" };
    Cause::malformed_at(format_args!("{kind}: {what}"), Place::Line(error.line()))
}

fn other_version(version: u32) -> Cause {
    Cause::Unsupported(format!("glTF {version} cannot be read: convert it to glTF 2"))
}

/// The entry of `list` at `index`, which an error calls a `thing`.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, thing: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Cause::malformed(format!("{thing} {index} is used, but does not exist")))
}
