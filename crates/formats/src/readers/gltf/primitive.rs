//! A primitive's triangles, morphed and skinned as they are shown at rest.

use glam::{DAffine3, DVec3};

use super::accessor::Chosen;
use super::buffers::Buffers;
use super::document::{Attributes, Primitive};
use super::draco::Decoded;
use crate::error::{Cause, Result, out_of_range};
use crate::surface::Surface;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// How a node bends its mesh.
pub(super) struct Pose<'a> {
    pub morph_weights: &'a [f64],
    /// From the mesh's coordinates to the scene's, for each joint. Empty without a skin.
    pub joints: &'a [DAffine3],
}

/// Where a primitive's attributes come from.
struct Vertices<'a> {
    buffers: &'a Buffers<'a>,
    primitive: &'a Primitive,
    draco: Option<(Decoded, &'a Attributes)>,
    chosen: Chosen<'a>,
}

pub(super) fn read<'a>(
    buffers: &'a Buffers<'a>,
    primitive: &Primitive,
    pose: &Pose,
) -> Result<Surface> {
    let mut surface = Surface::default();
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let (Some(position), TRIANGLES..=FAN) = (primitive.attributes.position, mode) else {
        return Ok(surface);
    };
    let mut vertices = Vertices { buffers, primitive, draco: None, chosen: None };
    let (count, mut corners, chosen) =
        (buffers.accessor(position)?.count, None, std::cell::OnceCell::new());
    if let Some(draco) = &primitive.extensions.draco {
        let decoded = Decoded::from_view(buffers, draco.buffer_view)?;
        surface.triangles = decoded.triangles();
        vertices.draco = Some((decoded, &draco.attributes));
    } else if let Some(indices) = primitive.indices {
        let indices = buffers.indices(indices)?;
        let highest = indices.iter().fold(0, |highest, &index| highest.max(index));
        if highest as usize >= count && !indices.is_empty() {
            return Err(Cause::malformed(out_of_range(highest.into(), count)));
        }
        // Many small primitives may share one large accessor, so each takes only what it uses.
        match indices.len() < count {
            true => vertices.chosen = Some(chosen.get_or_init(|| indices)),
            false => corners = Some(indices),
        }
    }
    let points = vertices.attribute::<3>(|a| a.position)?.unwrap_or_default();
    surface.points = bytemuck::cast_vec(points);

    if vertices.draco.is_none() {
        let mut corners = corners.unwrap_or_else(|| (0..surface.points.len() as u32).collect());
        match mode {
            STRIP => surface.add_strips(&corners),
            FAN => surface.add_fan(&corners),
            _ => {
                corners.truncate(corners.len() / 3 * 3);
                corners.shrink_to_fit();
                surface.triangles = bytemuck::try_cast_vec(corners)
                    .unwrap_or_else(|(_, all)| all.as_chunks().0.to_vec());
            }
        }
    } else {
        surface.check_indices().map_err(Cause::malformed)?;
    }
    vertices.morph(&mut surface.points, pose.morph_weights)?;
    vertices.skin(&mut surface.points, pose.joints)?;
    Ok(surface)
}

impl Vertices<'_> {
    fn attribute<const N: usize>(
        &self,
        which: fn(&Attributes) -> Option<usize>,
    ) -> Result<Option<Vec<[f64; N]>>> {
        let Some(accessor) = which(&self.primitive.attributes) else { return Ok(None) };
        match self.draco.as_ref().and_then(|(decoded, ids)| Some((decoded, which(ids)?))) {
            Some((decoded, id)) => decoded.vectors(self.buffers, id, accessor).map(Some),
            None => self.buffers.vectors(accessor, self.chosen).map(Some),
        }
    }

    fn morph(&self, points: &mut [DVec3], weights: &[f64]) -> Result<()> {
        for (target, &weight) in self.primitive.targets.iter().zip(weights) {
            if let Some(accessor) = target.position.filter(|_| weight != 0.0) {
                let shifts = self.buffers.vectors(accessor, self.chosen)?;
                points
                    .iter_mut()
                    .zip(shifts)
                    .for_each(|(point, shift)| *point += DVec3::from(shift) * weight);
            }
        }
        Ok(())
    }

    fn skin(&self, points: &mut [DVec3], joints: &[DAffine3]) -> Result<()> {
        if joints.is_empty() {
            return Ok(());
        }
        let first = self.attribute::<4>(|a| a.joints_0)?.zip(self.attribute::<4>(|a| a.weights_0)?);
        let second =
            self.attribute::<4>(|a| a.joints_1)?.zip(self.attribute::<4>(|a| a.weights_1)?);
        for (at, point) in points.iter_mut().enumerate() {
            let (mut sum, mut total) = (DVec3::ZERO, 0.0);
            let sets = first.iter().chain(&second).filter_map(|(j, w)| j.get(at).zip(w.get(at)));
            for (&joint, &weight) in sets.flat_map(|(joints, weights)| joints.iter().zip(weights)) {
                if let Some(joint) = joints.get(joint as usize).filter(|_| weight > 0.0) {
                    sum += joint.transform_point3(*point) * weight;
                    total += weight;
                }
            }
            if total > 0.0 {
                *point = sum / total;
            }
        }
        Ok(())
    }
}
