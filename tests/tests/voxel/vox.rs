//! MagicaVoxel files: written here chunk by chunk, damaged, and real.

use hitscan::Collider;
use hitscan::load::{Error, ErrorKind, Limits, Loader, Location};
use hitscan_tests::Rng;

use crate::oracle::Cells;
use crate::world::contents;

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(name: &str, content: &[Vec<u8>]) -> Vec<u8> {
    let content = content.concat();
    [name.as_bytes(), &ints(&[content.len() as i32, 0]), &content].concat()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let string = |text: &str| [&ints(&[text.len() as i32]), text.as_bytes()].concat();
    let entries = pairs.iter().flat_map(|(key, value)| [string(key), string(value)]).flatten();
    ints(&[pairs.len() as i32]).into_iter().chain(entries).collect()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let chunks = chunks.concat();
    [&b"VOX "[..], &ints(&[150]), b"MAIN", &ints(&[0, chunks.len() as i32]), &chunks].concat()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[ints(&size)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])]
        .concat()
}

fn transform(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[ints(&[id, 0, child, -1, layer, 1]), dictionary(frame)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

fn load(bytes: &[u8]) -> Result<Cells, Error> {
    Loader::new().parse_voxels(bytes).map(|asset| contents(asset.grid.view()))
}

/// One model placed twice under a turned group, and twice more where it is hidden.
fn scene() -> Vec<u8> {
    file(&[
        model([3, 4, 1], &[[0, 0, 0, 5], [2, 3, 0, 6]]),
        // (x, y, z) goes to (y, -z, -x).
        transform(0, 1, -1, &[("_r", "105"), ("_t", "100 0 0")]),
        group(1, &[2, 4, 5, 6]),
        transform(2, 3, 0, &[]),
        shape(3, 0),
        // (x, y, z) goes to (-x, y, z).
        transform(4, 3, 0, &[("_t", "10 20 30"), ("_r", "20")]),
        transform(5, 3, 1, &[("_t", "50 0 0")]),
        chunk(
            "nTRN",
            &[
                ints(&[6]),
                dictionary(&[("_hidden", "1")]),
                ints(&[3, -1, 0, 1]),
                dictionary(&[("_t", "70 0 0")]),
            ],
        ),
        chunk("LAYR", &[ints(&[1]), dictionary(&[("_hidden", "1")]), ints(&[-1])]),
        chunk("NEW?", &[vec![1, 2, 3]]),
    ])
}

fn plain() -> Vec<u8> {
    let palette = (0..=255).flat_map(|entry| [entry, 0, 0, 255]).collect();
    file(&[
        model([4, 4, 4], &[[1, 2, 3, 9], [0, 0, 0, 0]]),
        model([1, 1, 1], &[[0, 0, 0, 1]]),
        chunk("RGBA", &[palette]),
    ])
}

#[test]
fn plain_model_is_not_centred_and_later_frames_are_left_out() {
    let asset = Loader::new().parse_voxels(&plain()).unwrap();
    assert_eq!(contents(asset.grid.view()), Cells::from([([1, 2, 3], 9)]));
    assert_eq!(asset.grid.bounds(), hitscan::Aabb::new([1.0, 2.0, 3.0], [2.0, 3.0, 4.0]));
    assert_eq!(asset.palette.unwrap()[9], [8, 0, 0, 255]);
}

#[test]
fn scene_graph_places_turns_mirrors_and_hides() {
    // About the model's middle, the cells' centres are (-0.5, -1.5, 0.5) and (1.5, 1.5, 0.5).
    let expected =
        [([98, -1, 0], 5), ([101, -1, -2], 6), ([118, -31, -11], 5), ([121, -31, -9], 6)];
    assert_eq!(load(&scene()).unwrap(), Cells::from(expected));
}

#[test]
fn earliest_key_frame_is_used() {
    let frames =
        [dictionary(&[("_f", "5"), ("_t", "9 9 9")]), dictionary(&[("_f", "0"), ("_t", "1 1 1")])];
    let root = chunk("nTRN", &[ints(&[0, 0, 1, -1, -1, 2]), frames.concat()]);
    let cells = load(&file(&[model([1; 3], &[[0, 0, 0, 1]]), root, shape(1, 0)])).unwrap();
    assert_eq!(cells, Cells::from([([1; 3], 1)]));
}

#[test]
fn faults_are_named_with_their_offset() {
    let one = || model([1; 3], &[[0, 0, 0, 1]]);
    let faults = [
        (vec![model([2; 3], &[[0, 2, 0, 1]])], "the voxel at [0, 2, 0] is outside"),
        (vec![chunk("XYZI", &[ints(&[0])])], "has no `SIZE` before it"),
        (
            vec![chunk("SIZE", &[ints(&[1; 3])]), chunk("XYZI", &[ints(&[-1])])],
            "4294967295 voxels are declared",
        ),
        (vec![one(), transform(0, 1, 0, &[]), group(1, &[0, 0])], "has a cycle"),
        (vec![one(), transform(0, 7, 0, &[])], "uses node 7, which the file lacks"),
        (vec![one(), shape(0, 1)], "uses model 1, but the file has 1"),
        (vec![one(), shape(0, 0), shape(0, 0)], "node 0 is defined a second time"),
        (vec![one(), transform(0, 1, 0, &[("_r", "0")])], "`0` is not a rotation"),
        (vec![one(), transform(0, 1, 0, &[("_t", "1 2")])], "`1 2` is not a translation"),
        (
            vec![one(), transform(0, 1, 0, &[("_t", "2000000 0 0")]), shape(1, 0)],
            "outside the range",
        ),
    ];
    for (chunks, cause) in faults {
        let error = load(&file(&chunks)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(matches!(error.location(), Some(Location::Offset(20..))), "{error}");
    }
    assert_eq!(load(&file(&[model([1; 3], &[])])).unwrap_err().kind(), ErrorKind::Empty);
    assert_eq!(load(b"v 0 0 0").unwrap_err().kind(), ErrorKind::UnknownFormat);
}

#[test]
fn limits_stop_a_small_file_from_asking_for_much() {
    let mut doubling: Vec<_> = (0..60).map(|id| group(id, &[id + 1, id + 1])).collect();
    doubling.extend([shape(60, 0), model([1; 3], &[[0, 0, 0, 1]])]);
    let lowered = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        limits
    };
    for (bytes, limits, name) in [
        (file(&doubling), lowered(|limits| limits.parts = 10_000), "`parts`"),
        (scene(), lowered(|limits| limits.depth = 3), "`depth`"),
        (scene(), lowered(|limits| limits.voxels = 3), "`voxels`"),
        (scene(), lowered(|limits| limits.grid_bytes = 1000), "`grid_bytes`"),
    ] {
        let error = Loader::new().limits(limits).parse_voxels(&bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn file_cut_short_is_an_error_and_a_damaged_one_never_panics() {
    let (sound, mut rng, mut refused) = (scene(), Rng::new(43), 0);
    (0..sound.len()).for_each(|length| assert!(load(&sound[..length]).is_err(), "{length}"));
    for _ in 0..5000 {
        let mut bytes = sound.clone();
        for _ in 0..=rng.below(3) {
            bytes[rng.below(sound.len())] = [0, 1, 2, 0x7f, 0x80, 0xff, b'-', b'9'][rng.below(8)];
        }
        refused += usize::from(load(&bytes).is_err());
    }
    assert!((1000..5000).contains(&refused), "{refused}");
}

#[test]
#[ignore = "needs the real models in HITSCAN_DATA"]
fn real_files_match_their_known_values() {
    let table = std::fs::read_to_string(hitscan_tests::data::path("expected.tsv")).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let (columns, mut checked) = (rows.next().unwrap(), 0);
    for row in rows.filter(|row| row[0].ends_with(".vox")) {
        let grid = Loader::new().open_voxels(hitscan_tests::data::path(row[0])).unwrap().grid;
        let (census, bounds) = (grid.view().census(), grid.bounds());
        let names = ["min_x", "min_y", "min_z", "max_x", "max_y", "max_z", "area", "voxels"];
        let known = names.map(|name| {
            row[columns.iter().position(|&c| c == name).unwrap()].parse::<f64>().unwrap()
        });
        let corners = bounds.min.into_iter().chain(bounds.max).map(f64::from);
        assert_eq!(
            corners.chain([census.area, census.voxels as f64]).collect::<Vec<_>>(),
            known,
            "{}",
            row[0]
        );
        checked += 1;
    }
    assert!(checked > 0);
}
