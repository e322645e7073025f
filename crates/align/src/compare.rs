//! Naming the relation of two surfaces.

use shapeseek_mesh::Mesh;

use crate::congruent::congruent;
use crate::contains::selections;
use crate::measure::{Deviation, Rule, shares_surface};
use crate::place::{Effort, Fit, Overlay, refine};
use crate::search::Search;
use crate::{Comparison, Relation, Surface, Tolerance};

/// Where `variant` ends, as distances in radii with the share of both surfaces that must be that
/// near. A revision leaves half the surface in place and most of it near. A distortion, such as a
/// stretch or a decimation, leaves nearly all of it near.
const REVISED: [(f32, f32); 2] = [(0.002, 0.5), (0.02, 0.7)];
const DISTORTED: (f32, f32) = (0.03, 0.97);

/// Aligns two meshes in the same unit and names their relation.
pub fn compare(a: &Mesh, b: &Mesh, tolerance: Tolerance) -> Comparison {
    Surface::new(a).compare(&Surface::new(b), tolerance)
}

impl Surface<'_> {
    /// Aligns this surface, as A, with `b` and names their relation.
    pub fn compare(&self, b: &Surface, tolerance: Tolerance) -> Comparison {
        let rule = Rule::new(tolerance, self, b);
        relate(self, b, tolerance).unwrap_or_else(|closest| {
            report(Relation::Different, &closest, Deviation::measure(&closest, rule), rule)
        })
    }

    /// The same, but with nothing for [`Relation::Different`], which saves measuring it.
    pub fn relate(&self, b: &Surface, tolerance: Tolerance) -> Option<Comparison> {
        relate(self, b, tolerance).ok()
    }
}

/// The comparison of related surfaces, or else the closest that they come.
fn relate<'a>(
    a: &'a Surface,
    b: &'a Surface,
    tolerance: Tolerance,
) -> Result<Comparison, Overlay<'a>> {
    let contained = contained(a, b, tolerance);
    if let Some((comparison, true)) = contained {
        return Ok(comparison);
    }
    let rule = Rule::new(tolerance, a, b);
    let closest = match exact(a, b, rule) {
        Ok(comparison) => return Ok(comparison),
        Err(search) => search.closest(),
    };
    match as_variant(closest) {
        Some(overlay) => {
            Ok(report(Relation::Variant, &overlay, Deviation::measure(&overlay, rule), rule))
        }
        None => contained.map(|(comparison, _)| comparison).ok_or(closest.overlay),
    }
}

/// A placement near the `closest` under which the surfaces are variants.
fn as_variant(closest: Fit) -> Option<Overlay> {
    let holds =
        |overlay: &Overlay, (within, share): (f32, f32)| shares_surface(overlay, within, share);
    if REVISED.into_iter().all(|test| holds(&closest.overlay, test)) {
        return Some(closest.overlay);
    }
    // With no faces in place to settle on, the misfit is better spread over the whole.
    let (within, _) = DISTORTED;
    let spread = || refine(closest.overlay, closest.sizing, Effort::ROUGH, within, &[]).overlay;
    (closest.worst < 3.0 * within).then(spread).filter(|overlay| holds(overlay, DISTORTED))
}

/// The comparison of surfaces that agree everywhere, or else the search that failed.
fn exact<'a>(a: &'a Surface, b: &'a Surface, rule: Rule) -> Result<Comparison, Box<Search<'a>>> {
    let centred = Overlay::centred(a, b);
    let mut search = Box::new(Search::new(centred, rule));
    let (overlay, deviation) = congruent(centred, rule).or_else(|| search.exact()).ok_or(search)?;
    let relation = match () {
        () if overlay.placement.mirrors() => Relation::Mirrored,
        () if scale(&overlay) != 1.0 => Relation::Scaled,
        () => Relation::SameShape,
    };
    Ok(report(relation, &overlay, deviation, rule))
}

/// The comparison of the smaller model with its copy inside the larger, and whether that copy has
/// neighbours.
fn contained(a: &Surface, b: &Surface, tolerance: Tolerance) -> Option<(Comparison, bool)> {
    let is_a_the_part = a.area() < b.area();
    let (part, whole) = if is_a_the_part { (a, b) } else { (b, a) };
    if whole.area() < 1.005 * part.area() {
        return None;
    }
    selections(part, whole).find_map(|selection| {
        let copy = Surface::with_unit(&selection.mesh, whole.millimetres());
        let (a, b) = if is_a_the_part { (part, &copy) } else { (&copy, part) };
        let found = exact(a, b, Rule::new(tolerance, a, b))
            .ok()
            .filter(|found| found.relation.is_copy())?;
        Some((Comparison { relation: Relation::Contains, ..found }, selection.has_neighbours))
    })
}

fn report(relation: Relation, overlay: &Overlay, deviation: Deviation, rule: Rule) -> Comparison {
    let length = |radii: f32| f64::from(radii) * overlay.onto.size();
    Comparison {
        relation,
        scale: scale(overlay),
        mirrored: overlay.placement.mirrors(),
        max_deviation: length(deviation.largest),
        furthest: overlay.onto.to_model().transform_point3(deviation.furthest.as_dvec3()).into(),
        mean_deviation: length(deviation.mean),
        tolerance: length(rule.flat),
        transform: overlay.transform(),
    }
}

/// Exactly 1 for a rigid placement, whose scale is that only to `f32`.
fn scale(overlay: &Overlay) -> f64 {
    if (overlay.growth() - 1.0).abs() < 1e-6 { 1.0 } else { overlay.growth() }
}
