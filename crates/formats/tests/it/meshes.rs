//! The quirks of STL, OBJ, OFF and PLY.

use crate::support::*;

/// An L, whose fan about its first corner would cover the notch.
const ELL: [&str; 6] = ["2 1 0", "1 1 0", "1 2 0", "0 2 0", "0 0 0", "2 0 0"];

pub fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    for triangle in triangles() {
        let corners = triangle.map(|i| CORNERS[i as usize]);
        bytes.extend(
            [0; 3].iter().chain(corners.as_flattened()).flat_map(|&c| f32::from(c).to_le_bytes()),
        );
        bytes.extend(0xFC1F_u16.to_le_bytes());
    }
    bytes
}

fn facets(shift: u8) -> String {
    let vertex = |i: u8| {
        let [x, y, z] = CORNERS[i as usize];
        format!("vertex {} {y} {z}\n", x + shift)
    };
    each(triangles(), |t| {
        format!(
            "facet normal 1.#QNAN nan(snan) 0\nouter loop\n{}endloop\nendfacet\n",
            each(t, vertex)
        )
    })
}

#[test]
fn binary_stl_is_known_whatever_its_header_count_or_tail() {
    assert_box(&read("a.stl", binary_stl("solid box", 12)));
    assert_box(&read("a.stl", [binary_stl("solid box", 12), b"trailing bytes".to_vec()].concat()));
    assert_box(&read("a.stl", binary_stl("streamed", 0)));
    assert_box(&read("a.obj", binary_stl("ply", 12)));
}

#[test]
fn facets_beyond_the_count_are_read_but_padding_is_not() {
    let with = |header, count, tail: &[u8]| [&binary_stl(header, count), tail].concat();
    for bytes in [
        with("", 6, b""),
        with("", 0, b"\r\n"),
        with("", 12, &[0; 100]),
        with("", 12, &[b' '; 100]),
        with("", 12, &b"made by a".repeat(50)),
        with("ply to stl", 12, b"\n"),
        with("v 1.0 of an exporter", 12, b"\n"),
        with("solid with a facet, loop and vertex", 12, b"\n"),
    ] {
        let model = read("a.stl", bytes);
        assert_box(&model);
        assert_eq!(model.mesh.dropped(), Default::default());
    }
}

#[test]
fn a_large_binary_stl_is_the_same_when_its_memory_is_given_up() {
    let one = binary_stl("", 12 * 30_000);
    let path = Folder::new();
    let path = path.write("a.stl", [&one[..84], &one[84..].repeat(30_000)].concat());
    let source = shapeseek_formats::Reader::default().load(&path.into()).unwrap();
    let kept = source.read().unwrap();
    assert_eq!(kept.mesh.triangles().len(), 360_000);
    assert!(source.into_model().unwrap() == kept);
}

#[test]
fn a_text_stl_may_part_its_numbers_in_any_way_and_have_collapsed_facets() {
    let text = format!("solid\n{}endsolid\n", facets(0));
    assert_box(&read("a.stl", text.replace(' ', "\n")));
    assert_box(&read("a.stl", text.replace("0 ", "0.0, ")));
    let line = "facet\nouter loop\nvertex 0 0 0\nvertex 9 9 9\nendloop\nendfacet\nendsolid";
    let model = read("a.stl", text.replace("endsolid", line));
    assert_box(&model);
    assert_eq!(model.mesh.dropped().degenerate, 1);
}

#[test]
fn free_form_surfaces_of_an_obj_are_counted_as_lost() {
    let patch = "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n";
    assert_eq!(read("a.obj", obj() + patch).lost_faces, 1);
    assert_refused("a.obj", "v 0 0 0\n".repeat(4) + patch, "free-form surfaces");
}

#[test]
fn every_solid_of_a_text_stl_is_read() {
    let text =
        format!("solid\n{}end solid\nsolid six vertex box\n{}endsolid\n", facets(0), facets(4));
    for text in [text.to_uppercase(), text.replace('\n', " "), text] {
        assert_measures(&read("a.stl", text), 44.0, [5.0, 2.0, 3.0]);
    }
}

#[test]
fn a_text_stl_may_lack_its_last_line_only_if_it_is_closed() {
    let text = format!("solid\n{}", facets(0));
    assert_box(&read("a.stl", &text));
    assert_refused("a.stl", &text[..text.rfind("facet normal").unwrap()], "cut short");
}

#[test]
fn obj_takes_every_form_of_index_and_line() {
    let quad = |[a, b, c, d]: [u8; 4]| {
        let vertex = |i: u8| {
            let [x, y, z] = CORNERS[i as usize];
            format!("v {x} {y} \\\n{z} 0.5 0.5 0.5 # red \\\nvt 0 0\n")
        };
        each([a, b, c, d], vertex) + "usemtl none\nf -4/1 -3//1\\\r\n -2/1/1 -1 # a face\n"
    };
    assert_box(&read("a.obj", format!("mtllib missing.mtl\n{}", each(QUADS, quad))));

    let text = obj();
    assert_box(&read("a.obj", text.replace("f 1 2 4 3", "f 1.0 2.000 4. 3.0")));
    assert_refused("a.obj", text.replace("f 1 2", "f 1.5 2"), "`1.5`");
    let (points, faces) = text.split_at(text.find('f').unwrap());
    assert_box(&read("a.obj", format!("{faces}{points}")));
    let padding = "# enough text after the faces for the fast path to be tried\n".repeat(4);
    assert_box(&read("a.obj", text.replace("f 1 2 4 3", "f 1/1 2/1 4/1\\\n3/1") + &padding));
}

#[test]
fn concave_polygons_are_ear_clipped() {
    let (points, face) = (each(ELL, |p| format!("{p}\n")), "6 0 1 2 3 4 5\n");
    let ply = "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\n\
        property float z\nelement face 1\nproperty list uchar int vertex_index\nend_header\n";
    for (name, text) in [
        ("a.obj", each(ELL, |p| format!("v {p}\n")) + "f 1 2 3 4 5 6\n"),
        ("a.off", format!("OFF\n6 1 0\n{points}{face}")),
        ("a.ply", format!("{ply}{points}{face}")),
        ("a.ply", format!("{ply}{points}{face}").replace("vertex_index", "vertex_list")),
    ] {
        assert_measures(&read(name, text), 3.0, [2.0, 2.0, 0.0]);
    }
    let dart = "v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 3\nf 1 2 3 4\n";
    assert_measures(&read("a.obj", dart), 4.0, [4.0, 0.0, 3.0]);
}

#[test]
fn off_takes_every_header_and_ignores_colours() {
    let faces = each(QUADS, |[a, b, c, d]| format!("4 {a} {b} {c} {d} 255 0 0\n\n"));
    for (header, extra) in [
        ("OFF8 6 0", ""),
        ("# made by hand\nOFF # keyword\n\n8 6 12 # counts", " # a corner"),
        ("8 6 0", ""),
        ("COFF\n8 6", " 255 0 0 255"),
        ("NOFF\n8 6 0", " 0 0 1"),
        ("4OFF\n8 6 0", " 1"),
    ] {
        let points = each(CORNERS, |[x, y, z]| format!("{x} {y} {z}{extra}\n"));
        assert_box(&read("a.off", format!("{header}\n{points}{faces}")));
    }
}

/// A PLY box with the given types, an element and properties to skip, and 10 as its first byte.
pub fn ply(encoding: &str, [coordinate, length, index]: [&str; 3], as_strips: bool) -> Vec<u8> {
    let (element, count) = if as_strips { ("tristrips", 1) } else { ("face", 6) };
    let mut bytes = format!(
        "ply\nformat {encoding} 1.0\nelement note 1\nproperty uchar a\nproperty list uchar short b\n\
         element vertex 8\nproperty {coordinate} z\nproperty uchar red\nproperty {coordinate} x\nproperty {coordinate} y\n\
         element {element} {count}\nproperty uchar flags\nproperty list {length} {index} vertex_index\nend_header\n"
    )
    .into_bytes();
    let mut record = |values: Vec<(&str, i32)>| {
        for (kind, value) in values {
            let mut little = match kind {
                "float" => (value as f32).to_le_bytes().to_vec(),
                "double" => f64::from(value).to_le_bytes().to_vec(),
                "int" | "uint32" => value.to_le_bytes().to_vec(),
                "short" | "ushort" => value.to_le_bytes()[..2].to_vec(),
                _ => vec![value as u8],
            };
            match encoding {
                "ascii" => little = format!("{value} ").into_bytes(),
                "binary_big_endian" => little.reverse(),
                _ => {}
            }
            bytes.extend(little);
        }
        bytes.extend((encoding == "ascii").then_some(b'\n'));
    };
    record(vec![("uchar", 10), ("uchar", 1), ("short", 7)]);
    for [x, y, z] in CORNERS.map(|corner| corner.map(i32::from)) {
        record(vec![(coordinate, z), ("uchar", 9), (coordinate, x), (coordinate, y)]);
    }
    let quads = QUADS.map(|quad| quad.map(i32::from));
    let strips = quads.iter().flat_map(|&[a, b, c, d]| [a, b, d, c, -1]).collect();
    for list in if as_strips { vec![strips] } else { quads.map(Vec::from).to_vec() } {
        let start = [("uchar", 0), (length, list.len() as i32)];
        record(start.into_iter().chain(list.into_iter().map(|i| (index, i))).collect());
    }
    bytes
}

#[test]
fn ply_takes_every_encoding_type_and_layout() {
    let types = [
        ["float", "uchar", "int"],
        ["double", "int", "short"],
        ["short", "ushort", "char"],
        ["uchar", "uint32", "int"],
    ];
    for encoding in ["ascii", "binary_little_endian", "binary_big_endian"] {
        for (types, as_strips) in types.into_iter().flat_map(|t| [(t, false), (t, true)]) {
            let model = read("a.ply", ply(encoding, types, as_strips));
            assert_box(&model);
            assert!((model.mesh.volume() - 6.0).abs() < 1e-6);
        }
    }
}
