//! Finding the models that other files depend on, and would break or be of no use without.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Sides;
use super::shapes::on_disk;
use crate::formats::{Kind, classify};
use crate::home::real_path;
use crate::{Format, Library, Model, Result, paths};

/// Text files that bring in models by name: those of OpenSCAD, robots and simulators, and KiCad.
const SCRIPTS: &[&str] =
    &["scad", "urdf", "xacro", "sdf", "mjcf", "xml", "world", "kicad_mod", "kicad_pcb"];
const LARGEST_SCRIPT: u64 = 32 << 20;

const IMAGES: &[&str] =
    &["png", "jpg", "jpeg", "tga", "tif", "tiff", "bmp", "dds", "exr", "webp", "ktx2"];

/// What depends on the files of a library. Paths are absolute.
#[derive(Default)]
pub struct Dependants {
    /// The targets of links, the parts of assemblies, and the first volumes of archives.
    needed: FxHashSet<PathBuf>,
    /// The file names in scripts, in lower case, with the folders that they may mean a file under.
    named: FxHashMap<String, FxHashSet<PathBuf>>,
    /// The folders with `.mtl` files.
    with_materials: FxHashSet<PathBuf>,
    /// The folders with images, in them or one level down.
    with_images: FxHashSet<PathBuf>,
}

impl Dependants {
    pub fn find(sides: &Sides) -> Result<Self> {
        let (mut found, ours) = (Self::default(), sides.library.place());
        let outer = sides.other.iter().map(|(it, _)| it).find(|it| ours.starts_with(it.place()));
        for library in [&sides.library].into_iter().chain(outer) {
            for (file, sibling) in library.snapshot()?.siblings()? {
                let [file, sibling] =
                    [file, sibling].map(|path| library.root().join(paths::from_bytes(&path)));
                // The siblings of an archive are its later volumes, which are nothing without it.
                let is_archive = classify(&file) == Kind::Archive;
                found.needed.insert(if is_archive { file } else { real_path(&sibling) });
            }
        }
        let mut depth = vec![outer.map_or(ours, Library::place).to_owned()];
        while !depth.is_empty() {
            let lists: Vec<_> = depth.par_iter().flat_map_iter(|folder| listed(folder)).collect();
            depth.clear();
            for (path, file_type) in lists {
                if file_type.is_dir() {
                    depth.push(path);
                } else if file_type.is_symlink() {
                    found.needed.insert(real_path(&path));
                } else if file_type.is_file() {
                    found.take_in(&path);
                }
            }
        }
        Ok(found)
    }

    fn take_in(&mut self, path: &Path) {
        let extension = extension(path);
        let folders = || path.ancestors().skip(1).take(2).map(Path::to_owned);
        if extension == "mtl" {
            self.with_materials.extend(folders().next());
        } else if IMAGES.contains(&&*extension) {
            self.with_images.extend(folders());
        } else if SCRIPTS.contains(&&*extension)
            && path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_SCRIPT)
        {
            let text = fs::read(path).unwrap_or_default();
            let words = text.split(|byte| b"\"'<>/\\\n".contains(byte)).map(|it| it.to_str_lossy());
            for name in words.filter(|word| matches!(classify(word.trim()), Kind::Model(_))) {
                // `urdf/arm.urdf` may mean `meshes/link.stl`.
                self.named.entry(name.trim().to_lowercase()).or_default().extend(folders().last());
            }
        }
    }

    /// Whether any depends on the file that holds `model`.
    pub fn need(&self, library: &Library, model: &Model) -> bool {
        let path = on_disk(library, model).file;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_in =
            |folders: &FxHashSet<PathBuf>| path.parent().is_some_and(|it| folders.contains(it));
        let is_textured = match model.format {
            _ if model.location.member.is_some() || extension(&path) == "glb" => false,
            Format::Obj => is_in(&self.with_materials),
            Format::Gltf | Format::Collada | Format::Fbx | Format::ThreeDs => {
                is_in(&self.with_images)
            }
            _ => false,
        };
        let reaches = |folders: &FxHashSet<_>| path.ancestors().any(|it| folders.contains(it));
        is_textured
            || self.needed.contains(&path)
            || self.named.get(&name).is_some_and(reaches)
            || is_rar_volume(&path, &name)
    }
}

/// What is in `folder`, but for clutter and plain models.
fn listed(folder: &Path) -> Vec<(PathBuf, fs::FileType)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted =
        entries.filter_map(|entry| match (classify(entry.file_name()), entry.file_type().ok()?) {
            (Kind::Clutter, _) => None,
            (Kind::Model(_), file_type) if file_type.is_file() => None,
            (_, file_type) => Some((entry.path(), file_type)),
        });
    wanted.collect()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `path` is one of a set, as `a.part2.rar` is, or `a.rar` beside `a.r00`.
fn is_rar_volume(path: &Path, lower_case_name: &str) -> bool {
    lower_case_name.strip_suffix(".rar").is_some_and(|stem| {
        let is_numbered = stem.rsplit_once(".part").is_some_and(|(_, n)| n.parse::<u32>().is_ok());
        is_numbered || ["r00", "R00"].iter().any(|next| path.with_extension(next).exists())
    })
}
