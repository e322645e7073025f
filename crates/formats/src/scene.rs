//! Shapes placed by a tree of nodes, as every scene format has them, and their union as one mesh.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use shapeseek_mesh::{Bounds, Mesh};

use crate::error::{Cause, Result};
use crate::limits::check;
use crate::parts::Object;
use crate::surface::Surface;
use crate::{Format, Limits, Model};

/// A plate may well hold dozens of one detailed figure, so this many do not count as instancing.
const FREE_COPIES: u64 = 50;

/// A node may have several parents, and is then placed once for each.
#[derive(Default)]
pub(crate) struct Scene {
    /// Their indices must be in range.
    pub shapes: Vec<Surface>,
    pub nodes: Vec<Node>,
    pub roots: Vec<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    /// If it is empty, the parent's name serves.
    pub name: Arc<str>,
    pub transform: DAffine3,
    pub shapes: Vec<usize>,
    pub children: Vec<usize>,
    /// Whether all below this node makes one part.
    pub is_one_part: bool,
}

/// What lies below a node, counting every instance.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: u64,
    triangles: u64,
    points: u64,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Measured {
    NotYet,
    InProgress,
    Done(Size),
}

#[derive(Default)]
struct Layout {
    placements: Vec<(usize, DAffine3)>,
    objects: Vec<Object>,
    triangles: usize,
}

impl Node {
    pub fn named(name: &[u8]) -> Self {
        Self { name: String::from_utf8_lossy(name).into(), ..Self::default() }
    }
}

impl Scene {
    pub fn add_shape(&mut self, shape: Surface) -> usize {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    pub fn add_node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn add_root(&mut self, node: Node) {
        let root = self.add_node(node);
        self.roots.push(root);
    }

    /// Places every shape. All limits are checked before anything is copied.
    pub fn into_model(mut self, format: Format, limits: &Limits) -> Result<Model> {
        let size = self.check_size(limits)?;
        self.shapes.iter_mut().try_for_each(|shape| shape.triangulate(limits))?;
        let mut layout = Layout::default();
        for &root in &self.roots {
            self.lay_out(root, DAffine3::IDENTITY, &Arc::default(), false, &mut layout);
        }

        let origin = self.middle(&layout.placements);
        let (mut offsets, mut triangles) = (Vec::new(), Vec::new());
        offsets.try_reserve_exact(size.points as usize)?;
        let is_alone = layout.placements.len() == 1;
        for (shape, mut transform) in layout.placements {
            let (shape, first) = (&mut self.shapes[shape], offsets.len() as u32);
            transform.translation -= origin;
            offsets.extend(shape.points.iter().map(|&p| transform.transform_point3(p).as_vec3()));
            let start = triangles.len();
            if is_alone {
                triangles = std::mem::take(&mut shape.triangles);
            } else {
                triangles.try_reserve_exact(size.triangles as usize - start)?;
                triangles.extend(shape.triangles.iter().map(|t| t.map(|index| first + index)));
            }
            // A reflection would turn the surface inside out.
            if transform.matrix3.determinant() < 0.0 {
                triangles[start..].iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
        }
        drop(self);
        Ok(Model::with_objects(Mesh::new(origin, offsets, triangles)?, format, layout.objects))
    }

    /// Refuses cycles, and scenes that instancing makes too large.
    fn check_size(&self, limits: &Limits) -> Result<Size> {
        let mut measured = vec![Measured::NotYet; self.nodes.len()];
        let size = self.measure(&self.roots, 0, limits, &mut measured)?;
        check(size.nodes, limits.instances, "instances")?;
        let free = |count: fn(&Surface) -> usize| {
            FREE_COPIES * self.shapes.iter().map(count).sum::<usize>() as u64
        };
        let repeated = size.triangles.saturating_sub(free(|shape| shape.triangles.len()));
        check(repeated, limits.repeated_triangles, "triangles from instancing")?;
        let repeated = size.points.saturating_sub(free(|shape| shape.points.len()));
        check(repeated, limits.repeated_triangles, "vertices from instancing")?;
        limits.check_triangles(size.triangles.max(size.points / 3))?;
        Ok(size)
    }

    fn measure(
        &self,
        nodes: &[usize],
        depth: usize,
        limits: &Limits,
        known: &mut [Measured],
    ) -> Result<Size> {
        let mut total = Size::default();
        for &index in nodes {
            let missing = || Cause::malformed(format!("node {index} is used, but does not exist"));
            let node = self.nodes.get(index).ok_or_else(missing)?;
            let size = match known[index] {
                Measured::Done(size) => size,
                Measured::InProgress => {
                    let name = crate::names::escape(node.name.as_bytes());
                    let node =
                        if name.is_empty() { "a node".to_owned() } else { format!("`{name}`") };
                    return Err(Cause::malformed(format!(
                        "a reference cycle: {node} contains itself"
                    )));
                }
                Measured::NotYet => {
                    check(depth as u64 + 1, limits.scene_depth as u64, "levels of nesting")?;
                    known[index] = Measured::InProgress;
                    let mut size = self.measure(&node.children, depth + 1, limits, known)?;
                    for shape in node.shapes.iter().map(|&shape| &self.shapes[shape]) {
                        let (triangles, points) =
                            (shape.triangles.len() as u64, shape.points.len() as u64);
                        size.add(Size { nodes: 0, triangles, points, depth: 0 });
                    }
                    size.nodes = size.nodes.saturating_add(node.shapes.len().max(1) as u64);
                    size.depth += 1;
                    known[index] = Measured::Done(size);
                    size
                }
            };
            check((depth + size.depth) as u64, limits.scene_depth as u64, "levels of nesting")?;
            total.add(size);
        }
        Ok(total)
    }

    fn lay_out(
        &self,
        index: usize,
        parent: DAffine3,
        name: &Arc<str>,
        in_part: bool,
        out: &mut Layout,
    ) {
        let node = &self.nodes[index];
        let transform = parent * node.transform;
        let name = if node.name.is_empty() { name } else { &node.name };
        if !in_part && (node.is_one_part || !node.shapes.is_empty()) {
            out.objects.push(Object { name: name.clone(), first_triangle: out.triangles });
        }
        for &shape in &node.shapes {
            out.placements.push((shape, transform));
            out.triangles += self.shapes[shape].triangles.len();
        }
        for &child in &node.children {
            self.lay_out(child, transform, name, in_part || node.is_one_part, out);
        }
    }

    /// A point amid the placed shapes, judged from a few corners of each.
    fn middle(&self, placements: &[(usize, DAffine3)]) -> DVec3 {
        let samples = placements.iter().flat_map(|(shape, transform)| {
            let Surface { points, triangles, .. } = &self.shapes[*shape];
            let some = triangles.iter().step_by(triangles.len() / 8 + 1);
            some.map(|triangle| transform.transform_point3(points[triangle[0] as usize]))
        });
        let middle = Bounds::around(samples.filter(|point| point.is_finite())).centre();
        if middle.is_finite() { middle } else { DVec3::ZERO }
    }
}

impl Size {
    fn add(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.triangles = self.triangles.saturating_add(other.triangles);
        self.points = self.points.saturating_add(other.points);
        self.depth = self.depth.max(other.depth);
    }
}
