use hitscan::load::Format;
use hitscan_tests::files::{PlyEncoding, Surface, floats, samples, words};

use crate::{assert_damaged, asset, materials, warnings, world};

const VERTICES: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";

#[test]
fn every_encoding_gives_the_mesh_that_obj_does() {
    let notched = Surface::polygon(&[[0.0, 0.0], [2.0, 1.5], [4.0, 0.0], [2.0, 4.0]]);
    for surface in [Surface::cube(0.1), notched] {
        for encoding in [PlyEncoding::Ascii, PlyEncoding::LittleEndian, PlyEncoding::BigEndian] {
            assert_eq!(world(surface.ply(encoding)), world(surface.obj()));
        }
    }
}

#[test]
fn strips_alternate_and_restart() {
    let header = format!(
        "ply\nformat binary_little_endian 1.0\n{VERTICES}element tristrips 1\n\
         property list int int vertex_indices\nend_header\n"
    );
    let corners = floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let mesh = world(
        [header.into(), corners, words(&[9, 0, 1, 2, 3, u32::MAX, 3, 2, 0, u32::MAX])].concat(),
    );
    assert_eq!(mesh.triangles, [[0, 1, 2], [1, 3, 2], [3, 2, 0]]);
}

#[test]
fn faces_may_come_first_and_bring_textures_and_uvs() {
    let asset = asset(samples(Format::Ply).last().unwrap());
    let mesh = asset.single_mesh().unwrap();
    assert_eq!((materials(&asset), &mesh.materials[..]), (vec!["a.png"], &[0; 4][..]));
    assert_eq!(mesh.uvs[1], [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    assert_eq!(mesh.uvs[3], [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn binary_data_may_start_with_a_line_feed() {
    let mut cube = Surface::cube(1.0);
    cube.vertices[0][0] = f32::from_bits(0xbf80_000a);
    let file = cube.ply(PlyEncoding::LittleEndian);
    let (header, body) = file.split_at(file.windows(7).position(|w| w == b"header\n").unwrap() + 7);
    for ending in ["\n", "\r\n", "\r"] {
        let header = str::from_utf8(header).unwrap().replace('\n', ending);
        assert!(world([header.as_bytes(), body].concat()).vertices.contains(&cube.vertices[0]));
    }
}

#[test]
fn damage_is_reported_with_its_place() {
    let text = String::from_utf8(Surface::cube(1.0).ply(PlyEncoding::Ascii)).unwrap();
    let broken = |from: &str, to: &str, words| {
        assert_damaged(Format::Ply, text.replacen(from, to, 1), words)
    };
    broken("4 0 2 3 1", "4 0 2 3 8", "line 20: face 1 of 6: it uses vertex 8, but the file has 8");
    broken("4 0 2 3 1", "4 0 2 3 -1", "it uses vertex -1");
    broken("4 0 2 3 1", "4000000000 0 2 3 1", "line 20: face 1 of 6: the line has fewer values");
    broken("face 6", "face 5", "line 25: the file goes on");
    broken("face 6", "face 9000000000000", "face 7 of 9000000000000: cut short");
    broken("face 6", "face -1", "line 8: `-1` is not a count");
    broken(
        "-1.0 -1.0 -1.0",
        "-1.0 nan -1.0",
        "line 12: this vertex is not finite, and a face uses it",
    );
    broken("double z", "double w", "line 3: the element `vertex` needs");
    broken("double z", "quad z", "line 6: `quad` is not a PLY type");
    broken("end_header\n", "", "line 11: data begins before `end_header`");
    broken("format ascii 1.0\n", "", "no `format` line");
    let binary = Surface::cube(1.0).ply(PlyEncoding::BigEndian);
    let place = format!("offset {}: face 6 of 6: cut short", binary.len() - 2);
    assert_damaged(Format::Ply, &binary[..binary.len() - 1], &place);
}

#[test]
fn elements_without_properties_cost_nothing() {
    let text = String::from_utf8(Surface::cube(1.0).ply(PlyEncoding::Ascii)).unwrap();
    let file = text.replace("end_header", "element material 9000000000000000000\nend_header");
    assert_eq!(asset(file), asset(text));
}

#[test]
fn flaws_that_leave_the_triangles_whole_are_warnings() {
    let file = |more: &str, last_vertex: &str, faces: &str| {
        asset(format!(
            "ply\nformat ascii 1.0\n{VERTICES}element face {}\nproperty list uchar int vertex_indices\n\
             {more}end_header\n0 0 0\n1 0 0\n0 1 0\n{last_vertex}\n{faces}",
            faces.lines().count()
        ))
    };
    let (vertex, face) = ("1 1 0", "3 0 1 2");
    let clean = file("", vertex, face);
    assert_eq!(clean.warnings, []);
    for (flawed, words) in [
        (file("", vertex, "3 0 1 2\n2 0 1\n0"), "line 15: a face of fewer than 3 corners"),
        (file("", "nan 0 0", face), "line 13: a vertex that is not finite"),
        (file("property uchar red\n", vertex, face), "line 15: a line ends before"),
        (
            file("element edge 9\nproperty int a\n", vertex, face),
            "line 9: this element is declared",
        ),
        (file("property list uchar float texcoord\n", vertex, "3 0 1 2 1 0"), "`texcoord`"),
    ] {
        assert!(matches!(&warnings(&flawed)[..], [one] if one.contains(words)), "{flawed:?}");
        assert_eq!(flawed, clean);
    }
}
