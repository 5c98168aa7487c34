use hitscan::load::{self, Format, LoadErrorKind};

use crate::{assert_damaged, assert_fails, asset, groups, materials, warnings, world};

const CORNERS: &str = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\n";

#[test]
fn every_way_to_write_a_face_gives_the_same_triangles() {
    let plain = world(format!("{CORNERS}f 1 2 3 4"));
    assert_eq!(plain.triangles, [[0, 1, 2], [0, 2, 3]]);
    for file in [
        format!("{CORNERS}f -4 -3 -2 -1\nv 9 9 9"),
        format!("{CORNERS}f 1// 2//7 3/ 4/0/1 # a quad"),
        format!("{CORNERS}f 1/1/1 2/2/2 3/3/3 4/-1/4"),
        format!("{CORNERS}f 1 \\\n 2\\\r\n3 \\  \n4"),
        format!("f 1 2 3 4\n{CORNERS}l 1 2\np 1\ns off\nshadow_obj a.obj"),
        format!("# saved in C:\\models\\\n{CORNERS}F 1 2 3 4"),
        "v -0 0 0 0.5\nv 4,0 0 0 1 0 0\nv +.4e1 4. 0\nv 0 4E0 0#top\nf 1 2 3 4".to_owned(),
    ] {
        assert_eq!(world(&file), plain, "{file}");
    }
}

#[test]
fn vertices_at_one_position_are_merged_and_unused_ones_dropped() {
    let mesh = world(format!("v 7 7 7\n{CORNERS}v -0 0 0\nv 4 4 0\nf 2 3 4\nf 6 7 5"));
    assert_eq!((mesh.vertices.len(), &mesh.triangles[..]), (4, &[[0, 1, 2], [0, 2, 3]][..]));
}

#[test]
fn names_materials_polygons_and_uvs_come_through() {
    let asset = asset(format!(
        "mtllib missing.mtl\n{CORNERS}vt 0.25 0.5\nvt 1\nf 1 2 3\no big slab\ng top\n\
         usemtl Material #25\nf 1/1 2/2 3/1 4/2\ng side # a note\nusemtl unused\nusemtl moss\nf 2 3 4\n\
         o next\nusemtl Material #25\nf 1 2 4"
    ));
    let mesh = asset.single_mesh().unwrap();
    assert_eq!(materials(&asset), ["", "Material #25", "moss"]);
    assert_eq!(mesh.materials, [0, 1, 1, 2, 1]);
    assert_eq!(mesh.polygons, [0, 1, 1, 2, 3]);
    assert_eq!(groups(mesh), [("top", 1..3), ("side", 3..4), ("big slab", 1..4), ("next", 4..5)]);
    assert_eq!(mesh.uvs[0], [[0.0; 2]; 3]);
    assert_eq!(mesh.uvs[2], [[0.25, 0.5], [0.25, 0.5], [1.0, 0.0]]);
}

#[test]
fn names_may_be_in_any_encoding() {
    let names: [(&[u8], &str); 5] = [
        (b"caf\xe9", "café"),
        (b"\x93T\xfcr\x94 \x96 5\x80", "“Tür” – 5€"),
        // Shift JIS, which ends in the byte of a backslash.
        (
            b"\x83\x52\x83\x93\x83\x4e\x83\x8a\x81\x5b\x83\x67\x82\xcc\x95\xc7\x82\xcc\x95\x5c",
            "コンクリートの壁の表",
        ),
        (b"\xea\xe8\xf0\xef\xe8\xf7\xed\xe0\xff \xf1\xf2\xe5\xed\xe0", "кирпичная стена"),
        (b"\xe7\x9f\xb3", "石"),
    ];
    for (bytes, name) in names {
        let asset = asset([CORNERS.as_bytes(), b"usemtl ", bytes, b"\nf 1 2 3"].concat());
        assert_eq!(materials(&asset), [name]);
    }
}

#[test]
fn damage_is_reported_with_its_line() {
    for (line, words) in [
        ("f 1 2 9001", "line 5: face uses vertex 9001, but the file has 4"),
        ("f 1 2 0", "line 5: face uses vertex `0`, but OBJ counts from 1"),
        ("f 1 2 -5", "only 4 come before it"),
        ("f 1 2 99999999999999999999", "line 5"),
        ("f 1 2 x", "not a whole number"),
        ("f 1 2 3/1x4/1", "texture coordinate `1x4`, which is not a whole number"),
        ("v 1 2", "line 5: a vertex needs 3 coordinates"),
        ("v 1 x 2", "line 5: coordinate `x` is not a number"),
        ("v 1 nan 2\nf 1 2 5", "line 5: this vertex is not finite, and a face uses it"),
        ("v 1 1e39 2\nf 1 2 5", "line 5: this vertex is not finite"),
        ("v 1 2 -1.#INF\nf 1 2 5", "line 5: this vertex is not finite"),
        ("v1 2 3", "line 5: `v1` is not an OBJ statement"),
        ("2 3", "line 5"),
        ("\0\0\0\0", "line 5"),
    ] {
        assert_damaged(Format::Obj, format!("{CORNERS}{line}\nf 1 2 3"), words);
    }
}

#[test]
fn what_has_no_polygons_says_so() {
    assert_fails(load::parse(CORNERS.as_bytes()), LoadErrorKind::Empty, "no triangles");
    let nurbs = format!("{CORNERS}f 1 2 3\ncstype bspline\nsurf 0 1 0 1 1 2 3 4");
    assert_fails(load::parse(nurbs.as_bytes()), LoadErrorKind::Unsupported, "as a polygon mesh");
}

#[test]
fn flaws_that_leave_the_triangles_whole_are_warnings() {
    let clean = asset(format!("{CORNERS}f 1 2 3 4"));
    assert_eq!(clean.warnings, []);
    for (lines, warning) in [
        ("f 1\nf\nf 1 99", "line 6: a face of fewer than 3 corners is left out (and 2 more)"),
        (
            "v 0 -nan(ind) 0",
            "line 6: a vertex that is not finite, and that no face uses, is left out",
        ),
    ] {
        let flawed = asset(format!("{CORNERS}f 1 2 3 4\n{lines}"));
        assert_eq!((warnings(&flawed), &flawed), (vec![warning.to_owned()], &clean));
    }
    let flawed = asset(format!("{CORNERS}vt 1 1\nf 1/1 2/2 3/-2"));
    assert_eq!(flawed.meshes[0].uvs, [[[1.0; 2], [0.0; 2], [0.0; 2]]]);
    assert_eq!((flawed.warnings.len(), flawed.warnings[0].count()), (1, 2));
}

#[test]
fn a_face_that_is_left_out_keeps_its_number() {
    assert_eq!(world(format!("{CORNERS}f 1\nf 1 2 3 4\nf 1 2 4")).polygons, [1, 1, 2]);
}
