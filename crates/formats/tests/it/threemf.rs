//! 3MF packages and slicer projects.

use shapeseek_formats::{Limits, Reader};

use crate::support::*;

/// A mesh of boxes, each given by its scale and its place along x.
fn mesh(boxes: &[(u8, u8)]) -> String {
    let vertices = each(boxes, |&(scale, shift)| {
        each(CORNERS.map(|c| c.map(|n| n * scale)), |[x, y, z]| {
            format!("<vertex x=\"{}\" y=\"{y}\" z=\"{z}\"/>\n", x + shift)
        })
    });
    let faces = each(0..boxes.len() as u8, |n| {
        each(triangles(), |t| {
            format!(
                "<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\" pid=\"1\"/>\n",
                t[0] + 8 * n,
                t[1] + 8 * n,
                t[2] + 8 * n
            )
        })
    });
    format!("<mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles></mesh>")
}

fn model(unit: &str, objects: &str, items: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<model unit=\"{unit}\"><resources>{objects}</resources><build>{items}</build></model>"
    )
}

fn object(id: u32, content: &str) -> String {
    format!("<object id=\"{id}\">{content}</object>")
}

fn using(tag: &str, id: u32, x: u32, more: &str) -> String {
    format!("<{tag} objectid=\"{id}\" transform=\"1 0 0 0 1 0 0 0 1 {x} 0 0\" {more}/>")
}

fn components(id: u32, uses: &[String]) -> String {
    object(id, &format!("<components>{}</components>", uses.concat()))
}

fn package(root: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    zipped(&[&[("3D/3dmodel.model", root.as_bytes())], others].concat())
}

fn box_model() -> String {
    model("millimeter", &object(1, &mesh(&[(1, 0)])), "<item objectid=\"1\"/>")
}

pub fn plain_box() -> Vec<u8> {
    package(&box_model(), &[])
}

#[test]
fn any_spelling_of_the_xml_is_read() {
    let text = box_model();
    for text in [
        text.replace('"', "'"),
        text.replace("millimeter", "Millimetre"),
        text.replace(
            "<resources>",
            "<metadata name=\"Title\">it's <3 & <br></metadata><resources>",
        ),
        text.replace("x=", "\n  x = ")
            .replace("/>", " ></vertex>")
            .replace("pid=\"1\" ></vertex>", "/>")
            .replace("\"1\" ></vertex></build>", "\"1\"/></build>"),
        text.replace("<vertices>", "<vertices><!-- <vertex x=\"9\" y=\"9\" z=\"9\"/> -->"),
        text.replace('<', "<m:").replace("<m:/", "</m:").replace("<m:?", "<?"),
        format!("\u{FEFF}{}", text.replace("z=\"3\"", "z=\"3,0\"")),
    ] {
        assert_box(&read("a.3mf", package(&text, &[])));
    }
    let relations = br#"<Relationships><Relationship Target="/my%20Box.xml" Type="http://x/3dmodel"/></Relationships>"#;
    assert_box(&read(
        "a.3mf",
        zipped(&[("_rels/.rels", relations), ("MY box.xml", text.as_bytes())]),
    ));
    assert_box(&read("a.zip", plain_box()));
    for path in ["/3D/3dmodel.model", "3d\\3DModel.model"] {
        assert_box(&read("a.3mf", zipped(&[("_rels/.rels", relations), (path, text.as_bytes())])));
    }
}

#[test]
fn units_scale_translations_too_and_empty_or_unprinted_items_add_nothing() {
    let objects = object(1, &mesh(&[(1, 0)]))
        + &components(2, &[using("component", 1, 2, "")])
        + &object(3, &mesh(&[]));
    let items = using("item", 1, 0, "")
        + &using("item", 2, 1, "")
        + &using("item", 3, 50, "")
        + &using("item", 1, 90, "printable=\"0\"");
    let read = read("a.3mf", package(&model("inch", &objects, &items), &[]));
    assert_measures(&read, 44.0 * 25.4 * 25.4, [101.6, 50.8, 76.2]);
    assert_eq!((read.unit.unwrap().name, read.is_master), ("mm", false));
}

#[test]
fn prusa_volumes_that_are_not_printed_are_left_out() {
    let root = model(
        "millimeter",
        &object(1, &mesh(&[(1, 0), (2, 10), (3, 20)])),
        &using("item", 1, 5, ""),
    );
    let volume = |(first, kind)| {
        format!(
            "<volume firstid=\"{first}\" lastid=\"{}\"><metadata type=\"volume\" key=\"volume_type\" value=\"{kind}\"/></volume>",
            first + 11
        )
    };
    let volumes = each([(0, "ModelPart"), (12, "NegativeVolume"), (24, "SupportBlocker")], volume);
    let config = format!("<config><object id=\"1\">{volumes}</object></config>");
    let project =
        read("a.3mf", package(&root, &[("Metadata/Slic3r_PE_model.config", config.as_bytes())]));
    assert_box(&project);
    assert!(project.is_master);
    let cut = project.negatives.unwrap().bounds();
    assert_eq!((cut.min.x, cut.max.x), (15.0, 17.0));
}

#[test]
fn bambu_parts_come_from_other_files_with_their_names_and_roles() {
    let far = "p:path=\"/3D/Objects/object_1.model\"";
    let parts = [(1, 0), (1, 1), (2, 40)].map(|(id, x)| using("component", id, x, far));
    let objects = components(3, &parts) + &components(4, &[using("component", 2, 0, far)]);
    let root = model("millimeter", &objects, &(using("item", 3, 0, "") + &using("item", 4, 8, "")));
    let meshes =
        model("millimeter", &(object(1, &mesh(&[(1, 0)])) + &object(2, &mesh(&[(2, 0)]))), "");
    let config = br#"<config><object id="3"><metadata key="name" value="nut &amp; bolt"/>
        <part id="1" subtype="normal_part"/><part id="1" subtype="negative_part"/><part id="2" subtype="modifier_part"/></object>
        <object id="4"><metadata key="name" value="lid.stl"/><part id="2" subtype="normal_part"/></object></config>"#;
    let files = [
        ("3D/Objects/object_1.model", meshes.as_bytes()),
        ("Metadata/model_settings.config", config),
    ];
    let project = read("a.3mf", package(&root, &files));
    assert_measures(&project, 110.0, [10.0, 4.0, 6.0]);
    assert_eq!(part_names(&project), ["nut & bolt", "lid.stl"]);
    let cuts = project
        .parts()
        .into_iter()
        .map(|part| project.part_model(part).negatives.map(|mesh| mesh.area()));
    assert_eq!(cuts.collect::<Vec<_>>(), [Some(22.0), None]);
    assert_refused("a.3mf", package(&root, &[]), "lacks `/3D/Objects/object_1.model`");
}

#[test]
fn volumes_are_known_from_every_slicers_settings() {
    let boxes = object(1, &mesh(&[(1, 0)])) + &object(2, &mesh(&[(2, 10)]));
    let both = components(3, &[1, 2].map(|id| using("component", id, 0, "")));
    let root = model("millimeter", &(boxes + &both), &using("item", 3, 0, ""));
    let json = br#"{"objects": [{"id": 3, "volumes":
        [{"id": 1, "type": "ModelPart"}, {"id": 2, "type": "NegativeVolume"}]}]}"#;
    let project = read("a.3mf", package(&root, &[("Metadata/PrusaSlicer3_project.json", json)]));
    assert_box(&project);
    assert_eq!(project.negatives.unwrap().area(), 88.0);

    for setting in [
        r#"<settings><setting key="infill_mesh">True</setting></settings>"#,
        r#"<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>"#,
    ] {
        let marked = root.replace("<object id=\"2\">", &format!("<object id=\"2\">{setting}"));
        assert_box(&read("a.3mf", package(&marked, &[])));
    }

    let with =
        |config: &str| package(&root, &[("Metadata/model_settings.config", config.as_bytes())]);
    let config = r#"<config><object id="3"><part id="2" subtype="KIND"/></object></config>"#;
    let broken = config.replace("<part", r#"<metadata value="1/4" nut"/><part"#);
    for harmless in ["", config, &broken] {
        assert_measures(&read("a.3mf", with(harmless)), 110.0, [12.0, 4.0, 6.0]);
    }
    assert_refused(
        "a.3mf",
        with(&broken.replace("KIND", "negative_part")),
        "model_settings.config",
    );
}

#[test]
fn a_sliced_job_with_no_model_says_so() {
    let gcode = [("Metadata/plate_1.gcode", &b"G28"[..])];
    assert_refused("a.gcode.3mf", package(&model("millimeter", "", ""), &gcode), "G-code but no");
    assert_box(&read("a.gcode.3mf", package(&box_model(), &gcode)));
}

#[test]
fn a_beam_lattice_counts_as_lost_surface() {
    let text = box_model().replace("</mesh>", "<b:beamlattice><b:beams/></b:beamlattice></mesh>");
    assert!(read("a.3mf", package(&text, &[])).lost_surface());
}

#[test]
fn a_small_object_on_a_plate_is_a_part_and_a_speck_is_not() {
    let item =
        |s: f64, x| format!("<item objectid=\"1\" transform=\"{s} 0 0 0 {s} 0 0 0 {s} {x} 0 0\"/>");
    let items = item(100.0, 0) + &item(1.0, 200) + &item(0.1, 300);
    let plate =
        read("a.3mf", package(&model("millimeter", &object(1, &mesh(&[(1, 0)])), &items), &[]));
    let areas: Vec<_> = plate.parts().iter().map(|part| part.mesh.area().round()).collect();
    assert_eq!(areas, [220_000.0, 22.0]);
}

#[test]
fn dozens_of_copies_do_not_count_as_instancing() {
    let limits = Limits { repeated_triangles: 12, ..Limits::default() };
    let triangles = |copies| {
        let items = each(0..copies, |n| using("item", 1, 2 * n, ""));
        let plate = package(&model("millimeter", &object(1, &mesh(&[(1, 0)])), &items), &[]);
        let read = Reader { limits, ..Reader::default() }.read_bytes("a.3mf", plate);
        read.ok().map(|model| model.mesh.triangles().len())
    };
    assert_eq!([51, 52].map(triangles), [Some(51 * 12), None]);
}

#[test]
fn cycles_bombs_and_missing_objects_are_refused() {
    let build = |objects: String, top| {
        package(&model("millimeter", &objects, &using("item", top, 0, "")), &[])
    };
    let cycle = components(1, &[using("component", 2, 0, "")])
        + &components(2, &[using("component", 1, 0, "")]);
    assert_refused("a.3mf", build(cycle, 1), "a reference cycle");
    let doubling =
        each(2..80, |id| components(id, &[0, 1].map(|x| using("component", id - 1, x, ""))));
    assert_refused(
        "a.3mf",
        build(object(1, &mesh(&[(1, 0)])) + &doubling, 79),
        "instances, and the limit is",
    );
    assert_refused("a.3mf", build(String::new(), 7), "object 7 is used, but does not exist");
    let wrong = box_model().replace("v3=\"7\"", "v3=\"8\"");
    assert_refused("a.3mf", package(&wrong, &[]), "3dmodel.model: vertex index 8 is out of range");
}
