//! Points and faces as a reader collects them.

use std::ops::Range;

use glam::DVec3;
use shapeseek_mesh::Mesh;

use crate::error::{Result, out_of_range};
use crate::limits::check;
use crate::parts::Object;
use crate::polygon::{MOST_CORNERS, Triangulator};
use crate::text::{Line, Text, append};
use crate::{Format, Limits, Model};

/// A mesh in the making. Faces may come before the points that they use.
#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub objects: Vec<Object>,
    /// The runs of `triangles` that are fans over polygons, which may yet prove concave.
    pub fans: Vec<Range<u32>>,
}

impl Surface {
    /// Adds a face. One of fewer than three corners is a point or a line, and adds nothing.
    #[inline]
    pub fn add_face(&mut self, corners: &[u32]) {
        match *corners {
            [a, b, c] => self.triangles.push([a, b, c]),
            [_, _, _, ..] => {
                let start = self.triangles.len() as u32;
                self.add_fan(corners);
                self.fans.push(start..self.triangles.len() as u32);
            }
            _ => {}
        }
    }

    /// As [`Self::read_face`], but the cursor is left somewhere later in the line.
    #[inline(always)]
    pub fn read_leading_face(
        &mut self,
        text: &mut Text,
        vertices: usize,
        corners: &mut Vec<u32>,
    ) -> Result<()> {
        if let Some(mut line) = Line::at::<2>(text)
            && let Some(triangle) = line.triangle(vertices)
        {
            self.triangles.push(triangle);
            text.at += line.length;
            return Ok(());
        }
        let mut careful = *text;
        self.read_face(&mut careful, vertices, corners).map(|()| *text = careful)
    }

    /// Adds a face written as a count and that many indices below `vertices`.
    pub fn read_face(
        &mut self,
        text: &mut Text,
        vertices: usize,
        corners: &mut Vec<u32>,
    ) -> Result<()> {
        corners.clear();
        for _ in 0..text.unsigned("a number of corners")? {
            corners.push(text.index(vertices)?);
        }
        self.add_face(corners);
        Ok(())
    }

    /// Adds a triangle fan, which stays a fan whatever its outline.
    #[inline]
    pub fn add_fan(&mut self, corners: &[u32]) {
        if let [apex, rim @ ..] = corners {
            self.triangles.extend(rim.windows(2).map(|edge| [*apex, edge[0], edge[1]]));
        }
    }

    /// Adds triangle strips, which are parted by `u32::MAX`.
    pub fn add_strips(&mut self, corners: &[u32]) {
        let triangle = |(i, t): (usize, &[u32])| [t[i % 2], t[1 - i % 2], t[2]];
        for strip in corners.split(|&index| index == u32::MAX) {
            self.triangles.extend(strip.windows(3).enumerate().map(triangle));
        }
    }

    /// Adds what was read from the next stretch of one file. Indices are left as they are.
    pub fn append(&mut self, next: Self, to_come: usize) {
        let before = self.triangles.len();
        let moved = |o: Object| Object { first_triangle: o.first_triangle + before, ..o };
        self.objects.extend(next.objects.into_iter().map(moved));
        let before = before as u32;
        self.fans.extend(next.fans.iter().map(|fan| fan.start + before..fan.end + before));
        append(&mut self.points, next.points, to_come);
        append(&mut self.triangles, next.triangles, to_come);
    }

    /// Refuses a face that names a point which is not there.
    pub fn check_indices(&self) -> Result<(), String> {
        match self.triangles.as_flattened().iter().max() {
            Some(&index) if index as usize >= self.points.len() => {
                Err(out_of_range(index.into(), self.points.len()))
            }
            _ => Ok(()),
        }
    }

    /// Names the faces from here on.
    pub fn begin_object(&mut self, name: &[u8]) {
        let first_triangle = self.triangles.len();
        self.objects.pop_if(|last| last.first_triangle == first_triangle);
        self.objects.push(Object { name: String::from_utf8_lossy(name).into(), first_triangle });
    }

    /// Settles how each polygon is cut, now that all points are known.
    pub fn triangulate(&mut self, limits: &Limits) -> Result<()> {
        limits.check_triangles(self.triangles.len() as u64)?;
        let mut triangulator = Triangulator::default();
        for fan in std::mem::take(&mut self.fans) {
            check(fan.len() as u64 + 2, MOST_CORNERS as u64, "corners in one face")?;
            let fan = &mut self.triangles[fan.start as usize..fan.end as usize];
            triangulator.mend_fan(&self.points, fan);
        }
        Ok(())
    }

    pub fn into_model(mut self, format: Format, limits: &Limits) -> Result<Model> {
        self.triangulate(limits)?;
        let mesh = Mesh::from_points(&self.points, self.triangles)?;
        Ok(Model::with_objects(mesh, format, self.objects))
    }
}
