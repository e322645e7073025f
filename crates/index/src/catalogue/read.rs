//! Questions to the catalogue.

use std::ops::RangeInclusive;

use rusqlite::{Connection, OptionalExtension, Params, Row, named_params};

use super::{Content, Hash, KnownFile, Listing, ModelId, Problem, Shape, ShapeId, Stored, Totals};
use crate::{ColumnSpec, Result, ShapeSet, Snapshot};

/// In these, `s` is a shape and `w` its whole, which for a whole is itself.
const SHAPE: &str = "s.id, s.name, s.triangles, s.x, s.y, s.z, s.radius, s.signature";
const CONTENT: &str = "w.hash, w.reader, w.format, w.bytes, w.unit, w.millimetres, w.master";
const FROM_SHAPES: &str = "shapes s CROSS JOIN shapes w ON w.id = ifnull(s.whole, s.id)
    CROSS JOIN entries e ON e.shape = w.id CROSS JOIN files f ON f.id = e.file";
const FROM_FILES: &str = "files f CROSS JOIN entries e ON e.file = f.id
    CROSS JOIN shapes w ON w.id = e.shape CROSS JOIN shapes s ON s.id = w.id OR s.whole = w.id";

/// The tests that SQLite can make faster than its caller could.
#[derive(Clone, Debug)]
pub struct Criteria {
    /// What a file's path must begin with.
    pub prefix: Vec<u8>,
    /// ASCII letters and digits that the file's path or the member's must hold, in either case.
    pub text: String,
    /// The formats that there may be, or none for any.
    pub formats: Vec<&'static str>,
    /// What the longest extent may be, in millimetres.
    pub size: RangeInclusive<f64>,
    /// How many triangles there may be.
    pub triangles: RangeInclusive<u64>,
    /// What [`Shape::radius`] may be.
    pub radius: RangeInclusive<f64>,
}

/// Tables are joined from the end that [`Criteria`] narrows.
fn matching(criteria: &Criteria) -> String {
    let tables = if criteria.prefix.is_empty() && criteria.text.is_empty() {
        FROM_SHAPES
    } else {
        FROM_FILES
    };
    format!(
        "{tables} WHERE s.triangles BETWEEN :fewest AND :most
        AND s.radius BETWEEN :smallest AND :largest AND f.path >= :prefix AND f.path < :beyond
        AND max(s.x, s.y, s.z) * w.millimetres BETWEEN :shortest AND :longest
        AND (:formats = '' OR instr(:formats, w.format))
        AND (CAST(f.path AS TEXT) LIKE :text OR e.member LIKE :text)"
    )
}

impl Snapshot<'_> {
    /// The model or part numbered `id`.
    pub fn listing(&self, id: ModelId) -> Result<Option<Listing>> {
        let tables = format!("{FROM_FILES} WHERE f.id = (SELECT file FROM entries WHERE id = ?1)");
        let mut found = None;
        let test = format!("{tables} AND e.id = ?1 AND ifnull(s.number, 0) = ?2");
        self.each_listing(&test, id.split(), |listing| found = Some(listing))?;
        Ok(found)
    }

    /// Every place where `shape` lies.
    pub fn listings_of(&self, shape: ShapeId) -> Result<Vec<Listing>> {
        let mut found = Vec::new();
        self.each_listing(&format!("{FROM_SHAPES} WHERE s.id = ?"), [shape], |l| found.push(l))?;
        Ok(found)
    }

    /// Visits each model and part that meets `criteria`, in no set order.
    pub fn visit_listings(&self, criteria: &Criteria, visit: impl FnMut(Listing)) -> Result<()> {
        let count = |count: &u64| i64::try_from(*count).unwrap_or(i64::MAX);
        // No path holds a byte run this high after any prefix that a caller could mean.
        let beyond = [&criteria.prefix[..], &[u8::MAX; 256]].concat();
        let parameters = named_params! {
            ":fewest": count(criteria.triangles.start()), ":most": count(criteria.triangles.end()),
            ":smallest": criteria.radius.start(), ":largest": criteria.radius.end(),
            ":shortest": criteria.size.start(), ":longest": criteria.size.end(),
            ":formats": criteria.formats.join(" "), ":text": format!("%{}%", criteria.text),
            ":prefix": criteria.prefix, ":beyond": beyond,
        };
        self.each_listing(&matching(criteria), parameters, visit)
    }

    /// The wholes and parts that lie at some path and member which `passes`.
    pub fn shapes_at(
        &self,
        mut passes: impl FnMut(&[u8], Option<&str>) -> bool,
    ) -> Result<ShapeSet> {
        let mut shapes = ShapeSet::new();
        let sql = "SELECT shape, path, member FROM entries CROSS JOIN files ON files.id = file";
        each(self.db(), sql, [], |row| {
            if passes(row.get_ref(1)?.as_blob()?, row.get_ref(2)?.as_str_or_null()?) {
                shapes.grow_and_insert(row.get(0)?);
            }
            Ok(())
        })?;
        each(self.db(), "SELECT id, whole FROM shapes WHERE whole IS NOT NULL", [], |row| {
            if shapes.contains(row.get(1)?) {
                shapes.grow_and_insert(row.get(0)?);
            }
            Ok(())
        })?;
        Ok(shapes)
    }

    fn each_listing(
        &self,
        from: &str,
        parameters: impl Params,
        mut visit: impl FnMut(Listing),
    ) -> Result<()> {
        let place = "e.id, ifnull(s.number, 0), f.path, e.member, f.modified";
        let sql = format!("SELECT {SHAPE}, {CONTENT}, {place} FROM {from}");
        each(self.db(), &sql, parameters, |row| {
            visit(Listing {
                shape_id: row.get(0)?,
                shape: shape(row)?,
                content: content(row)?,
                id: ModelId::new(row.get(15)?, row.get(16)?),
                path: row.get(17)?,
                member: row.get(18)?,
                modified: row.get(19)?,
            });
            Ok(())
        })
    }

    /// What is stored for the content with `hash`, as that version of its `reader` read it.
    pub fn stored(&self, hash: &Hash, reader: u32) -> Result<Option<Stored>> {
        let Some((whole, is_split)) = find_whole(self.db(), hash, reader)? else { return Ok(None) };
        let sql = format!(
            "SELECT {SHAPE}, {CONTENT} FROM shapes w CROSS JOIN shapes s
            ON s.id = w.id OR s.whole = w.id WHERE w.id = ? ORDER BY s.number"
        );
        let mut stored = None;
        each(self.db(), &sql, [whole], |row| {
            let first = Stored { content: content(row)?, shapes: Vec::new(), is_split };
            stored.get_or_insert(first).shapes.push((row.get(0)?, shape(row)?));
            Ok(())
        })?;
        Ok(stored)
    }

    /// The whole shapes whose parts have not been listed.
    pub fn unsplit(&self) -> Result<ShapeSet> {
        let ids: Vec<usize> = all(self.db(), "SELECT id FROM shapes WHERE split = 0", [], first)?;
        Ok(ids.into_iter().filter(|&id| self.wholes().contains(id)).collect())
    }

    /// Visits each file, in no set order.
    pub fn visit_files(&self, mut visit: impl FnMut(KnownFile)) -> Result<()> {
        each(self.db(), "SELECT path, stamp FROM files", [], |row| {
            visit(KnownFile { path: row.get_ref(0)?.as_blob()?, stamp: row.get(1)? });
            Ok(())
        })
    }

    /// The paths and modification times of up to `count` files with models, spread over the library.
    pub fn sample_files(&self, count: u32) -> Result<Vec<(Vec<u8>, i64)>> {
        let sql = "SELECT path, modified FROM files WHERE id IN
            (SELECT file FROM entries ORDER BY id * 2654435761 % 4294967296 LIMIT ?)";
        all(self.db(), sql, [count], pair)
    }

    /// Each file's path with that of each of its siblings, in order.
    pub fn siblings(&self) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let sql = "SELECT f.path, s.path FROM siblings s CROSS JOIN files f ON f.id = s.file
            ORDER BY s.file, s.path";
        all(self.db(), sql, [], pair)
    }

    /// Each problem with its file's path.
    pub fn problems(&self) -> Result<Vec<(Vec<u8>, Problem)>> {
        let sql = "SELECT member, cause, unsupported, path FROM problems CROSS JOIN files ON files.id = file";
        all(self.db(), sql, [], |row| Ok((row.get(3)?, problem(row)?)))
    }

    /// Counts the models and parts.
    pub fn totals(&self) -> Result<Totals> {
        let sql = "SELECT (SELECT count(*) FROM entries), (SELECT count(*)
            FROM shapes CROSS JOIN entries ON shape = whole WHERE whole IS NOT NULL)";
        let (models, parts) = self.db().query_row(sql, [], pair)?;
        Ok(Totals { models, parts })
    }

    /// How many whole models there are in each format, commonest first.
    pub fn formats(&self) -> Result<Vec<(String, u64)>> {
        let sql = "SELECT format, count(*) FROM entries CROSS JOIN shapes ON shapes.id = shape
            GROUP BY 1 ORDER BY 2 DESC, 1";
        all(self.db(), sql, [], pair)
    }
}

/// A segment as the catalogue lists it.
#[derive(Clone)]
pub struct SegmentRow {
    pub id: u32,
    pub column: ColumnSpec,
    pub checksum: u32,
}

/// All segments, oldest first.
pub fn segments(db: &Connection) -> Result<Vec<SegmentRow>> {
    all(db, "SELECT id, name, recipe, checksum FROM segments ORDER BY id", [], |row| {
        let column = ColumnSpec { name: row.get(1)?, recipe: row.get(2)? };
        Ok(SegmentRow { id: row.get(0)?, column, checksum: row.get(3)? })
    })
}

/// The whole shape of a content, and whether its parts have been listed.
pub fn find_whole(db: &Connection, hash: &Hash, reader: u32) -> Result<Option<(ShapeId, bool)>> {
    let sql = "SELECT id, split FROM shapes WHERE hash IS NOT NULL
        AND substr(hash, 1, 5) = substr(?1, 1, 5) AND hash = ?1 AND reader = ?2";
    Ok(db.prepare_cached(sql)?.query_row((hash, reader), pair).optional()?)
}

pub fn parts_of(db: &Connection, whole: ShapeId) -> Result<Vec<(String, ShapeId)>> {
    all(db, "SELECT name, id FROM shapes WHERE whole = ?", [whole], pair)
}

pub fn all<T>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
}

fn each(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    visit: impl FnMut(&Row) -> rusqlite::Result<()>,
) -> Result<()> {
    all(db, sql, parameters, visit).map(drop)
}

pub fn first<T: rusqlite::types::FromSql>(row: &Row) -> rusqlite::Result<T> {
    row.get(0)
}

pub fn pair<A, B>(row: &Row) -> rusqlite::Result<(A, B)>
where
    A: rusqlite::types::FromSql,
    B: rusqlite::types::FromSql,
{
    row.try_into()
}

pub fn problem(row: &Row) -> rusqlite::Result<Problem> {
    Ok(Problem { member: row.get(0)?, cause: row.get(1)?, is_unsupported: row.get(2)? })
}

fn shape(row: &Row) -> rusqlite::Result<Shape> {
    Ok(Shape {
        part: row.get(1)?,
        triangles: row.get(2)?,
        extents: [row.get(3)?, row.get(4)?, row.get(5)?],
        radius: row.get(6)?,
        signature: row.get(7)?,
    })
}

fn content(row: &Row) -> rusqlite::Result<Content> {
    Ok(Content {
        hash: row.get(8)?,
        reader: row.get(9)?,
        format: row.get(10)?,
        bytes: row.get(11)?,
        unit: row.get(12)?,
        millimetres: row.get(13)?,
        is_master: row.get(14)?,
    })
}
