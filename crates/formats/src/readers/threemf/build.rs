//! Reading a 3MF's model files, from the root one on.

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mesh;
use super::objects::{Key, Object, Use, scene};
use super::package::Package;
use super::slicer::{self, Role, Settings};
use crate::allowance::Allowance;
use crate::archive::{Input, Zip};
use crate::error::{Cause, Result};
use crate::names::escape;
use crate::xml::{self, Element};
use crate::{Format, Model, Unit};

const LATTICE: &str = "its beam lattices are left out";
const SLICED: &str =
    "a sliced print job, with G-code but no model: use the project that it came from";

#[derive(Default)]
struct Loader {
    root: usize,
    settings: FxHashMap<usize, Settings>,
    objects: FxHashMap<Key, Object>,
    /// The model files met so far, and those of them still to read, with their paths.
    met: FxHashSet<usize>,
    pending: Vec<(usize, Vec<u8>)>,
    has_colours: bool,
    lattices: usize,
}

pub(crate) fn read(input: Input, allowance: &Allowance) -> Result<Model> {
    let package = &Package { zip: Zip::open(input)?, allowance };
    let (path, settings) = (package.root_path()?, slicer::read(package)?);
    let is_project = settings.is_some();
    let mut loader = Loader { settings: settings.unwrap_or_default(), ..Loader::default() };
    loader.root = loader.meet(package, path)?;
    let mut items = Vec::new();
    while let Some((file, path)) = loader.pending.pop() {
        let read = loader.read_file(package, file, &package.text(file)?);
        items.extend(read.map_err(|cause| cause.inside(&escape(&path)))?);
    }

    if items.is_empty() && package.zip.has_extension("gcode") {
        return Err(Cause::Unsupported(SLICED.to_owned()));
    }

    let Loader { mut objects, has_colours, lattices, .. } = loader;
    let has_negatives = objects.values().any(Object::has_negatives);
    let mut build =
        |role| scene(&mut objects, &items, role)?.into_model(Format::ThreeMf, &allowance.limits);
    let negatives = match has_negatives.then(|| build(Role::Negative)) {
        None | Some(Err(Cause::NoSurface)) => None,
        Some(model) => Some(model?.mesh),
    };
    Ok(Model {
        unit: Some(Unit::MILLIMETRE),
        is_master: is_project || has_colours,
        negatives,
        lost_faces: lattices,
        loss: (lattices > 0).then(|| LATTICE.to_owned()),
        ..build(Role::Solid)?
    })
}

impl Loader {
    /// The number of the model file at `path`, which is read later if it is new.
    fn meet(&mut self, package: &Package, path: Vec<u8>) -> Result<usize> {
        let file = package.require(&path)?;
        if self.met.insert(file) {
            self.pending.push((file, path));
        }
        Ok(file)
    }

    /// Stores a model file's objects, and returns the items of the build if it is the root.
    fn read_file(&mut self, package: &Package, file: usize, text: &[u8]) -> Result<Vec<Use>> {
        let model = xml::parse(text, is_bulk)?;
        let scale = match &model.attribute("unit").trim_ascii().to_ascii_lowercase()[..] {
            b"" | b"millimeter" | b"millimetre" | b"mm" => 1.0,
            b"micron" => 1e-3,
            b"centimeter" | b"centimetre" => 10.0,
            b"inch" => 25.4,
            b"foot" => 304.8,
            b"meter" | b"metre" => 1e3,
            other => return Err(model.error(format_args!("unknown unit `{}`", escape(other)))),
        };
        for resource in model.all("resources").flat_map(|resources| &resources.children) {
            self.has_colours |= matches!(resource.name, b"colorgroup" | b"texture2dgroup");
            if resource.name == b"object" {
                let key = (file, resource.unsigned("id")?);
                let object = self.read_object(package, resource, key, scale)?;
                self.objects.insert(key, object);
            }
        }
        let build = model.all("build").filter(|_| file == self.root);
        let mut items: Vec<_> = build.flat_map(|build| build.all("item")).collect();
        let is_printed = |item: &&Element| !matches!(item.attribute("printable"), b"0" | b"false");
        if items.iter().any(is_printed) {
            items.retain(is_printed);
        }
        items.into_iter().map(|item| self.read_use(package, item, file, scale)).collect()
    }

    fn read_object(
        &mut self,
        package: &Package,
        element: &Element,
        (file, id): Key,
        scale: f64,
    ) -> Result<Object> {
        let mut object = Object { name: element.label("name"), ..Object::default() };
        if slicer::is_cura_modifier(element) {
            return Ok(object);
        }
        for child in &element.children {
            match child.name {
                b"mesh" | b"displacementmesh" => {
                    object.solid = mesh::read(child)?;
                    self.lattices += child.all("beamlattice").count();
                }
                b"components" => {
                    let uses =
                        child.all("component").map(|c| self.read_use(package, c, file, scale));
                    object.uses = uses.collect::<Result<_>>()?;
                }
                b"booleanshape" => {
                    let is_union = matches!(child.attribute("operation"), b"" | b"union");
                    let role = if is_union { Role::Solid } else { Role::Negative };
                    object.uses.push(self.read_use(package, child, file, scale)?);
                    for operand in child.all("boolean") {
                        object
                            .uses
                            .push(Use { role, ..self.read_use(package, operand, file, scale)? });
                    }
                }
                _ => {}
            }
        }
        if scale != 1.0 {
            object.solid.points.iter_mut().for_each(|point| *point *= scale);
        }
        if let Some(settings) = self.settings.get(&id).filter(|_| file == self.root) {
            object.apply(settings);
        }
        Ok(object)
    }

    fn read_use(
        &mut self,
        package: &Package,
        element: &Element,
        mut file: usize,
        scale: f64,
    ) -> Result<Use> {
        let path = element.label("path").into_bytes();
        if !path.is_empty() {
            file = self.meet(package, path)?;
        }
        let mut transform = match element.value("transform").filter(|text| !text.is_done()) {
            Some(mut text) => DAffine3::from_cols_array(&text.floats()?),
            None => DAffine3::IDENTITY,
        };
        transform.translation *= DVec3::splat(scale);
        let target = (file, element.unsigned("objectid")?);
        Ok(Use { target, transform, name: String::new(), role: Role::Solid })
    }
}

/// Elements that are long and read apart, or not needed. Writers put any text in `metadata`.
fn is_bulk(name: &[u8]) -> bool {
    matches!(
        name,
        b"metadata"
            | b"vertices"
            | b"triangles"
            | b"beamlattice"
            | b"slicestack"
            | b"colorgroup"
            | b"texture2dgroup"
            | b"multiproperties"
    )
}
