//! Binary FBX. Each record states where it ends, so what is not needed costs nothing.

use super::record::{DEPTH, Record, Value, Values, is_needed};
use crate::allowance::{Allowance, read_entry};
use crate::binary::Binary;
use crate::error::Result;

pub(super) const MAGIC: &[u8] = b"Kaydara FBX Binary";
const VERSION_AT: usize = 23;
/// From this version on, sizes take 64 bits.
const FIRST_WIDE_VERSION: u32 = 7500;

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Record<'_>>> {
    let mut file = Binary::new(bytes, VERSION_AT);
    let is_wide = file.u32()? >= FIRST_WIDE_VERSION;
    records(file, is_wide, 1)
}

fn records(mut within: Binary, is_wide: bool, depth: usize) -> Result<Vec<Record>> {
    let mut found = Vec::new();
    // The file's own list must reach its empty record, or the file is cut short.
    while depth == 1 || !within.rest().is_empty() {
        let mut size = || match is_wide {
            true => within.array().map(|bytes| u64::from_le_bytes(bytes) as usize),
            false => within.u32().map(|size| size as usize),
        };
        let (end, _values, values_length) = (size()?, size()?, size()?);
        if end == 0 {
            break;
        }
        let length = end
            .checked_sub(within.at())
            .ok_or_else(|| within.error("a record ends before it starts"))?;
        let mut body = within.section(length)?;
        let [name_length] = body.array()?;
        let name = body.take(name_length.into())?;
        if is_needed(name) {
            let values = Values::Binary(body.section(values_length)?);
            let children =
                if depth < DEPTH { records(body, is_wide, depth + 1)? } else { Vec::new() };
            found.push(Record { name, values, children });
        }
    }
    Ok(found)
}

pub(super) fn next_value<'a>(values: &mut Binary<'a>) -> Result<Value<'a>> {
    let kind = values.rest().first().copied().ok_or(crate::Cause::NoSurface)?;
    values.take(1)?;
    Ok(match kind {
        b'B' | b'C' | b'Z' => Value::Whole(u8::from_le_bytes(values.array()?).into()),
        b'Y' => Value::Whole(i16::from_le_bytes(values.array()?).into()),
        b'I' => Value::Whole(i32::from_le_bytes(values.array()?).into()),
        b'L' => Value::Whole(i64::from_le_bytes(values.array()?)),
        b'F' => Value::Real(values.f32()?),
        b'D' => Value::Real(f64::from_le_bytes(values.array()?)),
        b'S' | b'R' => {
            let length = values.u32()? as usize;
            Value::Bytes(values.take(length)?)
        }
        _ => return Err(values.error("a value is of an unknown type")),
    })
}

pub(super) fn numbers<T>(
    mut values: Binary,
    allowance: &Allowance,
    convert: impl Fn(f64) -> T,
) -> Result<Vec<T>> {
    let values = &mut values;
    match values.rest().first() {
        Some(b'd') => array(values, allowance, |bytes| convert(f64::from_le_bytes(bytes))),
        Some(b'f') => array(values, allowance, |bytes| convert(f32::from_le_bytes(bytes).into())),
        Some(b'i') => array(values, allowance, |bytes| convert(i32::from_le_bytes(bytes).into())),
        Some(b'l') => array(values, allowance, |bytes| convert(i64::from_le_bytes(bytes) as f64)),
        _ => {
            let mut numbers = Vec::new();
            while !values.rest().is_empty() {
                let number = next_value(values)?.number();
                numbers.push(convert(
                    number.ok_or_else(|| values.error("found text where a number is due"))?,
                ));
            }
            Ok(numbers)
        }
    }
}

fn array<T, const SIZE: usize>(
    values: &mut Binary,
    allowance: &Allowance,
    convert: impl Fn([u8; SIZE]) -> T,
) -> Result<Vec<T>> {
    values.take(1)?;
    let (count, is_deflated, length) = (values.u32()? as usize, values.u32()? != 0, values.u32()?);
    let inflated;
    let bytes = if is_deflated {
        let size = count as u64 * SIZE as u64;
        allowance.charge_entry(size, length.into())?;
        let packed = flate2::bufread::ZlibDecoder::new(values.take(length as usize)?);
        inflated = read_entry(packed, size, &allowance.limits)?;
        &inflated[..]
    } else {
        values.records(count, SIZE, "numbers")?
    };
    Ok(bytes.as_chunks().0.iter().map(|&bytes| convert(bytes)).collect())
}
