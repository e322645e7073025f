//! The body of a binary PLY file. `BIG` tells the byte order.

use glam::DVec3;

use super::header::{Element, Header, Property, Role, Scalar};
use crate::binary::Binary;
use crate::error::{Result, out_of_range};
use crate::surface::Surface;
use crate::text::Text;

pub(super) fn read<const BIG: bool>(header: &Header, body: Text) -> Result<Surface> {
    let mut file = Binary::new(body.bytes, body.at);
    let (mut surface, mut corners) = (Surface::default(), Vec::new());
    for element in &header.elements {
        let least = element.properties.iter().map(|p| p.length.unwrap_or(p.scalar).size()).sum();
        let things = if element.has_points() { "vertices" } else { "faces or other records" };
        file.check_room(element.count, least, things)?;
        if element.properties.iter().all(|property| property.length.is_none()) {
            read_points::<BIG>(file.take(element.count * least)?, least, element, &mut surface)?;
            continue;
        }
        let mut left = element.count;
        while left > 0 {
            left -= read_triangles::<BIG>(&mut file, element, left, header.vertices, &mut surface)?;
            if left > 0 {
                read_record::<BIG>(
                    &mut file,
                    element,
                    header.vertices,
                    &mut surface,
                    &mut corners,
                )?;
                left -= 1;
            }
        }
    }
    Ok(surface)
}

/// Reads records that are all `size` bytes long.
fn read_points<const BIG: bool>(
    records: &[u8],
    size: usize,
    element: &Element,
    surface: &mut Surface,
) -> Result<()> {
    let (mut fields, mut at) = ([None; 3], 0);
    for property in &element.properties {
        if let Role::Coordinate(axis) = property.role {
            fields[axis] = Some((at, property.scalar));
        }
        at += property.scalar.size();
    }
    if fields == [None; 3] {
        return Ok(());
    }
    let (records, points) = (records.chunks_exact(size), &mut surface.points);
    points.try_reserve(records.len())?;
    if let [Some((x, Scalar::F32)), Some((y, Scalar::F32)), Some((z, Scalar::F32))] = fields {
        let single = |bytes: &[u8]| value::<BIG>(bytes, Scalar::F32);
        points
            .extend(records.map(|r| DVec3::new(single(&r[x..]), single(&r[y..]), single(&r[z..]))));
    } else {
        let point = |r: &[u8]| fields.map(|f| f.map_or(0.0, |(at, s)| value::<BIG>(&r[at..], s)));
        points.extend(records.map(point).map(DVec3::from));
    }
    Ok(())
}

/// Reads up to `most` records for as long as they are sound triangles in the usual layout, and
/// returns how many that was.
fn read_triangles<const BIG: bool>(
    file: &mut Binary,
    element: &Element,
    most: usize,
    vertices: usize,
    surface: &mut Surface,
) -> Result<usize> {
    let [Property { role: Role::Face, scalar, length: Some(Scalar::U8) }, others @ ..] =
        &element.properties[..]
    else {
        return Ok(0);
    };
    if !matches!(scalar, Scalar::I32 | Scalar::U32) || others.iter().any(|p| p.length.is_some()) {
        return Ok(0);
    }
    let size = 13 + others.iter().map(|property| property.scalar.size()).sum::<usize>();
    let before = surface.triangles.len();
    let records = file.rest().chunks_exact(size).take(most);
    surface.triangles.try_reserve(records.len())?;
    surface.triangles.extend(records.map_while(|record| {
        let triangle = [1, 5, 9].map(|at| u32::from_le_bytes(little::<BIG, 4>(&record[at..])));
        let highest = triangle[0].max(triangle[1]).max(triangle[2]);
        (record[0] == 3 && (highest as usize) < vertices).then_some(triangle)
    }));
    let count = surface.triangles.len() - before;
    file.take(count * size)?;
    Ok(count)
}

fn read_record<const BIG: bool>(
    file: &mut Binary,
    element: &Element,
    vertices: usize,
    surface: &mut Surface,
    corners: &mut Vec<u32>,
) -> Result<()> {
    let mut point = None;
    for &Property { role, scalar, length } in &element.properties {
        let count = match length {
            Some(length) => value::<BIG>(file.take(length.size())?, length) as usize,
            None => 1,
        };
        let bytes = file.records(count, scalar.size(), "values in a list")?;
        match role {
            Role::Unused => {}
            Role::Coordinate(axis) => {
                point.get_or_insert(DVec3::ZERO)[axis] = value::<BIG>(bytes, scalar);
            }
            Role::Face | Role::Strips => {
                corners.clear();
                for bytes in bytes.chunks_exact(scalar.size()) {
                    let index = value::<BIG>(bytes, scalar) as i64;
                    let is_break = role == Role::Strips && index as u32 == u32::MAX;
                    if index as usize >= vertices && !is_break {
                        return Err(file.error(out_of_range(index, vertices)));
                    }
                    corners.push(index as u32);
                }
                match role {
                    Role::Face => surface.add_face(corners),
                    _ => surface.add_strips(corners),
                }
            }
        }
    }
    surface.points.extend(point);
    Ok(())
}

#[inline(always)]
fn value<const BIG: bool>(bytes: &[u8], scalar: Scalar) -> f64 {
    match scalar {
        Scalar::I8 => f64::from(bytes[0] as i8),
        Scalar::U8 => f64::from(bytes[0]),
        Scalar::I16 => f64::from(i16::from_le_bytes(little::<BIG, 2>(bytes))),
        Scalar::U16 => f64::from(u16::from_le_bytes(little::<BIG, 2>(bytes))),
        Scalar::I32 => f64::from(i32::from_le_bytes(little::<BIG, 4>(bytes))),
        Scalar::U32 => f64::from(u32::from_le_bytes(little::<BIG, 4>(bytes))),
        Scalar::I64 => i64::from_le_bytes(little::<BIG, 8>(bytes)) as f64,
        Scalar::F32 => f64::from(f32::from_le_bytes(little::<BIG, 4>(bytes))),
        Scalar::F64 => f64::from_le_bytes(little::<BIG, 8>(bytes)),
    }
}

/// The first `N` bytes, least significant first.
#[inline(always)]
fn little<const BIG: bool, const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut first = [0; N];
    first.copy_from_slice(&bytes[..N]);
    if BIG {
        first.reverse();
    }
    first
}
