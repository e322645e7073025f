//! Binary STL: a header, a count, and a record for each triangle.

use std::ops::Range;

use glam::Vec3;
use shapeseek_mesh::{Mesh, area_vector};

use crate::binary::Binary;
use crate::bytes::Bytes;
use crate::error::Result;
use crate::{Format, Limits, Model};

const HEADER: usize = 80;
const FIRST_RECORD: usize = HEADER + 4;
/// A normal, three corners and an attribute word.
const RECORD: usize = 50;
/// Records to read before their memory is given up.
const BATCH: usize = 1 << 18;

type Record = [u8; RECORD];

/// The corners read so far, relative to the origin.
struct Soup {
    count: usize,
    origin: Vec3,
    corners: Vec<[Vec3; 3]>,
}

pub(super) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    let mut soup = Soup::new(bytes, limits)?;
    soup.add(bytes, 0..soup.count);
    soup.into_model()
}

/// As [`read`], with little more memory than the file has. It leaves `bytes` of no use.
pub(crate) fn consume_binary(bytes: &mut Bytes, limits: &Limits) -> Result<Model> {
    let mut soup = Soup::new(bytes, limits)?;
    for start in (0..soup.count).step_by(BATCH) {
        let end = soup.count.min(start + BATCH);
        soup.add(bytes, start..end);
        bytes.release_start(FIRST_RECORD + end * RECORD);
    }
    soup.into_model()
}

/// Whether the file is exactly as long as its triangle count says.
pub(crate) fn has_binary_length(bytes: &[u8]) -> bool {
    let mut file = Binary::new(bytes, HEADER);
    file.u32().is_ok_and(|n| u64::from(n) * RECORD as u64 == file.rest().len() as u64)
}

/// Whether the file has room for its count, and begins with a facet.
pub(crate) fn has_binary_facet(bytes: &[u8]) -> bool {
    let (count, records) = (Binary::new(bytes, HEADER).u32(), records(bytes));
    count.is_ok_and(|n| (1..=records.len()).contains(&(n as usize)) && is_facet(&records[0]))
}

impl Soup {
    fn new(bytes: &[u8], limits: &Limits) -> Result<Self> {
        let count = count(bytes)?;
        limits.check_triangles(count as u64)?;
        let sample = records(bytes)[..count].iter().step_by(count / 64 + 1);
        let mut soup =
            Self { count, origin: far_origin(sample.flat_map(corners)), corners: vec![] };
        soup.corners.try_reserve_exact(count)?;
        Ok(soup)
    }

    fn add(&mut self, bytes: &[u8], range: Range<usize>) {
        let origin = self.origin;
        self.corners.extend(records(bytes)[range].iter().map(|r| corners(r).map(|c| c - origin)));
    }

    fn into_model(self) -> Result<Model> {
        let triangles = (0..self.count as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let mesh = Mesh::new(self.origin.as_dvec3(), self.corners.into_flattened(), triangles)?;
        Ok(Model::new(mesh, Format::Stl))
    }
}

/// The stated count, unless more facets follow. Slicers go by the length, so wrong counts live on.
fn count(bytes: &[u8]) -> Result<usize> {
    let mut file = Binary::new(bytes, 0);
    file.take(HEADER)?;
    let stated = file.u32()? as usize;
    file.check_room(stated, RECORD, "triangles")?;
    let beyond = &records(bytes)[stated..];
    // A writer that streams its output cannot go back to fill in the count.
    let is_streamed = stated == 0 && file.rest().len().is_multiple_of(RECORD);
    let goes_on = is_streamed || 2 * beyond.iter().filter(|r| is_facet(r)).count() > beyond.len();
    Ok(if goes_on { stated + beyond.len() } else { stated })
}

fn records(bytes: &[u8]) -> &[Record] {
    bytes.get(FIRST_RECORD..).unwrap_or_default().as_chunks().0
}

#[inline(always)]
fn vectors(record: &Record) -> [Vec3; 4] {
    let words: [u32; 12] = bytemuck::pod_read_unaligned(&record[..48]);
    bytemuck::cast(words.map(u32::from_le))
}

#[inline(always)]
fn corners(record: &Record) -> [Vec3; 3] {
    let [_normal, corners @ ..] = vectors(record);
    corners
}

/// Whether a record has some area, a sane size and a unit normal or none, as no padding or text has.
fn is_facet(record: &Record) -> bool {
    let [normal, corners @ ..] = vectors(record);
    (normal == Vec3::ZERO || (normal.length() - 1.0).abs() < 0.01)
        && corners.iter().all(|corner| corner.length() < 1e12)
        && area_vector(corners).length() > 1e-30
}

/// A point of `sample` along the axes on which all of it lies far from zero, and zero elsewhere.
///
/// Subtracting numbers within a factor of two is exact, so no detail is lost by it.
fn far_origin(sample: impl Iterator<Item = Vec3>) -> Vec3 {
    let start = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    let finite = sample.filter(|point| point.is_finite());
    let (min, max) = finite.fold(start, |(min, max), point| (min.min(point), max.max(point)));
    let is_far = min.abs().cmpgt(Vec3::splat(16.0 * (max - min).max_element().abs()));
    Vec3::select(is_far, min, Vec3::ZERO)
}
