//! What holds for every text format.

use shapeseek_formats::{Cause, Reader};
use shapeseek_mesh::Mesh;
use shapeseek_shapes::{Encoding, asymmetric, edit};

use crate::support::*;

/// The box in each text format, with its coordinates spelt by `number`.
fn boxes(number: impl Fn(u8) -> String) -> [(&'static str, String); 4] {
    let point = |corner: [u8; 3]| corner.map(&number).join(" ");
    let points = each(CORNERS, |corner| point(corner) + "\n");
    let faces = each(triangles(), |[a, b, c]| format!("3 {a} {b} {c}\n"));
    let facet = |triangle: [u8; 3]| {
        let vertices = each(triangle, |i| format!("vertex {}\n", point(CORNERS[i as usize])));
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    let obj_faces = each(triangles(), |[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let ply_header = "ply\nformat ascii 1.0\ncomment NAME\nelement vertex 8\nproperty float x\n\
        property float y\nproperty float z\nelement face 12\nproperty list uchar int vertex_indices\nend_header";
    [
        ("box.stl", format!("solid NAME\n{}endsolid NAME\n", each(triangles(), facet))),
        (
            "box.obj",
            format!(
                "# NAME\no NAME\n{}{obj_faces}",
                each(CORNERS, |c| format!("v {}\n", point(c)))
            ),
        ),
        ("box.off", format!("OFF\n# NAME\n8 12 0\n{points}{faces}")),
        ("box.ply", format!("{ply_header}\n{points}{faces}")),
    ]
}

fn plain_boxes() -> [(&'static str, String); 4] {
    boxes(|n| n.to_string())
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for (name, text) in plain_boxes() {
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
        };
        let variants: [Vec<u8>; 10] = [
            format!("\u{FEFF}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "  \n\n").into(),
            text.replace(' ', "\t").into(),
            text.replace(' ', " \t  ").into(),
            text.trim_end().into(),
            text.replace("NAME", "pièce").chars().map(|latin1| latin1 as u8).collect(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        let clean = read(name, &text);
        assert_box(&clean);
        for (number, variant) in variants.iter().enumerate() {
            assert_eq!(read(name, variant).mesh, clean.mesh, "{name}, variant {number}");
        }
    }
}

#[test]
fn records_of_off_and_ply_may_share_lines_or_span_them() {
    for (name, text) in &plain_boxes()[2..] {
        let (header, body) = text.split_at(text.find("\n0 0 0").unwrap() + 1);
        for body in [body.replace('\n', " "), body.replace(' ', "\n")] {
            assert_box(&read(name, format!("{header}{body}")));
            assert_refused(name, format!("{header}{body}7"), "(line");
        }
    }
}

#[test]
fn numbers_are_read_in_every_spelling() {
    let spellings: [fn(u8) -> String; 7] = [
        |n| format!("+{n}.0E+000"),
        |n| format!("{n}00e-2"),
        |n| format!(".{n}e1"),
        |n| format!("{n}."),
        |n| format!("{n}.0D+00"),
        |n| format!("0,{n}E1"),
        |n| format!("{n}.{}", "0".repeat(80)),
    ];
    for (name, text) in spellings.into_iter().flat_map(boxes) {
        assert_box(&read(name, text));
    }
}

#[test]
fn commas_between_numbers_are_named() {
    assert_refused(
        "a.obj",
        "v 0 0 0\nv 1,2,3\n",
        "`1,2,3` has commas that are not plainly decimal commas (line 2)",
    );
    assert_refused("a.obj", "v 1,234.5 0 0\n", "commas");
}

#[test]
fn content_outranks_the_extension() {
    for (name, text) in plain_boxes() {
        for wrong in ["a.STL", "a.obj", "a.off", "a.ply", "a.3mf", "a.glb", "a.txt", "a", "a.zip"] {
            let model = read(wrong, &text);
            assert_box(&model);
            assert_eq!(model.format.name(), &name[4..]);
        }
    }
    assert_box(&read("box.obj.gz", gzipped(obj().as_bytes())));
}

#[test]
fn far_tiny_and_huge_models_keep_their_shape() {
    for (scale, shift) in [(1.0, 1e9), (1e-6, 0.0), (1e-6, 1.0), (1e9, 0.0)] {
        for (name, text) in boxes(|n| (f64::from(n) * scale + shift).to_string()) {
            assert_measures(
                &read(name, text),
                22.0 * scale * scale,
                [scale, 2.0 * scale, 3.0 * scale],
            );
        }
    }
}

#[test]
fn bad_triangles_are_left_out_and_counted() {
    let extra = "v nan 0 0\nv 1.#QNAN -1.#IND00 inf\nv 1e30 0 0\nf 1 2 9\nf 1 2 10\nf 1 1 2\n";
    let model = read("a.obj", obj() + extra);
    assert_box(&model);
    assert_eq!((model.mesh.dropped().non_finite, model.mesh.dropped().degenerate), (2, 1));
    assert!(model.lost_surface());
}

#[test]
fn points_lines_and_slivers_are_no_surface() {
    for (name, text) in [
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\np 1\n"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"),
        ("a.off", "OFF\n2 1 0\n0 0 0\n1 0 0\n2 0 1\n"),
        ("a.stl", "solid\nendsolid\n"),
        ("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1\n"),
    ] {
        assert_eq!(
            Reader::default().read_bytes(name, text.into()).unwrap_err().cause,
            Cause::NoSurface
        );
    }
}

/// Over 2 MB in every text format.
fn large_mesh() -> Mesh {
    let mut mesh = edit::turned(&asymmetric(), 1);
    while mesh.triangles().len() < 70_000 {
        mesh = edit::subdivided(&mesh);
    }
    mesh
}

#[test]
fn long_files_give_the_same_mesh_and_error_on_any_number_of_threads() {
    let mesh = large_mesh();
    let pools = [1, 3].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    for encoding in [Encoding::StlText, Encoding::Obj, Encoding::Off, Encoding::PlyText] {
        let name = format!("a.{}", encoding.extension());
        let on_each = |bytes: &Vec<u8>| {
            pools
                .each_ref()
                .map(|pool| pool.install(|| Reader::default().read_bytes(&name, bytes.clone())))
        };
        let mut bytes = encoding.encode(&mesh);
        assert!(bytes.len() > 2 << 20);
        let [alone, shared] = on_each(&bytes);
        assert!(alone == shared, "{name}");
        assert_measures(&alone.unwrap(), mesh.area(), mesh.bounds().extents().into());

        let last_digit = bytes.iter().rposition(u8::is_ascii_digit).unwrap();
        bytes[last_digit] = b'?';
        let line = 1 + bytes[..last_digit].iter().filter(|&&byte| byte == b'\n').count();
        for outcome in on_each(&bytes) {
            assert!(outcome.err().unwrap().to_string().ends_with(&format!("(line {line})")));
        }
    }
}
