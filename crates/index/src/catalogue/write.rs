//! Changes to the catalogue's rows.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Params, params};

use super::read::{self, all, first};
use super::{Content, FileState, ModelId, Shape, ShapeId};
use crate::{Changes, ColumnSpec, Error, Result, ShapeSet};

/// Runs `sql`, and gives the number of rows that it changed.
pub fn execute(db: &Connection, sql: &str, parameters: impl Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(parameters)?)
}

/// Finds or adds the whole shape of `content`, and its `parts` if they are given.
/// Gives the id of the whole.
pub fn put_shapes(
    db: &Connection,
    content: &Content,
    whole: &Shape,
    parts: Option<&[Shape]>,
) -> Result<ShapeId> {
    let parts = parts.map(|parts| &parts[..parts.len().min(ModelId::MOST_PARTS)]);
    let (id, is_split) = match read::find_whole(db, &content.hash, content.reader)? {
        Some(found) => found,
        None => (insert_whole(db, content, whole, parts.is_some())?, false),
    };
    if let Some(parts) = parts.filter(|_| !is_split) {
        let sql = "INSERT INTO shapes (whole, number, name, triangles, x, y, z, radius, signature)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        for (number, Shape { part, triangles, extents, radius, signature }) in (1..).zip(parts) {
            let [x, y, z] = extents;
            execute(db, sql, params![id, number, part, triangles, x, y, z, radius, signature])?;
        }
        execute(db, "UPDATE shapes SET split = 1 WHERE id = ? AND split = 0", [id])?;
    }
    Ok(id)
}

fn insert_whole(db: &Connection, content: &Content, shape: &Shape, split: bool) -> Result<ShapeId> {
    let Content { hash, reader, format, bytes, unit, millimetres, is_master } = content;
    let Shape { triangles, extents: [x, y, z], radius, signature, .. } = shape;
    let sql = "INSERT INTO shapes (hash, reader, format, bytes, unit, millimetres, master, split,
        triangles, x, y, z, radius, signature) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let values = params![
        hash,
        reader,
        format,
        bytes,
        unit,
        millimetres,
        is_master,
        split,
        triangles,
        x,
        y,
        z,
        radius,
        signature
    ];
    execute(db, sql, values)?;
    last_id(db)
}

/// Ids are never used twice, so they could run out. A catalogue that is made afresh starts again.
fn last_id(db: &Connection) -> Result<u32> {
    db.last_insert_rowid().try_into().map_err(|_| Error::DamagedCatalogue)
}

pub fn find_file(db: &Connection, path: &[u8]) -> Result<Option<i64>> {
    let mut select = db.prepare_cached("SELECT id FROM files WHERE path = ?")?;
    Ok(select.query_row([path], first).optional()?)
}

/// Records `state`, writing nothing that is there already, and gives the file's id.
pub fn put_file(db: &Connection, state: &FileState) -> Result<i64> {
    let FileState { path, modified, stamp, siblings, problems } = state;
    let sql = "INSERT INTO files (path, modified, stamp) VALUES (?1, ?2, ?3) ON CONFLICT (path)
        DO UPDATE SET modified = ?2, stamp = ?3 WHERE modified != ?2 OR stamp IS NOT ?3";
    execute(db, sql, (path, modified, stamp))?;
    let file = find_file(db, path)?.expect("the file was just put there");

    let sql = "SELECT path FROM siblings WHERE file = ? ORDER BY path";
    if all::<Vec<u8>>(db, sql, [file], first)? != *siblings {
        execute(db, "DELETE FROM siblings WHERE file = ?", [file])?;
        for sibling in siblings {
            execute(db, "REPLACE INTO siblings VALUES (?, ?)", (file, sibling))?;
        }
    }
    let sql = "SELECT member, cause, unsupported FROM problems WHERE file = ? ORDER BY rowid";
    if all(db, sql, [file], read::problem)? != *problems {
        execute(db, "DELETE FROM problems WHERE file = ?", [file])?;
        for problem in problems {
            let values = (file, &problem.member, &problem.cause, problem.is_unsupported);
            execute(db, "INSERT INTO problems VALUES (?, ?, ?, ?)", values)?;
        }
    }
    Ok(file)
}

/// Makes `models` entries of `file`, and removes its others unless they are to be kept.
/// Notes each shape that gains or loses an entry in `touched`.
pub fn put_entries(
    db: &Connection,
    file: i64,
    models: &[(Option<String>, ShapeId)],
    keep_others: bool,
    touched: &mut Vec<ShapeId>,
) -> Result<Changes> {
    let sql = "SELECT member, id, shape FROM entries WHERE file = ?";
    let old = all(db, sql, [file], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let mut old: HashMap<Option<String>, (i64, ShapeId)> = old.into_iter().collect();
    let mut changes = Changes::default();
    for (member, shape) in models {
        match old.remove(member) {
            Some((_, was)) if was == *shape => continue,
            Some((entry, was)) => {
                execute(db, "UPDATE entries SET shape = ? WHERE id = ?", (shape, entry))?;
                touched.push(was);
                changes.changed += 1;
            }
            None => {
                let sql = "INSERT INTO entries (file, member, shape) VALUES (?, ?, ?)";
                execute(db, sql, (file, member, shape))?;
                changes.added += 1;
            }
        }
        touched.push(*shape);
    }
    for (entry, was) in old.into_values().filter(|_| !keep_others) {
        execute(db, "DELETE FROM entries WHERE id = ?", [entry])?;
        touched.push(was);
        changes.removed += 1;
    }
    Ok(changes)
}

/// Puts `whole` and its parts in the sets if an entry points to it, and takes them out if none does.
pub fn update_sets(
    db: &Connection,
    whole: ShapeId,
    wholes: &mut ShapeSet,
    parts: &mut ShapeSet,
) -> Result<()> {
    let is_live = db.prepare_cached("SELECT 1 FROM entries WHERE shape = ?")?.exists([whole])?;
    let mark = |set: &mut ShapeSet, shape: ShapeId| {
        set.grow(shape as usize + 1);
        set.set(shape as usize, is_live);
    };
    mark(wholes, whole);
    read::parts_of(db, whole)?.into_iter().for_each(|(_, part)| mark(parts, part));
    Ok(())
}

/// Lists a new segment of `column`. `write` is given its id, and gives back its checksum.
pub fn add_segment(
    db: &Connection,
    column: &ColumnSpec,
    write: impl FnOnce(u32) -> Result<u32>,
) -> Result<()> {
    let sql = "INSERT INTO segments (name, recipe, checksum) VALUES (?, ?, 0)";
    execute(db, sql, (&column.name, &column.recipe))?;
    let id = last_id(db)?;
    execute(db, "UPDATE segments SET checksum = ? WHERE id = ?", (write(id)?, id)).map(drop)
}

pub fn remove_segment(db: &Connection, id: u32) -> Result<()> {
    execute(db, "DELETE FROM segments WHERE id = ?", [id]).map(drop)
}
