use hitscan::load::{self, Format, LoadErrorKind};
use hitscan_tests::files::{Surface, floats, words};

use crate::{assert_damaged, assert_fails, groups, world};

#[test]
fn binary_files_load_whatever_their_header_and_padding() {
    let cube = Surface::cube(1.0);
    let sound = cube.binary_stl();
    let with = |offset: usize, bytes: &[u8]| {
        let mut file = sound.clone();
        file[offset..][..bytes.len()].copy_from_slice(bytes);
        file
    };
    let files = [
        sound.clone(),
        [&sound[..], b"\n"].concat(),
        [&sound[..], &[0; 512]].concat(),
        with(0, b"\xff\xfeS\0T\0L\0"),
        with(0, b"v 1 2 3\n"),
        with(80, &[0; 4]),
    ];
    for file in files {
        let mesh = load::Loader::new().path("cube.STL").parse(&file).unwrap().flatten();
        assert!(mesh.soup().eq(cube.soup()) && mesh.vertices.len() == 8);
    }
}

#[test]
fn ascii_files_load_however_they_are_laid_out() {
    let cube = Surface::cube(1.0);
    let text = cube.ascii_stl("a cube");
    for file in [
        text.to_uppercase(),
        text.replace('\n', " "),
        text.replace("end", "end "),
        text.replace("normal 1 0 0", "normal -1.#IND nan"),
        text.replace("normal 1 0 0", ""),
        text.replace("solid a cube\nfacet", "solid\ncolor 1 0 0\nfacet"),
    ] {
        assert!(world(&file).soup().eq(cube.soup()), "{file}");
    }
}

#[test]
fn each_solid_is_a_group() {
    let file = Surface::cube(1.0).ascii_stl("月 facet one") + &Surface::cube(2.0).ascii_stl("two");
    assert_eq!(groups(&world(file)), [("月 facet one", 0..12), ("two", 12..24)]);
}

#[test]
fn damage_is_reported_with_its_place() {
    let (text, binary) = (Surface::cube(1.0).ascii_stl("a"), Surface::cube(1.0).binary_stl());
    let broken = |from: &str, to: &str, words| {
        assert_damaged(Format::Stl, text.replacen(from, to, 1), words)
    };
    broken("endsolid a\n", "", "line 85: cut short");
    broken("  vertex -1.0 -1.0 -1.0\n", "", "line 7: a face needs at least 3 corners");
    broken("-1.0", "inf", "line 4: the vertex [inf, -1.0, -1.0] is not finite");
    broken("endfacet", "", "line 9: expected `vertex`, `endloop` or `endfacet`, but found `facet`");
    let patched = |at: usize, bytes: Vec<u8>| [&binary[..at], &bytes, &binary[at + 4..]].concat();
    assert_damaged(
        Format::Stl,
        patched(80, words(&[u32::MAX])),
        "offset 80: cut short: 4294967295",
    );
    assert_damaged(Format::Stl, patched(80, words(&[11])), "offset 634: 11 triangles are declared");
    assert_damaged(Format::Stl, patched(150, floats(&[f32::NAN])), "offset 146: a vertex is");
}

#[test]
fn empty_files_say_so() {
    let nothing = Surface::default();
    for file in [nothing.binary_stl(), nothing.ascii_stl("").into()] {
        assert_fails(load::parse(&file), LoadErrorKind::Empty, "no triangles");
    }
}
