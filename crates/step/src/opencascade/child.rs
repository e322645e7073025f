//! Finds a Python that has OpenCASCADE, and runs it against the clock.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use super::reply::Reply;
use crate::Assembly;
use crate::error::{Error, Result, unsupported};

const SCRIPT: &str = include_str!("convert.py");
const SQUARE: &str = include_str!("square.igs");
const PYTHON: &str = if cfg!(windows) { "python.exe" } else { "python3" };

/// The formats that OpenCASCADE is asked to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// ISO 10303-21.
    Step,
    /// The Initial Graphics Exchange Specification.
    Iges,
}

/// A way to reach OpenCASCADE, which may turn out not to be installed.
#[derive(Debug)]
pub struct OpenCascade {
    pythons: Vec<PathBuf>,
    /// The Python that had it last time, to be tried first.
    last_found: AtomicUsize,
    /// The time allowed for a file, and again for every 2 MB of it.
    time_limit: Duration,
}

impl OpenCascade {
    /// Uses the first of `pythons` that can import `cascadio`, allowing `time_limit` for a small file.
    pub fn new(pythons: Vec<PathBuf>, time_limit: Duration) -> Self {
        Self { pythons, last_found: AtomicUsize::new(0), time_limit }
    }

    /// The one that looks in every Python of this user's, or only in `SHAPESEEK_PYTHON` if that is set.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<OpenCascade> =
            LazyLock::new(|| OpenCascade::new(pythons(), Duration::from_secs(60)));
        &SHARED
    }

    /// Whether it can be reached. Each call starts Python anew.
    pub fn is_installed(&self) -> bool {
        !matches!(self.read(SQUARE.as_bytes(), Format::Iges), Err(Error::NeedsOpenCascade(_)))
    }

    /// Reads a file by OpenCASCADE alone.
    pub fn read(&self, bytes: &[u8], format: Format) -> Result<Assembly> {
        self.convert(bytes, format, 0)
    }

    /// OpenCASCADE drops faces without a word, so those short of `faces` are counted as lost.
    pub(crate) fn convert(&self, bytes: &[u8], format: Format, faces: usize) -> Result<Assembly> {
        let failed =
            |cause: io::Error| Error::Unsupported(format!("OpenCASCADE could not be run: {cause}"));
        let folder = tempfile::tempdir().map_err(failed)?;
        fs::write(folder.path().join("input"), bytes).map_err(failed)?;
        fs::write(folder.path().join("square"), SQUARE).map_err(failed)?;
        let limit = self.time_limit.mul_f64(1.0 + bytes.len() as f64 / 2e6);
        let first = self.last_found.load(Ordering::Relaxed);
        for i in (first..self.pythons.len()).chain(0..first) {
            match run(&self.pythons[i], folder.path(), format, limit) {
                Ok(None) => {
                    return unsupported(format!(
                        "OpenCASCADE was stopped after {:.0} s",
                        limit.as_secs_f64()
                    ));
                }
                Ok(Some(status)) if status.success() && folder.path().join("reply").exists() => {
                    self.last_found.store(i, Ordering::Relaxed);
                    let reply = fs::read(folder.path().join("reply")).map_err(failed)?;
                    let reply: Reply =
                        serde_json::from_slice(&reply).map_err(|cause| failed(cause.into()))?;
                    return reply.into_assembly(faces);
                }
                Ok(Some(_)) if folder.path().join("reply").exists() => {
                    return unsupported("OpenCASCADE could not read it");
                }
                _ => {}
            }
        }
        Err(Error::NeedsOpenCascade(format!(
            "OpenCASCADE is needed; install it with: {} -m pip install --upgrade --target \"{}\" cascadio",
            PYTHON.trim_end_matches(".exe"),
            package_folder().display(),
        )))
    }
}

/// Runs the script in `folder`, since Python imports from where it runs. Gives no status if it had to be killed.
fn run(
    python: &Path,
    folder: &Path,
    format: Format,
    limit: Duration,
) -> io::Result<Option<ExitStatus>> {
    let mut child = Command::new(python)
        .args(["-c", SCRIPT, if format == Format::Step { "step" } else { "iges" }])
        .arg(package_folder())
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

/// Where the suggested command installs. Unlike a system's own Python, pip may always write there.
fn package_folder() -> PathBuf {
    let data = directories::BaseDirs::new().map(|folders| folders.data_local_dir().to_owned());
    data.unwrap_or_else(|| "/usr/local/share".into()).join("shapeseek").join("opencascade")
}

/// The Pythons on the search path, and one beside this program, as in a virtual environment.
fn pythons() -> Vec<PathBuf> {
    if let Some(chosen) = env::var_os("SHAPESEEK_PYTHON") {
        // The child starts in another folder, where only a bare name or a full path still holds.
        let chosen = PathBuf::from(chosen);
        let is_bare = chosen.components().count() == 1;
        return if is_bare {
            vec![chosen]
        } else {
            std::path::absolute(chosen).into_iter().collect()
        };
    }
    let beside = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry could lead into a folder of downloads.
    let folders = env::split_paths(&path).chain(beside).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(PYTHON)).filter(|python| python.is_file()).collect()
}
