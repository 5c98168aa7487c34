//! MagicaVoxel files: written here chunk by chunk, damaged, and real.

use hitscan::Collider;
use hitscan::load::{Limits, LoadError, LoadErrorKind, Loader, Location};
use hitscan_tests::Rng;
use hitscan_tests::vox::{
    chunk, dictionary, file, group, ints, load_untrusted, model, plain, scene, shape, transform,
};

use crate::oracle::Cells;
use crate::world::contents;

fn load(bytes: &[u8]) -> Result<Cells, LoadError> {
    Loader::new().parse_voxels(bytes).map(|asset| contents(asset.grid.view()))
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
fn the_version_decides_which_of_two_overlapping_instances_wins() {
    let [first, second] = [1, 2].map(|colour| model([1; 3], &[[0, 0, 0, colour]]));
    let mut bytes = file(&[first, second, group(0, &[1, 2]), shape(1, 0), shape(2, 1)]);
    assert_eq!(load(&bytes).unwrap(), Cells::from([([0; 3], 2)]));
    bytes[4] = 200;
    assert_eq!(load(&bytes).unwrap(), Cells::from([([0; 3], 1)]));
}

#[test]
fn a_rearranged_palette_changes_the_editors_numbers_and_not_the_materials() {
    let mut slots: Vec<u8> = (1..=255).chain([0]).collect();
    slots[..3].copy_from_slice(&[2, 3, 1]);
    let bytes = file(&[model([1; 3], &[[0, 0, 0, 1]]), chunk("IMAP", &[slots])]);
    let asset = Loader::new().parse_voxels(&bytes).unwrap();
    assert_eq!(
        (asset.grid.get([0; 3]), &asset.editor_indices[..5]),
        (Some(1), &[0, 3, 1, 2, 4][..])
    );
    assert_eq!(Loader::new().parse_voxels(&plain()).unwrap().editor_indices[9], 9);
}

#[test]
fn scattered_voxels_are_refused_before_the_grid_is_begun() {
    let spread = (0..4096_u32).map(|i| [i << 4, i & 0xf0, i >> 8 << 4, 1].map(|byte| byte as u8));
    let bytes = file(&[model([256; 3], &spread.collect::<Vec<_>>())]);
    let needed = Loader::new().parse_voxels(&bytes).unwrap().grid.size_in_bytes() as u64;
    let within = |grid_bytes| {
        let (mut limits, begun) = (Limits::default(), std::cell::Cell::new(false));
        limits.grid_bytes = grid_bytes;
        let result =
            Loader::new().limits(limits).progress(&|_| begun.set(true)).parse_voxels(&bytes);
        (result.err().and_then(|error| error.limit()), begun.get())
    };
    assert_eq!(
        [within(needed), within(needed * 99 / 100)],
        [(None, true), (Some("grid_bytes"), false)]
    );
}

#[test]
fn many_colours_are_refused_before_the_grid_is_begun() {
    // 512 blocks of two colours, in 4,096 places: 256 MiB of pages.
    let pair = |i: u32| [0, 1].map(|k| [(i & 7) * 4 + k, (i >> 3 & 7) * 4, (i >> 6) * 4, 1 + k]);
    let voxels: Vec<_> = (0..512).flat_map(pair).map(|voxel| voxel.map(|x| x as u8)).collect();
    let places: Vec<i32> = (2..4098).collect();
    let mut chunks = vec![model([32; 3], &voxels), group(0, &places), shape(1, 0)];
    let shift = |id: i32| format!("{} {} 0", id % 64 * 32, id / 64 * 32);
    chunks.extend(places.iter().map(|&id| transform(id, 1, 0, &[("_t", &shift(id))])));
    let mut limits = Limits::default();
    limits.grid_bytes = 255 << 20;
    let loader = Loader::new().limits(limits).progress(&|_| panic!("the grid was begun"));
    assert_eq!(loader.parse_voxels(&file(&chunks)).unwrap_err().limit(), Some("grid_bytes"));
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
    assert_eq!(load(&file(&[model([1; 3], &[])])).unwrap_err().kind(), LoadErrorKind::Empty);
    assert_eq!(load(b"v 0 0 0").unwrap_err().kind(), LoadErrorKind::UnknownFormat);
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
        assert!(
            error.kind() == LoadErrorKind::Limit && error.to_string().contains(name),
            "{error}"
        );
    }
}

#[test]
fn file_cut_short_is_an_error_and_a_damaged_one_never_panics() {
    let (sound, mut rng, mut refused) = (scene(), Rng::new(43), 0);
    (0..sound.len()).for_each(|length| assert!(load(&sound[..length]).is_err(), "{length}"));
    for _ in 0..2000 {
        let mut bytes = sound.clone();
        for _ in 0..=rng.below(3) {
            bytes[rng.below(sound.len())] = [0, 1, 2, 0x7f, 0x80, 0xff, b'-', b'9'][rng.below(8)];
        }
        refused += usize::from(load_untrusted(&bytes).is_err());
    }
    assert!((400..2000).contains(&refused), "{refused}");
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
