//! MagicaVoxel files, written chunk by chunk.

use hitscan::Collider;
use hitscan::baked::Buffer;
use hitscan::load::{Limits, LoadError, Loader};
use hitscan::voxel::GridRef;

/// The bytes of some numbers.
pub fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A chunk with no children.
pub fn chunk(name: &str, content: &[Vec<u8>]) -> Vec<u8> {
    let content = content.concat();
    [name.as_bytes(), &ints(&[content.len() as i32, 0]), &content].concat()
}

/// A list of keys and values.
pub fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let string = |text: &str| [&ints(&[text.len() as i32]), text.as_bytes()].concat();
    let entries = pairs.iter().flat_map(|(key, value)| [string(key), string(value)]).flatten();
    ints(&[pairs.len() as i32]).into_iter().chain(entries).collect()
}

/// A whole file.
pub fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let chunks = chunks.concat();
    [&b"VOX "[..], &ints(&[150]), b"MAIN", &ints(&[0, chunks.len() as i32]), &chunks].concat()
}

/// A model, from the x, y, z and colour of each voxel.
pub fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[ints(&size)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])]
        .concat()
}

/// A transform node with one key frame.
pub fn transform(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[ints(&[id, 0, child, -1, layer, 1]), dictionary(frame)])
}

/// A group node.
pub fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

/// A shape node.
pub fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

/// One model placed twice under a turned group, and twice more where it is hidden.
pub fn scene() -> Vec<u8> {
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

/// Two frames with a palette and no scene graph. The first has colour 9 at (1, 2, 3).
pub fn plain() -> Vec<u8> {
    let palette = (0..=255).flat_map(|entry| [entry, 0, 0, 255]).collect();
    file(&[
        model([4, 4, 4], &[[1, 2, 3, 9], [0, 0, 0, 0]]),
        model([1, 1, 1], &[[0, 0, 0, 1]]),
        chunk("RGBA", &[palette]),
    ])
}

/// Loads bytes that may be anything, within low limits.
///
/// # Errors
/// If they are refused.
///
/// # Panics
/// If they give a grid that the validator of baked grids refuses.
pub fn load_untrusted(bytes: &[u8]) -> Result<(), LoadError> {
    let mut limits = Limits::default();
    (limits.parts, limits.voxels, limits.grid_bytes) = (2000, 20_000, 1 << 22);
    let grid = Loader::new().limits(limits).parse_voxels(bytes)?.grid;
    let baked = Buffer::bake(&grid.view())?;
    let census = GridRef::from_bytes(&baked).expect("a loaded grid is sound").census();
    assert!(census == grid.view().census() && (1..=limits.voxels).contains(&census.voxels));
    Ok(())
}
