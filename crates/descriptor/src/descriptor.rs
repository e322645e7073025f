//! The descriptors that an index can hold, behind one interface of byte codes.

use rayon::prelude::*;
use shapeseek_mesh::Mesh;

use crate::code::{self, Basis, Spectrum};
use crate::dbs_plus::{Features, POSES};
use crate::{DescribeError, dbs};

/// A way to turn a mesh into a code of fixed length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Descriptor {
    /// The paper's densities of three silhouettes.
    Dbs,
    /// Densities of outlines and depth, from nine views in each of two poses.
    #[default]
    DbsPlus,
}

impl Descriptor {
    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dbs => "dbs",
            Self::DbsPlus => "dbs-plus",
        }
    }

    /// Names the exact method. Codes can be compared only if their recipes are equal.
    pub fn recipe(self) -> &'static str {
        match self {
            Self::Dbs => "dbs/1",
            Self::DbsPlus => "dbs-plus/2",
        }
    }

    /// The bytes in a code.
    pub fn code_len(self) -> usize {
        match self {
            Self::Dbs => dbs::CODE_LEN,
            Self::DbsPlus => code::CODE_LEN,
        }
    }

    /// Codes nearer than this are taken for copies of one shape.
    pub fn copy_distance(self) -> f32 {
        match self {
            Self::Dbs => 0.02,
            Self::DbsPlus => 0.15,
        }
    }

    /// The code of a mesh, whatever its place, attitude, size and meshing.
    pub fn describe(self, mesh: &Mesh) -> Result<Vec<u8>, DescribeError> {
        match self {
            Self::Dbs => {
                let silhouettes = dbs::Silhouettes::of(mesh)?;
                Ok(dbs::Densities::of(&silhouettes, &dbs::FIXED_TARGETS).encode(dbs::WEIGHTS))
            }
            Self::DbsPlus => {
                let encode = |pose| Basis::shipped().encode(&Spectrum::of(pose));
                let codes: Vec<Vec<u8>> = Features::of(mesh)?.iter().map(encode).collect();
                Ok(codes.concat().repeat(POSES / codes.len()))
            }
        }
    }

    /// Prepares a code for comparing with many.
    pub fn matcher(self, code: &[u8]) -> Matcher {
        Matcher(match self {
            Self::Dbs => Prepared::Dbs(dbs::Matcher::new(code)),
            Self::DbsPlus => Prepared::DbsPlus(code::Matcher::new(code)),
        })
    }

    /// The distance between every two codes, row by row.
    pub fn distance_matrix(self, codes: &[&[u8]]) -> Vec<f32> {
        match self {
            Self::Dbs => {
                codes.par_iter().flat_map_iter(|code| self.matcher(code).distances(codes)).collect()
            }
            Self::DbsPlus => code::distance_matrix(codes),
        }
    }
}

/// One code, prepared for comparing with others of the same descriptor.
#[derive(Clone)]
pub struct Matcher(Prepared);

#[derive(Clone)]
enum Prepared {
    Dbs(dbs::Matcher),
    DbsPlus(code::Matcher),
}

impl Matcher {
    /// The distance to one code.
    pub fn distance(&self, code: &[u8]) -> f32 {
        self.distances(&[code])[0]
    }

    /// The distances to many, which for `dbs-plus` is several times faster than one by one.
    pub fn distances(&self, codes: &[&[u8]]) -> Vec<f32> {
        match &self.0 {
            Prepared::Dbs(matcher) => codes.iter().map(|code| matcher.distance(code)).collect(),
            Prepared::DbsPlus(matcher) => matcher.distances(codes),
        }
    }
}
