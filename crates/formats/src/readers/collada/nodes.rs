//! The visual scene of a COLLADA document.

use glam::{DAffine3, DMat3, DMat4, DVec3};
use rustc_hash::FxHashMap;

use super::geometry;
use crate::error::Result;
use crate::names::escape;
use crate::scene::{Node, Scene};
use crate::xml::{self, Element};
use crate::{Cause, Format, Limits, Model, Unit};

struct Builder<'a> {
    /// Elements by their kind and id, since writers reuse an id for a node and its geometry.
    by_id: FxHashMap<(&'a [u8], &'a [u8]), &'a Element<'a>>,
    scene: Scene,
    /// Nodes and shapes by where their element starts in the file.
    known: FxHashMap<usize, usize>,
    pending: Vec<(&'a Element<'a>, usize)>,
}

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    let root = xml::parse(bytes, is_bulk)?;
    if root.name != b"COLLADA" {
        return Err(root.error("not a COLLADA file"));
    }
    let (by_id, known) = (FxHashMap::default(), FxHashMap::default());
    let mut builder = Builder { by_id, scene: Scene::default(), known, pending: Vec::new() };
    root.children.iter().for_each(|library| builder.index(library));

    let chosen = root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
    let first = || root.child("library_visual_scenes")?.child("visual_scene");
    match chosen.and_then(|chosen| builder.find("visual_scene", chosen, "url").ok()).or_else(first)
    {
        Some(scene) => builder.scene.roots = vec![builder.node(scene)],
        // A file that is only a library shows each of its geometries once.
        None => {
            for geometry in
                root.all("library_geometries").flat_map(|library| library.all("geometry"))
            {
                let shapes = vec![builder.shape(geometry)?];
                builder.scene.add_root(Node { shapes, ..named(geometry) });
            }
        }
    }
    while let Some((element, index)) = builder.pending.pop() {
        builder.scene.nodes[index] = builder.read_node(element)?;
    }

    let metres = root.child("asset").and_then(|asset| asset.child("unit")?.value("meter"));
    let unit = metres.and_then(|mut metres| Unit::of(1000.0 * metres.float().ok()?));
    Ok(Model { unit, ..builder.scene.into_model(Format::Collada, limits)? })
}

impl<'a> Builder<'a> {
    fn index(&mut self, parent: &'a Element<'a>) {
        for child in &parent.children {
            if matches!(child.name, b"node" | b"geometry" | b"controller" | b"visual_scene") {
                self.by_id.entry((child.name, child.attribute("id"))).or_insert(child);
                self.index(child);
            }
        }
    }

    /// The element of some `kind` that an attribute of `from` points at.
    fn find(&self, kind: &'a str, from: &Element<'a>, attribute: &str) -> Result<&'a Element<'a>> {
        let url = from.attribute(attribute);
        let found = self.by_id.get(&(kind.as_bytes(), url.strip_prefix(b"#").unwrap_or(url)));
        found.copied().ok_or_else(|| match url.iter().position(|&byte| byte == b'#') {
            Some(1..) => Cause::Unsupported(format!(
                "it refers to another file, `{}`, which is not followed",
                escape(url)
            )),
            _ => from.error(format_args!("{kind} `{}` is used, but does not exist", escape(url))),
        })
    }

    /// The number of a node, which is read later if it is new.
    fn node(&mut self, element: &'a Element<'a>) -> usize {
        *self.known.entry(element.content.at).or_insert_with(|| {
            self.pending.push((element, self.scene.nodes.len()));
            self.scene.add_node(Node::default())
        })
    }

    fn shape(&mut self, geometry: &Element) -> Result<usize> {
        if let Some(&shape) = self.known.get(&geometry.content.at) {
            return Ok(shape);
        }
        let shape = self.scene.add_shape(geometry::read(geometry)?);
        self.known.insert(geometry.content.at, shape);
        Ok(shape)
    }

    fn read_node(&mut self, element: &'a Element<'a>) -> Result<Node> {
        let mut node = if element.name == b"node" { named(element) } else { Node::default() };
        for child in &element.children {
            match child.name {
                b"node" => node.children.push(self.node(child)),
                b"instance_node" => node.children.push(self.node(self.find("node", child, "url")?)),
                b"instance_geometry" => {
                    node.shapes.push(self.shape(self.find("geometry", child, "url")?)?)
                }
                b"instance_controller" => node.shapes.push(self.shape(self.controlled(child)?)?),
                _ => node.transform *= transform_of(child)?,
            }
        }
        Ok(node)
    }

    /// The geometry under a skin, a morph, or a skin over a morph. It is taken as it was modelled.
    fn controlled(&self, instance: &Element<'a>) -> Result<&'a Element<'a>> {
        let source = |controller: &'a Element<'a>| {
            let found = controller.child("skin").or(controller.child("morph"));
            found.ok_or_else(|| controller.error("a controller has neither skin nor morph"))
        };
        let outer = source(self.find("controller", instance, "url")?)?;
        let inner = self.find("controller", outer, "source").and_then(source).unwrap_or(outer);
        self.find("geometry", inner, "source")
    }
}

fn named(element: &Element) -> Node {
    let name = if element.attribute("name").is_empty() { "id" } else { "name" };
    Node::named(element.label(name).as_bytes())
}

/// The identity, for an element that is no transform.
fn transform_of(element: &Element) -> Result<DAffine3> {
    let text = &mut { element.content };
    let mut vector = || text.floats().map(DVec3::from);
    Ok(match element.name {
        b"translate" => DAffine3::from_translation(vector()?),
        b"scale" => DAffine3::from_scale(vector()?),
        b"lookat" => {
            let (eye, target, up) = (vector()?, vector()?, vector()?);
            let back = (eye - target).normalize();
            let right = up.cross(back).normalize();
            DAffine3::from_mat3_translation(DMat3::from_cols(right, back.cross(right), back), eye)
        }
        b"rotate" => {
            let (axis, [degrees]) = (vector()?.try_normalize(), text.floats()?);
            axis.map_or(DAffine3::IDENTITY, |axis| {
                DAffine3::from_axis_angle(axis, degrees.to_radians())
            })
        }
        b"matrix" => DAffine3::from_mat4(DMat4::from_cols_array(&text.floats()?).transpose()),
        _ => DAffine3::IDENTITY,
    })
}

/// Libraries that have no bearing on the shape.
fn is_bulk(name: &[u8]) -> bool {
    let library = name.strip_prefix(b"library_");
    library.is_some_and(|of| {
        !matches!(of, b"geometries" | b"nodes" | b"controllers" | b"visual_scenes")
    })
}
