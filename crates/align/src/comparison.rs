//! What comparing two models tells.

use std::fmt;

use glam::{DAffine3, DMat4};
use serde::{Deserialize, Serialize};

/// How two models are related, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// The same bytes. Meshes alone never tell this.
    Identical,
    /// The same surface and size after a rigid move, however it is meshed or stored.
    SameShape,
    /// The same surface at another size.
    Scaled,
    /// A mirror image that no rotation fits. It may be scaled too.
    Mirrored,
    /// They align, but differ somewhere.
    Variant,
    /// One is among the separate bodies of the other.
    Contains,
    /// None of these.
    Different,
}

impl Relation {
    /// Whether one model can stand in for the other, as far as geometry goes.
    pub fn is_copy(self) -> bool {
        self <= Self::SameShape
    }

    /// Whether the surfaces agree everywhere, once scaled and mirrored.
    pub fn is_exact(self) -> bool {
        self <= Self::Mirrored
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a model B stands to a model A. Lengths are in millimetres where B states its unit, and
/// otherwise in its own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Their relation.
    pub relation: Relation,
    /// The size of B over that of A, once stated units are converted.
    pub scale: f64,
    /// Whether [`Self::transform`] mirrors.
    pub mirrored: bool,
    /// The furthest that a point of either aligned surface is from the other. Where one contains
    /// the other, the rest of the larger is left out.
    pub max_deviation: f64,
    /// For a variant, a point at which it is that far, in B's coordinates.
    pub furthest: [f64; 3],
    /// The mean of that distance over both surfaces.
    pub mean_deviation: f64,
    /// The deviation that was accepted anywhere, flat faces included.
    pub tolerance: f64,
    /// Lays A over B, from the coordinates of one file to those of the other. It is serialised as
    /// the four rows of a matrix.
    #[serde(with = "rows")]
    pub transform: DAffine3,
}

impl Comparison {
    /// That of two files with the same bytes.
    pub const IDENTICAL: Self = Self {
        relation: Relation::Identical,
        scale: 1.0,
        mirrored: false,
        max_deviation: 0.0,
        furthest: [0.0; 3],
        mean_deviation: 0.0,
        tolerance: 0.0,
        transform: DAffine3::IDENTITY,
    };

    /// The units, of A and of B, that would explain the scale, if it is that of a usual mix-up.
    pub fn unit_mix_up(&self) -> Option<[&'static str; 2]> {
        let units = [(25.4, "inches"), (10.0, "centimetres"), (1000.0, "metres")];
        let is = |factor: f64| {
            self.relation != Relation::Different && (self.scale / factor - 1.0).abs() < 2e-3
        };
        units.into_iter().find_map(|(factor, unit)| {
            let larger = is(factor).then_some([unit, "millimetres"]);
            larger.or(is(factor.recip()).then_some(["millimetres", unit]))
        })
    }
}

mod rows {
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(transform: &DAffine3, to: S) -> Result<S::Ok, S::Error> {
        DMat4::from(*transform).transpose().to_cols_array_2d().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<DAffine3, D::Error> {
        let rows = <[[f64; 4]; 4]>::deserialize(from)?;
        Ok(DAffine3::from_mat4(DMat4::from_cols_array_2d(&rows).transpose()))
    }
}
