//! glTF scenes, accessors and references.

use serde_json::{Value, json};
use shapeseek_formats::{Address, Reader};

use crate::archives::{listing_of, tarred};
use crate::support::*;

/// A document that starts as one node showing the box, with positions in accessor 0.
struct Asset {
    json: Value,
    data: Vec<u8>,
}

impl Asset {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "images": [{"uri": "missing.png"}], "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut asset = Self { json, data: Vec::new() };
        asset.floats(&CORNERS.map(|corner| corner.map(f32::from)));
        asset.add(5121, 36, triangles().as_flattened());
        asset
    }

    /// Adds an accessor and a view with the same number.
    fn add(&mut self, component_type: u32, count: usize, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views.push(json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()}));
        self.data.extend(bytes);
        let accessor =
            json!({"bufferView": index, "componentType": component_type, "count": count});
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        index
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<_> =
            values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.add(5126, values.len(), &bytes)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn glb(&self) -> Vec<u8> {
        let json = self.json.to_string();
        let word = |n: usize| (n as u32).to_le_bytes();
        let lengths = [2, 28 + json.len() + self.data.len(), json.len()].map(word);
        [
            b"glTF",
            lengths.as_flattened(),
            b"JSON",
            json.as_bytes(),
            &word(self.data.len()),
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }

    fn referring_to(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }
}

pub fn plain_box() -> Vec<u8> {
    Asset::new().glb()
}

#[test]
fn the_default_scene_is_shown_with_its_tree_and_instances() {
    let mut asset = Asset::new();
    let half = 0.5f64.sqrt();
    (asset.json["scene"], asset.json["scenes"]) =
        (json!(1), json!([{"nodes": [3]}, {"nodes": [0]}]));
    asset.json["nodes"] = json!([
        {"children": [1, 2], "rotation": [0, 0, half, half]},
        {"mesh": 0, "name": "mirrored", "scale": [-2, 2, 2]},
        {"mesh": 0, "name": "moved", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1]},
        {"mesh": 0, "translation": [0, 0, 100]},
    ]);
    let model = read("a.glb", asset.glb());
    assert_measures(&model, 110.0, [4.0, 10.0, 6.0]);
    assert!((model.mesh.volume() - 54.0).abs() < 1e-4);
    assert_eq!(
        (part_names(&model), model.millimetres()),
        (vec!["mirrored".into(), "moved".into()], 1000.0)
    );
}

#[test]
fn gpu_instances_are_placed_and_make_one_part() {
    let mut asset = Asset::new();
    let places = asset.floats(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [8.0, 0.0, 0.0]]);
    asset.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let model = read("a.glb", asset.glb());
    assert_measures(&model, 66.0, [9.0, 2.0, 3.0]);
    assert_eq!(model.parts().iter().map(|part| part.instances).collect::<Vec<_>>(), [3]);
}

#[test]
fn strips_and_fans_are_read_and_lines_are_not() {
    let mut asset = Asset::new();
    let (strip, fan) = (asset.add(5121, 4, &[0, 1, 2, 3]), asset.add(5121, 4, &[4, 6, 7, 5]));
    let primitive =
        |(mode, indices)| json!({"attributes": {"POSITION": 0}, "mode": mode, "indices": indices});
    asset.json["meshes"][0]["primitives"] =
        [(5, strip), (6, fan), (1, 1)].map(primitive).into_iter().collect();
    assert_measures(&read("a.glb", asset.glb()), 12.0, [1.0, 2.0, 3.0]);
}

#[test]
fn accessors_may_be_interleaved_quantised_and_sparse() {
    let mut asset = Asset::new();
    let mut bytes = CORNERS.map(|[x, y, z]| [9, x * 85, y * 85, z * 85, 9]);
    bytes[7] = [0; 5];
    let position = asset.add(5121, 8, bytes.as_flattened());
    let (places, values) = (asset.add(5121, 1, &[7]), asset.add(5121, 1, &[85, 170, 255]));
    asset.json["bufferViews"][position]["byteStride"] = json!(5);
    asset.json["accessors"][0] = json!({
        "bufferView": position, "byteOffset": 1, "componentType": 5121, "normalized": true, "count": 8,
        "sparse": {"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}},
    });
    asset.json["nodes"][0]["scale"] = json!([3, 3, 3]);
    assert_box(&read("a.glb", asset.glb()));
}

#[test]
fn default_morph_weights_and_skins_apply() {
    let mut asset = Asset::new();
    let widen = asset.floats(&CORNERS.map(|[x, ..]| [2.0 * f32::from(x), 0.0, 0.0]));
    (asset.primitive()["targets"], asset.json["meshes"][0]["weights"]) =
        (json!([{"POSITION": widen}]), json!([0.5]));
    assert_measures(&read("a.glb", asset.glb()), 32.0, [2.0, 2.0, 3.0]);

    let joints = asset.add(5121, 8, CORNERS.map(|[.., z]| [z / 3, 0, 0, 0]).as_flattened());
    let weights = asset.floats(&[[0.5, 0.0, 0.0, 0.0]; 8]);
    asset.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    asset.json["skins"] = json!([{"joints": [1, 2]}]);
    asset.json["scenes"][0]["nodes"] = json!([0, 1]);
    asset.json["nodes"] = json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 0, 2]}]);
    assert_measures(&read("a.glb", asset.glb()), 48.0, [2.0, 2.0, 5.0]);
}

#[test]
fn whole_numbers_may_have_a_point_and_null_or_minus_one_is_absent() {
    let mut asset = Asset::new();
    asset.json["nodes"][0] = json!({"mesh": 0.0, "name": "box", "children": null, "skin": -1});
    assert_box(&read("a.glb", asset.glb()));
}

#[test]
fn nan_is_passed_over_unless_the_shape_needs_it() {
    let mut asset = Asset::new();
    asset.json["accessors"][0]["min"] = "WORDS".into();
    asset.json["nodes"][0]["name"] = "\"\\".into();
    let folder = Folder::new();
    folder.write("NaN.bin", &asset.data);
    let text = |asset: &Asset| {
        asset.referring_to("NaN.bin").replace("\"WORDS\"", "[NaN, -Infinity, Infinity]")
    };
    assert_box(&shapeseek_formats::read(folder.write("a.gltf", text(&asset))).unwrap());
    asset.json["nodes"][0]["translation"] = "WORDS".into();
    assert_refused("a.gltf", text(&asset), "NaN or infinity");
}

#[test]
fn base64_may_be_wrapped_or_unpadded() {
    let mut asset = Asset::new();
    asset.data.push(0);
    let plain = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &asset.data);
    let inline =
        |data: &str| asset.referring_to(&format!("data:application/gltf-buffer;base64,{data}"));
    let wrapped = format!("{}\r\n{}\n", &plain[..76], &plain[76..]);
    for data in [&plain, &wrapped, plain.strip_suffix("==").unwrap()] {
        assert_box(&read("a.gltf", inline(data)));
    }
    assert_refused("a.gltf", inline("AA*A"), "base64 is damaged");
}

#[test]
fn a_reference_may_differ_in_case_and_unicode_form() {
    let (asset, folder) = (Asset::new(), Folder::new());
    let model = asset.referring_to("Donn\u{E9}es/\u{C9}crou.bin");
    let files =
        [("donne\u{301}es/e\u{301}crou.bin", &asset.data[..]), ("a.gltf", model.as_bytes())];
    let paths = files.map(|(name, bytes)| folder.write(name, bytes));
    assert_box(&shapeseek_formats::read(&paths[1]).unwrap());
    assert_eq!(listing_of("a.zip", zipped(&files)), ["!a.gltf: 22"]);
    assert_eq!(listing_of("a.tar", tarred(&files)), ["!a.gltf: 22"]);
}

#[test]
fn folders_named_in_an_old_code_page_stay_apart_and_keep_their_buffers() {
    let (asset, flat) = (Asset::new(), vec![0; 200]);
    let model = asset.referring_to("a.bin").into_bytes();
    let mut zip = zipped(&[
        ("@1/a.gltf", &model),
        ("@1/a.bin", &asset.data),
        ("@2/a.gltf", &model),
        ("@2/a.bin", &flat),
    ]);
    // Two letters of Shift-JIS, whose second bytes differ as `A` and `a` do.
    for (mark, letter) in [(b"@1/a.", b"\x83\x41"), (b"@2/a.", b"\x83\x61")] {
        while let Some(at) = memchr::memmem::find(&zip, mark) {
            zip[at..at + 2].copy_from_slice(letter);
        }
    }
    assert_eq!(listing_of("a.zip", zip), ["!\u{E2}A/a.gltf: 22", "!\u{E2}a/a.gltf: no surface"]);
}

#[test]
fn compressed_meshes_are_read() {
    for name in ["box-draco.glb", "box-meshopt-ext.glb", "box-meshopt-khr.glb"] {
        assert_box(&shapeseek_formats::read(fixture(name)).unwrap());
    }
}

#[test]
fn cycles_and_bombs_are_refused() {
    let with = |change: &dyn Fn(&mut Value)| {
        let mut asset = Asset::new();
        change(&mut asset.json);
        asset.glb()
    };
    assert_refused(
        "a.glb",
        with(&|json| json["nodes"] = json!([{"children": [1]}, {"children": [0]}])),
        "a reference cycle",
    );
    let doubling =
        || (1..60).map(|n| json!({"children": [n, n]})).chain([json!({"mesh": 0})]).collect();
    assert_refused(
        "a.glb",
        with(&|json| json["nodes"] = doubling()),
        "instances, and the limit is",
    );
    let chain =
        || (1..50_000).map(|n| json!({"children": [n]})).chain([json!({"mesh": 0})]).collect();
    assert_refused("a.glb", with(&|json| json["nodes"] = chain()), "levels of nesting");
    let count = json!(4_000_000_000u32);
    assert_refused(
        "a.glb",
        with(&|json| json["accessors"][1]["count"] = count.clone()),
        "claims 4000000000 elements",
    );
    assert_refused(
        "a.glb",
        with(&|json| json["accessors"][1] = json!({"componentType": 5125, "count": count})),
        "too large",
    );
    assert_refused("a.gltf", r#"{"asset": {}, "meshes": {"a": {}}}"#, "glTF 1 cannot be read");
}

#[test]
fn buffers_come_from_beside_the_model_and_count_in_its_hash() {
    let (asset, folder) = (Asset::new(), Folder::new());
    let model = Address::from(folder.write("a.gltf", asset.referring_to("data/my%20box.bin")));
    let content = || Reader::default().load(&model).unwrap().content();
    let (missing, error) = (content(), Reader::default().open(&model).unwrap_err());
    assert!(error.to_string().ends_with("which is missing") && error.cause.is_passing());
    assert!(missing.siblings.contains(&folder.path("data/my box.bin")));

    let buffer = folder.write("data/my box.bin", &asset.data);
    assert_box(&Reader::default().open(&model).unwrap());
    let present = content();
    assert_eq!(present.siblings, [buffer]);
    folder.write("data/my box.bin", [&asset.data[..], b"more"].concat());
    assert!(missing.hash != present.hash && present.hash != content().hash);

    let inline = each(&asset.data, |byte| format!("%{byte:02X}"));
    assert_box(&read("a.gltf", asset.referring_to(&format!("data:,{inline}"))));
    let text = asset.referring_to("../Box.bin");
    assert_box(&read(
        "a.zip",
        zipped(&[("box.bin", &asset.data), ("scene/a.gltf", text.as_bytes())]),
    ));
}

#[test]
fn buffers_are_found_anywhere_in_an_archive_that_is_read_from_its_start() {
    let scaled = |scale: f32| {
        let mut asset = Asset::new();
        asset.data.splice(
            ..96,
            CORNERS.as_flattened().iter().flat_map(|&c| (f32::from(c) * scale).to_le_bytes()),
        );
        asset.data
    };
    let model = |uri| Asset::new().referring_to(uri).into_bytes();
    let files = [
        ("b.bin", scaled(2.0)),
        ("1.gltf", model("c.bin")),
        ("2.gltf", model("B.bin")),
        ("3.gltf", model("none.bin")),
        ("4.gltf", model("b.bin")),
        ("5.gltf", model("D.BIN")),
        ("c.bin", scaled(1.0)),
        ("B.bin", scaled(3.0)),
        ("d.bin", scaled(4.0)),
    ];
    let tar = tarred(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..])));
    let missing = "!3.gltf: it refers to `none.bin`, which is missing";
    assert_eq!(
        listing_of("a.tgz", gzipped(&tar)),
        ["!1.gltf: 22", "!2.gltf: 198", missing, "!4.gltf: 88", "!5.gltf: 352"]
    );
}

#[test]
fn small_bombs_in_one_archive_add_up() {
    let mut asset = Asset::new();
    asset.json["accessors"][1] = json!({"componentType": 5125, "count": 240_000});
    let (bomb, names) = (asset.glb(), (0..30).map(|n| format!("{n}.glb")).collect::<Vec<_>>());
    let files: Vec<_> = names.iter().map(|name| (&name[..], &bomb[..])).collect();
    let lines = listing_of("a.tgz", gzipped(&tarred(&files)));
    assert_eq!(lines[0], "!0.glb: no surface");
    assert!(lines.len() < 5 && lines.last().unwrap().contains("200 times"), "{lines:?}");
}

#[test]
fn references_out_of_the_library_are_not_followed() {
    let (asset, folder) = (Asset::new(), Folder::new());
    let outside = folder.write("outside.bin", &asset.data);
    let mut references = vec!["../outside.bin", "..%2Foutside.bin", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            &outside,
            folder.write("library/x", "").with_file_name("link.bin"),
        )
        .unwrap();
        references.push("link.bin");
    }
    for reference in references {
        let model = folder.write("library/a.gltf", asset.referring_to(reference)).into();
        let error = Reader::default().open(&model).unwrap_err();
        assert!(error.to_string().ends_with("outside the library, and is not followed"), "{error}");
        assert_box(&Reader { follow_outside: true, ..Reader::default() }.open(&model).unwrap());
        assert_box(
            &Reader { root: Some(folder.path("")), ..Reader::default() }.open(&model).unwrap(),
        );
    }
    assert_refused("a.gltf", asset.referring_to(outside.to_str().unwrap()), "did not come with it");
    assert_refused(
        "a.gltf",
        asset.referring_to("https://example.invalid/a.bin"),
        "URLs are not followed",
    );
}
