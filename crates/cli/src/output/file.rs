//! Pictures and reports saved where the user asks.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use shapeseek::formats::{Kind, classify};

/// Fails before the long work if `path` is no place for a result that ends in `extension`, as after
/// a slip in the order of arguments. A name with no extension is let through.
pub fn check_output(path: &Path, extension: &str) -> Result<()> {
    let (name, kind) = (path.display(), classify(path));
    let is_model = matches!(kind, Kind::Model(_) | Kind::Archive | Kind::Unreadable(_));
    ensure!(!is_model, "{name} is named like a model, so it is not written to");
    let given = path.extension().map(|it| it.to_string_lossy().to_lowercase());
    // This lets `.htm` stand for `.html`.
    let fits = given.is_none_or(|given| given.get(..3) == extension.get(..3));
    ensure!(fits, "{name} is not written to, as its name must end in .{extension}");
    check_folder(path)
}

/// Fails if there is no folder to write `path` in.
pub fn check_folder(path: &Path) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "{}: its folder does not exist", path.display());
    Ok(())
}

pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
