//! A PLY header: the elements that follow it, and the properties of each.

use crate::error::Result;
use crate::text::Text;

pub(super) struct Header {
    pub encoding: Encoding,
    /// Up to the last that bears on the shape.
    pub elements: Vec<Element>,
    pub vertices: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Element {
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy)]
pub(super) struct Property {
    pub role: Role,
    pub scalar: Scalar,
    /// The type of the count, if this is a list.
    pub length: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Coordinate(usize),
    Face,
    /// Triangle strips, parted by -1.
    Strips,
    Unused,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl Header {
    /// Also returns the text at the first byte after the header.
    pub fn read(bytes: &[u8]) -> Result<(Self, Text<'_>)> {
        let mut text = Text::new(bytes);
        text.skip_space();
        if !text.take(b"ply") {
            return Err(text.expected("`ply`"));
        }
        let lines_end_in_cr = matches!(text.rest(), [b'\r', next, ..] if *next != b'\n');
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), vertices: 0 };
        let mut element_name = Vec::new();
        loop {
            text.rest_of_line();
            if !text.skip_to_content() {
                return Err(text.expected("`end_header`"));
            }
            match &text.word().to_ascii_lowercase()[..] {
                b"format" => header.encoding = read_encoding(&mut text)?,
                b"element" => {
                    element_name = text.word().to_ascii_lowercase();
                    let count = text.unsigned("a count")?;
                    header.elements.push(Element { count, properties: Vec::new() });
                }
                b"property" => {
                    let property = read_property(&mut text, &element_name)?;
                    let element = header.elements.last_mut();
                    element.ok_or_else(|| text.expected("an element"))?.properties.push(property);
                }
                b"end_header" => break,
                _ => {}
            }
        }
        // Exactly one line end belongs to the header, as data may begin with 0x0A.
        text.rest_of_line();
        text.at += if text.rest().starts_with(b"\r\n") && !lines_end_in_cr { 2 } else { 1 };

        header.elements.retain(|element| !element.properties.is_empty());
        while header.elements.pop_if(|last| !last.has_faces() && !last.has_points()).is_some() {}
        let with_points = header.elements.iter().filter(|element| element.has_points());
        header.vertices = with_points.fold(0, |sum, element| sum.saturating_add(element.count));
        Ok((header, text))
    }
}

impl Element {
    pub fn has_faces(&self) -> bool {
        self.properties.iter().any(|property| matches!(property.role, Role::Face | Role::Strips))
    }

    pub fn has_points(&self) -> bool {
        self.properties.iter().any(|property| matches!(property.role, Role::Coordinate(_)))
    }
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

fn read_encoding(text: &mut Text) -> Result<Encoding> {
    match &{ *text }.word().to_ascii_lowercase()[..] {
        b"ascii" => Ok(Encoding::Text),
        b"binary_little_endian" => Ok(Encoding::LittleEndian),
        b"binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(text.expected("a PLY encoding")),
    }
}

fn read_property(text: &mut Text, element: &[u8]) -> Result<Property> {
    text.skip_blanks();
    let length = if text.take(b"list") { Some(read_scalar(text)?) } else { None };
    let scalar = read_scalar(text)?;
    let is_of_indices = |name: &[u8]| {
        name.starts_with(b"vertex_ind") || matches!(name, b"vertex_list" | b"vertices" | b"indices")
    };
    let role = match (element, &text.word().to_ascii_lowercase()[..], length) {
        (b"vertex", &[axis @ b'x'..=b'z'], None) => Role::Coordinate(usize::from(axis - b'x')),
        (b"face" | b"polygon", name, Some(_)) if is_of_indices(name) => Role::Face,
        (b"tristrips", name, Some(_)) if is_of_indices(name) => Role::Strips,
        _ => Role::Unused,
    };
    Ok(Property { role, scalar, length })
}

fn read_scalar(text: &mut Text) -> Result<Scalar> {
    let start = *text;
    Ok(match &text.word().to_ascii_lowercase()[..] {
        b"char" | b"int8" => Scalar::I8,
        b"uchar" | b"uint8" => Scalar::U8,
        b"short" | b"int16" => Scalar::I16,
        b"ushort" | b"uint16" => Scalar::U16,
        b"int" | b"int32" => Scalar::I32,
        b"uint" | b"uint32" => Scalar::U32,
        b"int64" | b"uint64" => Scalar::I64,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => return Err(start.expected("a PLY type")),
    })
}
