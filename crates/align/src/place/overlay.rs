//! Two surfaces, and where the first lies on the second.

use glam::{DAffine3, DMat3, Mat3A, Vec3A};

use crate::surface::{Hit, Spot, Surface};

/// A turn (or a mirroring), a uniform scaling and a shift, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub turn: Mat3A,
    pub scale: f32,
    pub shift: Vec3A,
}

impl Placement {
    #[inline]
    pub fn apply(&self, point: Vec3A) -> Vec3A {
        self.turn * point * self.scale + self.shift
    }

    pub fn mirrors(&self) -> bool {
        self.turn.determinant() < 0.0
    }

    /// About how far a point within a radius of the centre lies from where `other` puts it.
    pub fn distance(&self, other: &Self) -> f32 {
        let change = self.turn * self.scale - other.turn * other.scale;
        let axes = [change.x_axis, change.y_axis, change.z_axis];
        axes.map(Vec3A::length).into_iter().fold(self.shift.distance(other.shift), f32::max)
    }

    fn inverse(&self) -> Self {
        let (turn, scale) = (self.turn.transpose(), self.scale.recip());
        Self { turn, scale, shift: turn * self.shift * -scale }
    }
}

/// Which surface of an [`Overlay`] a point belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    From,
    Onto,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::From, Self::Onto];
}

/// One surface laid over another. Distances are in radii of `onto`.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub from: &'a Surface<'a>,
    pub onto: &'a Surface<'a>,
    pub placement: Placement,
}

impl<'a> Overlay<'a> {
    /// Centroid on centroid, with the same spread.
    pub fn centred(from: &'a Surface, onto: &'a Surface) -> Self {
        let scale = onto.spread() / from.spread();
        Self {
            from,
            onto,
            placement: Placement { turn: Mat3A::IDENTITY, scale, shift: Vec3A::ZERO },
        }
    }

    pub fn turned(self, turn: Mat3A) -> Self {
        Self { placement: Placement { turn, ..self.placement }, ..self }
    }

    /// With `from` at the size that its file gives it.
    pub fn true_to_size(self) -> Self {
        let scale = (self.from.size() / self.onto.size()) as f32;
        Self { placement: Placement { scale, ..self.placement }, ..self }
    }

    /// Each surface where its file puts it.
    pub fn as_stored(self) -> Self {
        let units = self.from.millimetres() / self.onto.millimetres();
        let shift = self.onto.localised(self.from.centroid() * units);
        let placement = Placement { turn: Mat3A::IDENTITY, shift, ..self.placement };
        Self { placement, ..self }.true_to_size()
    }

    /// This overlay with the surface on `side` as its `from`.
    pub fn seen_from(self, side: Side) -> Self {
        match side {
            Side::From => self,
            Side::Onto => {
                Self { from: self.onto, onto: self.from, placement: self.placement.inverse() }
            }
        }
    }

    /// A spot of `from`, where it lies over `onto`.
    #[inline]
    pub fn place(&self, spot: &Spot) -> Spot {
        let point = self.placement.apply(spot.point);
        Spot { point, normal: self.placement.turn * spot.normal, ..*spot }
    }

    /// The corners of a triangle of `from`, where they lie over `onto`.
    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3A; 3] {
        let [a, b, c] = self.from.corners(triangle);
        [self.placement.apply(a), self.placement.apply(b), self.placement.apply(c)]
    }

    /// A `free` triangle of `onto` with the corners of one of `from`, to `within` that distance, and
    /// how far apart the two are. Copies mostly keep their order, so a `likely` one is tried first.
    #[inline]
    pub fn twin(
        &self,
        triangle: u32,
        likely: u32,
        within: f32,
        free: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        self.onto.twin(self.corners(triangle), likely, within, free)
    }

    /// Whether a triangle of `from` has a [twin](Self::twin).
    #[inline]
    pub fn has_twin(&self, triangle: u32, within: f32) -> bool {
        self.twin(triangle, triangle, within, |_| true).is_some()
    }

    /// Whether the two have as many triangles, which suggests that they are one tessellation.
    pub fn has_equal_counts(&self) -> bool {
        self.from.triangle_count() == self.onto.triangle_count()
    }

    /// The area of `from`, as placed, over that of `onto`.
    pub fn area_ratio(&self) -> f64 {
        self.from.area() * self.growth().powi(2) / self.onto.area()
    }

    /// The triangle of `onto` nearest to a spot of `from`, if there is one `within` that distance.
    #[inline]
    pub fn nearest(&self, spot: &Spot, within: f32) -> Option<Hit> {
        self.onto.tree().nearest(self.placement.apply(spot.point), within)
    }

    /// How many times larger than its file says `from` has been made.
    pub fn growth(&self) -> f64 {
        f64::from(self.placement.scale) * self.onto.size() / self.from.size()
    }

    /// The placement between the two meshes' own coordinates.
    pub fn transform(&self) -> DAffine3 {
        let Placement { turn, scale, shift } = self.placement;
        let linear =
            DMat3::from_cols_array(&turn.to_cols_array().map(f64::from)) * f64::from(scale);
        let local = DAffine3::from_mat3_translation(linear, shift.as_dvec3());
        self.onto.to_model() * local * self.from.to_model().inverse()
    }
}
