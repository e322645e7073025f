//! The default scene of a glTF document.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::document::{Document, InstanceAttributes, NodeEntry, entry, split};
use super::primitive::{self, Pose};
use crate::allowance::Allowance;
use crate::error::{Cause, Result};
use crate::limits::check;
use crate::scene::{Node, Scene};
use crate::siblings::Siblings;
use crate::{Format, Model, Unit};

/// A mesh, the skin on it, and the bits of its morph weights.
type PosedMesh = (usize, Option<usize>, Vec<u64>);

struct Builder<'a> {
    buffers: &'a Buffers<'a>,
    /// Its first nodes are the document's, in the same order.
    scene: Scene,
    /// Each node's place in the world, if the scene shows it.
    world: Vec<Option<DAffine3>>,
    shapes: FxHashMap<PosedMesh, Vec<usize>>,
}

pub(crate) fn read(bytes: &[u8], siblings: &Siblings, allowance: &Allowance) -> Result<Model> {
    let (json, chunk) = split(bytes)?;
    let document = Document::parse(&json)?;
    let buffers = Buffers::new(&document, chunk, siblings, allowance);
    let mut scene = Scene { roots: roots(&document)?, ..Scene::default() };
    scene.nodes = document.nodes.iter().map(bare_node).collect();
    let world = world_transforms(&scene)?;
    let mut builder = Builder { buffers: &buffers, scene, world, shapes: FxHashMap::default() };
    for (index, node) in document.nodes.iter().enumerate() {
        if builder.world[index].is_some() && is_visible(node) {
            builder.attach_mesh(index, node)?;
        }
    }
    Ok(Model {
        unit: Some(Unit::METRE),
        ..builder.scene.into_model(Format::Gltf, &allowance.limits)?
    })
}

/// The default scene's nodes or, in a file without scenes, all that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    match &document.scenes {
        Some(scenes) if !scenes.is_empty() => {
            Ok(entry(scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone())
        }
        _ => {
            let children: rustc_hash::FxHashSet<_> =
                document.nodes.iter().flat_map(|n| &n.children).collect();
            Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
        }
    }
}

fn is_visible(node: &NodeEntry) -> bool {
    node.extensions.visibility.as_ref().and_then(|v| v.visible).unwrap_or(true)
}

fn bare_node(node: &NodeEntry) -> Node {
    let transform = match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => placement(node.translation, node.rotation, node.scale),
    };
    let name = node.name.as_ref().map(|name| name.0.as_ref().into()).unwrap_or_default();
    let children = if is_visible(node) { node.children.clone() } else { Vec::new() };
    Node { name, transform, children, ..Node::default() }
}

fn placement(
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    let rotation = rotation
        .and_then(|r| glam::DVec4::from(r).try_normalize())
        .map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.into(),
    )
}

fn world_transforms(scene: &Scene) -> Result<Vec<Option<DAffine3>>> {
    let mut world = vec![None; scene.nodes.len()];
    let mut pending: Vec<_> = scene.roots.iter().map(|&root| (root, DAffine3::IDENTITY)).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = entry(&scene.nodes, index, "node")?;
        if world[index].is_none() {
            let transform = *world[index].insert(parent * node.transform);
            pending.extend(node.children.iter().map(|&child| (child, transform)));
        }
    }
    Ok(world)
}

impl Builder<'_> {
    fn attach_mesh(&mut self, index: usize, node: &NodeEntry) -> Result<()> {
        let Some(mesh) = node.mesh else { return Ok(()) };
        let shapes =
            self.shapes_of(mesh, node).map_err(|cause| cause.inside(&format!("mesh {mesh}")))?;
        let own = &mut self.scene.nodes[index];
        if let Some(name) =
            self.buffers.document.meshes[mesh].name.as_ref().filter(|_| own.name.is_empty())
        {
            own.name = name.0.as_ref().into();
        }
        if node.skin.is_some() {
            // Its joints place a skinned mesh, and its own node does not.
            let name = own.name.clone();
            self.scene.add_root(Node { name, shapes, ..Node::default() });
        } else if let Some(instancing) = &node.extensions.instancing {
            let shared = self.scene.add_node(Node { shapes, ..Node::default() });
            for transform in self.instances(&instancing.attributes)? {
                let instance = self.scene.add_node(Node {
                    transform,
                    children: vec![shared],
                    ..Node::default()
                });
                self.scene.nodes[index].children.push(instance);
            }
        } else {
            own.shapes = shapes;
        }
        Ok(())
    }

    fn shapes_of(&mut self, mesh: usize, node: &NodeEntry) -> Result<Vec<usize>> {
        let entry = entry(&self.buffers.document.meshes, mesh, "mesh")?;
        self.buffers.charge(entry.primitives.len() + entry.weights.len(), size_of::<usize>())?;
        let morph_weights = node.weights.as_ref().unwrap_or(&entry.weights);
        let key = (mesh, node.skin, morph_weights.iter().map(|weight| weight.to_bits()).collect());
        if let Some(shapes) = self.shapes.get(&key) {
            return Ok(shapes.clone());
        }
        let joints = &node.skin.map_or(Ok(Vec::new()), |skin| self.joints(skin))?;
        let mut shapes = Vec::new();
        for primitive in &entry.primitives {
            let shape = primitive::read(self.buffers, primitive, &Pose { morph_weights, joints })?;
            shapes.extend((!shape.triangles.is_empty()).then(|| self.scene.add_shape(shape)));
        }
        Ok(self.shapes.entry(key).or_insert(shapes).clone())
    }

    fn joints(&self, skin: usize) -> Result<Vec<DAffine3>> {
        let skin = entry(&self.buffers.document.skins, skin, "skin")?;
        self.buffers.charge(skin.joints.len(), size_of::<DAffine3>())?;
        let unbinds =
            skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |a| self.buffers.vectors(a, None))?;
        let joint = |(at, &node): (usize, &usize)| {
            let unbind = unbinds.get(at).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
            // A joint outside the scene leaves its vertices as they were bound.
            let world = entry(&self.world, node, "node")?;
            Ok(world.map_or(DAffine3::IDENTITY, |world| world * DAffine3::from_mat4(unbind)))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn instances(&self, attributes: &InstanceAttributes) -> Result<Vec<DAffine3>> {
        let InstanceAttributes { translation, rotation, scale } = *attributes;
        let any = translation.or(rotation).or(scale);
        let any = any.ok_or_else(|| Cause::malformed("an instanced node has no attributes"))?;
        let count = self.buffers.accessor(any)?.count;
        check(
            (self.scene.nodes.len() as u64).saturating_add(count as u64),
            self.buffers.allowance.limits.instances,
            "instances",
        )?;
        let triples = |accessor: Option<usize>| {
            accessor.map_or(Ok(Vec::new()), |a| self.buffers.vectors(a, None))
        };
        let (translations, scales) = (triples(translation)?, triples(scale)?);
        let rotations = rotation.map_or(Ok(Vec::new()), |a| self.buffers.vectors(a, None))?;
        let instance = |at| {
            let translation = translations.get(at).copied().unwrap_or_default();
            placement(translation, rotations.get(at).copied(), scales.get(at).copied())
        };
        Ok((0..count).map(instance).collect())
    }
}
