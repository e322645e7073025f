//! FBX's models and geometries, and the connections that make a scene of them.
//!
//! Meshes are taken as they were modelled, without skins, blend shapes or animation.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::record::{Record, Value};
use super::transform::{Placement, properties};
use crate::allowance::Allowance;
use crate::error::{Cause, Result};
use crate::scene::{Node, Scene};
use crate::surface::Surface;
use crate::{Format, Model, Unit};

/// Version 7 knows objects by number, and version 6 by name.
#[derive(PartialEq, Eq, Hash)]
enum Id<'a> {
    Number(i64),
    Name(&'a [u8]),
}

#[derive(Clone, Copy)]
enum Object {
    /// Its node, and a child of that which holds its own geometry.
    Model {
        node: usize,
        holder: usize,
    },
    Geometry {
        shape: usize,
    },
}

pub(crate) fn read(bytes: &[u8], allowance: &Allowance) -> Result<Model> {
    let file = Record::parse(bytes)?;
    let Some(listed) = file.child("Objects") else {
        return Err(Cause::malformed("it has no objects: it is cut short, or older than FBX 6"));
    };
    let defaults = model_template(&file)
        .map_or_else(Placement::default, |t| Placement::default().overridden_by(t));
    let (mut scene, mut objects) = (Scene::default(), FxHashMap::default());
    for record in &listed.children {
        let Some(id) = record.values().next().and_then(Id::of) else { continue };
        let shape = read_mesh(record, allowance)?.map(|surface| scene.add_shape(surface));
        if record.name == b"Model" {
            let placement = defaults.overridden_by(record);
            let shapes = shape.into_iter().collect();
            let holder = scene.add_node(Node {
                transform: placement.geometric(),
                shapes,
                ..Node::default()
            });
            let node = Node {
                transform: placement.local(),
                children: vec![holder],
                ..Node::named(name_of(record))
            };
            objects.insert(id, Object::Model { node: scene.add_node(node), holder });
        } else if let Some(shape) = shape {
            objects.insert(id, Object::Geometry { shape });
        }
    }
    let missing = || Cause::malformed("cut short: it has no connections");
    connect(file.child("Connections").ok_or_else(missing)?, &objects, &mut scene);

    let settings = file.child("GlobalSettings").or(listed.child("GlobalSettings"));
    let scale = settings.and_then(|s| properties(s).find(|(name, _)| name == b"UnitScaleFactor"));
    let unit = scale.and_then(|(_, mut centimetres)| Unit::of(10.0 * centimetres.next()?));
    Ok(Model { unit, ..scene.into_model(Format::Fbx, &allowance.limits)? })
}

fn connect(connections: &Record, objects: &FxHashMap<Id, Object>, scene: &mut Scene) {
    for connection in &connections.children {
        let mut values = connection.values();
        let (Some(Value::Bytes(b"OO")), Some(child), Some(parent)) =
            (values.next(), values.next().and_then(Id::of), values.next().and_then(Id::of))
        else {
            continue;
        };
        let is_root =
            matches!(parent, Id::Number(0) | Id::Name(b"Model::Scene" | b"Scene\0\x01Model"));
        match (objects.get(&child), objects.get(&parent)) {
            (Some(&Object::Model { node, .. }), _) if is_root => scene.roots.push(node),
            (Some(&Object::Model { node, .. }), Some(&Object::Model { node: parent, .. })) => {
                scene.nodes[parent].children.push(node);
            }
            (Some(&Object::Geometry { shape }), Some(&Object::Model { holder, .. })) => {
                scene.nodes[holder].shapes.push(shape);
            }
            _ => {}
        }
    }
}

/// The defaults for the properties that a model leaves out.
fn model_template<'a>(file: &'a Record<'a>) -> Option<&'a Record<'a>> {
    let is_for_models = |kind: &&Record| kind.values().next() == Some(Value::Bytes(b"Model"));
    file.child("Definitions")?.children.iter().find(is_for_models)?.child("PropertyTemplate")
}

/// Text has `Model::name`, and binary has `name\0\x01Model`.
fn name_of<'a>(model: &Record<'a>) -> &'a [u8] {
    let written = model.values().find_map(Value::bytes).unwrap_or_default();
    let name = written.split(|&byte| byte == 0).next().unwrap_or_default();
    name.strip_prefix(b"Model::").unwrap_or(name)
}

fn read_mesh(record: &Record, allowance: &Allowance) -> Result<Option<Surface>> {
    let (Some(vertices), Some(faces)) =
        (record.child("Vertices"), record.child("PolygonVertexIndex"))
    else {
        return Ok(None);
    };
    let coordinates = vertices.numbers(allowance, |coordinate| coordinate)?;
    let points = coordinates.as_chunks().0.iter().map(|&point| DVec3::from_array(point)).collect();
    let mut surface = Surface { points, ..Surface::default() };
    let mut corners = faces.numbers(allowance, |index| index as i32 as u32)?;
    surface.triangles.reserve(corners.len() / 3);
    // The last corner of each face has its bits inverted.
    for face in corners.split_inclusive_mut(|&index| (index as i32) < 0) {
        if let Some(last) = face.last_mut().filter(|last| (**last as i32) < 0) {
            *last = !*last;
        }
        surface.add_face(face);
    }
    surface.check_indices().map_err(|what| faces.error(what))?;
    Ok(Some(surface))
}

impl<'a> Id<'a> {
    fn of(value: Value<'a>) -> Option<Self> {
        match value {
            Value::Whole(number) => Some(Self::Number(number)),
            Value::Bytes(name) => Some(Self::Name(name)),
            Value::Real(_) => None,
        }
    }
}
