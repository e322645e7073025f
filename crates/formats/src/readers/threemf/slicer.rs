//! What slicers add to a project: names, and which volumes are not printed.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::package::Package;
use crate::error::{Cause, Result};
use crate::xml::{self, Element};

type Objects = FxHashMap<usize, Settings>;
type ReadConfig = fn(&[u8]) -> Result<Objects>;

/// Where each family of slicers keeps its settings. A package may have several.
const CONFIGS: [(&str, ReadConfig); 6] = [
    ("Metadata/PrusaSlicer3_project.json", read_json),
    ("Metadata/Slic3r_model.config", read_xml),
    ("Metadata/SuperSlicer_model.config", read_xml),
    ("Metadata/Prusa_Slicer_model.config", read_xml),
    ("Metadata/Slic3r_PE_model.config", read_xml),
    ("Metadata/model_settings.config", read_xml),
];

/// The types of volume that are not printed, as Prusa's family and Bambu's call them.
const UNPRINTED: [(&str, Role); 8] = [
    ("NegativeVolume", Role::Negative),
    ("negative_part", Role::Negative),
    ("ParameterModifier", Role::Modifier),
    ("modifier_part", Role::Modifier),
    ("SupportBlocker", Role::Modifier),
    ("support_blocker", Role::Modifier),
    ("SupportEnforcer", Role::Modifier),
    ("support_enforcer", Role::Modifier),
];

/// What a volume does in the print.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Solid,
    Negative,
    /// It only changes settings, or where supports go.
    Modifier,
}

/// The settings of one object in the root model file.
#[derive(Default)]
pub(super) struct Settings {
    pub name: String,
    /// Runs of the object's own triangles.
    pub runs: Vec<(RangeInclusive<usize>, Role)>,
    /// The object's components.
    pub parts: Vec<PartSettings>,
}

pub(super) struct PartSettings {
    pub id: usize,
    pub name: String,
    pub role: Role,
}

/// The settings by object id, if a slicer wrote the package.
pub(super) fn read(package: &Package) -> Result<Option<Objects>> {
    let mut objects = package.zip.has_folder("Cura").then(Objects::default);
    for (path, read_config) in CONFIGS {
        let Some(text) = package.text_at(path)? else { continue };
        let mentions = |word: &str| memchr::memmem::find(&text, word.as_bytes()).is_some();
        let objects = objects.get_or_insert_default();
        match read_config(&text) {
            Ok(found) => objects.extend(found),
            Err(cause) if UNPRINTED.iter().any(|(kind, _)| mentions(kind)) => {
                return Err(cause.inside(path));
            }
            // Slicers have left quotes in names unescaped. Only the names are lost by that.
            Err(_) => {}
        }
    }
    Ok(objects)
}

fn read_json(text: &[u8]) -> Result<Objects> {
    #[derive(Deserialize)]
    struct Project {
        objects: Vec<Entry>,
    }
    /// An object or one of its volumes.
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Entry {
        id: usize,
        r#type: String,
        volumes: Vec<Entry>,
    }
    let project: Project = serde_json::from_slice(text).map_err(Cause::malformed)?;
    let part = |volume: &Entry| PartSettings {
        id: volume.id,
        name: String::new(),
        role: role_named(&volume.r#type),
    };
    let settings = |object: &Entry| {
        let parts = object.volumes.iter().map(part).collect();
        (object.id, Settings { parts, ..Settings::default() })
    };
    Ok(project.objects.iter().map(settings).collect())
}

fn read_xml(text: &[u8]) -> Result<Objects> {
    let mut objects = Objects::default();
    for object in xml::parse(text, |_| false)?.all("object") {
        let mut settings = Settings { name: setting(object, "name"), ..Settings::default() };
        for volume in object.all("volume").chain(object.all("part")) {
            let role = role_of(volume);
            if volume.value("firstid").is_some() {
                settings
                    .runs
                    .push((volume.unsigned("firstid")?..=volume.unsigned("lastid")?, role));
            } else {
                let (id, name) = (volume.unsigned("id")?, setting(volume, "name"));
                settings.parts.push(PartSettings { id, name, role });
            }
        }
        objects.insert(object.unsigned("id")?, settings);
    }
    Ok(objects)
}

fn setting(element: &Element, key: &str) -> String {
    let found = element.all("metadata").find(|entry| entry.attribute("key") == key.as_bytes());
    found.map(|entry| entry.label("value")).unwrap_or_default()
}

fn role_of(volume: &Element) -> Role {
    let kinds = [volume.label("subtype"), setting(volume, "volume_type")];
    match kinds.iter().find(|kind| !kind.is_empty()) {
        None if setting(volume, "modifier") == "1" => Role::Modifier,
        kind => role_named(kind.map_or("", String::as_str)),
    }
}

/// As in the slicers, a type that is not known is printed, unless it plainly only marks a region.
fn role_named(kind: &str) -> Role {
    let marks = |word| kind.to_ascii_lowercase().contains(word);
    match UNPRINTED.iter().find(|known| known.0 == kind) {
        Some(&(_, role)) => role,
        None if ["modifier", "seam", "brim"].into_iter().any(marks) => Role::Modifier,
        None => Role::Solid,
    }
}

/// Cura keeps its settings in the object itself: now as metadata, and before that in a list.
pub(super) fn is_cura_modifier(object: &Element) -> bool {
    let groups = object.all("metadatagroup").chain(object.all("settings"));
    groups.flat_map(|group| &group.children).any(|entry| {
        let key = entry.attribute("name").strip_prefix(b"cura:").unwrap_or(entry.attribute("key"));
        matches!(key, b"infill_mesh" | b"cutting_mesh" | b"anti_overhang_mesh" | b"support_mesh")
            && entry.content.rest().trim_ascii().eq_ignore_ascii_case(b"true")
    })
}
