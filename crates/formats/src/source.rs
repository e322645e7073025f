//! A model's bytes, fetched but not yet read.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use crate::allowance::Allowance;
use crate::archive::{Archive, Compression, Input, Walk};
use crate::bytes::Bytes;
use crate::error::{Cause, Result, without_panic};
use crate::readers::{cad, collada, fbx, gltf, obj, off, ply, stl, threeds, threemf};
use crate::siblings::{Home, Siblings};
use crate::text::decoded;
use crate::{Address, Error, Format, Kind, Member, Model, Reader, sniff};

/// A model's bytes, which can be hashed, and sent to another thread to be read.
pub struct Source {
    address: Address,
    format: Format,
    bytes: Arc<Bytes>,
    siblings: Siblings,
    /// The allowance of the archive that it came from.
    outer: Option<Arc<Allowance>>,
}

/// All that a model is read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    /// BLAKE3 of the model's bytes and those of every file that it refers to.
    pub hash: [u8; 32],
    /// The other files on disk that it refers to, whether or not they exist.
    pub siblings: Vec<PathBuf>,
}

impl Source {
    /// Unwraps `bytes` down to a model, and finds its format.
    pub(crate) fn new(
        reader: &Reader,
        address: Address,
        bytes: impl Into<Arc<Bytes>>,
        home: Home,
    ) -> Result<Self> {
        let (mut bytes, mut format) = (bytes.into(), None);
        let outer = match &home {
            Home::Archive(shelf, _) => Some(shelf.allowance.clone()),
            _ => None,
        };
        if !stl::has_binary_length(&bytes) {
            match Archive::open(Input::memory(bytes.clone()), address.kind())? {
                Some(archive) if archive.is_package(address.kind()) => {
                    format = Some(Format::ThreeMf)
                }
                Some(archive)
                    if address.member.is_none() || address.kind() == Kind::Model(Format::Step) =>
                {
                    return Self::only_model_in(reader, &archive, &address, outer);
                }
                Some(_) => return Err(Cause::NoSuchModel("an archive, not a model".to_owned())),
                None => {
                    if let Some(compression) = Compression::of(&bytes) {
                        let own = Allowance::new(&reader.limits, bytes.len() as u64);
                        let allowance = outer.as_deref().unwrap_or(&own);
                        bytes = Arc::new(compression.unpack(&bytes, allowance)?.into());
                    }
                }
            }
        }
        let format = format.map_or_else(|| sniff::format_of(&bytes, address.kind()), Ok)?;
        // A nested archive is kept in memory only for models that may need more from it.
        let home = if matches!(format, Format::Gltf | Format::Step) { home } else { Home::Nowhere };
        Ok(Self { address, format, bytes, siblings: Siblings::new(reader, home), outer })
    }

    /// The one model in `archive`, under the archive's own `address`.
    pub(crate) fn only_model_in(
        reader: &Reader,
        archive: &Archive,
        address: &Address,
        outer: Option<Arc<Allowance>>,
    ) -> Result<Self> {
        let (mut first, mut second) = (None, None);
        let visit = &mut |member: Result<Member, Error>| {
            match member {
                Ok(member) if !matches!(member.kind, Kind::Model(_)) => {}
                Ok(member) if first.is_some() => second = Some(member.address),
                _ if first.is_some() => {}
                member => first = Some(member.and_then(Member::load)),
            }
            if second.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let allowance =
            &outer.unwrap_or_else(|| Arc::new(Allowance::new(&reader.limits, archive.size())));
        let depth = address.member.as_ref().map_or(0, |path| 1 + path.matches('!').count());
        _ = Walk { reader, allowance, visit }.run(archive, address, depth)?;
        match (first, second) {
            (None, _) => Err(Cause::NoSuchModel("an archive with no model in it".to_owned())),
            (_, Some(other)) => Err(Cause::NoSuchModel(format!(
                "an archive of several models: name one, such as {other}"
            ))),
            (Some(source), None) => {
                Ok(Self { address: address.clone(), ..source.map_err(|e| e.cause)? })
            }
        }
    }

    /// Where the bytes came from.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The format that the content has.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The model's bytes, unpacked.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Roughly the most memory that [`Self::read`] takes.
    pub fn memory_needed(&self) -> u64 {
        self.format.memory_needed(self.bytes.len() as u64)
    }

    /// Hashes the model without reading its geometry.
    pub fn content(&self) -> Content {
        // A file too damaged to list its references will say so when it is read.
        _ = without_panic(|| match self.format {
            Format::Gltf => gltf::fetch_buffers(&decoded(&self.bytes), &self.siblings),
            Format::Step => cad::fetch_parts(&decoded(&self.bytes), &self.siblings),
            _ => Ok(()),
        });
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.bytes);
        let siblings = self.siblings.cover(&mut hasher);
        Content { hash: hasher.finalize().into(), siblings }
    }

    /// Reads the model.
    pub fn read(&self) -> Result<Model, Error> {
        let allowance = Allowance::new(&self.siblings.reader.limits, self.bytes.len() as u64);
        let model = without_panic(|| self.parse(&allowance));
        if let Some(outer) = &self.outer {
            let mesh_bytes = |model: &Model| {
                size_of_val(model.mesh.offsets()) + size_of_val(model.mesh.triangles())
            };
            outer.charge_member(&allowance, model.as_ref().map_or(0, mesh_bytes) as u64);
        }
        model.map_err(|cause| cause.in_model(&self.address))
    }

    /// As [`Self::read`], but a binary STL file gives up its memory as the mesh takes it.
    pub fn into_model(mut self) -> Result<Model, Error> {
        match Arc::get_mut(&mut self.bytes) {
            Some(bytes) if self.format == Format::Stl && stl::is_binary(bytes) => {
                without_panic(|| stl::consume_binary(bytes, &self.siblings.reader.limits))
                    .map_err(|cause| cause.in_model(&self.address))
            }
            _ => self.read(),
        }
    }

    fn parse(&self, allowance: &Allowance) -> Result<Model> {
        let (bytes, limits) = (&self.bytes[..], &allowance.limits);
        match self.format {
            Format::Stl => stl::read(bytes, limits),
            Format::Obj => obj::read(&decoded(bytes), limits),
            Format::Off => off::read(&decoded(bytes), limits),
            Format::Ply => ply::read(&decoded(bytes), limits),
            Format::ThreeMf => threemf::read(Input::memory(self.bytes.clone()), allowance),
            Format::Gltf => gltf::read(&decoded(bytes), &self.siblings, allowance),
            Format::Fbx => fbx::read(&decoded(bytes), allowance),
            Format::Collada => collada::read(&decoded(bytes), limits),
            Format::ThreeDs => threeds::read(bytes, limits),
            Format::Step => cad::read_step(&decoded(bytes), &self.siblings),
            Format::Iges => cad::read_iges(&decoded(bytes), limits),
        }
    }
}
