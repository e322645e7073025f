//! The model formats that can be read.

use std::fmt;
use std::str::FromStr;

/// A model format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    /// STL, text or binary.
    Stl,
    /// Wavefront OBJ.
    Obj,
    /// Geomview's Object File Format.
    Off,
    /// Stanford PLY, text or binary.
    Ply,
    /// The 3D Manufacturing Format, slicer projects included.
    ThreeMf,
    /// glTF 2, as JSON or GLB.
    Gltf,
    /// Autodesk FBX, text or binary.
    Fbx,
    /// COLLADA.
    Collada,
    /// 3D Studio.
    ThreeDs,
    /// STEP.
    Step,
    /// IGES.
    Iges,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 11] = [
        Self::Stl,
        Self::Obj,
        Self::Off,
        Self::Ply,
        Self::ThreeMf,
        Self::Gltf,
        Self::Fbx,
        Self::Collada,
        Self::ThreeDs,
        Self::Step,
        Self::Iges,
    ];

    /// The name for flags, JSON and the index: the usual extension.
    pub fn name(self) -> &'static str {
        self.extensions()[0]
    }

    /// The extensions of this format's files, in lower case.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Stl => &["stl", "stla", "stlb"],
            Self::Obj => &["obj"],
            Self::Off => &["off"],
            Self::Ply => &["ply"],
            Self::ThreeMf => &["3mf"],
            Self::Gltf => &["gltf", "glb", "vrm"],
            Self::Fbx => &["fbx"],
            Self::Collada => &["dae"],
            Self::ThreeDs => &["3ds"],
            Self::Step => &["step", "stp", "stpz", "p21"],
            Self::Iges => &["iges", "igs"],
        }
    }

    /// Rises whenever this format's reader may give another result for the same bytes.
    pub fn reader_version(self) -> u32 {
        const MESH_READERS: u32 = 2;
        match self {
            Self::Step | Self::Iges => MESH_READERS + shapeseek_step::VERSION,
            _ => MESH_READERS,
        }
    }

    /// Roughly the most memory that reading `size` bytes of this format takes, the bytes included.
    pub fn memory_needed(self, size: u64) -> u64 {
        let factor = match self {
            Self::Stl | Self::Iges => 3,
            Self::Obj | Self::Off | Self::Collada => 4,
            Self::Ply | Self::ThreeDs => 5,
            Self::Gltf | Self::Fbx | Self::Step => 10,
            Self::ThreeMf => 16,
        };
        size.saturating_mul(factor)
    }

    pub(crate) fn from_extension(extension: &[u8]) -> Option<Self> {
        let is_it = |known: &&str| extension.eq_ignore_ascii_case(known.as_bytes());
        Self::ALL.into_iter().find(|format| format.extensions().iter().any(is_it))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    /// Takes any of a format's extensions, in either case, with or without the dot.
    fn from_str(name: &str) -> Result<Self, String> {
        let name = if name.eq_ignore_ascii_case("collada") { "dae" } else { name };
        Self::from_extension(name.trim_start_matches('.').as_bytes()).ok_or_else(|| {
            format!("`{name}` is not one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}
