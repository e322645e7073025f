//! The second route, with and without OpenCASCADE.

use std::time::Duration;

use shapeseek_step::{Assembly, Error, Format, OpenCascade, read_iges, read_step, read_step_with};

use crate::measure::{assert_bounds, no_siblings, read, whole};

const BOUNDED_SURFACE: &[u8] = include_bytes!("../files/bounded-surface.step");
const IGES: &[u8] = include_bytes!("../files/inch-box.igs");

/// None if OpenCASCADE is not installed, unless `SHAPESEEK_PYTHON` says that it is.
fn if_installed(outcome: Result<Assembly, Error>) -> Option<Assembly> {
    if matches!(outcome, Err(Error::NeedsOpenCascade(_)))
        && std::env::var_os("SHAPESEEK_PYTHON").is_none()
    {
        eprintln!("skipped: OpenCASCADE is not installed");
        return None;
    }
    Some(outcome.unwrap())
}

#[test]
fn iges_is_read_in_millimetres() {
    let Some(assembly) = if_installed(read_iges(IGES)) else { return };
    assert_bounds(&assembly, [0.0; 3], [25.4, 50.8, 76.2]);
    assert!((whole(&assembly).area() / (22.0 * 25.4 * 25.4) - 1.0).abs() < 1e-5);
    assert!(!read_iges(b"not a model").unwrap_err().is_passing());
}

#[test]
fn what_is_refused_here_is_read_there() {
    assert!(matches!(read(BOUNDED_SURFACE), Err(Error::Unsupported(_))));
    let Some(assembly) = if_installed(read_step(BOUNDED_SURFACE, &mut no_siblings)) else { return };
    assert_bounds(&assembly, [0.0; 3], [20.0, 30.0, 0.0]);
    assert_eq!(assembly.solids[0].name, "sheet");
}

#[test]
fn both_routes_agree() {
    let file = include_bytes!("../files/rounded-box.step");
    let Some(theirs) = if_installed(OpenCascade::shared().read(file, Format::Step)) else { return };
    assert!((whole(&theirs).area() / whole(&read(file).unwrap()).area() - 1.0).abs() < 2e-3);
}

#[test]
fn without_it_the_message_gives_the_command_that_installs_it() {
    let absent = OpenCascade::new(vec!["/no/such/python".into()], Duration::from_secs(60));
    assert!(!absent.is_installed());
    for outcome in [
        absent.read(IGES, Format::Iges),
        read_step_with(BOUNDED_SURFACE, &mut no_siblings, &absent),
    ] {
        let error = outcome.unwrap_err();
        assert!(error.is_passing() && error.to_string().contains("-m pip install"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_child_that_hangs_is_killed() {
    let hang = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/hang.sh");
    let error = OpenCascade::new(vec![hang.into()], Duration::from_millis(50))
        .read(IGES, Format::Iges)
        .unwrap_err();
    assert!(error.to_string().contains("was stopped"), "{error}");
}
