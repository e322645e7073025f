//! A 3MF's objects, and the scene that its build makes of them.

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::slicer::{Role, Settings};
use crate::error::{Cause, Result};
use crate::scene::{Node, Scene};
use crate::surface::Surface;

/// A model file's number in the package, and an object's id in that file.
pub(super) type Key = (usize, usize);

/// Lengths are millimetres.
#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub solid: Surface,
    pub negative: Option<Surface>,
    pub uses: Vec<Use>,
}

/// A component, or an item of the build.
pub(super) struct Use {
    pub target: Key,
    pub transform: DAffine3,
    pub name: String,
    pub role: Role,
}

impl Object {
    pub fn has_negatives(&self) -> bool {
        self.negative.is_some() || self.uses.iter().any(|used| used.role == Role::Negative)
    }

    pub fn apply(&mut self, settings: &Settings) {
        if !settings.name.is_empty() {
            self.name.clone_from(&settings.name);
        }
        // Two parts can share a mesh, and so an id. Their order then tells them apart.
        let by_id: FxHashMap<_, _> = settings.parts.iter().map(|part| (part.id, part)).collect();
        for (at, used) in self.uses.iter_mut().enumerate() {
            let in_order = settings.parts.get(at).filter(|part| part.id == used.target.1);
            if let Some(part) = in_order.or_else(|| by_id.get(&used.target.1).copied()) {
                (used.name, used.role) = (part.name.clone(), part.role);
            }
        }
        if settings.runs.iter().all(|(_, role)| *role == Role::Solid) {
            return;
        }
        let mut runs: Vec<_> = settings.runs.iter().collect();
        runs.sort_by_key(|(run, _)| *run.start());
        let role_of = |at: usize| {
            let run = runs[..runs.partition_point(|(run, _)| *run.start() <= at)].last();
            run.filter(|(run, _)| run.contains(&at)).map_or(Role::Solid, |(_, role)| *role)
        };
        let all = std::mem::take(&mut self.solid.triangles);
        let with_role =
            |role| (0..all.len()).filter(|&at| role_of(at) == role).map(|at| all[at]).collect();
        self.solid.triangles = with_role(Role::Solid);
        let triangles: Vec<_> = with_role(Role::Negative);
        self.negative =
            (!triangles.is_empty()).then(|| Surface { triangles, ..self.solid.clone() });
    }
}

/// The scene of all that has the `wanted` role. The solid one takes the objects' meshes.
pub(super) fn scene(
    objects: &mut FxHashMap<Key, Object>,
    items: &[Use],
    wanted: Role,
) -> Result<Scene> {
    let mut scene = Scene::default();
    // An object has a node for each role that it is reached in.
    let mut nodes = FxHashMap::default();
    let mut pending = Vec::new();
    let mut link = |scene: &mut Scene, pending: &mut Vec<_>, used: &Use, role: Role| {
        let target = *nodes.entry((used.target, role)).or_insert_with(|| {
            pending.push((used.target, role, scene.nodes.len()));
            scene.add_node(Node::default())
        });
        let node = Node::named(used.name.as_bytes());
        scene.add_node(Node { transform: used.transform, children: vec![target], ..node })
    };
    scene.roots =
        items.iter().map(|item| link(&mut scene, &mut pending, item, Role::Solid)).collect();
    let whole_objects: Vec<_> =
        pending.iter().map(|item| item.2).filter(|_| items.len() > 1).collect();

    while let Some((key, role, index)) = pending.pop() {
        let missing = || Cause::malformed(format!("object {} is used, but does not exist", key.1));
        let object = objects.get_mut(&key).ok_or_else(missing)?;
        let mut node = Node::named(object.name.as_bytes());
        let shape = match (wanted, role) {
            (Role::Solid, _) => Some(std::mem::take(&mut object.solid)),
            (_, Role::Solid) => object.negative.take(),
            _ => Some(object.solid.clone()),
        };
        node.shapes.extend(shape.filter(|s| !s.triangles.is_empty()).map(|s| scene.add_shape(s)));
        for used in
            object.uses.iter().filter(|used| used.role == Role::Solid || used.role == wanted)
        {
            let role = if used.role == Role::Solid { role } else { used.role };
            node.children.push(link(&mut scene, &mut pending, used, role));
        }
        scene.nodes[index] = node;
    }
    whole_objects.into_iter().for_each(|index| scene.nodes[index].is_one_part = true);
    Ok(scene)
}
