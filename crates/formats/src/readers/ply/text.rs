//! The body of a text PLY file.

use glam::DVec3;

use super::header::{Element, Header, Role};
use crate::error::Result;
use crate::surface::Surface;
use crate::text::{Text, read_records, read_run_on};

/// How to read the records of one element.
struct Plan<'a> {
    /// The number of the record after its last.
    end: usize,
    element: &'a Element,
    layout: Layout,
}

/// Nearly every file puts what matters first, and the rest of each line can go unread.
enum Layout {
    PointFirst,
    FaceFirst,
    General,
}

pub(super) fn read(header: &Header, body: Text) -> Result<Surface> {
    let (mut plans, mut end, mut faces) = (Vec::new(), 0usize, 0);
    for element in &header.elements {
        let roles: Vec<_> = element.properties.iter().map(|property| property.role).collect();
        let layout = match roles[..] {
            [Role::Coordinate(0), Role::Coordinate(1), Role::Coordinate(2), ..] => {
                Layout::PointFirst
            }
            [Role::Face, ..] => Layout::FaceFirst,
            _ => Layout::General,
        };
        end = end.saturating_add(element.count);
        faces += if element.has_faces() { element.count } else { 0 };
        plans.push(Plan { end, element, layout });
    }
    let vertices = header.vertices;
    let plan_of = |record| &plans[plans.partition_point(|plan| plan.end <= record)];
    let by_line = read_records(body, end, (vertices, faces), |text, record, surface, corners| {
        let plan = plan_of(record);
        match plan.layout {
            Layout::PointFirst => text.leading_point().map(|point| surface.points.push(point)),
            Layout::FaceFirst => surface.read_leading_face(text, vertices, corners),
            Layout::General => {
                read_record(&mut { *text }, plan.element, vertices, surface, corners)
            }
        }
    });
    by_line.or_else(|fault| {
        let run_on = read_run_on(body, end, |text, record, surface, corners| {
            read_record(text, plan_of(record).element, vertices, surface, corners)
        });
        run_on.ok_or(fault)
    })
}

fn read_record(
    text: &mut Text,
    element: &Element,
    vertices: usize,
    surface: &mut Surface,
    corners: &mut Vec<u32>,
) -> Result<()> {
    let mut point = None;
    for property in &element.properties {
        match property.role {
            Role::Coordinate(axis) => point.get_or_insert(DVec3::ZERO)[axis] = text.float()?,
            Role::Face => surface.read_face(text, vertices, corners)?,
            Role::Strips => {
                corners.clear();
                for _ in 0..text.unsigned("a strip's length")? {
                    text.skip_blanks();
                    let is_break = text.take(b"-1");
                    corners.push(if is_break { u32::MAX } else { text.index(vertices)? });
                }
                surface.add_strips(corners);
            }
            Role::Unused => {
                let length = property.length.map_or(Ok(1), |_| text.unsigned("a list's length"))?;
                (0..length).try_for_each(|_| text.float().map(drop))?;
            }
        }
    }
    surface.points.extend(point);
    Ok(())
}
