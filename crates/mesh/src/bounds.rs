//! Axis-aligned boxes.

use glam::DVec3;

use crate::mesh::used_vertices;

/// The smallest axis-aligned box around some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The box around `points`. With no points it is inside out.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |b, p| Self { min: b.min.min(p), max: b.max.max(p) })
    }

    /// The box around the finite points that `triangles` use.
    pub(crate) fn of_used(points: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let marked = points.iter().zip(used_vertices(triangles, points.len()));
        Self::around(marked.filter(|(p, used)| *used && p.is_finite()).map(|(&point, _)| point))
    }

    /// The box around this one and `other`.
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether this box comes within `margin` of `other` along every axis.
    pub fn touches(&self, other: &Self, margin: f64) -> bool {
        (self.min - other.max).max(other.min - self.max).max_element() <= margin
    }

    /// Whether `other` lies wholly in this box.
    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The middle of the box.
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// The size along each axis.
    pub fn extents(&self) -> DVec3 {
        self.max - self.min
    }
}
