//! Pictures of where two aligned models differ.

use glam::{Mat3, Vec3};
use shapeseek_align::{Comparison, Relation, Surface, deviation_map};
use shapeseek_render::{Camera, Cell, Colour, Image, Object, Paint, Sheet, Style, Up, render};

use super::compare::with_negatives;
use crate::Mesh;
use crate::formats::Model;

/// Deviation below this share of the scale is not shown through the model.
const FAINT: f32 = 0.25;

/// A picture of two compared models from two sides: overlaid, and then each alone, coloured by its
/// distance from the other. In the overlay, differences show through what hides them.
pub fn overlay_picture(models: [&Model; 2], names: [&str; 2], comparison: &Comparison) -> Image {
    let overlay = Overlay::new(models, comparison, 640);
    let style = Style::fine(480, 360);
    let (relation, [grey, red]) = (comparison.relation, deviation_scale(models, comparison));
    let unit = if models[1].unit.is_some() { " mm" } else { "" };
    let scale = format!("grey within {}{unit}, red at {}{unit}", rounded(grey), rounded(red));
    let views = [
        overlay.telling_view(),
        Mat3::from_rotation_x(std::f32::consts::PI) * overlay.telling_view(),
    ];
    let row = |(view, side): (Mat3, &str)| {
        let camera = Camera::framing(view, overlay.maps.iter().map(|map| &map.mesh));
        let alone = |at: usize, letter: &str| Cell {
            image: render(&[overlay.maps[at].object()], &camera, style),
            caption: vec![format!("{letter}{side}"), names[at].to_owned()],
        };
        let caption = vec![format!("Overlaid{side}: {relation}"), scale.clone()];
        [Cell { image: overlay.draw(&camera, style), caption }, alone(0, "A"), alone(1, "B")]
    };
    let cells = views.into_iter().zip(["", ", from behind"]).flat_map(row).collect();
    Sheet { cells, columns: 3 }.draw()
}

/// The deviations that an [`Overlay`] shows as grey and as full red.
pub fn deviation_scale([a, b]: [&Model; 2], comparison: &Comparison) -> [f64; 2] {
    let size = |model: &Model| model.mesh.bounds().extents().length() * model.millimetres();
    let size = f64::min(size(a) * comparison.scale, size(b));
    let red = match comparison.relation {
        Relation::Variant | Relation::Different => comparison.max_deviation,
        // Faceting stays pale, and so does the part on a plate.
        _ => 0.02 * size,
    };
    let grey = comparison.tolerance.max(1e-5 * size);
    [grey, red.max(4.0 * grey)]
}

/// Two significant digits.
pub(super) fn rounded(value: f64) -> String {
    let value: f64 = format!("{value:.1e}").parse().unwrap_or(value);
    if value == 0.0 || value >= 1e-4 { value.to_string() } else { format!("{value:e}") }
}

/// Two models in the second's coordinates, each coloured by its distance from the other.
pub struct Overlay {
    maps: [Map; 2],
}

struct Map {
    mesh: Mesh,
    /// From 0 to 1, for each vertex.
    levels: Vec<f32>,
    colours: Vec<Colour>,
}

impl Map {
    fn new(mesh: Mesh, levels: Vec<f32>) -> Self {
        Self { colours: levels.iter().map(|&level| Colour::heat(level)).collect(), mesh, levels }
    }

    fn object(&self) -> Object<'_> {
        Object { mesh: &self.mesh, paint: Paint::PerVertex(&self.colours) }
    }

    /// The triangles that deviate clearly.
    fn differences(&self) -> Option<Self> {
        let triangles = self.mesh.triangles().iter();
        let clear =
            triangles.filter(|triangle| triangle.iter().any(|&i| self.levels[i as usize] > FAINT));
        let corners: Vec<usize> = clear.flatten().map(|&i| i as usize).collect();
        let offsets = corners.iter().map(|&i| self.mesh.offsets()[i]).collect();
        let triangles =
            (0..corners.len() as u32 / 3).map(|at| [0, 1, 2].map(|k| 3 * at + k)).collect();
        let mesh = Mesh::new(self.mesh.origin(), offsets, triangles).ok()?;
        Some(Self::new(mesh, corners.iter().map(|&i| self.levels[i]).collect()))
    }
}

impl Overlay {
    /// An overlay that is fine enough for a picture `pixels` wide.
    pub fn new([a, b]: [&Model; 2], comparison: &Comparison, pixels: usize) -> Self {
        let (unplaced, second) = (with_negatives(a), with_negatives(b));
        let first =
            unplaced.transformed(comparison.transform).unwrap_or_else(|_| unplaced.into_owned());
        let (unit, [grey, red]) = (b.millimetres(), deviation_scale([a, b], comparison));
        let map = |mesh: &Mesh, other: &Mesh| {
            let (mesh, distances) = deviation_map(mesh, &Surface::new(other), pixels);
            let level = |&distance: &f32| {
                ((f64::from(distance) * unit - grey) / (red - grey)).clamp(0.0, 1.0)
            };
            // The root lets a small change show beside a large one.
            Map::new(mesh, distances.iter().map(|distance| level(distance).sqrt() as f32).collect())
        };
        let maps = rayon::join(|| map(&first, &second), || map(&second, &first)).into();
        Self { maps }
    }

    /// The two, ready to be drawn.
    pub fn objects(&self) -> [Object<'_>; 2] {
        self.maps.each_ref().map(Map::object)
    }

    /// Of the eight corner views, the one nearest to the largest deviation.
    fn telling_view(&self) -> Mat3 {
        let centre = self.maps[1].mesh.bounds().centre();
        let vertices = self.maps.iter().flat_map(|map| map.mesh.points().zip(&map.levels));
        let worst = vertices.filter(|(_, level)| **level > FAINT).max_by(|a, b| a.1.total_cmp(b.1));
        let towards = worst.map_or(Vec3::ZERO, |(point, _)| (point - centre).as_vec3());
        let views = (0..8).rev().map(|corner| {
            let [spin, flip] =
                [corner % 4 * 90, corner / 4 * 180].map(|degrees| (degrees as f32).to_radians());
            Up::Z.three_quarter_view() * Mat3::from_rotation_z(spin) * Mat3::from_rotation_x(flip)
        });
        views.max_by(|a, b| (*a * towards).z.total_cmp(&(*b * towards).z)).unwrap_or_default()
    }

    /// Both models, from the side that shows most.
    pub(super) fn thumbnail(&self, style: Style) -> Image {
        self.draw(
            &Camera::framing(self.telling_view(), self.maps.iter().map(|map| &map.mesh)),
            style,
        )
    }

    fn draw(&self, camera: &Camera, style: Style) -> Image {
        let mut image = render(&self.objects(), camera, style);
        let differences: Vec<Map> = self.maps.iter().filter_map(Map::differences).collect();
        if !differences.is_empty() {
            let objects: Vec<Object> = differences.iter().map(Map::object).collect();
            let hidden = render(&objects, camera, Style { occlusion: false, ..style });
            let glassy = Image::from_fn(style.width, style.height, |x, y| {
                let [red, green, blue, alpha] = hidden.pixels()[y * style.width + x];
                [red, green, blue, alpha / 3 * 2]
            });
            image.paste(&glassy, 0, 0);
        }
        image
    }
}
