//! Descriptions of generated models, kept in a file since a million take twenty minutes to make.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use shapeseek::bulk::Record;
use shapeseek::{Descriptor, Format};
use shapeseek_align::Signature;
use shapeseek_descriptor::code::CODE_LEN;

/// Models described between writes.
const BATCH: u64 = 2000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub code: [u8; CODE_LEN],
    signature: Signature,
    extents: [f32; 3],
    triangles: u32,
}

impl Row {
    pub fn of(seed: u64) -> Self {
        let (_, mesh) = shapeseek_shapes::varied(seed);
        let code = shapeseek_descriptor::Descriptor::DbsPlus.describe(&mesh);
        Self {
            code: code.expect("generated shapes have area").try_into().expect("it is one code"),
            signature: Signature::of(&mesh, 1.0),
            extents: mesh.bounds().extents().as_vec3().into(),
            triangles: mesh.triangles().len() as u32,
        }
    }

    /// What describing the model's file would have given.
    pub fn record(&self, seed: usize) -> Record {
        Record {
            file: format!("generated/{:04}/model-{seed:07}.ply", seed / 1000).into(),
            member: None,
            part: None,
            modified: 1_700_000_000,
            stamp: Some(i64::MAX - seed as i64),
            hash: blake3::hash(&seed.to_le_bytes()).into(),
            format: Format::Ply.name().into(),
            reader: Format::Ply.reader_version(),
            bytes: 19 * u64::from(self.triangles),
            unit: None,
            millimetres: 1.0,
            is_master: false,
            is_split: false,
            triangles: self.triangles.into(),
            extents: self.extents.map(f64::from),
            signature: bytemuck::bytes_of(&self.signature).into(),
            recipe: Descriptor::DbsPlus.recipe(),
            code: self.code.into(),
            embedding: None,
        }
    }
}

/// The models of the first `count` seeds. Those that `path` lacks are described and added to it.
pub fn rows(path: &Path, count: u64) -> io::Result<Vec<Row>> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let have = file.metadata()?.len() / size_of::<Row>() as u64;
    file.set_len(have * size_of::<Row>() as u64)?;
    for first in (have..count).step_by(BATCH as usize) {
        let batch: Vec<Row> = (first..first + BATCH).into_par_iter().map(Row::of).collect();
        file.write_all(bytemuck::cast_slice(&batch))?;
    }
    Ok(bytemuck::pod_collect_to_vec(&fs::read(path)?[..count as usize * size_of::<Row>()]))
}
