//! Walking archives, and the limits on them.

use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use shapeseek_formats::{Address, Kind, Limits, Member, Reader, classify};
use zip::CompressionMethod::Stored;

use crate::support::*;

/// Each member with its area or its fault. What is read is also opened by its printed address.
fn listing(reader: &Reader, path: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    let walked = reader.walk(path, |member| {
        let read = member.and_then(Member::load).and_then(|s| Ok((s.address().clone(), s.read()?)));
        lines.push(match read {
            Ok((address, model)) => {
                assert!(reader.open(&Address::parse(address.to_string())).unwrap() == model);
                format!("{address}: {}", model.mesh.area())
            }
            Err(error) => error.to_string(),
        });
        ControlFlow::Continue(())
    });
    lines.extend(walked.err().map(|error| error.to_string()));
    lines.iter().map(|line| line.replace(path.to_str().unwrap(), "")).collect()
}

pub fn listing_of(name: &str, bytes: Vec<u8>) -> Vec<String> {
    let limits = Limits { free_expansion: 1 << 20, ..Limits::default() };
    listing(&Reader { limits, ..Reader::default() }, &Folder::new().write(name, bytes))
}

pub fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn every_kind_of_archive_is_read_on_disk_and_nested() {
    for name in ["boxes.7z", "boxes.rar", "boxes-solid.rar", "boxes.tar.xz", "boxes.tar.bz2"] {
        assert_eq!(
            listing(&Reader::default(), &fixture(name)),
            ["!a/box.obj: 22", "!twice.obj: 88"],
            "{name}"
        );
        let inner = zipped(&[(name, &std::fs::read(fixture(name)).unwrap())]);
        let expected =
            ["a/box.obj: 22", "twice.obj: 88"].map(|rest| format!("!in.zip!{name}!{rest}"));
        assert_eq!(listing_of("out.tgz", gzipped(&tarred(&[("in.zip", &inner)]))), expected);
    }
}

#[test]
fn rarer_ways_of_packing_are_read() {
    for name in ["box-ppmd.zip", "box-xz.zip", "box.tar.zst"] {
        assert_eq!(listing(&Reader::default(), &fixture(name)), ["!box.obj: 22"], "{name}");
    }
    let zip = zipped(&[("a.obj", obj().as_bytes())]);
    for start in ["PK00", "a program that unpacks it"] {
        assert_eq!(listing_of("a.zip", [start.as_bytes(), &zip].concat()), ["!a.obj: 22"]);
    }
    let packed = std::fs::read(fixture("box.obj.xz")).unwrap();
    assert_eq!(listing_of("a.zip", zipped(&[("a.obj.xz", &packed)])), ["!a.obj.xz: 22"]);
}

#[test]
fn a_tar_with_no_signature_is_read() {
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_old());
    header.set_size(obj().len() as u64);
    tar.append_data(&mut header, "a.obj", obj().as_bytes()).unwrap();
    let bytes = tar.into_inner().unwrap();
    assert_eq!(listing_of("a.tgz", gzipped(&bytes)), ["!a.obj: 22"]);
    assert_eq!(listing_of("a.tar", bytes), ["!a.obj: 22"]);
}

#[test]
fn every_frame_of_a_zstandard_file_is_read() {
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    let skipped = [0x50, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 7, 7];
    let frame = |line: &str| ruzstd::encoding::compress_to_vec(line.as_bytes(), level);
    let frames: Vec<_> = obj().split_inclusive('\n').map(frame).collect();
    assert_box(&read("a.obj.zst", frames.concat()));
    assert_box(&read("a.obj.zst", [&skipped[..], &frames.join(&skipped[..])].concat()));
    assert_refused("a.obj.zst", frames.concat().split_last().unwrap().1, "cut short");
}

#[test]
fn an_unfinished_zip_is_not_taken_for_a_zip_inside_it() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(Stored);
    for name in ["a.3mf", "b.3mf"] {
        zip.start_file(name, stored).unwrap();
        zip.write_all(&crate::threemf::plain_box()).unwrap();
    }
    let whole = zip.finish().unwrap().into_inner();
    for length in [100, whole.len() * 2 / 3] {
        let lines = listing_of("a.zip", whole[..length].to_vec());
        assert!(lines.len() == 1 && lines[0].ends_with("unfinished download"), "{lines:?}");
    }
}

#[test]
fn the_last_volume_of_a_spanned_zip_says_that_it_is_split() {
    let (whole, folder) = (zipped(&[("a.obj", obj().as_bytes())]), Folder::new());
    folder.write("a.z01", &whole[..50]);
    let lines = listing(&Reader::default(), &folder.write("a.zip", &whole[50..]));
    assert_eq!(lines, [": it is split over several volumes: unpack them"]);
}

#[test]
fn numbered_volumes_are_one_archive() {
    let (whole, folder) = (std::fs::read(fixture("boxes.7z")).unwrap(), Folder::new());
    let write = |(n, piece)| folder.write(format!("a.7z.{:03}", n + 1), piece);
    let volumes: Vec<_> = whole.chunks(whole.len() / 3 + 1).enumerate().map(write).collect();
    assert_eq!(
        volumes.iter().map(classify).collect::<Vec<_>>(),
        [Kind::Archive, Kind::Other, Kind::Other]
    );
    assert_eq!(listing(&Reader::default(), &volumes[0]), ["!a/box.obj: 22", "!twice.obj: 88"]);

    std::fs::remove_file(&volumes[2]).unwrap();
    let error = Reader::default().walk(&volumes[0], |_| ControlFlow::Continue(())).unwrap_err();
    assert!(error.cause.is_passing() && error.to_string().ends_with("volumes may be missing"));

    let solid = std::fs::read(fixture("boxes-solid.rar")).unwrap();
    folder.write("a.rar.002", &solid[100..]);
    let first = folder.write("a.rar.001", &solid[..100]);
    assert_eq!(listing(&Reader::default(), &first), ["!a/box.obj: 22", "!twice.obj: 88"]);
}

/// A RAR 5 volume of stored pieces: a name, the whole file, and the part of it that is here.
fn rar_volume(is_solid: bool, pieces: &[(&str, &[u8], Range<usize>)]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        crc.sum().to_le_bytes()
    };
    let header = |fields: &[u8]| {
        let sized = [&[fields.len() as u8], fields].concat();
        [&checksum(&sized), &sized[..]].concat()
    };
    let number = |n: usize| [n as u8 | 0x80, (n >> 7) as u8];
    let mut bytes =
        [b"Rar!\x1A\x07\x01\0", &header(&[1, 0, 1 | u8::from(is_solid) << 2])[..]].concat();
    for (name, whole, range) in pieces {
        let (piece, goes_on) = (&whole[range.clone()], range.end < whole.len());
        let flags = 2 | u8::from(range.start > 0) << 3 | u8::from(goes_on) << 4;
        let method = u8::from(is_solid && *name != "a.obj") << 6;
        let fields: [&[u8]; 8] = [
            &[2, flags],
            &number(piece.len()),
            &[4],
            &number(whole.len()),
            &[0],
            &checksum(if goes_on { piece } else { whole }),
            &[method, 0, name.len() as u8],
            name.as_bytes(),
        ];
        bytes.extend([&header(&fields.concat()), piece].concat());
    }
    [bytes, header(&[5, 0, 0])].concat()
}

#[test]
fn a_rar_member_is_read_across_volumes_from_the_one_that_starts_it() {
    let (model, reader) = (obj().into_bytes(), Reader::default());
    let end = model.len();
    let namings = [
        ["v1.0.part01.rar", "v1.0.part02.rar", "v1.0.part03.rar"],
        ["V.PART1.RAR", "V.PART2.RAR", "V.PART3.RAR"],
        ["v.part1.rar", "v.part1.r00", "v.part1.r01"],
    ];
    for (names, is_solid) in namings.iter().flat_map(|names| [(names, false), (names, true)]) {
        assert_eq!(names.map(classify), [Kind::Archive; 3]);
        let folder = Folder::new();
        let write = |n: usize, pieces| folder.write(names[n], rar_volume(is_solid, pieces));
        let pieces = [
            vec![("a.obj", &model[..], 0..end), ("b.obj", &model, 0..40)],
            vec![("b.obj", &model, 40..80)],
            vec![("b.obj", &model, 80..end), ("c.obj", &model, 0..end)],
        ];
        let volumes = [0, 1, 2].map(|n| write(n, &pieces[n]));
        let found = volumes.each_ref().map(|volume| listing(&reader, volume));
        assert_eq!(found.concat(), ["!a.obj: 22", "!b.obj: 22", "!c.obj: 22"]);
        assert_eq!(found[0].len(), if is_solid { 3 } else { 2 });

        std::fs::remove_file(&volumes[1]).unwrap();
        assert!(listing(&reader, &volumes[0]).last().unwrap().ends_with("volume that is missing"));
        assert!(listing(&reader, &volumes[2])[0].contains("split over several volumes"));
    }
}

#[test]
fn a_locked_block_of_a_7z_costs_only_its_own_files() {
    assert_eq!(
        listing(&Reader::default(), &fixture("half-locked.7z")),
        ["!box.obj: 22", "!a.obj: it is locked with a password"]
    );
}

#[test]
fn other_files_are_given_on_request() {
    let (folder, mut found) = (Folder::new(), Vec::new());
    let inner = zipped(&[("notes.txt", b"print it"), ("._notes.txt", b"junk")]);
    let path = folder.write("a.zip", zipped(&[("in.zip", &inner)]));
    let walked = Reader::default().walk_files(&path, |member| {
        let member = member.unwrap();
        found.push((member.address.member.clone().unwrap(), member.bytes().unwrap()));
        ControlFlow::Continue(())
    });
    let all = [("in.zip!notes.txt", "print it"), ("in.zip!._notes.txt", "junk")];
    assert_eq!(
        (walked, found),
        (Ok(()), all.map(|(name, text)| (name.into(), text.into())).into())
    );
}

#[test]
fn clutter_is_ignored_and_one_bad_member_ends_nothing() {
    let model = obj().into_bytes();
    let files: [(&str, &[u8]); 7] = [
        ("__MACOSX/a.obj", b"junk"),
        ("x/._a.obj", b"junk"),
        ("readme.txt", b"junk"),
        ("bad.zip", b"junk"),
        ("part.sldprt", b"junk"),
        ("dos\\a.obj.gz", &gzipped(&model)),
        ("plate.3mf", &crate::threemf::plain_box()),
    ];
    let expected = [
        "!bad.zip: not an archive, or a damaged one",
        "!part.sldprt: SolidWorks files cannot be read: export STEP, 3MF or STL",
        "!dos/a.obj.gz: 22",
        "!plate.3mf: 22",
    ];
    assert_eq!(listing_of("a.zip", zipped(&files)), expected);
    assert_eq!(listing_of("a.tar", tarred(&files)), expected);
}

#[test]
fn awkward_and_repeated_names_each_get_an_address() {
    let model = obj().into_bytes();
    let files = ["wow! #1.obj", "a.zip!b.obj", "a.obj#b.obj", "new\nline.obj", "a.obj", "a.obj"]
        .map(|name| (name, &model[..]));
    let expected = [
        "wow! #1.obj",
        r"a.zip\x21b.obj",
        r"a.obj\x23b.obj",
        r"new\x0Aline.obj",
        "a.obj",
        "a (2).obj",
    ];
    assert_eq!(listing_of("a.tar", tarred(&files)), expected.map(|name| format!("!{name}: 22")));
}

#[test]
fn an_archive_of_one_model_stands_for_it_and_a_model_named_as_an_archive_is_found() {
    let model = obj().into_bytes();
    assert_box(&read("a.zip", zipped(&[("readme.txt", b""), ("a.obj", &model)])));
    assert_refused(
        "a.zip",
        zipped(&[("a.obj", &model), ("b.obj", &model)]),
        "name one, such as a.zip!b.obj",
    );
    assert_refused("a.zip", zipped(&[]), "no model in it");
    assert_eq!(listing_of("plate.zip", crate::threemf::plain_box()), [": 22"]);
}

#[test]
fn compressed_step_is_read_from_gzip_and_zip() {
    let text = std::fs::read(fixture("../../../step/tests/files/rounded-box.step")).unwrap();
    let plain = read("a.step", &text);
    assert!(plain.is_master && plain.millimetres() == 1.0);
    assert!(
        read("a.stpz", gzipped(&text)) == plain
            && read("a.stpZ", zipped(&[("a.stp", &text)])) == plain
    );

    let assembly = "ISO-10303-21;DATA;#1=PRODUCT_DEFINITION('','',$,$);#2=DOCUMENT_FILE('a.stpz');\
        #3=APPLIED_DOCUMENT_REFERENCE(#2,'',(#1));ENDSEC;END-ISO-10303-21;";
    let folder = Folder::new();
    folder.write("a.stpz", gzipped(&text));
    assert!(shapeseek_formats::read(folder.write("top.stp", assembly)).unwrap().mesh == plain.mesh);
}

#[test]
fn passwords_and_damage_are_named() {
    for name in ["locked.zip", "locked.7z", "locked.rar"] {
        let lines = listing(&Reader::default(), &fixture(name));
        assert!(
            !lines.is_empty() && lines.iter().all(|line| line.ends_with("locked with a password")),
            "{lines:?}"
        );
    }
    let whole = zipped(&[("a.obj", obj().as_bytes())]);
    let mut flipped = whole.clone();
    flipped[60] ^= 4;
    for bytes in [
        whole[..100].to_vec(),
        flipped,
        std::fs::read(fixture("boxes.7z")).unwrap()[..100].to_vec(),
    ] {
        let lines = listing_of("a.zip", bytes);
        assert!(lines[0].contains("damaged or cut short"), "{lines:?}");
    }
}

#[test]
fn bombs_are_refused() {
    const REFUSAL: &str = ": too large: it unpacks to over 200 times its size, which is the limit";
    let (zeros, model) = (vec![0; 20 << 20], obj().into_bytes());
    let files = [("bomb.stl", &zeros[..]), ("a.obj", &model)];
    assert_eq!(
        listing_of("a.zip", zipped(&files)),
        [format!("!bomb.stl{REFUSAL}"), "!a.obj: 22".to_owned()]
    );
    assert_eq!(listing_of("a.tgz", gzipped(&tarred(&files))), [REFUSAL]);
    assert_eq!(listing_of("a.stl.gz", gzipped(&zeros)), [REFUSAL]);
    assert_eq!(listing_of("a.3mf", zipped(&[("3D/3dmodel.model", &zeros)])), [REFUSAL]);

    let (small_bomb, names) =
        (gzipped(&zeros), (0..30).map(|n| format!("{n}.stl.gz")).collect::<Vec<_>>());
    let many = listing_of(
        "a.zip",
        zipped(&names.iter().map(|name| (&name[..], &small_bomb[..])).collect::<Vec<_>>()),
    );
    assert!(many.len() < 10 && many.last().unwrap() == REFUSAL, "{many:?}");

    let nest = |levels, copies| {
        (0..levels).fold(zipped(&[("a.txt", &model)]), |inner, _| {
            let names: Vec<_> = (0..copies).map(|n| format!("{n}.zip")).collect();
            zipped(&names.iter().map(|name| (name.as_str(), &inner[..])).collect::<Vec<_>>())
        })
    };
    assert_eq!(listing_of("wide.zip", nest(6, 10)), [REFUSAL]);
    assert!(
        listing_of("deep.zip", nest(20, 1))[0].ends_with("9 levels of archive, and the limit is 8")
    );
}
