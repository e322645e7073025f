//! What a file's name says that it is.

use std::path::Path;

use crate::Format;

/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A model, perhaps compressed. Its content has the last word on the format.
    Model(Format),
    /// An archive, which may hold models.
    Archive,
    /// A file or folder that a system or tool left behind. Nothing in it is a user's model.
    Clutter,
    /// A model in the named format, which cannot be read.
    Unreadable(&'static str),
    /// Anything else.
    Other,
}

const ARCHIVES: &[&str] =
    &["zip", "zipx", "7z", "tar", "rar", "tgz", "txz", "tbz", "tbz2", "tzst", "zae", "kmz"];

const COMPRESSIONS: &[&str] = &["gz", "xz", "bz2", "zst"];

/// Ends the name of the first piece of an archive that was cut into volumes.
const FIRST_VOLUME: &str = ".001";

const CLUTTER: &[&str] = &[
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "@eaDir",
    ".git",
    ".hg",
    ".svn",
    ".AppleDouble",
    ".Spotlight-V100",
    ".fseventsd",
    ".Trash",
    ".Trashes",
    ".@__thumb",
    "@Recycle",
    "@Recently-Snapshot",
    ".recycle",
    ".snapshot",
    ".zfs",
    ".stversions",
    ".dropbox.cache",
    "#recycle",
    "#snapshot",
    "$RECYCLE.BIN",
    "System Volume Information",
];

const UNREADABLE: &[(&str, &[&str])] = &[
    ("SolidWorks", &["sldprt", "sldasm"]),
    ("Blender", &["blend"]),
    ("Fusion", &["f3d", "f3z"]),
    ("Inventor", &["ipt", "iam"]),
    ("CATIA", &["catpart", "catproduct", "3dxml"]),
    ("Creo or NX", &["prt"]),
    ("Solid Edge", &["psm"]),
    ("123D Design", &["123dx"]),
    ("Revit", &["rvt", "rfa"]),
    ("OpenCASCADE BREP", &["brep"]),
    ("Parasolid", &["x_t", "x_b"]),
    ("ACIS", &["sat", "sab"]),
    ("JT", &["jt"]),
    ("FreeCAD", &["fcstd"]),
    ("OpenSCAD", &["scad"]),
    ("Rhino", &["3dm"]),
    ("SketchUp", &["skp"]),
    ("AutoCAD", &["dwg"]),
    ("Shapr3D", &["shapr"]),
    ("3ds Max", &["max"]),
    ("Maya", &["ma", "mb"]),
    ("Cinema 4D", &["c4d"]),
    ("ZBrush", &["ztl", "zpr"]),
    ("LightWave", &["lwo"]),
    ("USD", &["usd", "usda", "usdc", "usdz"]),
    ("Alembic", &["abc"]),
    ("VRML or X3D", &["wrl", "vrml", "x3d"]),
    ("Draco", &["drc"]),
    ("VTK", &["vtk", "vtp"]),
    ("AMF", &["amf"]),
    ("IFC", &["ifc"]),
    ("Lychee", &["lys"]),
    ("Chitubox", &["chitubox"]),
];

/// What the last component of `path` names. The disk is not touched.
pub fn classify(path: impl AsRef<Path>) -> Kind {
    path.as_ref().file_name().map_or(Kind::Other, |name| Kind::of_name(name.as_encoded_bytes()))
}

pub(crate) fn is_first_volume(archive: &Path) -> bool {
    archive.as_os_str().as_encoded_bytes().ends_with(FIRST_VOLUME.as_bytes())
}

impl Kind {
    /// Roughly the most memory that reading a file of this kind and `size` takes.
    ///
    /// An archive is streamed, so ask again of each [`Member`](crate::Member).
    pub fn memory_needed(self, size: u64) -> u64 {
        match self {
            Self::Model(format) => format.memory_needed(size),
            Self::Archive => size.min(64 << 20),
            Self::Clutter | Self::Unreadable(_) | Self::Other => 0,
        }
    }

    /// The kind of a path inside an archive, where a folder of clutter taints all below it.
    pub(crate) fn of_member(path: &str) -> Self {
        let mut kinds = path.rsplit('/').map(|name| Self::of_name(name.as_bytes()));
        let kind = kinds.next().unwrap_or(Self::Other);
        if kinds.any(|folder| folder == Self::Clutter) { Self::Clutter } else { kind }
    }

    pub(crate) fn of_name(name: &[u8]) -> Self {
        // `~$` starts the lock files of SolidWorks.
        let has_mark = ["._", ".Trash-", "~$"].iter().any(|mark| name.starts_with(mark.as_bytes()));
        if has_mark || is_any(name, CLUTTER) {
            return Self::Clutter;
        }
        let whole = name.strip_suffix(FIRST_VOLUME.as_bytes());
        let (mut stem, mut extension) = split_extension(whole.unwrap_or(name));
        if is_any(extension, COMPRESSIONS) {
            (stem, extension) = split_extension(stem);
        }
        let is_rar_volume = matches!(extension, [b'r' | b'R', b'0'..=b'9', b'0'..=b'9']);
        if is_rar_volume || is_any(extension, ARCHIVES) {
            return Self::Archive;
        } else if whole.is_some() {
            return Self::Other;
        }
        // Creo numbers each save, as in `bracket.prt.3`.
        if !extension.is_empty() && extension.iter().all(u8::is_ascii_digit) {
            extension =
                Some(split_extension(stem).1).filter(|e| is_any(e, &["prt"])).unwrap_or(b"");
        }
        if let Some(format) = Format::from_extension(extension) {
            Self::Model(format)
        } else {
            let known = UNREADABLE.iter().find(|(_, extensions)| is_any(extension, extensions));
            known.map_or(Self::Other, |(name, _)| Self::Unreadable(name))
        }
    }
}

fn split_extension(name: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'.', name).map_or((name, b""), |dot| (&name[..dot], &name[dot + 1..]))
}

fn is_any(extension: &[u8], known: &[&str]) -> bool {
    known.iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
}
